#pragma once

#include <array>

#include "model/base/Coverage.h"
#include "model/base/Task.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// When each host was compiling, reading input, launching or waiting for its devices. Get it from
/// Trace::derived.
class HostActivities {
public:
    using Times = std::array<Picoseconds, kActivities.size()>;

    HostActivities(const Trace& trace, const Task& task);

    /// By Activity. Where threads do different things the earlier activity has the instant, so none counts
    /// twice.
    Times within(HostId host, TimeRange range) const;

private:
    /// A host's time is cut into these, so that several cores can merge its threads.
    struct Period {
        Picoseconds start = 0;
        std::array<Coverage, kActivities.size()> activities;
    };

    IdVector<HostId, std::vector<Period>> hosts_;
};

}  // namespace ridgeline
