#pragma once

#include <array>

#include "app/mcp/Parameters.h"
#include "model/views/View.h"

// The command line's flags as named arguments, for MCP's tools and Python's methods.
namespace ridgeline::mcp {

/// The selection, hardware and costs.
Parameters queryParameters();

Parameters optionParameters(const View& view);
ViewOptions optionsIn(const View& view, const Arguments& arguments);
/// Sets the workload and the mesh, as far as the arguments give them.
void readJobFacts(const Arguments& arguments, Assumptions& assumptions);

Parameters comparisonParameters();
/// Of the two runs, under the arguments' selection. Throws UsageError.
Table comparisonIn(const Arguments& arguments, Query a, Query b, const std::array<std::string, 2>& names);

}  // namespace ridgeline::mcp
