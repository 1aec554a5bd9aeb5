#include <algorithm>

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/replay/CriticalPath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<Column> opColumns(const Trace& trace) {
    using enum Column::Shown;
    return {
        {"name", lit("Name"), Unit::Text},
        {"self_ps", lit("Self time"), Unit::Time,
         lit("Its own time: for a loop or call, less the ops inside it")},
        {"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all listed ops")},
        {"count", lit("Runs"), Unit::Count},
        {"mean_ps", lit("Mean"), Unit::Time, lit("The mean duration of a run")},
        {"category", lit("Category"), Unit::Text},
        {"kind", lit("Kind"), Unit::Text, {}, InWindow},
        {"scope", lit("Scope"), Unit::Text, lit("Where in the model the op comes from")},
        {"phase", lit("Phase"), Unit::Text},
        {"source", lit("Source"), Unit::Text, lit("The innermost line of the source stack"), InWindow},
        {"module", lit("Module"), Unit::Text, lit("The compiled program"), InWindow},
        programColumn(trace),
        {"total_ps", lit("Total time"), Unit::Time, lit("Self time and the ops inside it"), InWindow},
        {"min_ps", lit("Min"), Unit::Time, lit("The shortest run"), InWindow},
        {"max_ps", lit("Max"), Unit::Time, lit("The longest run"), InWindow},
        {"flops", lit("FLOPs"), Unit::Flops, lit("Of the listed runs, as the compiler counts them")},
        {"bytes", lit("Bytes"), Unit::Bytes, lit("Read and written in all memories, by the listed runs")},
        {"cost_origin", lit("Costs from"), Unit::Text,
         lit("The capture, the cost model, recorded shapes, counters, what a kernel's author declared, or "
             "you"),
         InWindow},
        {"shape", lit("Shape"), Unit::Text, lit("Of the result; for PyTorch and Ascend, of the inputs"),
         InWindow},
        {"cost_coverage_pct", lit("With FLOPs"), Unit::Percent,
         lit("The share of the self time whose FLOPs are known"), Never},
        {"device_clock_ps", lit("By device clock"), Unit::Time,
         lit("The total time by the TPU's own clock, where that differs from the host-aligned one by over "
             "1%")},
        pathColumn(),
    };
}

/// In the window, the time on the path comes after this many columns.
constexpr std::ptrdiff_t kBeforePath = 3;

/// It puts that cell in its place, since moving it in a million rows takes long.
Row opRow(const Trace& trace, const OpTotal& total, Picoseconds allSelf, bool isPathEarly = false) {
    constexpr std::size_t kCells = 22;
    const Op& op = trace.ops[total.op];
    Row row{.subject = subjectOf(total.op)};
    row.cells.reserve(kCells);
    row.add(textCell(op.name), total.self, percentCell(total.self, allSelf));
    if (isPathEarly) row.add(numberCell(total.onPath));
    row.add(total.count, total.unclipped / total.count, textCell(op.category), textCell(kindName(op.kind)),
            textCell(op.scope), phaseCell(op.phase), textCell(op.source), textCell(op.module),
            programCell(trace, op.program), total.total, numberCell(total.shortest),
            numberCell(total.longest), numberCell(total.flops), numberCell(total.bytes),
            total.flops || total.bytes ? textCell(costOriginName(total.costOrigin)) : Cell(),
            textCell(op.shape), total.flops ? 100.0 : 0.0, numberCell(total.byDeviceClock()));
    if (!isPathEarly) row.add(numberCell(total.onPath));
    return row;
}

/// Total time and the statistics of single runs mean nothing across different ops, and stay unknown.
Row groupRow(const Trace& trace, const OpGroup& group, Picoseconds allSelf) {
    OpTotal sum;
    Picoseconds costed = 0;
    for (const OpTotal& member : group.members) {
        sum.count += member.count;
        addKnown(sum.onPath, member.onPath);
        addKnown(sum.flops, member.flops);
        addKnown(sum.bytes, member.bytes);
        if (member.flops) costed += member.self;
    }
    const auto common = [&](auto field) {
        const std::string_view first = std::invoke(field, trace.ops[group.members.front().op]);
        const bool shared = std::ranges::all_of(group.members, [&](const OpTotal& member) {
            return std::invoke(field, trace.ops[member.op]) == first;
        });
        return shared ? textCell(first) : Cell();
    };
    const bool isNamed = !group.subject.name.empty();
    return {cellsOf(isNamed ? group.subject.name : lit("(unknown)"), group.self,
                    percentCell(group.self, allSelf), sum.count, Cell(), common(&Op::category),
                    common([](const Op& op) { return kindName(op.kind); }), common(&Op::scope),
                    common([](const Op& op) { return op.phase ? phaseName(*op.phase) : ""; }),
                    common(&Op::source), common(&Op::module), Cell(), Cell(), Cell(), Cell(),
                    numberCell(sum.flops), numberCell(sum.bytes), Cell(), common(&Op::shape),
                    percentCell(costed, group.self), Cell(), numberCell(sum.onPath)),
            isNamed ? group.subject : Subject()};
}

Table opsTableOf(const Query& query) {
    std::vector<OpTotal> totals = sumOps(query);
    replay::addTimesOnPath(query, totals);
    const Picoseconds allSelf = selfTimeOf(totals);
    Table table{.columns = opColumns(query.trace), .rankedBy = "self_ps"};
    table.figures = {{"ops", lit("Distinct ops"), Unit::Count, std::ssize(totals)}, opTimeFigure(allSelf)};
    noteTwoClocks(query.trace, totals, table.notes);
    if (query.options.groupBy == Grouping::Op) {
        // Names repeat from one module to the next.
        const auto moduleOf = [&](const OpTotal& total) { return query.trace.ops[total.op].module; };
        if (std::ranges::adjacent_find(totals, std::not_equal_to(), moduleOf) != totals.end()) {
            table.columnAt("module").shown = Column::Shown::Always;
        }
        constexpr std::size_t kPreviewed = 1000;
        table.isPreview = query.options.mayPreview && totals.size() > 50 * kPreviewed && allSelf > 0;
        if (table.isPreview) totals.resize(kPreviewed);
        if (query.basis) table.moveColumn("path_ps", kBeforePath);
        table.rows = rowsFor(query, totals, [&](const OpTotal& total) {
            return opRow(query.trace, total, allSelf, query.basis != nullptr);
        });
        return table;
    }
    for (const OpGroup& group : groupOps(query.trace, totals, query.options.groupBy)) {
        table.rows.push_back(groupRow(query.trace, group, allSelf));
        if (!query.options.withOps) continue;
        for (const OpTotal& member : group.members)
            table.rows.emplace_back(opRow(query.trace, member, allSelf)).depth = 1;
    }
    // Beside a group's FLOPs, say how much of its time they cover.
    if (!table.isEmptyColumn(table.columnIndex("flops")))
        table.columnAt("cost_coverage_pct").shown = Column::Shown::Always;
    if (!query.options.withOps && query.options.groupBy != Grouping::Name &&
        query.options.groupBy != Grouping::Family)
        table.columnAt(groupingName(query.options.groupBy)).shown = Column::Shown::Never;
    if (query.basis) table.moveColumn("path_ps", kBeforePath);
    return table;
}

}  // namespace

Table opsTable(const Query& query) {
    Table table = opsTableOf(query);
    // A profiler that counts may give no times.
    if (numberIn(table.figure("self_ps")) == 0 && query.options.groupBy == Grouping::Op) {
        table.rankedBy = "flops";
        rankBy(table.rows, [column = table.columnIndex("flops")](const Row& row) {
            return numberIn(row.cells[column]).value_or(0);
        });
    }
    return table;
}

}  // namespace ridgeline
