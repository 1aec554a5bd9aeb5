#pragma once

#include "model/metrics/replay/Changes.h"
#include "model/metrics/replay/Graph.h"
#include "model/metrics/replay/Shares.h"
#include "model/store/EventTree.h"

namespace ridgeline::replay {

/// How long a graph's nodes take after some changes. It keeps what it has worked out, so each thread needs a
/// copy.
class Lengths {
public:
    /// A part of a stretch, in which one event is innermost, or none is.
    struct Part {
        std::optional<EventIndex> event;
        TimeRange range;
        double factor = 1;
    };

    Lengths(const Query& query, const Graph& graph, const Changes& changes);

    /// With `doubts`, a transfer keeps its time if that may be a wait for devices that the capture lacks.
    Picoseconds of(NodeId id, bool doubts);
    /// Good until the next call.
    std::span<const Part> partsOf(NodeId stretch);

    /// Whether a transfer that may be such a wait has got another length.
    bool hasDoubtedTransfers() const { return hasDoubtedTransfers_; }
    /// Whether each of Changes::calls was part of a node that was asked for.
    bool hasMetAllCalls() const;
    /// Takes over what a copy has seen of those two.
    void join(const Lengths& copy);
    HostFunctions& functions() { return functions_; }

private:
    /// What an event and its callers are: a bit for each kind of work, and for each of Changes::calls.
    using Marks = std::uint32_t;
    Marks marksOf(TypeId type);
    Marks marksOf(EventRef event);
    double factorOfCalls(Marks marks);
    void changeParts(LaneId lane, std::span<Part> parts);
    double factorOfOp(NodeId id);
    Share shareOf(LaneId thread, const Part& part);
    double evenedFactorOf(const Share& share) const;
    void evenOutRanks();

    const Query& query_;
    const Trace& trace_;
    const Graph& graph_;
    const Changes& changes_;
    const EventTree& tree_;
    bool changesHost_;
    bool hasDoubtedTransfers_ = false;
    Marks met_ = 0;
    HostFunctions functions_;
    std::vector<Part> parts_;
    IdVector<TypeId, std::optional<Marks>> typeMarks_;
    std::vector<std::pair<EventRef, Marks>> recentMarks_;  ///< by the low bits of an event's index
    std::shared_ptr<const Shares> shares_;
    std::shared_ptr<const absl::flat_hash_map<Share, double>> evened_;
};

}  // namespace ridgeline::replay
