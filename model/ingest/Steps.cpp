#include "model/ingest/Steps.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "model/base/Coverage.h"
#include "model/base/Message.h"
#include "model/base/Parallel.h"
#include "model/ingest/Accumulation.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

const Lane* deviceLane(const Trace& trace, const Device& device, LaneRole role) {
    for (const LaneId id : trace.groups[trace.groupOf(device)].lanes) {
        if (trace.lanes[id].role == role && !trace.lanes[id].events.empty()) return &trace.lanes[id];
    }
    return nullptr;
}

/// From the first op that starts in `range` to the last end of those.
std::optional<TimeRange> spanOfOps(const Trace& trace, const Device& device, TimeRange range) {
    std::optional<TimeRange> span;
    sweepOps(trace, device, range, {}, [&](TimeRange event, OpId) {
        if (range.contains(event.start)) extend(span, event);
    });
    return span;
}

/// Of a map whose values pair a time with items, the items with most time.
template <typename Map>
const auto& longestIn(const Map& map) {
    return std::ranges::max_element(map, {}, [](const auto& entry) { return entry.second.first; })
        ->second.second;
}

/// The executions of the program that takes most time. The profiler stretches the first and last to the edges
/// of the capture, so each is taken from its first op.
std::vector<TimeRange> runsOfMainModule(const Trace& trace, const Device& device, const Events& modules) {
    std::map<std::string_view, std::pair<Picoseconds, std::vector<TimeRange>>> byName;
    for (EventIndex index = 0; index < modules.size(); ++index) {
        auto& [time, executions] = byName[trace.types[modules.type(index)].name];
        time += modules.duration(index);
        executions.push_back(modules.range(index));
    }
    std::erase_if(byName, [](const auto& entry) { return entry.second.second.size() < 2; });
    if (byName.empty()) return {};
    const Events& ops = trace.lanes[device.opLanes.front()].events;
    const auto fromFirstOp = [&](TimeRange execution) {
        const EventIndex first = ops.firstStartingAtOrAfter(execution.start);
        return TimeRange{first < ops.size() ? ops.start(first) : execution.end, execution.end};
    };
    std::vector<TimeRange> executions = parallelMap(longestIn(byName), fromFirstOp);
    std::erase_if(executions, [](TimeRange execution) { return execution.start >= execution.end; });
    if (!executions.empty())
        executions.back() = spanOfOps(trace, device, executions.back()).value_or(executions.back());
    return executions;
}

struct Recurrence {
    std::int64_t executions = 0;
    Picoseconds time = 0;
    TimeRange span;
};

IdVector<OpId, Recurrence> recurrencesOf(const Trace& trace, const Device& device, const Task& task) {
    IdVector<OpId, Recurrence> ops(trace.ops.size());
    for (const LaneId lane : device.opLanes) {
        const Events& events = trace.lanes[lane].events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            task.poll(index);
            const EventType& type = trace.types[events.type(index)];
            if (!type.op || trace.ops[*type.op].role == OpRole::EngineCopy) continue;
            Recurrence& op = ops[*type.op];
            op.span = {
                op.executions == 0 ? events.start(index) : std::min(op.span.start, events.start(index)),
                std::max(op.span.end, events.end(index))};
            op.time += events.duration(index);
            op.executions += type.continuesExecution ? 0 : 1;
        }
    }
    return ops;
}

/// Without a lane of programs, a step is a cycle of the main program's ops. Those outside loops run once a
/// step, so they have the fewest executions; the earliest of them marks each cycle's start.
std::vector<TimeRange> cyclesOfOps(const Trace& trace, const Device& device, const Task& task) {
    const IdVector<OpId, Recurrence> ops = recurrencesOf(trace, device, task);
    std::map<std::pair<std::string_view, std::optional<ProgramId>>, std::pair<Picoseconds, std::vector<OpId>>>
        programs;
    for (const OpId id : ops.ids()) {
        if (ops[id].executions == 0) continue;
        auto& [time, members] = programs[{trace.ops[id].module, trace.ops[id].program}];
        time += ops[id].time;
        members.push_back(id);
    }
    if (programs.empty()) return {};
    const std::vector<OpId>& main = longestIn(programs);
    const auto runsOf = [&](OpId id) { return ops[id].executions; };
    const std::int64_t fewest = runsOf(*std::ranges::min_element(main, {}, runsOf));
    if (fewest < 2) return {};
    // A capture that begins or ends in mid-step has one more execution of some ops.
    const OpId anchor = *std::ranges::min_element(
        main, {}, [&](OpId id) { return std::pair(runsOf(id) > fewest + 1, ops[id].span.start); });

    std::vector<TimeRange> cycles;
    for (const LaneId lane : device.opLanes) {
        const Events& events = trace.lanes[lane].events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            const EventType& type = trace.types[events.type(index)];
            if (type.op == anchor && !type.continuesExecution) cycles.push_back(events.range(index));
        }
    }
    std::ranges::sort(cycles, {}, &TimeRange::start);
    // Phases that follow one another, such as setting up and then measuring, are no cycle.
    Picoseconds lateOverEarly = 0;
    for (const OpId id : main)
        lateOverEarly += ops[id].span.start < cycles[1].start ? -ops[id].time : ops[id].time;
    if (lateOverEarly > 0) return {};
    for (const OpId id : main) cycles.back().end = std::max(cycles.back().end, ops[id].span.end);
    return cycles;
}

void inferSteps(const Trace& trace, Device& device, const Task& task) {
    const Lane* modules = deviceLane(trace, device, LaneRole::Modules);
    const std::vector<TimeRange> ranges = modules != nullptr
                                              ? runsOfMainModule(trace, device, modules->events)
                                              : cyclesOfOps(trace, device, task);
    if (ranges.size() < 2) return;
    device.stepOrigin = StepOrigin::Inferred;
    device.steps.reserve(ranges.size());
    for (const TimeRange range : ranges) device.steps.push_back({std::ssize(device.steps), range});
    device.microBatches = joinMicroBatches(device.steps, updatesBetween(trace, device, device.steps, task));
    for (Step& step : device.steps) step.number = &step - device.steps.data();
}

/// -1 for an op that does not start in `range`.
IdVector<OpId, Picoseconds> opTimesIn(const Trace& trace, const Device& device, TimeRange range) {
    IdVector<OpId, Picoseconds> times(trace.ops.size(), -1);
    sweepOps(trace, device, range, {}, [&](TimeRange event, OpId op) {
        if (range.contains(event.start)) times[op] = std::max<Picoseconds>(times[op], 0) + event.duration();
    });
    return times;
}

/// Whether the step lacks ops that both of its nearest neighbours have, beyond what a ragged boundary
/// explains.
bool isCutShort(const Trace& trace, const Device& device, const Step& step, const Step& neighbour,
                const Step& second) {
    constexpr Picoseconds kOnePartIn = 50;
    const auto own = opTimesIn(trace, device, step.range);
    const auto others = opTimesIn(trace, device, second.range);
    Picoseconds all = 0;
    Picoseconds missing = 0;
    const auto usual = opTimesIn(trace, device, neighbour.range);
    for (const OpId op : usual.ids()) {
        if (usual[op] < 0) continue;
        all += usual[op];
        if (own[op] < 0 && others[op] >= 0) missing += usual[op];
    }
    Picoseconds worked = 0;
    for (const Picoseconds time : own) worked += std::max<Picoseconds>(time, 0);
    // A marked step with other ops in their place is a different one, and not cut.
    return missing > all / kOnePartIn && (worked < all || device.stepOrigin == StepOrigin::Inferred);
}

void flagPartialSteps(const Trace& trace, Device& device) {
    std::vector<Step>& steps = device.steps;
    const std::size_t count = steps.size();
    // A server's steps all differ, and what it lost shows by its launches.
    if (count < 2 ||
        (!device.launches.empty() &&
         std::ranges::any_of(steps, [](const Step& step) { return step.batch.stage.has_value(); })))
        return;
    // The far end may be cut too, so it is no witness unless it is the only one.
    const std::size_t further = count > 3 ? 2 : 1;
    // A host's marker is recorded only if it began within the capture, and its lost launches show.
    const bool isMarked = device.stepOrigin == StepOrigin::HostMarker;
    const auto [lacksFirst, lacksLast] = std::pair(steps.front().isPartial, steps.back().isPartial);
    steps.front().isPartial = (!isMarked || device.launches.empty()) &&
                              isCutShort(trace, device, steps.front(), steps[1], steps[further]);
    steps.back().isPartial =
        isCutShort(trace, device, steps.back(), steps[count - 2],
                   steps[count == 3 && isMarked && !steps.front().isPartial ? 0 : count - 1 - further]);
    // Two steps of an eager program that each lack some of the other's ops have had inputs of different
    // shapes.
    if (count == 2 && isMarked && trace.programs.empty() && steps.back().isPartial &&
        isCutShort(trace, device, steps.front(), steps[1], steps[1]))
        steps.front().isPartial = steps.back().isPartial = false;
    steps.front().isPartial |= lacksFirst;
    steps.back().isPartial |= lacksLast;
    for (Step* step : {&steps.front(), &steps.back()}) {
        if (step->isPartial && !device.lostAnyOf(step->range))
            step->range =
                step->range.intersection(spanOfOps(trace, device, step->range).value_or(step->range));
    }
}

/// Looks only at each lane's last op in the step.
Picoseconds idleSince(const Trace& trace, const Device& device, TimeRange step) {
    Picoseconds since = step.start;
    for (const LaneId lane : device.opLanes) {
        const Events& events = trace.lanes[lane].events;
        if (const EventIndex next = events.firstStartingAtOrAfter(step.end); next > 0)
            since = std::max(since, events.end(next - 1));
    }
    return since;
}

void extendToNext(const Trace& trace, const Device& device, Step& step, const Step& next) {
    const Picoseconds ownEnd = std::exchange(step.range.end, next.range.start);
    // A server that pauses that long before a prompt had no request to work on.
    const bool awaitsRequest =
        next.batch.stage == ServingStage::Prefill && step.range.end - ownEnd > ownEnd - step.range.start;
    if (step.wait == 0 || awaitsRequest) {
        std::tie(step.range.end, step.wait) = std::pair(std::min(step.range.end, ownEnd), 0);
        return;
    }
    const Picoseconds idleFrom =
        device.stepOrigin == StepOrigin::Inferred ? idleSince(trace, device, step.range) : ownEnd;
    step.wait = std::max<Picoseconds>(0, step.range.end - idleFrom);
}

void settleSteps(const Trace& trace, Device& device, const Task& task) {
    device.unrecorded = Coverage::of(std::move(device.unrecorded)).spans();
    if (device.steps.empty()) inferSteps(trace, device, task);
    device.sortSteps();
    parallelChunks(device.stepOrigin != StepOrigin::DeviceLane ? device.steps.size() : 0, 1 << 12,
                   [&](std::size_t first, std::size_t last) {
                       for (std::size_t next = std::max<std::size_t>(1, first); next < last; ++next)
                           extendToNext(trace, device, device.steps[next - 1], device.steps[next]);
                   });
    flagPartialSteps(trace, device);
}

std::string titleOf(const Step& step) {
    return fmt::format("{}{}{}{}", step.number, step.batch.stage ? " " : "",
                       step.batch.stage ? servingStageName(*step.batch.stage) : "",
                       step.isPartial ? " (partial)" : "");
}

}  // namespace

const Step* stepAt(std::span<const Step> steps, Picoseconds time) {
    const auto after =
        std::ranges::upper_bound(steps, time, {}, [](const Step& step) { return step.range.start; });
    if (after == steps.begin()) return nullptr;
    const Step& step = *std::prev(after);
    return time <= step.range.end || (step.batch.stage && !step.isPartial) ? &step : nullptr;
}

void completeSteps(Trace& trace, const Task& task) {
    parallelFor(trace.devices.size(), [&](std::size_t number) {
        task.throwIfCancelled();
        Device& device = trace.devices[static_cast<DeviceId>(number)];
        if (!device.opLanes.empty() && device.excerpted.empty()) settleSteps(trace, device, task);
    });
}

void addStepLanes(Trace& trace) {
    absl::flat_hash_map<std::tuple<std::int64_t, bool, std::optional<ServingStage>>, TypeId> types;
    for (const Device& device : trace.devices) {
        if (device.opLanes.empty() || device.steps.empty() ||
            deviceLane(trace, device, LaneRole::Steps) != nullptr)
            continue;
        const std::vector<std::string> names = parallelMap(device.steps, titleOf);
        types.reserve(names.size());
        if (types.empty()) trace.types.reserveMore(names.size());
        EventColumns events;
        for (const Step& step : device.steps) {
            const auto [type, isNew] = types.try_emplace({step.number, step.isPartial, step.batch.stage});
            if (isNew) type->second = trace.types.add({trace.strings.keep(names[events.size()])});
            events.add(step.range.start, step.range.duration(), type->second);
        }
        const char* name = device.stepOrigin == StepOrigin::Inferred ? lit("Steps (inferred)") : lit("Steps");
        trace.addLane({name, trace.groupOf(device), LaneRole::Steps, Events(std::move(events))});
    }
}

}  // namespace ridgeline
