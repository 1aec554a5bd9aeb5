#pragma once

#include <QComboBox>

#include "widgets/charts/HeatMap.h"
#include "widgets/common/Controls.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// A job's hosts by steps as a heat map, over each host's means and what sets it apart.
class HostsPage : public AnalysisPage {
    Q_OBJECT

public:
    HostsPage(CaptureState& state, const View& analysis);

private:
    void present() override;
    void presentMap();

    QWidget* links_ = makeBox<QHBoxLayout>(12, {});
    QComboBox* shade_ = new QComboBox;
    HeatMap* heat_ = new HeatMap(state(), "step");
    QWidget* heatCard_ = makeCard(heat_);
    TableView* rows_ = new TableView(state(), tr("Hosts"));
    std::shared_ptr<const Table> steps_;
    Job stepsJob_;
};

}  // namespace ridgeline
