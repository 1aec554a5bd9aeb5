#pragma once

#include "model/ingest/json/TraceFile.h"

// NVTX and ROCTx ranges, in the terms of PyTorch's traces.
namespace ridgeline::pytorch {

/// The category of a user's range.
inline constexpr std::string_view kRangeCategory = "range";

struct Range {
    /// Takes apart what emit_nvtx() writes: "aten::mm, seq = 5, op_id = 9, sizes = [[2, 3], [3, 4]]".
    explicit Range(std::string_view text);

    std::string_view name;
    std::string_view category = kRangeCategory;
    std::optional<std::int64_t> sequence;
    std::string_view sizes;
};

/// The ranges that are steps: of those with a step's name, the kind that covers most time. An optimizer's
/// "step" covers too little of the time between its calls.
std::vector<TypeId> stepsAmongRanges(const json::TraceFile& file);

}  // namespace ridgeline::pytorch
