#include "model/metrics/Roofline.h"

#include <algorithm>

#include "model/base/KernelName.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/RoofFit.h"
#include "model/ml/ScopePath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::string_view scopeOf(const Op& op, bool isScope) {
    return op.scope.empty() && isScope ? kUnattributed : op.scope;
}

void addRooflineColumns(const Query& query, ItemColumns<RoofPoint>& columns) {
    using enum Column::Shown;
    const bool isScope = query.options.groupBy == Grouping::Scope;
    const auto numberOf = [](auto field) {
        return [field](const RoofPoint& point) { return numberCell(std::invoke(field, point)); };
    };
    const auto textOf = [&trace = query.trace](const auto& field) {
        return [&trace, field](const RoofPoint& point) {
            return textCell(std::invoke(field, trace.ops[point.heaviest]));
        };
    };
    columns.add({"name", lit("Name"), Unit::Text},
                textOf([isScope](const Op& op) { return isScope ? scopeOf(op, true) : op.name; }));
    columns.add({"saving_ps", lit("Could save"), Unit::Time,
                 lit("Its time less the time that it would take at the roof")},
                numberOf(&RoofPoint::saving));
    columns.add({"self_ps", lit("Time"), Unit::Time, lit("Of whole runs")}, &RoofPoint::time);
    columns.add(
        {"roof_pct", lit("Of roof"), Unit::Percent, lit("The time at the roof over the measured time")},
        numberOf(&RoofPoint::roofPercent));
    columns.add({"bound", lit("Bound"), Unit::Text,
                 lit("Whether its FLOPs or its bytes need longer at the peak rates")},
                [](const RoofPoint& point) {
                    return textCell(point.idealSeconds > 0
                                        ? boundOf(point.computeBoundSeconds, *point.idealSeconds)
                                        : "");
                });
    columns.add({"memory", lit("Memory"), Unit::Text, lit("The memory whose traffic needs longest")},
                [](const RoofPoint& point) {
                    return textCell(point.tightTraffic() > 0 ? memoryPathName(point.memory()) : "");
                });
    columns.add({"memory_intensity_flops_per_byte", lit("FLOP/B"), Unit::Number,
                 lit("FLOPs per byte of that memory: the point's place on the chart")},
                numberOf(&RoofPoint::intensity));
    columns.add({"flops_per_s", lit("FLOP/s"), Unit::FlopsPerSecond}, numberOf(&RoofPoint::flopsPerSecond));
    columns.add(
        {"memory_bytes_per_s", lit("Bandwidth"), Unit::BytesPerSecond, lit("In that memory")},
        numberOf([](const RoofPoint& point) { return over(point.tightTraffic(), toSeconds(point.costed)); }));
    columns.add({"category", lit("Category"), Unit::Text}, textOf(&Op::category));
    columns.add({"scope", lit("Scope"), Unit::Text, {}, InWindow},
                textOf([isScope](const Op& op) { return scopeOf(op, isScope); }));
    columns.add({"intensity_flops_per_byte", lit("FLOP/B, all memories"), Unit::Number, {}, Never},
                numberOf([](const RoofPoint& point) { return over(point.flops, point.bytes); }));
    columns.add({"bytes_per_s", lit("Bandwidth, all memories"), Unit::BytesPerSecond, {}, Never},
                numberOf([](const RoofPoint& point) { return over(point.bytes, toSeconds(point.costed)); }));
    columns.add({"cost_coverage_pct", lit("With costs"), Unit::Percent,
                 lit("The share of the time that the rates are about"), Never},
                [](const RoofPoint& point) { return percentCell(point.costed, point.time); });
    columns.add(
        {"precision", lit("Precision"), Unit::Text, lit("Whose peak is the op's compute roof"), InWindow},
        textOf([assumptions = query.assumptions](const Op& op) { return assumptions.costOf(op).precision; }));
    columns.add({"peak_flops_per_s", lit("Compute roof"), Unit::FlopsPerSecond, {}, Never},
                numberOf(&RoofPoint::peakFlops));
    columns.add({"kind", lit("Kind"), Unit::Text, {}, Never},
                textOf([](const Op& op) { return kindName(op.kind); }));
    columns.add({"module", lit("Module"), Unit::Text, {}, Never},
                textOf([isScope](const Op& op) { return isScope ? "" : op.module; }));
}

std::vector<Figure> peakFigures(const Peaks& peaks, const std::vector<RoofPoint>& points) {
    constexpr std::array kTitles{lit("Peak bandwidth"), lit("Peak VMEM read"), lit("Peak VMEM write"),
                                 lit("Peak CMEM read"), lit("Peak CMEM write")};
    std::vector<Figure> figures{{"peaks", lit("Hardware"), Unit::Text, hardwareCell(peaks)},
                                {"peak_flops_per_s", lit("Peak compute"), Unit::FlopsPerSecond,
                                 numberCell(peaks.flopsPerSecond), lit("Per device")}};
    for (const MemoryPath path : kMemoryPaths) {
        const bool limitsAny =
            std::ranges::any_of(points, [&](const RoofPoint& point) { return point.tightSeconds[path] > 0; });
        const bool shown = peaks.bytesPerSecond[path] > 0 && (limitsAny || path == MemoryPath::Hbm);
        figures.push_back({peakFigureKey(path), kTitles.at(static_cast<std::size_t>(path)),
                           Unit::BytesPerSecond, shown ? Cell(peaks.bytesPerSecond[path]) : Cell(),
                           lit("Per device")});
    }
    figures.push_back({"ridge_flops_per_byte", lit("Ridge point"), Unit::Number,
                       numberCell(peaks.ridgePoint()),
                       lit("The FLOPs per HBM byte above which an op can be compute-bound")});
    return figures;
}

Figure verdictOnRoofline(const Query& query, const Roofline& roofline, const Row& row) {
    const RoofPoint& top = roofline.points.front();
    const Op& op = query.trace.ops[top.heaviest];
    Message name = row.subject.type == Subject::Type::Scope ? row.subject.name : opTitle(query.trace, op);
    const auto isNamesake = [&](const RoofPoint& point) {
        return query.trace.ops[point.heaviest].name == op.name;
    };
    if (row.subject.type == Subject::Type::Op && std::ranges::count_if(roofline.points, isNamesake) > 1)
        name = op.scope.empty() ? msg("One of the ops named {0}", name)
                                : msg("{0} of the scope {1}", name, elideName(op.scope, 50));
    const Message gain = query.timeText(top.saving().value_or(0));
    const Message limit =
        2 * top.computeBoundSeconds >= top.idealSeconds
            ? lit("arithmetic")
            : (top.memory() == MemoryPath::Hbm
                   ? lit("memory bandwidth")
                   : msg("the bandwidth of {0}", Message::term(memoryPathName(top.memory()))));
    const std::string share = formatQuantity(top.roofPercent().value_or(0), Unit::Percent);
    return verdictFigure(
        joined({roofline.uncosted > roofline.time / 4
                    ? msg("Only {0} of the time has known costs. There, {1} has the most to gain: {2}.",
                          formatShare(roofline.time - roofline.uncosted, roofline.time), name, gain)
                    : msg("{0} has the most to gain: {1}.", name, gain),
                top.roofPercent() < 100.0 / 3
                    ? msg("It reaches only {0} of what {1} allows, so something else holds it back.", share,
                          limit)
                    : msg("It reaches {0} of its roof, and {1} limits it.", share, limit)},
               " "),
        row.subject);
}

}  // namespace

std::string_view peakFigureKey(MemoryPath path) {
    constexpr std::array kKeys{"peak_hbm_bytes_per_s", "peak_vmem_read_bytes_per_s",
                               "peak_vmem_write_bytes_per_s", "peak_cmem_read_bytes_per_s",
                               "peak_cmem_write_bytes_per_s"};
    return kKeys.at(static_cast<std::size_t>(path));
}

Table rooflineTable(const Query& query) {
    return rooflineTableOf(query, rooflineIn(query, query.windows()));
}

Table rooflineTableOf(const Query& query, Roofline roofline) {
    Table table{.notes = roofline.notes, .rankedBy = "saving_ps"};
    table.rows = rowsFor(query, roofline.points, [&](const RoofPoint& point) {
        if (query.options.groupBy != Grouping::Scope) return Row{.subject = subjectOf(point.heaviest)};
        return Row{.subject = {Subject::Type::Scope, 0,
                               std::string(scopeOf(query.trace.ops[point.heaviest], true))}};
    });
    std::optional<Picoseconds> saving;
    bool isAllHbm = true;
    for (const RoofPoint& point : roofline.points) {
        addKnown(saving, point.saving());
        isAllHbm &= point.memory() == MemoryPath::Hbm;
    }
    table.figures = peakFigures(roofline.peaks.empty() ? Peaks() : roofline.peaks.front(), roofline.points);
    table.addFigures({{"saving_ps", lit("Could save"), Unit::Time, numberCell(saving),
                       lit("If every op with known costs ran at the roof")},
                      {"without_costs_pct", lit("Time without costs"), Unit::Percent,
                       percentCell(roofline.uncosted, roofline.time),
                       lit("The share of these ops' time whose FLOPs or bytes are unknown")}});
    if (query.basis && saving > 0)
        table.figures.push_back(verdictOnRoofline(query, roofline, table.rows.front()));
    ItemColumns columns(std::move(roofline.points), table);
    addRooflineColumns(query, columns);
    // A device with one memory may not have HBM.
    if (isAllHbm) table.columnAt("memory").shown = Column::Shown::Never;
    if (query.options.groupBy != Grouping::Op) {
        table.columnAt("scope").shown = Column::Shown::Never;
        table.columnAt("category").meaning = lit("Of its longest op");
        table.columnAt("cost_coverage_pct").shown = Column::Shown::Always;
    }
    if (!query.options.defersCells) table.makeCells(query.task);
    return table;
}

}  // namespace ridgeline
