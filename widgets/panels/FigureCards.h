#pragma once

#include <QWidget>

#include <functional>

#include "model/table/Table.h"

class QGridLayout;

namespace ridgeline {

/// A table's figures in large type, in as many rows as the width needs.
class FigureCards : public QWidget {
    Q_OBJECT

public:
    /// What a click on a card does. Without one, it is no button.
    using Follow = std::function<void()>;

    FigureCards();

    void clear();
    /// `detail` goes under the number.
    void add(const Table& table, std::string_view key, const QString& detail, const Follow& follow = {});
    void addIfKnown(const Table& table, std::string_view key, const QString& detail,
                    const Follow& follow = {});
    /// Of FLOPs or of HBM, with the share of the work that it covers.
    void addUtilisation(const Table& table, bool isOfFlops, const Follow& follow = {});

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void addCard(const Figure& figure, const QString& detail, const Follow& follow);
    void arrange();

    QGridLayout* grid_;
    QWidgetList cards_;
};

}  // namespace ridgeline
