#include "model/metrics/replay/Lengths.h"

#include <cmath>

#include "model/base/Text.h"

namespace ridgeline::replay {
namespace {

constexpr std::uint32_t kLaunching = 1;
constexpr std::uint32_t kReadingInput = 2;
constexpr std::uint32_t kCompiling = 4;
constexpr std::uint32_t kUnavoidable = 8;  // by a graph
constexpr std::uint32_t kFirstCall = 16;
constexpr std::uint32_t kKnown = 1U << 31;
// A Share's names. Single ops vary too much from one device to the next to be evened out each.
constexpr std::uint32_t kNoWork = 0;
constexpr std::uint32_t kWork = 1;
constexpr std::uint32_t kOfHost = 1U << 31;

std::int64_t stepBegunBy(const Device& device, Picoseconds time) {
    const auto after =
        std::ranges::upper_bound(device.steps, time, {}, [](const Step& step) { return step.range.start; });
    return after == device.steps.begin() ? std::numeric_limits<std::int64_t>::min() : after[-1].number;
}

}  // namespace

Lengths::Lengths(const Query& query, const Graph& graph, const Changes& changes)
    : query_(query),
      trace_(query.trace),
      graph_(graph),
      changes_(changes),
      tree_(query.derived<EventTree>()),
      changesHost_(!changes.calls.empty() || changes.evensOutRanks || changes.input != 1 ||
                   changes.compilation != 1 || changes.launching != 1 || changes.otherHostWork != 1),
      functions_(query.trace),
      typeMarks_(changesHost_ ? trace_.types.size() : 0),
      eventMarks_(trace_.lanes.size()),
      firstDevices_(trace_.hosts.size()) {
    if (changes.evensOutRanks) evenOutRanks();
}

Lengths::Marks Lengths::marksOf(TypeId type) {
    if (typeMarks_[type]) return *typeMarks_[type];
    constexpr std::array<Marks, kHostWorks> kOfWorks{kUnavoidable, kReadingInput, kCompiling,
                                                     kUnavoidable, kUnavoidable,  kLaunching};
    const std::optional<HostWork> work = functions_[functions_.of(type)].work;
    Marks marks = kKnown | (work ? kOfWorks.at(static_cast<std::size_t>(*work)) : 0);
    if (contains(trace_.types[type].name, "GraphLaunch")) marks |= kUnavoidable;
    for (std::size_t call = 0; call < changes_.calls.size(); ++call)
        marks |= changes_.calls[call].types[type] ? kFirstCall << call : 0;
    return typeMarks_[type].emplace(marks);
}

Lengths::Marks Lengths::marksOf(EventRef event) {
    const Events& events = trace_.lanes[event.lane].events;
    std::vector<Marks>& known = eventMarks_[event.lane];
    if (known.empty()) known.resize(events.firstStartingAtOrAfter(graph_.range.end + 1) + std::size_t{1});
    Marks marks = 0;
    for (std::optional<EventIndex> call = event.index; call; call = tree_.parentOf({event.lane, *call})) {
        if (known[*call] != 0) return known[event.index] = marks | known[*call];
        marks |= marksOf(events.type(*call));
    }
    return known[event.index] = marks;
}

double Lengths::factorOfCalls(Marks marks) const {
    double factor = 1;
    for (std::size_t call = 0; call < changes_.calls.size(); ++call)
        factor *= (marks & (kFirstCall << call)) != 0 ? changes_.calls[call].factor : 1;
    return factor;
}

std::span<const Lengths::Part> Lengths::partsOf(NodeId stretch) {
    // More than this between two launches is other work than dispatching the next.
    constexpr Picoseconds kDispatch = kMillisecond;
    // One call that takes this long loads or allocates something.
    constexpr Picoseconds kStall = 5 * kMillisecond;
    constexpr Marks kNamedWork = kLaunching | kReadingInput | kCompiling | kUnavoidable;
    const Node& node = graph_.nodes[stretch];
    const LaneId lane = node.event.lane;
    parts_.clear();
    tree_.forEachInnermost(lane, trace_.lanes[lane].events, node.range,
                           [&](std::optional<EventIndex> event, TimeRange range) {
                               parts_.push_back({event, range, changes_.host});
                           });
    if (!changesHost_) return parts_;
    const auto marksIn = [&](const Part& part) { return part.event ? marksOf({lane, *part.event}) : 0; };
    Picoseconds other = 0;
    for (const Part& part : parts_) other += (marksIn(part) & kNamedWork) == 0 ? part.range.duration() : 0;
    for (Part& part : parts_) {
        const Marks marks = marksIn(part);
        const Marks work = marks & kNamedWork;
        part.factor *= factorOfCalls(marks) * ((marks & kReadingInput) != 0 ? changes_.input : 1) *
                       ((marks & kCompiling) != 0 ? changes_.compilation : 1);
        if (work == kLaunching ? part.range.duration() <= kStall : work == 0 && other <= kDispatch)
            part.factor *= changes_.launching;
        if (work == 0) part.factor *= changes_.otherHostWork;
        if (const auto evened = evened_.empty() ? evened_.end() : evened_.find(shareOf(lane, part));
            evened != evened_.end())
            part.factor *= evened->second;
    }
    return parts_;
}

double Lengths::factorOfOp(NodeId id) {
    const Node& node = graph_.nodes[id];
    const Events& events = trace_.lanes[node.event.lane].events;
    double factor = changes_.ops.empty() ? 1 : changes_.ops[events.type(node.event.index)];
    for (std::optional<EventIndex> outer = node.event.index; outer && !changes_.containers.empty();
         outer = tree_.parentOf({node.event.lane, *outer})) {
        if (const auto loop = changes_.containers.find(*trace_.types[events.type(*outer)].op);
            loop != changes_.containers.end())
            factor *= loop->second;
    }
    if (const auto twin = changesHost_ ? graph_.onThread.find(id) : graph_.onThread.end();
        twin != graph_.onThread.end()) {
        const Marks marks = marksOf(twin->second);
        factor *= factorOfCalls(marks) * ((marks & kReadingInput) != 0 ? changes_.input : 1);
    }
    const auto evened = evened_.empty() ? evened_.end() : evened_.find(shareOfOp(node));
    return evened == evened_.end() ? factor : factor * evened->second;
}

Picoseconds Lengths::of(NodeId id, bool doubts) {
    const Node& node = graph_.nodes[id];
    if (node.role == Role::Instant) return 0;
    const auto measured = static_cast<double>(node.range.duration());
    double length = 0;
    if (node.role != Role::Stretch) {
        length = measured * factorOfOp(id);
    } else if (!changesHost_) {
        length = measured * changes_.host;
    } else {
        for (const Part& part : partsOf(id))
            length += static_cast<double>(part.range.duration()) * part.factor;
    }
    if (length == measured) return node.range.duration();
    if (node.role == Role::Op) {
        const Op& op =
            trace_.ops[*trace_.types[trace_.lanes[node.event.lane].events.type(node.event.index)].op];
        const bool mayWait = op.kind == Kind::Communication && (op.role == OpRole::Work || op.isAsyncDone) &&
                             !(op.payload && op.payload->isPart);
        hasDoubtedTransfers_ |= mayWait;
        if (mayWait && doubts) return node.range.duration();
    }
    return static_cast<Picoseconds>(std::min(length + 0.5, static_cast<double>(kLatest)));
}

Lengths::Share Lengths::shareOfOp(const Node& node) {
    const Lane& lane = trace_.lanes[node.event.lane];
    const DeviceId device = *trace_.groups[lane.group].device;
    const bool works =
        trace_.ops[*trace_.types[lane.events.type(node.event.index)].op].kind != Kind::Communication;
    return {stepBegunBy(trace_.devices[device], node.range.start), static_cast<std::uint32_t>(device),
            works ? kWork : kNoWork};
}

Lengths::Share Lengths::shareOf(LaneId thread, const Part& part) {
    const Lane& lane = trace_.lanes[thread];
    const HostId host = trace_.groups[lane.group].host;
    const FunctionId function =
        part.event ? functions_.of(lane.events.type(*part.event)) : functions_.named("");
    return {stepBegunBy(trace_.devices[*firstDevices_[host]], part.range.start),
            static_cast<std::uint32_t>(host), kOfHost | static_cast<std::uint32_t>(function)};
}

/// In each step, a device's work or a host's function that takes clearly longer on one rank than on the
/// middle one takes that one's time.
void Lengths::evenOutRanks() {
    constexpr double kClearly = 1.05;
    for (const DeviceId device : trace_.devices.ids()) {
        std::optional<DeviceId>& first = firstDevices_[trace_.devices[device].host];
        if (!first || trace_.devices[*first].steps.empty()) first = device;
    }
    absl::flat_hash_map<Share, Picoseconds> times;
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
        query_.task.poll(id);
        const Node& node = graph_.nodes[id];
        if (node.role == Role::Op) times[shareOfOp(node)] += node.range.duration();
        if (node.role != Role::Stretch) continue;
        for (const Part& part : partsOf(id)) times[shareOf(node.event.lane, part)] += part.range.duration();
    }
    absl::flat_hash_map<std::pair<std::int64_t, std::uint32_t>, std::vector<Picoseconds>> ofRanks;
    std::map<std::int64_t, std::set<std::uint32_t>> hosts;
    for (const auto& [share, time] : times) {
        const auto [step, rank, name] = share;
        ofRanks[{step, name}].push_back(time);
        if ((name & kOfHost) != 0) hosts[step].insert(rank);
    }
    for (auto& [key, all] : ofRanks) {
        // What only one host does is its own delay.
        if ((key.second & kOfHost) != 0) all.resize(hosts[key.first].size());
        std::ranges::sort(all);
    }
    for (const auto& [share, time] : times) {
        const auto [step, rank, name] = share;
        const std::vector<Picoseconds>& all = ofRanks[{step, name}];
        const auto usual = static_cast<double>(all[(all.size() - 1) / 2]);
        if (name != kNoWork && static_cast<double>(time) > kClearly * usual)
            evened_[share] = usual / static_cast<double>(time);
    }
}

}  // namespace ridgeline::replay
