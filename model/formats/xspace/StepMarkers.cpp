#include "model/formats/xspace/StepMarkers.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <set>

#include "model/formats/xspace/LinkIndex.h"
#include "model/formats/xspace/Record.h"

namespace ridgeline::xspace {
namespace {

/// Stretches of a device's work, each with its marker.
using Work = std::vector<std::pair<std::size_t, TimeRange>>;

/// Links of events that a host thread ran for one step.
struct Causes {
    std::span<const Link> links;
    std::size_t marker = 0;
};

/// An event that one of them caused.
struct Effect {
    const Link* link = nullptr;
    std::uint32_t line = 0;
    std::uint32_t marker = 0;
    /// On a host thread, the places of the links within it.
    std::uint32_t firstLink = 0;
    std::uint32_t lastLink = 0;
};

/// As many links as one core follows at a time.
constexpr std::size_t kShare = 1 << 14;
/// Fixed, so that the order of effects does not depend on the machine.
constexpr std::size_t kSharesAtOnce = 32;

struct Marker {
    std::optional<std::int64_t> number;
    const DecodedLine* line = nullptr;
    TimeRange range;
};

/// A line, and what is known of the events on it that others cause.
struct FollowedLine {
    const Plane* plane = nullptr;
    const DecodedLine* line = nullptr;
    std::size_t group = 0;      ///< of lines that one core looks after; 0 unless it is a device's
    std::vector<bool> reached;  ///< two for each event: by a link of the file's own types, and by another
    std::vector<Picoseconds> regionEnds;
    Work work;

    static std::size_t bitOf(const Link& link) {
        return (2 * std::size_t{link.event}) + (link.type < 0 ? 1 : 0);
    }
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
            for (const DecodedLine& line : lines)
                lines_.push_back({plane, &line, plane->isDevice() ? 1 + (lines_.size() % coreCount()) : 0});
        }
        std::vector<std::vector<Marker>> markers(lines_.size());
        PerThread<std::map<const Plane*, absl::flat_hash_map<std::uint64_t, Sign>>> plainSigns;
        parallelFor(lines_.size(), [&](std::size_t index) {
            task.throwIfCancelled();
            FollowedLine& own = lines_[index];
            if (own.plane->isHost()) markers[index] = readThread(own, plainSigns.local()[own.plane]);
            if (!own.line->links.empty()) own.reached.resize(2 * std::size_t{own.line->events.size()});
        });
        std::ranges::copy(std::views::join(markers), std::back_inserter(markers_));
        consumers_ = LinkIndex(
            lines_.size(), [this](std::size_t line) { return std::span(lines_[line].line->links); },
            [](const Link& link) { return !link.produces; });
        keepOutermostMarkers();
    }

    /// Breadth first: a task that waits for the step before is also reached through that step, but by a
    /// longer way. The cores look up effects side by side, and each line then takes its own in order.
    MarkedSteps follow() {
        for (std::size_t index = 0; index < markers_.size(); ++index)
            addCauses(linksIn(*markers_[index].line, markers_[index].range), index);
        std::vector<Share> shares(kSharesAtOnce);
        while (!pending_.empty()) {
            task_.throwIfCancelled();
            std::size_t count = 0;
            for (; count < shares.size() && !pending_.empty(); ++count) takePending(shares[count]);
            parallelFor(count, [&](std::size_t index) { findEffects(shares[index]); });
            const auto reachAll = [&](std::size_t group) {
                for (const Share& share : std::span(shares).first(count)) {
                    for (const Effect& effect : share.effects[group]) reach(effect);
                }
            };
            if (count > 1) {
                parallelFor(groups_, reachAll);
            } else {
                std::ranges::for_each(std::views::iota(std::size_t{0}, groups_), reachAll);
            }
        }
        return steps();
    }

private:
    struct Share {
        std::vector<Causes> causes;
        std::vector<std::vector<Effect>> effects;  ///< by group of lines; the first has all of the host's
        std::optional<LinkIndex::Search> search;
    };

    static std::span<const Link> linksIn(const DecodedLine& line, TimeRange range) {
        const auto startOf = [&](const Link& link) { return line.events.start(link.event); };
        const auto first = std::ranges::lower_bound(line.links, range.start, {}, startOf);
        return {first, std::ranges::upper_bound(first, line.links.end(), range.end, {}, startOf)};
    }

    void addCauses(std::span<const Link> links, std::size_t marker) {
        for (; !links.empty(); links = links.subspan(pending_.back().links.size()))
            pending_.push_back({links.first(std::min(kShare, links.size())), marker});
    }

    Effect effectOf(std::size_t line, const Link& link, std::size_t marker) const {
        Effect effect{&link, static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(marker)};
        const FollowedLine& own = lines_[line];
        if (own.group != 0 || link.type == Link::kCpuExecution) return effect;
        TimeRange range = own.line->events.range(link.event);
        if (link.type == Link::kThreadPool) range.end = endOfTask(own, link.event);
        const std::span<const Link> within = linksIn(*own.line, range);
        effect.firstLink = static_cast<std::uint32_t>(within.data() - own.line->links.data());
        effect.lastLink = static_cast<std::uint32_t>(effect.firstLink + within.size());
        return effect;
    }

    void takePending(Share& share) {
        share.causes.clear();
        for (std::size_t links = 0; links < kShare && !pending_.empty(); pending_.pop_front())
            links += share.causes.emplace_back(pending_.front()).links.size();
    }

    void findEffects(Share& share) const {
        if (!share.search) share.search.emplace(consumers_);
        share.effects.resize(groups_);
        for (std::vector<Effect>& effects : share.effects) effects.clear();
        // Once one of a key's effects is reached, so are all. Many causes may have the same many.
        absl::flat_hash_set<std::pair<std::int8_t, std::uint64_t>> keysWithMany;
        for (const auto& [links, marker] : share.causes) {
            for (const Link& cause : links) {
                if (!cause.produces) continue;
                std::size_t found = 0;
                share.search->forEachMatch(cause, [&, marker = marker](std::size_t line, const Link& link) {
                    if (lines_[line].reached[FollowedLine::bitOf(link)] ||
                        (++found == 2 && !keysWithMany.insert(cause.key()).second))
                        return false;
                    share.effects[lines_[line].group].push_back(effectOf(line, link, marker));
                    return true;
                });
            }
        }
    }

    /// `plainSigns`, by metadata id, are of events without stats, which many threads have in common.
    static std::vector<Marker> readThread(FollowedLine& thread,
                                          absl::flat_hash_map<std::uint64_t, Sign>& plainSigns) {
        const DecodedLine& line = *thread.line;
        IdVector<TypeId, Sign> signs;
        for (const Prototype prototype : line.prototypes.all()) {
            const auto known =
                prototype.stats.empty() ? plainSigns.find(prototype.metadataId) : plainSigns.end();
            const TypeId variant = signs.add(
                known != plainSigns.end() ? known->second : Sign::of(Record(*thread.plane, prototype)));
            if (prototype.stats.empty() && known == plainSigns.end())
                plainSigns[prototype.metadataId] = signs[variant];
        }
        if (std::ranges::none_of(signs, [](const Sign& sign) { return sign.isMarker || sign.stopsRegion; }))
            return {};
        std::vector<Marker> markers;
        for (EventIndex index = 0; index < line.events.size(); ++index) {
            const Sign& sign = signs[line.events.type(index)];
            if (sign.stopsRegion) thread.regionEnds.push_back(line.events.start(index));
            if (sign.isMarker) markers.push_back({sign.number, &line, line.events.range(index)});
        }
        return markers;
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
    static Picoseconds endOfTask(const FollowedLine& thread, EventIndex start) {
        const DecodedLine& line = *thread.line;
        const std::vector<Picoseconds>& ends = thread.regionEnds;
        if (const auto end = std::ranges::lower_bound(ends, line.events.start(start)); end != ends.end())
            return *end;
        const auto next =
            std::find_if(std::ranges::upper_bound(line.links, start, {}, &Link::event), line.links.end(),
                         [](const Link& link) { return !link.produces && link.type == Link::kThreadPool; });
        return next == line.links.end() ? std::numeric_limits<Picoseconds>::max()
                                        : line.events.start(next->event);
    }

    void reach(const Effect& effect) {
        FollowedLine& own = lines_[effect.line];
        const Link& link = *effect.link;
        auto reached = own.reached[FollowedLine::bitOf(link)];
        if (reached) return;
        reached = true;
        const TimeRange range = own.line->events.range(link.event);
        if (own.group != 0) {
            addWork(own.work, effect.marker, range);
        } else if (link.type == Link::kCpuExecution) {
            addWork(workOfCpus_[link.deviceOrdinal], effect.marker, range);
        } else {
            addCauses(std::span(own.line->links).first(effect.lastLink).subspan(effect.firstLink),
                      effect.marker);
        }
    }

    static void addWork(Work& work, std::size_t marker, TimeRange range) {
        if (work.empty() || work.back().first != marker) work.emplace_back(marker, range);
        TimeRange& span = work.back().second;
        span = {std::min(span.start, range.start), std::max(span.end, range.end)};
    }

    /// By device, then by marker.
    std::map<std::string, std::vector<std::optional<TimeRange>>> spansOfWork() const {
        std::map<std::string, std::vector<std::optional<TimeRange>>> all;
        const auto add = [&](const std::string& device, const Work& work) {
            if (work.empty()) return;
            auto& spans = all.try_emplace(device, markers_.size()).first->second;
            for (const auto& [marker, range] : work) extend(spans[marker], range);
        };
        for (const FollowedLine& line : lines_) add(std::string(line.plane->shortName()), line.work);
        for (const auto& [ordinal, work] : workOfCpus_) add(fmt::format("CPU:{}", ordinal), work);
        return all;
    }

    MarkedSteps steps() const {
        std::set<std::optional<std::int64_t>> numbers;
        for (const Marker& marker : markers_) numbers.insert(marker.number);
        const bool numbered = numbers.size() == markers_.size() && !numbers.contains(std::nullopt);
        MarkedSteps steps{.hasJobsNumbers = numbered};
        for (const Marker& marker : markers_)
            steps.markers.push_back({numbered ? *marker.number : std::ssize(steps.markers), marker.range});
        for (const auto& [device, spans] : spansOfWork()) {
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
    std::size_t groups_ = 1 + coreCount();
    std::vector<FollowedLine> lines_;
    LinkIndex consumers_;
    std::deque<Causes> pending_;
    absl::flat_hash_map<std::int64_t, Work> workOfCpus_;  ///< by ordinal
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
