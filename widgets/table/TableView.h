#pragma once

#include <QTreeView>

#include <map>
#include <string>

#include "widgets/common/CaptureState.h"
#include "widgets/table/TableModel.h"

namespace ridgeline {

/// Shows a Table, and keeps its current row and the capture's focus the same thing.
class TableView : public QTreeView {
    Q_OBJECT

public:
    explicit TableView(CaptureState& state, const QString& name = {});

    /// Keeps the user's sort, column widths and open branches. Other rows are open if `openRows` says so.
    /// A long table is prepared off the UI thread, and the view is empty until then,
    /// unless it has the preview.
    void setTable(std::shared_ptr<const Table> table, const std::vector<bool>& openRows = {});

    TableModel& tableModel() { return *model_; }

    /// These columns are hidden, in this order, rather than have the others cut off.
    void setDispensableColumns(std::string_view keys) { dispensable_ = keys; }
    void selectAll() override;

    /// Never sideways: the names must stay in sight.
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;

    /// The rows in their order on screen, those of closed branches too; or only the selected ones.
    Table shownTable(bool onlySelected) const;
    /// The selected rows, or with none all, to the clipboard.
    void copyRows(std::string (*write)(const Table&)) const;

signals:
    /// By a double click or Enter on a row that is of no one trace.
    void rowActivated(const ridgeline::Subject& subject);
    /// By the user, of such a row.
    void rowPicked(const ridgeline::Subject& subject);

protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    void adopt(TableModel::Content content, const std::vector<bool>& openRows);
    const Subject& subjectAt(const QModelIndex& index) const;
    std::optional<std::size_t> rowOfFocus() const;
    void followFocus();
    void activate(const QModelIndex& index);
    void sortBy(int section);
    int showSortedSection();
    void measureColumns();
    void fitColumns();
    /// False if they cannot be made to fit. A width of 0 hides its column.
    bool squeeze(std::vector<int>& widths, std::size_t stretched) const;
    void noteBranch(const QModelIndex& index, bool open);

    CaptureState& state_;
    TableModel* model_;
    bool updating_ = false;  ///< the change under way is ours, not the user's
    std::string_view sortKey_;
    bool userSorted_ = false;
    Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
    std::string_view dispensable_;
    std::vector<int> naturalWidths_;
    std::map<std::string_view, int> chosenWidths_;
    std::map<std::string, bool> chosenBranches_;
    Job preparing_;
};

}  // namespace ridgeline
