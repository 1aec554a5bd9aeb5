#pragma once

#include "model/store/Trace.h"

namespace ridgeline::findings {

/// What a job is, and what it does already. Advice is given only where these make it worth trying.
struct JobFacts {
    JobFacts(const Trace& trace, const Device* device);

    /// The names of those that a summary must keep.
    std::vector<std::string_view> ofEvents() const;

    bool onTpu = false;
    bool onGpu = false;
    bool onNpu = false;
    bool onCpu = false;
    bool isPyTorch = false;  ///< and not through XLA
    bool isXla = false;
    bool isJax = false;
    bool isTensorFlow = false;
    bool runsSeveralPrograms = false;
    bool trains = false;
    bool serves = false;  ///< an inference server chooses its batches
    bool hasConvolutions = false;
    bool changesConvolutionLayouts = false;
    bool replaysGraphs = false;  ///< or would, but for the profiler
    bool usesTorchCompile = false;
    bool hasUnfusedOptimizer = false;  ///< of a kind that has a fused version
    bool hasDataLoader = false;
    bool hasLoaderWorkers = false;
    bool copiesFromPageableMemory = false;
    bool usesDdp = false;
    bool usesFsdp = false;
    bool hasPythonStacks = false;
};

/// A sentence of advice, and whether its preconditions hold.
struct Tip {
    bool holds = false;
    const char* text = "";
};

/// Those that hold.
Message advise(std::initializer_list<Tip> tips);

}  // namespace ridgeline::findings
