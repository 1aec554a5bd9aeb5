#include "model/metrics/Stragglers.h"

#include <algorithm>
#include <map>

#include "model/base/Parallel.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Gaps.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/Steps.h"

namespace ridgeline {
namespace {

/// Some device is always last. One, or a host, is named only if it is well beyond an even share and the
/// waiting matters. So are those that tie with it.
std::string stragglerAmong(const Trace& trace, std::span<const DeviceWindow> windows,
                           const Stragglers& late) {
    std::map<std::string, Picoseconds> devices;
    std::map<std::string, Picoseconds> hosts;
    for (const DeviceLateness& each : late.devices) {
        devices[trace.deviceLabel(each.device)] += each.othersWaited;
        hosts[std::string(trace.hosts[trace.devices[each.device].host].name)] += each.othersWaited;
    }
    using Suspect = std::pair<std::string, Picoseconds>;
    const auto standingOut = [&](const std::map<std::string, Picoseconds>& suspects) {
        if (suspects.size() < 2) return Suspect();
        const auto ranked = rankedEntries(suspects, std::identity());
        const Picoseconds most = ranked.front().second;
        const double least = std::min(0.75, 2.0 / static_cast<double>(suspects.size())) *
                             static_cast<double>(late.all.othersWaited);
        std::vector<std::string> names;
        for (const auto& [name, time] : ranked) {
            if (time > windows.front().duration() / 200 && static_cast<double>(time) >= least &&
                time >= most - (most / 10))
                names.push_back(name);
        }
        return names.empty() ? Suspect() : Suspect(listBriefly(names).text(), most);
    };
    const auto device = standingOut(devices);
    const auto host = standingOut(hosts);
    return 4 * device.second >= 3 * host.second ? device.first : host.first;
}

}  // namespace

void Lateness::add(const Transfers& transfers, DeviceId device, TimeRange range,
                   const IdVector<OpId, bool>& ops) {
    const BulkVector<Flight>& flights = transfers.devices[device].flights;
    auto flight = std::ranges::lower_bound(flights, range.start, {},
                                           [](const Flight& each) { return each.range.start; });
    std::vector<TimeRange> waits;
    std::vector<TimeRange> blocked;
    std::vector<TimeRange> bubbles;
    for (; flight != flights.end() && flight->range.start < range.end; ++flight) {
        if (!flight->lastArrival || !ops[flight->op]) continue;
        ++executions;
        lastCount += flight->othersWaited > 0 ? 1 : 0;
        othersWaited += flight->othersWaited;
        waits.push_back(flight->waiting());
        blocked.push_back(flight->blocking);
        excused += flight->excused;
        if (flight->othersWaited > 0 && flight->instance) {
            const Flight* first = transfers.instances[*flight->instance].front();
            const TimeRange behind{first->blocking.start + first->excused, flight->range.start};
            if (behind.duration() > delay.duration()) delay = behind;
        }
        if (flight->isPaired) bubbles.push_back(flight->waiting());
    }
    // A CPU or GPU can sit in several collectives at once, and waits only once.
    const TimeRange ever{range.start, std::numeric_limits<Picoseconds>::max() / 2};
    const Picoseconds waited = Coverage::of(std::move(waits)).within(ever);
    waiting += waited;
    transfer += Coverage::of(std::move(blocked)).within(ever) - waited;
    if (bubbles.empty()) return;
    // A receive that was posted early costs nothing while the stage still computes.
    const Coverage paired = Coverage::of(std::move(bubbles));
    bubble = bubble.value_or(0);
    for (const TimeRange span : paired.spans())
        *bubble += span.duration() - transfers.devices[device].work.within(span);
}

void Lateness::add(const Barriers& all, DeviceId device, TimeRange range) {
    const std::vector<Barriers::Wait>& waits = all.devices[device].waits;
    auto wait = std::ranges::upper_bound(waits, range.start, {},
                                         [](const Barriers::Wait& each) { return each.range.end; });
    for (; wait != waits.end() && wait->range.end <= range.end; ++wait) {
        if (!wait->meeting) continue;
        ++executions;
        ++barriers;
        lastCount += wait->othersWaited > 0 ? 1 : 0;
        othersWaited += wait->othersWaited;
        waiting += wait->forLast;
        atBarriers += wait->forLast;
        const TimeRange behind{all.meetings[*wait->meeting].members.front().second.start, wait->range.start};
        if (wait->othersWaited > 0 && behind.duration() > delay.duration()) delay = behind;
    }
}

Stragglers stragglersIn(const Query& query, std::span<const DeviceWindow> windows, bool withBarriers) {
    const Trace& trace = query.trace;
    const auto& transfers = query.derived<Transfers>();

    const IdVector<OpId, bool> ops = matchingOps(trace, query.selection.ops);
    const std::vector<Budget> budgets = budgetsOf(query, windows);
    Stragglers result;
    Lateness& all = result.all;
    result.devices.resize(windows.size());
    parallelFor(windows.size(), [&](std::size_t index) {
        query.task.throwIfCancelled();
        DeviceLateness& own = result.devices[index] = {{}, windows[index].device, budgets[index]};
        for (const TimeRange range : windows[index].ranges) own.add(transfers, own.device, range, ops);
        if (!withBarriers || !query.selection.ops.empty()) return;
        // The first barrier lies before the first op.
        for (const TimeRange range : windows[index].isWhole
                                         ? std::vector{TimeRange{trace.span.start, trace.span.end}}
                                         : windows[index].ranges)
            own.add(query.derived<Barriers>(), own.device, range);
    });
    for (const DeviceLateness& own : result.devices) {
        all.executions += own.executions;
        all.othersWaited += own.othersWaited;
        all.waiting += own.waiting;
        all.transfer += own.transfer;
        all.excused += own.excused;
        all.atBarriers += own.atBarriers;
        all.barriers += own.barriers;
        if (own.bubble) all.bubble = all.bubble.value_or(0) + *own.bubble;
    }
    if (!trace.hasTransitTimes() || all.othersWaited >= (all.waiting - all.excused) / 4)
        result.straggler = stragglerAmong(trace, windows, result);
    if (all.executions == 0) result.devices.clear();
    rankBy(result.devices, &Lateness::othersWaited);

    if (all.executions == 0) noteNoCommunication(trace, result.notes);
    if (all.executions == 0 && result.notes.empty()) {
        result.notes.push_back(Note("no_matched_collectives",
                                    msg("No collective in the selection is in flight on two devices at once. "
                                        "Capture all devices, and open all hosts' files together.")));
    }
    noteUnmatchedCollectives(query, windows, result.notes);
    if (all.executions > all.barriers) noteUnalignedHosts(trace, result.notes);
    if (all.excused > all.waiting / 20)
        result.notes.push_back(
            Note("late_profiler", msg("No device is blamed for {0} of the waiting: it is in the first "
                                      "collective, for ranks whose profilers started later.",
                                      query.timeText(all.excused))));
    return result;
}

Subject subjectOf(const Trace& trace, const DeviceLateness& late) {
    if (late.delay.duration() <= 0) {
        const std::vector<LaneId>& lanes = trace.devices[late.device].opLanes;
        return lanes.empty() ? Subject()
                             : Subject{Subject::Type::Lane, static_cast<std::uint32_t>(lanes.front())};
    }
    Subject subject = subjectOf(Gap{late.device, late.delay});
    subject.type = Subject::Type::Delay;
    return subject;
}

Message verdictOn(const Query& query, const Stragglers& late) {
    constexpr std::size_t kFewestSteps = 3;
    if (late.devices.empty()) return {};
    const Trace& trace = query.trace;
    const Message waiting = query.timeText(late.all.waiting - late.all.excused);
    const Message excused = late.all.excused > late.all.waiting / 20
                                ? msg("A further {0} is not real: some profilers only started later.",
                                      query.timeText(late.all.excused))
                                : Message();
    if (2 * late.all.atBarriers > late.all.waiting)
        return late.straggler.empty()
                   ? msg("Cores wait {0} at barriers, and none of these stands out as late.",
                         query.timeText(late.all.atBarriers))
                   : msg("Cores wait {0} at barriers, mostly for {1}, which begins its programs later.",
                         query.timeText(late.all.atBarriers), late.straggler);
    const auto communicating = std::ranges::count_if(
        query.derived<Transfers>().devices, [](const auto& device) { return !device.flights.empty(); });
    if (std::ssize(late.devices) < communicating || late.devices.size() == 1)
        return joined({msg("These devices wait {0} in collectives. Who is late shows only with all devices "
                           "in the capture and selected.",
                           waiting),
                       excused},
                      " ");
    if (late.all.othersWaited < (late.all.waiting - late.all.excused) / 4 && trace.hasTransitTimes())
        return msg("By the library's own times, collectives wait for devices that the capture lacks for {0}.",
                   waiting);
    if (late.straggler.empty())
        return joined(
            {msg("No device stands out as late. Devices wait for each other for {0}.", waiting), excused},
            " ");
    const DeviceLateness& last = late.devices.front();
    const bool isUnsure =
        hasNote(late.notes, "clocks_not_aligned") || std::ranges::any_of(trace.hosts, &Host::hasUnsureClock);
    const std::vector<DeviceWindow> windows = query.windows();
    return joined(
        {msg("Devices wait {0} in collectives, mostly for {1}.", waiting, late.straggler),
         isUnsure
             ? lit("That may not be real: the hosts' clocks could not be aligned, and one that is ahead "
                   "looks the same.")
             : msg("That is real, and not a difference between clocks: {0} began last in {1} of {2} "
                   "collectives.",
                   trace.deviceLabel(last.device), formatCount(last.lastCount), formatCount(last.executions)),
         excused,
         stepsIn(trace, windows.front()).size() < kFewestSteps
             ? lit("Capture more steps to learn whether it is late every time.")
             : ""},
        " ");
}

void noteUnalignedHosts(const Trace& trace, std::vector<Note>& notes) {
    std::vector<std::string> unaligned;
    for (const HostId host : trace.hosts.ids()) {
        if (host != HostId{} && !trace.hosts[host].clockOffset && !trace.hosts[host].hasUnsureClock)
            unaligned.emplace_back(trace.hosts[host].name);
    }
    if (unaligned.empty()) return;
    notes.push_back(Note("clocks_not_aligned", msg("These hosts are placed by their wall clocks alone, so a "
                                                   "clock that is ahead looks like a late device: {0}.",
                                                   listBriefly(unaligned))));
}

}  // namespace ridgeline
