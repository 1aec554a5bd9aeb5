#pragma once

#include "model/formats/summary/Container.h"
#include "model/ingest/Importer.h"

namespace ridgeline::summary {

/// Ridgeline's own summaries of hosts.
const Importer& importer();

/// Fills an empty trace. Throws FileError.
void importHosts(std::vector<StoredHost> hosts, Trace& trace, const Task& task);

}  // namespace ridgeline::summary
