#include "model/formats/xspace/PlaneImport.h"

#include <absl/container/flat_hash_set.h>

#include <bit>
#include <map>

#include "model/base/Text.h"

namespace ridgeline::xspace {
namespace {

/// Only the name of the stat that holds a value tells what kind of series it is.
Counter counterOf(std::string_view name, const Record& first, std::vector<Counter::Sample> samples) {
    const bool counts =
        name.starts_with("COUNT_") || std::ranges::any_of(first.stats().all(), [](const Stat& stat) {
            return stat.name.ends_with(" Stats") || stat.name == "fills" || stat.name == "spills";
        });
    const bool isShare = first.stats().has("% util") || name.ends_with("(%)");
    return {name, isShare ? Unit::Percent : Unit::Number, std::move(samples), counts};
}

std::vector<Counter> countersOf(const DecodedLine& line, const Plane& plane, const Trace& trace) {
    std::map<std::string_view, std::vector<Counter::Sample>> series;
    for (EventIndex index = 0; index < line.tags.size(); ++index) {
        const auto value = std::bit_cast<double>(line.tags[index]);
        if (line.tags[index] != kNoTag)
            series[trace.types[line.events.type(index)].name].push_back({line.events.start(index), value});
    }
    std::map<std::string, Prototype, std::less<>> firsts;
    for (const Prototype prototype : line.prototypes.all())
        firsts.try_emplace(toValidUtf8(Record(plane, prototype).displayName()), prototype);
    std::vector<Counter> counters;
    counters.reserve(series.size());
    for (auto& [name, samples] : series)
        counters.push_back(counterOf(name, Record(plane, firsts[std::string(name)]), std::move(samples)));
    return counters;
}

}  // namespace

bool isDerivedLine(const DecodedLine& line) {
    constexpr std::uint32_t kFirstDerivedId = 0xdeadbeef;
    constexpr std::uint32_t kReservedIds = 512;
    return static_cast<std::uint32_t>(line.id) - kFirstDerivedId < kReservedIds;
}

void putContainersFirst(const Trace& trace, Events& events) {
    const auto isContainer = [&](EventIndex index) {
        const std::optional<OpId> op = trace.types[events.type(index)].op;
        return op && trace.ops[*op].role == OpRole::Container;
    };
    for (EventIndex next = events.size(); next > 1; --next) {
        const EventIndex a = next - 2;
        const EventIndex b = next - 1;
        if (events.start(a) == events.start(b) && events.duration(a) == events.duration(b) &&
            !isContainer(a) && isContainer(b))
            events.swapEqualRanges(a, b);
    }
}

DeviceId PlaneImport::device(std::string_view name) const {
    name = trace.strings.intern(name);
    for (const DeviceId id : trace.devices.ids()) {
        if (trace.devices[id].host == host && trace.devices[id].name == name) return id;
    }
    return trace.devices.add({.name = name, .host = host});
}

GroupId PlaneImport::addGroup(std::string_view name, std::optional<DeviceId> device) const {
    return trace.groups.add({.name = trace.strings.intern(name), .host = host, .device = device});
}

VariantTypes PlaneImport::typesOf(const DecodedLine& line, const Refine& refine, SharedTypes* shared) const {
    constexpr std::size_t kBatchSize = 1024;
    VariantTypes types(line.prototypes.size());
    std::vector<Prototype> pending;
    const auto addPending = [&] {
        task.throwIfCancelled();
        const MetadataBatch metadata(plane, pending);
        for (std::size_t index = 0; index < pending.size(); ++index) {
            const Record record(plane, metadata.of(index), pending[index].stats);
            const TypeId id = trace.types.add({});
            EventType& type = trace.types[id];
            type.name = trace.strings.intern(record.displayName());
            if (refine) refine(record, id, type);
        }
        pending.clear();
    };
    for (const TypeId variant : types.ids()) {
        const Prototype prototype = line.prototypes[variant];
        const auto next = static_cast<TypeId>(trace.types.size() + pending.size());
        const bool isShared = shared != nullptr && prototype.stats.empty();
        types[variant] = isShared ? shared->try_emplace(prototype.metadataId, next).first->second : next;
        if (types[variant] == next) pending.push_back(prototype);
        if (pending.size() == kBatchSize) addPending();
    }
    addPending();
    return types;
}

void PlaneImport::resolveSteps(DecodedLine& line, Device& device) const {
    absl::flat_hash_map<TypeId, std::optional<std::int64_t>> numbers;
    resolveTypes(line, [&](const Record& event, TypeId id, EventType&) {
        const std::optional<std::int64_t> stated = event.stats().integer("step_num");
        device.hasJobsStepNumbers |= stated.has_value();
        numbers[id] = stated ? stated : parseInteger(afterLast(event.displayName(), ' '));
    });
    absl::flat_hash_set<std::int64_t> seen;
    bool numbered = true;
    for (EventIndex index = 0; index < line.events.size(); ++index) {
        const std::optional<std::int64_t> number = numbers[line.events.type(index)];
        const TimeRange range = line.events.range(index);
        // A step that runs several programs comes as one event for each.
        if (number && numbered && !device.steps.empty() && device.steps.back().number == *number) {
            device.steps.back().range.end = std::max(device.steps.back().range.end, range.end);
            continue;
        }
        numbered = numbered && number && seen.insert(*number).second;
        device.steps.push_back({number.value_or(0), range});
    }
    if (numbered) return;
    device.hasJobsStepNumbers = false;
    std::int64_t position = 0;
    for (Step& step : device.steps) step.number = position++;
}

LaneId PlaneImport::addLane(DecodedLine& line, GroupId group, LaneRole role) const {
    Events samples;
    if (line.name == kCountersLine || line.isReadout) {
        role = LaneRole::Counters;
        for (Counter& counter : line.isReadout ? std::vector<Counter>() : countersOf(line, plane, trace))
            trace.groups[group].counters.push_back(std::move(counter));
        samples = std::exchange(line.events, {});
        line.links.clear();
    }
    if (const std::optional<DeviceId> owner = trace.groups[group].device; owner && role == LaneRole::Ops) {
        for (const DecodedLine::Total& total : line.totals) {
            const std::optional<OpId> op = trace.types[total.variant].op;
            if (op) trace.devices[*owner].untimed.push_back({*op, total.count, total.duration, total.self});
        }
    }
    std::string name = line.displayName.empty() ? line.name : line.displayName;
    if (name.empty()) name = fmt::format("Thread {}", static_cast<std::int64_t>(line.id));
    const LaneId id = trace.addLane({.name = trace.strings.intern(name),
                                     .group = group,
                                     .role = role,
                                     .events = std::move(line.events),
                                     .eventsInFile = line.eventsInFile,
                                     .origin = origin,
                                     .samples = std::move(samples),
                                     .deviceClockExtras = std::move(line.deviceClockExtras)});
    links.push_back({id, std::move(line.links)});
    line = {};
    return id;
}

void importUnknownPlane(const PlaneImport& import) {
    if (import.lines.empty()) return;
    const GroupId group = import.addGroup(import.plane.name, std::nullopt);
    for (DecodedLine& line : import.lines) {
        import.resolveTypes(line);
        import.addLane(line, group, LaneRole::Thread);
    }
}

}  // namespace ridgeline::xspace
