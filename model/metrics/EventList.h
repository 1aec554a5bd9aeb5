#pragma once

#include <absl/container/flat_hash_map.h>

#include <variant>

#include "model/base/Coverage.h"
#include "model/metrics/Query.h"
#include "model/store/EventTree.h"

namespace ridgeline {

/// Whole, or as tables shorten it.
bool isEventNamed(const EventType& type, std::string_view name);

Subject subjectOf(EventRef event);
Subject subjectOfFunction(std::optional<EventRef> longestCall);
/// None for any other subject.
std::optional<EventRef> eventOf(const Subject& subject);

/// The step that the device is in at that time, or null.
const Step* stepOn(const Device& device, Picoseconds time);

/// The selected time on a host's threads: its devices' steps or iterations, or the range, or all.
Coverage selectedTimeOn(const Query& query, std::span<const DeviceWindow> windows, HostId host);

/// Which single events a query is about: those that touch the selected time, in the lane and of the name that
/// its options give. Throws UsageError for a lane or a name that does not exist.
class EventFilter {
public:
    explicit EventFilter(const Query& query);

    /// Indices outside which none of the lane's events passes.
    std::pair<EventIndex, EventIndex> candidates(LaneId lane) const;
    bool passes(EventRef event) const {
        if (passesAll_) return true;
        const Events& events = trace_->lanes[event.lane].events;
        return lanes_[event.lane] && types_[events.type(event.index)] && isInTime(event);
    }
    /// The first that passes, from `from` on, lane by lane.
    std::optional<EventRef> next(EventRef from) const;

private:
    bool isInTime(EventRef event) const;

    const Trace* trace_;
    Task task_;
    bool passesAll_;
    IdVector<LaneId, bool> lanes_;
    IdVector<TypeId, bool> types_;
    IdVector<GroupId, Coverage> times_;  ///< empty if nothing limits the time
};

enum class EventField : std::uint8_t {
    Name,
    Duration,
    Self,
    Start,
    End,
    Host,
    Device,
    Lane,
    Step,
    Op,
    Category,
    Kind,
    Scope,
    Phase,
    Source,
    Module,
    Shape,
    Payload,
    Depth,
    Id,
    Parent
};

/// What is known of each event. For one thread.
class EventFields {
public:
    /// Empty text is unknown, too.
    using Value = std::variant<std::monostate, std::int64_t, std::string_view>;

    explicit EventFields(const Query& query);
    Value get(EventRef event, EventField field);

private:
    Value ofOp(OpId id, EventField field);
    const EventTree& tree();

    const Trace* trace_;
    Task task_;
    const EventIds* ids_;
    const EventTree* tree_ = nullptr;
    IdVector<HostId, const Device*> steppers_;  ///< the device whose steps a host's threads go by
    absl::flat_hash_map<OpId, Value> payloads_;
};

}  // namespace ridgeline
