#include "widgets/common/TabOrder.h"

#include <QLayout>
#include <QScrollArea>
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
    if (!widget.isVisible()) return;
    if (const auto* area = qobject_cast<QScrollArea*>(&widget)) collect(*area->widget(), stops);
    if (const auto* splitter = qobject_cast<QSplitter*>(&widget)) {
        for (int index = 0; index < splitter->count(); ++index) collect(*splitter->widget(index), stops);
    }
    if ((widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr) stops << &widget;
    if (widget.layout() != nullptr) collect(*widget.layout(), stops);
}

}  // namespace

void chainAsLaidOut(QWidget& root) {
    QWidgetList stops;
    collect(root, stops);
    for (qsizetype index = 1; index < stops.size(); ++index)
        QWidget::setTabOrder(stops[index - 1], stops[index]);
}

}  // namespace ridgeline
