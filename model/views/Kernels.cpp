#include "model/metrics/Kernels.h"

#include <algorithm>

#include "model/base/Text.h"
#include "model/metrics/Needs.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/RoofFit.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

using enum Diagnosis::Verdict;

std::vector<Column> kernelColumns() {
    using enum Column::Shown;
    return {
        {"name", lit("Name"), Unit::Text},
        {"total_ps", lit("Time"), Unit::Time},
        {"share_pct", lit("Share"), Unit::Percent, lit("Of the time of all listed kernels")},
        {"count", lit("Launches"), Unit::Count},
        {"mean_ps", lit("Mean"), Unit::Time},

        {"verdict", lit("Verdict"), Unit::Text, lit("A rule that lacks a metric is not evaluated")},
        {"confidence", lit("Confidence"), Unit::Text},
        {"grid", lit("Grid"), Unit::Text, lit("Blocks in a launch; on an NPU, the cores that it uses")},
        {"block", lit("Block"), Unit::Text, lit("Threads in a block")},
        {"occupancy_pct", lit("Occupancy"), Unit::Percent,
         lit("The warps that a multiprocessor can hold with this launch, of its most")},
        {"achieved_occupancy_pct", lit("Achieved"), Unit::Percent, lit("The occupancy that was measured")},
        {"tensor_cores", lit("Tensor cores"), Unit::Text,
         lit("Whether it uses the matrix units: by its counters, or else by its name")},
        {"symptoms", lit("Symptoms"), Unit::Text, lit("What the rules find in its hardware counters"), Always,
         true},
        {"core", lit("Core"), Unit::Text},
        {"mac_pct", lit("Cube"), Unit::Percent,
         lit("The share of its cycles in which the cube unit worked. Units work side by side")},
        {"vec_pct", lit("Vector"), Unit::Percent, lit("The same for the vector unit")},
        {"scalar_pct", lit("Scalar"), Unit::Percent, lit("The same for the scalar unit"), InWindow},
        {"mte1_pct", lit("MTE1"), Unit::Percent, lit("The same for moves from L1 to L0"), InWindow},
        {"mte2_pct", lit("MTE2"), Unit::Percent, lit("The same for loads from memory")},
        {"mte3_pct", lit("MTE3"), Unit::Percent, lit("The same for stores to memory"), InWindow},
        {"fixpipe_pct", lit("Fixpipe"), Unit::Percent, lit("The same for the cube unit's stores"), InWindow},
        {"tensor_pct", lit("Tensor active"), Unit::Percent,
         lit("The share of all matrix units' cycles in which they were active, or on an NPU were in use"),
         InWindow},
        {"compute_pct", lit("SM busy"), Unit::Percent,
         lit("The throughput of its busiest compute unit, of the peak"), InWindow},
        {"memory_pct", lit("Memory busy"), Unit::Percent,
         lit("The throughput of its busiest memory unit, of the peak"), InWindow},
        {"roof_pct", lit("Of roof"), Unit::Percent,
         lit("The time at the roof over the measured time, from its counters")},
        {"bound", lit("Bound"), Unit::Text,
         lit("Whether its FLOPs or its bytes need longer at the peak rates"), InWindow},
        {"intensity_flops_per_byte", lit("FLOP/B"), Unit::Number, {}, InWindow},
        {"flops_per_s", lit("FLOP/s"), Unit::FlopsPerSecond, {}, InWindow},
        {"bytes_per_s", lit("Bandwidth"), Unit::BytesPerSecond, lit("In device memory"), InWindow},
        {"registers", lit("Registers"), Unit::Count, lit("Of a thread"), InWindow},
        {"shared_bytes", lit("Shared memory"), Unit::Bytes, lit("Of a block"), InWindow},
        {"min_ps", lit("Min"), Unit::Time, {}, InWindow},
        {"max_ps", lit("Max"), Unit::Time, {}, InWindow},
        {"op", lit("Op"), Unit::Text, lit("The op that spends most time in it"), InWindow},
        {"shape", lit("Shapes"), Unit::Text, lit("Of its inputs"), InWindow},
        {"evidence", lit("Evidence"), Unit::Text, lit("The metrics that the rules found their symptoms in"),
         Never, true},
        {"not_evaluated", lit("Not evaluated"), Unit::Text, lit("The rules that lack a metric"), Never},
    };
}

/// Fills a row by its columns' keys.
struct KeyedRow {
    const Table& table;
    Row row{std::vector<Cell>(table.columns.size())};

    Cell& operator[](std::string_view key) { return row.cells[table.columnIndex(key)]; }
};

void addRoof(const Query& query, const KernelSums& sums, const Op& op, KeyedRow& cells) {
    // Any other cost is that of all the op's kernels together.
    const Cost cost = query.costOf(op);
    if (op.cost.origin != CostOrigin::Counters || sums.unclipped == 0) return;
    const auto executions = static_cast<double>(sums.count);
    const double seconds = toSeconds(sums.unclipped);
    const OpTotal total{.count = sums.count,
                        .flops = cost.flops ? std::optional(*cost.flops * executions) : std::nullopt,
                        .bytes = cost.bytes ? std::optional(*cost.bytes * executions) : std::nullopt};
    if (total.flops) cells["flops_per_s"] = *total.flops / seconds;
    if (total.bytes) cells["bytes_per_s"] = *total.bytes / seconds;
    if (total.flops && total.bytes > 0) cells["intensity_flops_per_byte"] = *total.flops / *total.bytes;
    const RoofFit fit = fitToRoof(cost, total, query.peaksOf(sums.device));
    if (!(fit.idealSeconds > 0)) return;
    cells["roof_pct"] = percentCell(*fit.idealSeconds, seconds);
    cells["bound"] = textCell(fit.isComputeBound ? "compute" : "memory");
}

Row kernelRow(const Query& query, const Table& table, const Kernel& kernel, const KernelSums& sums,
              Picoseconds allTime) {
    const OpId opId = rankedEntries(sums.byOp, std::identity()).front().first;
    const Op& op = query.trace.ops[opId];
    KeyedRow cells{table};
    cells.row.subject = subjectOf(opId);
    cells["count"] = sums.count;
    // A profiler that was not asked for durations leaves them unknown.
    if (sums.longest || sums.unclipped > 0) {
        cells["total_ps"] = sums.total;
        cells["share_pct"] = percentCell(sums.total, allTime);
        cells["mean_ps"] = sums.unclipped / sums.count;
    }
    cells["min_ps"] = numberCell(sums.shortest);
    cells["max_ps"] = numberCell(sums.longest);
    for (const auto& [key, text] : {std::pair("name", kernel.name),
                                    {"grid", kernel.grid},
                                    {"block", kernel.block},
                                    {"shape", kernel.shapes},
                                    {"core", op.core},
                                    {"op", op.name != kernel.name ? op.name : ""}})
        cells[key] = textCell(text);
    for (const auto& [key, number] : {std::pair("occupancy_pct", kernel.occupancyPercent),
                                      {"achieved_occupancy_pct", kernel.achievedOccupancyPercent},
                                      {"tensor_pct", kernel.tensorPercent},
                                      {"compute_pct", kernel.computePercent},
                                      {"memory_pct", kernel.memoryPercent},
                                      {"shared_bytes", kernel.sharedBytes}})
        cells[key] = numberCell(number);
    if (kernel.registers > 0 && kernel.registers < 1024)
        cells["registers"] = std::int64_t{std::llround(*kernel.registers)};
    cells["tensor_cores"] = numberCell(kernel.usesTensorCores);
    for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe)
        cells.row.cells[table.columnIndex("mac_pct") + pipe] = numberCell(kernel.pipePercent.at(pipe));
    addRoof(query, sums, op, cells);

    std::vector<Message> evidence;
    std::vector<Message> open;
    for (const Diagnosis& each : kernel.diagnoses) {
        if (each.verdict == Found)
            evidence.push_back(compose("{0} ({1}): {2}", Message::term(each.pattern),
                                       Message::term(each.confidence), each.evidence));
        if (each.verdict == NotEvaluated) open.push_back(Message::term(each.pattern));
    }
    cells["symptoms"] = proseCell(symptomsOf(kernel));
    if (!query.options.rules) cells["evidence"] = proseCell(joined(evidence, "; "));
    cells["not_evaluated"] = proseCell(joined(open, ", "));
    return std::move(cells.row);
}

void addRuleRows(const Kernel& kernel, Table& table) {
    constexpr std::array kVerdicts{"found", "clear", lit("not evaluated")};
    std::vector<Diagnosis> diagnoses = kernel.diagnoses;
    std::ranges::stable_sort(diagnoses, {}, &Diagnosis::verdict);
    for (const Diagnosis& each : diagnoses) {
        KeyedRow cells{table};
        cells.row.depth = 1;
        cells["name"] = textCell(each.pattern);
        cells["symptoms"] = each.verdict == Found ? textCell(each.symptom) : Cell();
        cells["verdict"] = textCell(kVerdicts.at(static_cast<std::size_t>(each.verdict)));
        cells["confidence"] = textCell(each.confidence);
        cells["evidence"] = proseCell(each.evidence);
        table.rows.push_back(std::move(cells.row));
    }
}

}  // namespace

Table kernelsTable(const Query& query) {
    const Trace& trace = query.trace;
    const auto ranked = rankedEntries(sumKernels(query, query.windows()), &KernelSums::total);
    Picoseconds allTime = 0;
    Picoseconds onTensorCores = 0;
    Picoseconds unknown = 0;
    for (const auto& [id, each] : ranked) {
        allTime += each.total;
        if (trace.kernels[id].usesTensorCores == true) onTensorCores += each.total;
        if (!trace.kernels[id].usesTensorCores) unknown += each.total;
    }

    Table table{.columns = kernelColumns(), .rankedBy = "total_ps"};
    for (const auto& [id, sums] : ranked) {
        query.task.throwIfCancelled();
        table.rows.push_back(kernelRow(query, table, trace.kernels[id], sums, allTime));
        if (query.options.rules) addRuleRows(trace.kernels[id], table);
    }
    if (table.rows.size() > ranked.size()) {
        table.rankedBy = {};
        table.columnAt("evidence").shown = Column::Shown::Always;
        for (Column& column : std::span(table.columns).subspan(table.columnIndex("share_pct"))) {
            if (!isWordIn(column.key, "verdict confidence evidence")) column.shown = Column::Shown::Never;
        }
    }
    table.figures = {
        {"kernels", lit("Distinct kernels"), Unit::Count, std::ssize(ranked)},
        {"total_ps", lit("Kernel time"), Unit::Time, allTime, lit("Kernels that overlap both count")},
        {"tensor_cores_pct", lit("Known to use tensor cores"), Unit::Percent,
         unknown < allTime ? percentCell(onTensorCores, allTime) : Cell(),
         lit("The share of the time in kernels whose counters or names show that they use the "
             "matrix units")}};
    if (trace.kernels.empty()) table.addNote("no_such_ops", lackOf(trace, Need::Kernels));
    return table;
}

}  // namespace ridgeline
