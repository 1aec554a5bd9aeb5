#include "model/metrics/replay/Draft.h"

namespace ridgeline::replay {

NodeId Draft::add(Role role, TimeRange range, EventRef event) {
    graph.nodes.push_back({range, event, kNone, role});
    return static_cast<NodeId>(graph.nodes.size() - 1);
}

void Draft::link(NodeId from, NodeId to, Reason reason, Picoseconds lag, bool isInferred) {
    graph.hasInferredLinks |= isInferred;
    const auto place = static_cast<std::uint32_t>(graph.links.size());
    graph.links.push_back(
        Link{lag, reason, isInferred, from, std::exchange(graph.nodes[to].firstLink, place)});
}

const Op* Draft::opOf(NodeId node) const {
    const EventRef event = graph.nodes[node].event;
    const std::optional<OpId> op = trace.typeOf(event).op;
    return op ? &trace.ops[*op] : nullptr;
}

std::optional<NodeId> Draft::nodeOf(EventRef event) const {
    if (places[event.lane] == kNone) return std::nullopt;
    const OpLane* lane =
        &devices[*trace.groups[trace.lanes[event.lane].group].device].lanes[places[event.lane]];
    if (event.index < lane->firstEvent || event.index - lane->firstEvent >= lane->last - lane->first)
        return std::nullopt;
    return lane->first + (event.index - lane->firstEvent);
}

NodeId Draft::endedBy(const OpLane& lane, Picoseconds time, Picoseconds launchedBefore) const {
    return endedBy(lane, time, launchedBefore, lane.lastAnswer);
}

NodeId Draft::endedBy(const OpLane& lane, Picoseconds time, Picoseconds launchedBefore,
                      NodeId& lastAnswer) const {
    const auto hasEnded = [&](NodeId place) {
        return rangeOf(lane.ending(place)).end <= time && launchedAt[lane.ending(place)] < launchedBefore;
    };
    constexpr NodeId kNear = 4;
    const NodeId count = lane.last - lane.first;
    const NodeId from = lastAnswer - std::min(kNear, lastAnswer);
    const NodeId to = std::min(count, lastAnswer + kNear);
    // Ops that run side by side may end in another order than they were launched in, so there the answer
    // would depend on the last.
    const bool isNear =
        lane.byEnd.empty() && (from == 0 || hasEnded(from - 1)) && (to == count || !hasEnded(to));
    const auto searched = isNear ? std::views::iota(from, to) : std::views::iota(NodeId{0}, count);
    return lastAnswer =
               (isNear ? from : 0) +
               static_cast<NodeId>(std::ranges::partition_point(searched, hasEnded) - searched.begin());
}

std::optional<NodeId> Draft::lastEnded(const OpLane& lane, Picoseconds time,
                                       Picoseconds launchedBefore) const {
    const NodeId ended = endedBy(lane, time, launchedBefore);
    return ended > 0 ? std::optional(lane.ending(ended - 1)) : std::nullopt;
}

std::optional<NodeId> Draft::firstFrom(DeviceId device, Picoseconds time) const {
    std::optional<NodeId> first;
    for (const OpLane& lane : devices[device].lanes) {
        const std::optional<NodeId> node =
            nodeOf({lane.id, trace.lanes[lane.id].events.firstStartingAtOrAfter(time)});
        if (node && (!first || rangeOf(*node).start < rangeOf(*first).start)) first = node;
    }
    return first;
}

NodeId Draft::firstLaunchedAfter(const OpLane& lane, Picoseconds time) const {
    const Picoseconds* all = launchedAt.data();
    return static_cast<NodeId>(std::upper_bound(all + lane.first, all + lane.last, time) - all);
}

}  // namespace ridgeline::replay
