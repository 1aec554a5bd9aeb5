#include "model/metrics/EventList.h"

#include <algorithm>
#include <set>

#include "model/base/Error.h"
#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/HostFunctions.h"

namespace ridgeline {
namespace {

IdVector<TypeId, bool> typesPassing(const Query& query) {
    const Trace& trace = query.trace;
    const OpFilter& filter = query.selection.ops;
    const std::string& name = query.options.eventName;
    const IdVector<OpId, bool> ops = matchingOps(trace, filter);
    const bool isOnlyText = filter == OpFilter{.text = filter.text};
    IdVector<TypeId, bool> passing;
    bool hasName = name.empty();
    std::optional<HostFunctions> functions;
    if (!name.empty()) functions.emplace(trace);
    for (const TypeId id : trace.types.ids()) {
        const EventType& type = trace.types[id];
        const bool isNamed =
            !functions || isEventNamed(type, name) ||
            (type.op ? isOpNamed(trace.ops[*type.op], name) : (*functions)[functions->of(id)].name == name);
        hasName |= isNamed;
        passing.add(isNamed && ((type.op && ops[*type.op]) ||
                                (isOnlyText && containsIgnoringCase(type.name, filter.text))));
    }
    if (!hasName)
        throw UsageError(msg("no event or op is named \"{0}\"; for a part of a name, use --match", name));
    return passing;
}

void requireLane(const Trace& trace, const std::string& name) {
    std::set<std::string> names;
    for (const Lane& lane : trace.lanes) names.emplace(lane.name);
    if (!names.contains(name))
        throw UsageError(msg("no lane \"{0}\" in this capture; it has {1}", name,
                             listBriefly({names.begin(), names.end()})));
}

}  // namespace

bool isEventNamed(const EventType& type, std::string_view name) {
    const std::string shown = shortKernelName(type.name);
    const std::size_t cut = name.find("…");
    return type.name == name || shown == name ||
           (cut != std::string_view::npos && shown.starts_with(name.substr(0, cut)) &&
            shown.ends_with(name.substr(cut + std::string_view("…").size())) && !name.ends_with('>'));
}

Subject subjectOf(EventRef event) {
    return {Subject::Type::Event, static_cast<std::uint32_t>(event.lane), std::to_string(event.index)};
}

Subject subjectOfFunction(std::optional<EventRef> longestCall) {
    Subject subject = longestCall ? subjectOf(*longestCall) : Subject();
    if (longestCall) subject.type = Subject::Type::Function;
    return subject;
}

std::optional<EventRef> eventOf(const Subject& subject) {
    if (subject.type != Subject::Type::Event && subject.type != Subject::Type::Function) return std::nullopt;
    return EventRef{static_cast<LaneId>(subject.id), static_cast<EventIndex>(std::stoll(subject.name))};
}

const Step* stepOn(const Device& device, Picoseconds time) {
    const auto after =
        std::ranges::upper_bound(device.steps, time, {}, [](const Step& step) { return step.range.start; });
    return after != device.steps.begin() && std::prev(after)->range.contains(time) ? &*std::prev(after)
                                                                                   : nullptr;
}

Coverage selectedTimeOn(const Query& query, std::span<const DeviceWindow> windows, HostId host) {
    const TimeRange all{query.trace.span.start, query.trace.span.end + 1};
    if (!query.selection.picksSteps() && !query.selection.iteration &&
        !(query.basis && query.basis->isOfSteps))
        return Coverage::of({query.selection.range.value_or(all)});
    std::vector<TimeRange> ranges;
    for (const DeviceWindow& window : windows) {
        if (query.trace.devices[window.device].host == host)
            std::ranges::copy(window.ranges, std::back_inserter(ranges));
    }
    return Coverage::of(std::move(ranges));
}

EventFilter::EventFilter(const Query& query)
    : trace_(&query.trace),
      task_(query.task),
      passesAll_(query.selection == Selection() && query.options.lane.empty() &&
                 query.options.eventName.empty() && query.trace.hasTimeline()),
      types_(passesAll_ ? IdVector<TypeId, bool>() : typesPassing(query)) {
    const Trace& trace = query.trace;
    const Selection& selection = query.selection;
    const std::vector<DeviceWindow> windows = query.windows();
    if (!query.options.lane.empty()) requireLane(trace, query.options.lane);
    for (const Lane& lane : trace.lanes) {
        const LaneGroup& group = trace.groups[lane.group];
        const bool isSelected = group.device
                                    ? selection.includes(trace, *group.device)
                                    : selection.devices.empty() && selection.includes(trace, group.host);
        const bool mayPass =
            lane.role == LaneRole::Ops || selection.ops == OpFilter{.text = selection.ops.text};
        lanes_.add(isSelected && mayPass && trace.hasTimeline() &&
                   (query.options.lane.empty() || lane.name == query.options.lane));
    }
    if (!selection.limitsTime()) return;
    for (const LaneGroup& group : trace.groups) {
        const auto own = std::ranges::find_if(
            windows, [&](const DeviceWindow& each) { return each.device == group.device; });
        times_.add(own != windows.end() ? Coverage::of(own->ranges)
                                        : selectedTimeOn(query, windows, group.host));
    }
}

std::pair<EventIndex, EventIndex> EventFilter::candidates(LaneId lane) const {
    const Events& events = trace_->lanes[lane].events;
    if (!lanes_[lane]) return {0, 0};
    if (times_.empty()) return {0, events.size()};
    const std::vector<TimeRange>& spans = times_[trace_->lanes[lane].group].spans();
    return spans.empty() ? std::pair<EventIndex, EventIndex>()
                         : events.candidates({spans.front().start, spans.back().end});
}

bool EventFilter::isInTime(EventRef event) const {
    if (times_.empty()) return true;
    const TimeRange range = trace_->rangeOf(event);
    return !times_[trace_->lanes[event.lane].group]
                .touching({range.start, std::max(range.end, range.start + 1)})
                .empty();
}

std::optional<EventRef> EventFilter::next(EventRef from) const {
    for (auto lane = static_cast<std::size_t>(from.lane); lane < lanes_.size(); ++lane, from.index = 0) {
        from.lane = static_cast<LaneId>(lane);
        const auto [first, last] = candidates(from.lane);
        for (from.index = std::max(from.index, first); from.index < last; ++from.index) {
            task_.poll(from.index);
            if (passes(from)) return from;
        }
    }
    return std::nullopt;
}

EventFields::EventFields(const Query& query)
    : trace_(&query.trace),
      task_(query.task),
      ids_(&query.derived<EventIds>()),
      steppers_(query.trace.hosts.size(), nullptr) {
    for (const Device& device : query.trace.devices) {
        if (steppers_[device.host] == nullptr && !device.steps.empty()) steppers_[device.host] = &device;
    }
}

const EventTree& EventFields::tree() {
    if (tree_ == nullptr) tree_ = &trace_->derived.get<EventTree>(*trace_, task_);
    return *tree_;
}

EventFields::Value EventFields::ofOp(OpId id, EventField field) {
    const Op& op = trace_->ops[id];
    switch (field) {
        case EventField::Op: return op.name;
        case EventField::Category: return op.category;
        case EventField::Kind: return kindName(op.kind);
        case EventField::Scope: return op.scope;
        case EventField::Phase: return op.phase ? phaseName(*op.phase) : std::string_view();
        case EventField::Source: return op.source;
        case EventField::Module: return op.module;
        case EventField::Shape: return op.shape;
        default: break;
    }
    if (op.kind != Kind::Communication) return {};
    const auto [entry, isNew] = payloads_.try_emplace(id);
    if (const std::optional<double> bytes = isNew ? payloadOf(*trace_, op) : std::nullopt;
        bytes > 0 && bytes < 1e18)
        entry->second = static_cast<std::int64_t>(*bytes);
    return entry->second;
}

EventFields::Value EventFields::get(EventRef event, EventField field) {
    const Trace& trace = *trace_;
    const Lane& lane = trace.lanes[event.lane];
    const LaneGroup& group = trace.groups[lane.group];
    const Events& events = lane.events;
    switch (field) {
        case EventField::Name: return trace.types[events.type(event.index)].name;
        case EventField::Duration: return events.duration(event.index);
        case EventField::Self: return tree().selfTimeOf(trace, event);
        case EventField::Start: return events.start(event.index);
        case EventField::End: return events.end(event.index);
        case EventField::Host: return trace.hosts[group.host].name;
        case EventField::Device: return group.device ? trace.devices[*group.device].name : std::string_view();
        case EventField::Lane: return lane.name;
        case EventField::Depth: return tree().depthOf(event);
        case EventField::Id: return ids_->idOf(event);
        case EventField::Parent: {
            const std::optional<EventIndex> parent = tree().parentOf(event);
            return parent ? Value(ids_->idOf({event.lane, *parent})) : Value();
        }
        case EventField::Step: {
            const Device* device = group.device ? &trace.devices[*group.device] : steppers_[group.host];
            const Step* step = device != nullptr ? stepOn(*device, events.start(event.index)) : nullptr;
            return step != nullptr ? Value(step->number) : Value();
        }
        default: break;
    }
    // Other lanes repeat an op, or show a transfer in flight.
    const std::optional<OpId> op = trace.types[events.type(event.index)].op;
    return op && lane.role == LaneRole::Ops ? ofOp(*op, field) : Value();
}

}  // namespace ridgeline
