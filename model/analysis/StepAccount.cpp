#include "model/analysis/StepAccount.h"

#include <algorithm>
#include <climits>

#include "model/analysis/Steps.h"
#include "model/base/Coverage.h"
#include "model/base/Text.h"
#include "model/trace/OpSweep.h"

namespace ridgeline {
namespace {

using TimeByOp = IdVector<OpId, double>;

/// Gives each instant to the ops that come first in the budget's precedence, as they arrive in order of
/// start.
class OwnTimeSweep {
public:
    OwnTimeSweep(Picoseconds start, TimeByOp& times) : cursor_(start), times_(times) {}

    void add(TimeRange event, OpId op, int place) {
        advanceTo(event.start);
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

TimeByOp ownTimesIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    IdVector<OpId, std::uint8_t> places;
    for (const Op& op : trace.ops) places.add(static_cast<std::uint8_t>(precedenceOf(op)));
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
        for (const UntimedRuns& runs : trace.devices[window.device].untimed)
            times[runs.op] += static_cast<double>(runs.self);
    }
    return times;
}

/// A device that waits for its next step's input does so between the steps that its lane shows.
std::vector<TimeRange> withGapsBetween(const std::vector<Step>& steps) {
    Coverage time;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const bool isFollowed =
            index + 1 < steps.size() && steps[index + 1].number == steps[index].number + 1;
        time.add({steps[index].range.start,
                  std::max(steps[index].range.end,
                           isFollowed ? steps[index + 1].range.start : steps[index].range.end)});
    }
    return time.spans();
}

}  // namespace

StepAccount::StepAccount(const Query& query) {
    const std::vector<DeviceWindow> selected = selectedWindows(query.trace, query.selection);
    std::vector<std::string> stepless;
    for (const DeviceWindow& window : selected) {
        std::vector<Step> whole = wholeStepsIn(query, window);
        if (whole.empty()) stepless.push_back(query.trace.deviceLabel(window.device));
        if (whole.empty()) continue;
        windows.push_back({window.device, withGapsBetween(whole)});
        units += std::ssize(whole);
        steps.push_back(std::move(whole));
    }
    noteInferredSteps(query.trace, windows, notes);
    if (windows.empty()) {
        windows = selected;
        units = std::ssize(selected);
    } else if (!stepless.empty()) {
        notes.push_back(Note::info("stepless_devices",
                                   "These devices have no whole step, and are left out: {0}.",
                                   listBriefly(stepless)));
    }
    for (const Budget& each : budgetsOf(query, windows)) budget.add(each);
    for (const std::vector<DeviceWindow>& alike : byHardware(query, windows)) {
        const TimeByOp own = ownTimesIn(query, alike);
        for (const OpTotal& total : sumOps(query, alike)) {
            const Op& op = query.trace.ops[total.op];
            OpShare& share = ops.emplace_back(
                OpShare{total, fitToRoof(query.costOf(op), total, query.peaksOf(alike.front().device)),
                        alike.front().device, own[total.op]});
            // The costs are of whole runs, some of which may reach beyond the windows.
            if (op.kind == Kind::Compute && belongsOnRoofline(op) && share.fit.idealSeconds &&
                total.unclipped > 0)
                share.ideal = *share.fit.idealSeconds * static_cast<double>(kSecond) *
                              static_cast<double>(total.total) / static_cast<double>(total.unclipped);
        }
    }
}

std::string StepAccount::describe() const {
    const std::string devices = fmt::format("{} device{}", windows.size(), windows.size() == 1 ? "" : "s");
    if (steps.empty()) return "no whole step, so all the selected time of " + devices;
    const auto most = std::ssize(*std::ranges::max_element(steps, {}, &std::vector<Step>::size));
    return fmt::format("{} step{} on {}", formatCount(most), most == 1 ? "" : "s", devices);
}

}  // namespace ridgeline
