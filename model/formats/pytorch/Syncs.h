#pragma once

#include <functional>

#include "model/ingest/json/Lanes.h"

namespace ridgeline::pytorch {

/// The host's call that has the same correlation id as an event, if there is one.
using CallOf = std::function<std::optional<json::Place>(json::Place)>;

/// What the file's cuda_sync records say of one GPU, which ran the launches' work.
json::Syncs syncsOn(const json::TraceFile& file, std::int64_t ordinal, const json::Launches& launches,
                    const CallOf& callOf);

}  // namespace ridgeline::pytorch
