#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/base/IdVector.h"
#include "model/formats/xspace/NodeRecord.h"
#include "model/hlo/Module.h"
#include "model/store/Events.h"

namespace ridgeline::xspace {

/// XLA compiles equal fusions once, and a replayed graph names only kernels. So one name may stand for a
/// fusion in every layer, and the order of the graph's nodes must tell which.
class GraphNodes {
public:
    using Node = std::pair<std::uint64_t, std::uint64_t>;  ///< a graph's id and the node's

    /// A kernel in a graph that is named after `fusion`.
    void addNode(const hlo::Module& module, const hlo::Instruction& fusion, std::optional<Node> node);
    /// An instruction that ran outside any graph.
    void addLaunched(const hlo::Instruction& instruction) { launched_.insert(&instruction); }
    /// Once all are added.
    void settle();

    /// The one fusion that the node runs, or all that it may.
    std::vector<const hlo::Instruction*> fusionsOf(const hlo::Instruction& named,
                                                   std::optional<Node> node) const;

    /// What a computing kernel tells of where its program is. All is empty for other work.
    struct Landmark {
        const hlo::Module* module = nullptr;
        const hlo::Instruction* instruction = nullptr;  ///< if it is sure
        std::optional<Node> node;                       ///< if it is not
        const hlo::Instruction* named = nullptr;        ///< its namesake; null for a library's kernel
        bool isMatmul = false;
        bool isCudnn = false;
    };
    /// Finds the instructions of a stream's unsure kernels in the schedule, between those of the sure ones.
    void place(const Events& stream, const IdVector<TypeId, Landmark>& landmarks);
    /// Null if it is not known.
    const hlo::Instruction* callOf(std::optional<Node> node) const;

    NodeRecord record() const;
    /// Takes what a whole capture showed of a node, in place of what the graphs here suggest.
    void adopt(const NodeRecord& record, const hlo::Module& module, Node node);

private:
    struct Kernel {
        const hlo::Module* module = nullptr;
        std::map<std::optional<Node>, const hlo::Instruction*> nodes;
        std::vector<const hlo::Instruction*> fusions;
    };

    static void giveFusionsToNodes(Kernel& kernel);
    const hlo::Instruction* successorOf(const hlo::Module& module, const hlo::Instruction& instruction);
    bool mayRun(const hlo::Instruction& named, const hlo::Instruction& other) const;
    void placeBetween(const Landmark& before, const Landmark& after,
                      std::span<const Landmark* const> kernels);
    void giveToCalls(std::span<const hlo::Instruction* const> calls,
                     std::span<const Landmark* const> kernels);

    absl::flat_hash_map<const hlo::Instruction*, Kernel> kernels_;
    absl::flat_hash_set<const hlo::Instruction*> launched_;
    absl::flat_hash_map<const hlo::Instruction*, const hlo::Instruction*> successors_;  ///< in the schedule
    absl::flat_hash_map<Node, const hlo::Instruction*> calls_;
    absl::flat_hash_map<Node, std::vector<const hlo::Instruction*>> fusions_;  ///< placed or adopted
};

}  // namespace ridgeline::xspace
