#include "widgets/charts/UsageChart.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

// The last value holds for a little, so that it shows.
double UsageChart::xOf(double place) const {
    const double first = placeOf(rows().front());
    return plot().left() +
           (0.98 * plot().width() * (place - first) / std::max(1.0, placeOf(rows().back()) - first));
}

std::optional<std::size_t> UsageChart::rowAt(QPointF position) const {
    if (rows().empty() || !plot().contains(position)) return std::nullopt;
    const auto after = std::ranges::upper_bound(rows(), position.x(), {},
                                                [this](std::size_t row) { return xOf(placeOf(row)); });
    return after == rows().begin() ? rows().front() : *std::prev(after);
}

QString UsageChart::tooltipOf(std::size_t row) const {
    TooltipRows lines;
    for (std::size_t column = 0; column + 1 < table().columns.size(); ++column)
        lines.append({titleText(table().columns[column].title),
                      cellText(table().rows[row].cells[column], table().columns[column].unit)});
    return tooltipHtml(formatted(row, "size_bytes", Unit::Bytes), lines);
}

void UsageChart::paintAxes(QPainter& painter, double step, double top) const {
    const QRectF area = plot();
    for (int line = 0; line * step <= top; ++line) {
        const double y = area.bottom() - (area.height() * line * step / top);
        painter.fillRect(QRectF(area.left(), std::round(y), area.width(), 1), theme().grid);
        painter.drawText(QRectF(0, y - 10, area.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                         cellText(line * step, Unit::Bytes));
    }
    const QRectF labels(area.left(), area.bottom() + 4, area.width(), 20);
    if (!isOverTime()) {
        painter.drawText(labels, Qt::AlignHCenter | Qt::AlignTop,
                         tr("The program's order, which is not time →"));
        return;
    }
    const double first = placeOf(rows().front());
    const double span = std::max(1.0, placeOf(rows().back()) - first);
    const double rough = span * 130 / area.width();
    const double power = std::pow(10, std::floor(std::log10(std::max(1.0, rough))));
    const double tick = power * (rough > 5 * power ? 10 : (rough > 2 * power ? 5 : 2));
    for (auto number = static_cast<std::int64_t>(std::ceil(first / tick));
         static_cast<double>(number) * tick <= first + span; ++number) {
        const double time = static_cast<double>(number) * tick;
        painter.fillRect(QRectF(std::round(xOf(time)), area.bottom(), 1, 4), theme().faint);
        painter.drawText(QRectF(xOf(time) - 60, labels.top(), 120, 20), Qt::AlignHCenter | Qt::AlignTop,
                         toQString(formatTimestamp(std::llround(time), std::llround(power))));
    }
}

void UsageChart::paintEvent(QPaintEvent* /*event*/) {
    if (rows().empty()) return;
    QPainter painter(this);
    const QRectF area = plot();
    const double peakBytes = numberIn(table().figure("peak_bytes")).value_or(0);
    const auto reservedAt = [this](std::size_t row) {
        return table().hasColumn("reserved_bytes") ? number(row, "reserved_bytes") : 0;
    };
    const double most = std::max({1.0, peakBytes, reservedAt(std::ranges::max(rows(), {}, reservedAt))});
    const double step =
        std::exp2(std::ceil(std::log2(std::max(1.0, most / std::clamp(area.height() / 28, 2.0, 8.0)))));
    const auto pointOf = [&](std::size_t row) {
        return QPointF(xOf(placeOf(row)), area.bottom() - (area.height() * number(row, "size_bytes") / most));
    };
    painter.setFont(scaledFont(0.9));
    painter.setPen(theme().muted);
    paintAxes(painter, step, most);

    if (most > peakBytes && most > 1) {
        QPolygonF reserved;
        for (const std::size_t row : rows()) {
            const QPointF point(xOf(placeOf(row)), area.bottom() - (area.height() * reservedAt(row) / most));
            reserved << QPointF(point.x(), reserved.isEmpty() ? point.y() : reserved.back().y()) << point;
        }
        reserved << QPointF(area.right(), reserved.back().y());
        painter.drawPolyline(reserved);
        painter.drawText(QPointF(area.left() + 4, area.top() - 9), tr("Grey line: reserved"));
    }
    QPainterPath outline(pointOf(rows().front()));
    for (const std::size_t row : rows()) {
        outline.lineTo(pointOf(row).x(), outline.currentPosition().y());
        outline.lineTo(pointOf(row));
    }
    outline.lineTo(area.right(), outline.currentPosition().y());
    QPainterPath under = outline;
    under.lineTo(area.bottomRight());
    under.lineTo(area.bottomLeft());
    painter.fillPath(under, withAlpha(theme().accent, 50));
    painter.strokePath(outline, QPen(theme().accent, 1));

    painter.setRenderHint(QPainter::Antialiasing);
    const auto mark = [&](std::size_t row, const QColor& color) {
        painter.setPen(QPen(theme().surface, 1.5));
        painter.setBrush(color);
        painter.drawEllipse(pointOf(row), 4.5, 4.5);
    };
    // A program's peak is its first maximum, and an allocator's its last.
    const std::size_t peak = std::ranges::max(rows(), {}, [&](std::size_t row) {
        return std::pair(number(row, "size_bytes"), isOverTime() ? row : 0);
    });
    mark(peak, theme().slower);
    if (hovered()) mark(*hovered(), theme().accent);
    const QString label = tr("Peak %1").arg(cellText(peakBytes, Unit::Bytes));
    const double width = painter.fontMetrics().horizontalAdvance(label);
    painter.setPen(theme().text);
    painter.drawText(
        QPointF(std::max(area.left(), std::min(pointOf(peak).x() - (width / 2), area.right() - width)),
                pointOf(peak).y() - 9),
        label);
}

}  // namespace ridgeline
