#include <gmock/gmock.h>

#include "model/base/Error.h"
#include "model/table/Writers.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Riegeli.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

/// An op of 40 µs at `start`. Each record numbers its names from 1.
std::string recordOf(const std::string& op, std::int64_t start) {
    Capture capture;
    capture.tpu().op(op, "loop fusion", {{"flops", start}}).line("XLA Ops").event(op, start, 40);
    return capture.space.SerializeAsString();
}

std::shared_ptr<const Trace> loadRiegeli(const std::string& bytes) {
    return loadPath(writeFile(scratchFolder() / "host.xplane.riegeli", bytes).parent_path());
}

TEST(Riegeli, RecordsAreJoinedByNameAndARepeatedEventCountsOnce) {
    const auto trace = loadRiegeli(
        riegeliFile({recordOf("a", 100), recordOf("b", 200), recordOf("b", 200), recordOf("c", 300)}));
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"a", 40}, {"b", 40}, {"c", 40}}));
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "c", "flops"), 300);
    EXPECT_EQ(budgetOf(*trace)["idle"], 120);
}

TEST(Riegeli, ADamagedChunkCostsOnlyItselfAndItsTimeIsUnrecorded) {
    const std::string whole =
        riegeliFile({recordOf("a", 100), recordOf("b", 200), recordOf("c", 300), recordOf("d", 400)});
    for (const std::size_t offset : {30, 80}) {  // in the second chunk's header, and in its data
        std::string bytes = whole;
        bytes[65536 + offset] ^= 1;
        const auto trace = loadRiegeli(bytes);
        EXPECT_EQ(selfTimesOf(*trace), (Times{{"a", 40}, {"c", 40}, {"d", 40}}));
        EXPECT_EQ(budgetOf(*trace)["unrecorded"], 160);
        EXPECT_EQ(budgetOf(*trace)["idle"], 60);
        EXPECT_THAT(codesOf(trace->notes), testing::Contains("damaged"));
    }
    EXPECT_EQ(selfTimesOf(*loadRiegeli(whole.substr(0, 65536 + 90))), (Times{{"a", 40}}));
    EXPECT_THROW(loadRiegeli(whole.substr(0, 100)), FileError);
}

TEST(Riegeli, ARealCaptureAcrossManyBlocksGivesItsOwnNumbers) {
    const std::string space = runShell("zstd -dc " + sampleCapture().string()).output;
    const auto plain = loadPath(sampleCapture());
    const auto joined = loadRiegeli(riegeliFile({space}));
    for (const char* view : {"budget", "ops", "memory"})
        EXPECT_EQ(toCsv(analyze(*joined, view)), toCsv(analyze(*plain, view))) << view;
}

}  // namespace
}  // namespace ridgeline::test
