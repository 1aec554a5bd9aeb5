#pragma once

#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// Moves each host in time so that the collectives that it shares with the first host end when they do there,
/// and adds a note. Call it before Trace::finish().
void alignClocks(Trace& trace, const Task& task);

/// Adds its offset to all times of each host.
void shiftHosts(Trace& trace, const IdVector<HostId, Picoseconds>& offsets);

/// For each host with times: what its clock read at their zero, and their span.
using HostClocks = std::map<HostId, std::pair<WideTime, TimeRange>>;

/// Puts the hosts on one axis by their wall clocks, with its zero at the first start.
void moveToCommonAxis(Trace& trace, const HostClocks& clocks);

}  // namespace ridgeline
