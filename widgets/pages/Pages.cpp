#include "widgets/pages/Pages.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QLineEdit>
#include <QTimer>

#include "model/hlo/ReplicaGroups.h"
#include "model/views/Views.h"
#include "widgets/charts/HeatMap.h"
#include "widgets/charts/StepChart.h"
#include "widgets/charts/WaterfallChart.h"
#include "widgets/common/Strings.h"
#include "widgets/pages/BottleneckPage.h"
#include "widgets/pages/EfficiencyPage.h"
#include "widgets/pages/ExecutionsPage.h"
#include "widgets/pages/FindingsPage.h"
#include "widgets/pages/GapsPage.h"
#include "widgets/pages/GraphPage.h"
#include "widgets/pages/HostPage.h"
#include "widgets/pages/HostsPage.h"
#include "widgets/pages/MemoryPage.h"
#include "widgets/pages/OpsPage.h"
#include "widgets/pages/OverviewPage.h"
#include "widgets/pages/RooflinePage.h"
#include "widgets/pages/ScopesPage.h"
#include "widgets/pages/SqlPage.h"
#include "widgets/pages/WhatIfPage.h"
#include "widgets/panels/FigureCards.h"
#include "widgets/panels/FilterStrip.h"
#include "widgets/panels/HardwarePicker.h"
#include "widgets/table/TableView.h"

namespace ridgeline {
namespace {

// The pages here only put a table under a chart or some figures. Those that do more have files of their own.

/// Any analysis as a table.
class TablePage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::TablePage)

public:
    TablePage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis, {.withOps = true}) {
        if (!analysis.groupings.empty()) addGroupingControl(tr("By %1"));
        if (analysis.traits.takesMesh) addControl(makeMeshField());
        if (analysis.name == "counters") addControl(makeNameField());
        view_->setAccessibleName(titleText(analysis.summary));
        setContent(makeCard(view_));
    }

private:
    QLineEdit* makeNameField() {
        QLineEdit* field = makeField("filter", tr("Filter counters"));
        field->setMaximumWidth(200);
        connect(makeTypingPause(field), &QTimer::timeout, this, [this, field] {
            ViewOptions changed = options();
            changed.eventName = field->text().trimmed().toStdString();
            setOptions(std::move(changed));
        });
        return field;
    }

    QLineEdit* makeMeshField() {
        auto* field = new QLineEdit(toQString(state().assumptions().mesh));
        field->setObjectName("mesh");
        field->setAccessibleName(tr("Mesh"));
        field->setPlaceholderText(tr("Mesh: data=2,model=4"));
        field->setToolTip(
            tr("The names and sizes of the mesh's axes, in order. Few captures have the names."));
        field->setFixedWidth(200);
        if (state().trace().programs.empty() &&
            std::ranges::all_of(state().trace().ops, [](const Op& op) { return op.hloText.empty(); }))
            field->hide();
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            Assumptions assumptions = state().assumptions();
            assumptions.mesh = field->text().trimmed().toStdString();
            const bool isValid = assumptions.mesh.empty() || hlo::Mesh::parse(assumptions.mesh);
            setStyleFlag(field, "invalid", !isValid);
            if (!isValid) assumptions.mesh.clear();
            state().setAssumptions(std::move(assumptions));
        });
        connect(&state(), &CaptureState::assumptionsChanged, field, [this, field] {
            if (!field->property("invalid").toBool()) field->setText(toQString(state().assumptions().mesh));
        });
        return field;
    }

    void present() override {  // A tree of calls opens along the paths that hold much of the time.
        std::vector<bool> open;
        if (options().rules) open.assign(1, true);
        if (table()->view == "regions") open.assign(std::min<std::size_t>(table()->rows.size(), 200), true);
        for (std::size_t row = 0; options().stacks && row < table()->rows.size(); ++row)
            open.push_back(numberIn(table()->cell(row, "share_pct")) > 10);
        view_->setTable(table(), open);
        if (figuresText().isEmpty()) setSubtitle(view_->accessibleName());
    }

    TableView* view_ = new TableView(state());
};

/// Single events, of all lanes or of those with one name.
class EventsPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::EventsPage)

public:
    EventsPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
        std::set<std::string_view> names;
        for (const Lane& lane : state.trace().lanes) {
            if (!lane.events.empty()) names.insert(lane.name);
        }
        auto* lanes = new QComboBox;
        lanes->setObjectName("laneChoice");
        lanes->setAccessibleName(tr("Lane"));
        lanes->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        lanes->setMinimumContentsLength(18);
        lanes->addItem(tr("All lanes"));
        for (const std::string_view name : names)
            lanes->addItem(labelText(name), QByteArray::fromStdString(std::string(name)));
        connect(lanes, &QComboBox::currentIndexChanged, this, [this, lanes] {
            ViewOptions changed = options();
            changed.lane = lanes->currentData().toByteArray().toStdString();
            setOptions(std::move(changed));
        });
        addControl(name_);
        addControl(lanes);
        addFilterField(tr("Filter events"), &OpFilter::text);
        setContent(makeCard(rows_));
        connect(&state, &CaptureState::callsRequested, this, [this, lanes](const std::string& name) {
            lanes->setCurrentIndex(0);
            findChild<QCheckBox*>()->setChecked(true);
            narrowTo(name);
        });
    }

private:
    void present() override { rows_->setTable(table()); }

    void narrowTo(const std::string& name) {
        ViewOptions changed = options();
        changed.eventName = name;
        setOptions(std::move(changed));
        clearLayout(name_->layout());
        if (name.empty()) return;
        QToolButton* chip = makeChip(tr("Calls of %1").arg(labelText(name)));
        connect(chip, &QToolButton::clicked, this, [this] { narrowTo({}); });
        name_->layout()->addWidget(chip);
    }

    QWidget* name_ = makeBox<QHBoxLayout>(0, {});
    TableView* rows_ = new TableView(state(), tr("Events"));
};

/// The step's time by who holds it up, over the rows of its critical path.
class CriticalPathPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::CriticalPathPage)

public:
    CriticalPathPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
        addGroupingControl(tr("By %1"));
        QPushButton* show = makeLink(tr("Light It Up on the Timeline"));
        show->setObjectName("showPath");
        connect(show, &QPushButton::clicked, &state, [&state] {
            emit state.viewRequested("timeline");
            emit state.pathRequested();
        });
        // Waits are no events, so they lead to the path as a whole.
        connect(rows_, &TableView::rowActivated, show, &QPushButton::click);
        addControl(show);
        setContent(makeColumn(figures_, makeCard(rows_)));
    }

private:
    void present() override {
        const Table& result = *table();
        figures_->clear();
        rows_->setTable(table());
        if (result.rows.empty()) return;
        setSubtitle(tr("What a step waits for. Right-click a row to see what changing it would win"));
        figures_->add(result, "step_ps", tr("all of the path"));
        for (const char* key : {"device_ps", "communication_ps", "host_ps", "wait_ps"}) {
            const Cell share =
                percentCell(*numberIn(result.figure(key)), *numberIn(result.figure("step_ps")));
            figures_->add(result, key, tr("%1 of the step").arg(cellText(share, Unit::Percent)));
        }
    }

    FigureCards* figures_ = new FigureCards;
    TableView* rows_ = new TableView(state(), tr("On the critical path"));
};

/// The waterfall from the ideal step to the measured one, over the same for each op or scope.
class ExpectedPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::ExpectedPage)

public:
    ExpectedPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
        addControl(new HardwarePicker(state));
        addGroupingControl(tr("By %1"));
        waterfall_->setAccessibleName(tr("From the ideal step to the measured one"));
        setContent(makeSplit(makeCard(waterfall_, 8), makeCard(rows_), 40));
        connect(waterfall_, &RowChart::clicked, &state, &CaptureState::activate);
    }

private:
    void present() override {
        setSubtitle(table()->rows.empty()
                        ? QString()
                        : tr("From the step with every op at its roof to the measured one"));
        waterfall_->setTable(std::make_shared<const Table>(expectedWaterfall(*table())), {});
        rows_->setTable(table());
    }

    WaterfallChart* waterfall_ = new WaterfallChart(state());
    TableView* rows_ = new TableView(state(), tr("Expected against measured"));
};

/// Every step as a bar or a column of a heat map, and as rows.
class StepsPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::StepsPage)

public:
    StepsPage(CaptureState& state, const View& analysis)
        : AnalysisPage(state, analysis, {.forWindow = true}) {
        chartChoice_->setObjectName("chartChoice");
        chartChoice_->setAccessibleName(tr("Chart"));
        chartChoice_->addItems({tr("Bars: time by kind"), tr("Heat map: duration"), tr("Heat map: compute"),
                                tr("Heat map: communication"), tr("Heat map: idle"), tr("Heat map: overlap"),
                                tr("Heat map: waiting"), tr("Heat map: kept others waiting")});
        addControl(chartChoice_);
        charts_->addWidget(bars_);
        charts_->addWidget(heat_);
        setContent(makeSplit(makeCard(charts_), makeCard(rows_), 55));
        bars_->inspectOnClick();
        heat_->inspectOnClick();
        connect(chartChoice_, &QComboBox::currentIndexChanged, this, &StepsPage::presentChart);
    }

private:
    void present() override {
        presentChart();
        rows_->setTable(table());
    }

    void presentChart() {
        constexpr std::array kShades{"duration_ps", "compute_ps", "communication_ps", "idle_ps",
                                     "overlap_pct", "waiting_ps", "late_ps"};
        if (!table()) return;
        const int choice = chartChoice_->currentIndex();
        charts_->setCurrentIndex(std::min(choice, 1));
        if (choice == 0) {
            bars_->setTable(table(), {});
        } else {
            heat_->setValues(table(), kShades.at(choice - 1));
        }
    }

    QComboBox* chartChoice_ = new QComboBox;
    QStackedWidget* charts_ = new QStackedWidget;
    StepChart* bars_ = new StepChart(state());
    HeatMap* heat_ = new HeatMap(state(), "step");
    TableView* rows_ = new TableView(state(), tr("Steps by device"));
};

/// One loop's iterations by device as a heat map, over the rows of all loops.
class LoopsPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::LoopsPage)

public:
    LoopsPage(CaptureState& state, const View& analysis)
        : AnalysisPage(state, analysis, {.forWindow = true}) {
        loop_->setObjectName("loopChoice");
        loop_->setAccessibleName(tr("Loop"));
        loop_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        loop_->setMaximumWidth(320);
        shade_->setAccessibleName(tr("What the shades show"));
        shade_->addItems({tr("Compute"), tr("Whole iteration"), tr("Communication"), tr("Data movement")});
        addControl(loop_);
        addControl(shade_);
        setContent(makeSplit(makeCard(heat_), makeCard(rows_), 42));
        heat_->inspectOnClick();
        connect(loop_, &QComboBox::activated, this, &LoopsPage::presentChart);
        connect(shade_, &QComboBox::activated, this, &LoopsPage::presentChart);
    }

private:
    QString loopOf(std::size_t row) const {
        QStringList parts;
        for (const char* key : {"scope", "phase", "name", "module"}) {
            if (isKnown(table()->cell(row, key))) parts << toQString(textIn(table()->cell(row, key)));
        }
        if (table()->columns[table()->columnIndex("program_id")].shown != Column::Shown::Never)
            parts << toQString(textIn(table()->cell(row, "program_id")));
        return parts.join("  ·  ");
    }

    void present() override {
        const QString chosen = loop_->currentText();
        QStringList loops;
        for (std::size_t row = 0; row < table()->rows.size(); ++row) {
            if (const QString loop = loopOf(row); loops.isEmpty() || loops.back() != loop) loops << loop;
        }
        loop_->clear();
        loop_->addItems(loops);
        loop_->setCurrentIndex(std::max(0, loop_->findText(chosen)));
        for (QComboBox* control : {loop_, shade_}) control->setVisible(!loops.isEmpty());
        setSubtitle(loops.isEmpty() ? QString() : tr("Mean time of an iteration"));
        presentChart();
        rows_->setTable(table());
    }

    void presentChart() {
        constexpr std::array kShades{"mean_compute_ps", "mean_ps", "mean_communication_ps",
                                     "mean_data_movement_ps"};
        if (table())
            heat_->setValues(table(), kShades.at(shade_->currentIndex()),
                             [this](std::size_t row) { return loopOf(row) == loop_->currentText(); });
    }

    QComboBox* loop_ = new QComboBox;
    QComboBox* shade_ = new QComboBox;
    HeatMap* heat_ = new HeatMap(state(), "iteration");
    TableView* rows_ = new TableView(state(), tr("Iterations by device"));
};

/// Who kept the others waiting: in all, in each step, and by device.
class StragglersPage : public AnalysisPage {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::StragglersPage)

public:
    StragglersPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
        setContent(makeColumn(figures_, makeSplit(heatCard_, makeCard(rows_), 50)));
        heatCard_->hide();
        heat_->inspectOnClick();
    }

private:
    void present() override {
        const Table& result = *table();
        setSubtitle({});
        figures_->clear();
        FigureCards::Follow follow;
        if (const Subject delay = result.subjectOfFigure("straggler"); delay.type != Subject::Type::None)
            follow = [this, delay] { state().activate(delay); };
        figures_->add(result, "straggler",
                      isKnown(result.figure("straggler")) ? tr("causes most of the waiting")
                                                          : tr("no device stands out"),
                      follow);
        figures_->add(result, "waiting_ps",
                      hasNote(result.notes, "late_profiler") ? tr("partly for late profilers")
                                                             : tr("for the last device to begin"));
        figures_->add(result, "transfer_ps", tr("after the last one began"));
        figures_->addIfKnown(result, "barrier_ps", tr("of the waiting"));
        figures_->addIfKnown(result, "bubble_ps", tr("waiting for another stage"));
        rows_->setTable(table());
        // The map has all steps, whichever are chosen.
        Selection selection = state().selection();
        selection.steps.clear();
        if (std::exchange(mapped_, selection) == selection) return;
        state().analyze(stepsJob_, {.forWindow = true}, stepsTable, [this](Table steps) {
            // One step would only repeat the table.
            heatCard_->setVisible(!steps.isEmptyColumn(steps.columnIndex("late_ps")) &&
                                  steps.rows.front().subject.name != steps.rows.back().subject.name);
            heat_->setValues(freedOffUiThread(std::make_shared<Table>(std::move(steps))), "late_ps");
        });
    }

    FigureCards* figures_ = new FigureCards;
    HeatMap* heat_ = new HeatMap(state(), "step");
    QWidget* heatCard_ = makeCard(heat_);
    TableView* rows_ = new TableView(state(), tr("Waiting by device"));
    Job stepsJob_;
    std::optional<Selection> mapped_;
};

}  // namespace

Page* makePage(CaptureState& state, const QString& view) {
    if (view == "sql") return new SqlPage(state);
    if (view == "ops") return new OpsPage(state);
    const View& analysis = viewNamed(view.toStdString());
    if (analysis.name == "overview") return new OverviewPage(state, analysis);
    if (analysis.name == "scopes") return new ScopesPage(state, analysis);
    if (analysis.name == "roofline") return new RooflinePage(state, analysis);
    if (analysis.name == "steps") return new StepsPage(state, analysis);
    if (analysis.name == "gaps") return new GapsPage(state, analysis);
    if (analysis.name == "critical-path") return new CriticalPathPage(state, analysis);
    if (analysis.name == "what-if") return new WhatIfPage(state, analysis);
    if (analysis.name == "loops") return new LoopsPage(state, analysis);
    if (analysis.name == "efficiency") return new EfficiencyPage(state, analysis);
    if (analysis.name == "stragglers") return new StragglersPage(state, analysis);
    if (analysis.name == "findings") return new FindingsPage(state, analysis);
    if (analysis.name == "expected") return new ExpectedPage(state, analysis);
    if (analysis.name == "memory" || analysis.name == "heap") return new MemoryPage(state, analysis);
    if (analysis.name == "bottleneck") return new BottleneckPage(state, analysis);
    if (analysis.name == "graph") return new GraphPage(state, analysis);
    if (analysis.name == "hosts") return new HostsPage(state, analysis);
    if (analysis.name == "host") return new HostPage(state, analysis);
    if (analysis.name == "executions") return new ExecutionsPage(state, analysis);
    if (analysis.name == "events") return new EventsPage(state, analysis);

    return new TablePage(state, analysis);
}

}  // namespace ridgeline
