#include "model/formats/pytorch/Steps.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "model/base/ParallelSort.h"
#include "model/base/Text.h"
#include "model/ingest/Accumulation.h"
#include "model/ingest/Steps.h"

namespace ridgeline::pytorch {
namespace {

/// An optimizer may update each parameter as soon as it has its gradient.
bool liesInBackward(const json::Thread& thread, EventIndex event, const Calls& calls) {
    while (event != json::kNoEvent && calls.roleOf(thread.events.type(event)) != Call::Backward)
        event = thread.parents[event];
    return event != json::kNoEvent;
}

/// The last in a step's name, or -1.
std::int64_t numberIn(std::string_view name) {
    name = name.substr(0, name.find_last_of("0123456789") + 1);
    return std::max<std::int64_t>(-1,
                                  parseInteger(name.substr(withoutTrailingDigits(name).size())).value_or(-1));
}

/// Of the calls that do a model's work.
std::optional<TimeRange> spanOfWork(const json::TraceFile& file, const Calls& calls) {
    const std::vector<json::Stretch> stretches = file.stretches();
    const auto spanOf = [&](std::size_t index, std::size_t) {
        const Events& events = file.threads[stretches[index].thread].events;
        std::optional<TimeRange> span;
        for (EventIndex event = stretches[index].first; event < stretches[index].last; ++event) {
            const Call call = calls.roleOf(events.type(event));
            if (call == Call::Operator || call == Call::Runtime || call == Call::Backward)
                extend(span, events.range(event));
        }
        return span;
    };
    std::optional<TimeRange> whole;
    for (const std::optional<TimeRange> span : resultsOfChunks(stretches.size(), 1, spanOf)) {
        if (span) extend(whole, *span);
    }
    return whole;
}

struct Marks {
    std::vector<Step> profiled;
    std::vector<Step> served;
    std::vector<TimeRange> updates;
    BulkVector<Picoseconds> backward;                 ///< when each node began
    std::map<std::uint64_t, Picoseconds> lastOfFile;  ///< the start of its last iteration
    std::optional<TimeRange> span;

    Marks(const json::TraceFile& file, const Calls& calls) : span(spanOfWork(file, calls)) {
        IdVector<TypeId, bool> isUpdate;
        for (const json::Variant& variant : file.variants.all())
            isUpdate.add(variant.name.starts_with("Optimizer.step#") &&
                         !variant.category.starts_with("gpu_"));
        const auto findMarks = [&](json::Place place, TypeId type, const auto& found) {
            if (isUpdate[type] || calls.roleOf(type) == Call::Step || calls.roleOf(type) == Call::Marker)
                found(place);
        };
        for (const auto [index, event] : file.gatherEvents<json::Place>(findMarks)) {
            const json::Thread& thread = file.threads[index];
            const TypeId type = thread.events.type(event);
            if (isUpdate[type] && !liesInBackward(thread, event, calls))
                updates.push_back(thread.events.range(event));
            add(calls.roleOf(type), file.variants[type].name, thread.events.range(event),
                thread.events.location(event) >> json::kOffsetBits);
        }
        backward = file.gatherEvents<Picoseconds>([&](json::Place place, TypeId type, const auto& found) {
            if (calls.roleOf(type) == Call::Backward) found(file.rangeAt(place).start);
        });
        for (std::vector<Step>* steps : {&profiled, &served})
            std::ranges::sort(*steps, {},
                              [](const Step& step) { return std::pair(step.range.start, -step.range.end); });
        std::ranges::sort(updates, {}, &TimeRange::start);
        parallelSort(std::span(backward));
    }

    void add(Call call, std::string_view name, TimeRange range, std::uint64_t fileNumber) {
        if (call == Call::Step) profiled.push_back({numberIn(name), range});
        if (const std::optional<Batch> batch = call == Call::Marker ? batchMarkedBy(name) : std::nullopt) {
            served.push_back({.range = range, .batch = *batch});
            Picoseconds& last = lastOfFile.try_emplace(fileNumber, range.start).first->second;
            last = std::max(last, range.start);
        }
    }

    std::ptrdiff_t nodesIn(TimeRange range) const {
        return std::ranges::lower_bound(backward, range.end) -
               std::ranges::lower_bound(backward, range.start);
    }
};

/// An iteration may be marked twice, by the server and by a patch of it. The outer mark counts.
std::vector<Step> iterationsAmong(const Marks& marks) {
    std::vector<Step> steps;
    for (const Step& mark : marks.served) {
        if (steps.empty() || mark.range.start >= steps.back().range.end)
            steps.push_back({.number = std::ssize(steps), .range = mark.range, .batch = mark.batch});
    }
    for (std::size_t next = 1; next < steps.size(); ++next) {
        Step& step = steps[next - 1];
        // Where the same process trains between iterations, nothing tells where the one before ends.
        step.isPartial = marks.nodesIn({step.range.end, steps[next].range.start}) > 0;
        const auto isInIt = [&](Picoseconds start) { return step.range.contains(start); };
        if (step.isPartial || std::ranges::any_of(marks.lastOfFile | std::views::values, isInIt))
            step.wait = 0;
    }
    if (Step& last = steps.back(); marks.span)
        last.isPartial = marks.nodesIn({last.range.end, std::max(last.range.end, marks.span->end)}) > 0;
    return steps;
}

/// Several optimizers in a row make one update.
std::vector<Step> stepsBetweenUpdates(const Marks& marks) {
    std::vector<Step> steps;
    Picoseconds start = marks.span.value_or(TimeRange()).start;
    for (const TimeRange update : marks.updates) {
        if (update.end <= start) continue;
        if (marks.nodesIn({start, update.end}) > 0) {
            steps.push_back({std::ssize(steps), {start, update.end}});
        } else if (!steps.empty()) {
            steps.back().range.end = update.end;
        }
        start = update.end;
    }
    if (steps.size() < 2) return {};
    steps.front().isPartial = marks.nodesIn(steps[0].range) < marks.nodesIn(steps[1].range);
    if (marks.span && marks.nodesIn({start, std::max(start, marks.span->end)}) > 0)
        steps.push_back({std::ssize(steps), {start, marks.span->end}, true});
    return steps;
}

}  // namespace

StepMarkers::StepMarkers(const json::TraceFile& file, const Calls& calls) {
    Marks marks(file, calls);
    if (!marks.served.empty()) {
        steps = iterationsAmong(marks);
    } else if (marks.profiled.empty()) {
        steps = stepsBetweenUpdates(marks);
        origin = StepOrigin::Inferred;
    } else {
        steps = std::move(marks.profiled);
        // A step may be marked on two threads.
        const auto repeats = std::ranges::unique(steps, [](const Step& a, const Step& b) {
            return a.number == b.number && (a.number >= 0 || b.range.start < a.range.end);
        });
        steps.erase(repeats.begin(), repeats.end());
        std::set<std::int64_t> numbers{-1};
        hasJobsNumbers =
            std::ranges::all_of(steps, [&](const Step& step) { return numbers.insert(step.number).second; });
        for (std::size_t index = 0; !hasJobsNumbers && index < steps.size(); ++index)
            steps[index].number = static_cast<std::int64_t>(index);
        // The profiler is often stepped after each micro-batch.
        if (std::all_of(steps.begin(), steps.end() - 1,
                        [&](const Step& step) { return marks.nodesIn(step.range) > 0; }))
            microBatches = joinMicroBatches(steps, marks.updates);
    }
}

void StepFinder::add(Picoseconds launchedAt, TimeRange work) {
    add(stepAt(markers_->steps, launchedAt), work);
}

void StepFinder::add(const Step* marker, TimeRange work) {
    if (marker != nullptr) extend(work_[marker - markers_->steps.data()], work);
}

void StepFinder::giveTo(Device& device) const {
    for (std::size_t index = 0; index < work_.size(); ++index) {
        if (!work_[index]) continue;
        Step& step = device.steps.emplace_back(markers_->steps[index]);
        step.range = {work_[index]->start, std::max(work_[index]->end, step.range.end)};
        device.stepOrigin = markers_->origin;
        device.microBatches = markers_->microBatches;
        device.hasJobsStepNumbers = markers_->hasJobsNumbers;
    }
}

}  // namespace ridgeline::pytorch
