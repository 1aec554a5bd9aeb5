#pragma once

#include "model/ingest/Importer.h"

namespace ridgeline::snapshot {

/// PyTorch's memory snapshots.
const Importer& importer();

}  // namespace ridgeline::snapshot
