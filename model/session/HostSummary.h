#pragma once

#include "model/store/Trace.h"

namespace ridgeline {

/// Where a host's events can be found again.
struct HostSource {
    std::vector<std::string> files;
    std::string folder;  ///< that has its files alone, if one does
    std::optional<std::int64_t> rank;
    std::uint64_t fingerprint = 0;
};

/// The file that sums up one host. The trace's clocks must not have been aligned.
std::string summaryOf(const Trace& trace, HostId host, const HostSource& source, const Task& task);

/// The file that stands for a host that could not be read.
std::string summaryOfLostHost(const HostSource& source, const std::string& cause);

}  // namespace ridgeline
