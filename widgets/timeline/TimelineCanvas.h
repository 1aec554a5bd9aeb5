#pragma once

#include <QAbstractScrollArea>

#include <memory>
#include <optional>

#include "widgets/common/CaptureState.h"
#include "widgets/export/Chart.h"
#include "widgets/timeline/DeviceUse.h"
#include "widgets/timeline/TrackPainter.h"

namespace ridgeline {

namespace replay {
struct PathTrack;
}

/// The ruler and the tracks: what is where, and how it looks. TimelineInput decides what the pointer and keys
/// do.
class TimelineCanvas : public QAbstractScrollArea, public Chart {
    Q_OBJECT

public:
    /// The state's timeline must be ready.
    explicit TimelineCanvas(CaptureState& state);

    const Timeline& timeline() const { return *timeline_; }
    const Viewport& view() const { return view_; }
    const TrackLayout& tracks() const { return layout_; }
    const DeviceUse& use() const { return use_; }

    template <typename Change>
    void changeView(Change change) {
        change(view_);
        invalidate();
        emit viewChanged();
    }
    template <typename Change>
    void changeTracks(const Change& change) {
        change(layout_);
        updateScrollRange();
        invalidate();
    }

    /// Valid until the tracks next change.
    const Track* trackAt(int y) const;
    std::optional<QRect> bandOf(Track::Key key) const;
    std::optional<EventRef> eventAt(QPointF position) const;

    /// None if the event's row is folded or filtered away.
    std::optional<QRectF> rectOf(EventRef event) const;
    std::vector<LaneId> lanesBetween(int top, int bottom) const;

    /// Unfolds and scrolls to the lane, which then has that share of the height above it.
    void revealLane(LaneId lane, double above = 0.25);

    /// Brings the event into view; with `zoom`, also to a size that can be read.
    void revealEvent(EventRef event, bool zoom);

    void setSearch(std::shared_ptr<const EventSearch> search);
    void setHover(std::optional<QPointF> position);
    void setDraggedRange(std::optional<TimeRange> range);
    std::optional<TimeRange> mark() const { return mark_; }
    void setMark(std::optional<TimeRange> range);

    /// The focus always has its arrows. This shows those of all work in view too, once that is little enough.
    void setAllLaunchesShown(bool shown);
    const std::vector<Edge>& focusLaunches() const { return focusLaunches_; }

    /// The critical path through the selected time, once it is worked out.
    void setPathShown(bool shown);

    void paintPicture(QPainter& painter, QSize size) override;
    Legend legend() const override { return kindsLegend(); }
    bool isVector() const override { return false; }

signals:
    void viewChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    QRect rulerArea() const;
    QRect pinnedArea() const;
    QRect scrollingArea() const;
    const Track* findTrack(Track::Key key) const;
    QRect bandOf(const Track& track) const;
    void invalidate();
    void updateScrollRange();
    void updateEmphasis();
    void followSelection();
    /// The heading of the lanes at the top, while it stays in sight though its own place has scrolled away.
    const Track* stuckHeading() const;
    void renderFrame(double scale, bool isForPicture = false);
    void paintHeadings(bool isForPicture);
    void paintOverlays(QPainter& painter) const;
    void paintLaunches(QPainter& painter) const;
    void outline(QPainter& painter, EventRef event, const QPen& pen) const;

    CaptureState& state_;
    std::shared_ptr<const Timeline> timeline_;
    Viewport view_;
    TrackLayout layout_;
    EventColors colors_;
    TrackPainter painter_;
    DeviceUse use_;
    std::shared_ptr<const EventSearch> search_;
    std::optional<TimeRange> selectedSteps_;
    std::optional<QPointF> hover_;
    std::optional<TimeRange> dragged_;
    std::optional<TimeRange> mark_;

    std::vector<Edge> focusLaunches_;
    bool showsAllLaunches_ = false;
    bool showsPath_ = false;
    std::shared_ptr<const replay::PathTrack> path_;
    Job pathJob_;
    QImage frame_;  ///< all but the overlays, so that hovering draws no events
    bool frameIsCurrent_ = false;
};

}  // namespace ridgeline
