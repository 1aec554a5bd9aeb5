#pragma once

#include <QAbstractItemModel>
#include <QColor>

#include <functional>
#include <memory>
#include <vector>

#include "model/table/Table.h"
#include "widgets/common/Job.h"
#include "widgets/table/RowTree.h"

namespace ridgeline {

/// Any Table, flat or tree, as an item model. It only looks up, formats and orders.
class TableModel : public QAbstractItemModel {
    Q_OBJECT

public:
    static constexpr int kPercentRole = Qt::UserRole;       ///< a double, for a cell that has a bar
    static constexpr int kSwatchRole = Qt::UserRole + 1;    ///< a QColor, for a cell that has a swatch
    static constexpr int kIsBlankRole = Qt::UserRole + 2;   ///< unknown, zero, or mere noise
    static constexpr int kChangeRole = Qt::UserRole + 3;    ///< from -1 to 1, for a bar to either side
    static constexpr int kBarColorRole = Qt::UserRole + 4;  ///< a QColor, in the row of a budget's part

    using QAbstractItemModel::QAbstractItemModel;

    /// Replaces the kind's colour beside each name, for a table that goes with a chart.
    std::function<QColor(std::size_t row)> swatchOfRow;

    /// All that takes time in proportion to the rows, so that it can be done on any thread.
    struct Content {
        /// Columns that hold nothing are left out.
        Content(std::shared_ptr<const Table> shown, std::string_view sortKey, Qt::SortOrder order,
                const Task& task);

        std::shared_ptr<const Table> table;
        std::vector<std::size_t> columns;
        double largestChange = 0;
        RowTree tree;
    };

    void setContent(Content content);
    const RowTree& tree() const { return *tree_; }
    const Table& table() const { return *table_; }

    static std::size_t rowOf(const QModelIndex& index) { return index.internalId(); }

    QModelIndex indexOf(std::size_t row, int column = 0) const;
    const Column& column(int section) const { return table_->columns[columns_[section]]; }
    const Cell& cellAt(const QModelIndex& index) const {
        return table_->cellAt(rowOf(index), columns_[index.column()]);
    }

    /// A tree view lays out every row that it is told of, which for a million holds the window for too long.
    /// So it is told of the top rows as they are needed.
    void offerMoreRows();
    void offerRow(std::size_t row);
    void offerAllRows() { offerRows(tree_->root()); }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool hasChildren(const QModelIndex& parent = {}) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// Unknown cells go last either way. A negative column restores the table's own order. A long table is
    /// sorted off the UI thread, and keeps its order until then.
    void sort(int column, Qt::SortOrder order) override;

private:
    std::span<const std::uint32_t> childrenAt(const QModelIndex& index) const {
        return index.isValid() ? tree_->childrenOf(rowOf(index))
                               : tree_->childrenOf(tree_->root()).first(offered_);
    }

    void offerRows(std::size_t count);
    void adoptOrder(RowTree tree);
    /// Unknown if the table has no such column.
    const Cell& cellBeside(const QModelIndex& index, std::string_view key) const;
    QVariant swatchOf(const QModelIndex& index) const;
    QVariant barColorOf(const QModelIndex& index) const;
    QString displayText(const QModelIndex& index) const;

    std::shared_ptr<const Table> table_ = std::make_shared<Table>();
    std::vector<std::size_t> columns_;
    double largestChange_ = 0;
    std::shared_ptr<const RowTree> tree_ = std::make_shared<RowTree>(*table_);
    std::size_t offered_ = 0;  ///< of the top rows
    Job sorting_;
};

}  // namespace ridgeline
