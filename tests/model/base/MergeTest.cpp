#include <gmock/gmock.h>

#include <random>
#include <tuple>

#include "model/base/Merge.h"

namespace ridgeline::test {

TEST(Merge, GivesWhatSortingGives) {
    using Item = std::tuple<Picoseconds, std::size_t, std::size_t>;
    std::mt19937 random(9);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<std::vector<Picoseconds>> starts(random() % 7);
        std::vector<MergeCursor> cursors;
        std::vector<Item> expected;
        for (std::size_t source = 0; source < starts.size(); ++source) {
            Picoseconds time = 0;
            for (std::size_t count = random() % 90; starts[source].size() < count;) {
                time += trial % 2 == 0 ? 1 : static_cast<Picoseconds>(random() % (2 + source));
                expected.emplace_back(time, source, starts[source].size());
                starts[source].push_back(time);
            }
            cursors.push_back({source, 0, starts[source].size()});
        }
        std::ranges::sort(expected);
        std::vector<Item> merged;
        const auto startOf = [&](std::size_t source, std::size_t index) { return starts[source][index]; };
        mergeByStart(cursors, startOf, [&](std::size_t source, std::size_t index) {
            merged.emplace_back(startOf(source, index), source, index);
        });
        ASSERT_EQ(merged, expected) << trial;
    }
}

}  // namespace ridgeline::test
