#include "model/compare/Trend.h"

#include <cmath>

#include "model/base/Statistics.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/metrics/Overview.h"
#include "model/metrics/WholeSteps.h"

namespace ridgeline {
namespace {

/// Where to cut `logs` in two so that the halves' means differ most, if that is beyond the noise.
std::optional<std::size_t> bestCut(std::span<const double> logs, double noise) {
    constexpr double kSure = 4;
    constexpr double kLeastChange = 0.02;
    const double all = std::accumulate(logs.begin(), logs.end(), 0.0);
    std::optional<std::size_t> best;
    double most = kSure * noise;
    double left = 0;
    for (std::size_t cut = 1; cut < logs.size(); ++cut) {
        left += logs[cut - 1];
        const auto [before, after] =
            std::pair(static_cast<double>(cut), static_cast<double>(logs.size() - cut));
        const double change = std::abs(((all - left) / after) - (left / before));
        const double score = change / std::sqrt((1 / before) + (1 / after));
        // A change begins between two runs. A slow drift has no such place.
        if (change > kLeastChange && score > most && std::abs(logs[cut] - logs[cut - 1]) > change / 3)
            std::tie(best, most) = std::pair(cut, score);
    }
    return best;
}

/// Relative. A long series shows it from run to run; a short one only within its runs.
double noiseOf(std::span<const RunFigures* const> runs, std::span<const double> logs) {
    constexpr std::size_t kLongSeries = 6;
    constexpr double kLeast = 0.004;
    std::vector<double> sizes;
    for (std::size_t run = runs.size() < kLongSeries ? 0 : 1; run < runs.size(); ++run)
        sizes.push_back(runs.size() < kLongSeries ? static_cast<double>(runs[run]->spread) /
                                                        static_cast<double>(runs[run]->step.value_or(1))
                                                  : std::abs(logs[run] - logs[run - 1]));
    std::ranges::sort(sizes);
    return std::max(kLeast, sizes[(sizes.size() - 1) / 2]);
}

}  // namespace

RunFigures::RunFigures(const Query& query)
    : name(query.trace.name),
      hosts(std::ssize(query.trace.hosts)),
      losesData(std::ranges::any_of(query.trace.notes, &Note::losesData)) {
    const Overview overview(query);
    hardware = overview.hardware;
    devices = overview.devices;
    step = overview.step;
    window = overview.window;
    busyPercent = overview.busyPercent;
    efficiency = overview.efficiency;
    if (const WholeSteps whole(query); !whole.steps.empty()) {
        std::vector<Picoseconds> lengths;
        for (const Step& each : whole.steps.front()) lengths.push_back(each.range.duration());
        spread = spreadOf(lengths).value_or(0);
        Budget& budget = perStep.emplace(totalBudget(query, whole.windows));
        for (const Part part : kParts) budget[part] /= whole.units;
    }
    const std::vector<HeapPeak> peaks = heapPeaksOf(query);
    peakMemory = !peaks.empty() && !peaks.front().allocator->isOnHost ? peaks.front().state.inUse()
                                                                      : plannedPeakOf(query);
}

std::vector<Shift> shiftsIn(std::span<const RunFigures> all) {
    std::vector<const RunFigures*> runs;
    std::vector<double> logs;
    for (const RunFigures& run : all) {
        if (!run.step || *run.step <= 0 || run.losesData) continue;
        runs.push_back(&run);
        logs.push_back(std::log(static_cast<double>(*run.step)));
    }
    if (runs.size() < 2) return {};
    const double noise = noiseOf(runs, logs);
    std::vector<std::size_t> cuts{0, runs.size()};
    for (std::size_t next = 1; next < cuts.size();) {
        const std::optional<std::size_t> cut =
            bestCut(std::span(logs).subspan(cuts[next - 1], cuts[next] - cuts[next - 1]), noise);
        if (cut) cuts.insert(cuts.begin() + static_cast<std::ptrdiff_t>(next), cuts[next - 1] + *cut);
        next += cut ? 0 : 1;
    }
    std::vector<Shift> shifts;
    for (std::size_t next = 1; next + 1 < cuts.size(); ++next) {
        const auto middleOf = [&](std::size_t stretch, const auto& timeOf) {
            std::vector<Picoseconds> times;
            for (std::size_t run = cuts[stretch]; run < cuts[stretch + 1]; ++run)
                times.push_back(timeOf(*runs[run]));
            return medianOf(times).value_or(0);
        };
        const auto stepOf = [](const RunFigures& run) { return run.step.value_or(0); };
        Shift& shift = shifts.emplace_back(Shift{static_cast<std::size_t>(runs[cuts[next]] - all.data()),
                                                 middleOf(next - 1, stepOf), middleOf(next, stepOf)});
        double most = 0.5;
        for (const Part part : kParts) {
            const auto timeOf = [part](const RunFigures& run) {
                return run.perStep.value_or(Budget())[part];
            };
            const double share = static_cast<double>(middleOf(next, timeOf) - middleOf(next - 1, timeOf)) /
                                 static_cast<double>(shift.after - shift.before);
            if (share > most) std::tie(shift.part, most) = std::pair(part, share);
        }
    }
    std::erase_if(
        shifts, [](const Shift& shift) { return std::abs(shift.after - shift.before) < shift.before / 50; });
    return shifts;
}

}  // namespace ridgeline
