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

Replay::Replay(const Query& query, const Graph& graph, const Changes& changes, bool doubts)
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
