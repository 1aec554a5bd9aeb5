#include "model/store/Transfers.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <deque>

#include "model/store/OpSignature.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

class FlightSweep {
public:
    FlightSweep(const std::map<OpId, OpId>& startOf, const std::map<OpId, OpId>& leadOf,
                DeviceTransfers& result)
        : startOf_(startOf), leadOf_(leadOf), result_(result) {
        for (const auto& [done, start] : startOf) pending_[start];
    }

    void add(TimeRange event, EventRef at, const EventType& type) {
        const OpId id = *type.op;
        const auto start = startOf_.find(id);
        const auto lead = leadOf_.find(id);
        const OpId row = start == startOf_.end() ? id : start->second;
        const Picoseconds claimed = result_.claims.empty() ? event.start : result_.claims.back().range.end;
        if (event.end > claimed)
            result_.claims.push_back(
                {{std::max(event.start, claimed), event.end}, lead == leadOf_.end() ? row : lead->second});
        if (lead != leadOf_.end()) return;
        if (const auto pending = pending_.find(row); pending == pending_.end()) {
            addSynchronous(event, at, type);
        } else if (row == id) {
            pending->second.emplace_back(at, event.start);
        } else if (!pending->second.empty()) {  // or else it began before the capture
            const auto [from, began] = pending->second.front();
            result_.flights.push_back({from, at, row, {began, event.end}, event});
            pending->second.pop_front();
        }
    }

private:
    void addSynchronous(TimeRange event, EventRef at, const EventType& type) {
        const auto [latest, isFirst] = latest_.try_emplace(*type.op);
        if (type.continuesExecution && !isFirst) {
            Flight& flight = result_.flights[latest->second];
            flight.to = at;
            flight.range.end = flight.blocking.end = std::max(flight.range.end, event.end);
            return;
        }
        latest->second = result_.flights.size();
        result_.flights.push_back({at, at, *type.op, event, event});
    }

    const std::map<OpId, OpId>& startOf_;
    const std::map<OpId, OpId>& leadOf_;  ///< of the ops of a rendezvous, whose flights are made apart
    DeviceTransfers& result_;
    /// For each start that has a done, its executions still in flight.
    std::map<OpId, std::deque<std::pair<EventRef, Picoseconds>>> pending_;
    std::map<OpId, std::size_t> latest_;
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
void addRendezvous(const Trace& trace, const Device& device, std::vector<Flight>& flights) {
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

enum class Occupation : std::uint8_t { Working, Communicating, Neither };
using Occupations = IdVector<OpId, Occupation>;

Occupation occupationOf(const Op& op) {
    if (op.kind == Kind::Communication) return Occupation::Communicating;
    const bool works =
        op.kind == Kind::Compute || (op.kind == Kind::DataMovement && op.role != OpRole::EngineCopy);
    return works ? Occupation::Working : Occupation::Neither;
}

/// Keeping all of a device's work would take nearly as much memory as its events.
void addWorkNearTransfers(const Trace& trace, const Device& device, const Occupations& occupations,
                          const Task& task, DeviceTransfers& transfers) {
    std::span<const TimeRange> flights = transfers.inFlight.spans();
    std::span<const DeviceTransfers::Claim> claims = transfers.claims;
    if (flights.empty() && claims.empty()) return;
    sweepOps(trace, device, *device.window, task, [&](TimeRange event, OpId op) {
        if (occupations[op] != Occupation::Working) return;
        while (!flights.empty() && flights.front().end <= event.start) flights = flights.subspan(1);
        while (!claims.empty() && claims.front().range.end <= event.start) claims = claims.subspan(1);
        if ((!flights.empty() && flights.front().start < event.end) ||
            (!claims.empty() && claims.front().range.start < event.end))
            transfers.work.add(event);
    });
}

/// The longest execution, on any of the device's SparseCores, of the op that each flight was handed to.
void addOffloadedTimes(const Trace& trace, DeviceId device, std::vector<Flight>& flights) {
    if (std::ranges::none_of(
            flights, [&](const Flight& flight) { return trace.ops[flight.op].offloaded.has_value(); }))
        return;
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

void addTransitTimes(const Trace& trace, std::vector<Flight>& flights) {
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
    Occupations occupations;
    for (const OpId id : trace.ops.ids()) {
        occupations.add(occupationOf(trace.ops[id]));
        if (trace.ops[id].kind != Kind::Communication) continue;
        task.throwIfCancelled();
        if (std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, trace.ops[id]))
            signatures[id] = std::move(*signature);
    }
    if (std::ranges::count(occupations, Occupation::Communicating) == 0) return;

    const std::map<OpId, OpId> startOf = startsOfDones(trace, Kind::Communication);
    const std::map<OpId, OpId> leadOf = leadsOfRendezvous(trace);
    parallelFor(devices.size(), [&](std::size_t number) {
        const auto id = static_cast<DeviceId>(number);
        const Device& device = trace.devices[id];
        if (!device.window) return;
        if (trace.summaries) {
            devices[id] = trace.summaries->transfersOf(id);
            return;
        }
        FlightSweep sweep(startOf, leadOf, devices[id]);
        sweepOpLanes(trace, device, {device.window->start, device.window->end + 1}, task,
                     [&](TimeRange event, TypeId typeId, EventRef at) {
                         const EventType& type = trace.types[typeId];
                         if (type.op && occupations[*type.op] == Occupation::Communicating)
                             sweep.add(event, at, type);
                     });
        std::vector<Flight>& flights = devices[id].flights;
        addRendezvous(trace, device, flights);
        std::ranges::stable_sort(flights, {}, [](const Flight& flight) { return flight.range.start; });
        for (const Flight& flight : flights) devices[id].inFlight.add(flight.range);
        addWorkNearTransfers(trace, device, occupations, task, devices[id]);
        addOffloadedTimes(trace, id, flights);
        addTransitTimes(trace, flights);
    });
    matchFlights(trace, task);
    pairFlights(trace, task);
    joinSlices(trace);
}

}  // namespace ridgeline
