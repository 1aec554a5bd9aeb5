#include <algorithm>
#include <numeric>

#include "model/base/Statistics.h"
#include "model/findings/Review.h"
#include "model/metrics/Ranking.h"

// Steps that are cut into too many kernels, or that stray from the others.
namespace ridgeline::findings {
namespace {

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

}  // namespace

void findTinyKernels(Review& review) {
    constexpr Picoseconds kTiny = 10 * kMicrosecond;
    constexpr std::int64_t kMany = 100;
    if (!review.job.onGpu && !review.job.onNpu) return;
    const auto isTiny = [](const Op& op, const OpShare& share) {
        return belongsOnRoofline(op) && !meanExecutionLasts(share.total, kTiny);
    };
    std::int64_t executions = 0;
    double time = 0;
    for (const auto& [index, left] : review.claim(
             [&](const Op& op, const OpShare& share) { return isTiny(op, share) ? share.own : 0; })) {
        executions += review.account.ops[index].total.count;
        time += review.account.ops[index].own;
    }
    const Claims claims = review.claimDownTo([&](const Op& op, const OpShare& share) {
        return isTiny(op, share) ? std::optional(share.ideal.value_or(0)) : std::nullopt;
    });
    const auto pauses =
        static_cast<Picoseconds>(std::min(static_cast<double>(review.idleOf(Cause::AlreadyLaunched)),
                                          static_cast<double>(executions) * kTiny / 4));
    if (executions < kMany * review.account.units ||
        !review.matters(sumOf(claims) + static_cast<double>(pauses), 0.05))
        return;
    review.idleOf(Cause::AlreadyLaunched) -= pauses;
    review.taken[static_cast<std::size_t>(Part::Idle)] += static_cast<double>(pauses);
    replay::Changes remedy = review.remedyOf(claims);
    remedy.gaps = 1 - (static_cast<double>(pauses) / static_cast<double>(std::max<Picoseconds>(
                                                         1, pauses + review.idleOf(Cause::AlreadyLaunched))));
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
