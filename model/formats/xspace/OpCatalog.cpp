#include "model/formats/xspace/OpCatalog.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/Decimal.h"
#include "model/base/Text.h"
#include "model/formats/xspace/Megascale.h"
#include "model/hlo/Contractions.h"
#include "model/hlo/Opcodes.h"
#include "model/hlo/Printer.h"
#include "model/hlo/Signature.h"
#include "model/ml/KernelNames.h"
#include "model/ml/ScopePath.h"

namespace ridgeline::xspace {
namespace {

/// The framework op that launched a GPU event, wherever this profiler version put it.
FrameworkOp launchingOp(const StatList& stats) {
    const FrameworkOp outermost = splitFrameworkOp(stats.text("tf_op"));
    if (!outermost.name.empty() && outermost.name != "XlaModule") return outermost;
    FrameworkOp found{stats.text("name")};
    for (int level = 0; found.type.empty() && stats.has(fmt::format("level {}", level)); ++level) {
        const FrameworkOp candidate = splitFrameworkOp(stats.text(fmt::format("level {}", level)));
        if (!candidate.type.empty()) found = candidate;
    }
    return found;
}

OpClass classifyTensorFlowOp(std::string_view type) {
    const auto startsWithAny = [&](std::string_view prefixes) {
        return std::ranges::any_of(split(prefixes, ' '),
                                   [&](std::string_view prefix) { return type.starts_with(prefix); });
    };
    Semantics result{Kind::Compute, Evidence::Launcher};
    if (startsWithAny("While StatelessWhile If StatelessIf Case StatelessCase PartitionedCall "
                      "StatefulPartitionedCall RemoteCall XlaLaunch _XlaRun __inference __forward")) {
        result.kind = Kind::Other;
        result.role = OpRole::Container;
    } else if (startsWithAny("Collective Nccl Horovod")) {
        result.kind = Kind::Communication;
    } else if (startsWithAny(
                   "IteratorGetNext MultiDeviceIterator _Send _Recv _HostSend _HostRecv Cast Transpose "
                   "Concat Pad Slice StridedSlice BroadcastTo Split Tile Pack Unpack Fill")) {
        result.kind = Kind::DataMovement;
    } else if (contains(type, "Summary") || contains(type, "Dataset") ||
               startsWithAny(
                   "NoOp Const Identity Shape Reshape Squeeze ExpandDims ReadVariableOp AssignVariableOp "
                   "VarHandleOp _Arg _Retval _XlaCompile Switch Merge Enter Exit NextIteration LoopCond")) {
        result.kind = Kind::Other;
    }
    return {std::string(type), result};
}

/// `frameworkType` is that of the TensorFlow op that launched it, if any.
OpClass classifyLaunched(std::string_view kernel, std::string_view frameworkType) {
    OpClass named = classifyKernel(kernel);
    if (frameworkType.empty() || named.semantics.kind != Kind::Compute) return named;
    const bool movesData = classifyTensorFlowOp(frameworkType).semantics.kind == Kind::DataMovement;
    return {std::string(frameworkType), {movesData ? Kind::DataMovement : Kind::Compute, Evidence::Launcher}};
}

/// Whether a kernel's hlo_op names only what encloses it, as inside a CUDA graph.
bool namesEnclosure(std::string_view name, const hlo::Instruction* instruction) {
    return name.starts_with("command_buffer") ||
           (instruction != nullptr &&
            hlo::classifyOpcode(instruction->opcode) == hlo::OpcodeClass::Container);
}

const hlo::Instruction* fusionNaming(const Record& kernel, const hlo::Module* module) {
    std::string_view name = kernel.displayName();
    if (name.ends_with(".kd")) name.remove_suffix(3);
    return module != nullptr ? module->findByKernelName(name) : nullptr;
}

/// "layer_*/mlp" if that fits all of the fusions, or else the start that their scopes share.
std::string sharedScopeOf(std::span<const hlo::Instruction* const> fusions, const hlo::Module& module,
                          StringPool& strings) {
    std::vector<std::string> shared;
    for (const hlo::Instruction* fusion : fusions) {
        OpBuilder builder(strings, fusion->name, {});
        builder.completeFrom(module, *fusion);
        const std::vector<std::string_view> parts = splitScope(builder.op.scope);
        if (fusion == fusions.front()) shared.assign(parts.begin(), parts.end());
        std::size_t depth = 0;
        for (; depth < std::min(shared.size(), parts.size()); ++depth) {
            if (shared[depth] == parts[depth]) continue;
            if (withStarsForNumbers(shared[depth]) != withStarsForNumbers(parts[depth])) break;
            shared[depth] = withStarsForNumbers(parts[depth]);
        }
        shared.resize(depth);
    }
    return fmt::format("{}", fmt::join(shared, "/"));
}

}  // namespace

FrameworkOp splitFrameworkOp(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || text.find_first_of("/])", colon) != std::string_view::npos)
        return {text};
    return {text.substr(0, colon), text.substr(colon + 1)};
}

std::string_view engineWork(const Record& event) {
    const StatList& stats = event.stats();
    if (stats.has("kernel_details")) return {};
    if (stats.has("Memset_details") || event.name().starts_with("Memset")) return "memset";
    const bool isCopy =
        stats.has("memcpy_details") || event.name().starts_with("Memcpy") || event.name().starts_with("Copy");
    return isCopy ? "memcpy" : "";
}

std::optional<GraphNodes::Node> graphNodeOf(const StatList& stats) {
    const std::optional<std::int64_t> node = stats.integer("cuda_graph_node_id");
    return node ? std::optional(GraphNodes::Node(stats.integer("cuda_graph_id").value_or(0), *node))
                : std::nullopt;
}

std::string OpCatalog::Reference::key() const {
    // Ids count per process, so two hosts may mean different instructions by the same id and names.
    const std::string content =
        instruction != nullptr ? hlo::printShape(*instruction) + std::string(instruction->opName) : "";
    return fmt::format("{}\n{}\n{}\n{}", programId.value_or(0), moduleName, name, content);
}

Cost OpCatalog::modelledCost(const hlo::Module& module, const hlo::Instruction& instruction) {
    const hlo::Work work = costModels_.try_emplace(&module, module).first->second.of(instruction);
    if (work.unknownCalls > 0 || !std::isfinite(work.flops + work.bytes)) return {};
    return {.flops = work.flops,
            .bytes = work.bytes,
            .origin = work.isDeclared ? CostOrigin::Declared
                                      : (work.isBound ? CostOrigin::AtMost : CostOrigin::CostModel),
            .precision = work.isDeclared ? "" : trace_.strings.intern(hlo::precisionOf(instruction))};
}

OpCatalog::Reference OpCatalog::resolve(const StatList& stats) {
    Reference reference{afterLast(stats.text("hlo_op"), ':'), stats.text("hlo_module"),
                        stats.integer("program_id")};
    reference.program = programs_.find(reference.programId, reference.moduleName);
    reference.module = programs_.decoded(reference.program);
    if (reference.moduleName.empty() && reference.program != nullptr)
        reference.moduleName = reference.program->name;
    if (reference.module != nullptr) {
        reference.instruction = reference.module->find(reference.name);
    } else if (reference.program != nullptr && reference.program->embedded) {
        modulesWithDamagedHlo_.emplace(reference.moduleName);
    } else if (!reference.name.empty() && !reference.moduleName.empty()) {
        modulesWithoutHlo_.emplace(reference.moduleName);
    }
    return reference;
}

OpBuilder OpCatalog::describe(const Reference& reference, std::string_view name, const StatList& stats) {
    OpBuilder builder(trace_.strings, name, reference.moduleName);
    if (reference.instruction != nullptr) {
        builder.setClass(classifyInstruction(*reference.instruction));
        builder.completeFrom(*reference.module, *reference.instruction);
        builder.op.program = reference.program->embedded;
        if (builder.op.role != OpRole::Container)
            builder.op.cost = modelledCost(*reference.module, *reference.instruction);
    } else {
        builder.setClass(classifyInstructionName(name));
    }
    if (builder.op.nameStack.empty()) builder.setNameStack(launchingOp(stats).name);
    return builder;
}

void OpCatalog::addToGraphs(const Record& event, const NodeRecord& known, GraphNodes& graphs) {
    if (!engineWork(event).empty()) return;
    const Reference reference = resolve(event.stats());
    if (const std::optional<GraphNodes::Node> node = graphNodeOf(event.stats());
        node && reference.module != nullptr)
        graphs.adopt(known, *reference.module, *node);
    if (!reference.name.empty() && !namesEnclosure(reference.name, reference.instruction)) {
        if (reference.instruction != nullptr) graphs.addLaunched(*reference.instruction);
    } else if (const hlo::Instruction* fusion = fusionNaming(event, reference.module)) {
        graphs.addNode(*reference.module, *fusion, graphNodeOf(event.stats()));
    }
}

GraphNodes::Landmark OpCatalog::landmarkOf(const Record& event, const GraphNodes& graphs) {
    if (!engineWork(event).empty()) return {};
    Reference reference = resolve(event.stats());
    const std::vector<const hlo::Instruction*> fusions = findInGraph(event, graphs, reference);
    const std::optional<GraphNodes::Node> node = graphNodeOf(event.stats());
    if (fusions.size() > 1)
        return {.module = reference.module, .node = node, .named = fusionNaming(event, reference.module)};
    if (!reference.name.empty()) return {reference.module, reference.instruction};
    const Semantics semantics = classifyKernel(event.displayName()).semantics;
    // In a graph, the driver runs a small copy as a kernel of its own.
    if (!node || semantics.kind == Kind::Communication || event.displayName().starts_with("memcpy"))
        return {};
    return {.module = reference.module,
            .node = node,
            .isMatmul = semantics.operation == Operation::Matmul,
            .isCudnn = contains(event.displayName(), "cudnn")};
}

std::vector<const hlo::Instruction*> OpCatalog::findInGraph(const Record& event, const GraphNodes& graphs,
                                                            Reference& reference) {
    if (!reference.name.empty() && !namesEnclosure(reference.name, reference.instruction)) return {};
    const std::optional<GraphNodes::Node> node = graphNodeOf(event.stats());
    std::vector<const hlo::Instruction*> fusions;
    if (const hlo::Instruction* named = fusionNaming(event, reference.module))
        fusions = graphs.fusionsOf(*named, node);
    reference.instruction = fusions.empty() ? graphs.callOf(node) : fusions.front();
    if (reference.module == nullptr) reference.instruction = nullptr;
    reference.name = reference.instruction != nullptr ? reference.instruction->name : std::string_view();
    return fusions;
}

OpId OpCatalog::streamOp(const Record& event, const GraphNodes& graphs) {
    Reference reference = resolve(event.stats());
    const std::string_view engine = engineWork(event);
    std::vector<const hlo::Instruction*> fusions;
    if (engine.empty()) fusions = findInGraph(event, graphs, reference);
    const FrameworkOp launcher = launchingOp(event.stats());
    const bool isInstruction = !reference.name.empty();
    // Of one instruction's kernels, a collective among computing ones is communication, and so an op of its
    // own.
    const bool communicatesApart =
        isInstruction && isCollectiveKernel(event.displayName()) &&
        (reference.instruction != nullptr ? classifyInstruction(*reference.instruction)
                                          : classifyInstructionName(reference.name))
                .semantics.kind != Kind::Communication;
    const bool byEventName = !isInstruction || !engine.empty() || communicatesApart;
    const std::string key = fmt::format("{}\n{}\n{}", reference.key(), isInstruction ? "" : launcher.name,
                                        byEventName || fusions.size() > 1 ? event.displayName() : "");
    const auto [entry, isNew] = byKey_.try_emplace(key);
    if (!isNew) return entry->second;

    OpBuilder builder =
        describe(reference, isInstruction ? reference.name : event.displayName(), event.stats());
    Op& op = builder.op;
    if (op.cost.bytes && reference.instruction != nullptr)
        *op.cost.bytes -= hlo::bytesSkippedByLookups(*reference.instruction);
    if (fusions.size() > 1)
        op.scope = trace_.strings.intern(sharedScopeOf(fusions, *reference.module, trace_.strings));
    // The instruction's work belongs to its main op, not to one that was split off.
    if (communicatesApart || (!engine.empty() && op.category != "data formatting")) op.cost = {};
    if (!engine.empty()) {
        // A copy that is only a part of its instruction's work goes by its own name.
        if (op.kind != Kind::DataMovement) op.name = trace_.strings.intern(event.displayName());
        builder.setClass({std::string(engine), {Kind::DataMovement, Evidence::Profiler, OpRole::EngineCopy}});
        op.completeFrom(engine, event.displayName());  // an instruction's name does not say which way
    } else if (op.category.empty() || !isInstruction || communicatesApart) {
        if (communicatesApart) op.name = trace_.strings.intern(event.displayName());
        builder.setClass(classifyLaunched(event.displayName(), launcher.type));
        hasUnplacedKernels_ |=
            !isInstruction && reference.module != nullptr &&
            (graphNodeOf(event.stats()) || contains(event.stats().text("hlo_op"), "command_buffer")) &&
            multipliesMatrices(op.operation);
    } else {
        op.isAsyncDone = false;
        op.role = OpRole::Work;  // on a stream, an async start is the kernel that does the work
    }
    return entry->second = trace_.ops.add(op);
}

KernelId OpCatalog::kernel(const Record& event) {
    const std::string_view details = event.stats().text("kernel_details");
    const auto field = [details](std::string_view key) { return between(details, key, " \n").value_or(""); };
    Kernel kernel{.name = trace_.strings.intern(event.displayName()),
                  .grid = trace_.strings.intern(field("grid:")),
                  .block = trace_.strings.intern(field("block:")),
                  .occupancyPercent = parseReal(field("occ_pct:"))};
    for (const char* key : {"static_shared:", "dynamic_shared:", "shm:", "group_mem:"}) {
        if (const std::optional<double> bytes = parseReal(field(key)))
            kernel.sharedBytes = kernel.sharedBytes.value_or(0) + *bytes;
    }
    const auto [entry, isNew] = kernels_.try_emplace(fmt::format(
        "{}\n{}\n{}\n{}", kernel.name, kernel.grid, kernel.block, kernel.sharedBytes.value_or(-1)));
    if (!isNew) return entry->second;
    // AMD's profiler writes no true count of registers, and 0 for an occupancy that it does not know.
    if (field("group_mem:").empty() && !kernel.name.ends_with(".kd"))
        kernel.registers = parseReal(field("regs:"));
    if (!(kernel.occupancyPercent > 0))
        kernel.occupancyPercent = event.stats().number("theoretical_occupancy_pct");
    if (!(kernel.occupancyPercent > 0)) kernel.occupancyPercent.reset();
    kernel.usesTensorCores = namesTensorCores(kernel.name);
    return entry->second = trace_.kernels.add(std::move(kernel));
}

OpId OpCatalog::thunkOp(const Record& event) {
    const Reference reference = resolve(event.stats());
    const auto [entry, isNew] = byKey_.try_emplace(reference.key());
    if (isNew) entry->second = trace_.ops.add(describe(reference, reference.name, event.stats()).op);
    const OpId id = entry->second;
    if (trace_.ops[id].cost.precision == "tf32")
        trace_.ops[id].cost.precision = "fp32";  // a CPU has no such mode
    hasThunksWithoutHlo_ = hasThunksWithoutHlo_ || reference.module == nullptr;
    if (reference.instruction == nullptr) return id;
    thunkInstructions_[id] = reference.instruction;
    return thunks_[reference.instruction] = id;
}

std::vector<OpId> OpCatalog::usersOfThunk(OpId id) const {
    const auto instruction = thunkInstructions_.find(id);
    if (instruction == thunkInstructions_.end()) return {};
    std::vector<OpId> users;
    std::vector<const hlo::Instruction*> pending = instruction->second->users;
    absl::flat_hash_set<const hlo::Instruction*> seen;
    while (!pending.empty()) {
        const hlo::Instruction* user = pending.back();
        pending.pop_back();
        if (!seen.insert(user).second) continue;
        if (const auto thunk = thunks_.find(user); thunk != thunks_.end()) {
            users.push_back(thunk->second);
        } else if (user->opcode == "bitcast" || user->opcode == "get-tuple-element") {
            pending.insert(pending.end(), user->users.begin(), user->users.end());
        }
    }
    return users;
}

OpId OpCatalog::tensorFlowOp(std::string_view name, std::string_view type) {
    const auto [entry, isNew] = byKey_.try_emplace(fmt::format("{}:{}", name, type));
    if (!isNew) return entry->second;
    OpBuilder builder(trace_.strings, name, {});
    builder.setClass(classifyTensorFlowOp(type));
    builder.setNameStack(name);
    return entry->second = trace_.ops.add(builder.op);
}

void OpCatalog::linkContainers() {
    // TensorFlow runs a compiled program within an op of its own, which only the times can tell.
    const bool isWithinOps = std::ranges::any_of(
        trace_.ops, [](const Op& op) { return op.role == OpRole::Container && op.module.empty(); });
    for (const auto& [instruction, id] : thunks_) {
        Op& op = trace_.ops[id];
        const hlo::Computation* computation = instruction->parent;
        while (computation->caller != nullptr && !thunks_.contains(computation->caller)) {
            computation = computation->caller->parent;
        }
        if (computation->caller != nullptr) op.container = thunks_.at(computation->caller);
        op.hasKnownContainer = op.container || (computation->isEntry && !isWithinOps);
    }
}

// XLA:CPU compiles a small loop into one function, and calls it: that call does the work itself.
void OpCatalog::markWorkingCalls() {
    absl::flat_hash_set<OpId> parents;
    for (const auto& [instruction, id] : thunks_) {
        if (const std::optional<OpId> container = trace_.ops[id].container) parents.insert(*container);
    }
    for (const auto& [instruction, id] : thunks_) {
        if (instruction->opcode != "call" || instruction->callees.empty() || parents.contains(id)) continue;
        trace_.ops[id].role = OpRole::Work;
        trace_.ops[id].kind = kindOfContent(*instruction->callees.front());
    }
}

// TensorFlow marks only the backward pass. The forward pass is what that is the gradient of.
void OpCatalog::markTensorFlowForward() {
    absl::flat_hash_set<std::string_view> differentiated;
    for (const Op& op : trace_.ops) {
        if (op.phase == Phase::Backward && contains(op.nameStack, "gradient") &&
            !contains(op.nameStack, "transpose(")) {
            differentiated.insert(op.scope);
        }
    }
    for (Op& op : trace_.ops) {
        if (!op.phase && !op.scope.empty() && differentiated.contains(op.scope)) op.phase = Phase::Forward;
    }
}

void OpCatalog::finish() {
    markInterSliceTraffic(trace_);
    linkContainers();
    markWorkingCalls();
    markTensorFlowForward();
    noteLackOfHlo();
    if (hasUnplacedKernels_)
        trace_.notes.push_back(Note(
            "unmatched_graphs",
            msg("Some library kernels in replayed graphs fit no instruction for sure, so they have no costs "
                "or scope. To get them, capture with --xla_gpu_enable_command_buffer= in XLA_FLAGS, "
                "which turns graphs off.")));
    if (std::ranges::count(trace_.types, "WARNING: CommandBuffer disabled when profiling", &EventType::name) >
        0)
        trace_.notes.push_back(
            Note("graphs_disabled",
                 msg("XLA launched its kernels one by one while it was profiled, where it would replay "
                     "graphs. The gaps between them may not exist in the real job. Capture with "
                     "--xla_enable_command_buffers_during_profiling in XLA_FLAGS.")));
}

void OpCatalog::noteLackOfHlo() const {
    if (!modulesWithDamagedHlo_.empty()) {
        trace_.notes.push_back(Note(
            "damaged", msg("The embedded HLO of {0} is damaged, so those ops lack source lines and their "
                           "categories come from their names. Copy the file again.",
                           listBriefly({modulesWithDamagedHlo_.begin(), modulesWithDamagedHlo_.end()}))));
    }
    if (hasThunksWithoutHlo_) {
        trace_.notes.push_back(
            Note("op_ends_unsure", msg("Without HLO, a CPU op may seem to last through the ops that waited "
                                       "for it, so its time may be too long.")));
    }
    if (modulesWithoutHlo_.empty()) return;
    const auto names = listBriefly({modulesWithoutHlo_.begin(), modulesWithoutHlo_.end()});
    trace_.notes.push_back(
        Note("missing_hlo",
             trace_.programs.empty()
                 ? msg("The capture has no readable HLO for {0}, so those ops lack source lines and "
                       "their categories come from their names. Capture with the profiler option "
                       "enable_hlo_proto, and open the .xplane.pb file: its JSON copy has none.",
                       names)
                 : msg("The capture has the HLO of other programs but not of {0}, so those ops lack source "
                       "lines and their categories come from their names. XLA records none for the trials of "
                       "its autotuner. For the job's own programs, give every host the profiler option "
                       "enable_hlo_proto.",
                       names)));
}

}  // namespace ridgeline::xspace
