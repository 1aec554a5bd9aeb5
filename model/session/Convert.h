#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// Writes the selection's events as a Perfetto trace, with each device's steps, scopes and critical path as
/// tracks. Returns the bytes written. Throws FileError and UsageError.
std::uint64_t saveForPerfetto(const Query& query, const std::filesystem::path& path);

}  // namespace ridgeline
