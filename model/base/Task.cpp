#include "model/base/Task.h"

#include <algorithm>

namespace ridgeline {

ProgressMeter::ProgressMeter(const Task& task, Stage stage, std::uint64_t total)
    : task_(task), stage_(stage), total_(std::max<std::uint64_t>(total, 1)) {
    task_.report(stage_, 0);
}

void ProgressMeter::advance(std::uint64_t amount) {
    task_.throwIfCancelled();
    const std::scoped_lock lock(mutex_);
    done_ = std::min(total_, done_ + amount);
    if (const std::uint64_t percent = done_ * 100 / total_; percent != reportedPercent_) {
        reportedPercent_ = percent;
        task_.report(stage_, static_cast<double>(percent) / 100);
    }
}

}  // namespace ridgeline
