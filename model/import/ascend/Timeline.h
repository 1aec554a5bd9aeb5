#pragma once

#include "model/import/ascend/TaskOps.h"

namespace ridgeline::ascend {

bool isAscendTimeline(const json::TraceFile& file);

/// The other files only describe the timeline's tasks further. Returns the rows that lie beyond its last
/// task, as they do where it was cut.
std::vector<TaskRow> importTimeline(const HostImport& import, json::TraceFile& file, const Tasks& tasks,
                                    std::span<const Collective> collectives, TaskOps& ops);

}  // namespace ridgeline::ascend
