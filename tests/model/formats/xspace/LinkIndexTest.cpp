#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "model/formats/xspace/LinkIndex.h"

namespace ridgeline::test {

TEST(LinkIndex, FindsWhatAMapFindsInRisingAndShuffledLanes) {
    using Found = std::multiset<std::pair<std::size_t, EventIndex>>;
    constexpr std::uint64_t kLargest = ~std::uint64_t{0};
    std::mt19937_64 random(2);
    std::vector<std::vector<xspace::Link>> lanes(40);
    std::map<std::uint64_t, Found> expected;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        std::uint64_t id = 0;
        for (EventIndex event = 0; event < 1500; ++event) {
            id = lane < 3 ? random() % 3000 : id + (random() % 4);
            if (lane == 7 && event == 1499) id = kLargest;
            const bool produces = lane != 5 || event != 1200;
            lanes[lane].push_back({.id = id, .event = event, .produces = produces});
            if (produces) expected[id].emplace(lane, event);
        }
    }
    const xspace::LinkIndex index(
        lanes.size(), [&](std::size_t lane) { return std::span(lanes[lane]); },
        [](const xspace::Link& link) { return link.produces; });
    xspace::LinkIndex::Search search(index);
    for (std::uint64_t query = 0; query < 4000; ++query) {
        const std::uint64_t id = query % 700 == 699 ? kLargest : (query < 3000 ? query : random() % 3100);
        Found found;
        search.forEachMatch({.id = id}, [&](std::size_t lane, const xspace::Link& link) {
            found.emplace(lane, link.event);
            return true;
        });
        ASSERT_EQ(found, expected[id]) << id;
    }
}

}  // namespace ridgeline::test
