#pragma once

#include "model/metrics/replay/CriticalPath.h"
#include "widgets/timeline/TimelineCanvas.h"

namespace ridgeline {

/// Fades what is off the critical path, draws a line over what is on it, and joins its parts across lanes. It
/// paints the tracks that lie in `area`.
void paintPath(QPainter& painter, const TimelineCanvas& canvas, const Trace& trace,
               const replay::PathTrack& path, QRect area);

}  // namespace ridgeline
