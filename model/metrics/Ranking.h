#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <vector>

#include "model/base/Time.h"

namespace ridgeline {

/// Puts the items with the largest keyOf(item) first. Equal ones keep their order.
template <typename Items, typename KeyOf>
void rankBy(Items& items, KeyOf keyOf) {
    std::ranges::stable_sort(items, std::greater(), keyOf);
}

/// The places of the times, the longest's first. Equal ones keep their order. For a million, it is several
/// times as fast as rankBy.
std::vector<std::uint32_t> longestFirst(const std::vector<Picoseconds>& times);

/// A map's entries, ranked by keyOf(value).
template <typename Map, typename KeyOf>
auto rankedEntries(Map map, KeyOf keyOf) {
    using Entry = std::pair<typename Map::key_type, typename Map::mapped_type>;
    std::vector<Entry> entries(std::make_move_iterator(map.begin()), std::make_move_iterator(map.end()));
    rankBy(entries, [&](const Entry& entry) { return std::invoke(keyOf, entry.second); });
    return entries;
}

/// The first `count` items, or all if there are fewer.
template <typename Items>
auto topOf(const Items& items, std::size_t count) {
    return std::span(items).first(std::min(items.size(), count));
}

}  // namespace ridgeline
