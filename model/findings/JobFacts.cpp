#include "model/findings/JobFacts.h"

#include "model/base/Text.h"
#include "model/metrics/Selection.h"

namespace ridgeline::findings {
namespace {

/// Those that only the names of a host's events show.
constexpr auto kOfEvents = std::to_array<std::pair<std::string_view, bool JobFacts::*>>(
    {{"pytorch", &JobFacts::isPyTorch},
     {"jax", &JobFacts::isJax},
     {"tensorflow", &JobFacts::isTensorFlow},
     {"trains", &JobFacts::trains},
     {"serves", &JobFacts::serves},
     {"layouts", &JobFacts::changesConvolutionLayouts},
     {"graphs", &JobFacts::replaysGraphs},
     {"compiled", &JobFacts::usesTorchCompile},
     {"unfused_optimizer", &JobFacts::hasUnfusedOptimizer},
     {"loader", &JobFacts::hasDataLoader},
     {"loader_workers", &JobFacts::hasLoaderWorkers},
     {"pageable", &JobFacts::copiesFromPageableMemory},
     {"ddp", &JobFacts::usesDdp},
     {"fsdp", &JobFacts::usesFsdp},
     {"stacks", &JobFacts::hasPythonStacks}});

void readOps(const Trace& trace, JobFacts& job) {
    std::set<std::string_view> programs;
    for (const Op& op : trace.ops) {
        if (programs.size() < 3) programs.insert(op.module);
        job.isXla |= !op.hloText.empty() || (!op.module.empty() && !op.payload);
        job.isJax |= op.nameStack.starts_with("jit(") || op.module.starts_with("jit_");
        job.trains |= op.phase == Phase::Backward;
        // A TPU runs its matmuls as convolutions.
        job.hasConvolutions |=
            op.operation == Operation::Convolution &&
            (!job.onTpu || containsIgnoringCase(op.nameStack, "conv") || contains(op.hloText, "size=3x3"));
    }
    programs.erase("");
    job.runsSeveralPrograms = programs.size() > 1;
}

void readEvents(const Trace& trace, JobFacts& job) {
    bool hasOptimizer = false;
    bool hasFusedOptimizer = false;
    for (const EventType& type : trace.types) {
        const std::string_view name = type.name;
        if (type.op && !type.kernel && job.isXla) continue;
        job.isPyTorch |= name.starts_with("aten::") && !job.isXla;
        job.isJax |= name.starts_with("PjitFunction(");
        job.isTensorFlow |= name.starts_with("ExecutorState::") || name.starts_with("EagerExecute");
        job.trains |= name.starts_with("Optimizer.step#");
        hasOptimizer |=
            isWordIn(name, "Optimizer.step#Adam.step Optimizer.step#AdamW.step Optimizer.step#SGD.step");
        hasFusedOptimizer |= name.starts_with("aten::_fused_");
        job.replaysGraphs |= containsAny(name, {"GraphLaunch", "aclmdlRIExecute"});
        job.usesTorchCompile |=
            containsAny(name, {"CompiledFxGraph", "Torch-Compiled", "CompiledFunction"}) ||
            name.starts_with("triton_poi_");
        job.changesConvolutionLayouts |= containsAny(name, {"nchwToNhwc", "nhwcToNchw", "batched_transpose"});
        job.hasDataLoader |= name.starts_with("enumerate(DataLoader)");
        job.hasLoaderWorkers |= name.starts_with("enumerate(DataLoader)#_Multi");
        job.copiesFromPageableMemory |= name.starts_with("Memcpy HtoD (Pageable");
        job.usesDdp |= name.starts_with("DistributedDataParallel");
        job.usesFsdp |= name.starts_with("FSDP::") || name.starts_with("FullyShardedDataParallel");
        job.hasPythonStacks |= contains(name, ".py(") || (name.starts_with('$') && contains(name, ".py:"));
        job.serves |= name.starts_with("vllm/") || name.starts_with("sglang/");
    }

    job.hasUnfusedOptimizer = hasOptimizer && !hasFusedOptimizer;
}

}  // namespace

JobFacts::JobFacts(const Trace& trace, const Device* device)
    : serves(!stagesIn(trace).empty()), replaysGraphs(hasNote(trace.notes, "graphs_disabled")) {
    if (device == nullptr) return;
    onTpu = device->is(DeviceKind::Tpu);
    onGpu = device->is(DeviceKind::Gpu);
    onNpu = device->is(DeviceKind::Npu);
    onCpu = device->is(DeviceKind::Cpu);
    readOps(trace, *this);
    readEvents(trace, *this);
    for (const auto& [name, fact] : kOfEvents)
        this->*fact |= trace.summaries && trace.summaries->facts.contains(name);
}

std::vector<std::string_view> JobFacts::ofEvents() const {
    std::vector<std::string_view> names;
    for (const auto& [name, fact] : kOfEvents) {
        if (this->*fact) names.push_back(name);
    }
    return names;
}

Message advise(std::initializer_list<Tip> tips) {
    std::vector<Message> sentences;
    for (const Tip& tip : tips) {
        if (tip.holds) sentences.emplace_back(tip.text);
    }
    return joined(sentences, " ");
}

}  // namespace ridgeline::findings
