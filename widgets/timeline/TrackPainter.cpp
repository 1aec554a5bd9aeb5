#include "widgets/timeline/TrackPainter.h"

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"
#include "model/metrics/Collectives.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

constexpr double kNarrowestLabel = 26;
constexpr int kMostFoldedRows = 4;

}  // namespace

struct TrackPainter::Frame {
    const Viewport& viewport;
    QRect area;
    double scale;  ///< device pixels per logical pixel
    QRgb* bits;
    qsizetype stride;
    int firstColumn;  ///< of the events, in device pixels
    int imageHeight;
    QPainter painter;
};

QRect TrackPainter::pinRect(const QRect& band, const Viewport& viewport) {
    return {qRound(viewport.left()) - 22, band.top() + 5, 16, 16};
}

void TrackPainter::paint(QImage& image, const Viewport& viewport, std::span<const Picoseconds> ticks,
                         std::span<const Track> tracks, QRect area, int scroll) {
    const double scale = image.devicePixelRatio();
    const int firstColumn = std::min(qRound(viewport.left() * scale), image.width());
    Frame frame{viewport,
                area,
                scale,
                reinterpret_cast<QRgb*>(image.bits()),
                image.bytesPerLine() / 4,
                firstColumn,
                image.height(),
                QPainter(&image)};
    frame.painter.setClipRect(area);
    frame.painter.fillRect(area.intersected({0, area.top(), qRound(viewport.left()) + 1, area.height()}),
                           theme().surface);

    background_.assign(image.width() - firstColumn, theme().surface.rgb());
    for (const Picoseconds tick : ticks) {
        const auto column = static_cast<std::size_t>((viewport.xOf(tick) - viewport.left()) * scale);
        if (column < background_.size()) background_[column] = theme().grid.rgb();
    }

    const auto first = std::ranges::upper_bound(tracks, scroll, {},
                                                [](const Track& each) { return each.top + each.height; });
    const std::span<const Track> inSight(
        first, std::ranges::lower_bound(first, tracks.end(), scroll + area.height(), {}, &Track::top));
    const auto bandOf = [&](const Track& track) {
        return QRect(0, area.top() + track.top - scroll, area.width(), track.height);
    };
    std::vector<RowInSight> rows;
    for (const Track& track : inSight) {
        if (track.isLane()) addRows(frame, track, bandOf(track), rows);
    }
    int reached = area.top();
    for (RowInSight& row : rows) row.marginTop = std::exchange(reached, row.rect.bottom() + 1);
    copyLineDown(frame, background_, reached, area.bottom() + 1);
    parallelChunks(rows.size(), 4, [&](std::size_t from, std::size_t until) {
        paintRows(frame, std::span(rows).subspan(from, until - from));
    });
    for (const RowInSight& row : rows) paintLabels(frame, row);
    for (const Track& track : inSight) {
        if (track.isLane()) paintUnrecorded(frame, timeline_.lane(track.lane()), bandOf(track));
        if (track.key.type == Track::Key::Type::Counter) paintCounter(frame, track, bandOf(track));
        paintHeader(frame, track, bandOf(track));
    }
}

const QStaticText& TrackPainter::headerText(const QString& text, const QFont& font, int width) {
    if (headerTexts_.size() > 2000) headerTexts_.clear();
    QStaticText& cached = headerTexts_[{text, font.bold() ? -width : width}];
    if (cached.text().isEmpty()) {
        cached.setTextFormat(Qt::PlainText);
        cached.setText(QFontMetrics(font).elidedText(text, Qt::ElideMiddle, width));
        cached.prepare({}, font);
    }
    return cached;
}

void TrackPainter::paintHeader(Frame& frame, const Track& track, const QRect& band) {
    QPainter& painter = frame.painter;
    const int headerWidth = qRound(frame.viewport.left());
    const bool isHost = track.key.type == Track::Key::Type::Host;
    if (track.isHeading()) {
        painter.fillRect(band, isHost ? theme().selection : theme().hover);
    } else {
        painter.fillRect(headerWidth - 1, band.top(), 1, band.height(), theme().border);
    }
    painter.fillRect(band.left(), band.bottom(), band.width(), 1, theme().grid);

    // The name of a tall lane stays in sight while its rows scroll by.
    const int lineHeight = track.device ? band.height() : std::min(band.height(), 26);
    const int top = std::clamp(frame.area.top(), band.top(), band.bottom() + 1 - lineHeight);
    QRect text(track.isHeading() ? 22 : 32, top, 0, lineHeight);
    text.setRight(track.isHeading() && !track.device ? band.right()
                                                     : headerWidth - (track.isPinned ? 26 : 8));
    if (track.canFold)
        (track.isFolded ? foldedIcon_ : unfoldedIcon_)
            .paint(&painter, QRect(text.left() - 18, text.center().y() - 7, 16, 16));
    if (track.isPinned) pinIcon_.paint(&painter, pinRect(band, frame.viewport));

    const auto draw = [&](const QString& words, const QFont& font, const QColor& color, int width) {
        const QStaticText& ready = headerText(words, font, width);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawStaticText(text.left(),
                               text.top() + ((text.height() - painter.fontMetrics().height()) / 2), ready);
        return qRound(ready.size().width());
    };
    const int titleWidth =
        draw(track.title, track.isHeading() ? headingFont_ : titleFont_, theme().text, text.width());
    if (track.detail.isEmpty()) return;
    if (track.isHeading()) {
        text.setLeft(text.left() + titleWidth + 10);
    } else {
        text.translate(0, painter.fontMetrics().height() + 2);
    }
    if (!track.device || QFontMetrics(titleFont_).horizontalAdvance(track.detail) <= text.width())
        draw(track.detail, titleFont_, theme().muted, text.width());
}

void TrackPainter::addRows(const Frame& frame, const Track& track, const QRect& band,
                           std::vector<RowInSight>& rows) {
    // Folded stacks would put a row on each line of the screen, so one row stands for several.
    const int stride = track.isFolded ? (track.rows + kMostFoldedRows - 1) / kMostFoldedRows : 1;
    const int firstRow = std::max(0, (frame.area.top() - band.top() - Track::kPadding) / track.rowHeight);
    for (int row = firstRow - (firstRow % stride);
         row < track.rows && band.top() + track.rowTop(row) <= frame.area.bottom(); row += stride) {
        const QRect rect(
            0, band.top() + track.rowTop(row), band.width(),
            (std::min(stride, track.rows - row) * track.rowHeight) - (track.rowHeight > 3 ? 1 : 0));
        rows.push_back({track.lane(), row, rect, track.isFolded});
    }
}

// On any thread: it writes only the rows' own lines of the image.
void TrackPainter::paintRows(const Frame& frame, std::span<RowInSight> rows) const {
    const Viewport& viewport = frame.viewport;
    const auto resolution = static_cast<Picoseconds>(viewport.timePerPixel() / frame.scale);
    const double shortestLabelled = kNarrowestLabel * viewport.timePerPixel();
    std::vector<Slice> slices;
    slices.reserve(2 * background_.size());
    RowRaster raster;
    for (RowInSight& row : rows) {
        // A folded lane has many thin rows, in which finer detail would not show.
        timeline_.index(row.lane).query(row.number, viewport.visible(), resolution * (row.isFolded ? 4 : 1),
                                        slices);
        copyLineDown(frame, background_, row.marginTop, row.rect.top());
        copyLineDown(frame, raster.draw(slices, {colors_, row.lane}, viewport, frame.scale, background_),
                     row.rect.top(), row.rect.bottom() + 1);
        if (row.isFolded) continue;
        std::ranges::copy_if(slices, std::back_inserter(row.labelled), [&](const Slice& slice) {
            return static_cast<double>(slice.range.duration()) >= shortestLabelled;
        });
    }
}

void TrackPainter::copyLineDown(const Frame& frame, std::span<const QRgb> line, int top, int bottom) {
    const int first = qRound(std::max(top, frame.area.top()) * frame.scale);
    const int last =
        std::min(qRound(std::min(bottom, frame.area.bottom() + 1) * frame.scale), frame.imageHeight);
    for (int y = first; y < last; ++y)
        std::ranges::copy(line, frame.bits + (y * frame.stride) + frame.firstColumn);
}

QString eventLabel(const Timeline& timeline, EventRef event) {
    QString name = labelText(timeline.nameOf(event));
    // A backward op has the scope of its forward op, which may well be named "forward".
    if (const ScopeStacks::Scope* scope = timeline.scopeOf(event); scope != nullptr && scope->phase) {
        const std::string_view phase = phaseName(*scope->phase);
        if (containsIgnoringCase(scope->name, phase)) return name;
        return scope->phase == Phase::Backward ? QObject::tr("backward of %1").arg(name)
                                               : QString("%1 (%2)").arg(name, titleText(phase));
    }
    const std::optional<OpId> op = timeline.opOf(event);
    const std::string label =
        op ? collectiveLabel(timeline.trace(), timeline.trace().ops[*op]) : std::string();
    return label.empty() ? name : toQString(label);
}

const QStaticText& TrackPainter::label(EventRef event, int width) {
    constexpr int kWidthStep = 8;
    constexpr qsizetype kMostLabels = 20000;
    if (labels_.size() > kMostLabels) {
        labels_.clear();
        names_.clear();
    }
    const bool isScope = timeline_.isScopeLane(event.lane);
    QString& text =
        names_[{isScope, static_cast<std::uint32_t>(timeline_.lane(event.lane).events.type(event.index))}];
    if (text.isNull()) text = eventLabel(timeline_, event);
    // Widths come in steps, and all beyond the text's own are alike, so that zooming finds its labels ready.
    width = std::min(width / kWidthStep * kWidthStep, static_cast<int>(text.size()) * labelFont_.pixelSize());
    QStaticText& cached = labels_[{text, width}];
    if (cached.text().isEmpty()) {
        const QFontMetrics metrics(labelFont_);
        // A stump of each end would say less than the beginning.
        const bool isNarrow = width < 14 * metrics.averageCharWidth();
        const QString elided = isNarrow || isScope ? metrics.elidedText(text, Qt::ElideRight, width)
                                                   : elidedName(text, metrics, width);
        cached.setTextFormat(Qt::PlainText);
        cached.setText(elided.size() > 2 || elided == text ? elided : QString(" "));
    }
    return cached;
}

void TrackPainter::paintLabels(Frame& frame, const RowInSight& row) {
    if (row.labelled.empty()) return;
    const EventColors::OfLane colorOf(colors_, row.lane);
    const Viewport& viewport = frame.viewport;
    frame.painter.setFont(labelFont_);
    const double top = row.rect.top() + ((row.rect.height() - QFontMetrics(labelFont_).height()) / 2.0);
    for (const Slice& slice : row.labelled) {
        const double left = std::max(viewport.xOf(slice.range.start), viewport.left());
        const double width =
            std::min(viewport.xOf(slice.range.end), viewport.left() + viewport.width()) - left;
        if (width < kNarrowestLabel) continue;
        const QColor color = colorOf(slice.longest);
        const bool isFaded =
            std::abs(color.lightness() - theme().surface.lightness()) < (theme().isDark ? 22 : 34);
        frame.painter.setPen(isFaded ? theme().muted : textColorOn(color));
        frame.painter.drawStaticText(QPointF(left + 4, top),
                                     label({row.lane, slice.longest}, static_cast<int>(width) - 6));
    }
}

void TrackPainter::paintUnrecorded(Frame& frame, const Lane& lane, const QRect& band) const {
    const std::optional<DeviceId> device = timeline_.trace().groups[lane.group].device;
    if (lane.role != LaneRole::Ops || !device) return;
    const Viewport& viewport = frame.viewport;
    for (const TimeRange range : timeline_.trace().devices[*device].unrecorded) {
        if (!viewport.visible().touches(range)) continue;
        const double left = viewport.xOf(std::max(range.start, viewport.visible().start));
        const double right = viewport.xOf(std::min(range.end, viewport.visible().end));
        frame.painter.fillRect(QRectF(left, band.top(), right - left, band.height()),
                               QBrush(theme().colorOf(Part::Unrecorded), Qt::BDiagPattern));
    }
}

void TrackPainter::paintCounter(Frame& frame, const Track& track, const QRect& band) const {
    const Counter& counter =
        timeline_.trace().groups[static_cast<GroupId>(track.key.id)].counters[track.key.counter];
    const Viewport& viewport = frame.viewport;
    const double low = std::min(0.0, counter.bounds().low);
    const double range = std::max(counter.bounds().high, 0.0) - low;
    const double bottom = band.bottom() - 1;
    const auto yOf = [&](double value) {
        return std::round(bottom - (range > 0 ? (value - low) / range * (band.height() - 6) : 0));
    };
    const QColor fill = mix(theme().surface, theme().accent, 0.22);
    for (int x = qRound(viewport.left()); x < band.width(); ++x) {
        const std::optional<Counter::Bounds> bounds =
            counter.boundsIn({viewport.timeAt(x), viewport.timeAt(x + 1)});
        if (!bounds) continue;
        const double top = yOf(bounds->high);
        frame.painter.fillRect(QRectF(x, top, 1, bottom + 1 - top), fill);
        frame.painter.fillRect(QRectF(x, top, 1, yOf(bounds->low) - top + 1), theme().accent);
    }
}

}  // namespace ridgeline
