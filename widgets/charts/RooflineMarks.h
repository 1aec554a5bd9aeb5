#pragma once

#include <QCoreApplication>
#include <QTransform>

#include "widgets/charts/RooflinePoints.h"
#include "widgets/common/CaptureState.h"

class QPainter;

namespace ridgeline {

/// Draws a roofline's roofs, points, names and legend.
class RooflineMarks {
    Q_DECLARE_TR_FUNCTIONS(RooflineMarks)

public:
    static constexpr int kLegendWidth = 190;

    explicit RooflineMarks(const CaptureState& state) : state_(state) {}

    /// Points keep their logarithms, which spares a crowd two of them each.
    void setAxes(QRect area, const QTransform& logarithmsToPixels);
    QPointF toPixel(QPointF point) const;
    const RooflinePoints::Point* pointOf(std::size_t row) const;
    std::optional<std::size_t> rowAt(QPointF pixel) const;
    void draw(QPainter& painter) const;

    std::shared_ptr<const Table> table;
    RooflinePoints data;
    std::optional<std::size_t> hovered;

private:
    QPointF clearestPlace(const QLineF& roof) const;
    bool isInFocus(const RooflinePoints::Point& point) const;
    void drawRoof(QPainter& painter, const RooflinePoints::Roof& roof, std::vector<QRectF>& taken) const;
    QRectF drawPrecisionRoof(QPainter& painter, double peak, const QString& precision,
                             const QRectF& taken) const;
    void drawPoints(QPainter& painter) const;
    void drawNames(QPainter& painter, std::vector<QRectF>& taken) const;
    void drawMove(QPainter& painter, const RooflinePoints::Point& point) const;
    void drawLegend(QPainter& painter) const;

    const CaptureState& state_;
    QRect area_;
    QTransform toPixels_;
};

}  // namespace ridgeline
