#include "model/metrics/Counters.h"
#include "model/metrics/EventList.h"
#include "model/metrics/RegionTimes.h"
#include "model/metrics/SparseCores.h"
#include "model/views/Columns.h"
#include "model/views/Views.h"

// What lies below a device's ops: regions, counters and SparseCores.

namespace ridgeline {
namespace {

struct UnitColumns {
    std::string_view shareKey;
    std::string_view shareTitle;
    std::string_view countKey;
    std::string_view countTitle;
};
constexpr std::array<UnitColumns, kCoreUnits> kUnitColumns{{
    {"matrix_unit_pct", lit("Matrix unit"), "matrix_instructions", lit("MXU instructions")},
    {"vector_unit_pct", lit("Vector unit"), "vector_instructions", lit("VALU instructions")},
    {"scalar_unit_pct", lit("Scalar unit"), "scalar_instructions", lit("SALU instructions")},
    {"eup_pct", "EUP", "eup_instructions", lit("EUP instructions")},
    {"xlu_pct", "XLU", "xlu_instructions", lit("XLU instructions")},
    {"load_pct", lit("Vector loads"), "load_instructions", lit("VLD instructions")},
    {"store_pct", lit("Vector stores"), "store_instructions", lit("VST instructions")},
}};

void addUnitColumns(Table& table) {
    for (const UnitColumns& unit : kUnitColumns)
        table.columns.push_back(
            {unit.shareKey, unit.shareTitle, Unit::Percent, lit("The unit's use, weighted by time")});
    table.addColumns({{"origin", lit("According to"), Unit::Text,
                       lit("The hardware's counts, which cover the matrix and the vector unit, or the "
                           "compiler's schedule")},
                      {"spills", lit("Spills"), Unit::Count, lit("Of vector registers to memory")},
                      {"fills", lit("Fills"), Unit::Count, {}, Column::Shown::InWindow}});
    for (const UnitColumns& unit : kUnitColumns)
        table.columns.push_back({unit.countKey, unit.countTitle, Unit::Count,
                                 lit("Those that begin in it. The profiler interpolates their times")});
}

/// Returns whether any share is known.
bool addUnitCells(const SampledUse& use, Row& row) {
    bool isAnyKnown = false;
    for (std::size_t unit = 0; unit < kCoreUnits; ++unit) {
        row.add(numberCell(use.percent(static_cast<CoreUnit>(unit))));
        isAnyKnown |= isKnown(row.cells.back());
    }
    const bool isMeasured = use.measured(CoreUnit::Matrix) || use.measured(CoreUnit::Vector);
    row.add(isAnyKnown ? textCell(isMeasured ? lit("hardware") : lit("schedule")) : Cell(),
            wholeCell(use.spills), wholeCell(use.fills));
    for (const std::optional<std::int64_t> count : use.instructions) row.add(numberCell(count));
    return isAnyKnown;
}

Table countersByOp(const Query& query, std::span<const DeviceWindow> windows) {
    Table table{.columns = {{"name", lit("Op"), Unit::Text},
                            {"self_ps", lit("Total time"), Unit::Time},
                            {"flops_utilisation_pct", lit("FLOPs of peak"), Unit::Percent,
                             lit("By the cost model, to hold against the matrix unit's use")}},
                .rankedBy = "self_ps"};
    addUnitColumns(table);
    table.addColumns({{"scope", lit("Scope"), Unit::Text},
                      {"module", lit("Module"), Unit::Text, {}, Column::Shown::InWindow}});
    const std::map<OpId, SampledUse> uses = sampledUseByOp(query, windows);
    for (const OpTotal& total : uses.empty() ? std::vector<OpTotal>() : sumOps(query, windows)) {
        const auto use = uses.find(total.op);
        if (use == uses.end()) continue;
        const Op& op = query.trace.ops[total.op];
        const std::optional<double> peak =
            fitToRoof(query.costOf(op), total, query.peaksOf(windows.front().device)).peakFlops;
        Row row{cellsOf(textCell(op.name), total.self,
                        total.flops && peak ? percentCell(*total.flops, *peak * toSeconds(total.unclipped))
                                            : Cell()),
                subjectOf(total.op)};
        if (!addUnitCells(use->second, row)) continue;
        row.add(textCell(op.scope), textCell(op.module));
        table.rows.push_back(std::move(row));
    }
    if (table.rows.empty())
        table.addNote("no_such_ops",
                      msg("No op is covered by samples of its units' use. From v7x on, the profiler option "
                          "tpu_enable_kernel_profiling records them."));
    return table;
}

}  // namespace

Table regionsTable(const Query& query) {
    using enum Column::Shown;
    const bool isTree = query.options.withOps;
    const std::vector<DeviceWindow> windows = query.windows();
    Table table{.columns = {{"name", lit("Region"), Unit::Text, {}, shownIf(isTree)},
                            {"op", lit("Kernel"), Unit::Text, {}, shownIf(!isTree)},
                            {"region", lit("Region"), Unit::Text, {}, shownIf(!isTree)},
                            {"total_ps", lit("Total"), Unit::Time,
                             lit("Part of its kernel's time, and never added to it")},
                            {"self_ps", lit("Self"), Unit::Time, lit("Outside the regions within it")},
                            {"share_pct", lit("Of kernel"), Unit::Percent},
                            {"count", lit("Runs"), Unit::Count}},
                .rankedBy = "total_ps"};
    addUnitColumns(table);
    table.columns.push_back({"module", lit("Module"), Unit::Text, {}, Never});
    const std::vector<KernelRegions> kernels = regionsIn(query, windows);
    for (const KernelRegions& kernel : kernels) {
        const Op& op = query.trace.ops[kernel.op];
        if (isTree)
            table.rows
                .emplace_back(
                    Row{cellsOf(textCell(op.name), textCell(op.name), Cell(), kernel.time, Cell(), 100.0),
                        subjectOf(kernel.op)})
                .cells.resize(table.columns.size());
        for (const RegionTime& each : kernel.regions) {
            const auto& regions = query.derived<Regions>();
            Row& row = table.rows.emplace_back(
                Row{cellsOf(textCell(regions.all[each.id].name), textCell(op.name), regions.pathOf(each.id),
                            each.total, each.self, percentCell(each.total, kernel.time), each.count),
                    subjectOf(*each.longest), isTree ? each.depth + 1 : 0});
            addUnitCells(each.use, row);
            row.add(textCell(op.module));
        }
    }
    if (const auto worst = std::ranges::max_element(kernels, {}, &KernelRegions::waiting);
        worst != kernels.end() && worst->waiting > worst->time / 10)
        table.figures.push_back(
            verdictFigure(msg("{0} waits for its pipeline's copies for {1} of its time. Give each block more "
                              "work for its bytes, or buffer more blocks.",
                              query.trace.ops[worst->op].name, formatShare(worst->waiting, worst->time)),
                          subjectOf(worst->op)));
    noteIfLacking(query, Need::Regions, table);
    if (!kernels.empty()) noteMisplacedSamples(query.trace, windows, table.notes);
    return table;
}

Table countersTable(const Query& query) {
    const Trace& trace = query.trace;
    const std::vector<DeviceWindow> windows = query.windows();
    Table table = query.options.perOp ? countersByOp(query, windows) : Table();
    noteMisplacedSamples(trace, windows, table.notes);
    if (query.options.perOp) return table;
    table.columns = {
        {"name", lit("Counter"), Unit::Text},
        hostColumn(trace),
        {"device", lit("Device"), Unit::Text},
        {"core", lit("Core"), Unit::Text},
        {"min", lit("Least"), Unit::Number},
        {"mean", lit("Mean"), Unit::Number, lit("Of a level over time, and of a count over its samples")},
        {"max", lit("Most"), Unit::Number},
        {"total", lit("Total"), Unit::Count, lit("Of a count; a level has none")},
        {"unit", lit("Unit"), Unit::Text},
        {"samples", lit("Samples"), Unit::Count}};
    for (const CounterRow& row : countersIn(query, windows)) {
        if (!containsIgnoringCase(row.name, query.options.eventName)) continue;
        const Device& device = trace.devices[row.device];
        const std::string_view group = trace.groups[row.group].name;
        table.rows.push_back({cellsOf(
            textCell(row.name), textCell(trace.hosts[device.host].name), textCell(device.name),
            contains(group, "SparseCore") ? textCell(group.substr(group.find(' ') + 1)) : Cell(), row.least,
            numberCell(row.mean), row.most, numberCell(row.total),
            textCell(row.unit == Unit::Percent ? "%" : (row.unit == Unit::Bytes ? "B" : "")), row.samples)});
    }
    const UnitUse use = measuredUseIn(query, windows);
    for (const auto& [unit, share] : {std::pair(CoreUnit::Matrix, use.matrix),
                                      {CoreUnit::Vector, use.vector},
                                      {CoreUnit::Scalar, use.scalar},
                                      {CoreUnit::CrossLane, use.crossLane},
                                      {CoreUnit::Load, use.loads},
                                      {CoreUnit::Store, use.stores}}) {
        const UnitColumns& names = kUnitColumns.at(static_cast<std::size_t>(unit));
        table.figures.push_back({names.shareKey, names.shareTitle, Unit::Percent, numberCell(share)});
    }
    table.addFigures(
        {{"hbm_measured_pct", "HBM", Unit::Percent, numberCell(use.hbm)},
         {"skipped_clocks_pct", lit("Skipped clocks"), Unit::Percent, numberCell(use.skippedClocks)}});
    noteIfLacking(query, Need::Counters, table);
    if (!readoutsApply(query) && std::ranges::any_of(windows, [&](const DeviceWindow& each) {
            return !trace.devices[each.device].readouts.empty();
        }))
        table.addNote(
            "whole_capture_counters",
            msg("The counters that were read once for the whole capture are left out of a selection."));
    return table;
}

Table sparseCoreTable(const Query& query) {
    const std::vector<DeviceWindow> windows = query.windows();
    const SparseCoreWork work = sparseCoreWorkIn(query, windows);
    Table table{
        .columns =
            {{"name", lit("Op"), Unit::Text},
             {"self_ps", lit("Self"), Unit::Time,
              lit("Summed over a device's SparseCores, and in no budget")},
             {"wait_ps", lit("TensorCore waits"), Unit::Time,
              lit("In the ops that start its program and wait for it. A program's longest op stands for it")},
             {"count", lit("Runs"), Unit::Count},
             {"total_ps", lit("With its body"), Unit::Time, {}, Column::Shown::InWindow},
             {"category", lit("Category"), Unit::Text},
             {"scope", lit("Scope"), Unit::Text},
             {"source", lit("Source"), Unit::Text},
             {"module", lit("Module"), Unit::Text, {}, Column::Shown::InWindow}},
        .rankedBy = "self_ps"};
    for (const SparseCoreWork::OpTime& each : work.ops) {
        const Op& op = query.trace.ops[each.op];
        table.rows.push_back(
            {cellsOf(textCell(op.name), each.self, numberCell(each.wait), each.count, each.total,
                     textCell(op.category), textCell(op.scope), textCell(op.source), textCell(op.module)),
             each.longest ? subjectOf(*each.longest) : Subject()});
    }
    Picoseconds time = 0;
    for (const DeviceWindow& window : windows) time += window.duration();
    table.figures = {
        {"sparse_cores", lit("SparseCores"), Unit::Count, work.cores > 0 ? Cell(work.cores) : Cell()},
        {"busy_pct", lit("Busy"), Unit::Percent, percentCell(work.busy, work.window),
         lit("The share of the time in which a SparseCore runs any op")},
        {"vector_issue_pct", lit("Vector slots, measured"), Unit::Percent,
         numberCell(measuredUseIn(query, windows).sparseCore),
         lit("Of all tiles, from hardware counters over the whole capture")},
        {"wait_ps", lit("TensorCore waits"), Unit::Time, numberCell(work.wait)},
        {"wait_pct", lit("Of its time"), Unit::Percent, work.wait ? percentCell(*work.wait, time) : Cell()}};
    noteIfLacking(query, Need::SparseCores, table);
    return table;
}

}  // namespace ridgeline
