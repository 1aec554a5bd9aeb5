#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// A ranking: name, time and share over a bar, for as many rows as fit.
class BarList : public RowChart {
    Q_OBJECT

public:
    using RowChart::RowChart;

    std::optional<std::size_t> rowAt(QPointF position) const override;
    QSize minimumSizeHint() const override { return {220, 108}; }
    Legend legend() const override;
    QRectF line(std::size_t position) const;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    double tightestLine() const;
    std::size_t linesShown() const;
    void paintLine(QPainter& painter, std::size_t row, const QRectF& area) const;
};

}  // namespace ridgeline
