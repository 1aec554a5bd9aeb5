#pragma once

#include "model/metrics/Query.h"
#include "model/store/Transfers.h"

namespace ridgeline {

/// The time in `range` during which the cores work while any transfer is in flight.
Picoseconds hiddenIn(const DeviceTransfers& device, TimeRange range);

/// A note if no op communicates.
void noteNoCommunication(const Trace& trace, std::vector<Note>& notes);
/// Where the waiting is known of only some executions.
void noteUnmatchedCollectives(const Query& query, std::span<const DeviceWindow> windows,
                              std::vector<Note>& notes);

/// A communication op, with a start and its done as one. Times are summed over devices.
struct CollectiveRow {
    OpId op{};
    std::string collective;
    std::int64_t count = 0;
    Picoseconds exposed = 0;
    Picoseconds hidden = 0;
    std::optional<double> payloadBytes;
    std::optional<hlo::ReplicaGroups> groups;
    std::string axis;  ///< as in ReplicaGroups, by the best mesh that is known
    bool hasNamedAxis = false;
    std::string_view link;
    std::optional<double> linkPeak;
    std::optional<double> busRate;
    bool isLowerBound = false;  ///< of its rates
    // Known where its executions were matched with other devices'.
    std::optional<Picoseconds> waiting;
    std::optional<Picoseconds> transfer;
    std::optional<double> transferRate;
    std::optional<DeviceId> lateDevice;
    Picoseconds excused = 0;  ///< of the waiting, as in Flight
    Picoseconds bubble = 0;   ///< of the waiting, that in sends and receives
};

struct Collectives {
    std::vector<CollectiveRow> rows;  ///< the most exposed time first
    Picoseconds exposed = 0;
    std::optional<Picoseconds> exposedBetweenSlices;
    std::optional<Picoseconds> hidden;  ///< transfers that overlap count once; none under a filter
    std::vector<Note> notes;
};

/// The collectives along one mesh axis, or between slices. Transfers that overlap are hidden once.
struct AxisRow {
    std::string axis;  ///< empty if unknown
    bool isNamed = false;
    std::int64_t ops = 0;
    std::int64_t count = 0;
    Picoseconds exposed = 0;
    Picoseconds hidden = 0;
};

inline constexpr std::string_view kBetweenSlices = lit("(between slices)");

/// The most exposed time first.
std::vector<AxisRow> axesOf(const Query& query, std::span<const DeviceWindow> windows,
                            const Collectives& all);

/// "The model axis costs 14.0 ms a step; data 2.00 ms." Empty unless an axis with a name has exposed time.
Message costliestAxis(const Query& query, const Collectives& all);

Collectives collectivesIn(const Query& query, std::span<const DeviceWindow> windows);

/// "all-to-all 24 KiB", for a library's kernel, which has one name for many collectives. Else empty.
std::string collectiveLabel(const Trace& trace, const Op& op);

/// That label, or else the op's short name, to stand in a sentence.
std::string opTitle(const Trace& trace, const Op& op);

/// The bytes that one execution of a collective sends, as its row has them.
std::optional<double> payloadOf(const Trace& trace, const Op& op);

}  // namespace ridgeline
