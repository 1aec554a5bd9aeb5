#include <gmock/gmock.h>

#include "model/hardware/Hardware.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

struct TimedOp {
    std::string name;
    std::string category;
    std::int64_t time = 0;
    Stats stats;
};

/// At the roof of the test TPU.
TimedOp busyOp(std::int64_t time, const std::string& name = "work", const std::string& stack = "") {
    return {name,
            "convolution fusion",
            time,
            {{"flops", time * 100'000'000}, {"bytes_accessed", 1}, {"tf_op", stack}}};
}

/// Steps of `length` µs that begin with these ops. Op names with an = are HLO text.
PlaneWriter addSteps(Capture& capture, const std::vector<TimedOp>& ops, std::int64_t length = 1000,
                     int ordinal = 0) {
    PlaneWriter tpu = capture.tpu(ordinal).line("Steps");
    for (int step = 0; step < 4; ++step) tpu.event(std::to_string(step), step * length, length);
    for (const TimedOp& op : ops) tpu.op(op.name, op.category, op.stats);
    tpu.line("XLA Ops");
    for (int step = 0; step < 4; ++step) {
        std::int64_t at = step * length;
        for (const TimedOp& op : ops) tpu.event(op.name, std::exchange(at, at + op.time), op.time);
    }
    return tpu;
}

std::shared_ptr<const Trace> stepsOf(const std::vector<TimedOp>& ops) {
    Capture capture;
    addSteps(capture, ops);
    return capture.load();
}

/// In whole microseconds; -1 for none.
Times gainsIn(const Trace& trace, const Assumptions& assumptions = {}) {
    const Table table = analyzeAssuming(trace, "findings", assumptions);
    Times gains;
    for (std::size_t row = 0; row < table.rows.size(); ++row)
        gains[std::string(textIn(table.cell(row, "code")))] =
            std::llround(numberIn(table.cell(row, "gain_ps")).value_or(-1e6) / 1e6);
    return gains;
}

Times gainsOf(const std::vector<TimedOp>& ops) {
    return gainsIn(*stepsOf(ops));
}

TimedOp sumOp(std::int64_t time, int megabytes = 1) {
    return {fmt::format("%all-reduce.1 = u8[{0}000000]{{0}} all-reduce(u8[{0}000000]{{0}} %a), "
                        "replica_groups={{{{0,1}}}}",
                        megabytes),
            "all-reduce", time};
}

constexpr const char* kOneH100 =
    R"("deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3","totalGlobalMem":1000}],)";

std::string inputsText(std::string_view sizes, std::string_view type) {
    return fmt::format(R"("Input Dims":[{0}],"Input type":["{1}","{1}"])", sizes, type);
}

Times gainsOfMatmul(std::string_view sizes, std::string_view type, double time) {
    return gainsIn(*TraceJson()
                        .host("cpu_op", "aten::mm", 0, 5, inputsText(sizes, type))
                        .launch(1, "k", 10, time)
                        .load(kOneH100));
}

}  // namespace

TEST(Findings, AHealthyRunHasNone) {
    const Table table =
        analyze(*stepsOf({busyOp(950), sumOp(20), {"copy.1", "data formatting", 20}}), "findings");
    EXPECT_TRUE(table.rows.empty());
    EXPECT_THAT(codesOf(table.notes), testing::Contains("no_findings"));
}

TEST(Findings, IdleTimeGoesToWhatTheHostDid) {
    const auto gainsWith = [](const char* event, std::int64_t length) {
        Capture capture;
        addSteps(capture, {busyOp(700)});
        PlaneWriter host = capture.plane("/host:CPU").line("python");
        for (std::int64_t step = 0; step < 4; ++step) host.event(event, (1000 * step) + 700, length);
        return gainsIn(*capture.load());
    };
    EXPECT_EQ(gainsOf({busyOp(700)}), (Times{{"idle", 300}}));
    EXPECT_EQ(gainsWith("IteratorGetNext", 290), (Times{{"idle_input", 300}}));
    EXPECT_EQ(gainsWith("backend_compile", 200), (Times{{"idle_compilation", 200}, {"idle_host", 100}}));
    EXPECT_EQ(gainsWith("PjitFunction(step)", 290), (Times{{"launch_bound", 300}}));
    EXPECT_EQ(gainsWith("block_until_ready", 290), (Times{{"idle_synchronisation", 300}}));
    EXPECT_EQ(gainsWith("IteratorGetNext", 10), (Times{{"idle_host", 300}}));
}

TEST(Findings, AWaitBetweenStepsCounts) {
    Capture capture;
    capture.tpu()
        .op("work", "loop fusion")
        .line("Steps")
        .event("0", 0, 100)
        .event("10", 300, 100)
        .line("XLA Ops")
        .event("work", 0, 100)
        .event("work", 300, 100);
    EXPECT_EQ(gainsIn(*capture.load()), (Times{{"idle", 200}}));
}

TEST(Findings, ACollectiveFarSlowerThanItsLikeIsProbablyWaiting) {
    TimedOp other = sumOp(50, 20);
    other.name.replace(other.name.find(".1"), 2, ".2");
    EXPECT_EQ(gainsOf({busyOp(350), sumOp(600, 10), other}),
              (Times{{"collective_waits", 575}, {"exposed_collectives", 75}}));
    EXPECT_EQ(gainsOf({busyOp(850), sumOp(100, 10), other}), (Times{{"exposed_collectives", 150}}));
    EXPECT_EQ(gainsIn(*loadText("OP Type,Core Type,Count,Total Time(us)\nhcom_allReduce_,HCCL,1,50\n")),
              (Times{{"exposed_collectives", 50}}));
}

TEST(Findings, MemoryBoundOpsThatAreSlowOrWide) {
    const auto streaming = [](const char* shape, std::int64_t megabytes) {
        return TimedOp{
            "fusion.1",
            "loop fusion",
            800,
            {{"flops", 8}, {"bytes_accessed", megabytes * 1'000'000}, {"shape_with_layout", shape}}};
    };
    EXPECT_EQ(gainsOf({busyOp(200), streaming("bf16[8]", 100)}), (Times{{"slow_ops", 700}}));
    EXPECT_EQ(gainsOf({busyOp(200), streaming("f32[8]", 700)}), (Times{{"wide_types", 400}}));
    EXPECT_EQ(gainsOf({busyOp(200), streaming("bf16[8]", 700)}), Times());
}

TEST(Findings, WaitingIsTheStragglersAndOnlyTheRestIsExposed) {
    const auto gainsWith = [](std::int64_t late) {
        Capture capture;
        addSteps(capture, {busyOp(900 - late), sumOp(100 + late)});
        addSteps(capture, {busyOp(900, "more"), sumOp(100)}, 1000, 1);
        return gainsIn(*capture.load());
    };
    EXPECT_EQ(gainsWith(400), (Times{{"straggler", 200}, {"exposed_collectives", 100}}));
    EXPECT_EQ(gainsWith(0), (Times{{"exposed_collectives", 100}}));
}

TEST(Findings, SlowLinksAreNeverJudgedFromALowerBound) {
    const auto gainsWith = [](int devices, int megabytes) {
        Capture capture;
        for (int ordinal = 0; ordinal < devices; ++ordinal)
            addSteps(capture, {busyOp(400), sumOp(600, megabytes)}, 1000, ordinal);
        return gainsIn(*capture.load(),
                       {.hardware = parseHardwareFile(
                            R"({"tflops":100,"memory_gb_per_s":1000,"link_gb_per_s":300})", "h")});
    };
    EXPECT_EQ(gainsWith(2, 20),
              (Times{{"slow_links", 400}, {"exposed_collectives", 200}}));  // 20 MB at 100 GB/s
    EXPECT_EQ(gainsWith(2, 50), (Times{{"exposed_collectives", 600}}));
    EXPECT_EQ(gainsWith(1, 20),
              (Times{{"exposed_collectives", 600}}));  // it may have waited for the other device
}

TEST(Findings, OpsThatAreSlowerBesideACollective) {
    const auto gainsWith = [](double overlapped) {
        TraceJson json;
        double at = 100;
        for (int run = 0; run < 8; ++run) {
            const double time = run < 4 ? 200 : overlapped;
            json.host("cpu_op", "aten::mm", 10.0 * run, 5, inputsText("[4096,4096],[4096,4096]", "c10::Half"))
                .launch((10.0 * run) + 1, "k", std::exchange(at, at + time), time);
        }
        return gainsIn(*json.kernel("ncclDevKernel_AllReduce", 900, at - 900, 9).load(kOneH100));
    };
    EXPECT_EQ(gainsWith(260), (Times{{"overlap_slowdown", 240}}));
    EXPECT_EQ(gainsWith(205), Times());
}

TEST(Findings, HostTransfersCopiesAndWaitsAreToldApart) {
    const auto doneFrom = [](int space) {
        return fmt::format(
            "%copy-done = f32[8]{{0}} copy-done((f32[8]{{0}}, f32[8]{{0:S({})}}, u32[]) %copy-start)", space);
    };
    EXPECT_EQ(gainsOf({busyOp(600), {doneFrom(5), "copy-done", 300}, {"copy.1", "data formatting", 100}}),
              (Times{{"host_transfers", 300}, {"copies", 100}}));
    EXPECT_EQ(gainsOf({busyOp(700), {doneFrom(1), "copy-done", 300}}), (Times{{"copy_waits", 300}}));
}

TEST(Findings, AWinIsOfAllStepsThoughTheReplayLeavesOutAShortLastOne) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().line("Steps");
    const TimedOp work = busyOp(400);
    tpu.op(work.name, work.category, work.stats);
    tpu.op("copy.1", "data formatting");
    const std::array<std::int64_t, 4> copies{600, 600, 600, 200};
    for (int step = 0; step < 4; ++step)
        tpu.event(std::to_string(step), 1000 * std::int64_t{step}, 400 + copies.at(step));
    tpu.line("XLA Ops");
    for (std::int64_t start = 0; const std::int64_t copy : copies) {
        tpu.event("copy.1", start, copy).event(work.name, start + copy, 400);
        start += 1000;
    }
    const Table table = analyze(*capture.load(), "findings");
    EXPECT_EQ(numberOf(table, "copies", "forecast_ps", "code"), 500 * kUs);
    EXPECT_THAT(std::string(textIn(cellOf(table, "copies", "forecast", "code"))),
                testing::Not(HasSubstr("side effects")));
}

TEST(Findings, Remat) {
    EXPECT_EQ(gainsOf({busyOp(800),
                       busyOp(200, "again",
                              "jit(f)/transpose(jvp(a))/checkpoint/rematted_computation/dot_general")}),
              (Times{{"remat", 200}}));
    EXPECT_EQ(gainsOf({busyOp(800), busyOp(200, "back", "jit(f)/transpose(jvp(a))/checkpoint/dot_general")}),
              Times());
}

// An H100 needs 139 µs for this in half precision, and 2,051 in fp32.
TEST(Findings, SlowMatmulsByTypeShapeOrNeither) {
    EXPECT_EQ(gainsOfMatmul("[4096,4096],[4096,4096]", "float", 2500), (Times{{"matmul_dtype", 2361}}));
    EXPECT_EQ(gainsOfMatmul("[4096,4095],[4095,4096]", "c10::Half", 600), (Times{{"matmul_padding", 461}}));
    EXPECT_EQ(gainsOfMatmul("[4096,4096],[4096,4096]", "c10::Half", 600), (Times{{"slow_matmuls", 461}}));
    EXPECT_EQ(gainsOfMatmul("[4096,4095],[4095,4096]", "c10::Half", 200), Times());
    EXPECT_EQ(gainsOfMatmul("[4096,4096],[4096,4096]", "float", 400), Times());
    EXPECT_EQ(gainsIn(*TraceJson().kernel("volta_sgemm_128x64_nn", 0, 800).load()),
              (Times{{"matmul_dtype", 700}}));
}

TEST(Findings, ChainsThatPassTheirResultsOn) {
    const auto link = [](const char* name, const char* operand, std::int64_t time) {
        return TimedOp{
            fmt::format("%{} = f32[8]{{0}} fusion(f32[8]{{0}} %{}), kind=kLoop", name, operand),
            "loop fusion",
            time,
            {{"flops", 8}, {"bytes_accessed", time * 1'000'000}, {"shape_with_layout", "bf16[25000000]"}}};
    };
    EXPECT_EQ(gainsOf({busyOp(400), link("a", "p", 100), link("b", "a", 300), link("c", "b", 200)}),
              (Times{{"fusible_chains", 200}}));  // two results of 50 MB, written and read
    EXPECT_EQ(gainsOf({busyOp(400), link("a", "p", 100), link("b", "a", 300), link("c", "p", 200)}), Times());
}

TEST(Findings, ManyTinyKernels) {
    const auto gainsWith = [](int count, double time) {
        TraceJson json;
        for (int run = 0; run < count; ++run) json.kernel(fmt::format("k{}", run), run * time, time);
        return gainsIn(*json.load());
    };
    EXPECT_EQ(gainsWith(200, 2), (Times{{"tiny_kernels", 400}}));
    EXPECT_EQ(gainsWith(200, 20), Times());
    EXPECT_EQ(gainsWith(20, 2), Times());
}

TEST(Findings, ALayerIsSlowOnlyAtTheSameWork) {
    std::vector<TimedOp> layers;
    layers.reserve(4);
    for (int layer = 0; layer < 4; ++layer)
        layers.push_back(busyOp(layer == 2 ? 400 : 200, fmt::format("f.{}", layer),
                                fmt::format("jit(f)/layer_{}/mlp/dot_general", layer)));
    EXPECT_EQ(gainsOf(layers), Times());
    layers[2].stats[0] = layers[0].stats[0];
    EXPECT_EQ(gainsOf(layers), (Times{{"slow_layer", 200}}));
    EXPECT_THAT(textIn(analyze(*stepsOf(layers), "findings").cell(0, "message")),
                testing::StartsWith("layer_2 "));
    layers[2].stats[1].second = 380'000'000;
    EXPECT_EQ(gainsOf(layers), Times());
}

TEST(Findings, AnUnsteadyStepsTimeIsCountedOnce) {
    const auto gainsWith = [](std::int64_t moreWork, std::int64_t moreIdle) {
        Capture capture;
        PlaneWriter tpu = capture.tpu().op("work", "loop fusion").line("Steps");
        for (std::int64_t step = 0; step < 5; ++step)
            tpu.event(std::to_string(step), 100 * step, 100 + (step == 4 ? moreWork + moreIdle : 0));
        tpu.line("XLA Ops");
        for (std::int64_t step = 0; step < 5; ++step)
            tpu.event("work", 100 * step, 100 + (step == 4 ? moreWork : 0));
        return gainsIn(*capture.load());
    };
    EXPECT_EQ(gainsWith(200, 0), (Times{{"unsteady_steps", 40}}));
    EXPECT_EQ(gainsWith(0, 200), (Times{{"idle", 40}, {"unsteady_steps", -1}}));
    EXPECT_EQ(gainsWith(10, 0), Times());
}

TEST(Findings, MemoryThatIsFullOrFragmented) {
    const auto gainsWith = [](int allocated, int reserved) {
        return gainsIn(
            *TraceJson()
                 .kernel("k", 0, 50)
                 .raw(fmt::format(
                     R"({{"ph":"i","name":"[memory]","pid":5,"tid":5,"ts":1,"args":{{"Total Allocated":{},"Total Reserved":{},"Bytes":1,"Addr":1,"Device Id":0,"Device Type":1}}}})",
                     allocated, reserved))
                 .load(kOneH100));
    };
    EXPECT_EQ(gainsWith(950, 960), (Times{{"memory_full", -1}}));
    EXPECT_EQ(gainsWith(600, 950), (Times{{"memory_fragmented", -1}}));
    EXPECT_EQ(gainsWith(100, 400), Times());
}

TEST(Findings, CountersWithSymptoms) {
    const auto gainsWith = [](const char* waves) {
        return gainsIn(*loadText(fmt::format(
            "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n0,k,Duration,us,50\n0,k,Waves Per SM,,{}\n",
            waves)));
    };
    EXPECT_EQ(gainsWith("0.1"), (Times{{"kernel_symptoms", -1}}));
    EXPECT_EQ(gainsWith("4"), Times());
}

TEST(Findings, TheyAreRankedFitTheHardwareAndTakeNoTimeTwice) {
    TimedOp slowRemat = busyOp(50, "again", "jit(f)/transpose(jvp(a))/rematted_computation/dot_general");
    slowRemat.time = 500;
    const Table table = analyze(*stepsOf({busyOp(100), slowRemat, sumOp(300)}), "findings");
    EXPECT_THAT(textsOf(table, "code"), testing::ElementsAre("remat", "exposed_collectives", "idle"));
    EXPECT_EQ(numberIn(table.figure("gain_ps")), 900e6);
    EXPECT_THAT(textIn(table.cell(1, "advice")), HasSubstr("LIBTPU_INIT_ARGS"));
    EXPECT_THAT(textIn(table.cell(1, "evidence")), HasSubstr("all-reduce.1: 300 µs exposed"));
}

TEST(Findings, AMemsetBeforeAMatmulDoesNotHideUnfusedAttention) {
    TraceJson json;
    json.kernel("sm90_xmma_gemm_bf16", 0, 100)
        .kernel("softmax_warp_forward", 100, 300)
        .span("gpu_memset", "Memset (Device)", 0, 7, 400, 1)
        .kernel("sm90_xmma_gemm_bf16", 401, 100);
    EXPECT_EQ(gainsIn(*json.load())["unfused_attention"], 300);
}

TEST(Findings, ALossesSoftmaxIsNoAttentionWhateverItsRank) {
    const auto gainsWith = [](const char* last, const std::vector<int>& product) {
        ProgramWriter hlo;
        const std::int64_t shifted = hlo.computation("raise").add("shifted", "subtract").id();
        wire::Instruction& raised = hlo.add("raised", "exponential");
        raised.add_operand_ids(shifted);
        raised.clear_shape();
        for (const int size : {2, 4, 8, 8}) raised.mutable_shape()->add_dimensions(size);
        wire::Instruction& matmul = hlo.computation("main").add("dot.1", "custom-call");
        matmul.set_custom_call_target("__cublas$gemm");
        matmul.mutable_shape()->mutable_dimensions()->Assign(product.begin(), product.end());
        hlo.add("fusion.1", "fusion", {}, "raise");
        hlo.add("then", last);
        Capture capture;
        capture.embed("jit_f(5)", hlo);
        PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #7(Compute)");
        for (std::int64_t turn = 0; const char* op : {"dot.1", "fusion.1", "then", "dot.1"})
            gpu.kernel("k", 100 * turn++, 100, {{"hlo_op", op}, {"program_id", 5}});
        return gainsIn(*capture.load());
    };
    EXPECT_EQ(gainsWith("divide", {8, 8, 8})["unfused_attention"], 200);
    EXPECT_FALSE(gainsWith("log", {8, 8, 8}).contains("unfused_attention"));
    EXPECT_FALSE(gainsWith("divide", {64, 8}).contains("unfused_attention"));
}

TEST(Findings, ADeviceThatIsLateInHalfOfTheStepsIsNoStraggler) {
    Capture capture;
    for (const int ordinal : {0, 1}) {
        PlaneWriter tpu = capture.tpu(ordinal)
                              .op("work", "convolution fusion")
                              .op(sumOp(0).name, "all-reduce")
                              .line("Steps");
        for (std::int64_t step = 0; step < 4; ++step) tpu.event(std::to_string(step), 1000 * step, 1000);
        tpu.line("XLA Ops");
        for (std::int64_t step = 0; step < 4; ++step) {
            const int shorterBy = ordinal == 0 ? 400 : 20;
            const int work = 900 - (step % 2 == ordinal ? shorterBy : 0);
            tpu.event("work", 1000 * step, work).event(sumOp(0).name, (1000 * step) + work, 1000 - work);
        }
    }
    const auto trace = capture.load();
    EXPECT_EQ(textIn(analyze(*trace, "stragglers").figure("straggler")), "TPU:1");
    EXPECT_FALSE(gainsIn(*trace).contains("straggler"));
}

}  // namespace ridgeline::test
