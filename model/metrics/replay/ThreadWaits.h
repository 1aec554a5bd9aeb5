#pragma once

#include "model/metrics/replay/Draft.h"
#include "model/store/EventTree.h"

namespace ridgeline::replay {

/// What a host's event is to the replay.
enum class Call : std::uint8_t {
    Other,
    Launch,
    Input,
    Autograd,
    Blocked,  ///< on a lock or a queue
    Op,       ///< a compiled program's, which the thread runs
    // Those that may wait for a device:
    Fetch,  ///< of a value that may as well lie on the host
    EventSync,
    StreamSync,
    DeviceSync,
};

/// Get it from Trace::derived.
struct Calls {
    Calls(const Trace& trace, const Task& task);

    IdVector<TypeId, Call> byType;
    IdVector<TypeId, std::uint8_t> makesStreamWait;
};

/// What a thread waits for.
struct Wait {
    TimeRange range;  ///< empty if it cost nothing in the capture
    std::vector<NodeId> ops;
    bool isInferred = false;
};

/// Finds a host's waits for its devices.
class ThreadWaits {
public:
    ThreadWaits(const Draft& draft, std::span<const DeviceId> devices);

    Call callOf(EventRef event) const {
        return calls_.byType[draft_.trace.lanes[event.lane].events.type(event.index)];
    }
    /// In a stretch of time in which the event is the thread's innermost, or it has none.
    std::optional<Wait> waitIn(LaneId thread, std::optional<EventIndex> event, TimeRange quiet) const;
    /// Whether the event waits for a loader that works beside the thread.
    bool waitsForBatch(EventRef event) const;
    /// The op of any device that is the last to end by that time.
    std::optional<NodeId> lastEnded(Picoseconds time, Picoseconds launchedBefore) const;

    const bool runsPrograms;  ///< not single kernels

private:
    std::optional<Wait> syncIn(Call call, TimeRange quiet) const;
    std::optional<Wait> unnamedWaitIn(Call call, TimeRange quiet, bool isWhole) const;
    /// The launches made by `launchedBy` whose work has not ended at `time`.
    std::ptrdiff_t queuedAt(Picoseconds time, Picoseconds launchedBy) const;
    Wait waitFor(std::vector<NodeId> ops, TimeRange quiet) const;

    const Draft& draft_;
    const EventTree& tree_;
    const Calls& calls_;
    std::vector<const OpLane*> lanes_;
    std::vector<Picoseconds> launches_;
    /// By a call, the work that the profiler says it waited for, or the copy that it makes and sees out.
    absl::flat_hash_map<std::pair<LaneId, EventIndex>, NodeId> awaited_;
};

/// Whether the op is a copy to or from the host that ended within its launch, as one of pageable memory does.
bool blocksUntilCopied(const Draft& draft, NodeId node, TimeRange call);

/// Finds the threads' events that the device's ops are copies of. False if they are not.
bool placeOnThreads(Draft& draft, DeviceId device);

}  // namespace ridgeline::replay
