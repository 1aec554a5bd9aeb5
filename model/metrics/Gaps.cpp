#include "model/metrics/Gaps.h"

#include <algorithm>
#include <mutex>

#include "model/base/Text.h"
#include "model/store/Barriers.h"
#include "model/store/HostActivities.h"
#include "model/store/Launches.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

constexpr std::size_t kListedGaps = 200;

void addHostCauses(const HostActivities& activities, HostId host, TimeRange onHost, TimeByCause& times) {
    if (onHost.duration() == 0) return;
    Picoseconds rest = onHost.duration();
    const HostActivities::Times own = activities.within(host, onHost);
    for (std::size_t activity = 0; activity < own.size(); ++activity) {
        times.at(activity) += own.at(activity);
        rest -= own.at(activity);
    }
    times[static_cast<std::size_t>(Cause::OtherHostWork)] += rest;
}

/// Adds to `times`. The gap's next work was launched by `launched`. A core at a barrier has its program,
/// whatever the host does; one that waits for a sync flag may be waiting for the host.
void addCauses(const HostActivities& activities, HostId host, const Barriers::OfDevice& waits, TimeRange gap,
               Picoseconds launched, TimeByCause& times) {
    const auto addPart = [&](TimeRange part) {
        if (part.duration() <= 0) return;
        const TimeRange onDevice{std::clamp(launched, part.start, part.end), part.end};
        const Picoseconds flagged = waits.onSyncFlag.within(onDevice);
        times[static_cast<std::size_t>(Cause::Barrier)] += flagged;
        times[static_cast<std::size_t>(Cause::AlreadyLaunched)] += onDevice.duration() - flagged;
        addHostCauses(activities, host, {part.start, onDevice.start}, times);
    };
    Picoseconds reached = gap.start;
    for (const TimeRange barrier : waits.atBarrier.touching(gap)) {
        addPart({std::exchange(reached, barrier.end), barrier.start});
        times[static_cast<std::size_t>(Cause::Barrier)] += gap.overlap(barrier);
    }
    addPart({reached, gap.end});
}

void keepLongest(std::vector<ExplainedGap>& gaps) {
    std::ranges::sort(gaps, {}, [](const ExplainedGap& each) {
        return std::tuple(-each.gap.range.duration(), each.gap.device, each.gap.range.start);
    });
    gaps.resize(std::min(gaps.size(), kListedGaps));
}

Idleness idlenessOf(const Query& query, const HostActivities& activities, DeviceId id, TimeRange slice) {
    const Device& device = query.trace.devices[id];
    LaunchCursor launches(query.trace, device, slice.start);
    const Barriers::OfDevice& waits = query.derived<Barriers>().devices[id];
    Idleness idleness;
    Picoseconds shortestKept = 0;
    const bool hasWaits = !waits.atBarrier.spans().empty() || !waits.onSyncFlag.spans().empty();
    sweepGaps(query.trace, device, slice, query.task, [&](TimeRange range, std::optional<OpId> next) {
        if (const Picoseconds launched = launches.launchedBy(range.end);
            launched <= range.start && !hasWaits) {
            idleness.times[static_cast<std::size_t>(Cause::AlreadyLaunched)] += range.duration();
        } else {
            addCauses(activities, device.host, waits, range, launched, idleness.times);
        }
        ++idleness.count;
        if (range.duration() <= shortestKept) return;
        idleness.longest.push_back({.gap = {id, range}, .next = next});
        if (idleness.longest.size() < 2 * kListedGaps) return;
        keepLongest(idleness.longest);
        shortestKept = idleness.longest.back().gap.range.duration();
    });
    return idleness;
}

/// Of the events of the gap's cause, the one that covers most of it. With no such cause, the innermost event
/// that covers most of the gap.
void offerHostEvent(ExplainedGap& gap, const EventType& type, TimeRange event) {
    const Picoseconds covered = gap.gap.range.overlap(event);
    const std::size_t cause = gap.cause();
    std::pair fit(covered, -event.duration());
    if (cause < kActivities.size()) {
        if (type.activity != kActivities.at(cause) || covered == 0) return;
    } else if (kCauses.at(cause) == Cause::OtherHostWork && !type.activity &&
               2 * covered > gap.times.at(cause)) {
        fit.first = 1;
    } else {
        return;
    }
    if (fit <= gap.fit) return;
    gap.fit = fit;
    gap.hostEvent = type.name;
}

/// Offers the thread's events to its host's gaps.
void offerThread(const Query& query, const Lane& lane, std::vector<ExplainedGap>& gaps) {
    const Trace& trace = query.trace;
    std::vector<ExplainedGap*> ahead;  // the earliest last
    for (ExplainedGap& gap : gaps) {
        // Only these have an event that shows their cause.
        if (trace.devices[gap.gap.device].host == trace.groups[lane.group].host &&
            kCauses.at(gap.cause()) <= Cause::OtherHostWork)
            ahead.push_back(&gap);
    }
    std::ranges::sort(ahead, std::greater(), [](const ExplainedGap* gap) { return gap->gap.range.start; });
    const auto firstForNextGap = [&] { return lane.events.candidates(ahead.back()->gap.range).first; };
    EventIndex skipUntil = ahead.empty() ? 0 : firstForNextGap();
    for (EventIndex index = skipUntil; index < lane.events.size() && !ahead.empty();
         index = std::max(index + 1, skipUntil)) {
        query.task.poll(index);
        const TimeRange event = lane.events.range(index);
        const std::size_t before = ahead.size();
        while (!ahead.empty() && ahead.back()->gap.range.end <= event.start) ahead.pop_back();
        if (ahead.size() < before && !ahead.empty()) skipUntil = firstForNextGap();
        for (auto gap = ahead.rbegin(); gap != ahead.rend() && (*gap)->gap.range.start < event.end; ++gap) {
            const EventType& type = trace.types[lane.events.type(index)];
            if (!type.op) offerHostEvent(**gap, type, event);
        }
    }
}

void nameHostEvents(const Query& query, std::vector<ExplainedGap>& gaps) {
    const std::span<const Lane> lanes(query.trace.lanes.begin(), query.trace.lanes.end());
    const std::size_t atOnce = 1 + (lanes.size() / (8 * coreCount()));
    std::vector<std::vector<ExplainedGap>> named((lanes.size() / atOnce) + 1, gaps);
    parallelChunks(lanes.size(), atOnce, [&](std::size_t first, std::size_t last) {
        for (const Lane& lane : lanes.subspan(first, last - first)) {
            if (lane.role == LaneRole::Thread) offerThread(query, lane, named[first / atOnce]);
        }
    });
    for (const std::vector<ExplainedGap>& own : named) {
        for (std::size_t index = 0; index < gaps.size(); ++index) {
            if (own[index].fit > gaps[index].fit) gaps[index] = own[index];
        }
    }
}

}  // namespace

Subject subjectOf(const Gap& gap) {
    return {Subject::Type::Gap, static_cast<std::uint32_t>(gap.device),
            fmt::format("{}:{}", gap.range.start, gap.range.end)};
}

std::optional<Gap> gapOf(const Subject& subject) {
    if (subject.type != Subject::Type::Gap && subject.type != Subject::Type::Delay) return std::nullopt;
    return Gap{static_cast<DeviceId>(subject.id),
               {std::stoll(subject.name), parseInteger(afterLast(subject.name, ':')).value_or(0)}};
}

std::string_view causeTitle(Cause cause) {
    constexpr std::array kTitles{lit("Compilation"),     lit("Input"),           lit("Launch"),
                                 lit("Synchronisation"), lit("Other host work"), lit("Barrier"),
                                 lit("Already launched")};
    return kTitles.at(static_cast<std::size_t>(cause));
}

TimeByCause causesOf(const Query& query, const Gap& gap) {
    if (query.trace.summaries) throw NeedsEvents();
    const Device& device = query.trace.devices[gap.device];
    TimeByCause times{};
    addCauses(query.derived<HostActivities>(), device.host, query.derived<Barriers>().devices[gap.device],
              gap.range, launchedBy(query.trace, device, gap.range.end), times);
    return times;
}

Idleness idlenessIn(const Query& query, std::span<const DeviceWindow> windows) {
    if (const Summaries* summaries = query.trace.summaries.get()) {
        const Summaries::Totals totals = summaries->totalsIn(windows);
        Idleness all{totals.idle, totals.gaps};
        for (const Summaries::LongGap& each : summaries->longestGapsIn(windows, kListedGaps, query.task))
            all.longest.push_back({.gap = {each.device, each.range},
                                   .times = each.causes,
                                   .next = each.next,
                                   .hostEvent = each.hostEvent,
                                   .isSetUp = each.isSetUp});
        return all;
    }
    const auto& activities = query.derived<HostActivities>();
    const std::vector<WindowSlice> slices =
        query.trace.hasTrueTimes ? slicesOf(query.trace, windows) : std::vector<WindowSlice>();
    Idleness all;
    std::mutex mutex;
    parallelFor(slices.size(), [&](std::size_t index) {
        const Idleness slice =
            idlenessOf(query, activities, windows[slices[index].window].device, slices[index].range);
        const std::scoped_lock lock(mutex);
        std::ranges::transform(all.times, slice.times, all.times.begin(), std::plus());
        all.count += slice.count;
        all.longest.insert(all.longest.end(), slice.longest.begin(), slice.longest.end());
        if (all.longest.size() > 4 * kListedGaps) keepLongest(all.longest);
    });
    keepLongest(all.longest);
    for (ExplainedGap& gap : all.longest) gap.times = causesOf(query, gap.gap);
    nameHostEvents(query, all.longest);
    return all;
}

TimeByCause idleTimesIn(const Query& query, std::span<const DeviceWindow> windows) {
    if (query.trace.summaries) return query.trace.summaries->totalsIn(windows).idle;
    TimeByCause times{};
    for (const DeviceWindow& window : windows) {
        for (const TimeRange range : window.ranges)
            std::ranges::transform(
                times, idlenessOf(query, query.derived<HostActivities>(), window.device, range).times,
                times.begin(), std::plus());
    }
    return times;
}

}  // namespace ridgeline
