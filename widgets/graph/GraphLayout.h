#pragma once

#include <QPainterPath>

#include <vector>

#include "model/table/Table.h"

namespace ridgeline {

/// Where the rows of a graph table go, with data flowing from left to right.
struct GraphLayout {
    static constexpr QSizeF kNodeSize{172, 58};

    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        QPainterPath path;
        QPointF tip;
    };

    /// By Graphviz, on any thread. Throws std::runtime_error if that cannot run.
    static GraphLayout of(const Table& graph);

    std::vector<QRectF> nodes;
    std::vector<Edge> edges;
    QRectF bounds;
};

}  // namespace ridgeline
