#pragma once

#include <QComboBox>
#include <QStackedWidget>

#include "widgets/charts/FlameGraph.h"
#include "widgets/charts/UsageChart.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// A program's or an allocator's peak: its figures, the bytes over time, and what was alive.
class MemoryPage : public AnalysisPage {
    Q_OBJECT

public:
    MemoryPage(CaptureState& state, const View& analysis);

protected:
    void present() override;

private:
    struct Picker {
        QComboBox* box = nullptr;
        std::string_view chosen;  ///< the keys of two figures
        std::string_view choices;
    };

    void addPicker(const QString& name, std::string_view chosen, std::string_view choices,
                   std::string ViewOptions::* option);
    void presentFigures();

    const View& analysis_;
    std::vector<Picker> pickers_;
    FigureCards* figures_ = new FigureCards;
    UsageChart* chart_ = new UsageChart(state());
    FlameGraph* flames_ = new FlameGraph(state());
    QStackedWidget* charts_ = new QStackedWidget;
    TableView* rows_ = new TableView(state(), tr("Alive at the peak"));
    Job chartJob_;
};

}  // namespace ridgeline
