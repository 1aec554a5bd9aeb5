#include "model/base/Coverage.h"
#include "model/base/ParallelSort.h"
#include "model/metrics/Blame.h"
#include "model/metrics/replay/ThreadWaits.h"

// The threads that drive a host's devices, as chains of stretches with waits between them.
namespace ridgeline::replay {
namespace {

/// A shorter pause is no change of threads.
constexpr Picoseconds kSwitch = 20 * kMicrosecond;

struct Thread;

struct Place {
    Thread* thread = nullptr;
    Picoseconds time = 0;
};

/// Time that is not the thread's own: it waits for ops and for other threads to reach places, or runs an op.
struct Pause {
    Wait wait;
    std::vector<Place> places;
    NodeId op = kNone;
    NodeId resumed = kNone;
    std::optional<Picoseconds> lastBatch;  ///< for a wait for a loader, when the one before ended
};

struct Thread {
    LaneId id{};
    const Events* events = nullptr;
    TimeRange extent;
    bool isAutograd = false;
    bool isExecutor = false;                ///< it runs a program's ops, so its time is the device's
    std::vector<NodeId> ops;                ///< that are parts of it
    std::map<Picoseconds, EventRef> flows;  ///< for a queue's consumer, what each item came from
    Coverage busy;
    std::vector<Pause> pauses;
    std::vector<std::pair<Picoseconds, NodeId>> cuts;  ///< each with the op that is launched there, if any
    std::vector<NodeId> chain;

    /// When the last event by that time began.
    Picoseconds lastStartBy(Picoseconds time) const {
        const EventIndex next = events->firstStartingAtOrAfter(time + 1);
        return next > 0 ? events->start(next - 1) : kLongAgo;
    }
};

class ThreadLinker {
public:
    ThreadLinker(Draft& draft, HostId host, std::span<const DeviceId> devices)
        : draft_(draft), host_(host), links_(draft.threadLinks[host]), waits_(draft, devices) {
        findThreads(devices);
    }

    void run() {
        if (main_ == nullptr) return;
        for (auto& [id, thread] : threads_) {
            if (&thread != main_ && !thread.isExecutor) findPauses(thread);
        }
        findPauses(*main_);
        std::vector<Place> places;
        places.reserve(links_.size());
        main_->cuts.reserve(main_->cuts.size() + links_.size());
        for (const ThreadLink& link : links_) {
            const Place place = places.emplace_back(placeOf(link));
            if (place.thread != nullptr)
                place.thread->cuts.emplace_back(place.time, link.reason == Reason::Launch ? link.to : kNone);
        }
        for (auto& [id, thread] : threads_) {
            if (&thread == main_ || !thread.isExecutor) addChain(thread);
        }
        const std::vector<NodeId> sources =
            parallelMap(places, [this](Place place) { return nodeBefore(place); });
        for (std::size_t index = 0; index < links_.size(); ++index) linkFrom(sources[index], links_[index]);
        linkLoader();
        for (const auto& [id, thread] : threads_) {
            for (const Pause& pause : thread.pauses) {
                for (const Place place : pause.places)
                    linkFrom(nodeBefore(place), {.to = pause.resumed, .reason = Reason::Handover});
            }
        }
    }

private:
    Thread& threadOf(LaneId id) {
        const auto [entry, isNew] = threads_.try_emplace(id, Thread{id, &trace_.lanes[id].events});
        Thread& thread = entry->second;
        if (!isNew) return thread;
        thread.extent = draft_.graph.range.intersection(thread.events->span().value_or(TimeRange()));
        constexpr EventIndex kSampled = 1 << 12;
        const EventIndex first = thread.events->firstStartingAtOrAfter(thread.extent.start);
        int autograd = 0;  // outermost events that are its, less those that are not
        for (EventIndex index = first; index < std::min(thread.events->size(), first + kSampled); ++index) {
            const Call call = waits_.callOf({id, index});
            thread.isExecutor |= call == Call::Op;
            if (thread.events->duration(index) > 0 && !tree_.parentOf({id, index}))
                autograd += call == Call::Autograd ? 9 : -1;
        }
        thread.isAutograd = autograd > 0;
        return thread;
    }

    void findThreads(std::span<const DeviceId> devices) {
        std::optional<LaneId> last;
        for (const ThreadLink& link : links_) {
            if (link.thread && std::exchange(last, link.thread) != link.thread) threadOf(*link.thread);
        }
        for (const DeviceId device : devices) {
            const OpLane& lane = draft_.devices[device].lanes.front();
            for (NodeId node = lane.first; draft_.devices[device].isInline && node < lane.last; ++node) {
                if (const auto twin = draft_.graph.onThread.find(node); twin != draft_.graph.onThread.end())
                    threadOf(twin->second.lane).ops.push_back(node);
            }
        }
        findQueues();
        chooseMain();
    }

    /// An arrow to an outermost event is what woke its thread.
    void findQueues() {
        for (const Edge* flow : draft_.flows[host_]) {
            const Lane& source = trace_.lanes[flow->from.lane];
            if (!threads_.contains(flow->to.lane) || flow->from.lane == flow->to.lane ||
                source.role != LaneRole::Thread || tree_.parentOf(flow->to) ||
                waits_.callOf(flow->to) == Call::Autograd)
                continue;
            threadOf(flow->from.lane);
            threadOf(flow->to.lane).flows[trace_.rangeOf(flow->to).start] = flow->from;
        }
    }

    void chooseMain() {
        const std::optional<LaneId> usual = mainThreadOf(draft_.query, host_);
        if (!usual) return;
        main_ = &threadOf(*usual);
        const auto rankOf = [](const Thread& thread) {
            return std::pair(!thread.isAutograd && thread.flows.empty(), thread.events->size());
        };
        if (rankOf(*main_).first) return;
        for (auto& [id, thread] : threads_) {
            if (rankOf(thread) > rankOf(*main_)) main_ = &thread;
        }
    }

    Place cut(Thread& thread, Picoseconds time) {
        thread.cuts.emplace_back(time, kNone);
        return {&thread, time};
    }

    /// The op whose end let a runtime's thread go on, where the main thread did nothing since.
    std::optional<NodeId> opThatWoke(TimeRange idle) const {
        const std::optional<NodeId> op =
            waits_.runsPrograms ? waits_.lastEnded(idle.end, idle.end) : std::nullopt;
        return op && draft_.rangeOf(*op).end > std::max(idle.start, main_->lastStartBy(idle.end))
                   ? op
                   : std::nullopt;
    }

    /// None if the main thread, which the link is from, was not recorded then.
    Place placeOf(const ThreadLink& link) {
        Thread& thread = link.thread ? threads_.at(*link.thread) : *main_;
        if (link.thread && (&thread == main_ || !thread.isExecutor)) return {&thread, link.time};
        const Picoseconds time =
            link.thread && opThatWoke({kLongAgo, link.time}) ? main_->lastStartBy(link.time) : link.time;
        return time >= main_->extent.start && time <= main_->extent.end ? Place{main_, time} : Place();
    }

    /// A worker that has had nothing to do goes on when it is given something.
    void addWaking(Thread& worker, TimeRange idle) {
        Pause pause{{idle}};
        const bool isFirst = worker.busy.spans().empty();
        if (const auto flow = worker.flows.find(idle.end); flow != worker.flows.end()) {
            pause.places = {
                cut(threads_.at(flow->second.lane), std::min(trace_.rangeOf(flow->second).end, idle.end))};
        } else if (const std::optional<NodeId> op =
                       idle.duration() >= kSwitch ? opThatWoke(idle) : std::nullopt) {
            pause = {{idle, {*op}, true}, {cut(*main_, main_->lastStartBy(idle.end))}};
        } else if (isFirst || !worker.ops.empty() ||
                   (idle.duration() >= kSwitch && main_->lastStartBy(idle.end) > idle.start)) {
            pause.places = {cut(*main_, idle.end)};
        }
        if (!pause.places.empty()) worker.pauses.push_back(std::move(pause));
    }

    /// The main thread waits for autograd's, and for any other that fills most of its silence and ends just
    /// before it does.
    std::optional<Pause> waitForWorkers(TimeRange quiet) {
        std::optional<TimeRange> waited;
        std::vector<Place> places;
        for (auto& [id, worker] : threads_) {
            std::span<const TimeRange> busy = worker.busy.touching(quiet);
            if (!busy.empty() && busy.back().end > quiet.end) busy = busy.first(busy.size() - 1);
            if (busy.empty() || &worker == main_ || !worker.flows.empty()) continue;
            const TimeRange work{std::max(quiet.start, busy.front().start), busy.back().end};
            if (!worker.isAutograd &&
                (2 * work.duration() < quiet.duration() || 4 * (quiet.end - work.end) > quiet.duration()))
                continue;
            extend(waited, work);
            places.push_back(cut(worker, work.end));
        }
        return waited ? std::optional(Pause{{*waited}, std::move(places)}) : std::nullopt;
    }

    /// A loader that is waited for again and again never rests, so it gives batches at its own pace.
    bool addLoaderWait(EventRef event, TimeRange quiet) {
        constexpr Picoseconds kRarely = 50;
        if (quiet.duration() < 10 * kSwitch || !waits_.waitsForBatch(event)) return false;
        const std::optional<Picoseconds> last = std::exchange(lastBatch_, quiet.end);
        cut(*main_, quiet.end);
        if (!last || (quiet.end - *last) / kRarely > quiet.duration()) return false;
        main_->pauses.push_back({.wait = {quiet}, .lastBatch = last});
        return true;
    }

    void linkLoader() {
        NodeId batch = kNone;
        for (const Pause& pause : main_->pauses) {
            if (!pause.lastBatch) continue;
            const NodeId before = std::exchange(
                batch,
                draft_.add(Role::Stretch, {*pause.lastBatch, pause.wait.range.end}, {main_->id, kNone}));
            draft_.graph.loaders[batch] = pause.wait.range.start;
            if (before != kNone && draft_.rangeOf(before).end == pause.lastBatch) {
                draft_.link(before, batch, Reason::Loader);
            } else {
                linkFrom(nodeBefore({main_, *pause.lastBatch}), {.to = batch, .reason = Reason::Loader});
            }
            draft_.link(batch, pause.resumed, Reason::Loader, 0, true);
        }
    }

    void addWaitIn(Thread& thread, std::optional<EventIndex> event, TimeRange quiet) {
        const Call call = event ? waits_.callOf({thread.id, *event}) : Call::Other;
        if (&thread == main_ && event && addLoaderWait({thread.id, *event}, quiet)) return;
        const bool mayBeForWorkers =
            &thread == main_ && quiet.duration() >= kSwitch && call != Call::Input && call < Call::Op;
        if (std::optional<Pause> pause = mayBeForWorkers ? waitForWorkers(quiet) : std::nullopt) {
            quiet.start = pause->wait.range.end;
            thread.pauses.push_back(std::move(*pause));
        }
        if (std::optional<Wait> wait = waits_.waitIn(thread.id, event, quiet))
            thread.pauses.push_back({std::move(*wait)});
    }

    void findPauses(Thread& thread) {
        Picoseconds idleSince = thread.extent.start;
        const auto work = [&](TimeRange range) {
            if (&thread == main_) return;
            if (idleSince < range.start || thread.busy.spans().empty() || thread.flows.contains(range.start))
                addWaking(thread, {idleSince, range.start});
            thread.busy.add(range);
            idleSince = range.end;
        };
        std::size_t visited = 0;
        const auto visit = [&](std::optional<EventIndex> event, TimeRange quiet) {
            draft_.query.task.poll(visited++);
            if (&thread != main_ && (!event || waits_.callOf({thread.id, *event}) == Call::Blocked)) return;
            work(quiet);
            addWaitIn(thread, event, quiet);
        };
        Picoseconds reached = thread.extent.start;
        for (const NodeId op : thread.ops) {
            const TimeRange range = draft_.rangeOf(op);
            tree_.forEachInnermost(thread.id, *thread.events, {reached, range.start}, visit);
            work(range);
            thread.pauses.push_back({.wait = {range}, .op = op});
            reached = range.end;
        }
        tree_.forEachInnermost(thread.id, *thread.events, {reached, thread.extent.end}, visit);
    }

    NodeId append(Thread& thread, NodeId node) {
        if (!thread.chain.empty()) draft_.link(thread.chain.back(), node, Reason::Handover);
        return thread.chain.emplace_back(node);
    }

    void addChain(Thread& thread) {
        if (thread.extent.duration() < 0) return;
        parallelSort(std::span(thread.cuts));
        auto next = thread.cuts.begin();
        // Returns the first stretch.
        const auto addStretches = [&](TimeRange range) {
            const std::size_t first = thread.chain.size();
            do {
                while (next != thread.cuts.end() && next->first <= range.start) ++next;
                const bool isCut = next != thread.cuts.end() && next->first <= range.end;
                const Picoseconds end = isCut ? next->first : std::max(range.start, range.end);
                append(thread, draft_.add(Role::Stretch, {range.start, end},
                                          {thread.id, isCut ? next->second : kNone}));
                range.start = end;
            } while (range.start < range.end);
            return thread.chain[first];
        };
        Pause* before = nullptr;
        const auto resume = [&](Picoseconds until) {
            const NodeId first =
                addStretches({before != nullptr ? before->wait.range.end : thread.extent.start, until});
            if (before == nullptr) return;
            before->resumed = first;
            for (const NodeId op : before->wait.ops)
                draft_.link(op, first, Reason::Sync, 0, before->wait.isInferred);
        };
        for (Pause& pause : thread.pauses) {
            // A worker's first stretch would have nothing to move with.
            if (before != nullptr || &thread == main_) resume(pause.wait.range.start);
            if (pause.op != kNone) append(thread, pause.op);
            before = &pause;
        }
        resume(thread.extent.end);
    }

    /// The last of the thread's chain that has ended by then, or kNone.
    NodeId nodeBefore(Place place) const {
        if (place.thread == nullptr) return kNone;
        const std::vector<NodeId>& chain = place.thread->chain;
        const auto after = std::ranges::upper_bound(chain, place.time, {},
                                                    [&](NodeId node) { return draft_.rangeOf(node).end; });
        return after != chain.begin() ? after[-1] : kNone;
    }

    void linkFrom(NodeId node, const ThreadLink& link) {
        if (node != kNone && link.to != kNone)
            draft_.link(node, link.to, link.reason, link.lag, link.isInferred);
    }

    Draft& draft_;
    const Trace& trace_ = draft_.trace;
    const EventTree& tree_ = draft_.query.derived<EventTree>();
    HostId host_;
    const BulkVector<ThreadLink>& links_;
    ThreadWaits waits_;

    std::map<LaneId, Thread> threads_;
    Thread* main_ = nullptr;
    std::optional<Picoseconds> lastBatch_;
};

}  // namespace

void linkThreads(Draft& draft, HostId host, std::span<const DeviceId> devices) {
    // A host that holds no device up cannot be on a path.
    if (!draft.threadLinks[host].empty() || draft.devices[devices.front()].isInline)
        ThreadLinker(draft, host, devices).run();
    draft.threadLinks[host] = BulkVector<ThreadLink>();
}

}  // namespace ridgeline::replay
