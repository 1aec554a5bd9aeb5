#pragma once

#include <span>
#include <vector>

#include "model/store/Trace.h"

namespace ridgeline {

std::span<const Edge> launchesStartingIn(const Trace& trace, const Device& device, TimeRange range);

/// The launch of the work that the device begins, or is in the middle of, at `time`. Null if it is not known.
const Edge* launchOfWorkAt(const Trace& trace, const Device& device, Picoseconds time);

/// A time by which that work had been launched: `time` itself if nothing says more.
Picoseconds launchedBy(const Trace& trace, const Device& device, Picoseconds time);

/// launchedBy for times that rise, without a search for each.
class LaunchCursor {
public:
    LaunchCursor(const Trace& trace, const Device& device, Picoseconds earliest);

    Picoseconds launchedBy(Picoseconds time) { return time < sameUntil_ ? last_ : find(time); }

private:
    Picoseconds find(Picoseconds time);
    const Trace& trace_;
    const Device& device_;
    Picoseconds last_ = 0;
    Picoseconds sameUntil_ = std::numeric_limits<Picoseconds>::min();  ///< one program has thousands of ops
    std::size_t begun_;  ///< how many launches' work has started
    /// A TPU's lanes of programs, and the next on each.
    std::vector<std::pair<const Events*, EventIndex>> programs_;
};

/// For a device's event, the launch that led to it. For a host's, the launches that it is or encloses, and
/// the flows at it.
std::vector<Edge> launchesOf(const Trace& trace, EventRef event, std::size_t limit);

/// Those whose work starts in `range`; none if they are more than `limit`.
std::optional<std::vector<Edge>> launchesIn(const Trace& trace, TimeRange range, std::size_t limit);

}  // namespace ridgeline
