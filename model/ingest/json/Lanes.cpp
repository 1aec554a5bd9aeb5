#include "model/ingest/json/Lanes.h"

#include "model/base/ParallelSort.h"
#include "model/base/Text.h"
#include "model/ingest/ZeroedTimes.h"

namespace ridgeline::json {

TypeId Lanes::plainType(TypeId variant) {
    if (plainTypes_[variant]) return *plainTypes_[variant];
    const EventType type{.name = import_.trace.strings.intern(file_.variants[variant].name),
                         .activity = activityOf_(file_.variants[variant]),
                         .isOfAllocator = file_.variants[variant].name == "[memory]"};
    const auto [entry, isNew] = typesByName_.try_emplace(std::pair(type.name.data(), type.activity));
    if (isNew) entry->second = import_.trace.types.add(type);
    return plainTypes_[variant].emplace(entry->second);
}

LaneId Lanes::addLane(std::string_view name, GroupId group, LaneRole role, Events events,
                      std::uint64_t inFile) {
    return import_.trace.addLane(
        {import_.trace.strings.intern(name), group, role, std::move(events), inFile, /*origin=*/0});
}

void Lanes::add(std::uint32_t index, GroupId group, LaneRole role, std::string_view name) {
    constexpr std::size_t kFirstBatch = 1 << 12;
    import_.task.throwIfCancelled();
    Thread& thread = file_.threads[index];
    const std::span<TypeId> types = thread.events.types();
    // Types are numbered as they first occur. Few are new after the start, so ever more are looked at at
    // once.
    for (std::size_t first = 0; first < types.size(); first = (2 * first) + kFirstBatch) {
        const std::span<TypeId> batch =
            types.subspan(first, std::min(first + kFirstBatch, types.size() - first));
        const auto findNew = [&](std::size_t event, const auto& found) {
            if (!plainTypes_[batch[event]]) found(batch[event]);
        };
        for (const TypeId variant : gatherEach<TypeId>(batch.size(), findNew)) plainType(variant);
    }
    parallelChunks(types.size(), 1 << 17, [&](std::size_t first, std::size_t last) {
        for (TypeId& type : types.subspan(first, last - first)) type = *plainTypes_[type];
    });
    lanes_[index] = addLane(name.empty() ? thread.title() : name, group, role,
                            std::exchange(thread.events, {}), thread.eventsInFile);
}

void Lanes::addOps(std::uint32_t index, GroupId group, std::span<const std::optional<TypeId>> types,
                   std::string_view othersName) {
    Trace& trace = import_.trace;
    Thread& thread = file_.threads[index];
    const Events events = std::exchange(thread.events, {});
    const bool hasOps =
        std::ranges::any_of(types, [](std::optional<TypeId> type) { return type.has_value(); });
    std::array<EventColumns, 2> parts;
    std::vector<EventRef>& refs = parted_[index];
    refs.reserve(events.size());
    for (EventIndex event = 0; event < events.size(); ++event) {
        const std::size_t part = types[event] || !hasOps ? 0 : 1;
        refs.push_back(
            {static_cast<LaneId>(trace.lanes.size() + part), static_cast<EventIndex>(parts.at(part).size())});
        parts.at(part).add(events.start(event), events.duration(event),
                           types[event] ? *types[event] : plainType(events.type(event)),
                           events.location(event));
    }
    const std::size_t others = parts[1].size();
    lanes_[index] = addLane(thread.title(), group, hasOps ? LaneRole::Ops : LaneRole::Derived,
                            Events(std::move(parts[0])), thread.eventsInFile - others);
    noteOverlongKernel(trace, trace.lanes[*lanes_[index]]);
    if (others > 0)
        addLane(fmt::format("{}, {}", thread.title(), othersName), group, LaneRole::Derived,
                Events(std::move(parts[1])), others);
}

void Lanes::addCounters(std::size_t process, GroupId group, bool onlyLive) {
    Trace& trace = import_.trace;
    std::vector<Counter>& counters = trace.groups[group].counters;
    std::uint64_t count = 0;
    for (auto& [id, samples] : std::exchange(file_.processes[process].counters, {})) {
        const Variant& variant = file_.variants[id];
        // Those of allocations have been counted as instants.
        const bool isMemory = variant.category == "bytes";
        count += isMemory ? 0 : samples.size();
        if (onlyLive &&
            std::ranges::all_of(samples, [](Counter::Sample sample) { return sample.value == 0; }))
            continue;
        counters.emplace_back(trace.strings.intern(variant.name), isMemory ? Unit::Bytes : Unit::Number,
                              std::move(samples));
    }
    std::ranges::sort(counters, naturalLess, &Counter::name);
    const std::string& name = file_.processes[process].name;
    if (count > 0)
        trace.addLane({.name = trace.strings.intern(name.empty() ? "Counters" : name + " counters"),
                       .group = group,
                       .role = LaneRole::Counters,
                       .eventsInFile = count});
}

EventRef Lanes::refOf(Place place) const {
    const auto parted = parted_.find(place.thread);
    return parted != parted_.end() ? parted->second[place.event]
                                   : EventRef{*lanes_[place.thread], place.event};
}

void Lanes::finish() {
    Trace& trace = import_.trace;
    std::vector<std::optional<GroupId>> groups(file_.processes.size());
    const auto groupOf = [&](std::size_t index) {
        const Process& process = file_.processes[index];
        const std::string name =
            !process.name.empty()
                ? process.name
                : (process.id.empty() || parseInteger(process.id) ? "Process " + process.id : process.id);
        if (!groups[index]) groups[index] = import_.addGroup(trimmed(name));
        return *groups[index];
    };
    for (std::uint32_t index = 0; index < file_.threads.size(); ++index) {
        const Thread& thread = file_.threads[index];
        if (!lanes_[index] && thread.eventsInFile > 0)
            add(index, groupOf(thread.process), thread.isAsync ? LaneRole::Markers : LaneRole::Thread);
    }
    for (std::size_t process = 0; process < groups.size(); ++process) {
        if (!file_.processes[process].counters.empty()) addCounters(process, groupOf(process));
    }
    const BulkVector<Edge> flows =
        gatherEach<Edge>(file_.arrows.size(), [&](std::size_t index, const auto& found) {
            const EventRef to = refOf(file_.arrows[index].to);
            if (trace.lanes[to.lane].role != LaneRole::Ops) found(Edge{refOf(file_.arrows[index].from), to});
        });
    trace.flows.insert(trace.flows.end(), flows.begin(), flows.end());
}

void Lanes::markLost(const LaunchCalls& calls, std::span<const Step> markers) const {
    std::vector<UnansweredCall> unanswered;
    unanswered.reserve(calls.size());
    for (const auto& [place, kind] : calls) unanswered.push_back({refOf(place), kind});
    markLostLaunches(import_.trace, import_.host, std::move(unanswered), markers);
}

void Lanes::addLaunches(const Launches& launches, Device& device) const {
    const Trace& trace = import_.trace;
    const std::size_t before = growBy(device.launches, launches.size());
    parallelChunks(launches.size(), 1 << 15, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            const EventRef work = refOf(launches[index].second);
            device.launches[before + index] = {refOf(launches[index].first), work, trace.rangeOf(work).end};
        }
    });
    parallelSort(std::span(device.launches), {},
                 [&](const Edge& launch) { return std::pair(trace.rangeOf(launch.to).start, launch.to); });
}

void Lanes::addSyncs(const Syncs& syncs, Device& device) const {
    for (const auto& [work, waiter] : syncs)
        device.syncs.push_back({refOf(work), refOf(waiter), import_.trace.rangeOf(refOf(waiter)).end});
}

}  // namespace ridgeline::json
