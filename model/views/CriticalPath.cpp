#include "model/metrics/EventList.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/replay/Forecast.h"
#include "model/views/Basis.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

constexpr const char* kHostKind = lit("host");
constexpr const char* kWaitKind = lit("wait");

/// Times are summed over all paths.
struct PathRow {
    Cell name;
    std::string_view kind;
    Picoseconds time = 0;
    Subject subject;
    std::string_view scope;
    std::optional<Picoseconds> host;
};

void addOpsOnPath(const Query& query, const replay::PathTimes& times, std::vector<PathRow>& rows) {
    const Trace& trace = query.trace;
    const bool isByScope = query.options.groupBy == Grouping::Scope;
    std::vector<OpTotal> totals;
    for (const OpId op : trace.ops.ids()) {
        if (const Picoseconds time = times.ops[op] + (isByScope ? times.launching[op] : 0); time > 0)
            totals.push_back({.op = op, .self = time});
    }
    if (query.options.groupBy == Grouping::Op) {
        rows = parallelMap(totals, [&](const OpTotal& total) {
            const Op& op = trace.ops[total.op];
            return PathRow{textCell(op.name), kindName(op.kind), total.self, subjectOf(total.op), op.scope};
        });
        return;
    }
    for (const OpGroup& group : groupOps(trace, totals, query.options.groupBy)) {
        const bool isNamed = !group.subject.name.empty();
        PathRow& row =
            rows.emplace_back(PathRow{isNamed ? Cell(group.subject.name) : proseCell(lit("(unknown)")),
                                      kindName(trace.ops[group.members.front().op].kind), group.self,
                                      isNamed ? group.subject : Subject()});
        for (const OpTotal& member : group.members) {
            if (isByScope) row.host = row.host.value_or(0) + times.launching[member.op];
            if (isByScope || kindName(trace.ops[member.op].kind) != row.kind) row.kind = {};
        }
    }
}

std::vector<PathRow> rowsOfPath(const Query& query, const replay::PathTimes& times) {
    const Grouping by = query.options.groupBy;
    const bool isDetailed = by == Grouping::Op || by == Grouping::Name;
    std::vector<PathRow> rows;
    addOpsOnPath(query, times, rows);
    PathRow host{by == Grouping::Scope ? proseCell(lit("(other host time)")) : Cell(std::string(kHostKind)),
                 kHostKind};
    PathRow waits{std::string(kWaitKind), kWaitKind};
    for (const PathRow& row : rows) host.time -= row.host.value_or(0);
    for (const auto& [name, each] : times.host) {
        host.time += each.time;

        if (isDetailed)
            rows.push_back({each.longest ? Cell(name) : proseCell(Message::term(name)), kHostKind, each.time,
                            subjectOfFunction(each.longest)});
    }
    for (std::size_t delay = 0; delay < replay::kDelays; ++delay) {
        waits.time += times.delays.at(delay);
        if (by != Grouping::Kind)
            rows.push_back({proseCell(Message::term(delayTitle(static_cast<replay::Delay>(delay)))),
                            kWaitKind, times.delays.at(delay)});
    }
    if (!isDetailed) rows.push_back(host);
    if (by == Grouping::Kind) rows.push_back(waits);
    std::erase_if(rows, [](const PathRow& row) { return row.time == 0; });
    return rows;
}

replay::PathTimes pathTimesOf(const Query& query, const std::vector<replay::Span>& spans,
                              std::vector<Note>& notes) {
    const replay::Question question(query);
    if (question.parts.empty()) return replay::measuredPathOf(query, spans, query.options.ownCode);
    notes.insert(notes.end(), question.notes.begin(), question.notes.end());
    const std::shared_ptr<const replay::Graph> graph = replay::graphOf(query, spans);
    replay::Replay changed(query, *graph, question.changes);
    return {query, changed, query.options.ownCode};
}

}  // namespace

Table criticalPathTable(const Query& query) {
    Table table{
        .columns = {{"name", lit("Name"), Unit::Text},
                    {"time_ps", lit("On the path"), Unit::Time,
                     lit("A mean per whole step and device. The rows add up to the step")},
                    {"share_pct", lit("Share"), Unit::Percent, lit("Of the step")},
                    {"kind", lit("Kind"), Unit::Text, {}, shownIf(query.options.groupBy != Grouping::Kind)},
                    {"scope", lit("Scope"), Unit::Text},
                    {"host_ps", lit("On the host"), Unit::Time,
                     lit("The part in which the host prepares and launches the scope's ops")}},
        .rankedBy = "time_ps"};
    const Query all = query.unfiltered();
    const WholeSteps steps(all);
    const std::vector<replay::Span> spans = replay::spansOf(query.trace, steps);
    table.notes = steps.notes;
    replay::noteLimits(query, spans, table.notes);
    if (spans.empty()) return table;
    const replay::PathTimes times = pathTimesOf(all, spans, table.notes);
    const std::int64_t units = replay::unitsOf(spans);
    std::vector<PathRow> rows = rowsOfPath(query, times);
    const std::vector<std::uint32_t> order =
        longestFirst(parallelMap(rows, [](const PathRow& row) { return row.time; }));
    // Each row is rounded so that their sum is the mean step's.
    std::vector<Picoseconds> before(rows.size());
    Picoseconds sum = 0;
    for (const std::uint32_t index : order) before[index] = std::exchange(sum, sum + rows[index].time);
    table.rows = rowsFor(query, order, [&](std::uint32_t index) -> Row {
        PathRow& row = rows[index];
        return {cellsOf(std::move(row.name), ((before[index] + row.time) / units) - (before[index] / units),
                        percentCell(row.time, times.total), textCell(row.kind), textCell(row.scope),
                        row.host ? Cell(*row.host / units) : Cell()),
                std::move(row.subject)};
    });
    Picoseconds device = 0;
    Picoseconds communication = 0;
    Picoseconds host = 0;
    for (const OpId op : query.trace.ops.ids())
        (query.trace.ops[op].kind == Kind::Communication ? communication : device) += times.ops[op];
    for (const auto& [name, each] : times.host) host += each.time;
    const Picoseconds waits = times.total - device - communication - host;
    table.figures = {
        {"step_ps", steps.steps.empty() ? lit("Measured") : lit("Mean step"), Unit::Time, times.total / units,
         lit("Per device, with its wait for the next")},
        {"device_ps", lit("Device"), Unit::Time, device / units, lit("Ops other than communication")},
        {"communication_ps", lit("Communication"), Unit::Time, communication / units},
        {"host_ps", lit("Host"), Unit::Time, host / units},
        {"wait_ps", lit("Waits"), Unit::Time, waits / units},
        {"inferred_ps", times.inferred > 0 ? lit("By inference") : "", Unit::Time, times.inferred / units,
         lit("The part of the path that only timing leads to")},
        basisFigure(!steps.steps.empty(), replay::describe(spans, steps))};
    return table;
}

}  // namespace ridgeline
