#include "model/metrics/Roofline.h"

#include <algorithm>

#include "model/base/KernelName.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/RoofFit.h"
#include "model/ml/ScopePath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<Column> rooflineColumns() {
    using enum Column::Shown;
    return {
        {"name", lit("Name"), Unit::Text},
        {"saving_ps", lit("Could save"), Unit::Time,
         lit("Its time less the time that it would take at the roof")},
        {"self_ps", lit("Time"), Unit::Time, lit("Of whole runs")},
        {"roof_pct", lit("Of roof"), Unit::Percent, lit("The time at the roof over the measured time")},
        {"bound", lit("Bound"), Unit::Text,
         lit("Whether its FLOPs or its bytes need longer at the peak rates")},
        {"memory", lit("Memory"), Unit::Text, lit("The memory whose traffic needs longest")},
        {"memory_intensity_flops_per_byte", lit("FLOP/B"), Unit::Number,
         lit("FLOPs per byte of that memory: the point's place on the chart")},
        {"flops_per_s", lit("FLOP/s"), Unit::FlopsPerSecond},
        {"memory_bytes_per_s", lit("Bandwidth"), Unit::BytesPerSecond, lit("In that memory")},
        {"category", lit("Category"), Unit::Text},
        {"scope", lit("Scope"), Unit::Text, {}, InWindow},
        {"intensity_flops_per_byte", lit("FLOP/B, all memories"), Unit::Number, {}, Never},
        {"bytes_per_s", lit("Bandwidth, all memories"), Unit::BytesPerSecond, {}, Never},
        {"cost_coverage_pct", lit("With costs"), Unit::Percent,
         lit("The share of the time that the rates are about"), Never},
        {"precision", lit("Precision"), Unit::Text, lit("Whose peak is the op's compute roof"), InWindow},
        {"peak_flops_per_s", lit("Compute roof"), Unit::FlopsPerSecond, {}, Never},
        {"kind", lit("Kind"), Unit::Text, {}, Never},
        {"module", lit("Module"), Unit::Text, {}, Never},
    };
}

Row pointRow(const Query& query, const RoofPoint& point, bool isScope) {
    const Op& op = query.trace.ops[point.heaviest];
    const std::string scope(op.scope.empty() && isScope ? kUnattributed : op.scope);
    const MemoryPath memory = point.memory();
    const std::optional<double> traffic = point.bytes ? std::optional(point.traffic[memory]) : std::nullopt;
    const double seconds = toSeconds(point.costed);
    Cell bound;
    if (point.idealSeconds > 0) bound = boundOf(point.computeBoundSeconds, *point.idealSeconds);
    return {cellsOf(isScope ? Cell(scope) : textCell(op.name), numberCell(point.saving()), point.time,
                    numberCell(point.roofPercent()), bound,
                    traffic > 0 ? textCell(memoryPathName(memory)) : Cell(), numberCell(point.intensity()),
                    numberCell(point.flopsPerSecond()), numberCell(over(traffic, seconds)),
                    textCell(op.category), textCell(scope), numberCell(over(point.flops, point.bytes)),
                    numberCell(over(point.bytes, seconds)), percentCell(point.costed, point.time),
                    textCell(query.costOf(op).precision), numberCell(point.peakFlops),
                    textCell(kindName(op.kind)), isScope ? Cell() : textCell(op.module)),
            isScope ? Subject{Subject::Type::Scope, 0, scope} : subjectOf(point.heaviest)};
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

Table rooflineTableOf(const Query& query, const Roofline& roofline) {
    const bool byScope = query.options.groupBy == Grouping::Scope;
    Table table{.columns = rooflineColumns(), .notes = roofline.notes, .rankedBy = "saving_ps"};
    table.rows = rowsFor(query, roofline.points,
                         [&](const RoofPoint& point) { return pointRow(query, point, byScope); });
    // A device with one memory may not have HBM.
    if (std::ranges::all_of(roofline.points,
                            [](const RoofPoint& point) { return point.memory() == MemoryPath::Hbm; }))
        table.columnAt("memory").shown = Column::Shown::Never;
    std::optional<Picoseconds> saving;
    for (const RoofPoint& point : roofline.points) addKnown(saving, point.saving());
    if (query.options.groupBy != Grouping::Op) {
        table.columnAt("scope").shown = Column::Shown::Never;
        table.columnAt("category").meaning = lit("Of its longest op");
        table.columnAt("cost_coverage_pct").shown = Column::Shown::Always;
    }
    table.figures = peakFigures(roofline.peaks.empty() ? Peaks() : roofline.peaks.front(), roofline.points);
    table.addFigures({{"saving_ps", lit("Could save"), Unit::Time, numberCell(saving),
                       lit("If every op with known costs ran at the roof")},
                      {"without_costs_pct", lit("Time without costs"), Unit::Percent,
                       percentCell(roofline.uncosted, roofline.time),
                       lit("The share of these ops' time whose FLOPs or bytes are unknown")}});
    if (query.basis && saving > 0)
        table.figures.push_back(verdictOnRoofline(query, roofline, table.rows.front()));
    return table;
}

}  // namespace ridgeline
