#pragma once

#include "model/views/View.h"

namespace ridgeline {

/// Divides the table's sums as the query's basis says, and states that in the figure `basis`.
void putOnBasis(const Query& query, const Traits& traits, Table& table);

// Titles of the figure `basis`. Under any other, times are per step and device.
inline constexpr std::string_view kTotalsOf = lit("Totals of");
inline constexpr std::string_view kPerDevice = lit("Per device, over");

/// For a view that is always of one step, or of what stands for one.
inline Figure basisFigure(bool hasSteps, const Message& text, std::string_view title = lit("Means of")) {
    return {"basis", hasSteps ? title : kPerDevice, Unit::Text, text};
}

}  // namespace ridgeline
