#include <gmock/gmock.h>

#include "model/base/Text.h"
#include "model/views/View.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Golden.h"
#include "tests/support/Jobs.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

Table perStep(const Trace& trace, std::string_view view, const Selection& selection = {}) {
    return viewNamed(view).run({trace, selection, {.perStep = true}});
}

/// TPU:0 has three steps and TPU:1 two, of one 60 µs op each. Before them, TPU:0 warms up for 500 µs.
Capture unevenRun() {
    Capture capture;
    for (const int device : {0, 1}) {
        PlaneWriter ops =
            capture.tpu(device).op("mlp", "loop fusion").op("init", "loop fusion").line("XLA Ops");
        PlaneWriter steps = PlaneWriter(ops).line("Steps");
        if (device == 0) ops.event("init", 0, 500);
        for (int step = 0; step < 3 - device; ++step) {
            ops.event("mlp", 1000 + (100 * step), 60);
            steps.event(std::to_string(step), 1000 + (100 * step), 100);
        }
    }
    return capture;
}

TEST(Basis, MeansAreOfWholeStepsAndEachDeviceHasItsOwnCount) {
    const auto trace = loadPath(unevenRun().save());
    EXPECT_EQ(timesOf(perStep(*trace, "ops"), "name", "self_ps"), (Times{{"mlp", 60}}));
    EXPECT_EQ(numberOf(perStep(*trace, "ops"), "mlp", "count"), 1);
    const Table budget = perStep(*trace, "budget");
    for (std::size_t row = 0; row < budget.rows.size(); ++row) {
        if (textIn(budget.cell(row, "part")) != "idle") continue;
        EXPECT_EQ(budget.cell(row, "time_ps"), Cell(40 * kUs));
    }
}

TEST(Basis, ARangeIsTakenWholeAndPerDevice) {
    const auto trace = loadPath(unevenRun().save());
    const Table ops = perStep(*trace, "ops", {.range = TimeRange{0, 1200 * kUs}});
    EXPECT_EQ(timesOf(ops, "name", "self_ps"), (Times{{"init", 250}, {"mlp", 120}}));
    EXPECT_EQ(formatCell(cellOf(ops, "init", "count"), Unit::Count), "0.500");
}

TEST(Basis, AHostsOwnTimeIsPerHostThoughItFeedsTwoDevices) {
    Capture capture = unevenRun();
    PlaneWriter thread = capture.plane("/host:CPU").line("python");
    for (int step = 0; step < 3; ++step) thread.event("feed", 1000 + (100 * step), 30);
    EXPECT_EQ(numberOf(perStep(*loadPath(capture.save()), "host"), "feed", "self_ps"), 30 * kUs);
}

// A sum that a view does not declare would show as a total beside means.
TEST(Basis, NoFigureDoublesWithTheNumberOfSteps) {
    const auto runOf = [](int steps) {
        TraceJson json;
        for (int at = 0; at < 1000 * steps; at += 1000)
            json.host("user_annotation", fmt::format("ProfilerStep#{}", at / 1000), at, 1000)
                .host("python_function", "train.py(9): step", at, 900)
                .host("user_annotation", "layer", at + 1, 20)
                .launch(at + 2, "gemm", at + 10, 300)
                .launch(at + 30, "ncclDevKernel_AllReduce_Sum_f32_RING_LL", at + 200, 400, 8);
        return loadPath(writeFile(scratchFolder() / "t.json", json.text()));
    };
    const auto shorter = runOf(10);
    const auto longer = runOf(20);
    int compared = 0;
    for (const View& view : allViews()) {
        if (!view.traits.hasBasis() || view.name == "gaps") continue;  // whose rows are single gaps
        const Table a = perStep(*shorter, view.name);
        const Table b = perStep(*longer, view.name);
        const auto compare = [&](std::string_view key, const Cell& before, const Cell& after) {
            if (!numberIn(before) || (view.name == "overview" && isWordIn(key, "events window_ps"))) return;
            EXPECT_NEAR(numberIn(after).value_or(-1), *numberIn(before), 0.1 * std::abs(*numberIn(before)))
                << view.name << ' ' << key;
            ++compared;
        };
        ASSERT_EQ(a.rows.size(), b.rows.size()) << view.name;
        for (const Figure& figure : a.figures) compare(figure.key, figure.value, b.figure(figure.key));
        for (std::size_t row = 0; row < a.rows.size(); ++row) {
            for (const Column& column : a.columns)
                compare(column.key, a.cell(row, column.key), b.cell(row, column.key));
        }
    }
    EXPECT_GT(compared, 100);
}

TEST(Labels, ALibrarysCollectiveReadsAsWhatItDoesButKeepsItsNameForScripts) {
    const auto trace = loadPath(goldenInputs() / "pytorch");
    const Table table = perStep(*trace, "collectives");
    EXPECT_THAT(std::string(textIn(table.cell(0, "name"))), testing::StartsWith("nccl"));
    EXPECT_EQ(table.rows.at(0).label,
              "all-reduce " + formatCell(table.cell(0, "payload_bytes"), Unit::Bytes));
}

/// Three steps of 100 µs, in which one op takes 90. The chip does 100 TFLOP/s and 1 TB/s.
std::shared_ptr<const Trace> runOfOneOp(std::int64_t flops, std::int64_t bytes) {
    Capture capture;
    PlaneWriter ops = capture.tpu()
                          .op("a", "loop fusion",
                              {{"flops", flops}, {"bytes_accessed", bytes}, {"tf_op", "jit(f)/mlp/mul:"}})
                          .line("XLA Ops");
    PlaneWriter steps = PlaneWriter(ops).line("Steps");
    for (int step = 0; step < 3; ++step) {
        ops.event("a", 100L * step, 90);
        steps.event(std::to_string(step), 100L * step, 100);
    }
    return loadPath(capture.save());
}

TEST(Verdict, TellsMemoryFromArithmeticAndFromNeither) {
    const auto verdictOn = [](std::int64_t flops, std::int64_t bytes) {
        return std::string(textIn(analyze(*runOfOneOp(flops, bytes), "findings").figure("verdict")));
    };
    EXPECT_THAT(verdictOn(1000, 72'000'000),
                testing::StartsWith("The TPU is busy for 90.0% of each 100 µs step, but 90.0% of the time "
                                    "goes to ops that memory bandwidth limits."));
    EXPECT_THAT(verdictOn(7'200'000'000, 1000), testing::HasSubstr("arithmetic limits"));
    EXPECT_THAT(verdictOn(1000, 9'000'000), testing::HasSubstr("under a third of their roof"));
    const auto trace = runOfOneOp(1000, 72'000'000);
    EXPECT_EQ(textIn(perStep(*trace, "overview").cell(0, "detail")), "memory-bound ops");
    EXPECT_THAT(std::string(textIn(perStep(*trace, "roofline").figure("verdict"))),
                testing::StartsWith("a has the most to gain: 18.0 µs a step. It reaches 80.0%"));
}

TEST(Verdict, TheLargestPartOfMovingDataMovesData) {
    Capture capture;
    PlaneWriter ops = capture.tpu()
                          .op("dot.1", "convolution")
                          .op("copy.1", "data formatting")
                          .op("transpose.1", "data formatting")
                          .line("XLA Ops");
    PlaneWriter steps = PlaneWriter(ops).line("Steps");
    for (int step = 0; step < 3; ++step) {
        ops.event("dot.1", 100L * step, 40)
            .event("copy.1", (100L * step) + 40, 35)
            .event("transpose.1", (100L * step) + 75, 25);
        steps.event(std::to_string(step), 100L * step, 100);
    }
    EXPECT_THAT(std::string(textIn(analyze(*loadPath(capture.save()), "findings").figure("verdict"))),
                testing::HasSubstr("moving data or waiting for it; the largest part is copy.1 (35.0%)"));
}

TEST(Scopes, ALayerHasItsFlopRateAndItsShareOfTheRoof) {
    const Table scopes = analyze(*runOfOneOp(7'200'000'000, 1000), "scopes");
    EXPECT_NEAR(numberOf(scopes, "mlp", "flops_per_s"), 80e12, 1);
    EXPECT_NEAR(numberOf(scopes, "mlp", "roof_pct"), 80, 1e-9);
}

TEST(Verdict, AStepThatOutweighsTheOthersIsNamedInPlaceOfTheirMean) {
    const auto verdictOn = [](const std::vector<std::int64_t>& lengths) {
        return std::string(textIn(analyze(*steppedRun(lengths).load(), "findings").figure("verdict")));
    };
    EXPECT_THAT(verdictOn({900, 40, 40, 40, 40}),
                testing::StartsWith("Step 0 takes 900 µs, where the median is 40.0 µs."));
    EXPECT_THAT(verdictOn({90, 40, 40, 40, 40}), testing::HasSubstr("each 50.0 µs step"));
}

}  // namespace
}  // namespace ridgeline::test
