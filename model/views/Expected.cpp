#include <algorithm>
#include <map>
#include <numeric>

#include "model/base/ParallelSort.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/StepAccount.h"
#include "model/ml/ScopePath.h"
#include "model/views/Basis.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

struct StageText {
    std::string_view key;
    std::string_view title;
    std::string_view meaning;
    Part part = Part::Compute;
};

/// Ops have only the first kOpStages.
constexpr std::size_t kOpStages = 6;
constexpr std::array kStageTexts{
    StageText{"ideal_ps", lit("At the roof"),
              lit("What the compute with known costs would take at the hardware's peaks")},
    StageText{"under_roof_ps", lit("Under the roof"),
              lit("What that compute takes on top. It is negative where it beats the roof")},
    StageText{"unknown_ps", lit("Unknown cost"), lit("Compute whose FLOPs, bytes or peaks are unknown")},
    StageText{"data_movement_ps", lit("Data movement"),
              lit("Copies, casts and waits for them that no compute hides"), Part::DataMovement},
    StageText{"communication_ps", lit("Exposed communication"), lit("Collectives that no compute hides"),
              Part::Communication},
    StageText{"other_ps", lit("Other"), lit("Loops' own time, and ops that do no work"), Part::Other},
    StageText{"idle_ps", lit("Idle"), lit("No op runs"), Part::Idle},
    StageText{"unrecorded_ps", lit("Unrecorded"), lit("The profiler lost its events"), Part::Unrecorded},
    StageText{"filtered_out_ps", lit("Filtered out"), lit("Ops that do not pass the filter"),
              Part::FilteredOut}};

struct Stages {
    std::array<double, kOpStages> times{};
    double measured = 0;
    bool hasIdeal = false;

    void add(const Op& op, const OpShare& share) {
        hasIdeal |= share.ideal.has_value();
        if (share.ideal) {
            times[0] += *share.ideal;
            times[1] += share.own - *share.ideal;
        } else {
            const auto stages = std::span(kStageTexts).subspan(2);
            times.at(2 + (std::ranges::find(stages, partOf(op.kind), &StageText::part) - stages.begin())) +=
                share.own;
        }
        measured = std::accumulate(times.begin(), times.end(), 0.0);
    }
};

Row stagesRow(const StepAccount& account, std::string_view name, const Stages& stages, const Op* op) {
    Row row{cellsOf(textCell(name), account.mean(stages.measured))};
    for (std::size_t stage = 0; stage < kOpStages; ++stage) {
        const bool applies = stage < 2 ? stages.hasIdeal : stages.times.at(stage) > 0;
        row.cells.push_back(applies ? Cell(account.mean(stages.times.at(stage))) : Cell());
    }
    row.add(stages.hasIdeal ? percentCell(stages.times[0], stages.times[0] + stages.times[1]) : Cell(),
            op != nullptr ? textCell(op->category) : Cell(), textCell(op != nullptr ? op->scope : name));
    return row;
}

void addOpStages(const Query& query, const StepAccount& account, Table& table) {
    IdVector<OpId, std::optional<Stages>> byOp(query.trace.ops.size());
    for (const OpShare& share : account.ops) {
        std::optional<Stages>& stages = byOp[share.total.op];
        (stages ? *stages : stages.emplace()).add(query.trace.ops[share.total.op], share);
    }
    std::vector<std::pair<double, OpId>> ranked;
    for (const OpId id : byOp.ids()) {
        if (byOp[id]) ranked.emplace_back(-byOp[id]->measured, id);
    }
    parallelSort(std::span(ranked));
    table.rows = rowsFor(query, ranked, [&](const auto& entry) {
        const Op& op = query.trace.ops[entry.second];
        Row row = stagesRow(account, op.name, *byOp[entry.second], &op);
        row.subject = subjectOf(entry.second);
        return row;
    });
}

void addGroupStages(const Query& query, const StepAccount& account, Table& table) {
    const bool isByName = query.options.groupBy == Grouping::Name;
    std::map<std::string_view, Stages> groups;
    for (const OpShare& share : account.ops) {
        const Op& op = query.trace.ops[share.total.op];
        groups[isByName ? op.name : op.category].add(op, share);
    }
    for (const auto& [name, stages] : groups) {
        Row& row = table.rows.emplace_back(
            stagesRow(account, name.empty() ? lit("(unknown)") : name, stages, nullptr));
        row.cells.back() = {};
        if (!name.empty())
            row.subject = {isByName ? Subject::Type::Name : Subject::Type::Category, 0, std::string(name)};
    }
    rankBy(table.rows, [](const Row& row) { return row.cells[1]; });
}

struct StageNode {
    std::string_view path;
    Stages stages;
    std::map<std::string_view, StageNode> children;
};

void addBranches(const StepAccount& account, StageNode parent, std::uint32_t depth, Table& table) {
    const auto timeOf = [](const StageNode& node) { return node.stages.measured; };
    for (auto& [name, child] : rankedEntries(std::move(parent.children), timeOf)) {
        Row& row = table.rows.emplace_back(stagesRow(account, child.path, child.stages, nullptr));
        row.cells.front() = textCell(name);
        row.subject = {Subject::Type::Scope, 0, std::string(child.path)};
        row.depth = depth;
        addBranches(account, std::move(child), depth + 1, table);
    }
}

void addScopeStages(const Query& query, const StepAccount& account, Table& table) {
    StageNode root;
    for (const OpShare& share : account.ops) {
        const Op& op = query.trace.ops[share.total.op];
        const std::string_view scope = op.scope.empty() ? kUnattributed : op.scope;
        StageNode* node = &root;
        for (const std::string_view part : splitScope(scope)) {
            node = &node->children[part];
            node->path = scopeUpTo(scope, part);
            node->stages.add(op, share);
        }
    }
    addBranches(account, std::move(root), 0, table);
    table.columns.back().shown = Column::Shown::Never;
}

/// Each takes up the remainders of those before it, so that they add up to the step.
std::vector<Figure> stageFigures(const StepAccount& account, const Stages& all) {
    std::vector<Figure> figures{{"step_ps", account.steps.empty() ? lit("Measured") : lit("Mean step"),
                                 Unit::Time, account.meanStep(), lit("Per device")},
                                basisFigure(!account.steps.empty(), account.describe())};
    const auto compute = static_cast<double>(account.budget[Part::Compute]);
    const std::array computeStages{all.times[0], all.times[1], compute - all.times[0] - all.times[1]};
    double reached = 0;
    for (std::size_t stage = 0; stage < kStageTexts.size(); ++stage) {
        const StageText& text = kStageTexts.at(stage);
        const double before = reached;
        reached += stage < computeStages.size() ? computeStages.at(stage)
                                                : static_cast<double>(account.budget[text.part]);
        const Picoseconds time = account.mean(reached) - account.mean(before);
        const bool isLeftOut = stage < 2 ? !all.hasIdeal : text.part >= Part::Unrecorded && time == 0;
        const bool lacksIdle =
            text.part == Part::Idle && std::ranges::all_of(account.windows, &DeviceWindow::hasOnlyTotals);
        figures.push_back(
            {text.key, text.title, Unit::Time, isLeftOut || lacksIdle ? Cell() : Cell(time), text.meaning});
    }
    return figures;
}

}  // namespace

Table expectedTable(const Query& query) {
    const StepAccount account(query);
    Table table{
        .columns = {{"name", lit("Name"), Unit::Text},
                    {"measured_ps", lit("Measured"), Unit::Time,
                     lit("Its part of a step's budget, per device. Ops that overlap share their time")}},
        .notes = account.notes,
        .rankedBy = "measured_ps"};
    for (const StageText& text : std::span(kStageTexts).first(kOpStages))
        table.columns.push_back({text.key, text.title, Unit::Time, text.meaning});
    table.addColumns({{"roof_pct", lit("Of roof"), Unit::Percent,
                       lit("For the compute with known costs, the time at the roof over the measured time")},
                      {"category", lit("Category"), Unit::Text, {}, Column::Shown::InWindow},
                      {"scope", lit("Scope"), Unit::Text}});
    if (account.units == 0) return table;
    switch (query.options.groupBy) {
        case Grouping::Op: addOpStages(query, account, table); break;
        case Grouping::Scope: addScopeStages(query, account, table); break;
        default: addGroupStages(query, account, table);
    }
    table.moveColumn("roof_pct", 3);

    Stages all;
    for (const OpShare& share : account.ops) all.add(query.trace.ops[share.total.op], share);
    table.figures = stageFigures(account, all);
    if (!query.knowsPeaksOf(account.windows))
        table.addNote("unknown_hardware",
                      msg("The peak rates of some devices are unknown, so their compute has no time at the "
                          "roof. Choose the hardware, or give a hardware file."));
    if (all.times[1] < -0.005 * all.times[0])
        table.addNote("over_roof", msg("The compute takes less than its time at the roof. Its costs are "
                                       "overstated, its data came from a cache, or the peaks are too low."));
    return table;
}

Table expectedWaterfall(const Table& expected) {
    Table table = emptyWaterfall(lit("Adds"));
    Picoseconds reached = 0;
    for (const StageText& text : kStageTexts) {
        const auto* time = std::get_if<Picoseconds>(&expected.figure(text.key));
        if (time == nullptr || (*time == 0 && text.key == "other_ps")) continue;
        const bool isFirst = text.key == kStageTexts.front().key;
        table.rows.push_back(
            {cellsOf(textCell(text.title), reached, reached + *time, isFirst ? Cell() : Cell(*time), Cell()),
             {Subject::Type::Part, 0, std::string(partName(text.part))}});
        reached += *time;
    }
    table.rows.push_back({cellsOf(lit("Measured"), Cell(), reached, Cell(), Cell())});
    return table;
}

}  // namespace ridgeline
