#pragma once

#include <optional>
#include <vector>

#include "model/base/Coverage.h"
#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

inline constexpr std::string_view kMarkersLane = "XLA TraceMe";
inline constexpr std::string_view kBarrierEvent = "barrier-cores";

/// Where TPU cores wait for each other or for a sync flag. Get it from Trace::derived.
struct Barriers {
    struct Wait {
        TimeRange range;
        /// Its place in `meetings`, if other cores left a barrier with it.
        std::optional<std::uint32_t> meeting;
        Picoseconds forLast = 0;       ///< the part in which the last core had not come
        Picoseconds othersWaited = 0;  ///< for this core, if it was the last
    };
    struct Meeting {
        std::vector<std::pair<DeviceId, TimeRange>> members;  ///< the longest wait first
        std::optional<DeviceId> last;  ///< none if all waited, for a core that is not captured
    };
    struct OfDevice {
        std::vector<Wait> waits;  ///< in order and apart
        Coverage atBarrier;
        Coverage onSyncFlag;
    };

    Barriers(const Trace& trace, const Task& task);

    /// The core that the device waited for at the barrier that takes most of `range`.
    std::optional<DeviceId> awaitedIn(DeviceId device, TimeRange range) const;

    IdVector<DeviceId, OfDevice> devices;
    std::vector<Meeting> meetings;
};

}  // namespace ridgeline
