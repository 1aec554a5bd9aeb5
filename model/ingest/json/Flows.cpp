#include "model/ingest/json/Flows.h"

#include "model/base/Gather.h"
#include "model/base/ParallelSort.h"

namespace ridgeline::json {
namespace {

EventIndex eventOf(const FlowPoint& point, const Thread& thread) {
    if (point.phase != 'F') return thread.eventAt(point.time).value_or(kNoEvent);
    const EventIndex next = thread.events.firstStartingAtOrAfter(point.time);
    return next < thread.events.size() ? next : kNoEvent;
}

template <typename Add>
void addArrows(std::span<const FlowPoint> flow, const Add& add) {
    // A device's clock may put an end before its start.
    const auto start = std::ranges::find(flow, 's', &FlowPoint::phase);
    if (start == flow.end()) return;
    Place from{start->thread, start->event};
    for (const FlowPoint& point : flow) {
        if (&point == &*start) continue;
        const Place to{point.thread, point.event};
        if (point.phase != 's' && from.event != kNoEvent && to.event != kNoEvent && from != to)
            add(Arrow{from, to, point.variant});
        if (point.phase == 's' || point.phase == 't') from = to;
    }
}

}  // namespace

BulkVector<Arrow> arrowsOf(BulkVector<FlowPoint> points, std::span<const Thread> threads) {
    // In the file's order, in which neighbours mostly find neighbouring events.
    parallelChunks(points.size(), 1 << 16, [&](std::size_t first, std::size_t last) {
        for (FlowPoint& point : std::span(points).subspan(first, last - first))
            point.event = eventOf(point, threads[point.thread]);
    });
    parallelSort(std::span(points), {}, [](const FlowPoint& point) {
        return std::tuple(point.id, point.time, point.phase != 's', point.thread, point.phase);
    });
    BulkVector<Arrow> arrows = gatherEach<Arrow>(points.size(), [&](std::size_t first, const auto& add) {
        if (first > 0 && points[first - 1].id == points[first].id) return;
        std::size_t last = first + 1;
        while (last < points.size() && points[last].id == points[first].id) ++last;
        addArrows(std::span(points).subspan(first, last - first), add);
    });
    points = BulkVector<FlowPoint>();
    parallelSort(std::span(arrows), {},
                 [](const Arrow& arrow) { return std::tie(arrow.to, arrow.from, arrow.variant); });
    return arrows;
}

}  // namespace ridgeline::json
