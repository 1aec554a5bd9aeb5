#pragma once

#include <QRgb>

#include <span>
#include <vector>

#include "widgets/timeline/EventColors.h"
#include "widgets/timeline/Viewport.h"

namespace ridgeline {

/// Works out a row of events as one line of pixels. A pixel takes the colour of what covers most of it, as
/// strong as it is busy.
class RowRaster {
public:
    /// `scale` is device pixels per logical pixel. The line is as long as `background`, and lasts until the
    /// next call.
    std::span<const QRgb> draw(std::span<const Slice> slices, const EventColors::OfLane& colors,
                               const Viewport& viewport, double scale, std::span<const QRgb> background);

private:
    struct Pixel {
        float coverage = 0;
        float strongest = 0;  ///< the coverage of the slice that gave the colour
        QRgb color = 0;

        void add(float covered, QRgb by) {
            coverage += covered;
            color = covered < strongest ? color : by;
            strongest = std::max(strongest, covered);
        }
    };

    std::vector<QRgb> line_;
};

}  // namespace ridgeline
