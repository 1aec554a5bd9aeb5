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

Replay::Replay(const Query& query, const Graph& graph, const Changes& changes, bool doubts)
    : graph_(graph),
      changes_(changes),
      lengths_(query, graph, changes),
      doubts_(doubts),
      evensOutRanks_(changes.evensOutRanks && waitsForOthers(query)),
      ranges_(unsetVector<TimeRange>(graph.nodes.size())),
      states_(unsetVector<State>(graph.nodes.size())) {
    PerThread<Lengths> lengths;
    parallelChunks(graph.nodes.size(), 1 << 12, [&](std::size_t first, std::size_t last) {
        query.task.throwIfCancelled();
        prepare(static_cast<NodeId>(first), static_cast<NodeId>(last), lengths.local(lengths_));
    });
    for (const Lengths& copy : lengths.all()) lengths_.join(copy);
    placeAll(query.task);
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

std::optional<Picoseconds> Replay::lagOf(const Link& link, const Node& node) const {
    const Picoseconds lag = link.lag;
    if (node.range.start <= graph_.changedFrom) return lag;
    if ((link.reason == Reason::Sync && changes_.skipsSyncs) ||
        (link.reason == Reason::Pair && changes_.skipsPairs))
        return std::nullopt;
    if (isGuessedAway(link, node) && (doubts_ || evensOutRanks_)) return doubts_ ? lag : 0;
    if (link.reason == Reason::Absent && evensOutRanks_) return 0;
    if (changes_.gaps == 1 || lag <= 0 || !isPause(link, node)) return lag;
    return static_cast<Picoseconds>(static_cast<double>(lag) * changes_.gaps);
}

/// A link that would close a cycle sees its node's measured end.
Picoseconds Replay::endOf(NodeId node) const {
    return states_[node] == State::Placed ? ranges_[node].end : graph_.nodes[node].range.end;
}

std::optional<Picoseconds> Replay::allowedBy(const Link& link, const Node& node) const {
    const std::optional<Picoseconds> lag = lagOf(link, node);
    return lag ? std::optional(endOf(link.from) + *lag) : std::nullopt;
}

Picoseconds Replay::startOf(NodeId id) {
    const Node& node = graph_.nodes[id];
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

[[gnu::flatten]] void Replay::prepare(NodeId first, NodeId last, Lengths& lengths) {
    for (NodeId id = first; id < last; ++id) {
        const Node& node = graph_.nodes[id];
        const Link* only = node.firstLink != kNone ? &graph_.links[node.firstLink] : nullptr;
        const bool follows = only != nullptr && only->next == kNone && only->from + 1 == id &&
                             (only->reason == Reason::Order || only->reason == Reason::Handover) &&
                             !only->isInferred && only->lag <= kUnexplained;
        states_[id] = follows ? State::Following : State::Waiting;
        ranges_[id] = {follows ? lagOf(*only, node).value_or(0) : 0, lengths.of(id, doubts_)};
    }
}

void Replay::place(NodeId id, Picoseconds start) {
    start = std::min(kLatest, start);
    ranges_[id] = {start, start + ranges_[id].end};
    states_[id] = State::Placed;
}

/// Depth first, since clocks that disagree keep the measured times from being an order.
[[gnu::flatten]] void Replay::placeAll(const Task& task) {
    /// A node whose links are being followed, and the nodes up to `last` that only follow it.
    struct Open {
        NodeId node;
        NodeId last;
        std::uint32_t nextLink;
        bool isOwn;  ///< else the node was entered before, and only its followers are to be placed
    };
    std::vector<Open> open;
    const auto enter = [&](NodeId last) {
        NodeId node = last;
        while (states_[node] == State::Following) states_[node--] = State::Open;
        const bool isOwn = states_[node] == State::Waiting;
        if (isOwn) states_[node] = State::Open;
        open.push_back({node, last, isOwn ? graph_.nodes[node].firstLink : kNone, isOwn});
    };
    const auto follow = [this](NodeId node) { place(node, endOf(node - 1) + ranges_[node].start); };
    std::size_t steps = 0;
    for (NodeId root = 0; root < graph_.nodes.size(); ++root) {
        if (states_[root] == State::Following) follow(root);
        if (states_[root] == State::Waiting) enter(root);
        while (!open.empty()) {
            task.poll(steps++);
            Open& top = open.back();
            if (top.nextLink != kNone) {
                const Link& link = graph_.links[top.nextLink];
                top.nextLink = link.next;
                if (states_[link.from] < State::Open) enter(link.from);
                continue;
            }
            if (top.isOwn) place(top.node, startOf(top.node));
            for (NodeId node = top.node + 1; node <= top.last; ++node) follow(node);
            open.pop_back();
        }
    }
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
