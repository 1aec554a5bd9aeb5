#include <gtest/gtest.h>

#include <numeric>

#include "model/metrics/Ranking.h"

namespace ridgeline::test {

TEST(Ranking, ManyTimesRankAsAStableSortDoes) {
    for (const std::uint64_t spread : {std::uint64_t{1}, std::uint64_t{5000}, ~std::uint64_t{0}}) {
        std::vector<Picoseconds> times;
        times.reserve(150'000);
        for (std::uint64_t index = 0; index < 150'000; ++index)
            times.push_back(static_cast<Picoseconds>((index * 0x9e3779b97f4a7c15 % spread) - 100));
        std::vector<std::uint32_t> expected(times.size());
        std::iota(expected.begin(), expected.end(), 0);
        std::ranges::stable_sort(expected, std::greater(), [&](std::uint32_t place) { return times[place]; });
        EXPECT_EQ(longestFirst(times), expected) << spread;
    }
}

}  // namespace ridgeline::test
