#include "model/metrics/Roofline.h"

#include <absl/container/flat_hash_map.h>

#include "model/base/Parallel.h"
#include "model/base/ParallelSort.h"
#include "model/metrics/Needs.h"

namespace ridgeline {
namespace {

void addRooflineNotes(const Trace& trace, Roofline& roofline) {
    if (roofline.points.empty()) return;
    if (const Peaks& first = roofline.peaks.front(); first.flopsPerSecond && !first.known()) {
        roofline.notes.push_back(
            Note("unknown_hardware", msg("The capture does not tell the memory's bandwidth, so ops have no "
                                         "roof. Choose the hardware, or give a hardware file.")));
    } else if (!std::ranges::all_of(roofline.peaks, &Peaks::known) || first.hasUnknownTensorCores) {
        roofline.notes.push_back(
            Note("unknown_hardware", msg("The peak rates of some devices are unknown, so their ops have no "
                                         "roof. Choose the hardware, or give a hardware file.")));
    } else if (roofline.peaks.size() > 1) {
        roofline.notes.push_back(
            Note("mixed_hardware", msg("The devices differ. Each op is held against its own device's peaks; "
                                       "the peaks shown are the first device's.")));
    }
    // The exact share is always among the figures; a note is for a share that could change a conclusion.
    if (roofline.uncosted > roofline.time / 200) {
        roofline.notes.push_back(Note(
            "missing_costs",
            msg("Communication and waits aside, {0} of the op time lacks FLOPs, bytes or both, and is "
                "not on the roofline. {1} You can give the costs yourself, in the inspector or a costs file.",
                formatShare(roofline.uncosted, roofline.time), remedyFor(trace, Need::Costs))));
    }
    const auto over = std::ranges::count_if(
        roofline.points, [](const RoofPoint& point) { return point.roofPercent() > kOverRoofPercent; });
    if (over > 0) {
        roofline.notes.push_back(
            Note("over_roof",
                 msg("Rows above the roof: {0}. Their FLOPs or bytes are overstated, the data came from a "
                     "cache, or the peaks ({1}) are too low. Choose other hardware, or give the op's costs.",
                     over, roofline.peaks.front().describe())));
    }
}

/// Sorts their keys, since a point is large and its saving takes work.
std::vector<RoofPoint> rankedPoints(const std::vector<RoofPoint>& points) {
    std::vector<std::tuple<std::optional<Picoseconds>, Picoseconds, std::ptrdiff_t>> ranks;
    ranks.reserve(points.size());
    for (const RoofPoint& point : points) ranks.emplace_back(point.saving(), point.time, -std::ssize(ranks));
    parallelSort(std::span(ranks), std::greater());
    return parallelMap(ranks, [&](const auto& rank) { return points[-std::get<2>(rank)]; });
}

bool countsInPoint(const OpTotal& total, const RoofFit& fit, const Peaks& peaks, bool isGrouped) {
    if (!isGrouped) return total.flops || total.bytes;
    const bool lacksItsPeak = peaks.known() && !fit.peakFlops;
    return total.flops && total.bytes && !lacksItsPeak;
}

}  // namespace

Roofline rooflineIn(const Query& query, std::span<const DeviceWindow> all) {
    const Grouping by = query.options.groupBy;
    const bool isGrouped = by != Grouping::Op;
    Roofline result;
    std::vector<OpTotal> twoClocks;
    Picoseconds bounded = 0;
    absl::flat_hash_map<std::pair<OpId, std::string_view>, std::size_t> byKey;
    const auto keyOf = [&](OpId id, const Op& op) {
        return isGrouped ? std::pair(OpId{}, by == Grouping::Scope ? op.scope : op.name)
                         : std::pair(id, std::string_view());
    };
    const std::vector<std::vector<DeviceWindow>> alike = byHardware(query, all);
    const bool sharesPoints = isGrouped || alike.size() > 1;
    const auto pointOf = [&](OpId id, const Op& op) -> RoofPoint& {
        const std::size_t next = result.points.size();
        const std::size_t place = sharesPoints ? byKey.try_emplace(keyOf(id, op), next).first->second : next;
        return place == next ? result.points.emplace_back(RoofPoint{id}) : result.points[place];
    };
    for (const std::vector<DeviceWindow>& windows : alike) {
        const Peaks& peaks = result.peaks.emplace_back(query.peaksOf(windows.front().device));
        const std::vector<OpTotal> totals = sumOps(query, windows);
        result.points.reserve(totals.size());
        for (const OpTotal& total : totals) {
            const Op& op = query.trace.ops[total.op];
            if (!belongsOnRoofline(op)) continue;
            if (total.byDeviceClock()) twoClocks.push_back(total);
            RoofPoint& point = pointOf(total.op, op);
            point.time += total.unclipped;
            result.time += total.unclipped;
            if (!total.flops || !total.bytes) result.uncosted += total.unclipped;
            if (total.costOrigin == CostOrigin::AtMost) bounded += total.unclipped;
            const RoofFit fit = fitToRoof(query.costOf(op), total, peaks);
            if (countsInPoint(total, fit, peaks, isGrouped)) point.add(total, fit);
        }
    }
    addRooflineNotes(query.trace, result);
    noteCostBounds(percentOf(bounded, result.time), result.notes);
    noteTwoClocks(query.trace, twoClocks, result.notes);
    result.points = rankedPoints(result.points);
    return result;
}

}  // namespace ridgeline
