#include "widgets/table/TableView.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <algorithm>
#include <numeric>
#include <set>

#include "model/base/Text.h"
#include "model/table/Writers.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/export/ExportActions.h"
#include "widgets/table/CellDelegate.h"

namespace ridgeline {
namespace {

constexpr int kIndent = 16;

/// Marks the sorted column with a small arrow on its free side, where the style's would cover the title.
class SortHeader : public QHeaderView {
public:
    SortHeader() : QHeaderView(Qt::Horizontal) {}

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        painter->save();
        QHeaderView::paintSection(painter, rect, section);
        painter->restore();
        if (section != sortIndicatorSection()) return;
        const int titleWidth =
            fontMetrics().horizontalAdvance(model()->headerData(section, Qt::Horizontal).toString());
        const bool rightAligned =
            (model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignRight) !=
            0;
        const int left = rightAligned ? rect.right() - titleWidth - 24 : rect.left() + titleWidth + 10;
        themedIcon(sortIndicatorOrder() == Qt::AscendingOrder ? "up" : "down", &Theme::accent)
            .paint(painter, QRect(left, rect.center().y() - 7, 14, 14));
    }
};

}  // namespace

TableView::TableView(CaptureState& state, const QString& name) : state_(state), model_(new TableModel(this)) {
    setAccessibleName(name);
    setHeader(new SortHeader);
    setModel(model_);
    setItemDelegate(new CellDelegate(this));
    setUniformRowHeights(true);
    setIndentation(kIndent);
    setSelectionMode(ExtendedSelection);
    setExpandsOnDoubleClick(false);
    header()->setSectionsClickable(true);
    header()->setStretchLastSection(false);

    connect(header(), &QHeaderView::sectionClicked, this, &TableView::sortBy);
    connect(header(), &QHeaderView::sectionResized, this, [this](int section, int /*old*/, int width) {
        if (!updating_) chosenWidths_[model_->column(section).key] = width;
    });
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) { noteBranch(index, true); });
    connect(this, &QTreeView::collapsed, this,
            [this](const QModelIndex& index) { noteBranch(index, false); });
    connect(this, &QTreeView::doubleClicked, this, [this](const QModelIndex& index) {
        const QModelIndex first = index.siblingAtColumn(0);
        if (model_->hasChildren(first)) {
            setExpanded(first, !isExpanded(first));
        } else {
            activate(index);
        }
    });
    connect(
        verticalScrollBar(), &QScrollBar::valueChanged, this,
        [this](int value) {
            if (value > 0 && value == verticalScrollBar()->maximum()) model_->offerMoreRows();
        },
        Qt::QueuedConnection);
    connect(&state_, &CaptureState::focusChanged, this, &TableView::followFocus);
    connect(model_, &QAbstractItemModel::layoutChanged, this, [this] {
        // Sorting brings other rows to the top. Columns only grow, so that they stay where they were clicked.
        const std::vector<int> before = naturalWidths_;
        measureColumns();
        for (std::size_t section = 0; section < std::min(before.size(), naturalWidths_.size()); ++section)
            naturalWidths_[section] = std::max(naturalWidths_[section], before[section]);
        fitColumns();
    });
}

void TableView::setTable(std::shared_ptr<const Table> table, const std::vector<bool>& openRows) {
    if (!userSorted_) sortKey_ = table->rankedBy;
    const bool isLong = table->rows.size() > kMostRowsAtOnce;
    if (isLong) adopt({std::make_shared<Table>(), {}, sortOrder_, {}}, {});
    preparing_.startIfLong(
        isLong,
        [shown = std::move(table), key = sortKey_, order = sortOrder_](const Task& task) {
            return TableModel::Content(shown, key, order, task);
        },
        [this, openRows, key = sortKey_, order = sortOrder_](TableModel::Content content) {
            adopt(std::move(content), openRows);
            if (key != sortKey_ || order != sortOrder_) model_->sort(showSortedSection(), sortOrder_);
        });
}

void TableView::selectAll() {
    model_->offerAllRows();
    QTreeView::selectAll();
}

void TableView::adopt(TableModel::Content content, const std::vector<bool>& openRows) {
    {
        const QScopedValueRollback guard(updating_, true);
        model_->setContent(std::move(content));
        const std::vector<Row>& rows = model_->table().rows;
        setRootIsDecorated(!model_->tree().isFlat());
        showSortedSection();
        scheduleDelayedItemsLayout();  // makes each expand() below a mere note
        for (std::size_t row = 0; row < rows.size() && !model_->tree().isFlat(); ++row) {
            if (model_->tree().childrenOf(row).empty()) continue;
            const auto chosen = chosenBranches_.find(rows[row].subject.name);
            if (chosen != chosenBranches_.end() ? chosen->second : row < openRows.size() && openRows[row])
                expand(model_->indexOf(row));
        }
        measureColumns();
    }
    fitColumns();
    followFocus();
}

const Subject& TableView::subjectAt(const QModelIndex& index) const {
    return model_->table().rows[TableModel::rowOf(index)].subject;
}

void TableView::activate(const QModelIndex& index) {
    const Subject subject = subjectAt(index);  // a copy, since acting on it may replace the table
    if (subject.type == Subject::Type::None) {
        emit rowActivated(subject);
    } else {
        state_.activate(subject);
    }
}

void TableView::noteBranch(const QModelIndex& index, bool open) {
    if (!updating_) chosenBranches_[subjectAt(index).name] = open;
}

// The focus's own row or, for an op without one, the narrowest group that holds it.
std::optional<std::size_t> TableView::rowOfFocus() const {
    const Focus& focus = state_.focus();
    const std::vector<Row>& rows = model_->table().rows;
    if (focus.subject.type == Subject::Type::None) return std::nullopt;
    if (const auto own = std::ranges::find(rows, focus.subject, &Row::subject); own != rows.end())
        return own - rows.begin();
    const std::optional<OpId> op = focus.op();
    std::optional<std::size_t> best;
    for (std::size_t row = 0; op && row < rows.size(); ++row) {
        const Subject& subject = rows[row].subject;
        const bool narrower = !best || subject.name.size() > rows[*best].subject.name.size();
        if (subject.type != Subject::Type::Op && narrower && standsFor(subject, state_.trace(), *op))
            best = row;
    }
    return best;
}

void TableView::followFocus() {
    viewport()->update();
    if (updating_) return;
    const QScopedValueRollback guard(updating_, true);
    if (const std::optional<std::size_t> row = rowOfFocus()) {
        model_->offerRow(*row);
        const QModelIndex index = model_->indexOf(*row);
        selectionModel()->setCurrentIndex(index,
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        scrollTo(index);
    } else {
        clearSelection();
    }
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTreeView::selectionChanged(selected, deselected);
    if (updating_ || selected.isEmpty()) return;
    const QScopedValueRollback guard(updating_, true);
    const Subject& subject = subjectAt(selected.last().bottomRight());
    if (subject.type == Subject::Type::None) emit rowPicked(Subject(subject));
    state_.setFocus({subject.type == Subject::Type::None ? Subject() : subject});
}

void TableView::sortBy(int section) {
    const Column& column = model_->column(section);
    const bool ascending =
        column.key == sortKey_ ? sortOrder_ == Qt::DescendingOrder : column.unit == Unit::Text;
    sortOrder_ = ascending ? Qt::AscendingOrder : Qt::DescendingOrder;
    sortKey_ = column.key;
    userSorted_ = true;
    model_->sort(showSortedSection(), sortOrder_);
    scrollToTop();
}

int TableView::showSortedSection() {
    int section = model_->columnCount() - 1;
    while (section >= 0 && model_->column(section).key != sortKey_) --section;
    header()->setSortIndicator(section, sortOrder_);
    header()->viewport()->update();
    return section;
}

void TableView::measureColumns() {
    constexpr std::size_t kSampledRows = 150;
    constexpr std::size_t kMeasuredRows = 12;
    constexpr int kWidestColumn = 340;
    const int letterWidth = fontMetrics().averageCharWidth();
    QStyleOptionViewItem option;
    initViewItemOption(&option);
    const std::vector<Row>& rows = model_->table().rows;
    const RowTree& tree = model_->tree();
    std::vector<std::size_t> sample = tree.depthFirst(kSampledRows);
    // One large group would otherwise be the whole sample.
    if (!tree.isFlat())
        std::ranges::copy(tree.childrenOf(tree.root()) | std::views::take(kSampledRows),
                          std::back_inserter(sample));
    naturalWidths_.clear();
    for (int section = 0; section < model_->columnCount(); ++section) {
        int width = fontMetrics().horizontalAdvance(titleText(model_->column(section).title)) + 32;
        const auto indentOf = [&](std::size_t row) {
            return section == 0 && rootIsDecorated() ? kIndent * static_cast<int>(rows[row].depth + 1) : 0;
        };
        // Measuring is slow, so only the texts with most letters are measured.
        std::vector<std::pair<qsizetype, std::size_t>> byLength;
        byLength.reserve(sample.size());
        for (const std::size_t row : sample)
            byLength.emplace_back(
                indentOf(row) + (letterWidth * model_->indexOf(row, section).data().toString().size()), row);
        std::ranges::sort(byLength, std::greater());
        for (const auto& [length, row] : byLength | std::views::take(kMeasuredRows))
            width =
                std::max(width, indentOf(row) +
                                    itemDelegate()->sizeHint(option, model_->indexOf(row, section)).width() +
                                    (letterWidth / 2));
        naturalWidths_.push_back(std::min(width, kWidestColumn * (model_->column(section).isProse ? 3 : 1)));
    }
}

// A shortfall comes out of long names, then the bars, the names again, and last the dispensable columns.
bool TableView::squeeze(std::vector<int>& widths, std::size_t stretched) const {
    const auto shortfall = [&] {
        return std::accumulate(widths.begin(), widths.end(), 0) - viewport()->width();
    };
    const auto narrow = [&](std::size_t section, int least) {
        if (!chosenWidths_.contains(model_->column(static_cast<int>(section)).key))
            widths[section] -= std::max(0, std::min(shortfall(), widths[section] - least));
    };
    narrow(stretched, 280);
    for (std::size_t section = widths.size(); section-- > 0;) {
        const Column& column = model_->column(static_cast<int>(section));
        if (column.unit == Unit::Percent)
            narrow(section, std::max(fontMetrics().horizontalAdvance(titleText(column.title)) + 22,
                                     fontMetrics().horizontalAdvance("<0.01%") + 18));
    }
    narrow(stretched, dispensable_.empty() ? 170 : 220);
    for (const std::string_view key : split(dispensable_, ' ')) {
        for (std::size_t section = 0; section < widths.size() && shortfall() > 0; ++section)
            widths[section] = model_->column(static_cast<int>(section)).key == key ? 0 : widths[section];
    }
    for (std::size_t section = 0; section < widths.size(); ++section) {
        if (section == stretched || (section == 0 && !dispensable_.empty())) narrow(section, 150);
    }
    return shortfall() <= 0;
}

// Spare room goes to the names or, without them, to the bars. A table that cannot be made to fit scrolls.
void TableView::fitColumns() {
    if (naturalWidths_.empty() || updating_) return;
    const QScopedValueRollback guard(updating_, true);
    std::vector<int> widths = naturalWidths_;
    std::size_t stretched = 0;
    for (std::size_t section = 0; section < widths.size(); ++section) {
        const Column& column = model_->column(static_cast<int>(section));
        const bool canStretch = column.unit == Unit::Text || column.unit == Unit::Percent;
        if (canStretch && model_->column(0).key != "name" && !rootIsDecorated()) stretched = section;
        if (const auto chosen = chosenWidths_.find(column.key); chosen != chosenWidths_.end())
            widths[section] = chosen->second;
    }
    if (std::vector<int> squeezed = widths; squeeze(squeezed, stretched)) widths = std::move(squeezed);
    if (widths[stretched] == 0) stretched = 0;
    if (!chosenWidths_.contains(model_->column(static_cast<int>(stretched)).key))
        widths[stretched] +=
            std::max(0, viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0));
    for (int section = 0; section < std::ssize(widths); ++section) {
        setColumnHidden(section, widths[section] == 0);
        if (widths[section] > 0) setColumnWidth(section, widths[section]);
    }
}

void TableView::scrollTo(const QModelIndex& index, ScrollHint hint) {
    const int sideways = horizontalScrollBar()->value();
    QTreeView::scrollTo(index, hint);
    horizontalScrollBar()->setValue(sideways);
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitColumns();
}

void TableView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    const Subject& subject = subjectAt(index);
    const QRect row(0, option.rect.top(), viewport()->width(), option.rect.height());
    const bool inFocus = !rootIsDecorated() && subject.type == Subject::Type::Op &&
                         standsFor(state_.focus().subject, state_.trace(), static_cast<OpId>(subject.id));
    if (selectionModel()->isSelected(index)) {
        painter->fillRect(row, theme().selection);
    } else if (inFocus) {
        painter->fillRect(row, mix(theme().surface, theme().selection, 0.5));
    }
    painter->fillRect(row.left(), row.bottom(), row.width(), 1, theme().grid);
    // QTreeView would ask the style sheet about each cell, which costs more than painting it.
    QStyleOptionViewItem cell = option;
    for (int section = 0; section < header()->count(); ++section) {
        cell.rect = {columnViewportPosition(section), row.top(), columnWidth(section), row.height()};
        if (!cell.rect.intersects(row)) continue;
        if (section == 0 && rootIsDecorated()) {
            const int indent =
                kIndent * static_cast<int>(model_->table().rows[TableModel::rowOf(index)].depth + 1);
            drawBranches(painter, {cell.rect.topLeft(), QSize(indent, row.height())},
                         index.siblingAtColumn(0));
            cell.rect.setLeft(cell.rect.left() + indent);
        }
        if (cell.rect.isValid()) itemDelegate()->paint(painter, cell, index.siblingAtColumn(section));
    }
}

void TableView::drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const {
    if (!model_->hasChildren(index)) return;
    themedIcon(isExpanded(index) ? "down" : "right")
        .paint(painter, QRect(rect.right() - kIndent + 4, rect.center().y() - 7, 16, 16));
}

Table TableView::shownTable(bool onlySelected) const {
    std::set<std::size_t> selected;
    for (const QModelIndex& index : onlySelected ? selectionModel()->selectedRows() : QModelIndexList())
        selected.insert(TableModel::rowOf(index));
    Table table = model_->table();
    std::vector<std::size_t> rows = model_->tree().depthFirst();
    if (onlySelected) std::erase_if(rows, [&](std::size_t row) { return !selected.contains(row); });
    table.keepRows(rows);
    return table;
}

void TableView::copyRows(std::string (*write)(const Table&)) const {
    QApplication::clipboard()->setText(toQString(write(shownTable(selectionModel()->hasSelection()))));
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copyRows(toTsv);
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) &&
               currentIndex().isValid()) {
        activate(currentIndex());
    } else {
        if (event->key() == Qt::Key_End) {
            model_->offerAllRows();
            // Without a current row, Qt takes any key to the first.
            selectionModel()->setCurrentIndex(model_->index(0, 0), QItemSelectionModel::NoUpdate);
        }
        QTreeView::keyPressEvent(event);
    }
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (index.isValid()) state_.addActionsFor(subjectAt(index), *menu);
    menu->addSeparator();
    QMenu* sorts = menu->addMenu(tr("Sort By"));
    for (int section = 0; section < model_->columnCount(); ++section) {
        const Column& column = model_->column(section);
        QAction* sort = sorts->addAction(titleText(column.title), this, [this, section] {
            if (section < model_->columnCount()) sortBy(section);
        });
        sort->setCheckable(true);
        sort->setChecked(column.key == sortKey_);
    }
    if (rootIsDecorated()) {
        menu->addAction(tr("Expand All"), this, [this] {
            model_->offerAllRows();
            expandAll();
        });
        menu->addAction(tr("Collapse All"), this, &QTreeView::collapseAll);
    }
    addExportActions(*menu, this);
    menu->popup(event->globalPos());
}

}  // namespace ridgeline
