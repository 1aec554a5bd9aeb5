#pragma once

#include "model/metrics/Budget.h"
#include "model/metrics/Query.h"
#include "model/store/Barriers.h"
#include "model/store/Transfers.h"

namespace ridgeline {

/// Of a device's executions of collectives that were matched with other devices'.
struct Lateness {
    std::int64_t executions = 0;
    std::int64_t lastCount = 0;
    Picoseconds othersWaited = 0;
    Picoseconds waiting = 0;
    Picoseconds transfer = 0;
    Picoseconds excused = 0;            ///< of the waiting, as in Flight
    Picoseconds atBarriers = 0;         ///< of the waiting
    std::int64_t barriers = 0;          ///< of the executions
    std::optional<Picoseconds> bubble;  ///< of the waiting, that in sends and receives

    /// The longest that it was behind: from when the first device began a collective to when it did.
    TimeRange delay;

    /// Adds the executions that start in `range`.
    void add(const Transfers& transfers, DeviceId device, TimeRange range, const IdVector<OpId, bool>& ops);
    /// The same for the barriers that it passed with other cores.
    void add(const Barriers& all, DeviceId device, TimeRange range);
};

struct DeviceLateness : Lateness {
    DeviceId device{};
    Budget budget;
};

struct Stragglers {
    /// The one that others waited for longest first; none if nothing was matched.
    std::vector<DeviceLateness> devices;
    Lateness all;
    std::string straggler;  ///< a device or host, if one stands out
    std::vector<Note> notes;
};

/// Its longest delay or, if it was never behind, its lane.
Subject subjectOf(const Trace& trace, const DeviceLateness& late);

/// Who is late, and how far that can be trusted.
Message verdictOn(const Query& query, const Stragglers& late);

/// Barriers are no ops, so a filter leaves them out too.
Stragglers stragglersIn(const Query& query, std::span<const DeviceWindow> windows, bool withBarriers = true);

/// A note on the hosts that only their wall clocks place.
void noteUnalignedHosts(const Trace& trace, std::vector<Note>& notes);

}  // namespace ridgeline
