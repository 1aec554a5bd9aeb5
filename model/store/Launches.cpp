#include "model/store/Launches.h"

#include <algorithm>

namespace ridgeline {

std::span<const Edge> launchesStartingIn(const Trace& trace, const Device& device, TimeRange range) {
    const auto startOf = [&](const Edge& launch) { return trace.rangeOf(launch.to).start; };
    const auto first = std::ranges::lower_bound(device.launches, range.start, {}, startOf);
    return {first, std::ranges::lower_bound(first, device.launches.end(), range.end, {}, startOf)};
}

const Edge* launchOfWorkAt(const Trace& trace, const Device& device, Picoseconds time) {
    const std::span<const Edge> begun = launchesStartingIn(trace, device, {trace.span.start, time + 1});
    if (begun.empty()) return nullptr;
    return begun.back().end > time || trace.rangeOf(begun.back().to).start == time ? &begun.back() : nullptr;
}

LaunchCursor::LaunchCursor(const Trace& trace, const Device& device, Picoseconds earliest)
    : trace_(trace),
      device_(device),
      begun_(launchesStartingIn(trace, device, {trace.span.start, earliest}).size()) {
    if (device.opLanes.empty() || !device.is(DeviceKind::Tpu)) return;
    for (const LaneId id : trace.groups[trace.groupOf(device)].lanes) {
        const Lane& lane = trace.lanes[id];
        if (lane.role == LaneRole::Modules)
            programs_.emplace_back(&lane.events, lane.events.firstStartingAtOrAfter(earliest));
    }
}

Picoseconds LaunchCursor::find(Picoseconds time) {
    for (const auto& [end, launchedBefore] : device_.launchedAtEnds) {
        if (end == time) return launchedBefore;
    }
    const std::span<const Edge> launches = device_.launches;
    const auto startOf = [&](std::size_t launch) { return trace_.rangeOf(launches[launch].to).start; };
    while (begun_ < launches.size() && startOf(begun_) <= time) ++begun_;
    Picoseconds launched = time;
    Picoseconds until = begun_ < launches.size() ? startOf(begun_) : std::numeric_limits<Picoseconds>::max();
    if (begun_ > 0 && (launches[begun_ - 1].end > time || startOf(begun_ - 1) == time)) {
        launched = std::min(trace_.rangeOf(launches[begun_ - 1].from).end, startOf(begun_ - 1));
        until = std::min(until, launches[begun_ - 1].end);
    } else if (begun_ < launches.size()) {
        // Its own launch came before the capture, or is not linked. A device runs its work in order.
        launched = std::min(launched, trace_.rangeOf(launches[begun_].from).end);
    }
    for (auto& [programs, next] : programs_) {
        while (next < programs->size() && programs->start(next) <= time) ++next;
        if (next < programs->size()) until = std::min(until, programs->start(next));
        if (next == 0 || programs->end(next - 1) <= time) continue;
        launched = std::min(launched, programs->start(next - 1));
        until = std::min(until, programs->end(next - 1));
    }
    if (launched < time && device_.launchedAtEnds.empty())
        std::tie(last_, sameUntil_) = std::pair(launched, until);
    return launched;
}

Picoseconds launchedBy(const Trace& trace, const Device& device, Picoseconds time) {
    return LaunchCursor(trace, device, time).launchedBy(time);
}

namespace {

void addFlowsOf(const Trace& trace, EventRef event, std::size_t limit, std::vector<Edge>& found) {
    for (const Edge& flow : trace.flows) {
        if (found.size() < limit && (flow.from == event || flow.to == event)) found.push_back(flow);
    }
}

}  // namespace

std::vector<Edge> launchesOf(const Trace& trace, EventRef event, std::size_t limit) {
    const Lane& lane = trace.lanes[event.lane];
    const LaneGroup& group = trace.groups[lane.group];
    const TimeRange range = trace.rangeOf(event);
    std::vector<Edge> found;
    if (group.device) {
        const Device& device = trace.devices[*group.device];
        if (!device.rendezvous.empty()) addFlowsOf(trace, event, limit, found);
        if (!found.empty()) return found;
        for (const Edge& launch : launchesStartingIn(trace, device, {range.start, range.start + 1})) {
            if (launch.to == event) return {launch};
        }
        // An op that is not launched by itself is part of a program that was.
        const Edge* launch =
            lane.role == LaneRole::Ops ? launchOfWorkAt(trace, device, range.start) : nullptr;
        const bool isProgram = launch != nullptr && (trace.lanes[launch->to.lane].role == LaneRole::Modules ||
                                                     launch->end > trace.rangeOf(launch->to).end);
        return isProgram ? std::vector{*launch} : std::vector<Edge>();
    }
    for (const Device& device : trace.devices) {
        for (const Edge& launch : device.launches) {
            if (launch.from.lane != event.lane || launch.from.index < event.index || found.size() == limit)
                continue;
            if (trace.rangeOf(launch.from).end <= range.end) found.push_back(launch);
        }
    }
    addFlowsOf(trace, event, limit, found);
    return found;
}

std::optional<std::vector<Edge>> launchesIn(const Trace& trace, TimeRange range, std::size_t limit) {
    std::vector<Edge> found;
    for (const Device& device : trace.devices) {
        const std::span<const Edge> launches = launchesStartingIn(trace, device, range);
        if (found.size() + launches.size() > limit) return std::nullopt;
        found.insert(found.end(), launches.begin(), launches.end());
    }
    const auto startOf = [&](const Edge& flow) { return trace.rangeOf(flow.to).start; };
    for (auto flow = std::ranges::lower_bound(trace.flows, range.start, {}, startOf);
         flow != trace.flows.end() && startOf(*flow) < range.end; ++flow) {
        if (found.size() == limit) return std::nullopt;
        found.push_back(*flow);
    }
    return found;
}

}  // namespace ridgeline
