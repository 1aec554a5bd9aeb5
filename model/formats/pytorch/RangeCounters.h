#pragma once

#include "model/formats/pytorch/Calls.h"
#include "model/ingest/HostBuilder.h"

namespace ridgeline::pytorch {

inline constexpr std::string_view kCountedRange = "cuda_profiler_range";

/// CUPTI's range profiler gives each kernel's counters, with a made-up time. They become the device's totals.
void addCountedKernels(const HostBuilder& import, const json::TraceFile& file, Calls& calls, Device& device);

}  // namespace ridgeline::pytorch
