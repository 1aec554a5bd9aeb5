#include "model/metrics/replay/Graph.h"

#include <deque>
#include <mutex>

#include "model/metrics/replay/Draft.h"
#include "model/store/Launches.h"

namespace ridgeline::replay {
namespace {

/// A change takes hold before the first span does: its work was launched earlier, and the step before it
/// decides how far the host is ahead.
TimeRange rangeAround(const Trace& trace, std::span<const Span> spans) {
    std::optional<TimeRange> all;
    for (const Span& span : spans) {
        const Device& device = trace.devices[span.device];
        const auto step = std::ranges::lower_bound(device.steps, span.range.start, {},
                                                   [](const Step& each) { return each.range.start; });
        TimeRange range = span.range;
        if (span.isFollowed)
            range.start = step != device.steps.begin() ? step[-1].range.start : trace.span.start;
        if (!span.isFollowed) range.start -= span.range.duration();
        const std::span<const Edge> launches = launchesStartingIn(trace, device, range);
        if (!launches.empty())
            range.start = std::min(range.start, trace.rangeOf(launches.front().from).start);
        std::optional<Picoseconds> next;
        for (const LaneId lane : device.opLanes) {
            const Events& events = trace.lanes[lane].events;
            if (const auto [running, last] = events.candidates(span.range); running < last && !span.step)
                range.start = std::min(range.start, events.start(running));
            if (const EventIndex first = events.firstStartingAtOrAfter(range.end); first < events.size())
                next = std::min(next.value_or(events.start(first)), events.start(first));
        }
        extend(all, {range.start, next.value_or(range.end) + 1});
    }
    return all.value_or(TimeRange());
}

/// A span that no step follows ends with its device's work or, if that is over, where the host has got to.
NodeId addEnd(Draft& draft, const Span& span) {
    const Picoseconds time = span.range.end;
    const NodeId end = draft.add(Role::Instant, {time, time}, {});
    Picoseconds reached = kLongAgo;
    for (const OpLane& lane : draft.devices[span.device].lanes) {
        const EventIndex next = draft.trace.lanes[lane.id].events.firstStartingAtOrAfter(time);
        for (const std::optional<NodeId> last :
             {draft.nodeOf({lane.id, next - 1}), draft.lastEnded(lane, time)}) {
            if (!last) continue;
            draft.link(*last, end, Reason::Order);
            reached = std::max(reached, draft.rangeOf(*last).end);
        }
    }
    const Device& device = draft.trace.devices[span.device];
    if (reached >= time) return end;
    const std::optional<NodeId> next = span.step ? std::nullopt : draft.firstFrom(span.device, time);
    const Edge* launch = next ? launchOfWorkAt(draft.trace, device, draft.rangeOf(*next).start) : nullptr;
    const bool awaitsLaunch = launch != nullptr && draft.trace.rangeOf(launch->from).end >= time &&
                              draft.trace.lanes[launch->from.lane].role == LaneRole::Thread;
    if (awaitsLaunch || draft.devices[span.device].isInline ||
        (!next && device.stepOrigin == StepOrigin::HostMarker))
        draft.threadLinks[device.host].push_back(
            {awaitsLaunch ? std::optional(launch->from.lane) : std::nullopt, time, 0, end, Reason::Handover});
    return end;
}

void addEnds(Draft& draft) {
    for (const Span& span : draft.graph.spans) {
        const std::optional<NodeId> next =
            span.isFollowed ? draft.firstFrom(span.device, span.range.end) : std::nullopt;
        draft.graph.ends.push_back({draft.firstFrom(span.device, span.range.start).value_or(kNone),
                                    next ? *next : addEnd(draft, span)});
    }
}

/// Gives each node's unexplained delay to the link that comes nearest to explaining it.
void settle(Graph& graph) {
    parallelChunks(graph.nodes.size(), 1 << 16, [&](std::size_t first, std::size_t last) {
        for (const Node& node : std::span(graph.nodes).subspan(first, last - first)) {
            Link* binding = nullptr;
            Picoseconds least = std::numeric_limits<Picoseconds>::max();
            for (std::uint32_t place = node.firstLink; place != kNone; place = graph.links[place].next) {
                Link& link = graph.links[place];
                const Picoseconds measured = std::clamp(node.range.start - graph.nodes[link.from].range.end,
                                                        -Link::kLongestLag, Link::kLongestLag);
                link.lag = std::min(Picoseconds{link.lag}, measured);
                if (measured - link.lag <= least)
                    std::tie(binding, least) = std::pair(&link, measured - link.lag);
            }
            if (binding != nullptr) binding->lag += least;
        }
    });
}

std::size_t eventsOn(const Trace& trace, TimeRange range, LaneRole role) {
    std::size_t count = 0;
    for (const Lane& lane : trace.lanes) {
        if (lane.role == role)
            count += lane.events.firstStartingAtOrAfter(range.end) -
                     lane.events.firstStartingAtOrAfter(range.start);
    }
    return count;
}

std::shared_ptr<const Graph> buildGraph(const Query& query, std::span<const Span> spans) {
    const Trace& trace = query.trace;
    const auto graph = std::make_shared<Graph>();
    graph->spans.assign(spans.begin(), spans.end());
    graph->range = rangeAround(trace, spans);
    if (!spans.empty() && std::ranges::none_of(spans, &Span::isFollowed))
        graph->changedFrom =
            std::ranges::min(spans, {}, [](const Span& span) { return span.range.start; }).range.start;
    // Pages that are never filled cost nothing, and growing would copy.
    const std::size_t events = eventsOn(trace, graph->range, LaneRole::Ops);
    const std::size_t launches = std::min(events, eventsOn(trace, graph->range, LaneRole::Thread));
    graph->nodes.reserve(events + (events / 8) + launches);
    graph->links.reserve(graph->nodes.capacity() + (2 * launches));
    Draft draft{query, trace, *graph};
    for (const LaneId lane : trace.lanes.ids()) {
        if (trace.lanes[lane].role == LaneRole::Thread)
            draft.threads[trace.groups[trace.lanes[lane].group].host].push_back(lane);
    }
    const auto startOf = [&](const Edge& flow) { return trace.rangeOf(flow.to).start; };
    for (auto flow = std::ranges::lower_bound(trace.flows, graph->range.start, {}, startOf);
         flow != trace.flows.end() && startOf(*flow) < graph->range.end; ++flow)
        draft.flows[trace.groups[trace.lanes[flow->from.lane].group].host].push_back(&*flow);
    addOps(draft);
    IdVector<HostId, std::vector<DeviceId>> devices(trace.hosts.size());
    for (const DeviceId device : trace.devices.ids()) {
        if (!draft.devices[device].lanes.empty()) devices[trace.devices[device].host].push_back(device);
    }
    addEnds(draft);
    for (const HostId host : trace.hosts.ids()) {
        if (devices[host].empty()) continue;
        linkStreams(draft, host, devices[host]);
        linkThreads(draft, host, devices[host]);
    }
    addLoopOverheads(draft);
    linkTransfers(draft);
    for (Graph::Ends& ends : graph->ends) {
        for (NodeId* node : {&ends.start, &ends.end}) {
            if (const auto arrival = draft.arrivals.find(*node); arrival != draft.arrivals.end())
                *node = arrival->second;
        }
    }
    settle(*graph);
    return graph;
}

/// Get it from Trace::derived.
struct LatestGraphs {
    mutable std::mutex mutex;
    mutable std::deque<std::shared_ptr<const Graph>> all;
};

}  // namespace

std::size_t eventsIn(const Trace& trace, std::span<const Span> spans) {
    std::optional<TimeRange> all;
    for (const Span& span : spans) extend(all, span.range);
    return all ? eventsOn(trace, *all, LaneRole::Ops) + eventsOn(trace, *all, LaneRole::Thread) : 0;
}

std::shared_ptr<const Graph> graphOf(const Query& query, std::span<const Span> spans) {
    constexpr std::size_t kKept = 2;
    const auto& latest = query.trace.derived.get<LatestGraphs>();
    std::unique_lock lock(latest.mutex);
    for (const std::shared_ptr<const Graph>& graph : latest.all) {
        if (std::ranges::equal(graph->spans, spans)) return graph;
    }
    if (latest.all.size() >= kKept) latest.all.pop_front();
    lock.unlock();
    std::shared_ptr<const Graph> graph = buildGraph(query, spans);
    lock.lock();
    if (latest.all.size() < kKept) latest.all.push_back(graph);
    return graph;
}

}  // namespace ridgeline::replay
