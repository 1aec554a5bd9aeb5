#include "model/findings/Review.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

#include "model/base/KernelName.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Ranking.h"

namespace ridgeline::findings {

namespace {

/// An eager job has the same op once for each layer.
struct LikeOps {
    std::size_t first = 0;
    std::size_t count = 0;
    double time = 0;
    double gain = 0;
};

void addEvidence(const Review& review, const Claims& claims, const DetailOf& detailOf,
                 std::vector<Clue>& evidence) {
    constexpr std::size_t kListed = 5;
    std::vector<LikeOps> groups;
    std::map<std::array<std::string_view, 4>, std::size_t> places;
    for (const auto& [index, gain] : claims) {
        const Op& op = review.opAt(index);
        const std::size_t place =
            places.try_emplace({op.name, op.module, op.source, op.category}, groups.size()).first->second;
        LikeOps& group = place < groups.size() ? groups[place] : groups.emplace_back(LikeOps{index});
        group = {group.first, group.count + 1, group.time + review.account.ops[index].own, group.gain + gain};
    }
    rankBy(groups, &LikeOps::gain);
    const double whole = sumOf(claims);
    LikeOps rest{.count = claims.size(), .gain = whole};
    for (const LikeOps& group : topOf(groups, kListed)) {
        if (group.gain < whole / 200) break;
        const Op& op = review.opAt(group.first);
        const OpShare& share = review.account.ops[group.first];
        const std::string name = opTitle(review.query.trace, op);
        const bool isOne = group.count == 1;
        const std::string time = review.meanText(group.time);
        const std::vector<Message> facts{
            isOne ? time : msg("{0} in {1} ops", time, group.count),
            // So that the lines add up to the finding's gain.
            group.gain < 0.995 * group.time ? msg("{0} of it avoidable", review.meanText(group.gain)) : "",
            std::string(name == op.name ? "" : op.category), detailOf && isOne ? detailOf(op, share) : "",
            isOne ? elideMiddle(op.scope, 60) : "", std::string(afterLast(op.source, '/'))};
        evidence.push_back({name, joined(facts), subjectOf(share.total.op)});
        rest = {.count = rest.count - group.count, .gain = rest.gain - group.gain};
    }
    if (rest.gain > whole / 100)
        evidence.push_back({msg("{0} other ops", formatCount(static_cast<std::int64_t>(rest.count))),
                            msg("{0} avoidable", review.meanText(rest.gain))});
}

}  // namespace

Message inLowerCase(std::string_view title) {
    return Message::term(absl::AsciiStrToLower(std::string(title)));
}

double sumOf(const Claims& claims) {
    double sum = 0;
    for (const auto& [index, time] : claims) sum += time;
    return sum;
}

Review::Review(const Query& of)
    : query(of), account(of), job(of.trace, account.windows.empty() ? nullptr : &device()) {
    left_.reserve(account.ops.size());
    for (const OpShare& share : account.ops) left_.push_back(share.own);
    // Idle time is no op's, so a filter leaves none. Its causes take a while to find.
    const bool needsGaps = query.selection.ops.empty() && matters(Part::Idle, 0.01);
    parallelFor(account.budget.total() > 0 ? 3 : 0, [&](std::size_t turn) {
        if (turn == 0) {
            prepareOverlap(*this);
            prepareReplay(*this);
        }
        if (turn == 1) prepareChains(*this);
        if (turn == 2 && needsGaps) gaps = idlenessIn(query, account.windows);
    });
    if (!needsGaps) return;
    if (std::ranges::none_of(account.windows, &DeviceWindow::hasOnlyTotals)) idle = gaps.times;
    if (!query.trace.hasTrueTimes)
        idle[static_cast<std::size_t>(Cause::OtherHostWork)] = account.budget[Part::Idle];
}

std::optional<IdVector<OpId, double>> Review::summarized(Pattern pattern) const {
    if (!query.trace.summaries) return std::nullopt;
    return query.trace.summaries->opsIn(account.windows, query.task)
        ->avoidable.at(static_cast<std::size_t>(pattern));
}

const Collectives& Review::collectives() {
    return collectives_ ? *collectives_ : collectives_.emplace(collectivesIn(query, account.windows));
}

const Stragglers& Review::stragglers() {
    return stragglers_ ? *stragglers_ : stragglers_.emplace(stragglersIn(query, account.windows, false));
}

Claims Review::claim(const std::function<double(const Op&, const OpShare&)>& wanted) const {
    const auto claimSome = [&](std::size_t first, std::size_t last) {
        query.task.throwIfCancelled();
        Claims some;
        for (std::size_t index = first; index < last; ++index) {
            if (left_[index] <= 0) continue;
            if (const double time = std::min(left_[index], wanted(opAt(index), account.ops[index])); time > 0)
                some.emplace_back(index, time);
        }
        return some;
    };
    Claims claims;
    for (const Claims& some : resultsOfChunks(left_.size(), 1 << 13, claimSome))
        claims.insert(claims.end(), some.begin(), some.end());
    return claims;
}

Claims Review::claimDownTo(
    const std::function<std::optional<double>(const Op&, const OpShare&)>& leastOf) const {
    return claim([&](const Op& op, const OpShare& share) {
        const std::optional<double> least = leastOf(op, share);
        return least ? left_[&share - account.ops.data()] - *least : 0;
    });
}

bool Review::claimsAny(const Claims& claims, Operation operation) const {
    double own = 0;
    for (const auto& [index, time] : claims) own += opAt(index).operation == operation ? time : 0;
    return own > sumOf(claims) / 10;
}

replay::Changes Review::remedyOf(const Claims& claims) const {
    std::map<OpId, std::pair<double, double>> parts;
    for (const auto& [index, time] : claims) {
        parts[account.ops[index].total.op].first += time;
        parts[account.ops[index].total.op].second += account.ops[index].own;
    }
    replay::Changes changes;
    changes.scaleOps(query.trace, [&](OpId op) {
        const auto part = parts.find(op);
        return part == parts.end() ? 1 : std::max(0.0, 1 - (part->second.first / part->second.second));
    });
    return changes;
}

void Review::report(Finding finding, Claims claims, const DetailOf& detailOf) {
    rankBy(claims, &Claims::value_type::second);
    if (!finding.remedy && !claims.empty()) finding.remedy = remedyOf(claims);
    for (const auto& [index, time] : claims) {
        left_[index] -= time;
        taken.at(static_cast<std::size_t>(partOf(opAt(index).kind))) += time;
        finding.gain = finding.gain.value_or(0) + time;
    }
    addEvidence(*this, claims, detailOf, finding.evidence);
    findings.push_back(std::move(finding));
}

Message Review::timeText(double time) const {
    const std::string mean = formatTime(account.mean(time));
    return compose("{0} ({1})", account.steps.empty() ? mean : msg("{0} a step", mean),
                   formatShare(time, account.budget.total()));
}

}  // namespace ridgeline::findings
