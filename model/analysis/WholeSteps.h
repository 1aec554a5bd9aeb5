#pragma once

#include "model/analysis/Analysis.h"

namespace ridgeline {

/// The time that means per step are taken over. Without whole steps, a device's selected time stands for one.
struct WholeSteps {
    explicit WholeSteps(const Query& query);

    /// "2 devices".
    std::string describeDevices() const;
    /// "5 steps on 2 devices". There must be some.
    std::string describeSteps() const;

    std::vector<DeviceWindow> windows;
    std::vector<std::vector<Step>> steps;  ///< of each window, each with the wait for the next
    std::int64_t units = 0;                ///< steps on all devices
    std::vector<Note> notes;
};

}  // namespace ridgeline
