#pragma once

#include <optional>

#include "model/metrics/OpTotals.h"

namespace ridgeline {

/// A share of the roof above this is more than rounding.
inline constexpr double kOverRoofPercent = 100.5;

/// An op's work and the least time that a device needs for it.
struct RoofFit {
    PerMemoryPath traffic;
    MemoryPath tightestMemory = MemoryPath::Hbm;  ///< the one whose traffic takes longest
    std::optional<double> idealSeconds;           ///< unknown unless FLOPs, bytes and peaks all are known
    std::optional<double> peakFlops;              ///< at the op's precision
    bool isComputeBound = false;
};

RoofFit fitToRoof(const Cost& cost, const OpTotal& total, const Peaks& peaks);

/// The work of some ops that belong on a roofline, in as much of their time as counts.
struct RoofWork {
    Picoseconds time = 0;
    Picoseconds withFlops = 0;  ///< the part of it that `flops` is of
    Picoseconds withRoof = 0;   ///< and `idealSeconds`
    double flops = 0;
    double idealSeconds = 0;

    void add(const RoofWork& other) {
        *this = {time + other.time, withFlops + other.withFlops, withRoof + other.withRoof,
                 flops + other.flops, idealSeconds + other.idealSeconds};
    }
    // Where over a quarter of the time lacks costs, the rest may not stand for it.
    std::optional<double> flopsPerSecond() const {
        return withFlops > 0 && withFlops >= time - (time / 4) ? std::optional(flops / toSeconds(withFlops))
                                                               : std::nullopt;
    }
    std::optional<double> roofPercent() const {
        return withRoof >= time - (time / 4) ? percentOf(idealSeconds, toSeconds(withRoof)) : std::nullopt;
    }
};

/// What holds an op back.
enum class Limit : std::uint8_t {
    Unknown,
    Memory,
    Arithmetic,
    Neither  ///< it runs at under a third of its roof
};
Limit limitOf(const RoofFit& fit, const OpTotal& total);

/// The limit on over half of the compute ops' time, if one is and the devices are alike.
Limit mainLimitOf(const Query& query, std::span<const OpTotal> totals);

/// Of each total. Where devices differ, no time at the roof is known.
std::vector<RoofWork> roofWorkOf(const Query& query, std::span<const OpTotal> totals);

/// Whether the op's time is spent on its own FLOPs and bytes. It is not for a loop, a wait or a collective.
bool belongsOnRoofline(const Op& op);

/// Devices with the same peaks, in order of first appearance.
std::vector<std::vector<DeviceWindow>> byHardware(const Query& query, std::span<const DeviceWindow> windows);

/// For several ops together: "compute" if those that it binds have half of the ideal time, or else "memory".
const char* boundOf(double computeBoundSeconds, double idealSeconds);

/// A note if a share of the time that matters has costs that are only upper bounds.
void noteCostBounds(std::optional<double> percent, std::vector<Note>& notes);

}  // namespace ridgeline
