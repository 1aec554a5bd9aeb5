#include "widgets/charts/BudgetBars.h"

#include <QPainter>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

void BudgetBars::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    RowChart::setTable(std::move(table), section);
    updateGeometry();
}

double BudgetBars::timeOf(std::size_t first, std::size_t last) const {
    double time = 0;
    for (std::size_t row = first; row < last; ++row) time += number(row, "time_ps");
    return time;
}

QColor BudgetBars::colorOf(std::size_t row) const {
    return theme().colorOf(partNamed(table().rows[row].subject.name).value_or(Part::Other));
}

QRectF BudgetBars::boxOf(std::size_t row) const {
    const double scale = (width() - 104) / std::max({1.0, timeOf(0, parts()), timeOf(parts(), 2 * parts())});
    const bool isOfB = row >= parts();
    return {28 + (scale * timeOf(isOfB ? parts() : 0, row)), isOfB ? 36.0 : 2.0,
            scale * number(row, "time_ps"), 28};
}

QRectF BudgetBars::lineOf(std::size_t part) const {
    const double line = fontMetrics().height() + 7;
    return {8, 68 + (line * static_cast<double>(part + 1)), width() - 16.0, line};
}

std::optional<std::size_t> BudgetBars::rowAt(QPointF position) const {
    const auto found = std::ranges::find_if(rows(), [&](std::size_t row) {
        return boxOf(row).contains(position) || (row >= parts() && lineOf(row - parts()).contains(position));
    });
    return found == rows().end() ? std::nullopt : std::optional(*found);
}

QString BudgetBars::tooltipOf(std::size_t row) const {
    return rowTooltip(table(), row, {"section", "time_ps", "share_pct"});
}

void BudgetBars::paintParts(QPainter& painter) const {
    const double pitch = std::clamp((width() - 140) / 3.0, 58.0, 74.0);
    const auto drawColumns = [&](const QRectF& line, const QStringList& texts) {
        for (int column = 0; column < 3; ++column)
            painter.drawText(line.adjusted(0, 0, -pitch * (2 - column), 0), Qt::AlignVCenter | Qt::AlignRight,
                             texts[column]);
    };
    painter.setPen(theme().muted);
    drawColumns(lineOf(0).translated(0, -lineOf(0).height()), {"A", "B", tr("Change")});
    for (std::size_t part = 0; part < parts(); ++part) {
        const QRectF line = lineOf(part);
        painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), theme().grid);
        painter.fillRect(QRectF(line.left(), line.center().y() - 5, 10, 10), colorOf(part));
        painter.setPen(theme().text);
        painter.drawText(line.adjusted(18, 0, 0, 0), Qt::AlignVCenter,
                         fontMetrics().elidedText(titleText(textAt(part, "name")), Qt::ElideRight,
                                                  qRound(line.width() - 18 - (3 * pitch))));
        drawColumns(
            line, {formatted(part, "time_ps", Unit::Time), formatted(parts() + part, "time_ps", Unit::Time),
                   cellText(number(parts() + part, "time_ps") - number(part, "time_ps"), Unit::TimeChange)});
    }
}

void BudgetBars::paintEvent(QPaintEvent* /*event*/) {
    if (rows().empty()) return;
    QPainter painter(this);
    for (const std::size_t row : rows())
        painter.fillRect(boxOf(row), row == hovered() ? mix(colorOf(row), theme().text, 0.2) : colorOf(row));
    paintParts(painter);
    painter.setFont(scaledFont(1, QFont::DemiBold));
    for (const std::size_t first : {std::size_t{0}, parts()}) {
        const QRectF last = boxOf(first + parts() - 1);
        painter.drawText(QRectF(8, last.top(), 20, last.height()), Qt::AlignVCenter, first == 0 ? "A" : "B");
        painter.drawText(QRectF(last.right() + 8, last.top(), 80, last.height()), Qt::AlignVCenter,
                         cellText(timeOf(first, first + parts()), Unit::Time));
    }
}

}  // namespace ridgeline
