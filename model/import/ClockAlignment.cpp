#include "model/import/ClockAlignment.h"

#include <algorithm>
#include <map>

#include "model/base/Statistics.h"
#include "model/base/Text.h"
#include "model/base/Units.h"
#include "model/trace/OpSignature.h"
#include "model/trace/Transfers.h"

namespace ridgeline {
namespace {

/// Clocks that are further apart than this more likely belong to different moments of the job.
constexpr Picoseconds kLargestSkew = 250 * kMillisecond;

/// By module and name, in order.
using Ends = std::map<std::pair<std::string_view, std::string_view>, std::vector<Picoseconds>>;

/// Whether all hosts leave the op at once: it blocks, and its group reaches beyond one host.
bool ticksOnAllHosts(const Trace& trace, const Op& op, std::int64_t devicesPerHost) {
    if (op.kind != Kind::Communication || op.role != OpRole::Work) return false;
    const std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, op);
    return joinsWholeGroup(op, signature ? &*signature : nullptr) &&
           (!signature || !signature->groups || signature->groups->reach >= devicesPerHost);
}

Ends endsOn(const Trace& trace, HostId host, const IdVector<OpId, bool>& ticks, const Task& task) {
    Ends ends;
    for (const Device& device : trace.devices) {
        if (device.host != host || !ends.empty()) continue;
        for (const LaneId lane : device.opLanes) {
            const Events& events = trace.lanes[lane].events;
            for (EventIndex index = 0; index < events.size(); ++index) {
                task.poll(index);
                const std::optional<OpId> op = trace.types[events.type(index)].op;
                if (op && ticks[*op])
                    ends[{trace.ops[*op].module, trace.ops[*op].name}].push_back(events.end(index));
            }
        }
    }
    for (auto& [name, times] : ends) std::ranges::sort(times);
    return ends;
}

Picoseconds nearestTo(Picoseconds time, const std::vector<Picoseconds>& sorted) {
    const auto after = std::ranges::lower_bound(sorted, time);
    if (after == sorted.begin()) return *after;
    return after == sorted.end() || time - *std::prev(after) < *after - time ? *std::prev(after) : *after;
}

/// The numbers of the host's marked steps. Hosts that have the same ones most likely captured the same runs.
std::vector<std::int64_t> markedStepsOn(const Trace& trace, HostId host) {
    std::vector<std::int64_t> numbers;
    for (const Device& device : trace.devices) {
        if (device.host != host || !numbers.empty()) continue;
        for (const Step& step : device.steps) numbers.push_back(step.number);
    }
    return numbers;
}

/// What to add to `own` to agree with `reference`, by the rarest collectives. Runs pair with their nearest,
/// unless pairing them in order fits better: the skew may be more than the time between two.
std::optional<Picoseconds> offsetBetween(const Ends& reference, const Ends& own, bool haveSameSteps) {
    std::size_t fewest = SIZE_MAX;
    for (const auto& [name, times] : own) {
        if (reference.contains(name)) fewest = std::min(fewest, times.size());
    }
    std::vector<Picoseconds> nearest;
    std::vector<Picoseconds> inOrder;
    for (const auto& [name, times] : own) {
        const auto theirs = reference.find(name);
        if (theirs == reference.end() || times.size() > 2 * fewest) continue;
        for (std::size_t run = 0; run < times.size(); ++run) {
            const Picoseconds other = nearestTo(times[run], theirs->second);
            if (nearestTo(other, times) == times[run]) nearest.push_back(other - times[run]);
            if (times.size() == theirs->second.size()) inOrder.push_back(theirs->second[run] - times[run]);
        }
    }
    // Neighbouring runs look alike, so a slip by one shows only in a wider spread.
    const bool fitsInOrder =
        !inOrder.empty() && (haveSameSteps ? nearest.size() < 3 || spreadOf(inOrder) <= spreadOf(nearest)
                                           : spreadOf(inOrder) < spreadOf(nearest));
    const std::vector<Picoseconds>& differences = fitsInOrder ? inOrder : nearest;
    const std::optional<Picoseconds> offset = medianOf(differences);
    if (!offset || std::abs(*offset) > kLargestSkew) return std::nullopt;
    return std::abs(*offset) <= spreadOf(differences) ? 0 : *offset;  // within the noise
}

}  // namespace

void shiftHost(Trace& trace, HostId host, Picoseconds offset) {
    const auto shift = [offset](TimeRange& range) { range = {range.start + offset, range.end + offset}; };
    for (LaneGroup& group : trace.groups) {
        if (group.host != host) continue;
        for (const LaneId lane : group.lanes) {
            trace.lanes[lane].events.shift(offset);
            trace.lanes[lane].samples.shift(offset);
        }
        for (Counter& counter : group.counters) counter.shift(offset);
    }
    for (Device& device : trace.devices) {
        if (device.host != host) continue;
        for (Step& step : device.steps) shift(step.range);
        std::ranges::for_each(device.unrecorded, shift);
        std::ranges::for_each(device.excerpted, shift);
        for (auto& [end, launched] : device.launchedAtEnds) {
            end += offset;
            launched += offset;
        }
        for (Launch& launch : device.launches) launch.workEnd += offset;
        for (Counter::Sample& sample : device.clockSpeed) sample.time += offset;
    }
}

void alignClocks(Trace& trace, const Task& task) {
    if (trace.hosts.size() < 2) return;
    const std::int64_t devicesPerHost = std::ranges::count_if(trace.devices, [](const Device& device) {
        return device.host == HostId{} && !device.opLanes.empty();
    });
    IdVector<OpId, bool> ticks;
    for (const Op& op : trace.ops) ticks.add(ticksOnAllHosts(trace, op, devicesPerHost));

    const Ends reference = endsOn(trace, HostId{}, ticks, task);
    std::vector<std::string> moved;
    for (const HostId id : trace.hosts.ids()) {
        Host& host = trace.hosts[id];
        const std::vector<std::int64_t> steps = markedStepsOn(trace, id);
        host.clockOffset = offsetBetween(reference, endsOn(trace, id, ticks, task),
                                         !steps.empty() && steps == markedStepsOn(trace, HostId{}));
        if (host.clockOffset.value_or(0) == 0) continue;
        shiftHost(trace, id, *host.clockOffset);
        moved.push_back(fmt::format("{} by {}{}", host.name, host.clockOffset > 0 ? "+" : "",
                                    formatTime(*host.clockOffset)));
    }
    if (moved.empty()) return;
    trace.sortFlows();
    trace.notes.push_back(Note::info(
        "clocks_aligned", "Clocks are moved so that collectives end together with those of {0}: {1}.",
        trace.hosts[HostId{}].name, listBriefly(moved)));
}

}  // namespace ridgeline
