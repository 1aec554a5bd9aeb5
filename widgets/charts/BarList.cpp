#include "widgets/charts/BarList.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

Chart::Legend BarList::legend() const {
    Legend legend;
    for (const Kind kind : kKinds) {
        const bool isListed = std::ranges::any_of(
            rows(), [&](std::size_t row) { return textAt(row, "kind") == kindName(kind); });
        if (isListed) legend << kindsLegend().at(static_cast<int>(kind));
    }
    return legend;
}

double BarList::tightestLine() const {
    return fontMetrics().height() + 17;
}

std::size_t BarList::linesShown() const {
    return std::min(rows().size(), static_cast<std::size_t>(height() / tightestLine()));
}

QRectF BarList::line(std::size_t position) const {
    const double lineHeight =
        std::min(height() / std::max(1.0, std::floor(height() / tightestLine())), 1.3 * tightestLine());
    return {0, lineHeight * static_cast<double>(position), static_cast<double>(width()), lineHeight};
}

std::optional<std::size_t> BarList::rowAt(QPointF position) const {
    for (std::size_t at = 0; at < linesShown(); ++at) {
        if (line(at).contains(position)) return rows()[at];
    }
    return std::nullopt;
}

QString BarList::tooltipOf(std::size_t row) const {
    return rowTooltip(table(), row, {"category", "detail", "time_ps", "share_pct"});
}

void BarList::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t at = 0; at < linesShown(); ++at) paintLine(painter, rows()[at], line(at));
}

void BarList::paintLine(QPainter& painter, std::size_t row, const QRectF& area) const {
    painter.setPen(Qt::NoPen);
    if (row == hovered() || isFocused(row)) {
        painter.setBrush(isFocused(row) ? theme().selection : theme().hover);
        painter.drawRoundedRect(area, 5, 5);
    }
    const QFontMetrics metrics = fontMetrics();
    QRectF text(area.left() + 8, area.center().y() - ((metrics.height() + 8) / 2.0), area.width() - 16,
                metrics.height());
    QRectF bar(text.left(), text.bottom() + 3, text.width(), 5);
    painter.setBrush(theme().grid);
    painter.drawRoundedRect(bar, 2.5, 2.5);
    bar.setWidth(std::max(
        2.0, bar.width() * number(row, "time_ps") / std::max(1.0, number(rows().front(), "time_ps"))));
    const std::optional<Kind> kind = kindNamed(textAt(row, "kind"));
    painter.setBrush(kind ? theme().colorOf(*kind) : mix(theme().muted, theme().accent, 0.25));
    painter.drawRoundedRect(bar, 2.5, 2.5);

    painter.setPen(theme().muted);
    painter.drawText(text, Qt::AlignRight, formatted(row, "share_pct", Unit::Percent));
    text.setRight(text.right() - metrics.horizontalAdvance("<0.01%") - 6);
    painter.setPen(theme().text);
    painter.drawText(text, Qt::AlignRight, formatted(row, "time_ps", Unit::Time));
    text.setRight(text.right() - metrics.horizontalAdvance("88.8 ms") - 10);
    const Cell& which = table().cell(row, "detail");
    // What tells an op from its others of its name matters more than the middle of its name.
    const double reserved =
        isKnown(which)
            ? std::min(0.42 * text.width(), metrics.horizontalAdvance(labelText(localValue(which))) + 10.0)
            : 0;
    const QString name =
        elidedName(labelText(localCell(table(), row, "name")), metrics, qRound(text.width() - reserved));
    painter.drawText(text, Qt::AlignLeft | Qt::TextSingleLine, name);

    text.setLeft(text.left() + metrics.horizontalAdvance(name) + 8);
    if (!isKnown(which) && text.width() < 48) return;
    const QString detail = labelText(isKnown(which) ? localValue(which) : textAt(row, "category"));
    if (detail == name || (!table().rows[row].label.empty() && (!isKnown(which) || detail.contains('['))))
        return;
    painter.setPen(theme().muted);
    painter.drawText(text, Qt::AlignLeft | Qt::TextSingleLine,
                     metrics.elidedText(detail, detail.contains('/') ? Qt::ElideLeft : Qt::ElideRight,
                                        qRound(text.width())));
}

}  // namespace ridgeline
