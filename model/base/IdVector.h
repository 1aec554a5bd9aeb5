#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

#include "model/base/Parallel.h"

namespace ridgeline {

/// A vector indexed by its own id type (an enum class), so that one kind of id cannot pass for another.
template <typename Id, typename T>
class IdVector {
public:
    IdVector() = default;
    explicit IdVector(std::size_t size) : items_(size) {}
    IdVector(std::size_t size, const T& value) : items_(size, value) {}
    explicit IdVector(std::vector<T> items) : items_(std::move(items)) {}

    Id add(T item) {
        items_.push_back(std::move(item));
        return static_cast<Id>(items_.size() - 1);
    }
    void truncate(std::size_t size) { items_.resize(std::min(size, items_.size())); }
    void reserveMore(std::size_t count) {
        if (items_.size() + count <= items_.capacity()) return;
        // With some to spare, since the next few must not make it copy them all.
        items_.reserve(std::max(2 * items_.size(), items_.size() + count + (count / 4)));
    }
    decltype(auto) operator[](Id id) { return items_[static_cast<std::size_t>(id)]; }
    decltype(auto) operator[](Id id) const { return items_[static_cast<std::size_t>(id)]; }

    /// As parallelMap.
    template <typename Convert>
    auto mapped(const Convert& convert) const {
        return IdVector<Id, std::invoke_result_t<Convert, const T&>>(parallelMap(items_, convert));
    }

    auto ids() const {
        return std::views::iota(std::size_t{0}, items_.size()) |
               std::views::transform([](std::size_t index) { return static_cast<Id>(index); });
    }
    std::size_t size() const { return items_.size(); }
    bool empty() const { return items_.empty(); }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
};

}  // namespace ridgeline
