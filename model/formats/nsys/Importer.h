#pragma once

#include "model/ingest/Importer.h"

namespace ridgeline::nsys {

/// Nsight Systems' SQLite export and, through its tool, its reports.
const Importer& importer();

}  // namespace ridgeline::nsys
