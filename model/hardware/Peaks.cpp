#include "model/hardware/Peaks.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline {

std::string_view memoryPathName(MemoryPath path) {
    constexpr std::array kNames{"HBM", "VMEM read", "VMEM write", "CMEM read", "CMEM write"};
    return kNames.at(static_cast<std::size_t>(path));
}

std::optional<double> Peaks::flopsFor(std::string_view precision) const {
    if (flopsByPrecision.empty() || precision.empty()) return flopsPerSecond;
    auto found = flopsByPrecision.find(precision);
    if (found == flopsByPrecision.end() && precision == "tf32") found = flopsByPrecision.find("fp32");
    return found == flopsByPrecision.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Peaks::copyRateFor(double bytes) const {
    if (copyCurve.empty() || bytes <= 0) return std::nullopt;
    const auto above = std::ranges::upper_bound(copyCurve, bytes, {}, &std::pair<double, double>::first);
    // A smaller copy than any measured takes as long as the smallest, which is all latency.
    if (above == copyCurve.begin()) return above->second * bytes / above->first;
    const auto below = std::prev(above);
    if (above == copyCurve.end()) return below->second;
    return std::lerp(below->second, above->second,
                     std::log(bytes / below->first) / std::log(above->first / below->first));
}

std::optional<double> Peaks::flopsOnPaper(std::string_view precision) const {
    const auto found = narrowFlops.find(precision);
    return found == narrowFlops.end() ? flopsFor(precision) : found->second;
}

std::string Peaks::describe() const {
    constexpr std::array kOrigins{"from the capture", "from the table", "estimated from its clock",
                                  "as chosen"};
    return (name.empty() ? "Peaks " : name + ", ") + kOrigins.at(static_cast<std::size_t>(origin));
}

std::optional<double> Peaks::ridgePoint() const {
    return known() ? std::optional(flopsPerSecond.value_or(0) / bytesPerSecond[MemoryPath::Hbm])
                   : std::nullopt;
}

bool isTrainedIn(std::string_view precision) {
    return isWordIn(precision, "bf16 fp16 tf32 fp32");
}

std::string precisionOfType(std::string_view type) {
    std::string name = absl::AsciiStrToLower(std::string(type));
    if (name == "bfloat16") return "bf16";
    if (name == "s8") return "int8";
    return isWordIn(name, "f16 f32 f64 f8 float16 float32 float64 float8")
               ? "fp" + name.substr(withoutTrailingDigits(name).size())
               : name;
}

}  // namespace ridgeline
