#pragma once

#include <QScrollArea>

namespace ridgeline {

/// The places, each with its question. On a short screen it scrolls, rather than forcing the window taller.
class Sidebar : public QScrollArea {
    Q_OBJECT

public:
    /// Each action's status tip is its question. One with a What's This text is dimmed, and says that on
    /// hover.
    explicit Sidebar(const QList<QAction*>& places);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QList<QWidget*> buttons_;
};

}  // namespace ridgeline
