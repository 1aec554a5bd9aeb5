#include "model/views/CompareParts.h"

#include "model/metrics/Collectives.h"
#include "model/metrics/Counters.h"
#include "model/metrics/Gaps.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/RegionTimes.h"
#include "model/metrics/SliceTransfers.h"
#include "model/metrics/SparseCores.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

/// One run's side of a row.
struct Side {
    std::string name;
    double value = 0;
    std::optional<double> second;
};
/// By what is the same in both runs.
using Sides = std::map<std::string, Side>;

void addTime(const RunMeans& run, Side& side, Picoseconds time, std::optional<Picoseconds> second) {
    side.value += run.perStep(static_cast<double>(time));
    if (second) addKnown(side.second, run.perStep(static_cast<double>(*second)));
}

Sides causesOf(const RunMeans& run) {
    Sides sides;
    const TimeByCause times =
        run.query.trace.hasTrueTimes ? idleTimesIn(run.query, run.whole.windows) : TimeByCause();
    for (std::size_t cause = 0; cause < times.size(); ++cause) {
        if (times.at(cause) > 0)
            addTime(run, sides[std::string(causeTitle(kCauses.at(cause)))], times.at(cause), {});
    }
    return sides;
}

Sides axesOf(const RunMeans& run) {
    Sides sides;
    for (const AxisRow& axis :
         axesOf(run.query, run.whole.windows, collectivesIn(run.query, run.whole.windows)))
        addTime(run, sides[axis.axis.empty() ? std::string(kUnattributed) : axis.axis], axis.exposed,
                axis.hidden);
    return sides;
}

/// The compiler numbers ops anew after any change, so they go by the comparison's pairs.
Side& sideOf(const Comparison& comparison, const RunMeans& run, OpId op, const std::string& suffix,
             Sides& sides) {
    const auto pair = std::ranges::find_if(comparison.pairs, [&](const OpPair& each) {
        const OpMean* own = &run == &comparison.a ? each.a : each.b;
        return own != nullptr && own->total.op == op;
    });
    return sides[fmt::format("{} {}", pair - comparison.pairs.begin(), suffix)];
}

Sides transfersOf(const Comparison& comparison, const RunMeans& run) {
    Sides sides;
    for (const SliceTransfer& each : sliceTransfersIn(run.query, run.whole.windows)) {
        Side& side = sideOf(comparison, run, each.op, "", sides);
        side.name = run.query.trace.ops[each.op].rendezvous;
        addTime(run, side, each.stall, each.slack);
    }
    return sides;
}

Sides regionsOf(const Comparison& comparison, const RunMeans& run) {
    Sides sides;
    for (const KernelRegions& kernel : regionsIn(run.query, run.whole.windows)) {
        for (const RegionTime& each : kernel.regions) {
            const std::string path = run.query.derived<Regions>().pathOf(each.id);
            Side& side = sideOf(comparison, run, kernel.op, path, sides);
            side = {fmt::format("{}/{}", run.query.trace.ops[kernel.op].name, path), 0,
                    each.use.percent(CoreUnit::Matrix)};
            addTime(run, side, each.total, {});
        }
    }
    return sides;
}

/// These are in no pair, so they go by scope and by name without its number.
Sides sparseCoreOpsOf(const RunMeans& run) {
    Sides sides;
    for (const SparseCoreWork::OpTime& each : sparseCoreWorkIn(run.query, run.whole.windows).ops) {
        const Op& op = run.query.trace.ops[each.op];
        addTime(run,
                sides[fmt::format("{}{}{}", op.scope, op.scope.empty() ? "" : "/",
                                  op.name.substr(0, op.name.find('.')))],
                each.self, each.wait);
    }
    return sides;
}

/// Totals grow with a capture's length, so only levels and shares are compared.
Sides countersOf(const RunMeans& run) {
    std::map<std::string_view, std::pair<double, double>> levels;
    for (const CounterRow& row : countersIn(run.query, run.whole.windows)) {
        if (row.total || !row.mean) continue;
        levels[row.name].first += *row.mean;
        levels[row.name].second += 1;
    }
    Sides sides;
    for (const auto& [name, sum] : levels) sides[std::string(name)].value = sum.first / sum.second;
    const UnitUse use = measuredUseIn(run.query, run.whole.windows);
    for (const auto& [name, share] : {std::pair(lit("Matrix units, measured (%)"), use.matrix),
                                      {lit("Vector unit, measured (%)"), use.vector},
                                      {lit("HBM, measured (%)"), use.hbm},
                                      {lit("Skipped clocks (%)"), use.skippedClocks}}) {
        if (share) sides[name].value = *share;
    }
    return sides;
}

Sides sidesOf(const Comparison& comparison, const RunMeans& run, CompareBy by) {
    switch (by) {
        case CompareBy::Cause: return causesOf(run);
        case CompareBy::Axis: return axesOf(run);
        case CompareBy::Transfer: return transfersOf(comparison, run);
        case CompareBy::Region: return regionsOf(comparison, run);
        case CompareBy::SparseCore: return sparseCoreOpsOf(run);
        default: return countersOf(run);
    }
}

struct Layout {
    std::string_view name;
    std::string_view meaning;
    std::array<Column, 2> second;
};

Layout layoutOf(CompareBy by) {
    switch (by) {
        case CompareBy::Cause: return {lit("Cause of idle time"), lit("Idle time per whole step and device")};
        case CompareBy::Axis:
            return {lit("Axis"),
                    lit("Exposed time per whole step and device"),
                    {{{"a_hidden_ps", lit("Hidden in A"), Unit::Time},
                      {"b_hidden_ps", lit("Hidden in B"), Unit::Time}}}};
        case CompareBy::Transfer:
            return {lit("Stall between slices"),
                    lit("Per whole step and device"),
                    {{{"a_slack_ps", lit("Slack in A"), Unit::Time},
                      {"b_slack_ps", lit("Slack in B"), Unit::Time}}}};
        case CompareBy::Region:
            return {lit("Region"),
                    lit("With the regions within it, per whole step and device"),
                    {{{"a_matrix_unit_pct", lit("Matrix unit in A"), Unit::Percent},
                      {"b_matrix_unit_pct", lit("Matrix unit in B"), Unit::Percent}}}};
        case CompareBy::SparseCore:
            return {lit("SparseCore op"),
                    lit("Self time per whole step and device"),
                    {{{"a_wait_ps", lit("Waited for in A"), Unit::Time},
                      {"b_wait_ps", lit("Waited for in B"), Unit::Time}}}};
        default: return {lit("Counter"), lit("The mean over time and devices")};
    }
}

Row rowOf(const std::string& key, const Side* a, const Side* b, const Table& table) {
    const bool isTime = table.columns[1].unit == Unit::Time;
    const auto cellOf = [](std::optional<double> value, bool isWhole) {
        return isWhole ? wholeCell(value) : numberCell(value);
    };
    // No time was spent in what a run lacks, but a counter that it lacks is unknown.
    const auto valueOf = [isTime](const Side* side) -> std::optional<double> {
        if (side != nullptr) return isTime ? std::round(side->value) : side->value;
        return isTime ? std::optional(0.0) : std::nullopt;
    };
    const std::optional<double> before = valueOf(a);
    const std::optional<double> after = valueOf(b);
    const std::optional<double> delta = before && after ? std::optional(*after - *before) : std::nullopt;
    const std::string& name = (b != nullptr ? b : a)->name;
    Row row{cellsOf(name.empty() ? key : name, cellOf(before, isTime), cellOf(after, isTime),
                    cellOf(delta, isTime), delta ? percentCell(*delta, *before) : Cell(),
                    textCell(statusOf(a != nullptr, b != nullptr)))};
    for (const Side* side : {a, b}) {
        if (row.cells.size() < table.columns.size())
            row.add(side != nullptr ? cellOf(side->second, table.columns.back().unit == Unit::Time) : Cell());
    }
    return row;
}

}  // namespace

Table comparedParts(const Comparison& comparison, CompareBy by) {
    const Layout layout = layoutOf(by);
    const bool isTime = by != CompareBy::Counter;
    Table table{
        .view = "compare",
        .columns = {{"name", layout.name, Unit::Text},
                    {isTime ? "a_ps" : "a_mean", "A", isTime ? Unit::Time : Unit::Number, layout.meaning},
                    {isTime ? "b_ps" : "b_mean", "B", isTime ? Unit::Time : Unit::Number},
                    {isTime ? "delta_ps" : "delta", lit("Change"), isTime ? Unit::TimeChange : Unit::Number},
                    {"delta_pct", lit("Relative"), Unit::PercentChange},
                    {"status", lit("Status"), Unit::Text}},
        .isLongestFirst = true};
    std::ranges::copy_if(layout.second, std::back_inserter(table.columns),
                         [](const Column& column) { return !column.key.empty(); });
    if (!comparison.isPossible() ||
        (needsEvents(by) && (comparison.a.query.trace.summaries || comparison.b.query.trace.summaries)))
        return table;
    const Sides a = sidesOf(comparison, comparison.a, by);
    const Sides b = sidesOf(comparison, comparison.b, by);
    for (const auto& [key, side] : a)
        table.rows.push_back(rowOf(key, &side, b.contains(key) ? &b.at(key) : nullptr, table));
    for (const auto& [key, side] : b) {
        if (!a.contains(key)) table.rows.push_back(rowOf(key, nullptr, &side, table));
    }
    rankBy(table.rows, [isTime](const Row& row) {
        return std::pair(std::abs(numberIn(row.cells[isTime ? 3 : 4]).value_or(0)), numberIn(row.cells[2]));
    });
    return table;
}

}  // namespace ridgeline
