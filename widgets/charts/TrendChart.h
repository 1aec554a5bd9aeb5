#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// A bar for each run of a series, with a mark where a change begins.
class TrendChart : public RowChart {
    Q_OBJECT

public:
    explicit TrendChart(CaptureState& state) : RowChart(state) {}

    /// For "step_ps", a bar has the parts of the mean step, and a line the median.
    void setFigure(std::shared_ptr<const Table> table, std::string_view key);
    std::optional<std::size_t> rowAt(QPointF position) const override;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF plotArea() const { return QRectF(rect()).adjusted(74, 48, -12, -26); }
    QRectF columnOf(std::size_t row) const;
    void paintBar(QPainter& painter, std::size_t row) const;
    void paintAxes(QPainter& painter) const;

    std::string_view key_;
    double highest_ = 1;
};

}  // namespace ridgeline
