#pragma once

#include "model/formats/xspace/DecodedLine.h"
#include "model/formats/xspace/GraphNodes.h"
#include "model/store/Trace.h"

namespace ridgeline::xspace {

/// The types of kernels in CUDA graphs, with the nodes of those that library calls launched.
using GraphKernels = absl::flat_hash_map<TypeId, std::optional<GraphNodes::Node>>;

/// Gives the kernels that continue a run variants of their own. A run ends when another op or another
/// instance of the op starts. Where the file does not number instances, or the kernel is in a CUDA graph and
/// so has the whole graph's number, it ends when the run's first kernel comes again. A library call may
/// launch that twice, so its kernels go by their nodes.
void joinKernelsIntoExecutions(Trace& trace, DecodedLine& line, VariantTypes& types,
                               const GraphKernels& inGraph);

}  // namespace ridgeline::xspace
