#include "widgets/charts/IcicleChart.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

void IcicleChart::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    RowChart::setTable(std::move(table), section);
    layOut();
}

Chart::Legend IcicleChart::legend() const {
    Legend legend{{theme().colorOfName({}), tr("Scopes (pale)")}};
    if (std::ranges::any_of(table().rows,
                            [](const Row& row) { return row.subject.type == Subject::Type::Op; }))
        legend += kindsLegend();
    return legend;
}

void IcicleChart::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void IcicleChart::layOut() {
    constexpr double kNarrowestColumn = 72;
    boxes_.clear();
    update();
    if (rows().empty()) return;
    const std::vector<Row>& all = table().rows;
    const auto root = std::ranges::find(all, root_, &Row::subject);
    const bool zoomed = root != all.end() && root_.type == Subject::Type::Scope;
    const std::size_t first = zoomed ? root - all.begin() : 0;
    const std::uint32_t base = all[first].depth;
    const double whole = zoomed ? number(first, "total_ps") : numberIn(table().figure("self_ps")).value_or(0);

    // Until the number of columns is known, a box's x is its depth.
    std::vector<double> nextTop{0};
    double columns = 1;
    std::optional<std::uint32_t> gatheredBelow;
    // A depth: what follows a row among its siblings is smaller still.
    std::uint32_t tooSmallFrom = UINT32_MAX;
    for (std::size_t row = first; row < all.size() && (!zoomed || row == first || all[row].depth > base);
         ++row) {
        if (all[row].depth >= tooSmallFrom) continue;
        tooSmallFrom = UINT32_MAX;
        // A row that only gathers a scope's own ops has no box; the ops move up into its place.
        if (all[row].subject.type != Subject::Type::Op || all[row].depth <= gatheredBelow)
            gatheredBelow.reset();
        if (all[row].subject.type == Subject::Type::None) {
            gatheredBelow = all[row].depth;
            continue;
        }
        const std::size_t depth = all[row].depth - base - (gatheredBelow ? 1 : 0);
        const double boxHeight = height() * number(row, "total_ps") / std::max(whole, 1.0);
        nextTop.resize(depth + 1);
        const double top = std::exchange(nextTop[depth], nextTop[depth] + boxHeight);
        nextTop.push_back(top);
        if (boxHeight < 0.3) {
            tooSmallFrom = all[row].depth;
            continue;
        }
        boxes_.push_back({row, QRectF(static_cast<double>(depth), top, 1, boxHeight)});
        columns = std::max(columns, static_cast<double>(depth + 1));
    }
    const double columnWidth = width() / std::clamp(std::floor(width() / kNarrowestColumn), 1.0, columns);
    for (Box& box : boxes_) {
        const double left = box.rect.left() * columnWidth;
        // Only its regions lie beyond an op.
        const bool isOp = all[box.row].subject.type == Subject::Type::Op &&
                          (box.row + 1 == all.size() || all[box.row + 1].depth <= all[box.row].depth);
        box.rect = {left, box.rect.top(), isOp ? std::max(columnWidth, width() - left) : columnWidth,
                    box.rect.height()};
    }
}

std::optional<std::size_t> IcicleChart::rowAt(QPointF position) const {
    const auto box =
        std::ranges::find_if(boxes_, [&](const Box& each) { return each.rect.contains(position); });
    return box == boxes_.end() ? std::nullopt : std::optional(box->row);
}

QString IcicleChart::tooltipOf(std::size_t row) const {
    return rowTooltip(table(), row,
                      {"scope", "total_ps", "share_pct", "forward_ps", "backward_ps", "remat_ps"});
}

void IcicleChart::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<std::size_t> row = rowAt(event->position());
    if (!row) return;
    const Subject subject = table().rows[*row].subject;
    if (subject.type == Subject::Type::Op || subject.type == Subject::Type::Event) {
        state().activate(subject);
    } else if (subject != root_) {
        root_ = subject;
    } else {
        const std::size_t slash = root_.name.rfind('/');
        root_.name.resize(slash == std::string::npos ? 0 : slash);
    }
    layOut();
}

void IcicleChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(0.92));
    for (const Box& box : boxes_) paintBox(painter, box);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme().text, 2));
    for (const Box& box : boxes_) {
        if (isFocused(box.row)) painter.drawRoundedRect(box.rect.adjusted(1, 0.5, -2, -1), 2, 2);
    }
}

void IcicleChart::paintBox(QPainter& painter, const Box& box) const {
    const std::string_view name = textAt(box.row, "name");
    const std::optional<Kind> kind = kindNamed(textAt(box.row, "kind"));
    QColor color = kind ? theme().colorOfOp(*kind, name) : theme().colorOfName(name);
    if (box.row == hovered()) color = mix(color, theme().text, 0.15);
    const QRectF rect = box.rect.adjusted(0, 0, -1.5, box.rect.height() > 3 ? -1 : 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(rect, 2, 2);

    const QFontMetrics metrics = painter.fontMetrics();
    if (rect.height() < metrics.height() - 2) return;
    QString label =
        elidedName(labelText(localCell(table(), box.row, "name")), metrics, qRound(rect.width()) - 10);
    if (rect.height() > (2 * metrics.height()) + 4)
        label += '\n' + formatted(box.row, "share_pct", Unit::Percent);
    painter.setPen(textColorOn(color));
    painter.drawText(rect.adjusted(6, 0, -2, 0), Qt::AlignVCenter, label);
}

}  // namespace ridgeline
