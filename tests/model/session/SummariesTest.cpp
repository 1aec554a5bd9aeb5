#include <gmock/gmock.h>

#include <random>

#include "model/session/HostSummary.h"
#include "model/session/Summarize.h"
#include "model/views/CompareTables.h"
#include "tests/support/Files.h"
#include "tests/support/Fleet.h"
#include "tests/support/Tables.h"
#include "tests/support/TpuCaptures.h"

namespace ridgeline::test {
namespace {

namespace fs = std::filesystem;

fs::path summariesOf(const fs::path& capture, const fs::path& folder = scratchFolder()) {
    const Run run = findRuns(capture).front();
    summarizeHosts(run, {}, {}, folderSink(folder, run));
    return folder;
}

/// Without what only a replay gives, and in an order that ties cannot change.
std::multiset<std::string> rowsOf(const Table& table) {
    std::multiset<std::string> rows;
    for (const Row& row : table.rows) {
        std::string text;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const Cell& cell = row.cells[column];
            if (table.columns[column].key == "path_ps") continue;
            text += std::holds_alternative<double>(cell)
                        ? fmt::format("{:.6g}|", std::get<double>(cell))
                        : (isText(cell) ? std::string(textIn(cell))
                                        : fmt::format("{}", numberIn(cell).value_or(-1))) +
                              '|';
        }
        rows.insert(text);
    }
    return rows;
}

std::map<std::string, Cell> gainsOf(const Trace& trace) {
    const Table findings = analyze(trace, "findings");
    std::map<std::string, Cell> gains;
    for (std::size_t row = 0; row < findings.rows.size(); ++row)
        gains.emplace(textIn(findings.cell(row, "code")), findings.cell(row, "gain_ps"));
    return gains;
}

void expectSameViews(const Trace& summarized, const Trace& joint) {
    for (const char* view : {"budget", "ops", "scopes", "roofline", "steps", "collectives", "stragglers",
                             "gaps", "expected", "hosts"}) {
        EXPECT_EQ(rowsOf(analyze(summarized, view)), rowsOf(analyze(joint, view))) << view;
        EXPECT_EQ(rowsOf(analyze(summarized, view, {}, {.perStep = true})),
                  rowsOf(analyze(joint, view, {}, {.perStep = true})))
            << view;
    }
    EXPECT_EQ(gainsOf(summarized), gainsOf(joint));
    EXPECT_EQ(rowsOf(compareTable(Comparison({summarized}, {joint}), CompareBy::Scope)),
              rowsOf(compareTable(Comparison({joint}, {joint}), CompareBy::Scope)));
}

std::string bytesOf(const fs::path& path) {
    const File file = File::open(path);
    return file.readUpTo(0, file.size());
}

/// Merges a few of the files at a time, as chance has it, until one is left.
fs::path mergedAtRandom(const fs::path& folder, std::mt19937& random) {
    std::vector<fs::path> files(fs::directory_iterator(folder), {});
    std::ranges::sort(files);
    for (bool isFirst = true; std::exchange(isFirst, false) || files.size() > 1;) {
        std::ranges::shuffle(files, random);
        std::vector<File> group;
        for (std::size_t left = std::min<std::size_t>(files.size(), 2 + (random() % 3)); left > 0; --left) {
            group.push_back(File::open(files.back()));
            if (random() % 4 == 0) group.push_back(File::open(files.back()));  // a task that ran twice
            files.pop_back();
        }
        mergeSummaries(std::move(group), files.emplace_back(scratchFolder() / "merged.ridgesum"));
    }
    return files.front();
}

TEST(Summaries, AnyGroupingAndOrderOfMergingEqualsTheJointLoad) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
        Fleet job{.steps = 2 + upTo(4), .devices = 1 + upTo(1), .pauseUs = 10 * upTo(2), .seed = seed + 1};
        for (int host = 2 + upTo(4); host > 0; --host)
            job.hosts.push_back({.computeUs = 100 + upTo(60),
                                 .idleUs = upTo(20),
                                 .clockErrorUs = upTo(seed % 3 == 0 ? 300 : 10),
                                 .ownOp = upTo(2) == 0});
        const fs::path captures = job.save();
        const auto joint = loadPath(captures);
        std::vector<fs::path> files(fs::directory_iterator(captures), {});
        std::ranges::sort(files);
        std::ranges::shuffle(files, random);
        const fs::path folder = scratchFolder();
        for (const fs::path& file : files) summariesOf(file, folder);
        expectSameViews(*loadPath(folder), *joint);

        const fs::path merged = mergedAtRandom(folder, random);
        EXPECT_EQ(bytesOf(merged), bytesOf(mergedAtRandom(folder, random)));
        expectSameViews(*loadPath(merged), *joint);
    }
}

TEST(Summaries, GiveTheKnownAnswersAndRefuseWhatTakesEvents) {
    const auto trace =
        loadPath(summariesOf(Fleet{.hosts = {{}, {.computeUs = 160, .clockErrorUs = 9}, {}}}.save()));
    // Each of four steps has 100 or 160 µs of compute, and 30 µs of transfer after the last host's.
    EXPECT_EQ(budgetOf(*trace, {.hosts = {"host-0"}, .steps = {2}})["communication"], 60 + 30);
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "dot", "self_ps"), kUs * 4 * (100 + 160 + 100));
    EXPECT_EQ(numberOf(analyze(*trace, "ops", {.hosts = {"host-1"}}), "dot", "self_ps"), kUs * 4 * 160);
    EXPECT_EQ(textIn(analyze(*trace, "stragglers").figure("straggler")), "host-1/TPU:0");
    EXPECT_THROW(analyze(*trace, "ops", {.steps = {2}}), NeedsEvents);
    EXPECT_THROW(analyze(*trace, "budget", {.range = TimeRange{kUs, 7 * kUs}}), NeedsEvents);
    for (const char* view : {"events", "what-if", "critical-path", "heap"})
        EXPECT_THROW(analyze(*trace, view), NeedsEvents) << view;

    const auto events = loadEventsOf(*trace, {"host-1"}, {}, {}).second;
    EXPECT_EQ(numberOf(analyze(*events, "ops", {.hosts = {"host-1"}, .steps = {2}}), "dot", "self_ps"),
              160 * kUs);
}

TEST(Summaries, AHostThatCannotBeReadIsLostDataUntilItCan) {
    const fs::path captures = Fleet{.hosts = {{}, {}, {}}}.save();
    const std::string whole = bytesOf(captures / "host-1.xplane.pb");
    writeFile(captures / "host-1.xplane.pb", whole.substr(0, 9));
    const fs::path folder = summariesOf(captures);
    const auto lacking = loadPath(folder);
    EXPECT_EQ(lacking->hosts.size(), 2U);
    EXPECT_TRUE(hasNote(lacking->notes, "unreadable_host"));

    writeFile(captures / "host-1.xplane.pb", whole);
    const auto mended = loadPath(summariesOf(captures, folder));
    EXPECT_EQ(mended->hosts.size(), 3U);
    EXPECT_FALSE(hasNote(mended->notes, "unreadable_host"));
}

TEST(Summaries, AChangedByteOrACutGivesAnErrorOrTheSameNumbers) {
    const fs::path file = *fs::directory_iterator(summariesOf(Fleet{.hosts = {{}}}.save()));
    const std::string whole = bytesOf(file);
    int refused = 0;
    for (std::size_t at = 0; at < whole.size(); at += 7) {
        std::string changed = whole;
        changed[at] = static_cast<char>(changed[at] ^ 0x21);
        EXPECT_THROW(loadPath(writeFile(scratchFolder() / "cut.ridgesum", whole.substr(0, at))), FileError);
        try {
            EXPECT_EQ(numberOf(analyze(*loadPath(writeFile(scratchFolder() / "a.ridgesum", changed)), "ops"),
                               "dot", "self_ps"),
                      400 * kUs);
        } catch (const FileError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 10);
}

TEST(Summaries, AreNeverWrittenBesideTheCaptureOrOverAnotherFile) {
    const fs::path captures = Fleet{.hosts = {{}}}.save();
    EXPECT_THROW(summariesOf(captures, captures), FileError);
    std::vector<File> files;
    files.push_back(File::open(*fs::directory_iterator(summariesOf(captures))));
    EXPECT_THROW(mergeSummaries(std::move(files), writeFile(scratchFolder() / "notes.ridgesum", "mine")),
                 FileError);
}

TEST(Summaries, OfTwoRunsAreNotTakenForOne) {
    const fs::path folder = summariesOf(Fleet{.hosts = {{}, {}}}.save());
    const fs::path later = Fleet{.hosts = {{.clockErrorUs = 60'000'000}}}.save();
    EXPECT_THROW(summariesOf(later, folder), FileError);
    fs::copy(summariesOf(later), folder);
    EXPECT_THROW(loadPath(folder), FileError);
}

TEST(Summaries, LeadOnlyToTheCaptureThatTheyWereMadeFrom) {
    const fs::path captures = Fleet{.hosts = {{}}}.save();
    const fs::path folder = summariesOf(captures);
    const fs::path moved = scratchFolder() / "moved";
    fs::rename(captures, moved);
    EXPECT_THROW(loadEventsOf(*loadPath(folder), {"host-0"}, {}, {}), FileError);
    const auto trace = loadPath(summariesOf(moved, folder));
    EXPECT_EQ(loadEventsOf(*trace, {"host-0"}, {}, {}).second->hosts.size(), 1U);
    Fleet{.hosts = {{.computeUs = 101}}}.save(moved);
    EXPECT_THROW(loadEventsOf(*trace, {"host-0"}, {}, {}), FileError);
}

TEST(Summaries, AreAddedToAMergedFile) {
    const fs::path merged = scratchFolder() / "all.ridgesum";
    std::size_t hosts = 0;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(summariesOf(Fleet{.hosts = {{}, {}}}.save()))) {
        std::vector<File> one;
        one.push_back(File::open(entry.path()));
        EXPECT_EQ(mergeSummaries(std::move(one), merged), ++hosts);
    }
    EXPECT_EQ(loadPath(merged)->hosts.size(), 2U);
}

TEST(Summaries, KeepBarriersAndCollectivesBetweenSlices) {
    for (const Capture& capture : {barrierRun(), sliceRun(1, 100)}) {
        const auto trace = capture.load();
        const fs::path file = capture.save().replace_filename("host.ridgesum");
        writeFile(file, summaryOf(*trace, HostId{}, {.files = {"host.xplane.pb"}}, {}));
        expectSameViews(*loadPath(file), *trace);
    }
}

TEST(Summaries, OfVersion1StillOpen) {
    const auto trace = loadPath(fs::path(RIDGELINE_SOURCE_DIR) / "tests/data/version-1.ridgesum");
    EXPECT_EQ(numberOf(analyze(*trace, "ops", {.ops = {.kind = Kind::Compute}}), "dot", "self_ps"),
              kUs * 4 * (100 + 160 + 100));
    EXPECT_EQ(numberOf(analyze(*trace, "collectives"), "all-reduce.1", "waiting_ps"), kUs * 4 * 2 * 60);
    EXPECT_EQ(analyze(*trace, "gaps").figure("barrier_ps"), Cell(std::int64_t{0}));
}

TEST(Hosts, AreGroupedByWhatSetsThemApart) {
    Fleet job{.hosts = std::vector<Fleet::Host>(9), .seed = 5};
    job.hosts[2].computeUs = job.hosts[6].computeUs = 150;
    job.hosts[4].idleUs = 20;
    job.hosts[7].transferUs = 45;
    const Table hosts = analyze(*loadRun(findRuns(job.save()).front(), {}, {.alignClocks = false}), "hosts");
    const auto rowOf = [&](const char* name, const char* key) {
        const auto row =
            std::ranges::find_if(hosts.rows, [&](const Row& each) { return each.subject.name == name; });
        return row->cells[hosts.columnIndex(key)];
    };
    EXPECT_EQ(textIn(rowOf("host-2", "differs")), "compute");
    EXPECT_NEAR(*numberIn(rowOf("host-2", "difference_ps")), 50 * kUs, 3 * kUs);
    EXPECT_EQ(rowOf("host-2", "group"), rowOf("host-6", "group"));
    EXPECT_EQ(textIn(rowOf("host-4", "differs")), "host");
    EXPECT_EQ(textIn(rowOf("host-7", "differs")), "network");
    EXPECT_FALSE(isKnown(rowOf("host-0", "differs")));
    EXPECT_THAT(std::string(textIn(hosts.figure("slowest"))), testing::AnyOf("host-2", "host-6"));
    EXPECT_FALSE(isKnown(rowOf(std::string(textIn(hosts.figure("typical"))).c_str(), "differs")));
}

}  // namespace
}  // namespace ridgeline::test
