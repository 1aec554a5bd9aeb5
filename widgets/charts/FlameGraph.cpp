#include "widgets/charts/FlameGraph.h"

#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>

#include "widgets/common/Theme.h"

namespace ridgeline {

void FlameGraph::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    RowChart::setTable(std::move(table), section);
    root_.reset();
    layOut();
}

void FlameGraph::setMeasure(std::string_view key) {
    measure_ = key;
    layOut();
}

void FlameGraph::layOut() {
    constexpr double kNarrowest = 1.0 / 3000;
    boxes_.clear();
    update();
    if (rows().empty()) return;
    const std::vector<Row>& all = table().rows;
    const std::size_t column = table().columnIndex(measure_);
    const auto measureOf = [&](std::size_t row) { return numberIn(all[row].cells[column]).value_or(0); };
    const std::size_t first = root_.value_or(0);
    const std::uint32_t base = all[first].depth;
    double whole = root_ ? measureOf(first) : 0;
    for (std::size_t row = 0; !root_ && row < all.size(); ++row)
        whole += all[row].depth == 0 ? measureOf(row) : 0;

    std::vector<double> nextLeft{0};
    std::uint32_t levels = 1;
    for (std::size_t row = first; row < all.size() && (!root_ || row == first || all[row].depth > base);
         ++row) {
        const std::uint32_t level = all[row].depth - base;
        const double share = measureOf(row) / std::max(whole, 1.0);
        nextLeft.resize(level + 1);
        const double left = std::exchange(nextLeft[level], nextLeft[level] + share);
        nextLeft.push_back(left);
        if (share < kNarrowest) continue;
        boxes_.push_back({row, left, share, level});
        levels = std::max(levels, level + 1);
    }
    setMinimumHeight(static_cast<int>(levels) * rowHeight());
}

QRectF FlameGraph::rectOf(const Box& box) const {
    return {box.left * width(), 1.0 * box.level * rowHeight(), box.width * width(), 1.0 * rowHeight()};
}

std::optional<std::size_t> FlameGraph::rowAt(QPointF position) const {
    const auto box =
        std::ranges::find_if(boxes_, [&](const Box& each) { return rectOf(each).contains(position); });
    return box == boxes_.end() ? std::nullopt : std::optional(box->row);
}

QString FlameGraph::tooltipOf(std::size_t row) const {
    if (measure_ == "size_bytes")
        return rowTooltip(table(), row, {"size_bytes", "share_pct", "count", "source"});
    return rowTooltip(
        table(), row,
        {"total_ps", "self_ps", "waited_ps", "total_waited_ps", "device_idle_ps", "count", "activity"});
}

void FlameGraph::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<std::size_t> row = rowAt(event->position());
    root_ = row == root_ ? std::nullopt : row;
    layOut();
}

void FlameGraph::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.setFont(scaledFont(0.88));
    for (const Box& box : boxes_) {
        const QRectF rect = rectOf(box).adjusted(0, 0, box.width * width() > 3 ? -1 : 0, -1);
        if (!rect.intersects(event->rect())) continue;
        const std::string_view name = textAt(box.row, "name");
        QColor color = table().rows[box.row].depth == 0 ? theme().border : theme().colorOfName(name);
        if (box.row == hovered() || isFocused(box.row)) color = mix(color, theme().text, 0.2);
        painter.fillRect(rect, color);
        if (rect.width() < 28) continue;
        painter.setPen(textColorOn(color));
        painter.drawText(rect.adjusted(4, 0, -2, 0), Qt::AlignVCenter,
                         elidedName(labelText(name), painter.fontMetrics(), qRound(rect.width()) - 6));
    }
}

}  // namespace ridgeline
