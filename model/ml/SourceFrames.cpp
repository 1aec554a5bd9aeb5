#include "model/ml/SourceFrames.h"

#include <re2/re2.h>

#include <algorithm>

namespace ridgeline {

bool isFrameworkFrame(std::string_view frame) {
    // A user's own folder may be called jax or torch, so a framework goes by where it is installed, or by its
    // own subfolders. PyTorch's profiler takes the first off.
    static const RE2 kFramework(
        R"(^<|(^|-packages/)(torch|torch_npu|torch_xla|torchax|triton|jax|jaxlib|flax|haiku|equinox|optax|keras|tensorflow|transformer_engine|einops)/)"
        R"(|/(torch/(nn|_\w+|autograd|utils|optim|distributed|cuda|amp|functional)\b|jax/_src/|flax/(linen|nnx|core)/|tensorflow/python/))"
        R"(|\\torch\\|^torch\\|torchinductor_|[a-z2-7]{40}\.py|\b(vllm/compilation|aiter)/|\b(contextlib|torch_guard)\.py| in __torch_(function|dispatch)__)");
    return RE2::PartialMatch({frame.data(), frame.size()}, kFramework);
}

std::span<const std::string_view> usersFrames(std::span<const std::string_view> stack) {
    const auto own = std::ranges::find_if_not(stack, isFrameworkFrame);
    return own == stack.end() ? stack : stack.subspan(own - stack.begin());
}

}  // namespace ridgeline
