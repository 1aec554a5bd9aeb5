#pragma once

#include <cmath>

#include "model/metrics/RoofFit.h"

namespace ridgeline {

/// Ops of one row. Only ops whose cost is known add work and `costed` time, so that rates are not diluted.
struct RoofPoint {
    OpId heaviest{};
    Picoseconds time = 0;
    Picoseconds costed = 0;
    std::optional<double> flops;
    std::optional<double> bytes;
    PerMemoryPath traffic;
    std::optional<double> idealSeconds;
    std::optional<double> peakFlops;  ///< of the heaviest op
    double computeBoundSeconds = 0;
    PerMemoryPath tightSeconds;  ///< how much time each memory is the tightest for

    void add(const OpTotal& total, const RoofFit& fit) {
        if (total.op == heaviest) peakFlops = fit.peakFlops;
        costed += total.unclipped;
        addKnown(flops, total.flops);
        addKnown(bytes, total.bytes);
        addKnown(idealSeconds, fit.idealSeconds);
        for (const MemoryPath path : kMemoryPaths) traffic[path] += fit.traffic[path];
        tightSeconds[fit.tightestMemory] += toSeconds(total.unclipped + 1);
        if (fit.isComputeBound) computeBoundSeconds += fit.idealSeconds.value_or(0);
    }
    std::optional<double> roofPercent() const {
        return idealSeconds ? percentOf(*idealSeconds, toSeconds(costed)) : std::nullopt;
    }
    std::optional<Picoseconds> saving() const {
        if (!idealSeconds) return std::nullopt;
        const double ideal =
            std::min(*idealSeconds * static_cast<double>(kSecond), static_cast<double>(costed));
        return std::max<Picoseconds>(0, costed - std::llround(ideal));
    }

    MemoryPath memory() const {
        return *std::ranges::max_element(kMemoryPaths, {},
                                         [this](MemoryPath path) { return tightSeconds[path]; });
    }
    std::optional<double> tightTraffic() const {
        return bytes ? std::optional(traffic[memory()]) : std::nullopt;
    }
    /// Its place on the chart: FLOPs per byte of that memory, and per second.
    std::optional<double> intensity() const { return over(flops, tightTraffic()); }
    std::optional<double> flopsPerSecond() const { return over(flops, toSeconds(costed)); }
};

struct Roofline {
    std::vector<RoofPoint> points;  ///< the largest possible saving first
    Picoseconds time = 0;
    Picoseconds uncosted = 0;
    std::vector<Peaks> peaks;
    std::vector<Note> notes;
};

/// A point for each op, or for each group of the query's options.
Roofline rooflineIn(const Query& query, std::span<const DeviceWindow> all);

}  // namespace ridgeline
