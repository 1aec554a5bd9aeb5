#include <numeric>

#include "model/base/Error.h"
#include "model/base/Statistics.h"
#include "model/metrics/replay/Forecast.h"
#include "model/views/Basis.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

template <typename LengthOf>
Picoseconds medianOver(const replay::Graph& graph, const LengthOf& lengthOf) {
    std::vector<Picoseconds> lengths;
    for (std::size_t span = 0; span < graph.spans.size(); ++span) {
        if (!graph.spans[span].counts) continue;
        if (replay::beginsUnit(graph.spans, span)) lengths.emplace_back();
        lengths.back() += lengthOf(span);
    }
    return *medianOf(std::move(lengths));
}

void addForecastFigures(const replay::Graph& graph, const replay::Forecast& forecast, Table& table) {
    const Picoseconds step =
        medianOver(graph, [&](std::size_t span) { return graph.spans[span].range.duration(); });
    const Picoseconds predicted = medianOver(graph, [&](std::size_t span) { return forecast.lengths[span]; });
    const Picoseconds otherwise =
        medianOver(graph, [&](std::size_t span) { return forecast.otherwise[span]; });
    const bool isRange = std::abs(otherwise - predicted) > step / 200;
    const Picoseconds least = isRange ? std::min(predicted, otherwise) : predicted;
    const Picoseconds most = isRange ? std::max(predicted, otherwise) : predicted;
    table.figures = {
        {"step_ps", graph.spans.front().step ? lit("Median step") : lit("Measured"), Unit::Time, step,
         lit("With its wait for the next")},
        {"predicted_step_ps", lit("Predicted"), Unit::Time, predicted},
        {"change_ps", lit("Change"), Unit::TimeChange, predicted - step},
        {"change_pct", lit("Relative"), Unit::PercentChange, percentCell(predicted - step, step)},
        {"predicted_min_ps", isRange ? lit("Shortest") : "", Unit::Time, least},
        {"predicted_max_ps", isRange ? lit("Longest") : "", Unit::Time, most},
        {"next", lit("Bottleneck then"), Unit::Text, proseCell(forecast.bottleneck)}};
    if (forecast.missesCalls)
        table.addNote(
            "unreplayed_calls",
            msg("A scaled host function does no work on the threads that drive the devices in this time, so "
                "it changes nothing here. For a loader's thread, scale the wait for it: host:data loading."));
    if (isRange)
        table.addNote("unsure_forecast", msg("The step may take from {0} to {1}: {2}.", formatTime(least),
                                             formatTime(most), forecast.doubt));
}

Table boxesTable(const Query& query, const replay::Graph& graph, const replay::Changes& changes) {
    Table table{.columns = {{"lane", lit("Lane"), Unit::Text},
                            {"predicted", lit("Predicted"), Unit::Text},
                            {"start_ps", lit("Start"), Unit::Time, lit("From the start of the step")},
                            {"duration_ps", lit("Duration"), Unit::Time},
                            {"name", lit("Name"), Unit::Text},
                            {"kind", lit("Kind"), Unit::Text},
                            {"lane_id", lit("Lane"), Unit::Exact, {}, Column::Shown::Never}}};
    std::vector<std::size_t> order(graph.spans.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t span) { return !graph.spans[span].counts; });
    std::ranges::stable_sort(order, {}, [&](std::size_t span) { return graph.spans[span].range.duration(); });
    const std::size_t middle = order[order.size() / 2];
    const auto [boxes, predicted] = replay::timelinesOf(query, graph, changes, middle);
    for (const replay::Box& box : boxes) {
        const Op* op = box.op ? &query.trace.ops[*box.op] : nullptr;
        const std::string_view kind = op != nullptr ? kindName(op->kind) : "host";
        table.rows.push_back(
            {cellsOf(textCell(query.trace.lanes[box.lane].name), box.isPredicted, box.range.start,
                     box.range.duration(), op != nullptr ? textCell(op->name) : Cell(),
                     textCell(box.isWaiting ? "wait" : kind), static_cast<std::int64_t>(box.lane)),
             box.op ? subjectOf(*box.op) : Subject()});
    }
    const replay::Span& span = graph.spans[middle];
    table.figures = {{"step", lit("Step"), Unit::Exact, numberCell(span.step)},
                     {"device", lit("Device"), Unit::Text, query.trace.deviceLabel(span.device)},
                     {"step_ps", lit("Measured"), Unit::Time, span.range.duration()},
                     {"predicted_step_ps", lit("Predicted"), Unit::Time, predicted}};
    return table;
}

}  // namespace

Table whatIfTable(const Query& query) {
    if (query.options.withPath && query.options.overTime)
        throw UsageError(lit("choose --path or --timeline"));
    if (query.options.withPath) return criticalPathTable(query);
    const Trace& trace = query.trace;
    Table table{.columns = {{"step", lit("Step"), Unit::Exact},
                            hostColumn(trace),
                            {"device", lit("Device"), Unit::Text},
                            {"step_ps", lit("Measured"), Unit::Time, lit("With its wait for the next")},
                            {"predicted_step_ps", lit("Predicted"), Unit::Time},
                            {"change_ps", lit("Change"), Unit::TimeChange},
                            {"change_pct", lit("Relative"), Unit::PercentChange},
                            {"left_out", lit("Not in the median"), Unit::Text,
                             lit("No step follows it, so its true end is unknown")}}};
    const Query all = query.unfiltered();
    const WholeSteps steps(all);
    const std::shared_ptr<const replay::Graph> graph = replay::graphOf(all, replay::spansOf(trace, steps));
    table.notes = steps.notes;
    replay::noteLimits(query, graph->spans, table.notes);
    if (graph->spans.empty()) return table;
    const replay::Question question(all);
    table.notes.insert(table.notes.end(), question.notes.begin(), question.notes.end());
    if (query.options.overTime) {
        Table boxes = boxesTable(all, *graph, question.changes);
        boxes.notes = std::move(table.notes);
        return boxes;
    }
    if (question.parts.empty() && !query.options.forWindow)
        table.addNote("no_change", msg("No change was given, so this is the capture replayed as it is. Try "
                                       "--scale kind:communication=0."));
    const replay::Forecast forecast(all, *graph, question.changes);
    std::vector<std::size_t> order(graph->spans.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t span) { return graph->spans[span].step; });
    table.rows = rowsFor(query, order, [&](std::size_t index) -> Row {
        const replay::Span& span = graph->spans[index];
        const Device& device = trace.devices[span.device];
        const Picoseconds change = forecast.lengths[index] - span.range.duration();
        return {cellsOf(numberCell(span.step), textCell(trace.hosts[device.host].name), textCell(device.name),
                        span.range.duration(), forecast.lengths[index], change,
                        percentCell(change, span.range.duration()), !span.counts),
                span.step ? Subject{Subject::Type::Step, static_cast<std::uint32_t>(span.device),
                                    std::to_string(*span.step)}
                          : Subject()};
    });
    addForecastFigures(*graph, forecast, table);
    table.figures.insert(table.figures.begin(),
                         {"changes", lit("What if"), Unit::Text, proseCell(joined(question.parts))});
    table.figures.push_back(
        basisFigure(!steps.steps.empty(), replay::describe(graph->spans, steps), lit("Medians of")));
    return table;
}

}  // namespace ridgeline
