#pragma once

#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// How many devices the job has. A capture may hold only some.
struct JobSize {
    JobSize(const Trace& trace, const Task& task);

    /// None if hosts were not read and nothing states how many.
    std::optional<std::int64_t> devices() const { return stated || lacksHosts ? stated : captured; }

    std::int64_t captured = 0;           ///< those that worked
    std::optional<std::int64_t> stated;  ///< by the world size, or by the groups of its collectives
    bool lacksHosts = false;
    bool communicates = false;
};

/// The summed lengths of its ops, less copies on an engine.
double workTimeOf(const Trace& trace, DeviceId device);

}  // namespace ridgeline
