#pragma once

#include <vector>

#include "model/store/Trace.h"

namespace ridgeline {

struct Allocator {
    struct Change {
        Picoseconds time = 0;
        EventRef event;
        std::int64_t address = 0;
        double inUse = 0;
        bool frees = false;
        double pool = 0;
    };

    std::string name;  ///< with its host's, where there are several
    HostId host{};
    bool isOnHost = false;
    std::optional<DeviceId> device;
    std::vector<Change> changes;  ///< by time
};

/// Every allocator that the capture has events of. Get it from Trace::derived; it reads the file.
struct Allocators {
    Allocators(const Trace& trace, const Task& task);

    std::vector<Allocator> all;
};

}  // namespace ridgeline
