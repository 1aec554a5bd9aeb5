#pragma once

namespace ridgeline {

/// Lets the process's other threads go before this one, and before those that it starts.
void lowerThreadPriority();

}  // namespace ridgeline
