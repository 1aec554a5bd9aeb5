#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "model/base/Error.h"
#include "model/session/Load.h"
#include "model/session/SaveExcerpt.h"
#include "model/table/Writers.h"
#include "model/views/View.h"
#include "tests/support/Files.h"
#include "tests/support/Jobs.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace fs = std::filesystem;

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs between loads
class StoreCaching : public testing::Test {
protected:
    void SetUp() override { ::setenv("XDG_CACHE_HOME", home.c_str(), 1); }
    void TearDown() override {
        ::unsetenv("XDG_CACHE_HOME");
        ::unsetenv("RIDGELINE_CACHE_GB");
    }
    static void limitStoresTo(double bytes) {
        ::setenv("RIDGELINE_CACHE_GB", fmt::to_string(4 * bytes / 1e9).c_str(), 1);
    }
    // NOLINTEND(concurrency-mt-unsafe)

    std::shared_ptr<const Trace> load(const fs::path& path, LoadOptions options = {}) {
        wasParsed = false;
        options.leastCachedBytes = 0;
        const Task task({},
                        [this](Stage stage, double /*fraction*/) { wasParsed |= stage == Stage::Reading; });
        return loadRun(findRuns(path).front(), task, options);
    }

    std::vector<fs::path> stores() const {
        std::vector<fs::path> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(home)) {
            if (entry.is_regular_file()) files.push_back(entry.path());
        }
        return files;
    }

    void expectSameAgain(const fs::path& path) {
        const std::shared_ptr<const Trace> parsed = load(path);
        ASSERT_TRUE(wasParsed);
        const std::shared_ptr<const Trace> kept = load(path);
        ASSERT_FALSE(wasParsed);
        const auto answer = [](const Trace& trace, const View& view) -> std::string {
            try {
                return toJson(view.run({trace}));
            } catch (const Error& error) {
                return error.what();
            }
        };
        for (const View& view : allViews())
            EXPECT_EQ(answer(*kept, view), answer(*parsed, view)) << view.name;
        for (const LaneId id : parsed->lanes.ids()) {
            if (parsed->lanes[id].events.empty()) continue;
            EXPECT_EQ(kept->details->arguments(kept->lanes[id], 0),
                      parsed->details->arguments(parsed->lanes[id], 0));
        }
    }

    static fs::path gzipped(const fs::path& capture) {
        const fs::path path = scratchFolder() / (capture.filename().string() + ".gz");
        return writeFile(path, runShell("gzip -c " + capture.string()).output);
    }

    static fs::path saved(double kernelUs = 100, const fs::path& path = scratchFolder() / "job.json") {
        return writeFile(path, EagerJob{.kernelUs = kernelUs, .lost = {13}}.json().text());
    }

    fs::path home = scratchFolder();
    bool wasParsed = false;
};

TEST_F(StoreCaching, ABoundThatIsNoNumberIsRefused) {
    for (const char* stated : {"off", "5GB", "0,5", "-1"}) {
        ::setenv("RIDGELINE_CACHE_GB", stated, 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs
        EXPECT_THROW(load(saved()), UsageError) << stated;
    }
    EXPECT_FALSE(fs::exists(home / "ridgeline"));
}

TEST_F(StoreCaching, EveryViewAnswersAsFromTheFile) {
    const fs::path path = saved();
    expectSameAgain(path);
    const fs::path wide = scratchFolder() / "wide.json";
    ASSERT_EQ(runShell(fmt::format("iconv -t UTF-16 -o {} {}", wide.string(), path.string())).status, 0);
    expectSameAgain(wide);
    ASSERT_EQ(runShell("gzip " + path.string()).status, 0);
    expectSameAgain(path.string() + ".gz");
    EXPECT_EQ(fs::status(home / "ridgeline/stores").permissions(), fs::perms::owner_all);
}

TEST_F(StoreCaching, RealCapturesAnswerAsFromTheirFiles) {
    const fs::path folder = projectFile("../shared/captures/kineto");
    if (!fs::exists(folder)) GTEST_SKIP() << "../shared is absent";
    for (const char* name : {"mi300-compiled.json.gz", "vllm-decode-graph.json.gz"})
        expectSameAgain(folder / name);
}

TEST_F(StoreCaching, ACompressedXSpaceAnswersAsFromTheFile) {
    const fs::path path = sampleCapture();
    expectSameAgain(path);
    const auto excerptOf = [](const Trace& trace) {
        const fs::path file = scratchFolder() / "part.xplane.pb";
        saveExcerpt({trace, {.range = trace.devices.begin()->steps.at(1).range}}, file, false);
        return readFile(file);
    };
    EXPECT_EQ(excerptOf(*load(path)),
              excerptOf(*loadRun(findRuns(path).front(), {}, {.leastCachedBytes = std::nullopt})));
}

TEST_F(StoreCaching, RealXSpacesAnswerAsFromTheirFiles) {
    const fs::path folder = projectFile("../shared/captures");
    if (!fs::exists(folder)) GTEST_SKIP() << "../shared is absent";
    for (const char* name : {"tpu/v6e-host-offload.xplane.pb", "gpu/jax-mi300-conv-legacy.xplane.pb"})
        expectSameAgain(gzipped(folder / name));
    expectSameAgain(folder / "chrome/xla-nvidia-2gpu.trace.json.gz");
}

TEST_F(StoreCaching, WritingCanWaitForTheAnswerAndLeavesOutLaterNotes) {
    const fs::path path = saved();
    Keeping keep;
    const std::shared_ptr<Trace> trace =
        loadRun(findRuns(path).front(), {},
                {.leastCachedBytes = 0, .keepLater = [&keep](Keeping given) { keep = std::move(given); }});
    EXPECT_TRUE(stores().empty());
    ASSERT_TRUE(keep);
    const std::vector<Note> own = trace->notes;
    const Note later("several_runs", lit("This is the newest run"));
    trace->notes.push_back(later);
    keep({});
    EXPECT_EQ(load(path)->notes, own);
    EXPECT_FALSE(wasParsed);
}

TEST_F(StoreCaching, AFileThatChangesBeforeTheWritingIsNotKept) {
    const fs::path path = saved();
    Keeping keep;
    load(path, {.keepLater = [&keep](Keeping given) { keep = std::move(given); }});
    saved(2000, path);
    keep({});
    EXPECT_TRUE(stores().empty());
}

TEST_F(StoreCaching, APlainXSpaceIsNotKept) {
    load(steppedRun({100, 100}).save());
    EXPECT_THAT(stores(), testing::IsEmpty());
}

TEST_F(StoreCaching, OnlyAnEventsArgumentsNeedAKeptXSpacesFile) {
    const fs::path path = writeFile(scratchFolder() / "job.xplane.pb.zst", readFile(sampleCapture()));
    const std::string overview = toJson(viewNamed("overview").run({*load(path)}));
    const std::shared_ptr<const Trace> kept = load(path);
    writeFile(path, "another");
    EXPECT_EQ(toJson(viewNamed("overview").run({*kept})), overview);
    EXPECT_NE(kept->details->program(ProgramId{0}), nullptr);
    EXPECT_THAT([&] { kept->details->arguments(kept->lanes[kept->devices.begin()->opLanes.front()], 0); },
                testing::ThrowsMessage<FileError>(testing::HasSubstr("has changed")));
}

TEST_F(StoreCaching, AHostThatCannotBeUnpackedAgainIsAnErrorAndNotAnotherHostsEvent) {
    const fs::path folder = scratchFolder();
    trainingRun().save(folder / "b.xplane.pb");
    ASSERT_EQ(runShell("gzip " + longRun(1, 200'000).save(folder / "a.xplane.pb").string()).status, 0);
    load(folder);
    const std::shared_ptr<const Trace> kept = load(folder);
    ASSERT_FALSE(wasParsed);
    const auto readFirst = [&] {
        return kept->details->arguments(kept->lanes[kept->devices.begin()->opLanes.front()], 0);
    };
    // As a full disk would.
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small{1000, limit.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &small);
    std::string failure;
    try {
        readFirst();
    } catch (const FileError& error) {
        failure = error.what();
    }
    ::setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(failure, testing::HasSubstr("TMPDIR"));
    EXPECT_THAT(readFirst(), testing::Not(testing::IsEmpty()));
}

TEST_F(StoreCaching, OtherBytesOfTheSameSizeAndDateAreReadAnew) {
    const fs::path path = saved();
    const auto modified = fs::last_write_time(path);
    load(path);
    std::string text = readFile(path);
    text.replace(text.find("cudaLaunchKernel"), 4, "fake");
    fs::last_write_time(writeFile(path, text), modified);
    EXPECT_NO_THROW(eventNamed(*load(path), "fakeLaunchKernel"));
    EXPECT_EQ(stores().size(), 1);
}

TEST_F(StoreCaching, OtherRulesAreReadAnew) {
    const fs::path path = saved();
    load(path);
    EXPECT_THAT(budgetOf(*load(path, {.rules = OpRules({{.match = ".", .kind = Kind::Communication}})})),
                testing::Contains(testing::Key("communication")));
}

TEST_F(StoreCaching, ADamagedStoreIsReplaced) {
    const fs::path path = saved();
    const Times budget = budgetOf(*load(path));
    const std::string whole = readFile(stores().at(0));
    std::string flipped = whole;
    flipped[whole.size() / 2] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, whole.size() / 2), std::string()}) {
        writeFile(stores().at(0), damaged);
        EXPECT_EQ(budgetOf(*load(path)), budget);
        EXPECT_TRUE(wasParsed);
        load(path);
        EXPECT_FALSE(wasParsed);
    }
}

TEST_F(StoreCaching, StaysWithinItsLimitAndLeavesSmallCapturesAlone) {
    loadRun(findRuns(saved()).front());
    EXPECT_THAT(stores(), testing::IsEmpty());
    limitStoresTo(0);
    load(saved());
    EXPECT_THAT(stores(), testing::IsEmpty());
    limitStoresTo(1e6);
    load(saved());
    limitStoresTo(2.5 * static_cast<double>(fs::file_size(stores().at(0))));
    for (int more = 0; more < 3; ++more) load(saved());
    EXPECT_EQ(stores().size(), 2);
}

TEST_F(StoreCaching, ACacheThatCannotBeWrittenIsNoError) {
    writeFile(home / "ridgeline", "in the way");
    EXPECT_EQ(load(saved())->devices.size(), 1);
}

}  // namespace ridgeline::test
