#include "model/views/Columns.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "model/metrics/Ranking.h"

namespace ridgeline {
namespace {

struct ModuleNames {
    ModuleNames(const Trace& trace, const Task& /*task*/) {
        std::map<std::string_view, ProgramId> programs;
        for (const Op& op : trace.ops) {
            areSeveral |= op.module != trace.ops.begin()->module;
            isAnyShared |=
                op.program && programs.try_emplace(op.module, *op.program).first->second != op.program;
            if (areSeveral && isAnyShared) break;
        }
    }

    bool areSeveral = false;
    bool isAnyShared = false;  ///< by two programs
};

}  // namespace

Column programColumn(const Trace& trace) {
    return {"program_id", lit("Program"), Unit::Text, lit("Tells apart compiled programs of one name"),
            shownIf(trace.derived.get<ModuleNames>(trace, Task()).isAnyShared)};
}

bool isOfSeveralModules(const Query& query, std::span<const OpTotal> totals) {
    const auto moduleOf = [&](const OpTotal& total) { return query.trace.ops[total.op].module; };
    return query.derived<ModuleNames>().areSeveral &&
           std::ranges::adjacent_find(totals, std::not_equal_to(), moduleOf) != totals.end();
}

void rankAndGroupBySize(const ViewOptions& options, Table& table) {
    table.rankedBy = "size_bytes";
    const std::size_t size = table.columnIndex("size_bytes");
    const auto sizeOf = [size](const Row& row) -> const Cell& { return row.cells[size]; };
    rankBy(table.rows, sizeOf);
    if (options.groupBy == Grouping::Op || options.groupBy == Grouping::Buffer) return;

    const std::size_t key = table.columnIndex(groupingName(options.groupBy));
    std::map<std::string, std::vector<Row>, std::less<>> members;
    for (Row& row : std::exchange(table.rows, {}))
        members[std::string(isKnown(row.cells[key]) ? textIn(row.cells[key]) : lit("(none)"))].push_back(
            std::move(row));
    std::vector<Row> groups;
    for (const auto& [name, rows] : members) {
        Row& group = groups.emplace_back(Row{std::vector<Cell>(table.columns.size()), {.name = name}});
        group.cells.front() = name;
        if (isKnown(rows.front().cells[key])) group.cells[key] = name;
        group.cells[table.columnIndex("count")] = std::ssize(rows);
        for (const char* summed : {"size_bytes", "share_pct", "padding_bytes"}) {
            const std::size_t column = table.columnIndex(summed);
            for (const Row& row : rows) {
                if (isKnown(row.cells[column]))
                    group.cells[column] =
                        numberIn(group.cells[column]).value_or(0) + *numberIn(row.cells[column]);
            }
        }
    }
    rankBy(groups, sizeOf);
    for (const Row& group : groups) {
        table.rows.push_back(group);
        if (!options.withOps) continue;
        for (Row& row : members[group.subject.name]) table.rows.emplace_back(std::move(row)).depth = 1;
    }
    if (key == 0) return;
    table.columns[key].shown = Column::Shown::Never;
    table.columns.front().title = table.columns[key].title;
}

std::vector<std::size_t> placesToChart(const ViewOptions& options, std::size_t count,
                                       const std::function<double(std::size_t)>& valueAt) {
    constexpr std::size_t kMostPoints = 4000;
    const std::size_t stride = options.forWindow ? (count / kMostPoints) + 1 : 1;
    std::vector<std::size_t> places;
    for (std::size_t first = 0; first < count; first += stride)
        places.push_back(
            std::ranges::max(std::views::iota(first, std::min(count, first + stride)), {}, valueAt));
    return places;
}

Figure choicesFigure(std::string_view key, const std::vector<std::string>& choices) {
    return {key, "", Unit::Text, fmt::format("{}", fmt::join(choices, "\n"))};
}

std::vector<Figure> servingFigures(std::span<const StageTimes> stages) {
    using Names = std::array<std::pair<const char*, const char*>, 5>;
    constexpr std::array kNames{Names{{{"prefill_step_ps", lit("Prefill step")},
                                       {"prefill_token_ps", lit("Prefill step ÷ tokens")},
                                       {"prefill_steps", lit("Prefill steps")},
                                       {"prefill_batch", lit("Prefill batch")},
                                       {"prefill_tokens", lit("Prefill tokens")}}},
                                Names{{{"decode_step_ps", lit("Decode step")},
                                       {"decode_token_ps", lit("Per token of the batch")},
                                       {"decode_steps", lit("Decode steps")},
                                       {"decode_batch", lit("Decode batch")},
                                       {"decode_tokens", ""}}},
                                Names{{{"mixed_step_ps", lit("Mixed step")},
                                       {"mixed_token_ps", lit("Mixed step ÷ tokens")},
                                       {"mixed_steps", lit("Mixed steps")},
                                       {"mixed_batch", lit("Mixed batch")},
                                       {"mixed_tokens", lit("Mixed tokens")}}}};
    std::vector<Figure> figures;
    for (const StageTimes& each : stages) {
        const auto& [step, token, steps, batch, tokens] = kNames.at(static_cast<std::size_t>(each.stage));
        figures.insert(
            figures.end(),
            {{step.first, step.second, Unit::Time, each.median,
              lit("The median. In decode, that is how long each request waits for its next token")},
             {token.first, token.second, Unit::Time, numberCell(each.perToken),
              lit("The median of a step's length over its tokens")},
             {steps.first, steps.second, Unit::Count, each.steps},
             {batch.first, batch.second, Unit::Number, each.requests, lit("Requests in a step, as a mean")},
             {tokens.first, tokens.second, Unit::Number, numberCell(each.tokens),
              lit("New tokens in a step, as a mean")}});
    }
    return figures;
}

void noteIfLacking(const Query& query, Need need, Table& table) {
    if (const Message lack = table.rows.empty() ? whatIsLacking(query, need) : Message(); !lack.empty())
        table.addNote("no_such_ops", lack);
}

}  // namespace ridgeline
