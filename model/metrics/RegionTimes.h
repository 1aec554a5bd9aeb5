#pragma once

#include "model/metrics/UnitSamples.h"
#include "model/store/Regions.h"

namespace ridgeline {

/// Summed over devices, and clipped to the windows.
struct RegionTime {
    RegionId id{};
    std::uint32_t depth = 0;
    std::int64_t count = 0;
    Picoseconds total = 0;
    Picoseconds self = 0;
    std::optional<EventRef> longest;
    SampledUse use;
};

struct KernelRegions {
    OpId op{};
    Picoseconds time = 0;             ///< of the kernel
    Picoseconds waiting = 0;          ///< in its pipeline, for copies that were not hidden
    std::vector<RegionTime> regions;  ///< depth first, with the longest child first
};

/// The kernels that pass the filter and have regions, longest first.
std::vector<KernelRegions> regionsIn(const Query& query, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
