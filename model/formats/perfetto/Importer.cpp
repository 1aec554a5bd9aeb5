#include "model/formats/perfetto/Importer.h"

#include <bit>
#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/perfetto/Packets.h"
#include "model/formats/perfetto/Sequence.h"
#include "model/formats/pytorch/Ranges.h"
#include "model/ingest/CaptureNames.h"
#include "model/ml/Semantics.h"

namespace ridgeline::perfetto {
namespace {

using TextLane = json::TraceWriter::Lane;
using TextEvent = json::TraceWriter::Event;

std::string argumentOf(const TextEvent& event, std::string_view key) {
    const auto found = std::ranges::find(event.args, key, &std::pair<std::string, std::string>::first);
    return found == event.args.end() ? "" : found->second;
}

/// rocprofv3 has its own words for what PyTorch's profiler records too.
void translateRocprof(TextEvent& event, TextLane& lane) {
    const std::string id = argumentOf(event, "corr_id");
    if (id.empty()) return;
    if (event.category == "marker_api") {
        const pytorch::Range range(event.name);
        std::tie(event.name, event.category) = std::pair(range.name, range.category);
        return;
    }
    event.args.emplace_back("correlation", id);
    if (event.category == "hip_api") event.category = "hip_runtime";
    if (event.category == "rccl_api" && collectiveNamedIn(event.name) != Collective::Other)
        event.args.emplace_back("Collective name", event.name);
    const bool isKernel = event.category == "kernel_dispatch";
    if (!isKernel && event.category != "memory_copy") return;
    // A stream's track has the work of all GPUs, whose slices overlap without nesting.
    const std::string agent = argumentOf(
        event, isKernel ? "agent" : (contains(event.name, "DEVICE_TO") ? "src_agent" : "dst_agent"));
    const std::string gpu = agent.substr(withoutTrailingDigits(agent).size());
    event.category = isKernel ? "kernel" : "gpu_memcpy";
    event.args.emplace_back("device", gpu);
    if (!isKernel) event.args.emplace_back("bytes", argumentOf(event, "copy_bytes"));
    lane = {"GPU " + gpu, isKernel ? "Queue " + argumentOf(event, "queue") : "0"};
    const std::optional<std::int64_t> length = parseInteger(argumentOf(event, "delta_ns"));
    if (length && event.phase == 'B')
        std::tie(event.phase, event.end) =
            std::pair('X', static_cast<std::int64_t>(static_cast<std::uint64_t>(event.start) +
                                                     static_cast<std::uint64_t>(*length)));
}

class TraceReader {
public:
    TraceReader(const File& file, const Task& task)
        : file_(file), progress_(task, Stage::Opening, 2 * file.size()), writer_(file) {}

    std::pair<File, Head> read(const Head& head, std::vector<Note>& notes) && {
        // A track or a clock may be described after its first event.
        forEachPacket(file_, progress_, [this](const Fields& fields) {
            if (fields.has(packet::kTrack)) describe(fields.message(packet::kTrack));
            if (fields.has(6)) Sequence().advance(fields, offsets_);
        });
        const PacketLosses losses =
            forEachPacket(file_, progress_, [this](const Fields& fields) { take(fields); });
        addFlows();
        if (writer_.empty())
            throw FileError(file_.path(),
                            lit("this Perfetto trace has no track events, and Ridgeline reads no others"));
        const std::string name = file_.path().filename();
        if (losses.cutAt)
            notes.push_back(Note("truncated",
                                 msg("{0} is damaged or cut off at byte {1}. The events before it are shown.",
                                     name, *losses.cutAt)));
        if (losses.damaged + lost_ > 0)
            notes.push_back(
                Note("dropped_events",
                     msg("{0} has lost packets, and with them an unknown number of events.", name)));
        if (losses.cutAt || losses.damaged + lost_ > 0) writer_.markLostAnywhere();
        if (std::ranges::any_of(tracks_, [](const auto& track) { return track.second.name == kOwnMark; }))
            notes.push_back(
                Note("no_device_events", msg("This file was converted for viewing, so its ops are plain "
                                             "events. For figures, open the capture or an excerpt of it."))
                    .as(Level::Info));
        return std::move(writer_).finish(head);
    }

private:
    struct Track {
        std::uint64_t parent = 0;
        std::string name;
        std::optional<std::int64_t> process;
        std::optional<std::int64_t> thread;
        double unit = 1;
        bool hasDeltas = false;
        std::optional<TextLane> lane;
        std::string counter;           ///< a name that no other counter of its process has
        std::uint64_t endsToSkip = 0;  ///< of slices that gave their length
    };

    struct FlowPoint {
        std::uint64_t id = 0;
        std::int64_t time = 0;
        std::uint64_t track = 0;
        bool ends = false;
    };

    void describe(const Fields& described) {
        Track& track = tracks_[described[1]];
        if (described.has(5)) track.parent = described[5];
        if (const Fields process = described.message(3); described.has(3)) {
            track.process = process.integer(1);
            if (process.has(6)) writer_.nameProcess(std::to_string(*track.process), process.text(6));
        }
        if (const Fields thread = described.message(4); described.has(4)) {
            std::tie(track.process, track.thread) = std::pair(thread.integer(1), thread.integer(2));
            if (thread.has(5)) track.name = thread.text(5);
        }
        for (const std::uint32_t name : {2, 10, 13}) {
            if (described.has(name)) track.name = described.text(name);
        }
        if (const Fields counter = described.message(8); described.has(8))
            std::tie(track.unit, track.hasDeltas) =
                std::pair(counter.has(4) ? static_cast<double>(counter.integer(4)) : 1, counter[5] != 0);
    }

    /// Its process is that of its nearest ancestor that has one, or else the topmost is one.
    const TextLane& laneOf(std::uint64_t id) {
        constexpr int kDeepest = 64;
        Track& track = tracks_[id];
        if (track.lane) return *track.lane;
        const Track* owner = &track;
        for (int depth = 0; !owner->process && owner->parent != 0 && depth < kDeepest; ++depth)
            owner = &tracks_[owner->parent];
        const std::string process = owner->process
                                        ? std::to_string(*owner->process)
                                        : (owner == &track || owner->name.empty() ? "Tracks" : owner->name);
        const std::string name = track.name.empty() && !track.thread && track.parent != 0
                                     ? tracks_[track.parent].name
                                     : track.name;
        track.lane = {process, track.thread ? std::to_string(*track.thread)
                                            : std::string(trimmed(fmt::format("{} {}", id, name)))};
        if (!name.empty()) writer_.nameThread(*track.lane, name);
        return *track.lane;
    }

    void addSample(Sequence& sequence, std::uint64_t id, std::int64_t time, double value) {
        Track& track = tracks_[id];
        for (int number = 1; track.counter.empty(); ++number) {
            const std::string name = (track.name.empty() ? "Counter" : track.name) +
                                     (number > 1 ? fmt::format(" ({})", id) : "") +
                                     std::string(std::max(0, number - 2), '\'');
            if (counters_.emplace(laneOf(id).process, name).second) track.counter = name;
        }
        if (track.hasDeltas) value = sequence.counterSums[id] += value;
        writer_.addSample(laneOf(id).process, track.counter, time, value * track.unit);
    }

    void addExtraSamples(Sequence& sequence, const Fields& fields, std::int64_t time) {
        for (const bool areReal : {false, true}) {
            const std::vector<std::uint64_t> values = fields.numbers(areReal ? 46 : 12, areReal);
            const std::vector<std::uint64_t> own = fields.numbers(areReal ? 45 : 31);
            const std::vector<std::uint64_t>& tracks =
                own.empty() ? sequence.extraCounters.at(areReal ? 1 : 0) : own;
            for (std::size_t index = 0; index < std::min(values.size(), tracks.size()); ++index)
                addSample(sequence, tracks[index], time,
                          areReal ? std::bit_cast<double>(values[index])
                                  : static_cast<double>(static_cast<std::int64_t>(values[index])));
        }
    }

    void take(const Fields& fields) {
        constexpr std::uint32_t kFollowsLoss = 42;
        if (!fields.isWhole()) {
            for (auto& [id, each] : sequences_) each.lose();
            return;
        }
        // A writer's first packet says that it follows a loss.
        const auto [entry, isFirst] = sequences_.try_emplace(fields[packet::kSequence]);
        Sequence& sequence = entry->second;
        const std::optional<std::int64_t> time = sequence.advance(fields, offsets_);
        if ((!isFirst && fields[kFollowsLoss] != 0) || (!time && fields.has(packet::kEvent))) ++lost_;
        if (time && fields.has(packet::kEvent)) addEvent(sequence, fields.message(packet::kEvent), *time);
    }

    void addEvent(Sequence& sequence, const Fields& fields, std::int64_t time) {
        const std::uint64_t track = fields.has(event::kTrack) ? fields[event::kTrack] : sequence.defaultTrack;
        const std::uint64_t type = fields[event::kType];
        addExtraSamples(sequence, fields, time);
        if (type == event::Sample)
            return addSample(sequence, track, time,
                             fields.has(event::kRealValue) ? std::bit_cast<double>(fields[event::kRealValue])
                                                           : static_cast<double>(fields.integer(30)));
        const std::string category = sequence.categoryOf(fields);
        TextEvent text{type == event::End ? "" : sequence.nameOf(fields),
                       category,
                       time,
                       time,
                       sequence.argumentsOf(fields),
                       type == event::Begin ? 'B' : (type == event::End ? 'E' : 'i')};
        TextLane lane = track == 0 && sequence.thread ? *sequence.thread : laneOf(track);
        if (const Fields old = fields.message(6); type == 0) {
            if (!contains("XBEiIRCstfbenSTpFM", std::string(1, static_cast<char>(old[2])))) return;
            text.phase = static_cast<char>(old[2]);
            text.end = static_cast<std::int64_t>(static_cast<std::uint64_t>(time) + (1000 * old[3]));
            text.id = old[6] | old[10] | old[11];
            if (old.has(18)) lane.process = std::to_string(old.integer(18));
            if (old.has(19)) lane.thread = std::to_string(old.integer(19));
        }
        const TextLane stated = lane;
        translateRocprof(text, lane);
        Track& own = tracks_[track];
        if (type == event::Begin && text.phase == 'X') ++own.endsToSkip;
        if (type == event::Begin && text.phase != 'X') lane = stated;
        if (type == event::End && own.endsToSkip > 0) {
            --own.endsToSkip;
        } else {
            writer_.add(lane, text);
        }
        for (const auto& [number, ends] :
             {std::pair(event::kFlows, false), {event::kEndingFlows, true}, {36, false}, {42, true}}) {
            for (const std::uint64_t id : fields.numbers(number, number >= event::kFlows))
                flows_.push_back({id, time, track, ends});
        }
    }

    void addFlows() {
        std::stable_sort(flows_.begin(), flows_.end(), [](const FlowPoint& a, const FlowPoint& b) {
            return std::tie(a.id, a.time) < std::tie(b.id, b.time);
        });
        for (std::size_t to = 1; to < flows_.size(); ++to) {
            const FlowPoint& from = flows_[to - 1];
            if (from.id != flows_[to].id || from.ends) continue;
            writer_.add(laneOf(from.track), {.start = from.time, .phase = 's', .id = to});
            writer_.add(laneOf(flows_[to].track), {.start = flows_[to].time, .phase = 'f', .id = to});
        }
    }

    const File& file_;
    ProgressMeter progress_;
    json::TraceWriter writer_;
    std::map<std::uint64_t, Track> tracks_;
    std::map<std::uint64_t, Sequence> sequences_;
    std::set<std::pair<std::string, std::string>> counters_;
    ClockOffsets offsets_;
    std::vector<FlowPoint> flows_;
    std::uint64_t lost_ = 0;
};

class PerfettoImporter final : public json::Translator {
public:
    Naming namingOf(const std::filesystem::path& file) const override {
        return hasSuffixIn(file, ".pftrace .perfetto-trace .perfetto .proto .pb") ? Naming::Possible
                                                                                  : Naming::Other;
    }

    // What was converted from the capture beside it is not that folder's newest run.
    std::vector<ProcessFiles> place(const std::filesystem::path& root, std::span<const CaptureFile> files,
                                    bool hasSiblings, const Task& task) const override {
        std::vector<ProcessFiles> placed = Importer::place(root, files, hasSiblings, task);
        placed.front().isExcerpt = files.front().head.isExcerpt;
        return placed;
    }

    Match probe(const Sample& sample, Head& head) const override {
        if (!beginsTrace(sample.bytes)) return Match::No;
        head.content = Content::Binary;
        head.isExcerpt = contains(sample.bytes.substr(0, 64), kOwnMark);
        return Match::Exact;
    }

    void open(HostFiles& host, const Task& task) const override {
        Importer::open(host, task);
        host.files.front() =
            TraceReader(host.files.front().first, task).read(host.files.front().second, host.notes);
    }
};

}  // namespace

const Importer& importer() {
    static const PerfettoImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::perfetto
