#include "tests/support/TraceJson.h"
#include "tests/window/WindowFixture.h"
#include "widgets/compare/ComparePage.h"

namespace ridgeline::test {

using Formats = WindowFixture;

TEST_F(Formats, ATableOfTotalsSaysWhyItHasNoTimelineAndShowsItsSymptoms) {
    open(writeFile(scratchFolder() / "k.csv",
                   "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n0,k,Duration,us,5\n0,k,Waves Per "
                   "SM,,0.15\n"),
         "timeline");
    QString text;
    for (const QLabel* label : shown<EmptyState>()->findChildren<QLabel*>()) text += label->text();
    EXPECT_THAT(text.toStdString(), testing::HasSubstr("measures each launch by itself"));
    window->document()->showView("kernels");
    Job::settle();
    click(shown<TableView>()->viewport(), rowPosition("k"));

    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("small grid"));
}

TEST_F(Formats, RunsOfDifferentFormatsCompareAndTheTabsHaveKeys) {
    const auto json = writeFile(scratchFolder() / "t.json", TraceJson().kernel("k", 0, 5).text());
    ASSERT_TRUE(drop({QUrl::fromLocalFile(json.c_str()), QUrl::fromLocalFile(trainingRun().save().c_str())}));
    for (int tab = 0; tab < 2; ++tab) press(Qt::Key_PageDown, Qt::ControlModifier);
    EXPECT_EQ(shown<ComparePage>()->currentView(), "compare-ops");
    EXPECT_THAT(textsOf(shown<TableView>()->tableModel().table(), "status"), testing::Contains("removed"));
}

}  // namespace ridgeline::test
