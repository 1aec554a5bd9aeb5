#include "model/metrics/Ranking.h"

#include <numeric>
#include <utility>

#include "model/base/Parallel.h"

namespace ridgeline {

// A radix sort, from the lowest digit up.
std::vector<std::uint32_t> longestFirst(const std::vector<Picoseconds>& times) {
    constexpr int kBits = 11;
    constexpr std::size_t kDigits = 1 << kBits;
    constexpr std::size_t kChunk = 1 << 16;
    std::vector<std::uint32_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    if (times.size() < kDigits) {
        rankBy(order, [&](std::uint32_t place) { return times[place]; });
        return order;
    }
    const auto [shortest, longest] = std::ranges::minmax(times);
    const auto keyOf = [top = static_cast<std::uint64_t>(longest)](Picoseconds time) {
        return top - static_cast<std::uint64_t>(time);
    };
    std::vector<std::uint64_t> keys = parallelMap(times, keyOf);
    std::vector<std::uint64_t> nextKeys(keys.size());
    std::vector<std::uint32_t> nextOrder(keys.size());
    for (std::uint64_t rest = keyOf(shortest); rest > 0; rest >>= kBits) {
        auto places = resultsOfChunks(keys.size(), kChunk, [&](std::size_t first, std::size_t last) {
            std::vector<std::size_t> counts(kDigits);
            for (std::size_t index = first; index < last; ++index) ++counts[keys[index] % kDigits];
            return counts;
        });
        std::size_t next = 0;
        for (std::size_t digit = 0; digit < kDigits; ++digit) {
            for (std::vector<std::size_t>& own : places) own[digit] = std::exchange(next, next + own[digit]);
        }
        parallelChunks(keys.size(), kChunk, [&](std::size_t first, std::size_t last) {
            std::vector<std::size_t>& own = places[first / kChunk];
            for (std::size_t index = first; index < last; ++index) {
                const std::size_t place = own[keys[index] % kDigits]++;
                nextKeys[place] = keys[index] >> kBits;
                nextOrder[place] = order[index];
            }
        });
        keys.swap(nextKeys);
        order.swap(nextOrder);
    }
    return order;
}

}  // namespace ridgeline
