// Writes captures of a chosen shape and size for the benchmark. See docs/performance.md.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "KinetoWriter.h"
#include "SpaceWriter.h"
#include "proto/hlo.pb.h"

namespace ridgeline::generator {
namespace {

constexpr std::int64_t kProgramId = 7;
constexpr std::int64_t kSlot = 10'000'000;  ///< each op has 10 µs, and uses a part of them
constexpr std::string_view kProgramName = "jit_step(7)";

/// A training step: a forward and a backward pass over layers of 40 ops.
struct Model {
    std::int64_t ops = 0;
    std::int64_t seed = 0;  ///< makes the ops' times differ from another device's

    std::int64_t stepTime() const { return (ops + (ops / 20)) * kSlot; }
    std::int64_t start(std::int64_t step, std::int64_t op) const {
        return (step * stepTime()) + ((op + 10) * kSlot);
    }
    std::int64_t duration(std::int64_t step, std::int64_t op) const {
        const std::uint64_t noise =
            static_cast<std::uint64_t>(seed * (op + 1) * (step + 7)) * 0x9e3779b97f4a7c15;
        return (kSlot / 100 * (20 + (op * 37 % 75))) + ((step * 7919 + op) % 1000 * 100) +
               static_cast<std::int64_t>(noise >> 47U);
    }
    static bool communicates(std::int64_t op) { return op % 40 == 39; }
    static std::string name(std::int64_t op) {
        return fmt::format("{}.{}", communicates(op) ? "all-reduce" : "fusion", op);
    }
    std::string nameStack(std::int64_t op) const {
        constexpr std::array kBlocks{"attention/qkv", "attention/out", "mlp/up", "mlp/down"};
        const bool forward = op < ops / 2;
        const std::string layer = fmt::format("jvp(layer_{})", (forward ? op : ops - 1 - op) / 40);
        return fmt::format("jit(step)/{}/{}/mul", forward ? layer : "transpose(" + layer + ")",
                           kBlocks.at(op / 10 % 4));
    }
};

void writeProgram(SpaceWriter& out, const Model& model) {
    constexpr int kBf16 = 16;
    wire::Program program;
    wire::Module& module = *program.mutable_module();
    module.set_name("jit_step");
    module.set_entry_computation_id(1);
    wire::Computation& entry = *module.add_computations();
    entry.set_id(1);
    entry.set_root_id(model.ops);
    for (std::int64_t op = 0; op < model.ops; ++op) {
        wire::Instruction& instruction = *entry.add_instructions();
        instruction.set_id(op + 1);
        instruction.set_name(Model::name(op));
        instruction.set_opcode(Model::communicates(op) ? "all-reduce" : "multiply");
        instruction.mutable_origin()->set_op_name(model.nameStack(op));
        instruction.mutable_shape()->set_element_type(kBf16);
        instruction.mutable_shape()->add_dimensions(1024);
        instruction.mutable_shape()->add_dimensions(512);
        if (op > 0) instruction.add_operand_ids(op);
    }
    out.plane("/host:metadata");
    out.metadata(kProgramName, {{out.statNamed("Hlo Proto"), Blob{program.SerializeAsString()}}});
}

void writeTpu(SpaceWriter& out, int ordinal, const Model& model, std::int64_t steps) {
    out.plane(fmt::format("/device:TPU:{}", ordinal));
    out.planeStat({out.statNamed("device_type_string"), "TPU v6 Lite"});
    for (std::int64_t op = 0; op < model.ops; ++op) {
        const std::string shape = fmt::format("bf16[{},512]{{1,0:T(8,128)(2,1)}}", 128 * (1 + (op % 16)));
        out.metadata(
            fmt::format("%{0} = {1} fusion({1} %fusion.{2}), kind=kLoop", Model::name(op), shape, op - 1),
            {{out.statNamed("hlo_category"),
              TextRef{out.statNamed(Model::communicates(op) ? "all-reduce" : "loop fusion")}},
             {out.statNamed("program_id"), kProgramId},
             {out.statNamed("tf_op"), model.nameStack(op) + ":"},
             {out.statNamed("source"), fmt::format("/src/model.py:{}", 100 + (op % 40))},
             {out.statNamed("shape_with_layout"), shape},
             {out.statNamed("flops"), 1'000'000 * (1 + (op % 400))},
             {out.statNamed("bytes_accessed"), 100'000 * (1 + (op % 16))}},
            Model::name(op));
    }
    out.line("Steps");
    for (std::int64_t step = 0; step < steps; ++step)
        out.event(out.metadata(std::to_string(step)), step * model.stepTime(), model.stepTime());
    out.line("XLA Modules");
    const std::uint64_t program = out.metadata(kProgramName);
    for (std::int64_t step = 0; step < steps; ++step)
        out.event(program, model.start(step, 0), model.ops * kSlot);
    out.line("XLA Ops");
    const std::uint64_t offset = out.statNamed("device_offset_ps");
    const std::uint64_t length = out.statNamed("device_duration_ps");
    const std::uint64_t clock = out.statNamed("Time Scale Multiplier");
    for (std::int64_t step = 0; step < steps; ++step) {
        for (std::int64_t op = 0; op < model.ops; ++op) {
            const std::int64_t start = model.start(step, op);
            const std::int64_t duration = model.duration(step, op);
            out.event(op + 1, start, duration, {{offset, start}, {length, duration}, {clock, 1.0}});
        }
    }
}

void writeGpu(SpaceWriter& out, const Model& model, std::int64_t steps) {
    constexpr std::int64_t kStreams = 8;
    out.plane("/device:GPU:0");
    out.planeStat({out.statNamed("gpu_device_name"), "NVIDIA H100 80GB HBM3"});
    std::vector<std::array<TextRef, 2>> texts;
    for (std::int64_t op = 0; op < model.ops; ++op) {
        out.metadata(fmt::format("loop_multiply_fusion_{}", op));
        texts.push_back({{{out.statNamed(Model::name(op))}, {out.statNamed(model.nameStack(op))}}});
    }
    const std::array ids{out.statNamed("correlation_id"),
                         out.statNamed("scope_range_id"),
                         out.statNamed("kernel_details"),
                         out.statNamed("hlo_op"),
                         out.statNamed("hlo_module"),
                         out.statNamed("program_id"),
                         out.statNamed("name")};
    const TextRef details{
        out.statNamed("regs:32 static_shared:0 dynamic_shared:0 grid:512,1,1 block:128,1,1")};
    const TextRef module{out.statNamed("jit_step")};
    for (std::int64_t stream = 0; stream < kStreams; ++stream) {
        out.line(fmt::format("Stream #{}(Compute)", stream));
        for (std::int64_t step = 0; step < steps; ++step) {
            for (std::int64_t op = stream; op < model.ops; op += kStreams) {
                const std::int64_t launch = (step * model.ops) + op;
                out.event(op + 1, model.start(step, op), model.duration(step, op),
                          {{ids[0], launch},
                           {ids[1], launch},
                           {ids[2], details},
                           {ids[3], texts[op][0]},
                           {ids[4], module},
                           {ids[5], kProgramId},
                           {ids[6], texts[op][1]}});
            }
        }
    }
}

void writeLaunches(SpaceWriter& out, const Model& model, std::int64_t steps) {
    out.plane("/host:CPU");
    out.line("python");
    const std::uint64_t marker = out.metadata("train");
    const std::uint64_t launch = out.metadata("cuLaunchKernel");
    const std::uint64_t correlation = out.statNamed("correlation_id");
    const std::uint64_t device = out.statNamed("device_id");
    for (std::int64_t step = 0; step < steps; ++step) {
        out.event(marker, step * model.stepTime(), model.stepTime() - kSlot,
                  {{out.statNamed("step_num"), step}, {out.statNamed("_r"), std::int64_t{1}}});
        for (std::int64_t op = 0; op < model.ops; ++op) {
            out.event(launch, model.start(step, op - 5), kSlot / 2,
                      {{correlation, (step * model.ops) + op}, {device, std::int64_t{0}}});
        }
    }
}

/// Each thread descends 30 calls and returns, over and over. A call is written when it ends.
void writeThreads(SpaceWriter& out, std::int64_t threads, std::int64_t events, std::int64_t span) {
    constexpr std::int64_t kDepth = 30;
    constexpr std::int64_t kFunctions = 600;
    out.plane("/host:CPU");
    for (std::int64_t function = 0; function < kFunctions; ++function)
        out.metadata(fmt::format("$module_{}.py:{} function_{}", function / 20, function, function));
    const std::int64_t stacks = std::max<std::int64_t>(1, events / threads / kDepth);
    const std::int64_t period = span / stacks;
    const std::int64_t margin = period / (3 * kDepth);
    for (std::int64_t thread = 0; thread < threads; ++thread) {
        out.line(fmt::format("worker/{}", thread));
        for (std::int64_t stack = 0; stack < stacks; ++stack) {
            for (std::int64_t depth = kDepth; depth > 0; --depth) {
                out.event(1 + ((stack + thread) * kDepth + depth) % kFunctions,
                          (stack * period) + (depth * margin), period - (2 * depth * margin));
            }
        }
    }
}

void writeShape(SpaceWriter& out, const std::string& shape, std::int64_t events, int seed) {
    const Model model{shape == "ops" ? 200'000 : (shape == "rows" ? 1'000'000 : 2000)};
    const std::int64_t steps = std::max<std::int64_t>(1, events / model.ops);
    if (shape == "gpu") {
        writeGpu(out, model, (steps + 1) / 2);
        writeLaunches(out, model, (steps + 1) / 2);
    } else if (shape == "host") {
        writeTpu(out, 0, model, 20);
        writeThreads(out, 300, events, 20 * model.stepTime());
    } else if (shape == "pod") {
        for (int ordinal = 0; ordinal < 4; ++ordinal)
            writeTpu(out, ordinal, {model.ops, seed == 0 ? 0 : (4 * seed) + ordinal}, (steps + 4) / 5);
        writeThreads(out, 40, events / 5, (steps + 4) / 5 * model.stepTime());
    } else {
        writeTpu(out, 0, model, steps);
    }
    writeProgram(out, model);
}

int run(int argc, char** argv) {
    CLI::App app("Writes a made-up capture into FOLDER, a file for each host.");
    std::string shape;
    std::int64_t events = 0;
    std::filesystem::path folder;
    app.add_option("SHAPE", shape)
        ->required()
        ->check(CLI::IsMember({"tpu", "gpu", "host", "ops", "pod", "rows", "kineto"}));
    app.add_option("EVENTS", events, "About how many, over all hosts")
        ->required()
        ->check(CLI::PositiveNumber);
    app.add_option("FOLDER", folder)->required();
    std::optional<int> given;
    app.add_option("--hosts", given, "For pod: so many, each with times of its own");
    CLI11_PARSE(app, argc, argv);
    std::filesystem::create_directories(folder);
    if (shape == "kineto") {
        writeKineto(folder / "rank0.pt.trace.json", events);
        return 0;
    }
    const int hosts = shape == "pod" ? given.value_or(64) : 1;
    for (int host = 0; host < hosts; ++host) {
        const std::string name = fmt::format("host-{}", host);
        SpaceWriter out(folder / (name + ".xplane.pb"));
        writeShape(out, shape, events / hosts, given ? host + 1 : 0);
        out.plane("Task Environment");
        out.planeStat({out.statNamed("profile_start_time"), std::int64_t{1'700'000'000'000'000'000}});
        out.finish(name);
    }
    return 0;
}

}  // namespace
}  // namespace ridgeline::generator

int main(int argc, char** argv) try {
    return ridgeline::generator::run(argc, argv);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
