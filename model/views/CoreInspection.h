#pragma once

#include "model/views/Inspection.h"

namespace ridgeline {

/// What the inspector says of a TPU op's regions, units, sync flags, SparseCore and transfer between slices.
/// Times are on the query's basis.
void addCoreSections(const Query& query, OpId id, std::vector<Inspection::Section>& sections);

}  // namespace ridgeline
