#include "model/formats/xspace/GraphNodes.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "model/base/Text.h"
#include "model/hlo/EqualFusions.h"
#include "model/hlo/OpClass.h"

namespace ridgeline::xspace {

void GraphNodes::addNode(const hlo::Module& module, const hlo::Instruction& fusion,
                         std::optional<Node> node) {
    Kernel& kernel = kernels_[&fusion];
    kernel.module = &module;
    kernel.nodes[node];
}

void GraphNodes::settle() {
    std::set<const hlo::Module*> modules;
    for (const auto& [named, kernel] : kernels_) modules.insert(kernel.module);
    for (const hlo::Module* module : modules) {
        for (const std::vector<const hlo::Instruction*>& equal : hlo::equalFusionsIn(*module)) {
            const auto hasKernel = [this](const hlo::Instruction* fusion) {
                return kernels_.contains(fusion);
            };
            for (const hlo::Instruction* named : equal) {
                if (!hasKernel(named)) continue;
                Kernel& kernel = kernels_[named];
                std::ranges::copy_if(
                    equal, std::back_inserter(kernel.fusions), [&](const hlo::Instruction* fusion) {
                        return !launched_.contains(fusion) && (fusion == named || !hasKernel(fusion));
                    });
                giveFusionsToNodes(kernel);
            }
        }
    }
}

// The graphs hold each fusion once between them, or else each graph holds them all, perhaps unrolled.
void GraphNodes::giveFusionsToNodes(Kernel& kernel) {
    const std::size_t count = kernel.fusions.size();
    if (count == 0 || kernel.nodes.contains(std::nullopt)) return;
    std::map<std::uint64_t, std::size_t> byGraph;
    for (const auto& [node, fusion] : kernel.nodes) ++byGraph[node->first];
    if (kernel.nodes.size() != count &&
        std::ranges::any_of(byGraph, [count](const auto& graph) { return graph.second % count != 0; }))
        return;
    std::size_t place = 0;
    for (auto& [node, fusion] : kernel.nodes) fusion = kernel.fusions[place++ % count];
}

std::vector<const hlo::Instruction*> GraphNodes::fusionsOf(const hlo::Instruction& named,
                                                           std::optional<Node> node) const {
    if (const auto given = node ? adopted_.find(*node) : adopted_.end(); given != adopted_.end())
        return given->second;
    const auto kernel = kernels_.find(&named);
    if (kernel == kernels_.end() || kernel->second.fusions.empty()) return {&named};
    const auto found = kernel->second.nodes.find(node);
    if (found != kernel->second.nodes.end() && found->second != nullptr) return {found->second};
    // Where the kernel's namesake has the only node, the others differ in what the program's copy leaves out.
    return node && kernel->second.nodes.size() == 1 ? std::vector{&named} : kernel->second.fusions;
}

void GraphNodes::addBetween(const hlo::Module& module, const hlo::Instruction& before,
                            const hlo::Instruction& after, std::span<const LibraryKernel> kernels) {
    if (!successors_.contains(&before)) {
        const hlo::Instruction* next = nullptr;
        const std::vector<const hlo::Instruction*> schedule = module.scheduleOf(*before.parent);
        for (const hlo::Instruction* each : std::views::reverse(schedule))
            successors_[each] = std::exchange(next, each);
    }
    std::vector<const hlo::Instruction*> calls;
    for (const hlo::Instruction* next = successors_[&before]; next != &after; next = successors_[next]) {
        if (next == nullptr) return;
        if (next->opcode == "custom-call" && !launched_.contains(next)) {
            calls.push_back(next);
        } else if (!isWordIn(next->opcode, "parameter constant bitcast get-tuple-element tuple copy") &&
                   (next->opcode == "fusion" ||
                    classifyInstruction(*next).semantics.kind != Kind::Communication)) {
            return;
        }
    }
    const auto isCublas = [](const hlo::Instruction* call) {
        return call->customCallTarget.starts_with("__cublas");
    };
    const bool hasOneEach = calls.size() == kernels.size() && std::ranges::all_of(calls, isCublas) &&
                            std::ranges::all_of(kernels, &LibraryKernel::isMatmul);
    if (calls.size() != 1 && !hasOneEach) return;
    // Another matmul there is of a branch that ran beside this one.
    if (!hasOneEach && isCublas(calls.front()) &&
        std::ranges::count(kernels, true, &LibraryKernel::isMatmul) > 1)
        return;
    for (std::size_t index = 0; index < kernels.size(); ++index)
        calls_[kernels[index].node] = calls[hasOneEach ? index : 0];
}

const hlo::Instruction* GraphNodes::callOf(std::optional<Node> node) const {
    const auto found = node ? calls_.find(*node) : calls_.end();
    return found != calls_.end() ? found->second : nullptr;
}

NodeRecord GraphNodes::record() const {
    NodeRecord all;
    for (const auto& [named, kernel] : kernels_) {
        for (const std::optional<Node>& node : std::views::keys(kernel.nodes)) {
            if (!node) continue;
            std::vector<std::string>& names = all[{node->second, node->first}];
            for (const hlo::Instruction* fusion : fusionsOf(*named, node)) names.emplace_back(fusion->name);
        }
    }
    for (const auto& [node, call] : calls_) all[{node.second, node.first}] = {std::string(call->name)};
    return all;
}

void GraphNodes::adopt(const NodeRecord& record, const hlo::Module& module, Node node) {
    const auto names = record.find({node.second, node.first});
    if (names == record.end()) return;
    std::vector<const hlo::Instruction*> instructions;
    for (const std::string& name : names->second) {
        if (const hlo::Instruction* found = module.find(name)) instructions.push_back(found);
    }
    if (instructions.empty()) return;
    if (instructions.front()->opcode == "custom-call") {
        calls_[node] = instructions.front();
    } else {
        adopted_[node] = std::move(instructions);
    }
}

}  // namespace ridgeline::xspace
