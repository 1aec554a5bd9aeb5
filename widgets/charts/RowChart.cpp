#include "widgets/charts/RowChart.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

#include "widgets/export/ExportActions.h"

namespace ridgeline {

RowChart::RowChart(CaptureState& state, const QString& name) : state_(state) {
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&state_, &CaptureState::focusChanged, this, qOverload<>(&QWidget::update));
}

void RowChart::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    table_ = std::move(table);
    rows_.clear();
    for (std::size_t row = 0; row < table_->rows.size(); ++row) {
        if (section.empty() || textIn(table_->cell(row, table_->sectionBy)) == section) rows_.push_back(row);
    }
    setHovered(std::nullopt);
}

void RowChart::paintPicture(QPainter& painter, QSize size) {
    const QSize onScreen = this->size();
    hovered_.reset();
    resize(size);
    render(&painter, {}, {}, {});
    resize(onScreen);
}

void RowChart::setHovered(std::optional<std::size_t> row) {
    hovered_ = row;
    setCursor(row ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void RowChart::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<std::size_t> row = rowAt(event->position());
    if (row == hovered_) return;
    setHovered(row);
    QToolTip::showText(event->globalPosition().toPoint(), row ? tooltipOf(*row) : QString(), this);
}

void RowChart::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<std::size_t> row = rowAt(event->position());
    if (row && event->button() == Qt::LeftButton && isVisible())
        emit clicked(Subject(table_->rows[*row].subject));
}

void RowChart::inspectOnClick() {
    inspects_ = true;
    connect(this, &RowChart::clicked, this, [this](const Subject& subject) { state_.setFocus({subject}); });
}

void RowChart::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::optional<std::size_t> row = inspects_ ? rowAt(event->position()) : std::nullopt)
        state_.activate(Subject(table_->rows[*row].subject));
}

void RowChart::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

void RowChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Down || key == Qt::Key_Up) && !rows_.empty()) {
        const auto at =
            hovered_ ? std::ranges::find(rows_, *hovered_) - rows_.begin() + (key == Qt::Key_Down ? 1 : -1)
                     : 0;
        setHovered(rows_[std::clamp<std::ptrdiff_t>(at, 0, std::ssize(rows_) - 1)]);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && hovered_) {
        emit clicked(Subject(table_->rows[*hovered_].subject));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void RowChart::contextMenuEvent(QContextMenuEvent* event) {
    const std::optional<std::size_t> row =
        event->reason() == QContextMenuEvent::Mouse ? rowAt(event->pos()) : hovered_;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (row) state_.addActionsFor(table_->rows[*row].subject, *menu);
    addExportActions(*menu, this);
    menu->popup(event->globalPos());
}

}  // namespace ridgeline
