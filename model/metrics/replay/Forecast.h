#pragma once

#include "model/metrics/replay/CriticalPath.h"

namespace ridgeline::replay {

/// What each span of a graph would take after some changes.
struct Forecast {
    Forecast(const Query& query, const Graph& graph, const Changes& changes);

    std::vector<Picoseconds> lengths;
    /// The same if what was guessed is wrong. Equal where nothing was.
    std::vector<Picoseconds> otherwise;
    Message doubt;       ///< why the two differ
    Message bottleneck;  ///< what most of the path is afterwards
    bool isHostBound = false;
    bool missesCalls = false;  ///< a scaled host function is on none of the threads that are replayed
};

/// What the capture lacks for a replay, and why there is nothing to replay if there is not.
void noteLimits(const Query& query, std::span<const Span> spans, std::vector<Note>& notes);

/// A box on the timeline of one span, from the span's start.
struct Box {
    LaneId lane{};
    TimeRange range;
    /// None for a thread's own work. Of several that are too small to tell apart, the longest.
    std::optional<OpId> op;
    bool isPredicted = false;
    bool isWaiting = false;  ///< in a collective, for another device
};

struct Timelines {
    std::vector<Box> boxes;  ///< of the span's device and its host, as measured and then as predicted
    Picoseconds predicted = 0;
};

Timelines timelinesOf(const Query& query, const Graph& graph, const Changes& changes, std::size_t span);

}  // namespace ridgeline::replay
