#include "model/import/LostTime.h"

#include <algorithm>

#include "model/base/Coverage.h"
#include "model/base/Units.h"

namespace ridgeline {
namespace {

/// The device's events that lie next to a hole in its file.
struct HoleEdges {
    std::optional<std::pair<std::uint64_t, TimeRange>> before;
    std::optional<std::pair<std::uint64_t, TimeRange>> after;
};

std::vector<HoleEdges> edgesOfHoles(const Trace& trace, const Device& device) {
    const auto& holes = trace.hosts[device.host].holes;
    std::vector<HoleEdges> edges(holes.size());
    for (const LaneId lane : device.opLanes) {
        const Events& events = trace.lanes[lane].events;
        for (EventIndex index = 0; trace.lanes[lane].origin && index < events.size(); ++index) {
            const std::uint64_t at = events.location(index);
            const auto next = static_cast<std::size_t>(std::ranges::upper_bound(holes, at, {}, &Hole::from) -
                                                       holes.begin());
            if (next < holes.size() && at >= holes[next].neighboursFrom) {
                auto& before = edges[next].before;
                if (!before || at > before->first) before = {at, events.range(index)};
            }
            if (next > 0 && at < holes[next - 1].neighboursUntil) {
                auto& after = edges[next - 1].after;
                if (!after || at < after->first) after = {at, events.range(index)};
            }
        }
    }
    return edges;
}

/// A file lists a lane's events about in order, so those in a hole ran between its neighbours. Where time
/// jumps back, the hole held the end of one lane and the start of another.
void markHoles(const Trace& trace, Device& device, TimeRange window) {
    for (const auto& [before, after] : edgesOfHoles(trace, device)) {
        if (!before && !after) continue;
        const Picoseconds from = before ? before->second.start : window.start;
        const Picoseconds until = after ? after->second.end : window.end;
        if (from - until > window.duration() / 4) {
            device.unrecorded.push_back({from, window.end});
            device.unrecorded.push_back({window.start, until});
        } else {
            device.unrecorded.push_back({std::min(from, until), std::max(from, until)});
        }
    }
    device.unrecorded = Coverage::of(std::move(device.unrecorded)).spans();
}

void noteLostTime(Trace& trace) {
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        Picoseconds lost = 0;
        for (const TimeRange range : device.unrecorded) lost += range.duration();
        if (lost > 0 && !hasNote(trace.notes, "only_collectives") && !hasNote(trace.notes, "truncated") &&
            !hasNote(trace.notes, "unclosed")) {
            trace.notes.push_back(Note::warning(
                "dropped_events",
                "The profiler's buffers overflowed on {0}: {1} is unrecorded, not idle. Capture fewer steps.",
                trace.deviceLabel(id), formatTime(lost)));
        }
        if (!device.untimed.empty() && !hasNote(trace.notes, "no_timeline") &&
            !hasNote(trace.notes, "untimed_events")) {
            trace.notes.push_back(
                Note::warning("untimed_ops",
                              "Some ops of {0} are given only as totals. They count in the "
                              "op and scope tables, but not on the "
                              "timeline, in a selected range, or in a budget beside timed ops.",
                              trace.deviceLabel(id)));
        }
    }
}

/// What lies between the parts of an excerpt is not idle time.
void markTimeLeftOut(Trace& trace) {
    if (std::ranges::all_of(trace.devices, [](const Device& device) { return device.excerpted.empty(); }))
        return;
    for (Device& device : trace.devices) {
        for (std::size_t next = 1; next < device.excerpted.size(); ++next)
            device.unrecorded.push_back({device.excerpted[next - 1].end, device.excerpted[next].start});
        std::ranges::sort(device.unrecorded, {}, &TimeRange::start);
    }
    trace.notes.push_back(Note::info(
        "excerpt", "This is an excerpt of a longer capture. Any time between its parts is unrecorded."));
}

}  // namespace

void accountForLostTime(Trace& trace) {
    noteLostTime(trace);
    markTimeLeftOut(trace);
    for (Host& host : trace.hosts) std::ranges::sort(host.holes, {}, &Hole::from);
    for (Device& device : trace.devices) {
        if (device.window && !trace.hosts[device.host].holes.empty())
            markHoles(trace, device, *device.window);
    }
}

}  // namespace ridgeline
