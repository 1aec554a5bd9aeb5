#include "model/trace/RowLayout.h"

#include <queue>

#include <array>
#include <functional>
#include <limits>
#include <numeric>

namespace ridgeline {
namespace {

/// Rows that would take too long to look through one by one.
class DeepRows {
public:
    std::size_t take(TimeRange event) {
        for (; !busy_.empty() && busy_.top().first <= event.start; busy_.pop())
            free_.push(busy_.top().second);
        const std::size_t row = free_.empty() ? busy_.size() : free_.top();
        if (!free_.empty()) free_.pop();
        busy_.emplace(event.end, row);
        return row;
    }

private:
    template <typename T>
    using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

    MinHeap<std::pair<Picoseconds, std::size_t>> busy_;
    MinHeap<std::size_t> free_;
};

/// Calls place(event, row) for each event in turn.
template <typename Place>
void fitIntoRows(const Events& events, const Task& task, Place place) {
    constexpr std::size_t kShallowRows = 128;
    std::array<Picoseconds, kShallowRows> ends{};
    ends.fill(std::numeric_limits<Picoseconds>::min());
    std::size_t nested = 0;  // so many rows, from the top, each end no later than the one above
    DeepRows deep;
    for (EventIndex index = 0, count = events.size(); index < count; ++index) {
        task.poll(index);
        const TimeRange event = events.range(index);
        while (nested > 0 && ends[nested - 1] <= event.start) --nested;
        std::size_t row = nested;
        while (row < kShallowRows && ends[row] > event.start) ++row;
        if (row == kShallowRows) {
            place(index, row + deep.take(event));
            continue;
        }
        ends[row] = event.end;
        if (row == nested && (row == 0 || event.end <= ends[row - 1])) ++nested;
        place(index, row);
    }
}

bool fitsInOneRow(const Events& events) {
    for (EventIndex next = 1, count = events.size(); next < count; ++next) {
        if (events.start(next) < events.end(next - 1)) return false;
    }
    return true;
}

}  // namespace

RowLayout::RowLayout(const Events& events, const Task& task) {
    if (fitsInOneRow(events)) {
        if (!events.empty()) ends_ = {events.size()};
        return;
    }
    // Fitting them twice costs less than rows that grow.
    fitIntoRows(events, task, [this](EventIndex, std::size_t row) {
        if (row == ends_.size()) ends_.push_back(0);
        ++ends_[row];
    });
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    byRow_ = unsetVector<EventIndex>(events.size(), Lifetime::Lasting);
    fitIntoRows(events, task, [this](EventIndex event, std::size_t row) { byRow_[ends_[row]++] = event; });
}

}  // namespace ridgeline
