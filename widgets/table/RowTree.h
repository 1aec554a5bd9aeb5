#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/base/Task.h"
#include "model/table/Table.h"

namespace ridgeline {

/// A table's rows as a tree, with each row's children in the order in which they are shown.
class RowTree {
public:
    struct Sort {
        std::optional<std::size_t> column;  ///< none for the table's own order
        bool isAscending = true;
    };

    explicit RowTree(const Table& table);

    /// Unknown cells go last either way, and equal ones keep their order.
    void sort(const Table& table, Sort by, const Task& task);

    /// It stands above the top rows, and is no row of the table.
    std::size_t root() const { return parents_.size(); }
    bool isFlat() const { return childrenOf(root()).size() == root(); }
    std::size_t parentOf(std::size_t row) const { return parents_[row]; }
    /// Among its siblings.
    int positionOf(std::size_t row) const { return positions_[row]; }
    /// That of the top row which it is or lies under.
    std::size_t topPositionOf(std::size_t row) const {
        while (parentOf(row) != root()) row = parentOf(row);
        return positionOf(row);
    }
    std::span<const std::uint32_t> childrenOf(std::size_t row) const {
        return std::span(children_).subspan(firstChild_[row], firstChild_[row + 1] - firstChild_[row]);
    }

    std::vector<std::size_t> depthFirst(std::size_t most = SIZE_MAX) const;

private:
    std::vector<std::uint32_t> parents_;
    std::vector<int> positions_;
    std::vector<std::uint32_t> firstChild_;  ///< for each row and the root, then the end
    std::vector<std::uint32_t> children_;
};

}  // namespace ridgeline
