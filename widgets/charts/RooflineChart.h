#pragma once

#include <QWidget>

#include <memory>
#include <optional>

#include "widgets/charts/RooflinePoints.h"
#include "widgets/common/CaptureState.h"
#include "widgets/export/Chart.h"

class QCustomPlot;

namespace ridgeline {

/// A roofline table on log-log axes. The wheel zooms and a drag pans.
class RooflineChart : public QWidget, public Chart {
    Q_OBJECT

public:
    explicit RooflineChart(CaptureState& state);

    void setTable(std::shared_ptr<const Table> table);
    /// With points that were picked out of it beforehand, which for a long table takes time.
    void setTable(std::shared_ptr<const Table> table, RooflinePoints points);
    void resetZoom();

    /// Rows with no FLOPs or no bytes have no place on log axes.
    std::size_t pointCount() const;
    std::optional<QColor> colorOf(std::size_t row) const;
    std::optional<QPointF> positionOf(std::size_t row) const;

    void paintPicture(QPainter& painter, QSize size) override;

signals:
    /// By a double click on a point that is of no one trace.
    void activated(const ridgeline::Subject& subject);
    /// By a click on such a point.
    void picked(const ridgeline::Subject& subject);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Marks;

    void applyColors();
    void hover(std::optional<std::size_t> row, QPoint globalPosition);

    CaptureState& state_;
    QCustomPlot* plot_;
    Marks* marks_ = nullptr;
    QPointF pressedAt_;
};

}  // namespace ridgeline
