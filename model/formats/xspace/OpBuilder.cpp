#include "model/formats/xspace/OpBuilder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/base/Text.h"
#include "model/hlo/Printer.h"
#include "model/ml/NameStack.h"
#include "model/ml/SourceFrames.h"

namespace ridgeline {
namespace {

bool hasNameStack(const hlo::Instruction& instruction) {
    return contains(instruction.opName, "/");
}

/// A fusion that the compiler made late has no origin of its own; the member nearest its root has one.
const hlo::Instruction* namedMember(const hlo::Instruction& instruction) {
    if (hasNameStack(instruction) || instruction.opcode != "fusion" || instruction.callees.empty())
        return nullptr;
    const std::vector<hlo::Instruction>& members = instruction.callees.front()->instructions;
    const auto found = std::find_if(members.rbegin(), members.rend(), [](const hlo::Instruction& member) {
        // Constants are shared, and carry the name of whichever user came first.
        return hasNameStack(member) && member.opcode != "parameter" && member.opcode != "constant";
    });
    return found == members.rend() ? nullptr : &*found;
}

}  // namespace

OpBuilder::OpBuilder(StringPool& strings, std::string_view name, std::string_view module)
    : OpBuilder(strings, {.name = strings.intern(name), .module = strings.intern(module)}) {}

OpBuilder::OpBuilder(StringPool& strings, const Op& begun) : op(begun), strings_(strings) {
    if (contains(op.name, ".remat")) op.phase = Phase::Remat;
}

void OpBuilder::setClass(const OpClass& opClass) {
    op.category = strings_.intern(opClass.category);
    static_cast<Semantics&>(op) = opClass.semantics;
    op.isAsyncDone =
        op.role == OpRole::AsyncHandoff && (op.category.ends_with("-done") || contains(op.name, "-done"));
}

void OpBuilder::setNameStack(std::string_view nameStack, FoldedNames* known) {
    op.nameStack = strings_.intern(nameStack);
    FoldedNames own;
    const auto [entry, isNew] = (known != nullptr ? *known : own).try_emplace(op.nameStack.data());
    if (isNew) {
        const FoldedName folded = foldNameStack(op.nameStack);
        entry->second = {strings_.intern(folded.scope), folded.phase};
    }
    op.scope = entry->second.first;
    if (op.phase != Phase::Remat) op.phase = entry->second.second;
}

void OpBuilder::setSource(std::string_view source, std::string_view stack) {
    op.source = strings_.intern(source);
    if (stack.empty()) return;
    std::vector<std::string_view> frames = split(stack, '\n');
    const auto isSource = [&](std::string_view frame) {
        return !source.empty() && frame.starts_with(source);
    };
    if (!frames.empty() && (isSource(frames.back()) || !isSource(frames.front())))
        std::ranges::reverse(frames);
    setStack(frames);
}

void OpBuilder::setStack(std::span<const std::string_view> frames) {
    const std::span<const std::string_view> own = usersFrames(frames);
    op.sourceStack = strings_.intern(fmt::format("{}", fmt::join(own, "\n")));
    if (own.empty() || (own.size() == frames.size() && !op.source.empty())) return;
    // A frame may go on with a column or a function.
    std::string_view line = own.front().substr(0, own.front().rfind(" in "));
    if (const std::string_view head = line.substr(0, line.rfind(':'));
        head != line && parseInteger(afterLast(head, ':')))
        line = head;
    op.source = strings_.intern(line);
}

void OpBuilder::completeFrom(const hlo::Module& module, const hlo::Instruction& instruction) {
    if (op.shape.empty()) op.shape = strings_.intern(hlo::printShape(instruction));
    const hlo::Instruction* member = namedMember(instruction);
    const hlo::Instruction& named = member != nullptr ? *member : instruction;
    if (op.nameStack.empty()) setNameStack(named.opName);
    const std::vector<hlo::SourceFrame> frames = module.sourceStack(named);
    if (!op.source.empty() || frames.empty()) return;
    std::vector<std::string> stack;
    stack.reserve(frames.size());
    for (const hlo::SourceFrame& frame : frames)
        stack.push_back(fmt::format("{}:{}{}{}", frame.file, frame.line, frame.function.empty() ? "" : " in ",
                                    frame.function));
    setStack(std::vector<std::string_view>(stack.begin(), stack.end()));
}

}  // namespace ridgeline
