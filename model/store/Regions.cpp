#include "model/store/Regions.h"

#include <absl/container/flat_hash_map.h>

#include "model/store/Barriers.h"
#include "model/store/EventTree.h"

namespace ridgeline {
namespace {

/// Ends are rounded, so what an event lies in goes by its middle.
Picoseconds middleOf(TimeRange range) {
    return range.start + (range.duration() / 2);
}

/// The innermost op around the marker, unless that is a loop or call, or the marker reaches well beyond it.
std::optional<EventIndex> kernelAround(const Trace& trace, const Task& task, LaneId lane, TimeRange marker) {
    const Events& ops = trace.lanes[lane].events;
    std::optional<EventIndex> kernel;
    trace.derived.get<EventTree>(trace, task)
        .forEachInnermost(lane, ops, {middleOf(marker), middleOf(marker) + 1},
                          [&](std::optional<EventIndex> event, TimeRange) { kernel = event; });
    const std::optional<OpId> op = kernel ? trace.types[ops.type(*kernel)].op : std::nullopt;
    if (!op || trace.ops[*op].role == OpRole::Container) return std::nullopt;
    const Picoseconds outside = marker.duration() - marker.overlap(ops.range(*kernel));
    return outside <= std::max(2 * kNanosecond, marker.duration() / 10) ? kernel : std::nullopt;
}

}  // namespace

Regions::Regions(const Trace& trace, const Task& task) : devices(trace.devices.size()) {
    constexpr std::size_t kDeepest = 64;
    absl::flat_hash_map<std::tuple<OpId, std::optional<RegionId>, std::string_view>, RegionId> known;
    for (const DeviceId id : trace.devices.ids()) {
        const std::optional<LaneId> lane = trace.laneNamed(trace.devices[id], kMarkersLane);
        if (!lane) continue;
        devices[id].lane = *lane;
        const LaneId opLane = trace.devices[id].opLanes.front();
        const Events& markers = trace.lanes[*lane].events;
        std::vector<Execution> open;
        for (EventIndex event = 0; event < markers.size(); ++event) {
            task.poll(event);
            const std::string_view name = trace.types[markers.type(event)].name;
            if (name == kBarrierEvent || name == "dependency-wait" || name == "Trace Buffers Dropped")
                continue;
            const std::optional<EventIndex> kernel = kernelAround(trace, task, opLane, markers.range(event));
            if (!kernel) continue;
            while (!open.empty() && (open.back().kernel != *kernel ||
                                     markers.end(open.back().event) <= middleOf(markers.range(event))))
                open.pop_back();
            if (open.size() == kDeepest) continue;
            const Region region{*trace.typeOf({opLane, *kernel}).op,
                                open.empty() ? std::nullopt : std::optional(open.back().region), name};
            const auto [entry, isNew] = known.try_emplace({region.op, region.parent, name});
            if (isNew) entry->second = all.add(region);
            open.push_back({event, *kernel, entry->second});
            devices[id].executions.push_back(open.back());
        }
    }
}

std::string Regions::pathOf(RegionId id) const {
    const Region& region = all[id];
    return (region.parent ? pathOf(*region.parent) + '/' : std::string()) + std::string(region.name);
}

}  // namespace ridgeline
