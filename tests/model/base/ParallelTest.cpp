#include <gmock/gmock.h>

#include <atomic>
#include <numeric>

#include "model/base/Gather.h"
#include "model/base/Parallel.h"
#include "model/base/ParallelSort.h"

namespace ridgeline::test {

TEST(Parallel, NestedLoopsVisitEachItemOnce) {
    std::vector<std::atomic<int>> visits(5000);
    PerThread<std::size_t> sums;
    parallelChunks(visits.size(), 999, [&](std::size_t first, std::size_t last) {
        parallelFor(last - first, [&](std::size_t index) {
            ++visits[first + index];
            sums.local() += first + index;
        });
    });
    EXPECT_TRUE(std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; }));
    EXPECT_EQ(std::accumulate(sums.all().begin(), sums.all().end(), std::size_t{0}), 4999 * 5000 / 2);
}

TEST(Parallel, AFailureInAnInnerLoopReachesTheCaller) {
    const auto failAtSeven = [](std::size_t index) {
        if (index == 7) throw std::domain_error("seven");
    };
    EXPECT_THROW(parallelFor(4, [&](std::size_t) { parallelFor(100, failAtSeven); }), std::domain_error);
}

TEST(Parallel, SortsAsOneCoreWouldWithAnyCountOfParts) {
    std::vector<std::uint32_t> numbers(140'001);
    std::ranges::generate(
        numbers, [next = 1U]() mutable { return (next = (next * 1'664'525) + 1'013'904'223) >> 16; });
    std::vector<std::uint32_t> expected = numbers;
    std::ranges::sort(expected, std::greater());
    for (const std::size_t parts : {2, 5}) {
        std::vector<std::uint32_t> sorted = numbers;
        parallelSort(std::span(sorted), std::greater(), std::identity(), parts);
        EXPECT_EQ(sorted, expected);
    }
}

TEST(Parallel, SortsRunsFewValuesAndALastItemOutOfPlace) {
    constexpr std::uint32_t kCount = 3 * 65'536;
    const std::array<std::uint32_t (*)(std::uint32_t), 4> shapes{
        [](std::uint32_t index) { return index % 65'536; },
        [](std::uint32_t index) { return kCount - index; }, [](std::uint32_t index) { return index % 2; },
        [](std::uint32_t index) { return (index + 1) % kCount; }};
    for (const auto shape : shapes) {
        std::vector<std::uint32_t> sorted(kCount);
        std::ranges::transform(std::views::iota(0U, kCount), sorted.begin(), shape);
        std::vector<std::uint32_t> expected = sorted;
        std::sort(expected.data(), expected.data() + kCount);
        parallelSort(std::span(sorted), {}, {}, 16);
        EXPECT_EQ(sorted, expected);
    }
}

TEST(Parallel, GathersInOrderAndGrowsWithoutLoss) {
    BulkVector<std::size_t> thirds = gatherEach<std::size_t>(900'001, [](std::size_t index, const auto& add) {
        if (index % 3 == 0) add(index / 3);
    });
    EXPECT_EQ(growBy(thirds, 1), 300'001);
    thirds.back() = 300'001;
    EXPECT_TRUE(std::ranges::equal(thirds, std::views::iota(std::size_t{0}, std::size_t{300'002})));
}

}  // namespace ridgeline::test
