#pragma once

#include <QComboBox>

#include "widgets/charts/FlameGraph.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// The host's flame graph over its functions: flat, top-down or bottom-up.
class HostPage : public AnalysisPage {
    Q_OBJECT

public:
    HostPage(CaptureState& state, const View& analysis);

private:
    void present() override;
    void applyMeasure();

    QComboBox* measure_ = new QComboBox;
    FlameGraph* flames_ = new FlameGraph(state());
    TableView* rows_ = new TableView(state(), tr("Host functions"));
    std::optional<std::tuple<Selection, bool, bool>> drawn_;  ///< per step, and of own code
    bool isMeasureChosen_ = false;
    Job flamesJob_;
};

}  // namespace ridgeline
