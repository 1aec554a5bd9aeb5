#include <absl/strings/ascii.h>

#include <algorithm>

#include "app/mcp/Tools.h"
#include "app/mcp/ViewArguments.h"
#include "model/base/Text.h"
#include "model/metrics/OpTotals.h"
#include "model/session/Series.h"
#include "model/sql/Sql.h"
#include "model/views/Inspection.h"
#include "model/views/RunsTable.h"

namespace ridgeline::mcp {
namespace {

constexpr std::size_t kViewRows = 30;

/// Every view takes them all, but the list of tools need not offer those that cannot change its answer, or
/// that seldom do. What the first release listed stays.
Parameters parametersOf(const View& view, const Parameters& own, std::size_t rows) {
    // Views, and what they leave out.
    constexpr auto kUnlisted = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"critical-path events executions host hosts regions sparsecore sql transfers", "hardware costs"},
         {"events", "iteration loop source category module phase kind"},
         {"events host hosts", "columns"},
         {"scopes", "regions path"},
         {"findings", "mesh"},
         {"sparsecore transfers", "scope"},
         {"counters", "hardware"},
         {"host hosts", "scope source category module match phase kind iteration loop"},
         {"counters critical-path executions regions sparsecore sql transfers what-if",
          "columns iteration loop source category module phase kind costs"},
         {"bottleneck counters executions expected gaps graph kernels heap hosts info loops memory modules "
          "noncompute regions sources sparsecore stragglers transfers types",
          "stage"}});
    Parameters parameters =
        joined({{runParameter()}, own, pageParameters(rows, &view != &sqlView()), queryParameters()});
    for (Parameter& each : parameters)
        each.isListed = std::ranges::none_of(kUnlisted, [&](const auto& rule) {
            return isWordIn(view.name, rule.first) && isWordIn(each.name, rule.second);
        });
    return parameters;
}

Tool toolFor(const View& view) {
    // The overview is a few short lists, each of which should be whole.
    const std::size_t rows = view.name == "overview" ? 2 * kViewRows : kViewRows;
    return {std::string(view.name), std::string(view.summary),
            parametersOf(view, optionParameters(view), rows), [&view](const Call& call) {
                return answerOf(
                    view.run(call.query(selectionIn(call.arguments), optionsIn(view, call.arguments))));
            }};
}

Answer compareRuns(const Call& call) {
    return answerOf(comparisonIn(call.arguments, call.query(),
                                 {call.trace(1), {}, {}, call.task, call.assumptions},
                                 {call.runs[0]->name, call.runs[1]->name}));
}

Answer listRunsInOrder(const Call& call) {
    std::vector<Run> runs;
    for (const std::string& name : call.arguments.get<std::vector<std::string>>("runs"))
        std::ranges::move(call.root.isAllowedRemote(name) ? seriesAt({name}, call.task)
                                                          : std::vector{call.root.find(name, call.task)},
                          std::back_inserter(runs));
    if (runs.empty()) std::ranges::reverse_copy(call.root.runs(call.task), std::back_inserter(runs));
    if (runs.empty()) throw UsageError("the log folder has no run yet");
    return answerOf(
        runsTable(figuresOf(runs, {.rules = call.root.rules()}, {}, call.assumptions, call.task)));
}

Answer askInSql(const Call& call) {
    constexpr double kTimeLimitSeconds = 30;
    const Query query = call.query(selectionIn(call.arguments), {.statement = call.arguments.text("query"),
                                                                 .timeLimitSeconds = kTimeLimitSeconds});
    return answerOf(query.options.statement.empty() ? sqlSchema(query) : sqlView().run(query));
}

Answer describeOneOp(const Call& call) {
    const Query query = call.query(selectionIn(call.arguments));
    const Subject subject = subjectOf(totalNamed(query.trace, sumOps(query), call.arguments.text("op")).op);
    Answer answer;
    for (const auto& [key, view] : {std::pair("roofline", "roofline"), std::pair("op", "ops")}) {
        Table table = viewNamed(view).run(query);
        std::erase_if(table.rows, [&](const Row& row) { return row.subject != subject; });
        answer.notes = table.notes;
        answer.fields[key] = table.rows.empty() ? Json() : answerOf(std::move(table)).row(0);
    }
    answer.fields["hlo"] = nullptr;
    for (const Inspection::Section& section : inspect(query, {subject}, nullptr).sections) {
        std::string key = absl::AsciiStrToLower(section.title.text());
        std::ranges::replace(key, ' ', '_');
        if (!section.code.empty()) answer.fields[key] = section.code;
        for (const Inspection::Property& property : section.properties)
            answer.fields[key][property.name.text()] = property.value.text();
    }
    return answer;
}

}  // namespace

std::vector<Tool> viewTools() {
    std::vector<Tool> tools;
    for (const View& view : allViews()) tools.push_back(toolFor(view));
    tools.push_back(
        {"sql",
         "One SQLite SELECT, of 30 s at most, on events, edges(from_id, to_id) and each view by its name; "
         "arg(id, key) and percentile(x, 99) too. Without a query, lists the columns",
         parametersOf(sqlView(), {{"query"}}, kViewRows), askInSql});
    tools.push_back({"compare", "What changed from run A to B, per step and device",
                     joined({{runParameter("run_a"), runParameter("run_b")},
                             comparisonParameters(),
                             pageParameters(kViewRows, true),
                             queryParameters()}),
                     compareRuns});
    tools.push_back(
        {"runs", "Each run's step, and where a change began",
         joined({{{"runs", Parameter::Type::Texts, "Default: all"}}, pageParameters(kViewRows, false)}),
         listRunsInOrder});
    tools.push_back(
        {"op", "One op's times, work, origin, source stack and HLO",
         joined({{runParameter(), {.name = "op", .help = "Its name, or module/name", .isRequired = true}},
                 queryParameters()}),
         describeOneOp});
    return tools;
}

}  // namespace ridgeline::mcp
