#pragma once

#include <QComboBox>
#include <QPushButton>

#include "widgets/charts/TrendChart.h"
#include "widgets/common/Controls.h"
#include "widgets/panels/NotesBanner.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// A sweep or a nightly series: a trend chart over a table with a row for each run.
class RunsPage : public QWidget {
    Q_OBJECT

public:
    RunsPage();
    ~RunsPage() override;

    /// Of runsTable().
    void setRuns(Table runs);
    const Table& runs() const { return *runs_; }

signals:
    /// One to open, or two to compare, by their places.
    void chosen(const std::vector<std::size_t>& runs);
    void joinRequested();

private:
    std::vector<std::size_t> selectedRuns() const;
    void select(const std::vector<std::size_t>& runs);
    void presentChart();

    CaptureState noCapture_{std::make_shared<Trace>()};  ///< charts and tables want one
    std::shared_ptr<const Table> runs_ = std::make_shared<Table>();
    NotesBanner* notes_ = new NotesBanner;
    QLabel* verdict_ = makeParagraph({});
    QComboBox* figure_ = new QComboBox;
    QPushButton* open_ = new QPushButton;
    TrendChart* chart_ = new TrendChart(noCapture_);
    TableView* rows_ = new TableView(noCapture_, tr("Runs"));
};

}  // namespace ridgeline
