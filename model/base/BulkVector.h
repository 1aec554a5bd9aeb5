#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace ridgeline {

enum class Lifetime : std::uint8_t {
    Passing,
    Lasting,  ///< never grows, and is freed with those made around the same time, so they can share pages
};

void* allocateBulk(std::size_t size, Lifetime lifetime);
void freeBulk(void* block, std::size_t size, Lifetime lifetime) noexcept;

/// Asks for huge pages within a large block from the ordinary heap.
void preferHugePages(void* block, std::size_t size);

/// Gives the whole pages of a block back to the system. What they held is lost.
void releasePages(void* block, std::size_t size);

/// Takes huge pages, since faulting small ones in costs as much as decoding what fills them.
template <typename T>
struct BulkAllocator {
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;
    // NOLINTEND(readability-identifier-naming)

    BulkAllocator() = default;
    explicit BulkAllocator(Lifetime chosen) : lifetime(chosen) {}
    template <typename Other>
    explicit BulkAllocator(const BulkAllocator<Other>& other) : lifetime(other.lifetime) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocateBulk(count * sizeof(T), lifetime)); }
    void deallocate(T* block, std::size_t count) noexcept { freeBulk(block, count * sizeof(T), lifetime); }
    void construct(T* /*item*/) noexcept { static_assert(std::is_trivially_copyable_v<T>); }
    bool operator==(const BulkAllocator&) const = default;

    Lifetime lifetime = Lifetime::Passing;
};

/// For millions of plain items. Unless given a value, resize() leaves the new ones unset and their pages
/// untouched.
template <typename T>
using BulkVector = std::vector<T, BulkAllocator<T>>;

template <typename T>
BulkVector<T> unsetVector(std::size_t size, Lifetime lifetime = Lifetime::Passing) {
    return BulkVector<T>(size, BulkAllocator<T>(lifetime));
}

/// As shrink_to_fit, without the copy.
template <typename T>
void releaseSpare(BulkVector<T>& items) {
    releasePages(items.data() + items.size(), (items.capacity() - items.size()) * sizeof(T));
}

}  // namespace ridgeline
