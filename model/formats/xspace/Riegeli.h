#pragma once

#include <functional>

#include "model/base/Task.h"
#include "model/platform/File.h"

namespace ridgeline::xspace {

/// Visits the records of a Riegeli file in order, and calls `lose` for each stretch that is damaged or cut
/// off. Throws FileError for transposed chunks.
void forEachRecord(const File& file, const Task& task, const std::function<void(std::string_view)>& visit,
                   const std::function<void(Extent)>& lose);

}  // namespace ridgeline::xspace
