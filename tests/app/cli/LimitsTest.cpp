#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "model/platform/Decompress.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

/// With a minute of processor time, files of 1 GiB and, where no sanitizer needs the address space, 2 GiB of
/// it.
Finished runCapped(const std::string& view, const std::filesystem::path& path) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    constexpr const char* kAddressSpace = "unlimited";
#else
    constexpr const char* kAddressSpace = "2147483648";
#endif
    const auto temporary = scratchFolder();
    Finished finished = runShell(
        fmt::format("TMPDIR='{}' MALLOC_ARENA_MAX=2 prlimit --cpu=60 --fsize=1073741824 --as={} '{}' {} '{}'",
                    temporary.string(), kAddressSpace, RIDGELINE_CLI, view, path.string()));
    EXPECT_TRUE(std::filesystem::is_empty(temporary));
    return finished;
}

void expectRefusal(const std::filesystem::path& path, const std::string& cause) {
    const Finished finished = runCapped("overview", path);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, testing::AllOf(HasSubstr(path.filename().string()), HasSubstr(cause)));
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t time = 0; time < times; ++time) all += text;
    return all;
}

std::string tarEntry(const std::string& name, const std::string& content, std::uint64_t size) {
    std::string header(512, '\0');
    const auto put = [&](std::size_t at, const std::string& text) { header.replace(at, text.size(), text); };
    put(0, name);
    put(124, fmt::format("{:011o}", size));
    put(148, "        0");
    put(257, "ustar");
    put(263, "00");
    int sum = 0;
    for (const unsigned char byte : header) sum += byte;
    put(148, fmt::format("{:06o}", sum));
    return header + content + std::string((512 - (content.size() % 512)) % 512, '\0');
}

TEST(Limits, ABombIsRefusedBeforeItFillsTheDisk) {
    const std::string frame = zstdCompressed(std::string(16 << 20, '\n'));
    expectRefusal(writeFile(scratchFolder() / "bomb.xplane.pb.zst", repeated(frame, 6400)),
                  "over 500 times its size");
    expectRefusal(
        writeFile(scratchFolder() / "bomb.tar", tarEntry("a.xplane.pb", "x", std::uint64_t{7} << 30U)),
        "over 500 times its size");
}

TEST(Limits, AnArchiveOfEndlessEntriesIsRefused) {
    const auto archiveOf = [](const char* name, std::size_t thousands) {
        return writeFile(scratchFolder() / "many.tar.zst",
                         repeated(zstdCompressed(repeated(tarEntry(name, "", 0), 1000)), thousands));
    };
    expectRefusal(archiveOf("a.txt", 201), "over 200,000 entries");
}

TEST(Limits, AnArchivesPathsLeadNowhereOnDisk) {
    const auto folder = scratchFolder();
    const std::string capture = trainingRun().space.SerializeAsString();
    const auto archive = writeFile(folder / "inner/run.tar",
                                   tarEntry("../a.xplane.pb", capture, capture.size()) +
                                       tarEntry((folder / "b.xplane.pb").string(), capture, capture.size()) +
                                       std::string(1024, '\0'));
    EXPECT_THAT(runCapped("ops", archive).output, HasSubstr("fusion.1"));
    EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(folder), {}), 2);
}

TEST(Limits, ANameOfAMegabyteIsReadAndOneOfNineIsRefused) {
    const auto captureWith = [](const std::string& name) {
        Capture capture;
        capture.tpu()
            .op(name, "dot", {{"tf_op", name}, {"source", name}})
            .line("XLA Ops")
            .event(name, 0, 5)
            .event(name, 9, 5);
        return capture.save();
    };
    for (const char* piece : {"a", "a/", "(", "jvp(", "<", "%a = (", "f32[1]{0}, "}) {
        const auto path = captureWith(repeated(piece, (1 << 20) / std::strlen(piece)));
        for (const char* view : {"overview", "scopes --raw", "sources --stacks", "noncompute"})
            EXPECT_EQ(runCapped(view, path).status, 0) << piece << view;
    }
    expectRefusal(captureWith(std::string(9 << 20, 'a')), "longer than 8 MiB");
}

TEST(Limits, HalfAnHourOfTwoThousandDevicesIsSummed) {
    constexpr std::int64_t kHalfHour = 1'800'000'000;
    Capture capture;
    for (int device = 0; device < 2000; ++device)
        capture.tpu(device).op("dot.1", "dot").line("XLA Ops").event("dot.1", 0, kHalfHour);
    const auto trace = capture.load();
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 2000 * kHalfHour}}));
    for (const View& analysis : allViews())
        EXPECT_NO_THROW(analyze(*trace, analysis.name == "graph" ? "ops" : analysis.name)) << analysis.name;
}

TEST(Limits, MoreHostsThanFileDescriptorsAllOpen) {
    const auto folder = scratchFolder();
    for (int host = 0; host < 200; ++host) longRun(1, 3).save(folder / fmt::format("h{}.xplane.pb", host));
    const Finished finished = runShell(
        fmt::format("prlimit --nofile=64 '{}' overview '{}' --format json", RIDGELINE_CLI, folder.string()));
    EXPECT_EQ(nlohmann::json::parse(finished.output)["summary"]["devices"], 200) << finished.errors;
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(Limits, ARunWhoseHostsFitOneByOneIsSummarized) {
    const auto folder = scratchFolder();
    Capture capture;
    PlaneWriter ops = capture.tpu().op("dot", "dot").line("Steps").event("0", 0, 100'000).line("XLA Ops");
    for (std::int64_t run = 0; run < 50'000; ++run) ops.event("dot", 2 * run, 1);
    for (int host = 0; host < 40; ++host) capture.save(folder / fmt::format("h{}.xplane.pb", host));
    const auto ask = [&](const char* words) {
        return runShell(
            fmt::format("RIDGELINE_MEMORY_MB=64 '{}' {} '{}'", RIDGELINE_CLI, words, folder.string()));
    };
    const Finished summed = ask("ops");
    EXPECT_EQ(summed.status, 0) << summed.errors;
    EXPECT_THAT(summed.output, testing::AllOf(HasSubstr("2,000,000"), HasSubstr("summarized one by one")));
    EXPECT_THAT(ask("events").errors, HasSubstr("--host"));
    EXPECT_EQ(ask("events --host h3 --top 1").status, 0);
}

TEST(Limits, MemoryThatNoEstimateForeseesEndsInARefusal) {
    std::string table = "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)\n";
    for (int row = 0; row < 200'000; ++row) table += fmt::format("k{0},k{0},AI_CORE,{0}0.5,5\n", row);
    const auto path = writeFile(scratchFolder() / "op_summary_1.csv", table);
    for (const char* limit : {"RIDGELINE_MEMORY_MB=40", "prlimit --as=200000000"}) {
        const Finished finished =
            runShell(fmt::format("{} '{}' overview '{}'", limit, RIDGELINE_CLI, path.string()));
        EXPECT_EQ(finished.status, 1) << limit;
        EXPECT_THAT(finished.errors, HasSubstr("memory")) << limit;
    }
}
#endif

TEST(Limits, SumsThatWouldOverflowAreRefused) {
    constexpr std::int64_t kHour = 3'600'000'000;
    Capture longOps;
    PlaneWriter tpu = longOps.tpu().op("dot.1", "dot").line("XLA Ops");
    for (std::int64_t start = 0; start < 300; ++start) tpu.event("dot.1", start, 19 * kHour);
    expectRefusal(longOps.save(), "over 20 days");

    Capture wideWindows;
    for (int device = 0; device < 16; ++device)
        wideWindows.tpu(device)
            .op("dot.1", "dot")
            .line("XLA Ops")
            .event("dot.1", 0, 1)
            .event("dot.1", 300 * kHour, 1);
    expectRefusal(wideWindows.save(), "over 100 days");

    expectRefusal(
        writeFile(scratchFolder() / "op_statistic.csv",
                  "OP Type,Count,Total Time(us)\n" + repeated("Add,900000000000000,1\n", 9) + "Mul,1,1\n"),
        "more often than any could");
}

TEST(Limits, DeepNestingIsReadOrRefusedInTime) {
    const std::string good = R"({"ph": "X", "name": "good", "pid": 1, "tid": 1, "ts": 1, "dur": 2})";
    const std::string deep = R"({"ph": "X", "name": "deep", "ts": 1, "dur": 1, "args": {"a": )" +
                             repeated("[", 1'000'000) + repeated("]", 1'000'000) + "}}";
    const Finished json = runCapped(
        "info", writeFile(scratchFolder() / "deep.json", fmt::format("[{0},\n{1},\n{0}]", good, deep)));
    EXPECT_EQ(json.status, 0);
    EXPECT_THAT(json.output, testing::ContainsRegex("Thread 1 +2 "));

    const auto nested = [](std::int64_t loops) {
        Capture capture;
        PlaneWriter tpu = capture.tpu().op("while.1", "while").op("fusion.1", "loop fusion").line("XLA Ops");
        for (std::int64_t depth = 0; depth < loops; ++depth)
            tpu.event("while.1", depth, (2 * (loops - depth)) + 1);
        tpu.event("fusion.1", loops, 1);
        return capture.save();
    };
    for (const char* view : {"overview", "loops", "scopes --iterations"})
        EXPECT_EQ(runCapped(view, nested(3000)).status, 0) << view;
    expectRefusal(nested(200'000), "thousands of ops run at once");
}

}  // namespace
}  // namespace ridgeline::test
