#pragma once

#include "model/base/Task.h"
#include "model/store/Trace.h"

// Collectives between TPU slices, which go through the hosts.

namespace ridgeline::xspace {

/// Only a send's or recv's attributes tell it from a transfer to the host.
void describeInterSlice(std::string_view hloText, Op& op, StringPool& strings);

/// The size of the first group in a send's dcn_collective_info; 0 if that tells none.
std::int64_t slicesIn(std::string_view info);

/// Passes what a start is on to its done, and makes both communication.
void markInterSliceTraffic(Trace& trace);

/// Gives each device its executions of them. The trace must have its details.
void findRendezvous(Trace& trace, const Task& task);

/// Adds to those what the hosts recorded of the network, and links sends to receives. The hosts must still
/// be on their wall clocks.
void linkSlices(Trace& trace, const Task& task);

}  // namespace ridgeline::xspace
