#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// The mean steps of runs A and B as stacked bars on one scale, over each part's two times.
class BudgetBars : public RowChart {
    Q_OBJECT

public:
    explicit BudgetBars(CaptureState& state) : RowChart(state, tr("A step of A and of B")) {}

    std::optional<std::size_t> rowAt(QPointF position) const override;
    void setTable(std::shared_ptr<const Table> table, std::string_view section) override;
    QSize minimumSizeHint() const override { return {300, qRound(lineOf(parts()).top())}; }
    /// The first half of the rows is A's.
    QRectF boxOf(std::size_t row) const;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::size_t parts() const { return rows().size() / 2; }
    double timeOf(std::size_t first, std::size_t last) const;
    QColor colorOf(std::size_t row) const;
    QRectF lineOf(std::size_t part) const;
    void paintParts(QPainter& painter) const;
};

}  // namespace ridgeline
