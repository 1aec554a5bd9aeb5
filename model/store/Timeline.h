#pragma once

#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "model/store/ScopeLane.h"
#include "model/store/Trace.h"
#include "model/store/ZoomIndex.h"

namespace ridgeline {

/// What only a drawn timeline needs, built when first wanted: a scope lane per device and a zoom index per
/// lane. Its lane ids are the Trace's, followed by the scope lanes.
class Timeline {
public:
    explicit Timeline(std::shared_ptr<const Trace> trace, const Task& task = {});
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;

    const Trace& trace() const { return *trace_; }
    auto laneIds() const { return indexes_.ids(); }
    const Lane& lane(LaneId id) const;
    const ZoomIndex& index(LaneId id) const { return indexes_[id]; }

    /// By host, each host's devices first. Numbers in names count as numbers.
    const std::vector<GroupId>& groups() const { return groups_; }

    /// A group's lanes, from the coarsest view of its work to the finest.
    const std::vector<LaneId>& lanesOf(GroupId group) const { return lanesByGroup_[group]; }

    /// Whether the thread launches a tenth or more of some device's work.
    bool launches(LaneId id) const { return launchers_.contains(id); }

    bool isScopeLane(LaneId id) const { return static_cast<std::size_t>(id) >= trace_->lanes.size(); }
    /// The types of the scope lanes' events.
    const IdVector<TypeId, ScopeStacks::Scope>& scopes() const { return stacks_.scopes(); }

    TimeRange rangeOf(EventRef event) const { return lane(event.lane).events.range(event.index); }
    std::string_view nameOf(EventRef event) const;
    std::optional<OpId> opOf(EventRef event) const;

    /// Null unless the event is on a scope lane.
    const ScopeStacks::Scope* scopeOf(EventRef event) const;

private:
    std::shared_ptr<const Trace> trace_;
    ScopeStacks stacks_;
    std::vector<std::unique_ptr<Lane>> scopeLanes_;  ///< apart, since an index points to its events
    IdVector<LaneId, ZoomIndex> indexes_;
    std::set<LaneId> launchers_;
    std::vector<GroupId> groups_;
    IdVector<GroupId, std::vector<LaneId>> lanesByGroup_;
};

}  // namespace ridgeline
