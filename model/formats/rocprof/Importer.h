#pragma once

#include "model/ingest/Importer.h"

namespace ridgeline::rocprof {

/// rocprofv3's JSON, rocpd databases and CSV files.
const Importer& importer();

}  // namespace ridgeline::rocprof
