#include "model/store/Counter.h"

#include <algorithm>

namespace ridgeline {
namespace {

Counter::Bounds join(Counter::Bounds a, Counter::Bounds b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

}  // namespace

Counter::Counter(std::string_view name, Unit unit, std::vector<Sample> samples, bool isIncrement)
    : name_(name),
      unit_(unit),
      isIncrement_(isIncrement),
      samples_(std::move(samples)),
      tree_(2 * samples_.size()) {
    std::stable_sort(samples_.begin(), samples_.end(), [](Sample a, Sample b) { return a.time < b.time; });
    const std::size_t count = samples_.size();
    for (std::size_t index = 0; index < count; ++index) {
        tree_[count + index] = {samples_[index].value, samples_[index].value};
    }
    for (std::size_t node = count - 1; node > 0; --node)
        tree_[node] = join(tree_[2 * node], tree_[(2 * node) + 1]);
}

std::size_t Counter::samplesUpTo(Picoseconds time) const {
    return std::ranges::upper_bound(samples_, time, {}, &Sample::time) - samples_.begin();
}

std::optional<double> Counter::valueAt(Picoseconds time) const {
    const std::size_t count = samplesUpTo(time);
    if (count == 0) return std::nullopt;
    return samples_[count - 1].value;
}

std::optional<Counter::Bounds> Counter::boundsIn(TimeRange range) const {
    std::size_t last = samplesUpTo(std::max(range.start, range.end - 1));
    if (last == 0) return std::nullopt;
    std::size_t first = std::max<std::size_t>(samplesUpTo(range.start - 1), 1) - 1 + samples_.size();
    Bounds bounds = tree_[first];
    for (last += samples_.size(); first < last; first /= 2, last /= 2) {
        if (first % 2 == 1) bounds = join(bounds, tree_[first++]);
        if (last % 2 == 1) bounds = join(bounds, tree_[--last]);
    }
    return bounds;
}

}  // namespace ridgeline
