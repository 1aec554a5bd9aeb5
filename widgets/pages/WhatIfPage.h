#pragma once

#include "widgets/charts/ForecastChart.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/ChangesPanel.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// The changes, the step that they would give, and its timeline under the measured one.
class WhatIfPage : public AnalysisPage {
    Q_OBJECT

public:
    WhatIfPage(CaptureState& state, const View& analysis);

private:
    void present() override;

    ChangesPanel* changes_ = new ChangesPanel(state().trace());
    FigureCards* figures_ = new FigureCards;
    QLabel* next_ = makeAside({});
    QLabel* caption_ = makeCaption({});
    ForecastChart* chart_ = new ForecastChart(state(), tr("Measured and predicted"));
    TableView* rows_ = new TableView(state(), tr("Predicted steps"));
    Job chartJob_;
};

}  // namespace ridgeline
