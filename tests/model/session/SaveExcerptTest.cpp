#include <gmock/gmock.h>

#include "model/base/Error.h"
#include "model/session/SaveExcerpt.h"
#include "model/table/Writers.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

std::shared_ptr<const Trace> excerptOf(const Trace& trace, const Selection& selection,
                                       bool compresses = false) {
    const auto path = scratchFolder() / "excerpt";
    saveExcerpt({trace, selection}, path, compresses);
    return loadPath(path);
}

/// Rows of equal time may come in either order.
std::multiset<std::string> linesOf(Table table) {
    // The critical path also runs through what an excerpt leaves out.
    if (table.hasColumn("path_ps")) {
        for (Row& row : table.rows) row.cells[table.columnIndex("path_ps")] = {};
    }
    std::multiset<std::string> lines;
    std::istringstream csv(toCsv(table));
    for (std::string line; std::getline(csv, line);) lines.insert(line);
    return lines;
}

}  // namespace

TEST(Excerpt, OfARealCaptureReopensWithTheSameNumbers) {
    const auto trace = loadPath(sampleCapture());
    for (const Selection& selection :
         {Selection{.devices = {"CPU:1"}, .steps = {2}}, Selection{.steps = {1, 2}},
          Selection{.range = TimeRange{150 * kMillisecond, 170 * kMillisecond}},
          Selection{.devices = {"CPU:0"}}}) {
        const auto excerpt = excerptOf(*trace, selection, true);
        EXPECT_LT(excerpt->eventsInFiles(), trace->eventsInFiles());
        for (const char* view : {"budget", "ops", "scopes", "roofline"})
            EXPECT_EQ(linesOf(analyze(*excerpt, view)), linesOf(analyze(*trace, view, selection)))
                << view << ", " << selection.describe().text();
        EXPECT_EQ(analyze(*excerpt, "steps").figure("step_ps"),
                  analyze(*trace, "steps", selection).figure("step_ps"));
    }
}

TEST(Excerpt, TimeBetweenItsStepsIsUnrecordedAndInferredStepsKeepTheirNumbers) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    for (const std::int64_t at : {0, 100, 200, 300}) gpu.kernel("a", at, 30).kernel("b", at + 30, 30);
    const auto excerpt = excerptOf(*capture.load(), {.steps = {0, 2}});
    EXPECT_EQ(budgetOf(*excerpt), (Times{{"compute", 120}, {"idle", 80}, {"unrecorded", 100}}));
    EXPECT_EQ(budgetOf(*excerpt, {.steps = {2}}), (Times{{"compute", 60}, {"idle", 40}}));
    EXPECT_THAT(textsOf(analyze(*excerpt, "steps"), "origin"), testing::ElementsAre("inferred", "inferred"));
    EXPECT_EQ(budgetOf(*excerptOf(*excerpt, {})), budgetOf(*excerpt));
}

TEST(Excerpt, KeepsTheCausesOfIdleTimeWhenTheHostRunsFarAhead) {
    Capture capture;
    PlaneWriter host = capture.plane("/host:CPU").line("python");
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    for (std::int64_t launch = 0; launch < 8; ++launch) {
        host.event("launch", launch, 1, {{"correlation_id", launch}});
        gpu.kernel(launch % 2 == 0 ? "a" : "b", 100 + (50 * launch), 30, {{"correlation_id", launch}});
    }
    EXPECT_EQ(analyze(*excerptOf(*capture.load(), {.steps = {1}}), "gaps").figure("launched_ps"),
              Cell(40 * kUs));
}

TEST(Excerpt, HasNoIterationsOfALoopThatItCuts) {
    const auto trace = trainingRun().load();
    EXPECT_FALSE(
        analyze(*excerptOf(*trace, {.range = TimeRange{40 * kUs, 100 * kUs}}), "loops").rows.empty());
    EXPECT_TRUE(analyze(*excerptOf(*trace, {.range = TimeRange{60 * kUs, 100 * kUs}}), "loops").rows.empty());
}

TEST(Excerpt, IsAnXSpaceWithoutTheRestOfTheCapture) {
    const auto path = scratchFolder() / "part.xplane.pb";
    saveExcerpt({*trainingRun().load(), {.devices = {"TPU:1"}, .steps = {0}}}, path, false);
    wire::Space space;
    ASSERT_TRUE(space.ParseFromString(readFile(path)));
    EXPECT_EQ(space.planes(1).name(), "/device:TPU:1");
    EXPECT_EQ(space.planes(1).lines(2).events_size(), 7);
    for (const char* other : {"TPU:0", "needle"})
        EXPECT_THAT(readFile(path), testing::Not(testing::HasSubstr(other)));
}

TEST(Excerpt, OfSeveralHostsIsAFolderAndNeverReplacesTheCapture) {
    const auto folder = scratchFolder();
    trainingRun().save(folder / "a.xplane.pb");
    const std::string before = readFile(trainingRun().save(folder / "b.xplane.pb"));
    const auto trace = loadPath(folder);
    EXPECT_EQ(selfTimesOf(*excerptOf(*trace, {.steps = {1}})), selfTimesOf(*trace, {.steps = {1}}));
    EXPECT_THROW(saveExcerpt({*trace, {.steps = {1}}}, folder, false), FileError);
    EXPECT_EQ(readFile(folder / "b.xplane.pb"), before);
}

}  // namespace ridgeline::test
