#pragma once

#include "widgets/charts/ExecutionChart.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// The executions of the op that was last clicked. A click in either chart leads to the timeline.
class ExecutionsPage : public AnalysisPage {
    Q_OBJECT

public:
    ExecutionsPage(CaptureState& state, const View& analysis);

private:
    void present() override;
    void presentSubtitle();
    void resizeEvent(QResizeEvent* event) override;

    FigureCards* figures_ = new FigureCards;
    ExecutionChart* histogram_ = new ExecutionChart(state(), tr("Executions by length"));
    ExecutionChart* overTime_ = new ExecutionChart(state(), tr("Length over time"));
    TableView* rows_ = new TableView(state(), tr("Executions, longest first"));
    QBoxLayout* charts_ = nullptr;
    Job chartsJob_;
};

}  // namespace ridgeline
