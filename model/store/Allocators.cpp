#include "model/store/Allocators.h"

#include <algorithm>
#include <map>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

Allocator allocatorOf(const Trace& trace, HostId host, std::span<const DeviceId> devices,
                      const AllocatorEvent& event) {
    Allocator allocator{trace.hosts.size() > 1 ? fmt::format("{}/{}", trace.hosts[host].name, event.allocator)
                                               : event.allocator,
                        host, event.isOnHost};
    for (const DeviceId id : devices) {
        const Device& device = trace.devices[id];
        if (!event.isOnHost && !device.is(DeviceKind::Cpu) &&
            parseInteger(afterLast(device.name, ':')) == event.deviceOrdinal)
            allocator.device = id;
    }
    return allocator;
}

}  // namespace

Allocators::Allocators(const Trace& trace, const Task& task) {
    if (std::ranges::none_of(trace.types, &EventType::isOfAllocator)) return;
    const auto devices = trace.devicesByHost();
    std::map<std::pair<HostId, std::string>, std::size_t> places;
    for (const LaneId id : trace.lanes.ids()) {
        const Lane& lane = trace.lanes[id];
        const HostId host = trace.groups[lane.group].host;
        for (EventIndex index = 0; lane.role == LaneRole::Thread && index < lane.events.size(); ++index) {
            task.poll(index);
            if (!trace.types[lane.events.type(index)].isOfAllocator) continue;
            task.throwIfCancelled();
            const std::optional<AllocatorEvent> event = trace.details->allocatorEvent(lane, index);
            if (!event) continue;
            const auto [place, isNew] = places.try_emplace({host, event->allocator}, all.size());
            if (isNew) all.push_back(allocatorOf(trace, host, devices[host], *event));
            const Allocator::Change change{lane.events.start(index), {id, index},  event->address,
                                           event->inUse(),           event->frees, event->pool.value_or(0)};
            all[place->second].changes.push_back(change);
        }
    }
    for (Allocator& allocator : all)
        std::ranges::stable_sort(allocator.changes, {}, &Allocator::Change::time);
    std::ranges::sort(all, naturalLess, &Allocator::name);
}

}  // namespace ridgeline
