#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/base/Time.h"

namespace ridgeline {

/// A union of spans that arrive in order of start.
class Coverage {
public:
    void add(TimeRange span) {
        if (span.duration() <= 0) return;
        if (!spans_.empty() && span.start <= spans_.back().end) {
            spans_.back().end = std::max(spans_.back().end, span.end);
            return;
        }
        before_.push_back(spans_.empty() ? 0 : before_.back() + spans_.back().duration());
        spans_.push_back(span);
    }

    void reserve(std::size_t count) {
        spans_.reserve(count);
        before_.reserve(count);
    }

    /// In order, and apart from one another.
    const std::vector<TimeRange>& spans() const { return spans_; }
    /// Those that have time in `range`.
    std::span<const TimeRange> touching(TimeRange range) const {
        if (spans_.empty()) return {};
        const auto first = std::ranges::upper_bound(spans_, range.start, {}, &TimeRange::end);
        return {first, std::ranges::lower_bound(first, spans_.end(), range.end, {}, &TimeRange::start)};
    }
    Picoseconds within(TimeRange range) const {
        return range.duration() > 0 && !spans_.empty() ? upTo(range.end) - upTo(range.start) : 0;
    }

    /// Of spans in any order.
    static Coverage of(std::vector<TimeRange> spans) {
        if (!std::ranges::is_sorted(spans, {}, &TimeRange::start))
            std::ranges::sort(spans, {}, &TimeRange::start);
        Coverage coverage;
        for (const TimeRange span : spans) coverage.add(span);
        return coverage;
    }

    /// Of parts whose spans follow one another in order of start.
    static Coverage joined(std::vector<Coverage> parts) {
        if (parts.size() == 1) return std::move(parts.front());
        std::size_t count = 0;
        for (const Coverage& part : parts) count += part.spans_.size();
        Coverage all;
        all.reserve(count);
        for (Coverage& part : parts) {
            for (const TimeRange span : part.spans_) all.add(span);
            part = {};
        }
        return all;
    }

private:
    Picoseconds upTo(Picoseconds time) const {
        const auto count = std::ranges::upper_bound(spans_, time, {}, &TimeRange::start) - spans_.begin();
        return count == 0
                   ? 0
                   : before_[count - 1] + std::min(time, spans_[count - 1].end) - spans_[count - 1].start;
    }

    std::vector<TimeRange> spans_;
    std::vector<Picoseconds> before_;
};

}  // namespace ridgeline
