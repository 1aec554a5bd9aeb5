#include "model/store/EventColumns.h"

#include <algorithm>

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

}  // namespace

void EventColumns::resize(std::size_t count) {
    starts.resize(count);
    durations.resize(count);
    types.resize(count);
    locations.resize(count);
}

EventOrder EventColumns::sortedOrder() const {
    std::size_t sorted = 1;
    while (sorted < size() && !comesBefore(sorted, sorted - 1)) ++sorted;
    if (sorted >= size()) return {};

    EventOrder order = callersFirst(*this);
    const auto before = [this](EventIndex a, EventIndex b) {
        return comesBefore(a, b) || (a < b && !comesBefore(b, a));
    };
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
