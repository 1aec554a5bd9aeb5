#include "model/base/ParallelSort.h"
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
    return op && (index + 1 == events.size() || events.start(index + 1) >= events.end(index) ||
                  trace.ops[*op].role != OpRole::Container);
}

constexpr std::size_t kNodesAtOnce = 1 << 15;

/// A kernel that begins while the one before it runs adds only what outlasts that.
void fillNodes(Draft& draft, OpLane& lane, bool isSerial) {
    const Events& events = draft.trace.lanes[lane.id].events;
    const std::span<Node> nodes = std::span(draft.graph.nodes).subspan(lane.first, lane.last - lane.first);
    parallelChunks(nodes.size(), kNodesAtOnce, [&](std::size_t first, std::size_t last) {
        draft.query.task.throwIfCancelled();
        Picoseconds reached = kLongAgo;
        for (std::size_t place = first; place < last; ++place) {
            const auto index = static_cast<EventIndex>(lane.firstEvent + place);
            const bool works = doesWork(draft.trace, events, index);
            const Picoseconds start = std::max(events.start(index), reached);
            const Picoseconds end = works ? std::max(start, events.end(index)) : start;
            nodes[place] = {{start, end}, {lane.id, index}, kNone, works ? Role::Op : Role::Instant};
            draft.launchedAt[lane.first + place] = kLongAgo;
            if (isSerial) reached = end;
        }
    });
    if (!isSerial) {
        for (NodeId node = lane.first; node < lane.last; ++node) lane.byEnd.push_back(node);
        parallelSort(std::span(lane.byEnd), {},
                     [&](NodeId node) { return std::pair(draft.rangeOf(node).end, node); });
        return;
    }
    for (std::size_t first = kNodesAtOnce; first < nodes.size(); first += kNodesAtOnce) {
        const Picoseconds reached = nodes[first - 1].range.end;
        for (Node& node : nodes.subspan(first, std::min(kNodesAtOnce, nodes.size() - first))) {
            if (node.range.start >= reached) break;
            node.range = {reached, std::max(reached, node.range.end)};
        }
    }
}

/// Gives the device's events in the graph's range their nodes, still unset.
void addLanes(Draft& draft, DeviceId device) {
    std::vector<OpLane>& lanes = draft.devices[device].lanes;
    for (const LaneId id : draft.trace.devices[device].opLanes) {
        const Events& events = draft.trace.lanes[id].events;
        const EventIndex from = events.firstStartingAtOrAfter(draft.graph.range.start);
        const EventIndex until = events.firstStartingAtOrAfter(draft.graph.range.end);
        if (until <= from) continue;
        const auto first = static_cast<NodeId>(draft.graph.nodes.size());
        draft.places[id] = static_cast<std::uint32_t>(lanes.size());
        draft.graph.nodes.resize(lanes.emplace_back(OpLane{id, from, first, first + (until - from)}).last);
    }
}

/// Each op to the one before it, by links that take the places from `firstLink` on.
void linkInOrder(Draft& draft, const OpLane& lane, Picoseconds gap, std::size_t firstLink) {
    parallelChunks(lane.last - lane.first - 1, kNodesAtOnce, [&](std::size_t first, std::size_t last) {
        for (std::size_t place = first; place < last; ++place) {
            const auto before = static_cast<NodeId>(lane.first + place);
            draft.graph.links[firstLink + place] = Link{gap, Reason::Order, false, before};
            draft.graph.nodes[before + 1].firstLink = static_cast<std::uint32_t>(firstLink + place);
        }
    });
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

void linkToHost(Draft& draft, DeviceId device) {
    const Device& own = draft.trace.devices[device];
    DeviceLanes& ops = draft.devices[device];
    BulkVector<ThreadLink>& launches = draft.threadLinks[own.host];
    const std::size_t before = launches.size();
    if (before == 0)
        launches.reserve(launchesStartingIn(draft.trace, own, draft.graph.range).size() +
                         draft.graph.spans.size());
    addLaunches(draft, device);
    if (own.launches.empty() && ops.lanes.size() == 1) inferLaunches(draft, device);
    findUsualLags(draft, ops);
    for (ThreadLink& launch : std::span(launches).subspan(before)) launch.lag = ops.usualLatency;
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

void addOps(Draft& draft) {
    const Trace& trace = draft.trace;
    for (const DeviceId device : trace.devices.ids()) addLanes(draft, device);
    draft.launchedAt.resize(draft.graph.nodes.size());
    const auto forEachLane = [&](const auto& visit) {
        parallelFor(trace.devices.size(), [&](std::size_t number) {
            const auto device = static_cast<DeviceId>(number);
            std::vector<OpLane>& lanes = draft.devices[device].lanes;
            parallelFor(lanes.size(), [&](std::size_t lane) { visit(device, lanes[lane]); });
        });
    };
    forEachLane([&](DeviceId device, OpLane& lane) {
        fillNodes(draft, lane, !trace.devices[device].is(DeviceKind::Cpu));
    });
    IdVector<HostId, std::vector<DeviceId>> launched(trace.hosts.size());
    IdVector<LaneId, std::size_t> firstLinks(trace.lanes.size());
    for (const DeviceId device : trace.devices.ids()) {
        DeviceLanes& ops = draft.devices[device];
        if (ops.lanes.empty()) continue;
        ops.isInline = trace.devices[device].is(DeviceKind::Cpu) && placeOnThreads(draft, device);
        if (ops.isInline) continue;
        launched[trace.devices[device].host].push_back(device);
        for (const OpLane& lane : ops.lanes) {
            firstLinks[lane.id] = draft.graph.links.size();
            if (lane.byEnd.empty()) {
                draft.graph.links.resize(firstLinks[lane.id] + (lane.last - lane.first - 1));
            } else {
                linkPool(draft, lane);
            }
        }
    }
    parallelFor(launched.size(), [&](std::size_t host) {
        for (const DeviceId device : launched[static_cast<HostId>(host)]) linkToHost(draft, device);
    });
    forEachLane([&](DeviceId device, const OpLane& lane) {
        if (lane.byEnd.empty()) linkInOrder(draft, lane, draft.devices[device].usualGap, firstLinks[lane.id]);
        for (NodeId node = lane.first + 1; node < lane.last; ++node)
            draft.launchedAt[node] = std::max(draft.launchedAt[node], draft.launchedAt[node - 1]);
    });
}

}  // namespace ridgeline::replay
