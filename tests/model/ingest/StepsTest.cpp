#include <gmock/gmock.h>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

/// "number start-end", in microseconds.
std::vector<std::string> stepsOf(const Capture& capture) {
    const auto trace = capture.load();
    std::vector<std::string> steps;
    for (const Step& step : trace->devices[DeviceId{}].steps) {
        steps.push_back(fmt::format("{} {}-{}{}", step.number, step.range.start / kUs, step.range.end / kUs,
                                    step.isPartial ? " partial" : ""));
    }
    return steps;
}

Stats stepMarker(std::int64_t number) {
    return {{"_r", 1}, {"step_num", number}};
}

}  // namespace

TEST(Steps, AMarkerIsFollowedAcrossThreadsToKernelsThatRunLongAfterIt) {
    Capture capture;
    PlaneWriter host = capture.plane("/host:CPU").line("python");
    host.event("train", 0, 5, stepMarker(7)).event("Execute", 1, 1, {{"_pt", 5}, {"_p", 70}});
    host.event("train", 5, 5, stepMarker(8))
        .event("ThreadpoolListener::Record", 6, 0, {{"_pt", 15}, {"_p", 70}});
    host.line("worker")
        .event("Enqueue", 11, 3, {{"_ct", 5}, {"_c", 70}})
        .event("launch", 12, 1, {{"correlation_id", 1}});
    host.event("ThreadpoolListener::StartRegion", 15, 0, {{"_ct", 15}, {"_c", 70}})
        .event("launch", 16, 1, {{"correlation_id", 2}});
    host.event("ThreadpoolListener::StopRegion", 18, 0).event("launch", 19, 1, {{"correlation_id", 3}});
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    gpu.kernel("k", 100, 40, {{"correlation_id", 1}})
        .kernel("k", 150, 40, {{"correlation_id", 2}})
        .kernel("eval", 300, 9, {{"correlation_id", 3}});
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("7 100-150", "8 150-190"));
    EXPECT_THAT(textsOf(analyze(*capture.load(), "steps"), "origin"), testing::Each("marker"));
}

TEST(Steps, MarkersOfManyLaunchesAreFollowedInParallel) {
    Capture capture;
    PlaneWriter host = capture.plane("/host:CPU").line("python");
    PlaneWriter even = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    PlaneWriter odd = PlaneWriter(even).line("Stream #2(Compute)");
    for (std::int64_t id = 0; id < 34'000; ++id) {
        if (id % 17'000 == 0) host.event("train", 2 * id, 33'999, stepMarker(id / 17'000));
        host.event("launch", 2 * id, 1, {{"correlation_id", id}});
        (id % 2 == 0 ? even : odd).kernel("k", 100'000 + (2 * id), 2, {{"correlation_id", id}});
    }
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("0 100000-134000", "1 134000-168000"));
}

TEST(Steps, ATaskWhoseEndTheProfilerMissedStillLeadsToItsWork) {
    Capture capture;
    PlaneWriter host = capture.plane("/host:CPU").line("python");
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    for (const std::int64_t step : {0, 1}) {
        host.event("train", 10 * step, 5, stepMarker(static_cast<int>(step)))
            .event("ThreadpoolListener::Record", (10 * step) + 1, 0, {{"_pt", 15}, {"_p", step}});
        gpu.kernel("k", 100 + (50 * step), 40, {{"correlation_id", step}});
    }
    host.line("worker");
    for (const std::int64_t step : {0, 1}) {
        host.event("ThreadpoolListener::StartRegion", 20 + (10 * step), 0, {{"_ct", 15}, {"_c", step}})
            .event("launch", 21 + (10 * step), 1, {{"correlation_id", step}});
    }
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("0 100-150", "1 150-190"));
    EXPECT_THAT(textsOf(analyze(*capture.load(), "steps"), "origin"), testing::Each("marker"));
}

TEST(Steps, AMarkerIsFollowedToTheProgramsOfATpuWithoutAStepLane) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("a", "loop fusion");
    tpu.line("XLA Ops").event("a", 50, 10).event("a", 60, 10).event("a", 80, 10).event("a", 90, 10);
    tpu.line("XLA Modules");
    PlaneWriter host = capture.plane("/host:CPU")
                           .line("python")
                           .event("train", 0, 9, stepMarker(3))
                           .event("train", 10, 9, stepMarker(4));
    for (const std::int64_t run : {0, 1, 2, 3}) {
        host.event("DoEnqueueProgram", 1 + (5 * run), 1, {{"_pt", 12}, {"_p", run}});
        tpu.event("micro(7)", 50 + (10 * run) + (run / 2 * 10), 10, {{"_ct", 12}, {"_c", run}});
    }
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("3 50-80", "4 80-100"));
}

TEST(Steps, AreInferredFromModulesWhoseStretchedEndsAreCutAway) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("a", "loop fusion").op("b", "loop fusion").op("setup", "loop fusion");
    tpu.line("XLA Modules")
        .event("step(7)", 0, 110)
        .event("step(7)", 112, 20)
        .event("log(8)", 133, 1)
        .event("step(7)", 137, 20)
        .event("step(7)", 162, 500);
    tpu.line("XLA Ops")
        .event("b", 100, 10)
        .event("a", 112, 10)
        .event("b", 122, 10)
        .event("a", 137, 10)
        .event("b", 147, 10)
        .event("a", 162, 10);
    EXPECT_THAT(stepsOf(capture),
                testing::ElementsAre("0 100-110 partial", "1 112-137", "2 137-162", "3 162-172 partial"));
    const Table steps = analyze(*capture.load(), "steps");
    EXPECT_EQ(numberIn(steps.figure("step_ps")), 25 * kUs);
    EXPECT_THAT(codesOf(steps.notes), testing::ElementsAre("steps_inferred"));
}

// As JAX 0.10 writes it: the host is done with all steps before the device begins the first.
TEST(Steps, CallsOnOneCpuDeviceArePairedWithTheirRunsInOrder) {
    const std::string dispatch = "CommonPjRtLoadedExecutable::ExecuteHelperOnSingleDevice";
    const auto ofRun = [](std::int64_t run) {
        return Stats{{"hlo_op", "dot"}, {"hlo_module", "jit_f"}, {"run_id", run}, {"device_ordinal", 0}};
    };
    Capture capture;
    PlaneWriter host = capture.plane("/host:CPU").line("python");
    for (const std::int64_t step : {0, 1, 2})
        host.event("train", 10 * step, 9, stepMarker(step)).event(dispatch, (10 * step) + 1, 2);
    host.event(dispatch, 30, 5).event("dot", 31, 1, ofRun(900));  // a cheap program, run at once
    host.line("pool").event("dot", 50, 40, ofRun(69));            // dispatched before the capture
    for (const std::int64_t step : {0, 1, 2}) {
        host.event("dot", 100 * (step + 1), 90, ofRun(70 + step))
            .event("ThunkExecutor::Execute (wait for completion)", (100 * step) + 191, 1,
                   {{"run_id", 70 + step}, {"device_ordinal", 0}});
    }
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("0 100-200", "1 200-300", "2 300-390"));
}

TEST(Steps, AreInferredFromKernelsWithoutMistakingALoopForThem) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    for (const std::int64_t at : {0, 100, 200}) {
        gpu.kernel("embed", at, 5)
            .kernel("layer", at + 10, 9)
            .kernel("layer", at + 20, 9)
            .kernel("layer", at + 30, 9)
            .kernel("loss", at + 40, 5);
    }
    EXPECT_THAT(stepsOf(capture), testing::ElementsAre("0 0-100", "1 100-200", "2 200-245"));
    // The last lacks the wait that the others have.
    EXPECT_EQ(numberIn(analyze(*capture.load(), "steps").figure("min_ps")), 100 * kUs);
}

TEST(Steps, OneRunOfAProgramIsNoStepEvenWithALoop) {
    Capture capture;
    capture.plane("/device:GPU:0")
        .line("Stream #1(Compute)")
        .kernel("embed", 0, 5)
        .kernel("layer", 10, 9)
        .kernel("layer", 20, 9);
    EXPECT_THAT(stepsOf(capture), testing::IsEmpty());
    EXPECT_THAT(codesOf(analyze(*capture.load(), "steps").notes), testing::ElementsAre("no_steps"));
}

TEST(Steps, AStepLaneKeepsItsGapsAndASlowStepIsAnOutlier) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("a", "loop fusion");
    tpu.line("Steps").event("0", 0, 100).event("1", 110, 101).event("2", 220, 150).event("3", 380, 99);
    tpu.line("XLA Ops").event("a", 0, 90).event("a", 110, 90).event("a", 220, 90).event("a", 380, 90);
    const Table steps = analyze(*capture.load(), "steps");
    EXPECT_EQ(steps.cell(0, "duration_ps"), Cell(100 * kUs));
    EXPECT_EQ(steps.cell(2, "idle_ps"), Cell(60 * kUs));
    for (std::size_t row = 0; row < 4; ++row) EXPECT_EQ(steps.cell(row, "outlier"), Cell(row == 2));
}

// The sample was captured with five marked steps on two devices, and has one all-reduce a step.
TEST(Steps, EachMarkedStepOfARealCpuCaptureHasItsOwnOps) {
    const auto trace = loadPath(sampleCapture());
    EXPECT_THAT(textsOf(analyze(*trace, "steps"), "origin"),
                testing::AllOf(testing::SizeIs(10), testing::Each("marker")));
    for (std::int64_t step = 0; step < 5; ++step) {
        EXPECT_EQ(numberOf(analyze(*trace, "ops", {.steps = {step}}), "all-reduce", "count", "category"), 2);
    }
}

}  // namespace ridgeline::test
