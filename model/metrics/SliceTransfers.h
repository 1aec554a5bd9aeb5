#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// A rendezvous between TPU slices. Times are summed over its whole executions that start in the windows.
struct SliceTransfer {
    /// What would bring one execution's bytes across within its mean slack.
    std::optional<double> requiredRate() const;

    OpId op{};
    std::int64_t count = 0;
    Picoseconds slack = 0;
    Picoseconds stall = 0;
    Picoseconds observed = 0;
    std::optional<double> receivedBytes;
    std::optional<double> networkBytes;  ///< of one execution
    std::optional<Rendezvous::Message> slowest;
};

/// Those that pass the filter, with the longest stall first.
std::vector<SliceTransfer> sliceTransfersIn(const Query& query, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
