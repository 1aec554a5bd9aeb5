#pragma once

#include <absl/container/flat_hash_map.h>

#include "model/metrics/HostFunctions.h"
#include "model/metrics/Query.h"

namespace ridgeline::replay {

/// A step's number, a device or host, and a name for its work or a function.
using Share = std::tuple<std::int64_t, std::uint32_t, std::uint32_t>;

/// Cuts the ranks' work within a range into shares that can be held against each other.
class Shares {
public:
    Shares(const Query& query, TimeRange range);

    Share ofOp(EventRef event, Picoseconds start) const;
    Share ofHost(LaneId thread, FunctionId function, Picoseconds start) const;

private:
    const Trace& trace_;
    TimeRange range_;
    IdVector<HostId, std::optional<DeviceId>> firstDevices_;
    IdVector<DeviceId, std::vector<Picoseconds>> barriers_;
};

/// In each step, a device's work or a host's function that takes clearly longer on one rank than on the
/// middle one takes that one's time. Hosts may do the same under other names, so none gets under the middle
/// one's total.
absl::flat_hash_map<Share, double> evenedOut(const absl::flat_hash_map<Share, Picoseconds>& times);

}  // namespace ridgeline::replay
