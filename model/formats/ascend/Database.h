#pragma once

#include "model/ingest/HostFiles.h"

namespace ridgeline::ascend {

/// Replaces the host's databases with the timeline, task table and collectives' times that the profiler's
/// text output would have had. Throws FileError.
void exportDatabases(HostFiles& host, const Task& task);

}  // namespace ridgeline::ascend
