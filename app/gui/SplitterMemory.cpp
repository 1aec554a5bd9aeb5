#include "app/gui/SplitterMemory.h"

#include <QSplitter>
#include <QTimer>

#include "app/gui/Settings.h"

namespace ridgeline {

void rememberSplitters(QWidget& widget, const QString& name) {
    constexpr int kAfterDragMs = 200;
    int number = 0;
    for (QSplitter* splitter : widget.findChildren<QSplitter*>()) {
        const QString key = QString("%1-%2").arg(name).arg(number++);
        splitter->restoreState(settings::splitterState(key));
        auto* afterDrag = new QTimer(splitter);
        afterDrag->setSingleShot(true);
        QObject::connect(splitter, &QSplitter::splitterMoved, afterDrag,
                         [afterDrag] { afterDrag->start(kAfterDragMs); });
        QObject::connect(afterDrag, &QTimer::timeout, splitter,
                         [splitter, key] { settings::setSplitterState(key, splitter->saveState()); });
    }
}

}  // namespace ridgeline
