#include "widgets/charts/StepChart.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

#include "model/views/Views.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

void StepChart::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    RowChart::setTable(std::move(table), section);
    bars_.clear();
    durations_.clear();
    longest_ = 1;
    if (rows().empty()) return;
    const std::size_t stepColumn = this->table().columnIndex("step");
    const std::size_t durationColumn = this->table().columnIndex("duration_ps");
    std::optional<double> previous;
    for (const std::size_t row : rows()) {
        const std::vector<Cell>& cells = this->table().rows[row].cells;
        const std::optional<double> step = numberIn(cells[stepColumn]);
        const double duration = numberIn(cells[durationColumn]).value_or(0);
        if (std::exchange(previous, step) != step) {
            bars_.push_back(row);
            durations_.push_back(duration);
        } else if (duration > durations_.back()) {
            bars_.back() = row;
            durations_.back() = duration;
        }
        longest_ = std::max(longest_, duration);
    }
}

double StepChart::timeOfPart(std::size_t row, std::size_t part) const {
    const bool hasColumn = std::ranges::count(table().columns, stepColumnOf(part), &Column::key) > 0;
    return hasColumn ? number(row, stepColumnOf(part)) : 0;
}

QRectF StepChart::plotArea() const {
    return QRectF(rect()).adjusted(68, 34, -12, -24);
}

double StepChart::yOf(double time) const {
    return plotArea().bottom() - (plotArea().height() * time / (longest_ * 1.06));
}

QRectF StepChart::slotOf(std::size_t bar) const {
    const QRectF area = plotArea();
    const double slotWidth = area.width() / static_cast<double>(bars_.size());
    return {area.left() + (slotWidth * static_cast<double>(bar)), area.top(), slotWidth, area.height()};
}

std::size_t StepChart::barsPerColumn() const {
    return static_cast<std::size_t>(std::max(1.0, std::ceil(1 / slotOf(0).width())));
}

std::size_t StepChart::longestBarIn(std::size_t first, std::size_t last) const {
    const auto durations = std::span(durations_).subspan(first, std::min(last, bars_.size()) - first);
    return bars_[first + static_cast<std::size_t>(std::ranges::max_element(durations) - durations.begin())];
}

std::optional<std::size_t> StepChart::rowAt(QPointF position) const {
    if (bars_.empty() || !plotArea().contains(position)) return std::nullopt;
    const auto bar = std::min(
        bars_.size() - 1, static_cast<std::size_t>((position.x() - plotArea().left()) / slotOf(0).width()));
    const std::size_t first = bar - (bar % barsPerColumn());
    return longestBarIn(first, first + barsPerColumn());
}

QString StepChart::tooltipOf(std::size_t row) const {
    TooltipRows facts{{tr("Slowest device"), toQString(textAt(row, "device"))},
                      {tr("Duration"), formatted(row, "duration_ps", Unit::Time)}};
    for (std::size_t part = 0; part < kParts.size(); ++part) {
        if (timeOfPart(row, part) == 0) continue;
        facts.append({partText(kParts.at(part)), formatted(row, stepColumnOf(part), Unit::Time)});
    }
    const QString step = toQString(table().rows[row].subject.name);
    return tooltipHtml(
        flag(row, "partial") ? tr("Step %1, cut short by the capture").arg(step) : tr("Step %1").arg(step),
        facts);
}

void StepChart::paintEvent(QPaintEvent* /*event*/) {
    if (bars_.empty() || plotArea().isEmpty()) return;
    QPainter painter(this);
    painter.setFont(scaledFont(0.92));
    paintAxis(painter);
    paintLegend(painter);
    const std::size_t perColumn = barsPerColumn();
    double labelEnd = 0;
    for (std::size_t bar = 0; bar < bars_.size(); bar += perColumn) {
        const QRectF slot = slotOf(bar).united(slotOf(std::min(bar + perColumn, bars_.size()) - 1));
        paintBar(painter, longestBarIn(bar, bar + perColumn), slot);
        if (slot.center().x() < labelEnd) continue;
        const QString label = toQString(table().rows[bars_[bar]].subject.name);
        const double half = painter.fontMetrics().horizontalAdvance(label) / 2.0;
        if (slot.center().x() - half < labelEnd || slot.center().x() + half > width()) continue;
        painter.setPen(theme().muted);
        painter.drawText(QPointF(slot.center().x() - half, height() - 7), label);
        labelEnd = slot.center().x() + half + 24;
    }

    const std::optional<double> median = numberIn(table().figure("step_ps"));
    if (!median) return;
    const QRectF area = plotArea();
    const double spread = numberIn(table().figure("spread_ps")).value_or(0);
    painter.fillRect(
        QRectF(QPointF(area.left(), yOf(*median + spread)), QPointF(area.right(), yOf(*median - spread))),
        withAlpha(theme().text, 24));
    painter.setPen(QPen(theme().text, 1, Qt::DashLine));
    painter.drawLine(QLineF(area.left(), yOf(*median), area.right(), yOf(*median)));
}

void StepChart::paintAxis(QPainter& painter) const {
    const QRectF area = plotArea();
    double tick = std::pow(10, std::floor(std::log10(longest_)));
    while (longest_ / tick < 2.5) tick /= 2;
    while (area.height() * tick / longest_ < 20 && 2 * tick < longest_) tick *= 2;
    for (int number = 0; number * tick <= longest_ * 1.06; ++number) {
        const double y = std::round(yOf(number * tick));
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), theme().grid);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(0, y - 10, area.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                         toQString(formatQuantity(number * tick, Unit::Time)));
    }
}

void StepChart::paintBar(QPainter& painter, std::size_t row, const QRectF& slot) const {
    const std::vector<std::int64_t>& selected = state().selection().steps;
    const bool isSelected =
        std::ranges::count(selected, std::get<std::int64_t>(table().cell(row, "step"))) > 0;
    if (isSelected || isFocused(row) || row == hovered())
        painter.fillRect(slot, isSelected || isFocused(row) ? theme().selection : theme().hover);
    const double barWidth = slot.width() < 4 ? slot.width() : std::min(0.72 * slot.width(), 90.0);
    const double left = slot.center().x() - (barWidth / 2);
    double below = 0;
    const bool isPartial = flag(row, "partial");
    for (std::size_t part = 0; part < kParts.size(); ++part) {
        const double time = timeOfPart(row, part);
        if (time == 0) continue;
        const QColor color = theme().colorOf(kParts.at(part));
        painter.fillRect(QRectF(QPointF(left, yOf(below + time)), QPointF(left + barWidth, yOf(below))),
                         isPartial ? mix(color, theme().surface, 0.6) : color);
        below += time;
    }
    if (!flag(row, "outlier")) return;
    const QPointF tip(slot.center().x(), yOf(below) - 3);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().warning);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-5, -8), tip + QPointF(5, -8)}));
}

void StepChart::paintLegend(QPainter& painter) const {
    double x = plotArea().left();
    for (const Part part : std::span(kParts).first(static_cast<std::size_t>(Part::Idle) + 1)) {
        const QString title = partText(part);
        painter.fillRect(QRectF(x, 12, 9, 9), theme().colorOf(part));
        painter.setPen(theme().muted);
        painter.drawText(QRectF(x + 14, 6, width(), 21), Qt::AlignVCenter, title);
        x += painter.fontMetrics().horizontalAdvance(title) + 28;
    }
    const QRectF rest(x, 6, plotArea().right() - x, 21);
    const QString marks = tr("Dashes: median  ·  ▼ outlier  ·  Pale: partial");
    if (painter.fontMetrics().horizontalAdvance(marks) <= rest.width())
        painter.drawText(rest, Qt::AlignVCenter | Qt::AlignRight, marks);
}

}  // namespace ridgeline
