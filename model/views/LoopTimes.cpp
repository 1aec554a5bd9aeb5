#include <algorithm>
#include <map>

#include "model/base/Coverage.h"
#include "model/metrics/Budget.h"
#include "model/metrics/Needs.h"
#include "model/metrics/Ranking.h"
#include "model/store/Loops.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

constexpr std::array kLoopParts{Part::Compute, Part::Communication, Part::DataMovement,
                                Part::Other,   Part::Idle,          Part::FilteredOut};

/// A row for each device's executions of each iteration that lie wholly in its window.
std::vector<Row> loopRows(const Query& query, const Loop& loop, std::span<const DeviceWindow> windows) {
    std::map<std::pair<std::int64_t, DeviceId>, std::vector<TimeRange>> byNumber;
    for (const DeviceWindow& window : windows) {
        const Coverage selected = Coverage::of(window.ranges);
        for (const auto& [range, number] : loop.iterations[window.device]) {
            if (selected.within(range) == range.duration() && range.duration() > 0)
                byNumber[{number, window.device}].push_back(range);
        }
    }
    std::vector<std::int64_t> numbers;
    std::vector<DeviceWindow> iterations;
    for (auto& [key, ranges] : byNumber) {
        numbers.push_back(key.first);
        iterations.push_back({key.second, std::move(ranges)});
    }
    const std::vector<Budget> budgets = budgetsOf(query, iterations);
    std::vector<Row> rows;
    for (std::size_t index = 0; index < iterations.size(); ++index) {
        const Device& device = query.trace.devices[iterations[index].device];
        const std::int64_t executions = std::ssize(iterations[index].ranges);
        Row& row = rows.emplace_back();
        row.subject = {Subject::Type::Iteration, static_cast<std::uint32_t>(numbers[index]),
                       loop.isLayerLoop ? "" : std::string(loop.name)};
        row.add(textCell(loop.name), textCell(loop.scope), phaseCell(loop.phase), numbers[index],
                textCell(query.trace.hosts[device.host].name), textCell(device.name), executions,
                budgets[index].total(), budgets[index].total() / executions);
        for (const Part part : kLoopParts) {
            if (part != Part::FilteredOut || !query.selection.ops.empty())
                row.add(budgets[index][part] / executions);
        }
        row.add(textCell(loop.module), programCell(query.trace, loop.program), loop.isLayerLoop);
    }
    return rows;
}

}  // namespace

Table loopsTable(const Query& query) {
    using enum Column::Shown;
    Table table{
        .columns = {
            {"name", lit("Loop"), Unit::Text},
            {"scope", lit("Scope"), Unit::Text},
            {"phase", lit("Phase"), Unit::Text},
            {"iteration", lit("Iteration"), Unit::Count,
             lit("From 0. A backward loop counts down, so that a layer has one number in both passes")},
            hostColumn(query.trace),
            {"device", lit("Device"), Unit::Text},
            {"count", lit("Runs"), Unit::Count},
            {"total_ps", lit("All runs"), Unit::Time, lit("Their total, over the whole selection")},
            {"mean_ps", lit("Mean"), Unit::Time, lit("Of one run. The parts beside it are means too")}}};
    constexpr std::array kKeys{"mean_compute_ps", "mean_communication_ps", "mean_data_movement_ps",
                               "mean_other_ps",   "mean_idle_ps",          "mean_filtered_out_ps"};
    for (std::size_t part = 0; part < kLoopParts.size() - (query.selection.ops.empty() ? 1 : 0); ++part)
        table.columns.push_back({kKeys.at(part), partTitle(kLoopParts.at(part)), Unit::Time});
    table.addColumns(
        {{"module", lit("Module"), Unit::Text, {}, InWindow},
         programColumn(query.trace),
         {"over_layers", lit("Over layers"), Unit::Text,
          lit("Selecting an iteration without naming a loop takes it from these loops"), Never}});

    Selection selection = query.selection;
    if (query.options.forWindow) selection.iteration.reset();
    const std::vector<DeviceWindow> windows = selectedWindows(query.trace, selection);
    std::vector<std::pair<double, std::vector<Row>>> loops;
    for (const Loop& loop : query.derived<Loops>().all) {
        if (selection.iteration && !selection.iteration->isOf(loop)) continue;
        auto& [time, rows] = loops.emplace_back(0, loopRows(query, loop, windows));
        for (const Row& row : rows) time += numberIn(row.cells[table.columnIndex("total_ps")]).value_or(0);
    }
    rankBy(loops, [](const auto& loop) { return loop.first; });
    for (auto& [time, rows] : loops) std::ranges::move(rows, std::back_inserter(table.rows));
    if (std::ranges::none_of(query.derived<Loops>().all, [](const Loop& loop) { return loop.trips > 0; })) {
        table.addNote("no_loops", lackOf(query.trace, Need::Loops));
    }
    return table;
}

}  // namespace ridgeline
