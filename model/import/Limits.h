#pragma once

#include "model/trace/Trace.h"

namespace ridgeline {

/// Throws OverLimit for a trace on which analyses would take for ever, or overflow.
void requireWithinLimits(const Trace& trace);

}  // namespace ridgeline
