#include "model/ingest/ZeroedTimes.h"

#include <absl/container/flat_hash_map.h>

#include "model/base/Gather.h"
#include "model/base/Text.h"
#include "model/base/Units.h"

namespace ridgeline {
namespace {

bool isComputing(const Trace& trace, TypeId type) {
    const std::optional<OpId> op = trace.types[type].op;
    return op && trace.ops[*op].role == OpRole::Work && trace.ops[*op].kind <= Kind::Communication;
}

/// Old profilers round to whole microseconds, so 0 is true of a kernel that is always about that short.
std::int64_t markZeroDurations(const Trace& trace, const Events& events, Device& device) {
    constexpr Picoseconds kBeyondRounding = 4 * kMicrosecond;
    BulkVector<EventIndex> zeros =
        gatherEach<EventIndex>(events.size(), [&](std::size_t place, const auto& add) {
            const auto index = static_cast<EventIndex>(place);
            if (events.duration(index) == 0 && isComputing(trace, events.type(index))) add(index);
        });
    if (zeros.empty()) return 0;
    absl::flat_hash_map<std::string_view, Picoseconds> shortest;  // by name, and of all under an empty one
    for (EventIndex index = 0; index < events.size(); ++index) {
        if (events.duration(index) == 0) continue;
        for (const std::string_view name : {trace.types[events.type(index)].name, std::string_view()}) {
            Picoseconds& least = shortest.try_emplace(name, events.duration(index)).first->second;
            least = std::min(least, events.duration(index));
        }
    }
    std::erase_if(zeros, [&](EventIndex index) {
        const auto own = shortest.find(trace.types[events.type(index)].name);
        return !shortest.empty() && (own != shortest.end() ? own->second : shortest[""]) < kBeyondRounding;
    });
    for (const EventIndex index : zeros) {
        const Picoseconds start = events.start(index);
        const EventIndex next = events.firstStartingAtOrAfter(start + 1);
        device.unrecorded.push_back({start, next < events.size() ? events.start(next) : start + 1});
    }
    return std::ssize(zeros);
}

/// They lie at their stream's very start, long before their launches. A clock that is off would keep their
/// order.
std::int64_t countZeroStarts(const Trace& trace, const Device& device) {
    std::int64_t count = 0;
    for (const LaneId lane : device.opLanes) {
        const Events& events = trace.lanes[lane].events;
        if (events.size() < 2) continue;
        const auto startOf = [&](const Edge& launch) { return trace.rangeOf(launch.to).start; };
        const auto callOf = [&](const Edge& launch) { return trace.rangeOf(launch.from).start; };
        std::vector<Picoseconds> calls;
        auto launch = std::ranges::lower_bound(device.launches, events.start(0), {}, startOf);
        for (; launch != device.launches.end() &&
               (launch->to.lane != lane || startOf(*launch) == events.start(0));
             ++launch) {
            if (launch->to.lane == lane && callOf(*launch) > startOf(*launch) + (2 * kMicrosecond))
                calls.push_back(callOf(*launch));
        }
        const bool isOutOfTurn =
            calls.size() == 1 && launch != device.launches.end() && callOf(*launch) < calls.front();
        if (calls.size() > 1 || isOutOfTurn) count += std::ssize(calls);
    }
    return count;
}

}  // namespace

void markZeroedTimes(Trace& trace) {
    std::vector<std::string> devices;
    std::int64_t all = 0;
    for (const DeviceId id : trace.devices.ids()) {
        Device& device = trace.devices[id];
        if (!trace.hasTrueTimes || device.is(DeviceKind::Tpu) || device.is(DeviceKind::Cpu)) continue;
        std::int64_t count = countZeroStarts(trace, device);
        for (const LaneId lane : device.opLanes)
            count += markZeroDurations(trace, trace.lanes[lane].events, device);
        if (count > 0) devices.push_back(trace.deviceLabel(id));
        all += count;
    }
    if (all > 0)
        trace.notes.push_back(
            Note("untimed_events", msg("Kernels on {0} have 0 for their start or duration ({1}), so the "
                                       "profiler has lost their times. Capture again.",
                                       listBriefly(devices), formatCount(all))));
}

// A stream runs its kernels in turn, give or take a small overlap.
void noteOverlongKernel(Trace& trace, const Lane& stream) {
    constexpr EventIndex kTooMany = 50;
    const Events& events = stream.events;
    const auto findFirst = [&](std::size_t first, std::size_t last) -> std::optional<EventIndex> {
        for (auto index = static_cast<EventIndex>(first); index < last; ++index) {
            if (events.end(index) <= events.start(index + kTooMany)) continue;
            const std::optional<OpId> op = trace.types[events.type(index)].op;
            if (op && trace.ops[*op].kind == Kind::Compute) return index;
        }
        return std::nullopt;
    };
    for (const std::optional<EventIndex> found :
         resultsOfChunks(events.size() - std::min(kTooMany, events.size()), 1 << 18, findFirst)) {
        if (!found) continue;
        const EventIndex index = *found;
        const EventType& type = trace.types[events.type(index)];
        trace.notes.push_back(Note(
            "suspect_times", msg("On {0}, {1}, a kernel lasts {2} while {3} or more later ones start, so its "
                                 "time is probably wrong. It is counted as recorded: {4}.",
                                 trace.groups[stream.group].name, stream.name,
                                 formatTime(events.duration(index)), kTooMany, elideMiddle(type.name, 80))));
        return;
    }
}

}  // namespace ridgeline
