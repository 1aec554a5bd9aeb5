#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <set>

#include "model/base/Gather.h"
#include "model/formats/xspace/DecodedSpace.h"
#include "model/formats/xspace/Record.h"

namespace ridgeline::xspace {
namespace {

struct Dispatch {
    DecodedLine* line = nullptr;
    EventIndex event = 0;
    TimeRange range;
    std::optional<std::uint64_t> run;
};

/// A program's run, by its first event.
struct CpuExecution {
    std::uint64_t id = 0;
    const DecodedLine* line = nullptr;
    Picoseconds start = 0;
    bool namesItsCall = false;
};

/// Every op has a link to its run, but only a run's span is asked of them. So of the ops that follow one
/// another in a run, the first and the last to end keep theirs.
void thinLinksOfOps(DecodedLine& line) {
    constexpr std::size_t kChunk = 1 << 15;
    static constexpr EventIndex kDropped = ~EventIndex{0};
    const auto isOfOp = [](const Link& link) { return link.type == Link::kCpuExecution && !link.produces; };
    const std::vector<std::vector<Link>> kept =
        resultsOfChunks(line.links.size(), kChunk, [&](std::size_t first, std::size_t last) {
            std::vector<Link> some;
            const Link* latest = nullptr;
            std::optional<std::size_t> spare;  // the place of that one, unless it is also the first
            for (const Link& link : std::span(line.links).subspan(first, last - first)) {
                if (isOfOp(link)) {
                    const bool goesOn = latest != nullptr && latest->id == link.id &&
                                        latest->deviceOrdinal == link.deviceOrdinal;
                    if (goesOn && line.events.end(link.event) <= line.events.end(latest->event)) continue;
                    if (goesOn && spare) some[*spare].event = kDropped;
                    spare = goesOn ? std::optional(some.size()) : std::nullopt;
                    latest = &link;
                }
                some.push_back(link);
            }
            std::erase_if(some, [](const Link& link) { return link.event == kDropped; });
            some.shrink_to_fit();
            return some;
        });
    line.links = Links();
    line.links = concatenated(kept);
}

/// In order of time.
std::vector<CpuExecution> runsWithoutCall(const Plane& plane, const std::vector<DecodedLine>& lines) {
    absl::flat_hash_map<std::uint64_t, CpuExecution> byId;
    for (const DecodedLine& line : lines) {
        for (const Link& link : line.links) {
            if (link.type != Link::kCpuExecution) continue;
            const Picoseconds start = line.events.start(link.event);
            CpuExecution& run = byId.try_emplace(link.id, CpuExecution{link.id, &line, start}).first->second;
            if (start < run.start) run = {link.id, &line, start, run.namesItsCall};
            // The executor's own events name the run too, but are part of it.
            if (link.produces && !run.namesItsCall)
                run.namesItsCall = !Record(plane, line.prototypes[line.events.type(link.event)])
                                        .name()
                                        .starts_with("ThunkExecutor::");
        }
    }
    std::vector<CpuExecution> runs;
    for (const auto& [id, run] : byId) {
        if (!run.namesItsCall) runs.push_back(run);
    }
    std::ranges::sort(runs, {}, [](const CpuExecution& run) { return std::pair(run.start, run.id); });
    return runs;
}

/// In order of time.
std::vector<Dispatch> dispatchesOf(const Plane& plane, std::vector<DecodedLine>& lines) {
    std::vector<Dispatch> dispatches;
    for (DecodedLine& line : lines) {
        std::set<TypeId> types;
        for (std::size_t index = 0; index < line.prototypes.size(); ++index) {
            const auto type = static_cast<TypeId>(index);
            if (line.prototypes[type].stats.empty() &&
                Record(plane, line.prototypes[type]).name().ends_with("::ExecuteHelperOnSingleDevice"))
                types.insert(type);
        }
        for (EventIndex event = 0; !types.empty() && event < line.events.size(); ++event) {
            if (types.contains(line.events.type(event)))
                dispatches.push_back({&line, event, line.events.range(event), std::nullopt});
        }
    }
    std::ranges::sort(dispatches, {}, [](const Dispatch& dispatch) { return dispatch.range.start; });
    return dispatches;
}

/// A cheap program runs within its call, ahead of those that wait. Returns the other runs.
std::vector<CpuExecution> pairInlineExecutions(const std::vector<CpuExecution>& runs,
                                               std::vector<Dispatch>& dispatches) {
    std::vector<CpuExecution> queued;
    absl::flat_hash_map<const DecodedLine*, Dispatch*> latest;
    auto next = dispatches.begin();
    for (const CpuExecution& run : runs) {
        for (; next != dispatches.end() && next->range.start <= run.start; ++next)
            latest[next->line] = &*next;
        if (Dispatch* call = latest[run.line];
            call != nullptr && !call->run && call->range.contains(run.start)) {
            call->run = run.id;
        } else {
            queued.push_back(run);
        }
    }
    return queued;
}

void pairQueuedExecutions(const std::vector<CpuExecution>& runs, std::vector<Dispatch>& dispatches) {
    const auto isFree = [](const Dispatch& dispatch) { return !dispatch.run; };
    const auto calls = static_cast<std::size_t>(std::ranges::count_if(dispatches, isFree));
    auto call = dispatches.begin();
    // Runs beyond the number of calls were dispatched before the capture began.
    for (std::size_t index = runs.size() - std::min(runs.size(), calls); index < runs.size(); ++index) {
        call = std::find_if(call, dispatches.end(), isFree);
        if (call->range.start <= runs[index].start) call->run = runs[index].id;
    }
}

}  // namespace

void linkCpuDispatches(DecodedSpace& host) {
    for (auto& [plane, lines] : host.planes) {
        if (!plane->isHost() || !plane->statTable.has("hlo_op") || !plane->statTable.has("run_id")) continue;
        parallelFor(lines.size(), [&own = lines](std::size_t index) { thinLinksOfOps(own[index]); });
        const std::vector<CpuExecution> runs = runsWithoutCall(*plane, lines);
        if (runs.empty()) continue;
        std::vector<Dispatch> dispatches = dispatchesOf(*plane, lines);
        pairQueuedExecutions(pairInlineExecutions(runs, dispatches), dispatches);
        std::set<DecodedLine*> linked;
        for (const Dispatch& call : dispatches) {
            if (!call.run) continue;
            call.line->links.push_back(
                {.id = *call.run, .event = call.event, .type = Link::kCpuExecution, .produces = true});
            linked.insert(call.line);
        }
        for (DecodedLine* line : linked) std::ranges::stable_sort(line->links, {}, &Link::event);
    }
}

}  // namespace ridgeline::xspace
