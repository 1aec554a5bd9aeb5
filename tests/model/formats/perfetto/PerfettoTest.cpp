#include <gmock/gmock.h>
#include <protozero/pbf_writer.hpp>

#include "model/base/Error.h"
#include "model/platform/Codecs.h"
#include "model/session/Convert.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

std::string pb(std::uint32_t field, std::uint64_t value) {
    std::string bytes;
    protozero::pbf_writer(bytes).add_uint64(field, value);
    return bytes;
}

std::string pb(std::uint32_t field, const std::string& value) {
    std::string bytes;
    protozero::pbf_writer(bytes).add_bytes(field, value);
    return bytes;
}

std::string flowField(std::uint32_t field, std::uint64_t id) {
    std::string bytes;
    protozero::pbf_writer(bytes).add_fixed64(field, id);
    return bytes;
}

std::string threadTrack(std::uint64_t id, std::uint64_t process, std::uint64_t thread,
                        const std::string& name) {
    return pb(1, pb(60, pb(1, id) + pb(4, pb(1, process) + pb(2, thread) + pb(5, name))));
}

/// In µs.
std::string slicePackets(std::uint64_t track, std::uint64_t start, std::uint64_t end,
                         const std::string& fields) {
    return pb(1, pb(8, 1000 * start) + pb(10, 9) + pb(11, pb(9, 1) + pb(11, track) + fields)) +
           pb(1, pb(8, 1000 * end) + pb(10, 9) + pb(11, pb(9, 2) + pb(11, track)));
}

std::shared_ptr<const Trace> loadPackets(const std::string& bytes) {
    return loadPath(writeFile(scratchFolder() / "t.pftrace", bytes));
}

/// Each event's start and length in µs, on lanes of that name.
std::multimap<std::string, std::pair<Picoseconds, Picoseconds>> slicesOn(const Trace& trace,
                                                                         std::string_view name) {
    std::multimap<std::string, std::pair<Picoseconds, Picoseconds>> slices;
    for (const Lane& lane : trace.lanes) {
        for (EventIndex index = 0; lane.name == name && index < lane.events.size(); ++index)
            slices.emplace(trace.types[lane.events.type(index)].name,
                           std::pair(lane.events.start(index) / kUs, lane.events.duration(index) / kUs));
    }
    return slices;
}

using Slices = std::multimap<std::string, std::pair<Picoseconds, Picoseconds>>;

TEST(Perfetto, ASequenceHasItsOwnNamesDefaultsAndIncrementalClock) {
    // Its clock 64 counts µs, and read 50 when the boot clock read 2 ms.
    const std::string clocks =
        pb(1, pb(1, 6) + pb(2, 2'000'000)) + pb(1, pb(1, 64) + pb(2, 50) + pb(3, 1) + pb(4, 1000));
    const auto own = [](std::uint64_t delta, const std::string& fields) {
        return pb(1, pb(8, delta) + pb(10, 1) + pb(13, 2) + fields);
    };
    const std::string packets =
        pb(1, pb(10, 1) + pb(13, 1) + pb(6, clocks) + pb(59, pb(58, 64) + pb(11, pb(11, 5))) +
                  pb(12, pb(2, pb(1, 1) + pb(2, "load")))) +
        own(10, pb(11, pb(9, 1) + pb(10, 1) + flowField(48, 7))) +
        own(5, pb(11, pb(9, 4) + pb(11, 8) + pb(30, 3))) + own(5, pb(11, pb(9, 4) + pb(11, 8) + pb(30, 4))) +
        own(20, pb(11, pb(9, 2)));
    const auto trace = loadPackets(
        threadTrack(5, 1, 2, "worker") + pb(1, pb(50, zlibBlock(packets))) +
        slicePackets(6, 1000, 1100, pb(23, "main") + flowField(47, 7)) + threadTrack(6, 1, 1, "late") +
        pb(1, pb(60, pb(1, 8) + pb(2, "queue") + pb(5, 5) + pb(8, pb(4, 10) + pb(5, 1)))));
    EXPECT_EQ(slicesOn(*trace, "late"), (Slices{{"main", {0, 100}}}));
    EXPECT_EQ(slicesOn(*trace, "worker"), (Slices{{"load", {1010, 30}}}));
    EXPECT_EQ(trace->typeOf(trace->flows.at(0).to).name, "load");
    EXPECT_EQ(trace->groups.begin()->counters.at(0).valueAt(1030 * kUs), 70);
}

TEST(Perfetto, PyTorchsCategoriesGiveOpsAndALossLeavesNoIdleTime) {
    const std::string correlation = pb(4, pb(10, "correlation") + pb(4, 3));
    const std::string packets =
        threadTrack(1, 50, 50, "python") + threadTrack(2, 0, 7, "stream 7") +
        slicePackets(1, 0, 20, pb(22, "cpu_op") + pb(23, "aten::mm")) +
        slicePackets(1, 5, 9, pb(22, "cuda_runtime") + pb(23, "cudaLaunchKernel") + correlation) +
        slicePackets(2, 30, 70, pb(22, "kernel") + pb(23, "sgemm") + correlation) +
        slicePackets(2, 90, 100, pb(22, "kernel") + pb(23, "relu"));
    EXPECT_EQ(selfTimesOf(*loadPackets(packets)), (Times{{"aten::mm", 40}, {"relu", 10}}));
    EXPECT_EQ(budgetOf(*loadPackets(packets))["idle"], 20);
    const std::string afterLoss = pb(1, pb(8, 200'000) + pb(10, 9) + pb(42, 1) + pb(13, 2) +
                                            pb(11, pb(9, 3) + pb(11, 2) + pb(22, "kernel") + pb(10, 1)));
    for (const auto& [tail, code] :
         {std::pair(afterLoss, "dropped_events"), {afterLoss.substr(0, 9), "truncated"}}) {
        const auto trace = loadPackets(packets + tail);
        EXPECT_EQ(selfTimesOf(*trace).size(), 2U);
        EXPECT_THAT(codesOf(trace->notes), testing::Contains(code));
        EXPECT_EQ(budgetOf(*trace)["idle"], 0);
    }
}

TEST(Perfetto, RocprofsKernelsKeepTheirGpusAndLengthsThoughTheyShareATrack) {
    const auto kernel = [](const char* name, const char* agent, std::uint64_t start, std::uint64_t length) {
        return slicePackets(
            1, start, start + length,
            pb(22, "kernel_dispatch") + pb(23, name) + pb(4, pb(10, "corr_id") + pb(3, start)) +
                pb(4, pb(10, "agent") + pb(6, agent)) + pb(4, pb(10, "delta_ns") + pb(3, 1000 * length)));
    };
    const auto trace = loadPackets(kernel("a", "Agent-2", 10, 100) + kernel("b", "Agent-3", 109, 10));
    EXPECT_EQ(selfTimesOf(*trace, {.devices = {"GPU:2"}}), (Times{{"a", 100}}));
    EXPECT_EQ(selfTimesOf(*trace, {.devices = {"GPU:3"}}), (Times{{"b", 10}}));
}

TEST(Perfetto, CountersOfOneNameStayApart) {
    std::string packets;
    for (const std::uint64_t id : {1, 2})
        packets += pb(1, pb(60, pb(1, id) + pb(2, "queue") + pb(8, ""))) +
                   pb(1, pb(8, 5) + pb(10, 1) + pb(11, pb(9, 4) + pb(11, id) + pb(30, id)));
    EXPECT_EQ(loadPackets(packets)->groups.begin()->counters.size(), 2U);
}

TEST(Perfetto, XProfsNamesGiveATpu) {
    const auto trace = loadPackets(
        pb(1, pb(60, pb(1, 1) + pb(3, pb(1, 3) + pb(6, "/device:TPU:0")))) + threadTrack(2, 3, 1, "XLA Ops") +
        slicePackets(2, 0, 40, pb(23, "fusion.1") + pb(4, pb(10, "hlo_category") + pb(6, "loop fusion"))));
    EXPECT_EQ(textIn(cellOf(analyze(*trace, "ops", {.devices = {"TPU:0"}}), "fusion.1", "category")),
              "loop fusion");
}

TEST(Perfetto, AConvertedSelectionHasItsEventsStepsScopesAndPath) {
    TraceJson json;
    for (int at = 0; at < 3000; at += 1000)
        json.host("user_annotation", fmt::format("ProfilerStep#{}", at / 1000), at, 1000)
            .host("user_annotation", "mlp", at + 1, 20)
            .launch(at + 2, "gemm", at + 10, 300)
            .launch(at + 4, "relu", at + 309, 100);
    const std::filesystem::path source = writeFile(scratchFolder() / "t.json", json.text());
    const std::filesystem::path target = scratchFolder() / "t.pftrace";
    const auto trace = loadPath(source);
    saveForPerfetto({*trace}, target);
    saveForPerfetto({*trace, {.steps = {1}}}, target);
    const auto converted = loadPath(target);
    const Slices stream = slicesOn(*converted, "Stream 7");
    ASSERT_EQ(stream.size(), 2U);
    EXPECT_EQ(stream.find("gemm")->second.second, 300);
    EXPECT_EQ(stream.find("relu")->second,
              std::pair(stream.find("gemm")->second.first + 299, Picoseconds{100}));
    EXPECT_EQ(slicesOn(*converted, "Steps").size(), 1U);
    EXPECT_TRUE(slicesOn(*converted, "Scopes").contains("mlp"));
    EXPECT_FALSE(slicesOn(*converted, "Critical path: Stream 7").empty());
    EXPECT_THROW(saveForPerfetto({*trace}, source), FileError);
}

}  // namespace
}  // namespace ridgeline::test
