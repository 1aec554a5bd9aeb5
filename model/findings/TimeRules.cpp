#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "model/base/Statistics.h"
#include "model/base/Text.h"
#include "model/findings/Review.h"
#include "model/metrics/Blame.h"
#include "model/metrics/EventList.h"
#include "model/metrics/Ranking.h"

// Time in which the device waits for its host, and steps that stray.
namespace ridgeline::findings {
namespace {

constexpr double kNotableIdle = 0.05;

Message inLowerCase(std::string_view title) {
    return Message::term(absl::AsciiStrToLower(std::string(title)));
}

Picoseconds& idleOf(Review& review, Cause cause) {
    return review.idle.at(static_cast<std::size_t>(cause));
}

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
            detail = msg("{0}, with the host in {1}", detail, elideMiddle(each.hostEvent, 60));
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

/// Graphs launch them sooner, but only fusion makes them fewer.
Message fewerKernels(const JobFacts& job) {
    return advise(
        {{job.isJax && job.runsSeveralPrograms,
          lit("Put the whole step in one jax.jit, so that XLA can fuse more.")},
         {job.isTensorFlow && !job.isXla,
          lit("Compile the step with tf.function(jit_compile=True), so that XLA fuses them.")},
         {job.isPyTorch && !job.onNpu && !job.usesTorchCompile && !job.serves,
          lit("Fuse neighbouring ops with torch.compile.")},
         {job.isPyTorch && !job.onNpu && job.hasUnfusedOptimizer, lit("Use a fused optimizer (fused=True).")},
         {job.onNpu, lit("Use torch_npu's fused ops, or graph mode (torchair).")},
         {job.serves, lit("Turn on the server's fused kernels for norms, activations and routing.")},
         {!job.serves, lit("A larger batch gives each op more work.")},
         {job.serves, lit("More requests in a batch give each op more work.")}});
}

constexpr const char* kStacksSlowTheHost =
    lit("Recording Python stacks slows the host, so check against a capture without them.");

Finding describeOtherHostWork(const Review& review, const Message& time) {
    const bool hasThreads = std::ranges::any_of(review.query.trace.lanes, [](const Lane& lane) {
        return lane.role == LaneRole::Thread && !lane.events.empty();
    });
    if (!hasThreads)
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
                 {true, lit("The Critical path view names the host's functions that hold the step up: move "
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
            .advice = joined(
                {fewerLaunches(review.job), advise({{review.job.hasPythonStacks, kStacksSlowTheHost}})}, " "),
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
std::map<TypeId, Picoseconds> setUpCallsIn(const Review& review, const Gap& gap) {
    const Trace& trace = review.query.trace;
    std::map<TypeId, Picoseconds> calls;
    Blame(review.query, trace.devices[gap.device])
        .split(
            gap.range, [](EventRef) { return true; },
            [&](std::optional<EventRef> event, TimeRange part) {
                if (!event || part.duration() < kMillisecond) return;
                const TypeId type = trace.lanes[event->lane].events.type(event->index);
                const std::string_view name = trace.types[type].name;
                if ((name.starts_with("cu") || name.starts_with("hip") || name.starts_with("AscendCL@")) &&
                    containsAny(name, {"Malloc", "Alloc", "Free", "Create", "Load", "LaunchKernel",
                                       "FuncGetAttr", "FuncSetAttr", "Instantiate"}))
                    calls[type] += part.duration();
            });
    return calls;
}

void reportIdle(Review& review, Cause cause, double time, std::vector<Clue> evidence) {
    Finding finding = describeIdle(review, cause, review.timeText(time));
    // Without launches the replay has most of the host's delays as the device's own pauses.
    if (review.device().launches.empty()) finding.remedy->gaps = 0;
    finding.view = "gaps";
    finding.gain = time;
    finding.evidence = std::move(evidence);
    review.taken[static_cast<std::size_t>(Part::Idle)] += time;
    review.report(std::move(finding));
}

}  // namespace

void findWarmUp(Review& review) {
    const Trace& trace = review.query.trace;
    std::map<TypeId, Picoseconds> calls;
    std::set<std::pair<DeviceId, const Step*>> steps;
    TimeByCause times{};
    for (const ExplainedGap& each : review.gaps.longest) {
        if (each.gap.range.duration() < 2 * kMillisecond) break;
        const std::map<TypeId, Picoseconds> own = setUpCallsIn(review, each.gap);
        const auto lengths = own | std::views::values;
        if (2 * std::accumulate(lengths.begin(), lengths.end(), Picoseconds{0}) < each.gap.range.duration())
            continue;
        for (const auto& [type, time] : own) calls[type] += time;
        steps.emplace(each.gap.device, stepOn(trace.devices[each.gap.device], each.gap.range.start));
        for (const Cause cause : {Cause::Launch, Cause::OtherHostWork}) {
            const auto place = static_cast<std::size_t>(cause);
            times.at(place) = std::min(idleOf(review, cause), times.at(place) + each.times.at(place));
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
            finding.evidence.push_back({trace.types[type].name, review.meanText(static_cast<double>(own))});
    }
    finding.remedy = replay::Changes{.calls = {std::move(stalls)}};
    review.report(std::move(finding));
}

void findIdleTime(Review& review) {
    if (!review.matters(idleLeft(review), kNotableIdle)) return;
    for (const Cause cause : {Cause::Compilation, Cause::Input}) {
        const auto time = static_cast<double>(idleOf(review, cause));
        // One that is nearly all of it takes the remainder along, below.
        if (!review.matters(time) || !review.matters(idleLeft(review) - time)) continue;
        idleOf(review, cause) = 0;
        reportIdle(review, cause, time, longestGaps(review, cause));
    }
    const double time = idleLeft(review);
    const Cause largest = kCauses.at(std::ranges::max_element(review.idle) - review.idle.begin());
    std::vector<Clue> evidence = longestGaps(review, largest);
    std::vector<Message> causes;
    for (const Cause cause : kCauses) {
        const auto own = static_cast<double>(idleOf(review, cause));
        if (own > time / 20 && own < time)
            causes.push_back(compose("{0} {1}", inLowerCase(causeTitle(cause)), review.meanText(own)));
    }
    if (causes.size() > 1) evidence.push_back({lit("By cause"), joined(causes)});
    // Between two launches of an eager job the host runs the framework's own code, in gaps too short for
    // anything else.
    const auto count = static_cast<double>(review.gaps.count);
    const bool isDispatch = largest == Cause::OtherHostWork &&
                            count >= 50 * static_cast<double>(review.account.units) &&
                            idleOf(review, Cause::Launch) > idleOf(review, largest) / 4;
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

void findTinyKernels(Review& review) {
    constexpr Picoseconds kTiny = 10 * kMicrosecond;
    constexpr std::int64_t kMany = 100;
    if (!review.runsOn(DeviceKind::Gpu) && !review.runsOn(DeviceKind::Npu)) return;
    std::int64_t executions = 0;
    double time = 0;
    const Claims claims =
        review.claimDownTo([&](const Op& op, const OpShare& share) -> std::optional<double> {
            if (!belongsOnRoofline(op) || meanExecutionLasts(share.total, kTiny)) return std::nullopt;
            executions += share.total.count;
            time += share.own;
            return share.ideal.value_or(0);
        });
    const auto pauses =
        static_cast<Picoseconds>(std::min(static_cast<double>(idleOf(review, Cause::AlreadyLaunched)),
                                          static_cast<double>(executions) * kTiny / 4));
    if (executions < kMany * review.account.units ||
        !review.matters(sumOf(claims) + static_cast<double>(pauses), kNotableIdle))
        return;
    idleOf(review, Cause::AlreadyLaunched) -= pauses;
    review.taken[static_cast<std::size_t>(Part::Idle)] += static_cast<double>(pauses);
    replay::Changes remedy = review.remedyOf(claims);
    remedy.gaps =
        1 - (static_cast<double>(pauses) /
             static_cast<double>(std::max<Picoseconds>(1, pauses + idleOf(review, Cause::AlreadyLaunched))));
    const std::string runs = formatCount(executions / review.account.units);
    review.report(
        {lit("Many tiny kernels"),
         Note("tiny_kernels",
              pauses > 0 ? msg("{0} runs of ops under 10 µs take {1}, and the device's pauses between them "
                               "up to {2} more.",
                               runs, review.timeText(time), review.meanText(static_cast<double>(pauses)))
                         : msg("{0} runs of ops under 10 µs take {1}.", runs, review.timeText(time))),
         fewerKernels(review.job),
         "kernels",
         static_cast<double>(pauses),
         {},
         std::move(remedy)},
        claims, [&](const Op&, const OpShare& share) {
            return msg("{0} runs", formatCount(share.total.count / review.account.units));
        });
}

void findUnsteadySteps(Review& review) {
    constexpr std::size_t kFewestSteps = 4;
    const StepAccount& account = review.account;
    std::vector<DeviceWindow> slow;
    struct SlowStep {
        double times = 0;  ///< its device's median
        Picoseconds duration = 0;
        Subject subject;
    };
    std::vector<SlowStep> longest;
    for (std::size_t index = 0; index < account.steps.size() && review.query.selection.ops.empty(); ++index) {
        const DeviceId device = account.windows[index].device;
        std::vector<Picoseconds> times;
        for (const Step& step : account.steps[index]) times.push_back(step.range.duration());
        // A server's steps differ by their batches.
        if (times.size() < kFewestSteps || std::ranges::any_of(account.steps[index], [](const Step& step) {
                return step.batch.stage.has_value();
            }))
            continue;
        const Picoseconds median = std::max<Picoseconds>(1, *medianOf(times));
        for (const Step& step : account.steps[index]) {
            if (step.range.duration() <= median + (median / 5)) continue;
            slow.push_back({device, {step.range}});
            longest.push_back(
                {static_cast<double>(step.range.duration()) / static_cast<double>(median),
                 step.range.duration(),
                 {Subject::Type::Step, static_cast<std::uint32_t>(device), std::to_string(step.number)}});
        }
    }
    if (slow.empty()) return;
    const Budget ofSlow = totalBudget(review.query, slow);
    const double perUsual =
        static_cast<double>(slow.size()) / static_cast<double>(account.units - std::ssize(slow));
    std::array<double, kParts.size()> growth{};
    for (const Part part : kParts)
        growth.at(static_cast<std::size_t>(part)) =
            static_cast<double>(ofSlow[part]) -
            (perUsual * static_cast<double>(account.budget[part] - ofSlow[part]));
    const double excess = std::accumulate(growth.begin(), growth.end(), 0.0);
    if (!review.matters(excess)) return;
    double unclaimed = 0;
    // The other findings have taken as much of the growth as of the whole part.
    for (std::size_t part = 0; part < growth.size(); ++part)
        unclaimed += std::max(0.0, growth.at(part)) *
                     std::max(0.0, 1 - (review.taken.at(part) /
                                        std::max(1.0, static_cast<double>(account.budget[kParts.at(part)]))));
    unclaimed = std::min(unclaimed, excess);

    Finding finding{
        lit("Some steps are much slower"),
        Note("unsteady_steps",
             msg("In {1} of {0} steps, counting each device's, the time is over a fifth above that device's "
                 "median, mostly through more {3} time. That adds {2}.",
                 account.units, slow.size(), review.timeText(excess),
                 inLowerCase(partTitle(kParts.at(std::ranges::max_element(growth) - growth.begin()))))),
        lit("Select a slow step and compare it with the others. Look for warm-up, evaluation, checkpoints, "
            "logging, garbage collection, uneven inputs, or another job on the machine."),
        "steps", review.matters(unclaimed, 0.01) ? std::optional(unclaimed) : std::nullopt};
    rankBy(longest, &SlowStep::duration);
    for (const auto& [times, time, step] : longest) {
        const Message name = msg("Step {0}", step.name);
        if (finding.evidence.size() < 3 && std::ranges::count(finding.evidence, name, &Clue::name) == 0)
            finding.evidence.push_back(
                {name,
                 msg("{0}, {1} times the median of {2}", formatTime(time), fmt::format("{:.1f}", times),
                     review.query.trace.deviceLabel(static_cast<DeviceId>(step.id))),
                 step});
    }
    // What makes one step longer than the others is on its path.
    if (finding.gain) {
        const auto win = static_cast<double>(account.mean(unclaimed));
        finding.win = Win{win, win, win};
    }
    if (!finding.gain)
        finding.evidence.push_back({lit("No gain of its own"), lit("the other findings count this time")});
    review.report(std::move(finding));
}

}  // namespace ridgeline::findings
