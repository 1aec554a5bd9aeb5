#pragma once

#include <atomic>

#include "model/base/Parallel.h"

namespace ridgeline {

/// Moves the items that pass before the others, on all cores, and returns how many they are.
template <typename Item, typename Passes>
std::size_t parallelPartition(std::span<Item> items, const Passes& passes) {
    constexpr std::size_t kChunk = 1 << 14;
    const std::vector<std::size_t> counts =
        resultsOfChunks(items.size(), kChunk, [&](std::size_t first, std::size_t last) {
            return last - first - std::ranges::partition(items.subspan(first, last - first), passes).size();
        });
    std::size_t cut = 0;
    for (const std::size_t count : counts) cut += count;

    // As many that fail lie before the cut as that pass after it.
    std::vector<std::span<Item>> early;
    std::vector<std::span<Item>> late;
    for (std::size_t chunk = 0; chunk < counts.size(); ++chunk) {
        const std::size_t first = chunk * kChunk;
        const std::size_t middle = first + counts[chunk];
        if (const std::size_t last = std::min(first + kChunk, cut); middle < last)
            early.push_back(items.subspan(middle, last - middle));
        if (const std::size_t from = std::max(first, cut); from < middle)
            late.push_back(items.subspan(from, middle - from));
    }
    std::vector<std::pair<std::span<Item>, std::span<Item>>> swaps;
    while (!early.empty()) {
        const std::size_t count = std::min(early.back().size(), late.back().size());
        swaps.emplace_back(early.back().last(count), late.back().last(count));
        for (auto* side : {&early, &late}) {
            side->back() = side->back().first(side->back().size() - count);
            if (side->back().empty()) side->pop_back();
        }
    }
    parallelFor(swaps.size(), [&](std::size_t index) {
        std::ranges::swap_ranges(swaps[index].first, swaps[index].second);
    });
    return cut;
}

template <typename Item, typename Less = std::less<>, typename KeyOf = std::identity>
bool parallelIsSorted(std::span<Item> items, const Less& less = {}, const KeyOf& keyOf = {}) {
    std::atomic<bool> isSorted = true;
    parallelChunks(items.size(), 1 << 16, [&](std::size_t first, std::size_t last) {
        first -= first > 0 ? 1 : 0;
        if (isSorted && !std::ranges::is_sorted(items.subspan(first, last - first), less, keyOf))
            isSorted = false;
    });
    return isSorted;
}

/// Sorts on as many cores as are free. Equal items end in any order, unless all are in order already.
template <typename Item, typename Less = std::less<>, typename KeyOf = std::identity>
void parallelSort(std::span<Item> items, const Less& less = {}, const KeyOf& keyOf = {},
                  std::size_t parts = 2 * coreCount()) {
    constexpr std::size_t kSamples = 255;
    if (parallelIsSorted(items, less, keyOf)) return;
    if (parts < 2 || items.size() < 1 << 15) {
        std::ranges::sort(items, less, keyOf);
        return;
    }
    std::vector<Item> sample;
    sample.reserve(kSamples);
    for (std::size_t index = 0; index < kSamples; ++index)
        sample.push_back(items[((2 * index) + 1) * items.size() / (2 * kSamples)]);
    std::ranges::nth_element(sample, sample.begin() + (kSamples / 2), less, keyOf);
    const Item& pivot = sample[kSamples / 2];
    const std::size_t cut = parallelPartition(
        items, [&](const Item& item) { return less(std::invoke(keyOf, item), std::invoke(keyOf, pivot)); });
    parallelFor(2, [&](std::size_t side) {
        parallelSort(side == 0 ? items.first(cut) : items.subspan(cut), less, keyOf, (parts + 1) / 2);
    });
}

}  // namespace ridgeline
