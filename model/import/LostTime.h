#pragma once

#include "model/trace/Trace.h"

namespace ridgeline {

/// Marks as unrecorded the time that is missing for a known reason: damage to a file, or what an excerpt
/// leaves out. Adds the notes on all unrecorded and untimed work. The devices' windows must be known.
void accountForLostTime(Trace& trace);

}  // namespace ridgeline
