#include <algorithm>

#include "model/hlo/CostModel.h"
#include "model/metrics/Needs.h"
#include "model/metrics/OpTotals.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

Row moduleRow(const Trace& trace, ProgramId id, Picoseconds time, Picoseconds allTime) {
    const std::string_view name = trace.programs[id].name;
    Row row{cellsOf(textCell(name), time, percentCell(time, allTime)),
            {Subject::Type::Module, 0, std::string(name)}};
    if (const hlo::Module* module = trace.details->program(id)) {
        const hlo::Work work = hlo::CostModel(*module).ofEntry();
        row.add(work.flops, work.transcendentals, work.bytes, work.unknownCalls);
        if (const std::optional<hlo::BufferSizes> buffers = module->bufferSizes())
            row.add(buffers->arguments, buffers->temporaries);
    }
    constexpr std::size_t kCellsBeforeId = 9;
    row.cells.resize(kCellsBeforeId);
    row.add(std::to_string(trace.programs[id].id));
    return row;
}

}  // namespace

Table modulesTable(const Query& query) {
    const Trace& trace = query.trace;
    Table table{.rankedBy = "self_ps"};
    table.columns = {
        {"name", lit("Name"), Unit::Text},
        {"self_ps", lit("Op time"), Unit::Time, lit("The self time of its ops in the selection")},
        {"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all ops in the selection")},
        {"flops", lit("FLOPs"), Unit::Flops,
         lit("Of one run on one device, by the cost model. A loop's body counts once")},
        {"transcendentals", lit("Transcendentals"), Unit::Count, lit("exp, tanh and the like, in one run")},
        {"bytes", lit("Bytes"), Unit::Bytes, lit("Read and written in one run")},
        {"unknown_calls", lit("Unknown calls"), Unit::Count,
         lit("Custom calls whose work is missing from these figures")},
        {"argument_bytes", lit("Arguments"), Unit::Bytes, lit("The buffers of its parameters")},
        {"temp_bytes", lit("Temporaries"), Unit::Bytes, lit("The device memory that it needs while it runs")},
        {"program_id", lit("Id"), Unit::Text}};
    const std::vector<OpTotal> totals = sumOps(query);
    IdVector<ProgramId, std::optional<Picoseconds>> times(trace.programs.size());
    for (const OpTotal& total : totals) {
        if (const std::optional<ProgramId> program = trace.ops[total.op].program)
            times[*program] = times[*program].value_or(0) + total.self;
    }
    const Picoseconds allTime = selfTimeOf(totals);
    for (const ProgramId id : trace.programs.ids()) {
        query.task.throwIfCancelled();
        // A capture also embeds programs that ran before it began; only an empty selection lists those.
        if (times[id] || query.selection == Selection())
            table.rows.push_back(moduleRow(trace, id, times[id].value_or(0), allTime));
    }
    std::stable_sort(table.rows.begin(), table.rows.end(), [](const Row& a, const Row& b) {
        return std::pair(numberIn(b.cells[1]), textIn(a.cells[0])) <
               std::pair(numberIn(a.cells[1]), textIn(b.cells[0]));
    });
    if (trace.programs.empty()) table.addNote("no_programs", lackOf(trace, Need::Programs));
    return table;
}

}  // namespace ridgeline
