#include <gmock/gmock.h>

#include <random>

#include "model/session/Series.h"
#include "model/views/RunsTable.h"
#include "tests/support/Files.h"
#include "tests/support/Jobs.h"

namespace ridgeline::test {
namespace {

std::vector<std::size_t> shiftsAmong(const std::vector<double>& milliseconds) {
    std::vector<RunFigures> runs(milliseconds.size());
    for (std::size_t run = 0; run < runs.size(); ++run)
        runs[run].step = std::llround(milliseconds[run] * kMillisecond);
    std::vector<std::size_t> places;
    for (const Shift& shift : shiftsIn(runs)) places.push_back(shift.run);
    return places;
}

TEST(Trend, AChangeBeginsWhereTheLevelMovesBeyondTheNoise) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
    std::vector<double> nights(60);
    for (double& step : nights) step = 100 + (static_cast<double>(random() % 400) / 100);
    EXPECT_THAT(shiftsAmong(nights), testing::IsEmpty());
    for (double& step : std::span(nights).subspan(23)) step += 10;
    EXPECT_THAT(shiftsAmong(nights), testing::ElementsAre(23));
    for (double& step : std::span(nights).subspan(50)) step -= 30;
    EXPECT_THAT(shiftsAmong(nights), testing::ElementsAre(23, 50));
    EXPECT_THAT(shiftsAmong({100, 100.5, 150}), testing::ElementsAre(2));
    EXPECT_THAT(shiftsAmong({100, 101, 100.5}), testing::IsEmpty());
}

TEST(Trend, ARunThatCannotBeReadKeepsItsRow) {
    const std::filesystem::path folder = scratchFolder();
    const std::vector paths{steppedRun({50, 50, 50}).save(folder / "c.xplane.pb"),
                            writeFile(folder / "b.xplane.pb", "\n\x7f"),
                            steppedRun({80, 80, 80}).save(folder / "a.xplane.pb")};
    const Table table = runsTable(figuresOf(seriesAt(paths, {}), {}, {}, {}, {}));
    EXPECT_EQ(table.cell(0, "step_ps"), Cell(50 * kUs));
    EXPECT_FALSE(isKnown(table.cell(1, "step_ps")));
    EXPECT_EQ(numberIn(table.cell(2, "change_pct")), 60);
    EXPECT_TRUE(hasNote(table.notes, "unreadable_run"));
    EXPECT_THAT(std::string(textIn(table.figure("verdict"))),
                testing::AllOf(testing::StartsWith("From a on"), testing::HasSubstr("compute")));
}

}  // namespace
}  // namespace ridgeline::test
