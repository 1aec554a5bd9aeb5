#include "model/store/Trace.h"

#include <algorithm>

#include "model/base/Coverage.h"
#include "model/base/ParallelSort.h"

namespace ridgeline {
namespace {

/// Looks at the lane's ends only.
void extendByOps(const Trace& trace, const Events& events, std::optional<TimeRange>& span) {
    const auto isOp = [&](EventIndex index) { return trace.types[events.type(index)].op.has_value(); };
    EventIndex first = 0;
    EventIndex last = events.size();
    while (first < last && !isOp(first)) ++first;
    if (first == last) return;
    while (!isOp(last - 1)) --last;
    extend(span, events.range(first));
    for (EventIndex index = events.candidates({events.start(last - 1), events.start(last - 1) + 1}).first;
         index < last; ++index) {
        if (isOp(index)) extend(span, events.range(index));
    }
}

}  // namespace

bool Device::is(DeviceKind kind) const {
    constexpr std::array kPrefixes{"TPU", "GPU", "NPU", "CPU"};
    return name.starts_with(kPrefixes.at(static_cast<std::size_t>(kind)));
}

void Device::sortSteps() {
    parallelSort(std::span(steps), {},
                 [](const Step& step) { return std::pair(step.range.start, step.number); });
}

const Step* Device::stepAfter(const Step& step) const {
    // Numbers mostly count up by one, and then tell the place.
    if (!steps.empty()) {
        const std::uint64_t place =
            static_cast<std::uint64_t>(step.number) - static_cast<std::uint64_t>(steps.front().number);
        if (place < steps.size() - 1 && steps[place].range.start == step.range.start &&
            steps[place + 1].range.start > step.range.start)
            return &steps[place + 1];
    }
    const auto next = std::ranges::upper_bound(steps, step.range.start, {},
                                               [](const Step& each) { return each.range.start; });
    return next == steps.end() ? nullptr : &*next;
}

bool Device::lostAnyOf(TimeRange range) const {
    const auto first = std::ranges::upper_bound(unrecorded, range.start, {}, &TimeRange::end);
    return first != unrecorded.end() && first->start < range.end;
}

std::string Trace::deviceLabel(DeviceId id) const {
    const Device& device = devices[id];
    return hosts.size() == 1 ? std::string(device.name)
                             : fmt::format("{}/{}", hosts[device.host].name, device.name);
}

IdVector<HostId, std::vector<DeviceId>> Trace::devicesByHost() const {
    IdVector<HostId, std::vector<DeviceId>> byHost(hosts.size());
    for (const DeviceId id : devices.ids()) byHost[devices[id].host].push_back(id);
    return byHost;
}

TimeRange Trace::activeSpan() const {
    std::optional<TimeRange> active;
    for (const Device& device : devices) {
        if (device.window) extend(active, *device.window);
    }
    return active.value_or(span);
}

bool Trace::hasTimeline() const {
    return hasTrueTimes && !summaries && std::ranges::any_of(lanes, [](const Lane& lane) {
               return !lane.events.empty() || lane.role == LaneRole::Counters;
           });
}

bool Trace::hasHostEvents() const {
    return summaries ? summaries->hasThreads : std::ranges::any_of(lanes, [](const Lane& lane) {
        return lane.role == LaneRole::Thread && !lane.events.empty();
    });
}

std::uint64_t Trace::eventsInFiles() const {
    std::uint64_t count = 0;
    for (const Lane& lane : lanes) count += lane.eventsInFile.value_or(0);
    return count;
}

LaneId Trace::addLane(Lane lane) {
    LaneGroup& group = groups[lane.group];
    const bool holdsOps = lane.role == LaneRole::Ops;
    const LaneId id = lanes.add(std::move(lane));
    group.lanes.push_back(id);
    if (holdsOps && group.device) devices[*group.device].opLanes.push_back(id);
    return id;
}

std::optional<LaneId> Trace::laneNamed(const Device& device, std::string_view wanted) const {
    if (device.opLanes.empty()) return std::nullopt;
    const std::vector<LaneId>& own = groups[groupOf(device)].lanes;
    const auto found = std::ranges::find(own, wanted, [this](LaneId lane) { return lanes[lane].name; });
    return found == own.end() ? std::nullopt : std::optional(*found);
}

void Trace::sortFlows() {
    parallelSort(std::span(flows), {},
                 [this](const Edge& flow) { return std::tuple(rangeOf(flow.to).start, flow.from, flow.to); });
}

void Trace::finish() {
    for (Edge& flow : flows) flow.end = rangeOf(flow.to).end;
    for (Device& device : devices) {
        device.sortSteps();
        device.unrecorded = Coverage::of(std::move(device.unrecorded)).spans();
        if (!device.excerpted.empty()) {
            device.window = {device.excerpted.front().start, device.excerpted.back().end};
            continue;
        }
        for (const Step& step : device.steps) extend(device.window, step.range);
        for (const LaneId lane : device.opLanes) extendByOps(*this, lanes[lane].events, device.window);
        if (device.window && device.lostLaunches > 0)
            extend(device.window, {device.unrecorded.front().start, device.unrecorded.back().end});
    }
    std::optional<TimeRange> all;
    for (const Lane& lane : lanes) {
        if (const auto laneSpan = lane.events.span()) extend(all, *laneSpan);
    }
    for (const LaneGroup& group : groups) {
        for (const Counter& counter : group.counters) extend(all, counter.span());
    }
    for (const Device& device : devices) {
        if (device.window) extend(all, *device.window);
    }
    span = all.value_or(TimeRange{});
}

}  // namespace ridgeline
