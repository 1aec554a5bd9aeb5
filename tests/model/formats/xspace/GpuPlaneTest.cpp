#include <gmock/gmock.h>

#include "model/session/SaveExcerpt.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

Stats ofInstruction(const std::string& name, Stats more = {}) {
    more.insert(more.end(),
                {{"hlo_op", name}, {"hlo_module", "jit_f"}, {"program_id", 5}, {"tf_op", "XlaModule:"}});
    return more;
}

Capture captureWithGpuProgram() {
    ProgramWriter hlo;
    hlo.computation("math").add("p0", "parameter");
    hlo.add("tanh", "tanh", "jit(f)/jvp(mlp)/tanh");
    hlo.computation("layout").add("p1", "parameter");
    hlo.add("t", "transpose");
    hlo.computation("main").add("loop_tanh_fusion.1", "fusion", {}, "math").set_fusion_kind("kLoop");
    hlo.add("wrapped_transpose", "fusion", {}, "layout").set_fusion_kind("kInput");
    hlo.add("all-reduce-start", "all-reduce-start");
    hlo.add("conv.1", "custom-call", "jit(f)/transpose(jvp(stem))/conv").mutable_origin()->set_frame_id(2);

    wire::FrameIndex& frames = *hlo.program.mutable_module()->mutable_frame_index();
    for (const auto& [file, line] : {std::pair("train.py", 90), std::pair("model.py", 12)}) {
        frames.add_files(file);
        frames.add_locations()->set_file_id(frames.files_size());
        frames.mutable_locations()->rbegin()->set_line(line);
        frames.add_frames()->set_location_id(frames.files_size());
        frames.mutable_frames()->rbegin()->set_parent_id(frames.files_size() - 1);
    }
    Capture capture;
    capture.embed("jit_f(5)", hlo);
    return capture;
}

}  // namespace

TEST(GpuPlane, OpsGetCategoryScopeAndSourceFromTheHlo) {
    Capture capture = captureWithGpuProgram();
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    gpu.kernel("k1", 0, 3, ofInstruction("while.1::conv.1"))
        .kernel("k2", 3, 2, ofInstruction("loop_tanh_fusion.1"));
    gpu.kernel("k3", 5, 1, ofInstruction("wrapped_transpose"));
    const auto trace = capture.load();
    const Table ops = analyze(*trace, "ops");
    EXPECT_THAT(textsOf(ops, "category"), testing::ElementsAre("custom-call", "loop fusion", "input fusion"));
    EXPECT_THAT(textsOf(ops, "kind"), testing::ElementsAre("compute", "compute", "data_movement"));
    EXPECT_THAT(textsOf(ops, "scope"), testing::ElementsAre("stem", "mlp", ""));
    EXPECT_THAT(textsOf(ops, "phase"), testing::ElementsAre("backward", "forward", ""));
    EXPECT_EQ(textIn(cellOf(ops, "conv.1", "source")), "model.py:12");
    EXPECT_EQ(selfTimesOf(*trace, {.ops = {.source = "train.py"}}), (Times{{"conv.1", 3}}));
}

TEST(GpuPlane, OverlappingKernelsAreSiblingsAndComputeHidesCommunication) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0");
    gpu.line("Stream #1(Compute)").kernel("gemm_a", 5, 10).kernel("gemm_b", 7, 3).kernel("gemm_b", 13, 7);
    gpu.line("Stream #2(Compute)").kernel("ncclDevKernel_AllReduce_Sum", 0, 10);
    gpu.line("Stream #3(MemcpyH2D)").event("MemcpyH2D", 1, 1).event("MemcpyH2D", 18, 6);
    const auto trace = capture.load();
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 15}, {"communication", 5}, {"data_movement", 4}}));
    EXPECT_EQ(selfTimesOf(*trace),
              (Times{{"gemm_a", 10}, {"gemm_b", 10}, {"ncclDevKernel_AllReduce_Sum", 10}, {"MemcpyH2D", 7}}));
}

TEST(GpuPlane, TheKernelsOfOneExecutionAreOneRun) {
    for (const bool numbered : {false, true}) {
        Capture capture = captureWithGpuProgram();
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
        for (const std::int64_t run : {0, 1, 2}) {
            const Stats stats =
                ofInstruction("conv.1", numbered ? Stats{{"scope_range_id", run + 1}} : Stats());
            gpu.kernel("im2col", 20 * run, 5, stats)
                .kernel(numbered ? "im2col" : "gemm", (20 * run) + 6, 5 + run, stats);
        }
        const Table ops = analyze(*capture.load(), "ops");
        EXPECT_EQ(numberOf(ops, "conv.1", "count"), 3);
        EXPECT_EQ(numberOf(ops, "conv.1", "min_ps"), 10 * kUs);
        EXPECT_EQ(numberOf(ops, "conv.1", "max_ps"), 12 * kUs);
    }
}

TEST(GpuPlane, AGraphsKernelsFindTheirInstructionsAndItsSpanIsNoWork) {
    Capture capture = captureWithGpuProgram();
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    const Stats inGraph =
        ofInstruction("command_buffer_3", {{"cuda_graph_node_id", 1}, {"scope_range_id", 9}});
    gpu.event("graph", 0, 20, {{"cuda_graph_exec_id", 1}});
    gpu.kernel("loop_tanh_fusion_1", 0, 4, inGraph)
        .kernel("loop_tanh_fusion_1", 4, 4, inGraph)
        .kernel("nvjet", 18, 2, inGraph);
    const auto trace = capture.load();
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"loop_tanh_fusion.1", 8}, {"nvjet", 2}}));
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "loop_tanh_fusion.1", "count"), 2);
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 10}, {"idle", 10}}));
}

TEST(GpuPlane, AnUnannotatedKernelJoinsItsOpOnlyBesideItsProgram) {
    Capture capture = captureWithGpuProgram();
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Kernel)");
    gpu.kernel("gemm.kd", 0, 100)
        .kernel("other.kd", 100, 1)
        .kernel("gemm.kd", 110, 5)
        .kernel("gemm.kd", 120, 5, ofInstruction("conv.1"));
    EXPECT_EQ(selfTimesOf(*capture.load()), (Times{{"gemm.kd", 100}, {"other.kd", 1}, {"conv.1", 10}}));
}

TEST(GpuPlane, AnUnannotatedKernelHasInAnExcerptTheOpThatTheWholeCaptureGaveIt) {
    const auto timesInExcerpt = [](const Capture& capture) {
        const auto path = scratchFolder() / "excerpt";
        saveExcerpt({*capture.load(), {.range = TimeRange{0, 100 * kUs}}}, path, false);
        return selfTimesOf(*loadPath(path));
    };
    Capture capture = captureWithGpuProgram();
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Kernel)");
    gpu.kernel("reduce.kd", 0, 1, ofInstruction("all-reduce-start")).kernel("gemm.kd", 10, 5);
    gpu.kernel("gemm.kd", 120, 5, ofInstruction("conv.1"));
    EXPECT_EQ(timesInExcerpt(capture), (Times{{"all-reduce-start", 1}, {"conv.1", 5}}));

    // Only the whole capture shows that the name is of two ops.
    gpu.kernel("gemm.kd", 20, 7, ofInstruction("all-reduce-start"));
    EXPECT_EQ(timesInExcerpt(capture), (Times{{"all-reduce-start", 8}, {"gemm.kd", 5}}));
}

TEST(GpuPlane, AnnotationsAndAllocationsAreNoWorkButAnUntracedGraphIs) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    gpu.event("Malloc", 0, 1, {{"memalloc_details", "num_bytes:8"}}).event("annotation", 90, 100);
    gpu.kernel("k", 100, 10, {{"cuda_graph_id", 1}, {"cuda_graph_node_id", 1}});
    gpu.event("graph 2", 110, 5, {{"cuda_graph_id", 2}, {"cuda_graph_exec_id", 2}});
    EXPECT_EQ(budgetOf(*capture.load()), (Times{{"compute", 15}}));
}

TEST(GpuPlane, ACollectiveKernelInsideACustomCallIsCommunication) {
    Capture capture = captureWithGpuProgram();
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    gpu.kernel("prepare", 0, 1, ofInstruction("conv.1"))
        .kernel("ncclDevKernel", 1, 100, ofInstruction("conv.1"));
    gpu.kernel("ncclDevKernel", 101, 7, ofInstruction("all-reduce-start"));
    EXPECT_EQ(selfTimesOf(*capture.load(), {.ops = {.kind = Kind::Communication}}),
              (Times{{"ncclDevKernel", 100}, {"all-reduce-start", 7}}));
}

TEST(GpuPlane, AKernelThatLiesOverManyLaterOnesIsFlagged) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    for (int index = 1; index <= 100; ++index) gpu.kernel("short", index, 2);
    EXPECT_THAT(capture.load()->notes, testing::IsEmpty());
    gpu.kernel("long", 0, 1'600'000);
    EXPECT_THAT(codesOf(capture.load()->notes), testing::ElementsAre("suspect_times"));
}

TEST(GpuPlane, EachHostsKernelsUseItsOwnProgram) {
    const auto folder = scratchFolder();
    for (const std::string scope : {"encoder", "decoder"}) {
        ProgramWriter hlo;
        hlo.computation("main").add("dot.1", "dot", "jit(f)/" + scope + "/dot_general");
        Capture capture;
        capture.embed("jit_f(5)", hlo);
        capture.plane("/device:GPU:0").line("Stream #7(Compute)").kernel("k", 0, 1, ofInstruction("dot.1"));
        capture.save(folder / (scope + ".xplane.pb"));
    }
    EXPECT_THAT(textsOf(analyze(*loadPath(folder), "ops", {.hosts = {"encoder"}}), "scope"),
                testing::ElementsAre("encoder"));
}

TEST(GpuPlane, PlainTensorFlowKernelsAreScopedByTheirLauncherOldAndNew) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
    gpu.kernel("sgemm", 0, 3, {{"tf_op", "model/dense/MatMul:MatMul"}});
    gpu.kernel("sgemm", 3, 2, {{"level 0", "gradient_tape/model/dense/MatMul:MatMul"}});
    gpu.line("TensorFlow Ops", 0, 0xdeadbeef + 3).event("model/dense/MatMul:MatMul", 0, 50);
    const Table tree = analyze(*capture.load(), "scopes");
    EXPECT_EQ(numberOf(tree, "model/dense", "total_ps", "scope"), 5 * kUs);
    EXPECT_EQ(numberOf(tree, "model/dense", "forward_ps", "scope"), 3 * kUs);
    EXPECT_EQ(numberOf(tree, "model/dense", "backward_ps", "scope"), 2 * kUs);
}

TEST(GpuPlane, MissingHloIsSaidAndHostLaunchesAreNotOps) {
    Capture capture;
    capture.plane("/device:GPU:0")
        .line("Stream #7(Compute)")
        .kernel("k", 10, 3, ofInstruction("fusion.2", {{"name", "jit(f)/head/add"}}));
    capture.plane("/host:CPU")
        .line("python")
        .event("hipLaunch", 0, 9, ofInstruction("fusion.2", {{"correlation_id", 1}}));
    const auto trace = capture.load();
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"fusion.2", 3}}));
    EXPECT_THAT(textsOf(analyze(*trace, "ops"), "scope"), testing::ElementsAre("head"));
    EXPECT_THAT(codesOf(trace->notes), testing::ElementsAre("missing_hlo"));
}

TEST(GpuPlane, EqualFusionsInAGraphKeepTheirLayersByTheOrderOfItsNodes) {
    ProgramWriter hlo;
    for (const std::string layer : {"0", "1", "2"})
        hlo.computation("body" + layer).add("tanh." + layer, "tanh");
    hlo.computation("main");
    for (const std::string layer : {"0", "1", "2"})
        hlo.add("fusion." + layer, "fusion", "jit(f)/layer_" + layer + "/tanh", "body" + layer);
    const auto scopesOf = [&](bool hasNodes) {
        Capture capture;
        capture.embed("jit_f(5)", hlo);
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
        for (const std::int64_t node : {0, 1, 2}) {
            Stats stats{{"hlo_op", "command_buffer"}, {"program_id", 5}};
            if (hasNodes) stats.emplace_back("cuda_graph_node_id", 7 + node);
            gpu.kernel("fusion_0", 10 * node, 1 + node, stats);
        }
        return timesOf(analyze(*capture.load(), "scopes"), "scope", "total_ps");
    };
    EXPECT_EQ(scopesOf(true), (Times{{"layer_0", 1}, {"layer_1", 2}, {"layer_2", 3}}));
    EXPECT_EQ(scopesOf(false), (Times{{"layer_*", 6}}));
}

TEST(GpuPlane, AGraphsLibraryKernelsGoToACallOnlyIfNothingElseCouldHaveLaunchedThem) {
    const auto opsOf = [](const std::vector<std::string>& targets, const std::vector<std::string>& kernels) {
        ProgramWriter hlo;
        hlo.computation("one").add("tanh", "tanh");
        hlo.computation("other").add("sine", "sine");
        hlo.computation("main").add("first", "fusion", {}, "one");
        for (int number = 0; const std::string& target : targets)
            hlo.add(fmt::format("call.{}", number++), "custom-call").set_custom_call_target(target);
        hlo.add("last", "fusion", {}, "other");
        Capture capture;
        capture.embed("jit_f(5)", hlo);
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
        std::int64_t node = 0;
        const auto add = [&](const std::string& kernel) {
            ++node;
            gpu.kernel(kernel, 10 * node, node,
                       {{"hlo_op", "command_buffer"}, {"program_id", 5}, {"cuda_graph_node_id", node}});
        };
        add("first");
        std::ranges::for_each(kernels, add);
        add("last");
        return analyze(*capture.load(), "ops");
    };
    const auto timesIn = [](const Table& ops) { return timesOf(ops, "name", "self_ps"); };
    const Table padded = opsOf({"__cudnn$convForward"}, {"pad", "pad", "conv"});
    EXPECT_EQ(timesIn(padded), (Times{{"first", 1}, {"call.0", 9}, {"last", 5}}));
    EXPECT_EQ(numberOf(padded, "call.0", "count"), 1);
    EXPECT_EQ(timesIn(opsOf({"__cublas$gemm", "__cublas$gemm"}, {"nvjet_a", "nvjet_b"})),
              (Times{{"first", 1}, {"call.0", 2}, {"call.1", 3}, {"last", 4}}));
    const Times unplaced{{"first", 1}, {"nvjet_a", 2}, {"nvjet_b", 3}, {"last", 4}};
    EXPECT_EQ(timesIn(opsOf({"__cublas$gemm", "mine"}, {"nvjet_a", "nvjet_b"})), unplaced);
    EXPECT_EQ(timesIn(opsOf({"__cublas$gemm"}, {"nvjet_a", "nvjet_b"})), unplaced);
    EXPECT_THAT(codesOf(opsOf({"__cublas$gemm"}, {"nvjet_a", "nvjet_b"}).notes),
                testing::Contains("unmatched_graphs"));
    EXPECT_THAT(codesOf(padded.notes), testing::Not(testing::Contains("unmatched_graphs")));

    const std::vector<std::string> mixed{"__cublas$gemm", "__cudnn$fmhaSoftmax"};
    EXPECT_EQ(timesIn(opsOf(mixed, {"nvjet_a", "cudnn_a", "cudnn_b"})),
              (Times{{"first", 1}, {"call.0", 2}, {"call.1", 7}, {"last", 5}}));
    EXPECT_EQ(timesIn(opsOf(mixed, {"nvjet_a", "pad", "cudnn_a"})),
              (Times{{"first", 1}, {"nvjet_a", 2}, {"pad", 3}, {"cudnn_a", 4}, {"last", 5}}));
    EXPECT_EQ(timesIn(opsOf({mixed[1], mixed[1]}, {"cudnn_a", "cudnn_b"})),
              (Times{{"first", 1}, {"cudnn_a", 2}, {"cudnn_b", 3}, {"last", 4}}));
}

TEST(GpuPlane, AFusionThatItsNodesLeaveUnsureIsFoundBetweenSureOnes) {
    const auto timesFor = [](const std::vector<std::string>& kernels) {
        ProgramWriter hlo;
        hlo.computation("one").add("exponential", "exponential");
        hlo.computation("other").add("sine", "sine");
        for (const std::string layer : {"0", "1", "2"})
            hlo.computation("body" + layer).add("tanh." + layer, "tanh");
        hlo.computation("main").add("first", "fusion", {}, "one");
        hlo.add("fusion.0", "fusion", {}, "body0");
        hlo.add("gemm", "custom-call").set_custom_call_target("__cublas$gemm");
        hlo.add("fusion.1", "fusion", {}, "body1");
        hlo.add("last", "fusion", {}, "other");
        hlo.add("fusion.2", "fusion", {}, "body2");  // the capture ends before it
        Capture capture;
        capture.embed("jit_f(5)", hlo);
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
        for (std::int64_t node = 1; const std::string& kernel : kernels) {
            gpu.kernel(kernel, 10 * node, node,
                       {{"hlo_op", "command_buffer"}, {"program_id", 5}, {"cuda_graph_node_id", node}});
            ++node;
        }
        return selfTimesOf(*capture.load());
    };
    EXPECT_EQ(timesFor({"first", "fusion_0", "nvjet", "fusion_0", "last"}),
              (Times{{"first", 1}, {"fusion.0", 2}, {"gemm", 3}, {"fusion.1", 4}, {"last", 5}}));
    EXPECT_EQ(timesFor({"first", "fusion_0", "fusion_0", "nvjet", "last"}),
              (Times{{"first", 1}, {"fusion.0", 5}, {"nvjet", 4}, {"last", 5}}));
}

TEST(GpuPlane, AProgramWithoutHloAmongOthersIsNotBlamedOnTheProfilersOptions) {
    ProgramWriter hlo;
    hlo.computation("main").add("dot.1", "dot");
    Capture capture;
    capture.embed("jit_f(5)", hlo);
    capture.plane("/device:GPU:0")
        .line("Stream #7(Compute)")
        .kernel("k", 0, 1, {{"hlo_op", "dot.2"}, {"hlo_module", "gemm_fusion_dot.13"}, {"program_id", 6}});
    EXPECT_THAT(noteOf(*capture.load(), "missing_hlo"), testing::HasSubstr("autotuner"));
}

}  // namespace ridgeline::test
