#pragma once

#include "model/compare/Trend.h"
#include "model/session/Load.h"

namespace ridgeline {

/// The runs at each path, a log root's oldest first, with names that tell them apart. Throws FileError.
std::vector<Run> seriesAt(const std::vector<std::filesystem::path>& paths, const Task& task);

/// Reads one run at a time. One that cannot be read has a failure, unless none can.
std::vector<RunFigures> figuresOf(const std::vector<Run>& runs, const LoadOptions& options,
                                  const Selection& selection, const Assumptions& assumptions,
                                  const Task& task);

}  // namespace ridgeline
