#pragma once

#include <QPointF>
#include <QString>

#include <map>
#include <vector>

#include "model/table/Table.h"

namespace ridgeline {

/// What the roofline chart draws, picked out of a roofline table. Coordinates are (FLOP per byte, FLOP/s).
struct RooflinePoints {
    struct Point {
        std::size_t row = 0;
        QPointF position;
        QPointF logarithms;  ///< of the position
        double radius = 0;   ///< in pixels; the area follows the time
        std::size_t series = 0;
        bool isOnChip = false;          ///< held against another memory than HBM
        std::optional<QPointF> before;  ///< in a comparison, where it was
    };
    struct Roof {
        std::string name;
        double bytesPerSecond = 0;
        bool isOnChip = false;
    };

    RooflinePoints() = default;
    explicit RooflinePoints(const Table& table);

    std::vector<Point> points;  ///< largest first, so that small ones stay visible
    std::vector<std::optional<std::uint32_t>> pointOfRow;
    std::vector<QPointF>
        extremes;                 ///< the corners of the points with 95% of the time, and of where they were
    std::vector<QString> series;  ///< categories, most time first
    double peakFlops = 0;
    std::vector<Roof> roofs;
    std::map<double, QString> otherPeaks;  ///< the compute roofs of precisions that differ from peakFlops

private:
    void orderColouredSeriesByName();
};

}  // namespace ridgeline
