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

EventTree::EventTree(const Trace& trace, const Task& /*task*/) : trace_(trace) {
    for (const Lane& lane : trace.lanes)
        lanes_.add({std::vector<std::atomic<Block>>((lane.events.size() / kBlockSize) + 1)});
}

EventTree::Block EventTree::findParents(EventRef event) const {
    const Lane& lane = trace_.lanes[event.lane];
    const Events& events = lane.events;
    OfLane& own = lanes_[event.lane];
    const std::scoped_lock lock(*own.mutex);
    std::size_t block = event.index / kBlockSize;
    if (own.blocks[block] != Block::Unknown) return own.blocks[block];
    const auto first = static_cast<EventIndex>(block * kBlockSize);
    EventIndex index =
        std::min(first, events.candidates({events.start(first), events.start(first) + 1}).first);
    // Under an event that began long before, each block would have to go all the way back to it.
    const bool isFar = first - index > 4 * kBlockSize;
    if (isFar) index = 0;
    const std::size_t last = isFar ? own.blocks.size() - 1 : block;
    std::vector<EventIndex> open;
    const auto place = [&](EventIndex next) {
        while (!open.empty() && !liesWithin(events.range(next), events.range(open.back()))) open.pop_back();
        const EventIndex parent = open.empty() ? kNone : open.back();
        if (holdsOthers(trace_, lane, next)) open.push_back(next);
        return parent;
    };
    for (block = isFar ? 0 : block; block <= last; ++block) {
        for (; index < block * kBlockSize; ++index) place(index);
        if (own.blocks[block] != Block::Unknown) continue;
        const auto end =
            static_cast<EventIndex>(std::min<std::size_t>(events.size(), (block + 1) * kBlockSize));
        bool nests = false;
        for (; index < end; ++index) {
            const EventIndex parent = place(index);
            if (parent == kNone) continue;
            if (own.parents.empty()) own.parents.resize(events.size());
            if (!std::exchange(nests, true))
                std::fill(&own.parents[block * kBlockSize], &own.parents[end - 1] + 1, kNone);
            own.parents[index] = parent;
        }
        own.blocks[block] = nests ? Block::Nested : Block::Flat;
    }
    return own.blocks[event.index / kBlockSize];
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
