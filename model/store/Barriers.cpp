#include "model/store/Barriers.h"

#include <algorithm>

#include "model/store/Summaries.h"

namespace ridgeline {
namespace {

/// A core that finds all others there passes a barrier in under this.
constexpr Picoseconds kPassing = 20 * kMicrosecond;

Coverage timeOfEvents(const Trace& trace, const Device& device, std::string_view lane,
                      std::string_view prefix) {
    // The profiler gives this length to a barrier that it did not time.
    constexpr Picoseconds kPlaceholder = 1250;
    Coverage time;
    const std::optional<LaneId> id = trace.laneNamed(device, lane);
    if (!id) return time;
    const Events& events = trace.lanes[*id].events;
    for (EventIndex index = 0; index < events.size(); ++index) {
        if (events.duration(index) > kPlaceholder && trace.types[events.type(index)].name.starts_with(prefix))
            time.add(events.range(index));
    }
    return time;
}

using Arrival = std::pair<DeviceId, Barriers::Wait*>;

/// The last to come waits least, which holds whatever the hosts' clocks say.
Barriers::Meeting meetingOf(std::span<Arrival> arrivals, std::uint32_t number) {
    std::ranges::stable_sort(arrivals, std::greater(),
                             [](Arrival each) { return each.second->range.duration(); });
    const Picoseconds longest = arrivals.front().second->range.duration();
    const Picoseconds shortest = arrivals.back().second->range.duration();
    Barriers::Meeting meeting;
    if (shortest <= std::max(kPassing, longest / 20)) meeting.last = arrivals.back().first;
    Picoseconds waited = 0;
    std::vector<Barriers::Wait*> late;
    for (const auto& [device, wait] : arrivals) {
        meeting.members.emplace_back(device, wait->range);
        wait->meeting = number;
        wait->forLast = wait->range.duration() - (meeting.last ? shortest : 0);
        waited += wait->forLast;
        // Those of one late host share the blame.
        if (meeting.last && wait->forLast <= std::min(kMillisecond, (longest - shortest) / 20))
            late.push_back(wait);
    }
    for (Barriers::Wait* wait : late)
        wait->othersWaited =
            (waited / std::ssize(late)) + (wait == late.back() ? waited % std::ssize(late) : 0);
    return meeting;
}

}  // namespace

Barriers::Barriers(const Trace& trace, const Task& task) : devices(trace.devices.size()) {
    std::vector<Arrival> arrivals;
    for (const DeviceId id : trace.devices.ids()) {
        task.throwIfCancelled();
        const Device& device = trace.devices[id];
        OfDevice& own = devices[id];
        own.atBarrier = trace.summaries ? trace.summaries->barriersOf(id)
                                        : timeOfEvents(trace, device, kMarkersLane, kBarrierEvent);
        own.onSyncFlag = timeOfEvents(trace, device, "Tensor Core Sync Flag", "SyncWait");
        for (const TimeRange range : own.atBarrier.spans()) own.waits.push_back({range});
        if (trace.hosts[device.host].hasUnsureClock) continue;
        for (Wait& wait : own.waits) arrivals.emplace_back(id, &wait);
    }
    // Cores leave a barrier together.
    std::ranges::stable_sort(arrivals, {}, [](Arrival each) { return each.second->range.end; });
    // Two hosts' clocks may differ, but not by so much that the next barrier is nearer.
    const auto toleranceOf = [&](Arrival first, Arrival other) {
        if (trace.devices[first.first].host == trace.devices[other.first].host) return kPassing;
        const bool isLast = first.second == &devices[first.first].waits.back();
        return std::clamp(isLast ? kMillisecond : (first.second[1].range.end - first.second->range.end) / 4,
                          kPassing, kMillisecond);
    };
    IdVector<DeviceId, const Wait*> firstOfGroup(trace.devices.size());
    for (auto first = arrivals.begin(), last = first; first != arrivals.end(); first = last) {
        while (last != arrivals.end() &&
               last->second->range.end - first->second->range.end <= toleranceOf(*first, *last) &&
               std::exchange(firstOfGroup[last->first], first->second) != first->second)
            ++last;
        if (last - first > 1)
            meetings.push_back(meetingOf({first, last}, static_cast<std::uint32_t>(meetings.size())));
    }
}

std::optional<DeviceId> Barriers::awaitedIn(DeviceId device, TimeRange range) const {
    const OfDevice& own = devices[device];
    const std::span<const TimeRange> waits = own.atBarrier.touching(range);
    if (waits.empty()) return std::nullopt;
    const TimeRange& most =
        *std::ranges::max_element(waits, {}, [range](TimeRange wait) { return range.overlap(wait); });
    const Wait& wait = own.waits[&most - own.atBarrier.spans().data()];
    return wait.meeting && wait.forLast > 0 ? meetings[*wait.meeting].last : std::nullopt;
}

}  // namespace ridgeline
