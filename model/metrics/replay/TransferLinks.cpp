#include <deque>

#include "model/metrics/replay/Draft.h"
#include "model/store/Barriers.h"
#include "model/store/Transfers.h"

// Collectives, which join devices, and asynchronous ops, whose transfers run beside their lane.
namespace ridgeline::replay {
namespace {

/// Makes the op's node stand for its time from `start` on. Returns an instant that takes its old start.
NodeId splitOff(Draft& draft, NodeId node, Picoseconds start, Reason reason) {
    const Node whole = draft.graph.nodes[node];
    const NodeId arrival = draft.add(Role::Instant, {whole.range.start, whole.range.start}, whole.event);
    draft.graph.nodes[arrival].firstLink = std::exchange(draft.graph.nodes[node].firstLink, kNone);
    draft.graph.nodes[node].range.start = std::clamp(start, whole.range.start, whole.range.end);
    draft.link(arrival, node, reason);
    draft.arrivals.try_emplace(node, arrival);
    return arrival;
}

/// A done that waits tells how long the transfer took. Returns the transfer's node.
std::optional<NodeId> addAsyncTransfer(Draft& draft, NodeId start, NodeId done, Picoseconds from,
                                       Reason reason) {
    constexpr Picoseconds kWaits = 2 * kMicrosecond;
    const Node waiter = draft.graph.nodes[done];
    if (waiter.range.duration() < kWaits || draft.rangeOf(start).end > waiter.range.start)
        return std::nullopt;
    const NodeId transfer =
        draft.add(Role::Op, {std::clamp(from, draft.rangeOf(start).end, waiter.range.end), waiter.range.end},
                  waiter.event);
    draft.link(start, transfer, reason);
    splitOff(draft, done, waiter.range.end, Reason::Order);
    draft.graph.nodes[done].role = Role::Instant;
    draft.link(transfer, done, Reason::Order);
    return transfer;
}

/// Of one execution on one device.
struct Member {
    NodeId arrival = kNone;
    std::optional<NodeId> transfer;
};

std::optional<Member> addMember(Draft& draft, const Flight& flight) {
    const std::optional<NodeId> from = draft.nodeOf(flight.from);
    const std::optional<NodeId> to = draft.nodeOf(flight.to);
    if (!from || !to) return std::nullopt;
    const Picoseconds begins = flight.lastArrival.value_or(flight.range.start);
    const Reason reason = flight.lastArrival && !flight.instance ? Reason::Absent : Reason::Order;
    Member member{*from};
    if (flight.blocking != flight.range) {
        member.transfer = addAsyncTransfer(draft, *from, *to, begins, reason);
    } else if (flight.lastArrival) {
        // Of several kernels, the one that was running when the last device came.
        const NodeId waiter = begins > draft.rangeOf(*from).end ? *to : *from;
        member = {splitOff(draft, waiter, begins, reason), waiter};
    }
    if (member.transfer && flight.lastArrival) draft.graph.nodes[*member.transfer].role = Role::Transfer;
    return member;
}

void linkMembers(Draft& draft, std::span<const Flight* const> flights, std::uint32_t instance,
                 const absl::flat_hash_map<const Flight*, Member>& members) {
    std::vector<NodeId> arrivals;
    std::vector<NodeId> transfers;
    for (const Flight* flight : flights) {
        const auto member = members.find(flight);
        if (member == members.end()) continue;
        arrivals.push_back(member->second.arrival);
        if (flight->instance == instance && member->second.transfer)
            transfers.push_back(*member->second.transfer);
    }
    if (transfers.empty()) return;
    const NodeId last = std::ranges::max(arrivals, {}, [&](NodeId node) { return draft.rangeOf(node).end; });
    const Picoseconds time = draft.rangeOf(last).end;
    const NodeId meeting = draft.add(Role::Instant, {time, time}, draft.graph.nodes[last].event);
    const Reason reason = flights.front()->isPaired ? Reason::Pair : Reason::Meeting;
    for (const NodeId arrival : arrivals) draft.link(arrival, meeting, reason);
    for (const NodeId transfer : transfers) draft.link(meeting, transfer, reason);
}

/// Gives the op after a barrier an instant, when its core came there, which takes its links. None if the
/// graph lacks that op.
std::optional<Member> addArrival(Draft& draft, DeviceId device, TimeRange wait) {
    const std::optional<NodeId> next =
        draft.graph.range.contains(wait.start) ? draft.firstFrom(device, wait.start) : std::nullopt;
    if (!next || draft.rangeOf(*next).start < wait.end - kMicrosecond) return std::nullopt;
    const NodeId arrival = draft.add(Role::Instant, {wait.start, wait.start}, draft.graph.nodes[*next].event);
    draft.graph.nodes[arrival].firstLink = std::exchange(draft.graph.nodes[*next].firstLink, kNone);
    // A step that begins only after the wait begins with the op, and the wait is part of the step before.
    const std::vector<Step>& steps = draft.trace.devices[device].steps;
    const auto step = std::ranges::upper_bound(steps, wait.start + (wait.duration() / 2), {},
                                               [](const Step& each) { return each.range.start; });
    if (step == steps.end() || step->range.start > draft.rangeOf(*next).start)
        draft.arrivals.try_emplace(*next, arrival);
    return Member{arrival, next};
}

/// That op begins once all cores have come.
void linkBarriers(Draft& draft) {
    constexpr Picoseconds kLongWait = 100 * kMicrosecond;
    const auto& barriers = draft.query.derived<Barriers>();
    for (const Barriers::Meeting& meeting : barriers.meetings) {
        std::vector<Member> members;
        for (const auto& [device, wait] : meeting.last ? meeting.members : decltype(meeting.members)()) {
            if (const std::optional<Member> member = addArrival(draft, device, wait))
                members.push_back(*member);
        }
        if (members.empty()) continue;
        const Node last = draft.graph.nodes[members.back().arrival];
        const NodeId all = draft.add(Role::Instant, last.range, last.event);
        for (const Member& member : members) {
            draft.link(member.arrival, all, Reason::Meeting);
            draft.link(all, *member.transfer, Reason::Meeting);
        }
    }
    for (const DeviceId device : draft.trace.devices.ids()) {
        for (const Barriers::Wait& wait : barriers.devices[device].waits) {
            if (wait.range.duration() < kLongWait || (wait.meeting && barriers.meetings[*wait.meeting].last))
                continue;
            if (const std::optional<Member> member = addArrival(draft, device, wait.range))
                draft.link(member->arrival, *member->transfer, Reason::Absent);
        }
    }
}

void linkAsyncCopies(Draft& draft) {
    const Trace& trace = draft.trace;
    const std::map<OpId, OpId> startOf = startsOfDones(trace, Kind::DataMovement);
    if (startOf.empty()) return;
    // For a start and its done, the start.
    IdVector<OpId, std::optional<OpId>> pairs(trace.ops.size());
    for (const auto& [done, start] : startOf) pairs[done] = pairs[start] = start;
    for (const DeviceLanes& device : draft.devices) {
        for (const OpLane& lane : device.lanes) {
            absl::flat_hash_map<OpId, NodeId> begun;
            for (NodeId node = lane.first; node < lane.last; ++node) {
                const std::optional<OpId> op =
                    trace.types[trace.lanes[lane.id].events.type(lane.firstEvent + (node - lane.first))].op;
                if (!op || !pairs[*op]) continue;
                NodeId& start = begun.try_emplace(*pairs[*op], kNone).first->second;
                if (pairs[*op] != op && start != kNone)
                    addAsyncTransfer(draft, start, node, kLongAgo, Reason::Order);
                start = pairs[*op] == op ? node : kNone;
            }
        }
    }
}

}  // namespace

void linkTransfers(Draft& draft) {
    linkBarriers(draft);
    linkAsyncCopies(draft);
    const auto& transfers = draft.query.derived<Transfers>();
    absl::flat_hash_map<const Flight*, Member> members;
    std::vector<std::uint32_t> instances;
    for (const DeviceTransfers& device : transfers.devices) {
        draft.query.task.throwIfCancelled();
        const auto startOf = [](const Flight& flight) { return flight.range.start; };
        for (auto flight = std::ranges::lower_bound(device.flights, draft.graph.range.start, {}, startOf);
             flight != device.flights.end() && flight->range.start < draft.graph.range.end; ++flight) {
            const std::optional<Member> member = addMember(draft, *flight);
            if (!member || !flight->instance) continue;
            members[&*flight] = *member;
            instances.push_back(*flight->instance);
        }
    }
    std::ranges::sort(instances);
    instances.erase(std::unique(instances.begin(), instances.end()), instances.end());
    for (const std::uint32_t instance : instances)
        linkMembers(draft, transfers.instances[instance], instance, members);
}

}  // namespace ridgeline::replay
