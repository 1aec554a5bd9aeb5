#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>

#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/UsageChart.h"
#include "widgets/export/ExportActions.h"
#include "widgets/graph/GraphChart.h"

namespace ridgeline::test {

class Explain : public WindowFixture {
protected:
    std::string centre() const { return std::string(textIn(table().cell(0, "name"))); }
};

TEST_F(Explain, AFindingLeadsFromTheOverviewToItsOp) {
    openTrainingRun("overview");
    follow("Communication is not hidden");
    EXPECT_EQ(window->document()->currentView(), "findings");
    follow("all-reduce.1");
    EXPECT_EQ(window->document()->currentView(), "collectives");
    EXPECT_EQ(selectedRow(), "all-reduce.1");
}

TEST_F(Explain, TheReportIsOfTheClickedOpAndCopiesAsMarkdown) {
    openTrainingRun("ops");
    click(shown<TableView>()->viewport(), rowPosition("fusion.2"));
    window->document()->showView("bottleneck");
    Job::settle();
    QMenu menu;
    addExportActionsIn(menu, *window);
    menu.actions().front()->trigger();
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                testing::AllOf(testing::StartsWith("# Bottleneck of fusion.2"),
                               testing::HasSubstr("| Of roof | 80.0% |")));
}

TEST_F(Explain, TheGraphWalksOpensAFusionAndShowsItsSource) {
    ProgramWriter writer;
    writer.computation("fused").add("<b>inner\"", "negate");
    const std::int64_t input = writer.computation("main").add("input", "parameter").id();
    writer.add("fusion.1", "fusion", {}, "fused").add_operand_ids(input);
    Capture capture;
    capture.tpu()
        .op("fusion.1", "loop fusion", {{"source", "/job/net.py:2"}})
        .line("XLA Modules")
        .event("jit_f(7)", 0, 5)
        .line("XLA Ops")
        .event("fusion.1", 0, 5);
    capture.embed("jit_f(7)", writer);
    open(capture.save(), "graph");
    auto* chart = shown<GraphChart>();
    EXPECT_LT(chart->boxOf(1).right(), chart->boxOf(0).left());

    state().setSourceFolder(
        writeFile(scratchFolder() / "net.py", "import jax\ny = -x\n").parent_path().c_str());
    Job::settle();
    EXPECT_EQ(shown<QPlainTextEdit>("sourceCode")->textCursor().blockNumber(), 1);
    EXPECT_TRUE(shown<QPlainTextEdit>("sourceCode")->toPlainText().contains("2  y = -x"));
    follow("Open Fusion");
    EXPECT_TRUE(shown<QPlainTextEdit>("instructionText")->toPlainText().startsWith("%<b>inner\" = "));
    follow("Up to Caller");
    click(chart, chart->boxOf(1).center());
    EXPECT_EQ(centre(), "input");
    click(shown<QToolButton>("back"));
    EXPECT_EQ(centre(), "fusion.1");
}

TEST_F(Explain, MemoryHasAChartAndACaptureWithoutEventsSaysWhy) {
    open(sampleCapture(), "memory");
    EXPECT_EQ(shown<QComboBox>("module")->currentText(), "jit_train_step");
    EXPECT_GT(shown<UsageChart>()->rowAt(shown<UsageChart>()->rect().center()), 10);
    window->document()->showView("heap");
    Job::settle();
    QString text;
    for (const QLabel* label : shown<EmptyState>()->findChildren<QLabel*>()) text += label->text();
    EXPECT_TRUE(text.contains("JAX records them on TPU and GPU"));
}

}  // namespace ridgeline::test
