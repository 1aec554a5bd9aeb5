#pragma once

#include "model/metrics/Budget.h"
#include "model/metrics/Efficiency.h"

namespace ridgeline {

/// What is kept of each run of a series, once its events are gone.
struct RunFigures {
    RunFigures() = default;
    explicit RunFigures(const Query& query);

    std::string name;
    Message failure;  ///< if it could not be read
    Message hardware;
    std::int64_t hosts = 0;
    std::int64_t devices = 0;
    std::optional<Picoseconds> step;  ///< the median, as in the overview
    Picoseconds spread = 0;           ///< of its steps
    std::optional<Picoseconds> window;
    std::optional<Budget> perStep;
    std::optional<double> busyPercent;
    Efficiency efficiency;
    std::optional<double> peakMemory;
    bool losesData = false;
};

/// The step has another length from a run on.
struct Shift {
    std::size_t run = 0;
    Picoseconds before = 0;  ///< the median of the runs since the last shift
    Picoseconds after = 0;
    std::optional<Part> part;  ///< that has most of it
};

/// In the runs' order. Those without a step, or with lost data, are passed over.
std::vector<Shift> shiftsIn(std::span<const RunFigures> all);

}  // namespace ridgeline
