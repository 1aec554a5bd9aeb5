#pragma once

#include "model/base/Note.h"
#include "model/base/Task.h"
#include "model/platform/File.h"

namespace ridgeline::xspace {

/// The plane whose events stand for the time of damaged records.
inline constexpr std::string_view kLostPlane = "Lost records";

/// One XSpace from a Riegeli file, each of whose records is one with its own ids. Throws FileError if it has
/// none.
File joinRecords(const File& riegeli, const Task& task, std::vector<Note>& notes);

}  // namespace ridgeline::xspace
