#include "widgets/common/TabOrder.h"

#include <QLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QSplitter>

namespace ridgeline {
namespace {

void collect(QWidget& widget, QWidgetList& stops);

void collect(const QLayout& layout, QWidgetList& stops) {
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem* item = layout.itemAt(index);
        if (item->widget() != nullptr) collect(*item->widget(), stops);
        if (item->layout() != nullptr) collect(*item->layout(), stops);
    }
}

void collect(QWidget& widget, QWidgetList& stops) {
    if (!widget.isVisible() || !widget.isEnabled()) return;
    if (const auto* area = qobject_cast<QScrollArea*>(&widget)) {
        collect(*area->widget(), stops);
        if (!area->verticalScrollBar()->isVisible()) return;
    }
    if (const auto* splitter = qobject_cast<QSplitter*>(&widget)) {
        for (int index = 0; index < splitter->count(); ++index) collect(*splitter->widget(index), stops);
    }
    if ((widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr) stops << &widget;
    if (widget.layout() != nullptr) collect(*widget.layout(), stops);
}

}  // namespace

bool focusAsLaidOut(QWidget& root, bool forwards) {
    QWidgetList stops;
    collect(root, stops);
    const qsizetype current = stops.indexOf(root.focusWidget());
    if (current < 0) return false;
    stops[(current + (forwards ? 1 : stops.size() - 1)) % stops.size()]->setFocus(
        forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

}  // namespace ridgeline
