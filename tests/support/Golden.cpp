#include "tests/support/Golden.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Jobs.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

/// Three steps of a forward and a backward matmul, a copy, an all-reduce and an update.
std::string pytorchRank(int rank, double matmulUs) {
    const std::string matmul =
        R"("Input Dims":[[1000,500],[500,1000]],"Input type":["c10::BFloat16","c10::BFloat16"])";
    const std::string shape = R"("grid":[8,2,1],"block":[128,1,1],"registers per thread":64)";
    TraceJson json;
    for (const int step : {0, 1, 2}) {
        const double at = 1000 + (200.0 * step);
        const std::string sequence = fmt::format(R"("Sequence number":{})", step);
        json.host("user_annotation", fmt::format("ProfilerStep#{}", 4 + step), at, 199)
            .host("python_function", "nn.Module: Net_0", at + 1, 20)
            .host("python_function", "model.py(12): forward", at + 2, 18)
            .host("cpu_op", "aten::mm", at + 4, 5, fmt::format("{},{}", sequence, matmul))
            .launch(at + 5, "nvjet_forward", at + 10, 10, 7, shape)
            .host("cpu_op", "aten::copy_", at + 12, 4,
                  R"("Input Dims":[[1000,1000],[1000,1000]],"Input type":["float","c10::BFloat16"])")
            .launch(at + 13, "direct_copy_kernel", at + 20, 9)
            .host("cpu_op", "autograd::engine::evaluate_function: MmBackward0", at + 30, 10, sequence, 2)
            .host("cpu_op", "aten::mm", at + 31, 5, matmul, 2)
            .launch(at + 32, "nvjet_backward", at + 40, matmulUs, 7, shape, 2)
            .launch(at + 50, "ncclDevKernel_AllReduce", at + 40 + matmulUs, 70 - matmulUs, 9,
                    R"("Collective name":"allreduce","In msg nelems":100000,"Group size":2,"dtype":"Float")")
            .host("user_annotation", "Optimizer.step#SGD.step", at + 120, 10)
            .host("cpu_op", "aten::add_", at + 121, 5)
            .launch(at + 122, "vectorized_elementwise_kernel", at + 130, 2)
            .host("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", at + 140,
                  55);
        for (const auto& [offset, bytes] : {std::pair(4, 4096), {100, -4096}})
            json.raw(fmt::format(
                R"({{"ph":"i","cat":"cpu_instant_event","name":"[memory]","pid":100,"tid":1,"ts":{},"args":{{"Device Type":1,)"
                R"("Device Id":0,"Addr":64,"Bytes":{},"Total Allocated":{},"Total Reserved":65536}}}})",
                at + offset, bytes, bytes > 0 ? 5120 : 1024));
    }
    return json.text(
        fmt::format(R"("deviceProperties":[{{"id":0,"name":"NVIDIA H100 80GB HBM3","numSms":132}}],)"
                    R"("distributedInfo":{{"rank":{},"world_size":2}},)",
                    rank));
}

std::string xprofJson() {
    TraceJson json;
    json.process(3, "/device:TPU:0").thread(3, 2, "XLA Modules").thread(3, 3, "XLA Ops");
    for (const double at : {0, 30, 60})
        json.span("", "jit_step(11)", 3, 2, at, 20)
            .span("", "fusion.1", 3, 3, at + 1, 10,
                  R"("hlo_category":"convolution fusion","model_flops":"5000000","bytes_accessed":"3072",)"
                  R"j("tf_op":"jit(step)/transpose(jvp(layer_1))/mlp/dot_general:","source":"m.py:7")j")
            .span("", "all-reduce.2", 3, 3, at + 12, 4, R"("hlo_category":"all-reduce")");
    return json.text();
}

void writeAscend(const std::filesystem::path& folder) {
    TraceJson json;
    json.process(1, "Ascend Hardware", "NPU 0")
        .process(2, "HCCL", "NPU 0")
        .thread(2, 0, "Group 0 Communication");
    json.span("", "aclnnMm_CastAiCore_Cast", 1, 2, 1001, 2, R"("Task Type":"AI_VECTOR_CORE")")
        .span("", "aclnnMm_MatMulCommon_MatMulV2", 1, 2, 1004, 10, R"("Task Type":"AI_CORE")")
        .span("", "hcom_allReduce__586_0_1", 2, 0, 1011, 9, R"("count":100,"data_type":"FP32")");
    writeFile(folder / "trace_view.json", json.text());
    writeFile(
        folder / "kernel_details.csv",
        "Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes,Input Data Types,"
        "Output Shapes,Output Data Types,aic_mac_ratio\n"
        "2,aclnnMm_CastAiCore_Cast,Cast,AI_VECTOR_CORE,1001,2,\"8,16\",FLOAT,\"8,16\",FLOAT16,0.0\n"
        "2,aclnnMm_MatMulCommon_MatMulV2,MatMulV2,AI_CORE,1004,10,\"8,16;32,16\",FLOAT16;FLOAT16,\"8,32\","
        "FLOAT16,0.25\n"
        "N/A,hcom_allReduce__586_0_1,hcom_allReduce_,HCCL,1011,9,N/A,N/A,N/A,N/A,N/A\n");
}

std::filesystem::path writeGoldenInputs() {
    const std::filesystem::path folder = std::filesystem::canonical(scratchFolder());
    trainingRun().save(folder / "tpu/plugins/profile/one/a.xplane.pb");
    trainingRun().save(folder / "tpu/plugins/profile/one/b.xplane.pb");
    const std::string space = trainingRun().space.SerializeAsString();
    writeFile(folder / "tpu-cut/a.xplane.pb", space.substr(0, space.size() * 3 / 4));
    for (const auto& [name, file] : {std::pair("cpu", "transformer"), {"cpu-wider", "transformer-wider-mlp"}})
        writeFile(folder / name / "plugins/profile" / name / "vm.xplane.pb.zst",
                  readFile(projectFile(fmt::format("resources/samples/{}.xplane.pb.zst", file))));
    writeFile(folder / "loops/vm.xplane.pb.zst",
              readFile(projectFile("tests/data/control-flow.xplane.pb.zst")));
    writeFile(folder / "xprof-json/a.trace.json", xprofJson());
    for (const int rank : {0, 1}) {
        const std::string name = fmt::format("rank{}.pt.trace.json", rank);
        writeFile(folder / "pytorch" / name, pytorchRank(rank, 20 + (25 * rank)));
        writeFile(folder / "pytorch-slower" / name, pytorchRank(rank, 60));
    }
    writeFile(folder / "pytorch-lost/a.pt.trace.json", EagerJob{.lost = {14, 15}}.json().text());
    writeFile(folder / "chrome/a.json", TraceJson().span("app", "work", 1, 1, 0, 10).text());
    writeAscend(folder / "ascend/ASCEND_PROFILER_OUTPUT");
    writeFile(
        folder / "ncu/report.csv",
        "ID,Kernel Name,Block Size,Grid Size,gpu__time_duration.sum,device__attribute_multiprocessor_count,"
        "sm__warps_active.avg.pct_of_peak_sustained_active,sm__throughput.avg.pct_of_peak_sustained_elapsed\n"
        ",,,,us,,%,%\n"
        "0,\"sgemm(int, int)\",\"(32, 1, 1)\",\"(8, 2, 1)\",30,108,40,12\n"
        "1,softmax,\"(256, 1, 1)\",\"(4096, 1, 1)\",7,108,85,70\n");
    // Runs are listed by their dates, which must not depend on when the clock ticked.
    const auto now = std::filesystem::file_time_type::clock::now();
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
        std::filesystem::last_write_time(entry.path(), now);
    return folder;
}

}  // namespace

const std::filesystem::path& goldenInputs() {
    static const std::filesystem::path kFolder = writeGoldenInputs();
    return kFolder;
}

void expectGolden(const std::string& name, const std::string& text) {
    std::string portable = text;
    const std::string folder = goldenInputs().string();
    for (std::size_t at = portable.find(folder); at != std::string::npos; at = portable.find(folder, at))
        portable.replace(at, folder.size(), ".");
    expectFile(projectFile("tests/golden/" + name + ".txt"), portable);
}

void expectFile(const std::filesystem::path& file, const std::string& text) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it
    if (std::getenv("RIDGELINE_UPDATE_GOLDENS") != nullptr) writeFile(file, text);
    const Finished diff = runShell(fmt::format("diff -u '{}' '{}'", file.string(),
                                               writeFile(scratchFolder() / file.filename(), text).string()));
    EXPECT_EQ(diff.status, 0) << diff.output << diff.errors;
}

}  // namespace ridgeline::test
