#include "widgets/table/TableModel.h"

#include <algorithm>

#include "model/base/Text.h"
#include "model/metrics/Budget.h"
#include "model/table/Writers.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr std::size_t kFirstRowsOffered = 20'000;

int alignmentOf(const Column& column) {
    return static_cast<int>(Qt::AlignVCenter | (column.unit == Unit::Text ? Qt::AlignLeft : Qt::AlignRight));
}

}  // namespace

TableModel::Content::Content(std::shared_ptr<const Table> shown, std::string_view sortKey,
                             Qt::SortOrder order, const Task& task)
    : table(std::move(shown)), tree(*table) {
    RowTree::Sort by{.isAscending = order == Qt::AscendingOrder};
    columns = table->shownColumns(Column::Shown::InWindow);
    for (const std::size_t column : columns) {
        if (table->columns[column].key == sortKey) by.column = column;
        if (table->columns[column].key != "delta_ps") continue;
        for (const Row& row : table->rows)
            largestChange = std::max(largestChange, std::abs(numberIn(row.cells[column]).value_or(0)));
    }
    tree.sort(*table, by, task);
}

void TableModel::setContent(Content content) {
    sorting_.cancel();
    beginResetModel();
    table_ = std::move(content.table);
    columns_ = std::move(content.columns);
    largestChange_ = content.largestChange;
    tree_ = std::make_shared<RowTree>(std::move(content.tree));
    offered_ = std::min(kFirstRowsOffered, tree_->childrenOf(tree_->root()).size());
    endResetModel();
}

void TableModel::offerRows(std::size_t count) {
    count = std::min(count, tree_->childrenOf(tree_->root()).size());
    if (count <= offered_) return;
    beginInsertRows({}, static_cast<int>(offered_), static_cast<int>(count) - 1);
    offered_ = count;
    endInsertRows();
}

void TableModel::offerMoreRows() {
    offerRows(2 * offered_);
}

void TableModel::offerRow(std::size_t row) {
    if (tree_->topPositionOf(row) >= offered_) offerRows(tree_->topPositionOf(row) + kFirstRowsOffered);
}

QModelIndex TableModel::indexOf(std::size_t row, int column) const {
    return row == tree_->root() || tree_->topPositionOf(row) >= offered_
               ? QModelIndex()
               : createIndex(tree_->positionOf(row), column, row);
}

QModelIndex TableModel::index(int row, int column, const QModelIndex& parent) const {
    const std::span<const std::uint32_t> rows = childrenAt(parent);
    const bool exists = parent.column() <= 0 && row >= 0 && row < std::ssize(rows) && column >= 0 &&
                        column < std::ssize(columns_);
    return exists ? createIndex(row, column, rows[row]) : QModelIndex();
}

QModelIndex TableModel::parent(const QModelIndex& child) const {
    return child.isValid() ? indexOf(tree_->parentOf(rowOf(child))) : QModelIndex();
}

// The view asks this of every row at each layout.
Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
    if (!index.isValid()) return {};
    return Qt::ItemIsSelectable | Qt::ItemIsEnabled |
           (childrenAt(index).empty() ? Qt::ItemNeverHasChildren : Qt::NoItemFlags);
}

bool TableModel::hasChildren(const QModelIndex& parent) const {
    return parent.column() <= 0 && !childrenAt(parent).empty();
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(childrenAt(parent).size());
}

int TableModel::columnCount(const QModelIndex& /*parent*/) const {
    return static_cast<int>(columns_.size());
}

const Cell& TableModel::cellBeside(const QModelIndex& index, std::string_view key) const {
    static const Cell kUnknown;
    const auto found = std::ranges::find(table_->columns, key, &Column::key);
    return found == table_->columns.end() ? kUnknown
                                          : table_->cellAt(rowOf(index), found - table_->columns.begin());
}

QVariant TableModel::swatchOf(const QModelIndex& index) const {
    const std::string_view key = column(index.column()).key;
    if (key == "name" && swatchOfRow) return swatchOfRow(rowOf(index));
    if (key != "name" && key != "part") return {};
    const std::optional<Part> part = partNamed(textIn(cellBeside(index, key == "name" ? "kind" : "part")));
    return part ? QVariant(theme().colorOf(*part)) : QVariant();
}

QVariant TableModel::barColorOf(const QModelIndex& index) const {
    const std::optional<Part> part = partNamed(textIn(cellBeside(index, "part")));
    if (!part) return {};
    // Idle's own colour is too near the track's.
    return *part == Part::Idle ? theme().faint : theme().colorOf(*part);
}

QString TableModel::displayText(const QModelIndex& index) const {
    const Column& shown = column(index.column());
    const Cell& cell = cellAt(index);
    if (textIn(cell).empty()) return cellText(cell, shown.unit);
    if (shown.key == "source") return labelText(afterLast(textIn(cell), '/'));
    return labelText(localCell(*table_, rowOf(index), shown.key));
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Column& shown = column(index.column());
    const Cell& cell = cellAt(index);
    switch (role) {
        case Qt::DisplayRole: return displayText(index);
        case Qt::TextAlignmentRole: return alignmentOf(shown);
        case Qt::ToolTipRole:
            if (!isKnown(cell) || std::holds_alternative<bool>(cell)) return {};
            if (shown.key == "name" && !table_->rows[rowOf(index)].label.empty())
                return rowTooltip(*table_, rowOf(index), {});
            if (shown.unit == Unit::Text)
                return tooltipHtml(toQString(localCell(*table_, rowOf(index), shown.key)));
            return tooltipHtml(displayText(index), {{toQString(shown.key), toQString(rawText(cell))}});
        case kPercentRole:
            return shown.unit == Unit::Percent && isKnown(cell) ? QVariant(numberIn(cell).value_or(0))
                                                                : QVariant();
        case kBarColorRole: return barColorOf(index);
        case kSwatchRole: return swatchOf(index);
        case kChangeRole:
            return shown.key == "delta_ps"
                       ? QVariant(numberIn(cell).value_or(0) / std::max(1.0, largestChange_))
                       : QVariant();
        case kIsBlankRole:
            return (shown.key.starts_with("delta_") && cellBeside(index, "within_noise") == Cell(true)) ||
                   !isKnown(cell) || (numberIn(cell) == 0 && shown.key != "step" && shown.key != "iteration");
        default: return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    const Column& shown = column(section);
    if (role == Qt::DisplayRole) return titleText(shown.title);
    if (role == Qt::TextAlignmentRole) return alignmentOf(shown);
    if (role == Qt::ToolTipRole && !shown.meaning.empty()) return tooltipHtml(titleText(shown.meaning));
    return {};
}

void TableModel::sort(int column, Qt::SortOrder order) {
    const RowTree::Sort by{
        column >= 0 && column < columnCount() ? std::optional(columns_[column]) : std::nullopt,
        order == Qt::AscendingOrder};
    sorting_.startIfLong(
        table_->rows.size() > kMostRowsAtOnce,
        [table = table_, tree = tree_, by](const Task& task) {
            RowTree sorted = *tree;
            sorted.sort(*table, by, task);
            return sorted;
        },
        [this](RowTree sorted) { adoptOrder(std::move(sorted)); });
}

void TableModel::adoptOrder(RowTree tree) {
    // What is selected or open stays so, wherever it goes.
    std::size_t furthest = 0;
    for (const QModelIndex& index : persistentIndexList())
        furthest = std::max(furthest, tree.topPositionOf(rowOf(index)));
    offerRows(furthest + 1);
    emit layoutAboutToBeChanged();
    tree_ = std::make_shared<RowTree>(std::move(tree));
    for (const QModelIndex& index : persistentIndexList())
        changePersistentIndex(index, indexOf(rowOf(index), index.column()));
    emit layoutChanged();
}

}  // namespace ridgeline
