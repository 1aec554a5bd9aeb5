#include "model/metrics/Overview.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ranges>

#include "model/findings/Findings.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/Scopes.h"
#include "model/metrics/Steps.h"
#include "model/metrics/WholeSteps.h"
#include "model/ml/ScopePath.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

constexpr std::size_t kTopRows = 12;

std::vector<Figure> efficiencyFigures(const Efficiency& of) {
    constexpr double kNearlyAll = 90;  // ops without costs count as doing nothing
    constexpr const char* kFromCounters =
        lit("From hardware counters: over the whole capture, or in a selection where they were sampled");
    return {
        {"flops_utilisation_pct",
         lit("FLOP utilisation"),
         Unit::Percent,
         numberCell(of.flops),
         lit("The ops' FLOPs over what the devices could do in the window, idle time included"),
         {},
         of.flopsCoverage < kNearlyAll},
        {"flops_utilisation_without_remat_pct",
         lit("Without remat"),
         Unit::Percent,
         numberCell(of.flopsWithoutRemat),
         lit("FLOP utilisation less the work that is done twice"),
         {},
         of.flopsCoverage < kNearlyAll},
        {"hbm_utilisation_pct",
         lit("Memory bandwidth"),
         Unit::Percent,
         numberCell(of.hbm),
         lit("The ops' traffic to the device's memory over what the devices could move in the window. "
             "Asynchronous copies and "
             "collectives are left out"),
         {},
         of.bytesCoverage < kNearlyAll},
        {"cost_coverage_pct", lit("FLOPs coverage"), Unit::Percent, numberCell(of.flopsCoverage),
         lit("The share of working ops' time whose FLOPs are known")},
        {"bytes_coverage_pct", lit("Bytes coverage"), Unit::Percent, numberCell(of.bytesCoverage),
         lit("The share of working ops' time whose bytes are known")},
        {"matrix_unit_pct", lit("Matrix units, measured"), Unit::Percent, numberCell(of.measured.matrix),
         kFromCounters},
        {"vector_unit_pct", lit("Vector unit, measured"), Unit::Percent, numberCell(of.measured.vector),
         kFromCounters},
        {"hbm_measured_pct", lit("HBM, measured"), Unit::Percent, numberCell(of.measured.hbm), kFromCounters},
        {"skipped_clocks_pct", lit("Skipped clocks"), Unit::Percent, numberCell(of.measured.skippedClocks),
         lit("The share of the core's clock cycles that throttling left out, over the whole capture")},
        {"clock_pct", lit("Clock speed"), Unit::Percent, numberCell(of.clock),
         lit("Of the nominal one, while ops worked. Under 100% is throttling")},
        {"throttled_ps", lit("Lost to throttling"), Unit::Time, numberCell(of.throttled),
         lit("How much shorter the working ops would be at the nominal clock")},
        {"step_period_ps", lit("Step period"), Unit::Time, numberCell(of.stepPeriod),
         lit("The mean time from one step's start to the next one's")},
        {"mfu_pct", lit("MFU"), Unit::Percent, numberCell(of.mfu),
         lit("The model's FLOPs in a step, as you gave them, over what the job's devices could do in it")},
        {"tokens_per_s_per_chip", lit("Tokens/s per chip"), Unit::Number,
         numberCell(of.tokensPerSecondPerChip), lit("From the tokens in a step, as you gave them")}};
}

std::vector<Figure> headlineFigures(const Trace& trace, const Overview& overview) {
    return {
        {"run", lit("Run"), Unit::Text, textCell(trace.name)},
        {"hardware", lit("Hardware"), Unit::Text, proseCell(overview.hardware),
         lit("The selected devices that recorded ops")},
        {"devices", lit("Devices"), Unit::Count, overview.devices},
        {"hosts", lit("Hosts"), Unit::Count, static_cast<std::int64_t>(trace.hosts.size())},
        {"events", lit("Events"), Unit::Count, static_cast<std::int64_t>(trace.eventsInFiles()),
         lit("In the whole capture")},
        {"step_ps", lit("Median step"), Unit::Time, numberCell(overview.step),
         lit("The median over all devices' whole steps, unless they are of several stages")},
        {"window_ps", lit("Time covered"), Unit::Time, numberCell(overview.window),
         lit("Per device: the selected time, or else its whole steps, or else the span of its ops")},
        {"busy_pct", lit("Devices busy"), Unit::Percent, numberCell(overview.busyPercent),
         lit("The share of the recorded window in which any op runs, waits for data included")},
    };
}

void addBudgetRows(const Budget& budget, bool knowsIdle, Table& table) {
    if (budget.total() == 0) return;
    for (const Part part : kParts) {
        const bool alwaysShown = knowsIdle && (part <= Part::DataMovement || part == Part::Idle);
        if (budget[part] == 0 && !alwaysShown) continue;
        const std::string name(partName(part));
        table.rows.push_back({{textCell(kBudgetSection), textCell(partTitle(part)), Cell(), Cell(), name,
                               budget[part], percentCell(budget[part], budget.total())},
                              {Subject::Type::Part, 0, name}});
    }
}

using OpsByName = absl::flat_hash_map<std::string_view, std::vector<const Op*>>;

OpsByName opsOfSameName(const Trace& trace, std::span<const OpTotal> listed, std::span<const OpTotal> all) {
    OpsByName sameName;
    for (const OpTotal& total : listed) sameName[trace.ops[total.op].name];
    const auto isListed =
        trace.ops.mapped([&](const Op& op) -> std::uint8_t { return sameName.contains(op.name) ? 1 : 0; });
    for (const OpTotal& total : all) {
        if (isListed[total.op] != 0) sameName[trace.ops[total.op].name].push_back(&trace.ops[total.op]);
    }
    return sameName;
}

/// The first of the op's category, scope, module and shape in which another op of its name differs.
std::string_view distinction(const std::vector<const Op*>& sameName, const Op& op) {
    for (const auto field : {&Op::category, &Op::scope, &Op::module, &Op::shape}) {
        const bool differs =
            std::ranges::any_of(sameName, [&](const Op* other) { return other->*field != op.*field; });
        if (differs && !(op.*field).empty()) return op.*field;
    }
    return {};
}

/// Scopes that do not overlap: a scope gives way to its children while it holds much of the time and they
/// hold nearly all of its own. So a model under one root scope still shows its layers.
std::vector<ScopeRow> topScopes(const ScopeTree& tree) {
    std::vector<ScopeRow> chosen;
    std::uint32_t openDepth = 0;
    for (const ScopeRow& row : tree.rows) {
        if (row.depth > openDepth) continue;
        const bool opens = row.total > tree.total / 5 && row.own < row.total / 5;
        openDepth = row.depth + (opens ? 1 : 0);
        if (!opens) chosen.push_back(row);
    }
    rankBy(chosen, &ScopeRow::total);
    chosen.resize(std::min(chosen.size(), kTopRows));
    return chosen;
}

void addCategoryRows(const Trace& trace, std::span<const OpTotal> totals, Table& table) {
    const std::vector<OpGroup> groups = groupOps(trace, totals, Grouping::Category);
    for (const OpGroup& group : groups | std::views::take(kTopRows)) {
        const auto kindOf = [&](const OpTotal& total) { return trace.ops[total.op].kind; };
        const bool isOneKind =
            std::ranges::adjacent_find(group.members, std::not_equal_to(), kindOf) == group.members.end();
        const bool isNamed = !group.subject.name.empty();
        table.rows.push_back(
            {{textCell(kCategoriesSection), isNamed ? group.subject.name : lit("(unknown)"), Cell(), Cell(),
              isOneKind ? textCell(kindName(kindOf(group.members.front()))) : Cell(), group.self,
              percentCell(group.self, selfTimeOf(totals))},
             isNamed ? group.subject : Subject()});
    }
}

void addScopeRows(const Query& query, const std::vector<OpTotal>& totals, Table& table) {
    ScopeTree tree = scopeTreeOf(query.trace, totals, {});
    table.notes = tree.notes;
    if (!tree.notes.empty()) return addCategoryRows(query.trace, totals, table);
    // A list of a few of many equal layers says little; merged, they show which part of a layer costs.
    Picoseconds listed = 0;
    Picoseconds named = tree.total;
    for (const ScopeRow& row : topScopes(tree)) {
        named -= row.path == kUnattributed ? row.total : 0;
        listed += row.path == kUnattributed ? 0 : row.total;
    }
    if (listed < named / 2) tree = scopeTreeOf(query.trace, totals, {.mergeSiblings = true});
    for (const ScopeRow& row : topScopes(tree))
        table.rows.push_back({{textCell(kScopesSection), row.path, Cell(), Cell(), Cell(), row.total,
                               percentCell(row.total, tree.total)},
                              row.subject});
}

void addFindingRows(const Findings& found, Table& table) {
    for (const Finding& each : found.all)
        table.rows.push_back(
            {{textCell(kFindingsSection), textCell(each.title), textCell(each.message.code),
              each.win ? Cell(msg("would win {0}", formatQuantity(each.win->expected, Unit::Time))) : Cell(),
              Cell(), each.gain ? Cell(found.mean(*each.gain)) : Cell(),
              each.gain ? percentCell(*each.gain, static_cast<double>(found.time)) : Cell()}});
}

/// An eager job runs a few operators in hundreds of places, none of which matters by itself.
bool addRowsByName(const Trace& trace, std::span<const OpTotal> totals, Table& table) {
    const std::vector<OpGroup> names = groupOps(trace, totals, Grouping::Name);
    if (names.size() == totals.size()) return false;
    for (const OpGroup& each : names | std::views::take(kTopRows)) {
        const Op& op = trace.ops[each.members.front().op];
        table.rows.push_back(
            {{textCell(kOpsSection), textCell(op.name), textCell(op.category),
              each.members.size() > 1 ? Cell(msg("{0} ops", each.members.size())) : Cell(),
              textCell(kindName(op.kind)), each.self, percentCell(each.self, selfTimeOf(totals))},
             each.members.size() > 1 ? Subject{Subject::Type::Name, 0, std::string(op.name)}
                                     : subjectOf(each.members.front().op)});
    }
    return true;
}

/// Where the top ops are a small part of the time, a kernel that each layer calls under another number is one
/// row. XLA's plain "fusion" is no one kernel.
bool addRowsByFamily(const Trace& trace, std::span<const OpTotal> totals, Table& table) {
    constexpr std::size_t kMostOps = 50'000;
    if (totals.size() > kMostOps || selfTimeOf(topOf(totals, kTopRows)) >= selfTimeOf(totals) / 3)
        return false;
    std::vector<OpGroup> rows;
    for (OpGroup& family : groupOps(trace, totals, Grouping::Family)) {
        if (family.subject.name != "fusion" && family.members.size() > 1) {
            rows.push_back(std::move(family));
            continue;
        }
        for (const OpTotal& total : topOf(family.members, kTopRows))
            rows.push_back({subjectOf(total.op), {total}, total.self});
    }
    rankBy(rows, &OpGroup::self);
    Picoseconds listed = 0;
    for (const OpGroup& row : topOf(rows, kTopRows)) listed += row.self;
    if (listed <= selfTimeOf(topOf(totals, kTopRows)) / 2 * 3) return false;
    for (const OpGroup& row : topOf(rows, kTopRows)) {
        const Op& op = trace.ops[row.members.front().op];
        const bool isFamily = row.members.size() > 1;
        table.rows.push_back(
            {{textCell(kOpsSection), textCell(isFamily ? std::string_view(row.subject.name) : op.name),
              textCell(op.category), isFamily ? Cell(msg("{0} ops", row.members.size())) : Cell(),
              textCell(kindName(op.kind)), row.self, percentCell(row.self, selfTimeOf(totals))},
             row.subject});
    }
    return true;
}

}  // namespace

Table overviewTable(const Query& query) {
    // First, so that their totals of every op are gone before the overview has its own.
    const std::optional<Findings> findings = query.basis ? std::nullopt : std::optional(findingsOf(query));
    const Overview overview(query);
    const std::vector<DeviceWindow>& windows = overview.windows;
    const std::vector<OpTotal>& totals = overview.totals;

    using enum Column::Shown;
    Table table{.figures = headlineFigures(query.trace, overview), .sectionBy = "section"};
    table.columns = {{"section", lit("Section"), Unit::Text, {}, Never},
                     {"name", lit("Name"), Unit::Text},
                     {"category", lit("Category"), Unit::Text, {}, InWindow},
                     {"detail", lit("Which"), Unit::Text, lit("What tells the op from others of its name")},
                     {"kind", lit("Kind"), Unit::Text, {}, Never},
                     {"time_ps", lit("Time"), Unit::Time},
                     {"share_pct", lit("Share"), Unit::Percent,
                      lit("Of the devices' window for a part; of all op time for a scope or an op")}};
    table.addFigures(servingFigures(overview.stages));
    table.addFigures(efficiencyFigures(overview.efficiency));
    std::int64_t executions = 0;
    for (const OpTotal& total : totals) executions += total.count;
    table.addFigures(
        {{"ops", lit("Ops"), Unit::Count, std::ssize(totals), lit("Distinct ops that ran in the selection")},
         {"runs", lit("Op runs"), Unit::Count, executions}});
    if (!windows.empty() && std::ranges::all_of(windows, &DeviceWindow::hasOnlyTotals))
        table.figures.push_back({"self_ps", lit("Op time"), Unit::Time, selfTimeOf(totals)});
    addBudgetRows(overview.budget, !std::ranges::all_of(windows, &DeviceWindow::hasOnlyTotals), table);

    if (findings) {
        addFindingRows(*findings, table);
    } else if (!table.rows.empty() && table.rows.front().subject.name == partName(Part::Compute)) {
        constexpr std::array kLimits{"", lit("memory-bound ops"), lit("compute-bound ops"),
                                     lit("ops far from their roof")};
        table.rows.front().cells[table.columnIndex("detail")] =
            proseCell(kLimits.at(static_cast<std::size_t>(mainLimitOf(query, totals))));
        table.figures.push_back({"mean_step_ps", lit("Mean step"), Unit::Time,
                                 query.basis->isOfSteps && !query.selection.iteration
                                     ? Cell(overview.budget.total() / query.basis->units)
                                     : Cell(),
                                 lit("From a step's start to the next one's")});
    }
    addScopeRows(query, totals, table);
    noteInferredSteps(query.trace, windows, table.notes);
    std::ranges::copy(overview.notes, std::back_inserter(table.notes));
    noteCostBounds(overview.efficiency.bounded, table.notes);
    const std::span<const OpTotal> top = topOf(totals, kTopRows);
    noteTwoClocks(query.trace, top, table.notes);
    const Picoseconds allSelf = selfTimeOf(totals);
    if (query.trace.programs.empty() && selfTimeOf(top) < allSelf / 3 &&
        std::ranges::all_of(
            top, [&](const OpTotal& total) { return query.trace.ops[total.op].hloText.empty(); }) &&
        addRowsByName(query.trace, totals, table))
        return table;
    if (addRowsByFamily(query.trace, totals, table)) return table;
    const OpsByName sameName = opsOfSameName(query.trace, top, totals);
    for (const OpTotal& total : top) {
        const Op& op = query.trace.ops[total.op];
        table.rows.push_back({{textCell(kOpsSection), textCell(op.name), textCell(op.category),
                               textCell(distinction(sameName.at(op.name), op)), textCell(kindName(op.kind)),
                               total.self, percentCell(total.self, allSelf)},
                              subjectOf(total.op)});
    }
    return table;
}

Table efficiencyTable(const Query& query) {
    std::vector<Note> notes;
    const std::vector<DeviceWindow> windows = headlineWindows(query, notes);
    const std::vector<Budget> budgets = budgetsOf(query, windows);
    const Efficiency all = efficiencyOf(query, windows, budgets, sumOps(query, windows));
    Table table{.columns = {hostColumn(query.trace),
                            {"device", lit("Device"), Unit::Text},
                            {"window_ps", lit("Time"), Unit::Time}},
                .figures = efficiencyFigures(all),
                .notes = notes};
    for (const Figure& figure : table.figures)
        table.columns.push_back({figure.key, figure.title, figure.unit, figure.meaning});
    table.columns.push_back({"peaks", lit("Hardware"), Unit::Text});
    std::vector<std::vector<Figure>> byDevice(windows.size(), table.figures);
    parallelFor(windows.size() > 1 ? windows.size() : 0, [&](std::size_t index) {
        const std::span<const DeviceWindow> one(&windows[index], 1);
        const auto sharesHost = [&](std::size_t other) {
            return other < windows.size() && query.trace.devices[windows[other].device].host ==
                                                 query.trace.devices[windows[index].device].host;
        };
        // A summary sums the ops over its host's devices.
        if (query.trace.summaries && (sharesHost(index - 1) || sharesHost(index + 1))) {
            byDevice[index] = efficiencyFigures({});
            return;
        }
        byDevice[index] =
            efficiencyFigures(efficiencyOf(query, one, {&budgets[index], 1}, sumOps(query, one)));
    });
    for (std::size_t index = 0; index < windows.size(); ++index) {
        const Device& device = query.trace.devices[windows[index].device];
        Row& row = table.rows.emplace_back(
            Row{{textCell(query.trace.hosts[device.host].name), textCell(device.name),
                 windows[index].hasOnlyTotals() ? Cell() : Cell(budgets[index].total())}});
        if (!device.opLanes.empty())
            row.subject = {Subject::Type::Lane, static_cast<std::uint32_t>(device.opLanes.front())};
        for (Figure& figure : byDevice[index]) row.cells.push_back(std::move(figure.value));
        const Peaks& peaks = query.peaksOf(windows[index].device);
        row.cells.push_back(hardwareCell(peaks));
    }
    noteEfficiency(query, windows, all, table.notes);
    return table;
}

}  // namespace ridgeline
