#pragma once

#include "model/ingest/TextDetails.h"
#include "model/ingest/json/TraceFile.h"

namespace ridgeline::nsys {

/// An export's events as PyTorch's profiler would have written them. Where several processes used a GPU, each
/// is a rank whose name begins with `prefix`.
json::TraceFile readExport(json::NumberedFile file, std::string_view prefix, const Task& task);

/// Gives the row at an event's location.
TextDetails::Reader rowReader(const File& file);

/// How many events it has at most, without reading them.
std::uint64_t eventsIn(const File& file);

}  // namespace ridgeline::nsys
