#include "widgets/timeline/PathOverlay.h"

#include <QPainter>

#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr int kLineWidth = 3;

void paintPathOnLane(QPainter& painter, const Viewport& view, QRect band, std::span<const TimeRange> spans,
                     const QColor& veil) {
    const auto xOf = [&](Picoseconds time) {
        return std::clamp(view.xOf(time), view.left(), view.left() + view.width());
    };
    double reached = view.left();
    while (!spans.empty()) {
        const double from = std::max(reached, std::floor(xOf(spans.front().start)));
        const double to = std::max(from + 1, std::ceil(xOf(spans.front().end)));
        painter.fillRect(QRectF(reached, band.top(), from - reached, band.height()), veil);
        painter.fillRect(QRectF(from, band.top(), to - from, kLineWidth), theme().slower);
        reached = to;
        // What ends within the pixels that are done adds nothing.
        spans = {std::ranges::upper_bound(spans.subspan(1), view.timeAt(to), {}, &TimeRange::end),
                 spans.end()};
    }
    painter.fillRect(QRectF(reached, band.top(), band.right() + 1 - reached, band.height()), veil);
}

}  // namespace

void paintPath(QPainter& painter, const TimelineCanvas& canvas, const Trace& trace,
               const replay::PathTrack& path, QRect area) {
    constexpr std::ptrdiff_t kMostHops = 400;
    const Viewport& view = canvas.view();
    painter.save();
    painter.setClipRect(area);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int y = area.top(); y <= area.bottom();) {
        const Track* track = canvas.trackAt(y);
        if (track == nullptr) break;
        const QRect band = *canvas.bandOf(track->key);
        const auto spansOn = [&](LaneId id) {
            const auto lane = path.lanes.find(id);
            return lane == path.lanes.end() ? std::span<const TimeRange>()
                                            : lane->second.touching(view.visible());
        };
        const QRect shown(QPoint(0, y), band.bottomRight());
        if (track->isLane() && canvas.timeline().lane(track->lane()).role != LaneRole::Steps) {
            paintPathOnLane(painter, view, shown, spansOn(track->lane()), withAlpha(theme().surface, 185));
        } else if (track->key.type == Track::Key::Type::Group && track->isFolded) {
            for (const LaneId lane : trace.groups[static_cast<GroupId>(track->key.id)].lanes)
                paintPathOnLane(painter, view, shown, spansOn(lane), Qt::transparent);
        }
        y = std::max(y, band.bottom()) + 1;
    }
    const auto first =
        std::ranges::lower_bound(path.hops, view.visible().start, {}, &replay::PathTrack::Hop::leaves);
    const auto last =
        std::ranges::lower_bound(path.hops, view.visible().end, {}, &replay::PathTrack::Hop::leaves);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().slower, 1.2));
    const auto bandOf = [&](LaneId lane) {
        const std::optional<QRect> own = canvas.bandOf(Track::Key::of(lane));
        return own ? own : canvas.bandOf(Track::Key::of(trace.lanes[lane].group));
    };
    for (auto hop = first; hop != last && last - first <= kMostHops; ++hop) {
        const std::optional<QRect> from = bandOf(hop->from);
        const std::optional<QRect> to = bandOf(hop->to);
        if (from && to)
            painter.drawLine(QPointF(view.xOf(hop->leaves), from->top() + 1.5),
                             QPointF(std::min(view.xOf(hop->arrives), 10.0 * area.width()), to->top() + 1.5));
    }
    painter.restore();
}

}  // namespace ridgeline
