#include "widgets/charts/PieChart.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr double kHoleRatio = 0.62;
constexpr double kLegendGap = 22;

QRectF scaledAboutCentre(const QRectF& rect, double scale) {
    const double inset = rect.width() * (1 - scale) / 2;
    return rect.adjusted(inset, inset, -inset, -inset);
}

}  // namespace

double PieChart::lineHeight() const {
    const double roomy = fontMetrics().height() + 14;
    return isWide() ? std::min(roomy, height() / std::max(1.0, static_cast<double>(rows().size()))) : roomy;
}

double PieChart::legendHeight() const {
    return lineHeight() * static_cast<double>(rows().size());
}

QRectF PieChart::ring() const {
    if (isWide()) {
        const double side = std::min(height() - 8.0, width() - 270.0);
        return {8, (height() - side) / 2, side, side};
    }
    const double size =
        std::clamp(std::min(width() - 48.0, height() - legendHeight() - kLegendGap - 16), 40.0, 340.0);
    return {(width() - size) / 2, (height() - size - kLegendGap - legendHeight()) / 2, size, size};
}

QRectF PieChart::legendLine(std::size_t position) const {
    if (isWide()) {
        const double left = ring().right() + 12;
        return {left, ((height() - legendHeight()) / 2) + (lineHeight() * static_cast<double>(position)),
                width() - left, lineHeight()};
    }
    const double lineWidth = std::min(width(), 400);
    return {(width() - lineWidth) / 2,
            ring().bottom() + kLegendGap + (lineHeight() * static_cast<double>(position)), lineWidth,
            lineHeight()};
}

QColor PieChart::colorOf(std::size_t row) const {
    return theme().colorOf(partNamed(table().rows[row].subject.name).value_or(Part::Other));
}

std::optional<std::size_t> PieChart::rowAt(QPointF position) const {
    const QPointF offset = position - ring().center();
    const double radius = std::hypot(offset.x(), offset.y()) / (ring().width() / 2);
    const double percent =
        std::fmod((std::atan2(offset.x(), -offset.y()) / std::numbers::pi * 50) + 100, 100);
    double reached = 0;
    for (std::size_t at = 0; at < rows().size(); ++at) {
        reached += number(rows()[at], "share_pct");
        if (legendLine(at).contains(position) || (radius <= 1 && radius >= kHoleRatio && percent < reached))
            return rows()[at];
    }
    return std::nullopt;
}

QString PieChart::tooltipOf(std::size_t row) const {
    const bool leadsOn = table().rows[row].subject.type == Subject::Type::Part;
    const bool isOps = leadsOn && kindNamed(table().rows[row].subject.name);
    const bool isIdle = leadsOn && table().rows[row].subject.name == partName(Part::Idle);
    return tooltipHtml(
        toQString(localCell(table(), row, "name")),
        {{tr("Time"), formatted(row, "time_ps", Unit::Time)},
         {tr("Share"), formatted(row, "share_pct", Unit::Percent)},
         {tr("Click"), isOps ? tr("to list these ops") : (isIdle ? tr("to see the gaps") : QString())}});
}

void PieChart::paintEvent(QPaintEvent* /*event*/) {
    if (rows().empty()) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    double angle = 90;
    for (const std::size_t row : rows()) {
        const double sweep = -3.6 * number(row, "share_pct");
        if (sweep == 0) continue;
        const QRectF outer = scaledAboutCentre(ring(), row == hovered() ? 1.03 : 1);
        QPainterPath slice;
        slice.arcMoveTo(outer, angle);
        slice.arcTo(outer, angle, sweep);
        slice.arcTo(scaledAboutCentre(ring(), kHoleRatio), angle + sweep, -sweep);
        slice.closeSubpath();
        painter.fillPath(slice, colorOf(row));
        if (sweep < -3 && sweep > -359) painter.strokePath(slice, QPen(theme().surface, 1.5));
        angle += sweep;
    }
    paintCentre(painter);
    paintLegend(painter);
}

void PieChart::paintCentre(QPainter& painter) const {
    const QRectF hole = scaledAboutCentre(ring(), kHoleRatio);
    if (hole.width() < 60) return;
    const std::size_t row = hovered().value_or(
        *std::ranges::max_element(rows(), {}, [this](std::size_t at) { return number(at, "time_ps"); }));
    // "93% Compute" would hide that the cores mostly wait for memory. The share is not that of those ops.
    const bool tellsLimit = !hovered() && isKnown(table().cell(row, "detail"));
    const QString name = toQString(localCell(table(), row, tellsLimit ? "detail" : "name"));
    const QString top = tellsLimit ? tr("mostly") : formatted(row, "share_pct", Unit::Percent);
    painter.setPen(tellsLimit ? theme().muted : theme().text);
    painter.setFont(tellsLimit ? scaledFont(0.9)
                               : scaledFont(std::min(1.9, hole.width() / 58), QFont::DemiBold));
    const double drop = tellsLimit ? -hole.width() / 10 : std::min(8.0, hole.width() / 16);
    painter.drawText(hole.adjusted(0, 0, 0, drop - (hole.height() / 2)), Qt::AlignHCenter | Qt::AlignBottom,
                     top);
    painter.setPen(tellsLimit ? theme().text : theme().muted);
    const int longestWord =
        fontMetrics().horizontalAdvance(std::ranges::max(name.split(' '), {}, &QString::size));
    painter.setFont(scaledFont(std::min(0.9, 0.86 * hole.width() / longestWord)));
    painter.drawText(hole.adjusted(0, drop + (hole.height() / 2), 0, 0),
                     Qt::AlignHCenter | Qt::AlignTop | Qt::TextWordWrap, name);
}

void PieChart::paintLegend(QPainter& painter) const {
    painter.setFont(font());
    const double shareWidth = fontMetrics().horizontalAdvance("<0.01%") + 14;
    for (std::size_t at = 0; at < rows().size(); ++at) {
        const std::size_t row = rows()[at];
        const QRectF line = legendLine(at);
        painter.setPen(Qt::NoPen);
        painter.setBrush(row == hovered() ? theme().hover : theme().surface);
        painter.drawRoundedRect(line, 5, 5);
        painter.setBrush(colorOf(row));
        painter.drawRoundedRect(QRectF(line.left() + 8, line.center().y() - 5.5, 11, 11), 3, 3);

        const QRectF text = line.adjusted(28, 0, -8, 0);
        painter.setPen(number(row, "time_ps") > 0 ? theme().text : theme().faint);
        painter.drawText(text, Qt::AlignVCenter, toQString(localCell(table(), row, "name")));
        painter.drawText(text.adjusted(0, 0, -shareWidth, 0), Qt::AlignVCenter | Qt::AlignRight,
                         formatted(row, "time_ps", Unit::Time));
        painter.setPen(number(row, "time_ps") > 0 ? theme().muted : theme().faint);
        painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, formatted(row, "share_pct", Unit::Percent));
    }
}

}  // namespace ridgeline
