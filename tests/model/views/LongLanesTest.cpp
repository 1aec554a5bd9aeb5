#include <gmock/gmock.h>

#include <numeric>

#include "model/findings/Patterns.h"
#include "model/metrics/Steps.h"
#include "model/metrics/replay/Replay.h"
#include "model/store/HostActivities.h"
#include "model/store/OpSweep.h"
#include "model/store/Transfers.h"
#include "model/views/Views.h"
#include "tests/support/Capture.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

// Lanes that are long enough to be shared among cores.
namespace ridgeline::test {
namespace {

/// Adds copies of the line's events, each set later by `period` and with its whole-number stats one higher.
void repeatEvents(wire::Line& line, int times, Picoseconds period) {
    const int count = line.events_size();
    for (int index = count; index < count * times; ++index) {
        wire::Event& event = *line.add_events();
        event = line.events(index - count);
        event.set_offset_ps(event.offset_ps() + period);
        for (wire::Stat& stat : *event.mutable_stats()) {
            if (stat.has_signed_integer()) stat.set_signed_integer(stat.signed_integer() + 1);
        }
    }
}

}  // namespace

TEST(LongLanes, RunsGapsAndLaunchesAreNeitherSplitNorLostWhereTheWorkIsShared) {
    constexpr int kRuns = 70'000;
    Capture capture;
    // Every 10 µs a launch at 0-2, then one op's three kernels at 3-4, 4-6 and 7-8.
    capture.plane("/host:CPU").line("python").event("launch", 0, 2, {{"correlation_id", 1}});
    const Stats stats{{"correlation_id", 1}, {"hlo_op", "sort.1"}, {"hlo_module", "jit_f"}};
    capture.plane("/device:GPU:0")
        .line("Stream #1(Compute)")
        .kernel("a", 3, 1, stats)
        .kernel("b", 4, 2, stats)
        .kernel("c", 7, 1, stats);
    for (wire::Plane& plane : *capture.space.mutable_planes())
        repeatEvents(*plane.mutable_lines(0), kRuns, 10 * kUs);
    const auto trace = capture.load();
    const Device& device = *trace->devices.begin();
    ASSERT_GT(slicesOf(*trace, device, trace->span).size(), 1);

    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 4 * kRuns}, {"idle", (6 * kRuns) - 5}}));
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(numberOf(ops, "sort.1", "count"), kRuns);
    EXPECT_EQ(numberOf(ops, "sort.1", "min_ps"), 4 * kUs);
    const Table gaps = analyze(*trace, "gaps");
    EXPECT_EQ(numberIn(gaps.figure("gaps")), (2 * kRuns) - 1);
    EXPECT_EQ(numberIn(gaps.figure("launch_ps")), 2 * kUs * (kRuns - 1));
    EXPECT_EQ(numberIn(gaps.figure("launched_ps")), kUs * ((2 * kRuns) - 1));
    ASSERT_EQ(device.launches.size(), 3 * kRuns);
    for (EventIndex kernel = 0; kernel < device.launches.size(); ++kernel) {
        ASSERT_EQ(device.launches[kernel].to.index, kernel);
        ASSERT_EQ(device.launches[kernel].from.index, kernel / 3);
    }
}

TEST(LongLanes, OverlapAndTheHostsActivitiesAreCountedOnceWhereTheWorkIsShared) {
    constexpr int kRuns = 140'000;
    Capture capture;
    // Every 10 µs a launch at 0-1 of a kernel at 2-8, and a collective at 5-10.
    capture.plane("/host:CPU").line("python").event("launch", 0, 1, {{"correlation_id", 1}});
    PlaneWriter gpu = capture.plane("/device:GPU:0");
    gpu.line("Stream #1(Compute)").kernel("gemm", 2, 6, {{"correlation_id", 1}});
    gpu.line("Stream #2(Compute)", 0, 2).kernel("ncclDevKernel_AllReduce_Sum_f32_RING_LL", 5, 5);
    for (wire::Plane& plane : *capture.space.mutable_planes()) {
        for (wire::Line& line : *plane.mutable_lines()) repeatEvents(line, kRuns, 10 * kUs);
    }
    const auto trace = capture.load();

    const Transfers transfers(*trace, {});
    const DeviceTransfers& own = *transfers.devices.begin();
    EXPECT_EQ(own.flights.size(), kRuns);
    EXPECT_EQ(own.inFlight.within(trace->span), 5 * kUs * kRuns);
    EXPECT_EQ(own.work.within(trace->span), 6 * kUs * kRuns);
    const HostActivities activities(*trace, {});
    EXPECT_THAT(activities.within(HostId{0}, trace->span), testing::ElementsAre(0, 0, kUs * kRuns, 0));
    EXPECT_THAT(activities.within(HostId{0}, {trace->span.start + (kUs / 2), trace->span.end - (10 * kUs)}),
                testing::ElementsAre(0, 0, (kUs * (kRuns - 1)) - (kUs / 2), 0));
}

TEST(LongLanes, AnOpThatOutlastsTheNextHoldsThemUpWhereverTheReplayIsShared) {
    constexpr int kRuns = 14'000;
    Capture capture;
    // Every 10 µs an op at 0-7, in whose shadow three more run, and one at 8-9. A cut after 2^15 ops falls
    // among the three.
    PlaneWriter tpu = capture.tpu().op("fusion.1", "loop fusion").line("XLA Ops").event("fusion.1", 0, 7);
    for (const int start : {2, 4, 6, 8}) tpu.event("fusion.1", start, 1);
    repeatEvents(*capture.space.mutable_planes(0)->mutable_lines(0), kRuns, 10 * kUs);
    const auto trace = capture.load();
    const Query query{*trace};
    const auto graph = replay::graphOf(query, std::array{replay::Span{DeviceId{0}, trace->span}});
    replay::Changes changes;
    changes.scaleOps(*trace, [](OpId) { return 0.5; });
    // Of each period, 8 µs of work halve and 2 µs of pauses stay. The last pause is no part of the capture.
    EXPECT_EQ(replay::Replay(query, *graph, changes).spanAt(0).duration(), ((6 * kRuns) - 1) * kUs);
}

TEST(LongLanes, TheChartOfThousandsOfStepsKeepsTheLongest) {
    Capture capture;
    for (const int ordinal : {0, 1}) {
        PlaneWriter tpu =
            capture.tpu(ordinal).op("fusion.1", "loop fusion").line("XLA Ops").event("fusion.1", 0, 4);
        tpu.line("Steps").event("step", 0, 5);
        for (wire::Line& line : *capture.space.mutable_planes(ordinal)->mutable_lines())
            repeatEvents(line, 10'000, 10 * kUs);
    }
    capture.space.mutable_planes(1)->mutable_lines(1)->mutable_events(7001)->set_duration_ps(9 * kUs);
    const auto trace = capture.load();
    const Table bars = slowestStepsTable({*trace});
    EXPECT_LT(bars.rows.size(), 5000);
    EXPECT_EQ(numberOf(bars, "TPU:1", "step", "device"), 7001);
    EXPECT_EQ(numberOf(bars, "TPU:1", "idle_ps", "device"), 5 * kUs);
    EXPECT_EQ(bars.figure("step_ps"), Cell(5 * kUs));
}

TEST(LongLanes, ACpuOpEndsAtItsReaderAndBelongsToItsRunWhereverTheWorkIsShared) {
    constexpr int kRuns = 12'000;
    ProgramWriter program;
    const std::int64_t dot = program.computation("main").add("dot.1", "dot").id();
    program.add("sine.1", "sine").add_operand_ids(dot);
    program.add("cosine.1", "cosine");
    Capture capture;
    capture.embed("f(7)", program);
    // Every 20 µs a call at 0 and three ops. The matmul at 2 seems to last until 12, but is read from 7 on. A
    // cut after 2^15 ops falls between the two.
    PlaneWriter host = capture.plane("/host:CPU");
    host.line("pool");
    for (int run = 0; run < kRuns; ++run) {
        const auto thunk = [run](const char* name, int id) {
            return Stats{{"hlo_op", name},
                         {"hlo_module", "f"},
                         {"program_id", 7},
                         {"run_id", run},
                         {"_p", (3 * run) + id}};
        };
        const int start = 20 * run;
        host.event("Execute", start, 1, {{"run_id", run}})
            .event("cosine.1", start + 1, 1, thunk("cosine.1", 0))
            .event("dot.1", start + 2, 1, thunk("dot.1", 1))
            .event("sine.1", start + 7, 4, thunk("sine.1", 2))
            .event("end: dot.1", start + 12, 0, {{"_c", (3 * run) + 1}});
    }
    const auto trace = capture.load();
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"cosine.1", kRuns}, {"dot.1", 5 * kRuns}, {"sine.1", 4 * kRuns}}));
    const Device& device = *trace->devices.begin();
    ASSERT_EQ(device.launches.size(), kRuns);
    for (const Edge& launch : device.launches)
        ASSERT_EQ(launch.end - trace->rangeOf(launch.to).start, 10 * kUs);
}

TEST(LongLanes, NoFusibleChainIsCutWhereTheWorkIsShared) {
    constexpr int kRuns = 27'000;
    Capture capture;
    // A matmul, then four ops of 1 µs in a chain, which would take 1 µs fused. A cut after 2^17 ops falls in
    // it.
    PlaneWriter tpu =
        capture.tpu().op("fusion.1", "convolution fusion").line("XLA Ops").event("fusion.1", 0, 1);
    for (int link = 1; link <= 4; ++link) {
        const std::string text =
            fmt::format("%f{} = f32[8]{{0}} fusion(f32[8]{{0}} %f{}), kind=kLoop", link, link - 1);
        tpu.op(text, "loop fusion", {{"flops", 8}, {"bytes_accessed", 32}, {"shape_with_layout", "f32[8]"}})
            .event(text, link, 1);
    }
    repeatEvents(*capture.space.mutable_planes(0)->mutable_lines(0), kRuns, 5 * kUs);
    const auto trace = capture.load();
    const Query query{*trace};
    const IdVector<OpId, double> saved = findings::timeInFusibleChains(query, query.windows());
    EXPECT_DOUBLE_EQ(std::accumulate(saved.begin(), saved.end(), 0.0), 3.0 * kUs * kRuns);
}

TEST(LongLanes, ABackwardNodeFindsItsForwardOperatorWhereverAThreadIsShared) {
    constexpr int kSteps = 6600;
    TraceJson json;
    // Five events a step on autograd's thread, so a cut after 2^15 falls within a node. A view that the node
    // takes has the forward matmul's number too.
    for (int step = 0; step < kSteps; ++step) {
        const int at = 100 * step;
        const std::string number = fmt::format(R"("Sequence number":{})", step);
        json.host("python_function", "nn.Module: Net_0", at, 8)
            .host("cpu_op", "aten::mm", at + 1, 5, number)
            .host("cpu_op", "autograd::engine::evaluate_function: MmBackward0", at + 20, 20, number, 2)
            .host("cpu_op", "aten::t", at + 21, 1, "", 2)
            .host("cpu_op", "aten::t", at + 23, 1, "", 2)
            .host("cpu_op", "aten::view", at + 25, 5, number, 2)
            .launch(at + 26, "k", at + 50, 2, 7, "", 2);
    }
    EXPECT_EQ(timesOf(analyze(*json.load(), "ops"), "scope", "self_ps"), (Times{{"Net_0", 2 * kSteps}}));
}

}  // namespace ridgeline::test
