#pragma once

#include "model/import/json/TraceFile.h"

namespace ridgeline::json {

/// Whether XProf made the trace out of an XSpace.
bool isFromXProf(const TraceFile& trace);

/// Turns it back into one, in a private temporary file, so that both give the same numbers.
File toXSpace(const TraceFile& trace, const File& source, const Task& task, std::vector<Note>& notes);

}  // namespace ridgeline::json
