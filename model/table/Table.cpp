#include "model/table/Table.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "model/base/Parallel.h"

namespace ridgeline {
namespace {

void makeCellsOf(std::size_t row, Table& table) {
    if (!table.isMadeWhenRead(row, 0)) return;
    table.rows[row].cells.reserve(table.columns.size());
    for (const Column& column : table.columns) table.rows[row].cells.push_back(column.maker->make(row));
}

}  // namespace

Cell textCell(std::string_view text) {
    return text.empty() ? Cell() : Cell(std::string(text));
}

Cell wholeCell(std::optional<double> number, double scale) {
    return number && *number * scale < 9e18 ? Cell(std::int64_t{std::llround(*number * scale)}) : Cell();
}

Cell percentCell(double part, double whole) {
    return whole > 0 ? Cell(100 * part / whole) : Cell();
}

Cell percentCell(std::int64_t part, std::int64_t whole) {
    return percentCell(static_cast<double>(part), static_cast<double>(whole));
}

std::optional<double> numberIn(const Cell& cell) {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&cell)) return *real;
    return std::nullopt;
}

std::string_view textIn(const Cell& cell) {
    if (const auto* prose = std::get_if<Prose>(&cell)) return prose->text();
    const auto* text = std::get_if<std::string>(&cell);
    return text != nullptr ? *text : std::string_view();
}

std::string Figure::text() const {
    if (!isLeast || !isKnown(value)) return formatCell(value, unit);
    const std::string least = formatCell(value, unit);
    return "≥ " + (least.starts_with('<') ? formatCell(0.0, unit) : least);
}

std::string formatCell(const Cell& cell, Unit unit) {
    if (!isKnown(cell)) return "–";
    if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? "yes" : "";
    if (const auto* whole = std::get_if<std::int64_t>(&cell);
        whole != nullptr && (unit == Unit::Exact || unit == Unit::Text))
        return std::to_string(*whole);
    const std::optional<double> number = numberIn(cell);
    return number ? formatQuantity(*number, unit) : std::string(textIn(cell));
}

const Cell& CellMaker::kept(std::size_t row) const {
    const std::scoped_lock lock(mutex_);
    const auto found = kept_.find(row);
    return (found != kept_.end() ? found : kept_.emplace(row, make_(row)).first)->second;
}

void Table::makeCells(const Task& task) {
    parallelChunks(rows.size(), 1 << 12, [&](std::size_t first, std::size_t last) {
        task.throwIfCancelled();
        for (std::size_t row = first; row < last; ++row) makeCellsOf(row, *this);
    });
    for (Column& column : columns) column.maker.reset();
}

void Table::keepRows(const std::vector<std::size_t>& kept) {
    rows = parallelMap(kept, [this](std::size_t row) {
        makeCellsOf(row, *this);
        return std::move(rows[row]);
    });
    for (Column& column : columns) column.maker.reset();
}

std::size_t Table::columnIndex(std::string_view key) const {
    const auto found = std::ranges::find(columns, key, &Column::key);
    if (found == columns.end()) throw std::out_of_range("no column " + std::string(key));
    return found - columns.begin();
}

const Cell& Table::figure(std::string_view key) const {
    static const Cell kUnknown;
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? kUnknown : found->value;
}

bool Table::isEmptyColumn(std::size_t column) const {
    std::atomic<bool> isEmpty = true;
    parallelChunks(rows.size(), 1 << 15, [&](std::size_t first, std::size_t last) {
        Cell room;
        for (std::size_t row = first; row < last && isEmpty; ++row) {
            const Cell& each = cellAt(row, column, room);
            if (isKnown(each) && each != Cell(false)) isEmpty = false;
        }
    });
    return isEmpty;
}

std::vector<std::size_t> Table::shownColumns(Column::Shown least) const {
    std::vector<std::size_t> shown;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (columns[column].shown <= least && (showsEmptyColumns || !isEmptyColumn(column)))
            shown.push_back(column);
    }
    return shown;
}

void Table::moveColumn(std::string_view key, std::ptrdiff_t place, std::ptrdiff_t count) {
    const auto from = static_cast<std::ptrdiff_t>(columnIndex(key));
    const auto move = [&](auto& items) {
        // std::rotate swaps, which for a cell is three moves.
        const auto first = items.begin() + from;
        absl::InlinedVector<std::ranges::range_value_t<decltype(items)>, 3> moved(
            std::make_move_iterator(first), std::make_move_iterator(first + count));
        std::move_backward(items.begin() + place, first, first + count);
        std::ranges::move(moved, items.begin() + place);
    };
    move(columns);
    parallelChunks(rows.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        for (Row& row : std::span(rows).subspan(first, last - first)) {
            if (!row.cells.empty()) move(row.cells);
        }
    });
}

std::vector<std::size_t> Table::ranking() const {
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    if (rankedBy.empty()) return order;
    // A parent ranks no lower than its children and comes before them, so a tree stays whole.
    const std::size_t column = columnIndex(rankedBy);
    std::vector<std::optional<double>> values(rows.size());
    Cell room;
    for (const std::size_t row : order) values[row] = numberIn(cellAt(row, column, room));
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return values[row]; });
    return order;
}

bool Table::fetchRows(std::size_t count) {
    while (nextRow && rows.size() < count) {
        if (std::optional<Row> row = nextRow()) {
            rows.push_back(std::move(*row));
        } else {
            nextRow = {};
        }
    }
    return nextRow != nullptr;
}

void Table::closeRows(std::size_t made) {
    constexpr std::size_t kMostCounted = 100'000;  // a query may never end
    const auto next = std::exchange(nextRow, {});
    if (!next) return;
    std::size_t rest = rowCount.value_or(made) - made;
    while (!rowCount && rest < kMostCounted && next()) ++rest;
    omittedRows += rest;
    if (!rowCount && rest == kMostCounted)
        addNote("more_rows",
                msg("The rows that are left out were counted only up to {0}.", formatCount(kMostCounted)));
}

void Table::keepTop(std::size_t count) {
    fetchRows(count);
    closeRows(rows.size());
    if (rows.size() <= count) return;
    omittedRows += rows.size() - count;
    std::vector<std::size_t> kept = ranking();
    kept.resize(count);
    std::ranges::sort(kept);
    keepRows(kept);
}

Subject Table::subjectOfFigure(std::string_view key) const {
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? Subject() : found->subject;
}

}  // namespace ridgeline
