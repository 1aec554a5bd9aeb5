#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>

#include "model/formats/pytorch/Calls.h"

namespace ridgeline::pytorch {

/// Finds the host's call behind an event of a device.
class LaunchIndex {
public:
    LaunchIndex(const json::TraceFile& file, const Calls& calls, const Task& task);

    bool empty() const { return launches_.empty(); }
    /// The runtime's call with the event's correlation id. `hint` is where the caller's last one was found.
    std::optional<json::Place> callOf(json::Place event, std::size_t& hint) const;
    /// That call, or else the start of a flow, or the operator with the work's id.
    std::optional<json::Place> launchOf(json::Place work, std::size_t& hint) const;

private:
    /// An id is unique only within its file.
    using Correlation = std::pair<std::uint64_t, std::uint64_t>;
    struct Launch {
        std::uint64_t file = 0;
        std::uint64_t id = 0;
        json::Place call;

        Correlation correlation() const { return {file, id}; }
        auto operator<=>(const Launch&) const = default;
    };

    Correlation correlationAt(json::Place place) const;
    void indexOperators() const;

    const json::TraceFile& file_;
    const Calls& calls_;
    BulkVector<Launch> launches_;  ///< sorted
    mutable std::once_flag indexesOperators_;
    mutable absl::flat_hash_map<std::uint64_t, json::Place> operators_;
};

}  // namespace ridgeline::pytorch
