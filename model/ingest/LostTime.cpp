#include "model/ingest/LostTime.h"

#include <algorithm>

#include "model/base/Coverage.h"

namespace ridgeline {
namespace {

/// The device's events that lie next to a hole in its file.
struct HoleEdges {
    std::optional<std::pair<std::uint64_t, TimeRange>> before;
    std::optional<std::pair<std::uint64_t, TimeRange>> after;
};

std::vector<HoleEdges> edgesOfHoles(std::span<const Events* const> lanes, std::span<const Hole> holes) {
    std::vector<HoleEdges> edges(holes.size());
    for (const Events* lane : lanes) {
        for (EventIndex index = 0; index < lane->size(); ++index) {
            const std::uint64_t at = lane->location(index);
            const auto next = static_cast<std::size_t>(std::ranges::upper_bound(holes, at, {}, &Hole::from) -
                                                       holes.begin());
            if (next < holes.size() && at >= holes[next].neighboursFrom) {
                auto& before = edges[next].before;
                if (!before || at > before->first) before = {at, lane->range(index)};
            }
            if (next > 0 && at < holes[next - 1].neighboursUntil) {
                auto& after = edges[next - 1].after;
                if (!after || at < after->first) after = {at, lane->range(index)};
            }
        }
    }
    // Holes with no event between them are as one.
    for (std::size_t next = 1; next < holes.size(); ++next) {
        if (!edges[next].before && holes[next - 1].until >= holes[next].neighboursFrom)
            edges[next].before = edges[next - 1].before;
    }
    for (std::size_t next = holes.size(); next-- > 1;) {
        if (!edges[next - 1].after && holes[next].from < holes[next - 1].neighboursUntil)
            edges[next - 1].after = edges[next].after;
    }
    return edges;
}

void markHoles(const Trace& trace, Device& device) {
    std::vector<const Events*> lanes;
    for (const LaneId lane : device.opLanes) {
        if (trace.lanes[lane].origin) lanes.push_back(&trace.lanes[lane].events);
    }
    std::ranges::copy(timeOfHoles(lanes, trace.hosts[device.host].holes, *device.window),
                      std::back_inserter(device.unrecorded));
}

void noteUntimedOps(Trace& trace) {
    if (hasNote(trace.notes, "no_timeline") || hasNote(trace.notes, "untimed_events") ||
        hasNote(trace.notes, "missing_durations"))
        return;
    for (const DeviceId id : trace.devices.ids()) {
        if (trace.devices[id].untimed.empty()) continue;
        trace.notes.push_back(
            Note("untimed_ops",
                 msg("Some ops of {0} are given only as totals. They count in the op and scope tables, but "
                     "not on the timeline, in a selected range, or in a budget beside timed ops.",
                     trace.deviceLabel(id))));
    }
}

/// What lies between the parts of an excerpt is not idle time.
void markTimeLeftOut(Trace& trace) {
    if (std::ranges::all_of(trace.devices, [](const Device& device) { return device.excerpted.empty(); }))
        return;
    for (Device& device : trace.devices) {
        for (std::size_t next = 1; next < device.excerpted.size(); ++next)
            device.unrecorded.push_back({device.excerpted[next - 1].end, device.excerpted[next].start});
    }
    trace.notes.push_back(Note(
        "excerpt", msg("This is an excerpt of a longer capture. Any time between its parts is unrecorded.")));
}

}  // namespace

Hole holeInText(std::uint64_t location, std::uint64_t size) {
    constexpr std::uint64_t kNear = 1 << 16;
    return {location, location + size, location - std::min(location, kNear), location + size + kNear};
}

// A file lists a lane's events about in order, so those in a hole ran between its neighbours. Where time
// jumps back, the hole held the end of one lane and the start of another.
std::vector<TimeRange> timeOfHoles(std::span<const Events* const> lanes, std::span<const Hole> holes,
                                   TimeRange window) {
    std::vector<TimeRange> lost;
    for (const auto& [before, after] : edgesOfHoles(lanes, holes)) {
        if (!before && !after) continue;
        const Picoseconds from = before ? before->second.start : window.start;
        const Picoseconds until = after ? after->second.end : window.end;
        if (from - until > window.duration() / 4) {
            lost.insert(lost.end(), {{from, window.end}, {window.start, until}});
        } else {
            lost.push_back({std::min(from, until), std::max(from, until)});
        }
    }
    return lost;
}

void accountForLostTime(Trace& trace) {
    noteUntimedOps(trace);
    markTimeLeftOut(trace);
    for (Host& host : trace.hosts) std::ranges::sort(host.holes, {}, &Hole::from);
    // Such a file has all that it is meant to have.
    const bool flagsSteps = !hasNote(trace.notes, "only_collectives");
    for (Device& device : trace.devices) {
        if (device.window && !trace.hosts[device.host].holes.empty()) markHoles(trace, device);
        device.unrecorded = Coverage::of(std::move(device.unrecorded)).spans();
        for (Step& step : device.steps) step.isPartial |= flagsSteps && device.lostAnyOf(step.range);
    }
}

}  // namespace ridgeline
