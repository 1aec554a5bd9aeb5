#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace ridgeline {

/// What a capture lacks when it has a note of some code.
enum class Loss : std::uint8_t {
    None,
    Hosts,   ///< whole hosts or captures; what is shown is sound
    Events,  ///< some of what is shown
};

enum class Level : std::uint8_t { Info, Warning };

struct CodeInfo {
    std::string_view key;
    Level level = Level::Info;
    Loss loss = Loss::None;

    constexpr bool losesData() const { return loss != Loss::None; }
};

inline constexpr Level kWarning = Level::Warning;

/// Every code that a note can have. Whatever gives a verdict asks here whether data was lost.
// clang-format off
inline constexpr auto kNoteCodes = std::to_array<CodeInfo>({
    {"bad_events", kWarning, Loss::Events}, {"bad_rows", kWarning, Loss::Events},
    {"capped_json", kWarning, Loss::Events}, {"damaged", kWarning, Loss::Events},
    {"dropped_events", kWarning, Loss::Events}, {"impossible_times", kWarning, Loss::Events},
    {"missing_durations", kWarning, Loss::Events}, {"missing_slice", kWarning, Loss::Events},
    {"profiler_error", kWarning, Loss::Events}, {"suspect_times", kWarning, Loss::Events},
    {"truncated", kWarning, Loss::Events}, {"unclosed", Level::Info, Loss::Events},
    {"unmatched_rows", kWarning, Loss::Events}, {"unreadable_file", kWarning, Loss::Events},
    {"untimed_events", kWarning, Loss::Events}, {"concatenated", kWarning, Loss::Hosts},
    {"missing_devices", kWarning, Loss::Hosts}, {"unreadable_host", kWarning, Loss::Hosts},

    // Of a capture
    {"bad_cells", kWarning}, {"clocks_aligned"}, {"excerpt"}, {"hosts_not_aligned", kWarning},
    {"json_instead", kWarning}, {"missing_ranks"}, {"no_device_events", kWarning}, {"no_task_table"},
    {"no_timeline"}, {"only_collectives", kWarning}, {"op_ends_unsure", kWarning}, {"other_hosts_unread"},
    {"parts_left_out", kWarning}, {"profiler_warning", kWarning}, {"repaired_names"}, {"silent_devices"},
    {"stale_tail"}, {"unfinished_events"}, {"unlinked_kernels"}, {"unsupported_events"},
    {"untimed_ops", kWarning}, {"unused_rules", kWarning}, {"user_rules"}, {"work_before_launch", kWarning},
    {"xspace_instead"}, {"whole_graphs"}, {"serialised_kernels", kWarning}, {"out_of_memory", kWarning},
    {"graph_capture"}, {"graphs_disabled", kWarning}, {"unmatched_graphs"},

    // Of a view or a comparison
    {"unreplayed_calls", kWarning}, {"other_chip"}, {"assumed_links"}, {"no_launches"}, {"no_change"},
    {"sampled_steps"}, {"unsure_forecast"}, {"clocks_not_aligned"}, {"different_scopes", kWarning},
    {"filter_ignored"}, {"findings_withheld"}, {"job_devices", kWarning}, {"late_profiler"}, {"cost_bounds"},
    {"several_stages"}, {"other_stage"}, {"different_batches", kWarning}, {"missed_frees", kWarning},
    {"missing_costs"}, {"missing_hlo", kWarning}, {"mixed_costs", kWarning}, {"mixed_hardware"},
    {"no_allocations"}, {"no_allocator_events"}, {"no_buffers"}, {"no_findings"}, {"no_gaps"},
    {"no_host_events"}, {"no_loops"}, {"micro_batches"}, {"more_rows"}, {"no_own_code"}, {"split_executions"},
    {"no_matched_collectives"}, {"no_matching_ops", kWarning}, {"no_programs"}, {"no_roof"}, {"no_scopes"},
    {"no_selected_time", kWarning}, {"no_sources"}, {"no_steps", kWarning}, {"no_such_ops"},
    {"no_whole_step", kWarning}, {"nothing_to_compare", kWarning}, {"one_rate", kWarning}, {"outside_steps"},
    {"over_roof", kWarning}, {"several_runs", kWarning}, {"shared_bytes", kWarning}, {"stepless_devices"},
    {"steps_inferred"}, {"two_clocks", kWarning}, {"unknown_hardware"}, {"unmatched_collectives"},
    {"misplaced_samples", kWarning}, {"other_mesh", kWarning}, {"no_mesh"}, {"whole_capture_counters"}, {"no_network_events"},
    {"incomplete_runs", kWarning}, {"no_forecasts"}, {"summarized"}, {"unreadable_run", kWarning},
    {"unused_costs", kWarning}, {"user_costs"}, {"waits_unknown", kWarning}, {"whole_steps"},

    // Findings
    {"collective_waits"}, {"copies"}, {"copy_waits"}, {"exposed_collectives"}, {"fusible_chains"},
    {"host_transfers"}, {"idle"}, {"idle_compilation"}, {"idle_host"}, {"idle_input"}, {"idle_launched"},
    {"idle_barrier"}, {"throttling"}, {"sparse_core_wait"},
    {"idle_synchronisation"}, {"kernel_symptoms"}, {"launch_bound"}, {"matmul_dtype"}, {"matmul_padding"},
    {"memory_fragmented"}, {"memory_full"}, {"overlap_slowdown"}, {"pipeline_bubble"}, {"remat"},
    {"slow_layer"}, {"slow_links"}, {"slow_matmuls"}, {"slow_ops"}, {"straggler"}, {"tiny_kernels"},
    {"unsteady_steps"}, {"wide_types"}, {"unfused_attention"}, {"warm_up"}, {"runtime_stalls"},

    // Of estimates and measurements
    {"assumed_vector_rate"}, {"does_not_fit", kWarning}, {"eval_bytes", kWarning}, {"eval_mxu", kWarning},
    {"eval_spills", kWarning}, {"eval_time", kWarning}, {"fusion_assumed"}, {"not_fused", kWarning},
    {"profiler_overhead", kWarning}, {"setup_included", kWarning}, {"small_copy", kWarning},
    {"time_outside_ops", kWarning}, {"trial_failed"}, {"x64_enabled", kWarning},
});
// clang-format on

/// Null if there is no such code.
constexpr const CodeInfo* findNoteCode(std::string_view key) {
    const auto* found = std::ranges::find(kNoteCodes, key, &CodeInfo::key);
    return found == kNoteCodes.end() ? nullptr : found;
}

/// A literal that does not compile unless it is one of kNoteCodes.
struct NoteCode {
    consteval NoteCode(const char* literal) : key(findNoteCode(literal)->key) {}

    std::string_view key;
};

}  // namespace ridgeline
