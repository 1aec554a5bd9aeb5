#include <gmock/gmock.h>

#include <atomic>
#include <numeric>

#include "model/base/Parallel.h"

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

}  // namespace ridgeline::test
