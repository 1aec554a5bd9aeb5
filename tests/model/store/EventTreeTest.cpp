#include <gmock/gmock.h>

#include "model/store/EventTree.h"
#include "model/store/Trace.h"

namespace ridgeline::test {

// The tree is worked out in blocks of 65,536 events, in the order in which they are asked for.
TEST(EventTree, ParentsAreFoundAcrossBlocksFromEitherEnd) {
    for (const EventIndex callsUnderOne : {50'000U, 400'000U}) {
        constexpr EventIndex kEvents = 450'000;
        EventColumns columns;
        std::vector<std::optional<EventIndex>> parents;
        for (EventIndex index = 0; index < kEvents; ++index) {
            const bool isOuter = index % callsUnderOne == 0;
            columns.add(index * kSecond, isOuter ? (callsUnderOne * kSecond) - 1 : 5, TypeId());
            parents.push_back(isOuter ? std::nullopt : std::optional(index - (index % callsUnderOne)));
        }
        Trace trace;
        trace.types.add({});
        const LaneId lane = trace.lanes.add({.events = Events(std::move(columns))});
        const EventTree forwards(trace, {});
        const EventTree backwards(trace, {});
        for (EventIndex index = 0; index < kEvents; index += 100) {
            ASSERT_EQ(forwards.parentOf({lane, index}), parents[index]);
            ASSERT_EQ(backwards.parentOf({lane, kEvents - 1 - index}), parents[kEvents - 1 - index]);
        }
    }
}

TEST(EventTree, AParentJustBeforeABlockIsKeptWhenAFarBlockIsAskedFirst) {
    constexpr EventIndex kEdge = 1 << 16;
    EventColumns columns;
    for (EventIndex index = 0; index < 7 * kEdge; ++index) {
        const Picoseconds seconds = index == kEdge + 5 ? 6 * kEdge : (index == kEdge - 1 ? 2 : 1);
        columns.add(index * kSecond, (seconds * kSecond) - 1, TypeId());
    }
    Trace trace;
    trace.types.add({});
    const LaneId lane = trace.lanes.add({.events = Events(std::move(columns))});
    const EventTree tree(trace, {});
    EXPECT_EQ(tree.parentOf({lane, (6 * kEdge) + 1}), kEdge + 5);
    EXPECT_EQ(tree.parentOf({lane, kEdge}), kEdge - 1);
}

}  // namespace ridgeline::test
