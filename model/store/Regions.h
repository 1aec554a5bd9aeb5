#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

enum class RegionId : std::uint32_t {};

/// The named regions within TPU kernels, such as a Pallas kernel's scopes. Get it from Trace::derived.
struct Regions {
    struct Region {
        OpId op{};
        std::optional<RegionId> parent;
        std::string_view name;
    };
    struct Execution {
        EventIndex event = 0;
        EventIndex kernel = 0;  ///< on the device's op lane
        RegionId region{};
    };
    struct OfDevice {
        LaneId lane{};
        std::vector<Execution> executions;  ///< by start
    };

    Regions(const Trace& trace, const Task& task);

    /// "ep_run_kernel/softmax".
    std::string pathOf(RegionId id) const;

    IdVector<RegionId, Region> all;  ///< each after its parent
    IdVector<DeviceId, OfDevice> devices;
};

}  // namespace ridgeline
