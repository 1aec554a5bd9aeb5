#include "model/store/Transfers.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <deque>

#include "model/base/Gather.h"
#include "model/base/ParallelSort.h"
#include "model/store/OpSignature.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

enum class Occupation : std::uint8_t { Working, Communicating, Neither };

/// What the sweeps need of an event's type.
struct Part {
    enum class Role : std::uint8_t { Whole, Start, Done, OfRendezvous };

    OpId row{};  ///< as Flight::op
    Role role = Role::Whole;
    Occupation occupation = Occupation::Neither;
    bool continuesExecution = false;
};
using Parts = IdVector<TypeId, Part>;

class FlightSweep {
public:
    explicit FlightSweep(DeviceTransfers& result) : result_(result) {}

    void add(TimeRange event, EventRef at, Part part) {
        const Picoseconds claimed = result_.claims.empty() ? event.start : result_.claims.back().range.end;
        if (event.end > claimed)
            result_.claims.push_back({{std::max(event.start, claimed), event.end}, part.row});
        if (part.role == Part::Role::Whole) addSynchronous(event, at, part);
        if (part.role == Part::Role::Start) pending_[part.row].emplace_back(at, event.start);
        if (part.role != Part::Role::Done) return;
        // Without a start, it began before the capture.
        if (auto& begun = pending_[part.row]; !begun.empty()) {
            result_.flights.push_back(
                {begun.front().first, at, part.row, {begun.front().second, event.end}, event});
            begun.pop_front();
        }
    }

private:
    void addSynchronous(TimeRange event, EventRef at, Part part) {
        const auto [latest, isFirst] = latest_.try_emplace(part.row);
        if (part.continuesExecution && !isFirst) {
            Flight& flight = result_.flights[latest->second];
            flight.to = at;
            flight.range.end = flight.blocking.end = std::max(flight.range.end, event.end);
            return;
        }
        latest->second = result_.flights.size();
        result_.flights.push_back({at, at, part.row, event, event});
    }

    DeviceTransfers& result_;
    /// For each start that has a done, its executions still in flight.
    absl::flat_hash_map<OpId, std::deque<std::pair<EventRef, Picoseconds>>> pending_;
    absl::flat_hash_map<OpId, std::size_t> latest_;
};

std::map<OpId, OpId> leadsOfRendezvous(const Trace& trace) {
    std::map<OpId, OpId> leads;
    for (const Device& device : trace.devices) {
        for (const Rendezvous& each : device.rendezvous) {
            for (const std::optional<EventRef>& part : {each.send, each.sendDone, each.recv, each.recvDone}) {
                if (part) leads[*trace.typeOf(*part).op] = each.op;
            }
        }
    }
    return leads;
}

/// One that only sends or only receives is in flight until its own done.
void addRendezvous(const Trace& trace, const Device& device, BulkVector<Flight>& flights) {
    for (const Rendezvous& each : device.rendezvous) {
        const std::optional<EventRef> from = each.send ? each.send : each.recv;
        const std::optional<EventRef> to = each.recv || each.recvDone ? each.recvDone : each.sendDone;
        if (from && to && trace.ops[each.op].kind == Kind::Communication)
            flights.push_back({*from,
                               *to,
                               each.op,
                               {trace.rangeOf(*from).start, trace.rangeOf(*to).end},
                               trace.rangeOf(*to)});
    }
}

Occupation occupationOf(const Op& op) {
    if (op.kind == Kind::Communication) return Occupation::Communicating;
    const bool works =
        op.kind == Kind::Compute || (op.kind == Kind::DataMovement && op.role != OpRole::EngineCopy);
    return works ? Occupation::Working : Occupation::Neither;
}

Parts partsOf(const Trace& trace) {
    IdVector<OpId, Part> ofOps;
    for (const OpId id : trace.ops.ids()) ofOps.add({id, Part::Role::Whole, occupationOf(trace.ops[id])});
    for (const auto& [done, start] : startsOfDones(trace, Kind::Communication)) {
        std::tie(ofOps[done].row, ofOps[done].role) = std::pair(start, Part::Role::Done);
        ofOps[start].role = Part::Role::Start;
    }
    for (const auto& [op, lead] : leadsOfRendezvous(trace))
        std::tie(ofOps[op].row, ofOps[op].role) = std::pair(lead, Part::Role::OfRendezvous);
    Parts parts;
    for (const EventType& type : trace.types) {
        parts[parts.add(type.op ? ofOps[*type.op] : Part())].continuesExecution = type.continuesExecution;
    }
    return parts;
}

/// The lane's events of communication ops that start before the window is over.
BulkVector<EventIndex> communicationOn(const Events& events, TimeRange window, const Parts& parts,
                                       const Task& task) {
    const auto find = [&](std::size_t first, std::size_t last) {
        task.throwIfCancelled();
        std::vector<EventIndex> found;
        for (auto index = static_cast<EventIndex>(first); index < last; ++index) {
            if (parts[events.type(index)].occupation == Occupation::Communicating) found.push_back(index);
        }
        return found;
    };
    return concatenated(resultsOfChunks(events.firstStartingAtOrAfter(window.end + 1), 1 << 18, find));
}

/// The first touch of a page takes several times as long as the sweep that fills it, which must go in order.
template <typename T>
void touchRoom(BulkVector<T>& items, std::size_t count) {
    constexpr std::size_t kPage = 4096 / sizeof(T);
    items.resize(count);
    parallelChunks(count, 512 * kPage, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; index += kPage) items[index] = T();
    });
    items.clear();
}

/// How many of the events complete a flight, but for a done without its start.
std::size_t flightsAmong(const Events& events, std::span<const EventIndex> indices, const Parts& parts) {
    const auto count = [&](std::size_t first, std::size_t last) {
        return std::ranges::count_if(indices.subspan(first, last - first), [&](EventIndex index) {
            const Part& part = parts[events.type(index)];
            return part.role == Part::Role::Done ||
                   (part.role == Part::Role::Whole && !part.continuesExecution);
        });
    };
    const std::vector<std::ptrdiff_t> counts = resultsOfChunks(indices.size(), 1 << 15, count);
    return static_cast<std::size_t>(std::accumulate(counts.begin(), counts.end(), std::ptrdiff_t{0}));
}

void addFlights(const Trace& trace, const Device& device, const Parts& parts, const Task& task,
                DeviceTransfers& transfers) {
    const auto eventsOn = [&](std::size_t lane) -> const Events& {
        return trace.lanes[device.opLanes[lane]].events;
    };
    std::vector<BulkVector<EventIndex>> found(device.opLanes.size());
    parallelFor(found.size(), [&](std::size_t lane) {
        found[lane] = communicationOn(eventsOn(lane), *device.window, parts, task);
    });
    std::vector<MergeCursor> cursors;
    std::size_t events = device.rendezvous.size();
    std::size_t flights = 0;
    for (const BulkVector<EventIndex>& own : found) {
        flights += flightsAmong(eventsOn(cursors.size()), own, parts);
        cursors.push_back({cursors.size(), 0, own.size()});
        events += own.size();
    }
    // Pages that are never filled cost nothing, and growing would copy.
    transfers.claims.reserve(events);
    transfers.flights.reserve(events);
    touchRoom(transfers.claims, flights);
    touchRoom(transfers.flights, flights);
    FlightSweep sweep(transfers);
    mergeByStart(
        std::move(cursors),
        [&](std::size_t lane, std::size_t place) { return eventsOn(lane).start(found[lane][place]); },
        [&](std::size_t lane, std::size_t place) {
            task.poll(place);
            const EventIndex index = found[lane][place];
            const TimeRange event = eventsOn(lane).range(index);
            if (event.start >= device.window->start || event.end > device.window->start)
                sweep.add(event, {device.opLanes[lane], index}, parts[eventsOn(lane).type(index)]);
        });
    addRendezvous(trace, device, transfers.flights);
    const auto startOf = [](const Flight& flight) { return flight.range.start; };
    if (!parallelIsSorted(std::span(transfers.flights), {}, startOf))
        std::ranges::stable_sort(transfers.flights, {}, startOf);
    transfers.inFlight.reserve(transfers.flights.size());
    for (const Flight& flight : transfers.flights) transfers.inFlight.add(flight.range);
}

/// Keeping all of a device's work would take nearly as much memory as its events.
void addWorkNearTransfers(const Trace& trace, const Device& device, const Parts& parts, const Task& task,
                          DeviceTransfers& transfers) {
    if (transfers.inFlight.spans().empty() && transfers.claims.empty()) return;
    const std::vector<TimeRange> slices = slicesOf(trace, device, *device.window);
    std::vector<Coverage> work(slices.size());
    parallelFor(slices.size(), [&](std::size_t index) {
        // An event belongs to the slice in which it starts.
        const Picoseconds from = index == 0 ? std::numeric_limits<Picoseconds>::min() : slices[index].start;
        const std::span<const TimeRange> flights = transfers.inFlight.spans();
        const std::span<const DeviceTransfers::Claim> claims = transfers.claims;
        auto flight = std::ranges::upper_bound(flights, from, {}, &TimeRange::end);
        auto claim =
            std::ranges::upper_bound(claims, from, {}, [](const auto& each) { return each.range.end; });
        Coverage own;
        sweepOpLanes(trace, device, slices[index], task, [&](TimeRange event, TypeId type) {
            if (event.start < from || parts[type].occupation != Occupation::Working) return;
            while (flight != flights.end() && flight->end <= event.start) ++flight;
            while (claim != claims.end() && claim->range.end <= event.start) ++claim;
            if ((flight != flights.end() && flight->start < event.end) ||
                (claim != claims.end() && claim->range.start < event.end))
                own.add(event);
        });
        work[index] = std::move(own);
    });
    transfers.work = Coverage::joined(std::move(work));
}

/// The longest execution, on any of the device's SparseCores, of the op that each flight was handed to.
void addOffloadedTimes(const Trace& trace, DeviceId device, BulkVector<Flight>& flights) {
    for (const Lane& lane : trace.lanes) {
        if (lane.role != LaneRole::Offloaded || trace.groups[lane.group].device != device) continue;
        for (Flight& flight : flights) {
            const std::optional<OpId> offloaded = trace.ops[flight.op].offloaded;
            if (!offloaded) continue;
            for (auto [event, last] = lane.events.candidates(flight.range); event < last; ++event) {
                const bool liesWithin =
                    2 * flight.range.overlap(lane.events.range(event)) > lane.events.duration(event);
                if (liesWithin && trace.types[lane.events.type(event)].op == offloaded)
                    flight.own = std::max(flight.own, lane.events.duration(event));
            }
        }
    }
}

std::map<OpId, hlo::Signature> signaturesOf(const Trace& trace, const Task& task) {
    const auto signaturesIn = [&](std::size_t first, std::size_t last) {
        std::map<OpId, hlo::Signature> some;
        for (const OpId id : trace.ops.ids() | std::views::take(last) | std::views::drop(first)) {
            if (trace.ops[id].kind != Kind::Communication) continue;
            task.throwIfCancelled();
            if (std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, trace.ops[id]))
                some[id] = std::move(*signature);
        }
        return some;
    };
    std::map<OpId, hlo::Signature> signatures;
    for (auto& some : resultsOfChunks(trace.ops.size(), 1 << 12, signaturesIn)) signatures.merge(some);
    return signatures;
}

void addTransitTimes(const Trace& trace, BulkVector<Flight>& flights) {
    if (trace.transitTimes.empty()) return;
    for (Flight& flight : flights) {
        const auto transit =
            trace.transitTimes.find(trace.lanes[flight.from.lane].events.type(flight.from.index));
        if (transit != trace.transitTimes.end())
            flight.lastArrival = std::max(flight.range.start, flight.range.end - transit->second);
    }
}

}  // namespace

std::map<OpId, OpId> startsOfDones(const Trace& trace, Kind kind) {
    std::map<std::tuple<std::string_view, std::optional<ProgramId>, std::string_view>, OpId> handoffs;
    std::vector<OpId> dones;
    for (const OpId id : trace.ops.ids()) {
        const Op& op = trace.ops[id];
        if (op.kind != kind || op.role != OpRole::AsyncHandoff) continue;
        handoffs[{op.module, op.program, op.name}] = id;
        if (op.isAsyncDone) dones.push_back(id);
    }
    std::map<OpId, OpId> starts;
    for (const OpId id : dones) {
        const Op& op = trace.ops[id];
        const std::optional<hlo::Signature> signature = signatureOf(trace, op);
        for (const std::string& name : {signature ? signature->firstOperand : "",
                                        absl::StrReplaceAll(std::string(op.name), {{"-done", "-start"}}),
                                        absl::StrReplaceAll(std::string(op.name), {{"-done", ""}})}) {
            const auto start = handoffs.find({op.module, op.program, name});
            if (start != handoffs.end() && !trace.ops[start->second].isAsyncDone)
                starts.try_emplace(id, start->second);
        }
    }
    return starts;
}

bool joinsWholeGroup(const Op& op, const hlo::Signature* signature) {
    if (op.kind != Kind::Communication || !op.interSlice.empty() || (op.payload && op.payload->isPart))
        return false;
    const auto isPairwise = [](std::optional<Collective> collective) {
        return collective >= Collective::Permute && collective != Collective::Other;
    };
    return !isPairwise(op.collective) &&
           (signature == nullptr || !isPairwise(collectiveNamedIn(signature->opcode)));
}

Transfers::Transfers(const Trace& trace, const Task& task) : devices(trace.devices.size()) {
    const auto communicates = [](const Op& op) { return op.kind == Kind::Communication; };
    if (std::ranges::none_of(trace.ops, communicates)) return;
    // Signatures may need the programs decoded, which takes as long as the sweeps.
    const Parts parts = trace.summaries ? Parts() : partsOf(trace);
    parallelFor(devices.size() + 1, [&](std::size_t number) {
        if (number == 0) {
            signatures = signaturesOf(trace, task);
            return;
        }
        const auto id = static_cast<DeviceId>(number - 1);
        const Device& device = trace.devices[id];
        if (!device.window) return;
        if (trace.summaries) {
            devices[id] = trace.summaries->transfersOf(id);
            return;
        }
        addFlights(trace, device, parts, task, devices[id]);
        addWorkNearTransfers(trace, device, parts, task, devices[id]);
        addOffloadedTimes(trace, id, devices[id].flights);
        addTransitTimes(trace, devices[id].flights);
    });
    matchFlights(trace, task);
    pairFlights(trace, task);
    joinSlices(trace);
}

}  // namespace ridgeline
