#include "model/store/HostActivities.h"

#include <algorithm>

#include "model/base/Merge.h"

namespace ridgeline {
namespace {

using SpansByActivity = std::array<BulkVector<TimeRange>, kActivities.size()>;
using Activities = IdVector<TypeId, std::optional<Activity>>;

/// On one thread the innermost event says what is going on, as with a wait inside a launch. But all that
/// happens while compiling or reading input is a part of that.
void addThread(const Activities& activities, const Events& events, const Task& task, SpansByActivity& spans) {
    struct Open {
        Activity activity;
        Picoseconds end;
    };
    std::vector<Open> open;
    Picoseconds reached = events.empty() ? 0 : events.start(0);
    const auto advanceTo = [&](Picoseconds time) {
        for (; !open.empty(); open.pop_back()) {
            const Picoseconds until = std::min(time, open.back().end);
            if (until > reached)
                spans.at(static_cast<std::size_t>(open.back().activity))
                    .push_back({std::exchange(reached, until), until});
            if (open.back().end > time) break;
        }
        reached = time;
    };
    for (EventIndex index = 0; index < events.size(); ++index) {
        task.poll(index);
        const std::optional<Activity> activity = activities[events.type(index)];
        if (!activity) continue;
        advanceTo(events.start(index));
        const bool isPartOfOuter =
            !open.empty() && open.back().activity <= Activity::Input && open.back().activity <= *activity;
        if (!isPartOfOuter) open.push_back({*activity, events.end(index)});
    }
    if (const std::optional<TimeRange> span = events.span()) advanceTo(span->end);
}

/// The union of the threads' time in one activity, less what the earlier activities have.
Coverage joinThreads(std::span<const SpansByActivity> threads, std::span<const Coverage> earlier) {
    const std::size_t activity = earlier.size();
    std::vector<MergeCursor> cursors;
    std::size_t count = 0;
    for (const SpansByActivity& thread : threads) {
        cursors.push_back({cursors.size(), 0, thread.at(activity).size()});
        count += cursors.back().last;
    }
    std::vector<TimeRange> others;
    for (const Coverage& each : count > 0 ? earlier : std::span<const Coverage>()) {
        const auto middle = others.insert(others.end(), each.spans().begin(), each.spans().end());
        std::ranges::inplace_merge(others, middle, {}, &TimeRange::start);
    }
    Coverage own;
    own.reserve(count);
    auto ahead = others.begin();
    Picoseconds reached = std::numeric_limits<Picoseconds>::min();
    const auto spanAt = [&](std::size_t thread, std::size_t index) {
        return threads[thread].at(activity)[index];
    };
    mergeByStart(
        std::move(cursors),
        [&](std::size_t thread, std::size_t index) { return spanAt(thread, index).start; },
        [&](std::size_t thread, std::size_t index) {
            TimeRange rest = spanAt(thread, index);
            if (rest.end <= reached) return;
            rest.start = std::max(rest.start, std::exchange(reached, rest.end));
            while (ahead != others.end() && ahead->end <= rest.start) ++ahead;
            for (auto other = ahead; other != others.end() && other->start < rest.end; ++other)
                own.add({std::exchange(rest.start, other->end), other->start});
            own.add(rest);
        });
    return own;
}

}  // namespace

HostActivities::HostActivities(const Trace& trace, const Task& task) : hosts(trace.hosts.size()) {
    Activities activities;
    for (const EventType& type : trace.types) activities.add(type.activity);
    if (std::ranges::count(activities, std::optional<Activity>()) == std::ssize(activities)) return;
    IdVector<HostId, std::vector<const Events*>> threads(hosts.size());
    for (const Lane& lane : trace.lanes) {
        if (lane.role == LaneRole::Thread) threads[trace.groups[lane.group].host].push_back(&lane.events);
    }
    parallelFor(hosts.size(), [&](std::size_t number) {
        const auto host = static_cast<HostId>(number);
        std::vector<SpansByActivity> spans(threads[host].size());
        parallelFor(spans.size(), [&](std::size_t thread) {
            addThread(activities, *threads[host][thread], task, spans[thread]);
        });
        for (std::size_t activity = 0; activity < kActivities.size(); ++activity)
            hosts[host].at(activity) = joinThreads(spans, std::span(hosts[host]).first(activity));
    });
}

}  // namespace ridgeline
