#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/formats/xspace/GraphNodes.h"
#include "model/formats/xspace/OpBuilder.h"
#include "model/formats/xspace/Programs.h"
#include "model/formats/xspace/Record.h"
#include "model/hlo/CostModel.h"
#include "model/store/Trace.h"

namespace ridgeline::xspace {

struct FrameworkOp {
    std::string_view name;
    std::string_view type;
};

/// Splits "name:Type". A colon inside a JAX primitive's brackets is part of the name.
FrameworkOp splitFrameworkOp(std::string_view text);

/// "memcpy" or "memset" for a GPU event that is work on a copy engine, else empty.
std::string_view engineWork(const Record& event);

std::optional<GraphNodes::Node> graphNodeOf(const StatList& stats);

/// Finds the op that an event of a GPU or CPU is a run of, adding it to the trace on first sight. All devices
/// and hosts share ops.
class OpCatalog {
public:
    OpCatalog(Trace& trace, const Programs& programs) : trace_(trace), programs_(programs) {}

    /// Must see all of a GPU's kernels before streamOp() is asked about those in graphs.
    void addToGraphs(const Record& event, const NodeRecord& known, GraphNodes& graphs);
    /// Once the graphs are settled.
    GraphNodes::Landmark landmarkOf(const Record& event, const GraphNodes& graphs);
    /// A kernel, a copy or a memset on a GPU's stream.
    OpId streamOp(const Record& event, const GraphNodes& graphs);

    KernelId kernel(const Record& event);

    /// An XLA:CPU thunk.
    OpId thunkOp(const Record& event);

    /// A TensorFlow op on a host thread.
    OpId tensorFlowOp(std::string_view name, std::string_view type);

    /// The thunks seen so far that read this one's result, directly or through instructions that do not run.
    std::vector<OpId> usersOfThunk(OpId id) const;

    /// Gives each thunk seen so far its container.
    void linkContainers();

    Cost modelledCost(const hlo::Module& module, const hlo::Instruction& instruction);

    /// Settles what needs all ops to be known.
    void finish();

private:
    /// What an event's stats say about its instruction.
    struct Reference {
        std::string_view name;
        std::string_view moduleName;
        std::optional<std::uint64_t> programId;
        const Programs::Entry* program = nullptr;
        const hlo::Module* module = nullptr;
        const hlo::Instruction* instruction = nullptr;

        std::string key() const;
    };

    Reference resolve(const StatList& stats);
    /// If the reference names only what encloses the kernel, makes it the kernel's own. Returns the fusions
    /// that it may be.
    static std::vector<const hlo::Instruction*> findInGraph(const Record& event, const GraphNodes& graphs,
                                                            Reference& reference);
    OpBuilder describe(const Reference& reference, std::string_view name, const StatList& stats);

    void markWorkingCalls();
    void markTensorFlowForward();
    void noteLackOfHlo() const;

    Trace& trace_;
    const Programs& programs_;
    absl::flat_hash_map<std::string, OpId> byKey_;
    absl::flat_hash_map<std::string, KernelId> kernels_;
    absl::flat_hash_map<const hlo::Instruction*, OpId> thunks_;
    absl::flat_hash_map<OpId, const hlo::Instruction*> thunkInstructions_;
    std::map<const hlo::Module*, hlo::CostModel> costModels_;
    std::set<std::string> modulesWithoutHlo_;
    std::set<std::string> modulesWithDamagedHlo_;
    bool hasThunksWithoutHlo_ = false;
    bool hasUnplacedKernels_ = false;
};

}  // namespace ridgeline::xspace
