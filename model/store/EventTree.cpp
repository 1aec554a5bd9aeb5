#include "model/store/EventTree.h"

#include <algorithm>

#include "model/base/Parallel.h"

namespace ridgeline {
namespace {

/// Kernels and transfers may overlap without one being a part of the other.
bool holdsOthers(const Trace& trace, const Lane& lane, EventIndex index) {
    if (lane.role != LaneRole::Ops) return lane.role != LaneRole::InFlight;
    const std::optional<OpId> op = trace.types[lane.events.type(index)].op;
    return op && trace.ops[*op].role == OpRole::Container;
}

/// Times in whole microseconds let a callee end just after its caller.
bool liesWithin(TimeRange inner, TimeRange outer) {
    return inner.start < outer.end &&
           inner.end - outer.end <= std::min(kMicrosecond, (outer.end - inner.start) / 2);
}

}  // namespace

EventIds::EventIds(const Trace& trace, const Task& /*task*/) {
    if (trace.summaries) throw NeedsEvents();
    for (const Lane& lane : trace.lanes) firsts_.push_back(firsts_.back() + lane.events.size());
}

std::optional<EventRef> EventIds::find(std::int64_t id) const {
    if (id < 0 || id >= size()) return std::nullopt;
    const auto first = std::prev(std::ranges::upper_bound(firsts_, id));
    return EventRef{static_cast<LaneId>(first - firsts_.begin()), static_cast<EventIndex>(id - *first)};
}

EventTree::EventTree(const Trace& trace, const Task& task) : parents_(trace.lanes.size()) {
    parallelFor(trace.lanes.size(), [&](std::size_t number) {
        const Lane& lane = trace.lanes[static_cast<LaneId>(number)];
        const Events& events = lane.events;
        BulkVector<EventIndex>& parents = parents_[static_cast<LaneId>(number)];
        std::vector<EventIndex> open;
        for (EventIndex index = 0; index < events.size(); ++index) {
            task.poll(index);
            while (!open.empty() && !liesWithin(events.range(index), events.range(open.back())))
                open.pop_back();
            if (!open.empty()) {
                if (parents.empty()) parents.resize(events.size(), kNone);
                parents[index] = open.back();
            }
            if (holdsOthers(trace, lane, index)) open.push_back(index);
        }
    });
}

std::int64_t EventTree::depthOf(EventRef event) const {
    std::int64_t depth = 0;
    for (auto parent = parentOf(event); parent; parent = parentOf({event.lane, *parent})) ++depth;
    return depth;
}

Picoseconds EventTree::selfTimeOf(const Trace& trace, EventRef event) const {
    const Events& events = trace.lanes[event.lane].events;
    const TimeRange own = events.range(event.index);
    Picoseconds self = own.duration();
    Picoseconds reached = own.start;
    const auto cover = [&](EventIndex child) {
        self -= own.overlap({std::max(reached, events.start(child)), events.end(child)});
        reached = std::max(reached, events.end(child));
    };
    for (EventIndex next = event.index + 1;
         next < events.size() && parentOf({event.lane, next}) == event.index;) {
        cover(next++);
        while (next < events.size() && events.start(next) < reached) {
            // Among what began meanwhile may be a sibling that overlaps this child.
            next = events.firstStartingAtOrAfter(reached);
            std::optional<EventIndex> last = next - 1;
            while (last > event.index && parentOf({event.lane, *last}) != event.index)
                last = parentOf({event.lane, *last});
            if (last > event.index) cover(*last);
        }
    }
    return self;
}

}  // namespace ridgeline
