#include "model/store/Loops.h"

#include <algorithm>
#include <map>

#include "model/hlo/Module.h"
#include "model/ml/ScopePath.h"
#include "model/store/OpSignature.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

constexpr int kDeepestNesting = 64;

/// Finds each op's loop: from the events' nesting where loops have events, else from the program.
class LoopFinder {
public:
    LoopFinder(const Trace& trace, Loops& loops)
        : trace_(trace), loops_(loops), containers_(trace.ops.size()) {}

    void find(const Task& task) {
        for (const OpId id : trace_.ops.ids()) {
            const Op& op = trace_.ops[id];
            containers_[id] = op.container;
            if (op.operation != Operation::Loop) continue;
            byOp_[id] = loops_.all.add({.name = op.name,
                                        .module = op.module,
                                        .scope = op.scope,
                                        .phase = op.phase,
                                        .program = op.program,
                                        .op = id});
        }
        for (const Device& device : trace_.devices) {
            if (!byOp_.empty() && device.window) readNesting(device, task);
        }
        for (const OpId id : trace_.ops.ids()) {
            task.throwIfCancelled();
            const Op& op = trace_.ops[id];
            if (!byOp_.empty()) {
                loops_.innermost[id] = loopAround(id);
            } else if (op.program && trace_.programs[*op.program].mayLoop) {
                loops_.innermost[id] = loopAround(instructionOf(trace_, op), op, 0);
            }
        }
        for (const auto& [op, loop] : byOp_) {
            // Events that nest both ways round must not make a cycle.
            const std::optional<LoopId> parent = loops_.innermost[op];
            std::optional<LoopId> above = parent;
            while (above && above != loop) above = loops_.all[*above].parent;
            if (!above) loops_.all[loop].parent = parent;
        }
    }

private:
    void readNesting(const Device& device, const Task& task) {
        std::vector<std::pair<OpId, Picoseconds>> open;
        sweepOps(trace_, device, *device.window, task, [&](TimeRange event, OpId id) {
            const Op& op = trace_.ops[id];
            while (!open.empty() && open.back().second <= event.start) open.pop_back();
            if (!op.hasKnownContainer && !open.empty() && open.back().first != id && event.duration() > 0)
                containers_[id] = open.back().first;
            if (op.role == OpRole::Container) open.emplace_back(id, event.end);
        });
    }

    std::optional<LoopId> loopAround(OpId op) const {
        std::optional<OpId> container = containers_[op];
        for (int depth = 0; container && depth < kDeepestNesting;
             ++depth, container = containers_[*container]) {
            if (const auto found = byOp_.find(*container); found != byOp_.end()) return found->second;
        }
        return std::nullopt;
    }

    std::optional<LoopId> loopAround(const hlo::Instruction* instruction, const Op& member, int depth) {
        const hlo::Instruction* caller = instruction != nullptr ? instruction->parent->caller : nullptr;
        while (caller != nullptr && caller->opcode != "while") caller = caller->parent->caller;
        if (caller == nullptr || depth == kDeepestNesting) return std::nullopt;
        if (const auto found = byInstruction_.find(caller); found != byInstruction_.end())
            return found->second;
        const std::optional<LoopId> parent = loopAround(caller, member, depth + 1);
        return byInstruction_[caller] = loops_.all.add({.name = caller->name,
                                                        .module = member.module,
                                                        .program = member.program,
                                                        .parent = parent,
                                                        .statedTrips = hlo::tripCountOf(*caller)});
    }

    const Trace& trace_;
    Loops& loops_;
    IdVector<OpId, std::optional<OpId>> containers_;
    std::map<OpId, LoopId> byOp_;
    std::map<const hlo::Instruction*, LoopId> byInstruction_;
};

std::string_view commonScope(std::string_view a, std::string_view b) {
    const std::vector<std::string_view> partsA = splitScope(a);
    const std::vector<std::string_view> partsB = splitScope(b);
    const auto differing = std::ranges::mismatch(partsA, partsB).in1;
    return differing == partsA.begin() ? std::string_view() : scopeUpTo(a, *std::prev(differing));
}

/// A loop with no name stack of its own takes the scope and the phase that its ops agree on.
void describeByMembers(const Trace& trace, Loops& loops) {
    struct Members {
        std::optional<std::string_view> scope;
        int forward = 0;
        int backward = 0;
    };
    IdVector<LoopId, Members> members(loops.all.size());
    for (const OpId id : trace.ops.ids()) {
        const Op& op = trace.ops[id];
        for (std::optional<LoopId> loop = loops.innermost[id]; loop; loop = loops.all[*loop].parent) {
            Members& of = members[*loop];
            if (!op.scope.empty()) of.scope = commonScope(of.scope.value_or(op.scope), op.scope);
            if (op.phase) ++(op.phase == Phase::Forward ? of.forward : of.backward);
        }
    }
    for (const LoopId id : loops.all.ids()) {
        Loop& loop = loops.all[id];
        if (loop.phase == Phase::Remat) loop.phase = Phase::Forward;  // it runs in the forward order
        if (loop.op && !trace.ops[*loop.op].nameStack.empty()) continue;
        loop.scope = members[id].scope.value_or("");
        if (members[id].forward > 4 * members[id].backward) loop.phase = Phase::Forward;
        if (members[id].backward > 4 * members[id].forward) loop.phase = Phase::Backward;
    }
}

/// Layers are looped over inside the differentiated function; micro-batches, outside it.
void markLayerLoops(IdVector<LoopId, Loop>& loops) {
    IdVector<LoopId, bool> enclosesPass(loops.size());
    for (const Loop& loop : loops) {
        for (std::optional<LoopId> above = loop.parent; above && loop.phase; above = loops[*above].parent)
            enclosesPass[*above] = true;
    }
    const auto qualifies = [&](LoopId id) { return loops[id].phase || !enclosesPass[id]; };
    for (const LoopId id : loops.ids()) {
        loops[id].isLayerLoop = qualifies(id);
        for (std::optional<LoopId> above = loops[id].parent; above; above = loops[*above].parent) {
            if (qualifies(*above)) loops[id].isLayerLoop = false;
        }
    }
    // Beside the two passes' loops, a random generator's or a sort's is not over layers.
    if (std::ranges::none_of(loops, [](const Loop& loop) { return loop.phase.has_value(); })) return;
    for (Loop& loop : loops) loop.isLayerLoop &= loop.phase.has_value();
}

}  // namespace

Loops::Loops(const Trace& trace, const Task& task) : innermost(trace.ops.size()) {
    LoopFinder(trace, *this).find(task);
    if (all.empty()) return;
    describeByMembers(trace, *this);
    markLayerLoops(all);
    for (Loop& loop : all) loop.iterations = IdVector<DeviceId, std::vector<Iteration>>(trace.devices.size());
    parallelFor(trace.devices.size(),
                [&](std::size_t device) { findIterations(trace, static_cast<DeviceId>(device), task); });
    for (Loop& loop : all) {
        for (const std::vector<Iteration>& iterations : loop.iterations) {
            for (const Iteration& iteration : iterations)
                loop.trips = std::max(loop.trips, iteration.number + 1);
        }
    }
}

bool Loops::holds(LoopId loop, OpId op) const {
    std::optional<LoopId> around = innermost[op];
    while (around && around != loop) around = all[*around].parent;
    return around.has_value();
}

}  // namespace ridgeline
