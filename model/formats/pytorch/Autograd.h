#pragma once

#include <absl/container/flat_hash_set.h>

#include "model/formats/pytorch/Call.h"
#include "model/ingest/json/TraceFile.h"

namespace ridgeline::pytorch {

/// An operator with a sequence number.
struct NumberedOperator {
    std::uint64_t sequence = 0;
    std::uint32_t process = 0;
    json::Place place;
    bool isForward = false;
};

/// How a trace's backward nodes relate to the forward pass.
class Autograd {
public:
    Autograd(const json::TraceFile& file, const IdVector<TypeId, Call>& roles);

    /// The operator that a node differentiates.
    std::optional<json::Place> forwardOf(json::Place node) const;
    /// For autograd's own thread, the one that called backward().
    std::optional<std::uint32_t> callerOf(std::uint32_t thread) const { return callers_[thread]; }
    /// Whether the node computes a forward pass. Under create_graph all seem to, and then none counts.
    bool recordsGraph(json::Place node) const { return hasPlainNodes_ && recordingNodes_.contains(node); }
    bool hasSequenceNumbers() const { return !numbered_.empty(); }

private:
    const json::TraceFile& file_;
    std::vector<std::optional<std::uint32_t>> callers_;
    absl::flat_hash_set<json::Place> recordingNodes_;  ///< in which operators that compute have a number
    bool hasPlainNodes_ = false;                       ///< in which an operator has none
    BulkVector<json::Arrow> flows_;                    ///< from forward operators, by the node
    BulkVector<NumberedOperator> numbered_;            ///< by process and number, the likeliest first
};

}  // namespace ridgeline::pytorch
