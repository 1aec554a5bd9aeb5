#pragma once

#include <map>
#include <set>

#include "model/formats/xspace/PlaneImport.h"

namespace ridgeline::xspace {

/// What one host thread ran for CPU devices. A tag ties a thunk to the event that marks its completion.
struct ThreadThunks {
    struct Executions {
        EventColumns events;
        BulkVector<std::uint64_t> tags;
    };
    struct Completion {
        std::uint64_t tag = 0;
        Picoseconds end = 0;
    };

    std::map<std::int64_t, Executions> byCpu;
    BulkVector<Completion> completions;
};

/// A device for each of `ordinals`, with the ops of all threads on one lane.
void addCpuDevices(const PlaneImport& import, const std::set<std::int64_t>& ordinals,
                   std::vector<ThreadThunks> threads);

}  // namespace ridgeline::xspace
