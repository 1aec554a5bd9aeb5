#include <gmock/gmock.h>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Sqlite.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

TEST(AscendDatabase, OpsAreTheDescribedTasksAndCollectivesWithTheirCallsAndTheVendorsTimes) {
    const std::filesystem::path folder =
        scratchFolder() / "node_1_20250101120000_ascend_pt/ASCEND_PROFILER_OUTPUT";
    const std::filesystem::path path = writeDatabase(folder / "ascend_pytorch_profiler_0.db", R"(
        CREATE TABLE STRING_IDS (id, value);
        INSERT INTO STRING_IDS VALUES (1, 'MatMul1'), (2, 'MatMulV2'), (3, 'AI_CORE'), (4, '"2,3;3,4"'), (5, 'FLOAT16;FLOAT16'), (6, '"2,4"'), (7, 'FLOAT16'),
            (8, 'hcom_allReduce__1_0_1'), (9, 'aten::mm'), (10, 'ProfilerStep#4'), (11, 'aic_mac_ratio');
        CREATE TABLE TASK (startNs, endNs, deviceId, streamId, globalTaskId, taskType, connectionId);
        INSERT INTO TASK VALUES (1700000000000020000, 1700000000000060000, 3, 2, 1, 3, 70), (1700000000000050000, 1700000000000150000, 3, 4, 2, 3, 71);
        CREATE TABLE COMPUTE_TASK_INFO (globalTaskId, name, opType, taskType, inputShapes, inputDataTypes, outputShapes, outputDataTypes, blockNum);
        INSERT INTO COMPUTE_TASK_INFO VALUES (1, 1, 2, 3, 4, 5, 6, 7, 8);
        CREATE TABLE TASK_PMU_INFO (globalTaskId, name, value); INSERT INTO TASK_PMU_INFO VALUES (1, 11, 0.25);
        CREATE TABLE ENUM_HCCL_DATA_TYPE (id, name); INSERT INTO ENUM_HCCL_DATA_TYPE VALUES (4, 'FP32');
        CREATE TABLE COMMUNICATION_OP (startNs, endNs, opName, count, dataType, connectionId);
        INSERT INTO COMMUNICATION_OP VALUES (1700000000000050000, 1700000000000150000, 8, 256, 4, 71);
        CREATE TABLE CONNECTION_IDS (id, connectionId); INSERT INTO CONNECTION_IDS VALUES (5, 70);
        CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid, name, connectionId);
        INSERT INTO PYTORCH_API VALUES ('1700000000000000000', '1700000000000200000', 1, 10, NULL), ('1700000000000001000', '1700000000000009000', 1, 9, 5);)");
    writeDatabase(
        folder / "analysis.db",
        R"(CREATE TABLE StepTraceTime (step); CREATE TABLE CommAnalyzerTime (hccl_op_name, start_timestamp, elapse_time, transit_time, wait_time);
        INSERT INTO CommAnalyzerTime VALUES ('hcom_allReduce__1_0_1', 1700000000000050, 0.1, 0.03, 0.07);)");
    for (const std::filesystem::path& opened : {path, folder.parent_path()}) {
        const auto trace = loadPath(opened);
        EXPECT_EQ(budgetOf(*trace, {.devices = {"NPU:3"}, .steps = {4}})["compute"], 40);
        EXPECT_EQ(budgetOf(*trace)["communication"], 90);
        const Table ops = analyze(*trace, "ops");
        EXPECT_EQ(numberOf(ops, "MatMul1", "flops"), 2 * 2 * 3 * 4);
        EXPECT_EQ(textIn(cellOf(ops, "MatMul1", "scope")), "aten::mm");
        EXPECT_EQ(numberOf(analyze(*trace, "kernels"), "MatMul1", "mac_pct"), 25);
        const Table collectives = analyze(*trace, "collectives");
        EXPECT_EQ(numberIn(collectives.cell(0, "payload_bytes")), 1024);
        EXPECT_EQ(collectives.cell(0, "waiting_ps"), Cell(70 * kUs));
    }
}

TEST(AscendDatabase, ACopyBelongsToTheOperatorThatCalledOrQueuedIt) {
    const auto trace = loadPath(writeDatabase(scratchFolder() / "ascend_pytorch_profiler_0.db", R"(
        CREATE TABLE STRING_IDS (id, value);
        INSERT INTO STRING_IDS VALUES (1, 'MEMCPY_ASYNC'), (2, 'aclrtMemcpyAsync'), (3, 'aten::to'), (4, 'aten::dropout'), (5, 'Enqueue@x'), (6, 'Dequeue@x');
        CREATE TABLE ENUM_API_TYPE (id, name); INSERT INTO ENUM_API_TYPE VALUES (1, 'op'), (2, 'queue');
        CREATE TABLE COMPUTE_TASK_INFO (globalTaskId);
        CREATE TABLE TASK (startNs, endNs, deviceId, streamId, globalTaskId, taskType, connectionId);
        INSERT INTO TASK VALUES (20000, 27000, 0, 2, 1, 1, 70), (80000, 83000, 0, 2, 2, 1, 71);
        CREATE TABLE CANN_API (startNs, endNs, globalTid, name, connectionId);
        INSERT INTO CANN_API VALUES (12000, 13000, 1, 2, 70), (62000, 63000, 2, 2, 71);
        CREATE TABLE CONNECTION_IDS (id, connectionId); INSERT INTO CONNECTION_IDS VALUES (5, 9), (6, 9);
        CREATE TABLE PYTORCH_API (startNs, endNs, globalTid, name, type, connectionId);
        INSERT INTO PYTORCH_API VALUES (10000, 15000, 1, 3, 1, NULL), (40000, 50000, 1, 4, 1, NULL), (42000, 43000, 1, 5, 2, 5), (60000, 65000, 2, 6, 2, 6);)"));
    const Table scopes = analyze(*trace, "ops", {}, {.groupBy = Grouping::Scope});
    EXPECT_EQ(numberOf(scopes, "aten::to", "self_ps"), 7 * kUs);
    EXPECT_EQ(numberOf(scopes, "aten::dropout", "self_ps"), 3 * kUs);
}

TEST(AscendDatabase, OfRanksThatAllWaitNoneIsBlamed) {
    const std::filesystem::path run = scratchFolder();
    for (const int rank : {0, 1}) {
        const std::filesystem::path folder =
            run / fmt::format("rank{}_ascend_pt/ASCEND_PROFILER_OUTPUT", rank);
        writeDatabase(folder / fmt::format("ascend_pytorch_profiler_{}.db", rank),
                      fmt::format(R"(
            CREATE TABLE STRING_IDS (id, value); INSERT INTO STRING_IDS VALUES (8, 'hcom_allReduce__1_0_1');
            CREATE TABLE TASK (startNs); CREATE TABLE COMPUTE_TASK_INFO (globalTaskId);
            CREATE TABLE COMMUNICATION_OP (startNs, endNs, opName, deviceId);
            INSERT INTO COMMUNICATION_OP VALUES (17000000000000{}000, 1700000000000150000, 8, {});)",
                                  50 + (5 * rank), rank));
        writeDatabase(folder / "analysis.db",
                      fmt::format(R"(CREATE TABLE StepTraceTime (step);
            CREATE TABLE CommAnalyzerTime (hccl_op_name, start_timestamp, elapse_time, transit_time, wait_time);
            INSERT INTO CommAnalyzerTime VALUES ('hcom_allReduce__1_0_1', 17000000000000{}, {}, 0.01, {});)",
                                  50 + (5 * rank), 0.1 - (0.005 * rank), 0.09 - (0.005 * rank)));
    }
    const Table late = analyze(*loadPath(run), "stragglers");
    EXPECT_EQ(late.rows.size(), 2U);
    EXPECT_EQ(late.figure("waiting_ps"), Cell((90 + 85) * kUs));
    EXPECT_FALSE(isKnown(late.figure("straggler")));
}

}  // namespace
}  // namespace ridgeline::test
