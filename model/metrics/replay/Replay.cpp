#include "model/metrics/replay/Replay.h"

namespace ridgeline::replay {
namespace {

bool isPause(const Link& link, const Node& node) {
    return node.role != Role::Stretch &&
           (link.reason == Reason::Order || link.reason == Reason::Stream || link.reason == Reason::Launch);
}

/// Work that is launched and does not begin for this long most likely waits for another rank.
bool isUnexplained(const Link& link, const Node& node) {
    return link.lag > kUnexplained && isPause(link, node);
}

}  // namespace

[[gnu::flatten]] Replay::Replay(const Query& query, const Graph& graph, const Changes& changes, bool doubts)
    : graph_(graph),
      changes_(changes),
      lengths_(query, graph, changes),
      doubts_(doubts),
      ranges_(unsetVector<TimeRange>(graph.nodes.size())) {
    // Depth first, since clocks that disagree keep the measured times from being an order. A link that would
    // close a cycle sees its node's measured end.
    std::vector<bool> isSeen(graph.nodes.size());
    std::vector<std::pair<NodeId, std::uint32_t>> open;
    std::size_t placed = 0;
    const auto enter = [&](NodeId node) {
        isSeen[node] = true;
        ranges_[node] = graph.nodes[node].range;
        open.emplace_back(node, graph.nodes[node].firstLink);
    };
    for (NodeId root = 0; root < graph.nodes.size(); ++root) {
        if (!isSeen[root]) enter(root);
        while (!open.empty()) {
            auto& [node, next] = open.back();
            if (next == kNone) {
                query.task.poll(placed++);
                place(node);
                open.pop_back();
            } else if (const Link& link = graph.links[std::exchange(next, graph.links[next].next)];
                       !isSeen[link.from]) {
                enter(link.from);
            }
        }
    }
}

std::optional<Picoseconds> Replay::allowedBy(const Link& link, const Node& node) const {
    if ((link.reason == Reason::Sync && changes_.skipsSyncs) ||
        (link.reason == Reason::Pair && changes_.skipsPairs))
        return std::nullopt;
    Picoseconds lag = link.lag;
    if (changes_.evensOutRanks && (link.reason == Reason::Absent || (!doubts_ && isUnexplained(link, node))))
        lag = 0;
    if (changes_.gaps != 1 && lag > 0 && isPause(link, node))
        lag = static_cast<Picoseconds>(static_cast<double>(lag) * changes_.gaps);
    return ranges_[link.from].end + lag;
}

void Replay::place(NodeId id) {
    const Node& node = graph_.nodes[id];
    std::optional<Picoseconds> start;
    // Of the links that are not inferred: what they allow, and what they allowed in the capture.
    std::optional<Picoseconds> sure;
    Picoseconds measured = std::numeric_limits<Picoseconds>::min();
    graph_.forEachLink(id, [&](const Link& link) {
        const std::optional<Picoseconds> allowed = allowedBy(link, node);
        start = std::max(start, allowed);
        restsOnInference_ |= changes_.evensOutRanks && isUnexplained(link, node);
        if (link.isInferred) return;
        sure = std::max(sure, allowed);
        measured = std::max(measured, graph_.nodes[link.from].range.end + link.lag);
    });
    if (sure) {
        const Picoseconds otherwise = *sure + node.range.start - measured;
        restsOnInference_ |= otherwise != start;
        if (doubts_) start = otherwise;
    }
    const Picoseconds from = std::min(kLatest, start.value_or(node.range.start));
    ranges_[id] = {from, from + lengths_.of(id, doubts_)};
}

TimeRange Replay::spanAt(std::size_t index) const {
    const TimeRange played = playedSpanAt(index);
    return {played.start, played.end + paceIn(index)};
}

std::optional<NodeId> Replay::launcherOf(NodeId node) const {
    std::optional<NodeId> launcher;
    if (node == kNone) return launcher;
    graph_.forEachLink(node, [&](const Link& link) {
        if (link.reason == Reason::Launch) launcher = link.from;
    });
    return launcher;
}

Picoseconds Replay::paceIn(std::size_t index) const {
    const std::optional<NodeId> first = launcherOf(graph_.ends[index].start);
    const std::optional<NodeId> next = launcherOf(graph_.ends[index].end);
    if (!first || !next || !graph_.spans[index].step) return 0;
    const auto measured = static_cast<double>(graph_.nodes[*next].range.end - graph_.nodes[*first].range.end);
    if (measured <= 0) return 0;
    // A pace that was slower than the step even in the capture was one step's chance.
    const double scale = std::min(1.0, static_cast<double>(graph_.spans[index].range.duration()) / measured);
    const auto pace =
        static_cast<Picoseconds>(scale * static_cast<double>(ranges_[*next].end - ranges_[*first].end));
    const Picoseconds excess = pace - playedSpanAt(index).duration();
    const Link* binding = bindingOf(graph_.ends[index].end);
    if (excess <= kNanosecond || (binding != nullptr && binding->reason == Reason::Launch)) return 0;
    // A host that waited for the device has no pace of its own.
    std::size_t steps = 0;
    for (NodeId node = *next; ranges_[node].start > ranges_[*first].end && steps < graph_.nodes.size();
         ++steps) {
        const Link* link = bindingOf(node);
        if (link == nullptr || link->reason != Reason::Handover) return 0;
        node = link->from;
    }
    return excess;
}

TimeRange Replay::playedSpanAt(std::size_t index) const {
    const auto shiftOf = [&](NodeId node) { return ranges_[node].start - graph_.nodes[node].range.start; };
    const auto [first, last] = graph_.ends[index];
    const TimeRange measured = graph_.spans[index].range;
    const Picoseconds start = measured.start + shiftOf(first == kNone ? last : first);
    return {start, std::max(start, measured.end + shiftOf(last))};
}

const Link* Replay::bindingOf(NodeId node) const {
    const Link* binding = nullptr;
    std::optional<Picoseconds> latest;
    graph_.forEachLink(node, [&](const Link& link) {
        const std::optional<Picoseconds> allowed = allowedBy(link, graph_.nodes[node]);
        if (allowed && allowed >= latest) std::tie(binding, latest) = std::pair(&link, allowed);
    });
    return binding;
}

}  // namespace ridgeline::replay
