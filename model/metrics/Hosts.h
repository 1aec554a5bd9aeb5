#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// What sets a host apart from the middle one. The first four are parts of its own time.
enum class Aspect : std::uint8_t { Compute, Input, Network, Host, Clock };
inline constexpr std::size_t kTimedAspects = 4;

/// Means per whole step and device. Together with `waiting`, the parts make up `step`.
struct HostMeans {
    HostId host{};
    std::int64_t devices = 0;
    Picoseconds step = 0;
    Picoseconds waiting = 0;  ///< for other devices, with no compute beside it
    std::array<Picoseconds, kTimedAspects> parts{};
    std::optional<double> clock;  ///< percent of the nominal one
    std::optional<Aspect> differs;
    Picoseconds difference = 0;  ///< in that, from the median
    std::size_t group = 0;

    /// Where all wait for the slowest, only this tells hosts apart.
    Picoseconds own() const { return step - waiting; }
};

/// Hosts that differ in the same way. The first group has those that do not.
struct HostGroup {
    std::optional<Aspect> differs;
    Picoseconds difference = 0;  ///< their median
    std::vector<HostId> hosts;
};

struct HostsAlike {
    std::vector<HostMeans> hosts;  ///< the longest own time first
    std::vector<HostGroup> groups;
    std::optional<HostId> typical;
    Message basis;
    std::vector<Note> notes;
};

HostsAlike hostsAlikeIn(const Query& asked);

/// One step on one host: means over its devices.
struct HostStep {
    HostId host{};
    std::int64_t step = 0;
    Picoseconds duration = 0;
    Picoseconds waiting = 0;
};

/// The whole steps, by host and number.
std::vector<HostStep> hostStepsIn(const Query& asked);

}  // namespace ridgeline
