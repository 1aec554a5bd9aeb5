#pragma once

#include <QString>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/metrics/Selection.h"
#include "model/store/Timeline.h"

namespace ridgeline {

/// One horizontal band of the timeline: a heading, a lane or a counter.
struct Track {
    struct Key {
        enum class Type : std::uint8_t { Host, Group, Lane, Counter };

        Type type = Type::Lane;
        std::uint32_t id = 0;       ///< of the host, the lane, or the group (a counter's too)
        std::uint32_t counter = 0;  ///< its position in the group

        static Key of(LaneId lane) { return {Type::Lane, static_cast<std::uint32_t>(lane)}; }
        static Key of(GroupId group) { return {Type::Group, static_cast<std::uint32_t>(group)}; }
        static Key of(HostId host) { return {Type::Host, static_cast<std::uint32_t>(host)}; }
        auto operator<=>(const Key&) const = default;
    };

    Key key;
    QString title;
    QString detail;
    int top = 0;
    int height = 0;
    int rows = 0;  ///< drawn; a folded lane squeezes its first rows into the height of one
    int rowHeight = 0;
    bool canFold = false;
    bool isFolded = false;
    bool isPinned = false;
    std::optional<DeviceId> device;  ///< of a device's heading, which shows its use

    bool isHeading() const { return key.type == Key::Type::Host || key.type == Key::Type::Group; }
    bool isLane() const { return key.type == Key::Type::Lane; }
    LaneId lane() const { return static_cast<LaneId>(key.id); }

    /// From the track's top.
    int rowTop(int row) const { return kPadding + (row * rowHeight); }
    static constexpr int kPadding = 3;
};

/// Which tracks the timeline has and how tall they are, after folding, pinning and filtering. Empty lanes
/// have none.
class TrackLayout {
public:
    TrackLayout(const Timeline& timeline, int rowHeight);

    /// Each list counts its tops from zero.
    std::span<const Track> pinned() const { return pinned_; }
    std::span<const Track> scrolling() const { return scrolling_; }
    static int heightOf(std::span<const Track> tracks) {
        return tracks.empty() ? 0 : tracks.back().top + tracks.back().height;
    }

    void setSelection(const Selection& selection);
    void setFilter(const QString& text);
    void toggleFold(Track::Key key);
    void togglePin(Track::Key key);
    void foldAllGroups(bool folded);
    void foldLanes(LaneRole role);
    /// Only each device's heading shows, until it is unfolded.
    void setCompact(bool isCompact);
    static bool startsCompact(const Trace& trace);

    /// Unfolds whatever hides the lane or its rows.
    void unfoldTo(LaneId lane);

private:
    void rebuild();
    void addGroup(GroupId id, std::vector<Track> tracks, bool isHostOpen);
    bool isFolded(GroupId id) const;
    std::vector<Track> tracksOf(GroupId id) const;
    Track laneTrack(LaneId id) const;
    Track counterTrack(GroupId group, std::uint32_t counter) const;
    Track heading(Track::Key key, std::string_view title, const QString& detail) const;
    bool isSelected(const LaneGroup& group) const;
    bool isFolded(Track::Key key, bool byDefault) const;

    const Timeline& timeline_;
    int rowHeight_;
    bool isCompact_;
    Selection selection_;
    std::string filter_;
    std::map<Track::Key, bool> folded_;  ///< where the user has chosen
    std::vector<Track::Key> pins_;
    std::vector<Track> pinned_;
    std::vector<Track> scrolling_;
};

}  // namespace ridgeline
