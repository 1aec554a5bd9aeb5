#include "widgets/timeline/Ruler.h"

#include <QObject>

#include <algorithm>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr int kLabelIndent = 5;

Picoseconds labelledStep(const Viewport& viewport, const QFontMetrics& metrics) {
    // Deep in a capture the labels are long, and need the ticks further apart.
    const QString longest = toQString(formatTimestamp(viewport.visible().end, viewport.tickStep(80)));
    return viewport.tickStep(std::max(80, metrics.horizontalAdvance(longest) + 20));
}

/// Half of a label would read as another time.
void eraseLabelsUnder(QPainter& painter, const Viewport& viewport, const QRectF& badge) {
    const QFontMetrics metrics(scaledFont(0.86));
    const Picoseconds step = labelledStep(viewport, metrics);
    for (const Picoseconds tick : viewport.ticks(step)) {
        const QRectF label(viewport.xOf(tick) + 2, badge.top(),
                           metrics.horizontalAdvance(toQString(formatTimestamp(tick, step))) + kLabelIndent,
                           badge.height());
        if (label.intersects(badge)) painter.fillRect(label, theme().surface);
    }
}

}  // namespace

std::vector<Picoseconds> paintRuler(QPainter& painter, const Viewport& viewport, const QRect& area) {
    painter.fillRect(area, theme().surface);
    painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme().border);
    painter.setFont(scaledFont(0.86));
    painter.setPen(theme().muted);
    painter.drawText(area.adjusted(10, 0, 0, 0), Qt::AlignVCenter,
                     QObject::tr("%1 in view").arg(timeText(viewport.visible().duration())));

    const Picoseconds step = labelledStep(viewport, painter.fontMetrics());
    const std::vector<Picoseconds> ticks = viewport.ticks(step);
    for (const Picoseconds tick : ticks) {
        const int x = static_cast<int>(viewport.xOf(tick));
        const QString label = toQString(formatTimestamp(tick, step));
        painter.fillRect(x, area.top() + 6, 1, area.height() - 6, theme().border);
        if (x + kLabelIndent + painter.fontMetrics().horizontalAdvance(label) > area.right()) continue;
        painter.drawText(QRect(x + kLabelIndent, area.top(), area.width(), area.height()), Qt::AlignVCenter,
                         label);
    }
    return ticks;
}

void paintSpan(QPainter& painter, const Viewport& viewport, TimeRange range, const QRect& ruler, int bottom,
               const QColor& color, const QString& text) {
    if (!viewport.visible().touches(range)) return;
    const double edge = viewport.left() + viewport.width();
    const double left = std::max(viewport.xOf(range.start), viewport.left() - 2);
    const double right = std::min(viewport.xOf(range.end), edge + 2);
    painter.setFont(scaledFont(0.86, QFont::DemiBold));
    const QString length = text.isEmpty() ? timeText(range.duration())
                                          : painter.fontMetrics().elidedText(text, Qt::ElideRight, 260);
    const double width = painter.fontMetrics().horizontalAdvance(length) + 14;
    const QRectF label(std::max(viewport.left(), std::min((left + right - width) / 2, edge - width)),
                       ruler.top() + 3, width, ruler.height() - 6);
    eraseLabelsUnder(painter, viewport, label);

    painter.fillRect(QRectF(left, ruler.top(), right - left, bottom - ruler.top()), withAlpha(color, 28));
    for (const double x : {left, right})
        painter.fillRect(qRound(x), ruler.top(), 1, bottom - ruler.top(), color);

    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(label, 4, 4);
    painter.setPen(textColorOn(color));
    painter.drawText(label, Qt::AlignCenter, length);
}

}  // namespace ridgeline
