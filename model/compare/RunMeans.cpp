#include "model/compare/RunMeans.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "model/base/Message.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// Enough to tell the noise, while a long capture of many ops still fits in memory.
constexpr std::size_t kMostSamples = 48;

StepWindows windowsByNumber(const WholeSteps& whole) {
    StepWindows byNumber;
    for (std::size_t index = 0; index < whole.steps.size(); ++index) {
        for (const Step& step : whole.steps[index])
            byNumber[step.number].push_back({whole.windows[index].device, {step.range}});
    }
    return byNumber;
}

/// Empty if a summary has not kept that step.
std::vector<OpTotal> selfTimesIn(const Query& query, std::int64_t number,
                                 std::span<const DeviceWindow> step) {
    if (!query.trace.summaries) return sumOps(query, step);
    std::vector<OpTotal> totals;
    if (const auto times = query.trace.summaries->selfTimesInStep(number, step)) {
        for (const OpId op : times->ids()) totals.push_back({.op = op, .self = (*times)[op]});
    }
    return totals;
}

void addSample(RunMeans& run, const Query& unfiltered, const IdVector<OpId, OpMean*>& ops,
               std::int64_t number, std::span<const DeviceWindow> step) {
    const auto devices = static_cast<double>(step.size());
    const auto record = [&](Mean& mean, Picoseconds time) {
        mean.samples.resize(run.sampledSteps);
        mean.samples.push_back(static_cast<double>(time) / devices);
    };
    const Budget budget = totalBudget(unfiltered, step);
    const std::vector<OpTotal> totals = selfTimesIn(unfiltered, number, step);
    if (totals.empty() && unfiltered.trace.summaries) return;
    for (const OpTotal& total : totals) {
        if (ops[total.op] != nullptr) record(ops[total.op]->self, total.self);
    }
    record(run.step, budget.total());
    record(run.idle, budget[Part::Idle]);
    record(run.unrecorded, budget[Part::Unrecorded]);
    record(run.overlap, budget.total() - budget[Part::Idle] - budget[Part::Unrecorded] - selfTimeOf(totals));
    ++run.sampledSteps;
}

double varianceOfMean(const Mean& mean, std::size_t steps) {
    const auto count = static_cast<double>(steps);
    const double average = std::accumulate(mean.samples.begin(), mean.samples.end(), 0.0) / count;
    double squares = static_cast<double>(steps - mean.samples.size()) * average * average;
    for (const double sample : mean.samples) squares += (sample - average) * (sample - average);
    return squares / (count - 1) / count;
}

}  // namespace

void Mean::add(const Mean& other) {
    time += other.time;
    samples.resize(std::max(samples.size(), other.samples.size()));
    std::ranges::transform(other.samples, samples, samples.begin(), std::plus());
}

RunMeans::RunMeans(const Query& of, Waits waits) : query(of), whole(of, waits), notes(of.trace.notes) {
    query.assumptions.noteCosts(query.trace, notes);

    const StepWindows byNumber = windowsByNumber(whole);
    const std::vector<DeviceWindow>& windows = whole.windows;
    units = whole.units;
    steps = std::ssize(byNumber);
    std::ranges::copy(whole.notes, std::back_inserter(notes));
    basis = steps > 0 ? whole.describeSteps()
                      : msg("{0} of {1}",
                            query.selection.limitsTime() ? lit("the selected time") : lit("the whole window"),
                            whole.describeDevices());
    plannedPeak = plannedPeakOf(query);
    if (const std::vector<HeapPeak> peaks = heapPeaksOf(query);
        !peaks.empty() && !peaks.front().allocator->isOnHost)
        allocatedPeak = peaks.front().state.inUse();
    if (units == 0) return;
    const Query unfiltered = query.unfiltered();
    budget = totalBudget(unfiltered, windows);

    // Each mean takes up the remainders of those before it, so that rounding loses nothing.
    Picoseconds reached = 0;
    const auto meanOf = [&](Picoseconds total) {
        const Picoseconds before = std::exchange(reached, reached + total);
        return Mean{(reached / units) - (before / units)};
    };
    idle = meanOf(budget[Part::Idle]);
    unrecorded = meanOf(budget[Part::Unrecorded]);
    for (const OpTotal& total : sumOps(unfiltered, windows))
        ops.push_back({total, meanOf(total.self), std::numeric_limits<Picoseconds>::max()});
    overlap = meanOf(budget.total() - reached);
    step = {budget.total() / units};

    IdVector<OpId, OpMean*> byId(query.trace.ops.size(), nullptr);
    for (OpMean& op : ops) byId[op.total.op] = &op;
    for (Picoseconds place = 0; const OpId op : orderOfOps(query, windows.front())) {
        if (byId[op] != nullptr) byId[op]->firstStart = place++;
    }
    for (const auto& [number, stepWindows] : sampledStepsOf(whole))
        addSample(*this, unfiltered, byId, number, stepWindows);
}

std::optional<double> noiseBetween(const Mean& a, std::size_t stepsA, const Mean& b, std::size_t stepsB) {
    if (stepsA < 2 || stepsB < 2) return std::nullopt;
    const double varianceA = varianceOfMean(a, stepsA);
    const double varianceB = varianceOfMean(b, stepsB);
    const double variance = varianceA + varianceB;
    if (variance <= 0) return 0;
    const double freedom = variance * variance /
                           ((varianceA * varianceA / static_cast<double>(stepsA - 1)) +
                            (varianceB * varianceB / static_cast<double>(stepsB - 1)));
    // Student's t for 1 to 8 degrees of freedom; beyond them the formula is within 1%.
    constexpr std::array kQuantiles{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    const auto whole = static_cast<std::size_t>(std::max(1.0, freedom + 1e-9));
    return (whole <= kQuantiles.size() ? kQuantiles.at(whole - 1) : 1.96 + (2.7 / freedom)) *
           std::sqrt(variance);
}

StepWindows sampledStepsOf(const WholeSteps& whole) {
    StepWindows steps = windowsByNumber(whole);
    const std::size_t stride = (steps.size() + kMostSamples - 1) / kMostSamples;
    // By number, so that hosts that are summarized apart keep the same ones.
    StepWindows sampled = steps;
    std::erase_if(sampled,
                  [&](const auto& step) { return step.first % static_cast<std::int64_t>(stride) != 0; });
    if (2 * stride * sampled.size() >= steps.size() && sampled.size() <= 2 * kMostSamples) return sampled;
    std::size_t place = 0;
    std::erase_if(steps, [&](const auto&) { return place++ % stride != 0; });
    return steps;
}

std::vector<OpId> orderOfOps(const Query& query, const DeviceWindow& window) {
    const Device& device = query.trace.devices[window.device];
    if (query.trace.summaries) return query.trace.summaries->orderOfOps(device.host);
    std::vector<OpId> order;
    IdVector<OpId, bool> seen(query.trace.ops.size());
    for (const TimeRange range : window.ranges) {
        sweepOps(query.trace, device, range, query.task, [&](TimeRange, OpId op) {
            if (!seen[op]) order.push_back(op);
            seen[op] = true;
        });
    }
    return order;
}

}  // namespace ridgeline
