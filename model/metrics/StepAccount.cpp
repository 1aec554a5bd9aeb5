#include "model/metrics/StepAccount.h"

#include <algorithm>
#include <climits>

#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

using TimeByOp = IdVector<OpId, double>;

/// Gives each instant to the ops that come first in the budget's precedence, as they arrive in order of
/// start.
class OwnTimeSweep {
public:
    OwnTimeSweep(Picoseconds start, TimeByOp& times) : cursor_(start), times_(times) {}

    void add(TimeRange event, OpId op, int place) {
        // Mostly one op follows another, perhaps within loops that yield to them all.
        if (!running_.empty() && running_.back().end <= event.start && cursor_ < running_.back().end &&
            std::all_of(
                running_.begin(), running_.end() - 1,
                [&](const Running& outer) {
                    return outer.place > running_.back().place && outer.end > running_.back().end;
                })) {
            times_[running_.back().op] += static_cast<double>(running_.back().end - cursor_);
            cursor_ = running_.back().end;
            running_.pop_back();
        }
        if (running_.size() == 1 && running_.front().end > event.start && cursor_ < event.start)
            times_[running_.front().op] +=
                static_cast<double>(event.start - std::exchange(cursor_, event.start));
        if (cursor_ < event.start) advanceTo(event.start);
        if (event.end > cursor_) running_.push_back({event.end, op, place});
    }

    void advanceTo(Picoseconds time) {
        while (cursor_ < time && !running_.empty()) {
            Picoseconds until = time;
            int best = INT_MAX;
            for (const Running& each : running_) {
                until = std::min(until, each.end);
                best = std::min(best, each.place);
            }
            const double share = static_cast<double>(until - cursor_) /
                                 static_cast<double>(std::ranges::count(running_, best, &Running::place));
            for (const Running& each : running_) times_[each.op] += each.place == best ? share : 0;
            cursor_ = until;
            std::erase_if(running_, [until](const Running& each) { return each.end <= until; });
        }
        cursor_ = std::max(cursor_, time);
    }

private:
    struct Running {
        Picoseconds end = 0;
        OpId op{};
        int place = 0;
    };

    Picoseconds cursor_;
    TimeByOp& times_;
    std::vector<Running> running_;
};

/// A loop's span may cover time that the profiler lost, which the budget does not give it.
void leaveOutUnrecorded(const Trace& trace, const Budget& budget, std::vector<OpShare>& ops) {
    double loops = 0;
    auto theirs = static_cast<double>(budget[Part::Other]);
    for (const OpShare& share : ops) {
        const Op& op = trace.ops[share.total.op];
        if (op.kind != Kind::Other) continue;
        if (op.role == OpRole::Container) {
            loops += share.own;
        } else {
            theirs -= share.own;
        }
    }
    for (OpShare& share : ops) {
        const Op& op = trace.ops[share.total.op];
        if (op.kind == Kind::Other && op.role == OpRole::Container && loops > 0)
            share.own *= std::clamp(theirs / loops, 0.0, 1.0);
    }
}

OpShare shareOf(const Query& query, const OpTotal& total, DeviceId device, double own) {
    const Op& op = query.trace.ops[total.op];
    OpShare share{total, fitToRoof(query.costOf(op), total, query.peaksOf(device)), device, own};
    // The costs are of whole executions, some of which may reach beyond the windows.
    if (op.kind == Kind::Compute && belongsOnRoofline(op) && share.fit.idealSeconds && total.unclipped > 0)
        share.ideal = *share.fit.idealSeconds * static_cast<double>(kSecond) *
                      static_cast<double>(total.total) / static_cast<double>(total.unclipped);
    return share;
}

}  // namespace

TimeByOp ownTimesIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    if (trace.summaries) return trace.summaries->opsIn(windows, query.task)->own;
    const IdVector<OpId, std::uint8_t> places = trace.ops.mapped([&](const Op& op) {
        return static_cast<std::uint8_t>((2 * precedenceOf(op)) + (query.selection.ops.matches(op) ? 0 : 1));
    });
    const std::vector<WindowSlice> slices = slicesOf(trace, windows);
    PerThread<TimeByOp> perThread;
    parallelFor(slices.size(), [&](std::size_t index) {
        query.task.throwIfCancelled();
        const TimeRange range = slices[index].range;
        OwnTimeSweep sweep(range.start, perThread.local(trace.ops.size()));
        sweepOps(trace, trace.devices[windows[slices[index].window].device], range, query.task,
                 [&](TimeRange event, OpId op) { sweep.add(event, op, places[op]); });
        sweep.advanceTo(range.end);
    });
    TimeByOp times(trace.ops.size());
    for (const TimeByOp& own : perThread.all())
        std::ranges::transform(own, times, times.begin(), std::plus());
    for (const DeviceWindow& window : windows) {
        if (!window.hasOnlyTotals()) continue;
        for (const UntimedExecutions& executions : trace.devices[window.device].untimed)
            times[executions.op] += static_cast<double>(executions.self);
    }
    return times;
}

StepAccount::StepAccount(const Query& query) : WholeSteps(query), budget(totalBudget(query, windows)) {
    for (const std::vector<DeviceWindow>& alike : byHardware(query, windows)) {
        const TimeByOp own = ownTimesIn(query, alike);
        std::vector<OpShare> shares = parallelMap(sumOps(query, alike), [&](const OpTotal& total) {
            return shareOf(query, total, alike.front().device, own[total.op]);
        });
        shares.insert(shares.begin(), ops.begin(), ops.end());
        ops = std::move(shares);
    }
    if (budget[Part::Unrecorded] > 0) leaveOutUnrecorded(query.trace, budget, ops);
}

}  // namespace ridgeline
