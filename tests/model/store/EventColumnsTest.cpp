#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "model/store/Events.h"

namespace ridgeline::test {

TEST(Events, SortLikeAStableSortWhetherWrittenByEndOrInAnyOrder) {
    struct Span {
        Picoseconds start;
        Picoseconds duration;
        std::uint64_t place;
    };
    std::mt19937 random(3);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<Span> spans(random() % 80);
        for (Span& span : spans)
            span = {static_cast<Picoseconds>(random() % 30), static_cast<Picoseconds>(random() % 8), 0};
        if (trial % 2 == 0)
            std::ranges::sort(spans, {}, [](const Span& span) { return span.start + span.duration; });
        EventColumns columns;
        for (Span& span : spans) {
            span.place = columns.size();
            columns.add(span.start, span.duration, {}, span.place);
        }
        columns.sort();
        std::ranges::sort(spans, {}, [](const Span& span) {
            return std::tuple(span.start, span.duration != 0, -span.duration, span.place);
        });
        ASSERT_TRUE(std::ranges::equal(spans, columns.locations, {}, &Span::place)) << trial;
    }
}

TEST(Events, ThreadsListedOneAfterAnotherAreInterleavedAndEqualEventsKeepTheirOrder) {
    constexpr std::uint64_t kEach = 40'000;
    EventColumns columns;
    for (std::uint64_t thread = 0; thread < 2; ++thread) {
        for (std::uint64_t index = 0; index < kEach; ++index)
            columns.add(static_cast<Picoseconds>(2 * index), 1, {}, (2 * index) + thread);
    }
    columns.sort();
    EXPECT_TRUE(std::ranges::equal(columns.locations, std::views::iota(std::uint64_t{0}, 2 * kEach)));
}

}  // namespace ridgeline::test
