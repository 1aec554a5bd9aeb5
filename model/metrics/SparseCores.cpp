#include "model/metrics/SparseCores.h"

#include "model/base/Coverage.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/store/EventTree.h"

namespace ridgeline {
namespace {

using OpTimes = std::map<OpId, SparseCoreWork::OpTime>;

void addCore(const Query& query, LaneId lane, TimeRange range, OpTimes& ops) {
    const Trace& trace = query.trace;
    const Events& events = trace.lanes[lane].events;
    for (auto [event, last] = events.candidates(range); event < last; ++event) {
        query.task.poll(event);
        const std::optional<OpId> op = trace.types[events.type(event)].op;
        if (!op || !range.touches(events.range(event))) continue;
        SparseCoreWork::OpTime& own = ops[*op];
        ++own.count;
        own.total += range.overlap(events.range(event));
        if (!own.longest || events.duration(event) > trace.rangeOf(*own.longest).duration())
            own.longest = {lane, event};
    }

    query.derived<EventTree>().forEachInnermost(
        lane, events, range, [&](std::optional<EventIndex> event, TimeRange part) {
            const std::optional<OpId> op = event ? trace.types[events.type(*event)].op : std::nullopt;
            if (op) ops[*op].self += part.duration();
        });
}

}  // namespace

SparseCoreWork sparseCoreWorkIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    SparseCoreWork work;
    OpTimes ops;
    for (const LaneId lane : trace.lanes.ids()) {
        if (trace.lanes[lane].role != LaneRole::Offloaded) continue;
        const auto window =
            std::ranges::find(windows, trace.groups[trace.lanes[lane].group].device, &DeviceWindow::device);
        if (window == windows.end()) continue;
        ++work.cores;
        work.window += window->duration();
        for (const TimeRange range : window->ranges) addCore(query, lane, range, ops);
    }
    if (ops.empty()) return work;
    for (const OpTotal& total : sumOps(query.unfiltered(), windows)) {
        const std::optional<OpId> offloaded = trace.ops[total.op].offloaded;
        if (offloaded && ops.contains(*offloaded)) addKnown(ops[*offloaded].wait, total.self);
    }
    for (const auto& [op, time] : rankedEntries(ops, &SparseCoreWork::OpTime::self)) {
        if (!query.selection.ops.matches(trace.ops[op])) continue;
        work.ops.emplace_back(time).op = op;
        addKnown(work.wait, time.wait);
        work.busy += time.self;
    }
    return work;
}

}  // namespace ridgeline
