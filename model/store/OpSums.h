#pragma once

#include <algorithm>
#include <limits>

#include "model/store/Events.h"

namespace ridgeline {

/// Work that events report on top of their op's cost.
struct ExtraWork {
    double amount = 0;
    std::int64_t executions = 0;

    void add(ExtraWork other) {
        amount += other.amount;
        executions += other.executions;
    }
};

/// One op's executions, in a form that can be added up in any order.
struct OpSums {
    std::int64_t count = 0;
    Picoseconds total = 0;
    Picoseconds covered = 0;  ///< by children
    Picoseconds unclipped = 0;
    Picoseconds deviceClockExtra = 0;
    Picoseconds shortest = std::numeric_limits<Picoseconds>::max();
    Picoseconds longest = -1;
    ExtraWork flops;
    ExtraWork bytes;
    bool hasStrays = false;  ///< some kernels could not be put with their executions

    void addExecution(Picoseconds duration) {
        ++count;
        unclipped += duration;
        shortest = std::min(shortest, duration);
        longest = std::max(longest, duration);
    }
    void add(const OpSums& other) {
        count += other.count;
        total += other.total;
        covered += other.covered;
        unclipped += other.unclipped;
        deviceClockExtra += other.deviceClockExtra;
        shortest = std::min(shortest, other.shortest);
        longest = std::max(longest, other.longest);
        flops.add(other.flops);
        bytes.add(other.bytes);
        hasStrays |= other.hasStrays;
    }
};
}  // namespace ridgeline
