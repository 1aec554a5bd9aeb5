#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "model/metrics/Needs.h"
#include "model/session/Load.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kTaskHeader =
    "Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Input Shapes,Input Data "
    "Types,Output Shapes,Output Data Types,aic_mac_ratio\n";
constexpr std::string_view kCallRows =
    "2,aclnnMm_CastAiCore_Cast,Cast,AI_VECTOR_CORE,1736000000000001.001\t,2.000,\"\"\"8,16\"\"\",FLOAT,"
    "\"\"\"8,16\"\"\",FLOAT16,0.0\n"
    "2,aclnnMm_MatMulCommon_MatMulV2,MatMulV2,AI_CORE,1736000000000004.001\t,10.000,\"\"\"8,16;32,16;;\"\"\","
    "FLOAT16;FLOAT16;UNDEFINED;UNDEFINED,\"\"\"8,32\"\"\",FLOAT16,0.25\n";
constexpr std::string_view kLaterRows =
    "2,aclnnMm_MemSet_MemSet,MemSet,AI_VECTOR_CORE,1736000000000014.001\t,1.000,N/A,N/A,N/A,N/A,N/A\n"
    "N/A,hcom_allReduce__586_0_1,hcom_allReduce_,HCCL,1736000000000011.001\t,9.000,N/A,N/A,N/A,N/A,N/A\n";
constexpr std::string_view kStatistics =
    "OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max "
    "Time(us)\nMatMulV2,AI_CORE,3,1230.0,10.5,410,1000\nCast,AI_VECTOR_CORE,1,2,2,2,2\n";

std::string taskTable() {
    return fmt::format("{}{}{}", kTaskHeader, kCallRows, kLaterRows);
}

Times taskBudget() {
    return {{"compute", 10}, {"data_movement", 3}, {"communication", 5}, {"idle", 1}};
}

TraceJson ascendTimeline() {
    TraceJson json;
    json.process(1, "Ascend Hardware", "NPU 0")
        .process(2, "HCCL", "NPU 0")
        .process(3, "Overlap Analysis", "NPU 0")
        .thread(2, 0, "Group 0 Communication")
        .thread(2, 1, "Plane 0");
    for (const auto& [pid, tid, name, start, length, args] :
         {std::tuple(1, 2, "aclnnMm_CastAiCore_Cast", "01", 2, R"("Task Type":"AI_CORE")"),
          {1, 2, "aclnnMm_MatMulCommon_MatMulV2", "04", 10, R"("Task Type":"AI_CORE")"},
          {1, 2, "aclnnMm_MemSet_MemSet", "14", 1, R"("Task Type":"AI_CORE")"},
          {1, 2, "EVENT_WAIT", "15", 50, R"("Task Type":"EVENT_WAIT_SQE")"},
          {1, 4, "Notify Wait", "11", 9, R"("Task Type":"Notify Wait")"},
          {2, 0, "hcom_allReduce__586_0_1", "11", 9, R"("count":100,"data_type":"FP32")"},
          {2, 1, "Memcpy", "12", 3, ""},
          {3, 0, "Computing", "01", 14, ""}})
        json.raw(fmt::format(
            R"({{"ph":"X","pid":{},"tid":{},"name":"{}","ts":"17360000000000{}.001","dur":{},"args":{{{}}}}})",
            pid, tid, name, start, length, args));
    return json;
}

std::filesystem::path ascendFolder(const std::filesystem::path& folder) {
    writeFile(folder / "ASCEND_PROFILER_OUTPUT/trace_view.json", ascendTimeline().text());
    writeFile(folder / "ASCEND_PROFILER_OUTPUT/kernel_details.csv", taskTable());
    writeFile(folder / "ASCEND_PROFILER_OUTPUT/op_statistic.csv", kStatistics);
    writeFile(
        folder / "PROF_000001_20250101120000000_AB/mindstudio_profiler_output/op_summary_20250101120100.csv",
        taskTable());
    return folder;
}

}  // namespace

TEST(Ascend, ATaskTableGivesTheBudgetCostsAndPipes) {
    const auto trace = loadText(taskTable());
    EXPECT_EQ(budgetOf(*trace, {.devices = {"NPU:0"}}), taskBudget());
    EXPECT_EQ(timesOf(analyze(*trace, "scopes"), "scope", "total_ps")["aclnnMm"], 13);
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(numberOf(ops, "aclnnMm_MatMulCommon_MatMulV2", "flops"), 2 * 8 * 32 * 16);
    EXPECT_EQ(numberOf(ops, "aclnnMm_MatMulCommon_MatMulV2", "bytes"), 2 * (128 + 512 + 256));
    EXPECT_FALSE(isKnown(cellOf(ops, "aclnnMm_MemSet_MemSet", "bytes")));
    EXPECT_EQ(remedyFor(*trace, Need::Costs).text(), "Ridgeline has no formula for those ops.");
    const Table kernels = analyze(*trace, "kernels");
    EXPECT_EQ(numberIn(kernels.cell(0, "mac_pct")), 25);
    EXPECT_EQ(textIn(kernels.cell(0, "core")), "AI_CORE");
    EXPECT_FALSE(isKnown(cellOf(kernels, "aclnnMm_MemSet_MemSet", "mac_pct")));
}

TEST(Ascend, AFolderCountsEachTaskOnceAndControlTasksNever) {
    const auto folder = ascendFolder(scratchFolder() / "w_1_20250101120000_ascend_pt");
    for (const auto& path : {folder, folder.parent_path(), folder / "ASCEND_PROFILER_OUTPUT",
                             folder / "ASCEND_PROFILER_OUTPUT/trace_view.json"}) {
        const auto trace = loadPath(path);
        EXPECT_EQ(budgetOf(*trace), taskBudget()) << path;
        EXPECT_EQ(numberIn(analyze(*trace, "overview").figure("runs")), 4) << path;
        EXPECT_EQ(numberIn(analyze(*trace, "collectives").cell(0, "payload_bytes")), 400) << path;
        EXPECT_EQ(isKnown(analyze(*trace, "ops").cell(0, "flops")), !path.has_extension()) << path;
        EXPECT_EQ(noteOf(*trace, "no_task_table").empty(), !path.has_extension()) << path;
    }
}

TEST(Ascend, ARenamedFolderIsOneRun) {
    EXPECT_EQ(findRuns(ascendFolder(scratchFolder() / "before")).size(), 1);
}

TEST(Ascend, RanksAreOneRunAndArchivesOpenLikeFolders) {
    const auto root = scratchFolder();
    ascendFolder(root / "job/w_1_20250101120000_ascend_pt");
    ascendFolder(root / "job/w_2_20250101120001_ascend_pt");
    ASSERT_EQ(
        runShell(fmt::format(
                     "cd '{}' && cmake -E tar cfz job.tar.gz job && cmake -E tar cf job.zip --format=zip job",
                     root.string()))
            .status,
        0);
    for (const char* name : {"job", "job.tar.gz", "job.zip"}) {
        const auto trace = loadPath(root / name);
        EXPECT_EQ(trace->hosts.size(), 2) << name;
        EXPECT_EQ(budgetOf(*trace, {.hosts = {"w_2_20250101120001_ascend_pt"}}), taskBudget()) << name;
    }
}

TEST(Ascend, SlicesOfTheNewestExportAreJoined) {
    const auto folder = scratchFolder();
    writeFile(folder / "op_summary_20250101110000.csv", taskTable());
    writeFile(folder / "op_summary_slice_2_20250101100000.csv", taskTable());
    const auto first = writeFile(folder / "op_summary_slice_0_20250101120000.csv",
                                 fmt::format("{}{}", kTaskHeader, kCallRows));
    writeFile(folder / "op_summary_slice_1_20250101120003.csv", fmt::format("{}{}", kTaskHeader, kLaterRows));
    for (const auto& path : {folder, first})
        EXPECT_EQ(selfTimesOf(*loadPath(path)), selfTimesOf(*loadText(taskTable()))) << path;
}

TEST(Ascend, TheTableMakesUpForACutTimeline) {
    const auto folder = scratchFolder();
    const std::string text = ascendTimeline().text();
    writeFile(folder / "trace_view.json", text.substr(0, text.find("aclnnMm_MemSet")));
    writeFile(folder / "kernel_details.csv", taskTable());
    EXPECT_EQ(selfTimesOf(*loadPath(folder)), selfTimesOf(*loadText(taskTable())));
}

TEST(Ascend, NoKernelsIsNotNoFileAndReplayIsFlagged) {
    EXPECT_THAT(noteOf(*loadText(kTaskHeader), "no_device_events"), HasSubstr("no rows"));
    EXPECT_THAT(
        noteOf(*ascendTimeline().span("", "AscendCL@aclmdlRIExecuteAsync", 9, 1, 1736000000000100, 1).load(),
               "dropped_events"),
        HasSubstr("graph"));
}

TEST(Ascend, StatisticsGiveTablesAndSayWhyThereIsNoTimeline) {
    const auto trace = loadText(kStatistics);
    const Table types = analyze(*trace, "types");
    EXPECT_EQ(textIn(types.cell(0, "core")), "AI_CORE");
    for (const auto& [key, value] :
         {std::pair("count", 3.0), {"min_ps", 10.5e6}, {"mean_ps", 410e6}, {"max_ps", 1000e6}})
        EXPECT_EQ(numberOf(types, "MatMulV2", key), value);
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 1230}, {"data_movement", 2}}));
    EXPECT_FALSE(isKnown(analyze(*trace, "overview").figure("busy_pct")));
    EXPECT_THAT(noteOf(*trace, "no_timeline"), HasSubstr("totals"));
}

TEST(Ascend, StepTotalsAndCollectivesOpenAlone) {
    const auto steps = loadText(
        "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n7,50,20,5,30\n8,60,20,0,10\n");
    EXPECT_EQ(budgetOf(*steps, {.steps = {7}}),
              (Times{{"compute", 50}, {"communication", 20}, {"idle", 30}}));
    const Table table = analyze(*steps, "steps");
    EXPECT_EQ(numberIn(table.cell(0, "hidden_ps")), 5e6);
    EXPECT_FALSE(isKnown(table.cell(0, "start_ps")));
    EXPECT_TRUE(analyze(*steps, "gaps").rows.empty());

    const auto entry = [](int start) {
        return fmt::format(
            R"j({{"Communication Time Info":{{"Start Timestamp(us)":{},"Elapse Time(ms)":0.002}}}})j", start);
    };
    const auto collectives = loadText(fmt::format(
        R"({{"step1":{{"collective":{{"hcom_allReduce__1_0_1@9":{},"hcom_allReduce__1_1_1@9":{},"Total Op Info":{}}}}}}})",
        entry(10), entry(20), entry(0)));
    EXPECT_EQ(budgetOf(*collectives), (Times{{"communication", 4}, {"unrecorded", 8}}));
}

TEST(Ascend, TablesAsPeopleSaveThemGiveTheSameResult) {
    const std::string table =
        "Name|Type|Accelerator Core|Start "
        "Time(us)|Duration(us)\na|Add|AI_CORE|1000.5|1234.500\nb|Add|AI_CORE|3000.5|2.500\n";
    const auto saved = [&](std::string_view delimiter,
                           std::initializer_list<std::pair<absl::string_view, absl::string_view>> changes) {
        return absl::StrReplaceAll(absl::StrReplaceAll(table, changes), {{"|", std::string(delimiter)}});
    };
    for (const std::string& text :
         {saved(",", {}), "\uFEFF" + saved(",", {{"\n", "\r\n"}}), saved(";", {{".", ","}}),
          saved("\t", {{"\n", "\r"}}), saved(";", {{"1234.500", "1.234,500"}, {".", ","}}),
          saved(",", {{"1234.500", "\"1,234.5\""}}),
          "My run, Monday\n\nsep=,\n" + saved(",", {{"\nb", "\n,,,,\n\nb"}}),
          saved(", ", {{"Name", "OP NAME"}, {"Duration(us)", "task duration (US)"}}),
          saved(",", {{"Duration(us)", "Duration(ms)"}, {"1234.500", "1.2345"}, {"2.500", "0.0025"}}),
          std::string("Duration(us),Task Type,Task Start Time,Op "
                      "Name\n1234.5,AI_CORE,1000500,a\n2.5,AI_CORE,3000500,b")}) {
        const auto trace = loadText(text);
        EXPECT_EQ(trace->rangeOf(eventNamed(*trace, "a")), (TimeRange{0, 1'234'500'000})) << text;
        EXPECT_EQ(trace->rangeOf(eventNamed(*trace, "b")), (TimeRange{2'000'000'000, 2'002'500'000})) << text;
        EXPECT_THAT(trace->notes, testing::IsEmpty()) << text;
    }
}

TEST(Ascend, MarksAndUnitsAreNeverOffByAThousand) {
    for (const char* text :
         {"Name;Task Type;Start Time(us);Duration(us)\na;AI_CORE;1000.5;2,780\nb;AI_CORE;1010.5;1,000\n",
          "Name;Task Type;Start Time(us);Duration(us)\na;AI_CORE;1000,5;2.780\nb;AI_CORE;1010,5;1.000\n",
          "Name,Task Type,Start Time,Duration（ns）\na,AI_CORE,1000,2780\nb,AI_CORE,1010,1000\n",
          "Name,Task Type,Start "
          "Time,Duration\na,AI_CORE,1234567890120001,2.78\nb,AI_CORE,1234567890130001,1\n"}) {
        const auto trace = loadText(text);
        EXPECT_EQ(trace->rangeOf(eventNamed(*trace, "a")), (TimeRange{0, 2'780'000})) << text;
        EXPECT_EQ(trace->rangeOf(eventNamed(*trace, "b")).start, 10 * kMicrosecond) << text;
    }
    const auto mangled = loadText("OP Type;Count;Total Time(us)\nAdd;1;1.234.567\nMul;1;2.780\n#N/A;1;1\n");
    EXPECT_EQ(numberOf(analyze(*mangled, "types"), "Mul", "self_ps"), 2'780'000);
    EXPECT_THAT(noteOf(*mangled, "bad_rows"), HasSubstr(": 2,"));
}

TEST(Ascend, CopiesAndOtherRunsTablesAreNotAddedUp) {
    const auto folder = scratchFolder();
    writeFile(folder / "kernel_details.csv", taskTable());
    writeFile(folder / "op_summary_20250101120000.csv", taskTable());
    EXPECT_EQ(findRuns(folder, {}).size(), 1);
    EXPECT_EQ(selfTimesOf(*loadPath(folder)), selfTimesOf(*loadText(taskTable())));
    writeFile(folder / "kernel_details (1).csv", taskTable());
    const std::vector<ridgeline::Run> runs = findRuns(folder, {});
    ASSERT_EQ(runs.size(), 2);
    for (const ridgeline::Run& run : runs)
        EXPECT_EQ(selfTimesOf(*loadRun(run, {}, {})), selfTimesOf(*loadText(taskTable())));
}

TEST(Ascend, ACutTimelineAloneHasNoIdleTime) {
    const std::string text = ascendTimeline().text();
    const auto trace = loadText(text.substr(0, text.find("aclnnMm_MemSet")));
    EXPECT_EQ(budgetOf(*trace), (Times{{"compute", 10}, {"data_movement", 2}, {"unrecorded", 1}}));
}

TEST(Ascend, OneBadRowCostsThatRowAndAmbiguityIsNamed) {
    for (const char* bad :
         {"2,x,Add,AI_CORE,1736000000000030.001,soon,,,,,", "2,x,Add,AI_CORE,1736000000000030.001",
          "2,\"x,Add,AI_CORE,1736000000000030.001,1,,,,,",
          "2,x,y,Add,AI_CORE,1736000000000030.001,1,,,,,1"}) {
        const auto trace = loadText(fmt::format("{}{}{}\n{}", kTaskHeader, kCallRows, bad, kLaterRows));
        EXPECT_EQ(budgetOf(*trace), taskBudget()) << bad;
        EXPECT_THAT(noteOf(*trace, "bad_rows"), HasSubstr(": 1, at line 4 ")) << bad;
    }
    EXPECT_THAT(refusalOfPath(
                    writeFile(scratchFolder() / "s.csv", "OP Type,Count,Total Time(us)\nAdd,1,\"1,234\"\n")),
                AllOf(HasSubstr("line 2"), HasSubstr("1,234")));
    const auto rounded = loadText(
        "Name,Task Type,Start Time(us),Duration(us)\na,AI_CORE,1.736E+15,2.5\nb,AI_CORE,1.736E+15,3.5\n");
    EXPECT_THAT(noteOf(*rounded, "no_timeline"), HasSubstr("spreadsheet"));
    EXPECT_EQ(budgetOf(*rounded), (Times{{"compute", 6}}));
}

TEST(Ascend, ACollectivesTwinOnTheVectorCoresCountsOnceOrInItsStead) {
    const std::string twin =
        "31,AivKernel,hcom_allReduce_,AI_VECTOR_CORE,1736000000000011.001\t,9.000,N/A,N/A,N/A,N/A,N/A\n";
    const std::string table = fmt::format("{}{}{}{}", kTaskHeader, kCallRows, twin, kLaterRows);
    TraceJson timeline = ascendTimeline();
    timeline.raw(
        R"({"ph":"X","pid":1,"tid":31,"name":"AivKernel","ts":"1736000000000011.001","dur":9,"args":{"Task Type":"KERNEL_AIVEC"}})");
    const auto both = scratchFolder() / "ASCEND_PROFILER_OUTPUT";
    writeFile(both / "trace_view.json", timeline.text());
    writeFile(both / "kernel_details.csv", table);
    for (const auto& trace : {loadText(table), timeline.load(), loadPath(both)}) {
        EXPECT_EQ(budgetOf(*trace), taskBudget());
        EXPECT_EQ(timesOf(analyze(*trace, "ops"), "category", "self_ps")["all-reduce"], 9);
        EXPECT_EQ(selfTimesOf(*trace)["hcom_allReduce"], 9);
    }
    EXPECT_EQ(budgetOf(*loadText(std::string(kTaskHeader) + twin)), (Times{{"communication", 9}}));
}

TEST(Ascend, TheExpertsExchangeIsCommunicationAndAFusedMatmulIsNot) {
    const auto trace =
        loadText(std::string(kTaskHeader) +
                 "2,a,MoeDistributeDispatchV2,MIX_AIV,101,7,,,,,\n2,b,AllGatherMatmul,MIX_AIC,108,3,,,,,\n");
    EXPECT_EQ(textIn(cellOf(analyze(*trace, "ops"), "a", "category")), "all-to-all");
    EXPECT_EQ(budgetOf(*trace)["compute"], 3);
}

TEST(Ascend, WaitingIsTheElapsedTimeLessTheTransitTime) {
    const auto folder = ascendFolder(scratchFolder());
    writeFile(folder / "ASCEND_PROFILER_OUTPUT/communication.json",
              R"json({"step": {"collective": {"hcom_allReduce__586_0_1@1": {"Communication Time Info": {
                  "Start Timestamp(us)": 1736000000000011.0, "Elapse Time(ms)": 0.009, "Transit Time(ms)": 0.002,
                  "Wait Time(ms)": 0.001, "Idle Time(ms)": 0.006}}}}})json");
    const Table collectives = analyze(*loadPath(folder), "collectives");
    EXPECT_EQ(numberOf(collectives, "hcom_allReduce", "waiting_ps"), 7e6);
    EXPECT_EQ(numberOf(collectives, "hcom_allReduce", "transfer_ps"), 2e6);
}

TEST(Ascend, CountersGiveTheComputePeakButNoBandwidth) {
    const auto trace = loadText(
        "Op Name,OP Type,Task Type,Task Start Time(us),Task "
        "Duration(us),aic_total_cycles,cube_utilization(%)\nmm,MatMulV2,AI_CORE,10.5,100,1800000,50\n");
    const Table roofline = analyze(*trace, "roofline");
    EXPECT_NEAR(numberIn(roofline.figure("peak_flops_per_s")).value(), 20 * 1.8e9 * 8192, 1e3);
    EXPECT_FALSE(isKnown(roofline.figure("peak_hbm_bytes_per_s")));
}

}  // namespace ridgeline::test
