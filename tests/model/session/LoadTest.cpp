#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include <random>

#include "model/base/Error.h"
#include "model/session/Load.h"
#include "model/views/Inspection.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

std::string gzipped(std::string_view bytes) {
    const auto path = scratchFolder() / "packed";
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return readFile(path);
}

std::string zstdPacked(std::string_view bytes) {
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return packed;
}

std::shared_ptr<const Trace> loadBytes(std::string_view bytes) {
    return loadPath(writeFile(scratchFolder() / "odd name.bin", bytes));
}

std::string refusalOf(std::string_view bytes) {
    try {
        loadBytes(bytes);
    } catch (const FileError& error) {
        return error.what();
    }
    return "it loaded";
}

Capture hostStartingAt(std::int64_t wallNs, std::int64_t lineNs = 0) {
    Capture capture;
    capture.tpu().op("fusion", "loop fusion").line("XLA Ops", lineNs).event("fusion", 10, 5);
    if (wallNs != 0) capture.plane("Task Environment").stats({{"profile_start_time", wallNs}});
    return capture;
}

constexpr std::int64_t kEpochNs = 1'766'000'000'000'000'000;

}  // namespace

TEST(Load, AGzipMembersHeaderMayLieAcrossTheEndOfARead) {
    const std::string plain = trainingRun().space.SerializeAsString();
    const auto named = [](std::string member, const std::string& name) {
        member[3] = '\x08';
        return member.insert(10, name + '\0');
    };
    const std::string first = gzipped(plain.substr(0, 100));
    const std::string second = named(gzipped(plain.substr(100)), "the second part");
    for (const std::size_t before : {1, 5, 11, 14}) {
        const std::string padding((1 << 18) - before - first.size() - 1, 'n');
        EXPECT_EQ(budgetOf(*loadBytes(named(first, padding) + second)), budgetOf(*loadBytes(plain)))
            << before;
    }
}

TEST(Load, CompressionIsToldByContent) {
    const std::string plain = trainingRun().space.SerializeAsString();
    const std::string_view head = std::string_view(plain).substr(0, 500);
    const std::string_view tail = std::string_view(plain).substr(500);
    for (const std::string& bytes : {plain, gzipped(plain), zstdPacked(plain), gzipped(zstdPacked(plain)),
                                     gzipped(head) + gzipped(tail), zstdPacked(head) + zstdPacked(tail)}) {
        EXPECT_EQ(budgetOf(*loadBytes(bytes)), (Times{{"compute", 240},
                                                      {"communication", 60},
                                                      {"data_movement", 20},
                                                      {"other", 40},
                                                      {"idle", 40}}));
    }
}

TEST(Load, ARefusalNamesTheFileAndTheCause) {
    const std::string plain = trainingRun().space.SerializeAsString();
    std::string corrupt = gzipped(plain);
    corrupt[corrupt.size() / 2] ^= 0x55;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "empty"},
        {"\n<html>Sign in</html>", "web page"},
        {R"({"lr": 0.1})", "JSON"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\x0a\uFFFD\uFFFD\x06\x08\x02", "conversion to text"},
        {"\x7f"
         "ELF\x02\x01",
         "not a profiler capture"},
        {plain.substr(0, 100), "ends early, at byte 100"},
        {corrupt, "compressed data is damaged"},
        {zstdPacked(plain).substr(0, 50), "compressed data ends early"},
    };
    for (const auto& [bytes, cause] : cases)
        EXPECT_THAT(refusalOf(bytes), AllOf(HasSubstr("odd name.bin"), HasSubstr(cause)));
}

TEST(Load, AnotherProtobufIsNotACapture) {
    ProgramWriter hlo;
    hlo.computation("main").add("x", "parameter");
    EXPECT_THAT(refusalOf(hlo.program.SerializeAsString()), HasSubstr("no profile data"));
}

TEST(Load, ACutFileKeepsItsWholeDevices) {
    const Capture capture = trainingRun();
    const auto trace =
        loadBytes(capture.space.SerializeAsString().substr(0, capture.space.planes(0).ByteSizeLong() + 200));
    EXPECT_EQ(budgetOf(*trace).at("compute"), 120);
    EXPECT_THAT(codesOf(trace->notes), Contains("truncated"));
}

TEST(Load, DamageEndsInAnErrorOrAnAnswer) {
    const std::string whole = trainingRun().space.SerializeAsString();
    std::mt19937 random(1);
    int answered = 0;
    for (int round = 0; round < 400; ++round) {
        std::string bytes = whole;
        for (int flip = 0; flip < 3; ++flip) bytes[random() % bytes.size()] = static_cast<char>(random());
        std::shared_ptr<const Trace> trace;
        try {
            trace = loadBytes(bytes);
        } catch (const FileError&) {
            continue;
        }
        for (const View& analysis : allViews()) EXPECT_FALSE(analysis.run({*trace}).columns.empty());
        EXPECT_GE(std::ranges::distance(Timeline(trace).laneIds()), std::ssize(trace->lanes));
        ++answered;
    }
    EXPECT_GT(answered, 200);
}

TEST(Load, HostsShareOneAxisByWallClock) {
    const auto folder = scratchFolder() / "plugins/profile/2026_01_01_00_00_00";
    hostStartingAt(kEpochNs + 2'000'000).save(folder / "a.xplane.pb");
    hostStartingAt(kEpochNs, 1'000).save(folder / "b.xplane.pb");
    hostStartingAt(0, kEpochNs + 5'000'000).save(folder / "c.xplane.pb");
    const auto trace = loadPath(folder);
    std::vector<Picoseconds> starts;
    for (const Device& device : trace->devices) starts.push_back(device.window.value().start);
    EXPECT_THAT(starts, testing::ElementsAre(2010 * kUs, 11 * kUs, 5010 * kUs));
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"fusion", 15}}));
    EXPECT_EQ(selfTimesOf(*trace, {.hosts = {"b"}}), (Times{{"fusion", 5}}));
    EXPECT_THAT(trace->notes, testing::IsEmpty());
}

TEST(Load, HostsThatCannotBeAlignedOrReadSaySo) {
    const auto folder = scratchFolder() / "plugins/profile/2026_01_01_00_00_00";
    hostStartingAt(kEpochNs).save(folder / "a.xplane.pb");
    hostStartingAt(0).save(folder / "b.xplane.pb");
    writeFile(folder / "c.xplane.pb", "");
    const auto trace = loadPath(folder);
    EXPECT_THAT(codesOf(trace->notes), testing::ElementsAre("unreadable_host", "hosts_not_aligned"));
    EXPECT_THAT(trace->notes.at(0).message(), HasSubstr("c.xplane.pb"));
    EXPECT_EQ(trace->hosts.size(), 2);
}

TEST(Load, ImpossibleTimesAndTheProfilersMessagesBecomeNotes) {
    Capture capture;
    capture.tpu().op("fusion", "loop fusion").line("XLA Ops").event("fusion", 0, 5).event("fusion", 10, -3);
    capture.space.add_errors("no {cupti}");
    capture.space.add_errors("no {cupti}");
    capture.space.add_warnings("Detected GPU events dropped on host");
    const auto trace = capture.load();
    EXPECT_THAT(codesOf(trace->notes),
                testing::ElementsAre("profiler_error", "dropped_events", "impossible_times"));
    EXPECT_THAT(trace->notes.at(0).message(), HasSubstr("no {cupti}"));
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"fusion", 5}}));
}

TEST(Load, ZerosAfterACompressedCaptureCostNothing) {
    const auto path =
        writeFile(scratchFolder() / "a.xplane.pb.zst", readFile(sampleCapture()) + std::string(512, '\0'));
    const auto trace = loadPath(path);
    EXPECT_EQ(trace->eventsInFiles(), loadPath(sampleCapture())->eventsInFiles());
    EXPECT_THAT(codesOf(trace->notes), testing::IsEmpty());
}

TEST(Load, CanBeCancelledFromItsProgress) {
    std::stop_source stop;
    const Task task(stop.get_token(), [&](Stage stage, double) {
        if (stage == Stage::Reading) stop.request_stop();
    });
    EXPECT_THROW(loadRun(findRuns(trainingRun().save()).front(), task), Cancelled);
}

TEST(Load, AFileEmptiedWhileOpenCostsOnlyTheDetails) {
    const auto path = trainingRun().save();
    const auto trace = loadPath(path);
    const Timeline timeline(trace);
    writeFile(path, "");
    const Inspection inspection =
        inspect({*trace}, Focus::onEvent(timeline, {trace->devices[DeviceId{}].opLanes.at(0), 0}), &timeline);
    EXPECT_EQ(inspection.title, "fusion.1");
    EXPECT_THAT(inspection.sections.back().properties.at(0).value.text(),
                HasSubstr("has changed since it was opened"));
}

}  // namespace ridgeline::test
