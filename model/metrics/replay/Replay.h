#pragma once

#include "model/metrics/replay/Lengths.h"

namespace ridgeline::replay {

/// When a graph's nodes run after some changes. All three arguments must outlive it.
class Replay {
public:
    /// With `doubts`, what may have been guessed wrong is taken the other way: an inferred wait lasts as long
    /// as it did, whatever it was for, and so does a collective whose other devices are unseen.
    Replay(const Query& query, const Graph& graph, const Changes& changes, bool doubts = false);

    const Graph& graph() const { return graph_; }
    TimeRange rangeOf(NodeId node) const { return ranges_[node]; }
    /// Of the span in that place.
    TimeRange spanAt(std::size_t index) const;
    /// The end of a span that the replay alone would not give it. A host that is ahead of its device hides
    /// for some steps that it launches them more slowly than the device then runs them.
    Picoseconds paceIn(std::size_t index) const { return paces_[index]; }
    /// The link that decides when the node starts, or null.
    const Link* bindingOf(NodeId node) const;
    const Lengths& lengths() const { return lengths_; }

    /// Whether an inferred link holds a node up, here or in the capture.
    bool restsOnInference() const { return restsOnInference_; }

private:
    enum class State : std::uint8_t {
        Following,  ///< most nodes only follow the one before them, so their lag is known ahead
        Waiting,
        Open,
        Placed,
    };

    /// None if the changes lift the link.
    std::optional<Picoseconds> lagOf(const Link& link, const Node& node) const;
    Picoseconds endOf(NodeId node) const;
    /// The earliest that the link lets its node start.
    std::optional<Picoseconds> allowedBy(const Link& link, const Node& node) const;
    Picoseconds startOf(NodeId id);
    void prepare(NodeId first, NodeId last, Lengths& lengths);
    void place(NodeId id, Picoseconds start);
    void placeAll(const Task& task);
    Picoseconds findPace(std::size_t index) const;
    bool isGuessedAway(const Link& link, const Node& node) const;
    TimeRange playedSpanAt(std::size_t index) const;
    std::optional<NodeId> launcherOf(NodeId node) const;

    const Graph& graph_;
    const Changes& changes_;
    Lengths lengths_;
    bool doubts_;
    bool evensOutRanks_;
    bool restsOnInference_ = false;
    std::vector<Picoseconds> paces_;
    BulkVector<TimeRange> ranges_;  ///< until a node is placed, its lag if it follows, and its length
    BulkVector<State> states_;
};

}  // namespace ridgeline::replay
