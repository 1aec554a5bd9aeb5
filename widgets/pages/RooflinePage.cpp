#include "widgets/pages/RooflinePage.h"

#include "widgets/common/Strings.h"
#include "widgets/panels/HardwarePicker.h"

namespace ridgeline {

RooflinePage::RooflinePage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
    addControl(new HardwarePicker(state));
    addGroupingControl(tr("A point per %1"));
    QToolButton* reset = makeToolButton("fit", tr("Reset the zoom"));
    connect(reset, &QToolButton::clicked, chart_, &RooflineChart::resetZoom);
    addControl(reset);

    chartStack_->addWidget(chart_);
    chartStack_->addWidget(noPoints_);
    savings_->tableModel().swatchOfRow = [this](std::size_t row) {
        return chart_->colorOf(row).value_or(QColor(Qt::transparent));
    };
    setContent(makeSplit(makeCard(chartStack_), makeCard(savings_), 64));
}

void RooflinePage::present() {
    setSubtitle({});
    pointsJob_.startIfLong(
        table()->rows.size() > kMostRowsAtOnce,
        [shown = table()](const Task&) { return RooflinePoints(*shown); },
        [this, shown = table()](RooflinePoints points) { showPoints(shown, std::move(points)); });
}

void RooflinePage::showPoints(std::shared_ptr<const Table> shown, RooflinePoints points) {
    const Table& result = *shown;
    chart_->setTable(shown, std::move(points));
    savings_->setTable(std::move(shown));

    QStringList facts;
    if (isKnown(result.figure("saving_ps")))
        facts << tr("All ops could save %1").arg(cellText(result.figure("saving_ps"), Unit::Time));
    if (numberIn(result.figure("without_costs_pct")) >= 0.5) {
        facts << tr("%1 of the time has no cost data")
                     .arg(cellText(result.figure("without_costs_pct"), Unit::Percent));
    }
    const std::size_t unplotted = result.rows.size() - chart_->pointCount();
    if (unplotted > 0 && chart_->pointCount() > 0)
        facts << tr("%1 without FLOPs are not plotted").arg(unplotted);
    setSubtitle(facts.join("  ·  "));

    chartStack_->setCurrentIndex(chart_->pointCount() > 0 ? 0 : 1);
    if (!isKnown(result.figure("without_costs_pct"))) {
        noPoints_->setText(tr("These ops have no durations"),
                           tr("A rate needs one. All ops lists their FLOPs and bytes."));
    } else if (numberIn(result.figure("without_costs_pct")) >= 100) {
        noPoints_->setText(tr("No op has both its FLOPs and its bytes"),
                           toQString(localText(lackOf(state().trace(), Need::Costs))));
        noPoints_->offer(tr("Give Their Costs…"), [this] { emit state().costsRequested({}); });
    } else {
        noPoints_->setText(tr("These ops only move data"),
                           tr("With no FLOPs they have no place on the chart. The table holds them against "
                              "the memory's roof."));
    }
}

}  // namespace ridgeline
