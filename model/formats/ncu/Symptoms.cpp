#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/Message.h"
#include "model/formats/ncu/Metrics.h"

namespace ridgeline::ncu {
namespace {

using enum Diagnosis::Verdict;

constexpr const char* kWaves = "launch__waves_per_multiprocessor";
constexpr const char* kDramRead = "dram__bytes_read.sum.pct_of_peak_sustained_elapsed";

std::string stall(std::string_view reason) {
    return fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", reason);
}

/// Keeps the metrics that a rule reads, as its evidence. One that is missing reads as NaN, which passes no
/// comparison.
class Examination {
public:
    explicit Examination(const Metrics& metrics) : metrics_(metrics) {}

    double operator()(const std::string& name) {
        const std::optional<double> value = metrics_[name];
        if (value)
            seen_.push_back(fmt::format("{} = {}", name,
                                        *value == std::floor(*value) ? fmt::format("{:.0f}", *value)
                                                                     : fmt::format("{:.4g}", *value)));
        if (!value) missing_.push_back(name);
        return value.value_or(std::nan(""));
    }

    /// `confidence` is empty where the rule does not hold.
    void conclude(std::string_view pattern, std::string_view symptom, std::string_view confidence) {
        const bool isOpen = confidence.empty() && !missing_.empty();
        Message evidence = fmt::format("{}", fmt::join(seen_, ", "));
        if (isOpen)
            evidence = seen_.empty() ? msg("lacks {0}", fmt::join(missing_, ", "))
                                     : msg("lacks {0}; has {1}", fmt::join(missing_, ", "), evidence);
        diagnoses.push_back({pattern, symptom, isOpen ? NotEvaluated : (confidence.empty() ? Clear : Found),
                             confidence, std::move(evidence)});
        seen_.clear();
        missing_.clear();
    }

    std::vector<Diagnosis> diagnoses;

private:
    const Metrics& metrics_;
    std::vector<std::string> seen_;
    std::vector<std::string> missing_;
};

std::string_view when(bool holds, std::string_view confidence) {
    return holds ? confidence : "";
}

std::string_view smallGrid(Examination& read) {
    if (read(kWaves) < 0.5) return "high";
    const double blocks = read("launch__grid_size");
    return when(blocks < read("device__attribute_multiprocessor_count"), "medium");
}

/// A warp's perfect load takes 4 sectors at 4 bytes a thread and 16 at 16, so between those the width must be
/// known.
std::string_view uncoalescedLoads(Examination& read) {
    const double sectors = read("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum");
    const double perRequest =
        sectors / std::max(read("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"), 1.0);
    if (!(perRequest > 5)) return "";
    return when(perRequest > 20 ||
                    read("smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio") < 32 / 1.25,
                "high");
}

std::string_view latency(Examination& read, const Metrics& metrics) {
    if (!(read(stall("long_scoreboard")) > 3)) return "";
    return metrics[kDramRead] && read(kDramRead) < 10 ? "high" : "medium";
}

std::string_view spills(Examination& read) {
    const double loads = read("smsp__sass_inst_executed_op_local_ld.sum");
    if (read("smsp__sass_inst_executed_op_local_st.sum") > 0 || loads > 0) return "high";
    return when(read("launch__registers_per_thread") > 128, "medium");
}

}  // namespace

std::vector<Diagnosis> diagnose(const Metrics& metrics) {
    Examination read(metrics);
    // A braced list reads them in order.
    const auto both = [&](const std::string& first, const std::string& second) {
        return std::array{read(first), read(second)};
    };
    read.conclude(lit("small grid"), "low-sm-utilization", smallGrid(read));
    const double waves = read(kWaves);
    read.conclude(lit("partial last wave"), "tail-effect",
                  when(waves > 1 && (std::ceil(waves) - waves) / std::ceil(waves) > 0.15, "medium"));
    read.conclude(lit("uncoalesced loads"), "memory-bound", uncoalescedLoads(read));
    // A kernel that stores nothing has 0.
    const double stored = read("smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio");
    read.conclude(lit("sparse stores"), "memory-bound", when(stored > 0 && stored < 16, "medium"));
    read.conclude(lit("memory latency"), "memory-bound", latency(read, metrics));
    const auto [fma, tensor] = both("sm__inst_executed_pipe_fma.avg.pct_of_peak_sustained_active",
                                    "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed");
    read.conclude(lit("no tensor cores"), "compute-bound", when(fma > 50 && tensor < 1, "high"));
    const auto [atomics, reductions] = both("l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum",
                                            "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum");
    read.conclude("atomics", "compute-bound",
                  when(read(stall("lg_throttle")) > 1 && (atomics > 0 || reductions > 0), "low"));
    read.conclude(lit("bank conflicts"), "memory-bound", when(read(stall("short_scoreboard")) > 2, "low"));
    read.conclude("barriers", "pipeline-stalls", when(read(stall("barrier")) > 2, "medium"));
    const auto [allowed, achieved] =
        both("sm__maximum_warps_per_active_cycle_pct", "sm__warps_active.avg.pct_of_peak_sustained_active");
    read.conclude(lit("occupancy gap"), "low-sm-utilization",
                  when(allowed > 50 && achieved < allowed / 2, "medium"));
    read.conclude(lit("register spills"), "register-pressure", spills(read));
    read.conclude(lit("stray FP64"), "compute-bound",
                  when(read("sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active") > 1, "medium"));
    read.conclude("divergence", "compute-bound",
                  when(read("smsp__thread_inst_executed_per_inst_executed.ratio") < 24, "medium"));
    const auto [waits, dram] = both(stall("long_scoreboard"), kDramRead);
    read.conclude(lit("loads not overlapped"), "pipeline-stalls", when(waits > 2 && dram > 30, "medium"));

    const bool isExplained = std::ranges::any_of(read.diagnoses, [](const Diagnosis& each) {
        return each.verdict == Found && each.symptom == "memory-bound";
    });
    const auto [memory, compute] = both("gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
                                        "sm__throughput.avg.pct_of_peak_sustained_elapsed");
    read.conclude(lit("memory throughput"), "memory-bound",
                  when(!isExplained && memory > 30 && memory > 1.5 * compute, "medium"));
    return std::move(read.diagnoses);
}

}  // namespace ridgeline::ncu
