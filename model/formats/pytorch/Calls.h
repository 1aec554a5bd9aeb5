#pragma once

#include "model/formats/pytorch/Autograd.h"
#include "model/store/Trace.h"

namespace ridgeline::pytorch {

/// 32 for "capture_32_FULL", which a server puts around the capture of one batch size's graphs.
std::optional<std::int64_t> capturedBatchIn(std::string_view annotation);

/// The calls that were open at an event, outermost first, as variants.
struct CallPath {
    std::vector<TypeId> own;
    std::vector<TypeId> forward;  ///< in the backward pass, those of the operator being differentiated
    std::vector<TypeId>
        around;  ///< on autograd's thread, the annotations open on the one that called backward()
    std::optional<json::Place> innermostOperator;
    std::optional<json::Place> innermostFunction;  ///< a layer, or a backward node
    bool hasSequence = false;
    bool recordsGraph = false;  ///< it computes a forward pass within the backward one

    /// Equal for paths that mean the same.
    void appendKey(std::vector<TypeId>& key) const;
    std::vector<TypeId> key() const;
};

/// Where in the model a path lies.
struct Origin {
    std::string scope;
    std::string nameStack;
    std::string source;
    std::string sourceStack;
    std::optional<Phase> phase;

    /// An op whose views point into this.
    Op opNamed(std::string_view name) const;
};

/// What PyTorch's events on the host say about the work that they launch.
class Calls {
public:
    explicit Calls(const json::TraceFile& file);

    Call roleOf(TypeId variant) const { return roles_[variant]; }
    void findPath(json::Place place, CallPath& path) const;

    /// Paths must come in the order of time.
    Origin originOf(const CallPath& path);

    /// "0, 4" from the annotations of a pipeline's schedule.
    std::string pipelineStages() const;

    static std::optional<Activity> activityOf(const json::Variant& variant);

private:
    void findAround(json::Place place, CallPath& path) const;
    /// Recomputed modules lack the calls around them, which the forward pass had.
    std::vector<std::string_view> scopeOf(std::span<const TypeId> calls);
    bool recomputes(std::span<const TypeId> calls, const CallPath& path) const;
    void setSource(std::span<const TypeId> calls, Origin& origin) const;

    const json::TraceFile& file_;
    IdVector<TypeId, Call> roles_;
    bool hasBackward_ = false;
    Autograd autograd_;
    absl::flat_hash_map<std::string_view, std::vector<std::string_view>> aroundModule_;
};

}  // namespace ridgeline::pytorch
