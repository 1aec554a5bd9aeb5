#pragma once

#include <vector>

#include "model/store/Events.h"

namespace ridgeline {

/// The time that counts on one device.
struct DeviceWindow {
    DeviceId device{};
    std::vector<TimeRange> ranges;  ///< in order, and apart from one another
    bool isWhole = false;           ///< nothing limits the time

    Picoseconds duration() const {
        Picoseconds total = 0;
        for (const TimeRange range : ranges) total += range.duration();
        return total;
    }
    bool hasOnlyTotals() const { return isWhole && ranges.empty(); }
};

}  // namespace ridgeline
