#include "model/store/HostActivities.h"

#include <algorithm>

#include "model/base/Merge.h"

namespace ridgeline {
namespace {

using SpansByActivity = std::array<BulkVector<TimeRange>, kActivities.size()>;
using Activities = IdVector<TypeId, std::optional<Activity>>;

constexpr std::size_t kAtOnce = 1 << 17;

/// Events of a thread, before and after which no activity is under way.
struct Piece {
    const Events* events = nullptr;
    EventIndex first = 0;
    EventIndex last = 0;
};

void addPieces(const Activities& activities, const Events& events, std::vector<Piece>& pieces) {
    pieces.push_back({&events, 0, events.size()});
    if (events.size() <= kAtOnce) return;
    const auto latestEnd = [&](std::size_t first, std::size_t last) {
        Picoseconds end = std::numeric_limits<Picoseconds>::min();
        for (auto index = static_cast<EventIndex>(first); index < last; ++index) {
            if (activities[events.type(index)]) end = std::max(end, events.end(index));
        }
        return end;
    };
    const std::vector<Picoseconds> ends = resultsOfChunks(events.size(), kAtOnce, latestEnd);
    Picoseconds reached = ends.front();
    for (std::size_t chunk = 1; chunk < ends.size(); reached = std::max(reached, ends[chunk++])) {
        // A busy thread is mostly within a call, but soon out of it.
        auto cut = static_cast<EventIndex>(chunk * kAtOnce);
        const auto limit =
            static_cast<EventIndex>(std::min<std::size_t>(events.size(), cut + (kAtOnce / 32)));
        for (; cut < limit && reached > events.start(cut); ++cut)
            reached = std::max(reached, latestEnd(cut, cut + 1));
        if (cut < limit) pieces.push_back({&events, cut, std::exchange(pieces.back().last, cut)});
    }
}

/// On one thread the innermost event says what is going on, as with a wait inside a launch. But all that
/// happens while compiling or reading input is a part of that.
SpansByActivity spansOf(const Activities& activities, const Piece& piece, const Task& task) {
    const Events& events = *piece.events;
    SpansByActivity spans;
    struct Open {
        Activity activity;
        Picoseconds end;
    };
    std::vector<Open> open;
    Picoseconds reached = events.start(piece.first);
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
    for (EventIndex index = piece.first; index < piece.last; ++index) {
        task.poll(index);
        const std::optional<Activity> activity = activities[events.type(index)];
        if (!activity) continue;
        advanceTo(events.start(index));
        const bool isPartOfOuter =
            !open.empty() && open.back().activity <= Activity::Input && open.back().activity <= *activity;
        if (!isPartOfOuter) open.push_back({*activity, events.end(index)});
    }
    advanceTo(std::numeric_limits<Picoseconds>::max());
    return spans;
}

/// The union of the threads' time in one activity and period, less what the earlier activities have.
Coverage joinThreads(std::span<const SpansByActivity> threads, TimeRange period,
                     std::span<const Coverage> earlier) {
    const std::size_t activity = earlier.size();
    std::vector<MergeCursor> cursors;
    std::size_t count = 0;
    for (const SpansByActivity& thread : threads) {
        const BulkVector<TimeRange>& spans = thread.at(activity);
        const auto first = std::ranges::upper_bound(spans, period.start, {}, &TimeRange::end);
        const auto last = std::ranges::lower_bound(first, spans.end(), period.end, {}, &TimeRange::start);
        cursors.push_back({cursors.size(), static_cast<std::size_t>(first - spans.begin()),
                           static_cast<std::size_t>(last - spans.begin())});
        count += static_cast<std::size_t>(last - first);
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
            TimeRange rest = spanAt(thread, index).intersection(period);
            if (rest.end <= reached) return;
            rest.start = std::max(rest.start, std::exchange(reached, rest.end));
            while (ahead != others.end() && ahead->end <= rest.start) ++ahead;
            for (auto other = ahead; other != others.end() && other->start < rest.end; ++other)
                own.add({std::exchange(rest.start, other->end), other->start});
            own.add(rest);
        });
    return own;
}

/// The times at which periods begin, and at last the end of time.
std::vector<Picoseconds> cutsIn(std::span<const SpansByActivity> threads) {
    constexpr std::size_t kOneIn = 1 << 10;
    std::vector<Picoseconds> sample;
    for (const BulkVector<TimeRange>& spans : std::views::join(threads)) {
        for (std::size_t index = kOneIn; index < spans.size(); index += kOneIn)
            sample.push_back(spans[index].start);
    }
    std::ranges::sort(sample);
    std::vector<Picoseconds> cuts{std::numeric_limits<Picoseconds>::min()};
    for (std::size_t index = kAtOnce / kOneIn; index < sample.size(); index += kAtOnce / kOneIn) {
        if (sample[index] > cuts.back()) cuts.push_back(sample[index]);
    }
    cuts.push_back(std::numeric_limits<Picoseconds>::max());
    return cuts;
}

}  // namespace

HostActivities::HostActivities(const Trace& trace, const Task& task) : hosts_(trace.hosts.size()) {
    const Activities activities = trace.types.mapped([](const EventType& type) { return type.activity; });
    if (std::ranges::count(activities, std::optional<Activity>()) == std::ssize(activities)) return;
    IdVector<HostId, std::vector<Piece>> pieces(hosts_.size());
    for (const Lane& lane : trace.lanes) {
        if (lane.role == LaneRole::Thread && !lane.events.empty())
            addPieces(activities, lane.events, pieces[trace.groups[lane.group].host]);
    }
    parallelFor(hosts_.size(), [&](std::size_t number) {
        const auto host = static_cast<HostId>(number);
        std::vector<SpansByActivity> spans(pieces[host].size());
        parallelFor(spans.size(), [&](std::size_t piece) {
            spans[piece] = spansOf(activities, pieces[host][piece], task);
        });
        const std::vector<Picoseconds> cuts = cutsIn(spans);
        hosts_[host].resize(cuts.size() - 1);
        parallelFor(hosts_[host].size(), [&](std::size_t index) {
            task.throwIfCancelled();
            auto& [start, own] = hosts_[host][index];
            start = cuts[index];
            for (std::size_t activity = 0; activity < own.size(); ++activity)
                own.at(activity) =
                    joinThreads(spans, {start, cuts[index + 1]}, std::span(own).first(activity));
        });
    });
}

HostActivities::Times HostActivities::within(HostId host, TimeRange range) const {
    Times times{};
    const std::vector<Period>& periods = hosts_[host];
    if (periods.empty()) return times;
    for (auto period = std::prev(std::ranges::upper_bound(periods, range.start, {}, &Period::start));
         period != periods.end() && period->start < range.end; ++period) {
        for (std::size_t activity = 0; activity < times.size(); ++activity)
            times.at(activity) += period->activities.at(activity).within(range);
    }
    return times;
}

}  // namespace ridgeline
