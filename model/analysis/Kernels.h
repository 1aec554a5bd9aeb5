#pragma once

#include "model/analysis/Analysis.h"

namespace ridgeline {

Table kernelsTable(const Query& query);

/// The kernels that an op launches anywhere in the capture.
std::vector<KernelId> kernelsOf(const Trace& trace, OpId op);

/// "memory-bound (memory latency, bank conflicts); …", "none", or empty where no rule could be evaluated.
std::string symptomsOf(const Kernel& kernel);

/// Those that ran in the windows, longest first.
std::vector<KernelId> kernelsByTime(const Query& query, OpId op, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
