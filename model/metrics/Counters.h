#pragma once

#include "model/metrics/OpTotals.h"
#include "model/metrics/UnitSamples.h"

namespace ridgeline {

/// A device's series or readout in the selection.
struct CounterRow {
    DeviceId device{};
    GroupId group{};
    std::string_view name;
    Unit unit = Unit::Number;
    std::int64_t samples = 0;  ///< a level may have none there, and hold an earlier one's value
    double least = 0;
    double most = 0;
    std::optional<double> mean;
    std::optional<double> total;  ///< none for a level
};

/// Readouts are of the whole capture, and say nothing about a part of it.
inline bool readoutsApply(const Query& query) {
    return !query.selection.limitsTime() && query.selection.ops.empty();
}

/// Each device's series in the windows, and then its readouts if they apply.
std::vector<CounterRow> countersIn(const Query& query, std::span<const DeviceWindow> windows);

/// The mean of the devices' readouts where they apply, or else what their sampled counts give.
UnitUse measuredUseIn(const Query& query, std::span<const DeviceWindow> windows);

/// Of the working ops that pass the filter. Empty if no device has such samples.
std::map<OpId, SampledUse> sampledUseByOp(const Query& query, std::span<const DeviceWindow> windows);

/// Whether it is of a device that has counters or readouts.
inline bool hasCounters(const Trace& trace, const LaneGroup& group) {
    return group.device && !(group.counters.empty() && trace.devices[*group.device].readouts.empty());
}

}  // namespace ridgeline
