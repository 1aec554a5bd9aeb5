#include "model/ingest/ClockAlignment.h"

#include <algorithm>

#include "model/base/Units.h"
#include "model/ingest/ClockOffset.h"
#include "model/ingest/Steps.h"
#include "model/store/OpSignature.h"
#include "model/store/Transfers.h"

namespace ridgeline {
namespace {

/// Whether all hosts leave the op at once: it blocks, and its group reaches beyond one host.
bool ticksOnAllHosts(const Trace& trace, const Op& op, std::int64_t devicesPerHost) {
    if (op.kind != Kind::Communication || op.role != OpRole::Work) return false;
    const std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, op);
    return joinsWholeGroup(op, signature ? &*signature : nullptr) &&
           (!signature || !signature->groups || signature->groups->reach >= devicesPerHost);
}

void addExecution(std::vector<CollectiveExecution>& own, Picoseconds end, const Step* step, bool continues) {
    if (continues && !own.empty()) {
        own.back().end = std::max(own.back().end, end);
    } else {
        own.push_back({end, step != nullptr ? std::optional(step->number) : std::nullopt});
    }
}

CollectiveExecutions runsOn(const Trace& trace, std::span<const DeviceId> devices,
                            const IdVector<OpId, bool>& ticks, const Task& task) {
    CollectiveExecutions runs;
    for (const DeviceId id : devices) {
        const Device& device = trace.devices[id];
        std::vector<Step> steps = device.hasJobsStepNumbers ? device.steps : std::vector<Step>();
        std::ranges::sort(steps, {}, [](const Step& step) { return step.range.start; });
        const auto add = [&](OpId op, TimeRange range, bool continues) {
            if (!ticks[op]) return;
            std::vector<CollectiveExecution>& own = runs[{trace.ops[op].module, trace.ops[op].name}];
            addExecution(own, range.end, stepAt(steps, range.start), continues);
        };
        if (trace.summaries) {
            for (const DeviceTransfers transfers = trace.summaries->transfersOf(id);
                 const Flight& flight : transfers.flights)
                add(flight.op, flight.range, false);
        }
        for (const LaneId lane : device.opLanes) {
            const Events& events = trace.lanes[lane].events;
            for (EventIndex index = 0; index < events.size(); ++index) {
                task.poll(index);
                const EventType& type = trace.types[events.type(index)];
                if (type.op) add(*type.op, events.range(index), type.continuesExecution);
            }
        }
        if (!runs.empty()) break;
    }
    for (auto& [name, each] : runs) std::ranges::sort(each, {}, &CollectiveExecution::end);
    return runs;
}

}  // namespace

void shiftHosts(Trace& trace, const IdVector<HostId, Picoseconds>& offsets) {
    for (const HostId host : trace.hosts.ids()) {
        if (trace.summaries) trace.summaries->hosts[host].shift += offsets[host];
    }
    for (LaneGroup& group : trace.groups) {
        const Picoseconds offset = offsets[group.host];
        if (offset == 0) continue;
        for (const LaneId lane : group.lanes) {
            trace.lanes[lane].events.shift(offset);
            trace.lanes[lane].samples.shift(offset);
        }
        for (Counter& counter : group.counters) counter.shift(offset);
    }
    for (Device& device : trace.devices) {
        const Picoseconds offset = offsets[device.host];
        const auto shift = [offset](TimeRange& range) { range = {range.start + offset, range.end + offset}; };
        if (device.window) shift(*device.window);
        for (Step& step : device.steps) shift(step.range);
        std::ranges::for_each(device.unrecorded, shift);
        if (device.cutOffAt) *device.cutOffAt += offset;
        std::ranges::for_each(device.excerpted, shift);
        for (auto& [end, launched] : device.launchedAtEnds) {
            end += offset;
            launched += offset;
        }
        for (Edge& launch : device.launches) launch.end += offset;
        for (Counter::Sample& sample : device.clockSpeed) sample.time += offset;
    }
}

void alignClocks(Trace& trace, const Task& task) {
    if (trace.hosts.size() < 2 ||
        std::ranges::all_of(trace.hosts, [](const Host& host) { return host.clockOffset == 0; }))
        return;
    const std::int64_t devicesPerHost = std::ranges::count_if(trace.devices, [](const Device& device) {
        return device.host == HostId{} && !device.opLanes.empty();
    });
    IdVector<OpId, bool> ticks;
    for (const Op& op : trace.ops) ticks.add(ticksOnAllHosts(trace, op, devicesPerHost));

    const auto devices = trace.devicesByHost();
    IdVector<HostId, Picoseconds> offsets(trace.hosts.size());
    CollectiveExecutions reference;  // of the first host that has any
    HostId first{};
    std::vector<std::string> moved;
    std::vector<std::string> unsure;
    std::vector<CollectiveExecutions> runs(4 * coreCount());  // of as many hosts at a time
    for (const HostId id : trace.hosts.ids()) {
        const auto number = static_cast<std::size_t>(id);
        if (number % runs.size() == 0) {
            parallelFor(std::min(runs.size(), trace.hosts.size() - number), [&](std::size_t index) {
                runs[index] = runsOn(trace, devices[static_cast<HostId>(number + index)], ticks, task);
            });
        }
        Host& host = trace.hosts[id];
        const CollectiveExecutions& own = runs[number % runs.size()];
        if (reference.empty()) std::tie(reference, first) = std::pair(own, id);
        if (std::ranges::none_of(own, [&](const auto& entry) { return reference.contains(entry.first); }))
            continue;
        host.clockOffset = id == first ? 0 : offsetBetween(reference, own);
        host.hasUnsureClock = !host.clockOffset;
        if (host.hasUnsureClock) unsure.emplace_back(host.name);
        if (host.clockOffset.value_or(0) == 0) continue;
        offsets[id] = *host.clockOffset;
        moved.push_back(fmt::format("{} by {}{}", host.name, host.clockOffset > 0 ? "+" : "",
                                    formatTime(*host.clockOffset)));
    }
    if (!unsure.empty()) {
        trace.notes.push_back(Note("hosts_not_aligned",
                                   msg("Nothing tells which collectives of {0} are the same runs as those of "
                                       "{1}. They stay on their wall clocks, and no waiting is worked out "
                                       "for them. Mark the steps, and capture the same ones on all hosts.",
                                       listBriefly(unsure), trace.hosts[first].name)));
    }
    if (moved.empty()) return;
    shiftHosts(trace, offsets);
    trace.sortFlows();
    trace.notes.push_back(Note(
        "clocks_aligned", msg("Clocks are moved so that collectives end together with those of {0}: {1}.",
                              trace.hosts[first].name, listBriefly(moved))));
}

void moveToCommonAxis(Trace& trace, const HostClocks& clocks) {
    constexpr Picoseconds kDay = 86'400 * kSecond;
    if (clocks.empty()) return;
    const auto startOf = [](const auto& entry) { return entry.second.first + entry.second.second.start; };
    trace.origin = startOf(*std::ranges::min_element(clocks, {}, startOf));
    std::vector<std::string> unplaced;
    std::optional<TimeRange> common;
    IdVector<HostId, Picoseconds> offsets(trace.hosts.size());
    for (const auto& [host, clock] : clocks) {
        const auto& [origin, span] = clock;
        const WideTime late = origin + span.start - *trace.origin;
        const Picoseconds start = late < kDay ? static_cast<Picoseconds>(late) : 0;
        if (late >= kDay) unplaced.emplace_back(trace.hosts[host].name);
        offsets[host] = start - span.start;
        const TimeRange placed{start, start + span.duration()};
        common = common.value_or(placed).intersection(placed);
    }
    shiftHosts(trace, offsets);
    if (!unplaced.empty()) {
        trace.notes.push_back(
            Note("hosts_not_aligned", msg("These began over a day after the others, so they are drawn from "
                                          "zero and may not belong to one run: {0}.",
                                          listBriefly(unplaced))));
    } else if (common->duration() < -kSecond / 4) {
        trace.notes.push_back(
            Note("hosts_not_aligned",
                 msg("These files are shown as the hosts of one run, but they do not cover the same time. If "
                     "they are separate runs, open or compare them one by one.")));
    }
}

}  // namespace ridgeline
