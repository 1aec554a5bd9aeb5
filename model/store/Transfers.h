#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/base/Coverage.h"
#include "model/base/Task.h"
#include "model/hlo/Signature.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// One execution of a communication op on one device.
struct Flight {
    EventRef from;        ///< its start, or first kernel
    EventRef to;          ///< its done, or last kernel
    OpId op{};            ///< of a start and its done, the start
    TimeRange range;      ///< from the start's beginning to the done's end
    TimeRange blocking;   ///< the done, or all of a synchronous execution
    Picoseconds own = 0;  ///< the transfer's own time on a SparseCore; 0 without one

    /// When the last device of its group began: as its library tells, or by the executions matched with it.
    std::optional<Picoseconds> lastArrival;
    std::optional<DeviceId> lastDevice;  ///< if one is to blame
    Picoseconds othersWaited = 0;        ///< for this execution, if it was the last
    Picoseconds excused = 0;  ///< the part of its waiting that the last device's profiler began later by
    bool isPaired = false;    ///< a send or receive, whose waiting is a pipeline's bubble

    /// Its place in Transfers::instances, if it was matched.
    std::optional<std::uint32_t> instance;

    /// The part of the blocking time in which some device had not yet begun.
    TimeRange waiting() const {
        return {blocking.start,
                std::clamp(lastArrival.value_or(blocking.start), blocking.start, blocking.end)};
    }
};

struct DeviceTransfers {
    /// An event of a communication op, less what an earlier one covers; so these never overlap.
    struct Claim {
        TimeRange range;
        OpId op{};  ///< as in Flight
    };

    Coverage work;  ///< compute, and data movement on the cores; only what touches a flight or a claim
    Coverage inFlight;
    BulkVector<Claim> claims;
    BulkVector<Flight> flights;  ///< by start
};

/// All communication in a capture, with each execution matched to the same execution on other devices. Get it
/// from Trace::derived.
struct Transfers {
    Transfers(const Trace& trace, const Task& task);

    IdVector<DeviceId, DeviceTransfers> devices;
    std::map<OpId, hlo::Signature> signatures;  ///< of the collective that an op is or wraps, where known

    /// The executions that must all have begun before a flight's data moves. Of a collective, the one that
    /// blocks first is first.
    std::vector<std::vector<const Flight*>> instances;

private:
    void matchFlights(const Trace& trace, const Task& task);
    void pairFlights(const Trace& trace, const Task& task);
    void joinSlices(const Trace& trace);
};

/// For each done of that kind, its start: the first operand in its HLO or, failing that, the op of the
/// matching name.
std::map<OpId, OpId> startsOfDones(const Trace& trace, Kind kind);

/// Whether every device of the group must have begun before any can finish.
bool joinsWholeGroup(const Op& op, const hlo::Signature* signature);

/// When each host's profiler began, by its threads. None without any.
IdVector<HostId, std::optional<Picoseconds>> recordingStarts(const Trace& trace);

}  // namespace ridgeline
