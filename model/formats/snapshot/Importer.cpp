#include "model/formats/snapshot/Importer.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/ranges.h>

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/snapshot/History.h"
#include "model/ingest/CaptureNames.h"
#include "model/ingest/TraceBuilder.h"
#include "model/ml/SourceFrames.h"

namespace ridgeline::snapshot {
namespace {

constexpr std::size_t kMostDevices = 256;

struct Change {
    std::size_t device = 0;
    Action action;  ///< less its entry
    std::string_view stack;
};

std::string bytesText(double bytes) {
    return formatQuantity(bytes, Unit::Bytes);
}

Note outOfMemory(std::size_t device, const Action& action, std::string_view stack, std::size_t times) {
    const double cached = action.reserved - action.allocated;
    const auto free = static_cast<double>((*action.entry)["device_free"].number);
    return Note(
        "out_of_memory",
        joined({msg("Device {0} ran out of memory when {1} asked for {2}. {3} were in use, PyTorch held {4} "
                    "more in free blocks, and the device had {5} free.",
                    device,
                    stack.empty() ? Message(lit("the job"))
                                  : Message(afterLast(stack.substr(0, stack.find('\n')), '/')),
                    bytesText(action.size), bytesText(action.allocated), bytesText(std::max(0.0, cached)),
                    bytesText(free)),
                cached + free >= action.size
                    ? lit("That is enough in sum, but not in one piece: try "
                          "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.")
                    : lit("That is too little even in sum: shrink the request, or the largest blocks alive."),
                times > 1 ? msg("This is the last of {0} times.", times) : Message()},
               " "));
}

/// A pickle can list one thing many times over for two bytes each, which no snapshot does.
void requireUnshared(const Object& root, const File& file) {
    std::uint64_t count = 0;
    for (const Object* segment : (root.type == Object::Type::List ? root : root["segments"]).list())
        count += (*segment)["blocks"].list().size();
    for (const Object* history : root["device_traces"].list()) count += history->list().size();
    if (count > file.size() / 8)
        throw FileError(file.path(), lit("the pickle is damaged or cut off. Copy it again"));
}

class SnapshotReader {
public:
    SnapshotReader(const HostBuilder& import, json::NumberedFile file, const Object& root)
        : import_(import), file_(file), root_(root) {}

    /// Returns the time that its events count from.
    WideTime read() {
        std::vector<History> histories;
        std::size_t devices = root_["device_traces"].list().size();
        for (const Object* segment : (root_.type == Object::Type::List ? root_ : root_["segments"]).list())
            devices = std::max(
                devices, std::min(static_cast<std::size_t>((*segment)["device"].number), kMostDevices) + 1);
        for (std::size_t device = 0; device < std::min(devices, kMostDevices); ++device) {
            for (const Action& action : histories.emplace_back(root_, device, import_.task).actions) {
                if (const std::int64_t time = (*action.entry)["time_us"].number; time > 0 && !action.isOlder)
                    origin_ = std::min(origin_.value_or(time), time);
            }
        }
        if (std::ranges::all_of(histories, [](const History& history) { return history.actions.empty(); }))
            throw FileError(
                file_.file->path(),
                lit("this pickle has no allocated block. For a memory snapshot, call "
                    "torch.cuda.memory._record_memory_history(), run the job, and call _dump_snapshot()"));
        for (std::size_t device = 0; device < histories.size(); ++device)
            addDevice(device, histories[device]);
        import_.details.setReader(file_, [changes = std::move(changes_)](std::uint64_t index) {
            const auto& [device, action, stack] = changes.at(index);
            const auto whole = [](double bytes) {
                return static_cast<std::int64_t>(std::clamp(bytes, -1e18, 1e18));
            };
            return std::vector<Argument>{
                {"Device Id", static_cast<std::int64_t>(device)},
                {"Addr", action.address},
                {"Bytes", whole(action.type == Action::Type::Frees ? -action.size : action.size)},
                {"Total Allocated", whole(action.allocated)},
                {"Total Reserved", whole(action.reserved < action.allocated ? 0 : action.reserved)},
                {"Call stack", std::string(stack)}};
        });
        import_.trace.notes.push_back(
            Note("no_device_events",
                 joined({lit("A memory snapshot has no ops: see Memory (heap)."),
                         origin_ ? "" : lit("It has no times either, so its events are drawn 1 µs apart.")},
                        " "))
                .as(Level::Info));
        return WideTime(origin_.value_or(0)) * kMicrosecond;
    }

private:
    /// Python's frames, if it has any, from the user's innermost on.
    std::string_view stackOf(const Object& entry) {
        constexpr std::size_t kDeepest = 1024;
        const std::span<const Object* const> frames = entry["frames"].list();
        const auto [known, isNew] = stacks_.try_emplace(std::vector(
            frames.begin(), frames.begin() + static_cast<std::ptrdiff_t>(std::min(frames.size(), kDeepest))));
        if (!isNew) return known->second;
        std::array<std::vector<std::string>, 2> lines;
        for (const Object* frame : known->first) {
            std::string file((*frame)["filename"].text.substr(0, 512));
            std::ranges::replace(file, '\\', '/');
            const bool isPython = file.ends_with(".py") || file.starts_with('<');
            lines.at(isPython ? 0 : 1)
                .push_back(fmt::format("{}:{} in {}", toPrintable(file), (*frame)["line"].number,
                                       toPrintable((*frame)["name"].text.substr(0, 256))));
        }
        const std::vector<std::string>& chosen = lines[0].empty() ? lines[1] : lines[0];
        const std::vector<std::string_view> stack(chosen.begin(), chosen.end());
        return known->second =
                   stack.empty()
                       ? ""
                       : import_.trace.strings.intern(fmt::format("{}", fmt::join(usersFrames(stack), "\n")));
    }

    void addDevice(std::size_t device, const History& history) {
        if (history.actions.empty()) return;
        Trace& trace = import_.trace;
        const std::array types{trace.types.add({.name = "alloc", .isOfAllocator = true}),
                               trace.types.add({.name = "free", .isOfAllocator = true}), TypeId(),
                               trace.types.add({.name = "out of memory"})};
        EventColumns events;
        std::vector<Counter::Sample> allocated;
        std::vector<Counter::Sample> reserved;
        std::vector<const Action*> failures;
        Picoseconds time = 0;
        for (const Action& action : history.actions) {
            import_.task.throwIfCancelled();
            const std::optional<Picoseconds> stated =
                origin_
                    ? timeSince(0, (WideTime((*action.entry)["time_us"].number) - *origin_) * kMicrosecond)
                    : time + kMicrosecond;
            if (!action.isOlder) time = std::max(time, stated.value_or(time));
            allocated.push_back({time, action.allocated});
            reserved.push_back({time, std::max(0.0, action.reserved)});
            if (action.type == Action::Type::Reserves) continue;
            if (action.type == Action::Type::RunsOut) failures.push_back(&action);
            events.add(time, 0, types.at(static_cast<std::size_t>(action.type)),
                       file_.locationOf(changes_.size()));
            changes_.push_back({device, action, stackOf(*action.entry)});
        }
        const GroupId group = import_.addGroup(fmt::format("Device {}", device));
        trace.groups[group].counters = {{"Allocated", Unit::Bytes, std::move(allocated)},
                                        {"Reserved", Unit::Bytes, std::move(reserved)}};
        const std::uint64_t count = events.size();
        trace.addLane({"Allocator", group, LaneRole::Thread, Events(std::move(events)), count, 0});
        if (!failures.empty())
            trace.notes.push_back(
                outOfMemory(device, *failures.back(), stackOf(*failures.back()->entry), failures.size()));
        if (history.lacksFrees)
            trace.notes.push_back(Note("missed_frees", msg("The history of device {0} allocates more than it "
                                                           "frees and keeps, so its totals are too low.",
                                                           device)));
    }

    const HostBuilder& import_;
    json::NumberedFile file_;
    const Object& root_;
    std::optional<std::int64_t> origin_;
    std::vector<Change> changes_;
    absl::flat_hash_map<std::vector<const Object*>, std::string_view> stacks_;
};

class SnapshotImporter final : public Importer {
public:
    Naming namingOf(const std::filesystem::path& file) const override {
        return hasSuffixIn(file, ".pickle .pkl") ? Naming::Possible : Naming::Other;
    }

    Match probe(const Sample& sample, Head& head) const override {
        const std::string_view bytes = sample.bytes;
        if (bytes.size() < 2 || bytes[0] != '\x80' || bytes[1] < 2 || bytes[1] > 5) return Match::No;
        head.content = Content::Binary;
        return containsAny(bytes.substr(0, 4096), {"segments", "device_traces", "total_size"})
                   ? Match::Exact
                   : Match::Generic;
    }

    std::vector<LoadUnit> estimate(const HostFiles& host, std::uint64_t /*bytesPerEvent*/,
                                   const Task& /*task*/) const override {
        constexpr std::uint64_t kGrowth = 8;
        return {{host.name, {}, kGrowth * host.files.front().first.size()}};
    }

    void read(HostFiles& host, TraceBuilder& builder) const override {
        const File& file = *host.sources.front().file;
        const std::string bytes = file.read({0, file.size()});
        const Pickle pickle(bytes, file.path(), builder.task);
        requireUnshared(pickle.root(), file);
        const HostBuilder added = builder.addHost(host);
        builder.setOrigin(added.host, SnapshotReader(added, host.sources.front(), pickle.root()).read());
    }
};

}  // namespace

const Importer& importer() {
    static const SnapshotImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::snapshot
