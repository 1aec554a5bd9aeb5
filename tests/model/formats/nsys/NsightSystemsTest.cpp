#include <gmock/gmock.h>

#include <set>

#include "model/base/Error.h"
#include "model/session/Runs.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Sqlite.h"
#include "tests/support/Tables.h"

namespace ridgeline::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// Times are in µs. Each process has one thread, and its GPU is its number less 100.
class NsysExport {
public:
    NsysExport& range(int process, const std::string& text, int start, int end,
                      const std::string& more = "59, 0, NULL") {
        return add(fmt::format("INSERT INTO NVTX_EVENTS VALUES ({}000, {}000, {}, '{}', {});", start, end,
                               threadOf(process), text, more));
    }

    NsysExport& launch(int process, int correlation, int at, int name = 1) {
        return add(fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES ({}000, {}500, {}, {}, {});",
                               at, at, threadOf(process), correlation, name));
    }

    NsysExport& kernel(int process, int correlation, int name, int start, int length, int stream = 7) {
        return add(fmt::format(
            "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES ({}000, {}000, {}, {}, {}, {}, {}, 4, 1, 1);",
            start, start + length, threadOf(process) - 1, process - 100, stream, correlation, name));
    }

    NsysExport& add(const std::string& statement) {
        sql_ += statement;
        return *this;
    }

    std::filesystem::path save(const std::filesystem::path& path = scratchFolder() / "run.sqlite") const {
        return writeDatabase(path, sql_ + "COMMIT;");
    }

    static std::int64_t threadOf(std::int64_t process) {
        return (std::int64_t{1} << 48) + (process << 24) + 1;
    }

private:
    std::string sql_ = R"(BEGIN; CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
        INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'sgemm'), (3, 'relu'), (4, 'ncclDevKernel_Generic'),
            (5, 'cudaGraphLaunch_v10000'), (6, 'cudaEventRecord');
        CREATE TABLE NVTX_EVENTS (start, end, globalTid, text, eventType, domainId, binaryData);
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, deviceId, streamId, correlationId, demangledName, gridX, gridY, gridZ);)";
};

/// Steps of 1 ms, in each of which an operator under "mlp" launches 300 µs of work.
NsysExport nsysTraining(int steps, const std::string& name = "iteration {}") {
    NsysExport run;
    for (int step = 0; step < steps; ++step) {
        const int at = 1000 * (step + 1);
        run.range(100, fmt::format(fmt::runtime(name), step + 40), at, at + 1000)
            .range(100, "mlp", at + 1, at + 50)
            .range(100, fmt::format("aten::mm, seq = {0}, op_id = {0}, sizes = [[2, 3], [3, 4]]", step),
                   at + 2, at + 20)
            .range(100, "step", at + 900, at + 910)
            .launch(100, step + 1, at + 5)
            .kernel(100, step + 1, 2, at + 10, 300);
    }
    return run;
}

std::string refusalOfExport(const std::filesystem::path& path) {
    try {
        loadPath(path);
    } catch (const FileError& error) {
        return error.what();
    }
    return "opened";
}

TEST(NsightSystems, RangesAreStepsScopesAndOperators) {
    const std::filesystem::path path = nsysTraining(3).save();
    const auto trace = loadPath(path);
    const Table ops = analyze(*trace, "ops");
    EXPECT_EQ(timesOf(ops, "name", "self_ps"), (Times{{"aten::mm", 900}}));
    EXPECT_EQ(textIn(ops.cell(0, "scope")), "mlp");
    EXPECT_EQ(numberOf(ops, "aten::mm", "flops"), 3 * 2 * 2 * 3 * 4);
    const Table steps = analyze(*trace, "steps");
    EXPECT_EQ(steps.cell(0, "step"), Cell(std::int64_t{40}));
    EXPECT_EQ(steps.cell(0, "duration_ps"), Cell(1000 * kUs));
    const Lane& stream = trace->lanes[trace->devices.begin()->opLanes.front()];
    EXPECT_EQ(argumentNamed(trace->details->arguments(stream, 0), "demangledName").text(), "sgemm");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1) << "no journal";
    EXPECT_EQ(loadPath(nsysTraining(3, "train_step").save())->devices.begin()->steps.size(), 3U);
    EXPECT_EQ(loadPath(nsysTraining(3, "work").save())->devices.begin()->stepOrigin, StepOrigin::Inferred)
        << "an optimizer's step is none";
}

TEST(NsightSystems, CorrelationIdsCountPerProcess) {
    NsysExport run;
    run.range(100, "aten::mm", 1, 9).launch(100, 1, 2).kernel(100, 1, 2, 10, 30);
    run.range(101, "aten::relu", 1, 9).launch(101, 1, 2).kernel(101, 1, 3, 10, 50);
    const auto trace = loadPath(run.save());
    EXPECT_EQ(selfTimesOf(*trace, {.hosts = {"pid101"}}), (Times{{"aten::relu", 50}}));
    EXPECT_EQ(selfTimesOf(*trace, {.hosts = {"pid100"}}), (Times{{"aten::mm", 30}}));
}

TEST(NsightSystems, AGroupOfNcclCallsGivesItsKernelASizeAndItsProcessARank) {
    NsysExport run;
    run.add(
        R"(CREATE TABLE NVTX_PAYLOAD_SCHEMAS (schemaId, payloadSize); INSERT INTO NVTX_PAYLOAD_SCHEMAS VALUES (1, 16), (2, 16);
        CREATE TABLE NVTX_PAYLOAD_SCHEMA_ENTRIES (schemaId, name, type, offset); INSERT INTO NVTX_PAYLOAD_SCHEMA_ENTRIES VALUES
        (1, 'NCCL communicator ID', 18, NULL), (1, 'No. of ranks', 5, 8), (1, 'Rank', 5, 12),
        (2, 'NCCL communicator ID', 18, NULL), (2, 'Message size [bytes]', 22, 8);)");
    const auto payload = [](int schema, const std::string& values) {
        return fmt::format(
            "59, 1, x'01000000000000000{}0000000000000010000000000000000000000000000000ab00000000000000{}'",
            schema, values);
    };
    for (const int process : {100, 101}) {
        run.range(process, "ncclCommInitRank", 1, 2,
                  payload(1, fmt::format("020000000{}000000", 101 - process)))
            .range(process, "ncclGroupStart", 10, 11, "59, 1, NULL")
            .range(process, "ncclReduceScatter", 12, 13, payload(2, "0001000000000000"))
            .range(process, "ncclReduceScatter", 14, 15, payload(2, "0002000000000000"))
            .range(process, "ncclGroupEnd", 16, 20, "59, 1, NULL")
            .launch(process, 1, 17)
            .kernel(process, 1, 4, process == 100 ? 30 : 60, process == 100 ? 70 : 40);
    }
    const auto trace = loadPath(run.save());
    const Table rows = analyze(*trace, "collectives");
    EXPECT_EQ(textIn(rows.cell(0, "collective")), "reduce-scatter");
    EXPECT_EQ(numberIn(rows.cell(0, "payload_bytes")), (256 + 512) * 2);
    EXPECT_EQ(numberIn(rows.cell(0, "group_size")), 2);
    EXPECT_EQ(textIn(analyze(*trace, "stragglers").cell(0, "host")), "rank0");
}

TEST(NsightSystems, AGraphIsOneOpOrItsKernelsAndMetricsAndDiagnosticsShow) {
    NsysExport run;
    run.launch(100, 1, 1, 5).launch(100, 2, 2, 5).kernel(100, 2, 2, 200, 10).kernel(100, 2, 3, 210, 20);
    run.add(fmt::format(
        R"(CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, globalPid, deviceId, streamId, correlationId, graphId);
        INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (10000, 110000, {}, 0, 7, 1, 3);
        CREATE TABLE TARGET_INFO_GPU (id, name); INSERT INTO TARGET_INFO_GPU VALUES (0, 'NVIDIA H100 80GB HBM3');
        CREATE TABLE TARGET_INFO_GPU_METRICS (typeId, metricId, metricName); INSERT INTO TARGET_INFO_GPU_METRICS VALUES (256, 9, 'SMs Active');
        CREATE TABLE GPU_METRICS (timestamp, typeId, metricId, value); INSERT INTO GPU_METRICS VALUES (20000, 256, 9, 88);
        CREATE TABLE DIAGNOSTIC_EVENT (severity, text); INSERT INTO DIAGNOSTIC_EVENT VALUES (2, 'Not all CUDA events might have been collected.');)",
        NsysExport::threadOf(100) - 1));
    const auto trace = loadPath(run.save());
    EXPECT_EQ(selfTimesOf(*trace), (Times{{"CUDA graph 3", 100}, {"sgemm", 10}, {"relu", 20}}));
    EXPECT_THAT(codesOf(trace->notes),
                testing::UnorderedElementsAre("whole_graphs", "profiler_warning", "unmatched_graphs"));
    EXPECT_EQ(trace->devices.begin()->peaks.id, "h100");
    const auto metrics = std::ranges::find(trace->groups, "GPU:0 metrics", &LaneGroup::name);
    ASSERT_NE(metrics, trace->groups.end());
    EXPECT_EQ(metrics->counters.at(0).valueAt(50 * kUs), 88);
}

TEST(NsightSystems, AStreamWaitsForTheEventThatAnotherRecorded) {
    NsysExport run;
    run.launch(101, 1, 1)
        .kernel(101, 1, 2, 10, 100)
        .launch(101, 2, 2, 6)
        .launch(101, 4, 4)
        .kernel(101, 4, 3, 111, 20, 8);
    run.add(fmt::format(
        R"(CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (globalPid, eventId, correlationId, streamId);
        INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES ({0}, 5, 2, 7);
        CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (start, end, globalPid, deviceId, streamId, correlationId, syncType, eventId);
        INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (3000, 3500, {0}, 0, 8, 3, 2, 5);)",
        NsysExport::threadOf(101) - 1));
    const auto trace = loadPath(run.save());
    const Edge wait = trace->devices.begin()->syncs.at(0);
    EXPECT_EQ(trace->typeOf(wait.from).name, "sgemm");
    EXPECT_EQ(trace->typeOf(wait.to).name, "relu");
    EXPECT_EQ(selfTimesOf(*trace).size(), 2U) << "a wait is no work";
}

TEST(NsightSystems, DamageCostsItsRowsAndNoGapIsIdleThen) {
    const std::filesystem::path path = nsysTraining(400).save();
    const std::string whole = readFile(path);
    std::string holed = whole;
    holed.replace(whole.size() / 2048 * 1024, 12288, 12288, '\0');
    for (const std::string& bytes : {whole.substr(0, whole.size() * 3 / 4), holed}) {
        const auto trace = loadPath(writeFile(path, bytes));
        EXPECT_THAT(codesOf(trace->notes), Contains("damaged"));
        const Table budget = analyze(*trace, "budget");
        EXPECT_EQ(numberOf(budget, "idle", "time_ps", "part"), 0);
        EXPECT_THAT(numberOf(budget, "compute", "time_ps", "part") / kUs,
                    testing::AllOf(testing::Gt(200 * 300), testing::Lt(400 * 300)));
    }
    EXPECT_THAT(refusalOfExport(writeFile(path, whole.substr(0, 60))),
                HasSubstr("list of tables is damaged"));
    EXPECT_THAT(refusalOfExport(writeDatabase(scratchFolder() / "a.db", "CREATE TABLE other (x);")),
                HasSubstr("not of Nsight Systems"));
}

TEST(NsightSystems, AnExportOpensCompressedArchivedAndFromStandardInput) {
    const std::filesystem::path folder = nsysTraining(2).save().parent_path();
    for (const char* command : {"gzip -k run.sqlite && $R run.sqlite.gz",
                                "tar czf a.tgz run.sqlite && $R a.tgz", "cat run.sqlite | $R -", "$R ."})
        EXPECT_THAT(
            runShell(fmt::format("cd {} && R='{} ops' && {}", folder.string(), RIDGELINE_CLI, command))
                .output,
            HasSubstr("600 µs"))
            << command;
}

TEST(NsightSystems, AReportIsExportedByItsToolInAPrivateFolderOrElseTheCommandIsGiven) {
    const std::filesystem::path tools = scratchFolder();
    const std::filesystem::path folder = scratchFolder();
    writeFile(folder / "my run.nsys-rep", "NVIDIA Tegra Profiler Report");
    writeFile(folder / "k.ncu-rep", std::string("NVR\0", 4));
    const auto open = [&](const char* name) {
        return runShell(fmt::format("cd {} && PATH={} {} ops '{}'", folder.string(), tools.string(),
                                    RIDGELINE_CLI, name));
    };
    const auto install = [&](const char* name, const std::string& script) {
        permissions(writeFile(tools / name, "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
    };
    EXPECT_THAT(
        open("my run.nsys-rep").errors,
        HasSubstr("nsys export --type sqlite --include-blobs=true -o 'my run.sqlite' 'my run.nsys-rep'"));
    EXPECT_THAT(open("k.ncu-rep").errors, HasSubstr("ncu --import k.ncu-rep --csv --page raw > k.csv"));
    install("nsys", "exit 3");
    EXPECT_THAT(open("my run.nsys-rep").errors, HasSubstr("exit status 3"));
    install("nsys",
            fmt::format(R"(echo noise; echo > "$7.log"; /bin/cp {} "$6")", nsysTraining(2).save().string()));
    install("ncu", R"(printf 'ID,Kernel Name,gpu__time_duration.sum\n,,usecond\n0,scan,25\n')");
    EXPECT_THAT(open("my run.nsys-rep").output, HasSubstr("600 µs"));
    EXPECT_THAT(open("k.ncu-rep").output, HasSubstr("25.0 µs"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2);
}

TEST(NsightSystems, ExportsAreOneRunOnlyIfTheyRanAtOneTime) {
    const std::filesystem::path folder = scratchFolder();
    for (const auto& [name, second] :
         {std::pair("rank0.sqlite", 100), {"rank1.sqlite", 101}, {"rank2.sqlite", 10}})
        nsysTraining(2)
            .add(fmt::format(
                R"(CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs); INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (1700000{:03}000000000);
            CREATE TABLE ANALYSIS_DETAILS (duration); INSERT INTO ANALYSIS_DETAILS VALUES (5000000000);)",
                second))
            .save(folder / name);
    writeFile(folder / "rank0.nsys-rep", "NVIDIA Tegra Profiler Report");
    std::multiset<std::size_t> sizes;
    for (const ridgeline::Run& run : findRuns(folder)) sizes.insert(run.files.size());
    EXPECT_EQ(sizes, (std::multiset<std::size_t>{1, 2}));
}

}  // namespace
}  // namespace ridgeline::test
