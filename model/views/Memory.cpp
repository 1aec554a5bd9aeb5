#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/hlo/Buffers.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/metrics/Needs.h"
#include "model/metrics/OpTotals.h"
#include "model/ml/NameStack.h"
#include "model/store/OpSignature.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<std::string> labelsOf(const Trace& trace, const std::vector<PlannedProgram>& programs) {
    std::vector<std::string> labels;
    labels.reserve(programs.size());
    for (const PlannedProgram& program : programs) labels.push_back(programLabel(trace, program.id));
    return labels;
}

const PlannedProgram& chooseProgram(const Query& query, const std::vector<PlannedProgram>& programs) {
    const std::string& wanted =
        query.options.program.empty() ? query.selection.ops.module : query.options.program;
    const auto found = std::ranges::find_if(programs, [&](const PlannedProgram& program) {
        return isProgramNamed(query.trace, program.id, wanted);
    });
    if (found == programs.end())
        throw UsageError(msg("no module \"{0}\" has a buffer assignment; there are {1}", wanted,
                             listBriefly(labelsOf(query.trace, programs))));
    return *found;
}

std::int64_t chooseSpace(const std::string& wanted, const std::vector<std::int64_t>& spaces,
                         std::vector<std::string>& names) {
    std::optional<std::int64_t> chosen;
    for (const std::int64_t space : spaces) {
        names.push_back(hlo::memorySpaceName(space));
        if (!chosen && (wanted.empty() || parseInteger(wanted) == space ||
                        lettersAndDigitsOf(wanted) == lettersAndDigitsOf(names.back())))
            chosen = space;
    }
    if (!chosen)
        throw UsageError(msg("the module has nothing in memory space \"{0}\"; it uses {1}", wanted,
                             fmt::join(names, ", ")));
    return *chosen;
}

std::vector<Column> bufferColumns() {
    using enum Column::Shown;
    return {{"name", lit("Name"), Unit::Text,
             lit("An argument's own name, or else the instruction that makes the buffer")},
            {"size_bytes", lit("Size"), Unit::Bytes},
            {"share_pct", lit("Share"), Unit::Percent, lit("Of the peak")},
            {"count", lit("Buffers"), Unit::Count},
            {"padding_bytes", lit("Padding"), Unit::Bytes, lit("What its layout adds to its elements")},
            {"role", lit("Role"), Unit::Text},
            {"scope", lit("Scope"), Unit::Text},
            {"shape", lit("Shape"), Unit::Text},
            {"phase", lit("Phase"), Unit::Text, {}, InWindow},
            {"alive_pct", lit("Alive for"), Unit::Percent, lit("Of the program's order, which is not time"),
             InWindow},
            {"instruction", lit("Instruction"), Unit::Text, {}, Never}};
}

void addBufferRows(const Query& query, ProgramId program, const hlo::MemoryPlan& plan, Table& table) {
    absl::flat_hash_map<std::string_view, OpId> ops;
    for (const OpId id : query.trace.ops.ids()) {
        if (query.trace.ops[id].program == program) ops[query.trace.ops[id].name] = id;
    }
    const OpFilter filter{.scope = query.selection.ops.scope, .phase = query.selection.ops.phase};
    const hlo::Instruction unknown{.name = lit("(unknown)")};
    for (const hlo::Buffer& buffer : plan.atPeak) {
        const hlo::Instruction& definer = buffer.definer != nullptr ? *buffer.definer : unknown;
        const bool isNamedArgument = buffer.role == hlo::BufferRole::Argument && !definer.opName.empty();
        const auto op = ops.find(definer.name);
        FoldedName folded = isNamedArgument ? FoldedName() : foldNameStack(definer.opName);
        if (op != ops.end())
            folded = {std::string(query.trace.ops[op->second].scope), query.trace.ops[op->second].phase};
        if (!filter.matches({.nameStack = definer.opName, .scope = folded.scope, .phase = folded.phase}))
            continue;
        // An output's bytes may be named after a smaller value that borrows them.
        const bool knowsPadding = buffer.unpaddedBytes && *buffer.unpaddedBytes <= buffer.bytes;
        table.rows.push_back(
            {cellsOf(toValidUtf8(isNamedArgument ? definer.opName : definer.name) + buffer.member,
                     buffer.bytes, percentCell(buffer.bytes, plan.bytes[plan.peak]), Cell(),
                     knowsPadding ? Cell(buffer.bytes - *buffer.unpaddedBytes) : Cell(),
                     textCell(bufferRoleName(buffer.role)), textCell(toValidUtf8(folded.scope)),
                     textCell(buffer.shape), phaseCell(folded.phase),
                     percentCell(static_cast<double>(buffer.last - buffer.first + 1),
                                 static_cast<double>(plan.places.size())),
                     toValidUtf8(definer.name)),
             op != ops.end() ? subjectOf(op->second) : Subject()});
    }
    rankAndGroupBySize(query.options, table);
}

std::vector<Figure> planFigures(const hlo::MemoryPlan& plan) {
    std::map<hlo::BufferRole, double> byRole;
    double padding = 0;
    for (const hlo::Buffer& buffer : plan.atPeak) {
        byRole[buffer.role] += buffer.bytes;
        padding += std::max(0.0, buffer.bytes - buffer.unpaddedBytes.value_or(buffer.bytes));
    }
    using enum hlo::BufferRole;
    return {{"peak_bytes", lit("Peak"), Unit::Bytes, plan.bytes[plan.peak],
             lit("The most that one device holds for this program at once")},
            {"peak_at", lit("At"), Unit::Text, textCell(toValidUtf8(plan.places[plan.peak]))},
            {"argument_bytes", lit("Arguments"), Unit::Bytes, byRole[Argument],
             lit("Outputs that reuse a donated argument count here")},
            {"output_bytes", lit("Outputs"), Unit::Bytes, byRole[Output]},
            {"temporary_bytes", lit("Temporaries"), Unit::Bytes, byRole[Temporary],
             lit("Those that are alive at the peak")},
            {"other_bytes", lit("Constants and thread-local"), Unit::Bytes,
             byRole[Constant] + byRole[ThreadLocal]},
            {"padding_bytes", lit("Padding"), Unit::Bytes, padding,
             lit("The part of the peak that layouts add to the elements")},
            {"unused_bytes", lit("Set aside on top"), Unit::Bytes,
             std::max(0.0, plan.temporaryPool - byRole[Temporary]),
             lit("The pool for temporaries is this much larger than those at the peak, since they do not "
                 "pack without gaps")},
            {"lifetimes", lit("Lifetimes from"), Unit::Text,
             proseCell(plan.isFromHeapTrace ? lit("the compiler's heap trace") : lit("the schedule"))}};
}

}  // namespace

Table memoryTable(const Query& query) {
    Table table{.columns = bufferColumns()};
    if (query.options.overTime)
        table.columns = {{"position", lit("Position"), Unit::Count, lit("In the program's order")},
                         {"instruction", lit("Instruction"), Unit::Text},
                         {"size_bytes", lit("In use"), Unit::Bytes}};
    const std::vector<PlannedProgram> programs = plannedPrograms(query);
    if (programs.empty()) {
        table.addNote("no_buffers",
                      joined({lackOf(query.trace, Need::Buffers),
                              std::ranges::any_of(query.trace.types, &EventType::isOfAllocator)
                                  ? lit("For what the job allocated as it ran, see its allocations (heap).")
                                  : remedyFor(query.trace, Need::Allocations)},
                             " "));
        return table;
    }
    const PlannedProgram& program = chooseProgram(query, programs);
    if (const OpFilter& filter = query.selection.ops;
        filter.kind || !(filter.source + filter.category + filter.name + filter.text).empty())
        table.addNote("filter_ignored", msg("Buffers follow only the filters on module, scope and phase."));
    std::vector<std::string> spaces;
    const std::int64_t space = chooseSpace(query.options.space, hlo::memorySpacesOf(*program.module), spaces);
    const hlo::MemoryPlan plan = hlo::memoryPlanOf(*program.module, space);
    table.figures = {{"module", lit("Module"), Unit::Text, programLabel(query.trace, program.id)},
                     {"space", lit("Memory"), Unit::Text, hlo::memorySpaceName(space)},
                     choicesFigure("modules", labelsOf(query.trace, programs)),
                     choicesFigure("spaces", spaces)};
    table.addFigures(planFigures(plan));
    if (!query.options.overTime) {
        addBufferRows(query, program.id, plan, table);
        return table;
    }
    for (const std::size_t place :
         placesToChart(query.options, plan.bytes.size(), [&](std::size_t at) { return plan.bytes[at]; }))
        table.rows.push_back({cellsOf(static_cast<std::int64_t>(place),
                                      textCell(toValidUtf8(plan.places[place])), plan.bytes[place])});
    return table;
}

}  // namespace ridgeline
