#include "model/views/CompareTables.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/base/Text.h"
#include "model/compare/Differences.h"
#include "model/compare/Headline.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/Roofline.h"
#include "model/ml/ScopePath.h"
#include "model/views/Basis.h"
#include "model/views/Columns.h"
#include "model/views/CompareParts.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

std::optional<double> noiseOf(const Comparison& comparison, const Mean& a, const Mean& b) {
    return noiseBetween(a, comparison.a.sampledSteps, b, comparison.b.sampledSteps);
}

Cell isWithin(Picoseconds delta, std::optional<double> noise) {
    return noise ? Cell(static_cast<double>(std::abs(delta)) <= *noise) : Cell();
}

/// Its id is 1 + the pair's place, or 0 for a row that is not one op.
Subject subjectOfChange(const Comparison& comparison, const OpPair* pair, std::string_view name) {
    const std::ptrdiff_t number = pair != nullptr ? pair - comparison.pairs.data() + 1 : 0;
    return {.id = static_cast<std::uint32_t>(number), .name = std::string(name)};
}

std::string labelOf(const Comparison& comparison, const OpPair& pair) {
    return collectiveLabel((pair.b != nullptr ? comparison.b : comparison.a).query.trace,
                           comparison.opOf(pair));
}

/// B's work over A's: of FLOPs and bytes the one that changed more or, without them, the runs.
std::optional<double> workRatio(const Comparison& comparison, const Change& change) {
    const ChangeSide& a = change.a;
    const ChangeSide& b = change.b;
    if (a.ops == 0 || b.ops == 0) return std::nullopt;
    const auto isCosted = [](const ChangeSide& side) {
        return side.costed >= side.self.time - (side.self.time / 10);
    };
    if (isCosted(a) && isCosted(b)) {
        const std::optional<double> flops = b.flops > 0 ? over(b.flops, a.flops) : std::nullopt;
        const std::optional<double> bytes = b.bytes > 0 ? over(b.bytes, a.bytes) : std::nullopt;
        if (flops && bytes) return std::abs(std::log(*flops)) >= std::abs(std::log(*bytes)) ? flops : bytes;
        if (flops || bytes) return flops ? flops : bytes;
    }
    // A custom kernel's work may follow inputs that its result's shape does not show.
    const bool isTold = change.pair != nullptr && !change.shapesDiffer &&
                        (comparison.opOf(*change.pair).kind != Kind::Compute || a.runs != b.runs);
    return isTold ? std::optional(b.runs / a.runs) : std::nullopt;
}

/// Whether some kernels of its graphs have no scope, or only the one that several layers share.
bool misplacesWork(const Trace& trace) {
    return hasNote(trace.notes, "unmatched_graphs") ||
           std::ranges::any_of(trace.ops, [](const Op& op) { return op.program && contains(op.scope, "*"); });
}

std::string_view reasonFor(const Change& change, std::optional<double> work, bool isNoise) {
    if (!work || change.a.self.time <= 0) return {};
    if (isNoise || change.delta() == 0)
        return std::abs(*work - 1) <= 0.01 ? "" : (*work > 1 ? lit("more work") : lit("less work"));
    const double time = static_cast<double>(change.b.self.time) / static_cast<double>(change.a.self.time);
    if (std::abs(*work - 1) <= 0.01) return time > 1 ? "slower" : "faster";
    if (*work > 1)
        return time > 1.2 * *work ? lit("more work, and slower")
                                  : (time < 1 ? lit("more work, but faster") : lit("more work"));
    return time < *work / 1.2 ? lit("less work, and faster")
                              : (time > 1 ? lit("less work, but slower") : lit("less work"));
}

std::vector<Column> changeColumns(CompareBy by) {
    using enum Column::Shown;
    constexpr std::array kTitles{lit("Scope"),    lit("Op"),         lit("Kind"),
                                 lit("Category"), lit("Collective"), lit("Scope")};
    return {{"name", kTitles.at(static_cast<std::size_t>(by)), Unit::Text},
            {"key", lit("Key"), Unit::Text, {}, Never},
            {"a_ps", "A", Unit::Time,
             by == CompareBy::Collective ? lit("Exposed time per whole step and device")
                                         : lit("Self time per whole step and device")},
            {"b_ps", "B", Unit::Time},
            {"delta_ps", lit("Change"), Unit::TimeChange, lit("B less A. The changes add up to the step's")},
            {"delta_pct", lit("Relative"), Unit::PercentChange},
            {"status", lit("Status"), Unit::Text}};
}

std::vector<Cell> changeCells(std::string_view name, std::string_view key, Picoseconds a, Picoseconds b,
                              std::string_view status) {
    return {textCell(name), textCell(key), a, b, b - a, percentCell(b - a, a), textCell(status)};
}

void addOpCells(const Comparison& comparison, const OpPair& pair, Row& row) {
    const Op none;
    const Op& a = pair.a != nullptr ? comparison.opInA(pair) : none;
    const Op& b = pair.b != nullptr ? comparison.opInB(pair) : none;
    const Op& op = comparison.opOf(pair);
    row.add(proseCell(pair.how), textCell(a.name), textCell(b.name), textCell(op.scope), phaseCell(op.phase),
            textCell(op.category), textCell(a.shape), textCell(b.shape), textCell(op.source),
            textCell(op.module), textCell(kindName(op.kind)));
}

void addChangeRows(const Comparison& comparison, CompareBy by, Table& table) {
    using enum Column::Shown;
    table.addColumns(
        {{"within_noise", lit("In noise"), Unit::Text,
          lit("The change is no more than the variation from step to step explains")},
         {"reason", lit("Why"), Unit::Text,
          lit("Whether the work changed, or the speed at the same work. Empty where the work is unknown")},
         {"work_pct", lit("Work change"), Unit::PercentChange,
          lit("The change in FLOPs or in bytes, whichever is larger")},
         {"noise_ps", lit("Noise band"), Unit::Time, lit("How far the means may differ by chance, at 95%"),
          Never},
         {"a_flops", lit("FLOPs in A"), Unit::Flops, {}, Never},
         {"b_flops", lit("FLOPs in B"), Unit::Flops, {}, Never},
         {"a_bytes", lit("Bytes in A"), Unit::Bytes, {}, Never},
         {"b_bytes", lit("Bytes in B"), Unit::Bytes, {}, Never}});
    if (by == CompareBy::Op) {
        table.addColumns({{"match", lit("Match"), Unit::Text,
                           lit("What differs between the two ops, of scope, name, shape and source line")},
                          {"a_name", lit("Name in A"), Unit::Text},
                          {"b_name", lit("Name in B"), Unit::Text, {}, Never},
                          {"scope", lit("Scope"), Unit::Text},
                          {"phase", lit("Phase"), Unit::Text, {}, InWindow},
                          {"category", lit("Category"), Unit::Text, {}, InWindow},
                          {"a_shape", lit("Shape in A"), Unit::Text, {}, InWindow},
                          {"b_shape", lit("Shape in B"), Unit::Text, {}, InWindow},
                          {"source", lit("Source"), Unit::Text, {}, InWindow},
                          {"module", lit("Module"), Unit::Text, {}, InWindow},
                          {"kind", lit("Kind"), Unit::Text, {}, Never}});
    }
    const bool misplacesInA = misplacesWork(comparison.a.query.trace);
    const bool misplacesInB = misplacesWork(comparison.b.query.trace);
    for (const Change& change : changesOf(comparison, by)) {
        const std::string_view name = by == CompareBy::Tree ? splitScope(change.key).back() : change.key;
        Row& row =
            table.rows.emplace_back(Row{changeCells(name, change.key, change.a.self.time, change.b.self.time,
                                                    statusOf(change.a.ops > 0, change.b.ops > 0)),
                                        subjectOfChange(comparison, change.pair, change.key), change.depth});
        const std::optional<double> noise = noiseOf(comparison, change.a.self, change.b.self);
        std::optional<double> work = workRatio(comparison, change);
        // What one run seems to lack may only have lost its scope.
        if (work && (*work < 1 ? misplacesInB && change.a.alone > 0 : misplacesInA && change.b.alone > 0))
            work.reset();
        const Cell isNoise = isWithin(change.delta(), noise);

        row.add(isNoise, textCell(reasonFor(change, work, isNoise == Cell(true))),
                work ? Cell(100 * (*work - 1)) : Cell(), wholeCell(noise), numberCell(change.a.flops),
                numberCell(change.b.flops), numberCell(change.a.bytes), numberCell(change.b.bytes));
        if (change.pair != nullptr) addOpCells(comparison, *change.pair, row);
        row.cells.resize(table.columns.size());
    }
    if (by == CompareBy::Op) table.moveColumn("scope", 1);  // an op's name alone says little
}

void addCollectives(const Comparison& comparison, Table& table) {
    table.addColumns({{"collective", lit("Operation"), Unit::Text},
                      {"a_hidden_ps", lit("Hidden in A"), Unit::Time},
                      {"b_hidden_ps", lit("Hidden in B"), Unit::Time},
                      {"a_payload_bytes", lit("Payload in A"), Unit::Bytes},
                      {"b_payload_bytes", lit("Payload in B"), Unit::Bytes},
                      {"a_bus_bytes_per_s", lit("Bus rate in A"), Unit::BytesPerSecond},
                      {"b_bus_bytes_per_s", lit("Bus rate in B"), Unit::BytesPerSecond},
                      {"scope", lit("Scope"), Unit::Text}});
    if (!comparison.isPossible()) return;
    const auto meansByOp = [](const RunMeans& run) {
        std::map<OpId, CollectiveRow> rows;
        for (CollectiveRow& row : collectivesIn(run.query, run.whole.windows).rows) {
            for (Picoseconds* time : {&row.exposed, &row.hidden})
                *time = std::llround(run.perStep(static_cast<double>(*time)));
            rows[row.op] = row;
        }
        return rows;
    };

    const std::map<OpId, CollectiveRow> rowsA = meansByOp(comparison.a);
    const std::map<OpId, CollectiveRow> rowsB = meansByOp(comparison.b);
    const CollectiveRow none;
    Picoseconds restA = comparison.a.step.time;
    Picoseconds restB = comparison.b.step.time;
    for (const OpPair& pair : comparison.pairs) {
        const bool inA = pair.a != nullptr && rowsA.contains(pair.a->total.op);
        const bool inB = pair.b != nullptr && rowsB.contains(pair.b->total.op);
        if (!inA && !inB) continue;
        const CollectiveRow& a = inA ? rowsA.at(pair.a->total.op) : none;
        const CollectiveRow& b = inB ? rowsB.at(pair.b->total.op) : none;
        const Op& op = comparison.opOf(pair);
        Row row{changeCells(op.name, op.name, a.exposed, b.exposed, statusOf(inA, inB)),
                subjectOfChange(comparison, &pair, op.name)};
        row.label = labelOf(comparison, pair);
        row.add(textCell((inB ? b : a).collective), a.hidden, b.hidden, numberCell(a.payloadBytes),
                numberCell(b.payloadBytes), numberCell(a.busRate), numberCell(b.busRate), textCell(op.scope));
        table.rows.push_back(std::move(row));
        restA -= a.exposed;
        restB -= b.exposed;
    }
    const std::size_t delta = table.columnIndex("delta_ps");
    rankBy(table.rows, [delta](const Row& row) { return std::abs(std::get<Picoseconds>(row.cells[delta])); });
    table.rows.emplace_back(Row{changeCells(lit("(all else)"), lit("(all else)"), restA, restB, "matched")})
        .cells.resize(table.columns.size());
}

/// Like with like: the allocators' peaks if both runs have them, or else the programs'.
std::vector<Figure> peakMemoryFigures(const RunMeans& a, const RunMeans& b) {
    const bool isAllocated = a.allocatedPeak && b.allocatedPeak;
    const bool isKnown = isAllocated || (a.plannedPeak && b.plannedPeak);
    const double before = (isAllocated ? a.allocatedPeak : a.plannedPeak).value_or(0);
    const double after = (isAllocated ? b.allocatedPeak : b.plannedPeak).value_or(0);
    const auto ifKnown = [isKnown](Cell cell) { return isKnown ? std::move(cell) : Cell(); };
    return {{"a_peak_bytes", lit("Peak memory in A"), Unit::Bytes, ifKnown(before)},
            {"b_peak_bytes", lit("Peak memory in B"), Unit::Bytes, ifKnown(after)},
            {"peak_delta_bytes", "", Unit::Bytes, ifKnown(after - before)},
            {"peak_delta_pct", lit("Change in peak"), Unit::PercentChange,
             ifKnown(percentCell(after - before, before))},
            {"peak_origin", lit("Peak memory of"), Unit::Text,
             ifKnown(proseCell(isAllocated ? lit("the fullest allocator") : lit("the largest program")))}};
}

/// For people, what changed comes right after the name.
Table tableBy(const Comparison& comparison, CompareBy by) {
    const RunMeans& a = comparison.a;
    const RunMeans& b = comparison.b;
    const Picoseconds delta = b.step.time - a.step.time;
    const std::optional<double> noise = noiseOf(comparison, a.step, b.step);
    const auto ifPossible = [&](Cell cell) { return comparison.isPossible() ? std::move(cell) : Cell(); };
    Table table{.view = "compare",

                .figures = {{"headline", "", Unit::Text, headlineOf(comparison)},
                            {"a", "A", Unit::Text, a.describe()},
                            {"b", "B", Unit::Text, b.describe()},
                            {"a_step_ps", lit("Mean step in A"), Unit::Time, ifPossible(a.step.time)},
                            {"b_step_ps", lit("Mean step in B"), Unit::Time, ifPossible(b.step.time)},
                            {"delta_ps", lit("Change"), Unit::TimeChange, ifPossible(delta)},
                            {"delta_pct", lit("Relative"), Unit::PercentChange,
                             ifPossible(percentCell(delta, a.step.time))},
                            {"noise_ps", lit("Noise band"), Unit::Time, wholeCell(noise),
                             lit("How far the means may differ by chance, at 95%")}},
                .notes = comparison.isOnlyOfMemory() ? std::vector<Note>() : comparisonNotes(comparison),
                .isLongestFirst = true};
    table.addFigures(peakMemoryFigures(a, b));
    if (!a.query.selection.ops.empty() && comparison.isPossible()) {
        const auto [before, after] = comparison.selectedTimes();
        table.addFigures({{"a_selected_ps", lit("Selected ops in A"), Unit::Time, before},
                          {"b_selected_ps", lit("Selected ops in B"), Unit::Time, after},
                          {"selected_delta_pct", lit("Their change"), Unit::PercentChange,
                           percentCell(after - before, before)}});
    }
    if (by >= CompareBy::Allocation) {
        if (needsEvents(by) && (a.query.trace.summaries || b.query.trace.summaries)) throw NeedsEvents();
        Table changes =
            by == CompareBy::Allocation ? heapChangesTable(a.query, b.query) : comparedParts(comparison, by);
        table.columns = std::move(changes.columns);
        table.rows = std::move(changes.rows);
        return table;
    }
    table.columns = changeColumns(by);
    if (by == CompareBy::Collective) {
        addCollectives(comparison, table);
    } else {
        addChangeRows(comparison, by, table);
    }
    return table;
}

Table withDifferences(const Comparison& comparison, const Differences& differences, CompareBy by) {
    Table table = tableBy(comparison, by);
    const bool isOfScopes = by == CompareBy::Scope || by == CompareBy::Tree;
    table.columns.push_back({"difference", lit("What changed"), Unit::Text,
                             isOfScopes ? lit("What differs in the ops that have most of its change")
                                        : lit("What differs between the two ops, besides their time")});
    if (isOfScopes)
        table.columns.push_back(
            {"source", lit("Source"), Unit::Text, lit("The line whose ops have most of its change")});
    for (Row& row : table.rows) {
        if (!isOfScopes) {
            const OpPair* pair = row.subject.id != 0 ? &comparison.pairs[row.subject.id - 1] : nullptr;
            row.add(pair != nullptr ? proseCell(differences.of(*pair)) : Cell());
            if (pair != nullptr) row.label = labelOf(comparison, *pair);
            continue;
        }
        const Differences::Lead lead = differences.in(row.subject.name, by == CompareBy::Tree);
        row.add(proseCell(lead.what), textCell(lead.source));
    }
    if (table.hasColumn("source")) {
        table.columnAt("source").shown = Column::Shown::Always;
        table.moveColumn("source", 1);
    }
    table.moveColumn("difference", 1);
    table.columnAt("status").shown = Column::Shown::Never;
    if (table.hasColumn("match")) table.columnAt("match").shown = Column::Shown::Never;
    return table;
}

/// The tree's times are of all that lies under a scope.
void addOwnChanges(const Table& scopes, Table& tree) {
    std::map<std::string_view, Cell> own;
    for (std::size_t row = 0; row < scopes.rows.size(); ++row)
        own[scopes.rows[row].subject.name] = scopes.cell(row, "delta_ps");
    tree.columnAt("a_ps").title = lit("Total in A");
    tree.columnAt("b_ps").title = lit("Total in B");
    tree.columnAt("a_ps").meaning = lit("With the scopes under it, per whole step and device");
    tree.columns.push_back({"own_delta_ps", lit("In own ops"), Unit::TimeChange,
                            lit("The part of the change that is not in the scopes under it")});
    for (Row& row : tree.rows) row.add(own.try_emplace(row.subject.name, std::int64_t{0}).first->second);
    tree.moveColumn("own_delta_ps", static_cast<std::ptrdiff_t>(tree.columnIndex("delta_pct")) + 1);
}

Table linesTable(const Differences& differences) {
    Table table{.view = "lines",
                .columns = {{"source", lit("Line"), Unit::Text},
                            {"difference", lit("What changed"), Unit::Text},
                            {"delta_ps", lit("Change"), Unit::TimeChange,
                             lit("In the ops of this line, per whole step and device")}},
                .isLongestFirst = true};
    for (const auto& [lead, delta] : differences.byLine())
        table.rows.push_back({cellsOf(textCell(lead.source), proseCell(lead.what), delta),
                              {.name = std::string(lead.source)}});
    return table;
}

Message sentenceOn(const Differences::Lead& lead) {
    const std::string_view line = afterLast(lead.source, '/');
    // That ops came and went says nothing about a whole run.
    if (lead.what.empty() || lead.what == Message(kNewInB) || lead.what == Message(kGoneInB))
        return line.empty() ? Message() : msg("The line with most of the change is {0}.", line);
    return line.empty()
               ? msg("What changed most: {0}.", lead.what)
               : msg("What changed most: {0}. The line with most of the change is {1}.", lead.what, line);
}

Table waterfallTable(const Comparison& comparison) {
    constexpr std::size_t kBars = 9;
    Table table = emptyWaterfall(lit("Change"));
    if (!comparison.isPossible()) return table;
    const CompareBy by = sharedGrouping(comparison);
    std::vector<Change> changes = changesOf(comparison, by);
    const auto firstOps = std::ranges::find(changes, true, &Change::isOps);
    const bool byOp = firstOps != changes.end() && firstOps->key == kUnattributed;
    if (byOp) changes = changesOf(comparison, CompareBy::Op);
    std::vector<std::string> keys;
    if (!byOp) std::ranges::transform(changes, std::back_inserter(keys), &Change::key);
    std::erase_if(changes, [](const Change& change) { return change.delta() == 0; });
    Message others;
    if (changes.size() > kBars + 1) {
        Change rest{.isOps = false};
        others = msg("{0} others", formatCount(static_cast<std::int64_t>(changes.size() - kBars)));
        for (const Change& change : std::span(changes).subspan(kBars)) {
            rest.a.add(change.a);
            rest.b.add(change.b);
        }
        changes.resize(kBars);
        changes.push_back(std::move(rest));
    }
    Picoseconds reached = comparison.a.step.time;
    table.rows.push_back({{"A: " + comparison.a.query.trace.name, Cell(), reached, Cell(), Cell()}});
    for (const Change& change : changes) {
        table.rows.push_back(
            {{change.key.empty() ? Cell(others) : Cell(change.key), reached, reached + change.delta(),
              change.delta(), isWithin(change.delta(), noiseOf(comparison, change.a.self, change.b.self))},
             subjectOfChange(comparison, change.pair,
                             change.isOps && by == CompareBy::Scope ? change.key : "")});
        const auto isUnder = [&](const std::string& key) { return key.starts_with(change.key + '/'); };
        if (by == CompareBy::Scope && !byOp && !change.key.empty() && std::ranges::any_of(keys, isUnder))
            table.rows.back().cells.front() = msg("{0} (own ops)", change.key);
        if (change.pair != nullptr) table.rows.back().label = labelOf(comparison, *change.pair);
        reached += change.delta();
    }
    table.rows.push_back({{"B: " + comparison.b.query.trace.name, Cell(), reached, Cell(), Cell()}});
    return table;
}

Table budgetsTable(const Comparison& comparison) {
    Table table{.view = "budgets",
                .columns = {{"section", lit("Run"), Unit::Text},
                            {"name", lit("Part"), Unit::Text},
                            {"time_ps", lit("Time"), Unit::Time},
                            {"share_pct", lit("Share"), Unit::Percent}},
                .sectionBy = "section"};
    for (const RunMeans* run : {&comparison.a, &comparison.b}) {
        for (const Part part : kParts) {
            const bool isShown = part <= Part::DataMovement || part == Part::Idle ||
                                 comparison.a.budget[part] > 0 || comparison.b.budget[part] > 0;
            if (!isShown || !comparison.isPossible()) continue;
            table.rows.push_back(
                {{textCell(run == &comparison.a ? "A" : "B"), textCell(partTitle(part)),
                  run->budget[part] / run->units, percentCell(run->budget[part], run->budget.total())},
                 {.name = std::string(partName(part))}});
        }
    }
    return table;
}

Table rooflineMovesTable(const Comparison& comparison) {
    std::map<OpId, RoofPoint> before;
    for (const RoofPoint& point : rooflineIn(comparison.a.query, comparison.a.whole.windows).points)
        before[point.heaviest] = point;
    const Roofline after = rooflineIn(comparison.b.query, comparison.b.whole.windows);
    Table table = rooflineTableOf(comparison.b.query, after);
    std::map<OpId, const OpPair*> pairs;
    for (const OpPair& pair : comparison.pairs) {
        if (pair.b != nullptr) pairs[pair.b->total.op] = &pair;
    }
    const auto differs = [](std::optional<double> from, std::optional<double> to) {
        return from > 0 && std::abs(std::log(to.value_or(0) / *from)) > 0.05;
    };
    for (std::size_t index = 0; index < table.rows.size(); ++index) {
        Row& row = table.rows[index];
        const RoofPoint& to = after.points[index];
        const OpPair& pair = *pairs.at(to.heaviest);
        const RoofPoint from = pair.a != nullptr ? before[pair.a->total.op] : RoofPoint();
        const bool isNoise =
            pair.a != nullptr && isWithin(pair.b->self.time - pair.a->self.time,
                                          noiseOf(comparison, pair.a->self, pair.b->self)) == Cell(true);
        const bool hasMoved = differs(from.intensity(), to.intensity()) ||
                              (differs(from.flopsPerSecond(), to.flopsPerSecond()) && !isNoise);
        row.add(hasMoved ? numberCell(from.intensity()) : Cell(),
                hasMoved ? numberCell(from.flopsPerSecond()) : Cell());
        row.subject = subjectOfChange(comparison, &pair, comparison.opInB(pair).name);
    }
    table.columns.push_back({"a_intensity_flops_per_byte", lit("FLOP/B in A"), Unit::Number});
    table.columns.push_back({"a_flops_per_s", lit("FLOP/s in A"), Unit::FlopsPerSecond});
    return table;
}

}  // namespace

Table compareTable(const Comparison& comparison, CompareBy by) {
    return tableBy(comparison, comparison.isOnlyOfMemory() ? CompareBy::Allocation : by);
}

ComparisonTables::ComparisonTables(const Comparison& comparison)
    : kinds(tableBy(comparison, CompareBy::Kind)),
      categories(tableBy(comparison, CompareBy::Category)),
      collectives(tableBy(comparison, CompareBy::Collective)),
      allocations(comparison.a.query.trace.summaries || comparison.b.query.trace.summaries
                      ? Table()
                      : heapChangesTable(comparison.a.query, comparison.b.query)),
      waterfall(waterfallTable(comparison)),
      budgets(budgetsTable(comparison)),
      rooflineTotals(rooflineMovesTable(comparison)),
      roofline(rooflineTotals),
      stage(comparison.a.query.selection.stage) {
    Query means = comparison.b.query;
    means.options.perStep = true;
    means.basis = std::make_shared<Basis>(
        Basis{.units = comparison.b.units, .isOfSteps = comparison.b.steps > 0, .text = comparison.b.basis});
    putOnBasis(means, viewNamed("roofline").traits, roofline);
    for (const CompareBy by : kComparisons) {
        if (by > CompareBy::Allocation) parts[by] = comparedParts(comparison, by);
    }
    const Differences differences(comparison);
    scopes = withDifferences(comparison, differences, CompareBy::Scope);
    tree = withDifferences(comparison, differences, CompareBy::Tree);
    ops = withDifferences(comparison, differences, CompareBy::Op);
    lines = linesTable(differences);
    addOwnChanges(scopes, tree);
    // Where the step is the same within its noise, its largest part would be noise too.
    const Picoseconds delta = comparison.b.step.time - comparison.a.step.time;
    // Nor is any op to blame for a change that is mostly in idle time.
    const auto [inA, inB] = comparison.selectedTimes();
    const bool isOfOps =
        !comparison.a.query.selection.ops.empty() || 2 * std::abs(inB - inA) >= std::abs(delta);
    if (delta != 0 && isOfOps && comparison.isPossible() &&
        isWithin(delta, noiseOf(comparison, comparison.a.step, comparison.b.step)) != Cell(true))
        verdict = sentenceOn(differences.in({}, true));
    const auto idOf = [](const OpMean* op) {
        return op != nullptr ? std::optional(op->total.op) : std::nullopt;
    };
    pairs.reserve(comparison.pairs.size());
    for (const OpPair& pair : comparison.pairs) pairs.push_back({idOf(pair.a), idOf(pair.b)});
}

}  // namespace ridgeline
