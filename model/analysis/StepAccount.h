#pragma once

#include <cmath>

#include "model/analysis/Budget.h"
#include "model/analysis/Roofline.h"

namespace ridgeline {

/// An op's part in the budget. Times are picoseconds over all of an account's windows.
struct OpShare {
    OpTotal total;
    RoofFit fit;
    DeviceId device{};  ///< one of those with the peaks that `fit` is for
    double own = 0;     ///< the instants that the budget gives it, shared evenly with like ops beside it
    std::optional<double> ideal;  ///< at the roof; only for compute
};

/// Where the mean step's time goes, with no instant counted twice. Without whole steps, a device's selected
/// time stands for one.
struct StepAccount {
    explicit StepAccount(const Query& query);

    /// A time over all windows as one per step and device.
    Picoseconds mean(double time) const {
        return std::llround(time / static_cast<double>(std::max<std::int64_t>(1, units)));
    }
    /// "5 steps on 2 devices".
    std::string describe() const;

    std::vector<DeviceWindow> windows;     ///< the whole steps
    std::vector<std::vector<Step>> steps;  ///< of each window, each with the wait for the next
    std::int64_t units = 0;
    Budget budget;
    std::vector<OpShare> ops;  ///< those that pass the filter
    std::vector<Note> notes;
};

}  // namespace ridgeline
