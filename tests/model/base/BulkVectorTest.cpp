#include <gmock/gmock.h>

#include <random>

#include "model/base/BulkVector.h"

namespace ridgeline::test {

TEST(BulkVector, VectorsOfAllSizesKeepTheirContentWhileOthersComeAndGo) {
    std::mt19937 random(5);
    std::vector<BulkVector<std::uint32_t>> vectors(40);
    const auto isWhole = [](const BulkVector<std::uint32_t>& items) {
        return static_cast<std::size_t>(std::ranges::count(items, items.size())) == items.size();
    };
    for (int round = 0; round < 1200; ++round) {
        BulkVector<std::uint32_t>& items = vectors[random() % vectors.size()];
        ASSERT_TRUE(isWhole(items)) << round;
        items = unsetVector<std::uint32_t>(random() % (2U << (random() % 20)),
                                           round % 5 == 0 ? Lifetime::Passing : Lifetime::Lasting);
        items.resize(items.size() - (items.size() / 3));
        std::ranges::fill(items, items.size());
        releaseSpare(items);
    }
    EXPECT_TRUE(std::ranges::all_of(vectors, isWhole));
}

}  // namespace ridgeline::test
