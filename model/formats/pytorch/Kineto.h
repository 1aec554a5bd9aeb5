#pragma once

#include <span>

#include "model/ingest/HostBuilder.h"
#include "model/ingest/json/TraceFile.h"

namespace ridgeline::pytorch {

/// Imports a trace of PyTorch's profiler. One with neither kernels nor operators becomes plain threads.
void importKineto(const HostBuilder& import, json::TraceFile& file, std::span<const File> companions);

}  // namespace ridgeline::pytorch
