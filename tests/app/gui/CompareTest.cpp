#include <QPushButton>

#include "tests/support/Files.h"
#include "tests/support/TraceJson.h"
#include "tests/window/WindowFixture.h"
#include "widgets/compare/TimelinePair.h"

namespace ridgeline::test {

class CompareTest : public WindowFixture {
protected:
    /// Three steps of 100 µs from `start`, in which one op takes `micros`.
    static QUrl runNamed(const std::string& name, const std::string& op, std::int64_t micros,
                         std::int64_t start = 0) {
        Capture capture;
        PlaneWriter tpu =
            capture.tpu().op(op, "loop fusion", {{"tf_op", "jit(f)/" + op + "/mul:"}}).line("XLA Ops");
        PlaneWriter steps = PlaneWriter(tpu).line("Steps");
        for (const std::int64_t step : {0, 1, 2}) {
            tpu.event(op, start + (step * (micros + 50)), micros);
            steps.event(std::to_string(step), start + (step * (micros + 50)), micros + 50);
        }
        return QUrl::fromLocalFile(capture.save(scratchFolder() / (name + ".xplane.pb")).c_str());
    }

    QString headline() const { return shown<QLabel>("headline")->text(); }
    void showTab(int index) const {
        Tabs& tabs = window->workspace().comparison()->tabs();
        click(&tabs, tabs.tabRect(index).center());
    }
};

TEST_F(CompareTest, TwoDroppedCapturesAreComparedAndCanBeSwappedAndClosed) {
    ASSERT_TRUE(drop({runNamed("before", "mlp", 50), runNamed("after", "mlp", 75)}));
    EXPECT_EQ(headline(), "Step 100 → 125 µs, +25.0%; 100% of it is mlp");
    click(shown<QToolButton>("swap"));
    EXPECT_EQ(headline(), "Step 125 → 100 µs, -20.0%; 100% of it is mlp");
    click(shown<QToolButton>("closeA"));
    EXPECT_EQ(window->workspace().comparison(), nullptr);
    EXPECT_EQ(state().trace().name, "before");
}

TEST_F(CompareTest, ASecondCaptureComparesOnTheRightAndOpensOnTheLeft) {
    drop({runNamed("first", "mlp", 50)}, {1000, 400});
    ASSERT_TRUE(drop({runNamed("second", "mlp", 100)}, {1000, 400}));
    EXPECT_EQ(window->windowTitle(), "first → second – Ridgeline");
    drop({QUrl::fromLocalFile(writeFile(scratchFolder() / "empty.xplane.pb", "").c_str())}, {1000, 400});
    EXPECT_TRUE(headline().startsWith("Step 100 → 150 µs"));
    drop({runNamed("third", "mlp", 50)}, {200, 400});
    EXPECT_EQ(window->windowTitle(), "third – Ridgeline");
}

TEST_F(CompareTest, TwoServersAreComparedInTheStageThatIsPicked) {
    const auto server = [](const std::string& name, int prefillUs) {
        TraceJson json;
        int at = 0;
        for (int step = 0; step < 9; ++step) {
            const int length = step % 3 == 0 ? prefillUs : 95;
            json.host("user_annotation", step % 3 == 0 ? "step[EXTEND bs=1 toks=9]" : "step[DECODE bs=1]", at,
                      3)
                .launch(at + 1, "gemm", at + 5, length);
            at += length + 5;
        }
        return QUrl::fromLocalFile(writeFile(scratchFolder() / (name + ".json"), json.text()).c_str());
    };
    ASSERT_TRUE(drop({server("before", 395), server("after", 795)}));
    EXPECT_TRUE(headline().startsWith("Prefill step 400 → 800 µs")) << headline().toStdString();
    EXPECT_EQ(shown<QComboBox>("comparedStage")->currentText(), "Prefill");
    shown<QComboBox>("comparedStage")->setFocus();
    press(Qt::Key_Down);
    EXPECT_TRUE(headline().startsWith("Decode step")) << headline().toStdString();
}

TEST_F(CompareTest, ARemovedAndAnAddedOpCanBePairedByHand) {
    drop({runNamed("a", "old", 50), runNamed("b", "new", 60)});
    showTab(2);
    click(shown<TableView>()->viewport(), rowPosition("old"));
    EXPECT_FALSE(shown<QPushButton>("pair")->isEnabled());
    click(shown<TableView>()->viewport(), rowPosition("new"), Qt::ControlModifier);
    click(shown<QPushButton>("pair"));
    const Table& ops = window->workspace().comparison()->result()->ops;
    EXPECT_EQ(timesOf(ops, "match", "delta_ps"), (Times{{"by hand", 10}}));
    QApplication::setDoubleClickInterval(5000);  // so that the inspector does not move the row meanwhile
    doubleClick(shown<TableView>()->viewport(), rowPosition("new"));
    ASSERT_EQ(view(), "ops");
    EXPECT_EQ(focusedOp(), "new");
}

TEST_F(CompareTest, ALayerLeadsToItsOpsAndLeavesNoFilter) {
    drop({runNamed("a", "old", 50), runNamed("b", "new", 60)});
    showTab(1);
    click(shown<TableView>()->viewport(), rowPosition("new"));
    press(Qt::Key_Return);
    EXPECT_EQ(view(), "compare-ops");
    EXPECT_EQ(shown<TableView>()->model()->rowCount(), 1);
    for (Document* run : window->workspace().runs()) EXPECT_EQ(run->state().selection(), Selection());
}

TEST_F(CompareTest, TheTimelinesStartAtTheirStepsAndZoomTogether) {
    drop({runNamed("a", "mlp", 50), runNamed("b", "mlp", 150, 7000)});
    showTab(6);
    TimelineCanvas& a = shown<TimelinePair>()->canvas(0);
    const TimelineCanvas& b = shown<TimelinePair>()->canvas(1);
    const Picoseconds before = a.view().visible().duration();
    turnWheel(a.viewport(), {400, 60}, 3, Qt::ControlModifier);
    EXPECT_LT(a.view().visible().duration(), before);
    EXPECT_EQ(b.view().visible().duration(), a.view().visible().duration());
    EXPECT_EQ(b.view().xOf(7200 * kUs), a.view().xOf(100 * kUs));
}

TEST_F(CompareTest, AFilterLeavesTheScopesInCommonAndTheRooflineIsPerStep) {
    click(shown<QPushButton>("sampleComparison"));
    window->workspace().runs().front()->state().setOpFilter({.scope = "layer_1/attention"});
    Job::settle();
    const ComparisonTables& tables = *window->workspace().comparison()->result();
    EXPECT_FALSE(hasNote(tables.tree.notes, "different_scopes"));
    const std::string_view op = textIn(tables.roofline.cell(0, "name"));
    EXPECT_NEAR(numberOf(tables.roofline, op, "self_ps"), numberOf(tables.ops, op, "b_ps"), 1000);
}

TEST_F(CompareTest, TheSampleComparisonIsOneClickAwayAndFollowsARunsStep) {
    click(shown<QPushButton>("sampleComparison"));
    EXPECT_TRUE(headline().endsWith("layer_*/mlp")) << headline().toStdString();
    for (int tab = 0; tab < ComparePage::viewNames().size(); ++tab) {
        showTab(tab);
        EXPECT_EQ(window->size(), QSize(1280, 720));
    }
    click(shown<QToolButton>("showB"));
    state().setSelection({.steps = {3}});
    click(shown<QToolButton>("showComparison"));
    EXPECT_EQ(textIn(window->workspace().comparison()->result()->tree.figure("b")),
              "transformer-wider-mlp: 1 step on 2 devices");
}

}  // namespace ridgeline::test
