#include "model/findings/Review.h"
#include "model/metrics/Counters.h"
#include "model/metrics/Efficiency.h"

// A TPU core that is throttled, or waits for its SparseCores.

namespace ridgeline::findings {
namespace {

/// For each series of throttling, power or heat, the device where it is highest.
std::vector<CounterRow> powerSeriesOf(const Review& review) {
    std::map<std::pair<bool, std::string_view>, CounterRow> highest;
    const Query all = review.query.unfiltered();
    for (const CounterRow& row : countersIn(all, review.account.windows)) {
        const bool throttles = row.name.ends_with("Throttle(%)");
        if (!(row.mean > 0) ||
            (!throttles && !row.name.ends_with("PL1(W)") && !row.name.ends_with("Temperature(C)")))
            continue;
        CounterRow& own = highest.try_emplace({!throttles, row.name}, row).first->second;
        if (row.mean > own.mean) own = row;
    }
    const auto rows = highest | std::views::values;
    return {rows.begin(), rows.end()};
}

}  // namespace

void findThrottling(Review& review) {
    static constexpr double kNotablePercent = 3;
    if (!review.job.onTpu) return;
    const Query& query = review.query;
    const bool hasWork = std::ranges::any_of(
        review.account.ops, [&](const OpShare& share) { return isClockedWork(query.trace, share.total); });
    const auto [measured, nominal] = clockedTimeIn(query, review.account.windows, hasWork);
    const double slower = measured > 0 ? 1 - (nominal / measured) : 0;
    const double skipped = measuredUseIn(query, review.account.windows).skippedClocks.value_or(0) / 100;
    const Claims claims = review.claim([&](const Op& op, const OpShare& share) {
        return belongsOnRoofline(op) ? share.own * std::min(1.0, std::max(slower, skipped)) : 0;
    });
    const std::vector<CounterRow> series = powerSeriesOf(review);
    const bool isStated = std::ranges::any_of(series, [](const CounterRow& row) {
        return row.name.ends_with("Throttle(%)") && row.mean > kNotablePercent;
    });
    if (!review.matters(claims) && !(isStated && claims.empty())) return;
    Finding finding{
        lit("Throttling slows the chip down"),
        Note("throttling",
             claims.empty()
                 ? msg("The chip's firmware reports throttling. The capture does not say what that costs.")
                 : compose(slower > skipped
                               ? lit("The clock runs {0} under its nominal speed while ops work. That costs "
                                     "up to {1}.")
                               : lit("The core skips {0} of its clock cycles. That costs up to {1}."),
                           formatShare(std::max(slower, skipped), 1.0), review.timeText(claims))),
        lit("The chip is at its limit of power or heat. If only some chips are, have that machine replaced. "
            "If all are, a "
            "faster kernel wins less than it should, and narrower types or less work win more."),
        series.empty() ? "efficiency" : "counters"};
    for (const CounterRow& row : series)
        finding.evidence.push_back(
            {row.name, msg("mean {0}, at most {1}, on {2}", formatQuantity(*row.mean, Unit::Number),
                           formatQuantity(row.most, Unit::Number), query.trace.deviceLabel(row.device))});
    review.report(std::move(finding), claims);
}

void findSparseCoreWaits(Review& review) {
    // Collectives that run there have their own findings.
    const Claims claims = review.claim([](const Op& op, const OpShare& share) {
        return op.offloaded && op.kind != Kind::Communication ? share.own : 0;
    });
    if (!review.matters(claims, 0.1)) return;
    review.report({lit("The TensorCore waits for the SparseCores"),
                   Note("sparse_core_wait", msg("The TensorCore waits for ops on the SparseCores for {0}.",
                                                review.timeText(claims))),
                   lit("Start them earlier, so that other work hides them: for embeddings, pipeline the "
                       "lookup with the "
                       "dense layers. If the SparseCores are busy all the time, give them less."),
                   "sparsecore"},
                  claims);
}

}  // namespace ridgeline::findings
