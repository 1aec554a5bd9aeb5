#include "model/metrics/Scopes.h"

#include <absl/container/flat_hash_set.h>

#include <numeric>

#include "model/metrics/EventList.h"
#include "model/metrics/RegionTimes.h"
#include "model/metrics/replay/CriticalPath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

/// As in a program that is run op by op, where every fusion has the same few names.
bool repeatsNamesAcrossModules(const Trace& trace, std::span<const OpTotal> totals) {
    const auto moduleOf = [&](const OpTotal& total) { return trace.ops[total.op].module; };
    if (std::ranges::adjacent_find(totals, std::not_equal_to(), moduleOf) == totals.end()) return false;
    absl::flat_hash_set<std::pair<std::string_view, std::string_view>> seen;
    return !std::ranges::all_of(totals, [&](const OpTotal& total) {
        return seen.emplace(trace.ops[total.op].scope, trace.ops[total.op].name).second;
    });
}

/// Only their time is known, and that is their kernel's already.
void addRegions(const Query& query, Picoseconds whole, Table& table) {
    const std::vector<KernelRegions> kernels = regionsIn(query, query.windows());
    if (kernels.empty()) return;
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

}  // namespace

Table scopesTable(const Query& query) {
    std::vector<OpTotal> totals = sumOps(query);
    const std::vector<std::string> scopes = query.options.byIteration && !query.options.rawStack
                                                ? splitByIteration(query, totals)
                                                : std::vector<std::string>();
    if (scopes.empty()) replay::addTimesOnPath(query, totals);
    const ScopeTree tree = scopeTreeOf(query.trace, totals, query.options, scopes, roofWorkOf(query, totals));
    using enum Column::Shown;
    Table table{.notes = tree.notes, .rankedBy = "total_ps"};
    table.columns = {
        {"name", lit("Scope"), Unit::Text},
        {"scope", lit("Path"), Unit::Text, {}, Never},
        {"op", lit("Op"), Unit::Text, lit("Set where the row is an op"), Never},
        {"total_ps", lit("Total"), Unit::Time, lit("The self time of its ops and of the scopes under it")},
        {"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all listed ops")},
        {"forward_ps", lit("Forward"), Unit::Time},
        {"backward_ps", lit("Backward"), Unit::Time},
        {"remat_ps", lit("Remat"), Unit::Time,
         lit("Forward work that is done again during the backward pass")},
        {"no_phase_ps", lit("No phase"), Unit::Time,
         lit("Ops that the capture puts in none of those, such as the optimizer's")},
        {"own_ps", lit("Own"), Unit::Time, lit("The ops directly in this scope"), Never},
        {"kind", lit("Kind"), Unit::Text, {}, Never},
        {"module", lit("Module"), Unit::Text, lit("The compiled program"), Never}};
    if (query.options.withOps && scopes.empty() && repeatsNamesAcrossModules(query.trace, totals))
        table.columns.back().shown = InWindow;
    table.addColumns({pathColumn(),
                      {"flops_per_s", lit("FLOP/s"), Unit::FlopsPerSecond,
                       lit("While its ops compute. Empty if that is under a quarter of its time, or over a "
                           "quarter of it has no FLOPs")},
                      {"roof_pct", lit("Of roof"), Unit::Percent,
                       lit("Its ops' time at the roof over their measured time. Empty if over a quarter of "
                           "that has no roof")}});

    const bool knowsPhases =
        std::ranges::any_of(query.trace.ops, [](const Op& op) { return op.phase.has_value(); });
    table.rows = rowsFor(query, tree.rows, [&](const ScopeRow& row) -> Row {
        const auto ifPhases = [&](Picoseconds time) { return knowsPhases ? Cell(time) : Cell(); };
        const auto ifComputes = [&](std::optional<double> rate) {
            return row.work.time < row.total / 4 ? Cell() : numberCell(rate);
        };
        const auto [forward, backward, remat] = row.byPhase;
        const Op* op = row.op ? &query.trace.ops[*row.op] : nullptr;
        return {cellsOf(row.name, row.path, row.op ? Cell(row.name) : Cell(), row.total,
                        percentCell(row.total, tree.total), ifPhases(forward), ifPhases(backward),
                        ifPhases(remat), ifPhases(row.total - forward - backward - remat), row.own,
                        row.op ? textCell(kindName(op->kind)) : Cell(),
                        row.op ? textCell(op->module) : Cell(), numberCell(row.onPath),
                        ifComputes(row.work.flopsPerSecond()), ifComputes(row.work.roofPercent())),
                row.subject, row.depth};
    });
    if (query.options.withRegions && scopes.empty()) addRegions(query, tree.total, table);
    const auto hideUnless = [&](const char* key, const auto& hasTime) {
        if (!knowsPhases || std::ranges::none_of(tree.rows, hasTime)) table.columnAt(key).shown = Never;
    };
    hideUnless("remat_ps", [](const ScopeRow& row) { return row.byPhase.back() > 0; });
    hideUnless("no_phase_ps", [](const ScopeRow& row) {
        return row.total > std::reduce(row.byPhase.begin(), row.byPhase.end());
    });
    if (query.basis)
        table.moveColumn("path_ps", static_cast<std::ptrdiff_t>(table.columnIndex("share_pct")) + 1, 3);
    table.figures = {opTimeFigure(tree.total)};
    return table;
}

}  // namespace ridgeline
