#pragma once

#include <optional>
#include <vector>

#include "model/formats/pytorch/Calls.h"

namespace ridgeline::pytorch {

/// The steps on the host: a server's iterations, or else the profiler's steps, or else what lies between the
/// optimizer's updates.
struct StepMarkers {
    StepMarkers(const json::TraceFile& file, const Calls& calls);

    std::vector<Step> steps;  ///< by start
    StepOrigin origin = StepOrigin::HostMarker;
    bool hasJobsNumbers = false;
    std::size_t microBatches = 1;
};

/// Gives a device the steps in which its work was launched.
class StepFinder {
public:
    explicit StepFinder(const StepMarkers& markers) : markers_(&markers), work_(markers.steps.size()) {}
    void add(Picoseconds launchedAt, TimeRange work);
    /// With the marker that stepAt() gives for that time.
    void add(const Step* marker, TimeRange work);
    void giveTo(Device& device) const;

private:
    const StepMarkers* markers_;
    std::vector<std::optional<TimeRange>> work_;
};

}  // namespace ridgeline::pytorch
