#include "model/formats/xspace/StepMarkers.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <set>

#include "model/formats/xspace/LinkIndex.h"
#include "model/formats/xspace/Record.h"

namespace ridgeline::xspace {
namespace {

/// A device's work for each marker.
using Work = std::vector<std::optional<TimeRange>>;

/// Time on one host thread that was spent for one step.
struct StepSpan {
    const DecodedLine* line = nullptr;
    TimeRange range;
    std::size_t marker = 0;
};

struct Marker {
    std::optional<std::int64_t> number;
    const DecodedLine* line = nullptr;
    TimeRange range;
};

/// A line with events that others cause.
struct ConsumingLine {
    const DecodedLine* line = nullptr;
    Work* work = nullptr;       ///< null on the host
    std::vector<bool> reached;  ///< two for each event: by a link of the file's own types, and by another
};

/// What the events of one variant tell about steps.
struct Sign {
    bool isMarker = false;
    bool stopsRegion = false;
    std::optional<std::int64_t> number;

    static Sign of(const Record& event) {
        return {event.stats().has("step_num") && (event.stats().has("_r") || event.name() == "TraceContext"),
                event.name() == "ThreadpoolListener::StopRegion", event.stats().integer("step_num")};
    }
};

class Follower {
public:
    Follower(const DecodedSpace& host, const Task& task) : task_(task) {
        for (const auto& [plane, lines] : host.planes) {
            absl::flat_hash_map<std::uint64_t, Sign> plainSigns;
            for (const DecodedLine& line : lines) {
                task.throwIfCancelled();
                if (plane->isHost()) readThread(*plane, line, plainSigns);
                if (line.links.empty()) continue;
                consumers_.add(lines_.size(), line.links, [](const Link& link) { return !link.produces; });
                Work* work = plane->isDevice() ? &work_[std::string(plane->shortName())] : nullptr;
                lines_.push_back({&line, work, std::vector<bool>(2 * std::size_t{line.events.size()})});
            }
        }
        consumers_.finish();
        keepOutermostMarkers();
    }

    /// Breadth first: a task that waits for the step before is also reached through that step, but by a
    /// longer way.
    MarkedSteps follow() {
        LinkIndex::Search search(consumers_);
        for (std::size_t index = 0; index < markers_.size(); ++index)
            pending_.push_back({markers_[index].line, markers_[index].range, index});
        for (; !pending_.empty(); pending_.pop_front()) {
            const StepSpan span = pending_.front();
            const auto startOf = [&](const Link& link) { return span.line->events.start(link.event); };
            auto link = std::ranges::lower_bound(span.line->links, span.range.start, {}, startOf);
            for (; link != span.line->links.end() && startOf(*link) <= span.range.end; ++link) {
                task_.poll(link->event);
                if (!link->produces) continue;
                search.forEachMatch(*link, [&](std::size_t line, const Link& consumer) {
                    return reach(lines_[line], consumer, span.marker);
                });
            }
        }
        return steps();
    }

private:
    /// `plainSigns`, by metadata id, are of events without stats, which many threads have in common.
    void readThread(const Plane& plane, const DecodedLine& line,
                    absl::flat_hash_map<std::uint64_t, Sign>& plainSigns) {
        IdVector<TypeId, Sign> signs;
        for (const Prototype prototype : line.prototypes.all()) {
            const auto known =
                prototype.stats.empty() ? plainSigns.find(prototype.metadataId) : plainSigns.end();
            const TypeId variant =
                signs.add(known != plainSigns.end() ? known->second : Sign::of(Record(plane, prototype)));
            if (prototype.stats.empty() && known == plainSigns.end())
                plainSigns[prototype.metadataId] = signs[variant];
        }
        if (std::ranges::none_of(signs, [](const Sign& sign) { return sign.isMarker || sign.stopsRegion; }))
            return;
        for (EventIndex index = 0; index < line.events.size(); ++index) {
            const Sign& sign = signs[line.events.type(index)];
            if (sign.stopsRegion) regionEnds_[&line].push_back(line.events.start(index));
            if (sign.isMarker) markers_.push_back({sign.number, &line, line.events.range(index)});
        }
    }

    void keepOutermostMarkers() {
        std::ranges::sort(markers_, {}, [](const Marker& marker) {
            return std::pair(marker.range.start, -marker.range.end);
        });
        absl::flat_hash_map<const DecodedLine*, Picoseconds> reached;
        std::vector<Marker> outermost;
        for (const Marker& marker : markers_) {
            const auto [entry, isFirst] = reached.try_emplace(marker.line, marker.range.end);
            if (isFirst || marker.range.end > entry->second) outermost.push_back(marker);
            entry->second = std::max(entry->second, marker.range.end);
        }
        markers_ = std::move(outermost);
    }

    /// A pool's task is marked by two instants. If the profiler stopped before the second, it lasts until the
    /// next task.
    Picoseconds endOfTask(const DecodedLine& line, EventIndex start) {
        const std::vector<Picoseconds>& ends = regionEnds_[&line];
        if (const auto end = std::ranges::lower_bound(ends, line.events.start(start)); end != ends.end())
            return *end;
        const auto next =
            std::find_if(std::ranges::upper_bound(line.links, start, {}, &Link::event), line.links.end(),
                         [](const Link& link) { return !link.produces && link.type == Link::kThreadPool; });
        return next == line.links.end() ? std::numeric_limits<Picoseconds>::max()
                                        : line.events.start(next->event);
    }

    /// False if it has been reached before, and so have all others of its key.
    bool reach(ConsumingLine& consumer, const Link& link, std::size_t marker) {
        auto reached = consumer.reached[(2 * std::size_t{link.event}) + (link.type < 0 ? 1 : 0)];
        if (reached) return false;
        reached = true;
        if (consumer.work != nullptr && link.type != Link::kCpuExecution) {
            addWork(*consumer.work, marker, consumer.line->events.range(link.event));
        } else {
            reachThread(*consumer.line, link, marker);
        }
        return true;
    }

    void addWork(Work& work, std::size_t marker, TimeRange range) const {
        if (work.empty()) work.resize(markers_.size());
        extend(work[marker], range);
    }

    [[gnu::noinline]] void reachThread(const DecodedLine& line, const Link& link, std::size_t marker) {
        TimeRange range = line.events.range(link.event);
        if (link.type == Link::kCpuExecution) {
            Work*& work = workOfCpus_[link.deviceOrdinal];
            if (work == nullptr) work = &work_[fmt::format("CPU:{}", link.deviceOrdinal)];
            addWork(*work, marker, range);
            return;
        }
        if (link.type == Link::kThreadPool) range.end = endOfTask(line, link.event);
        pending_.push_back({&line, range, marker});
    }

    MarkedSteps steps() const {
        std::set<std::optional<std::int64_t>> numbers;
        for (const Marker& marker : markers_) numbers.insert(marker.number);
        const bool numbered = numbers.size() == markers_.size() && !numbers.contains(std::nullopt);
        MarkedSteps steps{.hasJobsNumbers = numbered};
        for (const Marker& marker : markers_)
            steps.markers.push_back({numbered ? *marker.number : std::ssize(steps.markers), marker.range});
        for (const auto& [device, spans] : work_) {
            for (std::size_t index = 0; index < spans.size(); ++index) {
                const std::optional<TimeRange>& span = spans[index];
                if (!span) continue;
                const Step& marker = steps.markers[index];
                steps.byDevice[device].push_back(
                    {marker.number, {span->start, std::max(span->end, marker.range.end)}});
            }
        }
        return steps;
    }

    std::vector<Marker> markers_;
    const Task& task_;
    std::vector<ConsumingLine> lines_;
    LinkIndex consumers_;
    absl::flat_hash_map<const DecodedLine*, std::vector<Picoseconds>> regionEnds_;
    std::deque<StepSpan> pending_;
    std::map<std::string, Work> work_;                     ///< by device
    absl::flat_hash_map<std::int64_t, Work*> workOfCpus_;  ///< by ordinal
};

/// TensorFlow's CPU ops carry no links, but the host waits for them. None if that does not seem to be so.
std::vector<Step> stepsWithinMarkers(std::vector<Step> markers, const Events& ops) {
    std::optional<EventIndex> reached;
    for (Step& marker : markers) {
        const EventIndex first = ops.firstStartingAtOrAfter(marker.range.start);
        const EventIndex last = ops.firstStartingAtOrAfter(marker.range.end);
        if (first == last || (reached && first < *reached) || ops.end(last - 1) > marker.range.end) return {};
        marker.range.start = ops.start(first);
        reached = last;
    }
    return markers;
}

}  // namespace

void MarkedSteps::applyTo(Device& device, const Trace& trace) const {
    if (!device.steps.empty()) return;
    if (const auto linked = byDevice.find(std::string(device.name)); linked != byDevice.end()) {
        device.steps = linked->second;
    } else if (device.is(DeviceKind::Cpu) && byDevice.empty() && !device.opLanes.empty()) {
        device.steps = stepsWithinMarkers(markers, trace.lanes[device.opLanes.front()].events);
    }
    if (device.steps.empty()) return;
    device.stepOrigin = StepOrigin::HostMarker;
    device.hasJobsStepNumbers = hasJobsNumbers;
}

MarkedSteps followStepMarkers(const DecodedSpace& host, const Task& task) {
    const auto hasMarkers = [](const Plane& plane) {
        return plane.isHost() && plane.statTable.has("step_num");
    };
    return std::ranges::any_of(host.space->planes, hasMarkers) ? Follower(host, task).follow()
                                                               : MarkedSteps();
}

}  // namespace ridgeline::xspace
