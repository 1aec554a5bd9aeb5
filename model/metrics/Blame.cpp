#include "model/metrics/Blame.h"

#include "model/base/Parallel.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// Each host's thread that drives its devices: one that launches, if any does; then one that runs Python;
/// then the busiest. Get it from Trace::derived.
struct MainThreads {
    MainThreads(const Trace& trace, const Task& task) : ofHost(trace.hosts.size()) {
        IdVector<TypeId, std::pair<bool, bool>> signs;
        for (const EventType& type : trace.types)
            signs.add({type.activity == Activity::Launch,
                       !type.op && containsAny(type.name, {".py(", ".py:", "PjitFunction("})});
        using Rank = std::tuple<bool, bool, Picoseconds>;
        IdVector<LaneId, std::optional<Rank>> ranks(trace.lanes.size());
        parallelFor(ranks.size(), [&](std::size_t number) {
            const Lane& lane = trace.lanes[static_cast<LaneId>(number)];
            const Events& events = lane.events;
            if (lane.role != LaneRole::Thread || events.empty()) return;
            task.throwIfCancelled();
            bool launches = false;
            bool runsPython = false;
            Picoseconds busy = 0;
            Picoseconds reached = events.start(0);
            for (EventIndex index = 0; index < events.size(); ++index) {
                launches |= signs[events.type(index)].first;
                runsPython |= signs[events.type(index)].second;
                busy += std::max<Picoseconds>(0, events.end(index) - std::max(reached, events.start(index)));
                reached = std::max(reached, events.end(index));
            }
            ranks[static_cast<LaneId>(number)] = {launches, runsPython, busy};
        });
        for (const LaneId id : ranks.ids()) {
            std::optional<LaneId>& best = ofHost[trace.groups[trace.lanes[id].group].host];
            if (ranks[id] && (!best || ranks[id] > ranks[*best])) best = id;
        }
    }

    IdVector<HostId, std::optional<LaneId>> ofHost;
};

}  // namespace

std::optional<LaneId> mainThreadOf(const Query& query, HostId host) {
    return query.derived<MainThreads>().ofHost[host];
}

}  // namespace ridgeline
