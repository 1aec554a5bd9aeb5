#pragma once

#include <absl/numeric/int128.h>

#include <optional>
#include <string_view>

#include "model/base/Time.h"

namespace ridgeline {

/// Picoseconds on a file's own clock, which may count from 1970.
using WideTime = absl::int128;

/// A decimal number, perhaps with an exponent, times 10^`scale`, rounded. It is exact where a double would
/// round: microseconds since 1970 with three decimals have 19 digits. None if it is no number, or is absurd.
std::optional<WideTime> parseScaled(std::string_view text, int scale);

/// None unless all of `text` is a finite number.
std::optional<double> parseReal(std::string_view text);

/// None if it is negative, or longer than any event can be.
std::optional<Picoseconds> asDuration(std::optional<WideTime> time);

/// None if the two are too far apart to belong to one capture.
std::optional<Picoseconds> timeSince(WideTime origin, WideTime time);

}  // namespace ridgeline
