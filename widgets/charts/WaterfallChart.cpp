#include "widgets/charts/WaterfallChart.h"

#include <QPainter>

#include <algorithm>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

Chart::Legend WaterfallChart::legend() const {
    if (isOfParts()) return {};
    Legend legend{{theme().slower, tr("Slower")}, {theme().faster, tr("Faster")}};
    if (std::ranges::any_of(rows(), [this](std::size_t row) { return flag(row, "within_noise"); }))
        legend.append({mix(theme().slower, theme().surface, 0.6), tr("Pale: within noise")});
    return legend;
}

QRectF WaterfallChart::line(std::size_t row) const {
    const double lineHeight = std::min(44.0, (height() - 8.0) / static_cast<double>(rows().size()));
    return {0, 4 + (lineHeight * static_cast<double>(row)), static_cast<double>(width()), lineHeight};
}

std::optional<std::size_t> WaterfallChart::rowAt(QPointF position) const {
    const auto found =
        std::ranges::find_if(rows(), [&](std::size_t row) { return line(row).contains(position); });
    return found == rows().end() ? std::nullopt : std::optional(*found);
}

QString WaterfallChart::tooltipOf(std::size_t row) const {
    return isTotal(row) ? tooltipHtml(toQString(localCell(table(), row, "name")))
                        : rowTooltip(table(), row, {"delta_ps", "within_noise"});
}

QColor WaterfallChart::colorOf(std::size_t row) const {
    const std::optional<Part> part = isOfParts() ? partNamed(table().rows[row].subject.name) : std::nullopt;
    if (part)
        return part == Part::Compute && !isTotal(row) ? mix(theme().colorOf(*part), theme().surface, 0.5)
                                                      : theme().colorOf(*part);
    if (isTotal(row)) return mix(theme().muted, theme().accent, 0.25);
    const QColor color = number(row, "delta_ps") > 0 ? theme().slower : theme().faster;
    return flag(row, "within_noise") ? mix(color, theme().surface, 0.6) : color;
}

void WaterfallChart::paintEvent(QPaintEvent* /*event*/) {
    if (rows().empty()) return;
    QPainter painter(this);
    const auto [lowest, highest] =
        std::ranges::minmax(rows(), {}, [this](std::size_t row) { return number(row, "to_ps"); });
    const double high = number(highest, "to_ps");
    const double span = high - number(lowest, "to_ps");
    const double low = span > 0 && !isOfParts() ? std::max(0.0, high - (1.35 * span)) : 0;
    int nameWidth = 0;
    for (const std::size_t row : rows())
        nameWidth = std::max(nameWidth,
                             fontMetrics().horizontalAdvance(labelText(localCell(table(), row, "name"))) + 8);
    nameWidth = std::min(nameWidth, width() * 2 / 5);
    const double left = nameWidth + 22;
    const auto xOf = [&](double time) {
        return left + ((width() - left - 84) * (time - low) / std::max(1.0, high - low));
    };

    for (const std::size_t row : rows()) {
        const QRectF area = line(row);
        if (row == hovered()) painter.fillRect(area, theme().hover);
        const double from = isTotal(row) ? left : xOf(number(row, "from_ps"));
        const double to = xOf(number(row, "to_ps"));
        const double thickness = std::min(22.0, area.height() * 0.66);
        const QRectF bar(std::min(from, to), area.center().y() - (thickness / 2),
                         std::max(1.5, std::abs(to - from)), thickness);
        if (row + 1 < rows().size())
            painter.fillRect(QRectF(to - 0.5, bar.bottom(), 1, area.height() - thickness), theme().faint);
        painter.fillRect(bar, colorOf(row));
        if (isTotal(row) && low > 0) {  // a break, since the bar does not start at zero
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(theme().surface, 3));
            for (const double x : {12.0, 19.0})
                painter.drawLine(QLineF(left + x, bar.bottom() + 1, left + x + 6, bar.top() - 1));
            painter.setRenderHint(QPainter::Antialiasing, false);
        }
        painter.setFont(scaledFont(1, isTotal(row) ? QFont::DemiBold : QFont::Normal));
        painter.setPen(theme().text);
        painter.drawText(
            area.adjusted(8, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
            elidedName(labelText(localCell(table(), row, "name")), painter.fontMetrics(), nameWidth + 8));
        painter.drawText(area.adjusted(bar.right() + 7, 0, 0, 0), Qt::AlignVCenter,
                         isTotal(row) ? formatted(row, "to_ps", Unit::Time)
                                      : formatted(row, "delta_ps", Unit::TimeChange));
    }
}

}  // namespace ridgeline
