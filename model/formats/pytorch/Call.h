#pragma once

#include <cstdint>

namespace ridgeline::pytorch {

/// What an event on a host thread is.
enum class Call : std::uint8_t {
    Other,
    Operator,    ///< "aten::mm"
    Backward,    ///< a node of the autograd graph
    Module,      ///< "nn.Module: Linear_0"
    Annotation,  ///< a record_function
    Unlabelled,  ///< an annotation or an operator's helper, in a file that does not tell them apart
    Python,
    Step,
    Marker,      ///< what a server or the compiler puts around work; no scope
    Layer,       ///< one of Transformer Engine, which launches its matmuls itself
    Collective,  ///< "nccl:all_reduce"
    Runtime,     ///< "cudaLaunchKernel"
};

}  // namespace ridgeline::pytorch
