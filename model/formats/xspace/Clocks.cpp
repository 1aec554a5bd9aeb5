#include <algorithm>

#include "model/formats/xspace/DecodedSpace.h"

namespace ridgeline::xspace {
namespace {

constexpr std::int64_t kHourNs = 3'600'000'000'000;

/// A larger timestamp counts from the epoch or from boot, not from the start of profiling.
constexpr std::int64_t kLongestProfileNs = 24 * kHourNs;

bool isAbsolute(const DecodedLine& line) {
    return line.timestampNs > kLongestProfileNs;
}

struct HostClock {
    std::optional<std::int64_t> wallStartNs;
    std::int64_t absoluteBaseNs = 0;  ///< what absolute timestamps read at the host's zero
};

HostClock clockOf(const DecodedSpace& host) {
    HostClock clock;
    for (const Plane& plane : host.space->planes) {
        if (plane.name != "Task Environment") continue;
        const std::int64_t start = plane.stats().integer("profile_start_time").value_or(0);
        if (start > 0) clock.wallStartNs = start;
    }
    std::optional<std::int64_t> earliest;
    for (const DecodedLine& line : host.lines()) {
        if (!isAbsolute(line) || line.events.empty()) continue;
        earliest = std::min(earliest.value_or(line.timestampNs), line.timestampNs);
    }
    if (!clock.wallStartNs) clock.wallStartNs = earliest;
    if (earliest) {
        const bool onWallClock = std::abs(*earliest - *clock.wallStartNs) < kLongestProfileNs;
        clock.absoluteBaseNs = onWallClock ? *clock.wallStartNs : *earliest;
    }
    return clock;
}

void shiftLine(DecodedLine& line, const HostClock& clock, std::int64_t hostStartNs) {
    const std::int64_t sinceHostStart = line.timestampNs - (isAbsolute(line) ? clock.absoluteBaseNs : 0);
    if (sinceHostStart < -kLongestProfileNs || sinceHostStart > 10 * kLongestProfileNs) {
        for (EventIndex index = 0; index < line.events.size(); ++index)
            line.impossibleEvents.push_back(line.events.location(index));
        line.deviceClockExtras = {};
        line.events = {};
        line.tags = {};
        line.links = {};
        line.clockSpeed = {};
        return;
    }
    const Picoseconds shift = (hostStartNs + sinceHostStart) * kNanosecond;
    line.events.shift(shift);
    for (Counter::Sample& sample : line.clockSpeed) sample.time += shift;
}

}  // namespace

void moveToCommonAxis(std::vector<DecodedSpace>& hosts, Trace& trace) {
    std::vector<HostClock> clocks;
    std::optional<std::int64_t> origin;
    for (const DecodedSpace& host : hosts) {
        const std::optional<std::int64_t> start = clocks.emplace_back(clockOf(host)).wallStartNs;
        if (start) origin = std::min(origin.value_or(*start), *start);
    }
    if (origin) trace.origin = WideTime(*origin) * kNanosecond;
    std::vector<std::string> unplaced;
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        const HostClock& clock = clocks[index];
        const std::int64_t sinceOrigin = clock.wallStartNs.value_or(0) - origin.value_or(0);
        const bool placed = clock.wallStartNs && sinceOrigin < kLongestProfileNs;
        if (!placed) unplaced.push_back(hosts[index].space->file.path().filename());
        for (DecodedLine& line : hosts[index].lines()) shiftLine(line, clock, placed ? sinceOrigin : 0);
    }
    if (hosts.size() > 1 && !unplaced.empty()) {
        trace.notes.push_back(
            Note("hosts_not_aligned",
                 msg("These files have no start time, or one over a day from the others, so they "
                     "are drawn from zero and may not belong to one run: {0}.",
                     listBriefly(unplaced))));
    }
}

}  // namespace ridgeline::xspace
