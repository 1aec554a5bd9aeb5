#include "model/formats/xspace/GraphNodes.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "model/base/Text.h"
#include "model/hlo/EqualFusions.h"
#include "model/hlo/OpClass.h"
#include "model/hlo/Printer.h"

namespace ridgeline::xspace {
namespace {

bool launchesLandmark(const hlo::Instruction& instruction) {
    return !isWordIn(instruction.opcode, "parameter constant bitcast get-tuple-element tuple copy") &&
           (instruction.opcode == "fusion" ||
            classifyInstruction(instruction).semantics.kind != Kind::Communication);
}

bool isCublas(const hlo::Instruction* call) {
    return call->customCallTarget.starts_with("__cublas");
}

bool isCudnn(const hlo::Instruction* call) {
    return call->customCallTarget.starts_with("__cudnn");
}

}  // namespace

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
    if (const auto given = node ? fusions_.find(*node) : fusions_.end(); given != fusions_.end())
        return given->second;
    const auto kernel = kernels_.find(&named);
    if (kernel == kernels_.end() || kernel->second.fusions.empty()) return {&named};
    const auto found = kernel->second.nodes.find(node);
    if (found != kernel->second.nodes.end() && found->second != nullptr) return {found->second};
    // Where the kernel's namesake has the only node, the others differ in what the program's copy leaves out.
    return node && kernel->second.nodes.size() == 1 ? std::vector{&named} : kernel->second.fusions;
}

void GraphNodes::place(const Events& stream, const IdVector<TypeId, Landmark>& landmarks) {
    absl::flat_hash_set<Node> untried;
    for (const Landmark& landmark : landmarks) {
        if (landmark.node && landmark.module != nullptr) untried.insert(*landmark.node);
    }
    const Landmark none;
    const Landmark* before = &none;
    std::vector<const Landmark*> unsure;
    for (EventIndex index = 0; index < stream.size() && !untried.empty(); ++index) {
        const Landmark& next = landmarks[stream.type(index)];
        if (next.module == nullptr) continue;
        if (next.node && next.module == before->module) {
            unsure.push_back(&next);
            continue;
        }
        if (before->instruction != nullptr && next.instruction != nullptr) {
            std::size_t fresh = 0;
            for (const Landmark* kernel : unsure) fresh += untried.erase(*kernel->node);
            if (fresh > 0) placeBetween(*before, next, unsure);
        }
        unsure.clear();
        before = &next;
    }
}

const hlo::Instruction* GraphNodes::successorOf(const hlo::Module& module,
                                                const hlo::Instruction& instruction) {
    if (!successors_.contains(&instruction)) {
        const hlo::Instruction* next = nullptr;
        const std::vector<const hlo::Instruction*> schedule = module.scheduleOf(*instruction.parent);
        for (const hlo::Instruction* each : std::views::reverse(schedule))
            successors_[each] = std::exchange(next, each);
    }
    return successors_[&instruction];
}

// XLA also reuses a kernel for fusions that it does not state to be equal.
bool GraphNodes::mayRun(const hlo::Instruction& named, const hlo::Instruction& other) const {
    return &other == &named ||
           (other.opcode == "fusion" && other.fusionKind == named.fusionKind && !kernels_.contains(&other) &&
            !launched_.contains(&other) && hlo::printShape(other) == hlo::printShape(named));
}

// Nothing is placed unless the kernels' fusions are those of the schedule, one for one and in its order.
void GraphNodes::placeBetween(const Landmark& before, const Landmark& after,
                              std::span<const Landmark* const> kernels) {
    /// Library calls and their kernels, up to a fusion.
    struct Stretch {
        std::vector<const hlo::Instruction*> calls;
        std::vector<const Landmark*> kernels;
        const Landmark* last = nullptr;
        const hlo::Instruction* fusion = nullptr;
    };
    std::vector<Stretch> stretches(1);
    for (const Landmark* kernel : kernels) {
        if (kernel->named == nullptr) {
            stretches.back().kernels.push_back(kernel);
        } else {
            stretches.back().last = kernel;
            stretches.emplace_back();
        }
    }
    auto stretch = stretches.begin();
    for (const hlo::Instruction* next = successorOf(*before.module, *before.instruction);
         next != after.instruction; next = successorOf(*before.module, *next)) {
        if (next == nullptr) return;
        if (next->opcode == "custom-call" && !launched_.contains(next)) {
            stretch->calls.push_back(next);
        } else if (stretch->last != nullptr && mayRun(*stretch->last->named, *next)) {
            (stretch++)->fusion = next;
        } else if (launchesLandmark(*next)) {
            return;
        }
    }
    // A branch of the graph ran elsewhere, or out of the schedule's order.
    const auto isAmiss = [](const Stretch& each) {
        return each.calls.empty() ? std::ranges::any_of(each.kernels, &Landmark::isMatmul)
                                  : each.kernels.empty() && (std::ranges::any_of(each.calls, isCublas) ||
                                                             std::ranges::any_of(each.calls, isCudnn));
    };
    if (stretch->last != nullptr || std::ranges::any_of(stretches, isAmiss)) return;
    for (const Stretch& each : stretches) {
        giveToCalls(each.calls, each.kernels);
        if (each.last != nullptr) fusions_[*each.last->node] = {each.fusion};
    }
}

// Only if nothing else could have launched them.
void GraphNodes::giveToCalls(std::span<const hlo::Instruction* const> calls,
                             std::span<const Landmark* const> kernels) {
    if (calls.size() == 1) {
        // Another matmul there is of a branch that ran beside this one.
        if (isCublas(calls.front()) && std::ranges::count(kernels, true, &Landmark::isMatmul) > 1) return;
        for (const Landmark* kernel : kernels) calls_[*kernel->node] = calls.front();
        return;
    }
    // Among several, each of cuBLAS has one matmul, and each of cuDNN the kernels that follow with its name.
    std::vector<const hlo::Instruction*> owners;
    for (const hlo::Instruction* call : calls) {
        const std::span<const Landmark* const> rest = kernels.subspan(owners.size());
        std::ptrdiff_t count = 0;
        if (isCublas(call)) count = !rest.empty() && rest.front()->isMatmul && !rest.front()->isCudnn ? 1 : 0;
        if (isCudnn(call)) count = std::ranges::find(rest, false, &Landmark::isCudnn) - rest.begin();
        if (count == 0) return;
        owners.insert(owners.end(), static_cast<std::size_t>(count), call);
    }
    if (owners.size() != kernels.size()) return;
    for (std::size_t index = 0; index < kernels.size(); ++index)
        calls_[*kernels[index]->node] = owners[index];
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
        fusions_[node] = std::move(instructions);
    }
}

}  // namespace ridgeline::xspace
