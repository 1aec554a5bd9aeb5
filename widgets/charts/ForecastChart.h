#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// One step's lanes as measured and, under them on the same scale, as predicted. The wheel zooms.
class ForecastChart : public RowChart {
    Q_OBJECT

public:
    using RowChart::RowChart;

    void setTable(std::shared_ptr<const Table> table, std::string_view section) override;
    std::optional<std::size_t> rowAt(QPointF position) const override;
    QSize minimumSizeHint() const override { return {300, 150}; }
    Legend legend() const override;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Box {
        double start = 0;
        double end = 0;
        int lane = 0;
        bool isPredicted = false;
    };

    QRectF half(bool isPredicted) const;
    double xOf(double time) const;
    QRectF rectOf(const Box& box) const;
    QColor colorOf(std::size_t row) const;
    void paintHalf(QPainter& painter, bool isPredicted) const;

    std::vector<Box> boxes_;
    QStringList lanes_;
    double length_ = 1;
    // The part of it in view, as fractions.
    double from_ = 0;
    double to_ = 1;
};

}  // namespace ridgeline
