#include "widgets/table/RowTree.h"

#include <algorithm>
#include <numeric>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// A cell, taken out of its row so that sorting does not fetch rows from all over memory.
struct SortKey {
    double number = 0;
    std::string_view text;
    std::uint32_t row = 0;
    bool isKnown = true;
};

SortKey sortKeyOf(const Table& table, std::uint32_t row, std::optional<std::size_t> column) {
    if (!column) return {.number = static_cast<double>(row), .row = row};
    const Cell& cell = table.rows[row].cells[*column];
    const bool* flag = std::get_if<bool>(&cell);
    const std::string& label = table.rows[row].label;
    return {numberIn(cell).value_or(flag != nullptr && *flag ? 1 : 0),
            *column == 0 && !label.empty() ? label : textIn(cell), row, isKnown(cell)};
}

bool sortKeyLess(const SortKey& a, const SortKey& b) {
    return a.number != b.number ? a.number < b.number : !b.text.empty() && naturalLess(a.text, b.text);
}

}  // namespace

RowTree::RowTree(const Table& table)
    : parents_(table.rows.size()), positions_(root()), firstChild_(root() + 2), children_(root()) {
    std::vector<std::uint32_t> ancestors{static_cast<std::uint32_t>(root())};
    for (std::uint32_t row = 0; row < root(); ++row) {
        ancestors.resize(table.rows[row].depth + 1);
        parents_[row] = ancestors.back();
        positions_[row] = static_cast<int>(firstChild_[parents_[row]]++);
        ancestors.push_back(row);
    }
    std::exclusive_scan(firstChild_.begin(), firstChild_.end(), firstChild_.begin(), 0U);
    for (std::uint32_t row = 0; row < root(); ++row)
        children_[firstChild_[parents_[row]] + positions_[row]] = row;
}

void RowTree::sort(const Table& table, Sort by, const Task& task) {
    std::size_t comparisons = 0;
    const bool isAscending = by.isAscending || !by.column;
    const auto comesFirst = [&](const SortKey& a, const SortKey& b) {
        task.poll(++comparisons);
        if (a.isKnown != b.isKnown) return a.isKnown;
        return isAscending ? sortKeyLess(a, b) : sortKeyLess(b, a);
    };
    std::vector<SortKey> keys;
    for (std::size_t parent = 0; parent <= root(); ++parent) {
        keys.clear();
        for (const std::uint32_t row : childrenOf(parent)) keys.push_back(sortKeyOf(table, row, by.column));
        if (std::ranges::is_sorted(keys, comesFirst)) continue;
        std::stable_sort(keys.begin(), keys.end(), comesFirst);
        for (std::size_t position = 0; position < keys.size(); ++position) {
            children_[firstChild_[parent] + position] = keys[position].row;
            positions_[keys[position].row] = static_cast<int>(position);
        }
    }
}

std::vector<std::size_t> RowTree::depthFirst(std::size_t most) const {
    std::vector<std::size_t> order;
    for (std::vector pending{childrenOf(root())}; !pending.empty() && order.size() < most;) {
        if (pending.back().empty()) {
            pending.pop_back();
            continue;
        }
        order.push_back(pending.back().front());
        pending.back() = pending.back().subspan(1);
        pending.push_back(childrenOf(order.back()));
    }
    return order;
}

}  // namespace ridgeline
