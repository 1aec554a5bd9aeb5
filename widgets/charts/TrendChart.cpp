#include "widgets/charts/TrendChart.h"

#include <QPainter>

#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr auto kStacked =
    std::to_array<std::pair<std::string_view, Part>>({{"compute_ps", Part::Compute},
                                                      {"communication_ps", Part::Communication},
                                                      {"data_movement_ps", Part::DataMovement},
                                                      {"other_ps", Part::Other},
                                                      {"idle_ps", Part::Idle}});

}  // namespace

void TrendChart::setFigure(std::shared_ptr<const Table> table, std::string_view key) {
    setTable(std::move(table), {});
    key_ = key;
    setAccessibleName(
        tr("%1, by run").arg(titleText(this->table().columns[this->table().columnIndex(key)].title)));
    highest_ = 0;
    for (const std::size_t row : rows()) {
        double stacked = 0;
        for (const auto& [part, ignored] : kStacked) stacked += key == "step_ps" ? number(row, part) : 0;
        highest_ = std::max({highest_, stacked, number(row, key)});
    }
}

QRectF TrendChart::columnOf(std::size_t row) const {
    const QRectF area = plotArea();
    const double pitch = area.width() / static_cast<double>(rows().size());
    return {area.left() + (pitch * static_cast<double>(row)), area.top(), pitch, area.height()};
}

std::optional<std::size_t> TrendChart::rowAt(QPointF position) const {
    const auto found =
        std::ranges::find_if(rows(), [&](std::size_t row) { return columnOf(row).contains(position); });
    return found == rows().end() ? std::nullopt : std::optional(*found);
}

QString TrendChart::tooltipOf(std::size_t row) const {
    return rowTooltip(table(), row,
                      {"step_ps", "change_pct", "compute_ps", "communication_ps", "idle_ps",
                       "flops_utilisation_pct", "peak_bytes"});
}

void TrendChart::paintBar(QPainter& painter, std::size_t row) const {
    const QRectF column = columnOf(row);
    const double width = std::min(column.width() * 0.75, 56.0);
    const double scale = column.height() / highest_;
    if (row == hovered()) painter.fillRect(column, theme().hover);
    QRectF bar(column.center().x() - (width / 2), column.bottom(), width, 0);
    const auto stack = [&](double amount, const QColor& color) {
        bar = QRectF(bar.left(), bar.top() - (amount * scale), width, amount * scale);
        painter.fillRect(bar, color);
    };
    if (key_ != "step_ps") return stack(number(row, key_), theme().accent);
    for (const auto& [key, part] : kStacked) stack(number(row, key), theme().colorOf(part));
    if (number(row, key_) > 0)
        painter.fillRect(
            QRectF(bar.left() - 2, column.bottom() - (number(row, key_) * scale) - 1, width + 4, 2),
            theme().text);
}

void TrendChart::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    const QFontMetrics metrics = painter.fontMetrics();
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = area.bottom() - (share * area.height());
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), theme().grid);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(0, y - 10, area.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                         cellText(share * highest_, table().columns[table().columnIndex(key_)].unit));
    }
    const auto every = static_cast<std::size_t>(std::ceil(120 / columnOf(0).width()));
    for (std::size_t row = every / 2; row < rows().size(); row += every) {
        QRectF label(0, area.bottom() + 4, (static_cast<double>(every) * columnOf(0).width()) - 10, 20);
        label.moveLeft(std::min(columnOf(row).center().x() - (label.width() / 2), width() - label.width()));
        painter.drawText(
            label, Qt::AlignHCenter,
            metrics.elidedText(labelText(textAt(row, "run")), Qt::ElideLeft, qRound(label.width())));
    }
    double x = area.left();
    for (const auto& [key, part] : std::span(kStacked).first(key_ == "step_ps" ? kStacked.size() : 0)) {
        painter.fillRect(QRectF(x, 9, 9, 9), theme().colorOf(part));
        painter.drawText(QPointF(x + 14, 18), partText(part));
        x += metrics.horizontalAdvance(partText(part)) + 30;
    }
    if (key_ != "step_ps") return;
    painter.fillRect(QRectF(x, 13, 10, 2), theme().text);
    painter.drawText(QPointF(x + 14, 18), tr("Median step"));
}

void TrendChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(scaledFont(0.92));
    if (rows().empty() || highest_ <= 0) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("This figure is not known for any run."));
        return;
    }
    paintAxes(painter);
    double reached = 0;
    for (const std::size_t row : rows()) {
        paintBar(painter, row);
        if (!isKnown(table().cell(row, "change_pct"))) continue;
        const QRectF column = columnOf(row);
        painter.setPen(
            QPen(number(row, "change_pct") > 0 ? theme().slower : theme().faster, 1.5, Qt::DashLine));
        painter.drawLine(QLineF(column.left(), column.top() - 20, column.left(), column.bottom()));
        const QString change = formatted(row, "change_pct", Unit::PercentChange);
        if (column.left() < reached) continue;
        painter.drawText(QPointF(column.left() + 5, column.top() - 8), change);
        reached = column.left() + painter.fontMetrics().horizontalAdvance(change) + 8;
    }
}

}  // namespace ridgeline
