#include "widgets/panels/FigureCards.h"

#include <QGridLayout>
#include <QPushButton>

#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

class CardButton : public QPushButton {
public:
    QSize sizeHint() const override { return layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

}  // namespace

FigureCards::FigureCards() : grid_(makeLayout<QGridLayout>(this, {}, 8)) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(1);  // the cards are not to widen the window
}

void FigureCards::clear() {
    clearLayout(grid_);
    cards_.clear();
}

void FigureCards::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void FigureCards::arrange() {
    const auto count = static_cast<int>(cards_.size());
    if (count == 0) return;
    // A long name may be cut, but not a number or its unit.
    constexpr int kMostForACard = 200;
    int widest = 100;
    for (const QWidget* card : cards_)
        widest = std::max(widest, std::min(card->sizeHint().width(), kMostForACard));
    const int most = std::max(1, (width() + 8) / (widest + 8));
    const int rows = (count + most - 1) / most;
    const int columns = (count + rows - 1) / rows;
    for (int index = 0; index < count; ++index) {
        grid_->removeWidget(cards_[index]);
        grid_->addWidget(cards_[index], index / columns, index % columns);
    }
    for (int column = 0; column < grid_->columnCount(); ++column)
        grid_->setColumnStretch(column, column < columns ? 1 : 0);
}

void FigureCards::addCard(const Figure& figure, const QString& detail, const Follow& follow) {
    QLabel* title = makeAside(titleText(figure.title));
    QLabel* value =
        makeElidedHeading(1.7, Qt::ElideRight,
                          labelText(figure.isLeast ? figure.text() : localValue(figure.value, figure.unit)));
    QWidget* card = nullptr;
    if (follow) {
        auto* button = new CardButton;
        button->setObjectName("card");
        button->setAutoDefault(true);  // lets Enter press it
        button->setFocusPolicy(Qt::TabFocus);
        button->setCursor(Qt::PointingHandCursor);
        connect(button, &QPushButton::clicked, this, follow);
        card = button;
    } else {
        card = makeFrame("card");
    }
    card->setAccessibleName(title->text() + ' ' + value->text());
    card->setToolTip(tooltipHtml(titleText(figure.meaning.empty() ? figure.title : figure.meaning)));
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    makeLayout<QVBoxLayout>(card, {12, 8, 6, 8}, 0, {title, value, makeCaption(detail)});
    cards_ << card;
    arrange();
}

void FigureCards::add(const Table& table, std::string_view key, const QString& detail, const Follow& follow) {
    addCard(*std::ranges::find(table.figures, key, &Figure::key), detail, follow);
}

void FigureCards::addIfKnown(const Table& table, std::string_view key, const QString& detail,
                             const Follow& follow) {
    if (isKnown(table.figure(key))) add(table, key, detail, follow);
}

void FigureCards::addUtilisation(const Table& table, bool isOfFlops, const Follow& follow) {
    const Figure& figure = *std::ranges::find(
        table.figures, isOfFlops ? "flops_utilisation_pct" : "hbm_utilisation_pct", &Figure::key);
    const Cell& coverage = table.figure(isOfFlops ? "cost_coverage_pct" : "bytes_coverage_pct");
    if (!isKnown(figure.value)) return addCard(figure, tr("costs or chip unknown"), follow);
    addCard(figure,
            figure.isLeast ? tr("%1 of ops known").arg(cellText(coverage, Unit::Percent)) : tr("of the peak"),
            follow);
}

}  // namespace ridgeline
