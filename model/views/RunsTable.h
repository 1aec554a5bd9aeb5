#pragma once

#include "model/compare/Trend.h"
#include "model/table/Table.h"

namespace ridgeline {

/// A row's subject has its place in `runs` as its id.
Table runsTable(std::span<const RunFigures> runs);

}  // namespace ridgeline
