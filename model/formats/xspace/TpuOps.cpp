#include "model/formats/xspace/TpuOps.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "model/base/Text.h"
#include "model/formats/xspace/Megascale.h"
#include "model/formats/xspace/StatedCosts.h"
#include "model/hlo/Printer.h"
#include "model/hlo/Signature.h"
#include "model/ml/KernelNames.h"

namespace ridgeline::xspace {
namespace {

constexpr std::size_t kBatchSize = 512;

/// "%fusion.3 = f32[8] fusion(...)" gives "fusion.3".
std::string_view instructionName(std::string_view text) {
    const std::size_t equals = text.starts_with('%') ? text.find(" = ") : std::string_view::npos;
    return equals != std::string_view::npos ? text.substr(1, equals - 1) : text;
}

/// Of a Pallas matmul whose author gave no estimate.
Cost costOfOperands(std::string_view hloText) {
    const std::optional<hlo::Signature> call = hlo::Signature::parse(hloText);
    if (!call || call->results.empty()) return {};
    std::vector<Tensor> operands;
    PerMemoryPath traffic;
    double bytes = 0;
    for (const auto& [arrays, onChip] :
         {std::pair(&call->operands, MemoryPath::VmemRead), {&call->results, MemoryPath::VmemWrite}}) {
        for (const hlo::Signature::Array& array : *arrays) {
            if (arrays == &call->operands) operands.push_back({array.sizes, parseDType(array.type)});
            traffic[array.memorySpace == 1 ? onChip : MemoryPath::Hbm] += array.bytes;
            bytes += array.bytes;
        }
    }
    Cost cost = inferredMatmulCost(operands, {call->results.front().sizes});
    if (cost.flops) std::tie(cost.bytes, cost.traffic) = std::pair(bytes, traffic);
    return cost;
}

/// The compiler cannot see into a Pallas kernel, which leaves its name.
void describeKernel(Op& op) {
    const Semantics named = classifyKernel(op.name).semantics;
    if (named.evidence == Evidence::None || named.kind == Kind::DataMovement) return;
    static_cast<Semantics&>(op) = named;
    if (op.operation == Operation::Matmul && !op.cost.flops && !op.cost.bytes)
        op.cost = costOfOperands(op.hloText);
}

Op opDescribedBy(const Record& metadata, std::string_view name, StringPool& strings,
                 OpBuilder::FoldedNames& names) {
    const StatList& stats = metadata.stats();
    OpBuilder builder(strings, {.name = name, .shape = strings.intern(stats.text("shape_with_layout"))});
    const std::string_view category = stats.text("hlo_category");
    builder.setClass(category.empty() ? classifyInstructionName(name) : classifyCategory(category, name));
    builder.setNameStack(splitFrameworkOp(stats.text("tf_op")).name, &names);
    builder.setSource(stats.text("source"), stats.text("source_stack"));
    if (metadata.name() != name) builder.op.hloText = metadata.name();
    if (const std::int64_t slices = slicesIn(stats.text("dcn_collective_info")); slices > 0)
        builder.op.payload = {.groupSize = slices};
    if (builder.op.role != OpRole::Container) builder.op.cost = statedCost(stats);
    return builder.op;
}

/// What an op's stats leave open. They say enough about most ops, which spares decoding the program.
struct Doubts {
    Doubts(const Op& op, bool hasCategory)
        : lacksCategory(!hasCategory),
          lacksName(op.nameStack.empty() && op.kind == Kind::Compute && op.cost.flops > 0) {
        const std::string_view category = hasCategory ? op.category : std::string_view();
        wrapsUnknown = category.starts_with("async-") && !kindFromAsyncName(op.name);
        mayDeclareCost = category == "custom-call" && !op.cost.flops && !op.cost.bytes;
        maySpanSlices =
            category.starts_with("host ") || category.starts_with("send") || category.starts_with("recv");
    }

    bool any() const { return lacksCategory || lacksName || wrapsUnknown || mayDeclareCost || maySpanSlices; }

    bool lacksCategory = false;
    bool lacksName = false;
    bool wrapsUnknown = false;
    bool mayDeclareCost = false;
    bool maySpanSlices = false;
};

constexpr std::array kSharedTexts{&Op::category, &Op::nameStack,   &Op::scope,
                                  &Op::source,   &Op::sourceStack, &Op::shape};

}  // namespace

/// What one variant is, with its text still in the batch.
struct TpuOps::Draft {
    std::string_view name;
    std::optional<std::size_t> known;
    std::optional<std::size_t> drafted;  ///< with neither, it is no op
    std::optional<std::uint64_t> programId;
    bool hasCategory = false;
    bool isComplete = false;  ///< what is drafted needs nothing from its program
    double extraFlops = 0;
    double extraBytes = 0;

    bool addsWork() const { return extraFlops > 0 || extraBytes > 0; }
};

struct TpuOps::Batch {
    std::optional<MetadataBatch> metadata;
    StringPool strings;
    StringPool kept;  ///< names and HLO, which the trace takes over as they lie
    OpBuilder::FoldedNames names;
    std::vector<Op> ops;
    std::vector<Draft> drafts;
    std::vector<std::string_view>
        texts;  ///< those of `strings` that the ops have, and then the trace's copies
    std::vector<std::array<std::uint32_t, kSharedTexts.size()>> places;  ///< in `texts`, for each op

    void listTexts() {
        texts.clear();
        places.resize(ops.size());
        absl::flat_hash_map<const char*, std::uint32_t> listed;
        for (std::size_t op = 0; op < ops.size(); ++op) {
            std::ranges::transform(kSharedTexts, places[op].begin(), [&](auto text) {
                const auto [entry, isNew] = listed.try_emplace((ops[op].*text).data(), texts.size());
                if (isNew) texts.push_back(ops[op].*text);
                return entry->second;
            });
        }
    }
};

void TpuOps::lookAhead(const Plane& plane, DecodedLine& line, const Task& task) const {
    line.knownTypes = VariantTypes(line.prototypes.size(), Variants::kNone);
    parallelChunks(line.prototypes.size(), kBatchSize, [&](std::size_t first, std::size_t last) {
        task.throwIfCancelled();
        std::vector<Prototype> events;
        events.reserve(last - first);
        for (std::size_t index = first; index < last; ++index)
            events.push_back(line.prototypes[static_cast<TypeId>(index)]);
        const MetadataBatch metadata(plane, events);
        for (std::size_t index = 0; index < events.size(); ++index) {
            const Draft found = draft(plane, events[index], metadata.of(index), false, nullptr);
            if (found.known && !found.addsWork())
                line.knownTypes[static_cast<TypeId>(first + index)] =
                    known_[*found.known].plainExecution.value_or(Variants::kNone);
        }
    });
}

VariantTypes TpuOps::typesOf(const Plane& plane, const DecodedLine& line, bool areInFlight,
                             const Task& task) {
    VariantTypes types(line.prototypes.size());
    std::vector<TypeId> open;
    for (const TypeId variant : types.ids()) {
        if (!line.knownTypes.empty() && line.knownTypes[variant] != Variants::kNone) {
            types[variant] = line.knownTypes[variant];
        } else {
            open.push_back(variant);
        }
    }
    if (types.size() > known_.size()) {
        const std::size_t unknown = types.size() - known_.size();
        trace_.ops.reserveMore(unknown);
        trace_.types.reserveMore(unknown);
        byKey_.reserve(types.size());
    }
    std::vector<Batch> batches(std::min(8 * coreCount(), (open.size() + kBatchSize - 1) / kBatchSize));
    for (std::size_t done = 0; done < open.size();) {
        const std::size_t count = std::min(open.size() - done, kBatchSize * batches.size());
        parallelChunks(count, kBatchSize, [&](std::size_t first, std::size_t last) {
            task.throwIfCancelled();
            std::vector<Prototype> events;
            events.reserve(last - first);
            for (std::size_t index = first; index < last; ++index)
                events.push_back(line.prototypes[open[done + index]]);
            Batch& batch = batches[first / kBatchSize];
            const MetadataBatch& metadata = batch.metadata.emplace(plane, events);

            batch.names.clear();
            batch.ops.clear();
            batch.drafts.reserve(events.size());
            for (std::size_t index = 0; index < events.size(); ++index)
                batch.drafts.push_back(draft(plane, events[index], metadata.of(index), areInFlight, &batch));
            batch.listTexts();
        });
        for (Batch& batch : batches) {
            for (std::string_view& text : batch.texts) text = trace_.strings.intern(text);
            for (const Draft& each : batch.drafts) types[open[done++]] = enter(each, batch, areInFlight);
            batch.drafts.clear();
            batch.texts.clear();
            trace_.strings.countRepairsOf(std::exchange(batch.strings, {}));
            trace_.strings.adopt(std::exchange(batch.kept, {}));
        }
    }
    return types;
}

TpuOps::Draft TpuOps::draft(const Plane& plane, Prototype event, MetadataBytes bytes, bool isInFlight,
                            Batch* batch) const {
    // An event's own flops and bytes add to its op's, so the op is described without them if it can be.
    const Record metadata(plane, bytes);
    std::optional<Record> whole;
    const Record& record =
        metadata.stats().has("hlo_category") ? metadata : whole.emplace(plane, bytes, event.stats);
    if (isInFlight && !record.stats().has("hlo_category")) return {.name = record.displayName()};

    const std::string_view category = record.stats().text("hlo_category");
    Draft result{.name = instructionName(record.displayName()),
                 .programId = record.stats().integer("program_id"),
                 .hasCategory = !category.empty()};
    if (category == "custom-call" && !whole) {
        const Record own(plane, MetadataBytes(), event.stats);
        result.extraFlops = std::max(0.0, own.stats().number("flops").value_or(0));
        result.extraBytes = std::max(0.0, own.stats().number("bytes_accessed").value_or(0));
    }
    if (const auto found = byKey_.find(Key(result.programId.value_or(0), result.name));
        found != byKey_.end()) {
        result.known = found->second;
    } else if (batch != nullptr) {
        result.drafted = batch->ops.size();
        Op& op = batch->ops.emplace_back(opDescribedBy(record, result.name, batch->strings, batch->names));
        op.name = batch->kept.keep(op.name);
        op.hloText = batch->kept.keep(op.hloText);
        result.isComplete = category != "custom-call" && !Doubts(op, result.hasCategory).any();
    }
    return result;
}

TypeId TpuOps::enter(const Draft& draft, Batch& batch, bool isInFlight) {
    if (!draft.known && !draft.drafted) return trace_.types.add({trace_.strings.intern(draft.name)});
    Known& known = known_[draft.known ? *draft.known : enterOp(draft, batch)];
    const bool isPlain = !isInFlight && !draft.addsWork();
    if (isPlain && known.plainExecution) return *known.plainExecution;
    const TypeId type = trace_.types.add({.name = trace_.ops[known.op].name,
                                          .op = known.op,
                                          .extraFlops = draft.extraFlops,
                                          .extraBytes = draft.extraBytes});
    if (isPlain) known.plainExecution = type;
    return type;
}

std::size_t TpuOps::enterOp(const Draft& draft, Batch& batch) {
    const Op& drafted = batch.ops[*draft.drafted];
    StringPool& strings = trace_.strings;
    const auto [entry, isNew] =
        byKey_.try_emplace(Key(draft.programId.value_or(0), drafted.name), known_.size());
    if (!isNew) return entry->second;  // it was drafted twice in one round

    Op& op = trace_.ops[known_.emplace_back(Known{trace_.ops.add(drafted)}).op];
    for (std::size_t text = 0; text < kSharedTexts.size(); ++text)
        op.*kSharedTexts.at(text) = batch.texts[batch.places[*draft.drafted].at(text)];
    const Programs::Entry* program = programs_.find(draft.programId, {});
    if (program != nullptr) {
        op.module = strings.intern(program->name);
        op.program = program->embedded;
    }
    if (draft.isComplete) return entry->second;

    OpBuilder builder(strings, op);
    consultProgram(builder, program, draft.hasCategory);
    op = builder.op;
    if (op.category == "custom-call" && draft.extraFlops == 0 && contains(op.hloText, "\"tpu_custom_call\""))
        describeKernel(op);
    return entry->second;
}

void TpuOps::consultProgram(OpBuilder& builder, const Programs::Entry* program, bool hasCategory) {
    Op& op = builder.op;
    Doubts doubts(op, hasCategory);
    if (doubts.maySpanSlices) describeInterSlice(op.hloText, op, trace_.strings);
    doubts.maySpanSlices &= op.interSlice.empty();
    if (!doubts.any()) return;

    const hlo::Module* module = programs_.decoded(program);
    const hlo::Instruction* instruction = module != nullptr ? module->find(op.name) : nullptr;
    if (instruction == nullptr) return;
    builder.completeFrom(*module, *instruction);
    if (doubts.mayDeclareCost && instruction->opcode == "custom-call")
        op.cost = catalog_.modelledCost(*module, *instruction);
    if (doubts.wrapsUnknown) {
        op.kind = classifyInstruction(*instruction).semantics.kind;
        op.evidence = Evidence::Compiler;
    }
    if (!hasCategory) builder.setClass(classifyInstruction(*instruction));
    if (doubts.maySpanSlices) {
        const bool isDone = instruction->opcode.ends_with("-done") && !instruction->operands.empty();
        describeInterSlice(hlo::printInstruction(isDone ? *instruction->operands.front() : *instruction), op,
                           trace_.strings);
    }
}

}  // namespace ridgeline::xspace
