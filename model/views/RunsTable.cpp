#include "model/views/RunsTable.h"

#include <absl/strings/ascii.h>

#include "model/views/Columns.h"

namespace ridgeline {
namespace {

Message sentenceOnShift(const Shift& shift, const std::string& run) {
    const Message change =
        msg("From {0} on, the step takes {1} in place of {2} ({3})", run, formatTime(shift.after),
            formatTime(shift.before),
            formatCell(percentCell(shift.after - shift.before, shift.before), Unit::PercentChange));
    return shift.part ? msg("{0}, mostly through {1} time.", change,
                            Message::term(absl::AsciiStrToLower(std::string(partTitle(*shift.part)))))
                      : compose("{0}.", change);
}

Figure verdictOnRuns(std::span<const RunFigures> runs, const std::vector<Shift>& shifts) {
    if (std::ranges::count_if(runs, [](const RunFigures& run) { return run.step && !run.losesData; }) < 2)
        return verdictFigure({});
    if (shifts.empty())
        return verdictFigure(lit("The step's length does not change at any run, beyond the noise."));
    const Shift largest = std::ranges::max(shifts, {}, [](const Shift& shift) {
        return std::abs(std::log(static_cast<double>(shift.after) / static_cast<double>(shift.before)));
    });
    return verdictFigure(
        joined({sentenceOnShift(largest, runs[largest.run].name),
                shifts.size() > 1 ? msg("That is the largest of {0} changes.", shifts.size()) : Message()},
               " "),
        {.id = static_cast<std::uint32_t>(largest.run)});
}

}  // namespace

Table runsTable(std::span<const RunFigures> runs) {
    using enum Column::Shown;
    Table table{
        .view = "runs",
        .columns = {
            {"run", lit("Run"), Unit::Text},
            {"step_ps", lit("Median step"), Unit::Time},
            {"change_pct", lit("Change begins"), Unit::PercentChange,
             lit("The step has another length from this run on, beyond the noise")},
            {"compute_ps", lit("Compute"), Unit::Time, lit("A mean per whole step and device")},
            {"communication_ps", lit("Communication"), Unit::Time, lit("A mean per whole step and device")},
            {"data_movement_ps", lit("Data movement"), Unit::Time, lit("A mean per whole step and device")},
            {"idle_ps", lit("Idle"), Unit::Time, lit("A mean per whole step and device")},
            {"other_ps", lit("Other"), Unit::Time, {}, Never},
            {"flops_utilisation_pct", lit("FLOP utilisation"), Unit::Percent},
            {"hbm_utilisation_pct", lit("Memory bandwidth"), Unit::Percent},
            {"mfu_pct", lit("MFU"), Unit::Percent},
            {"peak_bytes", lit("Peak memory"), Unit::Bytes,
             lit("Of the fullest allocator or, without one, of the largest program")},
            {"hardware", lit("Hardware"), Unit::Text},
            {"cost_coverage_pct", lit("FLOPs coverage"), Unit::Percent, {}, Never},
            {"busy_pct", lit("Devices busy"), Unit::Percent, {}, Never},
            {"window_ps", lit("Time covered"), Unit::Time, {}, Never},
            {"devices", lit("Devices"), Unit::Count, {}, Never},
            {"hosts", lit("Hosts"), Unit::Count, {}, Never}}};
    const std::vector<Shift> shifts = shiftsIn(runs);
    std::vector<std::string> incomplete;
    for (std::size_t place = 0; place < runs.size(); ++place) {
        const RunFigures& run = runs[place];
        const auto shift = std::ranges::find(shifts, place, &Shift::run);
        const auto timeOf = [&](Part part) { return run.perStep ? Cell((*run.perStep)[part]) : Cell(); };
        const auto ifRead = [&](std::int64_t count) { return run.failure.empty() ? Cell(count) : Cell(); };
        table.rows.push_back(
            {cellsOf(
                 textCell(run.name), numberCell(run.step),
                 shift != shifts.end() ? percentCell(shift->after - shift->before, shift->before) : Cell(),
                 timeOf(Part::Compute), timeOf(Part::Communication), timeOf(Part::DataMovement),
                 timeOf(Part::Idle), timeOf(Part::Other), numberCell(run.efficiency.flops),
                 numberCell(run.efficiency.hbm), numberCell(run.efficiency.mfu), numberCell(run.peakMemory),
                 proseCell(run.hardware), numberCell(run.efficiency.flopsCoverage),
                 numberCell(run.busyPercent), numberCell(run.window), ifRead(run.devices), ifRead(run.hosts)),
             {Subject::Type::None, static_cast<std::uint32_t>(place), run.name}});
        if (!run.failure.empty())
            table.addNote("unreadable_run", msg("One run cannot be read. {0}.", run.failure));
        if (run.losesData) incomplete.push_back(run.name);
    }
    if (!incomplete.empty())
        table.addNote("incomplete_runs",
                      msg("These runs have lost data, so no change is looked for in them: {0}.",
                          listBriefly(incomplete)));
    table.figures.push_back(verdictOnRuns(runs, shifts));
    return table;
}

}  // namespace ridgeline
