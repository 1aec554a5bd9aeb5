#pragma once

#include <functional>

#include "model/findings/Findings.h"
#include "model/findings/JobFacts.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Gaps.h"
#include "model/metrics/StepAccount.h"
#include "model/metrics/Stragglers.h"

namespace ridgeline::findings {

/// The share of the time from which needless movement of bytes is worth a finding.
inline constexpr double kNotableMovement = 0.05;

/// Time that a rule would take from ops, by their place in the account.
using Claims = std::vector<std::pair<std::size_t, double>>;

double sumOf(const Claims& claims);

/// One of our titles, to stand within a sentence.
Message inLowerCase(std::string_view title);

/// What the evidence says of an op besides its time.
using DetailOf = std::function<Message(const Op&, const OpShare&)>;

/// The rules' common books. A finding takes its gain out of them, so that no later one counts that time
/// again.
class Review {
public:
    explicit Review(const Query& of);

    const Op& opAt(std::size_t index) const { return query.trace.ops[account.ops[index].total.op]; }

    // Of the account's windows, worked out once.
    const Collectives& collectives();
    const Stragglers& stragglers();  ///< in collectives alone

    /// Each op's avoidable time as the summaries have it; none where there are events.
    std::optional<IdVector<OpId, double>> summarized(Pattern pattern) const;

    /// wanted(op, share) of each op, as far as that is left. Several cores call it at once.
    Claims claim(const std::function<double(const Op&, const OpShare&)>& wanted) const;
    /// What is left of each op above leastOf(op, share), which gives none for an op that the rule is not
    /// about.
    Claims claimDownTo(const std::function<std::optional<double>(const Op&, const OpShare&)>& leastOf) const;
    /// Whether it is at least that share of all the time.
    bool matters(double time, double share = 0.03) const {
        return time > 0 && time >= share * static_cast<double>(account.budget.total());
    }
    bool matters(const Claims& claims, double share = 0.03) const { return matters(sumOf(claims), share); }
    bool matters(Part part, double share = 0.03) const {
        return matters(static_cast<double>(account.budget[part]), share);
    }
    /// Whether ops of that operation have a tenth of the claims.
    bool claimsAny(const Claims& claims, Operation operation) const;
    /// Each op loses the share of its time that is claimed.
    replay::Changes remedyOf(const Claims& claims) const;
    /// Takes the claims, adds them to the finding's gain, and gives their largest ops as evidence. Unless it
    /// has a remedy, that is to take them off the ops.
    void report(Finding finding, Claims claims = {}, const DetailOf& detailOf = {});

    /// "1.20 ms a step (12.0%)".
    Message timeText(double time) const;
    Message timeText(const Claims& claims) const { return timeText(sumOf(claims)); }
    /// "1.20 ms", per step and device.
    std::string meanText(double time) const { return formatTime(account.mean(time)); }

    Picoseconds& idleOf(Cause cause) { return idle.at(static_cast<std::size_t>(cause)); }
    const Device& device() const { return query.trace.devices[account.windows.front().device]; }

    const Query& query;
    const StepAccount account;
    const JobFacts job;
    Derived sweeps;  ///< what a rule needs of all events, which is worked out beside the others'
    Idleness gaps;
    TimeByCause idle{};  ///< what is left of it
    std::array<double, kParts.size()> taken{};
    std::vector<Finding> findings;
    std::vector<Note> notes;

private:
    std::optional<Collectives> collectives_;
    std::optional<Stragglers> stragglers_;
    std::vector<double> left_;
};

inline bool meanExecutionLasts(const OpTotal& total, Picoseconds least) {
    return total.count == 0 || total.unclipped / total.count >= least;
}

// These fill Review::sweeps, and may run at once.
void prepareOverlap(const Review& review);
void prepareChains(const Review& review);
void prepareReplay(const Review& review);

void findWarmUp(Review& review);
void findIdleTime(Review& review);
void findTinyKernels(Review& review);
void findUnsteadySteps(Review& review);

void findStraggler(Review& review);
void findPipelineBubble(Review& review);
void findStatedWaits(Review& review);
void findUnseenWaits(Review& review);
void findSlowLinks(Review& review);
void findExposedCollectives(Review& review);
void findSlowdownUnderOverlap(Review& review);

void findThrottling(Review& review);
void findSparseCoreWaits(Review& review);
void findHostTransfers(Review& review);
void findCopies(Review& review);
void findFusibleChains(Review& review);

void findRemat(Review& review);
void findUnfusedAttention(Review& review);
void findSlowLayer(Review& review);
void findSlowMatmuls(Review& review);
void findSlowOps(Review& review);
void findWideTypes(Review& review);
void findKernelSymptoms(Review& review);

void findTightMemory(Review& review);

/// Replays each finding's remedy.
void addWins(Review& review);

/// The findings must be in order.
StepVerdict verdictOf(const Review& review);

}  // namespace ridgeline::findings
