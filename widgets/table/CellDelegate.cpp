#include "widgets/table/CellDelegate.h"

#include <QPainter>
#include <QTextLayout>

#include <algorithm>

#include "model/metrics/RoofFit.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/table/TableModel.h"

namespace ridgeline {
namespace {

constexpr int kCellPadding = 8;
constexpr int kSwatchWidth = 15;
constexpr int kBarWidth = 48;

int percentWidth(const QFontMetrics& metrics) {
    return metrics.horizontalAdvance("<0.01%") + 9;
}

void paintBar(QPainter& painter, QRectF track, double percent, const QVariant& color) {
    painter.setBrush(mix(theme().grid, theme().border, 0.5));
    painter.drawRoundedRect(track, 2.5, 2.5);
    track.setWidth(track.width() * std::clamp(percent / 100, 0.0, 1.0));
    painter.setBrush(percent > kOverRoofPercent ? theme().warning
                                                : mix(theme().accent, theme().surface, 0.2));
    if (color.isValid()) painter.setBrush(color.value<QColor>());
    painter.drawRoundedRect(track, 2.5, 2.5);
}

int changeWidth(const QFontMetrics& metrics) {
    return metrics.horizontalAdvance("+88.8 ms") + 6;
}

/// From the middle of the track: to the right if slower, to the left if faster.
void paintChange(QPainter& painter, const QRectF& track, double fraction, bool isNoise) {
    painter.fillRect(QRectF(track.center().x() - 0.5, track.top() - 3, 1, track.height() + 6),
                     theme().border);
    const QColor color = fraction > 0 ? theme().slower : theme().faster;
    painter.fillRect(
        QRectF(track.center().x(), track.top(), fraction * track.width() / 2, track.height()).normalized(),
        isNoise ? mix(color, theme().surface, 0.6) : color);
}

/// Shaping is most of what a table's paint costs, so a text that fits is shaped only once.
void paintCellText(QPainter& painter, const QRectF& area, const QString& text, bool isRightAligned) {
    QTextLayout layout(text, painter.font(), painter.device());
    layout.setCacheEnabled(true);
    layout.beginLayout();
    QTextLine line = layout.createLine();
    if (!line.isValid()) return;
    line.setNumColumns(static_cast<int>(text.size()));
    layout.endLayout();
    const double spare = area.width() - line.naturalTextWidth();
    // Columns are sized from a sample, so a number may be a little wider. Cut, it would be no number.
    if (spare > (isRightAligned ? -2 * kCellPadding : -0.5) && line.textLength() == text.size()) {
        line.draw(&painter,
                  {area.left() + (isRightAligned ? spare : 0), area.center().y() - (line.height() / 2)});
        return;
    }
    painter.drawText(area,
                     static_cast<int>(Qt::AlignVCenter | (isRightAligned ? Qt::AlignRight : Qt::AlignLeft)) |
                         Qt::TextSingleLine,
                     elidedName(text, painter.fontMetrics(), qRound(area.width())));
}

}  // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    QRectF area = QRectF(option.rect).adjusted(kCellPadding, 0, -kCellPadding, 0);
    const double middle = area.center().y();
    if (const QVariant swatch = index.data(TableModel::kSwatchRole); swatch.isValid()) {
        painter->setBrush(swatch.value<QColor>());
        painter->drawRoundedRect(QRectF(area.left(), middle - 4.5, 9, 9), 2, 2);
        area.setLeft(area.left() + kSwatchWidth);
    }
    const double barWidth = area.width() - percentWidth(option.fontMetrics);
    if (const QVariant percent = index.data(TableModel::kPercentRole); percent.isValid() && barWidth > 12) {
        paintBar(*painter, {area.left(), middle - 2.5, barWidth, 5}, percent.toDouble(),
                 index.data(TableModel::kBarColorRole));
    }
    if (const QVariant change = index.data(TableModel::kChangeRole);
        change.isValid() && area.width() > changeWidth(option.fontMetrics)) {
        paintChange(*painter, {area.left(), middle - 4, area.width() - changeWidth(option.fontMetrics), 8},
                    change.toDouble(), index.data(TableModel::kIsBlankRole).toBool());
    }
    painter->setPen(index.data(TableModel::kIsBlankRole).toBool() ? theme().faint : theme().text);
    const bool isRightAligned = (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
    paintCellText(*painter, area, index.data().toString(), isRightAligned);
    painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    int width = option.fontMetrics.horizontalAdvance(index.data().toString()) + 2;
    if (index.data(TableModel::kPercentRole).isValid()) width = kBarWidth + percentWidth(option.fontMetrics);
    if (index.data(TableModel::kChangeRole).isValid())
        width = (2 * kBarWidth) + changeWidth(option.fontMetrics);
    if (index.data(TableModel::kSwatchRole).isValid()) width += kSwatchWidth;
    return {width + (2 * kCellPadding), option.fontMetrics.height() + 10};
}

}  // namespace ridgeline
