#include "model/session/Convert.h"

#include "model/base/Coverage.h"
#include "model/base/Error.h"
#include "model/formats/perfetto/Importer.h"
#include "model/formats/perfetto/Writer.h"
#include "model/metrics/replay/CriticalPath.h"
#include "model/platform/Output.h"
#include "model/session/Runs.h"
#include "model/session/SafeOutput.h"
#include "model/store/ScopeLane.h"

namespace ridgeline {
namespace {

/// Goes through the selected lanes a few events at a time, so that the file is never in memory.
class Conversion {
public:
    explicit Conversion(const Query& query)
        : query_(query),
          trace_(query.trace),
          scopes_(trace_),
          ops_(matchingOps(trace_, query.selection.ops)) {
        const std::vector<DeviceWindow> windows = query.windows();
        if (!windows.empty()) path_ = replay::PathTrack(query).lanes;
        for (const GroupId id : trace_.groups.ids()) {
            const LaneGroup& group = trace_.groups[id];
            if (group.device ? !query.selection.includes(trace_, *group.device)
                             : !query.selection.includes(trace_, group.host))
                continue;
            std::vector<TimeRange> ranges;
            for (const DeviceWindow& window : windows) {
                if (group.device ? window.device == group.device
                                 : trace_.devices[window.device].host == group.host)
                    ranges.insert(ranges.end(), window.ranges.begin(), window.ranges.end());
            }
            if (query.selection.range && query.selection.steps.empty()) ranges = {*query.selection.range};
            if (!query.selection.limitsTime()) ranges = {{trace_.span.start, trace_.span.end + 1}};
            if (!ranges.empty()) times_[id] = Coverage::of(std::move(ranges));
        }
        addFlows(trace_.flows);
        for (const Device& device : trace_.devices) addFlows(device.launches);
        for (std::vector<FlowEnd>* ends : {&leaving_, &arriving_}) std::ranges::sort(*ends);
        group_ = times_.begin();
    }

    /// Empty at the end.
    std::string next() {
        while (group_ != times_.end()) {
            query_.task.throwIfCancelled();
            advance();
            if (std::string bytes = writer_.take(); !bytes.empty()) return bytes;
        }
        return writer_.take(true);
    }

private:
    using FlowEnd = std::pair<EventRef, std::uint64_t>;

    bool isSelected(EventRef event) const {
        const auto time = times_.find(trace_.lanes[event.lane].group);
        const std::optional<OpId> op = trace_.typeOf(event).op;
        return time != times_.end() && touches(time->second, trace_.rangeOf(event)) && (!op || ops_[*op]);
    }

    static bool touches(const Coverage& time, TimeRange range) {
        return time.within({range.start, std::max(range.end, range.start + 1)}) > 0;
    }

    void addFlows(std::span<const Edge> edges) {
        for (const Edge& edge : edges) {
            if (!isSelected(edge.from) || !isSelected(edge.to)) continue;
            leaving_.emplace_back(edge.from, leaving_.size() + 1);
            arriving_.emplace_back(edge.to, leaving_.size());
        }
    }

    static std::vector<std::uint64_t> flowsAt(const std::vector<FlowEnd>& ends, EventRef event) {
        const auto ids = std::ranges::equal_range(ends, event, {}, &FlowEnd::first) | std::views::values;
        return {ids.begin(), ids.end()};
    }

    void beginGroup() {
        const LaneGroup& group = trace_.groups[group_->first];
        const Coverage& time = group_->second;
        writer_.beginProcess(trace_.hosts.size() > 1
                                 ? fmt::format("{}/{}", trace_.hosts[group.host].name, group.name)
                                 : std::string(group.name));
        for (const Counter& counter : time.spans().empty() ? std::span<const Counter>() : group.counters)
            writer_.add(counter, {time.spans().front().start, time.spans().back().end});
        for (const LaneId lane : group.lanes) {
            if (!path_.contains(lane)) continue;
            writer_.beginTrack(fmt::format("Critical path: {}", trace_.lanes[lane].name));
            for (const TimeRange range : path_[lane].spans()) writer_.add({range, "On the critical path"});
        }
        if (!group.device || trace_.devices[*group.device].opLanes.empty() ||
            trace_.groupOf(trace_.devices[*group.device]) != group_->first)
            return;
        writer_.beginTrack("Scopes");
        const Events events = buildScopeLane(trace_, scopes_, *group.device, query_.task).events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            const ScopeStacks::Scope& scope = scopes_.scopes()[events.type(index)];
            if (touches(time, events.range(index)))
                writer_.add({events.range(index),
                             scope.name,
                             {},
                             {{"scope", scope.path}, {"phase", scope.phase ? phaseName(*scope.phase) : ""}}});
        }
    }

    void addEvent(EventRef event) {
        const EventType& type = trace_.typeOf(event);
        perfetto::Writer::Slice slice{trace_.rangeOf(event),    type.name, {}, {}, flowsAt(leaving_, event),
                                      flowsAt(arriving_, event)};
        if (type.op) {
            const Op& op = trace_.ops[*type.op];
            slice.category = kindName(op.kind);
            slice.arguments = {{"op", op.name},
                               {"category", op.category},
                               {"scope", op.scope},
                               {"source", op.source},
                               {"shape", op.shape}};
        }
        writer_.add(slice);
    }

    void advance() {
        constexpr int kAtOnce = 4096;
        const std::vector<LaneId>& lanes = trace_.groups[group_->first].lanes;
        if (lane_ == 0 && event_ == 0) beginGroup();
        if (lane_ < lanes.size()) {
            const Lane& lane = trace_.lanes[lanes[lane_]];
            if (event_ == 0) writer_.beginTrack(lane.name);
            for (int count = 0; count < kAtOnce && event_ < lane.events.size(); ++count, ++event_) {
                if (isSelected({lanes[lane_], event_})) addEvent({lanes[lane_], event_});
            }
            if (event_ < lane.events.size()) return;
        }
        event_ = 0;
        if (++lane_ < lanes.size()) return;
        lane_ = 0;
        ++group_;
    }

    const Query& query_;
    const Trace& trace_;
    ScopeStacks scopes_;
    IdVector<OpId, bool> ops_;
    std::map<LaneId, Coverage> path_;
    std::map<GroupId, Coverage> times_;
    std::vector<FlowEnd> leaving_;
    std::vector<FlowEnd> arriving_;
    perfetto::Writer writer_;
    std::map<GroupId, Coverage>::const_iterator group_;
    std::size_t lane_ = 0;
    EventIndex event_ = 0;
};

}  // namespace

std::uint64_t saveForPerfetto(const Query& query, const std::filesystem::path& path) {
    if (!query.trace.hasTimeline())
        throw UsageError(lit("this capture has only totals, and no events to convert"));
    std::error_code ignored;
    const Head there = std::filesystem::is_regular_file(path, ignored) ? peek(path) : Head();
    if (there.format != &perfetto::importer() || !there.isExcerpt || isProtectedInput(path))
        requireReplaceable(path);
    Conversion conversion(query);
    std::uint64_t size = 0;
    replaceFiles({{path, {}, [&] {
                       std::string bytes = conversion.next();
                       size += bytes.size();
                       return bytes;
                   }}});
    return size;
}

}  // namespace ridgeline
