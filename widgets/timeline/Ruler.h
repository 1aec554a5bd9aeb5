#pragma once

#include <QPainter>

#include <vector>

#include "widgets/timeline/Viewport.h"

namespace ridgeline {

/// Paints the time axis across `area` and returns where its ticks are.
std::vector<Picoseconds> paintRuler(QPainter& painter, const Viewport& viewport, const QRect& area);

/// Shades `range` from the ruler down to `bottom`, and writes the text, or else its length, on the ruler.
void paintSpan(QPainter& painter, const Viewport& viewport, TimeRange range, const QRect& ruler, int bottom,
               const QColor& color, const QString& text = {});

}  // namespace ridgeline
