#pragma once

#include <atomic>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>

#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// Numbers all events from 0, lane by lane. Get it from Trace::derived.
class EventIds {
public:
    EventIds(const Trace& trace, const Task& task);

    std::int64_t size() const { return firsts_.back(); }
    std::int64_t idOf(EventRef event) const {
        return firsts_[static_cast<std::size_t>(event.lane)] + event.index;
    }
    std::optional<EventRef> find(std::int64_t id) const;

private:
    std::vector<std::int64_t> firsts_{0};
};

/// Which event each lies within, on its own lane. It works that out for a block of events at a time, as they
/// are asked for. Get it from Trace::derived.
class EventTree {
public:
    EventTree(const Trace& trace, const Task& task);

    std::optional<EventIndex> parentOf(EventRef event) const {
        const std::atomic<Block>& state = lanes_[event.lane].blocks[event.index / kBlockSize];
        Block block = state.load(std::memory_order_acquire);
        if (block == Block::Unknown) [[unlikely]]
            block = findParents(event);
        const EventIndex parent = block == Block::Flat ? kNone : lanes_[event.lane].parents[event.index];
        return parent == kNone ? std::nullopt : std::optional(parent);
    }
    std::int64_t depthOf(EventRef event) const;
    /// Its length less the time that its children cover.
    Picoseconds selfTimeOf(const Trace& trace, EventRef event) const;

    /// Calls visit(event, stretch) for consecutive stretches of `range`, with the lane's innermost event in
    /// each, or none.
    template <typename Visit>
    void forEachInnermost(LaneId lane, const Events& events, TimeRange range, const Visit& visit) const {
        EventIndex next = events.firstStartingAtOrAfter(range.start + 1);
        std::optional<EventIndex> open = next > 0 ? std::optional(next - 1) : std::nullopt;
        for (Picoseconds time = range.start; time < range.end;) {
            for (; next < events.size() && events.start(next) <= time; ++next) open = next;
            while (open && events.end(*open) <= time) open = parentOf({lane, *open});
            const Picoseconds until =
                std::min({range.end, next < events.size() ? events.start(next) : range.end,
                          open ? events.end(*open) : range.end});
            visit(open, TimeRange{time, until});
            time = until;
        }
    }

private:
    static constexpr EventIndex kNone = std::numeric_limits<EventIndex>::max();

    static constexpr EventIndex kBlockSize = 1 << 16;

    enum class Block : std::uint8_t { Unknown, Flat, Nested };
    struct OfLane {
        std::vector<std::atomic<Block>> blocks;
        BulkVector<EventIndex> parents;  ///< set in the blocks where anything nests
        std::unique_ptr<std::mutex> mutex = std::make_unique<std::mutex>();
    };

    Block findParents(EventRef event) const;

    const Trace& trace_;
    mutable IdVector<LaneId, OfLane> lanes_;
};

}  // namespace ridgeline
