#include <gmock/gmock.h>

#include "model/session/SaveExcerpt.h"
#include "model/views/CompareTables.h"
#include "model/views/Inspection.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/support/TpuCaptures.h"

namespace ridgeline::test {

using testing::Contains;
using testing::HasSubstr;

namespace {

std::shared_ptr<const Trace> excerptOf(const Query& query) {
    const std::filesystem::path file = scratchFolder() / "part.xplane.pb";
    saveExcerpt(query, file, false);
    return loadPath(file);
}

}  // namespace

TEST(Regions, NestUnderTheirKernelAndAddNothingToItsTime) {
    const auto trace = pallasRun().load();
    const Table table = analyze(*trace, "regions");
    EXPECT_EQ(timesOf(table, "region", "self_ps"), (Times{{"ep_wait_in", 20},
                                                          {"ep_run_kernel", 80},
                                                          {"ep_run_kernel/qk", 40},
                                                          {"ep_run_kernel/softmax", 60}}));
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"flash.2", 200}, {"fusion.1", 200}}));
    EXPECT_EQ(
        timesOf(analyze(*trace, "regions", {.range = TimeRange{5 * kUs, 15 * kUs}}), "region", "total_ps"),
        (Times{{"ep_wait_in", 5}, {"ep_run_kernel", 5}, {"ep_run_kernel/qk", 5}}));
    EXPECT_TRUE(analyze(*trace, "regions", {.ops = {.name = "fusion.1"}}).rows.empty());

    const Table tree = analyze(*trace, "scopes", {}, {.withOps = true, .withRegions = true, .perStep = true});
    EXPECT_EQ(numberOf(tree, "attention", "total_ps"), 100 * kUs);
    EXPECT_EQ(numberOf(tree, "softmax", "total_ps"), 30 * kUs);
}

TEST(Regions, ShowWhichPhaseLeavesTheMatrixUnitIdle) {
    const auto trace = pallasRun().load();
    const Table table = analyze(*trace, "regions");
    EXPECT_DOUBLE_EQ(numberOf(table, "qk", "matrix_unit_pct"), 80);
    EXPECT_DOUBLE_EQ(numberOf(table, "softmax", "matrix_unit_pct"), 0);
    EXPECT_DOUBLE_EQ(numberOf(table, "ep_run_kernel", "matrix_unit_pct"), 80.0 * 20 / 90);
    // The kernel's last sample says nothing about the op after it.
    const Table ops = analyze(*trace, "counters", {}, {.perOp = true});
    EXPECT_THAT(textsOf(ops, "name"), testing::ElementsAre("flash.2"));
    EXPECT_DOUBLE_EQ(numberOf(ops, "flash.2", "matrix_unit_pct"), 16);
    EXPECT_DOUBLE_EQ(numberOf(ops, "flash.2", "flops_utilisation_pct"), 20);
    EXPECT_DOUBLE_EQ(numberOf(analyze(*trace, "counters"), "MXU", "mean"), 8);
    EXPECT_DOUBLE_EQ(numberOf(analyze(*trace, "counters", {.ops = {.name = "flash.2"}}), "MXU", "mean"), 16);
    EXPECT_DOUBLE_EQ(
        numberOf(analyze(*excerptOf({*trace, {.range = TimeRange{15 * kUs, 25 * kUs}}}), "counters"), "MXU",
                 "mean"),
        80);
}

TEST(Regions, AreInTheInspectorAndTheComparison) {
    const auto before = pallasRun(40).load();
    const auto after = pallasRun(10).load();
    const Table changes = compareTable(Comparison({*before}, {*after}), CompareBy::Region);
    EXPECT_EQ(timesOf(changes, "name", "delta_ps"),
              (Times{{"flash.2/ep_wait_in", -30}, {"flash.2/ep_run_kernel", 30}}));
    const Table regions = analyze(*before, "regions", {}, {.withOps = true});
    EXPECT_THAT(std::string(textIn(regions.figure("verdict"))), HasSubstr("for 40.0% of its time"));
    const Inspection kernel =
        inspect({*before, {}, {.perStep = true}}, {regions.rows.front().subject}, nullptr);
    const auto section = std::ranges::find(kernel.sections, Message("Regions"), &Inspection::Section::title);
    ASSERT_NE(section, kernel.sections.end());
    EXPECT_EQ(section->properties.back().value.text(), "40.0 µs (40.0%)");
}

TEST(Counters, OfAScheduleHaveNoMeanWhereBusySamplesLastUnderACycle) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("matmul", "custom-call").line("XLA Ops").event("matmul", 0, 10);
    tpu.line("XLA TraceMe").event("acc", 0, 10).line("Tensor Core").event("bundle.1", 0, 0);
    tpu.line("_counters_").event("MXU", 0, 0, {{"% util", 79.0}}).event("MXU", 0, 0, {{"% util", 0.0}});
    tpu.lastEvent().set_offset_ps(78);
    const auto trace = capture.load();
    const Table regions = analyze(*trace, "regions");
    EXPECT_FALSE(isKnown(cellOf(regions, "acc", "matrix_unit_pct")));
    EXPECT_THAT(codesOf(regions.notes), Contains("misplaced_samples"));
    EXPECT_FALSE(isKnown(cellOf(analyze(*trace, "counters"), "MXU", "mean")));
}

TEST(Counters, SampledCountsGiveTheUseOfOpsThatSpanWholeIntervals) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("long", "convolution").op("short", "loop fusion");
    tpu.line("XLA Ops").event("long", 0, 40).event("short", 41, 5).line("_counters_");
    for (std::int64_t at = 0; at <= 50; at += 10)
        tpu.event("COUNT_CYCLES", at, 0, {{"TC Stats", 1000}})
            .event("COUNT_MXU_BUSY_1", at, 0, {{"TC Stats", 200}})
            .event("COUNT_MXU_BUSY_2", at, 0, {{"TC Stats", at <= 40 ? 500 : 0}});
    const auto trace = capture.load();
    const Table ops = analyze(*trace, "counters", {}, {.perOp = true});
    EXPECT_THAT(textsOf(ops, "name"), testing::ElementsAre("long"));
    EXPECT_DOUBLE_EQ(numberOf(ops, "long", "matrix_unit_pct"), 60);
    const Table efficiency = analyze(*trace, "efficiency", {.range = TimeRange{10 * kUs, 30 * kUs}});
    EXPECT_DOUBLE_EQ(*numberIn(efficiency.figure("matrix_unit_pct")), 60);
    EXPECT_FALSE(isKnown(efficiency.figure("vector_unit_pct")));
    EXPECT_EQ(numberOf(analyze(*trace, "counters"), "COUNT_MXU_BUSY_2", "total"), 2500);
    EXPECT_EQ(numberOf(analyze(*trace, "counters", {.range = TimeRange{40 * kUs, 50 * kUs}}),
                       "COUNT_MXU_BUSY_2", "total"),
              0);
}

TEST(Counters, ReadoutsGoByTheirIdsAndAreOfTheWholeCapture) {
    const auto readOut = [](const char* model) {
        Capture capture;
        PlaneWriter tpu = capture.tpu().stats({{"device_type_string", model}}).op("dot", "convolution");
        tpu.line("XLA Ops").event("dot", 100, 1000).line("");
        // The ids are those of XProf's tpu_counter_ids_v7x.h, for the second die.
        for (const auto& [name, id, value] : {std::tuple("cycles", 0xc9b94008, 2000),
                                              {"skipped", 0xc9b94010, 400},
                                              {"one", 0xc668a1d0, 600},
                                              {"two", 0xc668a1d8, 700},
                                              {"tile cycles", 0xc8126008, 1000},
                                              {"one of four slots", 0xc668a100, 800}})
            tpu.event(name, 0, 0, {{"performance_counter_id", id}, {"counter_value", value}});
        for (std::int64_t id = 0xc9124010; id <= 0xc98a4010; id += 0x80000)
            tpu.event("tile " + std::to_string(id), 0, 0,
                      {{"performance_counter_id", id}, {"counter_value", 50}});
        tpu.line("counters_flash")
            .event("cycles", 0, 0, {{"performance_counter_id", 0xc9b94008}, {"counter_value", 9}});
        return capture.load();
    };
    const auto trace = readOut("TPU v7x");
    const Table efficiency = analyze(*trace, "efficiency");
    EXPECT_EQ(efficiency.figure("matrix_unit_pct"), Cell(50.0));
    EXPECT_EQ(efficiency.figure("skipped_clocks_pct"), Cell(20.0));
    EXPECT_FALSE(isKnown(efficiency.figure("hbm_measured_pct")));
    EXPECT_FALSE(isKnown(efficiency.figure("vector_unit_pct")));
    EXPECT_EQ(analyze(*excerptOf({*trace}), "efficiency").figure("matrix_unit_pct"), Cell(50.0));
    EXPECT_EQ(analyze(*trace, "sparsecore").figure("vector_issue_pct"), Cell(5.0));
    EXPECT_EQ(numberOf(analyze(*trace, "counters"), "cycles", "total"), 2000);
    EXPECT_EQ(trace->span.start, 100 * kUs);
    EXPECT_NEAR(numberOf(analyze(*trace, "findings"), "throttling", "gain_ps", "code"), 200 * kUs, 1);

    const Selection part{.range = TimeRange{100 * kUs, 200 * kUs}};
    EXPECT_FALSE(isKnown(analyze(*trace, "efficiency", part).figure("matrix_unit_pct")));
    EXPECT_THAT(codesOf(analyze(*trace, "counters", part).notes), Contains("whole_capture_counters"));
    EXPECT_FALSE(isKnown(analyze(*readOut("TPU v9"), "efficiency").figure("matrix_unit_pct")));
}

TEST(SparseCores, HaveTheirOwnOpsBesideTheTensorCoresWait) {
    const Stats pair{{"offload_core_id", 0}, {"tc_offload_start_id", 5}};
    Capture capture;
    PlaneWriter tpu = capture.tpu()
                          .op("call-start.1", "async-start")
                          .op("call-done.1", "async-done")
                          .op("dot", "convolution");
    tpu.line("XLA Ops")
        .event("call-start.1", 100, 1, pair)
        .event("dot", 101, 59)
        .event("call-done.1", 160, 40, pair);
    for (const char* name : {"/device:TPU:0 SparseCore 0", "/device:TPU:0 SparseCore 1"}) {
        PlaneWriter core = capture.plane(name).op("lookup.3", "custom fusion").op("other", "custom fusion");
        core.line("Sparse Core Modules").event("earlier(8)", 0, 50, pair).event("sc(7)", 110, 90, pair);
        core.line("Sparse Core Ops").event("other", 0, 50).event("lookup.3", 110, 90);
    }
    const auto trace = capture.load();
    const Table table = analyze(*trace, "sparsecore");
    EXPECT_EQ(timesOf(table, "name", "self_ps"), (Times{{"lookup.3", 180}}));
    EXPECT_EQ(timesOf(table, "name", "wait_ps"), (Times{{"lookup.3", 41}}));
    EXPECT_EQ(table.figure("busy_pct"), Cell(90.0));
    EXPECT_EQ(numberOf(analyze(*trace, "findings"), "sparse_core_wait", "gain_ps", "code"), 41 * kUs);
    EXPECT_EQ(
        timesOf(compareTable(Comparison({*trace}, {*trace}), CompareBy::SparseCore), "name", "b_wait_ps"),
        (Times{{"lookup", 41}}));
}

}  // namespace ridgeline::test
