#pragma once

#include "tests/support/Capture.h"

namespace ridgeline::test {

/// A job whose TPUs each run "dot" and then "all-reduce.1", which ends `transferUs` after the last has begun
/// it.
struct Fleet {
    struct Host {
        int computeUs = 100;
        int idleUs = 0;  ///< before it computes
        int transferUs = 30;
        int clockErrorUs = 0;
        bool ownOp = false;  ///< it ends each step with a copy of its own name
    };

    std::vector<Host> hosts;
    int steps = 4;
    int devices = 1;
    int pauseUs = 0;    ///< between steps
    unsigned seed = 0;  ///< unless 0, each "dot" is up to 2 µs shorter

    /// Writes host-0.xplane.pb and so on into the folder, or a new one, and returns that.
    std::filesystem::path save(std::filesystem::path folder = {}) const;
};

}  // namespace ridgeline::test
