#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// The work of TPUs' SparseCores in some windows, which is in no budget.
struct SparseCoreWork {
    /// Summed over SparseCores.
    struct OpTime {
        OpId op{};
        std::int64_t count = 0;
        Picoseconds total = 0;
        Picoseconds self = 0;
        std::optional<Picoseconds> wait;  ///< the TensorCores' time in the ops that start it and wait for it
        std::optional<EventRef> longest;
    };

    std::vector<OpTime> ops;  ///< longest self time first
    std::int64_t cores = 0;
    Picoseconds busy = 0;    ///< with those ops
    Picoseconds window = 0;  ///< summed over SparseCores too
    std::optional<Picoseconds> wait;
};

SparseCoreWork sparseCoreWorkIn(const Query& query, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
