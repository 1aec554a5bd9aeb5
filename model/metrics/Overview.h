#pragma once

#include "model/metrics/Efficiency.h"
#include "model/metrics/Steps.h"

namespace ridgeline {

/// "4 × TPU v6 Lite".
Message describeDevices(const Trace& trace, const std::vector<DeviceWindow>& windows);

/// The headline figures: of the selected time or, if none is, of the whole steps.
struct Overview {
    explicit Overview(const Query& query);

    std::vector<Note> notes;
    std::vector<DeviceWindow> windows;
    std::vector<OpTotal> totals;
    Budget budget;
    Efficiency efficiency;
    Message hardware;  ///< "4 × TPU v6 Lite"
    std::int64_t devices = 0;
    std::vector<StageTimes> stages;
    std::optional<Picoseconds> step;    ///< none for steps of several stages
    std::optional<Picoseconds> window;  ///< per device
    std::optional<double> busyPercent;
};

}  // namespace ridgeline
