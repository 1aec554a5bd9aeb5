#include "widgets/common/Tabs.h"

#include <QPainter>
#include <QWheelEvent>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

Tabs::Tabs(const QString& name) {
    setAccessibleName(name);
    setDrawBase(false);
    setExpanding(false);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

void Tabs::setDimmed(int index, const QString& reason) {
    setTabToolTip(index, reason.isEmpty() ? QString() : tooltipHtml(reason));
    setTabWhatsThis(index, reason);
    update();
}

// A style sheet cannot colour one tab.
void Tabs::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (int index = 0; index < count(); ++index) {
        const QRect tab = tabRect(index);
        const bool isCurrent = index == currentIndex();
        if (isCurrent && hasFocus()) painter.fillRect(tab, theme().selection);
        if (isCurrent)
            painter.fillRect(tab.left() + 6, tab.bottom() - 1, tab.width() - 12, 2, theme().accent);
        painter.setPen(isCurrent ? theme().accent : (isDimmed(index) ? theme().faint : theme().text));
        painter.drawText(tab, Qt::AlignCenter, tabText(index));
    }
}

// Scrolling past them would fill the history.
void Tabs::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

}  // namespace ridgeline
