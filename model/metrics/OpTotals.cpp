#include "model/metrics/OpTotals.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>

#include "model/base/Error.h"
#include "model/metrics/LatestSums.h"
#include "model/metrics/Ranking.h"
#include "model/ml/Family.h"
#include "model/ml/ScopePath.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

using SumsByOp = IdVector<OpId, OpSums>;

/// What the sweeps need of an op, which they would otherwise fetch from all over memory.
struct Nesting {
    OpRole role = OpRole::Work;
    bool hasKnownContainer = false;
    std::optional<OpId> container;
};
struct Nestings : IdVector<OpId, Nesting> {
    Nestings(const Trace& trace, const Task& /*task*/)
        : IdVector(trace.ops.mapped(
              [](const Op& op) { return Nesting{op.role, op.hasKnownContainer, op.container}; })) {}
};

/// Events [first, last) of a lane, as far as they touch the range. Without a lane, the device's containers.
struct SumJob {
    const Device* device = nullptr;
    TimeRange range;
    const Events* lane = nullptr;
    EventIndex first = 0;
    EventIndex last = 0;
};

void sumExecutions(const Query& query, const Nestings& ops, const SumJob& job, SumsByOp& sums) {
    const Events& events = *job.lane;
    const TimeRange range = job.range;
    OpSums* running = nullptr;
    Picoseconds executionTime = 0;
    for (EventIndex index = job.first, last = job.last; index < last; ++index) {
        const TimeRange event = events.range(index);
        const EventType& type = query.trace.types[events.type(index)];
        if (!type.op || !range.touches(event)) continue;
        OpSums& op = sums[*type.op];
        op.total += range.overlap(event);
        if (type.extraFlops > 0) op.flops.add({type.extraFlops, 1});
        if (type.extraBytes > 0) op.bytes.add({type.extraBytes, 1});
        if (ops[*type.op].role == OpRole::EngineCopy) {
            op.addExecution(event.duration());  // it may fall between the kernels of an execution
        } else if (type.straysFromExecution) {
            op.unclipped += event.duration();
            op.hasStrays = true;
        } else if (type.continuesExecution && running == &op) {
            executionTime += event.duration();
        } else {
            if (running != nullptr) running->addExecution(executionTime);
            running = &op;
            executionTime = event.duration();
        }
    }
    if (running != nullptr) running->addExecution(executionTime);
}

/// A long lane becomes several jobs, each of which starts where an execution does.
void addLaneJobs(const Trace& trace, const Nestings& ops, SumJob job, std::vector<SumJob>& jobs) {
    // Each thread has sums for all ops, which a few events would not be worth.
    const auto eventsAtOnce =
        static_cast<EventIndex>(std::clamp<std::size_t>(4 * ops.size(), 1 << 16, 1 << 22));
    const auto startsExecution = [&](EventIndex index) {
        const EventType& type = trace.types[job.lane->type(index)];
        return type.op && !type.continuesExecution && ops[*type.op].role != OpRole::EngineCopy &&
               job.range.touches(job.lane->range(index));
    };
    const auto [first, last] = job.lane->candidates(job.range);
    for (job.first = first; job.first < last; job.first = job.last) {
        job.last = job.first + std::min(eventsAtOnce, last - job.first);
        while (job.last < last && !startsExecution(job.last)) ++job.last;
        jobs.push_back(job);
    }
}

/// Charges each container with the union of its children's time.
void sumChildren(const Query& query, const Nestings& ops, const Device& device, TimeRange range,
                 SumsByOp& sums) {
    struct Open {
        OpId op;
        Picoseconds end;
        Picoseconds coveredUntil;
    };
    std::vector<Open> open;
    const auto cover = [&](Open& container, TimeRange child) {
        const Picoseconds end = std::min(child.end, container.end);
        sums[container.op].covered += range.overlap({std::max(child.start, container.coveredUntil), end});
        container.coveredUntil = std::max(container.coveredUntil, end);
    };
    // What a container did while the profiler dropped data is unknown, not its own time.
    std::span<const TimeRange> unrecorded = device.unrecorded;
    const auto coverUnrecorded = [&](Picoseconds before) {
        for (; !unrecorded.empty() && unrecorded.front().start < before; unrecorded = unrecorded.subspan(1)) {
            for (Open& container : open) cover(container, unrecorded.front());
        }
    };
    sweepOps(query.trace, device, range, query.task, [&](TimeRange event, OpId id) {
        const Nesting& op = ops[id];
        if (!unrecorded.empty()) coverUnrecorded(event.start);
        const auto hasEnded = [&](const Open& container) { return container.end <= event.start; };
        if (std::ranges::any_of(open, hasEnded)) std::erase_if(open, hasEnded);
        if (!op.hasKnownContainer && !open.empty()) cover(open.back(), event);
        // Executions of one loop that several threads started overlap, and their children cannot be told
        // apart.
        for (Open& container : open) {
            if (op.container == container.op) cover(container, event);
        }
        if (op.role == OpRole::Container) open.push_back({id, event.end, event.start});
    });
    coverUnrecorded(range.end);
}

void addDeviceClockExtras(const Trace& trace, const Lane& lane, TimeRange range, SumsByOp& sums) {
    if (lane.deviceClockExtras.empty()) return;
    const auto [first, last] = lane.events.candidates(range);
    for (auto extra = std::ranges::lower_bound(lane.deviceClockExtras, first, {},
                                               &std::pair<EventIndex, Picoseconds>::first);
         extra != lane.deviceClockExtras.end() && extra->first < last; ++extra) {
        const std::optional<OpId> op = trace.types[lane.events.type(extra->first)].op;
        if (!op || !range.touches(lane.events.range(extra->first))) continue;
        constexpr Picoseconds kAbsurd = Picoseconds{1} << 56;
        sums[*op].deviceClockExtra = std::min(kAbsurd, sums[*op].deviceClockExtra + extra->second);
    }
}

SumsByOp sumWindows(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    const auto& ops = query.derived<Nestings>();
    const bool hasContainers = std::ranges::count(ops, OpRole::Container, &Nesting::role) > 0;
    PerThread<SumsByOp> partial;
    SumsByOp& all = partial.local(ops.size());
    std::vector<SumJob> jobs;
    for (const DeviceWindow& window : windows) {
        const Device& device = trace.devices[window.device];
        for (const TimeRange range : window.ranges) {
            if (hasContainers) jobs.push_back({&device, range});
            for (const LaneId lane : device.opLanes) {
                addLaneJobs(trace, ops, {&device, range, &trace.lanes[lane].events}, jobs);
                addDeviceClockExtras(trace, trace.lanes[lane], range, all);
            }
        }
    }
    parallelFor(jobs.size(), [&](std::size_t index) {
        query.task.throwIfCancelled();
        const SumJob& job = jobs[index];
        SumsByOp& sums = partial.local(ops.size());
        if (job.lane != nullptr) {
            sumExecutions(query, ops, job, sums);
        } else {
            sumChildren(query, ops, *job.device, job.range, sums);
        }
    });
    parallelChunks(all.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        for (const SumsByOp& sums : partial.all()) {
            for (std::size_t id = first; id < last && &sums != &all; ++id)
                all[static_cast<OpId>(id)].add(sums[static_cast<OpId>(id)]);
        }
    });
    return std::move(all);
}

/// A whole window takes in an instant at its very end.
std::vector<DeviceWindow> summedTimeOf(const Trace& trace, std::span<const DeviceWindow> windows) {
    std::vector<DeviceWindow> summed(windows.begin(), windows.end());
    for (DeviceWindow& window : summed) {
        const Device& device = trace.devices[window.device];
        if (!window.isWhole || !device.excerpted.empty()) continue;
        for (TimeRange& range : window.ranges) {
            const auto goesOn = [&](LaneId lane) {
                const Events& events = trace.lanes[lane].events;
                return !events.empty() &&
                       (events.start(events.size() - 1) >= range.end || events.span()->end > range.end);
            };
            range.end += std::ranges::any_of(device.opLanes, goesOn) ? 1 : 0;
        }
    }
    return summed;
}

std::shared_ptr<const SumsByOp> sharedSumsIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    if (trace.summaries) {
        const std::shared_ptr<const Summaries::Ops> ops = trace.summaries->opsIn(windows, query.task);
        return {ops, &ops->sums};
    }
    std::shared_ptr<const SumsByOp> timed = query.derived<LatestSums<SumsByOp>>().of(
        summedTimeOf(trace, windows),
        [&](std::span<const DeviceWindow> time) { return sumWindows(query, time); });
    std::shared_ptr<SumsByOp> all;
    for (const DeviceWindow& window : windows) {
        for (const UntimedExecutions& executions :
             window.isWhole ? trace.devices[window.device].untimed : std::span<const UntimedExecutions>()) {
            if (!all) all = std::make_shared<SumsByOp>(*timed);
            (*all)[executions.op].add(
                {.count = executions.count,
                 .total = executions.total,
                 .covered = executions.total - executions.self,
                 .unclipped = executions.total,
                 .shortest = executions.shortest.value_or(std::numeric_limits<Picoseconds>::max()),
                 .longest = executions.shortest ? executions.longest.value_or(-1) : -1});
        }
    }
    return all ? all : timed;
}

std::optional<double> overExecutions(std::optional<double> perExecution, std::int64_t executions,
                                     ExtraWork extra) {
    if (!perExecution && extra.executions < executions) return std::nullopt;
    return (perExecution.value_or(0) * static_cast<double>(executions)) + extra.amount;
}

/// Among the ops that match and ran, by self time.
IdVector<OpId, std::optional<std::uint32_t>> ranksOf(const SumsByOp& all,
                                                     const IdVector<OpId, bool>& matching) {
    const auto times = all.mapped([](const OpSums& sums) {
        return sums.count > 0 || sums.hasStrays ? std::optional(sums.total - sums.covered) : std::nullopt;
    });
    std::vector<OpId> listed;
    std::vector<Picoseconds> listedTimes;
    listed.reserve(all.size());
    listedTimes.reserve(all.size());
    for (const OpId id : all.ids()) {
        if (!times[id] || !matching[id]) continue;
        listed.push_back(id);
        listedTimes.push_back(*times[id]);
    }
    IdVector<OpId, std::optional<std::uint32_t>> ranks(all.size());
    std::uint32_t rank = 0;
    for (const std::uint32_t place : longestFirst(listedTimes)) ranks[listed[place]] = rank++;
    return ranks;
}

Subject groupOf(const Op& op, Grouping grouping) {
    using Type = Subject::Type;
    switch (grouping) {
        case Grouping::Scope:
            return {Type::Scope, 0, std::string(op.scope.empty() ? kUnattributed : op.scope)};
        case Grouping::Source: return {Type::Source, 0, std::string(op.source)};
        case Grouping::Kind: return {Type::Part, 0, std::string(kindName(op.kind))};
        case Grouping::Module: return {Type::Module, 0, std::string(op.module)};
        case Grouping::Name: return {Type::Name, 0, std::string(op.name)};
        case Grouping::Family: return {Type::Family, 0, familyOf(op.name)};
        case Grouping::Shape: return {Type::None, 0, std::string(op.shape)};
        default: return {Type::Category, 0, std::string(op.category)};
    }
}

}  // namespace

IdVector<OpId, OpSums> opSumsIn(const Query& query, std::span<const DeviceWindow> windows) {
    return *sharedSumsIn(query, windows);
}

std::vector<OpTotal> sumOps(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    const std::shared_ptr<const SumsByOp> shared = sharedSumsIn(query, windows);
    const SumsByOp& all = *shared;
    const IdVector<OpId, std::optional<std::uint32_t>> placeOf =
        ranksOf(all, matchingOps(trace, query.selection.ops));
    // The ops are read in their own order, which for many is far faster than in that of their time.
    std::vector<OpTotal> totals(placeOf.size() - std::count(placeOf.begin(), placeOf.end(), std::nullopt));
    const auto addTotal = [&](OpId id) {
        const OpSums& sums = all[id];
        const Op& op = trace.ops[id];
        // The window may hold only a stray kernel of an execution.
        const Cost cost = sums.count > 0 ? query.costOf(op) : Cost();
        const std::int64_t executions = std::max<std::int64_t>(sums.count, 1);
        const UserCost* rule = query.assumptions.ruleFor(op);
        OpTotal& total = totals[*placeOf[id]];
        total = {id, executions, sums.total, sums.total - sums.covered, sums.unclipped};
        if (sums.longest >= 0 && !sums.hasStrays) {
            total.shortest = sums.shortest;
            total.longest = sums.longest;
        }
        total.flops =
            overExecutions(cost.flops, executions, rule != nullptr && rule->flops ? ExtraWork() : sums.flops);
        total.bytes =
            overExecutions(cost.bytes, executions, rule != nullptr && rule->bytes ? ExtraWork() : sums.bytes);
        total.costOrigin = cost.origin;
        total.deviceClockExtra = sums.deviceClockExtra;
    };
    parallelChunks(all.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        for (std::size_t id = first; id < last; ++id) {
            if (placeOf[static_cast<OpId>(id)]) addTotal(static_cast<OpId>(id));
        }
    });
    return totals;
}

std::vector<OpTotal> sumOps(const Query& query) {
    return sumOps(query, query.windows());
}

std::vector<OpGroup> groupOps(const Trace& trace, std::span<const OpTotal> totals, Grouping grouping) {
    std::vector<OpGroup> groups;
    absl::flat_hash_map<std::string, std::size_t> byName;
    for (const OpTotal& total : totals) {
        Subject subject = groupOf(trace.ops[total.op], grouping);
        const auto [entry, isNew] = byName.try_emplace(subject.name, groups.size());
        if (isNew) groups.push_back({std::move(subject)});
        groups[entry->second].members.push_back(total);
        groups[entry->second].self += total.self;
    }
    rankBy(groups, &OpGroup::self);
    return groups;
}

const OpTotal& totalNamed(const Trace& trace, std::span<const OpTotal> totals, const std::string& name) {
    const auto found = std::ranges::find_if(
        totals, [&](const OpTotal& total) { return isOpNamed(trace.ops[total.op], name); });
    if (found == totals.end()) throw UsageError(msg("no op \"{0}\" ran in the selection", name));
    return *found;
}

const char* whoCounted(CostOrigin origin) {
    constexpr std::array kOrigins{lit("the capture"),
                                  lit("the cost model"),
                                  lit("the kernel's author"),
                                  "you",
                                  lit("its shapes"),
                                  lit("hardware counters"),
                                  lit("its shapes, which give an upper bound")};
    return kOrigins.at(static_cast<std::size_t>(origin));
}

void noteTwoClocks(const Trace& trace, std::span<const OpTotal> totals, std::vector<Note>& notes) {
    std::vector<std::string> names;
    for (const OpTotal& total : totals) {
        if (total.byDeviceClock()) names.emplace_back(trace.ops[total.op].name);
    }
    if (names.empty()) return;
    notes.push_back(Note(
        "two_clocks", msg("The TPU's own clock and the host-aligned one differ by over 1% on {0}, and the "
                          "file does not say which is right. Times are host-aligned; the op table has both.",
                          listBriefly(names))));
}

Picoseconds selfTimeOf(std::span<const OpTotal> totals) {
    Picoseconds time = 0;
    for (const OpTotal& total : totals) time += total.self;
    return time;
}

}  // namespace ridgeline
