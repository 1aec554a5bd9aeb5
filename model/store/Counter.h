#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/base/Time.h"
#include "model/base/Units.h"

namespace ridgeline {

/// A sampled quantity. Each value holds until the next sample, or counts what happened since the last.
class Counter {
public:
    struct Sample {
        Picoseconds time = 0;
        double value = 0;
    };
    struct Bounds {
        double low = 0;
        double high = 0;
    };

    /// `samples` may be in any order, but not empty.
    Counter(std::string_view name, Unit unit, std::vector<Sample> samples, bool isIncrement = false);

    std::string_view name() const { return name_; }
    Unit unit() const { return unit_; }
    bool isIncrement() const { return isIncrement_; }
    TimeRange span() const { return {samples_.front().time, samples_.back().time}; }
    const std::vector<Sample>& samples() const { return samples_; }
    Bounds bounds() const { return tree_[1]; }
    std::optional<double> valueAt(Picoseconds time) const;
    std::span<const Sample> samplesIn(TimeRange range) const {
        return std::span(samples_)
            .first(samplesUpTo(range.end - 1))
            .subspan(samplesUpTo(std::min(range.start, range.end) - 1));
    }

    /// The extremes of the values that hold during `range`, in logarithmic time. None before the first
    /// sample.
    std::optional<Bounds> boundsIn(TimeRange range) const;

    void shift(Picoseconds offset) {
        for (Sample& sample : samples_) sample.time += offset;
    }

private:
    std::size_t samplesUpTo(Picoseconds time) const;

    std::string_view name_;
    Unit unit_;
    bool isIncrement_;
    std::vector<Sample> samples_;
    std::vector<Bounds> tree_;  ///< node i joins 2i and 2i + 1; sample s is the leaf at size + s
};

}  // namespace ridgeline
