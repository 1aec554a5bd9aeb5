#include "model/metrics/replay/ThreadWaits.h"

#include "model/base/ParallelSort.h"
#include "model/base/Text.h"
#include "model/store/Launches.h"

namespace ridgeline::replay {
namespace {

constexpr Picoseconds kQuiet = 20 * kMicrosecond;

Call syncNamed(std::string_view name) {
    if (name == "aten::item" || name == "aten::_local_scalar_dense") return Call::Fetch;
    if (contains(name, "Event")) return Call::EventSync;
    return contains(name, "Stream") ? Call::StreamSync : Call::DeviceSync;
}

Call callOfType(const EventType& type) {
    const std::string_view name = type.name;
    if (type.op) return Call::Op;
    if (name.starts_with("autograd::engine::") ||
        (!contains(name, "::") && withoutTrailingDigits(name).ends_with("Backward")))
        return Call::Autograd;
    if (type.activity == Activity::Synchronisation ||
        isWordIn(name, "cudaFree hipFree cudaFreeHost hipHostFree"))
        return syncNamed(name);
    if (type.activity == Activity::Launch) return Call::Launch;
    if (type.activity == Activity::Input) return Call::Input;
    return name.ends_with(" wait") || containsAny(name, {"acquire", "SimpleQueue"}) ? Call::Blocked
                                                                                    : Call::Other;
}

std::optional<EventRef> twinOn(const Trace& trace, LaneId thread, EventRef op) {
    const Events& events = trace.lanes[thread].events;
    const Events& ops = trace.lanes[op.lane].events;
    for (EventIndex index = events.firstStartingAtOrAfter(ops.start(op.index));
         index < events.size() && events.start(index) == ops.start(op.index); ++index) {
        if (events.location(index) == ops.location(op.index) && !trace.types[events.type(index)].op)
            return EventRef{thread, index};
    }
    return std::nullopt;
}

}  // namespace

Calls::Calls(const Trace& trace, const Task& /*task*/)
    : byType(trace.types.mapped(callOfType)),
      makesStreamWait(trace.types.mapped([](const EventType& type) -> std::uint8_t {
          return contains(type.name, "StreamWaitEvent") || type.name == "Dequeue@wait_event" ? 1 : 0;
      })) {}

bool blocksUntilCopied(const Draft& draft, NodeId node, TimeRange call) {
    if (draft.rangeOf(node).end > call.end) return false;
    const Op* op = draft.opOf(node);
    return op != nullptr && op->operation == Operation::HostTransfer;
}

bool placeOnThreads(Draft& draft, DeviceId device) {
    const Trace& trace = draft.trace;
    const OpLane& lane = draft.devices[device].lanes.front();
    std::vector<LaneId> threads = draft.threads[trace.devices[device].host];
    for (NodeId node = lane.first; node < lane.last; ++node) {
        for (LaneId& thread : threads) {
            const std::optional<EventRef> twin = twinOn(trace, thread, draft.graph.nodes[node].event);
            if (!twin) continue;
            draft.graph.onThread[node] = *twin;
            std::swap(thread, threads.front());
            break;
        }
        if (!draft.graph.onThread.contains(lane.first)) return false;
    }
    return true;
}

ThreadWaits::ThreadWaits(const Draft& draft, std::span<const DeviceId> devices)
    : runsPrograms(draft.trace.devices[devices.front()].is(DeviceKind::Tpu) ||
                   draft.trace.devices[devices.front()].is(DeviceKind::Cpu)),
      draft_(draft),
      tree_(draft.query.derived<EventTree>()),
      calls_(draft.query.derived<Calls>()) {
    const Trace& trace = draft.trace;
    for (const DeviceId id : devices) {
        if (draft.devices[id].isInline) continue;
        for (const OpLane& lane : draft.devices[id].lanes) lanes_.push_back(&lane);
        for (const Edge& sync : trace.devices[id].syncs) {
            const std::optional<NodeId> work = draft.nodeOf(sync.from);
            if (work && trace.lanes[sync.to.lane].role == LaneRole::Thread)
                awaited_[{sync.to.lane, sync.to.index}] = *work;
        }
        for (const Edge& launch : launchesStartingIn(trace, trace.devices[id], draft.graph.range)) {
            const TimeRange call = trace.rangeOf(launch.from);
            const std::optional<NodeId> work =
                launch.end <= call.end ? draft.nodeOf(launch.to) : std::nullopt;
            if (work && blocksUntilCopied(draft, *work, call))
                awaited_[{launch.from.lane, launch.from.index}] = *work;
        }
    }
    const BulkVector<ThreadLink>& links = draft.threadLinks[trace.devices[devices.front()].host];
    launches_.resize(links.size());
    std::ranges::transform(links, launches_.begin(), &ThreadLink::time);
    parallelSort(std::span(launches_));
    launches_.erase(std::unique(launches_.begin(), launches_.end()), launches_.end());
}

bool ThreadWaits::waitsForBatch(EventRef event) const {
    const auto nameOf = [&](EventIndex call) {
        return draft_.trace.types[draft_.trace.lanes[event.lane].events.type(call)].name;
    };
    const bool isBlocked =
        callOf(event) == Call::Blocked || containsAny(nameOf(event.index), {"poll", "select"});
    if (!isBlocked && callOf(event) != Call::Input) return false;
    for (std::optional<EventIndex> call = event.index; call; call = tree_.parentOf({event.lane, *call})) {
        if (callOf({event.lane, *call}) == Call::Input &&
            (isBlocked || containsAny(nameOf(*call), {"MultiProcessingDataLoader", "IteratorGetNext"})))
            return true;
    }
    return false;
}

std::optional<NodeId> ThreadWaits::lastEnded(Picoseconds time, Picoseconds launchedBefore) const {
    std::optional<NodeId> latest;
    for (const OpLane* lane : lanes_) {
        const std::optional<NodeId> last = draft_.lastEnded(*lane, time, launchedBefore);
        if (last && (!latest || draft_.rangeOf(*last).end > draft_.rangeOf(*latest).end)) latest = last;
    }
    return latest;
}

Wait ThreadWaits::waitFor(std::vector<NodeId> ops, TimeRange quiet) const {
    Picoseconds end = quiet.start;
    for (const NodeId op : ops) end = std::max(end, draft_.rangeOf(op).end);
    return {{quiet.start, std::min(end, quiet.end)}, std::move(ops)};
}

std::optional<Wait> ThreadWaits::syncIn(Call call, TimeRange quiet) const {
    // The device's clock may be a little ahead.
    const Picoseconds until = quiet.end + (quiet.duration() > 5 * kQuiet ? kQuiet : 0);
    const std::optional<NodeId> latest = lastEnded(until, quiet.end);
    if (!latest) return std::nullopt;
    const bool waited = draft_.rangeOf(*latest).end > quiet.start;
    if (!waited && call < Call::StreamSync) return std::nullopt;
    std::vector<NodeId> ops;
    for (const OpLane* lane : lanes_) {
        if (const std::optional<NodeId> last = draft_.lastEnded(*lane, until, quiet.end))
            ops.push_back(*last);
    }
    // The call does not say which stream it is for.
    if (call != Call::DeviceSync)
        ops = {waited ? *latest
                      : std::ranges::max(ops, {}, [&](NodeId op) { return draft_.launchedAt[op]; })};
    return waitFor(std::move(ops), quiet);
}

std::ptrdiff_t ThreadWaits::queuedAt(Picoseconds time, Picoseconds launchedBy) const {
    Picoseconds oldest = -kLongAgo;
    for (const OpLane* lane : lanes_) {
        if (const NodeId ended = draft_.endedBy(*lane, time); lane->first + ended < lane->last)
            oldest = std::min(oldest, draft_.launchedAt[lane->ending(ended)]);
    }
    if (oldest > launchedBy) return 0;
    return std::max<std::ptrdiff_t>(
        1, std::ranges::upper_bound(launches_, launchedBy) - std::ranges::lower_bound(launches_, oldest));
}

/// A thread that falls silent, and goes on just after the devices have run out of work, has waited for them.
/// So has a launch that is slow while the queue is long, or very slow while there is any.
std::optional<Wait> ThreadWaits::unnamedWaitIn(Call call, TimeRange quiet, bool isWhole) const {
    constexpr std::ptrdiff_t kLongQueue = 500;
    constexpr Picoseconds kLong = 500 * kMicrosecond;
    if (quiet.duration() < kLong && (call != Call::Launch || std::ssize(launches_) < kLongQueue))
        return std::nullopt;
    const std::optional<NodeId> latest = lastEnded(quiet.end, quiet.end);
    if (!latest) return std::nullopt;
    const Picoseconds lag = quiet.end - draft_.rangeOf(*latest).end;
    // A function that calls nothing more likely works, as a loader does, and a GPU's waits have calls of
    // their own.
    const bool isUnlikely = isWhole || !runsPrograms;
    Picoseconds longestLag = isUnlikely ? std::min(quiet.duration() / 50, kLong) : quiet.duration() / 5;
    // But without Python's calls, JAX's block_until_ready leaves no event on a GPU either.
    if (isUnlikely && !isWhole && !draft_.trace.programs.empty())
        longestLag = std::min(quiet.duration() / 10, 2 * kLong);
    if (lag > (call == Call::Launch ? quiet.duration() / 2 : longestLag)) return std::nullopt;
    const std::ptrdiff_t queued = queuedAt(quiet.end, draft_.rangeOf(*latest).end);
    Wait wait = waitFor({*latest}, quiet);
    if (call == Call::Launch && queued >= kLongQueue) return wait;
    wait.isInferred = queued > 0 || isUnlikely || lag > quiet.duration() / 20;
    const bool waits =
        queued == 0 ? quiet.duration() >= kLong : call == Call::Launch && quiet.duration() >= 10 * kLong;
    return waits ? std::optional(wait) : std::nullopt;
}

std::optional<Wait> ThreadWaits::waitIn(LaneId thread, std::optional<EventIndex> event,
                                        TimeRange quiet) const {
    if (lanes_.empty()) return std::nullopt;
    const Call call = event ? callOf({thread, *event}) : Call::Other;
    const bool isWhole = event && draft_.trace.rangeOf({thread, *event}) == quiet;
    if (const auto known = isWhole ? awaited_.find({thread, *event}) : awaited_.end();
        known != awaited_.end())
        return waitFor({known->second}, quiet);
    if (call >= Call::Op && (isWhole || quiet.duration() >= kQuiet))
        return syncIn(isWhole ? call : Call::Fetch, quiet);
    if (quiet.duration() < kQuiet || call == Call::Input) return std::nullopt;
    // The driver may hold this call up until the work before it has run.
    if (isWhole && quiet.duration() >= 25 * kQuiet &&
        draft_.trace.typeOf({thread, *event}).name.ends_with("LaunchHostFunc"))
        return syncIn(Call::Fetch, quiet);
    // block_until_ready waits in a function that it calls.
    const std::optional<EventIndex> caller = event ? tree_.parentOf({thread, *event}) : std::nullopt;
    if (caller && callOf({thread, *caller}) > Call::Fetch) return syncIn(callOf({thread, *caller}), quiet);
    return unnamedWaitIn(call, quiet, isWhole);
}

}  // namespace ridgeline::replay
