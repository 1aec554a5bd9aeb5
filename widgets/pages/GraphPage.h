#pragma once

#include "widgets/graph/GraphChart.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/SourcePane.h"

namespace ridgeline {

/// The HLO around the op in focus, over the chosen instruction's text and source line.
class GraphPage : public AnalysisPage {
    Q_OBJECT

public:
    GraphPage(CaptureState& state, const View& analysis);

protected:
    void present() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void followFocus();
    void walkTo(std::string_view instruction);
    void showButtons();
    void addNeighbourPicker(const QString& title, std::string_view key);

    GraphChart* chart_ = new GraphChart(state());
    QPlainTextEdit* text_ = makeCodeView(tr("The instruction's text"));
    SourcePane* source_ = new SourcePane(state());
    QToolButton* back_ = makeToolButton("back", tr("Back to the instruction before"));
    QWidget* moves_ = makeBox<QHBoxLayout>(6, {});
    std::vector<ViewOptions> trail_;
    Job layoutJob_;
};

}  // namespace ridgeline
