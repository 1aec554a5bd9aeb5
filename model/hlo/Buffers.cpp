#include "model/hlo/Buffers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "model/hlo/Lifetimes.h"
#include "model/hlo/Printer.h"
#include "model/hlo/Shapes.h"
#include "proto/hlo.pb.h"

namespace ridgeline::hlo {
namespace {

using Allocation = wire::BufferAssignment::Allocation;

BufferRole roleOf(const Allocation& allocation) {
    if (allocation.is_parameter()) return BufferRole::Argument;
    if (allocation.may_be_output()) return BufferRole::Output;
    if (allocation.is_thread_local()) return BufferRole::ThreadLocal;
    return allocation.is_constant() ? BufferRole::Constant : BufferRole::Temporary;
}

bool isPlausible(std::int64_t bytes) {
    return bytes >= 0 && bytes < std::int64_t{1} << 60;
}

/// The logical buffers of a program, with the instructions that define them.
class Definitions {
public:
    explicit Definitions(const Module& module) : module_(module) {
        for (const wire::LogicalBuffer& buffer : module.program().buffers().buffers())
            buffers_[buffer.id()] = &buffer;
        for (const Computation& computation : module.computations()) {
            for (const Instruction& instruction : computation.instructions)
                instructions_[instruction.attributes->id()] = &instruction;
        }
    }

    std::vector<PlacedBuffer> in(const Allocation& allocation, int number) const {
        std::vector<PlacedBuffer> all;
        for (const Allocation::Slice& slice : allocation.slices()) {
            const auto buffer = buffers_.find(slice.buffer_id());
            if (buffer == buffers_.end() || buffer->second->size() == 0 ||
                !isPlausible(buffer->second->size()) || !isPlausible(slice.offset()))
                continue;
            const wire::LogicalBuffer::Place& place = buffer->second->defined_at();
            const auto byId = instructions_.find(place.instruction_id());
            const Instruction* named = module_.find(place.instruction_name());
            all.push_back({buffer->second,
                           named != nullptr || byId == instructions_.end() ? named : byId->second, number,
                           slice.offset()});
        }
        return all;
    }

private:
    const Module& module_;
    absl::flat_hash_map<std::int64_t, const wire::LogicalBuffer*> buffers_;
    absl::flat_hash_map<std::int64_t, const Instruction*> instructions_;
};

Buffer describe(const PlacedBuffer& placed, BufferRole role) {
    Buffer buffer{
        .definer = placed.definer, .role = role, .bytes = static_cast<double>(placed.buffer->size())};
    if (placed.definer == nullptr) return buffer;
    const auto& path = placed.buffer->defined_at().shape_index();
    if (!path.empty()) buffer.member = fmt::format("{{{}}}", fmt::join(path, ","));
    const wire::Shape* shape = &placed.definer->attributes->shape();
    for (const std::int64_t index : path) {
        if (index < 0 || index >= shape->members_size()) return buffer;
        shape = &shape->members(static_cast<int>(index));
    }
    buffer.shape = isTuple(*shape) ? "tuple" : printShape(*shape);
    if (!isTuple(*shape)) buffer.unpaddedBytes = byteSize(*shape);
    return buffer;
}

/// Other values may borrow its bytes. It goes by its parameter or its largest buffer, and of equal ones by
/// the last.
Buffer describeWhole(const Allocation& allocation, const std::vector<PlacedBuffer>& contents) {
    const auto owner = std::ranges::max_element(contents, {}, [](const PlacedBuffer& placed) {
        const bool isParameter = placed.definer != nullptr && placed.definer->opcode == "parameter" &&
                                 placed.definer->parent->isEntry;
        return std::tuple(isParameter, placed.buffer->size(), placed.buffer->id());
    });
    Buffer buffer =
        owner != contents.end() ? describe(*owner, roleOf(allocation)) : Buffer{.role = roleOf(allocation)};
    buffer.bytes = static_cast<double>(allocation.size());
    return buffer;
}

}  // namespace

std::string_view bufferRoleName(BufferRole role) {
    constexpr std::array kNames{"argument", "output", "thread_local", "constant", "temporary"};
    return kNames.at(static_cast<std::size_t>(role));
}

std::string memorySpaceName(std::int64_t space) {
    if (space == 0) return "HBM";
    if (space == 1) return "VMEM";
    return space == 5 ? "host" : fmt::format("space {}", space);
}

std::vector<std::int64_t> memorySpacesOf(const Module& module) {
    std::set<std::int64_t> spaces;
    for (const Allocation& allocation : module.program().buffers().allocations())
        spaces.insert(allocation.memory_space());
    return {spaces.begin(), spaces.end()};
}

MemoryPlan memoryPlanOf(const Module& module, std::int64_t space) {
    const Definitions definitions(module);
    MemoryPlan plan;
    PlacedBuffers temporaries;
    double lasting = 0;
    int number = 0;
    for (const Allocation& allocation : module.program().buffers().allocations()) {
        if (allocation.memory_space() != space || allocation.size() == 0 || !isPlausible(allocation.size()))
            continue;
        const std::vector<PlacedBuffer> contents = definitions.in(allocation, number++);
        if (roleOf(allocation) != BufferRole::Temporary) {
            lasting += plan.atPeak.emplace_back(describeWhole(allocation, contents)).bytes;
            continue;
        }
        plan.temporaryPool += static_cast<double>(allocation.size());
        for (const PlacedBuffer& placed : contents) temporaries[placed.buffer->id()] = placed;
    }
    Lifetimes lifetimes = lifetimesFromHeapTrace(module, temporaries);
    plan.isFromHeapTrace = !lifetimes.places.empty();
    if (!plan.isFromHeapTrace) lifetimes = lifetimesFromSchedule(module, temporaries);
    plan.places = std::move(lifetimes.places);
    if (plan.places.empty()) plan.places.emplace_back();

    plan.bytes.resize(plan.places.size() + 1);
    plan.bytes.front() = lasting;
    for (const Lifetimes::Span& span : lifetimes.spans) {
        plan.bytes[span.first] += static_cast<double>(span.placed->buffer->size());
        plan.bytes[std::min(span.last + 1, plan.places.size())] -=
            static_cast<double>(span.placed->buffer->size());
    }
    plan.bytes.pop_back();
    std::partial_sum(plan.bytes.begin(), plan.bytes.end(), plan.bytes.begin());
    plan.peak = std::ranges::max_element(plan.bytes) - plan.bytes.begin();

    for (Buffer& buffer : plan.atPeak) buffer.last = plan.places.size() - 1;
    for (const Lifetimes::Span& span : lifetimes.spans) {
        if (span.first > plan.peak || span.last < plan.peak) continue;
        Buffer& buffer = plan.atPeak.emplace_back(describe(*span.placed, BufferRole::Temporary));
        buffer.first = span.first;
        buffer.last = std::min(span.last, plan.places.size() - 1);
    }
    return plan;
}

}  // namespace ridgeline::hlo
