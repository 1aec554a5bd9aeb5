#pragma once

#include "widgets/charts/BarList.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// All idle time by cause and by host call, beside the longest gaps.
class GapsPage : public AnalysisPage {
    Q_OBJECT

public:
    GapsPage(CaptureState& state, const View& analysis);

private:
    void present() override;

    FigureCards* causes_ = new FigureCards;
    BarList* calls_ = new BarList(state(), tr("Host calls that the device waits for"));
    QWidget* callsCard_;
    TableView* rows_ = new TableView(state(), tr("Longest idle gaps"));
    Job callsJob_;
};

}  // namespace ridgeline
