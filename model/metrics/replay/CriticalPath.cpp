#include "model/metrics/replay/CriticalPath.h"

#include <cmath>
#include <mutex>

namespace ridgeline::replay {
namespace {

/// Goes back from a span's end to its start, and calls visit(node, link, time) with no instant twice or left
/// out. With a link, the time is the lag before the node; with kNone, what came before is not known.
template <typename Visitor>
void walkPath(const Query& query, const Replay& replay, std::size_t span, const Visitor& visit) {
    constexpr std::size_t kMostStalls = 1 << 20;  // links that close a cycle take no time
    TimeRange left = replay.spanAt(span);
    left.end -= replay.paceIn(span);
    std::size_t stalls = 0;
    const auto take = [&](NodeId node, const Link* link, Picoseconds from) {
        const TimeRange time{std::clamp(from, left.start, left.end), left.end};
        visit(node, link, time);
        stalls = time.duration() > 0 ? 0 : stalls + 1;
        left.end = time.start;
    };
    NodeId node = replay.graph().ends[span].end;
    for (std::size_t count = 0; left.duration() > 0; ++count) {
        query.task.poll(count);
        const Link* link = stalls < kMostStalls ? replay.bindingOf(node) : nullptr;
        if (link == nullptr) return take(kNone, nullptr, left.start);
        take(node, link, replay.rangeOf(link->from).end);
        node = link->from;
        take(node, nullptr, replay.rangeOf(node).start);
    }
}

bool changesLane(const Graph& graph, const Link& link, NodeId to) {
    return graph.nodes[link.from].event.lane != graph.nodes[to].event.lane;
}

Delay delayOf(const Link* link) {
    if (link == nullptr) return Delay::Unrecorded;
    switch (link->reason) {
        case Reason::Order: return link->lag > kUnexplained / 10 ? Delay::Unknown : Delay::BetweenOps;
        case Reason::Launch: return link->lag > kUnexplained ? Delay::Unknown : Delay::Launch;
        case Reason::Sync:
        case Reason::Loader:
        case Reason::Handover: return Delay::Waking;
        case Reason::Absent: return Delay::AbsentDevices;
        default: return link->lag > kUnexplained ? Delay::Unknown : Delay::Stream;
    }
}

/// The time that a path spends in a stretch.
using Visit = std::pair<NodeId, TimeRange>;
using TimesByName = std::map<std::string, HostTime>;

class HostTimes {
public:
    HostTimes(const Query& query, const Replay& replay, bool ownCode)
        : trace_(query.trace),
          tree_(query.derived<EventTree>()),
          replay_(replay),
          lengths_(replay.lengths()),
          ownCode_(ownCode) {}

    TimesByName of(std::span<const Visit> visits) {
        for (const auto& [stretch, time] : visits) add(stretch, time);
        TimesByName named;
        for (const FunctionId function : times_.ids()) {
            if (times_[function].time > 0)
                named[lengths_.functions()[function].name] = std::exchange(times_[function], {});
        }
        return named;
    }

private:
    void add(NodeId stretch, TimeRange time) {
        const LaneId lane = replay_.graph().nodes[stretch].event.lane;
        const std::span<const Lengths::Part> parts = lengths_.partsOf(stretch);
        const Picoseconds start = replay_.rangeOf(stretch).start;
        double length = 0;
        for (const Lengths::Part& part : parts) {
            length += static_cast<double>(part.range.duration()) * part.factor;
            const Picoseconds end =
                &part == &parts.back()
                    ? time.end
                    : std::clamp<Picoseconds>(
                          start + std::llround(std::min(length, static_cast<double>(kLatest))), time.start,
                          time.end);
            if (end > time.start) charge(lane, part.event, end - std::exchange(time.start, end));
        }
    }

    void charge(LaneId lane, std::optional<EventIndex> event, Picoseconds time) {
        HostFunctions& functions = lengths_.functions();
        const Events& events = trace_.lanes[lane].events;
        for (std::optional<EventIndex> caller = event; ownCode_ && caller;
             caller = tree_.parentOf({lane, *caller})) {
            if (!functions[functions.of(events.type(*caller))].isOwn) continue;
            event = caller;
            break;
        }
        const FunctionId function =
            event ? functions.of(events.type(*event)) : functions.named(lit("(untraced host code)"));
        while (times_.size() < functions.size()) times_.add({});
        HostTime& own = times_[function];
        own.time += time;
        if (event && time > own.longestTime)
            std::tie(own.longest, own.longestTime) = std::pair(EventRef{lane, *event}, time);
    }

    const Trace& trace_;
    const EventTree& tree_;
    const Replay& replay_;
    Lengths lengths_;
    bool ownCode_;
    IdVector<FunctionId, HostTime> times_;
};

/// Gives the time of the visits to the functions that ran then. Of equally long calls, the first visited
/// counts.
void addHostTimes(const Query& query, const Replay& replay, bool ownCode, std::span<const Visit> visits,
                  TimesByName& times) {
    PerThread<HostTimes> finders;
    const auto find = [&](std::size_t first, std::size_t last) {
        return finders.local(query, replay, ownCode).of(visits.subspan(first, last - first));
    };
    for (const TimesByName& found : resultsOfChunks(visits.size(), 1 << 11, find)) {
        for (const auto& [name, more] : found) {
            HostTime& own = times[name];
            own.time += more.time;
            if (more.longestTime > own.longestTime) own = {own.time, more.longest, more.longestTime};
        }
    }
}

}  // namespace

std::vector<Span> spansOf(const Trace& trace, std::span<const DeviceWindow> windows) {
    std::vector<Span> spans;
    for (const DeviceWindow& window : trace.hasTrueTimes && !trace.summaries ? windows : windows.first(0)) {
        for (const TimeRange range : window.ranges) spans.push_back({window.device, range});
    }
    return spans;
}

std::vector<Span> spansOf(const Trace& trace, const WholeSteps& steps) {
    if (steps.steps.empty() || !trace.hasTrueTimes || trace.summaries) return spansOf(trace, steps.windows);
    std::vector<Span> spans;
    for (std::size_t index = 0; index < steps.steps.size(); ++index) {
        const Device& device = trace.devices[steps.windows[index].device];
        const std::size_t first = spans.size();
        const auto add = [&](const Step& step, bool counts) {
            const Step* next = device.stepAfter(step);
            spans.push_back({steps.windows[index].device, step.range, step.number,
                             next != nullptr && next->range.start <= step.range.end, counts});
        };
        for (const Step& step : steps.steps[index]) add(step, true);
        const std::span<Span> own = std::span(spans).subspan(first);
        const auto followed = std::ranges::count_if(own, &Span::isFollowed);
        // A server's steps differ too much for others to stand for one.
        if (followed >= 2 && !steps.steps[index].back().batch.stage)
            own.back().counts = own.back().isFollowed;
        for (const Step& step : steps.leftOut[index]) {
            if (!step.isPartial) add(step, false);
        }
    }
    return spans;
}

bool beginsUnit(std::span<const Span> spans, std::size_t index) {
    const Span& span = spans[index];
    return span.counts && (span.step || index == 0 || spans[index - 1].device != span.device);
}

std::int64_t unitsOf(std::span<const Span> spans) {
    return std::ranges::count_if(std::views::iota(std::size_t{0}, spans.size()),
                                 [&](std::size_t index) { return beginsUnit(spans, index); });
}

Message describe(std::span<const Span> spans, const WholeSteps& steps) {
    if (steps.steps.empty()) return steps.describe();
    std::map<DeviceId, std::int64_t> counts;
    for (const Span& span : spans) counts[span.device] += span.counts ? 1 : 0;
    return steps.describeSteps(std::ranges::max(counts | std::views::values));
}

std::string_view delayTitle(Delay delay) {
    constexpr std::array<const char*, kDelays> kTitles{lit("Pauses between ops"),
                                                       lit("Launch latency"),
                                                       lit("Signals between streams"),
                                                       lit("Threads waking"),
                                                       lit("Waiting for devices that the capture lacks"),
                                                       lit("Idle for an unknown cause"),
                                                       lit("Waiting for what was not yet recorded"),
                                                       lit("Waiting for the host, once its lead is used up")};
    return kTitles.at(static_cast<std::size_t>(delay));
}

PathTimes::PathTimes(const Query& query, const Replay& replay, bool ownCode)
    : ops(query.trace.ops.size()), launching(query.trace.ops.size()) {
    const Graph& graph = replay.graph();
    constexpr std::size_t kVisitsAtOnce = 1 << 17;
    std::vector<Visit> visits;
    for (std::size_t span = 0; span < graph.spans.size(); ++span) {
        if (!graph.spans[span].counts) continue;
        total += replay.paceIn(span);
        delays.back() += replay.paceIn(span);
        bool isInferred = false;
        std::optional<OpId> launched;
        walkPath(query, replay, span, [&](NodeId id, const Link* link, TimeRange time) {
            if (link != nullptr && (link->isInferred || changesLane(graph, *link, id)))
                isInferred = link->isInferred;
            total += time.duration();
            inferred += isInferred ? time.duration() : 0;
            if (id == kNone || link != nullptr) {
                delays.at(static_cast<std::size_t>(delayOf(link))) += time.duration();
            } else if (const Node& node = graph.nodes[id]; node.role == Role::Stretch) {
                if (node.event.index != kNone)
                    launched = query.trace.typeOf(graph.nodes[node.event.index].event).op;
                if (launched) launching[*launched] += time.duration();
                visits.emplace_back(id, time);
            } else if (node.role != Role::Instant) {
                launched = query.trace.typeOf(node.event).op;
                ops[*launched] += time.duration();
            }
        });
        if (visits.size() >= kVisitsAtOnce)
            addHostTimes(query, replay, ownCode, std::exchange(visits, {}), host);
    }
    addHostTimes(query, replay, ownCode, visits, host);
}

void PathTimes::add(const PathTimes& other) {
    total += other.total;
    inferred += other.inferred;
    std::ranges::transform(ops, other.ops, ops.begin(), std::plus());
    std::ranges::transform(launching, other.launching, launching.begin(), std::plus());
    std::ranges::transform(delays, other.delays, delays.begin(), std::plus());
    for (const auto& [name, more] : other.host) {
        HostTime& own = host[name];
        own.time += more.time;
        if (std::tie(more.longestTime, more.longest) > std::tie(own.longestTime, own.longest))
            own = {own.time, more.longest, more.longestTime};
    }
}

PathTimes measuredPathOf(const Query& query, std::vector<Span> spans, bool ownCode) {
    constexpr std::size_t kEventsAtOnce = 200'000;
    constexpr std::size_t kFewestSteps = 8;
    const auto steps =
        static_cast<std::size_t>(std::ranges::count(spans, spans.front().device, &Span::device));
    const std::size_t parts = std::max<std::size_t>(
        1, std::min(eventsIn(query.trace, spans) / kEventsAtOnce, steps / kFewestSteps));
    if (parts > 1) std::ranges::stable_sort(spans, {}, [](const Span& span) { return span.range.start; });
    std::optional<PathTimes> all;
    std::mutex mutex;
    parallelFor(parts, [&](std::size_t part) {
        const std::size_t first = spans.size() * part / parts;
        const std::shared_ptr<const Graph> graph =
            graphOf(query, std::span(spans).subspan(first, (spans.size() * (part + 1) / parts) - first));
        const Changes none;
        const Replay replay(query, *graph, none);
        PathTimes times(query, replay, ownCode);
        const std::scoped_lock lock(mutex);
        if (all) times.add(*all);
        all = std::move(times);
    });
    return std::move(*all);
}

void addTimesOnPath(const Query& query, std::span<OpTotal> totals) {
    constexpr std::size_t kMostUnasked = 500'000;
    const Trace& trace = query.trace;
    const std::vector<Span> spans = spansOf(trace, query.windows());
    if (spans.empty() || (!query.options.withPath && eventsIn(trace, spans) > kMostUnasked)) return;
    if (query.basis && query.basis->isOfSteps) {
        // The means of `critical-path`, which may leave out the last step.
        Query plain = query;
        plain.basis.reset();
        const std::vector<Span> steps = spansOf(trace, WholeSteps(plain));
        const double scale = static_cast<double>(query.basis->units) / static_cast<double>(unitsOf(steps));
        const PathTimes times = measuredPathOf(plain, steps, false);
        for (OpTotal& total : totals)
            total.onPath = std::llround(scale * static_cast<double>(times.ops[total.op]));
        return;
    }
    const std::shared_ptr<const Graph> graph = graphOf(query, spans);
    const Changes none;
    const Replay replay(query, *graph, none);
    IdVector<OpId, Picoseconds> times(trace.ops.size());
    for (std::size_t span = 0; span < spans.size(); ++span) {
        walkPath(query, replay, span, [&](NodeId id, const Link* link, TimeRange time) {
            if (id != kNone && link == nullptr && graph->nodes[id].role <= Role::Transfer)
                times[*trace.typeOf(graph->nodes[id].event).op] += time.duration();
        });
    }
    for (OpTotal& total : totals) total.onPath = times[total.op];
}

PathTrack::PathTrack(const Query& query) {
    const std::shared_ptr<const Graph> graph = graphOf(query, spansOf(query.trace, query.windows()));
    const Changes none;
    const Replay replay(query, *graph, none);
    std::map<LaneId, std::vector<TimeRange>> ranges;
    for (std::size_t span = 0; span < graph->spans.size(); ++span) {
        std::optional<std::pair<LaneId, TimeRange>> later;
        walkPath(query, replay, span, [&](NodeId id, const Link* link, TimeRange time) {
            if (id == kNone || link != nullptr || time.duration() == 0 ||
                graph->nodes[id].role == Role::Instant)
                return;
            const LaneId lane = graph->nodes[id].event.lane;
            if (later && later->first == lane) {
                ranges[lane].back().start = time.start;
            } else {
                if (later) hops.push_back({time.end, later->second.start, lane, later->first});
                ranges[lane].push_back(time);
            }
            later = {lane, time};
        });
    }
    for (auto& [lane, all] : ranges) lanes[lane] = Coverage::of(std::move(all));
    std::ranges::sort(hops);
    hops.erase(std::unique(hops.begin(), hops.end()), hops.end());
}

}  // namespace ridgeline::replay
