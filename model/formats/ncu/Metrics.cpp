#include "model/formats/ncu/Metrics.h"

#include <absl/strings/ascii.h>

#include "model/base/Text.h"
#include "model/hardware/Hardware.h"

namespace ridgeline::ncu {
namespace {

constexpr std::string_view kDuration = "gpu__time_duration.sum";

std::string rawNameOf(std::string_view name, std::string_view unit) {
    static const std::map<std::string, std::string, std::less<>> kLabels{
        {"duration", std::string(kDuration)},
        {"smfrequency", "gpc__cycles_elapsed.avg.per_second"},
        {"elapsedcycles", "gpc__cycles_elapsed.max"},
        {"computesmthroughput", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
        {"computesm", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
        {"sm", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
        {"memory", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"},
        {"memorythroughput", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"},
        {"dramthroughput", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
        {"soldram", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
        {"gridsize", "launch__grid_size"},
        {"blocksize", "launch__block_size"},
        {"registersperthread", "launch__registers_per_thread"},
        {"staticsharedmemoryperblock", "launch__shared_mem_per_block_static"},
        {"dynamicsharedmemoryperblock", "launch__shared_mem_per_block_dynamic"},
        {"sms", "device__attribute_multiprocessor_count"},
        {"launchsmcount", "device__attribute_multiprocessor_count"},
        {"wavespersm", "launch__waves_per_multiprocessor"},
        {"theoreticaloccupancy", "sm__maximum_warps_per_active_cycle_pct"},
        {"achievedoccupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"},
        {"avgactivethreadsperwarp", "smsp__thread_inst_executed_per_inst_executed.ratio"},
        {"stalllongscoreboard", "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio"},
        {"stallshortscoreboard", "smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio"},
        {"stallbarrier", "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio"},
        {"stalllgthrottle", "smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio"},
    };
    // Most raw names are longer than any label.
    const std::string letters = name.size() < 40 || !contains(name, "__") ? lettersAndDigitsOf(name) : "";
    // The page has two of that label.
    if (letters == "memorythroughput" && contains(unit, "/")) return "dram__bytes.sum.per_second";
    if (const auto found = kLabels.find(letters); found != kLabels.end()) return found->second;
    std::string raw = absl::AsciiStrToLower(std::string(name));
    // Newer chips call dram__bytes_read dram__bytes_op_read.
    if (raw.starts_with("dram__bytes_op_")) raw.erase(std::string_view("dram__bytes_").size(), 3);
    return raw;
}

std::optional<double> scaleOfPart(std::string_view unit) {
    using Prefix = std::pair<std::string_view, double>;
    const std::string name = absl::AsciiStrToLower(std::string(trimmed(unit)));
    for (const auto& [prefix, scale] : {Prefix("", 1), {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"t", 1e12}}) {
        if (name.starts_with(prefix) && isWordIn(name.substr(prefix.size()), "byte bytes b hz")) return scale;
    }
    for (const auto& [prefix, scale] : {Prefix("", 1), {"m", 1e-3}, {"u", 1e-6}, {"µ", 1e-6}, {"n", 1e-9}}) {
        if (name.starts_with(prefix) && isWordIn(name.substr(prefix.size()), "s second seconds"))
            return scale;
    }
    return std::nullopt;
}

/// From that unit to the plain one: 1e3 for "Kbyte/block". None if it is not known.
std::optional<double> scaleOfUnit(std::string_view unit) {
    if (unit.empty() || unit == "%") return std::nullopt;
    const std::size_t slash = unit.find('/');
    if (slash == std::string_view::npos) return scaleOfPart(unit);
    return scaleOfPart(unit.substr(0, slash)).value_or(1) / scaleOfPart(unit.substr(slash + 1)).value_or(1);
}

}  // namespace

bool Metrics::set(std::string_view name, std::string_view unit, double value) {
    std::string raw = rawNameOf(name, unit);
    const std::optional<double> scale = scaleOfUnit(unit);
    if (raw == kDuration && (!scale || value < 0)) return false;
    sums_[std::move(raw)] = {value * scale.value_or(1), 1};
    return true;
}

void Metrics::add(const Metrics& other, double weight) {
    for (const auto& [name, sum] : other.sums_) {
        Sum& own = sums_[name];
        own.total += weight * sum.total / sum.weight;
        own.weight += weight;
    }
}

std::optional<double> Metrics::operator[](std::string_view name) const {
    const auto found = sums_.find(name);
    return found == sums_.end() ? std::nullopt : std::optional(found->second.total / found->second.weight);
}

std::optional<double> Metrics::seconds() const {
    const Metrics& all = *this;
    if (all[kDuration]) return all[kDuration];
    if (all["gpu__time_duration.avg"]) return all["gpu__time_duration.avg"];
    const std::optional<double> cycles = all["sm__cycles_elapsed.avg"];
    const std::optional<double> rate = all["sm__cycles_elapsed.avg.per_second"];
    return cycles && rate > 0 ? std::optional(*cycles / *rate) : std::nullopt;
}

std::optional<double> Metrics::tensorPercent() const {
    std::optional<double> most;
    for (const auto& [name, sum] : sums_) {
        if (name.starts_with("sm__pipe_tensor") && contains(name, "cycles_active") &&
            contains(name, ".avg.pct"))
            most = std::max(most, (*this)[name]);
    }
    return most;
}

std::optional<bool> Metrics::usesTensorCores() const {
    std::optional<bool> uses;
    for (const auto& [name, sum] : sums_) {
        if (containsAny(name, {"pipe_tensor", "ops_path_tensor"}) && !contains(name, ".peak_sustained"))
            uses = uses.value_or(false) || sum.total > 0;
    }
    return uses;
}

std::optional<double> Metrics::instructions(std::string_view opcode) const {
    const Metrics& all = *this;
    for (const char* unit : {"smsp", "sm"}) {
        const std::string name = fmt::format("{}__sass_thread_inst_executed_op_{}_pred_on.sum", unit, opcode);
        if (all[name]) return all[name];
        // The roofline section has only rates.
        const std::optional<double> perCycle = all[name + ".per_cycle_elapsed"];
        const std::optional<double> clock = all[fmt::format("{}__cycles_elapsed.avg.per_second", unit)];
        if (perCycle && clock && seconds()) return *perCycle * *clock * *seconds();
    }
    return std::nullopt;
}

std::optional<double> Metrics::dramBytes() const {
    const Metrics& all = *this;
    if (all["dram__bytes.sum"]) return all["dram__bytes.sum"];
    if (all["dram__bytes_read.sum"] && all["dram__bytes_write.sum"])
        return *all["dram__bytes_read.sum"] + *all["dram__bytes_write.sum"];
    return all["dram__bytes.sum.per_second"] && seconds()
               ? std::optional(*all["dram__bytes.sum.per_second"] * *seconds())
               : std::nullopt;
}

std::map<std::string, double> Metrics::tensorFlops() const {
    // By type, then by family of instructions, then by fineness. Finer counters repeat the coarser ones.
    std::map<std::string, std::map<std::string, std::map<std::ptrdiff_t, double>>> counted;
    for (const auto& [name, sum] : sums_) {
        const std::size_t source = name.find("_src_");
        if (!name.starts_with("sm__ops_path_tensor_") || !name.ends_with(".sum") ||
            source == std::string::npos)
            continue;
        const std::string types = name.substr(source, std::min(name.find("_dst_"), name.find('.')) - source);
        // One counter for several narrow types runs at the widest one's rate.
        constexpr std::array kWidestFirst{"fp64", "tf32", "bf16", "fp16", "fp8", "int8", "fp4"};
        const auto* precision =
            std::ranges::find_if(kWidestFirst, [&](const char* each) { return contains(types, each); });
        if (precision == kWidestFirst.end()) continue;
        const std::ptrdiff_t fineness = (contains(name, "_dst_") ? 1 : 0) +
                                        (contains(name, "_sparsity_") ? 2 : 0) +
                                        (contains(name, "_realtime") ? 4 : 0);
        counted[*precision][std::string(between(name, "tensor_op_", "_").value_or(""))][fineness] +=
            sum.total / sum.weight;
    }
    std::map<std::string, double> flops;
    for (const auto& [precision, families] : counted) {
        double whole = 0;  // a name without a family covers them all
        double parts = 0;
        for (const auto& [family, byFineness] : families)
            (family.empty() ? whole : parts) += byFineness.begin()->second;
        if (whole + parts > 0) flops[precision] = std::max(whole, parts);
    }
    return flops;
}

Cost Metrics::cost(bool isNamedForTensorCores) const {
    Cost cost{.bytes = dramBytes(), .origin = CostOrigin::Counters, .precision = "fp32"};
    double most = 0;
    const auto count = [&](double flops, std::string_view precision) {
        cost.flops = cost.flops.value_or(0) + flops;
        if (flops > std::exchange(most, std::max(most, flops))) cost.precision = precision;
    };
    // A half-precision instruction works on two values, outside the tensor cores whose rate the fp16 peak is.
    for (const auto& [letter, lanes, precision] :
         {std::tuple('f', 1, "fp32"), {'d', 1, "fp64"}, {'h', 2, "fp32"}}) {
        const std::optional<double> fused = instructions(fmt::format("{}fma", letter));
        if (fused)
            count(lanes * ((2 * *fused) + instructions(fmt::format("{}add", letter)).value_or(0) +
                           instructions(fmt::format("{}mul", letter)).value_or(0)),
                  precision);
    }
    if (!usesTensorCores().value_or(isNamedForTensorCores)) return cost;
    const std::map<std::string, double> tensor = tensorFlops();
    for (const auto& [precision, flops] : tensor) count(flops, *std::ranges::find(kPrecisions, precision));
    if (tensor.empty()) cost.flops.reset();
    return cost;
}

Peaks Metrics::peaks(const std::string& deviceName, const std::string& capability) const {
    const Metrics& all = *this;
    const std::optional<double> rate = all["dram__bytes.sum.per_second"];
    const std::optional<double> percent = all["gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"];
    double bandwidth = 2 * 1e3 * all["device__attribute_memory_clock_rate"].value_or(0) *
                       all["device__attribute_global_memory_bus_width"].value_or(0) / 8;
    if (bandwidth <= 0 && rate && percent > 1) bandwidth = *rate * 100 / *percent;
    const DeviceFacts facts{.name = deviceName,
                            .capability = capability,
                            .cores = all["device__attribute_multiprocessor_count"].value_or(0),
                            .clockHz = all["gpc__cycles_elapsed.avg.per_second"].value_or(
                                all["sm__cycles_elapsed.avg.per_second"].value_or(0)),
                            .memoryBytesPerSecond = bandwidth};
    // The profiler holds the clock down, so the measured one counts where a cycle's work is known.
    const Peaks measured = estimatedPeaks(facts);
    return measured.known() && !measured.hasUnknownTensorCores ? measured : peaksFor(facts);
}

}  // namespace ridgeline::ncu
