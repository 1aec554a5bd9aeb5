#include "widgets/timeline/TimelineCanvas.h"

#include <QEvent>
#include <QPainterPath>
#include <QScrollBar>

#include <algorithm>

#include "model/store/Launches.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/timeline/PathOverlay.h"
#include "widgets/timeline/Ruler.h"

namespace ridgeline {
namespace {

constexpr int kHeaderWidth = 210;
constexpr double kHitTolerance = 3;
constexpr std::size_t kMostArrows = 300;

const Track* trackAtOffset(std::span<const Track> tracks, int offset) {
    const auto track = std::ranges::upper_bound(tracks, offset, {},
                                                [](const Track& each) { return each.top + each.height; });
    return track == tracks.end() ? nullptr : &*track;
}

std::optional<QPointF> anchorOf(const TimelineCanvas& canvas, EventRef event) {
    constexpr double kFarOffScreen = 20000;  // curves to points much further are slow to draw
    const std::optional<QRectF> rect = canvas.rectOf(event);
    const std::optional<QRect> band = canvas.bandOf(Track::Key::of(event.lane));
    if (!band) return std::nullopt;
    const double y = rect ? rect->center().y() : band->center().y();
    return QPointF(
        std::clamp(canvas.view().xOf(canvas.timeline().rangeOf(event).start), -kFarOffScreen, kFarOffScreen),
        std::clamp(y, -kFarOffScreen, kFarOffScreen));
}

/// From each host call to its device work. An end whose lane is hidden has no arrow; one that is scrolled
/// away points off the edge.
void paintLaunchArrows(QPainter& painter, const TimelineCanvas& canvas, std::span<const Edge> launches,
                       const QColor& color) {
    for (const Edge& launch : launches) {
        const std::optional<QPointF> from = anchorOf(canvas, launch.from);
        const std::optional<QPointF> to = anchorOf(canvas, launch.to);
        if (!from || !to) continue;
        const QPointF bend(std::clamp((to->x() - from->x()) / 2, 18.0, 120.0), 0);
        QPainterPath curve(*from);
        curve.cubicTo(*from + bend, *to - bend - QPointF(6, 0), *to - QPointF(6, 0));
        painter.strokePath(curve, QPen(color, 1.4));
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawEllipse(*from, 2.5, 2.5);
        painter.drawPolygon(QPolygonF({*to, *to + QPointF(-8, -4), *to + QPointF(-8, 4)}));
    }
}

}  // namespace

TimelineCanvas::TimelineCanvas(CaptureState& state)
    : state_(state),
      timeline_(state.timeline()),
      view_(state.trace().span),
      layout_(*timeline_, fontMetrics().height() + 4),
      colors_(*timeline_),
      painter_(*timeline_, colors_),
      use_(state, [this] { invalidate(); }) {
    setAccessibleName(tr("Timeline"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // folding a lane must not move the time axis
    verticalScrollBar()->setSingleStep(24);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    viewport()->setMouseTracking(true);
    view_.frame(state.trace().activeSpan(), 0.01);
    connect(&state_, &CaptureState::selectionChanged, this, &TimelineCanvas::followSelection);
    connect(&state_, &CaptureState::focusChanged, this, &TimelineCanvas::updateEmphasis);
    connect(&state_, &CaptureState::bookmarksChanged, viewport(), qOverload<>(&QWidget::update));
    followSelection();
}

void TimelineCanvas::followSelection() {
    Selection bySteps = state_.selection();
    bySteps.range.reset();
    bySteps.iteration.reset();
    std::optional<TimeRange> span;
    if (!bySteps.steps.empty()) {
        for (const DeviceWindow& window : selectedWindows(state_.trace(), bySteps)) {
            for (const TimeRange range : window.ranges) extend(span, range);
        }
    }
    if (span && span != selectedSteps_)
        changeView([range = *span](Viewport& view) { view.frame(range, 0.05); });
    selectedSteps_ = span;
    changeTracks([this](TrackLayout& layout) { layout.setSelection(state_.selection()); });
    updateEmphasis();
    setPathShown(showsPath_);
}

void TimelineCanvas::setPathShown(bool shown) {
    showsPath_ = shown;
    pathJob_.cancel();
    path_.reset();
    invalidate();
    if (!shown) return;
    const auto trackOf = [](const Query& query) { return std::make_shared<const replay::PathTrack>(query); };
    state_.analyze(pathJob_, {}, trackOf, [this](std::shared_ptr<const replay::PathTrack> path) {
        path_ = std::move(path);
        invalidate();
    });
}

void TimelineCanvas::updateEmphasis() {
    // A clicked event has its outline; fading all else would hide what it is among.
    const Focus& focus = state_.focus();
    const bool isInTrace = !focus.events.empty() && !timeline_->isScopeLane(focus.events.back().lane);
    focusLaunches_ =
        isInTrace ? launchesOf(state_.trace(), focus.events.back(), kMostArrows) : std::vector<Edge>();
    colors_.setEmphasis(state_.selection().ops, focus.events.empty() ? focus.subject : Subject(), search_);
    invalidate();
}

void TimelineCanvas::setSearch(std::shared_ptr<const EventSearch> search) {
    search_ = std::move(search);
    updateEmphasis();
}

void TimelineCanvas::setHover(std::optional<QPointF> position) {
    hover_ = position;
    viewport()->update();
}

void TimelineCanvas::setDraggedRange(std::optional<TimeRange> range) {
    dragged_ = range;
    viewport()->update();
}

void TimelineCanvas::setMark(std::optional<TimeRange> range) {
    mark_ = range;
    viewport()->update();
}

void TimelineCanvas::setAllLaunchesShown(bool shown) {
    showsAllLaunches_ = shown;
    viewport()->update();
}

QRect TimelineCanvas::rulerArea() const {
    return {0, 0, viewport()->width(), fontMetrics().height() + 10};
}

QRect TimelineCanvas::pinnedArea() const {
    return {0, rulerArea().height(), viewport()->width(),
            std::min(TrackLayout::heightOf(layout_.pinned()), viewport()->height() * 2 / 3)};
}

QRect TimelineCanvas::scrollingArea() const {
    return viewport()->rect().adjusted(0, rulerArea().height() + pinnedArea().height(), 0, 0);
}

const Track* TimelineCanvas::stuckHeading() const {
    const int scroll = verticalScrollBar()->value();
    const Track* track = trackAtOffset(layout_.scrolling(), scroll);
    if (track == nullptr || track->isHeading()) {
        const bool hasLanes =
            track != nullptr && track != &layout_.scrolling().back() && !track[1].isHeading();
        return hasLanes && track->top < scroll ? track : nullptr;
    }
    while (!track->isHeading()) --track;
    return track;
}

const Track* TimelineCanvas::trackAt(int y) const {
    if (y < pinnedArea().top()) return nullptr;
    if (y < scrollingArea().top()) return trackAtOffset(layout_.pinned(), y - pinnedArea().top());
    if (const Track* stuck = stuckHeading(); stuck != nullptr && y < scrollingArea().top() + stuck->height)
        return stuck;
    return trackAtOffset(layout_.scrolling(), y - scrollingArea().top() + verticalScrollBar()->value());
}

const Track* TimelineCanvas::findTrack(Track::Key key) const {
    for (const std::span<const Track> tracks : {layout_.pinned(), layout_.scrolling()}) {
        if (const auto track = std::ranges::find(tracks, key, &Track::key); track != tracks.end())
            return &*track;
    }
    return nullptr;
}

QRect TimelineCanvas::bandOf(const Track& track) const {
    const int origin =
        track.isPinned ? pinnedArea().top() : scrollingArea().top() - verticalScrollBar()->value();
    return {0, origin + track.top, viewport()->width(), track.height};
}

std::optional<QRect> TimelineCanvas::bandOf(Track::Key key) const {
    const Track* track = findTrack(key);
    return track != nullptr ? std::optional(bandOf(*track)) : std::nullopt;
}

std::optional<EventRef> TimelineCanvas::eventAt(QPointF position) const {
    const int y = static_cast<int>(position.y());
    const Track* track = trackAt(y);
    if (track == nullptr || !track->isLane() || position.x() < view_.left()) return std::nullopt;
    const int row =
        std::clamp((y - bandOf(*track).top() - Track::kPadding) / track->rowHeight, 0, track->rows - 1);
    const auto tolerance = static_cast<Picoseconds>(kHitTolerance * view_.timePerPixel());
    const std::optional<EventIndex> event =
        timeline_->index(track->lane()).eventAt(row, view_.timeAt(position.x()), tolerance);
    return event ? std::optional(EventRef{track->lane(), *event}) : std::nullopt;
}

std::optional<QRectF> TimelineCanvas::rectOf(EventRef event) const {
    const Track* track = findTrack(Track::Key::of(event.lane));
    const int row = static_cast<int>(timeline_->index(event.lane).rowOf(event.index));
    if (track == nullptr || row >= track->rows) return std::nullopt;
    const auto xOf = [this](Picoseconds time) {
        return std::clamp(view_.xOf(time), -10.0, viewport()->width() + 10.0);
    };
    const TimeRange range = timeline_->rangeOf(event);
    return QRectF(xOf(range.start), bandOf(*track).top() + track->rowTop(row),
                  std::max(1.0, xOf(range.end) - xOf(range.start) - 1), std::max(1, track->rowHeight - 1));
}

std::vector<LaneId> TimelineCanvas::lanesBetween(int top, int bottom) const {
    std::vector<LaneId> lanes;
    for (int y = std::max(top, 0); y <= std::min(bottom, viewport()->height()); ++y) {
        const Track* track = trackAt(y);
        if (track != nullptr && track->isLane() && (lanes.empty() || lanes.back() != track->lane()))
            lanes.push_back(track->lane());
    }
    return lanes;
}

void TimelineCanvas::revealLane(LaneId lane, double above) {
    changeTracks([lane](TrackLayout& layout) { layout.unfoldTo(lane); });
    const Track* track = findTrack(Track::Key::of(lane));
    const Track* stuck = stuckHeading();
    if (track == nullptr || track->isPinned ||
        scrollingArea().adjusted(0, stuck != nullptr ? stuck->height : 0, 0, 0).contains(bandOf(*track)))
        return;
    verticalScrollBar()->setValue(track->top - qRound(above * scrollingArea().height()));
}

void TimelineCanvas::revealEvent(EventRef event, bool zoom) {
    const TimeRange range = timeline_->rangeOf(event);
    changeView([&](Viewport& view) {
        const TimeRange visible = view.visible();
        const double pixels = static_cast<double>(range.duration()) / view.timePerPixel();
        if (zoom && range.duration() > 0 && (pixels < 12 || pixels > view.width())) {
            view.frame(range, pixels < 12 ? 5 : 0.1);
        } else if (!visible.touches(range) ||
                   (zoom && (range.start < visible.start || range.end > visible.end))) {
            const Picoseconds start = range.start + ((range.duration() - visible.duration()) / 2);
            view.show({start, start + visible.duration()});
        }
    });
    revealLane(event.lane);
    const std::optional<QRectF> rect = rectOf(event);
    if (rect && rect->bottom() > viewport()->height()) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(rect->top()) -
                                      scrollingArea().center().y());
    }
}

void TimelineCanvas::invalidate() {
    frameIsCurrent_ = false;
    viewport()->update();
}

void TimelineCanvas::updateScrollRange() {
    verticalScrollBar()->setRange(
        0, std::max(0, TrackLayout::heightOf(layout_.scrolling()) - scrollingArea().height()));
    verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
    verticalScrollBar()->setPageStep(scrollingArea().height());
}

void TimelineCanvas::resizeEvent(QResizeEvent* /*event*/) {
    updateScrollRange();
    changeView(
        [this](Viewport& view) { view.setGeometry(kHeaderWidth, viewport()->width() - kHeaderWidth); });
}

void TimelineCanvas::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    if (event->type() != QEvent::StyleChange) return;
    colors_.forget();
    invalidate();
}

void TimelineCanvas::scrollContentsBy(int /*dx*/, int /*dy*/) {
    invalidate();
}

void TimelineCanvas::paintHeadings(bool isForPicture) {
    const QRect area = scrollingArea();
    const Track* stuck = stuckHeading();
    std::vector<std::pair<DeviceId, QRect>> bands;
    for (const Track* track = trackAtOffset(layout_.scrolling(), verticalScrollBar()->value());
         track != nullptr && track <= &layout_.scrolling().back() && bandOf(*track).top() <= area.bottom();
         ++track) {
        if (track->device && track != stuck) bands.emplace_back(*track->device, bandOf(*track));
    }
    const QRect top(area.topLeft(), QSize(area.width(), stuck != nullptr ? stuck->height : 0));
    if (stuck != nullptr && stuck->device) bands.emplace_back(*stuck->device, top);
    const auto devices = bands | std::views::keys;
    use_.request({devices.begin(), devices.end()}, view_, isForPicture);
    if (stuck != nullptr) painter_.paint(frame_, view_, {}, {stuck, 1}, top, stuck->top);
    QPainter painter(&frame_);
    for (const auto& [device, band] : bands) {
        painter.setClipRect(band == top ? top : area.adjusted(0, top.height(), 0, 0));
        use_.paint(painter, device, view_, band);
    }
}

void TimelineCanvas::renderFrame(double scale, bool isForPicture) {
    if (const QSize size = viewport()->size() * scale; frame_.size() != size) {
        frame_ = QImage(size, QImage::Format_RGB32);
        frame_.setDevicePixelRatio(scale);
        frameIsCurrent_ = false;
    }
    if (frameIsCurrent_ && !isForPicture) return;
    std::vector<Picoseconds> ticks;
    {
        QPainter painter(&frame_);
        ticks = paintRuler(painter, view_, rulerArea());
    }
    painter_.paint(frame_, view_, ticks, layout_.scrolling(), scrollingArea(), verticalScrollBar()->value());
    painter_.paint(frame_, view_, ticks, layout_.pinned(), pinnedArea(), 0);
    if (path_) {
        QPainter painter(&frame_);
        paintPath(painter, *this, state_.trace(), *path_,
                  viewport()->rect().adjusted(kHeaderWidth, rulerArea().height(), 0, 0));
    }
    paintHeadings(isForPicture);
    frameIsCurrent_ = true;
}

void TimelineCanvas::paintEvent(QPaintEvent* /*event*/) {
    renderFrame(devicePixelRatioF());
    QPainter painter(viewport());
    painter.drawImage(0, 0, frame_);
    paintOverlays(painter);
}

void TimelineCanvas::paintPicture(QPainter& painter, QSize size) {
    const QSize onScreen = viewport()->size();
    const int scroll = verticalScrollBar()->value();
    const auto fitTo = [this](QSize area) {
        viewport()->resize(area);
        resizeEvent(nullptr);  // a hidden widget gets none
    };
    hover_.reset();
    fitTo(size);
    renderFrame(painter.device()->devicePixelRatioF(), true);
    painter.save();
    painter.setFont(font());
    painter.drawImage(0, 0, frame_);
    paintOverlays(painter);
    painter.restore();
    frame_ = {};
    fitTo(onScreen);
    verticalScrollBar()->setValue(scroll);
    renderFrame(devicePixelRatioF(), true);
}

void TimelineCanvas::outline(QPainter& painter, EventRef event, const QPen& pen) const {
    const std::optional<QRectF> rect = rectOf(event);
    if (!rect) return;
    const bool isPinned = findTrack(Track::Key::of(event.lane))->isPinned;
    painter.setClipRect((isPinned ? pinnedArea() : scrollingArea()).adjusted(kHeaderWidth, 0, 0, 0));
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(*rect, 1.5, 1.5);
}

void TimelineCanvas::paintOverlays(QPainter& painter) const {
    if (!layout_.pinned().empty())
        painter.fillRect(0, pinnedArea().bottom() - 1, viewport()->width(), 2, theme().faint);
    if (layout_.scrolling().empty() && layout_.pinned().empty()) {
        painter.setPen(theme().muted);
        painter.drawText(scrollingArea(), Qt::AlignCenter, tr("No lane with events matches the filter."));
    }
    const Track* hovered = hover_ ? trackAt(static_cast<int>(hover_->y())) : nullptr;
    if (hovered != nullptr && hover_->x() < kHeaderWidth && !hovered->isHeading() && !hovered->isPinned) {
        const QRect pin = TrackPainter::pinRect(bandOf(*hovered), view_);
        painter.fillRect(pin.adjusted(-3, -1, 3, 1), theme().surface);
        themedIcon("pin").paint(&painter, pin);
    }

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(viewport()->rect().adjusted(kHeaderWidth, 0, 0, 0));
    const int bottom = viewport()->height();
    if (selectedSteps_) paintSpan(painter, view_, *selectedSteps_, rulerArea(), bottom, theme().muted);
    for (const Bookmark& bookmark : state_.bookmarks())
        paintSpan(painter, view_, bookmark.range, rulerArea(), bottom, theme().bookmark,
                  bookmark.note.isEmpty() ? tr("Bookmark") : bookmark.note);
    if (mark_) paintSpan(painter, view_, *mark_, rulerArea(), bottom, theme().warning);
    if (const std::optional<TimeRange> range = dragged_ ? dragged_ : state_.selection().range) {
        paintSpan(painter, view_, *range, rulerArea(), bottom, theme().accent);
    }
    if (const std::optional<EventRef> event = hover_ ? eventAt(*hover_) : std::nullopt)
        outline(painter, *event, QPen(theme().text, 1));
    for (const EventRef event : state_.focus().events) outline(painter, event, QPen(theme().text, 2));
    paintLaunches(painter);
}

void TimelineCanvas::paintLaunches(QPainter& painter) const {
    painter.setClipRect(viewport()->rect().adjusted(kHeaderWidth, rulerArea().height(), 0, 0));
    if (showsAllLaunches_) {
        const std::optional<std::vector<Edge>> launches =
            launchesIn(state_.trace(), view_.visible(), kMostArrows);
        if (launches) paintLaunchArrows(painter, *this, *launches, theme().muted);
        if (!launches || launches->empty()) {
            const QString text = launches ? tr("No launched work starts in this view")
                                          : tr("Zoom in to see the launch arrows");
            const QRect label = painter.fontMetrics().boundingRect(
                viewport()->rect().adjusted(0, 0, -16, -12), Qt::AlignRight | Qt::AlignBottom, text);
            painter.fillRect(label.adjusted(-8, -4, 8, 4), theme().selection);
            painter.setPen(theme().text);
            painter.drawText(label, Qt::AlignCenter | Qt::TextDontClip, text);
        }
    }
    paintLaunchArrows(painter, *this, focusLaunches_, theme().text);
}

}  // namespace ridgeline
