#pragma once

#include "model/views/CompareTables.h"
#include "model/views/Inspection.h"

namespace ridgeline {

/// All that the comparison knows of one of its rows. Empty for a subject that it has no row for.
Inspection inspectChange(const ComparisonTables& tables, const Subject& subject);

}  // namespace ridgeline
