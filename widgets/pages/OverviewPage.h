#pragma once

#include "widgets/charts/BarList.h"
#include "widgets/charts/PieChart.h"
#include "widgets/charts/StepChart.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/panels/FindingsStrip.h"

namespace ridgeline {

/// The verdict and the findings, then the headline figures, the pie, top ops, top scopes and the steps.
class OverviewPage : public AnalysisPage {
    Q_OBJECT

public:
    OverviewPage(CaptureState& state, const View& analysis);

protected:
    void present() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void presentFindings();
    void presentFigures();
    void presentSteps();
    FigureCards::Follow leadingTo(const QString& view) const;

    VerdictCard* verdict_ = new VerdictCard(state(), VerdictCard::Size::Headline);
    FindingsStrip* findings_ = new FindingsStrip(state());
    FigureCards* figures_ = new FigureCards;
    PieChart* pie_ = new PieChart(state());
    BarList* scopes_ = new BarList(state());
    BarList* ops_ = new BarList(state());
    QLabel* scopesTitle_ = makeHeading({});
    QLabel* hardware_ = makeCaption({});
    StepChart* steps_ = new StepChart(state());
    QWidget* stepsCard_ =
        makeTitledCard(makeHeading(tr("Steps")), makeCaption(tr("the slowest device of each")), steps_);
    bool hasSteps_ = false;
    Job findingsJob_;
    Job stepsJob_;
};

}  // namespace ridgeline
