#include "model/session/SaveExcerpt.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ranges>

#include "model/base/Coverage.h"
#include "model/base/Error.h"
#include "model/metrics/Steps.h"
#include "model/platform/Decompress.h"
#include "model/session/Formats.h"
#include "model/session/Runs.h"
#include "model/session/SafeOutput.h"
#include "model/store/Excerpt.h"
#include "model/store/Launches.h"

namespace ridgeline {
namespace {

class ExcerptPlanner {
public:
    ExcerptPlanner(const Query& query, Excerpt blank)
        : query_(query), trace_(query.trace), excerpt_(std::move(blank)) {}

    void addDevice(const DeviceWindow& window) {
        const Device& device = trace_.devices[window.device];
        Excerpt::DeviceCut& part = excerpt_.devices[window.device];
        part.firstOp = std::numeric_limits<Picoseconds>::max();
        if (!window.isWhole || !device.excerpted.empty() || !device.unrecorded.empty()) {
            part.ranges = window.ranges;
            std::ranges::copy(stepsIn(trace_, window), std::back_inserter(part.steps));
        }
        const TimeRange everything{trace_.span.start, trace_.span.end + 1};
        const Coverage kept = Coverage::of(window.isWhole ? std::vector{everything} : window.ranges);
        for (const LaneId id : lanesOf(window.device)) {
            const Lane& lane = trace_.lanes[id];
            if (!lane.origin) continue;
            keepSamples(lane, kept, window.isWhole);
            keep(lane.events, kept, [&](EventIndex event) {
                const std::optional<OpId> op = trace_.types[lane.events.type(event)].op;
                if (op && trace_.ops[*op].program) excerpt_.programs.insert(*trace_.ops[*op].program);
                if (lane.role == LaneRole::Ops)
                    part.firstOp = std::min(part.firstOp, lane.events.start(event));
                if (op && device.is(DeviceKind::Cpu))
                    excerpt_.durations[lane.events.location(event)] = lane.events.duration(event);
                return true;
            });
        }
        for (const TimeRange range : kept.spans()) {
            hostTime_.push_back(range);
            if (window.isWhole) continue;
            // A host may run far ahead of its device.
            if (const Edge* launch = launchOfWorkAt(trace_, device, range.start))
                calls_.push_back(launch->from);
            for (const Edge& launch : launchesStartingIn(trace_, device, range))
                calls_.push_back(launch.from);
        }
        for (const UntimedExecutions& untimed : device.untimed) {
            const std::optional<ProgramId> program = trace_.ops[untimed.op].program;
            if (program && window.isWhole) excerpt_.programs.insert(*program);
        }
    }

    Excerpt finish() && {
        const Coverage kept = Coverage::of(std::move(hostTime_));
        for (const LaneId id : lanesOf(std::nullopt)) {
            const Lane& lane = trace_.lanes[id];
            keep(lane.samples, kept, [](EventIndex) { return true; });
            keep(lane.events, kept, [&](EventIndex event) {
                const EventType& type = trace_.types[lane.events.type(event)];
                return !type.op && !type.endsOp;  // ops go with their device
            });
        }
        for (const EventRef call : calls_)
            excerpt_.locations.push_back(trace_.lanes[call.lane].events.location(call.index));
        std::ranges::sort(excerpt_.locations);
        return std::move(excerpt_);
    }

private:
    std::vector<LaneId> lanesOf(std::optional<DeviceId> device) const {
        std::vector<LaneId> lanes;
        for (const GroupId group : excerpt_.groups) {
            if (trace_.groups[group].device == device)
                std::ranges::copy(trace_.groups[group].lanes, std::back_inserter(lanes));
        }
        return lanes;
    }

    template <typename Accept>
    void keep(const Events& events, const Coverage& time, Accept accepts) {
        if (time.spans().empty()) return;
        for (auto [event, last] = events.candidates({time.spans().front().start, time.spans().back().end});
             event < last; ++event) {
            query_.task.poll(event);
            const TimeRange range{events.start(event), std::max(events.end(event), events.start(event) + 1)};
            if (time.within(range) > 0 && accepts(event))
                excerpt_.locations.push_back(events.location(event));
        }
    }

    /// With each series' last sample before a range, which holds into it, and the one at its end. Counters
    /// that were read out once are of the whole capture.
    void keepSamples(const Lane& lane, const Coverage& time, bool isWhole) {
        const Events& samples = lane.samples;
        if (!isWhole && lane.name != "_counters_") return;
        absl::flat_hash_map<TypeId, EventIndex> held;
        auto range = time.spans().begin();
        for (EventIndex index = 0; isWhole && index < samples.size(); ++index)
            excerpt_.locations.push_back(samples.location(index));
        for (EventIndex index = 0; !isWhole && range != time.spans().end(); ++range) {
            for (; index < samples.size() && samples.start(index) < range->start; ++index)
                held[samples.type(index)] = index;
            for (const auto& [type, last] : std::exchange(held, {}))
                excerpt_.locations.push_back(samples.location(last));
            for (; index < samples.size() && samples.start(index) <= range->end; ++index)
                excerpt_.locations.push_back(samples.location(index));
        }
    }

    const Query& query_;
    const Trace& trace_;
    Excerpt excerpt_;
    std::vector<TimeRange> hostTime_;
    std::vector<EventRef> calls_;
};

/// One note for each code.
std::vector<Note> lossesIn(const Trace& trace, std::span<const DeviceWindow> windows) {
    const bool hasUnrecorded = std::ranges::any_of(windows, [&](const DeviceWindow& window) {
        return std::ranges::any_of(
            window.ranges, [&](TimeRange range) { return trace.devices[window.device].lostAnyOf(range); });
    });
    std::map<std::pair<std::string_view, bool>, Note> byCode;
    for (const Note& note : trace.notes) {
        if (note.losesData() && (!note.isPlaced || hasUnrecorded))
            byCode.try_emplace({note.code, note.isPlaced}, note);
    }
    const auto notes = std::views::values(byCode);
    return {notes.begin(), notes.end()};
}

std::int64_t setOf(const Query& query, const std::filesystem::path& path) {
    const FileStamp source = stampOf(query.trace.files.front());
    const std::string facts =
        fmt::format("{} {} {} {} {}", source.size, source.modifiedSeconds, source.modifiedNanoseconds,
                    query.selection.describe().text(), path.filename().string());
    return static_cast<std::int64_t>(std::hash<std::string>()(facts) >> 1U);
}

bool isReplaceableExcerpt(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && isExcerpt(path) && !isProtectedInput(path);
}

/// An earlier excerpt may be replaced whole. Any capture that stayed would be read as one more host.
void requireRoomIn(const std::filesystem::path& folder, std::span<const OutputFile> files) {
    std::set<std::filesystem::path> written;
    for (const OutputFile& file : files) written.insert(file.path.filename());
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::directory_iterator(folder, ignored)) {
        const bool isInWay = written.contains(entry.path().filename())
                                 ? entry.is_symlink(ignored) || !isReplaceableExcerpt(entry.path())
                                 : entry.is_regular_file(ignored) && peek(entry.path()).isCapture();
        if (isInWay)
            throw FileError(
                folder,
                msg("it holds {0}, which this excerpt may not replace or be mixed with. Choose a new folder",
                    entry.path().filename().string()));
    }
}

}  // namespace

std::vector<HostId> hostsOfExcerpt(const Query& query) {
    std::set<HostId> hosts;
    for (const DeviceWindow& window : selectedWindows(query.trace, query.selection))
        hosts.insert(query.trace.devices[window.device].host);
    return {hosts.begin(), hosts.end()};
}

std::uint64_t saveExcerpt(const Query& query, const std::filesystem::path& path, bool compresses) {
    const std::vector<DeviceWindow> windows = selectedWindows(query.trace, query.selection);
    if (windows.empty()) throw UsageError(lit("the selection has no device time to save"));
    const Trace& trace = query.trace;
    std::map<HostId, std::vector<const DeviceWindow*>> byHost;
    for (const DeviceWindow& window : windows) byHost[trace.devices[window.device].host].push_back(&window);
    IdVector<HostId, std::vector<GroupId>> groups(trace.hosts.size());
    for (const GroupId id : trace.groups.ids()) groups[trace.groups[id].host].push_back(id);
    std::map<std::string, int> sameName;
    for (const Host& host : trace.hosts) ++sameName[captureStem(host.file)];
    const std::int64_t set = setOf(query, path);
    const std::vector<Note> losses = lossesIn(trace, windows);

    std::vector<OutputFile> files;
    std::uint64_t size = 0;
    for (const auto& [host, own] : byHost) {
        ExcerptPlanner planner(query, {.host = host,
                                       .groups = groups[host],
                                       .set = set,
                                       .keepsUntimed = !query.selection.limitsTime(),
                                       .losses = losses});
        for (const DeviceWindow* window : own) planner.addDevice(*window);
        std::string bytes = writeExcerpt(trace, std::move(planner).finish(), query.task);
        std::string stem = captureStem(trace.hosts[host].file);
        if (sameName[stem] > 1) stem += fmt::format("-{}", files.size());
        files.push_back({path / (stem + (compresses ? ".xplane.pb.zst" : ".xplane.pb")),
                         compresses ? zstdCompressed(bytes) : std::move(bytes)});
        size += files.back().bytes.size();
    }
    if (std::error_code ignored; files.size() > 1 || std::filesystem::is_directory(path, ignored)) {
        requireRoomIn(path, files);
        replaceFiles(files, path);
    } else {
        if (!isReplaceableExcerpt(path)) requireReplaceable(path);
        files.front().path = path;
        replaceFiles(files);
    }
    return size;
}

}  // namespace ridgeline
