#pragma once

#include <QComboBox>
#include <QStackedWidget>
#include <QTimer>

#include "model/views/CompareTables.h"
#include "widgets/charts/BudgetBars.h"
#include "widgets/charts/RooflineChart.h"
#include "widgets/charts/WaterfallChart.h"
#include "widgets/common/Controls.h"
#include "widgets/common/EmptyState.h"
#include "widgets/common/Tabs.h"
#include "widgets/compare/ChangeInspector.h"
#include "widgets/panels/NotesBanner.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// What changed from run A to run B. It follows each run's own devices and steps, and the filter that was
/// last set on either.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(CaptureState& a, CaptureState& b, std::vector<HandPair> pairs);

    /// "compare", "compare-layers" and so on, in the order of the tabs.
    static QStringList viewNames();
    void showView(const QString& name);
    const QString& currentView() const { return view_; }
    Tabs& tabs() const { return *tabs_; }

    /// Null until the first result, and while a new one is on its way.
    const std::shared_ptr<const ComparisonTables>& result() const { return result_; }
    /// What computes that, on any thread.
    std::function<std::shared_ptr<const ComparisonTables>(const Task&)> work() const;
    const std::vector<HandPair>& handPairs() const { return pairs_; }
    const OpFilter& filter() const { return filter_; }

signals:
    /// To another tab.
    void aboutToMove();
    void opRequested(int run, const ridgeline::Subject& op);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeHeader();
    void offerSharedStages();
    QWidget* makeSummary();
    QWidget* makeOpsTab();
    TableView* makeTable(const QString& name);
    QWidget* makeParts(std::initializer_list<CompareBy> kinds);
    bool hasParts(std::initializer_list<CompareBy> kinds) const;
    void showParts();
    void invalidate();
    void present();
    void presentTimelines();
    /// Why the tab has nothing to show. Empty if it has.
    QString lackOf(int tab) const;
    void setFilter(const OpFilter& filter);
    void inspect(const Subject& subject);
    void goTo(const Subject& subject);
    std::vector<ComparisonTables::Pair> selectedPairs() const;
    void updatePairButton();
    void changePairing();
    void listOps(const OpFilter& drill);
    void showOps();

    CaptureState& a_;
    CaptureState& b_;
    std::vector<HandPair> pairs_;
    OpFilter filter_;
    std::shared_ptr<const ComparisonTables> result_;
    bool isStale_ = true;

    NotesBanner* notes_ = new NotesBanner;
    QLabel* headline_ = makeElidedHeading(1.6, Qt::ElideRight);
    QLabel* verdict_ = makeParagraph({});
    ElidedLabel* basis_ = new ElidedLabel(true);
    QLineEdit* text_ = makeField("filter", tr("Filter ops"));
    QPushButton* clearFilter_ = new QPushButton;
    QComboBox* stage_ = new QComboBox;
    QString view_ = "compare";
    Tabs* tabs_ = new Tabs(tr("Views of the comparison"));
    ChangeInspector* inspector_ = new ChangeInspector;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState("compare");
    WaterfallChart* waterfall_ = new WaterfallChart(a_);
    BudgetBars* budgets_ = new BudgetBars(a_);
    TableView* tree_ = makeTable(tr("Changes by layer"));
    TableView* ops_ = makeTable(tr("Changes by op"));
    TableView* lines_ = new TableView(a_, tr("Changes by source line"));
    TableView* kinds_ = makeTable(tr("Changes by kind"));
    TableView* categories_ = makeTable(tr("Changes by category"));
    TableView* collectives_ = makeTable(tr("Changes by collective"));
    RooflineChart* roofline_ = new RooflineChart(b_);
    QPushButton* pair_ = new QPushButton;
    QWidget* timelines_ = new QWidget;
    OpFilter drill_;  ///< narrows the list of ops alone
    QPushButton* clearDrill_ = new QPushButton;
    std::map<CompareBy, TableView*> parts_;
    TableView* allocations_ = new TableView(a_, tr("Alive at the peak"));
    Subject inspected_;
    QTimer beforeInspecting_;
    Job job_;
};

}  // namespace ridgeline
