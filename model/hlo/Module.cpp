#include "model/hlo/Module.h"

#include <absl/container/inlined_vector.h>
#include <google/protobuf/io/coded_stream.h>
#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>

#include "model/base/Parallel.h"
#include "model/base/Text.h"
#include "proto/hlo.pb.h"

namespace ridgeline::hlo {
namespace {

struct Malformed : std::exception {};

void merge(std::string_view bytes, google::protobuf::MessageLite& message) {
    google::protobuf::io::CodedInputStream from(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
    if (!message.MergeFromCodedStream(&from) || !from.ConsumedEntireMessage()) throw Malformed();
}

/// Decodes a message but for one of its fields, whose values it returns.
std::vector<std::string_view> mergeAllBut(int field, std::string_view bytes,
                                          google::protobuf::MessageLite& message) {
    std::vector<std::string_view> values;
    for (protozero::pbf_reader reader(bytes.data(), bytes.size()); reader.next();
         bytes.remove_prefix(bytes.size() - reader.length())) {
        if (reader.tag_and_type() ==
            protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited)) {
            const protozero::data_view value = reader.get_view();
            values.emplace_back(value.data(), value.size());
        } else {
            reader.skip();
            merge(bytes.substr(0, bytes.size() - reader.length()), message);
        }
    }
    return values;
}

/// A decoded text, as a view of the bytes that it came from.
std::string_view placeOf(const std::string& text, std::string_view bytes) {
    if (text.empty()) return {};
    return {static_cast<const char*>(::memmem(bytes.data(), bytes.size(), text.data(), text.size())),
            text.size()};
}

/// A computation as it is read, while its references are still ids.
struct Draft {
    struct References {
        absl::InlinedVector<std::uint32_t, 4> operands;
        absl::InlinedVector<std::int64_t, 2> callees;
    };

    std::int64_t root = 0;
    std::vector<References> references;  ///< of each instruction
};

Draft readComputation(std::string_view bytes, Computation& computation) {
    wire::Computation head;
    const std::vector<std::string_view> encoded =
        mergeAllBut(wire::Computation::kInstructionsFieldNumber, bytes, head);
    computation = {placeOf(head.name(), bytes), head.id(), std::vector<Instruction>(encoded.size())};
    Draft draft{head.root_id(), std::vector<Draft::References>(encoded.size())};
    parallelChunks(encoded.size(), 1 << 11, [&](std::size_t first, std::size_t last) {
        wire::Instruction from;
        for (std::size_t index = first; index < last; ++index) {
            const std::string_view own = encoded[index];
            from.Clear();
            merge(own, from);
            Instruction& instruction = computation.instructions[index];
            instruction.name = placeOf(from.name(), own);
            instruction.opcode = placeOf(from.opcode(), own);
            instruction.fusionKind = placeOf(from.fusion_kind(), own);
            instruction.customCallTarget = placeOf(from.custom_call_target(), own);
            instruction.opName = placeOf(from.origin().op_name(), own);
            instruction.id = static_cast<std::uint32_t>(from.id());
            instruction.isHostTransfer = from.is_host_transfer();
            instruction.parent = &computation;
            instruction.attributes.encoded = own;
            draft.references[index] = {
                {from.operand_ids().begin(), from.operand_ids().end()},
                {from.called_computation_ids().begin(), from.called_computation_ids().end()}};
        }
    });
    return draft;
}

using ComputationsById = absl::flat_hash_map<std::int64_t, const Computation*>;

void link(const Draft& draft, const ComputationsById& all, Computation& computation) {
    absl::flat_hash_map<std::uint32_t, Instruction*> earlier;
    earlier.reserve(computation.instructions.size());
    const auto lookUp = [&](std::uint32_t id) -> Instruction* {
        const auto found = earlier.find(id);
        return found == earlier.end() ? nullptr : found->second;
    };
    for (std::size_t index = 0; index < draft.references.size(); ++index) {
        Instruction& instruction = computation.instructions[index];
        for (const std::uint32_t id : draft.references[index].operands) {
            Instruction* operand = lookUp(id);
            if (operand == nullptr) continue;
            instruction.operands.push_back(operand);
            if (operand->users.empty() || operand->users.back() != &instruction)
                operand->users.push_back(&instruction);
        }
        for (const std::int64_t id : draft.references[index].callees) {
            if (const auto found = all.find(id); found != all.end() && found->second < &computation)
                instruction.callees.push_back(found->second);
        }
        earlier[instruction.id] = &instruction;
    }
    computation.root = lookUp(static_cast<std::uint32_t>(draft.root));
}

template <typename Repeated>
const typename Repeated::value_type* byOneBasedId(const Repeated& items, int id) {
    return id >= 1 && id <= items.size() ? &items.Get(id - 1) : nullptr;
}

}  // namespace

Attributes::~Attributes() {
    delete decoded_.load();
}

const wire::Instruction& Attributes::operator*() const {
    const wire::Instruction* known = decoded_;
    if (known != nullptr) return *known;
    auto fresh = std::make_unique<wire::Instruction>();
    merge(encoded, *fresh);
    return decoded_.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
}

std::unique_ptr<const Module> Module::parse(std::string bytes) {
    if (bytes.size() > INT_MAX) return nullptr;
    try {
        return std::unique_ptr<const Module>(new Module(std::move(bytes)));
    } catch (const Malformed&) {
        return nullptr;
    } catch (const protozero::exception&) {
        return nullptr;
    }
}

Module::Module(std::string bytes) : bytes_(std::move(bytes)), program_(std::make_unique<wire::Program>()) {
    // A thread would cost a small program more than it saves.
    constexpr std::size_t kComputationsAtOnce = 128;
    std::vector<std::string_view> encoded;
    for (const std::string_view module : mergeAllBut(wire::Program::kModuleFieldNumber, bytes_, *program_))
        std::ranges::copy(
            mergeAllBut(wire::Module::kComputationsFieldNumber, module, *program_->mutable_module()),
            std::back_inserter(encoded));
    computations_ = std::vector<Computation>(encoded.size());
    std::vector<Draft> drafts(encoded.size());
    parallelChunks(encoded.size(), kComputationsAtOnce, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index)
            drafts[index] = readComputation(encoded[index], computations_[index]);
    });
    ComputationsById byId;
    std::size_t count = 0;
    for (Computation& computation : computations_) {
        computation.isEntry = computation.id == program_->module().entry_computation_id();
        byId.try_emplace(computation.id, &computation);
        count += computation.instructions.size();
    }
    parallelChunks(encoded.size(), kComputationsAtOnce, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index)
            link(std::exchange(drafts[index], {}), byId, computations_[index]);
    });
    byName_.reserve(count);
    for (const Computation& computation : computations_) {
        for (const Instruction& instruction : computation.instructions)
            byName_[instruction.name] = &instruction;
    }
    findCallers();
}

void Module::findCallers() {
    absl::flat_hash_map<const Computation*, const Instruction*> soleCallers;
    for (const Computation& computation : computations_) {
        for (const Instruction& instruction : computation.instructions) {
            for (const Computation* callee : instruction.callees) {
                const auto [entry, isFirst] = soleCallers.try_emplace(callee, &instruction);
                if (!isFirst && entry->second != &instruction) entry->second = nullptr;
            }
        }
    }
    for (Computation& computation : computations_) computation.caller = soleCallers[&computation];
}

Module::~Module() = default;

bool mayLoop(std::string_view program) {
    return contains(program, "\x05while");  // the opcode, after its length
}

std::optional<std::int64_t> tripCountOf(const Instruction& loop) {
    const std::string_view stated =
        between(loop.attributes->backend_config(), "\"known_trip_count\"", "}").value_or("");
    const std::size_t first = stated.find_first_of("0123456789");
    if (first == std::string_view::npos) return std::nullopt;
    return parseInteger(stated.substr(first, stated.find_first_not_of("0123456789", first) - first));
}

const Instruction* Module::find(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : found->second;
}

std::vector<const Instruction*> Module::scheduleOf(const Computation& computation) const {
    std::vector<const Instruction*> order;
    order.reserve(computation.instructions.size());
    for (const Instruction& instruction : computation.instructions) order.push_back(&instruction);
    const auto& sequences = program_->module().schedule().sequences();
    const auto sequence = sequences.find(computation.id);
    if (sequence == sequences.end()) return order;
    absl::flat_hash_map<std::uint32_t, int> ranks;
    for (const std::int64_t id : sequence->second.instruction_ids())
        ranks.try_emplace(static_cast<std::uint32_t>(id), ranks.size());
    std::stable_sort(order.begin(), order.end(),
                     [&](const Instruction* a, const Instruction* b) { return ranks[a->id] < ranks[b->id]; });
    return order;
}

const Instruction* Module::findByKernelName(std::string_view kernel) const {
    std::call_once(namesKernels_, [this] {
        for (const Computation& computation : computations_) {
            for (const Instruction& instruction : computation.instructions) {
                if (instruction.opcode != "fusion") continue;
                std::string name(instruction.name);
                std::ranges::replace_if(name, [](char c) { return c == '.' || c == '-'; }, '_');
                fusionsByKernelName_[name] = &instruction;
            }
        }
    });
    const auto found = fusionsByKernelName_.find(std::string(kernel));
    return found == fusionsByKernelName_.end() ? nullptr : found->second;
}

std::optional<BufferSizes> Module::bufferSizes() const {
    if (program_->buffers().allocations().empty()) return std::nullopt;
    BufferSizes sizes;
    for (const wire::BufferAssignment::Allocation& allocation : program_->buffers().allocations()) {
        if (allocation.memory_space() != 0) continue;
        const auto size = static_cast<double>(allocation.size());
        if (allocation.is_parameter()) {
            sizes.arguments += size;
        } else if (!allocation.may_be_output() && !allocation.is_constant() &&
                   !allocation.is_thread_local()) {
            sizes.temporaries += size;
        }
    }
    return sizes;
}

std::vector<SourceFrame> Module::sourceStack(const Instruction& instruction) const {
    const wire::Origin& origin = instruction.attributes->origin();
    const wire::FrameIndex& index = program_->module().frame_index();
    std::vector<SourceFrame> stack;
    const auto* frame = byOneBasedId(index.frames(), origin.frame_id());
    // The count bounds a chain of parents that loops.
    for (int left = index.frames_size(); frame != nullptr && left > 0; --left) {
        if (const auto* location = byOneBasedId(index.locations(), frame->location_id())) {
            const std::string* file = byOneBasedId(index.files(), location->file_id());
            const std::string* function = byOneBasedId(index.functions(), location->function_id());
            if (file != nullptr) {
                stack.push_back(
                    {*file, location->line(), function != nullptr ? *function : std::string_view()});
            }
        }
        frame = byOneBasedId(index.frames(), frame->parent_id());
    }
    const bool stated = !origin.source_file().empty();
    if (stated && (stack.empty() || stack.front().line != origin.source_line())) {
        stack.insert(stack.begin(), {origin.source_file(), origin.source_line()});
    }
    return stack;
}

}  // namespace ridgeline::hlo
