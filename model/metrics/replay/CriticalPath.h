#pragma once

#include "model/base/Coverage.h"
#include "model/metrics/WholeSteps.h"
#include "model/metrics/replay/Replay.h"

namespace ridgeline::replay {

/// Each whole step with its wait for the next; without any, each device's selected time.
std::vector<Span> spansOf(const Trace& trace, const WholeSteps& steps);
std::vector<Span> spansOf(const Trace& trace, std::span<const DeviceWindow> windows);

/// A mean divides by units: the steps that count or, without steps, the devices.
bool beginsUnit(std::span<const Span> spans, std::size_t index);
std::int64_t unitsOf(std::span<const Span> spans);
/// "5 steps on 2 devices".
Message describe(std::span<const Span> spans, const WholeSteps& steps);

/// Time on the path between two nodes.
enum class Delay : std::uint8_t {
    BetweenOps,
    Launch,
    Stream,
    Waking,
    AbsentDevices,
    Unknown,
    Unrecorded,
    Pace
};
inline constexpr std::size_t kDelays = 8;
std::string_view delayTitle(Delay delay);

/// A host function's time on the path.
struct HostTime {
    Picoseconds time = 0;
    std::optional<EventRef> longest;
    Picoseconds longestTime = 0;
};

/// What the paths through a graph's spans that count consist of, summed over them.
struct PathTimes {
    /// With `ownCode`, a host's time goes to the innermost function of the user's, where there is one.
    PathTimes(const Query& query, const Replay& replay, bool ownCode);
    void add(const PathTimes& other);

    Picoseconds total = 0;
    IdVector<OpId, Picoseconds> ops;
    IdVector<OpId, Picoseconds> launching;  ///< the host's time, by the op that it leads up to
    std::map<std::string, HostTime> host;   ///< by function
    std::array<Picoseconds, kDelays> delays{};
    /// The time that the paths reach by an inferred link, up to the next change of lanes.
    Picoseconds inferred = 0;
};

/// As measured. The path through a span needs only the time around it, so a long capture goes in parts, on
/// all cores.
PathTimes measuredPathOf(const Query& query, std::vector<Span> spans, bool ownCode);

/// Sets each op's time on the paths through the selected time of each device. Not for a capture without
/// times, or for one so large that the query's options must ask.
void addTimesOnPath(const Query& query, std::span<OpTotal> totals);

/// The paths through the selected time, to be drawn.
struct PathTrack {
    struct Hop {
        Picoseconds leaves = 0;
        Picoseconds arrives = 0;
        LaneId from{};
        LaneId to{};

        auto operator<=>(const Hop&) const = default;
    };

    explicit PathTrack(const Query& query);

    std::map<LaneId, Coverage> lanes;
    std::vector<Hop> hops;  ///< in order
};

}  // namespace ridgeline::replay
