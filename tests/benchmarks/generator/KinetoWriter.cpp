#include "KinetoWriter.h"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace ridgeline::generator {
namespace {

constexpr std::int64_t kOpsInStep = 4000;
constexpr std::int64_t kOpsInLayer = 20;
constexpr std::int64_t kNanosAnOp = 30'000;
constexpr std::int64_t kEventsAnOp = 8;

class KinetoFile {
public:
    explicit KinetoFile(const std::filesystem::path& path) : out_(path, std::ios::binary) {
        out_.exceptions(std::ios::failbit | std::ios::badbit);
        out_
            << R"({"schemaVersion": 1, "deviceProperties": [{"id": 0, "name": "NVIDIA H100 80GB HBM3"}], "traceEvents": [)";
    }

    void span(std::string_view category, std::string_view name, int thread, std::int64_t start,
              std::int64_t length, std::string_view args) {
        out_ << fmt::format(
            "\n  {{\n    \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n    "
            "\"ts\": {}, \"dur\": {}.{:03},\n    \"args\": {{\n      {}\n    }}\n  }},",
            category, name, processOf(thread), thread, timeText(start), length / 1000, length % 1000, args);
    }

    void flow(char phase, std::int64_t id, int thread, std::int64_t time) {
        out_ << fmt::format(
            "\n  {{\n    \"ph\": \"{}\", \"id\": {}, \"pid\": {}, \"tid\": {}, \"ts\": {},\n    \"cat\": "
            "\"ac2g\", \"name\": \"ac2g\"{}\n  }},",
            phase, id, processOf(thread), thread, timeText(time), phase == 'f' ? R"(, "bp": "e")" : "");
    }

    void finish() {
        out_ << "\n  {}\n  ],\n  \"baseTimeNanoseconds\": 1751410836000000000\n}";
        out_.close();
    }

private:
    static int processOf(int thread) { return thread < 100 ? 0 : 4000; }
    static std::string timeText(std::int64_t nanos) {
        return fmt::format("{}.{:03}", 1'428'625'000'000 + (nanos / 1000), nanos % 1000);
    }

    std::ofstream out_;
};

void writeOp(KinetoFile& file, std::int64_t number) {
    constexpr std::array kOperators{"aten::mm", "aten::add", "aten::mul", "aten::silu"};
    constexpr std::array kKernels{
        "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64_warpgroupsize1x1x1_execute_segment_k_"
        "off_kernel__5x_cublas",
        "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>, "
        "std::array<char*, 3ul> >(int, at::native::CUDAFunctor_add<float>, std::array<char*, 3ul>)"};
    const std::int64_t op = number % kOpsInStep;
    const std::int64_t layer = op % (kOpsInStep / 2) / kOpsInLayer;
    const bool isBackward = op >= kOpsInStep / 2;
    const int thread = isBackward ? 4001 : 4000;
    const std::int64_t start = number * kNanosAnOp;
    const std::int64_t sequence = number - (isBackward ? kOpsInStep / 2 : 0);
    if (op == 0)
        file.span("user_annotation", fmt::format("ProfilerStep#{}", number / kOpsInStep), thread, start,
                  kOpsInStep * kNanosAnOp, R"("Ev Idx": 0)");
    if (!isBackward && op % kOpsInLayer == 0)
        file.span("python_function", fmt::format("nn.Module: Block_{}", layer), thread, start + 10,
                  (kOpsInLayer * kNanosAnOp) - 20, R"("Python module id": 1)");
    const std::string ids = fmt::format(
        R"("External id": {}, "Record function id": 0, "Sequence number": {}, "Fwd thread id": {})", number,
        sequence, isBackward ? 1 : 0);
    for (int depth = 1; depth <= 3; ++depth) {
        const std::string frame =
            isBackward
                ? std::string(depth == 1 ? "autograd::engine::evaluate_function: MmBackward0" : "MmBackward0")
                : fmt::format("model/layers.py({}): forward", (op % kOpsInLayer * 10) + depth);
        file.span(isBackward ? "cpu_op" : "python_function", frame, thread,
                  start + (100 * std::int64_t{depth}), 25'000 - (200 * depth),
                  isBackward ? ids
                             : fmt::format(R"("Python parent id": {}, "Python id": {}, "Ev Idx": {})", number,
                                           number + 1, number));
    }
    file.span(
        "cpu_op", kOperators.at(op % 4), thread, start + 1000, 20'000,
        ids +
            R"(, "Concrete Inputs": ["", ""], "Input type": ["c10::BFloat16", "c10::BFloat16"], "Input Strides": [[1024, 1], [1024, 1]], "Input Dims": [[1024, 1024], [1024, 1024]])");
    file.span("cuda_runtime", "cudaLaunchKernel", thread, start + 5000, 6000,
              fmt::format(R"("External id": {0}, "cbid": 211, "correlation": {0})", number));
    file.flow('s', number, thread, start + 5000);
    file.span(
        "kernel", kKernels.at(op % 4 == 0 ? 0 : 1), 7, start + 15'000, 5000 + (op * 37 % 20'000),
        fmt::format(
            R"("External id": {0}, "queued": 0, "device": 0, "context": 1, "stream": 7, "correlation": {0}, "registers per thread": 32, "shared memory": 0, "blocks per SM": 7.757576, "warps per SM": 31.030304, "grid": [1024, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %": 48)",
            number));
    file.flow('f', number, 7, start + 15'000);
}

}  // namespace

void writeKineto(const std::filesystem::path& path, std::int64_t events) {
    KinetoFile file(path);
    for (std::int64_t op = 0; op < events / kEventsAnOp; ++op) writeOp(file, op);
    file.finish();
}

}  // namespace ridgeline::generator
