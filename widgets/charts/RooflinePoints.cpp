#include "widgets/charts/RooflinePoints.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "model/views/Views.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

RooflinePoints::RooflinePoints(const Table& table)
    : peakFlops(numberIn(table.figure("peak_flops_per_s")).value_or(0)) {
    for (const MemoryPath path : kMemoryPaths) {
        const double peak = numberIn(table.figure(peakFigureKey(path))).value_or(0);
        if (peak > 0 && peakFlops > 0)
            roofs.push_back({std::string(memoryPathName(path)), peak, path != MemoryPath::Hbm});
    }

    if (table.rows.empty()) return;
    Cell room;
    const auto numbersIn = [&](std::string_view key) {
        return [&, column = table.columnIndex(key)](std::size_t row) {
            return numberIn(table.cellAt(row, column, room)).value_or(0);
        };
    };
    const auto intensityOf = numbersIn("memory_intensity_flops_per_byte");
    const auto rateOf = numbersIn("flops_per_s");
    const auto peakOf = numbersIn("peak_flops_per_s");
    const auto timeOf = numbersIn("self_ps");
    const std::size_t memory = table.columnIndex("memory");
    const bool isComparison = table.hasColumn("a_flops_per_s");
    points.reserve(table.rows.size());
    std::map<double, std::size_t> lastAtPeak;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const QPointF position(intensityOf(row), rateOf(row));
        if (position.x() <= 0 || position.y() <= 0) continue;
        if (const double peak = peakOf(row); peak > 0 && peak != peakFlops) lastAtPeak[peak] = row;
        points.push_back({row,
                          position,
                          {std::log(position.x()), std::log(position.y())},
                          std::sqrt(timeOf(row)),
                          0,
                          textIn(table.cellAt(row, memory, room)) != memoryPathName(MemoryPath::Hbm)});
        if (!isComparison) continue;
        const QPointF before(numbersIn("a_intensity_flops_per_byte")(row), numbersIn("a_flops_per_s")(row));
        if (before.x() > 0 && before.y() > 0) points.back().before = before;
    }
    for (const auto& [peak, row] : lastAtPeak)
        otherPeaks[peak] = toQString(textIn(table.cell(row, "precision")));
    pointOfRow.resize(table.rows.size());
    if (points.empty()) return;
    std::ranges::sort(points, std::greater(), &Point::radius);

    constexpr double kLargestRadius = 15;
    constexpr double kSmallestRadius = 3.5;
    const double scale = kLargestRadius / std::max(points.front().radius, 1.0);
    std::map<std::string, std::size_t> seriesByName;
    const std::size_t categories = table.columnIndex("category");
    QPointF low = points.front().position;
    QPointF high = low;
    // The axes fit the largest points, which have nearly all of the time.
    double unfitted = 0;
    for (const Point& point : points) unfitted += 0.95 * point.radius * point.radius;
    for (Point& point : points) {
        const bool isFitted = std::exchange(unfitted, unfitted - (point.radius * point.radius)) > 0;
        pointOfRow[point.row] = static_cast<std::uint32_t>(&point - points.data());
        point.radius = std::max(kSmallestRadius, point.radius * scale);
        const Cell& category = table.cellAt(point.row, categories, room);
        point.series = seriesByName.try_emplace(std::string(textIn(category)), series.size()).first->second;
        if (point.series == series.size()) series.push_back(labelText(formatCell(category, Unit::Text)));
        if (!isFitted) continue;
        for (const QPointF place : {point.position, point.before.value_or(point.position)}) {
            low = {std::min(low.x(), place.x()), std::min(low.y(), place.y())};
            high = {std::max(high.x(), place.x()), std::max(high.y(), place.y())};
        }
    }
    extremes = {low, high};
    if (isComparison) orderColouredSeriesByName();
}

// The ranking may differ between two runs, and swapping them must not swap colours.
void RooflinePoints::orderColouredSeriesByName() {
    const std::vector<QString> ranked = series;
    std::ranges::sort(std::span(series).first(std::min(series.size(), Theme::kSeriesColors)));
    for (Point& point : points)
        point.series = std::ranges::find(series, ranked[point.series]) - series.begin();
}

}  // namespace ridgeline
