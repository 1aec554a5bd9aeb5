#include "model/metrics/replay/ThreadWaits.h"

// What one stream waits for on another.
namespace ridgeline::replay {
namespace {

/// When the host told any stream to wait for an event. The calls do not say which, or for what.
std::vector<Picoseconds> waitCallsOn(const Draft& draft, HostId host) {
    const Trace& trace = draft.trace;
    const auto& calls = draft.query.derived<Calls>();
    std::vector<Picoseconds> times;
    for (const LaneId id : draft.threads[host]) {
        const Lane& lane = trace.lanes[id];
        const EventIndex last = lane.events.firstStartingAtOrAfter(draft.graph.range.end);
        for (EventIndex index = lane.events.firstStartingAtOrAfter(draft.graph.range.start); index < last;
             ++index) {
            if (calls.makesStreamWait[lane.events.type(index)] != 0)
                times.push_back(lane.events.start(index));
        }
    }
    std::ranges::sort(times);
    return times;
}

/// Among more, a guess at which were waited for is worth nothing.
constexpr std::size_t kMostGuessedStreams = 64;

class StreamLinker {
public:
    StreamLinker(Draft& draft, std::span<const DeviceId> devices) : draft_(draft), devices_(devices) {}

    void link(DeviceId device, std::span<const Picoseconds> waitCalls) {
        const DeviceLanes& own = draft_.devices[device];
        const std::vector<Edge>& syncs = draft_.trace.devices[device].syncs;
        for (const Edge& sync : syncs) {
            const std::optional<NodeId> from = draft_.nodeOf(sync.from);
            const std::optional<NodeId> to = draft_.nodeOf(sync.to);
            if (from && to && hasEndedFor(*from, *to)) draft_.link(*from, *to, Reason::Stream, own.usualGap);
        }
        std::vector<NodeId> told;
        if (syncs.empty()) told = waitCalls.empty() ? likelyWaiters(device) : launchedAfter(own, waitCalls);
        for (const OpLane& lane : own.lanes) {
            const std::vector<std::optional<NodeId>> delayers = delayersOf(device, lane);
            for (NodeId node = lane.first; node < lane.last; ++node) {
                const std::optional<NodeId> timed = delayers[node - lane.first];
                const bool isTold = std::ranges::binary_search(told, node);
                if (timed)
                    draft_.link(*timed, node, Reason::Stream, own.usualGap, !isTold || waitCalls.empty());
                if (isTold && own.lanes.size() <= kMostGuessedStreams) linkToEarlierWork(own, lane, node);
            }
        }
    }

private:
    using LastAnswers = absl::flat_hash_map<LaneId, NodeId>;

    /// Some files round to microseconds.
    bool hasEndedFor(NodeId from, NodeId to) const {
        return draft_.rangeOf(from).end <= draft_.rangeOf(to).start + kMicrosecond;
    }

    /// The first op that was launched after each call, in order.
    std::vector<NodeId> launchedAfter(const DeviceLanes& device, std::span<const Picoseconds> calls) const {
        std::vector<NodeId> nodes;
        for (const Picoseconds call : calls) {
            std::optional<NodeId> first;
            for (const OpLane& lane : device.lanes) {
                const NodeId next = draft_.firstLaunchedAfter(lane, call);
                if (next < lane.last && (!first || draft_.launchedAt[next] < draft_.launchedAt[*first]))
                    first = next;
            }
            if (first) nodes.push_back(*first);
        }
        std::ranges::sort(nodes);
        return nodes;
    }

    /// Without such calls: a collective needs what was computed before it, and a step the results of the
    /// last.
    std::vector<NodeId> likelyWaiters(DeviceId device) const {
        std::vector<NodeId> nodes;
        for (const OpLane& lane : draft_.devices[device].lanes) {
            for (NodeId node = lane.first; node < lane.last; ++node) {
                if (const Op* op = draft_.opOf(node); op != nullptr && op->kind == Kind::Communication)
                    nodes.push_back(node);
            }
        }
        for (const Step& step : draft_.trace.devices[device].steps) {
            const std::optional<NodeId> first = draft_.graph.range.contains(step.range.start)
                                                    ? draft_.firstFrom(device, step.range.start)
                                                    : std::nullopt;
            if (first) nodes.push_back(*first);
        }
        std::ranges::sort(nodes);
        return nodes;
    }

    /// A wait that cost nothing in the capture may cost once lengths change.
    void linkToEarlierWork(const DeviceLanes& device, const OpLane& own, NodeId node) {
        for (const OpLane& lane : device.lanes) {
            const NodeId next = draft_.firstLaunchedAfter(lane, draft_.launchedAt[node]);
            if (&lane != &own && next > lane.first && hasEndedFor(next - 1, node))
                draft_.link(next - 1, node, Reason::Stream, device.usualGap, true);
        }
    }

    std::vector<std::optional<NodeId>> delayersOf(DeviceId device, const OpLane& lane) const {
        std::vector<std::optional<NodeId>> delayers(lane.last - lane.first);
        parallelChunks(delayers.size(), 1 << 11, [&](std::size_t first, std::size_t last) {
            draft_.query.task.throwIfCancelled();
            LastAnswers lastAnswers{};
            for (std::size_t place = first; place < last; ++place)
                delayers[place] =
                    delayerOf(device, lane, lane.first + static_cast<NodeId>(place), lastAnswers);
        });
        return delayers;
    }

    /// For an op that began later than its lane, its launch and its recorded waits allow, the one that ended
    /// just before.
    std::optional<NodeId> delayerOf(DeviceId device, const OpLane& lane, NodeId node,
                                    LastAnswers& lastAnswers) const {
        constexpr Picoseconds kJitter = 4 * kMicrosecond;
        constexpr Picoseconds kNear = 20 * kMicrosecond;
        const DeviceLanes& own = draft_.devices[device];
        const Picoseconds start = draft_.rangeOf(node).start;
        const Picoseconds launched = draft_.launchedAt[node];
        Picoseconds ready = launched + own.usualLatency;
        draft_.graph.forEachLink(node, [&](const Link& link) {
            ready = std::max(ready, draft_.rangeOf(link.from).end + link.lag);
        });
        if (start - ready <= kJitter) return std::nullopt;
        // After a long wait, an end that is recorded a little too late is still no coincidence.
        const Picoseconds until = start + std::clamp((start - ready) / 20, kMicrosecond / 2, 10 * kNear);
        std::optional<NodeId> nearest;
        Picoseconds least = std::max(kNear, (start - ready) / 4);
        const auto offer = [&](const OpLane& other, NodeId place) {
            const TimeRange range = draft_.rangeOf(other.ending(place));
            if (range.start >= start || range.end <= ready || range.end > until ||
                std::abs(start - range.end) > least)
                return;
            std::tie(nearest, least) = std::pair(other.ending(place), std::abs(start - range.end));
        };
        const auto lookAt = [&](DeviceId id) {
            for (const OpLane& other : draft_.devices[id].lanes) {
                if (&other == &lane) continue;
                const NodeId ended = draft_.endedBy(
                    other, start, launched == kLongAgo ? -kLongAgo : launched + 1, lastAnswers[other.id]);
                if (ended > 0) offer(other, ended - 1);
                if (other.first + ended < other.last &&
                    (launched == kLongAgo || draft_.launchedAt[other.ending(ended)] <= launched))
                    offer(other, ended);
            }
        };
        lookAt(device);
        // One process may copy between its GPUs.
        if (!nearest && start - ready > 3 * kNear && launched != kLongAgo)
            std::ranges::for_each(devices_, lookAt);
        return nearest;
    }

    Draft& draft_;
    std::span<const DeviceId> devices_;
};

}  // namespace

void linkStreams(Draft& draft, HostId host, std::span<const DeviceId> devices) {
    std::optional<std::vector<Picoseconds>> calls;
    for (const DeviceId device : devices) {
        if (draft.devices[device].lanes.size() == 1 &&
            (devices.size() == 1 || !draft.trace.devices[device].is(DeviceKind::Gpu)))
            continue;
        if (!calls) calls = waitCallsOn(draft, host);
        StreamLinker(draft, devices).link(device, *calls);
    }
}

}  // namespace ridgeline::replay
