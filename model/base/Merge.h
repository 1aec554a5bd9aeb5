#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "model/base/Time.h"

namespace ridgeline {

/// Items [next, last) of a sequence that is in order of start.
struct MergeCursor {
    std::size_t source = 0;
    std::size_t next = 0;
    std::size_t last = 0;
};

/// Calls visit(source, index) for all items by startOf(source, index), and at one start in the cursors'
/// order.
template <typename StartOf, typename Visit>
void mergeByStart(std::vector<MergeCursor> cursors, const StartOf& startOf, const Visit& visit) {
    using Turn = std::pair<Picoseconds, MergeCursor*>;
    std::vector<Turn> queue;
    for (MergeCursor& cursor : cursors) {
        if (cursor.next < cursor.last) queue.emplace_back(startOf(cursor.source, cursor.next), &cursor);
    }
    std::ranges::sort(queue);
    // A sequence mostly stays near the front, or takes turns with the others and goes to the back. A sorted
    // queue serves both in a step or two, which a heap does not.
    const std::size_t count = queue.size();
    queue.resize(count > 1 ? 8 * count : count);
    Turn* front = queue.data();
    Turn* end = front + count;
    while (end - front > 1) {
        MergeCursor& cursor = *front->second;
        visit(cursor.source, cursor.next++);
        if (cursor.next == cursor.last) {
            ++front;
            continue;
        }
        const Turn turn{startOf(cursor.source, cursor.next), &cursor};
        if (end[-1] < turn) {
            ++front;
            if (end == queue.data() + queue.size())
                end = std::copy(std::exchange(front, queue.data()), end, queue.data());
            *end++ = turn;
            continue;
        }
        Turn* place = front;
        for (; place[1] < turn; ++place) *place = place[1];
        *place = turn;
    }
    if (front == end) return;
    const MergeCursor rest = *front->second;
    for (std::size_t index = rest.next; index < rest.last; ++index) visit(rest.source, index);
}

}  // namespace ridgeline
