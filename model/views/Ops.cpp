#include <algorithm>

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/replay/CriticalPath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

void addOpColumns(const Trace& trace, Picoseconds allSelf, ItemColumns<OpTotal>& columns) {
    using enum Column::Shown;
    const auto textOf = [&trace](std::string_view Op::* field) {
        return [&trace, field](const OpTotal& total) { return textCell(trace.ops[total.op].*field); };
    };
    const auto numberOf = [](auto field) {
        return [field](const OpTotal& total) { return numberCell(std::invoke(field, total)); };
    };
    columns.add({"name", lit("Name"), Unit::Text}, textOf(&Op::name));
    columns.add({"self_ps", lit("Self time"), Unit::Time,
                 lit("Its own time: for a loop or call, less the ops inside it")},
                &OpTotal::self);
    columns.add({"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all listed ops")},
                [allSelf](const OpTotal& total) { return percentCell(total.self, allSelf); });
    columns.add({"count", lit("Runs"), Unit::Count}, &OpTotal::count);
    columns.add({"mean_ps", lit("Mean"), Unit::Time, lit("The mean duration of a run")},
                [](const OpTotal& total) { return total.unclipped / total.count; });
    columns.add({"category", lit("Category"), Unit::Text}, textOf(&Op::category));
    columns.add({"kind", lit("Kind"), Unit::Text, {}, InWindow},
                [&trace](const OpTotal& total) { return textCell(kindName(trace.ops[total.op].kind)); });
    columns.add({"scope", lit("Scope"), Unit::Text, lit("Where in the model the op comes from")},
                textOf(&Op::scope));
    columns.add({"phase", lit("Phase"), Unit::Text},
                [&trace](const OpTotal& total) { return phaseCell(trace.ops[total.op].phase); });
    columns.add(
        {"source", lit("Source"), Unit::Text, lit("The innermost line of the source stack"), InWindow},
        textOf(&Op::source));
    columns.add({"module", lit("Module"), Unit::Text, lit("The compiled program"), InWindow},
                textOf(&Op::module));
    columns.add(programColumn(trace),
                [&trace](const OpTotal& total) { return programCell(trace, trace.ops[total.op].program); });
    columns.add({"total_ps", lit("Total time"), Unit::Time, lit("Self time and the ops inside it"), InWindow},
                &OpTotal::total);
    columns.add({"min_ps", lit("Min"), Unit::Time, lit("The shortest run"), InWindow},
                numberOf(&OpTotal::shortest));
    columns.add({"max_ps", lit("Max"), Unit::Time, lit("The longest run"), InWindow},
                numberOf(&OpTotal::longest));
    columns.add({"flops", lit("FLOPs"), Unit::Flops, lit("Of the listed runs, as the compiler counts them")},
                numberOf(&OpTotal::flops));
    columns.add(
        {"bytes", lit("Bytes"), Unit::Bytes, lit("Read and written in all memories, by the listed runs")},
        numberOf(&OpTotal::bytes));
    columns.add(
        {"cost_origin", lit("Costs from"), Unit::Text,
         lit("The capture, the cost model, recorded shapes, counters, what a kernel's author declared, or "
             "you"),
         InWindow},
        [](const OpTotal& total) {
            return total.flops || total.bytes ? textCell(costOriginName(total.costOrigin)) : Cell();
        });
    columns.add({"shape", lit("Shape"), Unit::Text,
                 lit("Of the result; for PyTorch and Ascend, of the inputs"), InWindow},
                textOf(&Op::shape));
    columns.add({"cost_coverage_pct", lit("With FLOPs"), Unit::Percent,
                 lit("The share of the self time whose FLOPs are known"), Never},
                [](const OpTotal& total) { return total.flops ? 100.0 : 0.0; });
    columns.add(
        {"device_clock_ps", lit("By device clock"), Unit::Time,
         lit("The total time by the TPU's own clock, where that differs from the host-aligned one by over "
             "1%")},
        numberOf(&OpTotal::byDeviceClock));
    columns.add(pathColumn(), numberOf(&OpTotal::onPath));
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

void listOps(const Query& query, std::vector<OpTotal> totals, Picoseconds allSelf, Table& table) {
    // A profiler that counts may give no times.
    if (allSelf == 0) {
        table.rankedBy = "flops";
        rankBy(totals, [](const OpTotal& total) { return total.flops.value_or(0); });
    }
    // Names repeat from one module to the next.
    const bool hasModules = isOfSeveralModules(query, totals);
    table.rows =
        rowsFor(query, totals, [](const OpTotal& total) { return Row{.subject = subjectOf(total.op)}; });
    ItemColumns columns(std::move(totals), table);
    addOpColumns(query.trace, allSelf, columns);
    if (hasModules) table.columnAt("module").shown = Column::Shown::Always;
}

void listGroups(const Query& query, std::span<const OpTotal> totals, Picoseconds allSelf, Table& table) {
    std::vector<OpTotal> listed;  // a group's row holds its own cells
    for (const OpGroup& group : groupOps(query.trace, totals, query.options.groupBy)) {
        table.rows.push_back(groupRow(query.trace, group, allSelf));
        listed.emplace_back();
        if (!query.options.withOps) continue;
        listed.insert(listed.end(), group.members.begin(), group.members.end());
        for (const OpTotal& member : group.members) table.rows.push_back({{}, subjectOf(member.op), 1});
    }
    ItemColumns columns(std::move(listed), table);
    addOpColumns(query.trace, allSelf, columns);
    // Beside a group's FLOPs, say how much of its time they cover.
    if (!table.isEmptyColumn(table.columnIndex("flops")))
        table.columnAt("cost_coverage_pct").shown = Column::Shown::Always;
    if (!query.options.withOps && query.options.groupBy != Grouping::Name &&
        query.options.groupBy != Grouping::Family)
        table.columnAt(groupingName(query.options.groupBy)).shown = Column::Shown::Never;
}

}  // namespace

Table opsTable(const Query& query) {
    std::vector<OpTotal> totals = sumOps(query);
    replay::addTimesOnPath(query, totals);
    const Picoseconds allSelf = selfTimeOf(totals);
    Table table{.rankedBy = "self_ps"};
    table.figures = {{"ops", lit("Distinct ops"), Unit::Count, std::ssize(totals)}, opTimeFigure(allSelf)};
    noteTwoClocks(query.trace, totals, table.notes);
    if (query.options.groupBy == Grouping::Op) {
        listOps(query, std::move(totals), allSelf, table);
    } else {
        listGroups(query, totals, allSelf, table);
    }
    if (query.basis) table.moveColumn("path_ps", static_cast<std::ptrdiff_t>(table.columnIndex("count")));
    if (!query.options.defersCells) table.makeCells(query.task);
    return table;
}

}  // namespace ridgeline
