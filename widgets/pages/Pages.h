#pragma once

#include "widgets/pages/AnalysisPage.h"

namespace ridgeline {

/// The page of a view, by its name: one of its own if it has one, else a table.
Page* makePage(CaptureState& state, const QString& view);

}  // namespace ridgeline
