#include "model/metrics/RoofFit.h"

#include <algorithm>

#include "model/base/Units.h"

namespace ridgeline {

RoofFit fitToRoof(const Cost& cost, const OpTotal& total, const Peaks& peaks) {
    RoofFit fit;
    const auto executions = static_cast<double>(total.count);
    for (const MemoryPath path : kMemoryPaths) fit.traffic[path] = cost.traffic[path] * executions;
    // Bytes that the capture does not assign to a memory count as HBM's.
    const bool isSplit = cost.traffic != PerMemoryPath();
    fit.traffic[MemoryPath::Hbm] +=
        total.bytes.value_or(0) - (isSplit && total.bytes ? cost.bytes.value_or(0) * executions : 0);

    double memorySeconds = 0;
    for (const MemoryPath path : kMemoryPaths) {
        const double peak = peaks.bytesPerSecond[path];
        if (peak > 0 && fit.traffic[path] / peak > memorySeconds) {
            memorySeconds = fit.traffic[path] / peak;
            fit.tightestMemory = path;
        }
    }
    fit.peakFlops = peaks.flopsFor(cost.precision);
    if (!total.flops || !total.bytes || !peaks.known() || !fit.peakFlops) return fit;
    const double computeSeconds = *total.flops / *fit.peakFlops;
    fit.idealSeconds = std::max(computeSeconds, memorySeconds);
    fit.isComputeBound = computeSeconds >= memorySeconds;
    return fit;
}

std::vector<std::vector<DeviceWindow>> byHardware(const Query& query, std::span<const DeviceWindow> windows) {
    std::vector<std::vector<DeviceWindow>> groups;
    for (const DeviceWindow& window : windows) {
        const auto alike = std::ranges::find_if(groups, [&](const std::vector<DeviceWindow>& group) {
            return query.peaksOf(group.front().device) == query.peaksOf(window.device);
        });
        (alike == groups.end() ? groups.emplace_back() : *alike).push_back(window);
    }
    return groups;
}

bool belongsOnRoofline(const Op& op) {
    return op.role == OpRole::Work && (op.kind == Kind::Compute || op.kind == Kind::DataMovement);
}

const char* boundOf(double computeBoundSeconds, double idealSeconds) {
    return 2 * computeBoundSeconds >= idealSeconds ? "compute" : "memory";
}

void noteCostBounds(std::optional<double> percent, std::vector<Note>& notes) {
    if (!(percent > 1)) return;
    notes.push_back(
        Note("cost_bounds",
             msg("For {0} of the op time the FLOPs and bytes are upper bounds, since the capture does not "
                 "tell padding or unread parts from work. Those ops may be further from the roof.",
                 formatQuantity(*percent, Unit::Percent))));
}

namespace {

/// Unknown ones where the selected devices differ.
Peaks commonPeaksOf(const Query& query) {
    const std::vector<std::vector<DeviceWindow>> alike = byHardware(query, query.windows());
    return alike.size() == 1 ? query.peaksOf(alike.front().front().device) : Peaks();
}

}  // namespace

Limit limitOf(const RoofFit& fit, const OpTotal& total) {
    if (!(fit.idealSeconds > 0)) return Limit::Unknown;
    if (3 * *fit.idealSeconds < toSeconds(total.unclipped)) return Limit::Neither;
    return fit.isComputeBound ? Limit::Arithmetic : Limit::Memory;
}

Limit mainLimitOf(const Query& query, std::span<const OpTotal> totals) {
    const Peaks peaks = commonPeaksOf(query);
    std::map<Limit, Picoseconds> times;
    Picoseconds all = 0;
    for (const OpTotal& total : totals) {
        const Op& op = query.trace.ops[total.op];
        if (op.kind != Kind::Compute) continue;
        times[limitOf(fitToRoof(query.costOf(op), total, peaks), total)] += total.self;
        all += total.self;
    }
    const auto main =
        std::ranges::find_if(times, [all](const auto& entry) { return entry.second > all / 2; });
    return main == times.end() ? Limit::Unknown : main->first;
}

std::vector<RoofWork> roofWorkOf(const Query& query, std::span<const OpTotal> totals) {
    const Peaks peaks = commonPeaksOf(query);
    return parallelMap(totals, [&](const OpTotal& total) {
        const Op& op = query.trace.ops[total.op];
        if (!belongsOnRoofline(op) || total.unclipped <= 0) return RoofWork();
        const double part = static_cast<double>(total.self) / static_cast<double>(total.unclipped);
        const std::optional<double> ideal = fitToRoof(query.costOf(op), total, peaks).idealSeconds;
        return RoofWork{total.self, total.flops ? total.self : 0, ideal ? total.self : 0,
                        part * total.flops.value_or(0), part * ideal.value_or(0)};
    });
}

}  // namespace ridgeline
