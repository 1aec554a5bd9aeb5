#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QToolTip>

#include "app/gui/CostsDialog.h"
#include "tests/support/TraceJson.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/BarList.h"
#include "widgets/charts/ForecastChart.h"
#include "widgets/charts/HeatMap.h"
#include "widgets/charts/IcicleChart.h"
#include "widgets/charts/PieChart.h"
#include "widgets/charts/RooflineChart.h"
#include "widgets/charts/StepChart.h"
#include "widgets/common/Theme.h"
#include "widgets/timeline/TimelineCanvas.h"

namespace ridgeline::test {

class PagesTest : public WindowFixture {
protected:
    QStringList firstColumn() const {
        QStringList names;
        const QAbstractItemModel* model = shown<TableView>()->model();
        for (int row = 0; row < model->rowCount(); ++row) names << model->index(row, 0).data().toString();
        return names;
    }
    void clickHeader(const QString& title) const {
        QHeaderView* header = shown<TableView>()->header();
        int section = 0;
        while (header->model()->headerData(section, Qt::Horizontal) != title) ++section;
        click(header->viewport(), QPointF(header->sectionViewportPosition(section) + 20, 10));
    }
    void fillField(const QString& placeholder, const QString& text) const {
        for (QLineEdit* field : shown<AnalysisPage>()->findChildren<QLineEdit*>()) {
            if (field->placeholderText() == placeholder) field->setFocus();
        }
        QTest::keyClicks(window->focusWidget(), text);
        QTest::keyClick(window->focusWidget(), Qt::Key_Return);
        Job::settle();
    }
};

TEST_F(PagesTest, APieSliceLeadsToItsOpsAndAChipLeadsBack) {
    openTrainingRun("overview");
    auto* pie = shown<PieChart>();
    // Compute takes the first 60% of the turn and communication the next 15%.
    click(pie, pie->ring().center() + QLineF::fromPolar(0.4 * pie->ring().width(), 90 - (3.6 * 67)).p2());
    EXPECT_EQ(window->document()->currentView(), "ops");
    EXPECT_EQ(firstColumn(), QStringList{"all-reduce.1"});
    EXPECT_EQ(state().selection(), Selection()) << "no other view is filtered";
    click(shown<QToolButton>("chip"));
    EXPECT_EQ(firstColumn().size(), 6);
}

TEST_F(PagesTest, IdleLeadsToTheLongestGap) {
    openTrainingRun("overview");
    click(shown<PieChart>(), shown<PieChart>()->legendLine(4).center());
    shown<TableView>()->setFocus();
    for (const int key : {Qt::Key_Home, Qt::Key_Return}) press(key);
    EXPECT_EQ(shown<TimelineCanvas>()->mark(), (TimeRange{90 * kUs, 100 * kUs}));
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("Duration\n10.0 µs"));
}

TEST_F(PagesTest, ACellOfTheLoopHeatMapSelectsThatIterationOnlyWhenAskedTo) {
    openTrainingRun("loops");
    click(shown<HeatMap>(), shown<HeatMap>()->cellOf(1, 0).center());
    EXPECT_EQ(state().selection(), Selection());
    chooseFor(state().focus().subject, "Select in All Views");
    EXPECT_EQ(state().selection().iteration, (LoopIteration{"", 0}));
    goTo("ops");
    EXPECT_EQ(timesOf(table(), "name", "self_ps"), (Times{{"fusion.3", 30}}));
    click(shown<QToolButton>("chip"));
    EXPECT_EQ(state().selection(), Selection());
}

TEST_F(PagesTest, CostsGivenInTheInspectorReachTheRooflineAndAreThereNextTime) {
    Capture capture;
    capture.tpu().op("kernel.1", "custom-call").line("XLA Ops").event("kernel.1", 0, 20);
    const auto path = capture.save();
    open(path, "roofline");
    press(Qt::Key_Q);
    click(shown<TableView>()->viewport(), rowPosition("kernel.1"));
    follow("Give FLOPs and bytes…");
    const QList<QLineEdit*> fields = shown<CostsDialog>()->findChildren<QLineEdit*>();
    QTest::keyClicks(fields.at(1), "1G");
    QTest::keyClicks(fields.at(2), "lots\r");
    EXPECT_THAT(shown<QLabel>("problem")->text().toStdString(), testing::HasSubstr("lots"));
    fields.at(2)->clear();
    QTest::keyClicks(fields.at(2), "1e6\r");
    Job::settle();
    EXPECT_DOUBLE_EQ(numberOf(table(), "kernel.1", "roof_pct"), 50);
    open(path, "ops");
    EXPECT_EQ(textIn(table().cell(0, "cost_origin")), "user");
}

TEST_F(PagesTest, TypingTheModelsFlopsGivesMfu) {
    openTrainingRun("efficiency");
    click(shown<QLineEdit>("modelFlops"));
    type("5G\r");
    EXPECT_DOUBLE_EQ(numberIn(table().figure("mfu_pct")).value_or(0), 25);
}

TEST_F(PagesTest, ASumOfAnEagerJobLeadsToARowWithTheSameSum) {
    TraceJson json;
    for (int layer = 0; layer < 60; ++layer) {
        const double at = 100.0 * layer;
        json.host("user_annotation", fmt::format("layer_{}", layer), at, 20)
            .host("cpu_op", "aten::mul", at + 1, 10)
            .launch(at + 2, "multiply", at + 30, 5);
    }
    open(writeFile(scratchFolder() / "eager.json", json.text()), "overview");
    click(shown<BarList>("topOps"), shown<BarList>("topOps")->line(0).center());
    EXPECT_EQ(selectedRow(), "aten::mul");
    EXPECT_EQ(shown<TableView>()->currentIndex().siblingAtColumn(1).data().toString(), "300 µs");

    press(Qt::Key_1, Qt::ControlModifier);
    click(shown<BarList>("topScopes"), shown<BarList>("topScopes")->line(0).center());
    EXPECT_EQ(selectedRow(), "layer_*");
    EXPECT_EQ(state().selection(), Selection());
}

TEST_F(PagesTest, ATopOpLeadsToItsRowAndOnToItsEvent) {
    openTrainingRun("overview");
    click(shown<BarList>("topOps"), shown<BarList>("topOps")->line(1).center());
    EXPECT_EQ(selectedRow(), "fusion.1");
    doubleClick(shown<TableView>()->viewport(), rowPosition("copy.1"));
    ASSERT_EQ(window->document()->currentView(), "timeline");
    EXPECT_EQ(shown<TimelineCanvas>()->timeline().nameOf(state().focus().events.at(0)), "copy.1");
}

TEST_F(PagesTest, TheInspectorDoesNotOpenBetweenTheHalvesOfADoubleClickAndObeysFilters) {
    QApplication::setDoubleClickInterval(3'600'000);
    openTrainingRun("ops");
    fillField("Filter ops", "mlp");
    click(shown<TableView>()->viewport(), rowPosition("fusion.3"));
    EXPECT_THROW(shown<Inspector>(), std::runtime_error);
    press(Qt::Key_Q);
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("30.0 µs (50.0%)"));
}

TEST_F(PagesTest, TheOpTableSortsFiltersGroupsAndCopies) {
    openTrainingRun("ops");
    const QAbstractItemModelTester tester(shown<TableView>()->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    clickHeader("Name");
    EXPECT_EQ(firstColumn().join(' '), "all-reduce.1 copy.1 fusion.1 fusion.2 fusion.3 while.1");
    fillField("Filter ops", "fusion");
    EXPECT_EQ(firstColumn().join(' '), "fusion.1 fusion.2 fusion.3");
    clickHeader("Self time");
    EXPECT_EQ(firstColumn().join(' '), "fusion.3 fusion.1 fusion.2");

    QTest::keyClick(shown<QComboBox>("groupBy"), Qt::Key_Down);
    Job::settle();
    EXPECT_EQ(firstColumn().join('|'), "convolution fusion|loop fusion");
    click(shown<TableView>()->viewport(), rowPosition("loop fusion"));
    press(Qt::Key_C, Qt::ControlModifier);
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                testing::HasSubstr("\nloop fusion\t10000000\t"));
}

TEST_F(PagesTest, TheLayerTreeMergesFiltersAndSharesItsFocusWithTheIcicle) {
    openTrainingRun("scopes");
    const QAbstractItemModelTester tester(shown<TableView>()->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    auto* icicle = shown<IcicleChart>();
    click(icicle,
          {10, icicle->height() * 0.65});  // layer_1 has the first 5/9 of the height, layer_0 the next 2/9
    EXPECT_EQ(selectedRow(), "layer_0");
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("20.0 µs (22.2%)"));

    click(shown<QCheckBox>(), {6, 8});
    EXPECT_EQ(firstColumn().join(' '), "layer_* optimizer (unattributed)");
    fillField("Source file", "my_model.py");
    EXPECT_EQ(firstColumn().join(' '), "optimizer");
}

TEST_F(PagesTest, ARooflinePointHoversSelectsZoomsAndLeadsToTheTimeline) {
    openTrainingRun("roofline");
    auto* chart = shown<RooflineChart>();
    auto* plot = chart->findChild<QWidget*>();
    ASSERT_EQ(textIn(table().cell(0, "name")), "fusion.1");
    EXPECT_EQ(chart->pointCount(), 3);
    hover(plot, chart->positionOf(0).value());
    EXPECT_THAT(QToolTip::text().toStdString(), testing::HasSubstr("50.0 TFLOP/s"));
    click(plot, chart->positionOf(0).value());
    EXPECT_EQ(selectedRow(), "fusion.1");

    const auto spread = [&] {
        return QLineF(chart->positionOf(0).value(), chart->positionOf(1).value()).length();
    };
    const double before = spread();
    turnWheel(plot, chart->positionOf(0).value(), 3);
    EXPECT_GT(spread(), 1.3 * before);
    doubleClick(plot, chart->positionOf(0).value());
    EXPECT_EQ(window->document()->currentView(), "timeline");
}

TEST_F(PagesTest, ChosenHardwareReplacesTheCapturesPeaksInEveryView) {
    openTrainingRun("roofline");
    auto* picker = shown<QComboBox>("hardwarePicker");
    EXPECT_EQ(picker->currentText(), "Test TPU, from the capture");
    for (int entry = picker->findData("v5e"); entry > 0; --entry) QTest::keyClick(picker, Qt::Key_Down);
    Job::settle();
    EXPECT_EQ(numberIn(table().figure("peak_flops_per_s")), 197e12);
    press(Qt::Key_1, Qt::ControlModifier);
    EXPECT_NEAR(numberIn(table().figure("flops_utilisation_pct")).value(), 34.01 * 100 / 197, 1e-9);
}

TEST_F(PagesTest, AClickOnAStepsBarInspectsItAndFiltersNothing) {
    openTrainingRun("steps");
    auto* chart = shown<StepChart>();
    click(chart, chart->slotOf(1).center());
    EXPECT_EQ(state().selection(), Selection());
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("Compute\n60.0 µs (60.0%)"));
    chooseFor(state().focus().subject, "Select in All Views");
    EXPECT_EQ(shown<QComboBox>("stepPicker")->currentText(), "Step 1");
    EXPECT_EQ(table().rows.size(), 4) << "the other steps stay in sight";
    doubleClick(chart, chart->slotOf(0).center());
    EXPECT_EQ(view(), "timeline");
}

TEST_F(PagesTest, AnEmptyViewSaysWhyAndOffersAWayOut) {
    openTrainingRun("ops");
    fillField("Filter ops", "nothing like this");
    click(shown<EmptyState>()->findChild<QPushButton*>());
    EXPECT_EQ(firstColumn().size(), 6);

    Capture hostOnly;
    hostOnly.plane("/host:CPU").line("python").event("f", 0, 1);
    open(hostOnly.save(), "overview");
    EXPECT_THAT(shown<NotesBanner>()->findChild<QLabel*>()->text().toStdString(),
                testing::HasSubstr("no device events"));
    click(shown<EmptyState>()->findChild<QPushButton*>());
    EXPECT_EQ(window->document()->currentView(), "timeline");
}

TEST_F(PagesTest, WhatIfOnAnOpGivesASliderAStepAndAPredictedTimeline) {
    openTrainingRun("ops");
    click(shown<TableView>()->viewport(), rowPosition("fusion.1"));
    chooseFor(state().focus().subject, "What If…");
    EXPECT_EQ(table().figure("predicted_step_ps"), Cell(90 * kUs));
    shown<QSlider>()->setFocus();
    press(Qt::Key_Home);
    EXPECT_EQ(table().figure("predicted_step_ps"), Cell(80 * kUs));
    // The last op ends at 90% of the measured step, and 70% of it in the predicted one.
    auto* chart = shown<ForecastChart>();
    const double late = 150 + (0.8 * (chart->width() - 162));
    EXPECT_TRUE(chart->rowAt({late, 30}));
    EXPECT_FALSE(chart->rowAt({late, 84}));
    EXPECT_TRUE(chart->rowAt({160, 84}));
}

TEST_F(PagesTest, TheCriticalPathLightsUpOnTheTimeline) {
    open(writeFile(scratchFolder() / "trace.json",
                   TraceJson().launch(0, "long", 10, 100).launch(1, "hidden", 20, 30, 8).text()),
         "critical-path");
    EXPECT_EQ(firstColumn(), QStringList{"long"});
    click(shown<AnalysisPage>()->findChild<QPushButton*>("showPath"));
    auto* canvas = shown<TimelineCanvas>();
    const QImage picture = canvas->viewport()->grab().toImage();
    const auto lineOver = [&](const char* name) {
        const EventRef event = eventNamed(state().trace(), name);
        return picture.pixelColor(qRound(canvas->rectOf(event)->center().x()),
                                  canvas->bandOf(Track::Key::of(event.lane))->top() + 1);
    };
    EXPECT_EQ(lineOver("long"), theme().slower);
    EXPECT_NE(lineOver("hidden"), theme().slower);
}

}  // namespace ridgeline::test
