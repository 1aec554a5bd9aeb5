#pragma once

#include <QWidget>

#include <memory>
#include <optional>
#include <vector>

#include "widgets/common/CaptureState.h"
#include "widgets/common/Strings.h"
#include "widgets/export/Chart.h"

namespace ridgeline {

/// A chart in which each mark is a row of a Table: hover, tooltip, click, keys and context menu, in one
/// place.
class RowChart : public QWidget, public Chart {
    Q_OBJECT

public:
    explicit RowChart(CaptureState& state, const QString& name = {});

    /// Charts the rows whose section is `section`, or all rows.
    virtual void setTable(std::shared_ptr<const Table> table, std::string_view section);

    virtual std::optional<std::size_t> rowAt(QPointF position) const = 0;

    /// A click then shows the mark in the inspector, and a double click on the timeline.
    void inspectOnClick();

    void paintPicture(QPainter& painter, QSize size) override;

signals:
    void clicked(const ridgeline::Subject& subject);

protected:
    virtual QString tooltipOf(std::size_t row) const = 0;

    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    CaptureState& state() const { return state_; }
    const Table& table() const { return *table_; }
    const std::vector<std::size_t>& rows() const { return rows_; }
    std::optional<std::size_t> hovered() const { return hovered_; }
    double number(std::size_t row, std::string_view key) const {
        return numberIn(table_->cell(row, key)).value_or(0);
    }
    std::string_view textAt(std::size_t row, std::string_view key) const {
        return textIn(table_->cell(row, key));
    }
    QString formatted(std::size_t row, std::string_view key, Unit unit) const {
        return cellText(table_->cell(row, key), unit);
    }
    bool flag(std::size_t row, std::string_view key) const { return table_->cell(row, key) == Cell(true); }
    bool isFocused(std::size_t row) const {
        return table_->rows[row].subject.type != Subject::Type::None &&
               table_->rows[row].subject == state_.focus().subject;
    }

private:
    void setHovered(std::optional<std::size_t> row);

    CaptureState& state_;
    std::shared_ptr<const Table> table_;
    std::vector<std::size_t> rows_;
    std::optional<std::size_t> hovered_;
    bool inspects_ = false;
};

}  // namespace ridgeline
