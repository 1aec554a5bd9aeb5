#pragma once

#include <QTabBar>

namespace ridgeline {

/// A tab with a tooltip has nothing to show: it is dimmed, and the tooltip says why.
class Tabs : public QTabBar {
public:
    explicit Tabs(const QString& name);

    /// An empty reason lights the tab again.
    void setDimmed(int index, const QString& reason);
    bool isDimmed(int index) const { return !tabToolTip(index).isEmpty(); }
    /// To the next or the previous tab, round the end.
    void turn(int step) { setCurrentIndex((currentIndex() + step + count()) % count()); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

}  // namespace ridgeline
