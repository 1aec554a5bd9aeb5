#include <numeric>

#include "model/findings/Review.h"
#include "model/metrics/replay/Forecast.h"

namespace ridgeline::findings {
namespace {

double meanLengthOf(std::span<const replay::Span> spans) {
    double sum = 0;
    for (const replay::Span& span : spans) sum += static_cast<double>(span.range.duration());
    return sum / static_cast<double>(spans.size());
}

/// Of a long capture, a run of steps that are as long as all are on average, if there is one.
std::vector<replay::Span> sampleOf(const Trace& trace, std::vector<replay::Span> spans) {
    constexpr std::size_t kMostEvents = 300'000;
    constexpr std::size_t kFewestSteps = 3;
    const std::size_t parts = replay::eventsIn(trace, spans) / kMostEvents;
    const auto steps =
        static_cast<std::size_t>(std::ranges::count(spans, spans.front().device, &replay::Span::device));
    if (parts < 2 || steps < 2 * kFewestSteps || !spans.front().step) return spans;
    const std::size_t count = std::max(kFewestSteps, steps / parts);
    const std::size_t first = (steps - count) / 2;
    const TimeRange middle{spans[first].range.start, spans[first + count - 1].range.end};
    std::vector<replay::Span> sample;
    std::ranges::copy_if(spans, std::back_inserter(sample), [&](const replay::Span& span) {
        return middle.contains(std::midpoint(span.range.start, span.range.end));
    });
    return std::ranges::any_of(sample, &replay::Span::counts) &&
                   std::abs(meanLengthOf(sample) - meanLengthOf(spans)) <= 0.02 * meanLengthOf(spans)
               ? sample
               : spans;
}

/// A mean over all spans. With `slowest`, over those of the device that wins least.
double winOf(const replay::Graph& graph, std::span<const Picoseconds> lengths, bool slowest) {
    std::map<DeviceId, std::pair<double, std::vector<replay::Span>>> sums;
    for (std::size_t span = 0; span < lengths.size(); ++span) {
        if (!graph.spans[span].counts) continue;
        auto& [won, spans] = sums[slowest ? graph.spans[span].device : DeviceId()];
        won += static_cast<double>(graph.spans[span].range.duration() - lengths[span]);
        spans.push_back(graph.spans[span]);
    }
    return std::ranges::min(sums | std::views::values | std::views::transform([](const auto& sum) {
                                return sum.first / static_cast<double>(replay::unitsOf(sum.second));
                            }));
}

/// The host's time is not the job's own, so it may hide what a change on the device wins.
bool isOfProfiling(const Finding& finding) {
    return finding.message.code == "warm_up" || finding.message.code == "graphs_disabled";
}

}  // namespace

void prepareReplay(const Review& review) {
    // A short capture's graph takes no time, and a sample of a long one's is nearly always needed.
    const std::vector<replay::Span> spans = replay::spansOf(review.query.trace, review.account);
    if (const std::vector<replay::Span> sample = spans.empty() ? spans : sampleOf(review.query.trace, spans);
        sample.size() < spans.size())
        replay::graphOf(review.query.unfiltered(), sample);
}

void addWins(Review& review) {
    if (review.query.trace.summaries && !review.findings.empty())
        review.notes.push_back(
            Note("no_forecasts", msg("Summaries give the time that each finding affects. To forecast what it "
                                     "would win, open the events of some hosts.")));
    const Query all = review.query.unfiltered();
    const std::vector<replay::Span> spans = replay::spansOf(all.trace, review.account);
    if (spans.empty() ||
        std::ranges::none_of(review.findings, [](const Finding& each) { return each.remedy && each.gain; }))
        return;
    const std::shared_ptr<const replay::Graph> graph = replay::graphOf(all, sampleOf(all.trace, spans));
    if (graph->spans.size() < spans.size())
        review.notes.push_back(
            Note("sampled_steps", msg("The forecasts replay {0} of the steps, from the middle of the "
                                      "capture. The what-if view replays all.",
                                      formatShare(graph->spans.size(), spans.size()))));
    const bool isDistorted = std::ranges::any_of(review.findings, isOfProfiling);
    const double negligible = meanLengthOf(spans) / 200;
    // The replay leaves out a last step, and the others' mean may be far from that of all.
    std::vector<replay::Span> counted;
    std::ranges::copy_if(graph->spans, std::back_inserter(counted), &replay::Span::counts);
    const auto step = static_cast<double>(review.account.meanStep());
    const bool hasSameSteps = !graph->spans.front().step || meanLengthOf(counted) <= 1.05 * step;
    parallelFor(review.findings.size(), [&](std::size_t index) {
        Finding& finding = review.findings[index];
        if (!finding.remedy || !finding.gain) return;
        const replay::Forecast forecast(all, *graph, *finding.remedy);
        const auto limit = static_cast<double>(review.account.mean(*finding.gain));
        const double replayed = winOf(*graph, forecast.lengths, finding.remedy->skipsPairs);
        const double expected = std::clamp(replayed, 0.0, limit);
        const double otherwise =
            std::clamp(winOf(*graph, forecast.otherwise, finding.remedy->skipsPairs), 0.0, limit);
        Win win{expected, std::min(expected, otherwise), std::max(expected, otherwise), forecast.doubt,
                forecast.bottleneck};
        if (review.job.hasPythonStacks && forecast.isHostBound && !finding.remedy->ops.empty())
            std::tie(win.most, win.doubt) =
                std::pair(limit, joined({win.most - win.least > negligible ? win.doubt : Message(),
                                         lit("recording Python stacks has slowed the host")},
                                        "; "));
        if (isDistorted && !isOfProfiling(finding))
            std::tie(win.most, win.doubt) =
                std::pair(limit, lit("the host is slower here than in the real job"));
        if (win.most - win.least <= negligible) win = {expected, expected, expected, {}, win.next};
        win.replayed = hasSameSteps ? replayed : expected;
        finding.win = std::move(win);
    });
}

}  // namespace ridgeline::findings
