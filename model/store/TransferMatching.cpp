#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "model/base/Parallel.h"
#include "model/store/Transfers.h"

namespace ridgeline {
namespace {

/// One collective's unmatched executions on one device, oldest first.
struct Queue {
    DeviceId device{};
    std::span<Flight* const> flights;
    const Flight* firstOfDevice = nullptr;
    std::optional<Picoseconds> recordedFrom;

    TimeRange next() const { return flights.front()->range; }
};

struct Instance {
    std::int64_t groupSize = 0;  ///< 0 for all devices
    std::vector<Queue> queues;
    std::vector<Flight*> flights;  ///< of one queue after the other
    std::vector<std::size_t> firsts;
    std::vector<std::vector<Flight*>> matched;
};

/// The queues whose next executions belong with the one that ends first.
std::vector<Queue*> nextGroup(Instance& collective) {
    const auto endOf = [](const Queue& queue) { return queue.next().end; };
    const Picoseconds firstEnd = endOf(*std::ranges::min_element(collective.queues, {}, endOf));
    std::vector<Queue*> group;
    for (Queue& queue : collective.queues) {
        if (queue.next().start <= firstEnd) group.push_back(&queue);
    }
    if (collective.groupSize == 0 || std::ssize(group) <= collective.groupSize) return group;

    // Several groups run at once. Those that end too close together to be told apart count as one.
    std::ranges::sort(group, {}, [](const Queue* queue) { return queue->next().end; });
    auto last = group.begin() + collective.groupSize;
    const auto lengthOf = [](const Queue* queue) { return queue->next().duration(); };
    const Picoseconds shortest = lengthOf(*std::ranges::min_element(group.begin(), last, {}, lengthOf));
    while (last != group.end() && (*last)->next().end - firstEnd <= shortest / 10) ++last;
    group.erase(last, group.end());
    return group;
}

/// Devices that begin at nearly the same last moment, as those of one late host do, share the blame. Starting
/// a profiler holds its process up, so in its first collective a device is excused for having been recorded
/// later.
void settle(const std::vector<Queue*>& group, std::vector<std::vector<Flight*>>& instances) {
    const auto [first, last] =
        std::ranges::minmax(group, {}, [](const Queue* queue) { return queue->next().start; });
    // By its library's own times, the last one here may have waited too, for a device that is not captured.
    if (last->flights.front()->waiting().duration() > last->next().start - first->next().start) return;
    instances.emplace_back().reserve(group.size());
    Picoseconds waited = 0;
    std::vector<Flight*> late;
    for (const Queue* queue : group) {
        Flight& flight = *queue->flights.front();
        flight.lastArrival = flight.lastArrival.value_or(last->next().start);
        instances.back().push_back(&flight);
        flight.lastDevice = last->device;
        if (last->flights.front() == last->firstOfDevice && last->recordedFrom && queue->recordedFrom)
            flight.excused = std::clamp<Picoseconds>(*last->recordedFrom - *queue->recordedFrom, 0,
                                                     flight.waiting().duration());
        waited += flight.waiting().duration() - flight.excused;
        if (last->next().start - flight.range.start <= (last->next().start - first->next().start) / 20)
            late.push_back(&flight);
    }
    std::iter_swap(instances.back().begin(),
                   std::ranges::min_element(instances.back(), {},
                                            [](const Flight* flight) { return flight->blocking.start; }));
    for (Flight* flight : late)
        flight->othersWaited =
            (waited / std::ssize(late)) + (flight == late.front() ? waited % std::ssize(late) : 0);
}

void matchExecutions(Instance& collective) {
    const std::vector<Flight*> flights = std::move(collective.flights);
    collective.firsts.push_back(flights.size());
    for (std::size_t index = 0; index < collective.queues.size(); ++index)
        collective.queues[index].flights = std::span(flights).subspan(
            collective.firsts[index], collective.firsts[index + 1] - collective.firsts[index]);
    while (collective.queues.size() > 1 && collective.groupSize != 1) {
        const std::vector<Queue*> group = nextGroup(collective);
        if (group.size() > 1) settle(group, collective.matched);
        for (Queue* queue : group) queue->flights = queue->flights.subspan(1);
        std::erase_if(collective.queues, [](const Queue& queue) { return queue.flights.empty(); });
    }
    collective.queues = {};
}

/// By module and name, because each host may give one program its own id.
using Collectives = std::map<std::pair<std::string_view, std::string_view>, Instance>;

/// Null if the flight's op is not matched.
Instance* collectiveOf(const Trace& trace, const Transfers& transfers, const Flight& flight,
                       Collectives& collectives) {
    const Op& op = trace.ops[flight.op];
    const auto known = transfers.signatures.find(flight.op);
    const hlo::Signature* signature = known == transfers.signatures.end() ? nullptr : &known->second;
    // A start or a done without its other half says nothing about when the transfer ran.
    const bool isHalf = op.role == OpRole::AsyncHandoff && flight.blocking == flight.range;
    if (isHalf || !joinsWholeGroup(op, signature)) return nullptr;
    Instance& collective = collectives[{op.module, op.name}];
    if (signature != nullptr && signature->groups) collective.groupSize = signature->groups->size;
    return &collective;
}

constexpr Picoseconds kLatency = 20 * kMicrosecond;

struct Peer {
    Flight* flight = nullptr;
    DeviceId device{};
    Collective way{};
};

/// A send and its receive run until the data is across, so they end together.
bool areOneTransfer(const Peer& one, const Peer& other) {
    const Picoseconds shared = one.flight->range.overlap(other.flight->range);
    return one.device != other.device && (one.way != other.way || one.way == Collective::SendRecv) &&
           shared > 0 &&
           std::abs(one.flight->range.end - other.flight->range.end) <= std::max(kLatency, shared / 4);
}

/// Other stages' transfers may end at about the same time.
void pairWithNearest(const Peer& own, std::span<const Peer> others,
                     std::vector<std::vector<const Flight*>>& instances) {
    Flight& flight = *own.flight;
    const auto apart = [&](const Peer& other) {
        return std::abs(other.flight->range.end - flight.range.end);
    };
    Picoseconds nearest = std::numeric_limits<Picoseconds>::max();
    for (const Peer& other : others) {
        if (areOneTransfer(own, other)) nearest = std::min(nearest, apart(other));
    }
    const Picoseconds slack = own.way == Collective::SendRecv ? kLatency : 0;
    Picoseconds latest = flight.range.start;
    for (const Peer& other : others) {
        if (!areOneTransfer(own, other) || apart(other) - nearest > slack) continue;
        if (!std::exchange(flight.isPaired, true)) {
            flight.instance = instances.size();
            instances.push_back({&flight});
        }
        instances.back().push_back(other.flight);
        if (other.flight->range.start <= latest) continue;
        latest = other.flight->range.start;
        flight.lastDevice = other.device;
    }
    if (flight.isPaired) flight.lastArrival = flight.lastArrival.value_or(latest);
}

}  // namespace

/// Sets each flight's last arrival. Captures do not say which device is which member of a group, so this goes
/// by time: the executions of one group are all in flight at some instant, and end together.
void Transfers::matchFlights(const Trace& trace, const Task& task) {
    if (devices.size() < 2) return;
    Collectives collectives;
    absl::flat_hash_map<OpId, Instance*> byOp;
    const auto starts = recordingStarts(trace);
    for (const DeviceId device : trace.devices.ids()) {
        if (trace.hosts[trace.devices[device].host].hasUnsureClock) continue;
        const Flight* first = nullptr;
        for (Flight& flight : devices[device].flights) {
            const auto [entry, isNew] = byOp.try_emplace(flight.op);
            if (isNew) entry->second = collectiveOf(trace, *this, flight, collectives);
            if (entry->second == nullptr) continue;
            std::vector<Queue>& queues = entry->second->queues;
            if (first == nullptr) first = &flight;
            if (queues.empty() || queues.back().device != device) {
                queues.push_back({device, {}, first, starts[trace.devices[device].host]});
                entry->second->firsts.push_back(entry->second->flights.size());
            }
            entry->second->flights.push_back(&flight);
        }
    }
    std::vector<Instance*> all;
    for (auto& [name, collective] : collectives) all.push_back(&collective);
    parallelFor(all.size(), [&](std::size_t index) {
        task.throwIfCancelled();
        matchExecutions(*all[index]);
    });
    for (Instance* collective : all) {
        for (const std::vector<Flight*>& members : std::exchange(collective->matched, {})) {
            for (Flight* flight : members) flight->instance = instances.size();
            instances.emplace_back(members.begin(), members.end());
        }
    }
}

/// The same for sends and receives. One kernel may serve several peers, and waits for the last.
void Transfers::pairFlights(const Trace& trace, const Task& task) {
    const auto isPairwise = [](const Op& op) {
        return op.role == OpRole::Work && op.collective >= Collective::SendRecv &&
               op.collective <= Collective::Recv && op.interSlice.empty() &&
               !(op.payload && op.payload->isPart);
    };
    if (std::ranges::none_of(trace.ops, isPairwise)) return;
    std::map<std::string_view, std::vector<Peer>> byGroup;
    for (const DeviceId device : trace.devices.ids()) {
        if (trace.hosts[trace.devices[device].host].hasUnsureClock) continue;
        for (Flight& flight : devices[device].flights) {
            const Op& op = trace.ops[flight.op];
            if (isPairwise(op)) byGroup[op.module].push_back({&flight, device, *op.collective});
        }
    }
    for (auto& [group, peers] : byGroup) {
        constexpr std::size_t kNear = 32;
        std::ranges::stable_sort(peers, {}, [](const Peer& peer) { return peer.flight->range.end; });
        for (std::size_t index = 0; index < peers.size(); ++index) {
            task.poll(index);
            const std::size_t first = index - std::min(index, kNear);
            pairWithNearest(peers[index],
                            std::span(peers).subspan(first, std::min(peers.size(), index + kNear) - first),
                            instances);
        }
    }
}

/// The same for a rendezvous, whose messages name their senders.
void Transfers::joinSlices(const Trace& trace) {
    const auto flightFrom = [&](EventRef send) -> Flight* {
        BulkVector<Flight>& flights = devices[*trace.groups[trace.lanes[send.lane].group].device].flights;
        const auto found = std::ranges::equal_range(flights, trace.rangeOf(send).start, {},
                                                    [](const Flight& flight) { return flight.range.start; });
        const auto own = std::ranges::find(found, send, &Flight::from);
        return own == found.end() ? nullptr : &*own;
    };
    for (const Device& device : trace.devices) {
        for (const Rendezvous& each : device.rendezvous) {
            Flight* own = each.senders.empty()
                              ? nullptr
                              : flightFrom(each.send ? *each.send : each.recv.value_or(*each.recvDone));
            if (own == nullptr) continue;
            std::vector<Flight*> members{own};
            std::ranges::transform(each.senders, std::back_inserter(members), flightFrom);
            if (std::ranges::count(members, nullptr) > 0) continue;
            Flight* last =
                std::ranges::max(members, {}, [](const Flight* flight) { return flight->range.start; });
            own->lastArrival = last->range.start;
            own->lastDevice = trace.groups[trace.lanes[last->from.lane].group].device;
            last->othersWaited += own->waiting().duration();
            std::ranges::stable_sort(members, {},
                                     [](const Flight* flight) { return flight->blocking.start; });
            own->instance = instances.size();
            instances.emplace_back(members.begin(), members.end());
        }
    }
}

IdVector<HostId, std::optional<Picoseconds>> recordingStarts(const Trace& trace) {
    IdVector<HostId, std::optional<Picoseconds>> starts(trace.hosts.size());
    if (trace.summaries) {
        std::ranges::transform(trace.summaries->hosts, starts.begin(), [](const Summaries::OfHost& host) {
            return host.threadsStart ? std::optional(*host.threadsStart + host.shift) : std::nullopt;
        });
        return starts;
    }
    for (const Lane& lane : trace.lanes) {
        if (lane.role != LaneRole::Thread || lane.events.empty()) continue;
        std::optional<Picoseconds>& start = starts[trace.groups[lane.group].host];
        start = std::min(start.value_or(lane.events.start(0)), lane.events.start(0));
    }
    return starts;
}

}  // namespace ridgeline
