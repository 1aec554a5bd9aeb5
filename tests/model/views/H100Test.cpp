#include <gmock/gmock.h>

#include "model/session/SaveExcerpt.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"

// Our own captures of JAX 0.11 on an H100, five steps each. "gpt" is a transformer of 3 layers, 1,024 wide,
// with 4 sequences of 1,024 tokens out of 32,768. Without a profiler its step takes 5.47 ms. "naive" has
// attention unfused (7.16 ms), and "offload" keeps activations on the host (11.10 ms). The two ranks share
// the GPU, and the second sleeps for 20 ms in each step. "kernels" runs one operation in each scope. "fp8" is
// "gpt" with 8-bit matmuls, whose scaling makes hundreds of tiny fusions that share kernels.
namespace ridgeline::test {
namespace {

using testing::Contains;
using testing::Not;

std::filesystem::path h100File(std::string_view name) {
    return projectFile(fmt::format("tests/data/h100/{}.xplane.pb.zst", name));
}

double changeInMs(const Trace& trace, const ViewOptions& options) {
    const Table table = analyze(trace, "what-if", {}, options);
    return (numberIn(table.figure("predicted_step_ps")).value() - numberIn(table.figure("step_ps")).value()) /
           1e9;
}

}  // namespace

TEST(H100, LibraryKernelsInAGraphHaveTheirCallsCostsAndScopes) {
    const Table ops = analyze(*loadPath(h100File("gpt")), "ops");
    std::map<std::string, double> flops;
    for (std::size_t row = 0; row < ops.rows.size(); ++row) {
        const std::string_view name = textIn(ops.cell(row, "name"));
        EXPECT_FALSE(name.starts_with("nvjet") || name.starts_with("cudnn")) << name;
        if (!name.starts_with("custom-call")) continue;
        EXPECT_EQ(numberIn(ops.cell(row, "count")), 5) << name;
        flops[fmt::format("{} {}", textIn(ops.cell(row, "scope")), textIn(ops.cell(row, "phase")))] +=
            numberIn(ops.cell(row, "flops")).value() / 5;
    }
    constexpr double kPerColumn = 2.0 * 4096 * 1024;
    EXPECT_EQ(flops["Gpt/head forward"], kPerColumn * 32768);
    EXPECT_EQ(flops["Gpt/layer_1/attention/qkv forward"], kPerColumn * 3072);
    EXPECT_EQ(flops["Gpt/layer_2/mlp/up forward"], kPerColumn * 4096);
}

TEST(H100, FusionsThatShareKernelsHideNoLibraryCall) {
    const auto trace = loadPath(h100File("fp8"));
    EXPECT_THAT(codesOf(trace->notes), Not(Contains("unmatched_graphs")));
    // The same job with graphs off has these in each layer, where the kernels name their instructions.
    for (const char* scope : {"Gpt/layer_0/attention", "Gpt/layer_1/attention", "Gpt/layer_2/attention"}) {
        const Table ops = analyze(*trace, "ops", {.ops = {.scope = scope}});
        const std::vector<std::string> names = textsOf(ops, "name");
        EXPECT_THAT(names, Contains(testing::StartsWith("dot_product_attention_fwd")).Times(1)) << scope;
        EXPECT_THAT(names, Contains(testing::StartsWith("dot_product_attention_bwd")).Times(1)) << scope;
    }
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(textIn(cellOf(ops, "loop_convert_fusion.58", "scope")),
              "Gpt/layer_0/attention/out/Fp8DirectDotGeneralOp_0");
    // Forward, and the gradients of the input and of the weights.
    constexpr double kFlops = 5 * 3 * 2.0 * 4096 * 1024 * 4096;
    const Table up = analyze(*trace, "ops", {.ops = {.scope = "Gpt/layer_1/mlp/up"}});
    double flops = 0;
    for (std::size_t row = 0; row < up.rows.size(); ++row)
        flops += numberIn(up.cell(row, "flops")).value_or(0);
    EXPECT_NEAR(flops, kFlops, kFlops / 100);
}

TEST(H100, AnExcerptOfAPartOfAReplayHasTheLayersThatTheWholeShowed) {
    const auto trace = loadPath(h100File("gpt"));
    const Selection part{.range = TimeRange{47'600 * kUs, 47'900 * kUs}};
    const std::filesystem::path path = scratchFolder() / "excerpt";
    saveExcerpt({*trace, part}, path, false);
    const std::vector<std::string> scopes = textsOf(analyze(*loadPath(path), "ops"), "scope");
    EXPECT_THAT(scopes, testing::UnorderedElementsAreArray(textsOf(analyze(*trace, "ops", part), "scope")));
    EXPECT_THAT(scopes, Contains("Gpt/layer_2/attention/qkv"));
}

TEST(H100, AGatherReadsOnlyItsRowsAndAScatterWritesOnlyItsOwn) {
    const Table ops = analyze(*loadPath(h100File("kernels")), "ops");
    constexpr double kRows = 5.0 * 1024 * 8192 * 4;
    EXPECT_NEAR(numberOf(ops, "loop_gather_fusion", "bytes"), 2 * kRows, kRows / 100);
    EXPECT_NEAR(numberOf(ops, "input_scatter_fusion", "bytes"), kRows, kRows / 100);
    // An embedding whose table is cast first: each token's row is read in 32 bits and written in 16.
    constexpr double kTokens = 5.0 * 4096 * 1024 * (4 + 2);
    EXPECT_NEAR(numberOf(analyze(*loadPath(h100File("gpt")), "ops"), "input_reduce_select_fusion", "bytes"),
                kTokens, kTokens / 100);
}

TEST(H100, AWaitThatLeftNoEventStillFollowsTheDevice) {
    // The host blocks on this kernel, which takes 2.67 ms.
    EXPECT_NEAR(changeInMs(*loadPath(h100File("kernels")), {.scales = {"scope:fp32_matmul=0.05"}}), -2.54,
                0.1);
}

TEST(H100, ARankThatBeginsEachStepLateIsAStraggler) {
    const std::filesystem::path run = scratchFolder();
    for (const char* rank : {"rank0", "rank1"}) std::filesystem::copy(h100File(rank), run);
    const auto trace = loadPath(run);
    EXPECT_THAT(textsOf(analyze(*trace, "findings"), "code"), Contains("straggler"));
    EXPECT_NEAR(changeInMs(*trace, {.noStraggler = true}), -20, 2);
}

TEST(H100, UnfusedAttentionIsFoundWithoutItsName) {
    EXPECT_THAT(textsOf(analyze(*loadPath(h100File("naive")), "findings"), "code"),
                Contains("unfused_attention"));
    EXPECT_THAT(textsOf(analyze(*loadPath(h100File("gpt")), "findings"), "code"),
                Not(Contains("unfused_attention")));
}

TEST(H100, OffloadingIsFoundAndItsCostForecast) {
    const auto trace = loadPath(h100File("offload"));
    EXPECT_THAT(textsOf(analyze(*trace, "findings"), "code"), Contains("host_transfers"));
    // The copies are most of what it loses to the plain job. It also recomputes.
    const double shareOfLoss = changeInMs(*trace, {.scales = {"category:memcpy=0"}}) / (5.47 - 11.10);
    EXPECT_THAT(shareOfLoss, testing::AllOf(testing::Gt(2.0 / 3), testing::Lt(1)));
    // Of the copies, only one small one has its bytes.
    EXPECT_FALSE(isKnown(cellOf(analyze(*trace, "noncompute"), "memcpy", "bytes", "category")));
}

}  // namespace ridgeline::test
