#include "model/metrics/Steps.h"

#include <algorithm>
#include <map>

#include "model/base/Coverage.h"
#include "model/base/Gather.h"
#include "model/base/Statistics.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Needs.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/Stragglers.h"

namespace ridgeline {
namespace {

std::vector<Picoseconds> wholeStepTimes(const Trace& trace, std::span<const DeviceWindow> windows,
                                        std::optional<ServingStage> stage = {}) {
    const auto isServing = [](const Step& step) { return step.batch.stage.has_value(); };
    std::vector<Picoseconds> times;
    for (const DeviceWindow& window : windows) {
        const Device& device = trace.devices[window.device];
        BulkVector<Step> steps = stepsIn(trace, window);
        // An inferred step lasts until the next begins, so the last has no true end.
        if (device.stepOrigin == StepOrigin::Inferred && steps.size() > 2 && !steps.back().wait)
            steps.pop_back();
        // A server's iterations without requests are no steps of its work.
        if (std::ranges::any_of(steps, isServing)) std::erase_if(steps, std::not_fn(isServing));
        for (const Step& step : steps) {
            if (!step.isPartial && (!stage || step.batch.stage == stage))
                times.push_back(step.range.duration());
        }
    }
    return times;
}

void addCommunication(const Query& query, std::vector<DeviceStep>& steps) {
    const auto& transfers = query.derived<Transfers>();
    const auto& barriers = query.derived<Barriers>();
    const IdVector<OpId, bool> ops = matchingOps(query.trace, query.selection.ops);
    parallelChunks(steps.size(), 1 << 10, [&](std::size_t first, std::size_t last) {
        query.task.throwIfCancelled();
        for (DeviceStep& each : std::span(steps).subspan(first, last - first)) {
            if (query.selection.ops.empty() && !transfers.devices[each.device].flights.empty())
                each.hidden = hiddenIn(transfers.devices[each.device], each.step.range);
            Lateness lateness;
            lateness.add(transfers, each.device, each.step.range, ops);
            if (query.selection.ops.empty()) lateness.add(barriers, each.device, each.step.range);
            if (lateness.executions > 0)
                std::tie(each.waiting, each.othersWaited) =
                    std::pair(lateness.waiting, lateness.othersWaited);
        }
    });
}

std::vector<DeviceStep> slowestOf(const std::vector<DeviceStep>& steps) {
    constexpr std::size_t kMostBars = 4096;
    std::vector<DeviceStep> slowest;
    const auto duration = [](const DeviceStep& each) { return each.step.range.duration(); };
    for (const DeviceStep& each : steps) {
        if (slowest.empty() || slowest.back().step.number != each.step.number) slowest.push_back(each);
        if (duration(each) > duration(slowest.back())) slowest.back() = each;
    }
    const std::size_t perBar = (slowest.size() / kMostBars) + 1;
    std::vector<DeviceStep> bars;
    for (std::size_t first = 0; first < slowest.size(); first += perBar)
        bars.push_back(std::ranges::max(topOf(std::span(slowest).subspan(first), perBar), {}, duration));
    return bars;
}

}  // namespace

BulkVector<Step> stepsIn(const Trace& trace, const DeviceWindow& window) {
    const Coverage selected = Coverage::of(window.ranges);
    const std::vector<Step>& steps = trace.devices[window.device].steps;
    return gatherEach<Step>(steps.size(), [&](std::size_t index, const auto& add) {
        const TimeRange range = steps[index].range;
        if (selected.within(range) == range.duration() &&
            !selected.touching({range.start, range.end + 1}).empty())
            add(steps[index]);
    });
}

std::optional<Picoseconds> medianStep(const Trace& trace, std::span<const DeviceWindow> windows) {
    return medianOf(wholeStepTimes(trace, windows));
}

std::vector<StageTimes> stageTimesIn(const Trace& trace, std::span<const DeviceWindow> windows) {
    std::vector<StageTimes> all;
    for (const ServingStage stage : stagesIn(trace)) {
        StageTimes times{stage};
        std::vector<Picoseconds> lengths;
        std::vector<Picoseconds> perToken;
        double tokens = 0;
        for (const DeviceWindow& window : windows) {
            const std::size_t before = lengths.size();
            for (const Step& step : stepsIn(trace, window)) {
                if (step.isPartial || step.batch.stage != stage) continue;
                times.time += lengths.emplace_back(step.range.duration());
                times.requests += step.batch.requests;
                tokens += step.batch.tokens;
                if (step.batch.tokens > 0) perToken.push_back(step.range.duration() / step.batch.tokens);
            }
            times.steps = std::max(times.steps, static_cast<std::int64_t>(lengths.size() - before));
        }
        if (lengths.empty()) continue;
        const auto count = static_cast<double>(lengths.size());
        times.requests /= count;
        if (perToken.size() == lengths.size())
            std::tie(times.tokens, times.perToken) = std::pair(tokens / count, medianOf(perToken));
        times.median = *medianOf(std::move(lengths));
        all.push_back(times);
    }
    return all;
}

void noteInferredSteps(const Trace& trace, std::span<const DeviceWindow> windows, std::vector<Note>& notes) {
    const auto isInferred = [&](const DeviceWindow& window) {
        return trace.devices[window.device].stepOrigin == StepOrigin::Inferred;
    };
    if (const std::size_t count = windows.empty() ? 1 : trace.devices[windows.front().device].microBatches;
        count > 1)
        notes.push_back(
            Note("micro_batches",
                 msg("Gradients are accumulated, so a step is {0} micro-batches and their update.", count)));
    if (std::ranges::none_of(windows, isInferred)) return;
    notes.push_back(Note(
        "steps_inferred",
        !trace.rangeLibrary.empty()
            ? msg("The capture has no step markers, so steps are inferred from the kernels that repeat. To "
                  "be sure, give each a range of {0}, named like \"step 3\".",
                  trace.rangeLibrary)
            : msg("The device has no step markers, so steps are inferred from what repeats: the main "
                  "program, or the optimizer's update. To be sure, mark each step for the profiler.")));
}

StepTimes stepTimesOf(const Query& query, bool onlySlowest) {
    const Trace& trace = query.trace;
    Selection selection = query.selection;
    if (query.options.forWindow) selection.steps.clear();
    selection.iteration.reset();  // no step lies within one
    const std::vector<DeviceWindow> windows = selectedWindows(trace, selection);
    StepTimes result{.stages = stageTimesIn(trace, windows)};
    if (result.stages.size() < 2) result.whole = wholeStepTimes(trace, windows);
    std::vector<DeviceStep>& steps = result.steps;
    for (const DeviceWindow& window : windows) {
        for (const Step& step : stepsIn(trace, window)) steps.push_back({step, window.device});
    }
    std::ranges::stable_sort(steps, {}, [](const DeviceStep& each) { return each.step.number; });
    if (onlySlowest) steps = slowestOf(steps);
    std::vector<DeviceWindow> stepWindows;
    stepWindows.reserve(steps.size());
    for (const DeviceStep& each : steps) stepWindows.push_back({each.device, {each.step.range}});
    const std::vector<Budget> budgets = budgetsOf(query, stepWindows);
    // A step is held against those of its own stage.
    std::map<std::optional<ServingStage>, std::pair<Picoseconds, Picoseconds>> norms;
    const auto addNorm = [&](std::optional<ServingStage> stage, const std::vector<Picoseconds>& times) {
        const Picoseconds median = medianOf(times).value_or(0);
        norms[stage] = {median, std::max(5 * spreadOf(times).value_or(0), median / 50)};
    };
    if (result.stages.empty()) addNorm({}, result.whole);
    for (const StageTimes& each : result.stages)
        addNorm(each.stage, wholeStepTimes(trace, windows, each.stage));
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index].step;
        const auto [median, usual] = norms[step.batch.stage];
        const Device& device = trace.devices[steps[index].device];
        // A last step that runs to no next one lacks the wait that the others have.
        const bool mayBeShort = device.stepOrigin != StepOrigin::DeviceLane &&
                                step.number == device.steps.back().number && step.range.duration() < median;
        steps[index].budget = budgets[index];
        steps[index].isOutlier =
            !step.isPartial && !mayBeShort && median > 0 && std::abs(step.range.duration() - median) > usual;
    }
    if (!onlySlowest) addCommunication(query, steps);

    noteInferredSteps(trace, windows, result.notes);
    if (query.selection.iteration)
        result.notes.push_back(
            Note("whole_steps", msg("Steps are shown whole, although one loop iteration is selected.")));
    if ((trace.hasTimeline() || trace.summaries) &&
        std::ranges::all_of(trace.devices, [](const Device& device) { return device.steps.empty(); })) {
        result.notes.push_back(Note("no_steps", lackOf(trace, Need::Steps)).as(Level::Info));
    }
    return result;
}

}  // namespace ridgeline
