#include "model/metrics/replay/Draft.h"
#include "model/metrics/replay/ThreadWaits.h"
#include "model/store/Launches.h"

// A device's ops, their order on each lane, and their launches.
namespace ridgeline::replay {
namespace {

/// A loop's or call's time is that of the ops in it, and the overheads between them. One without any stands
/// for itself.
bool doesWork(const Trace& trace, const Events& events, EventIndex index) {
    const std::optional<OpId> op = trace.types[events.type(index)].op;
    return op && (trace.ops[*op].role != OpRole::Container || index + 1 == events.size() ||
                  events.start(index + 1) >= events.end(index));
}

OpLane addLaneOps(Draft& draft, LaneId id, bool isSerial) {
    const Events& events = draft.trace.lanes[id].events;
    OpLane lane{id, events.firstStartingAtOrAfter(draft.graph.range.start),
                static_cast<NodeId>(draft.graph.nodes.size())};
    const EventIndex last = events.firstStartingAtOrAfter(draft.graph.range.end);
    Picoseconds reached = kLongAgo;
    for (EventIndex index = lane.firstEvent; index < last; ++index) {
        draft.query.task.poll(index);
        const bool works = doesWork(draft.trace, events, index);
        // A kernel that begins while the one before it runs adds only what outlasts that.
        const Picoseconds start = std::max(events.start(index), reached);
        const Picoseconds end = works ? std::max(start, events.end(index)) : start;
        draft.add(works ? Role::Op : Role::Instant, {start, end}, {id, index});
        if (isSerial) reached = end;
    }
    lane.last = static_cast<NodeId>(draft.graph.nodes.size());
    draft.launchedAt.resize(lane.last, kLongAgo);
    if (isSerial) return lane;
    for (NodeId node = lane.first; node < lane.last; ++node) lane.byEnd.push_back(node);
    std::ranges::stable_sort(lane.byEnd, {}, [&](NodeId node) { return draft.rangeOf(node).end; });
    return lane;
}

/// On a pool of threads, an op follows all that had ended when it began: each gave it an operand or a thread.
void linkPool(Draft& draft, const OpLane& lane) {
    constexpr std::size_t kMostThreads = 16;
    std::vector<NodeId> latest;  // ended, and not before another of these began
    auto ended = lane.byEnd.begin();
    for (NodeId node = lane.first; node < lane.last; ++node) {
        for (; ended != lane.byEnd.end() && *ended < node &&
               draft.rangeOf(*ended).end <= draft.rangeOf(node).start;
             ++ended) {
            std::erase_if(latest, [&](NodeId other) {
                return draft.rangeOf(other).end <= draft.rangeOf(*ended).start;
            });
            if (latest.size() == kMostThreads) latest.erase(latest.begin());
            latest.push_back(*ended);
        }
        for (const NodeId before : latest) draft.link(before, node, Reason::Order);
    }
}

/// A program's launch holds up all of its ops that begin before any has ended.
void addLaunch(Draft& draft, DeviceId device, NodeId first, ThreadLink link) {
    const OpLane& lane = draft.devices[device].lanes.front();
    Picoseconds firstEnd = draft.rangeOf(first).end;
    link.to = first;
    do {
        draft.launchedAt[link.to] = link.time;
        draft.threadLinks[draft.trace.devices[device].host].push_back(link);
        firstEnd = std::min(firstEnd, draft.rangeOf(link.to++).end);
    } while (!lane.byEnd.empty() && link.to < lane.last && draft.rangeOf(link.to).start < firstEnd);
}

void addLaunches(Draft& draft, DeviceId device) {
    const Trace& trace = draft.trace;
    std::optional<EventRef> call;
    Picoseconds time = 0;
    for (const Edge& launch : launchesStartingIn(trace, trace.devices[device], draft.graph.range)) {
        const TimeRange work = trace.rangeOf(launch.to);
        const std::optional<NodeId> node = trace.lanes[launch.to.lane].role == LaneRole::Ops
                                               ? draft.nodeOf(launch.to)
                                               : draft.firstFrom(device, work.start);
        if (!node || trace.lanes[launch.from.lane].role != LaneRole::Thread ||
            (draft.graph.nodes[*node].event != launch.to && draft.rangeOf(*node).start > launch.end))
            continue;
        // A graph's kernels have one launch, which is over for them all once the first begins.
        if (const TimeRange range = trace.rangeOf(launch.from);
            std::exchange(call, launch.from) != launch.from)
            time = blocksUntilCopied(draft, *node, range) ? range.start
                                                          : std::clamp(work.start, range.start, range.end);
        addLaunch(draft, device, *node, {launch.from.lane, time});
    }
}

/// Where nothing links programs to the host, one that begins after a pause was launched just then.
void inferLaunches(Draft& draft, DeviceId device) {
    constexpr Picoseconds kPause = 100 * kMicrosecond;
    const OpLane& lane = draft.devices[device].lanes.front();
    LaunchCursor cursor(draft.trace, draft.trace.devices[device], draft.graph.range.start);
    Picoseconds reached = draft.graph.range.start;
    for (NodeId node = lane.first; node < lane.last; ++node) {
        const TimeRange range = draft.rangeOf(node);
        if (const Picoseconds time =
                range.start - reached > kPause ? cursor.launchedBy(range.start) : reached;
            time - reached > kPause / 2)
            addLaunch(draft, device, node, {.time = time, .isInferred = true});
        reached = std::max(reached, range.end);
    }
}

/// The lower quartile, since the longer ones may have waited for something else.
Picoseconds usualOf(std::vector<Picoseconds> samples, Picoseconds fallback, Picoseconds most) {
    if (samples.empty()) return fallback;
    const auto quartile = samples.begin() + (std::ssize(samples) / 4);
    std::ranges::nth_element(samples, quartile);
    return std::min(most, *quartile);
}

void findUsualLags(Draft& draft, DeviceLanes& device) {
    constexpr Picoseconds kLongLatency = 20 * kMicrosecond;
    constexpr NodeId kSampled = 1 << 12;
    std::vector<Picoseconds> gaps;
    std::vector<Picoseconds> latencies;
    for (const OpLane& lane : device.lanes) {
        for (NodeId node = lane.first; node < std::min(lane.last, lane.first + kSampled); ++node) {
            const Picoseconds free = node > lane.first ? draft.rangeOf(node - 1).end : kLongAgo + 1;
            const Picoseconds launched = draft.launchedAt[node];
            if (launched >= free) latencies.push_back(draft.rangeOf(node).start - launched);
            if (node > lane.first && launched + kLongLatency < free)
                gaps.push_back(draft.rangeOf(node).start - free);
        }
    }
    device.usualGap = std::max<Picoseconds>(0, usualOf(std::move(gaps), kMicrosecond, 5 * kMicrosecond));
    device.usualLatency = usualOf(std::move(latencies), 5 * kMicrosecond, kLongLatency);
}

/// Puts the time between an op and the next that is a loop's or call's own into that one's node.
void addOverheadBefore(Draft& draft, const EventTree& tree, const OpLane& lane, NodeId node) {
    const Events& events = draft.trace.lanes[lane.id].events;
    NodeId before = node - 1;
    tree.forEachInnermost(lane.id, events, {draft.rangeOf(before).end, draft.rangeOf(node).start},
                          [&](std::optional<EventIndex> event, TimeRange part) {
                              if (!event || !draft.trace.types[events.type(*event)].op) return;
                              const NodeId own = draft.add(Role::Op, part, {lane.id, *event});
                              draft.link(std::exchange(before, own), own, Reason::Order);
                          });
    for (std::uint32_t link = draft.graph.nodes[node].firstLink; link != kNone;
         link = draft.graph.links[link].next) {
        if (draft.graph.links[link].from == node - 1) draft.graph.links[link].from = before;
    }
}

}  // namespace

void addLoopOverheads(Draft& draft) {
    if (std::ranges::count(draft.trace.ops, OpRole::Container, &Op::role) == 0) return;
    const auto& tree = draft.query.derived<EventTree>();
    for (const DeviceLanes& device : draft.devices) {
        for (const OpLane& lane : device.lanes) {
            for (NodeId node = lane.first + 1; node < lane.last && lane.byEnd.empty(); ++node) {
                const Node before = draft.graph.nodes[node - 1];
                if (draft.rangeOf(node).start - before.range.end >= kMicrosecond &&
                    (before.role == Role::Instant || tree.parentOf(before.event)))
                    addOverheadBefore(draft, tree, lane, node);
            }
        }
    }
}

void addOps(Draft& draft, DeviceId device) {
    const Device& own = draft.trace.devices[device];
    DeviceLanes& ops = draft.devices[device];
    for (const LaneId id : own.opLanes) {
        OpLane lane = addLaneOps(draft, id, !own.is(DeviceKind::Cpu));
        if (lane.last == lane.first) continue;
        draft.places[id] = static_cast<std::uint32_t>(ops.lanes.size());
        ops.lanes.push_back(std::move(lane));
    }
    if (ops.lanes.empty()) return;
    ops.isInline = own.is(DeviceKind::Cpu) && placeOnThreads(draft, device);
    if (ops.isInline) return;
    BulkVector<ThreadLink>& launches = draft.threadLinks[own.host];
    const std::size_t before = launches.size();
    if (before == 0)
        launches.reserve(launchesStartingIn(draft.trace, own, draft.graph.range).size() +
                         draft.graph.spans.size());
    addLaunches(draft, device);

    if (own.launches.empty() && ops.lanes.size() == 1) inferLaunches(draft, device);
    findUsualLags(draft, ops);
    for (ThreadLink& launch : std::span(launches).subspan(before)) launch.lag = ops.usualLatency;
    for (const OpLane& lane : ops.lanes) {
        if (!lane.byEnd.empty()) linkPool(draft, lane);
        for (NodeId node = lane.first + 1; node < lane.last; ++node) {
            if (lane.byEnd.empty()) draft.link(node - 1, node, Reason::Order, ops.usualGap);
            draft.launchedAt[node] = std::max(draft.launchedAt[node], draft.launchedAt[node - 1]);
        }
    }
}

}  // namespace ridgeline::replay
