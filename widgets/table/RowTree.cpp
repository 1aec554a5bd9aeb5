#include "widgets/table/RowTree.h"

#include <algorithm>
#include <numeric>

#include "model/base/Parallel.h"
#include "model/base/ParallelSort.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// A cell, taken out of its row so that sorting does not fetch rows from all over memory.
struct SortKey {
    double number = 0;
    std::array<std::uint64_t, 2> head{};  ///< of its text, which mostly decides
    std::string_view text;
    std::uint32_t row = 0;
    std::uint32_t position = 0;  ///< before the sort
    bool isKnown = true;
};

/// The first 16 bytes of a spelling whose plain order is naturalLess()'s: each number has its length first.
std::array<std::uint64_t, 2> headOf(std::string_view text) {
    std::array<std::uint64_t, 2> head{};
    std::size_t filled = 0;
    const auto put = [&](std::size_t byte) {
        if (filled < 16) head.at(filled / 8) |= std::uint64_t{byte} << (56 - (8 * (filled % 8)));
        ++filled;
    };
    const auto isDigit = [text](std::size_t at) {
        return at < text.size() && text[at] >= '0' && text[at] <= '9';
    };
    for (std::size_t at = 0; at < text.size() && filled < 16; ++at) {
        if (isDigit(at) && (at == 0 || !isDigit(at - 1))) {
            std::size_t length = 1;
            while (length < 255 && isDigit(at + length)) ++length;
            put('0');
            put(length);
            if (length == 255) break;
        }
        put(static_cast<unsigned char>(text[at]));
    }
    return head;
}

SortKey sortKeyOf(const Table& table, std::uint32_t row, std::optional<std::size_t> column, Cell& room) {
    if (!column) return {.number = static_cast<double>(row), .row = row};
    const Cell& cell = table.cellAt(row, *column, room);
    const bool* flag = std::get_if<bool>(&cell);
    const std::string& label = table.rows[row].label;
    const std::string_view text = *column == 0 && !label.empty() ? label : textIn(cell);
    return {
        numberIn(cell).value_or(flag != nullptr && *flag ? 1 : 0), headOf(text), text, row, 0, isKnown(cell)};
}

/// Below 0 if `a` is less, and above if `b` is.
int compareKeys(const SortKey& a, const SortKey& b) {
    if (a.number < b.number || b.number < a.number) return a.number < b.number ? -1 : 1;
    if (a.head != b.head) return a.head < b.head ? -1 : 1;
    if (a.text == b.text) return 0;
    return naturalLess(a.text, b.text) ? -1 : 1;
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
    const bool isAscending = by.isAscending || !by.column;
    const auto comesFirst = [isAscending](const SortKey& a, const SortKey& b) {
        if (a.isKnown != b.isKnown) return a.isKnown;
        const int order = compareKeys(a, b);
        return order == 0 ? a.position < b.position : (order < 0) == isAscending;
    };
    std::vector<SortKey> keys;
    // The keys refer to their texts.
    const bool makesTexts =
        by.column && table.columns[*by.column].maker && table.columns[*by.column].unit == Unit::Text;
    std::vector<Cell> texts(makesTexts ? root() : 0);
    for (std::size_t parent = 0; parent <= root(); ++parent) {
        const std::span<const std::uint32_t> rows = childrenOf(parent);
        if (rows.size() < 2) continue;
        keys.resize(rows.size());
        parallelChunks(rows.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
            task.throwIfCancelled();
            Cell number;
            for (auto position = static_cast<std::uint32_t>(first); position < last; ++position) {
                const std::uint32_t row = rows[position];
                keys[position] = sortKeyOf(table, row, by.column, makesTexts ? texts[row] : number);
                keys[position].position = position;
            }
        });
        if (std::ranges::is_sorted(keys, comesFirst)) continue;
        parallelSort(std::span(keys), comesFirst);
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
