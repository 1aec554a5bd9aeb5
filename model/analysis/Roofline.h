#pragma once

#include <optional>

#include "model/analysis/OpTotals.h"

namespace ridgeline {

/// An op's work and the least time that a device needs for it.
struct RoofFit {
    PerMemoryPath traffic;
    MemoryPath tightestMemory = MemoryPath::Hbm;  ///< the one whose traffic takes longest
    std::optional<double> idealSeconds;           ///< unknown unless FLOPs, bytes and peaks all are known
    std::optional<double> peakFlops;              ///< at the op's precision
    bool isComputeBound = false;
};

RoofFit fitToRoof(const Cost& cost, const OpTotal& total, const Peaks& peaks);

/// Whether the op's time is spent on its own FLOPs and bytes. It is not for a loop, a wait or a collective.
bool belongsOnRoofline(const Op& op);

/// Devices with the same peaks, in order of first appearance.
std::vector<std::vector<DeviceWindow>> byHardware(const Query& query, std::span<const DeviceWindow> windows);

/// The figure that holds the peak of a memory path.
std::string_view peakFigureKey(MemoryPath path);

/// A row per op or per scope, with the largest possible saving first.
Table rooflineTable(const Query& query);

/// The same for other windows than the selection's.
Table rooflineIn(const Query& query, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
