#include "model/store/EventColumns.h"

#include <algorithm>
#include <numeric>

#include "model/base/ParallelSort.h"

namespace ridgeline {
namespace {

/// A profiler writes a call when it ends, after the calls that it made. This order has each before those,
/// which for such a lane is all the sorting there is to do.
EventOrder callersFirst(const EventColumns& events) {
    EventOrder order = unsetVector<EventIndex>(events.size());
    BulkVector<EventIndex> stack = unsetVector<EventIndex>(events.size());
    const std::span<EventIndex> callers = stack;
    const std::span<const Picoseconds> starts = events.starts;
    std::size_t depth = 0;
    // An event comes after its callers, and after all that was written before the first call that it made.
    for (std::size_t event = events.size(); event-- > 0;) {
        for (; depth > 0 && starts[callers[depth - 1]] >= starts[event] &&
               !events.comesBefore(callers[depth - 1], event);
             --depth)
            order[event + depth] = callers[depth - 1];
        callers[depth++] = static_cast<EventIndex>(event);
    }
    std::ranges::copy(callers.first(depth), order.begin());
    return order;
}

/// Whether whole stretches are out of place, as where threads or kinds of event are listed one after another.
bool isFarFromSorted(const EventColumns& events) {
    constexpr std::size_t kSamples = 64;
    const std::size_t stride = events.size() / kSamples;
    if (stride < 1 << 10) return false;
    for (std::size_t next = stride + (stride / 2); next < events.size(); next += stride) {
        if (events.starts[next] + events.durations[next] < events.starts[next - stride]) return true;
    }
    return false;
}

}  // namespace

void EventColumns::resize(std::size_t count) {
    starts.resize(count);
    durations.resize(count);
    types.resize(count);
    locations.resize(count);
}

EventOrder EventColumns::sortedOrder() const {
    const auto before = [this](EventIndex a, EventIndex b) {
        return comesBefore(a, b) || (a < b && !comesBefore(b, a));
    };
    if (isFarFromSorted(*this)) {
        EventOrder order = unsetVector<EventIndex>(size());
        parallelChunks(size(), 1 << 19, [&](std::size_t first, std::size_t last) {
            std::iota(order.data() + first, order.data() + last, static_cast<EventIndex>(first));
        });
        parallelSort(std::span(order), before);
        return order;
    }
    std::size_t sorted = 1;
    while (sorted < size() && !comesBefore(sorted, sorted - 1)) ++sorted;
    if (sorted >= size()) return {};

    EventOrder order = callersFirst(*this);
    // Most other lanes are nearly sorted, and an insertion sort finishes those.
    std::size_t swaps = 0;
    for (std::size_t next = 1; next < order.size() && swaps <= order.size(); ++next) {
        if (starts[order[next - 1]] < starts[order[next]]) continue;
        for (std::size_t at = next; at > 0 && !before(order[at - 1], order[at]); --at, ++swaps)
            std::swap(order[at], order[at - 1]);
    }
    if (swaps > order.size()) parallelSort(std::span(order), before);
    return order;
}

EventOrder EventColumns::sort() {
    EventOrder order = sortedOrder();
    if (order.empty()) return order;
    starts = reordered(starts, order);
    durations = reordered(durations, order);
    types = reordered(types, order);
    locations = reordered(locations, order);
    return order;
}

}  // namespace ridgeline
