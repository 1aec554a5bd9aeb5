#include "model/metrics/Scopes.h"

#include <absl/container/flat_hash_set.h>

#include "model/metrics/EventList.h"
#include "model/metrics/RegionTimes.h"
#include "model/metrics/replay/CriticalPath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

/// As in a program that is run op by op, where every fusion has the same few names.
bool repeatsNamesAcrossModules(const Query& query, std::span<const OpTotal> totals) {
    if (!isOfSeveralModules(query, totals)) return false;
    const Trace& trace = query.trace;
    absl::flat_hash_set<std::pair<std::string_view, std::string_view>> seen;
    return !std::ranges::all_of(totals, [&](const OpTotal& total) {
        return seen.emplace(trace.ops[total.op].scope, trace.ops[total.op].name).second;
    });
}

/// Only their time is known, and that is their kernel's already.
void addRegions(const Query& query, Picoseconds whole, Table& table) {
    const std::vector<KernelRegions> kernels = regionsIn(query, query.windows());
    if (kernels.empty()) return;
    table.makeCells(query.task);
    table.columns.push_back({"region", lit("Region"), Unit::Text, {}, Column::Shown::Never});
    const auto& regions = query.derived<Regions>();
    for (Row& own : std::exchange(table.rows, {})) {
        const auto kernel = std::ranges::find(kernels, own.subject,
                                              [](const KernelRegions& each) { return subjectOf(each.op); });
        const std::uint32_t depth = own.depth + 1;
        table.rows.emplace_back(std::move(own)).add(Cell());
        for (const RegionTime& each :
             kernel != kernels.end() ? kernel->regions : std::span<const RegionTime>()) {
            Row& row =
                table.rows.emplace_back(Row{cellsOf(textCell(regions.all[each.id].name), Cell(), Cell(),
                                                    each.total, percentCell(each.total, whole)),
                                            subjectOf(*each.longest), depth + each.depth});
            row.cells.resize(table.columns.size());
            row.cells.back() = regions.pathOf(each.id);
        }
    }
}

void addScopeColumns(const Query& query, Picoseconds whole, ItemColumns<ScopeRow>& columns) {
    using enum Column::Shown;
    const Trace& trace = query.trace;
    const bool knowsPhases =
        std::ranges::any_of(trace.ops, [](const Op& op) { return op.phase.has_value(); });
    const auto timeOf = [knowsPhases](std::optional<Phase> phase) {
        return [=](const ScopeRow& row) { return knowsPhases ? Cell(row.timeOf(phase)) : Cell(); };
    };
    const auto shownIfAny = [&](std::optional<Phase> phase) {
        return shownIf(knowsPhases && std::ranges::any_of(columns.items(), [&](const ScopeRow& row) {
                           return row.timeOf(phase) > 0;
                       }));
    };
    const auto textOf = [&trace](auto field) {
        return [&trace, field](const ScopeRow& row) {
            return row.op ? textCell(std::invoke(field, trace.ops[*row.op])) : Cell();
        };
    };
    const auto rateOf = [](auto rate) {
        return [rate](const ScopeRow& row) {
            return row.work.time < row.total / 4 ? Cell() : numberCell((row.work.*rate)());
        };
    };
    columns.add({"name", lit("Scope"), Unit::Text}, &ScopeRow::name);
    columns.add({"scope", lit("Path"), Unit::Text, {}, Never}, &ScopeRow::path);
    columns.add({"op", lit("Op"), Unit::Text, lit("Set where the row is an op"), Never},
                [](const ScopeRow& row) { return row.op ? Cell(row.name) : Cell(); });
    columns.add(
        {"total_ps", lit("Total"), Unit::Time, lit("The self time of its ops and of the scopes under it")},
        &ScopeRow::total);
    columns.add({"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all listed ops")},
                [whole](const ScopeRow& row) { return percentCell(row.total, whole); });
    columns.add({"forward_ps", lit("Forward"), Unit::Time}, timeOf(Phase::Forward));
    columns.add({"backward_ps", lit("Backward"), Unit::Time}, timeOf(Phase::Backward));
    columns.add({"remat_ps", lit("Remat"), Unit::Time,
                 lit("Forward work that is done again during the backward pass"), shownIfAny(Phase::Remat)},
                timeOf(Phase::Remat));
    columns.add({"no_phase_ps", lit("No phase"), Unit::Time,
                 lit("Ops that the capture puts in none of those, such as the optimizer's"), shownIfAny({})},
                timeOf({}));
    columns.add({"own_ps", lit("Own"), Unit::Time, lit("The ops directly in this scope"), Never},
                &ScopeRow::own);
    columns.add({"kind", lit("Kind"), Unit::Text, {}, Never},
                textOf([](const Op& op) { return kindName(op.kind); }));
    columns.add({"module", lit("Module"), Unit::Text, lit("The compiled program"), Never},
                textOf(&Op::module));
    columns.add(pathColumn(), [](const ScopeRow& row) { return numberCell(row.onPath); });
    columns.add({"flops_per_s", lit("FLOP/s"), Unit::FlopsPerSecond,
                 lit("While its ops compute. Empty if that is under a quarter of its time, or over a "
                     "quarter of it has no FLOPs")},
                rateOf(&RoofWork::flopsPerSecond));
    columns.add({"roof_pct", lit("Of roof"), Unit::Percent,
                 lit("Its ops' time at the roof over their measured time. Empty if over a quarter of "
                     "that has no roof")},
                rateOf(&RoofWork::roofPercent));
}

}  // namespace

Table scopesTable(const Query& query) {
    std::vector<OpTotal> totals = sumOps(query);
    const std::vector<std::string> scopes = query.options.byIteration && !query.options.rawStack
                                                ? splitByIteration(query, totals)
                                                : std::vector<std::string>();
    if (scopes.empty()) replay::addTimesOnPath(query, totals);
    ScopeTree tree = scopeTreeOf(query.trace, totals, query.options, scopes, roofWorkOf(query, totals));
    Table table{.notes = tree.notes, .rankedBy = "total_ps"};
    table.rows =
        rowsFor(query, tree.rows, [](const ScopeRow& row) { return Row{{}, row.subject, row.depth}; });
    ItemColumns columns(std::move(tree.rows), table);
    addScopeColumns(query, tree.total, columns);
    if (query.options.withOps && scopes.empty() && repeatsNamesAcrossModules(query, totals))
        table.columnAt("module").shown = Column::Shown::InWindow;
    if (query.options.withRegions && scopes.empty()) addRegions(query, tree.total, table);
    if (query.basis)
        table.moveColumn("path_ps", static_cast<std::ptrdiff_t>(table.columnIndex("share_pct")) + 1, 3);
    table.figures = {opTimeFigure(tree.total)};
    if (!query.options.defersCells) table.makeCells(query.task);
    return table;
}

}  // namespace ridgeline
