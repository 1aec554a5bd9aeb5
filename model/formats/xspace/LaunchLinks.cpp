#include "model/formats/xspace/LaunchLinks.h"

#include <algorithm>
#include <map>

#include "model/base/Merge.h"
#include "model/base/Text.h"
#include "model/formats/xspace/LinkIndex.h"

namespace ridgeline::xspace {
namespace {

/// Of the events that start with `range`, the one that also ends with it, or else the first.
std::optional<EventRef> eventWith(const Trace& trace, LaneId lane, TimeRange range) {
    const Events& events = trace.lanes[lane].events;
    const EventIndex first = events.firstStartingAtOrAfter(range.start);
    for (EventIndex index = first; index < events.size() && events.start(index) == range.start; ++index) {
        if (events.end(index) == range.end) return EventRef{lane, index};
    }
    return first < events.size() && events.start(first) == range.start ? std::optional(EventRef{lane, first})
                                                                       : std::nullopt;
}

struct Calls {
    std::span<const LaneLinks> lanes;
    LinkIndex index;
};

LinkIndex indexOfCalls(const Trace& trace, const std::vector<LaneLinks>& lanes) {
    const auto linksOn = [&](std::size_t place) {
        return trace.lanes[lanes[place].lane].role == LaneRole::Thread ? lanes[place].links
                                                                       : std::span<const Link>();
    };
    return {lanes.size(), linksOn, [](const Link& link) { return link.produces && link.isLaunch(); }};
}

/// Finds the host's calls by what they launch.
class Launchers {
public:
    Launchers(const Trace& trace, const Calls& calls)
        : trace_(trace), lanes_(calls.lanes), search_(calls.index) {}

    const std::optional<EventRef>& earliestOf(const Link& work) {
        if (last_ != nullptr && last_->key() == work.key()) return earliest_;  // as a graph's kernels ask
        last_ = &work;
        earliest_.reset();
        const auto order = [this](EventRef event) { return std::pair(trace_.rangeOf(event).start, event); };
        search_.forEachMatch(work, [&](std::size_t lane, const Link& link) {
            const EventRef call{lanes_[lane].lane, link.event};
            if (!earliest_ || order(call) < order(*earliest_)) earliest_ = call;
            return true;
        });
        return earliest_;
    }

private:
    const Trace& trace_;
    std::span<const LaneLinks> lanes_;
    LinkIndex::Search search_;
    const Link* last_ = nullptr;
    std::optional<EventRef> earliest_;
};

/// The links of a device's lanes whose events start within one stretch of time.
struct Stretch {
    std::vector<MergeCursor> lanes;
    std::size_t firstLaunch = 0;  ///< there is room for one from each link
    std::size_t launches = 0;
};

std::vector<Stretch> stretchesOf(const Trace& trace, const std::vector<LaneLinks*>& lanes) {
    constexpr std::size_t kLinksAtOnce = 1 << 15;  // of the lane that has most
    const auto startOf = [&](const LaneLinks& lane, const Link& link) {
        return trace.lanes[lane.lane].events.start(link.event);
    };
    const LaneLinks& longest =
        **std::ranges::max_element(lanes, {}, [](const LaneLinks* lane) { return lane->links.size(); });
    std::vector<Stretch> stretches;
    std::vector<std::size_t> reached(lanes.size());
    std::size_t count = 0;
    for (std::size_t next = kLinksAtOnce; next - kLinksAtOnce < longest.links.size(); next += kLinksAtOnce) {
        Stretch& stretch = stretches.emplace_back(Stretch{.firstLaunch = count});
        const Picoseconds until = next < longest.links.size() ? startOf(longest, longest.links[next])
                                                              : std::numeric_limits<Picoseconds>::max();
        for (std::size_t index = 0; index < lanes.size(); ++index) {
            const LaneLinks& lane = *lanes[index];
            const auto last = static_cast<std::size_t>(
                std::ranges::lower_bound(lane.links, until, {},
                                         [&](const Link& link) { return startOf(lane, link); }) -
                lane.links.begin());
            count += last - reached[index];
            stretch.lanes.push_back({index, std::exchange(reached[index], last), last});
        }
    }
    return stretches;
}

[[gnu::flatten]] void linkStretch(const Trace& trace, const std::vector<LaneLinks*>& lanes,
                                  const Calls& calls, Stretch& stretch, Edge* const first) {
    std::vector<const Events*> events;
    events.reserve(lanes.size());
    for (const LaneLinks* lane : lanes) events.push_back(&trace.lanes[lane->lane].events);
    Launchers launchers(trace, calls);
    Edge* end = first;
    mergeByStart(
        stretch.lanes,
        [&](std::size_t lane, std::size_t index) {
            return events[lane]->start(lanes[lane]->links[index].event);
        },
        [&](std::size_t lane, std::size_t index) {
            const Link& link = lanes[lane]->links[index];
            const EventRef work{lanes[lane]->lane, link.event};
            // A TPU's program may be linked both by its run and by that run's hash.
            if (link.produces || (end != first && end[-1].to == work)) return;
            if (const std::optional<EventRef>& call = launchers.earliestOf(link))
                *end++ = {*call, work, events[lane]->end(link.event)};
        });
    stretch.launches = static_cast<std::size_t>(end - first);
    for (const MergeCursor& done : stretch.lanes)
        releasePages(lanes[done.source]->links.data() + done.next, (done.last - done.next) * sizeof(Link));
}

/// By the work's start. It uses up the lanes' links.
BulkVector<Edge> launchesOfLanes(const Trace& trace, const std::vector<LaneLinks*>& lanes, const Calls& calls,
                                 const Task& task) {
    if (lanes.empty()) return {};
    std::vector<Stretch> stretches = stretchesOf(trace, lanes);
    std::size_t count = 0;
    for (const LaneLinks* lane : lanes) count += lane->links.size();
    BulkVector<Edge> launches(count);
    parallelFor(stretches.size(), [&](std::size_t index) {
        task.throwIfCancelled();
        linkStretch(trace, lanes, calls, stretches[index], launches.data() + stretches[index].firstLaunch);
    });
    count = 0;
    for (const Stretch& stretch : stretches) {
        if (stretch.firstLaunch != count)
            std::copy_n(launches.data() + stretch.firstLaunch, stretch.launches, launches.data() + count);
        count += stretch.launches;
    }
    launches.resize(count);
    releaseSpare(launches);
    return launches;
}

/// On a CPU a program's run has no event of its own, only those of its ops.
void linkCpuExecutions(const Trace& trace, const std::vector<LaneLinks>& lanes, const Calls& calls,
                       Device& device) {
    std::map<std::uint64_t, std::optional<TimeRange>> runs;
    const std::optional<std::int64_t> ordinal = parseInteger(afterLast(device.name, ':'));
    for (const auto& [lane, links] : lanes) {
        for (const Link& link : links) {
            if (!link.produces && link.type == Link::kCpuExecution && link.deviceOrdinal == ordinal)
                extend(runs[link.id], trace.rangeOf({lane, link.event}));
        }
    }
    for (const auto& [run, range] : runs) {
        const std::optional<EventRef> call =
            Launchers(trace, calls).earliestOf({.id = run, .type = Link::kCpuExecution});
        const std::optional<EventRef> work = eventWith(trace, device.opLanes.front(), *range);
        if (call && work) device.launches.push_back({*call, *work, range->end});
    }
    std::ranges::sort(device.launches, {}, &Edge::to);
    const auto repeats = std::ranges::unique(device.launches, {}, &Edge::to);
    device.launches.erase(repeats.begin(), repeats.end());
}

}  // namespace

void linkLaunches(Trace& trace, HostId host, std::vector<LaneLinks>& lanes, const Task& task) {
    const Calls calls{lanes, indexOfCalls(trace, lanes)};
    for (const DeviceId id : trace.devices.ids()) {
        Device& device = trace.devices[id];
        if (device.host != host) continue;
        if (device.is(DeviceKind::Cpu)) {
            linkCpuExecutions(trace, lanes, calls, device);
            continue;
        }
        std::vector<LaneLinks*> own;
        for (LaneLinks& each : lanes) {
            const Lane& lane = trace.lanes[each.lane];
            if (!each.links.empty() && trace.groups[lane.group].device == id &&
                (lane.role == LaneRole::Ops || lane.role == LaneRole::Modules))
                own.push_back(&each);
        }
        device.launches = launchesOfLanes(trace, own, calls, task);
    }
}

}  // namespace ridgeline::xspace
