#include "model/store/OpSignature.h"

#include "model/base/Message.h"
#include "model/base/Units.h"
#include "model/hlo/Buffers.h"
#include "model/hlo/Opcodes.h"
#include "model/hlo/Printer.h"
#include "model/store/Summaries.h"

namespace ridgeline {
namespace {

const hlo::Instruction* findCollective(const hlo::Instruction& instruction, int depthLeft) {
    if (hlo::classifyOpcode(instruction.opcode) == hlo::OpcodeClass::Collective) return &instruction;
    if (instruction.callees.empty() || depthLeft == 0) return nullptr;
    for (const hlo::Instruction& member : instruction.callees.front()->instructions) {
        if (const hlo::Instruction* found = findCollective(member, depthLeft - 1)) return found;
    }
    return nullptr;
}

std::optional<hlo::Signature> collectiveIn(std::string_view text) {
    std::optional<hlo::Signature> signature = hlo::Signature::parse(text);
    return signature && hlo::classifyOpcode(signature->opcode) == hlo::OpcodeClass::Collective ? signature
                                                                                               : std::nullopt;
}

std::optional<hlo::Signature> recordedCollectiveOf(const Trace& trace, const Op& op) {
    if (op.payload) {
        hlo::Signature signature{std::string(op.operationName())};
        if (op.payload->bytes > 0) signature.operands.push_back({.bytes = op.payload->bytes});
        if (op.payload->groupSize > 0)
            signature.groups = {.size = op.payload->groupSize, .reach = op.payload->groupSize - 1};
        return signature;
    }
    // A text that says all spares decoding the program.
    if (std::optional<hlo::Signature> own = collectiveIn(op.hloText);
        own && !own->operands.empty() && (own->groups || !own->pairs.empty() || op.isAsyncDone))
        return own;
    return collectiveIn(collectiveTextOf(trace, op));
}

}  // namespace

std::string programLabel(const Trace& trace, ProgramId id) {
    const Program& program = trace.programs[id];
    return std::ranges::count(trace.programs, program.name, &Program::name) > 1
               ? fmt::format("{}({})", program.name, program.id)
               : std::string(program.name);
}

bool isProgramNamed(const Trace& trace, ProgramId id, std::string_view name) {
    const Program& program = trace.programs[id];
    return name.empty() || name == program.name || name == fmt::format("{}({})", program.name, program.id);
}

const hlo::Instruction* instructionOf(const Trace& trace, const Op& op) {
    const hlo::Module* module = op.program ? trace.details->program(*op.program) : nullptr;
    return module != nullptr ? module->find(op.name) : nullptr;
}

std::string hloTextOf(const Trace& trace, const Op& op) {
    const hlo::Instruction* instruction = op.hloText.empty() ? instructionOf(trace, op) : nullptr;
    return instruction != nullptr ? hlo::printInstruction(*instruction) : std::string(op.hloText);
}

std::optional<hlo::Signature> signatureOf(const Trace& trace, const Op& op) {
    std::optional<hlo::Signature> own = hlo::Signature::parse(op.hloText);
    // A text with the operands' shapes spares decoding the program.
    const hlo::Instruction* instruction = own && !own->operands.empty() ? nullptr : instructionOf(trace, op);
    return instruction != nullptr ? hlo::Signature::parse(hlo::printInstruction(*instruction)) : own;
}

std::optional<hlo::Signature> collectiveSignatureOf(const Trace& trace, const Op& op) {
    std::optional<hlo::Signature> signature = recordedCollectiveOf(trace, op);
    if (op.evidence != Evidence::UserRule || op.collective == Collective::Other) return signature;
    std::string& opcode = (signature ? *signature : signature.emplace()).opcode;
    if (collectiveNamedIn(opcode) != op.collective)
        opcode.replace(0, hlo::withoutAsyncSuffix(opcode).size(), op.operationName());
    return signature;
}

void addChanges(const hlo::Signature& signature, std::set<Message>& changes) {
    const auto ends = signature.inputAndOutput();
    if (!ends) return;
    const auto& [from, to] = *ends;
    if (from.type != to.type) changes.insert(fmt::format("{} → {}", from.type, to.type));
    if (signature.opcode == "pad" && to.bytes > from.bytes && from.bytes > 0)
        changes.insert(msg("padded by {0}", formatShare(to.bytes - from.bytes, from.bytes)));
    // Orders of different lengths belong to different shapes, and cannot be compared.
    if (from.order.size() == to.order.size() && (from.order != to.order || from.tiling != to.tiling))
        changes.insert("layout");
    if (from.memorySpace != to.memorySpace)
        changes.insert(hlo::memorySpaceName(from.memorySpace) + " → " + hlo::memorySpaceName(to.memorySpace));
}

Message changesMadeBy(const Trace& trace, const Op& op) {
    std::set<Message> changes;
    if (const std::optional<hlo::Signature> signature = signatureOf(trace, op))
        addChanges(*signature, changes);
    return joined({changes.begin(), changes.end()});
}

std::string collectiveTextOf(const Trace& trace, const Op& op) {
    const hlo::Instruction* instruction = instructionOf(trace, op);
    if (instruction == nullptr && op.offloaded && !trace.ops[*op.offloaded].offloaded)
        return collectiveTextOf(trace, trace.ops[*op.offloaded]);
    const hlo::Instruction* collective = instruction != nullptr ? findCollective(*instruction, 3) : nullptr;
    return collective != nullptr ? hlo::printInstruction(*collective) : std::string(op.hloText);
}

std::string meshTextOf(const Trace& trace, ProgramId id) {
    if (trace.summaries) {
        const auto found = trace.summaries->meshes.find(id);
        return found == trace.summaries->meshes.end() ? "" : found->second;
    }
    const hlo::Module* module = trace.details->program(id);
    return module != nullptr ? hlo::printMesh(*module) : "";
}

}  // namespace ridgeline
