#pragma once

#include <vector>

#include "model/metrics/Budget.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/WholeSteps.h"

namespace ridgeline {

/// A time per whole step and device.
struct Mean {
    Picoseconds time = 0;
    std::vector<double> samples;  ///< the same in each of some steps; empty for all zeros

    void add(const Mean& other);
};

struct OpMean {
    OpTotal total;  ///< over all the steps and devices
    Mean self;
    Picoseconds firstStart = 0;  ///< only for its order
};

/// One run of a comparison, reduced to its mean step. Without whole steps, a device's window stands for one.
struct RunMeans {
    RunMeans(const Query& of, Waits waits);

    double perStep(double total) const { return total / static_cast<double>(units); }
    double runsPerStep(const OpMean& op) const { return perStep(static_cast<double>(op.total.count)); }
    /// "before: 5 steps on 2 devices".
    Message describe() const { return compose("{0}: {1}", query.trace.name, basis); }
    bool hasOnlyTotals() const { return std::ranges::all_of(whole.windows, &DeviceWindow::hasOnlyTotals); }

    Query query;
    WholeSteps whole;
    Message basis;  ///< "5 steps on 2 devices"
    std::int64_t steps = 0;
    std::int64_t units = 0;  ///< steps on all devices; 0 if there is nothing to compare
    std::size_t sampledSteps = 0;
    Budget budget;  ///< over all of them

    /// The rest add up to `step` exactly. `overlap` takes back what ops that run side by side count twice.
    Mean step;
    std::vector<OpMean> ops;  ///< all, whatever the filter
    Mean idle;
    Mean unrecorded;
    Mean overlap;

    std::optional<double> plannedPeak;  ///< bytes, of the largest program and of the fullest allocator
    std::optional<double> allocatedPeak;

    std::vector<Note> notes;
};

/// How far two means may differ by chance, at 95% by Welch's t. None with fewer than two steps on a side.
std::optional<double> noiseBetween(const Mean& a, std::size_t stepsA, const Mean& b, std::size_t stepsB);

using StepWindows = std::map<std::int64_t, std::vector<DeviceWindow>>;

/// The steps that the noise is told from, by number.
StepWindows sampledStepsOf(const WholeSteps& whole);

/// By their first starts.
std::vector<OpId> orderOfOps(const Query& query, const DeviceWindow& window);

}  // namespace ridgeline
