#pragma once

#include <numeric>

#include "model/base/BulkVector.h"
#include "model/base/Parallel.h"

namespace ridgeline {

/// Adds `count` unset items and returns the first one's index. All cores move the old ones if need be.
template <typename T>
std::size_t growBy(BulkVector<T>& items, std::size_t count) {
    const std::size_t size = items.size();
    if (size + count > items.capacity()) {
        BulkVector<T> larger;
        larger.reserve(std::max(size + count, 2 * size));
        larger.resize(size);
        parallelChunks(size, (1 << 21) / sizeof(T), [&](std::size_t first, std::size_t last) {
            std::copy(items.data() + first, items.data() + last, larger.data() + first);
        });
        items = std::move(larger);
    }
    items.resize(size + count);
    return size;
}

/// What visit(part, add) passes to add(item) for parts 0 to count - 1, in that order. Each part is visited
/// twice, first to count its items, so that they are never held twice.
template <typename T, typename Visit>
BulkVector<T> gather(std::size_t count, const Visit& visit) {
    std::vector<std::size_t> firsts(count + 1);
    parallelFor(count, [&](std::size_t part) {
        std::size_t found = 0;
        visit(part, [&found](const T&) { ++found; });
        firsts[part + 1] = found;
    });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    BulkVector<T> all = unsetVector<T>(firsts.back());
    parallelFor(count, [&](std::size_t part) {
        T* next = all.data() + firsts[part];
        if (firsts[part] < firsts[part + 1]) visit(part, [&next](const T& item) { *next++ = item; });
    });
    return all;
}

/// The parts' items, one part after another.
template <typename T>
BulkVector<T> concatenated(const std::vector<std::vector<T>>& parts) {
    return gather<T>(parts.size(),
                     [&](std::size_t part, const auto& add) { std::ranges::for_each(parts[part], add); });
}

/// As gather(), with visit(index, add) for each index of [0, count).
template <typename T, typename Visit>
BulkVector<T> gatherEach(std::size_t count, const Visit& visit) {
    constexpr std::size_t kChunk = (1 << 19) / sizeof(T);
    return gather<T>((count + kChunk - 1) / kChunk, [&](std::size_t chunk, const auto& add) {
        const std::size_t last = std::min(count, (chunk + 1) * kChunk);
        for (std::size_t index = chunk * kChunk; index < last; ++index) visit(index, add);
    });
}

}  // namespace ridgeline
