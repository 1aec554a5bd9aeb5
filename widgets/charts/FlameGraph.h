#pragma once

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// A tree of calls: a row per depth, each box as wide as its time or bytes. A double click makes a call the
/// root, and one on the root shows all again.
class FlameGraph : public RowChart {
    Q_OBJECT

public:
    explicit FlameGraph(CaptureState& state) : RowChart(state, tr("Flame graph of the host")) {}

    void setTable(std::shared_ptr<const Table> table, std::string_view section) override;
    /// The column that widths go by.
    void setMeasure(std::string_view key);
    std::optional<std::size_t> rowAt(QPointF position) const override;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Box {
        std::size_t row = 0;
        double left = 0;  ///< this and the width are fractions of the chart's
        double width = 0;
        std::uint32_t level = 0;
    };

    void layOut();
    QRectF rectOf(const Box& box) const;
    int rowHeight() const { return fontMetrics().height() + 2; }

    std::string_view measure_ = "total_ps";
    std::optional<std::size_t> root_;
    std::vector<Box> boxes_;
};

}  // namespace ridgeline
