#include <gmock/gmock.h>

#include "model/store/Launches.h"
#include "model/views/CompareTables.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/support/TpuCaptures.h"

namespace ridgeline::test {
namespace {

std::shared_ptr<const Trace> twoSlices() {
    const std::filesystem::path folder =
        sliceRun(1, 100).save(scratchFolder() / "one.xplane.pb").parent_path();
    sliceRun(2, 400).save(folder / "two.xplane.pb");
    return loadPath(folder);
}

Table onMesh(const std::string& attributes, const std::string& opcode, const std::string& mesh,
             Grouping by = Grouping::Op) {
    const std::string text = "%op = f32[8]{0} " + opcode + "(f32[8]{0} %x), channel_id=1, " + attributes;
    Capture capture;
    capture.tpu().op(text, opcode).line("XLA Ops").event(text, 0, 14);
    const auto trace = capture.load();
    return viewNamed("collectives").run({*trace, {}, {.groupBy = by}, {}, {.mesh = mesh}});
}

TEST(Barriers, AreACauseOfIdleTimeAndNameTheLateCore) {
    const auto trace = barrierRun().load();
    const Table gaps = analyze(*trace, "gaps");
    EXPECT_EQ(gaps.figure("barrier_ps"), Cell(kUs * 4 * 602));
    EXPECT_EQ(gaps.figure("idle_ps"), gaps.figure("barrier_ps"));
    EXPECT_EQ(textIn(gaps.cell(0, "waited_for")), "TPU:1");
    const Table late = analyze(*trace, "stragglers");
    EXPECT_EQ(textIn(late.figure("straggler")), "TPU:1");
    EXPECT_EQ(timesOf(late, "device", "late_ps"), (Times{{"TPU:1", 4 * 2 * 298}}));
    EXPECT_EQ(timesOf(late, "device", "barrier_ps"), (Times{{"TPU:0", 4 * 298}, {"TPU:2", 4 * 298}}));
    EXPECT_THAT(std::string(textIn(cellOf(analyze(*trace, "findings"), "idle_barrier", "evidence", "code"))),
                testing::StartsWith("TPU:1"));
    EXPECT_NEAR(numberOf(compareTable(Comparison({*trace}, {*trace}), CompareBy::Cause), "Barrier", "a_ps"),
                602.0 * kUs / 3, 1);
}

TEST(Barriers, ShortenInTheReplayWhenTheLateCoreIsFaster) {
    // TPU:1 is then ready at 199, and all pass the barrier 2 µs later.
    const Table table = analyze(*barrierRun().load(), "what-if", {}, {.scales = {"op:prepare=0.5"}});
    EXPECT_EQ(table.figure("predicted_step_ps"), Cell(801 * kUs));
}

TEST(Barriers, BlameNoCoreWhereAllWait) {
    Capture capture;
    for (const int core : {0, 1}) {
        PlaneWriter tpu =
            capture.tpu(core).op("f", "loop fusion").line("XLA Ops").event("f", 0, 10).event("f", 500, 10);
        tpu.line("XLA TraceMe").event("barrier-cores", core == 0 ? 100 : 200, core == 0 ? 400 : 300);
    }
    const auto trace = capture.load();
    EXPECT_FALSE(isKnown(analyze(*trace, "stragglers").figure("straggler")));
    EXPECT_FALSE(isKnown(analyze(*trace, "gaps").cell(0, "waited_for")));
    EXPECT_EQ(timesOf(analyze(*trace, "what-if", {}, {.noStraggler = true}), "device", "change_ps"),
              (Times{{"TPU:0", -400}, {"TPU:1", -300}}));
}

TEST(Barriers, AreMatchedAcrossHostsWhoseClocksDiffer) {
    const std::filesystem::path folder = scratchFolder();
    for (const auto& [host, end, wait] :
         {std::tuple("early", 400'000, 341'000), {"middle", 400'000, 12'000}, {"late", 400'300, 3}}) {
        Capture capture;
        PlaneWriter tpu =
            capture.tpu().op("f", "loop fusion").line("XLA Ops").event("f", 0, 10).event("f", end, 10);
        tpu.line("XLA TraceMe").event("barrier-cores", end - wait, wait);
        capture.save(folder / (std::string(host) + ".xplane.pb"));
    }
    EXPECT_EQ(timesOf(analyze(*loadPath(folder), "stragglers"), "host", "late_ps"),
              (Times{{"late", 353'000 - 6}}));
}

TEST(Barriers, ASyncFlagSplitsIdleTimeAndAddsNone) {
    Capture capture;
    PlaneWriter tpu = capture.tpu().op("f", "loop fusion").line("XLA Modules").event("jit_f(7)", 0, 100);
    tpu.line("XLA Ops").event("f", 0, 40).event("f", 70, 30);
    tpu.line("Tensor Core Sync Flag")
        .event("SyncWait:3 (DMA)", 10, 20)
        .event("SyncWait:4", 45, 20)
        .event("SyncNoWait:4", 66, 2);
    const Table gaps = analyze(*capture.load(), "gaps");
    EXPECT_EQ(gaps.figure("barrier_ps"), Cell(20 * kUs));
    EXPECT_EQ(gaps.figure("launched_ps"), Cell(10 * kUs));
}

TEST(Slices, ACollectiveIsOneRowThatClaimsItsHiddenTimeOnce) {
    const auto trace = sliceRun(1, 100).load();
    const Table collectives = analyze(*trace, "collectives");
    EXPECT_EQ(timesOf(collectives, "collective", "hidden_ps"), (Times{{"all-reduce", 300}}));
    EXPECT_EQ(timesOf(collectives, "name", "exposed_ps"), (Times{{"send.1", 3 * 400}}));
    EXPECT_EQ(numberOf(collectives, "send.1", "group_size"), 2);
    EXPECT_EQ(numberOf(collectives, "send.1", "payload_bytes"), 4e6);

    const Table table = analyze(*trace, "transfers", {}, {.perStep = true});
    EXPECT_EQ(numberOf(table, "sum.7_0", "slack_ps"), 100 * kUs);
    EXPECT_EQ(numberOf(table, "sum.7_0", "stall_ps"), 400 * kUs);
    EXPECT_DOUBLE_EQ(numberOf(table, "sum.7_0", "required_bytes_per_s"), 4e6 / 100e-6);
    EXPECT_EQ(numberOf(table, "sum.7_0", "received_bytes"), 4e6);
    EXPECT_EQ(numberOf(table, "sum.7_0", "slowest_peer"), 200000);
    const auto faster = sliceRun(1, 400).load();
    EXPECT_EQ(timesOf(compareTable(Comparison({*trace}, {*faster}), CompareBy::Transfer), "name", "delta_ps"),
              (Times{{"sum.7_0", -300}}));
}

TEST(Slices, ASendLeadsToTheOtherSlicesReceive) {
    const auto trace = twoSlices();
    ASSERT_EQ(trace->flows.size(), 6);
    const Edge first = trace->flows.front();
    EXPECT_EQ(trace->rangeOf(first.from).start, 400 * kUs);
    EXPECT_EQ(trace->typeOf(first.to).name, "recv-done.1");
    EXPECT_EQ(launchesOf(*trace, first.to, 9).size(), 1);
    EXPECT_EQ(timesOf(analyze(*trace, "stragglers"), "host", "late_ps"), (Times{{"two", 3 * (400 - 210)}}));
    // Slice two then sends at 200, and the 200 µs that the transfer takes begin there for both.
    EXPECT_EQ(analyze(*trace, "what-if", {}, {.scales = {"op:before=0.5"}}).figure("predicted_step_ps"),
              Cell(800 * kUs));
}

TEST(Slices, TheOlderMessagesOnAHostsThreadCountToo) {
    Capture capture = sliceRun(1, 100);
    capture.space.mutable_planes()->RemoveLast();
    PlaneWriter host = capture.plane("/host:CPU").line("transport");
    for (const auto& [slice, micros] : {std::pair(3, 70), {2, 0}, {1, 900}})
        host.event("MegaScale: Communication Transport Receive", 580, 0,
                   {{"dcn_label", "sum.7_0"},
                    {"duration_us", micros},
                    {"payload_size_bytes", 1000},
                    {"dcn_source_slice_id", slice},
                    {"dcn_source_per_slice_device_id", 5},
                    {"dcn_destination_slice_id", 1},
                    {"dcn_destination_per_slice_device_id", 0}});
    const Table table = analyze(*capture.load(), "transfers");
    EXPECT_EQ(numberOf(table, "sum.7_0", "received_bytes"), 2000);
    EXPECT_EQ(numberOf(table, "sum.7_0", "slowest_peer"), 300005);
}

TEST(MeshAxes, AreNamedByTheMeshThatFitsTheProgram) {
    const auto axisOf = [](const std::string& attributes, const std::string& mesh) {
        const Table table =
            onMesh(attributes, attributes.starts_with("source") ? "collective-permute" : "all-reduce", mesh);
        return std::string(textIn(table.cell(0, "axis")));
    };
    EXPECT_EQ(axisOf("replica_groups=[2,4]<=[8]", "data=2,model=4"), "model");
    EXPECT_EQ(axisOf("replica_groups=[4,2]<=[2,4]T(1,0)", "data=2, one=1, model=4"), "data");
    EXPECT_EQ(axisOf("replica_groups=[1,8]<=[8]", "data=2,model=4"), "data+model");
    EXPECT_EQ(axisOf("source_target_pairs={{0,2},{2,0},{1,3},{3,1}}", "stage=2,model=2"), "stage");
    EXPECT_EQ(axisOf("replica_groups=mesh['axis_0'=2,'axis_1'=4] {'axis_1'}", ""), "stride 1");
    EXPECT_EQ(axisOf("replica_groups=mesh['x'=2,'y'=4] {'y'}", "data=2,model=2"), "y");
    EXPECT_THAT(codesOf(onMesh("replica_groups=[2,4]<=[8]", "all-reduce", "data=4").notes),
                testing::Contains("other_mesh"));
    for (const char* wrong : {"data", "data=0", "data=2,data=2", "=2", "a=2,b=x", "a=65536,b=65536"})
        EXPECT_THROW(checkedMesh(wrong), UsageError) << wrong;
}

TEST(MeshAxes, SumTheirCollectives) {
    const Table table = onMesh("replica_groups=[2,4]<=[8]", "all-reduce", "data=2,model=4", Grouping::Axis);
    EXPECT_EQ(timesOf(table, "name", "exposed_ps"), (Times{{"model", 14}}));
    EXPECT_EQ(textIn(table.figure("verdict")), "The model axis costs 14.0 µs.");
}

}  // namespace
}  // namespace ridgeline::test
