#include "widgets/pages/HostPage.h"

#include <QScrollArea>

#include "model/views/Views.h"

namespace ridgeline {

HostPage::HostPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
    measure_->setObjectName("flameMeasure");
    measure_->setAccessibleName(tr("What the widths show"));
    measure_->addItems({tr("Width: host time"), tr("Width: device waited")});
    connect(measure_, &QComboBox::activated, this, [this] {
        isMeasureChosen_ = true;
        applyMeasure();
    });
    addControl(measure_);

    auto* shape = new QComboBox;
    shape->setObjectName("hostShape");
    shape->setAccessibleName(tr("How the functions are listed"));
    shape->addItems({tr("Flat"), tr("Top-down"), tr("Bottom-up")});
    connect(shape, &QComboBox::currentIndexChanged, this, [this](int index) {
        setOptions({.stacks = index == 1, .bottomUp = index == 2, .ownCode = options().ownCode});
    });
    addControl(shape);

    auto* scroll = new QScrollArea;
    scroll->setWidget(flames_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    flames_->setAutoFillBackground(false);
    scroll->viewport()->setAutoFillBackground(false);
    setContent(makeSplit(makeCard(scroll, 8), makeCard(rows_), 50));
    rows_->setDispensableColumns("activity device_idle_ps total_ps total_waited_ps");
    flames_->inspectOnClick();
}

void HostPage::applyMeasure() {
    flames_->setMeasure(measure_->currentIndex() == 0 ? "total_ps" : "total_waited_ps");
}

void HostPage::present() {
    const Table& result = *table();
    // A tree of calls opens along the paths that hold much.
    std::vector<bool> open;
    const std::size_t column = result.columnIndex(result.rankedBy);
    for (std::size_t row = 0; options().stacks && row < result.rows.size(); ++row)
        open.push_back(numberIn(result.rows[row].cells[column]) >
                       numberIn(result.rows[0].cells[column]).value_or(0) / 3);
    rows_->setTable(table(), open);

    const std::tuple wanted(state().selection(), state().isPerStep(), options().ownCode);
    if (std::exchange(drawn_, wanted) == wanted) return;
    if (!isMeasureChosen_) measure_->setCurrentIndex(result.rankedBy.ends_with("waited_ps") ? 1 : 0);
    state().analyze(
        flamesJob_, {.stacks = true, .ownCode = options().ownCode},
        [](const Query& query) { return viewNamed("host").run(query); },
        [this](Table calls) {
            flames_->setTable(freedOffUiThread(std::make_shared<Table>(std::move(calls))), {});
            applyMeasure();
        });
}

}  // namespace ridgeline
