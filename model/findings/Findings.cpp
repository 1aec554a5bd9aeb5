#include "model/findings/Findings.h"

#include <algorithm>

#include "model/findings/Review.h"
#include "model/metrics/Ranking.h"

namespace ridgeline {
namespace findings {
namespace {

/// A rule that knows a more specific cause takes its time before one that would take it all.
constexpr std::array kRules{findPipelineBubble,
                            findStraggler,
                            findStatedWaits,
                            findUnseenWaits,
                            findSlowLinks,
                            findExposedCollectives,
                            findSparseCoreWaits,
                            findThrottling,
                            findHostTransfers,
                            findRemat,
                            findSlowdownUnderOverlap,
                            findSlowLayer,
                            findUnfusedAttention,
                            findSlowMatmuls,
                            findTinyKernels,
                            findFusibleChains,
                            findCopies,
                            findKernelSymptoms,
                            findSlowOps,
                            findWideTypes,
                            findWarmUp,
                            findIdleTime,
                            findUnsteadySteps,
                            findTightMemory};

/// These take the absence of ops for a fact.
constexpr std::array kRulesOnPauses{findPipelineBubble,     findStraggler,    findUnseenWaits,
                                    findExposedCollectives, findTinyKernels,  findWarmUp,
                                    findIdleTime,           findUnsteadySteps};

}  // namespace
}  // namespace findings

Findings findingsOf(const Query& query, bool withVerdict) {
    findings::Review review(query);
    Findings found{.time = review.account.budget.total(),
                   .units = review.account.units,
                   .hasSteps = !review.account.steps.empty(),
                   .notes = review.account.notes};
    if (review.account.budget.total() == 0) return found;
    if (hasNote(query.trace.notes, "only_collectives")) {
        found.notes.push_back(
            Note("no_findings", msg("A file of collectives alone does not show what holds the step up.")));
        return found;
    }
    if (review.account.steps.empty() && review.matters(Part::Unrecorded, 0.01)) {
        found.notes.push_back(Note("findings_withheld",
                                   msg("Some of this time is unrecorded and no whole step is left, so there "
                                       "are no findings. Select a recorded range, or capture again.")));
        return found;
    }
    const bool trustsPauses = !hasUnplacedLoss(query.trace.notes);
    for (const auto rule : findings::kRules) {
        if (trustsPauses || std::ranges::count(findings::kRulesOnPauses, rule) == 0) rule(review);
    }
    if (!trustsPauses)
        found.notes.push_back(
            Note("findings_withheld", msg("Events are missing and nothing tells when they ran, so there are "
                                          "no findings on idle time or waiting.")));
    findings::addWins(review);
    rankBy(review.findings, [&](const Finding& each) {
        const std::optional<double> limit =
            each.gain ? std::optional<double>(found.mean(*each.gain)) : std::nullopt;
        return std::pair(each.win ? std::optional(each.win->expected) : limit, limit);
    });
    if (withVerdict) found.verdict = findings::verdictOf(review);
    found.all = std::move(review.findings);
    found.basis = review.account.describe();
    found.notes.insert(found.notes.end(), review.notes.begin(), review.notes.end());
    double unjudged = 0;
    for (const OpShare& share : review.account.ops)
        unjudged += !share.ideal && query.trace.ops[share.total.op].kind == Kind::Compute ? share.own : 0;
    if (review.matters(unjudged, 0.25))
        found.notes.push_back(Note("no_roof", msg("Compute that takes {0} has unknown costs or hardware, so "
                                                  "no rule can hold it against a roof.",
                                                  review.timeText(unjudged))));
    if (found.all.empty())
        found.notes.push_back(Note("no_findings", msg("No rule finds anything large enough to report.")));
    return found;
}

}  // namespace ridgeline
