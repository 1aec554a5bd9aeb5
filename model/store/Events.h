#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/store/EventColumns.h"

namespace ridgeline {

/// A lane's events, sorted and unchanging: 28 bytes each.
class Events {
public:
    Events() = default;

    /// Sorts in place. `applied` gets the order, for what else is kept by event.
    explicit Events(EventColumns columns, EventOrder* applied = nullptr);

    /// The same from columns that will be used again, which is faster for a short lane.
    static Events copyOf(const EventColumns& columns, EventOrder* applied = nullptr);

    EventIndex size() const { return static_cast<EventIndex>(columns_.size()); }
    bool empty() const { return columns_.starts.empty(); }
    Picoseconds start(EventIndex index) const { return columns_.starts[index] + shift_; }
    Picoseconds duration(EventIndex index) const { return columns_.durations[index]; }
    Picoseconds end(EventIndex index) const { return start(index) + duration(index); }
    TimeRange range(EventIndex index) const { return {start(index), end(index)}; }
    TypeId type(EventIndex index) const { return columns_.types[index]; }
    std::uint64_t location(EventIndex index) const { return columns_.locations[index]; }

    /// From the first start to the last end.
    std::optional<TimeRange> span() const;

    EventIndex firstStartingAtOrAfter(Picoseconds time) const;

    /// Indices [first, last) outside which no event touches `range`.
    std::pair<EventIndex, EventIndex> candidates(TimeRange range) const;

    /// As they are held: the starts lack the shift.
    const EventColumns& columns() const { return columns_; }
    Picoseconds shiftSoFar() const { return shift_; }

    // Only for an importer, while it still owns the trace.
    void shift(Picoseconds offset) { shift_ += offset; }
    std::span<TypeId> types() { return columns_.types; }
    void relocate(EventIndex index, std::uint64_t location) { columns_.locations[index] = location; }
    /// Of two events with the same range.
    void swapEqualRanges(EventIndex a, EventIndex b);

private:
    static constexpr EventIndex kBlockSize = 64;

    /// False if the events turn out not to be sorted.
    bool indexBlocks();

    EventColumns columns_;
    std::vector<Picoseconds> latestEndUpToBlock_;
    Picoseconds shift_ = 0;  ///< added to the times in both
};

}  // namespace ridgeline
