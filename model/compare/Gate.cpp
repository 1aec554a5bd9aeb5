#include "model/compare/Gate.h"

#include "model/base/Coverage.h"
#include "model/base/Units.h"
#include "model/compare/Headline.h"
#include "model/metrics/Steps.h"

namespace ridgeline {
namespace {

using Reason = std::optional<std::string>;

/// A capture's end cuts off the work of the last launches, which spoils a step or two and no more.
bool lostComparedTime(const RunMeans& run, const DeviceWindow& window) {
    const Device& device = run.query.trace.devices[window.device];
    const auto isLost = [&](TimeRange range) { return device.lostAnyOf(range); };
    const BulkVector<Step> steps = stepsIn(run.query.trace, window);
    if (steps.empty()) return std::ranges::any_of(window.ranges, isLost);
    std::int64_t cutOff = 0;
    for (const Step& step : steps) {
        TimeRange range = step.range;
        // With its wait, if the next is compared too.
        if (&step != &steps.back() && (&step + 1)->number == step.number + 1)
            range.end = std::max(range.end, (&step + 1)->range.start);
        if (!device.excerpted.empty()) range = step.range;
        if (!isLost(range)) continue;
        if (!device.cutOffAt || (range.start < *device.cutOffAt && isLost({range.start, *device.cutOffAt})))
            return true;
        ++cutOff;
    }
    return cutOff > 2 || 2 * cutOff > std::ssize(steps);
}

Reason lossIn(const RunMeans& run) {
    const std::vector<Note>& notes = run.query.trace.notes;
    auto loss =
        std::ranges::find_if(notes, [](const Note& note) { return note.losesData() && !note.isPlaced; });
    if (loss != notes.end()) return loss->message();
    loss = std::ranges::find_if(notes, &Note::losesData);
    if (loss == notes.end()) return std::nullopt;
    const auto lostTime = [&](const DeviceWindow& window) { return lostComparedTime(run, window); };
    return std::ranges::any_of(run.query.windows(), lostTime) ? Reason(loss->message()) : std::nullopt;
}

Reason faultOf(const RunMeans& run, const RunMeans& other, std::string_view name) {
    if (run.step.time <= 0 && run.allocatedPeak)
        return fmt::format("{} has memory and no times, and the limit is on time", name);
    if (run.step.time <= 0) return fmt::format("{} has no device time in the selection", name);
    if (const Reason loss = lossIn(run)) return fmt::format("a part of {} is lost. {}", name, *loss);
    const Selection& selection = run.query.selection;
    if (run.steps == 0 && selection.limitsTime() && (selection.range || !selection.iteration))
        return fmt::format("the selected time holds no whole step of {}", name);
    if (run.steps == 0 && other.steps > 0)
        return fmt::format("{} has no whole step, and the other run has", name);
    if (!run.query.trace.hasTrueTimes && other.query.trace.hasTrueTimes)
        return fmt::format("{} has only its steps' totals, and the other run a timeline", name);
    if (run.hasOnlyTotals() && !other.hasOnlyTotals())
        return fmt::format("{} has only its ops' totals, without idle time or overlap", name);
    if (hasNote(run.notes, "only_collectives") && !hasNote(other.notes, "only_collectives"))
        return fmt::format("{} has only collectives", name);
    return std::nullopt;
}

/// What is judged of one run, on each device.
class DeviceTimes {
public:
    DeviceTimes(const Comparison& comparison, const RunMeans& run)
        : run_(run), unfiltered_(run.query.unfiltered()), isSelected_(run.query.trace.ops.size()) {
        for (const OpPair& pair : comparison.pairs) {
            const OpMean* op = &run == &comparison.a ? pair.a : pair.b;
            if (op != nullptr) isSelected_[op->total.op] = comparison.isSelected(pair);
        }
        for (std::size_t index = 0; index < run.whole.windows.size(); ++index) {
            const double time = timeOn(index);
            mean += time / static_cast<double>(run.whole.windows.size());
            if (time <= slowest) continue;
            slowest = time;
            slowestDevice = run.query.trace.deviceLabel(run.whole.windows[index].device);
        }
    }

    double mean = 0;
    double slowest = 0;
    std::string slowestDevice;

private:
    double timeIn(const DeviceWindow& window) const {
        if (run_.query.selection.ops.empty() && !window.hasOnlyTotals())
            return static_cast<double>(window.duration());
        double time = 0;
        for (const OpTotal& total : sumOps(unfiltered_, {&window, 1}))
            time += isSelected_[total.op] ? static_cast<double>(total.self) : 0;
        return time;
    }

    double meanWithoutWaits(DeviceId device, std::span<const Step> steps) const {
        Coverage time;
        for (const Step& step : steps) time.add({step.range.start, step.range.end - step.wait.value_or(0)});
        const DeviceWindow window{device, time.spans()};
        const Picoseconds unseen = steps.front().isPartial && run_.query.selection.ops.empty()
                                       ? totalBudget(unfiltered_, {&window, 1})[Part::Unrecorded]
                                       : 0;
        return (timeIn(window) - static_cast<double>(unseen)) / static_cast<double>(steps.size());
    }

    /// A step that is left out, as partial or for lack of its wait, counts with what it is seen to take
    /// beyond the others.
    double timeOn(std::size_t index) const {
        const DeviceWindow& window = run_.whole.windows[index];
        if (run_.steps == 0) return timeIn(window);
        const BulkVector<Step>& steps = run_.whole.steps[index];
        const BulkVector<Step>& leftOut = run_.whole.leftOut[index];
        const double usual = leftOut.empty() ? 0 : meanWithoutWaits(window.device, steps);
        double beyond = 0;
        for (const Step& step : leftOut)
            beyond += std::max(0.0, meanWithoutWaits(window.device, {&step, 1}) - usual);
        return (timeIn(window) / static_cast<double>(steps.size())) +
               (beyond / static_cast<double>(steps.size() + leftOut.size()));
    }

    const RunMeans& run_;
    Query unfiltered_;
    IdVector<OpId, bool> isSelected_;
};

/// Times are whole picoseconds, so one more is rounding.
bool isOver(double before, double after, double limit) {
    return after > (before * (1 + (limit / 100))) + 1;
}

Reason excessOver(std::string_view what, double before, double after, double limit) {
    if (!isOver(before, after, limit)) return std::nullopt;
    return fmt::format("{} {} → {}{}", what, formatTime(std::llround(before)),
                       formatTime(std::llround(after)),
                       before > 0 ? fmt::format(", {:+.1f}%", 100 * ((after / before) - 1)) : "");
}

Reason regressionIn(const Comparison& comparison, double limit) {
    const OpFilter& filter = comparison.a.query.selection.ops;
    if (filter.empty() && isOver(static_cast<double>(comparison.a.step.time),
                                 static_cast<double>(comparison.b.step.time), limit))
        return headlineOf(comparison).text();
    // One stall in a server's baseline can outweigh all of its short steps.
    if (const std::optional<ServingStage> stage = comparison.a.query.selection.stage;
        stage && filter.empty()) {
        const auto median = [](const RunMeans& run) {
            return static_cast<double>(medianStep(run.query.trace, run.query.windows()).value_or(0));
        };
        if (Reason reason = excessOver(fmt::format("Median {} step", servingStageName(*stage)),
                                       median(comparison.a), median(comparison.b), limit))
            return reason;
    }
    const DeviceTimes a(comparison, comparison.a);
    const DeviceTimes b(comparison, comparison.b);
    const std::string what = filter.empty() ? "Step" : fmt::format("Ops of {}", filter.describe().text());
    if (Reason reason =
            excessOver(filter.empty() ? "With those left out, step" : what, a.mean, b.mean, limit))
        return reason;
    return excessOver(fmt::format("{} on the slowest device ({})", what, b.slowestDevice), a.slowest,
                      b.slowest, limit);
}

/// An inferred step may be a part of a marked one, such as a micro-batch.
bool hasOtherSteps(const Comparison& comparison) {
    if (hasNote(comparison.a.notes, "steps_inferred") == hasNote(comparison.b.notes, "steps_inferred"))
        return false;
    Picoseconds lead = 0;
    for (const OpPair& pair : comparison.pairs) {
        if (pair.a == nullptr) continue;
        const bool isAlike = pair.b != nullptr &&
                             comparison.b.runsPerStep(*pair.b) >= 0.75 * comparison.a.runsPerStep(*pair.a);
        lead += isAlike ? pair.a->self.time : -pair.a->self.time;
    }
    return lead < 0;
}

/// Without markers, a window or an inferred step may be shorter only because it holds less of the job.
bool holdsLessWork(const Comparison& comparison, double limit) {
    const auto isMarked = [](const RunMeans& run) {
        return run.steps > 0 && !hasNote(run.notes, "steps_inferred");
    };
    if (isMarked(comparison.a) && isMarked(comparison.b)) return false;
    double before = 0;
    double after = 0;
    double atSameCounts = 0;
    for (const OpPair& pair : comparison.pairs) {
        if (pair.a == nullptr || pair.b == nullptr || !comparison.isSelected(pair)) continue;
        const double runs = comparison.a.runsPerStep(*pair.a) / comparison.b.runsPerStep(*pair.b);
        before += static_cast<double>(pair.a->self.time);
        after += static_cast<double>(pair.b->self.time);
        atSameCounts += static_cast<double>(pair.b->self.time) * runs;
    }
    const bool lacksOps =
        std::ranges::any_of(comparison.pairs, [](const OpPair& pair) { return pair.b == nullptr; }) &&
        std::ranges::none_of(comparison.pairs, [](const OpPair& pair) { return pair.a == nullptr; });
    return (lacksOps || isOver(after, atSameCounts, 1)) && isOver(before, atSameCounts, limit);
}

Verdict judgeStage(const Comparison& comparison, double limit) {
    using enum Verdict::Outcome;
    if (const Reason fault = faultOf(comparison.a, comparison.b, "A")) return {Refused, *fault};
    if (const Reason fault = faultOf(comparison.b, comparison.a, "B")) return {Refused, *fault};
    if (const std::optional<Note> missing = comparison.missingDevices()) return {Refused, missing->message()};
    if (!comparison.a.query.selection.ops.empty() && comparison.selectedTimes().second <= 0)
        return {Refused, "no op of B passes the filter"};
    if (hasOtherSteps(comparison))
        return {Refused,
                "one run's steps are marked and the other's inferred, and they do not hold the same ops"};
    if (!comparison.a.query.selection.stage && !comparison.unsharedStages().empty())
        return {Refused, "the runs have no stage in common"};
    // A larger batch may explain a longer step, and a smaller one may hide a regression.
    const Reason regression = regressionIn(comparison, limit);
    if (regression ? comparison.batchRatio() > 1.05 : comparison.batchRatio() < 0.95)
        return {Refused,
                fmt::format("B's {} batches are {:.3g} times as large as A's",
                            servingStageName(*comparison.a.query.selection.stage), comparison.batchRatio())};
    if (regression) return {Regressed, *regression};
    if (comparison.hidesWaits() && comparison.a.query.selection.ops.empty())
        return {Refused,
                "one run waits between its steps, and the other has no two steps to show whether it does"};
    if (holdsLessWork(comparison, limit))
        return {Refused,
                "B's ops are slower but it holds fewer of them, and no step markers tell what to compare"};
    return {};
}

}  // namespace

Verdict judge(const Comparison& comparison, double limit) {
    using enum Verdict::Outcome;
    Verdict verdict = judgeStage(comparison, limit);
    for (const std::unique_ptr<Comparison>& other : comparison.otherStages()) {
        Verdict own = judgeStage(*other, limit);
        if (verdict.outcome == Passed || (verdict.outcome == Refused && own.outcome == Regressed))
            verdict = std::move(own);
    }
    return verdict;
}

}  // namespace ridgeline
