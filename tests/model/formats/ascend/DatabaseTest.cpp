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

}  // namespace
}  // namespace ridgeline::test
