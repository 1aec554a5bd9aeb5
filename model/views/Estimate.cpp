#include "model/views/Estimate.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Tiling.h"

namespace ridgeline::estimate {
namespace {

constexpr double kAssumedVectorShare = 0.01;

double rateFor(const PaperStep& step, const Peaks& peaks) {
    if (!step.usesMatrixUnit)
        return peaks.computeUnits && peaks.flopsFor("fp32") ? *peaks.flopsFor("fp32")
                                                            : kAssumedVectorShare * *peaks.flopsPerSecond;
    const std::string_view precision =
        (step.inputs.empty() ? step.outputs : step.inputs).front().type->precision;
    const std::optional<double> rate = peaks.flopsFor(precision);
    if (!rate)
        throw UsageError(fmt::format("step \"{}\" computes in {}, for which {} has no known rate", step.name,
                                     precision, peaks.name));
    return *rate;
}

/// The input that is the step before's output: by its name or, where no names meet, the first.
std::pair<std::size_t, std::size_t> handedOver(const PaperStep& before, const PaperStep& step) {
    for (std::size_t input = 0; input < step.inputs.size(); ++input) {
        const auto output = std::ranges::find(before.outputs, step.inputs[input].name, &Array::name);
        if (output != before.outputs.end() && !output->name.empty())
            return {output - before.outputs.begin(), input};
    }
    return {0, 0};
}

/// The producer no longer writes what is handed over, unless a later step needs it, and the consumer no
/// longer reads it.
bool fuse(std::span<const PaperStep> steps, std::size_t index, std::vector<Demand>& demands,
          std::vector<Note>& notes) {
    const PaperStep& step = steps[index];
    if (!step.asksToFuse) return false;
    const bool isAllowed =
        index > 0 && !step.inputs.empty() &&
        ((step.type == "elementwise" && isWordIn(steps[index - 1].type, "matmul elementwise reduce")) ||
         (step.type == "reduce" && isWordIn(steps[index - 1].type, "matmul elementwise")));
    if (!isAllowed) {
        notes.push_back(
            Note("not_fused",
                 compose("\"{0}\" is not fused: only an elementwise step after a matmul, an elementwise step "
                         "or a reduce can be, or a reduce after one of the first two.",
                         step.name)));
        return false;
    }
    if (step.type == "reduce" && steps[index - 1].type == "matmul")
        notes.push_back(Note(
            "fusion_assumed",
            compose("\"{0}\" is taken as fused, which after a matmul needs enough registers.", step.name)));
    const auto [output, input] = handedOver(steps[index - 1], step);
    const Array& made = steps[index - 1].outputs[output];
    if (made.name != step.inputs[input].name)
        notes.push_back(
            Note("fusion_assumed",
                 compose("\"{0}\" names no output of the step before, so its input {1} is taken to be {2}.",
                         step.name, step.inputs[input].name, made.name))
                .as(Level::Warning));
    const double saved = std::min(*made.bytes(), *step.inputs[input].bytes());
    const bool isNeededLater = !made.name.empty() &&
                               std::ranges::count(step.outputs, made.name, &Array::name) == 0 &&
                               std::ranges::any_of(steps.subspan(index + 1), [&](const PaperStep& later) {
                                   return std::ranges::count(later.inputs, made.name, &Array::name) > 0;
                               });
    demands[index].inputBytes[input] -= saved;
    demands[index - 1].outputBytes -= isNeededLater ? 0 : saved;
    return true;
}

Cell timeCell(double seconds) {
    return wholeCell(seconds, 1e12);
}

std::string bottleneckOf(double computeSeconds, double memorySeconds) {
    return computeSeconds > memorySeconds ? "COMPUTE" : "HBM_BW";
}

std::vector<Column> estimateColumns() {
    using enum Column::Shown;
    return {{"name", "Step", Unit::Text},
            {"time_ps", "Time", Unit::Time},
            {"memory_ps", "Memory", Unit::Time},
            {"compute_ps", "Compute", Unit::Time},
            {"bottleneck", "Bottleneck", Unit::Text},
            {"flops", "FLOPs", Unit::Flops},
            {"hbm_bytes", "Bytes", Unit::Bytes},
            {"fusion_savings_bytes", "Fused away", Unit::Bytes},
            {"arithmetic_intensity", "FLOP/B", Unit::Number},
            {"tile", "Tile", Unit::Text, "A matmul's rows, columns and depth; else the first axis"},
            {"tiles", "Tiles", Unit::Count},
            {"vmem_bytes", "On chip", Unit::Bytes},
            {"buffering", "Buffering", Unit::Text},
            {"pipeline_balance_ratio", "Load/compute", Unit::Number, "Of a tile; 1 is ideal"},
            {"fits_vmem", "Fits", Unit::Text, {}, Never},
            {"fused", "Fused", Unit::Text, {}, Never},
            {"t_step_ns", "Time in ns", Unit::Number, {}, Never},
            {"t_hbm_ns", "Memory in ns", Unit::Number, {}, Never},
            {"t_compute_ns", "Compute in ns", Unit::Number, {}, Never}};
}

Row estimateRow(const PaperStep& step, const Tiling& tiling, double saved, bool isFused) {
    return {cellsOf(
        step.name, timeCell(tiling.seconds()), timeCell(tiling.memorySeconds),
        timeCell(tiling.computeSeconds), bottleneckOf(tiling.computeSeconds, tiling.memorySeconds),
        step.flops, tiling.bytes, saved, numberCell(over(step.flops, tiling.bytes)),
        fmt::format("{:.0f}", fmt::join(tiling.tile, "x")),
        std::int64_t{std::llround(std::min(tiling.tiles, 9e18))}, tiling.onChipBytes,
        tiling.fits ? (tiling.tiles <= 1 ? "one tile" : (tiling.isDoubleBuffered ? "double" : "single"))
                    : "does not fit",
        numberCell(over(tiling.memorySeconds, tiling.computeSeconds)), tiling.fits, isFused,
        1e9 * tiling.seconds(), 1e9 * tiling.memorySeconds, 1e9 * tiling.computeSeconds)};
}

struct Totals {
    double seconds = 0;
    double memorySeconds = 0;
    double computeSeconds = 0;
    double matrixSeconds = 0;
    double flops = 0;
    double bytes = 0;
    double saved = 0;
};

void compareWith(const Measured& measured, const Totals& model, Table& table) {
    const auto gapOf = [](std::optional<double> seen, double expected) {
        return seen ? percentCell(*seen - expected, expected) : Cell();
    };
    const Cell time = gapOf(measured.seconds, model.seconds);
    const Cell bytes = gapOf(measured.bytes, model.bytes);
    const Cell matrix = gapOf(measured.matrixUnitPercent, 100 * model.matrixSeconds / model.seconds);
    table.addFigures(
        {{"measured_ps", "Measured", Unit::Time, timeCell(measured.seconds)},
         {"time_gap_pct", "Time against the model", Unit::PercentChange, time},
         {"bytes_gap_pct", "Bytes against the model", Unit::PercentChange, bytes},
         {"mxu_gap_pct", "Matrix unit use against the model", Unit::PercentChange, matrix},
         {"achievable_speedup", "Achievable speedup", Unit::Number, measured.seconds / model.seconds}});
    if (numberIn(time) > 10)
        table.addNote("eval_time", compose("The kernel's time is {0} against the model. Look for stalls: "
                                           "loads that do not overlap with compute.",
                                           formatCell(time, Unit::PercentChange)));
    if (numberIn(bytes) > 10)
        table.addNote("eval_bytes", compose("Its bytes are {0} against the model. Look for a missed fusion, "
                                            "or tiles that are loaded again.",
                                            formatCell(bytes, Unit::PercentChange)));
    if (numberIn(matrix).value_or(0) < -10)
        table.addNote(
            "eval_mxu",
            compose(
                "Its use of the matrix units is {0} against the model. Check the tiles' shape and padding.",
                formatCell(matrix, Unit::PercentChange)));
    if (measured.spills + measured.fills > 0)
        table.addNote("eval_spills", compose("It spills vector registers {0} times and fills them {1} times. "
                                             "Use smaller tiles, or fuse less.",
                                             measured.spills, measured.fills));
}

}  // namespace

Table estimateTable(const std::vector<PaperStep>& steps, const Options& options) {
    const Peaks& peaks = options.hardware;
    if (!peaks.onChipBytes)
        throw UsageError(fmt::format("the on-chip memory of {} is unknown; give --vmem-mib", peaks.name));
    Table table{.view = "estimate", .columns = estimateColumns()};
    std::vector<Demand> demands;
    for (const PaperStep& step : steps) {
        Demand& demand = demands.emplace_back(
            Demand{{}, 0, rateFor(step, peaks), peaks.bytesPerSecond[MemoryPath::Hbm], *peaks.onChipBytes});
        for (const Array& input : step.inputs) demand.inputBytes.push_back(*input.bytes());
        for (const Array& output : step.outputs) demand.outputBytes += *output.bytes();
    }
    const std::vector<Demand> unfused = demands;
    std::vector<bool> isFused(steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index)
        isFused[index] = fuse(steps, index, demands, table.notes);

    Totals all;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const PaperStep& step = steps[index];
        const Tiling tiling = (options.searchesTiles ? searchedTiling(step, demands[index]) : std::nullopt)
                                  .value_or(halvedTiling(step, demands[index]));
        const double saved = unfused[index].bytes() - demands[index].bytes();
        table.rows.push_back(estimateRow(step, tiling, saved, isFused[index]));
        all.seconds += tiling.seconds();
        all.memorySeconds += tiling.memorySeconds;
        all.computeSeconds += tiling.computeSeconds;
        if (step.usesMatrixUnit) all.matrixSeconds += step.flops / demands[index].flopsPerSecond;
        all.flops += step.flops;
        all.bytes += tiling.bytes;
        all.saved += saved;
        if (!tiling.fits)
            table.addNote(
                "does_not_fit",
                compose("\"{0}\" does not fit on the chip even a row at a time, so its time assumes no "
                        "overlap and no reloading. For a matmul, --tiling splits its other axes too.",
                        step.name));
    }
    table.figures = {
        {"hardware", "Hardware", Unit::Text, textCell(peaks.name)},
        {"time_ps", "Time", Unit::Time, timeCell(all.seconds)},
        {"overall_bottleneck", "Bottleneck", Unit::Text, bottleneckOf(all.computeSeconds, all.memorySeconds)},
        {"total_flops", "FLOPs", Unit::Flops, all.flops},
        {"total_hbm_bytes", "Bytes", Unit::Bytes, all.bytes},
        {"fusion_savings_bytes", "Fused away", Unit::Bytes, all.saved},
        {"peak_pct", "Of the compute peak", Unit::Percent,
         percentCell(all.flops / *peaks.flopsPerSecond, all.seconds)},
        {"total_time_ns", "", Unit::Number, 1e9 * all.seconds},
        {"efficiency_vs_peak", "", Unit::Number, all.flops / *peaks.flopsPerSecond / all.seconds}};
    if ((!peaks.computeUnits || !peaks.flopsFor("fp32")) &&
        !std::ranges::all_of(steps, &PaperStep::usesMatrixUnit))
        table.addNote(
            "assumed_vector_rate",
            compose(
                "The vector units' rate is not published. It is taken as a hundredth of the matrix units'."));
    if (options.measured) compareWith(*options.measured, all, table);
    return table;
}

}  // namespace ridgeline::estimate
