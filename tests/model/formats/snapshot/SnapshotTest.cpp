#include <gmock/gmock.h>

#include "model/base/Error.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

std::string pickled(std::string_view text) {
    return fmt::format("\x8c{}{}", static_cast<char>(text.size()), text);
}

std::string pickled(std::int32_t number) {
    return 'J' + std::string(reinterpret_cast<const char*>(&number), sizeof number);
}

std::string pickledDict(const std::map<std::string, std::string>& items) {
    std::string bytes = "}(";
    for (const auto& [key, value] : items) bytes += pickled(key) + value;
    return bytes + 'u';
}

std::string framesAt(int line) {
    const auto frame = [](std::string_view file, int number, std::string_view name) {
        return pickledDict({{"filename", pickled(file)}, {"line", pickled(number)}, {"name", pickled(name)}});
    };
    return "](" + frame("Alloc.cpp", 0, "malloc") + frame("/job/model.py", line, "forward") +
           frame("/job/train.py", 5, "main") + 'e';
}

std::string historyEntry(std::string_view action, int address, int size, int line) {
    return pickledDict({{"action", pickled(action)},
                        {"addr", pickled(address)},
                        {"size", pickled(size)},
                        {"frames", framesAt(line)},
                        {"device_free", pickled(10)}});
}

/// Weights of 1,000 bytes are older than the history. It allocates `activations` and 200 more, fails, and
/// frees them.
std::filesystem::path writeSnapshot(int activations) {
    const std::string weights = pickledDict({{"address", pickled(1)},
                                             {"size", pickled(1024)},
                                             {"requested_size", pickled(1000)},
                                             {"state", pickled("active_allocated")},
                                             {"frames", framesAt(10)}});
    const std::string segment = pickledDict(
        {{"device", pickled(0)}, {"total_size", pickled(8000)}, {"blocks", "](" + weights + 'e'}});
    const std::string history =
        historyEntry("segment_alloc", 0, 6000, 20) + historyEntry("alloc", 2, activations, 20) +
        historyEntry("alloc", 3, 200, 30) + historyEntry("oom", 0, 4000, 40) +
        historyEntry("free_requested", 2, activations, 20) +
        historyEntry("free_completed", 2, activations, 20) + historyEntry("free_completed", 3, 200, 30);
    return writeFile(
        scratchFolder() / "m.pickle",
        "\x80\x04" +
            pickledDict({{"segments", "](" + segment + 'e'}, {"device_traces", "](](" + history + "ee"}}) +
            '.');
}

TEST(Snapshot, ThePeakGoesBackFromTheFinalStateAndItsBlocksHaveLinesAndStacks) {
    const auto trace = loadPath(writeSnapshot(2000));
    const Table lines = analyze(*trace, "heap", {}, {.groupBy = Grouping::Source});
    EXPECT_EQ(numberIn(lines.figure("peak_bytes")), 3200);
    EXPECT_EQ(numberIn(lines.figure("cached_bytes")), 4800);
    EXPECT_THAT(textsOf(lines, "name"),
                testing::ElementsAre("/job/model.py:20", "/job/model.py:10", "/job/model.py:30"));
    const Table stacks = analyze(*trace, "heap", {}, {.stacks = true});
    EXPECT_EQ(numberOf(stacks, "train.py:5 in main", "size_bytes"), 3200);
    EXPECT_EQ(textIn(stacks.cell(1, "name")), "model.py:20 in forward");
    EXPECT_EQ(stacks.rows.at(1).depth, 1U);
    EXPECT_EQ(numberIn(analyze(*trace, "heap", {}, {.overTime = true}).cell(0, "reserved_bytes")), 2000);
}

TEST(Snapshot, RunningOutIsExplainedByFragmentsOrBySize) {
    const auto explanation = [](int activations) {
        const auto trace = loadPath(writeSnapshot(activations));
        return std::ranges::find(trace->notes, "out_of_memory", &Note::code)->text.text();
    };
    EXPECT_THAT(explanation(2000), testing::AllOf(HasSubstr("model.py:40 in forward asked for 3.91 KiB"),
                                                  HasSubstr("not in one piece")));
    EXPECT_THAT(explanation(6000), HasSubstr("too little even in sum"));
}

TEST(Snapshot, TwoAreComparedByWhatIsAliveAtTheirPeaks) {
    const Finished run = runShell(fmt::format("{} compare {} {} --format csv", RIDGELINE_CLI,
                                              writeSnapshot(2000).string(), writeSnapshot(5000).string()));
    EXPECT_THAT(run.output, HasSubstr("model.py:20 in forward,2000,5000,3000,150"));
}

TEST(Snapshot, APickleThatCallsAnythingOrIsCutIsRefusedAndOneThatHoldsItselfEnds) {
    const auto refusal = [](const std::string& bytes) -> std::string {
        try {
            loadPath(writeFile(scratchFolder() / "m.pickle", bytes));
        } catch (const FileError& error) {
            return error.what();
        }
        return "opened";
    };
    const std::string start = "\x80\x04}\x94" + pickled("segments");
    for (const char* opcode : {"cos\ngetcwd\n", "\x93", "R", "b", "\x81", "i", "o", "P"})
        EXPECT_THAT(refusal(start + opcode + "s."), HasSubstr("Nothing of it was run"));
    EXPECT_THAT(refusal(readFile(writeSnapshot(1)).substr(0, 300)), HasSubstr("cut off"));
    std::string repeated =
        start + "](" + pickledDict({{"blocks", "](" + std::string(500, 'N') + 'e'}}) + '\x94';
    for (int copy = 0; copy < 500; ++copy) repeated += "h\x01";
    EXPECT_THAT(refusal(repeated + "es."), HasSubstr("damaged"));
    EXPECT_THAT(refusal(start + std::string("]h\0as.", 6)), HasSubstr("no allocated block"));
}

}  // namespace
}  // namespace ridgeline::test
