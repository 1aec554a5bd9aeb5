#include "model/metrics/Needs.h"

#include "model/metrics/Counters.h"
#include "model/store/Barriers.h"
#include "model/store/Loops.h"
#include "model/store/Regions.h"
#include "model/store/Transfers.h"

namespace ridgeline {
namespace {

enum class Framework : std::uint8_t {
    Unknown,
    Jax,
    TensorFlow,
    PyTorch,
    PyTorchXla,
    Ascend,
    NsightCompute,
    Ranges
};

bool hasNpu(const Trace& trace) {
    return std::ranges::any_of(trace.devices,
                               [](const Device& device) { return device.is(DeviceKind::Npu); });
}

Framework frameworkOf(const Trace& trace) {
    if (!trace.rangeLibrary.empty()) return Framework::Ranges;
    const auto isStated = [&](std::string_view fact) {
        return trace.summaries && trace.summaries->facts.contains(fact);
    };
    const auto anyEvent = [&](std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(trace.types, [&](const EventType& type) {
            return std::ranges::any_of(starts,
                                       [&](std::string_view start) { return type.name.starts_with(start); });
        });
    };
    const auto anyOp = [&](const auto& holds) { return std::ranges::any_of(trace.ops, holds); };
    if (anyOp(
            [](const Op& op) { return op.nameStack.starts_with("jit(") || op.module.starts_with("jit_"); }) ||
        anyEvent({"PjitFunction("}) || isStated("jax"))
        return Framework::Jax;
    if (anyOp([](const Op& op) { return op.module.starts_with("SyncTensorsGraph"); }))
        return Framework::PyTorchXla;
    if (anyEvent({"ExecutorState::", "EagerExecute"}) || isStated("tensorflow")) return Framework::TensorFlow;
    if (anyEvent({"aten::", "ProfilerStep#", "PyTorch Profiler", "Iteration Start: PyTorch"}) ||
        isStated("pytorch"))
        return Framework::PyTorch;
    if (hasNpu(trace)) return Framework::Ascend;
    return !trace.hasTimeline() && !trace.summaries && !trace.kernels.empty() ? Framework::NsightCompute
                                                                              : Framework::Unknown;
}

const char* reasonFor(Need need) {
    switch (need) {
        case Need::Nothing: break;
        case Need::Ops: return lit("No op in this capture ran on a TPU, GPU, NPU or CPU.");
        case Need::Times: return lit("This file says how long its ops took, but not when they ran.");
        case Need::Steps: return lit("The capture has no step markers, and no program runs twice.");
        case Need::Scopes: return lit("These ops have few or no scope names, so their layers are unknown.");
        case Need::Sources: return lit("These ops have no source lines.");
        case Need::Costs: return lit("No op has FLOPs and bytes, and a roofline needs both.");
        case Need::Loops: return lit("No loop ran whole in this capture.");
        case Need::Kernels: return lit("This capture has no kernels: only those of GPUs and NPUs do.");
        case Need::Programs: return lit("The capture embeds no compiled program.");
        case Need::Buffers: return lit("The capture embeds no compiled program with its buffer assignment.");
        case Need::Allocations: return lit("The capture has no allocator events.");
        case Need::HostEvents: return lit("The capture has no host events.");
        case Need::OwnCode: return lit("No Python function in the selection is known to be your own.");
        case Need::Communication: return lit("No op in this capture communicates between devices.");
        case Need::Hosts: return lit("This run has one host.");
        case Need::Regions: return lit("No TPU kernel in this capture has named regions.");
        case Need::Counters: return lit("The capture has no counters of a device.");
        case Need::Slices: return lit("No collective in this capture runs between TPU slices.");
        case Need::SparseCores: return lit("No op in this capture ran on a TPU's SparseCore.");
        case Need::Ranks: return lit("No collective is in flight on two devices at once.");
    }
    return "";
}

struct Remedy {
    Need need;
    std::optional<Framework> framework;  ///< none for any other
    const char* text;
};

constexpr const char* kWithStack = lit("Give PyTorch's profiler with_stack=True.");
constexpr const char* kOnlyXla = lit("Only jobs that XLA compiles have one.");

/// The first that fits is given. Buffers go by Programs.
constexpr auto kRemedies = std::to_array<Remedy>({
    {Need::Ops,
     {},
     lit("Profile while the program runs, and wait for its results before stopping the profiler.")},
    {Need::Times, Framework::NsightCompute,
     lit("Nsight Compute measures each launch by itself. For that, capture with the framework's profiler.")},
    {Need::Times, {}, lit("Open the profiler's whole folder, or its trace.")},
    {Need::Steps, Framework::Ranges,
     lit("Capture several steps, each in an NVTX or ROCTx range named like \"step 3\".")},
    {Need::Scopes, Framework::Ranges,
     lit("Wrap the model's layers in NVTX or ROCTx ranges, as torch.cuda.nvtx.range does.")},
    {Need::Sources, Framework::Ranges, lit("PyTorch's own profiler records them, with with_stack=True.")},
    {Need::Costs, Framework::Ranges,
     lit("Nsight Compute or rocprofv3's counters measure them, and PyTorch's own profiler gives them with "
         "record_shapes=True.")},
    {Need::Allocations, Framework::Ranges, lit("For a PyTorch job, open a memory snapshot.")},
    {Need::HostEvents, Framework::Ranges,
     lit("Trace the runtime's calls too: nsys --trace cuda,nvtx, or rocprofv3 --runtime-trace.")},
    {Need::OwnCode, Framework::Ranges, lit("PyTorch's own profiler records them, with with_stack=True.")},
    {Need::Programs, Framework::Ranges, kOnlyXla},
    {Need::Allocations, Framework::Ascend, lit("Give PyTorch's profiler profile_memory=True.")},
    {Need::Allocations, Framework::NsightCompute, lit("For a PyTorch job, open a memory snapshot.")},
    {Need::Steps, Framework::Jax, lit("Capture several steps, each in a jax.profiler.StepTraceAnnotation.")},
    {Need::Steps, Framework::TensorFlow,
     lit("Capture several steps, each in a tf.profiler.experimental.Trace with a step_num.")},
    {Need::Steps, Framework::PyTorch,
     lit("Capture several steps, and call the profiler's step() after each.")},
    {Need::Steps, {}, lit("Capture several steps, and mark each for the profiler.")},
    {Need::Scopes, Framework::Jax,
     lit("Wrap the model's layers in jax.named_scope. Flax and Haiku modules name themselves.")},
    {Need::Scopes, Framework::TensorFlow,
     lit("Wrap the model's layers in tf.name_scope. Keras layers name themselves.")},
    {Need::Scopes, Framework::PyTorch,
     lit("Give PyTorch's profiler with_stack=True, or wrap the layers in record_function.")},
    {Need::Scopes, Framework::PyTorchXla,
     lit("Wrap the model's layers in xp.Trace, and set XLA_HLO_DEBUG=1.")},
    {Need::Scopes,
     {},
     lit("Name the layers with jax.named_scope or tf.name_scope, or profile PyTorch with with_stack=True.")},
    {Need::Sources, Framework::Jax,
     lit("JAX records them in its programs, which only the .xplane.pb file has.")},
    {Need::Sources, Framework::PyTorch, kWithStack},
    {Need::Sources, Framework::PyTorchXla, lit("Set XLA_HLO_DEBUG=1, and capture again.")},
    {Need::Sources, {}, lit("JAX's profiler records them, and PyTorch's does with with_stack=True.")},
    {Need::Costs, Framework::Jax,
     lit("Open the .xplane.pb file, and give each custom kernel a cost_estimate.")},
    {Need::Costs, Framework::TensorFlow,
     lit("Only ops that XLA compiles have them: use tf.function(jit_compile=True).")},
    {Need::Costs, Framework::PyTorch, lit("Give PyTorch's profiler record_shapes=True.")},
    {Need::Costs, Framework::Ascend, lit("Capture at profiler level 1, which records the ops' shapes.")},
    {Need::Costs, Framework::NsightCompute, lit("Run ncu with --set roofline.")},
    {Need::Costs,
     {},
     lit("They come from an XLA job's programs, or from recorded shapes (record_shapes=True).")},
    {Need::Loops, Framework::Jax,
     lit("A model that uses lax.scan over its layers has them here; unrolled layers are in the layer tree.")},
    {Need::Loops,
     {},
     lit("Only loops within a compiled program show here; a model's layers are in the layer tree.")},
    {Need::Kernels, {}, lit("Its work is in the list of ops.")},
    {Need::Programs, Framework::PyTorch, kOnlyXla},
    {Need::Programs, Framework::Ascend, kOnlyXla},
    {Need::Programs, Framework::NsightCompute, kOnlyXla},
    {Need::Programs,
     {},
     lit("XLA jobs embed theirs in the .xplane.pb, unless the profiler option enable_hlo_proto is off.")},
    {Need::Allocations, Framework::PyTorch, lit("Give PyTorch's profiler profile_memory=True.")},
    {Need::Allocations, Framework::Jax, lit("JAX records them on TPU and GPU, in the .xplane.pb file.")},
    {Need::Allocations, Framework::TensorFlow,
     lit("TensorFlow records them on TPU and GPU, in the .xplane.pb file.")},
    {Need::Allocations,
     {},
     lit("The profilers of JAX and TensorFlow record them, and PyTorch's does with profile_memory=True.")},
    {Need::HostEvents, Framework::PyTorch, lit("Add ProfilerActivity.CPU to the profiler's activities.")},
    {Need::HostEvents, Framework::Ascend, lit("Open the profiler's whole folder, or its trace.")},
    {Need::HostEvents, Framework::NsightCompute, lit("For the host, capture with the framework's profiler.")},
    {Need::HostEvents, {}, lit("Capture with a host_tracer_level of 2.")},
    {Need::OwnCode, Framework::PyTorch, kWithStack},
    {Need::OwnCode, Framework::Ascend, kWithStack},
    {Need::OwnCode, {}, lit("Capture with a python_tracer_level of 1.")},
    {Need::Regions, Framework::Jax,
     lit("Put jax.named_scope in a Pallas kernel, and --xla_xprof_enable_custom_call_tracing=true in "
         "LIBTPU_INIT_ARGS.")},
    {Need::Counters, Framework::Jax,
     lit("A TPU from v6e on records them with the profiler option tpu_perf_counters.")},
    {Need::Counters, Framework::Ranges, lit("Nsight Systems records them with --gpu-metrics-devices.")},
    {Need::Hosts, {}, lit("Capture all devices, and open all hosts' files together.")},
    {Need::Ranks, {}, lit("Capture all devices, and open all hosts' files together.")},
});

bool has(const Query& query, Need need) {
    const Trace& trace = query.trace;
    const auto anyOp = [&](const auto& holds) { return std::ranges::any_of(trace.ops, holds); };
    switch (need) {
        case Need::Nothing:
        case Need::OwnCode: break;
        case Need::Ops: return !trace.ops.empty();
        case Need::Times: return trace.hasTimeline() || trace.summaries;
        case Need::Steps:
            return std::ranges::any_of(trace.devices,
                                       [](const Device& device) { return !device.steps.empty(); });
        case Need::Scopes: return anyOp([](const Op& op) { return !op.scope.empty(); });
        case Need::Sources: return anyOp([](const Op& op) { return !op.source.empty(); });
        case Need::Costs:
            return anyOp([&](const Op& op) { return query.costOf(op).flops && query.costOf(op).bytes; });
        case Need::Loops:
            return std::ranges::any_of(query.derived<Loops>().all,
                                       [](const Loop& loop) { return loop.trips > 0; });
        case Need::Hosts: return trace.hosts.size() > 1;
        case Need::Regions: return !query.derived<Regions>().all.empty();
        case Need::Counters:
            return std::ranges::any_of(trace.groups,
                                       [&](const LaneGroup& group) { return hasCounters(trace, group); });
        case Need::Slices: return anyOp([](const Op& op) { return !op.rendezvous.empty(); });
        case Need::SparseCores:
            return std::ranges::any_of(trace.lanes, [](const Lane& lane) {
                return lane.role == LaneRole::Offloaded && !lane.events.empty();
            });
        case Need::Kernels: return !trace.kernels.empty();
        case Need::Programs:
        case Need::Buffers: return !trace.programs.empty();
        case Need::Allocations: return std::ranges::any_of(trace.types, &EventType::isOfAllocator);
        case Need::HostEvents: return trace.hasHostEvents();
        case Need::Communication: return anyOp([](const Op& op) { return op.kind == Kind::Communication; });
        case Need::Ranks:
            // Matching the collectives of thousands of hosts waits until they are asked for.
            if (!query.derived<Barriers>().meetings.empty()) return true;
            if (trace.summaries) return trace.devices.size() > 1 && has(query, Need::Communication);
            if (trace.devices.size() < 2 && trace.transitTimes.empty()) return false;
            return std::ranges::any_of(query.derived<Transfers>().devices, [](const DeviceTransfers& device) {
                return std::ranges::any_of(
                    device.flights, [](const Flight& flight) { return flight.lastArrival.has_value(); });
            });
    }
    return true;
}

}  // namespace

Message remedyFor(const Trace& trace, Need need) {
    // An NPU's costs come from its own profiler, whatever framework ran on it.
    const bool isOfNpuCosts = need == Need::Costs && hasNpu(trace);
    if (isOfNpuCosts &&
        std::ranges::any_of(trace.ops, [](const Op& op) { return op.cost.flops.has_value(); }))
        return lit("Ridgeline has no formula for those ops.");
    const Framework framework = isOfNpuCosts ? Framework::Ascend : frameworkOf(trace);
    const auto* remedy = std::ranges::find_if(kRemedies, [&](const Remedy& each) {
        return each.need == (need == Need::Buffers ? Need::Programs : need) &&
               each.framework.value_or(framework) == framework;
    });
    return remedy == kRemedies.end() ? Message() : remedy->text;
}

Message lackOf(const Trace& trace, Need need) {
    if (trace.summaries && need == Need::Times) return NeedsEvents().message;
    if (trace.ops.empty() && need != Need::Allocations &&
        std::ranges::none_of(trace.lanes, [](const Lane& lane) { return lane.role == LaneRole::Thread; }) &&
        std::ranges::any_of(trace.types, &EventType::isOfAllocator))
        return lit(
            "This file holds only memory: its allocations and their stacks. For times, capture with the "
            "profiler.");
    return joined({reasonFor(need), remedyFor(trace, need)}, " ");
}

Message whatIsLacking(const Query& query, Need need) {
    if (has(query, need)) return {};
    if (need == Need::Ranks && !has(query, Need::Communication)) need = Need::Communication;
    const bool isOfOps = need != Need::Times && need != Need::HostEvents && need != Need::Allocations;
    return lackOf(query.trace, isOfOps && !has(query, Need::Ops) ? Need::Ops : need);
}

}  // namespace ridgeline
