#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>

#include "model/formats/xspace/LineDecoder.h"
#include "model/session/Load.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"

namespace ridgeline::test {
namespace {

struct Written {
    Picoseconds start = 0;
    Picoseconds duration = 0;
    std::uint64_t tag = 0;
    std::optional<std::uint64_t> launch;

    auto operator<=>(const Written&) const = default;
};

/// Events out of order, some holding text that is itself a long row of encoded events.
Capture misleadingLine(std::vector<Written>& written) {
    wire::Line decoy;
    for (int event = 0; event < 700; ++event) decoy.add_events()->set_metadata_id(event + 1);
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1", 12);
    std::mt19937_64 random(1);
    for (std::int64_t event = 0; event < 6000; ++event) {
        Stats stats{{"hlo_op", "op" + std::to_string(event / 500)}};
        const bool isTagged = event > 3000 && event % 3 == 0;
        if (isTagged) stats.emplace_back("scope_range_id", event);
        if (event % 2 == 0) stats.emplace_back("correlation_id", 7 * event);
        if (event % 100 == 99) stats.emplace_back("note", Bytes{decoy.SerializeAsString()});
        gpu.event("kernel", 0, 0, stats);
        // Lengths of every size that a varint can have.
        const auto start = static_cast<Picoseconds>(random() >> (5 + (event % 59)));
        gpu.lastEvent().set_offset_ps(event % 50 == 0 ? -start : start);
        gpu.lastEvent().set_duration_ps(event);
        written.push_back({gpu.lastEvent().offset_ps(), event,
                           isTagged ? static_cast<std::uint64_t>(event) : xspace::kNoTag,
                           event % 2 == 0 ? std::optional<std::uint64_t>(7 * event) : std::nullopt});
    }
    return capture;
}

xspace::DecodedLine decodeFirstLine(const std::filesystem::path& path, xspace::DecodeOptions options) {
    const Task task;
    ProgressMeter progress(task, Stage::Reading, 1);
    const auto space = xspace::readSpace(File::open(path), task);
    PerThread<xspace::PieceDecoder> decoders;
    return xspace::decodeLine(space->planes[0], space->planes[0].lines[0], options, decoders, progress);
}

}  // namespace

TEST(LineDecoder, AnyPiecesOnAnyThreadsGiveWhatWasWritten) {
    std::vector<Written> written;
    const auto path = misleadingLine(written).save();
    std::ranges::sort(written);
    for (const bool isShared : {false, true}) {
        for (const std::uint64_t pieceSize : {97, 5000, 40'000, 1 << 24}) {
            const xspace::DecodedLine line =
                decodeFirstLine(path, {.isShared = isShared, .pieceSize = pieceSize});
            std::vector<Written> read;
            read.reserve(line.events.size());
            for (EventIndex event = 0; event < line.events.size(); ++event)
                read.push_back({line.events.start(event), line.events.duration(event), line.tag(event)});
            for (const xspace::Link& link : line.links) read.at(link.event).launch = link.id;
            EXPECT_TRUE(std::ranges::is_sorted(read, {}, &Written::start));
            std::ranges::sort(read);
            EXPECT_TRUE(read == written) << (isShared ? "shared" : "alone") << ", pieces of " << pieceSize;
            EXPECT_EQ(line.prototypes.size(), 24);  // twelve ops, each with and without a launch
            EXPECT_EQ(line.timestampNs, 12);
            EXPECT_TRUE(line.holes.empty());
        }
    }
}

TEST(LineDecoder, DamageCostsTheSameFewEventsWhateverThePieces) {
    const Capture capture = longRun(1, 10'000);
    std::string bytes = capture.space.SerializeAsString();
    const std::size_t at = bytes.find(capture.space.planes(0).lines(0).events(6000).SerializeAsString()) - 2;
    bytes[at] = '\x07';  // no wire type
    const auto path = writeFile(scratchFolder() / "damaged.xplane.pb", bytes);
    const xspace::DecodedLine whole = decodeFirstLine(path, {.pieceSize = 1 << 24});
    ASSERT_EQ(whole.holes.size(), 1);
    // The damage might have begun in the event before.
    EXPECT_EQ(whole.holes.front().offset,
              at - 2 - capture.space.planes(0).lines(0).events(5999).ByteSizeLong());
    EXPECT_NEAR(whole.events.size(), 9800, 199);
    EXPECT_EQ(whole.events.start(whole.events.size() - 1), 19'998 * kUs);
    for (const std::uint64_t pieceSize : {700, 5000}) {
        const xspace::DecodedLine line = decodeFirstLine(path, {.isShared = true, .pieceSize = pieceSize});
        EXPECT_EQ(line.events.size(), whole.events.size());
        EXPECT_EQ(line.holes, whole.holes);
    }
}

TEST(LineDecoder, TheCountOfEventsIsEstimatedWithinATenth) {
    const auto space = xspace::readSpace(File::open(longRun(1, 100'000).save()), {});
    EXPECT_NEAR(xspace::estimateEventCount(space->file, space->planes[0].lines[0]), 100'000, 10'000);
}

TEST(LineDecoder, ALoadOnAllCoresCanBeCancelledAtAnyPoint) {
    const ridgeline::Run run = findRuns(longRun(4, 150'000).save()).front();
    int reports = 0;
    loadRun(run, Task({}, [&](Stage, double) { ++reports; }));
    ASSERT_GT(reports, 8);
    // The last report comes when all is read.
    for (int allowed = 0; allowed < reports - 2; ++allowed) {
        std::stop_source stop;
        int left = allowed;
        const Task task(stop.get_token(), [&](Stage, double) {
            if (left-- == 0) stop.request_stop();
        });
        EXPECT_THROW(loadRun(run, task), Cancelled) << allowed;
    }
}

}  // namespace ridgeline::test
