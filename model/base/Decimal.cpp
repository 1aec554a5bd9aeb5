#include "model/base/Decimal.h"

#include <absl/strings/charconv.h>

#include <array>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// Nearly all times are digits around a point, few enough for 64 bits on each side.
std::optional<WideTime> parsePlain(std::string_view text, int scale) {
    constexpr auto kPowers =
        std::to_array<std::uint64_t>({1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000,
                                      1'000'000'000, 10'000'000'000, 100'000'000'000, 1'000'000'000'000});
    const auto takeDigits = [&text](std::uint64_t& number) {
        std::size_t count = 0;
        for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count)
            number = (number * 10) + static_cast<unsigned>(text[count] - '0');
        text.remove_prefix(count);
        return count;
    };
    std::uint64_t whole = 0;
    std::uint64_t fraction = 0;
    const std::size_t before = takeDigits(whole);
    if (text.starts_with('.')) text.remove_prefix(1);
    const std::size_t after = takeDigits(fraction);
    if (!text.empty() || before == 0 || before > 19 || std::cmp_greater(after, scale) ||
        std::cmp_greater_equal(scale, kPowers.size()))
        return std::nullopt;
    return static_cast<WideTime>((absl::uint128(whole) * kPowers.at(scale)) +
                                 (fraction * kPowers.at(scale - after)));
}

WideTime timesPowerOfTen(absl::uint128 digits, std::int64_t power) {
    for (; power > 0; --power) digits *= 10;
    for (; power < 0 && digits != 0; ++power) digits = (digits + (power == -1 ? 5 : 0)) / 10;
    return static_cast<WideTime>(digits);
}

}  // namespace

std::optional<WideTime> parseScaled(std::string_view text, int scale) {
    if (const std::optional<WideTime> plain = parsePlain(text, scale)) return plain;
    constexpr int kMostDigits = 32;
    const bool isNegative = text.starts_with('-');
    if (isNegative || text.starts_with('+')) text.remove_prefix(1);
    absl::uint128 digits = 0;
    int kept = 0;
    bool hasDigit = false;
    bool inFraction = false;
    std::int64_t power = scale;
    for (; !text.empty(); text.remove_prefix(1)) {
        const char letter = text.front();
        if (letter == '.' && !std::exchange(inFraction, true)) continue;
        if (letter < '0' || letter > '9') break;
        hasDigit = true;
        if (kept == kMostDigits) {
            power += inFraction ? 0 : 1;
            continue;
        }
        digits = (digits * 10) + static_cast<unsigned>(letter - '0');
        kept += digits != 0 ? 1 : 0;
        power -= inFraction ? 1 : 0;
    }
    if (text.starts_with('e') || text.starts_with('E')) {
        const std::optional<std::int64_t> exponent =
            parseInteger(text.substr(text.substr(1).starts_with('+') ? 2 : 1));
        if (!exponent || *exponent > 400 || *exponent < -400) return std::nullopt;
        power += *exponent;
        text = {};
    }
    if (!hasDigit || !text.empty() || (digits != 0 && kept + power > kMostDigits)) return std::nullopt;
    return isNegative ? -timesPowerOfTen(digits, power) : timesPowerOfTen(digits, power);
}

std::optional<double> parseReal(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    // libc++ has no std::from_chars for it. This one also reads hexadecimal.
    const auto [end, error] = absl::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) ||
        text.find_first_of("xX") != std::string_view::npos)
        return std::nullopt;
    return value;
}

std::optional<Picoseconds> asDuration(std::optional<WideTime> time) {
    constexpr Picoseconds kLongest = Picoseconds{1} << 56;  // 20 hours
    return time && *time >= 0 && *time <= kLongest ? std::optional(static_cast<Picoseconds>(*time))
                                                   : std::nullopt;
}

std::optional<Picoseconds> timeSince(WideTime origin, WideTime time) {
    constexpr Picoseconds kFurthest = Picoseconds{1} << 60;  // 13 days
    const WideTime since = time - origin;
    return since >= -kFurthest && since <= kFurthest ? std::optional(static_cast<Picoseconds>(since))
                                                     : std::nullopt;
}

}  // namespace ridgeline
