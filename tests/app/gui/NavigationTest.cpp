#include <gmock/gmock.h>

#include <QComboBox>
#include <QHeaderView>
#include <QTest>

#include "tests/support/Files.h"
#include "tests/support/Golden.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/BarList.h"
#include "widgets/charts/PieChart.h"
#include "widgets/common/EmptyState.h"
#include "widgets/panels/Places.h"
#include "widgets/timeline/TimelineCanvas.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class Navigation : public WindowFixture {
protected:
    /// Steps of 1 ms, in which the GPU waits 800 µs for a call of the user's.
    void openStarvedJob(const QString& view = {}) {
        TraceJson json;
        for (int step = 0; step < 5; ++step)
            json.host("user_annotation", fmt::format("ProfilerStep#{}", step), 1000 * step, 1000)
                .host("python_function", "train.py(9): prepare", 1000 * step, 795)
                .launch((1000 * step) + 796, "gemm", (1000 * step) + 800, 200);
        open(writeFile(scratchFolder() / "job.json", json.text()), view);
    }

    /// Each rank computes for 100 µs a step and then joins an all-reduce, but the last prepares 400 µs
    /// longer.
    void openRanks(int count) {
        const std::filesystem::path folder = scratchFolder();
        for (int rank = 0; rank < count; ++rank) {
            TraceJson json;
            const int late = rank + 1 == count ? 400 : 0;
            for (int at = 0; at < 4000; at += 1000) {
                json.host("user_annotation", fmt::format("ProfilerStep#{}", at / 1000), at, 1000)
                    .host("cpu_op", "prepare", at, 5 + late)
                    .launch(at + late + 6, "gemm", at + late + 10, 100)
                    .launch(at + late + 20, "ncclDevKernel_AllReduce_Sum_f32_RING_LL", at + late + 110,
                            450 - late, 8);
            }
            std::string text = json.text();
            text.insert(text.find('{') + 1,
                        fmt::format(R"("distributedInfo": {{"rank": {}, "world_size": {}}},)", rank, count));
            writeFile(folder / fmt::format("rank{}.json", rank), text);
        }
        open(folder);
    }

    static void pressSideButton(QWidget* widget, Qt::MouseButton button) {
        QTest::mouseClick(widget, button);
        Job::settle();
    }
};

TEST_F(Navigation, TheVerdictNamesTheHostCallAndLeadsToItsCallsAndItsWin) {
    openStarvedJob();
    EXPECT_THAT(
        verdict().toStdString(),
        testing::AllOf(HasSubstr("The GPU is idle for 80.0% of each 1.00 ms step"),
                       HasSubstr("train.py(9): prepare (795 µs of the wait)"), HasSubstr("would win")));
    follow("Show the calls of train.py(9): prepare");
    EXPECT_EQ(view(), "timeline");
    EXPECT_THAT(textsOf(table(), "name"),
                testing::AllOf(testing::SizeIs(5), testing::Each("train.py(9): prepare")));
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_THROW(shown<PageTabs>("drawer"), std::runtime_error);
    follow("What if train.py(9): prepare were faster?");
    EXPECT_LT(numberIn(table().figure("predicted_step_ps")), 810 * kUs);
}

TEST_F(Navigation, TabGoesFromTheTabsToTheVerdictsLinks) {
    openStarvedJob();
    window->document()->tabs().setFocus();
    for (int stop = 0; stop < 2; ++stop) {
        press(Qt::Key_Tab);
        EXPECT_EQ(window->focusWidget()->parentWidget()->objectName(), "verdict");
    }
    press(Qt::Key_Return);
    EXPECT_EQ(view(), "what-if");
}

TEST_F(Navigation, TabLeavesTheInspectorAndComesRoundToTheSidebar) {
    openTrainingRun("ops");
    click(shown<TableView>()->viewport(), rowPosition("fusion.1"));
    int presses = 0;
    for (; presses < 30 && !shown<QFrame>("sidebar")->isAncestorOf(window->focusWidget()); ++presses)
        press(Qt::Key_Tab);
    EXPECT_LT(presses, 30);
}

TEST_F(Navigation, AnOpInTheInspectorIsALinkAndAnEmptyInspectorStaysBehind) {
    openTrainingRun("scopes");
    click(shown<TableView>()->viewport(), rowPosition("layer_0"));
    auto* details = shown<Inspector>()->findChild<QTextBrowser*>();
    details->setFocus();
    press(Qt::Key_Tab);
    press(Qt::Key_Return);
    EXPECT_EQ(focusedOp(), "fusion.1");
    state().setFocus({});
    goTo("ops");
    EXPECT_THROW(shown<Inspector>(), std::runtime_error);
}

TEST_F(Navigation, APlaceWithNothingToShowIsDimmedAndGivesThisFrameworksRemedy) {
    openStarvedJob();
    EXPECT_THAT(placeButton("Memory")->toolTip().toStdString(),
                testing::AllOf(HasSubstr("profile_memory=True"), testing::Not(HasSubstr("JAX"))));
    EXPECT_EQ(placeButton("Host")->defaultAction()->whatsThis(), "");
    click(placeButton("Ops"));
    EXPECT_EQ(view(), "ops") << "no op has costs, so the roofline is passed over";
    EXPECT_THAT(window->document()->tabs().tabToolTip(0).toStdString(), HasSubstr("record_shapes=True"));
}

TEST_F(Navigation, ATabIsDimmedIfAndOnlyIfItsViewIsEmpty) {
    for (const std::filesystem::path& capture :
         {sampleCapture(), trainingRun().save(), goldenInputs() / "pytorch", goldenInputs() / "ncu"}) {
        open(capture, "overview");
        for (const char* name : {"steps", "sources", "loops", "kernels", "host", "collectives", "stragglers",
                                 "heap", "critical-path"}) {
            goTo(name);
            const Tabs& tabs = window->document()->tabs();
            EXPECT_EQ(tabs.isDimmed(tabs.currentIndex()), table().rows.empty()) << name << " of " << capture;
        }
    }
}

TEST_F(Navigation, OneSwitchTurnsEveryFigureFromMeansToTotals) {
    openTrainingRun("roofline");
    const auto basis = [this] { return shown<QLabel>("basisText")->text(); };
    click(shown<TableView>()->viewport(), rowPosition("fusion.1"));
    EXPECT_EQ(numberOf(table(), "fusion.1", "self_ps"), 20 * kUs);
    EXPECT_EQ(basis(), "Per step and device, over 2 steps on 2 devices");
    EXPECT_THAT(inspectorText().toStdString(), HasSubstr("Per step and device\nSelf time\n20.0 µs"));
    follow("Total");
    EXPECT_EQ(numberOf(table(), "fusion.1", "self_ps"), 80 * kUs);
    EXPECT_EQ(basis(), "Totals of the whole capture on 2 devices");
    EXPECT_THAT(inspectorText().toStdString(), HasSubstr("In total\nSelf time\n80.0 µs"));
    goTo("overview");
    EXPECT_EQ(numberOf(table(), "fusion.1", "time_ps"), 80 * kUs);
}

TEST_F(Navigation, BackAndForwardRestorePlaceZoomAndFilters) {
    openTrainingRun("timeline");
    auto* canvas = shown<TimelineCanvas>();
    turnWheel(canvas->viewport(), {500, 80}, 5, Qt::ControlModifier);
    const TimeRange zoomed = canvas->view().visible();
    goTo("scopes");
    chooseFor({Subject::Type::Scope, 0, "layer_1"}, "Filter All Views to layer_1");
    shown<TableView>()->expandAll();
    doubleClick(shown<TableView>()->viewport(), rowPosition("fusion.2"));
    ASSERT_EQ(view(), "timeline");
    press(Qt::Key_0);

    pressSideButton(canvas->viewport(), Qt::BackButton);
    EXPECT_EQ(view(), "scopes");
    EXPECT_EQ(state().selection().ops.scope, "layer_1");
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(state().selection(), Selection());
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(view(), "timeline");
    EXPECT_EQ(canvas->view().visible(), zoomed);

    pressSideButton(canvas->viewport(), Qt::ForwardButton);
    press(Qt::Key_Right, Qt::AltModifier);
    EXPECT_EQ(view(), "scopes");
    EXPECT_EQ(state().selection().ops.scope, "layer_1");
}

TEST_F(Navigation, ADrillDownLeavesTheSummaryAsItWas) {
    openTrainingRun("overview");
    const QString before = verdict();
    click(shown<PieChart>(), shown<PieChart>()->legendLine(1).center());
    EXPECT_EQ(table().rows.size(), 1);
    press(Qt::Key_1, Qt::ControlModifier);
    EXPECT_EQ(verdict(), before);
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(table().rows.size(), 1);
}

TEST_F(Navigation, TypesProgramsAndOverheadAreGroupingsOfTheOps) {
    openTrainingRun("ops");
    shown<QComboBox>("groupBy")->setFocus();
    press(Qt::Key_End);
    EXPECT_EQ(view(), "noncompute");
    EXPECT_EQ(table().view, "noncompute");
    press(Qt::Key_Home);
    EXPECT_EQ(table().view, "ops");
    openTrainingRun("types");
    EXPECT_EQ(shown<QComboBox>("groupBy")->currentText(), "By type and core");
}

TEST_F(Navigation, AStragglerLeadsToItsHostThreadJustBeforeTheCollective) {
    openRanks(4);
    goTo("stragglers");
    EXPECT_THAT(verdict().toStdString(), HasSubstr("300 µs a step in collectives, mostly for rank3/GPU:0"));
    follow("Show the delay on the timeline");
    auto* canvas = shown<TimelineCanvas>();
    EXPECT_EQ(canvas->mark().value().duration(), 400 * kUs);
    const Trace& trace = state().trace();
    const LaneId thread = trace.devices[static_cast<DeviceId>(3)].launches.front().from.lane;
    EXPECT_TRUE(
        canvas->viewport()->rect().contains(canvas->bandOf(Track::Key::of(thread)).value().topLeft()));
    EXPECT_THAT(inspectorText().toStdString(), HasSubstr("Function\nprepare"));

    goTo("stragglers");
    state().setSelection({.hosts = {"rank0", "rank1"}});
    Job::settle();
    EXPECT_THAT(verdict().toStdString(), HasSubstr("Who is late shows only with all devices"));
}

TEST_F(Navigation, TwelveRanksFitInNumericOrderUntilOneIsUnfolded) {
    openRanks(12);
    goTo("timeline");
    auto* canvas = shown<TimelineCanvas>();
    const std::vector<Track> tracks(canvas->tracks().scrolling().begin(), canvas->tracks().scrolling().end());
    ASSERT_EQ(tracks.size(), 12);
    for (int rank = 0; rank < 12; ++rank) EXPECT_EQ(tracks[rank].title, QString("rank%1/GPU:0").arg(rank));
    EXPECT_LT(canvas->bandOf(tracks[7].key).value().bottom(), canvas->viewport()->height());
    click(canvas->viewport(), QPointF(60, canvas->bandOf(tracks[0].key).value().center().y()));
    EXPECT_TRUE(canvas->bandOf(Track::Key::of(state().trace().devices.begin()->launches.front().from.lane)));
    press(Qt::Key_K);
    EXPECT_GT(canvas->tracks().scrolling().size(), 48);
}

TEST_F(Navigation, TheLayerTreeKeepsItsColumnsBesideTheInspector) {
    click(shown<QPushButton>("sample"));
    goTo("scopes");
    auto* tree = shown<TableView>();
    click(tree->viewport(), rowPosition("layer_1"));
    ASSERT_TRUE(shown<Inspector>()->isVisible());
    EXPECT_LE(tree->header()->length(), tree->viewport()->width());
    for (int section = 0; section < 6; ++section) EXPECT_FALSE(tree->isColumnHidden(section));
    EXPECT_EQ(tree->model()->headerData(5, Qt::Horizontal), "Of roof");
}

TEST_F(Navigation, TheInspectorsTabsShowBesideTheViewOrFillTheWindow) {
    openTrainingRun("roofline");
    follow("Inspect it");
    EXPECT_EQ(view(), "roofline");
    EXPECT_EQ(textIn(shown<AnalysisPage>("bottleneck")->table()->figure("op")), "fusion.1");
    follow("Fill the Window");
    EXPECT_EQ(view(), "bottleneck");
    EXPECT_GT(shown<Inspector>()->width(), 1000);
    follow("Fill the Window");
    EXPECT_EQ(view(), "roofline");
}

TEST_F(Navigation, CompareOffersARecentCaptureAndThenIsOneOfThePlaces) {
    const std::filesystem::path after = projectFile("resources/samples/transformer-wider-mlp.xplane.pb.zst");
    open(after);
    open(sampleCapture());
    click(placeButton("Compare"));
    click(shown<QPushButton>("inlineLink"));
    ASSERT_EQ(view(), "compare");
    EXPECT_THAT(verdict().toStdString(),
                testing::AllOf(HasSubstr("shape 256 → 1024"), HasSubstr("capture.py:95")));
    press(Qt::Key_Tab, Qt::ControlModifier);
    click(shown<TableView>()->viewport(), rowPosition("optimizer"));
    EXPECT_THAT(shown<InspectionText>()->toPlainText().toStdString(), HasSubstr("Ops that changed most"));
    click(placeButton("Layers"));
    EXPECT_EQ(state().trace().name, "transformer-wider-mlp");
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(view(), "compare-layers");
}

}  // namespace
}  // namespace ridgeline::test
