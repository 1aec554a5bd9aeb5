#include <gmock/gmock.h>

#include "tests/support/Files.h"
#include "tests/support/Jobs.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::int64_t> partialSteps(const Trace& trace) {
    std::vector<std::int64_t> numbers;
    for (const Step& step : trace.devices.begin()->steps) {
        if (step.isPartial) numbers.push_back(step.number);
    }
    return numbers;
}

/// Twenty launches as XLA records them, of kernels that run for 10 µs from 10 µs on.
Capture xlaLaunches(const std::set<int>& lost, const std::string& around = "train") {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    PlaneWriter host = capture.plane("/host:CPU").line("python").event(around, 0, 210);
    for (int index = 0; index < 20; ++index) {
        host.event("gemm", index, 1, {{"correlation_id", 1 + index}});
        if (!lost.contains(index)) gpu.kernel("gemm", 10 + (10 * index), 10, {{"correlation_id", 1 + index}});
    }
    return capture;
}

}  // namespace

TEST(LostLaunches, OneKernelIsEnoughAndItsTimeIsUnrecorded) {
    EXPECT_THAT(EagerJob().load()->notes, IsEmpty());
    const auto trace = EagerJob{.lost = {15}}.load();
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 3900}, {"idle", 30}, {"unrecorded", 100}}));
    EXPECT_THAT(partialSteps(*trace), ElementsAre(1));
    EXPECT_THAT(noteOf(*trace, "dropped_events"), HasSubstr("missing (1)"));
}

TEST(LostLaunches, AtEitherEndTheyDoNotShortenAStep) {
    for (const auto& [first, step] : {std::pair(0, 0), {32, 3}}) {
        const auto trace = EagerJob{.lost = numbersFrom(first, 8)}.load();
        EXPECT_THAT(partialSteps(*trace), ElementsAre(step));
        EXPECT_EQ(numberIn(analyze(*trace, "overview").figure("step_ps")), 1010 * kUs);
        EXPECT_GE(budgetOf(*trace).at("unrecorded"), 800);
    }
}

TEST(LostLaunches, NoFindingIsBuiltOnReplaysWithoutKernels) {
    const auto trace = EagerJob{.lost = {5, 15, 25, 35}, .call = "cudaGraphLaunch"}.load();
    const Table findings = analyze(*trace, "findings");
    EXPECT_THAT(findings.rows, IsEmpty());
    EXPECT_THAT(codesOf(findings.notes), Contains("findings_withheld"));
}

TEST(LostLaunches, LaunchesIntoAGraphThatIsBeingCapturedAreNotLost) {
    const auto trace = EagerJob{.lost = {5}}
                           .json()
                           .host("cuda_runtime", "cudaStreamBeginCapture", 1004.6, 0.1)
                           .host("cuda_runtime", "cudaStreamEndCapture", 1005.6, 0.1)
                           .load();
    EXPECT_THAT(trace->notes, IsEmpty());
    for (const char* capture : {"command_buffer::update", "Thunks::Initialize"})
        EXPECT_THAT(xlaLaunches({5}, capture).load()->notes, IsEmpty()) << capture;
}

TEST(LostLaunches, ACollectiveIsLostOnlyIfItShouldHaveRunOnTheDevice) {
    const auto codesWith = [](const char* call, int ranks) {
        return codesOf(EagerJob()
                           .json()
                           .host("user_annotation", call, 1020, 5)
                           .load(fmt::format(R"("distributedInfo":{{"rank":0,"world_size":{}}},)", ranks))
                           ->notes);
    };
    EXPECT_THAT(codesWith("nccl:all_reduce", 2), Contains("dropped_events"));
    EXPECT_THAT(codesWith("nccl:all_reduce", 1), IsEmpty());
    for (const char* call : {"gloo:all_reduce", "nccl:wait"})
        EXPECT_THAT(codesWith(call, 2), ElementsAre("missing_ranks")) << call;
}

TEST(LostLaunches, XlaNamesALaunchAfterItsKernel) {
    EXPECT_THAT(xlaLaunches({}).load()->notes, IsEmpty());
    EXPECT_EQ(budgetOf(*xlaLaunches({5, 6}).load()), (Times{{"compute", 180}, {"unrecorded", 20}}));
    EXPECT_EQ(budgetOf(*xlaLaunches(numbersFrom(12, 8)).load()),
              (Times{{"compute", 120}, {"unrecorded", 80}}));
}

TEST(LostLaunches, WhatFollowsACollectorsFullBufferIsUnrecorded) {
    Capture capture;
    capture.plane("/device:GPU:0").line("Stream #1(Compute)").kernel("gemm", 0, 100);
    capture.plane("/host:CPU").line("python").event("train", 0, 300);
    capture.space.add_warnings("Detected GPU events dropped on node: 10 events were dropped");
    EXPECT_EQ(budgetOf(*capture.load(), {.range = TimeRange{0, 300 * kUs}}),
              (Times{{"compute", 100}, {"unrecorded", 200}}));
}

TEST(LostLaunches, AKernelBeforeItsLaunchGetsANoteOnTheClocks) {
    EXPECT_THAT(noteOf(*TraceJson().launch(150, "k", 100, 10).load(), "work_before_launch"),
                HasSubstr("50.0 µs"));
}

TEST(LostLaunches, TheRangeProfilerLosesNothingButHasNoTimes) {
    const auto trace =
        TraceJson()
            .host("cpu_op", "aten::mm", 0, 9)
            .host("cuda_runtime", "cudaLaunchKernel", 1, 1, R"("correlation":1)")
            .span(
                "cuda_profiler_range", "gemm", 0, 0, 5, 50,
                R"("smsp__sass_thread_inst_executed_op_ffma_pred_on.sum":100,"smsp__sass_thread_inst_executed_op_fadd_pred_on.sum":7,"dram__bytes_read.sum":60,"dram__bytes_write.sum":4)")
            .load();
    EXPECT_THAT(codesOf(trace->notes), ElementsAre("missing_durations"));
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(numberOf(ops, "gemm", "flops"), 207);
    EXPECT_EQ(numberOf(ops, "gemm", "bytes"), 64);
    EXPECT_EQ(numberOf(ops, "gemm", "self_ps"), 0) << "the file's times are made up";
    EXPECT_EQ(textIn(cellOf(ops, "gemm", "scope")), "aten::mm");
}

TEST(LostLaunches, WorkFromBeforeTheCaptureDoesNotStandInForALostKernel) {
    const auto trace =
        EagerJob{.lost = {1}}.json().kernel("earlier", 1002, 5).kernel("elsewhere", 1150, 5, 8).load();
    EXPECT_THAT(noteOf(*trace, "dropped_events"), HasSubstr("missing (1)"));
}

TEST(LostLaunches, ACaptureWithoutItsEndHidesNoLaterLoss) {
    EXPECT_THAT(
        noteOf(*EagerJob{.lost = {25}}.json().host("cuda_runtime", "cudaStreamBeginCapture", 1020, 1).load(),
               "dropped_events"),
        HasSubstr("missing (1)"));
}

TEST(LostLaunches, AKernelThatNeverShowsIsLostOnTheDeviceThatItsLaunchNames) {
    Capture capture;
    capture.plane("/device:GPU:0").line("Stream #1(Compute)").kernel("gemm", 10, 10, {{"correlation_id", 1}});
    capture.plane("/host:CPU")
        .line("python")
        .event("gemm", 0, 1, {{"correlation_id", 1}, {"device_id", 0}})
        .event("nvjet_tst", 2, 1, {{"correlation_id", 2}, {"device_id", 1}})
        .event("cuStreamSynchronize", 4, 30, {{"correlation_id", 3}, {"device_id", 0}});
    EXPECT_THAT(noteOf(*capture.load(), "dropped_events"), HasSubstr("on GPU:1 are missing (1)"));
}

TEST(LostLaunches, ZeroedTimesAreALossButRoundedOnesAreNot) {
    const auto after = [](double usualUs) {
        return TraceJson().kernel("k", 100, usualUs).kernel("k", 200, 0).kernel("k", 300, usualUs).load();
    };
    EXPECT_EQ(budgetOf(*after(100)), (Times{{"compute", 200}, {"unrecorded", 100}}));
    EXPECT_THAT(codesOf(after(100)->notes), ElementsAre("untimed_events"));
    EXPECT_THAT(after(1)->notes, IsEmpty());

    Capture capture = xlaLaunches({});
    capture.space.mutable_planes(0)->mutable_lines(0)->mutable_events(9)->set_offset_ps(0);
    EXPECT_THAT(codesOf(capture.load()->notes), Contains("untimed_events"));
}

}  // namespace ridgeline::test
