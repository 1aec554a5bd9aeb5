#include <gmock/gmock.h>

#include "model/base/Error.h"
#include "model/session/Load.h"
#include "model/session/Runs.h"
#include "tests/support/Jobs.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A data-parallel job that is played out here, so that a changed one can be played out too. The host loads,
/// then launches: `forward`; a collective on its own stream, which waits for that; `backward`; and `update`,
/// which waits for both. Then it waits for the device. Lengths are microseconds.
struct PlayedJob {
    int ranks = 1;
    double load = 50;
    double late = 0;  ///< more on rank 1
    double python = 30;
    double forward = 400;
    double backward = 600;
    double reduce = 900;
    bool syncs = true;
    bool callsWaits = true;

    struct Rank {
        TraceJson json;
        double now = 0;
        double free = 0;
        std::array<double, 4> launched{};
    };

    void launchStep(Rank& rank, double loading) const {
        rank.json.host("user_annotation", "load", rank.now + 1, loading);
        rank.now += loading + 2;
        for (std::size_t kernel = 0; kernel < 4; ++kernel) {
            rank.json.host("python_function", "model.py(1): python", rank.now, python);
            if (callsWaits && kernel % 2 == 1)
                rank.json.host("cuda_runtime", "cudaStreamWaitEvent", rank.now + python, 1);
            rank.launched.at(kernel) = rank.now + python + 2;
            rank.now += python + 10;
        }
    }

    /// Returns the last whole step's length.
    double play(const std::filesystem::path& folder) const {
        std::vector<Rank> all(ranks);
        std::vector<double> starts;
        for (int step = 0; step < 6; ++step) {
            std::vector<double> begun;
            double arrived = 0;
            for (Rank& rank : all) {
                begun.push_back(rank.now);
                launchStep(rank, load + (begun.size() == 2 ? late : 0));
                const double start = std::max(rank.free, rank.launched[0] + 6);
                if (begun.size() == 1) starts.push_back(start);
                rank.json.launch(rank.launched[0], "forward", start, forward);
                rank.free = start + forward;
                arrived = std::max({arrived, rank.free, rank.launched[1] + 6});
            }
            for (Rank& rank : all) {
                const double joins = std::max(rank.free, rank.launched[1] + 6);
                const double second = std::max(rank.free, rank.launched[2] + 6);
                const double last = std::max({second + backward, arrived + reduce, rank.launched[3] + 6});
                rank.json
                    .launch(rank.launched[1], "ncclDevKernel_AllReduce_Sum_f32", joins,
                            arrived + reduce - joins, 20)
                    .launch(rank.launched[2], "backward", second, backward)
                    .launch(rank.launched[3], "update", last, 200);
                rank.free = last + 200;
                if (syncs)
                    rank.json.host("cuda_runtime", "cudaDeviceSynchronize", rank.now,
                                   std::max(0.0, rank.free - rank.now) + 2);
                if (syncs) rank.now = std::max(rank.now, rank.free) + 2;
                const double start = begun[&rank - all.data()];
                rank.json.host("user_annotation", fmt::format("ProfilerStep#{}", step), start,
                               rank.now - start);
            }
        }
        for (int rank = 0; rank < ranks; ++rank)
            writeFile(folder / fmt::format("rank{}.pt.trace.json", rank),
                      all[rank].json.text(fmt::format(R"("distributedInfo":{{"rank":{}}},)", rank)));
        return starts[5] - starts[4];
    }
    double step() const { return play(scratchFolder()); }
    std::shared_ptr<const Trace> trace() const {
        const std::filesystem::path folder = scratchFolder();
        play(folder);
        return loadPath(folder);
    }
};

double microsOf(const Table& table, std::string_view figure) {
    return numberIn(table.figure(figure)).value() / 1e6;
}

double predictedBy(const Trace& trace, const ViewOptions& options) {
    return microsOf(analyze(trace, "what-if", {}, options), "predicted_step_ps");
}

void expectPrediction(const PlayedJob& before, const ViewOptions& change, const PlayedJob& after) {
    const double expected = after.step();
    EXPECT_NEAR(predictedBy(*before.trace(), change), expected, expected / 100)
        << testing::PrintToString(change.scales);
}

/// Each step's measured length comes from the steps view, or for a device's own marks from the next one's
/// start.
void expectReplayedAsItWas(const Trace& trace) {
    const Table replayed = analyze(trace, "what-if");
    for (std::size_t row = 0; row < replayed.rows.size(); ++row) {
        const double measured = numberIn(replayed.cell(row, "step_ps")).value();
        EXPECT_NEAR(numberIn(replayed.cell(row, "predicted_step_ps")).value(), measured, measured / 1000)
            << trace.name;
    }
    const Table path = analyze(trace, "critical-path");
    double sum = 0;
    double steps = 0;
    double count = 0;
    for (std::size_t row = 0; row < path.rows.size(); ++row)
        sum += numberIn(path.cell(row, "time_ps")).value();
    for (std::size_t row = 0; row < replayed.rows.size(); ++row) {
        if (replayed.cell(row, "left_out") == Cell(true)) continue;
        steps += numberIn(replayed.cell(row, "step_ps")).value();
        ++count;
    }
    EXPECT_NEAR(sum * count, steps, count) << trace.name;
}

/// Three steps of 1,000 µs: the main thread launches `a`, autograd's launches `b` after 500 µs of work, and
/// the main thread goes on when that is done.
std::shared_ptr<const Trace> jobWithAutograd() {
    TraceJson json;
    for (int step = 0; step < 4; ++step) {
        const double start = 1000 * step;
        json.host("user_annotation", fmt::format("ProfilerStep#{}", step), start, 1000)
            .host("cpu_op", "aten::mm", start, 200)
            .launch(start + 190, "a", start + 200, 50)
            .host("cpu_op", "autograd::engine::evaluate_function: MmBackward0", start + 250, 500, "", 2)
            .launch(start + 740, "b", start + 750, 50, 7, "", 2)
            .host("user_annotation", "log", start + 800, 200);
    }
    return json.load();
}

}  // namespace

TEST(WhatIf, PredictsWhatTheChangedJobTakes) {
    for (const bool callsWaits : {true, false}) {
        const PlayedJob job{.callsWaits = callsWaits};
        expectPrediction(job, {.scales = {"kind:communication=0"}}, {.reduce = 0});
        expectPrediction(job, {.fastLinks = true}, {.reduce = 450});
        expectPrediction(job, {.scales = {"op:backward=0.5"}}, {.backward = 300});
        expectPrediction(job, {.scales = {"op:backward=2", "op:forward=0.25"}},
                         {.forward = 100, .backward = 1200});
        expectPrediction(job, {.scales = {"host:python=20"}}, {.python = 600});
    }
    expectPrediction({.python = 1500}, {.scales = {"op:forward=0.5"}}, {.python = 1500, .forward = 200});
    expectPrediction({.load = 500}, {.noSyncs = true}, {.load = 500, .syncs = false});
    expectPrediction({.load = 500, .syncs = false}, {.scales = {"host:load=5"}},
                     {.load = 2500, .syncs = false});
}

TEST(WhatIf, AWaitThatCostNothingCostsOnceLengthsChange) {
    expectPrediction({.reduce = 300}, {.scales = {"kind:communication=4"}}, {.reduce = 1200});
}

TEST(WhatIf, AHostThatIsAheadStillSetsThePace) {
    TraceJson json;
    for (int step = 0; step < 5; ++step)
        json.host("user_annotation", fmt::format("ProfilerStep#{}", step), 600 * step, 600)
            .launch(600 * step, "kernel", 9000 + (1000 * step), 1000);
    json.kernel("earlier", 0, 9000);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"op:kernel=0.8"}}), 800, 1);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"op:kernel=0.1"}}), 600, 1);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"kind:host=2"}}), 1200, 1);
}

TEST(WhatIf, APrefetchingLoaderKeepsItsPace) {
    TraceJson json;
    for (int step = 0; step < 6; ++step) {
        const double start = 5000 * step;
        json.host("user_annotation", fmt::format("ProfilerStep#{}", step), start, 5000)
            .host("user_annotation", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", start,
                  1990)
            .launch(start + 1990, "kernel", start + 2000, 3000)
            .host("cuda_runtime", "cudaDeviceSynchronize", start + 2000, 3000);
    }
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"op:kernel=0.5"}}), 5000, 1);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"op:kernel=1.5"}}), 5000, 1);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"op:kernel=2"}}), 6010, 1);
    EXPECT_NEAR(predictedBy(*json.load(), {.scales = {"host:data loading=0"}}), 3010, 1);
}

TEST(WhatIf, SaysWhereAScaledFunctionIsOnNoReplayedThread) {
    const auto trace = TraceJson()
                           .host("cpu_op", "aten::mm", 0, 300)
                           .launch(1, "a", 10, 90)
                           .launch(200, "b", 210, 90)
                           .host("user_annotation", "decode", 0, 100, "", 2)
                           .load();
    const auto notesFor = [&](const char* scale) {
        return codesOf(analyze(*trace, "what-if", {}, {.scales = {scale}}).notes);
    };
    EXPECT_THAT(notesFor("host:decode=2"), testing::Contains("unreplayed_calls"));
    EXPECT_THAT(notesFor("host:aten::mm=2"), Not(testing::Contains("unreplayed_calls")));
}

TEST(WhatIf, ARangeKeepsItsStartAndHasThePartOfAnOpWithinIt) {
    const auto trace = TraceJson().kernel("first", 0, 100).kernel("second", 100, 100).load();
    const Table table =
        analyze(*trace, "what-if", {.range = TimeRange{60 * kUs, 200 * kUs}}, {.scales = {"op:first=0"}});
    EXPECT_NEAR(microsOf(table, "predicted_step_ps"), 100, 0.1);
    EXPECT_EQ(timesOf(analyze(*trace, "critical-path", {.range = TimeRange{60 * kUs, 70 * kUs}}), "name",
                      "time_ps"),
              (Times{{"first", 10}}));
}

TEST(WhatIf, EqualRanksHaveNoStragglerWhateverTheyCallTheirWork) {
    const std::filesystem::path folder = scratchFolder();
    for (int rank = 0; rank < 2; ++rank) {
        TraceJson json;
        for (int step = 0; step < 8; ++step) {
            const double start = 1000 * step;
            json.host("user_annotation", fmt::format("ProfilerStep#{}", step), start, 1000)
                .host("user_annotation", rank == 0 ? "load a" : "load b", start, 500)
                .launch(start + 500, "kernel", start + 505, 400)
                .launch(start + 501, "ncclDevKernel_AllReduce", start + 905, 90)
                .host("cuda_runtime", "cudaDeviceSynchronize", start + 502, 498);
        }
        writeFile(folder / fmt::format("rank{}.pt.trace.json", rank),
                  json.text(fmt::format(R"("distributedInfo":{{"rank":{}}},)", rank)));
    }
    EXPECT_NEAR(predictedBy(*loadPath(folder), {.noStraggler = true}), 1000, 1);
}

TEST(WhatIf, AStragglerMayChangeFromOneCollectiveToTheNext) {
    const std::filesystem::path folder = scratchFolder();
    for (int rank = 0; rank < 2; ++rank) {
        TraceJson json;
        for (int layer = 0; layer < 4; ++layer) {
            const double work = layer % 2 == rank ? 300 : 100;
            json.kernel(fmt::format("experts{}", layer), 350 * layer, work)
                .kernel("ncclDevKernel_AllReduce", (350 * layer) + work, 350 - work);
        }
        writeFile(folder / fmt::format("rank{}.pt.trace.json", rank),
                  json.text(fmt::format(R"("distributedInfo":{{"rank":{}}},)", rank)));
    }
    EXPECT_NEAR(predictedBy(*loadPath(folder), {.noStraggler = true}), 4 * 150, 1);
}

TEST(WhatIf, ALateRankHoldsTheOthersUp) {
    const PlayedJob job{.ranks = 2, .late = 700};
    expectPrediction(job, {.scales = {"host:load=0"}}, {.ranks = 2, .load = 0});
    expectPrediction(job, {.noStraggler = true}, {.ranks = 2});
    expectPrediction(job, {.scales = {"kind:communication=0.5"}}, {.ranks = 2, .late = 700, .reduce = 450});
    // Rank 0's own load is short, but its path goes through rank 1's. Its step begins 89 µs into that, and
    // ends after its own.
    const Table path = analyze(*job.trace(), "critical-path", {.hosts = {"rank0"}});
    EXPECT_NEAR(numberOf(path, "load", "time_ps"), (750 - 89 + 50) * 1e6, 1e6);
}

TEST(WhatIf, OneRankGivesARangeForItsCollectivesAndTwoDoNot) {
    const ViewOptions change{.scales = {"kind:communication=0"}};
    const Table alone = analyze(*PlayedJob().trace(), "what-if", {}, change);
    EXPECT_NEAR(microsOf(alone, "predicted_max_ps"), PlayedJob().step(), 1);
    EXPECT_NEAR(microsOf(alone, "predicted_min_ps"), PlayedJob{.reduce = 0}.step(), 2);
    EXPECT_THAT(codesOf(alone.notes), testing::Contains("unsure_forecast"));
    const Table both = analyze(*PlayedJob{.ranks = 2}.trace(), "what-if", {}, change);
    EXPECT_EQ(both.figure("predicted_min_ps"), both.figure("predicted_max_ps"));
}

TEST(WhatIf, AnInferredWaitGivesARange) {
    const Table table = analyze(*PlayedJob{.ranks = 2, .callsWaits = false}.trace(), "what-if", {},
                                {.scales = {"op:backward=0.5"}});
    // If `update` did not wait for the collective, it would run beside it.
    EXPECT_NEAR(microsOf(table, "predicted_max_ps"), PlayedJob().step(), 2);
    EXPECT_NEAR(microsOf(table, "predicted_min_ps"), PlayedJob().step() - 200, 2);
}

TEST(WhatIf, ARecordedWaitCountsThoughItCostNothing) {
    const auto predicted = [](std::string_view category) {
        const auto trace =
            TraceJson()
                .launch(0, "side", 10, 100, 20, R"("stream":20)")
                .launch(2, "first", 10, 300, 7, R"("stream":7)")
                .launch(4, "second", 310, 100, 7, R"("stream":7)")
                .span(
                    category, "Stream Wait Event", 0, 7, 3, 0,
                    R"("External id":0,"wait_on_stream":20,"wait_on_cuda_event_record_corr_id":1,"stream":7,"correlation":3,"device":0)")
                .load();
        return predictedBy(*trace, {.scales = {"op:side=10"}});
    };
    EXPECT_NEAR(predicted("cuda_sync"), 1100, 2);
    EXPECT_NEAR(predicted("other"), 1000, 2);
}

TEST(WhatIf, AutogradsThreadHoldsTheMainOneUp) {
    const auto trace = jobWithAutograd();
    EXPECT_NEAR(predictedBy(*trace, {.scales = {"host:autograd*=0.5"}}), 750, 1);
    EXPECT_NEAR(predictedBy(*trace, {.scales = {"host:log=0"}}), 800, 1);
    EXPECT_NEAR(predictedBy(*trace, {.scales = {"kind:compute=0"}}), 1000, 1);
    // Without dispatch a step is its two kernels and the pauses after them.
    EXPECT_NEAR(predictedBy(*trace, {.noLaunchOverhead = true}), 100, 5);
}

TEST(WhatIf, AnAsynchronousTransferDoesNotGetShorterWithTheComputeBesideIt) {
    Capture capture;
    capture.tpu()
        .line("XLA Ops")
        .op("copy-start.1", "copy-start")
        .op("copy-done.1", "copy-done")
        .op("fusion.1", "loop fusion")
        .event("copy-start.1", 0, 1)
        .event("fusion.1", 1, 60)
        .event("copy-done.1", 61, 40)
        .event("fusion.1", 101, 20);
    EXPECT_NEAR(predictedBy(*capture.load(), {.scales = {"op:fusion.1=0.5"}}), 111, 0.1);
    EXPECT_NEAR(predictedBy(*capture.load(), {.scales = {"op:copy-done.1=0.5"}}), 81, 0.1);
}

TEST(WhatIf, ScalesLoopsScopesAndRoofs) {
    const auto trace = trainingRun().load();
    for (const auto& [scale, micros] :
         Times{{"op:while.1=0.5", 80}, {"kind:other=0", 90}, {"op:*=2", 190}, {"family:fusion=0", 40}})
        EXPECT_NEAR(numberIn(analyze(*trace, "what-if", {}, {.scales = {scale}}).cell(0, "predicted_step_ps"))
                            .value() /
                        1e6,
                    static_cast<double>(micros), 0.1)
            << scale;
    EXPECT_NEAR(predictedBy(*trace, {.scales = {"scope:layer_0=0"}}), 80, 0.1);
    EXPECT_NEAR(predictedBy(*trace, {.scales = {"scope:mlp=0"}}), 40, 0.1);
    // At 100 TFLOP/s and 1 TB/s: 10 of 20 µs, 8 of 10, twice 12 of 15, and 1 of 5.
    EXPECT_NEAR(predictedBy(*trace, {.atRoof = true}), 78, 0.1);
    // An A100 80GB has 312 TFLOP/s and 2.039 TB/s.
    EXPECT_NEAR(predictedBy(*trace, {.chip = "a100"}), 35 + (50 / 3.12) + (15 / 2.039), 0.1);
}

TEST(WhatIf, RefusesWhatItCannotScale) {
    const auto trace = PlayedJob().trace();
    for (const char* scale : {"forward=1", "op:forward", "op:forward=-1", "op:forward=nan", "op:forwards=1",
                              "op:=1", "host:lod=1", "kind:idle=0", "layer:a=1", "scope:x=1"})
        EXPECT_THROW(analyze(*trace, "what-if", {}, {.scales = {scale}}), UsageError) << scale;
    EXPECT_THROW(analyze(*trace, "what-if", {}, {.scales = std::vector<std::string>(4, "kind:compute=1000")}),
                 UsageError);
    EXPECT_THROW(analyze(*trace, "what-if", {}, {.chip = "h101"}), UsageError);
    EXPECT_THROW(analyze(*trace, "what-if", {}, {.atRoof = true}), UsageError);
}

TEST(CriticalPath, LeavesOutWhatIsHiddenAndAddsUpToTheStep) {
    const auto trace = PlayedJob().trace();
    const Table path = analyze(*trace, "critical-path");
    for (const auto& [name, micros] : Times{{"forward", 400},
                                            {"ncclDevKernel_AllReduce_Sum_f32", 900},
                                            {"update", 200},
                                            {"load", 50},
                                            {"model.py(1): python", 30}})
        EXPECT_EQ(numberOf(path, name, "time_ps"), micros * kUs) << name;
    EXPECT_THAT(textsOf(path, "name"), Not(testing::Contains("backward")));
    for (const Grouping by : {Grouping::Kind, Grouping::Scope, Grouping::Category}) {
        const Table table = analyze(*trace, "critical-path", {}, {.groupBy = by});
        double sum = 0;
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            sum += numberIn(table.cell(row, "time_ps")).value();
        EXPECT_NEAR(sum / 1e6, PlayedJob().step(), 0.01);
    }
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(numberOf(ops, "backward", "path_ps"), 0);
    EXPECT_EQ(numberOf(ops, "forward", "path_ps"), 6 * 400e6);
    EXPECT_EQ(numberOf(analyze(*trace, "scopes"), "(unattributed)", "path_ps"), 6 * 1500e6);
}

TEST(CriticalPath, OfALongCaptureIsTheSameInParts) {
    Capture capture;
    PlaneWriter tpu = capture.tpu();
    tpu.line("Steps");
    for (std::int64_t step = 0; step < 20; ++step) tpu.event(std::to_string(step), step * 66'000, 66'000);
    tpu.line("XLA Ops").op("fusion.1", "loop fusion");
    for (std::int64_t op = 0; op < 440'000; ++op) tpu.event("fusion.1", op * 3, 2);
    EXPECT_EQ(timesOf(analyze(*capture.load(), "critical-path"), "name", "time_ps"),
              (Times{{"fusion.1", 44'000}, {"Pauses between ops", 22'000}}));
}

TEST(Replay, GivesBackEveryStepOfTheProjectsCaptures) {
    for (const auto& trace :
         {PlayedJob{.ranks = 2, .late = 700}.trace(), jobWithAutograd(), trainingRun().load(),
          loadPath(sampleCapture()), loadPath(projectFile("tests/data/control-flow.xplane.pb.zst"))})
        expectReplayedAsItWas(*trace);
}

TEST(Replay, GivesBackEveryStepOfRealCaptures) {
    const std::filesystem::path captures = projectFile("../shared/captures");
    if (!std::filesystem::exists(captures)) GTEST_SKIP() << "needs the third-party captures in " << captures;
    for (const char* folder : {"tpu", "gpu", "cpu", "chrome", "kineto", "unusual", "jax-cpu"}) {
        for (const auto& file : std::filesystem::directory_iterator(captures / folder)) {
            if (file.path().extension() == ".pb" || file.path().extension() == ".gz")
                expectReplayedAsItWas(*loadPath(file.path()));
        }
    }
    for (const char* run : {"ascend/torch-npu", "ascend/msprof"})
        expectReplayedAsItWas(*loadPath(captures / run));
}

TEST(Forecasts, RankFindingsByWhatTheyWin) {
    // The collective is exposed for 1,500 µs a step, but only while the host runs behind.
    const Table findings =
        analyze(*PlayedJob{.load = 3000, .reduce = 2100, .syncs = false}.trace(), "findings");
    ASSERT_THAT(textsOf(findings, "code"), testing::ElementsAre("idle_host", "exposed_collectives"));
    EXPECT_GT(numberOf(findings, "exposed_collectives", "gain_ps", "code"),
              2 * numberOf(findings, "idle_host", "gain_ps", "code"));
    EXPECT_EQ(numberOf(findings, "exposed_collectives", "forecast_ps", "code"), 0);
    EXPECT_NEAR(numberOf(findings, "idle_host", "forecast_ps", "code") / 1e6, 3162 - 2700, 10);
    EXPECT_THAT(textIn(cellOf(findings, "idle_host", "next", "code")), HasSubstr("communication"));
}

TEST(Advice, IsGivenOnlyWhereItsPreconditionsHold) {
    const auto adviceFor = [](std::initializer_list<const char*> calls) {
        TraceJson json;
        for (int op = 0; op < 200; ++op)
            json.host("cpu_op", "aten::add", 100 * op, 90)
                .launch((100 * op) + 80, "add", (100 * op) + 90, 20);
        for (const char* call : calls) json.host("user_annotation", call, 0, 0, "", 2);
        return std::string(
            textIn(cellOf(analyze(*json.load(), "findings"), "launch_bound", "advice", "code")));
    };
    EXPECT_THAT(adviceFor({}), testing::AllOf(HasSubstr("CUDA graphs"), Not(HasSubstr("optimizer"))));
    EXPECT_THAT(adviceFor({"cudaGraphLaunch"}), Not(HasSubstr("CUDA graphs")));
    EXPECT_THAT(adviceFor({"Optimizer.step#AdamW.step"}), HasSubstr("fused=True"));
    EXPECT_THAT(adviceFor({"Optimizer.step#AdamW.step", "aten::_fused_adamw_"}),
                Not(HasSubstr("fused=True")));
    EXPECT_THAT(adviceFor({"Optimizer.step#Shampoo.step"}), Not(HasSubstr("fused=True")));
}

TEST(Advice, WarmingUpIsNotSlowLaunching) {
    const auto trace = TraceJson()
                           .launch(0, "first", 10, 100)
                           .host("cpu_op", "aten::conv2d", 200, 90'000)
                           .host("cuda_runtime", "cudaMalloc", 300, 80'000)
                           .launch(90'000, "second", 90'010, 100)
                           .load();
    EXPECT_THAT(textsOf(analyze(*trace, "findings"), "code"), testing::ElementsAre("warm_up"));
}

TEST(Advice, AllocatingInEveryStepIsNoWarmingUp) {
    TraceJson json;
    for (int step = 0; step < 5; ++step) {
        const double start = 10'000 * step;
        json.host("user_annotation", fmt::format("ProfilerStep#{}", step), start, 10'000)
            .host("cuda_runtime", "cudaMalloc", start + 1, 7000)
            .launch(start + 7010, "kernel", start + 7020, 2900);
    }
    EXPECT_THAT(textsOf(analyze(*json.load(), "findings"), "code"), testing::ElementsAre("runtime_stalls"));
}

TEST(Advice, DoesNotBlameLaunchingWhereTheProfilerTurnedGraphsOff) {
    const auto codesWith = [](const char* event) {
        Capture capture;
        PlaneWriter host = capture.plane("/host:CPU");
        PlaneWriter gpu = capture.plane("/device:GPU:0");
        host.line("python").event(event, 0, 1);
        gpu.line("Stream #1(Compute)");
        for (std::int64_t op = 1; op < 20; ++op) {
            host.event("cuLaunchKernel", 100 * op, 90, {{"correlation_id", op}});
            gpu.kernel("kernel", (100 * op) + 90, 20, {{"correlation_id", op}});
        }
        return textsOf(analyze(*capture.load(), "findings"), "code");
    };
    EXPECT_THAT(codesWith("step"), testing::Contains("launch_bound"));
    EXPECT_THAT(codesWith("WARNING: CommandBuffer disabled when profiling"),
                testing::AllOf(testing::Contains("graphs_disabled"), Not(testing::Contains("launch_bound"))));
}

TEST(Advice, NamesUnfusedAttentionButNotALoss) {
    const auto findingsWith = [](std::string_view softmax) {
        TraceJson json;
        double now = 0;
        for (const std::string_view name : {std::string_view("aten::bmm"), std::string_view("aten::mul"),
                                            softmax, std::string_view("aten::bmm")}) {
            json.host("cpu_op", name, now / 100, 5).launch((now / 100) + 1, "kernel", 100 + now, 1000);
            now += 1000;
        }
        return analyze(*json.load(), "findings");
    };
    const Table attention = findingsWith("aten::_softmax");
    EXPECT_EQ(numberOf(attention, "unfused_attention", "forecast_ps", "code"), 2000e6);
    EXPECT_THAT(textsOf(findingsWith("aten::_log_softmax"), "code"),
                Not(testing::Contains("unfused_attention")));
}

}  // namespace ridgeline::test
