#pragma once

#include "model/metrics/replay/Graph.h"

namespace ridgeline::replay {

inline constexpr Picoseconds kLongAgo = std::numeric_limits<Picoseconds>::min() / 2;

/// The nodes of a device's lane, one for each of its events in the graph's range.
struct OpLane {
    LaneId id{};
    EventIndex firstEvent = 0;
    NodeId first = 0;
    NodeId last = 0;                ///< one past
    std::vector<NodeId> byEnd;      ///< only where ops run side by side
    mutable NodeId lastAnswer = 0;  ///< of Draft::endedBy, whose next is mostly near

    /// The op that ends after so many others.
    NodeId ending(NodeId place) const { return byEnd.empty() ? first + place : byEnd[place]; }
};

struct DeviceLanes {
    std::vector<OpLane> lanes;
    bool isInline = false;  ///< its ops are parts of the host's threads
    Picoseconds usualGap = 0;
    Picoseconds usualLatency = 0;
};

/// A link whose `from` is a place on a thread, which has yet to be cut there.
struct ThreadLink {
    std::optional<LaneId> thread;  ///< none for the host's main one
    Picoseconds time = 0;
    Picoseconds lag = 0;
    NodeId to = kNone;
    Reason reason = Reason::Launch;
    bool isInferred = false;
};

/// A graph while it is built. A link's lag is the usual one until the graph is settled.
struct Draft {
    NodeId add(Role role, TimeRange range, EventRef event);
    void link(NodeId from, NodeId to, Reason reason, Picoseconds lag = 0, bool isInferred = false);

    TimeRange rangeOf(NodeId node) const { return graph.nodes[node].range; }
    const Op* opOf(NodeId node) const;
    /// None if it lies outside the graph.
    std::optional<NodeId> nodeOf(EventRef event) const;
    /// How many of the lane's ops have ended by that time, of those launched before `launchedBefore`.
    NodeId endedBy(const OpLane& lane, Picoseconds time, Picoseconds launchedBefore = -kLongAgo) const;
    /// The same, which is quick if it is near `lastAnswer`. Several threads may call this one.
    NodeId endedBy(const OpLane& lane, Picoseconds time, Picoseconds launchedBefore,
                   NodeId& lastAnswer) const;
    /// The last of those.
    std::optional<NodeId> lastEnded(const OpLane& lane, Picoseconds time,
                                    Picoseconds launchedBefore = -kLongAgo) const;
    /// The device's first op that starts at or after the time.
    std::optional<NodeId> firstFrom(DeviceId device, Picoseconds time) const;
    /// The lane's first op that was launched after the time, or lane.last.
    NodeId firstLaunchedAfter(const OpLane& lane, Picoseconds time) const;

    const Query& query;
    const Trace& trace;
    Graph& graph;
    IdVector<DeviceId, DeviceLanes> devices{trace.devices.size()};
    IdVector<HostId, BulkVector<ThreadLink>> threadLinks{trace.hosts.size()};
    IdVector<HostId, std::vector<LaneId>> threads{trace.hosts.size()};
    IdVector<HostId, std::vector<const Edge*>> flows{trace.hosts.size()};  ///< in the graph's range
    IdVector<LaneId, std::uint32_t> places{trace.lanes.size(), kNone};     ///< among its device's OpLanes
    /// By an op's node. Where it is not known, that of the op before.
    BulkVector<Picoseconds> launchedAt;
    /// Where an op's node stands for its transfer, the one for its start.
    absl::flat_hash_map<NodeId, NodeId> arrivals;
};

// The passes, in their order.
void addOps(Draft& draft);
void linkStreams(Draft& draft, HostId host, std::span<const DeviceId> devices);
void linkThreads(Draft& draft, HostId host, std::span<const DeviceId> devices);
void addLoopOverheads(Draft& draft);
void linkTransfers(Draft& draft);

}  // namespace ridgeline::replay
