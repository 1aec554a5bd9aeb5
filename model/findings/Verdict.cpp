#include "model/base/KernelName.h"
#include "model/findings/Review.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/EventList.h"
#include "model/metrics/HostProfile.h"

namespace ridgeline::findings {
namespace {

/// Following each finding's advice, as the subject of a sentence.
constexpr auto kCures = std::to_array<std::pair<std::string_view, const char*>>({
    {"collective_waits", lit("Ending the waits in collectives")},
    {"copies", lit("Avoiding the layout copies and casts")},
    {"copy_waits", lit("Ending the waits for copies")},
    {"exposed_collectives", lit("Hiding the communication behind compute")},
    {"fusible_chains", lit("Fusing the chains of small ops")},
    {"graphs_disabled", lit("Leaving XLA's graphs on, as they are without the profiler,")},
    {"host_transfers", lit("Hiding the transfers to and from the host")},
    {"idle", lit("Keeping the device busy")},
    {"idle_compilation", lit("Not compiling during these steps")},
    {"idle_host", lit("Moving the host's own work out of the step")},
    {"idle_input", lit("Having the input ready in time")},
    {"idle_launched", lit("Closing the pauses between ops")},
    {"idle_synchronisation", lit("Not waiting for results between launches")},
    {"kernel_symptoms", lit("Mending the symptoms that the counters show")},
    {"launch_bound", lit("Removing all of the host's overhead per op")},
    {"matmul_dtype", lit("Running the matmuls in a narrower type")},
    {"matmul_padding", lit("Giving the matmuls shapes that need no padding")},
    {"overlap_slowdown", lit("Keeping communication from slowing the compute beside it")},
    {"pipeline_bubble", lit("Closing the pipeline's bubble")},
    {"remat", lit("Not computing the forward pass twice")},
    {"runtime_stalls", lit("Ending the runtime's stalls")},
    {"slow_layer", lit("Making the slow layer as fast as the others")},
    {"slow_links", lit("Running the links at their usual rate")},
    {"slow_matmuls", lit("Bringing the slow matmuls nearer to the roof")},
    {"slow_ops", lit("Bringing the slow ops nearer to the roof")},
    {"straggler", lit("Making the late device as fast as the others")},
    {"tiny_kernels", lit("Fusing the many tiny kernels")},
    {"unfused_attention", lit("A fused attention kernel")},
    {"unsteady_steps", lit("Making the slow steps like the others")},
    {"warm_up", lit("Capturing only once the job has warmed up")},
    {"wide_types", lit("Using 16-bit types in place of 32-bit ones")},
});

Message winOfTopFinding(const Review& review) {
    const auto step = static_cast<double>(review.account.meanStep());
    const auto timeText = [](double time) { return formatQuantity(time, Unit::Time); };
    if (review.findings.empty() || !review.findings.front().gain) return {};
    const Finding& top = review.findings.front();
    const auto* known =
        std::ranges::find(kCures, std::string_view(top.message.code), &decltype(kCures)::value_type::first);
    const Message cure = known != kCures.end() ? known->second : lit("Following the first finding");
    const auto limit = static_cast<double>(review.account.mean(*top.gain));
    if (!top.win)
        return msg("{0} would win at most {1} ({2}).", cure, timeText(limit), formatShare(limit, step));
    if (top.win->most < step / 100) return lit("No single change among the findings would win much.");
    if (!top.win->doubt.empty()) {
        return top.win->least < step / 200 ? msg("{0} might win up to {1}, but the capture cannot tell.",
                                                 cure, timeText(top.win->most))
                                           : msg("{0} would win between {1} and {2}.", cure,
                                                 timeText(top.win->least), timeText(top.win->most));
    }
    const bool isSlowed = review.job.isPyTorch && top.message.code == "launch_bound";
    return joined(
        {msg("{0} would win about {1} ({2}).", cure, timeText(top.win->expected),
             formatShare(top.win->expected, step)),
         isSlowed
             ? lit("That is of the profiled step: the profiler slows the host, so the real job wins less.")
             : ""},
        " ");
}

/// "each 20.6 ms step".
Message stepPhrase(const Review& review) {
    const StepAccount& account = review.account;
    const std::string length = formatTime(account.meanStep());
    if (account.steps.empty() && std::ranges::any_of(account.windows, &DeviceWindow::hasOnlyTotals))
        return msg("the captured {0}", length);
    if (account.steps.empty())
        return review.query.selection.limitsTime() ? msg("the selected {0}", length)
                                                   : msg("the {0} from its first op to its last", length);
    if (review.query.selection.range) return msg("each {0} step that lies whole in the selection", length);
    if (hasNote(account.notes, "several_stages"))
        return msg("the mean step of {0}, over prefill and decode", length);
    const std::optional<ServingStage> stage = account.steps.front().front().batch.stage;
    if (stage == ServingStage::Decode) return msg("each {0} decode step (the time per token)", length);
    return stage == ServingStage::Prefill ? msg("each {0} prefill step", length)
                                          : msg("each {0} step", length);
}

Message devicePhrase(const Review& review) {
    const JobFacts& job = review.job;
    const Message kind =
        job.onTpu
            ? "TPU"
            : (job.onGpu ? "GPU" : (job.onNpu ? "NPU" : (job.onCpu ? lit("CPU device") : lit("device"))));
    return review.account.windows.size() > 1 ? msg("The average {0}", kind) : msg("The {0}", kind);
}

/// Where there are Python stacks, the user's own function.
Clue slowestHostCall(const Review& review) {
    if (review.query.trace.summaries) return {};
    Query query = review.query;
    query.basis = std::make_shared<Basis>(
        Basis{.windows = review.account.windows, .isOfSteps = !review.account.steps.empty()});
    for (const bool ownCode : {true, false}) {
        if (ownCode && !review.job.hasPythonStacks) continue;
        query.options.ownCode = ownCode;
        const HostProfile profile(query);
        Picoseconds unnamed = profile.uncharged;
        for (const HostCalls& calls : profile.byFunction(false)) {
            const std::string& name = profile.functions[calls.function].name;
            if (!calls.longest || name.starts_with("ProfilerStep")) {
                unnamed += calls.self.waited;
                continue;
            }
            // Beside much time in untraced code, a short call would be a false lead.
            if (calls.self.waited < std::max(unnamed / 3, profile.idle / (ownCode ? 4 : 50))) break;
            return {elideName(name, 60), review.meanText(static_cast<double>(calls.self.waited)),
                    subjectOfFunction(calls.longest)};
        }
    }
    return {};
}

StepVerdict onIdleTime(const Review& review) {
    const Budget& budget = review.account.budget;
    const Message idle = msg("{0} is idle for {1} of {2}", devicePhrase(review),
                             formatShare(budget[Part::Idle], budget.total()), stepPhrase(review));
    const TimeByCause& times = review.gaps.times;
    const Cause cause = kCauses.at(std::ranges::max_element(times) - times.begin());
    if (cause == Cause::Barrier) return {msg("{0}, mostly at barriers, waiting for other cores.", idle)};
    if (cause == Cause::AlreadyLaunched)
        return {msg("{0}, mostly between ops that were already launched.", idle)};
    if (!review.query.trace.hasHostEvents() || !review.query.trace.hasTrueTimes)
        return {msg("{0}, and the capture does not show why.", idle)};
    const char* why = cause == Cause::Compilation
                          ? lit("while the host compiles")
                          : (cause == Cause::Input ? lit("waiting for input") : lit("waiting for the host"));
    const Clue call = slowestHostCall(review);
    if (call.name.empty()) return {msg("{0}, {1}.", idle, why)};
    return {msg("{0}, {1}, whose costliest call is {2} ({3} of the wait).", idle,
                cause == Cause::Input ? lit("waiting for input from the host") : why, call.name, call.detail),
            call};
}

/// The family of ops with the most time.
Clue costliestOps(const Review& review, std::optional<Kind> kind) {
    const Trace& trace = review.query.trace;
    std::vector<OpTotal> totals;
    for (const OpShare& share : review.account.ops) {
        if (kind && trace.ops[share.total.op].kind != kind) continue;
        totals.emplace_back(share.total).self = std::llround(share.own);
    }
    std::vector<OpGroup> groups = groupOps(trace, totals, Grouping::Family);
    if (groups.empty()) return {};
    OpGroup& top = groups.front();
    // Neither XLA's plain "fusion" nor a library's collective is one kernel.
    if (top.members.size() == 1 || top.subject.name == "fusion" || kind == Kind::Communication) {
        const OpTotal& one = *std::ranges::max_element(totals, {}, &OpTotal::self);
        return {opTitle(trace, trace.ops[one.op]), formatShare(one.self, review.account.budget.total()),
                subjectOf(one.op)};
    }
    return {elideName(shortKernelName(top.subject.name), 60),
            formatShare(top.self, review.account.budget.total()), top.subject};
}

StepVerdict onCommunication(const Review& review) {
    const Budget& budget = review.account.budget;
    const Message exposed =
        msg("{0} spends {1} of {2} in communication that no compute hides", devicePhrase(review),
            formatShare(budget[Part::Communication], budget.total()), stepPhrase(review));
    const auto late = std::ranges::find_if(
        review.findings, [](const Finding& each) { return each.message.code == "straggler"; });
    if (late != review.findings.end() && late->gain > static_cast<double>(budget[Part::Communication]) / 2)
        return {msg("{0}, mostly waiting for {1}.", exposed, late->evidence.front().name),
                late->evidence.front()};
    const Clue ops = costliestOps(review, Kind::Communication);
    return {msg("{0}; the costliest single collective is {1} ({2} of {3}).", exposed, ops.name, ops.detail,
                review.account.steps.empty() ? lit("the time") : lit("the step")),
            ops};
}

/// The op that is furthest from its roof, in time.
std::optional<Clue> mostToGain(const Review& review) {
    const auto gainOf = [](const OpShare& share) { return share.own - share.ideal.value_or(share.own); };
    const OpShare& top = *std::ranges::max_element(review.account.ops, {}, gainOf);
    if (!review.matters(gainOf(top), 0.01)) return std::nullopt;
    const Trace& trace = review.query.trace;
    return Clue{opTitle(trace, trace.ops[top.total.op]), review.meanText(gainOf(top)),
                subjectOf(top.total.op)};
}

/// One step that is as long as many others together makes every mean its own.
std::optional<StepVerdict> onGiantStep(const Review& review) {
    const StepAccount& account = review.account;
    if (account.steps.empty() || account.steps.front().size() < 3 ||
        account.steps.front().front().batch.stage)
        return std::nullopt;
    std::vector<Picoseconds> times;
    for (const Step& step : account.steps.front()) times.push_back(step.range.duration());
    const Step& longest = account.steps.front()[std::ranges::max_element(times) - times.begin()];
    const Picoseconds median = *medianOf(times);
    if (longest.range.duration() / 10 < median ||
        longest.range.duration() < account.windows.front().duration() / 3)
        return std::nullopt;
    return StepVerdict{msg("Step {0} takes {1}, where the median is {2}. Such a step outweighs the usual "
                           "ones in every mean, so select another to see one of those.",
                           longest.number, formatTime(longest.range.duration()), formatTime(median)),
                       {msg("Step {0}", longest.number),
                        {},
                        {Subject::Type::Step, static_cast<std::uint32_t>(account.windows.front().device),
                         std::to_string(longest.number)}}};
}

StepVerdict onWork(const Review& review, bool knowsPauses) {
    const Budget& budget = review.account.budget;
    const bool movesData =
        review.query.selection.ops.empty() && knowsPauses && review.matters(Part::DataMovement, 0.5);
    const Clue ops = costliestOps(review, movesData ? std::optional(Kind::DataMovement) : std::nullopt);
    if (ops.name.empty()) return {};
    if (!review.query.selection.ops.empty())
        return {
            msg("Of the selected ops, {0} takes most: {1} of {2}.", ops.name, ops.detail, stepPhrase(review)),
            ops};
    if (!knowsPauses)
        return {msg("The capture does not show how long the device is idle. Of its ops, {0} takes most: {1} "
                    "of {2}.",
                    ops.name, ops.detail, stepPhrase(review)),
                ops};
    if (movesData)
        return {msg("{0} spends {1} of {2} moving data or waiting for it; the largest part is {3} ({4}).",
                    devicePhrase(review), formatShare(budget[Part::DataMovement], budget.total()),
                    stepPhrase(review), ops.name, ops.detail),
                ops};
    const Message busy =
        msg("{0} is busy for {1} of {2}", devicePhrase(review),
            formatShare(budget.total() - budget[Part::Idle], budget.total()), stepPhrase(review));
    std::map<Limit, double> times;
    for (const OpShare& share : review.account.ops)
        times[limitOf(share.fit, share.total)] += share.ideal ? share.own : 0;
    const auto shareOf = [&](Limit limit) { return formatShare(times[limit], budget.total()); };
    Message limit;
    if (review.matters(times[Limit::Memory], 0.5)) {
        limit = msg("{0}, but {1} of the time goes to ops that memory bandwidth limits.", busy,
                    shareOf(Limit::Memory));
    } else if (review.matters(times[Limit::Arithmetic], 0.5)) {
        limit = msg("{0}, and {1} of the time goes to ops that arithmetic limits.", busy,
                    shareOf(Limit::Arithmetic));
    } else if (review.matters(times[Limit::Neither], 0.5)) {
        limit = msg("{0}, but {1} of the time goes to ops that run at under a third of their roof.", busy,
                    shareOf(Limit::Neither));
    }
    if (!limit.empty()) return {limit, mostToGain(review).value_or(Clue())};
    return {msg("{0}; the largest part is {1} ({2}).", busy, ops.name, ops.detail), ops};
}

}  // namespace

StepVerdict verdictOf(const Review& review) {
    constexpr double kMuch = 0.2;
    const StepAccount& account = review.account;
    const bool knowsPauses = !hasUnplacedLoss(review.query.trace.notes) &&
                             review.query.selection.ops.empty() &&
                             std::ranges::none_of(account.windows, &DeviceWindow::hasOnlyTotals);
    if (const std::optional<StepVerdict> giant = onGiantStep(review)) return *giant;
    StepVerdict verdict;
    if (knowsPauses && review.matters(Part::Idle, kMuch) &&
        account.budget[Part::Idle] >= account.budget[Part::Communication]) {
        verdict = onIdleTime(review);
    } else if (knowsPauses && review.matters(Part::Communication, kMuch)) {
        verdict = onCommunication(review);
    } else {
        verdict = onWork(review, knowsPauses);
    }
    verdict.text = joined({verdict.text, winOfTopFinding(review)}, " ");
    return verdict;
}

}  // namespace ridgeline::findings
