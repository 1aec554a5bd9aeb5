#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// What a view needs of a capture.
enum class Need : std::uint8_t {
    Nothing,
    Ops,
    Times,
    Steps,
    Scopes,
    Sources,
    Costs,
    Loops,
    Kernels,
    Programs,
    Buffers,
    Allocations,
    HostEvents,
    OwnCode,
    Communication,
    Ranks,
    Hosts,
    Regions,
    Counters,
    Slices,
    SparseCores
};

/// Why a capture has not got it, and how the framework that made the capture would record it.
Message lackOf(const Trace& trace, Need need);

/// That, if the capture has not got it; else empty. Whatever is selected.
Message whatIsLacking(const Query& query, Need need);

/// The second half of lackOf().
Message remedyFor(const Trace& trace, Need need);

}  // namespace ridgeline
