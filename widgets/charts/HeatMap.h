#pragma once

#include <QStringList>

#include "widgets/charts/RowChart.h"

namespace ridgeline {

/// One column of a table as shades, with devices or hosts down and steps or iterations across.
class HeatMap : public RowChart {
    Q_OBJECT

public:
    /// `across` is the key of a column of whole numbers.
    HeatMap(CaptureState& state, std::string_view across);

    /// Of the rows that `accepts`, or all.
    void setValues(std::shared_ptr<const Table> table, std::string_view key,
                   const std::function<bool(std::size_t)>& accepts = {});
    std::optional<std::size_t> rowAt(QPointF position) const override;
    QSize minimumSizeHint() const override { return {240, 120}; }
    QSize sizeHint() const override {
        return {600, 62 + std::min(600, 40 * static_cast<int>(devices_.size()))};
    }
    QRectF cellOf(std::size_t device, std::size_t column) const;

protected:
    QString tooltipOf(std::size_t row) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool isOfHosts() const { return !table().hasColumn("device"); }
    QRectF gridArea() const;
    /// Where cells are too small to see, blocks of this many are drawn as their largest.
    QSize blockSize() const;
    std::optional<std::size_t> largestInBlock(std::size_t device, std::size_t column) const;
    QColor shadeOf(double value) const;
    bool isSelected(std::size_t column) const;
    void paintCell(QPainter& painter, std::size_t row, const QRectF& cell) const;
    void paintLabels(QPainter& painter) const;
    void paintScale(QPainter& painter) const;

    std::string_view across_;
    std::string_view key_;
    QStringList devices_;
    std::vector<std::int64_t> numbers_;
    struct Value {
        std::size_t row = 0;
        double amount = 0;
    };
    std::vector<std::optional<Value>> cells_;  ///< for each device and number
    int labelWidth_ = 0;
    double low_ = 0;
    double high_ = 0;
};

}  // namespace ridgeline
