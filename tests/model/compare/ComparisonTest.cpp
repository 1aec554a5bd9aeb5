#include <gmock/gmock.h>

#include "model/base/Error.h"
#include "model/views/CompareTables.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

struct Work {
    std::string name;
    std::string scope;
    std::int64_t micros = 10;
    int line = 1;
    std::string shape = "f32[8]";
    std::int64_t flops = 1000;
    std::string category = "loop fusion";
};

/// Each step runs the ops in turn and then idles for 10 µs. `jitter` is added to the first op in each step.
std::shared_ptr<const Trace> runOf(const std::vector<Work>& ops,
                                   const std::vector<std::int64_t>& jitter = {0, 0, 0}, int devices = 1) {
    Capture capture;
    for (int device = 0; device < devices; ++device) {
        PlaneWriter tpu = capture.tpu(device);
        for (const Work& op : ops) {
            tpu.op(op.name, op.category,
                   {{"tf_op", "jit(f)/" + op.scope + "/mul:"},
                    {"source", fmt::format("m.py:{}", op.line)},
                    {"shape_with_layout", op.shape},
                    {"flops", op.flops},
                    {"bytes_accessed", 64}});
        }
        PlaneWriter steps = PlaneWriter(tpu).line("Steps");
        tpu.line("XLA Ops");
        std::int64_t now = 0;
        for (std::size_t step = 0; step < jitter.size(); ++step) {
            const std::int64_t start = now;
            for (const Work& op : ops) {
                const std::int64_t length = op.micros + (&op == ops.data() ? jitter[step] : 0);
                tpu.event(op.name, std::exchange(now, now + length), length);
            }
            now += 10;
            steps.event(std::to_string(step), start, now - start);
        }
    }
    return capture.load();
}

Table compared(const std::shared_ptr<const Trace>& a, const std::shared_ptr<const Trace>& b,
               CompareBy by = CompareBy::Op, const std::vector<HandPair>& pairs = {}) {
    return compareTable(Comparison({*a}, {*b}, pairs), by);
}

/// "a name>b name: how".
std::vector<std::string> matchesOf(const Table& table) {
    std::vector<std::string> matches;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (table.rows[row].subject.id == 0) continue;
        matches.push_back(
            fmt::format("{}>{}: {}", textIn(table.cell(row, "a_name")), textIn(table.cell(row, "b_name")),
                        textIn(table.cell(row, isKnown(table.cell(row, "match")) ? "match" : "status"))));
    }
    return matches;
}

std::map<std::string, Picoseconds> deltasOf(const Table& table, Picoseconds sign) {
    std::map<std::string, Picoseconds> deltas;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const bool isOp = std::ranges::count(table.columns, "a_name", &Column::key) > 0;
        const std::string_view key = textIn(table.cell(row, isOp ? (sign > 0 ? "a_name" : "b_name") : "key"));
        if (table.rows[row].depth == 0)
            deltas[std::string(key)] += sign * std::get<Picoseconds>(table.cell(row, "delta_ps"));
    }
    return deltas;
}

}  // namespace

TEST(Compare, RunsOfDifferentLengthAndSizeCompareByStepAndTheHeadlineBlamesTheLayer) {
    const auto a = runOf({{"fusion.1", "layer_0/mlp", 40}, {"fusion.2", "layer_1/mlp", 50}});
    const auto b =
        runOf({{"fusion.7", "layer_0/mlp", 45}, {"fusion.1", "layer_1/mlp", 65}}, {0, 0, 0, 0, 0}, 4);
    const Table table = compared(a, b, CompareBy::Scope);
    EXPECT_EQ(textIn(table.figure("headline")), "Step 100 → 120 µs, +20.0%; 75% of it is layer_1/mlp");
    EXPECT_EQ(timesOf(table, "key", "delta_ps"), (Times{{"layer_1/mlp", 15}, {"layer_0/mlp", 5}}));
    EXPECT_EQ(
        timesOf(compared(a, b, CompareBy::Tree), "key", "b_ps"),
        (Times{{"layer_1", 65}, {"layer_1/mlp", 65}, {"layer_0", 45}, {"layer_0/mlp", 45}, {"(idle)", 10}}));
}

TEST(Compare, OpsAreFoundAfterRenumberingAnEditAboveThemANewShapeAndNewTiles) {
    const auto a = runOf({{"fusion.1", "mlp", 10, 20},
                          {"fusion.2", "mlp", 30, 21},
                          {"fusion.3", "head", 10, 40},
                          {"RPA-bq_32-bkvp_64.1", "attention/RPA-bq_32-bkvp_64", 10, 60},
                          {"fusion.4", "old", 10, 70}});
    const auto b = runOf({{"fusion.2", "mlp", 10, 21},
                          {"fusion.3", "mlp", 30, 22},
                          {"fusion.9", "head", 10, 40, "f32[16]"},
                          {"RPA-bq_32-bkvp_32.5", "attention/RPA-bq_32-bkvp_32", 10, 60},
                          {"fusion.4", "new", 10, 80}});
    EXPECT_THAT(matchesOf(compared(a, b)),
                testing::UnorderedElementsAre(
                    "fusion.1>fusion.2: other line", "fusion.2>fusion.3: other line",
                    "fusion.3>fusion.9: other shape", "RPA-bq_32-bkvp_64.1>RPA-bq_32-bkvp_32.5: other name",
                    "fusion.4>: removed", ">fusion.4: added"));
    EXPECT_THAT(matchesOf(compared(a, b, CompareBy::Op, {{"fusion.4", "fusion.4"}})),
                testing::Contains("fusion.4>fusion.4: by hand"));
    EXPECT_THROW(compared(a, b, CompareBy::Op, {{"fusion.4", "fusion.1"}}), UsageError);
}

TEST(Compare, OfTwinsTheOneThatIsLeftOverIsTheOneWithNoLikeInTime) {
    const auto a = runOf({{"fusion.1", "mlp", 10}, {"fusion.2", "mlp", 90}});
    const auto b = runOf({{"fusion.5", "mlp", 10}, {"fusion.6", "mlp", 40}, {"fusion.7", "mlp", 90}});
    EXPECT_THAT(matchesOf(compared(a, b)),
                testing::UnorderedElementsAre("fusion.1>fusion.5: same", ">fusion.6: added",
                                              "fusion.2>fusion.7: same"));
}

TEST(Compare, OpsThatAGraphMayHideAreNotLessWork) {
    const auto a = runOf({{"scale", "mlp", 10}, {"matmul", "mlp", 10}});
    const auto b = std::const_pointer_cast<Trace>(runOf({{"scale", "mlp", 10}, {"nvjet", "", 11, 2}}));
    EXPECT_EQ(textIn(cellOf(compared(a, b, CompareBy::Scope), "mlp", "reason")), "less work");
    b->notes.push_back(Note("unmatched_graphs", lit("Some kernels have no scope.")));
    EXPECT_FALSE(isKnown(cellOf(compared(a, b, CompareBy::Scope), "mlp", "reason")));
    EXPECT_FALSE(isKnown(cellOf(compared(b, a, CompareBy::Scope), "mlp", "work_pct")));
    const auto larger = runOf({{"scale", "mlp", 20, 1, "f32[16]", 2000}});
    EXPECT_EQ(textIn(cellOf(compared(larger, b, CompareBy::Scope), "mlp", "reason")), "less work");
}

TEST(Compare, TellsNoiseFromMoreWorkFromSlowness) {
    const auto a = runOf({{"jumpy", "x", 50}, {"grown", "y", 10}, {"slowed", "z", 10}}, {-9, 0, 9});
    const auto b =
        runOf({{"jumpy", "x", 55}, {"grown", "y", 20, 1, "f32[16]", 2000}, {"slowed", "z", 13}}, {9, 0, -9});
    const Table table = compared(a, b);
    EXPECT_THAT(textsOf(table, "key"), testing::ElementsAre("grown", "jumpy", "slowed", "(idle)"));
    EXPECT_THAT(textsOf(table, "reason"), testing::ElementsAre("more work", "", "slower", ""));
    EXPECT_EQ(cellOf(table, "jumpy", "within_noise"), Cell(true));
    EXPECT_EQ(cellOf(table, "slowed", "within_noise"), Cell(false));
    // Welch: both deviations are 9 µs in three steps, and t for 4 degrees of freedom is 2.776.
    EXPECT_NEAR(numberOf(table, "jumpy", "noise_ps"), 2.776 * std::sqrt(2 * 81.0 / 3) * kUs, 1);
    EXPECT_THAT(std::string(textIn(table.figure("headline"))),
                testing::EndsWith("too uneven to tell that from noise"));
}

TEST(Compare, WithoutStepsItSaysWhatItComparesAndAFilterKeepsTheSum) {
    Capture one;
    one.plane("/device:GPU:0")
        .line("Stream #1(Compute)")
        .kernel("gemm", 0, 30)
        .line("Stream #2(Compute)")
        .kernel("ncclAllReduce", 10, 30);
    Capture two;
    two.plane("/device:GPU:0")
        .line("Stream #1(Compute)")
        .kernel("gemm", 0, 30)
        .kernel("ncclAllReduce", 35, 30);
    const auto a = one.load();
    const auto b = two.load();
    const Table table = compared(a, b, CompareBy::Kind);
    EXPECT_EQ(timesOf(table, "key", "delta_ps"), (Times{{"(overlap)", 20}, {"(idle)", 5}}));
    EXPECT_THAT(table.notes.at(0).message(), testing::HasSubstr("the whole window of 1 device in A"));
    EXPECT_FALSE(isKnown(table.cell(0, "within_noise")));
    EXPECT_EQ(timesOf(compared(a, b, CompareBy::Collective), "key", "delta_ps"),
              (Times{{"ncclAllReduce", 20}, {"(all else)", 5}}));
    const Selection filtered{.ops = {.text = "gemm"}};
    EXPECT_EQ(timesOf(compareTable(Comparison({*a, filtered}, {*b, filtered}), CompareBy::Op), "key", "b_ps"),
              (Times{{"gemm", 30}, {"(filtered out)", 30}, {"(idle)", 5}}));
}

TEST(Compare, RealRunsAddUpSwappingNegatesAndARunEqualsItself) {
    const auto a = loadPath(sampleCapture());
    const auto b = loadPath(projectFile("resources/samples/transformer-wider-mlp.xplane.pb.zst"));
    const auto meanStep = [](const Trace& trace) {
        Picoseconds time = 0;
        for (const Device& device : trace.devices)
            time += device.steps.back().range.start - device.steps.front().range.start;
        return time / 8;  // the fifth step of each device lacks its wait
    };
    for (const CompareBy by :
         std::span(kComparisons).first(static_cast<std::size_t>(CompareBy::Allocation))) {
        const auto deltas = deltasOf(compared(a, b, by), 1);
        Picoseconds sum = 0;
        for (const auto& [key, delta] : deltas) sum += delta;
        EXPECT_EQ(sum, meanStep(*b) - meanStep(*a)) << compareByName(by);
        EXPECT_EQ(deltasOf(compared(b, a, by), -1), deltas) << compareByName(by);
        const Table same = compared(a, loadPath(sampleCapture()), by);
        EXPECT_EQ(timesOf(same, "key", "delta_ps"), Times());
        EXPECT_THAT(textsOf(same, "status"), testing::Each("matched"));
    }
    // The second run's MLP is four times as wide.
    EXPECT_NEAR(numberOf(compared(a, b, CompareBy::Scope), "layer_1/mlp", "work_pct"), 300, 5);
}

TEST(Comparison, ARenamedScopeWhoseLinesMovedIsStillMatched) {
    const auto block = [](const std::string& scope, int line) {
        return runOf(
            {{"dot.1", scope, 30, line}, {"tanh.2", scope, 20, line + 1}, {"add.3", scope, 10, line + 2}});
    };
    EXPECT_THAT(
        matchesOf(compared(block("mlp", 1), block("feed_forward", 5))),
        testing::UnorderedElementsAre("dot.1>dot.1: other scope, line", "tanh.2>tanh.2: other scope, line",
                                      "add.3>add.3: other scope, line"));
}

TEST(Comparison, TheLastInferredStepHasNoTrueEndAndIsLeftOut) {
    const auto kernels = [](std::int64_t steps) {
        Capture capture;
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
        for (std::int64_t step = 0; step < steps; ++step) gpu.kernel("a", 100 * step, 30);
        return capture.load();
    };
    const Table table = compared(kernels(3), kernels(9));
    EXPECT_EQ(table.figure("a_step_ps"), Cell(100 * kUs));
    EXPECT_EQ(table.figure("b_step_ps"), Cell(100 * kUs));
}

TEST(Comparison, ALongerWaitBetweenATpusStepsIsALongerStep) {
    const auto withWait = [](std::int64_t wait) {
        Capture capture;
        PlaneWriter ops = capture.tpu().op("fusion", "loop fusion").line("XLA Ops");
        PlaneWriter steps = PlaneWriter(ops).line("Steps");
        for (std::int64_t step = 0; step < 4; ++step) {
            ops.event("fusion", step * (100 + wait), 100);
            steps.event(std::to_string(step), step * (100 + wait), 100);
        }
        return capture.load();
    };
    const auto before = withWait(0);
    const auto after = withWait(200);
    const Table table = compareTable(Comparison({*before}, {*after}), CompareBy::Scope);
    EXPECT_EQ(numberIn(table.figure("delta_ps")), 200 * kUs);
    EXPECT_EQ(numberOf(table, "(idle)", "delta_ps", "key"), 200 * kUs);
}

}  // namespace ridgeline::test
