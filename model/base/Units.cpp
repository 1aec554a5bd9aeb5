#include "model/base/Units.h"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

#include "model/base/Decimal.h"
#include "model/base/Message.h"

namespace ridgeline {
namespace {

std::string threeDigits(double value) {
    const double size = std::abs(value);
    if (size == 0) return "0";
    if (size >= 999.5 && size < 1e15) return formatCount(std::llround(value));
    if (size < 0.9995) return fmt::format("{:#.3g}", value);
    return fmt::format("{:.{}f}", value, size < 9.995 ? 2 : (size < 99.95 ? 1 : 0));
}

std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
    if (value == 0) return "0";
    const auto* unit = units.begin();
    for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
    const bool whole = unit == units.begin() && value == std::floor(value);
    return fmt::format("{} {}", whole ? fmt::format("{:.0f}", value) : threeDigits(value), *unit);
}

/// Three digits would not tell neighbouring steps apart. Past a second it goes on to the microsecond.
std::string instant(double value) {
    const double size = std::abs(value);
    if (size < kMicrosecond) return formatQuantity(value, Unit::Time);
    return formatTimestamp(std::llround(value), size < kMillisecond ? kNanosecond : kMicrosecond);
}

std::string percent(double value) {
    if (value == 0) return "0%";
    if (std::abs(value) < 0.005) return "<0.01%";
    if (value >= 99.95 && value < 100 - 1e-6) return ">99.9%";
    return fmt::format("{:.{}f}%", value, std::abs(value) < 9.995 ? 2 : (std::abs(value) < 99.95 ? 1 : 0));
}

}  // namespace

std::string formatQuantity(double value, Unit unit) {
    switch (unit) {
        case Unit::Count:  // a mean may have a fraction
            return value == std::floor(value) || value > 100 ? formatCount(std::llround(value))
                                                             : threeDigits(value);
        case Unit::Time: return scaled(value, 1000, {"ps", "ns", "µs", "ms", "s"});
        case Unit::Instant: return instant(value);
        case Unit::Percent: return percent(value);
        case Unit::TimeChange: return (value > 0 ? "+" : "") + formatQuantity(value, Unit::Time);
        case Unit::PercentChange:
            return std::abs(value) < 0.005 ? "0%" : (value > 0 ? "+" : "") + percent(value);
        case Unit::Bytes: return scaled(value, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
        case Unit::Flops:
            return scaled(value, 1000, {"FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP", "EFLOP"});
        case Unit::BytesPerSecond:
            return scaled(value, 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"});
        case Unit::FlopsPerSecond:
            return scaled(value, 1000,
                          {lit("FLOP/s"), "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"});
        case Unit::Exact: return fmt::format("{:.10g}", value);
        case Unit::Text:
        case Unit::Number: break;
    }
    return threeDigits(value);
}

std::optional<double> parseAmount(std::string_view text) {
    // Commas between thousands, as numbers are printed. Any other might be a decimal mark.
    std::string plain(text);
    for (std::size_t at = plain.rfind(','); at != std::string::npos; at = plain.rfind(',')) {
        const std::size_t digits =
            std::min(plain.find_first_not_of("0123456789", at + 1), plain.size()) - at - 1;
        if (digits == 0 || digits % 3 != 0 || plain.starts_with('0')) return std::nullopt;
        plain.erase(at, 1);
    }
    text = plain;
    std::string_view suffix = text.substr(std::min(text.size(), text.find_first_not_of("0123456789.eE+-")));
    const std::optional<double> number = parseReal(text.substr(0, text.size() - suffix.size()));
    if (suffix.starts_with(' ')) suffix.remove_prefix(1);
    const std::size_t power =
        suffix.empty() ? 0 : std::string_view(" kMGTP").find(suffix == "K" ? "k" : suffix);
    if (!number || suffix.size() > 1 || power == std::string_view::npos) return std::nullopt;
    const double value = *number * std::pow(1000, power);
    return std::isfinite(value) && value >= 0 ? std::optional(value) : std::nullopt;
}

std::string formatCount(std::int64_t count) {
    std::string digits = std::to_string(count);
    const std::size_t signLength = count < 0 ? 1 : 0;
    for (std::size_t at = digits.size(); at > signLength + 3;) digits.insert(at -= 3, ",");
    return digits;
}

std::string formatTimestamp(Picoseconds time, Picoseconds resolution) {
    if (time == 0) return "0";
    const Picoseconds size = std::abs(time);
    Picoseconds scale = kSecond;
    std::string_view unit = "s";
    for (const std::string_view smaller : {"ms", "µs", "ns", "ps"}) {
        if (size >= scale) break;
        scale /= 1000;
        unit = smaller;
    }
    std::string text = fmt::format("{}{}", time < 0 ? "-" : "", size / scale);
    int decimals = 0;
    for (Picoseconds place = scale / 10; place > 0 && place * 10 > resolution; place /= 10, ++decimals) {
        if (decimals % 3 == 0) text += decimals == 0 ? "." : " ";
        text += static_cast<char>('0' + size / place % 10);
    }
    return fmt::format("{} {}", text, unit);
}

}  // namespace ridgeline
