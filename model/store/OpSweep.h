#pragma once

#include <vector>

#include "model/base/Coverage.h"
#include "model/base/Merge.h"
#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// Calls visit(TimeRange, TypeId) for each event on the device's op lanes that touches `range`, by start.
template <typename Visit>
[[gnu::flatten]] void sweepOpLanes(const Trace& trace, const Device& device, TimeRange range,
                                   const Task& task, const Visit& visit) {
    if (trace.summaries) throw NeedsEvents();
    std::vector<const Events*> lanes;
    std::vector<MergeCursor> cursors;
    for (const LaneId lane : device.opLanes) {
        const auto [first, last] = lanes.emplace_back(&trace.lanes[lane].events)->candidates(range);
        cursors.push_back({cursors.size(), first, last});
    }
    mergeByStart(
        std::move(cursors),
        [&](std::size_t lane, std::size_t index) {
            return lanes[lane]->start(static_cast<EventIndex>(index));
        },
        [&, range](std::size_t lane, std::size_t index) {
            task.poll(index);
            const TimeRange event = lanes[lane]->range(static_cast<EventIndex>(index));
            // A candidate starts before the range's end.
            if (event.start >= range.start || event.end > range.start)
                visit(event, lanes[lane]->type(static_cast<EventIndex>(index)));
        });
}

/// The same for those that are ops, as visit(TimeRange, OpId), perhaps with the EventType as a third
/// argument.
template <typename Visit>
void sweepOps(const Trace& trace, const Device& device, TimeRange range, const Task& task, Visit visit) {
    sweepOpLanes(trace, device, range, task, [&](TimeRange event, TypeId id) {
        const EventType& type = trace.types[id];
        if (!type.op) return;
        if constexpr (std::invocable<Visit, TimeRange, OpId>) {
            visit(event, *type.op);
        } else {
            visit(event, *type.op, type);
        }
    });
}

/// Calls visit(TimeRange, std::optional<OpId> next) for each stretch of `range` in which the device runs no
/// op, although the profiler was recording.
template <typename Visit>
void sweepGaps(const Trace& trace, const Device& device, TimeRange range, const Task& task,
               const Visit& visit) {
    const Coverage unrecorded = Coverage::of(device.unrecorded);
    const auto visitRecorded = [&](TimeRange gap, std::optional<OpId> next) {
        if (gap.duration() <= 0) return;
        for (const TimeRange lost : unrecorded.touching(gap)) {
            if (lost.start > gap.start) visit(TimeRange{gap.start, lost.start}, std::optional<OpId>());
            gap.start = lost.end;
        }
        if (gap.duration() > 0) visit(gap, next);
    };
    Picoseconds reached = range.start;
    sweepOps(trace, device, range, task, [&](TimeRange event, OpId op) {
        visitRecorded({reached, event.start}, op);
        reached = std::max(reached, event.end);
    });
    visitRecorded({reached, range.end}, {});
}

/// Cuts a range with many events into consecutive slices, for several cores to sweep. Each cut lies just
/// after the start of an op that has a length, so none falls in idle time.
std::vector<TimeRange> slicesOf(const Trace& trace, const Device& device, TimeRange range);

}  // namespace ridgeline
