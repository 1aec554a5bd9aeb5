#include "model/metrics/replay/Replay.h"

#include "model/base/Error.h"
#include "model/store/Barriers.h"

namespace ridgeline::replay {
namespace {

bool waitsForOthers(const Query& query) {
    return std::ranges::count(query.trace.ops, Kind::Communication, &Op::kind) > 0 ||
           std::ranges::any_of(query.derived<Barriers>().devices,
                               [](const Barriers::OfDevice& each) { return !each.waits.empty(); });
}

bool isPause(const Link& link, const Node& node) {
    return node.role != Role::Stretch &&
           (link.reason == Reason::Order || link.reason == Reason::Stream || link.reason == Reason::Launch);
}

}  // namespace

[[gnu::flatten]] Replay::Replay(const Query& query, const Graph& graph, const Changes& changes, bool doubts)
    : graph_(graph),
      changes_(changes),
      lengths_(query, graph, changes),
      doubts_(doubts),
      evensOutRanks_(changes.evensOutRanks && waitsForOthers(query)),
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
    for (std::size_t span = 0; span < graph.spans.size(); ++span) paces_.push_back(findPace(span));
    double all = 0;
    for (std::size_t span = 0; span < graph.spans.size(); ++span)
        all += static_cast<double>(spanAt(span).duration());
    if (all >= 4 * static_cast<double>(kLatest) || std::ranges::any_of(graph.ends, [this](Graph::Ends ends) {
            return ranges_[ends.end].start == kLatest;
        }))
        throw UsageError(lit("the steps would be too long to count; use smaller factors"));
}

/// Work that is launched and does not begin for so long most likely waits for another rank, but nothing shows
/// it.
bool Replay::isGuessedAway(const Link& link, const Node& node) const {
    return link.lag > kUnexplained && (evensOutRanks_ || changes_.gaps != 1) && isPause(link, node);
}

std::optional<Picoseconds> Replay::allowedBy(const Link& link, const Node& node) const {
    const Picoseconds end = ranges_[link.from].end;
    if (node.range.start <= graph_.changedFrom) return end + link.lag;
    if ((link.reason == Reason::Sync && changes_.skipsSyncs) ||
        (link.reason == Reason::Pair && changes_.skipsPairs))
        return std::nullopt;
    if (isGuessedAway(link, node) && (doubts_ || evensOutRanks_)) return end + (doubts_ ? link.lag : 0);
    if (link.reason == Reason::Absent && evensOutRanks_) return end;
    if (changes_.gaps == 1 || link.lag <= 0 || !isPause(link, node)) return end + link.lag;
    return end + static_cast<Picoseconds>(static_cast<double>(link.lag) * changes_.gaps);
}

Picoseconds Replay::startOf(NodeId id) {
    const Node& node = graph_.nodes[id];
    // Most nodes only follow the one before them.
    if (node.firstLink != kNone && changes_.gaps == 1) {
        const Link& only = graph_.links[node.firstLink];
        if (only.next == kNone && only.reason == Reason::Order && only.lag <= kUnexplained)
            return ranges_[only.from].end + only.lag;
    }
    std::optional<Picoseconds> start;
    // Of the links that are not inferred: what they allow, and what they allowed in the capture.
    std::optional<Picoseconds> sure;
    Picoseconds measured = std::numeric_limits<Picoseconds>::min();
    graph_.forEachLink(id, [&](const Link& link) {
        const std::optional<Picoseconds> allowed = allowedBy(link, node);
        start = std::max(start, allowed);
        restsOnInference_ |= isGuessedAway(link, node);
        if (link.isInferred) return;
        sure = std::max(sure, allowed);
        measured = std::max(measured, graph_.nodes[link.from].range.end + link.lag);
    });
    if (sure) {
        const Picoseconds otherwise = *sure + node.range.start - measured;
        restsOnInference_ |= otherwise != start;
        if (doubts_) start = otherwise;
    }
    return start.value_or(node.range.start);
}

void Replay::place(NodeId id) {
    const Picoseconds from = std::min(kLatest, startOf(id));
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

Picoseconds Replay::findPace(std::size_t index) const {
    const std::optional<NodeId> first = launcherOf(graph_.ends[index].start);
    std::optional<NodeId> node = launcherOf(graph_.ends[index].end);
    if (!first || !graph_.spans[index].step) return 0;
    // The host's own work from the launch of this step's first op to that of the next one's, without its
    // waits.
    Picoseconds measured = 0;
    Picoseconds changed = 0;
    for (std::size_t count = 0; node && graph_.nodes[*node].range.end > graph_.nodes[*first].range.end &&
                                count < graph_.nodes.size();
         ++count) {
        measured += graph_.nodes[*node].range.duration();
        changed += ranges_[*node].duration();
        graph_.forEachLink(*std::exchange(node, std::nullopt), [&](const Link& link) {
            if (link.reason == Reason::Handover &&
                (!node || graph_.nodes[link.from].range.end >= graph_.nodes[*node].range.end))
                node = link.from;
        });
    }
    if (measured <= 0) return 0;
    // A pace that was slower than the step even in the capture was one step's chance.
    const double scale = std::min(
        1.0, static_cast<double>(graph_.spans[index].range.duration()) / static_cast<double>(measured));
    const Picoseconds excess =
        static_cast<Picoseconds>(scale * static_cast<double>(changed)) - playedSpanAt(index).duration();
    return excess > kNanosecond ? excess : 0;
}

TimeRange Replay::playedSpanAt(std::size_t index) const {
    const auto shiftOf = [&](NodeId node) { return ranges_[node].start - graph_.nodes[node].range.start; };
    const auto [first, last] = graph_.ends[index];
    const TimeRange measured = graph_.spans[index].range;
    Picoseconds shift = measured.start <= graph_.changedFrom ? 0 : shiftOf(first == kNone ? last : first);
    // Only a period may grow by beginning earlier.
    if (!graph_.spans[index].isFollowed)
        shift = std::clamp(shift, std::min<Picoseconds>(0, shiftOf(last)),
                           std::max<Picoseconds>(0, shiftOf(last)));
    const Picoseconds start = measured.start + shift;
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
