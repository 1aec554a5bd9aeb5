#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// The budget as a ring, over or beside a legend of times and shares.
class PieChart : public RowChart {
    Q_OBJECT

public:
    explicit PieChart(CaptureState& state) : RowChart(state, tr("Device time by part")) {}

    std::optional<std::size_t> rowAt(QPointF position) const override;
    QSize minimumSizeHint() const override { return {250, 140}; }

    QRectF ring() const;
    QRectF legendLine(std::size_t position) const;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool isWide() const { return width() > 3 * height() / 2; }
    double lineHeight() const;
    double legendHeight() const;
    QColor colorOf(std::size_t row) const;
    void paintCentre(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
};

}  // namespace ridgeline
