#pragma once

#include <span>

#include "model/metrics/Budget.h"
#include "model/metrics/Query.h"

namespace ridgeline {

/// The steps that lie wholly in the window.
BulkVector<Step> stepsIn(const Trace& trace, const DeviceWindow& window);

/// The median length of the windows' steps that are not partial, and have a true end.
std::optional<Picoseconds> medianStep(const Trace& trace, std::span<const DeviceWindow> windows);

/// The whole steps of one of a server's stages.
struct StageTimes {
    ServingStage stage{};
    std::int64_t steps = 0;  ///< on the device that has most
    Picoseconds time = 0;    ///< of all, on all devices
    Picoseconds median = 0;
    double requests = 0;                  ///< a mean
    std::optional<double> tokens;         ///< likewise
    std::optional<Picoseconds> perToken;  ///< the median of a step's length over its tokens
};

/// In the stages' order; none unless the steps are a server's.
std::vector<StageTimes> stageTimesIn(const Trace& trace, std::span<const DeviceWindow> windows);

/// A note if the steps of any of these devices were inferred, or joined from micro-batches.
void noteInferredSteps(const Trace& trace, std::span<const DeviceWindow> windows, std::vector<Note>& notes);

/// One step on one device.
struct DeviceStep {
    Step step;
    DeviceId device{};
    Budget budget;
    bool isOutlier = false;
    // Unknown where the device never communicates.
    std::optional<Picoseconds> hidden;
    std::optional<Picoseconds> waiting;
    std::optional<Picoseconds> othersWaited;
};

struct StepTimes {
    std::vector<DeviceStep> steps;  ///< by number
    std::vector<Picoseconds>
        whole;  ///< the lengths that medianStep() is of; none if they are of several stages
    std::vector<StageTimes> stages;
    std::vector<Note> notes;
};

/// `onlySlowest` gives each step on its slowest device, without its communication. Of thousands, the longest
/// then stands for its neighbours.
StepTimes stepTimesOf(const Query& query, bool onlySlowest);

}  // namespace ridgeline
