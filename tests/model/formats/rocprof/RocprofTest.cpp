#include <gmock/gmock.h>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Sqlite.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

// Each form has the same run: in the range "mlp", a launch of 40 µs on the machine's third agent, and then a
// copy of 10 µs.

constexpr std::string_view kRocprofJson = R"({"rocprofiler-sdk-tool": [{"metadata": {"pid": 9},
 "agents": [{"id": {"handle": 1}, "type": 1}, {"id": {"handle": 77}, "type": 2, "logical_node_type_id": 0, "product_name": "AMD Instinct MI300X"}],
 "counters": [{"id": {"handle": 4}, "name": "FETCH_SIZE"}, {"id": {"handle": 5}, "name": "WRITE_SIZE"}],
 "strings": {"marker_api": [{"key": 1, "value": "mlp"}], "buffer_records": [{"kind": "HIP_RUNTIME_API", "operations": ["hipLaunchKernel"]},
   {"kind": "MARKER_CORE_RANGE_API", "operations": ["roctxThreadRangeA"]}, {"kind": "MEMORY_COPY", "operations": ["MEMORY_COPY_DEVICE_TO_HOST"]}]},
 "kernel_symbols": [{"kernel_id": 3, "formatted_kernel_name": "sgemm"}], "callback_records": {"counter_collection": [COUNTERS]},
 "buffer_records": {"kernel_dispatch": [{"correlation_id": {"internal": 2}, "start_timestamp": 9000000020000, "end_timestamp": 9000000060000,
   "dispatch_info": {"dispatch_id": 1, "agent_id": {"handle": 77}, "queue_id": {"handle": 1}, "kernel_id": 3,
     "grid_size": {"x": 1024, "y": 1, "z": 1}, "workgroup_size": {"x": 256, "y": 1, "z": 1}}}],
  "hip_api": [{"kind": 0, "operation": 0, "thread_id": 9, "correlation_id": {"internal": 2}, "start_timestamp": 9000000002000, "end_timestamp": 9000000003000}],
  "marker_api": [{"kind": 1, "operation": 0, "thread_id": 9, "correlation_id": {"internal": 1}, "start_timestamp": 9000000001000, "end_timestamp": 9000000009000}],
  "memory_copy": [{"kind": 2, "operation": 0, "src_agent_id": {"handle": 77}, "dst_agent_id": {"handle": 1}, "bytes": 64,
     "start_timestamp": 9000000070000, "end_timestamp": 9000000080000}]}}]})";

std::string rocprofJson(std::string_view counters = {}) {
    std::string text(kRocprofJson);
    return text.replace(text.find("COUNTERS"), 8, counters);
}

std::filesystem::path writeRocpd(const std::filesystem::path& folder) {
    return writeDatabase(folder / "9_results.db", R"(
        CREATE TABLE `rocpd_info_process_u` (id, pid); INSERT INTO rocpd_info_process_u VALUES (1, 9);
        CREATE TABLE rocpd_string_u (id, string);
        INSERT INTO rocpd_string_u VALUES (1, 'HIP_RUNTIME_API_EXT'), (2, 'MARKER_CORE_RANGE_API'), (3, 'hipLaunchKernel'), (4, 'MEMORY_COPY_DEVICE_TO_HOST');
        CREATE TABLE rocpd_info_thread_u (id, tid); INSERT INTO rocpd_info_thread_u VALUES (1, 9);
        CREATE TABLE rocpd_info_agent_u (id, type, type_index, product_name); INSERT INTO rocpd_info_agent_u VALUES (1, 'CPU', 0, ''), (2, 'GPU', 0, 'AMD Instinct MI300X');
        CREATE TABLE rocpd_info_kernel_symbol_u (id, display_name); INSERT INTO rocpd_info_kernel_symbol_u VALUES (3, 'sgemm');
        CREATE TABLE rocpd_event_u (id, stack_id, correlation_id, category_id, extdata);
        INSERT INTO rocpd_event_u VALUES (1, 1, 0, 2, '{"message": "mlp"}'), (2, 2, 0, 1, '{}'), (3, 2, 0, 0, '{}');
        CREATE TABLE rocpd_region_u (start, end, event_id, name_id, tid);
        INSERT INTO rocpd_region_u VALUES (9000000001000, 9000000009000, 1, 0, 1), (9000000002000, 9000000003000, 2, 3, 1);
        CREATE TABLE rocpd_kernel_dispatch_u (start, end, event_id, kernel_id, agent_id, queue_id, grid_size_x, grid_size_y, grid_size_z, workgroup_size_x, workgroup_size_y, workgroup_size_z);
        INSERT INTO rocpd_kernel_dispatch_u VALUES (9000000020000, 9000000060000, 3, 3, 2, 1, 1024, 1, 1, 256, 1, 1);
        CREATE TABLE rocpd_memory_copy_u (start, end, src_agent_id, dst_agent_id, size, name_id);
        INSERT INTO rocpd_memory_copy_u VALUES (9000000070000, 9000000080000, 2, 1, 64, 4);)");
}

std::filesystem::path writeRocprofCsv(const std::filesystem::path& folder) {
    const std::string calls =
        "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n";
    writeFile(
        folder / "9_agent_info.csv",
        "Node_Id,Logical_Node_Id,Agent_Type,Product_Name\n0,0,CPU,\n1,1,CPU,\n2,2,GPU,AMD Instinct MI300X\n");
    writeFile(folder / "9_hip_api_trace.csv",
              calls + "HIP_RUNTIME_API,hipLaunchKernel,9,9,2,9000000002000,9000000003000\n");
    writeFile(folder / "9_marker_api_trace.csv",
              calls + "MARKER_CORE_API,mlp,9,9,1,9000000001000,9000000009000\n");
    writeFile(
        folder / "9_memory_copy_trace.csv",
        "Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n"
        "MEMORY_COPY,MEMORY_COPY_DEVICE_TO_HOST,Agent 2,Agent 0,3,9000000070000,9000000080000\n");
    return writeFile(
        folder / "9_kernel_trace.csv",
        "Kind,Agent_Id,Queue_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,"
        "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
        "KERNEL_DISPATCH,Agent 2,1,sgemm,2,9000000020000,9000000060000,256,1,1,1024,1,1\n");
}

TEST(Rocprof, EachFormGivesTheSameRunAndAFolderOfAllGivesItOnce) {
    const std::filesystem::path folder = scratchFolder();
    for (const std::filesystem::path& path : {writeFile(folder / "9_results.json", rocprofJson()),
                                              writeRocpd(folder), writeRocprofCsv(folder), folder}) {
        SCOPED_TRACE(path.string());
        const auto trace = loadPath(path);
        EXPECT_EQ(selfTimesOf(*trace), (Times{{"sgemm", 40}, {"Memcpy DtoH", 10}}));
        EXPECT_EQ(textIn(cellOf(analyze(*trace, "ops"), "sgemm", "scope")), "mlp");
        EXPECT_EQ(textIn(analyze(*trace, "kernels").cell(0, "grid")), "4,1,1");
        ASSERT_EQ(trace->devices.size(), 1U);
        EXPECT_EQ(trace->devices.begin()->name, "GPU:0");
        EXPECT_EQ(trace->devices.begin()->peaks.id, "mi300x");
        EXPECT_EQ(budgetOf(*trace)["idle"], 10);
    }
}

TEST(Rocprof, CountersAddUpOverTheirInstancesAndLeaveNoIdleTime) {
    const auto trace = loadPath(writeFile(
        scratchFolder() / "r.json", rocprofJson(R"({"dispatch_data": {"dispatch_info": {"dispatch_id": 1}},
        "records": [{"counter_id": {"handle": 4}, "value": 1.5}, {"counter_id": {"handle": 4}, "value": 2.5}, {"counter_id": {"handle": 5}, "value": 1}]})")));
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "sgemm", "bytes"), 5 * 1024);
    EXPECT_FALSE(isKnown(analyze(*trace, "overview").figure("busy_pct")));
    EXPECT_EQ(budgetOf(*trace)["idle"], 0);
}

TEST(Rocprof, GpusMayGoByTheirOwnNumbersAndAGroupOfCallsNamesItsKernel) {
    const std::filesystem::path folder = writeRocprofCsv(scratchFolder()).parent_path();
    const std::string kernels =
        "Kind,Agent_Id,Queue_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\n"
        "K,GPU 0,1,ncclDevKernel_Generic,2,9000000020000,9000000060000\nK,GPU "
        "1,1,sgemm,7,9000000020000,9000000030000\n";
    std::string wide = "\xff\xfe";  // as a spreadsheet's "Unicode text"
    for (const char letter : kernels) wide += {letter, '\0'};
    std::filesystem::remove(folder / "9_agent_info.csv");
    writeFile(folder / "9_kernel_trace.csv", wide);
    writeFile(folder / "9_rccl_api_trace.csv",
              "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n"
              "RCCL_API,ncclGroupEnd,9,9,13,9000000001900,9000000004000\nRCCL_API,ncclGroupStart,9,9,11,"
              "9000000001100,9000000001200\n"
              "RCCL_API,ncclAllGather,9,9,12,9000000001300,9000000001400\n");
    const auto trace = loadPath(folder);
    EXPECT_EQ(selfTimesOf(*trace, {.devices = {"GPU:1"}}), (Times{{"sgemm", 10}}));
    EXPECT_EQ(textIn(analyze(*trace, "collectives").cell(0, "collective")), "all-gather");
}

TEST(Rocprof, ACutFileGivesItsWholeRecords) {
    const std::string text = rocprofJson();
    const auto trace = loadPath(writeFile(scratchFolder() / "r.json", text.substr(0, text.size() - 30)));
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"sgemm", 40}}));
    EXPECT_THAT(codesOf(trace->notes), testing::Contains("truncated"));
}

}  // namespace
}  // namespace ridgeline::test
