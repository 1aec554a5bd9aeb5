#pragma once

#include "model/ingest/HostBuilder.h"
#include "model/ingest/LostLaunches.h"
#include "model/ingest/json/TraceFile.h"

namespace ridgeline::json {

/// Calls, each with the work that it launched.
using Launches = std::vector<std::pair<Place, Place>>;
/// Work, each with the work or call that waited for it.
using Syncs = std::vector<std::pair<Place, Place>>;
using LaunchCalls = std::vector<std::pair<Place, LaunchCall>>;

/// Moves a file's threads, counters and flows into the trace.
class Lanes {
public:
    using ActivityOf = std::optional<Activity> (*)(const Variant&);

    Lanes(const HostBuilder& import, TraceFile& file, ActivityOf activityOf)
        : import_(import), file_(file), activityOf_(activityOf) {}

    /// Afterwards the thread has no events.
    void add(std::uint32_t index, GroupId group, LaneRole role, std::string_view name = {});

    /// Events with a type in `types` become a lane of ops, and the thread's others one beside it.
    void addOps(std::uint32_t index, GroupId group, std::span<const std::optional<TypeId>> types,
                std::string_view othersName);

    /// With `onlyLive`, not those that are always zero.
    void addCounters(std::size_t process, GroupId group, bool onlyLive = false);

    /// The threads and counters that have not been added, in a group for each process, and then the flows
    /// that do not lead to an op.
    void finish();

    /// These come after finish(). The calls are those to which no work is linked.
    void addLaunches(const Launches& launches, Device& device) const;
    void addSyncs(const Syncs& syncs, Device& device) const;
    void markLost(const LaunchCalls& calls, std::span<const Step> markers) const;

private:
    /// Of events that are no ops.
    TypeId plainType(TypeId variant);
    LaneId addLane(std::string_view name, GroupId group, LaneRole role, Events events, std::uint64_t inFile);
    EventRef refOf(Place place) const;

    const HostBuilder& import_;
    TraceFile& file_;
    ActivityOf activityOf_;
    IdVector<TypeId, std::optional<TypeId>> plainTypes_{file_.variants.all().size()};
    absl::flat_hash_map<std::pair<const char*, std::optional<Activity>>, TypeId> typesByName_;
    IdVector<std::uint32_t, std::optional<LaneId>> lanes_{file_.threads.size()};
    std::map<std::uint32_t, std::vector<EventRef>> parted_;
};

}  // namespace ridgeline::json
