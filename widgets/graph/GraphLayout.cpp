#include "widgets/graph/GraphLayout.h"

#include <graphviz/gvc.h>

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

constexpr double kPointsPerInch = 72;

/// Graphviz gets only numbers and sizes, and never a capture's text.
std::string dotTextOf(std::size_t nodes, const std::vector<GraphLayout::Edge>& edges) {
    std::string text = fmt::format(
        "digraph {{ rankdir=LR; nodesep=0.16; ranksep=0.5; edge [arrowsize=0.7]; node [shape=box, "
        "fixedsize=true, label=\"\", width={}, height={}];\n",
        GraphLayout::kNodeSize.width() / kPointsPerInch, GraphLayout::kNodeSize.height() / kPointsPerInch);
    for (std::size_t node = 0; node < nodes; ++node) text += fmt::format("{};\n", node);
    for (const GraphLayout::Edge& edge : edges) text += fmt::format("{} -> {};\n", edge.from, edge.to);
    return text + "}";
}

QPointF toPoint(pointf point) {
    return {point.x, -point.y};
}

void route(const splines* curves, GraphLayout::Edge& edge) {
    if (curves == nullptr || curves->size == 0) return;
    const bezier& curve = *curves->list;
    const std::span points(curve.list, static_cast<std::size_t>(curve.size));
    edge.path.moveTo(toPoint(points.front()));
    for (std::size_t at = 1; at + 2 < points.size(); at += 3)
        edge.path.cubicTo(toPoint(points[at]), toPoint(points[at + 1]), toPoint(points[at + 2]));
    edge.tip = toPoint(curve.eflag != 0 ? curve.ep : points.back());
}

}  // namespace

GraphLayout GraphLayout::of(const Table& graph) {
    GraphLayout layout;
    std::map<std::string_view, std::size_t> rows;
    for (std::size_t row = 0; row < graph.rows.size(); ++row) rows[textIn(graph.cell(row, "name"))] = row;
    for (std::size_t row = 0; row < graph.rows.size(); ++row) {
        for (const std::string_view operand : split(textIn(graph.cell(row, "operands")), ' ')) {
            if (rows.contains(operand)) layout.edges.push_back({rows[operand], row});
        }
    }
    // The library keeps its state in globals.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    static GVC_t* const kContext = gvContext();
    const std::unique_ptr<Agraph_t, decltype(&agclose)> dot(
        agmemread(dotTextOf(graph.rows.size(), layout.edges).c_str()), agclose);
    if (!dot || gvLayout(kContext, dot.get(), "dot") != 0)
        throw std::runtime_error(
            "Graphviz could not lay the graph out. If its plug-ins are not registered, run `dot -c` as "
            "root.");
    std::vector<Agnode_t*> nodes;
    for (Agnode_t* node = agfstnode(dot.get()); node != nullptr; node = agnxtnode(dot.get(), node)) {
        nodes.push_back(node);
        QRectF& box = layout.nodes.emplace_back(QPointF(), kNodeSize);
        box.moveCenter(toPoint(ND_coord(node)));
        layout.bounds |= box;
    }
    for (Edge& edge : layout.edges) {
        route(ED_spl(agedge(dot.get(), nodes.at(edge.from), nodes.at(edge.to), nullptr, 0)), edge);
        layout.bounds |= edge.path.boundingRect();
    }
    gvFreeLayout(kContext, dot.get());
    return layout;
}

}  // namespace ridgeline
