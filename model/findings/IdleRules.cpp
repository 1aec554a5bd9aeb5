#include <algorithm>
#include <numeric>
#include <set>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/findings/Patterns.h"
#include "model/findings/Review.h"
#include "model/metrics/Blame.h"
#include "model/metrics/EventList.h"
#include "model/metrics/Ranking.h"

// Time in which the device waits for its host.
namespace ridgeline::findings {
namespace {

constexpr double kNotableIdle = 0.05;

double idleLeft(const Review& review) {
    return static_cast<double>(std::accumulate(review.idle.begin(), review.idle.end(), Picoseconds{0}));
}

std::vector<Clue> longestGaps(const Review& review, Cause cause) {
    const auto place = static_cast<std::size_t>(cause);
    std::vector<ExplainedGap> gaps = review.gaps.longest;
    rankBy(gaps, [place](const ExplainedGap& gap) { return gap.times.at(place); });
    std::vector<Clue> evidence;
    for (const ExplainedGap& each : gaps | std::views::take(3)) {
        if (each.times.at(place) == 0) break;
        const std::string length = formatTime(each.gap.range.duration());
        Message detail = msg("on {0} at {1}", review.query.trace.deviceLabel(each.gap.device),
                             formatQuantity(static_cast<double>(each.gap.range.start), Unit::Instant));
        if (const std::string own = formatTime(each.times.at(place)); own != length)
            detail = msg("{0}, {1} of it for this cause", detail, own);
        if (each.cause() == place && !each.hostEvent.empty())
            detail = msg("{0}, with the host in {1}", detail, elideName(each.hostEvent, 60));
        evidence.push_back({msg("Gap of {0}", length), detail, subjectOf(each.gap)});
    }
    return evidence;
}

Message fewerLaunches(const JobFacts& job) {
    const bool isTorchOnGpu = job.isPyTorch && job.onGpu;
    return advise(
        {{job.isJax && job.runsSeveralPrograms, lit("Put the whole step in one jax.jit.")},
         {job.isJax && !job.serves, lit("Run several steps in one call, with lax.scan.")},
         {job.isXla && job.onGpu && !job.replaysGraphs,
          lit("Let XLA replay its kernels as a graph (xla_gpu_enable_command_buffer).")},
         {job.isTensorFlow && !job.isXla, lit("Compile the step with tf.function(jit_compile=True), and run "
                                              "several in one call (steps_per_execution).")},
         {isTorchOnGpu && !job.replaysGraphs && !job.serves,
          lit("Replay the step as CUDA graphs, as torch.compile(mode=\"reduce-overhead\") does.")},
         {isTorchOnGpu && !job.replaysGraphs && job.serves,
          lit("Let the server replay CUDA graphs for this batch size: do not enforce eager mode.")},
         {job.isPyTorch && !job.onNpu && !job.usesTorchCompile && (job.replaysGraphs || !job.onGpu),
          lit("Fuse neighbouring ops with torch.compile.")},
         {isTorchOnGpu && job.replaysGraphs, lit("Bring into the graphs what is still launched op by op, and "
                                                 "use kernels that do several ops at once.")},
         {job.isPyTorch && !job.onNpu && job.hasUnfusedOptimizer, lit("Use a fused optimizer (fused=True).")},
         {job.onNpu && !job.replaysGraphs,
          lit("Use graph mode (torchair), torch_npu's fused ops, or TASK_QUEUE_ENABLE=2.")},
         {!job.serves, lit("A larger batch gives each op more work.")},
         {job.serves, lit("More requests in a batch give each op more work.")}});
}

constexpr const char* kStacksSlowTheHost =
    lit("Recording Python stacks slows the host, so check against a capture without them.");

Finding describeOtherHostWork(const Review& review, const Message& time) {
    if (!review.query.trace.hasHostEvents())
        return {
            .title = lit("The device is idle"),
            .message = Note(
                "idle",
                msg("The device is idle for {0}. The capture has no host events that would tell why.", time)),
            .advice =
                lit("Capture the host too, or open the whole run. The usual causes are the input pipeline, "
                    "and fetching a result every step."),
            .remedy = replay::Changes{.gaps = 0}};
    std::set<std::string_view> programs;
    for (const OpShare& share : review.account.ops)
        programs.insert(review.query.trace.ops[share.total.op].module);
    constexpr std::size_t kManyPrograms = 10;
    const std::string_view named = review.gaps.longest.empty() ? "" : review.gaps.longest.front().hostEvent;
    const bool isUntraced = named.empty() || named.starts_with("ProfilerStep#");
    const JobFacts& job = review.job;
    return {.title = lit("The device waits for the host"),
            .message = Note("idle_host", msg("The device is idle for {0}, mostly while the host does other "
                                             "work, or work that was not traced.",
                                             time)),
            .advice = advise(
                {{job.isJax && programs.size() > kManyPrograms,
                  lit("A step runs many small programs, with the host in between: put it in one jax.jit.")},
                 {true, lit("The critical path names the host's functions that hold the step up: move "
                            "them off the step's path.")},
                 {isUntraced && !job.hasPythonStacks && (job.isPyTorch || job.isJax),
                  lit("A capture with Python stacks would name the untraced code.")},
                 {job.hasPythonStacks, kStacksSlowTheHost}}),
            .remedy = replay::Changes{.otherHostWork = 0}};
}

Finding describeSlowLaunches(const Review& review, const Message& time) {
    const replay::Changes remedy{.launching = 0};
    if (hasNote(review.query.trace.notes, "graphs_disabled"))
        return {
            .title = lit("The profiler turned XLA's graphs off"),
            .message = Note("graphs_disabled", msg("The device is idle for {0} while XLA launches kernels "
                                                   "one by one, which it does only while it is profiled.",
                                                   time)),
            .advice =
                lit("The real job may not lose this time. Capture again with "
                    "--xla_enable_command_buffers_during_profiling in XLA_FLAGS before changing anything."),
            .remedy = remedy};
    return {.title = lit("The host cannot launch fast enough"),
            .message = Note(
                "launch_bound",
                msg("The device is idle for {0}, mostly while the host prepares and launches its next op.",
                    time)),
            .advice =
                joined({fewerLaunches(review.job),
                        advise({{review.job.isPyTorch,
                                 lit("The profiler slows every launch, so time the step without it: at "
                                     "most that time less the device's busy time can be won.")},
                                {!review.job.isPyTorch && review.job.hasPythonStacks, kStacksSlowTheHost}})},
                       " "),
            .remedy = remedy};
}

Finding describeIdle(const Review& review, Cause cause, const Message& time) {
    const JobFacts& job = review.job;
    switch (cause) {
        case Cause::Compilation:
            return {.title = lit("Compilation stalls the device"),
                    .message = Note("idle_compilation",
                                    msg("The device is idle for {0} while the host compiles.", time)),
                    .advice =
                        advise({{true, lit("Start the capture after warm-up. If it compiles again later, a "
                                           "shape or a constant is changing: pad to a few fixed shapes.")},
                                {job.isJax, lit("jax_explain_cache_misses names the cause.")},
                                {job.isPyTorch && !job.onNpu, lit("TORCH_LOGS=recompiles names the cause.")},
                                {job.onNpu, lit("Or call torch.npu.set_compile_mode(jit_compile=False).")}}),
                    .remedy = replay::Changes{.compilation = 0}};
        case Cause::Input:
            return {.title = lit("The device waits for input"),
                    .message = Note(
                        "idle_input",
                        msg("The device is idle for {0} while the host reads data or sends it over.", time)),
                    .advice = advise(
                        {{job.hasDataLoader && !job.hasLoaderWorkers,
                          lit("The DataLoader runs on the main thread: give it workers (num_workers).")},
                         {job.hasLoaderWorkers, lit("Raise the DataLoader's num_workers and prefetch_factor, "
                                                    "or make each sample cheaper to read.")},
                         {job.isPyTorch && job.copiesFromPageableMemory,
                          lit("Set pin_memory=True, and copy with non_blocking=True.")},
                         {!job.hasDataLoader,
                          lit("Prepare the next batches and send them to the device while a step runs.")}}),
                    .remedy = replay::Changes{.input = 0}};
        case Cause::Synchronisation:
            return {
                .title = lit("The host waits between launches"),
                .message =
                    Note("idle_synchronisation", msg("The device is idle for {0}, mostly while the host "
                                                     "waits for results instead of launching more work.",
                                                     time)),
                .advice = advise(
                    {{!job.serves, lit("If it fetches results every step (.item(), print, np.asarray), "
                                       "launch the next step first and log less often.")},
                     {job.serves, lit("Let the server schedule the next batch while this one runs.")},
                     {true,
                      lit("If a long gap lies within one wait, the awaited work has not reached this device: "
                          "look there on the timeline at the runtime's threads and the other devices.")}}),
                .remedy = replay::Changes{.skipsSyncs = true}};
        case Cause::Launch: return describeSlowLaunches(review, time);
        case Cause::Barrier:
            return {
                .title = lit("The cores wait for each other"),
                .message = Note(
                    "idle_barrier",
                    msg("The device is idle for {0} at barriers between TPU cores, or on sync flags.", time)),
                .advice = lit(
                    "A program begins only once all cores have it. Look at what the late core's host does "
                    "meanwhile: input, logging, checkpoints or compilation. If all cores here wait, the late "
                    "one is on a host that the capture lacks."),
                .remedy = replay::Changes{.evensOutRanks = true}};
        case Cause::AlreadyLaunched:
            return {
                .title = lit("The device pauses between ops"),
                .message = Note(
                    "idle_launched",
                    msg("The device is idle for {0}, mostly with its next work already launched.", time)),
                .advice = lit(
                    "Many short gaps call for fewer, larger ops. For a long one, look on the timeline for a "
                    "wait for another stream, thread or device; the capture may also lack events there."),
                .remedy = replay::Changes{.gaps = 0}};
        case Cause::OtherHostWork: break;
    }
    return describeOtherHostWork(review, time);
}

/// The host's time in a gap that goes to slow calls of the device's runtime, by their type.
std::map<TypeId, Picoseconds> setUpCallsIn(const Query& query, const Gap& gap,
                                           std::map<TypeId, EventRef>& firstCalls) {
    const Trace& trace = query.trace;
    std::map<TypeId, Picoseconds> calls;
    Blame(query, trace.devices[gap.device])
        .split(
            gap.range, [](EventRef) { return true; },
            [&](std::optional<EventRef> event, TimeRange part) {
                if (!event || part.duration() < kMillisecond) return;
                const TypeId type = trace.lanes[event->lane].events.type(event->index);
                const std::string_view name = trace.types[type].name;
                if ((name.starts_with("cu") || name.starts_with("hip") || name.starts_with("AscendCL@")) &&
                    containsAny(name, {"Malloc", "Alloc", "Free", "Create", "Load", "LaunchKernel",
                                       "FuncGetAttr", "FuncSetAttr", "Instantiate"})) {
                    calls[type] += part.duration();
                    firstCalls.emplace(type, *event);
                }
            });
    return calls;
}

void blameLateCore(const Review& review, Finding& finding) {
    const Trace& trace = review.query.trace;
    IdVector<DeviceId, DeviceLateness> cores(trace.devices.size());
    for (const DeviceWindow& window : review.account.windows) {
        cores[window.device].device = window.device;
        for (const TimeRange range : window.ranges)
            cores[window.device].add(review.query.derived<Barriers>(), window.device, range);
    }
    const DeviceLateness& last = *std::ranges::max_element(cores, {}, &Lateness::othersWaited);
    if (static_cast<double>(last.othersWaited) < *finding.gain / 10) {
        finding.remedy = replay::Changes{.gaps = 0};
        return;
    }
    finding.view = "stragglers";
    finding.evidence.insert(finding.evidence.begin(),
                            {trace.deviceLabel(last.device),
                             msg("came last to {0} of {1} barriers, and kept the others waiting for {2}",
                                 formatCount(last.lastCount), formatCount(last.executions),
                                 review.meanText(static_cast<double>(last.othersWaited))),
                             subjectOf(trace, last)});
}

void reportIdle(Review& review, Cause cause, double time, std::vector<Clue> evidence) {
    Finding finding = describeIdle(review, cause, review.timeText(time));
    // Without launches the replay has most of the host's delays as the device's own pauses.
    if (review.device().launches.empty()) finding.remedy->gaps = 0;
    finding.view = "gaps";
    finding.gain = time;
    finding.evidence = std::move(evidence);
    if (cause == Cause::Barrier) blameLateCore(review, finding);
    review.taken[static_cast<std::size_t>(Part::Idle)] += time;
    review.report(std::move(finding));
}

}  // namespace

bool isSetUp(const Query& query, const Gap& gap) {
    if (gap.range.duration() < 2 * kMillisecond) return false;
    std::map<TypeId, EventRef> firstCalls;
    Picoseconds time = 0;
    for (const auto& [type, own] : setUpCallsIn(query, gap, firstCalls)) time += own;
    return 2 * time >= gap.range.duration();
}

void findWarmUp(Review& review) {
    const Trace& trace = review.query.trace;
    std::map<TypeId, Picoseconds> calls;
    std::map<TypeId, EventRef> firstCalls;
    std::set<std::pair<DeviceId, const Step*>> steps;
    TimeByCause times{};
    for (const ExplainedGap& each : review.gaps.longest) {
        if (!(trace.summaries ? each.isSetUp : isSetUp(review.query, each.gap))) continue;
        for (const auto& [type, time] : setUpCallsIn(review.query, each.gap, firstCalls)) calls[type] += time;
        steps.emplace(each.gap.device, stepOn(trace.devices[each.gap.device], each.gap.range.start));
        for (const Cause cause : {Cause::Launch, Cause::OtherHostWork}) {
            const auto place = static_cast<std::size_t>(cause);
            times.at(place) = std::min(review.idleOf(cause), times.at(place) + each.times.at(place));
        }
    }
    const auto time = static_cast<double>(std::accumulate(times.begin(), times.end(), Picoseconds{0}));
    if (!review.matters(time, kNotableIdle)) return;
    std::ranges::transform(review.idle, times, review.idle.begin(), std::minus());
    review.taken[static_cast<std::size_t>(Part::Idle)] += time;
    const bool recurs =
        steps.size() > review.account.windows.size() && 2 * std::ssize(steps) > review.account.units;
    Finding finding{lit("The capture includes warming up"),
                    Note("warm_up", msg("The device is idle for {0} while the runtime allocates memory and "
                                        "loads libraries and kernels, as it does on first use.",
                                        review.timeText(time))),
                    lit("Run a few steps before the profiler starts, or select a later part. The other "
                        "findings may look different then."),
                    "gaps", time};
    if (recurs)
        finding = {
            lit("The runtime stalls in most steps"),
            Note("runtime_stalls",
                 msg("The device is idle for {0} while the runtime allocates, frees or loads, in most steps.",
                     review.timeText(time))),
            advise({{true, lit("Keep shapes the same from step to step, and leave memory to spare.")},
                    {review.job.isPyTorch && review.job.onGpu,
                     lit("Do not call empty_cache(), and set "
                         "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.")}}),
            "gaps", time};
    replay::TypeScale stalls{IdVector<TypeId, bool>(trace.types.size()), 0};
    for (const auto& [type, own] : rankedEntries(calls, std::identity())) {
        stalls.types[type] = true;
        if (finding.evidence.size() < 4)
            finding.evidence.push_back({trace.types[type].name, review.meanText(static_cast<double>(own)),
                                        subjectOfFunction(firstCalls.at(type))});
    }
    finding.remedy = replay::Changes{.calls = {std::move(stalls)}};
    review.report(std::move(finding));
}

void findIdleTime(Review& review) {
    if (!review.matters(idleLeft(review), kNotableIdle)) return;
    for (const Cause cause : {Cause::Compilation, Cause::Input, Cause::Barrier}) {
        const auto time = static_cast<double>(review.idleOf(cause));
        // One that is nearly all of it takes the remainder along, below.
        if (!review.matters(time) || !review.matters(idleLeft(review) - time)) continue;
        review.idleOf(cause) = 0;
        reportIdle(review, cause, time, longestGaps(review, cause));
    }
    const double time = idleLeft(review);
    const Cause largest = kCauses.at(std::ranges::max_element(review.idle) - review.idle.begin());
    std::vector<Clue> evidence = longestGaps(review, largest);
    std::vector<Message> causes;
    for (const Cause cause : kCauses) {
        const auto own = static_cast<double>(review.idleOf(cause));
        if (own > time / 20 && own < time)
            causes.push_back(compose("{0} {1}", inLowerCase(causeTitle(cause)), review.meanText(own)));
    }
    if (causes.size() > 1) evidence.push_back({lit("By cause"), joined(causes)});
    // Between two launches of an eager job the host runs the framework's own code, in gaps too short for
    // anything else.
    const auto count = static_cast<double>(review.gaps.count);
    const bool isDispatch = largest == Cause::OtherHostWork &&
                            count >= 50 * static_cast<double>(review.account.units) &&
                            review.idleOf(Cause::Launch) > review.idleOf(largest) / 4;
    // Operators that keep the host busy for long, with nothing to launch, are work of its own.
    Picoseconds inLongGaps = 0;
    for (const ExplainedGap& each : review.gaps.longest)
        inLongGaps += each.gap.range.duration() > 20 * kMillisecond
                          ? each.times[static_cast<std::size_t>(Cause::Launch)]
                          : 0;
    const bool computes = largest == Cause::Launch &&
                          inLongGaps > review.gaps.times[static_cast<std::size_t>(Cause::Launch)] / 2;
    review.idle = {};
    reportIdle(review, isDispatch ? Cause::Launch : (computes ? Cause::OtherHostWork : largest), time,
               std::move(evidence));
}

}  // namespace ridgeline::findings
