#include "widgets/timeline/TrackLayout.h"

#include <QCoreApplication>

#include <algorithm>

#include "model/base/Text.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

using TrackType = Track::Key::Type;

void stackUp(std::vector<Track>& tracks) {
    int top = 0;
    for (Track& track : tracks) track.top = std::exchange(top, top + track.height);
}

/// A thread's name ends in a long id that tells nothing; its last digits are enough to tell threads apart.
QString laneTitle(const Lane& lane) {
    if (!lane.eventsInFile) return labelText(localTitle(lane.name));  // ours
    const std::string_view id = afterLast(lane.name, '/');
    if (lane.role != LaneRole::Thread || id == lane.name || id.size() < 9 || !parseInteger(id))
        return labelText(lane.name);
    return labelText(lane.name.substr(0, lane.name.size() - id.size())) + "…" +
           toQString(id.substr(id.size() - 4));
}

}  // namespace

TrackLayout::TrackLayout(const Timeline& timeline, int rowHeight)
    : timeline_(timeline), rowHeight_(rowHeight), isCompact_(startsCompact(timeline.trace())) {
    rebuild();
}

bool TrackLayout::startsCompact(const Trace& trace) {
    constexpr std::size_t kFewestHosts = 4;
    return trace.hosts.size() >= kFewestHosts && !trace.devices.empty();
}

void TrackLayout::setCompact(bool isCompact) {
    if (std::exchange(isCompact_, isCompact) == isCompact) return;
    std::erase_if(folded_, [](const auto& entry) {
        return entry.first.type == TrackType::Host || entry.first.type == TrackType::Group;
    });
    rebuild();
}

void TrackLayout::setSelection(const Selection& selection) {
    const bool isAsBefore = selection.hosts == selection_.hosts && selection.devices == selection_.devices;
    selection_ = selection;
    if (!isAsBefore) rebuild();
}

void TrackLayout::setFilter(const QString& text) {
    const std::string before = std::exchange(filter_, text.trimmed().toStdString());
    if (filter_ != before) rebuild();
}

void TrackLayout::toggleFold(Track::Key key) {
    for (const std::vector<Track>* tracks : {&pinned_, &scrolling_}) {
        const auto track = std::ranges::find(*tracks, key, &Track::key);
        if (track != tracks->end() && track->canFold) folded_[key] = !track->isFolded;
    }
    rebuild();
}

void TrackLayout::togglePin(Track::Key key) {
    if (std::erase(pins_, key) == 0) pins_.push_back(key);
    rebuild();
}

void TrackLayout::foldAllGroups(bool folded) {
    for (const GroupId group : timeline_.trace().groups.ids()) folded_[Track::Key::of(group)] = folded;
    rebuild();
}

void TrackLayout::foldLanes(LaneRole role) {
    for (const LaneId lane : timeline_.laneIds()) {
        if (timeline_.lane(lane).role == role) folded_[Track::Key::of(lane)] = true;
    }
    rebuild();
}

void TrackLayout::unfoldTo(LaneId lane) {
    const GroupId group = timeline_.lane(lane).group;
    folded_[Track::Key::of(lane)] = false;
    folded_[Track::Key::of(group)] = false;
    folded_[Track::Key::of(timeline_.trace().groups[group].host)] = false;
    rebuild();
}

bool TrackLayout::isFolded(Track::Key key, bool byDefault) const {
    const auto chosen = folded_.find(key);
    return chosen == folded_.end() ? byDefault : chosen->second;
}

// One host's threads would push the next host's devices off the screen.
bool TrackLayout::isFolded(GroupId id) const {
    const Trace& trace = timeline_.trace();
    const bool isOfThreads = !trace.groups[id].device;
    return filter_.empty() &&
           isFolded(Track::Key::of(id),
                    !trace.devices.empty() && (isCompact_ || (isOfThreads && trace.hosts.size() > 1)));
}

bool TrackLayout::isSelected(const LaneGroup& group) const {
    const Trace& trace = timeline_.trace();
    return group.device ? selection_.includes(trace, *group.device) : selection_.includes(trace, group.host);
}

Track TrackLayout::heading(Track::Key key, std::string_view title, const QString& detail) const {
    return {.key = key,
            .title = labelText(localTitle(title)),
            .detail = detail,
            .height = rowHeight_ + 6,
            .canFold = true,
            .isFolded = filter_.empty() && isFolded(key, false)};
}

Track TrackLayout::laneTrack(LaneId id) const {
    const Lane& lane = timeline_.lane(id);
    const int rows = static_cast<int>(timeline_.index(id).rowCount());
    const bool isSecondary = lane.role == LaneRole::InFlight || lane.role == LaneRole::Derived;
    Track track{.key = Track::Key::of(id),
                .title = laneTitle(lane),
                .rows = rows,
                .rowHeight = rowHeight_,
                .canFold = rows > 1};
    track.isFolded =
        track.canFold && isFolded(track.key, !timeline_.launches(id) && rows > (isSecondary ? 3 : 16));
    if (track.isFolded) {
        track.rows = std::min(rows, rowHeight_);
        track.rowHeight = rowHeight_ / track.rows;
    }
    track.height = (track.isFolded ? 1 : rows) * rowHeight_ + 2 * Track::kPadding;
    return track;
}

Track TrackLayout::counterTrack(GroupId group, std::uint32_t counter) const {
    const Counter& series = timeline_.trace().groups[group].counters[counter];
    return {.key = {TrackType::Counter, static_cast<std::uint32_t>(group), counter},
            .title = labelText(series.name()),
            .detail = QCoreApplication::translate("TrackLayout", "up to %1")
                          .arg(toQString(formatQuantity(series.bounds().high, series.unit()))),
            .height = (2 * rowHeight_) + 4};
}

std::vector<Track> TrackLayout::tracksOf(GroupId id) const {
    const Trace& trace = timeline_.trace();
    const LaneGroup& group = trace.groups[id];
    const auto passes = [&](std::string_view name) {
        return containsIgnoringCase(name, filter_) || containsIgnoringCase(group.name, filter_) ||
               (trace.hosts.size() > 1 && containsIgnoringCase(trace.hosts[group.host].name, filter_));
    };
    std::vector<Track> tracks;
    for (const LaneId lane : timeline_.lanesOf(id)) {
        if (!timeline_.lane(lane).events.empty() && passes(timeline_.lane(lane).name))
            tracks.push_back(laneTrack(lane));
    }
    for (std::uint32_t counter = 0; counter < group.counters.size(); ++counter) {
        if (passes(group.counters[counter].name())) tracks.push_back(counterTrack(id, counter));
    }
    return tracks;
}

void TrackLayout::addGroup(GroupId id, std::vector<Track> tracks, bool isHostOpen) {
    const Trace& trace = timeline_.trace();
    const LaneGroup& group = trace.groups[id];
    const Track::Key key = Track::Key::of(id);
    if (!group.device && isCompact_ && !isHostOpen && isFolded(id)) return;
    Track& title = scrolling_.emplace_back(
        heading(key, group.name,
                labelText(group.device ? trace.devices[*group.device].model : trace.hosts[group.host].name)));
    title.isFolded = isFolded(id);
    if (group.device && !trace.devices[*group.device].opLanes.empty() &&
        trace.groupOf(trace.devices[*group.device]) == id) {
        title.device = group.device;
        title.title = labelText(trace.deviceLabel(*group.device));
        title.height = (isCompact_ ? 2 * rowHeight_ : rowHeight_ + 10);
    }
    // Unless the user has folded them away, the threads that launch the devices' work stay in sight.
    if (title.isFolded)
        std::erase_if(tracks, [&](const Track& track) {
            return folded_.contains(key) || !track.isLane() || !timeline_.launches(track.lane());
        });
    scrolling_.insert(scrolling_.end(), tracks.begin(), tracks.end());
}

void TrackLayout::rebuild() {
    const Trace& trace = timeline_.trace();
    scrolling_.clear();
    std::optional<HostId> host;
    bool hostIsFolded = false;
    bool hostIsOpen = false;
    for (const GroupId id : timeline_.groups()) {
        const LaneGroup& group = trace.groups[id];
        std::vector<Track> tracks = isSelected(group) ? tracksOf(id) : std::vector<Track>();
        std::erase_if(tracks,
                      [this](const Track& track) { return std::ranges::count(pins_, track.key) > 0; });
        if (tracks.empty()) continue;
        if (std::exchange(host, group.host) != group.host) {
            hostIsOpen = false;
            if (trace.hosts.size() > 1 && !isCompact_) {
                scrolling_.push_back(heading(Track::Key::of(group.host), trace.hosts[group.host].name, {}));
                hostIsFolded = scrolling_.back().isFolded;
            }
        }
        hostIsOpen |= group.device && !isFolded(id);
        if (!hostIsFolded) addGroup(id, std::move(tracks), hostIsOpen);
    }
    stackUp(scrolling_);

    pinned_.clear();
    for (const Track::Key key : pins_) {
        const bool isLane = key.type == TrackType::Lane;
        const GroupId id =
            isLane ? timeline_.lane(static_cast<LaneId>(key.id)).group : static_cast<GroupId>(key.id);
        Track& track = pinned_.emplace_back(isLane ? laneTrack(static_cast<LaneId>(key.id))
                                                   : counterTrack(id, key.counter));
        if (const std::optional<DeviceId> device = trace.groups[id].device)
            track.title.prepend(labelText(trace.deviceLabel(*device)) + ' ');
        track.isPinned = true;
    }
    stackUp(pinned_);
}

}  // namespace ridgeline
