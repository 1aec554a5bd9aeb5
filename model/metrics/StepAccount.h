#pragma once

#include <cmath>

#include "model/metrics/Budget.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/WholeSteps.h"

namespace ridgeline {

/// An op's part in the budget. Times are picoseconds over all of an account's windows.
struct OpShare {
    OpTotal total;
    RoofFit fit;
    DeviceId device{};  ///< one of those with the peaks that `fit` is for
    double own = 0;     ///< the instants that the budget gives it, shared evenly with like ops beside it
    std::optional<double> ideal;  ///< at the roof; only for compute
};

/// Each op's OpShare::own.
IdVector<OpId, double> ownTimesIn(const Query& query, std::span<const DeviceWindow> windows);

/// Where the mean step's time goes, with no instant counted twice.
struct StepAccount : WholeSteps {
    explicit StepAccount(const Query& query);

    /// A time over all windows as one per step and device.
    Picoseconds mean(double time) const {
        return std::llround(time / static_cast<double>(std::max<std::int64_t>(1, units)));
    }
    Picoseconds meanStep() const { return mean(static_cast<double>(budget.total())); }

    Budget budget;
    std::vector<OpShare> ops;  ///< those that pass the filter
};

}  // namespace ridgeline
