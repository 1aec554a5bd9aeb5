#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/formats/xspace/NodeRecord.h"
#include "model/hlo/Module.h"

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

    /// Kernels that are named after no fusion, and that ran between two instructions.
    struct LibraryKernel {
        Node node;
        bool isMatmul = false;
    };
    /// Gives them to the library calls that the program has there, if nothing else could have launched them.
    void addBetween(const hlo::Module& module, const hlo::Instruction& before, const hlo::Instruction& after,
                    std::span<const LibraryKernel> kernels);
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

    absl::flat_hash_map<const hlo::Instruction*, Kernel> kernels_;
    absl::flat_hash_set<const hlo::Instruction*> launched_;
    absl::flat_hash_map<const hlo::Instruction*, const hlo::Instruction*> successors_;  ///< in the schedule
    absl::flat_hash_map<Node, const hlo::Instruction*> calls_;
    absl::flat_hash_map<Node, std::vector<const hlo::Instruction*>> adopted_;
};

}  // namespace ridgeline::xspace
