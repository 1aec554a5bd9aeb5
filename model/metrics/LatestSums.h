#pragma once

#include <mutex>

#include "model/metrics/Query.h"

namespace ridgeline {

/// What was last summed over some windows. The figures of one page mostly ask for the same. Get it from
/// Trace::derived.
template <typename Sums>
class LatestSums {
public:
    LatestSums(const Trace& /*trace*/, const Task& /*task*/) {}

    template <typename Sum>
    std::shared_ptr<const Sums> of(std::vector<DeviceWindow> windows, const Sum& sum) const {
        const auto isSame = [](const DeviceWindow& a, const DeviceWindow& b) {
            return a.device == b.device && a.ranges == b.ranges;
        };
        std::unique_lock lock(mutex_);
        if (sums_ && std::ranges::equal(windows, windows_, isSame)) return sums_;
        sums_.reset();
        lock.unlock();
        auto sums = std::make_shared<const Sums>(sum(windows));
        lock.lock();
        std::tie(windows_, sums_) = std::pair(std::move(windows), sums);
        return sums;
    }

private:
    mutable std::mutex mutex_;
    mutable std::vector<DeviceWindow> windows_;
    mutable std::shared_ptr<const Sums> sums_;
};

}  // namespace ridgeline
