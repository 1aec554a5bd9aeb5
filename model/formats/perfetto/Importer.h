#pragma once

#include "model/ingest/Importer.h"

namespace ridgeline::perfetto {

/// Perfetto's protobuf traces of track events.
const Importer& importer();

}  // namespace ridgeline::perfetto
