#include "model/ingest/Limits.h"

#include <queue>

#include <atomic>

#include "model/base/Error.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

constexpr std::size_t kOneIn = 61;

/// Some analyses take time in proportion to the ops that run at once. A sample tells whether those are
/// thousands.
void refuseEndlessNesting(const Trace& trace) {
    constexpr std::size_t kMostAtOnce = 4000;
    for (const Lane& lane : trace.lanes) {
        if (lane.role != LaneRole::Ops) continue;
        std::priority_queue<Picoseconds, std::vector<Picoseconds>, std::greater<>> ends;
        for (std::size_t index = 0; index < lane.events.size(); index += kOneIn) {
            const TimeRange event = lane.events.range(static_cast<EventIndex>(index));
            while (!ends.empty() && ends.top() <= event.start) ends.pop();
            ends.push(event.end);
            if (ends.size() * kOneIn > kMostAtOnce)
                throw OverLimit(
                    msg("thousands of ops run at once on the lane \"{0}\", so its times are damaged",
                        elideMiddle(lane.name, 80)));
        }
    }
}

/// A lane of a usual length is far from the limit, so a sample will do.
double secondsOfEvents(const Events& events, TimeRange span) {
    const std::size_t stride = span.duration() < 60 * kSecond ? kOneIn : 1;
    std::atomic<double> time = 0;
    parallelChunks(events.size(), 1 << 20, [&](std::size_t first, std::size_t last) {
        double own = 0;
        for (std::size_t index = first + (stride / 2); index < last; index += stride)
            own += static_cast<double>(events.duration(static_cast<EventIndex>(index)));
        time += own;
    });
    return time * static_cast<double>(stride) / static_cast<double>(kSecond);
}

/// The longer of its window and its ops' time.
double secondsOf(const Trace& trace, const Device& device) {
    double inOps = 0;
    std::optional<TimeRange> window = device.window;
    for (const Step& step : device.steps) extend(window, step.range);
    for (const TimeRange range : device.excerpted) extend(window, range);
    for (const TimeRange range : device.unrecorded) extend(window, range);
    for (const LaneId lane : device.opLanes) {
        const std::optional<TimeRange> span = trace.lanes[lane].events.span();
        if (!span) continue;
        extend(window, *span);
        inOps += secondsOfEvents(trace.lanes[lane].events, *span);
    }
    for (const UntimedExecutions& untimed : device.untimed) inOps += toSeconds(untimed.total);
    return std::max(inOps, toSeconds(window.value_or(TimeRange()).duration()));
}

constexpr double kDaySeconds = 86'400;

}  // namespace

void requireWithinLimits(const Trace& trace) {
    constexpr double kMostExecutions = 1e15;
    refuseEndlessNesting(trace);
    double executions = 0;
    for (const Device& device : trace.devices) {
        if (secondsOf(trace, device) > 20 * kDaySeconds)
            throw OverLimit(lit("a device's time adds up to over 20 days, so its times are damaged"));
        for (const UntimedExecutions& untimed : device.untimed)
            executions += static_cast<double>(untimed.count);
    }
    if (executions > kMostExecutions)
        throw OverLimit(lit("its ops are said to run more often than any could, so it is damaged"));
}

// 64 bits of picoseconds hold 106 days.
void requireSummable(const Trace& trace, const std::filesystem::path& location) {
    double seconds = 0;
    for (const Device& device : trace.devices) seconds += secondsOf(trace, device);
    if (seconds > 100 * kDaySeconds)
        throw FileError(location, lit("its devices' time adds up to over 100 days, which is more than "
                                      "Ridgeline can sum. Open fewer hosts at once"));
}

}  // namespace ridgeline
