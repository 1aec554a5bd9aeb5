#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/hlo/Printer.h"
#include "model/metrics/Needs.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/ml/NameStack.h"
#include "model/store/OpSignature.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

using hlo::Instruction;
using TotalsByName = absl::flat_hash_map<std::string_view, const OpTotal*>;

struct Centre {
    ProgramId program{};
    const hlo::Module* module = nullptr;
    const Instruction* instruction = nullptr;
};

/// The named instruction, or the longest op's. Of several programs that have the name, the one in which it
/// ran longest.
std::optional<Centre> findCentre(const Query& query, const std::vector<OpTotal>& totals) {
    const Trace& trace = query.trace;
    const std::string& name = query.options.op;
    const std::string& program =
        query.options.program.empty() ? query.selection.ops.module : query.options.program;
    const auto in = [&](ProgramId id, std::string_view wanted) -> std::optional<Centre> {
        const hlo::Module* module = isProgramNamed(trace, id, program) ? trace.details->program(id) : nullptr;
        const Instruction* instruction = module != nullptr ? module->find(wanted) : nullptr;
        return instruction != nullptr ? std::optional(Centre{id, module, instruction}) : std::nullopt;
    };
    if (query.options.opId && trace.ops[*query.options.opId].program) {
        const Op& op = trace.ops[*query.options.opId];
        const hlo::Module* module = trace.details->program(*op.program);
        if (module != nullptr && module->find(op.name) != nullptr)
            return Centre{*op.program, module, module->find(op.name)};
    }
    for (const OpTotal& total : totals) {
        const Op& op = trace.ops[total.op];
        if (!op.program || !(name.empty() ? query.selection.ops.matches(op) : isOpNamed(op, name))) continue;
        if (const std::optional<Centre> centre = in(*op.program, op.name)) return centre;
    }
    if (name.empty() || trace.programs.empty()) return std::nullopt;
    for (const ProgramId id : trace.programs.ids()) {
        if (const std::optional<Centre> centre = in(id, name)) return centre;
    }
    throw UsageError(msg("no embedded program has an instruction \"{0}\"", name));
}

const OpTotal* totalOf(const TotalsByName& totals, const Instruction& instruction) {
    const auto found = totals.find(instruction.name);
    return found == totals.end() ? nullptr : found->second;
}

Picoseconds timeOf(const TotalsByName& totals, const Instruction& instruction) {
    const OpTotal* total = totalOf(totals, instruction);
    return total != nullptr ? total->total : 0;
}

Figure namesFigure(std::string_view key, const std::vector<const Instruction*>& instructions) {
    constexpr std::size_t kMostNames = 1000;
    std::vector<std::string> names;
    for (const Instruction* each : instructions | std::views::take(kMostNames))
        names.push_back(toValidUtf8(each->name));
    return choicesFigure(key, names);
}

struct Neighbour {
    const Instruction* instruction = nullptr;
    std::int64_t distance = 0;  ///< negative towards operands
};

/// Operands of operands and users of users, as far as a picture stays readable. Of too many, those that took
/// longest.
std::vector<Neighbour> neighboursOf(const Instruction& centre, const TotalsByName& totals) {
    constexpr std::size_t kMostNodes = 40;
    constexpr std::size_t kMostPerSide = 6;
    const bool showsBody = &centre == centre.parent->root && centre.parent->caller != nullptr &&
                           centre.parent->caller->opcode == "fusion";
    const std::int64_t reach = showsBody ? 12 : 2;
    const auto weight = [&](const Instruction* each) {
        return std::pair(timeOf(totals, *each), each->opcode != "constant");
    };
    const auto mostFurtherOut = [&](int direction) {
        const std::size_t nearest = (direction < 0 ? centre.operands : centre.users).size();
        return showsBody ? kMostPerSide / 2
                         : std::clamp<std::size_t>(kMostPerSide / std::max<std::size_t>(1, nearest), 1,
                                                   kMostPerSide / 2);
    };
    std::vector<Neighbour> found{{&centre, 0}};
    absl::flat_hash_set<const Instruction*> seen{&centre};
    for (std::size_t next = 0; next < found.size(); ++next) {
        const Neighbour from = found[next];
        for (const int direction : {-1, 1}) {
            if (direction * from.distance < 0 || std::abs(from.distance) >= reach) continue;
            std::vector<const Instruction*> side =
                direction < 0 ? from.instruction->operands : from.instruction->users;
            rankBy(side, weight);
            side.resize(std::min(side.size(), next == 0 ? kMostPerSide : mostFurtherOut(direction)));
            for (const Instruction* each : side) {
                if (found.size() < kMostNodes && seen.insert(each).second)
                    found.push_back({each, from.distance + direction});
            }
        }
    }
    return found;
}

std::vector<Column> graphColumns() {
    using enum Column::Shown;
    return {{"name", lit("Name"), Unit::Text},
            {"distance", lit("Distance"), Unit::Count,
             lit("From the chosen instruction; negative towards its operands")},
            {"opcode", lit("Opcode"), Unit::Text},
            {"shape", lit("Shape"), Unit::Text},
            {"total_ps", lit("Time"), Unit::Time,
             lit("With its body, summed over devices. Unknown if it does not run by itself")},
            {"share_pct", lit("Share"), Unit::Percent, lit("Of all op time")},
            {"operands", lit("Operands"), Unit::Text, lit("Those that are listed, with spaces between them")},
            {"unlisted", lit("Other neighbours"), Unit::Count},
            {"inside", lit("Inside"), Unit::Text,
             lit("In each computation that it calls, the longest instruction, or else the root")},
            {"scope", lit("Scope"), Unit::Text},
            {"source", lit("Source"), Unit::Text, {}, InWindow},
            {"text", lit("Text"), Unit::Text, {}, Never}};
}

Row instructionRow(const Trace& trace, const Centre& centre, const Neighbour& neighbour,
                   const absl::flat_hash_set<const Instruction*>& listed, const TotalsByName& totals,
                   Picoseconds allSelf) {
    const Instruction& instruction = *neighbour.instruction;
    const OpTotal* total = totalOf(totals, instruction);
    std::vector<std::string_view> operands;
    std::int64_t unlisted = std::ranges::count_if(
        instruction.users, [&](const Instruction* user) { return !listed.contains(user); });
    absl::flat_hash_set<const Instruction*> seen;
    for (const Instruction* operand : instruction.operands) {
        if (!seen.insert(operand).second) continue;
        if (listed.contains(operand)) operands.push_back(operand->name);
        unlisted += listed.contains(operand) ? 0 : 1;
    }
    std::vector<std::string_view> roots;
    for (const hlo::Computation* callee : instruction.callees) {
        const Instruction* entrance = callee->root;
        for (const Instruction& member : callee->instructions) {
            if (entrance == nullptr || timeOf(totals, member) > timeOf(totals, *entrance)) entrance = &member;
        }
        if (entrance != nullptr) roots.push_back(entrance->name);
    }
    const std::vector<hlo::SourceFrame> stack = centre.module->sourceStack(instruction);
    const Op* op = total != nullptr ? &trace.ops[total->op] : nullptr;
    std::string source = op != nullptr ? std::string(op->source) : "";
    if (source.empty() && !stack.empty())
        source = fmt::format("{}:{}", stack.front().file, stack.front().line);
    const auto valid = [](std::string_view text) { return textCell(toValidUtf8(text)); };
    return {cellsOf(valid(instruction.name), neighbour.distance, valid(instruction.opcode),
                    textCell(hlo::printShape(instruction)), total != nullptr ? Cell(total->total) : Cell(),
                    total != nullptr ? percentCell(total->total, allSelf) : Cell(),
                    valid(fmt::format("{}", fmt::join(operands, " "))), unlisted,
                    valid(fmt::format("{}", fmt::join(roots, " "))),
                    valid(op != nullptr ? std::string(op->scope) : foldNameStack(instruction.opName).scope),
                    valid(source), valid(hlo::printInstruction(instruction))),
            total != nullptr ? subjectOf(total->op) : Subject{.name = toValidUtf8(instruction.name)}};
}

}  // namespace

Table graphTable(const Query& query) {
    Table table{.columns = graphColumns()};
    const std::vector<OpTotal> totals = sumOps(query.unfiltered());
    const std::optional<Centre> centre = findCentre(query, totals);
    if (!centre) {
        table.addNote("no_programs",
                      msg("No op in the selection has its compiled program in the capture. {0}",
                          remedyFor(query.trace, Need::Programs)));
        return table;
    }
    if (query.options.opId && query.trace.ops[*query.options.opId].name != centre->instruction->name)
        table.notes.push_back(
            Note("missing_hlo",
                 msg("{0} is not an instruction of an embedded program, so the longest op is shown.",
                     elideMiddle(query.trace.ops[*query.options.opId].name, 60)))
                .as(Level::Info));
    TotalsByName byName;
    for (const OpTotal& total : totals) {
        if (query.trace.ops[total.op].program == centre->program)
            byName.try_emplace(query.trace.ops[total.op].name, &total);
    }
    const std::vector<Neighbour> neighbours = neighboursOf(*centre->instruction, byName);
    absl::flat_hash_set<const Instruction*> listed;
    for (const Neighbour& each : neighbours) listed.insert(each.instruction);
    const Picoseconds allSelf = selfTimeOf(totals);
    for (const Neighbour& each : neighbours)
        table.rows.push_back(instructionRow(query.trace, *centre, each, listed, byName, allSelf));
    const hlo::Computation& parent = *centre->instruction->parent;
    table.figures = {
        {"module", lit("Module"), Unit::Text, programLabel(query.trace, centre->program)},
        namesFigure("operands", centre->instruction->operands),
        namesFigure("users", centre->instruction->users),
        {"computation", lit("Computation"), Unit::Text, textCell(toValidUtf8(parent.name))},
        {"instructions", lit("Instructions in it"), Unit::Count, std::ssize(parent.instructions)},
        {"caller", lit("Called by"), Unit::Text,
         parent.caller != nullptr ? textCell(toValidUtf8(parent.caller->name)) : Cell()}};
    return table;
}

}  // namespace ridgeline
