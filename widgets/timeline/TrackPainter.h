#pragma once

#include <QHash>
#include <QImage>
#include <QPainter>
#include <QStaticText>

#include <span>
#include <vector>

#include "widgets/common/Icons.h"
#include "widgets/timeline/RowRaster.h"
#include "widgets/timeline/TrackLayout.h"
#include "widgets/timeline/Viewport.h"

namespace ridgeline {

/// What an event's box reads.
QString eventLabel(const Timeline& timeline, EventRef event);

/// Draws tracks into an image. A row of events is worked out as one line of pixels and copied down, which is
/// about ten times faster than filling a rectangle for each.
class TrackPainter {
public:
    TrackPainter(const Timeline& timeline, EventColors& colors) : timeline_(timeline), colors_(colors) {}

    /// `tracks` as they show in `area`, in logical pixels, scrolled by `scroll`. Grid lines go at `ticks`.
    void paint(QImage& image, const Viewport& viewport, std::span<const Picoseconds> ticks,
               std::span<const Track> tracks, QRect area, int scroll);

    /// Where a track's header has its pin, given the track's band.
    static QRect pinRect(const QRect& band, const Viewport& viewport);

private:
    struct Frame;
    /// A row of a lane that is in sight.
    struct RowInSight {
        LaneId lane{};
        int number = 0;
        QRect rect;
        bool isFolded = false;
        int marginTop = 0;  ///< from here down to the row there is only the background
        std::vector<Slice> labelled;
    };

    void paintHeader(Frame& frame, const Track& track, const QRect& band);
    const QStaticText& headerText(const QString& text, const QFont& font, int width);
    static void addRows(const Frame& frame, const Track& track, const QRect& band,
                        std::vector<RowInSight>& rows);
    void paintRows(const Frame& frame, std::span<RowInSight> rows) const;
    void paintCounter(Frame& frame, const Track& track, const QRect& band) const;
    void paintUnrecorded(Frame& frame, const Lane& lane, const QRect& band) const;
    static void copyLineDown(const Frame& frame, std::span<const QRgb> line, int top, int bottom);
    void paintLabels(Frame& frame, const RowInSight& row);

    const QStaticText& label(EventRef event, int width);

    const Timeline& timeline_;
    EventColors& colors_;
    QFont labelFont_ = scaledFont(0.86);
    QFont titleFont_ = scaledFont(0.93);
    QFont headingFont_ = scaledFont(0.93, QFont::DemiBold);
    QIcon foldedIcon_ = themedIcon("right");
    QIcon unfoldedIcon_ = themedIcon("down");
    QIcon pinIcon_ = themedIcon("pin", &Theme::accent);

    std::vector<QRgb> background_;

    QHash<std::pair<int, std::uint32_t>, QString> names_;  ///< by whether it is a scope, and its type
    QHash<std::pair<QString, int>, QStaticText> labels_;
    QHash<std::pair<QString, int>, QStaticText> headerTexts_;
};

}  // namespace ridgeline
