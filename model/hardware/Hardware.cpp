#include "model/hardware/Hardware.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "HardwareJson.h"
#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

using Json = nlohmann::json;

constexpr int kHardwareFileVersion = 1;

const Json& builtInData() {
    static const Json kData = Json::parse(kHardwareJson);
    return kData;
}

double positiveNumber(const Json& value, const Message& what) {
    if (!value.is_number() || !(value.get<double>() > 0))
        throw Error(msg("{0} must be a number above 0", what));
    return value.get<double>();
}

/// `rates` is one number for every precision, or an object with one for each.
void setFlops(Peaks& peaks, const Json& rates, double scale) {
    if (!rates.is_object()) {
        peaks.flopsPerSecond = scale * positiveNumber(rates, "\"tflops\"");
        return;
    }
    for (const auto& [precision, rate] : rates.items()) {
        if (std::ranges::find(kPrecisions, precision) == kPrecisions.end()) {
            throw Error(msg("\"{0}\" is not one of {1}", precision, fmt::join(kPrecisions, ", ")));
        }
        peaks.flopsByPrecision[precision] = scale * positiveNumber(rate, precision);
    }
    for (const auto& [precision, rate] : peaks.flopsByPrecision) {
        if (isTrainedIn(precision)) peaks.flopsPerSecond = std::max(peaks.flopsPerSecond.value_or(0), rate);
    }
    if (!peaks.flopsPerSecond) throw Error(lit("\"tflops\" needs one of bf16, fp16, tf32 and fp32"));
}

/// Other keys may be the user's own.
void checkKeys(const Json& entry) {
    if (!entry.is_object()) throw Error(lit("it must be a JSON object"));
    for (const auto& [key, value] : entry.items()) {
        for (const char* known : {"version", "name", "tflops", "memory_gb_per_s", "link_gb_per_s",
                                  "devices_per_chip", "compute_units", "on_chip_mib", "copy_gb_per_s"}) {
            if (!entry.contains(known) && isMisspelling(key, known))
                throw Error(msg(R"("{0}" is no key; is it "{1}"?)", key, known));
        }
        if ((key == "name" || key == "id") && !value.is_string())
            throw Error(msg("\"{0}\" must be text", key));
        if (key == "version" && value != kHardwareFileVersion)
            throw Error(msg("\"version\" is {0}, and this Ridgeline reads version {1} only", value.dump(),
                            kHardwareFileVersion));
    }
}

Peaks peaksFrom(const Json& entry, PeakOrigin origin) {
    for (const char* key : {"tflops", "memory_gb_per_s"}) {
        if (!entry.contains(key)) throw Error(msg("\"{0}\" is missing", key));
    }
    Peaks peaks{.id = entry.value("id", ""), .name = entry.value("name", ""), .origin = origin};
    setFlops(peaks, entry["tflops"], 1e12);
    const auto amount = [&](const char* key, double unit) -> std::optional<double> {
        if (!entry.contains(key)) return std::nullopt;
        return unit * positiveNumber(entry[key], fmt::format("\"{}\"", key));
    };
    peaks.bytesPerSecond[MemoryPath::Hbm] = *amount("memory_gb_per_s", 1e9);
    peaks.linkBytesPerSecond = amount("link_gb_per_s", 1e9);
    peaks.devicesPerChip = static_cast<int>(std::clamp(amount("devices_per_chip", 1).value_or(1), 1.0, 64.0));
    const Json narrow =
        origin == PeakOrigin::Table ? entry.value("narrow_tflops", Json::object()) : Json::object();
    for (const auto& [precision, rate] : narrow.items())
        peaks.narrowFlops[precision] = 1e12 * positiveNumber(rate, precision);
    peaks.computeUnits = amount("compute_units", 1);
    peaks.onChipBytes = amount("on_chip_mib", 1 << 20);
    for (const Json& point : entry.value("copy_gb_per_s", Json::array())) {
        if (!point.is_array() || point.size() != 2)
            throw Error(lit("\"copy_gb_per_s\" must be a list of [bytes, GB/s]"));
        peaks.copyCurve.emplace_back(positiveNumber(point[0], lit("a size in \"copy_gb_per_s\"")),
                                     1e9 * positiveNumber(point[1], lit("a rate in \"copy_gb_per_s\"")));
    }
    std::ranges::sort(peaks.copyCurve);
    return peaks;
}

/// In lower case, without what only tells a virtual function, a form factor or a partition.
std::string plainName(const DeviceFacts& facts) {
    std::string name = absl::AsciiStrToLower(std::string(trimmed(facts.name)));
    name.resize(std::min(name.size(), name.find(" mig ")));
    while (isWordIn(afterLast(name, ' '), "vf hf oam") && contains(name, " ")) name.resize(name.rfind(' '));
    // ROCm has these for a card that its list of names lacks.
    return name.starts_with("gfx") || name == "amd radeon graphics" ? "" : name;
}

bool fitsSignature(const Json& entry, const DeviceFacts& facts) {
    return entry.value("amd", false) == facts.isAmd && entry.value("capability", "") == facts.capability &&
           entry.value("compute_units", -1.0) == facts.cores &&
           (facts.clockHz == 0 || entry.value("clock_mhz", facts.clockHz / 1e6) == facts.clockHz / 1e6);
}

/// By the name's end, so that "L4" is not "L40S"; without a name, by capability and cores. Null where rows
/// with different peaks fit.
const Json* entryFor(const DeviceFacts& facts) {
    const std::string name = plainName(facts);
    std::vector<const Json*> fitting;
    for (const Json& entry : builtInData()["devices"]) {
        const auto endsName = [&](const std::string& end) { return name.ends_with(end); };
        if (name.empty()
                ? fitsSignature(entry, facts)
                : std::ranges::any_of(entry.value("reported_as", std::vector<std::string>()), endsName))
            fitting.push_back(&entry);
    }
    const auto keepIfAny = [&](const auto& fits) {
        if (std::ranges::any_of(fitting, fits)) std::erase_if(fitting, std::not_fn(fits));
    };
    const auto memoryOf = [](const Json* entry) { return entry->value("memory_gib", 0.0) * (1 << 30); };
    if (name.empty())
        std::erase_if(fitting, [&](const Json* entry) { return memoryOf(entry) < 0.99 * facts.memoryBytes; });
    keepIfAny([&](const Json* entry) { return entry->value("compute_units", 0.0) == facts.cores; });
    keepIfAny([&](const Json* entry) { return facts.clockHz > 0 && entry->contains("clock_mhz"); });
    keepIfAny([&](const Json* entry) { return memoryOf(entry) >= 0.99 * facts.memoryBytes; });
    keepIfAny([&](const Json* entry) { return 0.85 * memoryOf(entry) <= facts.memoryBytes; });
    const auto differs = [&](const Json* entry) {
        return (*entry)["tflops"].value("fp16", 0.0) != (*fitting.front())["tflops"].value("fp16", 0.0) ||
               (name.empty() && (*entry)["memory_gb_per_s"] != (*fitting.front())["memory_gb_per_s"]);
    };
    return fitting.empty() || (fitting.size() > 1 && std::ranges::any_of(fitting, differs)) ? nullptr
                                                                                            : fitting.front();
}

/// A MIG instance has compute by its cores and bandwidth by its memory; a partition of an Instinct, both by
/// its dies.
void takePartitionsShare(const Json& entry, const DeviceFacts& facts, Peaks& peaks) {
    double compute = facts.cores > 0 && peaks.computeUnits ? facts.cores / *peaks.computeUnits : 1;
    double memory = compute;
    if (const std::optional<std::string_view> profile = between(facts.name, " MIG ", "+ ")) {
        const std::optional<double> slices = parseReal(profile->substr(0, profile->find_first_of("cg")));
        const std::optional<double> gigabytes =
            parseReal(between(afterLast(*profile, '.'), "", "g").value_or(""));
        if (compute == 1) compute = slices.value_or(0) / entry.value("mig_slices", 7.0);
        memory = std::round(8 * gigabytes.value_or(0) / entry.value("memory_gib", 1.0)) / 8;
        peaks.name += fmt::format(", MIG {}", *profile);
    } else if (entry.value("amd", false) && compute <= 0.5) {
        peaks.name += fmt::format(", {} of {} units", facts.cores, *peaks.computeUnits);
    } else {
        return;
    }
    const auto isShare = [](double share) { return share > 0 && share <= 1; };
    if (!isShare(compute) || !isShare(memory)) {
        peaks = {};
        return;
    }
    peaks.scaleCompute(compute);
    peaks.bytesPerSecond[MemoryPath::Hbm] *= memory;
    for (std::optional<double>* amount : {&peaks.computeUnits, &peaks.onChipBytes}) {
        if (*amount) **amount *= compute;
    }
    peaks.linkBytesPerSecond.reset();
    peaks.id.clear();
}

}  // namespace

Peaks estimatedPeaks(const DeviceFacts& facts) {
    const Json& perCycle = builtInData()["flops_per_core_cycle"][facts.isAmd ? "amd" : "nvidia"];
    const std::array keys{facts.name, fmt::format("{} {}", facts.capability, facts.cores),
                          facts.capability + (contains(facts.name, "GeForce RTX") ? " GeForce RTX" : ""),
                          facts.capability};
    const auto* key =
        std::ranges::find_if(keys, [&](const std::string& each) { return perCycle.contains(each); });
    if (key == keys.end() || facts.cores <= 0 || facts.clockHz <= 0 || facts.memoryBytesPerSecond <= 0)
        return {};
    Peaks peaks{.name = facts.name, .origin = PeakOrigin::Estimate, .computeUnits = facts.cores};
    setFlops(peaks, perCycle[*key], facts.cores * facts.clockHz);
    peaks.hasUnknownTensorCores = peaks.flopsByPrecision.size() == 1;
    peaks.bytesPerSecond[MemoryPath::Hbm] = facts.memoryBytesPerSecond;
    // The captures of the MI300 and MI350 families state half of the real bandwidth.
    if (facts.isAmd && isWordIn(facts.capability, "9.4 9.5")) peaks.bytesPerSecond[MemoryPath::Hbm] *= 2;
    return peaks;
}

std::span<const Peaks> knownHardware() {
    static const std::vector<Peaks> kTable = [] {
        std::vector<Peaks> table;
        for (const Json& entry : builtInData()["devices"])
            table.push_back(peaksFrom(entry, PeakOrigin::Table));
        return table;
    }();
    return kTable;
}

std::optional<Peaks> hardwareWithId(std::string_view id) {
    const std::span<const Peaks> table = knownHardware();
    const auto found = std::ranges::find(table, absl::AsciiStrToLower(std::string(id)), &Peaks::id);
    if (found == table.end()) return std::nullopt;
    Peaks peaks = *found;
    peaks.origin = PeakOrigin::User;
    return peaks;
}

Peaks peaksFor(const DeviceFacts& facts) {
    Peaks estimate = estimatedPeaks(facts);
    const Json* entry = entryFor(facts);
    if (entry == nullptr) return estimate;
    Peaks peaks = peaksFrom(*entry, PeakOrigin::Table);
    takePartitionsShare(*entry, facts, peaks);
    // Few sources give the rate of the ordinary cores, which the capability fixes.
    if (const auto plain = estimate.flopsByPrecision.find("fp32");
        plain != estimate.flopsByPrecision.end() && peaks.known())
        peaks.flopsByPrecision.insert(*plain);
    return peaks;
}

std::string hardwareFileOf(const Peaks& peaks) {
    nlohmann::ordered_json file{{"version", kHardwareFileVersion},
                                {"name", peaks.name},
                                {"memory_gb_per_s", peaks.bytesPerSecond[MemoryPath::Hbm] / 1e9},
                                {"devices_per_chip", peaks.devicesPerChip}};
    if (peaks.flopsByPrecision.empty()) file["tflops"] = peaks.flopsPerSecond.value_or(0) / 1e12;
    for (const auto& [precision, rate] : peaks.flopsByPrecision) file["tflops"][precision] = rate / 1e12;
    if (peaks.linkBytesPerSecond) file["link_gb_per_s"] = *peaks.linkBytesPerSecond / 1e9;
    if (peaks.computeUnits) file["compute_units"] = *peaks.computeUnits;
    if (peaks.onChipBytes) file["on_chip_mib"] = *peaks.onChipBytes / (1 << 20);
    for (const auto& [bytes, rate] : peaks.copyCurve) file["copy_gb_per_s"].push_back({bytes, rate / 1e9});
    std::vector<std::string> members;
    for (const auto& [key, value] : file.items())
        members.push_back(
            fmt::format("  \"{}\": {}", key, value.dump(-1, ' ', false, Json::error_handler_t::replace)));
    return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

Peaks parseHardwareFile(std::string_view json, const std::string& fileName) {
    try {
        const Json entry = Json::parse(json);
        checkKeys(entry);
        Peaks peaks = peaksFrom(entry, PeakOrigin::User);
        peaks.id.clear();
        if (peaks.name.empty()) peaks.name = toValidUtf8(afterLast(fileName, '/'));
        return peaks;
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw FileError(fileName, msg("not a hardware file: {0}", message.substr(message.find(' ') + 1)));
    } catch (const Error& error) {
        throw FileError(fileName, msg("not a hardware file: {0}", error.message));
    }
}

}  // namespace ridgeline
