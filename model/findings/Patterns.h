#pragma once

#include "model/metrics/Gaps.h"

// What the rules find only by going through events, and a summary therefore keeps.
namespace ridgeline::findings {

IdVector<OpId, double> timeInFusibleChains(const Query& query, std::span<const DeviceWindow> windows);
IdVector<OpId, double> timeInUnfusedAttention(const Query& query, std::span<const DeviceWindow> windows);
IdVector<OpId, double> timeLostToOverlap(const Query& query, std::span<const DeviceWindow> windows);

/// Whether the runtime allocates or loads for most of the gap.
bool isSetUp(const Query& query, const Gap& gap);

}  // namespace ridgeline::findings
