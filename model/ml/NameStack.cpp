#include "model/ml/NameStack.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <vector>

#include "model/base/Text.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

constexpr int kDeepestWrapping = 32;

bool isBranch(std::string_view segment) {
    return segment.starts_with("branch_") && segment.ends_with("_fun");
}

/// TensorFlow inlines a loop's or a branch's function under "body/_1", "then/_0".
bool isTensorFlowBody(std::string_view segment, std::string_view next) {
    return isWordIn(segment, "body cond then else") && next.size() > 1 && withoutTrailingDigits(next) == "_";
}

class Folder {
public:
    void fold(std::span<const std::string_view> segments, int depth) {
        for (std::size_t at = 0; at < segments.size(); ++at) {
            const std::string_view next = at + 1 < segments.size() ? segments[at + 1] : std::string_view();
            // "body" and "cond" are wrappers only in these pairs; alone they are the author's names.
            const bool opensFunction = at + 2 < segments.size() && isTensorFlowBody(next, segments[at + 2]);
            if ((segments[at] == "while" && isWordIn(next, "body cond body_pred") && !opensFunction) ||
                (segments[at] == "cond" && isBranch(next))) {
                ++at;
            } else if (isTensorFlowBody(segments[at], next)) {
                scope_.clear();  // the names inside start again from the root
                ++at;
            } else if (!foldWrapper(segments[at], depth) && !foldMarker(segments[at])) {
                scope_.push_back(segments[at]);
            }
        }
    }

    FoldedName finish() {
        // The backward function of a custom_vjp is "outer/transpose(outer)/jvp(inner)".
        if (transposedAt_) dropRepeat(0, *transposedAt_);
        return {fmt::format("{}", fmt::join(scope_, "/")), phase_};
    }

private:
    /// If the `length` parts from `first` come twice in a row, keeps one copy.
    bool dropRepeat(std::size_t first, std::size_t length) {
        if (first + (2 * length) > scope_.size()) return false;
        const auto begin = scope_.begin() + static_cast<std::ptrdiff_t>(first);
        const auto middle = begin + static_cast<std::ptrdiff_t>(length);
        if (!std::equal(begin, middle, middle)) return false;
        scope_.erase(begin, middle);
        transposedAt_.reset();
        return true;
    }

    /// Transposing a checkpoint repeats the names before it, back to the enclosing loop or jit.
    void dropCheckpointRepeat() {
        std::size_t length = scope_.size() / 2;
        while (length > 0 && !dropRepeat(scope_.size() - (2 * length), length)) --length;
    }

    void implies(Phase phase) { phase_ = std::max(phase_.value_or(phase), phase); }

    /// A transformation around a name: jvp(layer_1).
    bool foldWrapper(std::string_view segment, int depth) {
        const std::size_t open = segment.find('(');
        if (open == std::string_view::npos || !segment.ends_with(')') || depth == kDeepestWrapping)
            return false;
        const std::string_view wrapper = segment.substr(0, open);
        const std::string_view inner = segment.substr(open + 1, segment.size() - open - 2);
        if (isWordIn(wrapper, "jit pjit pmap xla_call")) {
            if (depth == 0 && !outermostJit_ && scope_.empty()) outermostJit_ = inner;
            if (inner == outermostJit_ || inner == "main") return true;
        } else if (wrapper == "jvp") {
            implies(Phase::Forward);
        } else if (wrapper == "transpose") {
            if (!inner.starts_with("jvp(")) transposedAt_ = scope_.size();
            implies(Phase::Backward);
        } else if (!isWordIn(wrapper, "vmap shard_map xmap remat checkpoint custom_jvp custom_vjp")) {
            return false;
        }
        fold(splitScope(inner), depth + 1);
        return true;
    }

    /// A part that the framework puts in by itself.
    bool foldMarker(std::string_view segment) {
        if (isWordIn(segment, "checkpoint remat remat2") && phase_ == Phase::Backward) dropCheckpointRepeat();
        if (segment == "rematted_computation") {
            implies(Phase::Remat);
            return true;
        }
        if (isWordIn(withoutTrailingDigits(segment), "gradient_tape gradient_tape_")) {
            implies(Phase::Backward);
            return true;
        }
        return isWordIn(
            segment,
            "while closed_call core_call checkpoint remat remat2 shard_map shmap_body custom_jvp_call "
            "custom_vjp_call custom_vjp_call_jaxpr custom_lin StatefulPartitionedCall PartitionedCall");
    }

    std::vector<std::string_view> scope_;
    std::optional<Phase> phase_;
    std::optional<std::string_view> outermostJit_;
    std::optional<std::size_t> transposedAt_;
};

/// TensorFlow 1 names a gradient "gradients/dense/MatMul_grad/MatMul". Returns it in TensorFlow 2's form.
void respellOldGradient(std::vector<std::string_view>& segments) {
    const auto gradients = std::ranges::find_if(segments, [](std::string_view segment) {
        return isWordIn(withoutTrailingDigits(segment), "gradients gradients_");
    });
    const auto forwardOp = std::find_if(gradients, segments.end(),
                                        [](std::string_view segment) { return segment.ends_with("_grad"); });
    if (forwardOp == segments.end()) return;
    *gradients = "gradient_tape";
    segments.erase(forwardOp, segments.end());
}

}  // namespace

FoldedName foldNameStack(std::string_view nameStack) {
    std::vector<std::string_view> segments = splitScope(nameStack.substr(0, nameStack.find(';')));
    // The last part is the primitive, unless the op stands for a whole transformed call.
    if (!segments.empty() && !segments.back().ends_with(')')) segments.pop_back();
    if (!contains(nameStack, "jit(")) respellOldGradient(segments);
    Folder folder;
    folder.fold(segments, 0);
    return folder.finish();
}

}  // namespace ridgeline
