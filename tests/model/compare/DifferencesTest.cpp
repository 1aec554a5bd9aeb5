#include <gmock/gmock.h>

#include "model/compare/Differences.h"
#include "model/views/CompareTables.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

TEST(Differences, OfShapesNameWhatDiffersOnce) {
    const auto between = [](std::string_view a, std::string_view b) {
        return joined(differencesOfShapes(a, b)).text();
    };
    EXPECT_EQ(between("(f32[8,256]{1,0}, f32[256])", "(f32[8,1024]{1,0}, f32[1024])"), "shape 256 → 1024");
    EXPECT_EQ(between("f32[8]", "bf16[16]"), "shape 8 → 16, type f32 → bf16");
    EXPECT_EQ(between("f32[8,4]{1,0}", "f32[8,4]{0,1}"), "layout");
    EXPECT_EQ(between("f32[8]", "f32[2,4]"), "shape f32[8] → f32[2,4]");
    EXPECT_EQ(between("f32[8]", ""), "");
}

TEST(Differences, AnOperatorThatLaunchesAnotherKernelSaysSo) {
    const auto runOf = [](const std::string& kernel, int micros) {
        TraceJson json;
        json.host("cpu_op", "aten::mm", 0, 9).launch(1, kernel, 10, micros);
        return loadPath(writeFile(scratchFolder() / "t.json", json.text()));
    };
    const auto a = runOf("gemm_128", 50);
    const auto b = runOf("gemm_64", 70);
    const ComparisonTables tables(Comparison({*a}, {*b}));
    EXPECT_EQ(tables.ops.columns.at(1).key, "difference");
    EXPECT_EQ(textIn(tables.ops.cell(0, "difference")), "kernel gemm_128 → gemm_64");
}

TEST(Differences, ALayerThatLostAnOpIsNotGoneAndNoLineIsBlamedForIdleTime) {
    const auto runOf = [](bool hasExtra, int idle) {
        Capture capture;
        PlaneWriter tpu = capture.tpu();
        tpu.op("a", "loop fusion", {{"tf_op", "jit(f)/layer/add:"}, {"source", "m.py:1"}})
            .op("b", "loop fusion")
            .op("extra", "data formatting", {{"tf_op", "jit(f)/layer/copy:"}, {"source", "m.py:2"}})
            .line("XLA Ops");
        if (hasExtra) tpu.event("extra", 0, 5);
        tpu.event("a", 5, 10).event("b", 15 + idle, 10);
        return loadPath(capture.save());
    };
    const auto a = runOf(true, 100);
    const auto asIdle = runOf(false, 100);
    const ComparisonTables tables(Comparison({*a}, {*asIdle}));
    EXPECT_EQ(textIn(cellOf(tables.tree, "layer", "difference")), "ops gone in B");
    EXPECT_EQ(textIn(cellOf(tables.ops, "extra", "difference")), "gone in B");
    EXPECT_THAT(tables.verdict.text(), testing::HasSubstr("m.py:2"));
    const auto busy = runOf(false, 0);
    EXPECT_TRUE(ComparisonTables(Comparison({*a}, {*busy})).verdict.empty());
}

TEST(Differences, ALayersOwnChangeIsToldFromItsTotal) {
    const auto runOf = [](int own, int inner) {
        Capture capture;
        capture.tpu()
            .op("a", "loop fusion", {{"tf_op", "jit(f)/layer/add:"}, {"source", "m.py:1"}})
            .op("b", "loop fusion", {{"tf_op", "jit(f)/layer/mlp/mul:"}, {"source", "m.py:2"}})
            .line("XLA Ops")
            .event("a", 0, own)
            .event("b", own, inner);
        return loadPath(capture.save());
    };
    const auto a = runOf(10, 20);
    const auto b = runOf(13, 50);
    const ComparisonTables tables(Comparison({*a}, {*b}));
    EXPECT_EQ(numberOf(tables.tree, "layer", "delta_ps"), 33 * kUs);
    EXPECT_EQ(numberOf(tables.tree, "layer", "own_delta_ps"), 3 * kUs);
    EXPECT_EQ(textIn(cellOf(tables.tree, "layer", "source")), "m.py:2");
    EXPECT_THAT(textsOf(tables.waterfall, "name"), testing::Contains("layer (own ops)"));
}

}  // namespace
}  // namespace ridgeline::test
