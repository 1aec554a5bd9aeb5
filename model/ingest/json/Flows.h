#pragma once

#include "model/ingest/json/TraceFile.h"

namespace ridgeline::json {

/// A flow's start, step or end.
struct FlowPoint {
    std::uint64_t id = 0;
    Picoseconds time = 0;
    std::uint32_t thread = 0;
    TypeId variant{};
    EventIndex event = kNoEvent;
    char phase = 0;  ///< as in Piece::Event
};

/// Binds each point to an event of its thread, and joins the points of each id. Sorted by where they lead.
BulkVector<Arrow> arrowsOf(BulkVector<FlowPoint> points, std::span<const Thread> threads);

}  // namespace ridgeline::json
