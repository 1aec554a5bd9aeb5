#pragma once

#include "model/compare/Changes.h"
#include "model/table/Table.h"

namespace ridgeline {

/// The columns and rows of a comparison by cause, axis, transfer, region, SparseCore op or counter. They are
/// parts of the step, and do not add up to its change. Where a run lacks the events, there are no rows.
Table comparedParts(const Comparison& comparison, CompareBy by);

inline bool needsEvents(CompareBy by) {
    return by == CompareBy::Allocation || by > CompareBy::Axis;
}

}  // namespace ridgeline
