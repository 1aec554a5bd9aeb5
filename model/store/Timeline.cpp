#include "model/store/Timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

std::ptrdiff_t displayRank(LaneRole role) {
    constexpr std::array kOrder{LaneRole::Steps,   LaneRole::Modules,  LaneRole::Scopes,
                                LaneRole::Ops,     LaneRole::InFlight, LaneRole::Offloaded,
                                LaneRole::Markers, LaneRole::Thread,   LaneRole::Derived};
    return std::ranges::find(kOrder, role) - kOrder.begin();
}

Picoseconds topRowTime(const ZoomIndex& index, TimeRange span) {
    if (index.rowCount() == 0) return 0;
    std::vector<Slice> slices;
    index.query(0, span, span.duration(), slices);
    Picoseconds busy = 0;
    for (const Slice& slice : slices) busy += slice.busy;
    return busy;
}

std::set<LaneId> launchingThreadsIn(const Trace& trace) {
    constexpr std::size_t kSamples = 997;
    std::set<LaneId> threads;
    for (const Device& device : trace.devices) {
        const std::size_t count = std::min(kSamples, device.launches.size());
        std::map<LaneId, std::size_t> launches;
        for (std::size_t sample = 0; sample < count; ++sample)
            ++launches[device.launches[sample * device.launches.size() / count].from.lane];
        for (const auto& [lane, own] : launches) {
            if (10 * own >= count && trace.lanes[lane].role == LaneRole::Thread) threads.insert(lane);
        }
    }
    return threads;
}

}  // namespace

Timeline::Timeline(std::shared_ptr<const Trace> trace, const Task& task)
    : trace_(std::move(trace)),
      stacks_(*trace_),
      indexes_(trace_->lanes.size()),
      launchers_(launchingThreadsIn(*trace_)),
      lanesByGroup_(trace_->groups.size()) {
    std::vector<std::pair<std::unique_ptr<Lane>, ZoomIndex>> flames(trace_->devices.size());
    IdVector<LaneId, double> busy(flames.size() + indexes_.size());
    parallelFor(busy.size(), [&](std::size_t job) {
        task.throwIfCancelled();
        if (job < flames.size()) {
            auto& [flame, index] = flames[job];
            flame =
                std::make_unique<Lane>(buildScopeLane(*trace_, stacks_, static_cast<DeviceId>(job), task));
            index = ZoomIndex(flame->events, task);
            return;
        }
        const auto id = static_cast<LaneId>(job - flames.size());
        indexes_[id] = ZoomIndex(lane(id).events, task);
        // A thread that sleeps in one call covers as much time as one that works.
        if (lane(id).role == LaneRole::Thread)
            busy[id] = static_cast<double>(topRowTime(indexes_[id], trace_->span)) *
                       std::log2(2.0 + lane(id).events.size());
    });
    for (auto& [flame, index] : flames) {
        if (flame->events.empty()) continue;
        scopeLanes_.push_back(std::move(flame));
        indexes_.add(std::move(index));
    }

    std::ranges::copy(trace_->groups.ids(), std::back_inserter(groups_));
    const auto rankOf = [this](const LaneGroup& group) {
        const bool hasWork = std::ranges::any_of(
            group.lanes, [this](LaneId each) { return lane(each).role != LaneRole::Markers; });
        return std::pair(!group.device, !group.device && !hasWork);
    };
    std::ranges::stable_sort(groups_, [&](GroupId first, GroupId second) {
        const LaneGroup& a = trace_->groups[first];
        const LaneGroup& b = trace_->groups[second];
        if (a.host != b.host) {
            const std::string_view one = trace_->hosts[a.host].name;
            const std::string_view other = trace_->hosts[b.host].name;
            return one != other ? naturalLess(one, other) : a.host < b.host;
        }
        if (rankOf(a) != rankOf(b)) return rankOf(a) < rankOf(b);
        return a.device && b.device &&
               naturalLess(trace_->devices[*a.device].name, trace_->devices[*b.device].name);
    });
    if (!trace_->hasTrueTimes) return;
    for (const LaneId id : laneIds()) lanesByGroup_[lane(id).group].push_back(id);
    // Of a host's hundreds of threads, those that launch come first, and then the busiest.
    const auto showsEarlier = [&](LaneId a, LaneId b) {
        if (lane(a).role != lane(b).role) return displayRank(lane(a).role) < displayRank(lane(b).role);
        if (launches(a) != launches(b)) return launches(a);
        return busy[a] != busy[b] ? busy[a] > busy[b] : naturalLess(lane(a).name, lane(b).name);
    };
    for (std::vector<LaneId>& lanes : lanesByGroup_) std::ranges::stable_sort(lanes, showsEarlier);
}

const Lane& Timeline::lane(LaneId id) const {
    return isScopeLane(id) ? *scopeLanes_[static_cast<std::size_t>(id) - trace_->lanes.size()]
                           : trace_->lanes[id];
}

const ScopeStacks::Scope* Timeline::scopeOf(EventRef event) const {
    return isScopeLane(event.lane) ? &scopes()[lane(event.lane).events.type(event.index)] : nullptr;
}

std::string_view Timeline::nameOf(EventRef event) const {
    if (const ScopeStacks::Scope* scope = scopeOf(event)) return scope->name;
    return trace_->types[lane(event.lane).events.type(event.index)].name;
}

std::optional<OpId> Timeline::opOf(EventRef event) const {
    if (isScopeLane(event.lane)) return std::nullopt;
    return trace_->types[lane(event.lane).events.type(event.index)].op;
}

}  // namespace ridgeline
