#include "widgets/timeline/RowRaster.h"

#include <algorithm>
#include <utility>

namespace ridgeline {
namespace {

/// The faintest that an event is drawn, however little of a pixel it covers.
constexpr float kFaintest = 0.6F;

[[gnu::always_inline]] inline QRgb blendRgb(QRgb from, QRgb to, float amount) {
    const auto weight = static_cast<QRgb>(static_cast<int>(amount * 256));
    // Red and blue are far enough apart to share a multiplication.
    const auto channels = [&](QRgb mask) {
        return (((from & mask) * (256 - weight) + (to & mask) * weight) >> 8) & mask;
    };
    return 0xff000000 | channels(0xff00ff) | channels(0x00ff00);
}

}  // namespace

std::span<const QRgb> RowRaster::draw(std::span<const Slice> slices, const EventColors::OfLane& colors,
                                      const Viewport& viewport, double scale,
                                      std::span<const QRgb> background) {
    line_.assign(background.begin(), background.end());

    if (line_.empty()) return {};
    const auto columns = static_cast<double>(line_.size());
    const double pixelsPerTime = scale / viewport.timePerPixel();
    const Picoseconds origin = viewport.visible().start;
    // Slices come in order, so a pixel is finished once one starts beyond it.
    int open = 0;
    Pixel pixel;
    const auto moveTo = [&](int column) {
        if (pixel.color != 0)
            line_[open] = blendRgb(line_[open], pixel.color,
                                   kFaintest + ((1 - kFaintest) * std::min(pixel.coverage, 1.0F)));
        pixel = {};
        open = column;
    };
    for (const Slice& slice : slices) {
        double left = static_cast<double>(slice.range.start - origin) * pixelsPerTime;
        double right = static_cast<double>(slice.range.end - origin) * pixelsPerTime;
        if (right < 0) continue;
        if (right - left > 4 * scale) {  // wide enough for crisp edges and a gap before its neighbour
            left = qRound(std::clamp(left, 0.0, columns));
            right = qRound(std::min(right, columns + 1)) - 1;
        }
        left = std::clamp(left, 0.0, columns - 1);
        right = std::clamp(right, left + 1e-3, columns);
        const double density = slice.count == 1 ? 1
                                                : static_cast<double>(slice.busy + 1) /
                                                      static_cast<double>(slice.range.duration() + 1);
        const QRgb color = colors(slice.longest);
        const int first = std::max(open, static_cast<int>(left));
        const int last = static_cast<int>(right - 1e-4);
        if (first > open) moveTo(first);
        pixel.add(static_cast<float>(density * (std::min(right, first + 1.0) - left)), color);
        if (last <= first) continue;
        moveTo(last);
        const auto between = std::span(line_).subspan(first + 1, last - first - 1);
        const auto strength = static_cast<float>(kFaintest + ((1 - kFaintest) * density));
        if (slice.count == 1) {
            std::ranges::fill(between, color);
        } else {
            for (QRgb& each : between) each = blendRgb(each, color, std::min(strength, 1.0F));
        }
        pixel.add(static_cast<float>(density * (right - last)), color);
    }
    moveTo(open);
    return line_;
}

}  // namespace ridgeline
