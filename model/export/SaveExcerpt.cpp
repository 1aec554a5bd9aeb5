#include "model/export/SaveExcerpt.h"

#include <algorithm>

#include "model/analysis/Steps.h"
#include "model/base/Coverage.h"
#include "model/base/Error.h"
#include "model/io/Decompress.h"
#include "model/io/Output.h"
#include "model/io/Runs.h"
#include "model/trace/Excerpt.h"
#include "model/trace/Launches.h"

namespace ridgeline {
namespace {

class ExcerptPlanner {
public:
    ExcerptPlanner(const Query& query, HostId host)
        : query_(query),
          trace_(query.trace),
          excerpt_{.host = host, .keepsUntimed = !query.selection.limitsTime()} {}

    void addDevice(const DeviceWindow& window) {
        const Device& device = trace_.devices[window.device];
        Excerpt::DevicePart& part = excerpt_.devices[window.device];
        if (!window.isWhole)
            part = {window.ranges, stepsIn(trace_, window), std::numeric_limits<Picoseconds>::max()};
        const Coverage kept = Coverage::of(window.isWhole ? std::vector{everything()} : window.ranges);
        for (const Lane& lane : trace_.lanes) {
            if (trace_.groups[lane.group].device != window.device || !lane.origin) continue;
            keep(lane.samples, kept, [](EventIndex) { return true; });
            keep(lane.events, kept, [&](EventIndex event) {
                const std::optional<OpId> op = trace_.types[lane.events.type(event)].op;
                if (op && trace_.ops[*op].program) excerpt_.programs.insert(*trace_.ops[*op].program);
                if (lane.role == LaneRole::Ops)
                    part.firstOp = std::min(part.firstOp, lane.events.start(event));
                if (op && device.is(DeviceSort::Cpu))
                    excerpt_.durations[lane.events.location(event)] = lane.events.duration(event);
                return true;
            });
        }
        for (const TimeRange range : kept.spans()) {
            hostTime_.push_back(range);
            if (window.isWhole) continue;
            // A host may run far ahead of its device.
            if (const Launch* launch = launchOfWorkAt(trace_, device, range.start))
                calls_.push_back(launch->host);
            for (const Launch& launch : launchesStartingIn(trace_, device, range))
                calls_.push_back(launch.host);
        }
        for (const UntimedRuns& runs : device.untimed) {
            if (const std::optional<ProgramId> program = trace_.ops[runs.op].program;
                program && window.isWhole)
                excerpt_.programs.insert(*program);
        }
    }

    Excerpt finish() && {
        const Coverage kept = Coverage::of(std::move(hostTime_));
        for (const Lane& lane : trace_.lanes) {
            const LaneGroup& group = trace_.groups[lane.group];
            if (group.host != excerpt_.host || group.device) continue;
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
    TimeRange everything() const { return {trace_.span.start, trace_.span.end + 1}; }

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

    const Query& query_;
    const Trace& trace_;
    Excerpt excerpt_;
    std::vector<TimeRange> hostTime_;
    std::vector<EventRef> calls_;
};

}  // namespace

std::vector<HostId> hostsOfExcerpt(const Query& query) {
    std::set<HostId> hosts;
    for (const DeviceWindow& window : selectedWindows(query.trace, query.selection))
        hosts.insert(query.trace.devices[window.device].host);
    return {hosts.begin(), hosts.end()};
}

std::uint64_t saveExcerpt(const Query& query, const std::filesystem::path& path, bool compresses) {
    const std::vector<DeviceWindow> windows = selectedWindows(query.trace, query.selection);
    if (windows.empty()) throw UsageError("the selection has no device time to save");
    for (const DeviceWindow& window : windows) {
        const Device& device = query.trace.devices[window.device];
        if (query.trace.hosts[device.host].holes.empty()) continue;
        // In the excerpt, that time would pass for idle.
        const Coverage lost = Coverage::of(device.unrecorded);
        if (std::ranges::any_of(window.ranges, [&](TimeRange range) { return lost.within(range) > 0; }))
            throw UsageError(
                "damage to the file has taken a part of the selection; choose other steps or devices");
    }
    std::vector<OutputFile> files;
    std::uint64_t size = 0;
    for (const HostId host : hostsOfExcerpt(query)) {
        ExcerptPlanner planner(query, host);
        for (const DeviceWindow& window : windows) {
            if (query.trace.devices[window.device].host == host) planner.addDevice(window);
        }
        std::string bytes =
            query.trace.details->excerpt(query.trace, std::move(planner).finish(), query.task);
        std::string stem = captureStem(query.trace.hosts[host].file);
        if (std::ranges::count_if(query.trace.hosts,
                                  [&](const Host& other) { return captureStem(other.file) == stem; }) > 1)
            stem += fmt::format("-{}", files.size());
        files.push_back({path / (stem + (compresses ? ".xplane.pb.zst" : ".xplane.pb")),
                         compresses ? zstdCompressed(bytes) : std::move(bytes)});
        size += files.back().bytes.size();
    }
    if (files.size() == 1) files.front().path = path;
    writeWholeFiles(files, query.trace.files, files.size() > 1 ? path : std::filesystem::path());
    return size;
}

}  // namespace ridgeline
