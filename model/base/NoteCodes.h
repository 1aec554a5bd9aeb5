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

/// What a note is about. The reference lists codes by it, and those that lose data apart.
enum class NoteTopic : std::uint8_t {
    Capture,
    View,  ///< or a comparison
    Finding,
    Estimate,  ///< or a measurement
};

struct CodeInfo {
    std::string_view key;
    Level level = Level::Info;
    Loss loss = Loss::None;
    NoteTopic topic = NoteTopic::Capture;
    /// For docs/reference.md. As a string_view, every file that includes this would count its characters.
    const char* meaning = "";

    constexpr bool losesData() const { return loss != Loss::None; }
};

inline constexpr Level kWarning = Level::Warning;

/// Every code that a note can have. Whatever gives a verdict asks here whether data was lost.
// clang-format off
inline constexpr auto kNoteCodes = std::to_array<CodeInfo>({
    // Lost data
    {"bad_events", kWarning, Loss::Events, NoteTopic::Capture,
     "Some events cannot be read and are left out. The note says how many, with the place and cause of the "
     "first five."},
    {"bad_rows", kWarning, Loss::Events, NoteTopic::Capture,
     "Some rows of a table cannot be read and are left out. For a text file the note says how many, with "
     "the line and cause of the first five."},
    {"capped_json", kWarning, Loss::Events, NoteTopic::Capture,
     "XProf's JSON seems to have hit its cap on events, so the end of the capture is probably missing. Open "
     "the .xplane.pb file of the same run."},
    {"damaged", kWarning, Loss::Events, NoteTopic::Capture,
     "Part of a file cannot be read or unpacked, and what lay there is lost; or the file is an excerpt of a "
     "capture that had lost data. Copy the file again, or capture again."},
    {"dropped_events", kWarning, Loss::Events, NoteTopic::Capture,
     "The profiler lost work: its buffers overflowed, or kernels or collectives that the host launched are "
     "missing. Capture fewer steps."},
    {"impossible_times", kWarning, Loss::Events, NoteTopic::Capture,
     "Events with a negative duration, one over 20 hours, or a start over 13 days away are left out."},
    {"missing_durations", kWarning, Loss::Events, NoteTopic::Capture,
     "Some launches have no duration, so they add nothing to any time. Collect the counter "
     "gpu__time_duration.sum too."},
    {"missing_slice", kWarning, Loss::Events, NoteTopic::Capture,
     "One slice of an Ascend export is not there, and all that it held is missing. The other slices are "
     "shown."},
    {"profiler_error", kWarning, Loss::Events, NoteTopic::Capture,
     "The profiler reported an error of its own, which the note quotes. Events may be missing."},
    {"suspect_times", kWarning, Loss::Events, NoteTopic::Capture,
     "A kernel lies over 50 or more later ones on its stream, so its time is probably wrong. It is counted "
     "as recorded."},
    {"truncated", kWarning, Loss::Events, NoteTopic::Capture,
     "A file is cut off, and only what comes before the cut is shown. Copy it again, or wait until the "
     "profiler has finished writing it."},
    {"unclosed", Level::Info, Loss::Events, NoteTopic::Capture,
     "A JSON file ends after a whole event, but without closing the list of events. Any that were written "
     "later are missing."},
    {"unmatched_rows", kWarning, Loss::Events, NoteTopic::Capture,
     "Rows of an Ascend task table match no task on the timeline, and are left out. The files may be of "
     "different runs, so open one alone to see it."},
    {"unreadable_file", kWarning, Loss::Events, NoteTopic::Capture,
     "One file of the run cannot be read and is left out. The others are shown."},
    {"untimed_events", kWarning, Loss::Events, NoteTopic::Capture,
     "The profiler left the start or duration of some events at 0, or put them weeks from the others, so "
     "their times are lost. Capture again."},
    {"concatenated", kWarning, Loss::Hosts, NoteTopic::Capture,
     "A file holds several captures, one after another. Only the first is shown."},
    {"missing_devices", kWarning, Loss::Hosts, NoteTopic::View,
     "In a comparison, B lacks hosts or devices of A, and nothing shows it to be a smaller job. The missing "
     "ones may be the slowest, so open all of B's files."},
    {"unreadable_host", kWarning, Loss::Hosts, NoteTopic::Capture,
     "One host's file cannot be read, so that host is left out. The others are shown."},

    // Of a capture
    {"bad_cells", kWarning, Loss::None, NoteTopic::Capture,
     "A cell has a spreadsheet's error or date in place of its value, which is then unknown. Its row is "
     "read all the same."},
    {"clocks_aligned", Level::Info, Loss::None, NoteTopic::Capture,
     "Hosts' times were moved so that their collectives end together. The note gives the offsets that were "
     "added."},
    {"excerpt", Level::Info, Loss::None, NoteTopic::Capture,
     "The file holds only a part of a longer capture. Any time between its parts is unrecorded."},
    {"graph_capture", Level::Info, Loss::None, NoteTopic::Capture,
     "The kernels that a graph replays got their operators, shapes and scopes from a trace of the graph's "
     "capture."},
    {"graphs_disabled", kWarning, Loss::None, NoteTopic::Capture,
     "XLA launched kernel by kernel while it was profiled, so the gaps may not exist in the real job. "
     "Capture again with --xla_enable_command_buffers_during_profiling in XLA_FLAGS."},
    {"hosts_not_aligned", kWarning, Loss::None, NoteTopic::Capture,
     "A host has no start time, or one over a day from the others, and is drawn from zero; or the hosts' "
     "times do not overlap, or nothing tells which of their collectives are the same. Mark the steps, and "
     "capture the same ones on all hosts."},
    {"json_instead", kWarning, Loss::None, NoteTopic::Capture,
     "XProf's JSON copy is shown, since the XSpace beside it cannot be read."},
    {"missing_ranks", Level::Info, Loss::None, NoteTopic::Capture,
     "The job had more ranks than are open, so collectives' times include waiting for the missing ones. "
     "Open all ranks' files together."},
    {"no_device_events", kWarning, Loss::None, NoteTopic::Capture,
     "No accelerator recorded an op. Profile while the program runs on the device, and wait for its results "
     "before stopping the profiler."},
    {"no_task_table", Level::Info, Loss::None, NoteTopic::Capture,
     "An Ascend timeline was opened without its task table, which has the shapes, core types and pipe "
     "ratios. Open their folder."},
    {"no_timeline", Level::Info, Loss::None, NoteTopic::Capture,
     "The file has only totals or durations, so there is no timeline, idle time or overlap. Open the "
     "profiler's whole folder, or capture with the framework's profiler."},
    {"only_collectives", kWarning, Loss::None, NoteTopic::Capture,
     "The file lists only collectives, so what counts as exposed may have been hidden by compute. Open its "
     "folder."},
    {"op_ends_unsure", kWarning, Loss::None, NoteTopic::Capture,
     "A CPU program is not embedded, so an op may seem to last through the ops that waited for it, and its "
     "time may be too long."},
    {"other_hosts_unread", Level::Info, Loss::None, NoteTopic::Capture,
     "Only some hosts were read or fetched. No device of another host is compared or waited for."},
    {"out_of_memory", kWarning, Loss::None, NoteTopic::Capture,
     "A memory snapshot records an allocation that failed. The note says what asked for how much, and what "
     "was in use, cached and free."},
    {"parts_left_out", kWarning, Loss::None, NoteTopic::Capture,
     "To fit in memory, some hosts or devices were not read. No figure covers them."},
    {"profiler_warning", kWarning, Loss::None, NoteTopic::Capture,
     "The profiler gave a warning of its own, or an error that cost nothing. The note quotes it."},
    {"repaired_names", Level::Info, Loss::None, NoteTopic::Capture,
     "Bytes that are not UTF-8 show as the replacement character, and stray quotes and backslashes in JSON "
     "are kept as text."},
    {"serialised_kernels", kWarning, Loss::None, NoteTopic::Capture,
     "To collect counters, rocprofv3 ran one kernel at a time. The time between kernels is not the job's "
     "own, and counts as unrecorded."},
    {"silent_devices", Level::Info, Loss::None, NoteTopic::Capture,
     "Some devices recorded no ops, and are left out of the figures."},
    {"stale_tail", Level::Info, Loss::None, NoteTopic::Capture,
     "The file was written over a longer one, whose rest is not read. Nothing is lost."},
    {"unfinished_events", Level::Info, Loss::None, NoteTopic::Capture,
     "Some events begin but never end. They last until the capture does."},
    {"unlinked_kernels", Level::Info, Loss::None, NoteTopic::Capture,
     "The calls that launched some kernels and copies are not in the capture, so those have no operator or "
     "scope."},
    {"unmatched_graphs", Level::Info, Loss::None, NoteTopic::Capture,
     "Some kernels that a graph replays could not be traced to their ops, so they have no costs or scopes. "
     "Profile with graphs off or, for PyTorch, put a trace of the graph's capture in a folder capture_traces "
     "beside this one."},
    {"unsupported_events", Level::Info, Loss::None, NoteTopic::Capture,
     "The file has samples, objects or memory dumps, which are not shown."},
    {"untimed_ops", kWarning, Loss::None, NoteTopic::Capture,
     "Some ops are given only as totals. They count in the op and scope tables, but not on the timeline, in "
     "a selected range, or in a budget beside timed ops."},
    {"unused_rules", kWarning, Loss::None, NoteTopic::Capture,
     "Some of your op rules match no op. A pattern is a regular expression in which case counts, and a "
     "module must be named exactly."},
    {"user_rules", Level::Info, Loss::None, NoteTopic::Capture,
     "Your op rules are in use. The note says how many ops they apply to."},
    {"whole_graphs", Level::Info, Loss::None, NoteTopic::Capture,
     "Nsight Systems timed each replay of a CUDA graph as a whole, so it is one op that counts as compute. "
     "For its kernels, profile with --cuda-graph-trace=node."},
    {"work_before_launch", kWarning, Loss::None, NoteTopic::Capture,
     "Kernels begin over 2 µs before their launches, so the device's and the host's clocks disagree. The "
     "kernels' lengths hold, but the causes of idle gaps may not."},
    {"xspace_instead", Level::Info, Loss::None, NoteTopic::Capture,
     "The XSpace is shown in place of its JSON copy, which has less. To open the JSON, copy it to another "
     "folder."},

    // Of a view or a comparison
    {"assumed_links", Level::Info, Loss::None, NoteTopic::View,
     "On another chip, transfers are scaled by the speeds of the two chips' links, or keep their time if "
     "one is unknown. A network between hosts may not follow that."},
    {"clocks_not_aligned", Level::Info, Loss::None, NoteTopic::View,
     "Some hosts are placed by their wall clocks alone, so a clock that is ahead looks like a late device."},
    {"cost_bounds", Level::Info, Loss::None, NoteTopic::View,
     "Some ops' FLOPs and bytes are upper bounds, since the capture does not tell padding or unread parts "
     "from work. Those ops may be further from the roof than they seem."},
    {"different_batches", kWarning, Loss::None, NoteTopic::View,
     "The two runs of a server have batches of different sizes, so their steps do not hold the same work."},
    {"different_scopes", kWarning, Loss::None, NoteTopic::View,
     "The two runs have few scopes in common, so the same work shows as removed and added. The headline and "
     "the waterfall go by category or kind, and you should compare by that too."},
    {"filter_ignored", Level::Info, Loss::None, NoteTopic::View,
     "This view ignores the filter on ops, or a part of it. Program buffers follow only the filters on "
     "module, scope and phase."},
    {"findings_withheld", Level::Info, Loss::None, NoteTopic::View,
     "Some or all rules are not applied, since data was lost. Select a recorded range, or capture again."},
    {"incomplete_runs", kWarning, Loss::None, NoteTopic::View,
     "Some runs of a series have lost data, so no change is looked for in them."},
    {"job_devices", kWarning, Loss::None, NoteTopic::View,
     "The note says how many devices MFU and tokens per second take the job to have, or that the number is "
     "unknown or impossible. Give it with --job-devices."},
    {"late_profiler", Level::Info, Loss::None, NoteTopic::View,
     "Some waiting is in the first collective, for ranks whose profilers started later. No device is blamed "
     "for it."},
    {"micro_batches", Level::Info, Loss::None, NoteTopic::View,
     "Gradients are accumulated, so several micro-batches and their update were joined into one step."},
    {"misplaced_samples", kWarning, Loss::None, NoteTopic::View,
     "The compiler's utilisation series have busy samples that last less than their bundles need. Their "
     "times cannot be right, so they have no means."},
    {"missed_frees", kWarning, Loss::None, NoteTopic::View,
     "The capture lacks some of an allocator's frees: its blocks add up to more than it counted, or a "
     "snapshot's history allocates more than it frees and keeps."},
    {"missing_costs", Level::Info, Loss::None, NoteTopic::View,
     "Some ops have no FLOPs or bytes and are not on the roofline, which says so once they are over 0.5% of "
     "its time. Capture with shapes or HLO, or give the costs with --costs."},
    {"missing_hlo", kWarning, Loss::None, NoteTopic::View,
     "A program is not embedded, so its ops are classed by name and have no source lines or graph. Capture "
     "with the profiler option enable_hlo_proto, and open the .xplane.pb file."},
    {"mixed_costs", kWarning, Loss::None, NoteTopic::View,
     "An entry of your costs applies to ops of different shapes. Name one op, as module/name."},
    {"mixed_hardware", Level::Info, Loss::None, NoteTopic::View,
     "The devices have different peaks. Each op is held against its own device's, and the peaks shown are "
     "those of one kind of device."},
    {"more_rows", Level::Info, Loss::None, NoteTopic::View,
     "The table has more rows than are listed or counted. Narrow the selection for the others."},
    {"no_allocations", Level::Info, Loss::None, NoteTopic::View,
     "The capture has no allocator events. Give PyTorch's profiler profile_memory=True, or see the view "
     "memory for what a compiled program needs."},
    {"no_allocator_events", Level::Info, Loss::None, NoteTopic::View,
     "An MCP tool was asked for peak memory, and the capture has no allocator events. The tool memory gives "
     "a compiled program's planned peak."},
    {"no_buffers", Level::Info, Loss::None, NoteTopic::View,
     "The capture embeds no compiled program with its buffer assignment. For what the job allocated as it "
     "ran, see the view heap."},
    {"no_change", Level::Info, Loss::None, NoteTopic::View,
     "No change was given to what-if, so it replays the capture as it is. Give one, such as --scale "
     "kind:communication=0."},
    {"no_findings", Level::Info, Loss::None, NoteTopic::View,
     "No rule finds anything large enough to report, or the file has only collectives."},
    {"no_forecasts", Level::Info, Loss::None, NoteTopic::View,
     "Summaries give the time that each finding affects, but no forecast. For that, open the events of some "
     "hosts."},
    {"no_gaps", Level::Info, Loss::None, NoteTopic::View,
     "No device is idle in the selection."},
    {"no_host_events", Level::Info, Loss::None, NoteTopic::View,
     "The host was not traced, so there is no host profile and idle gaps have no cause. Capture the host "
     "too."},
    {"no_launches", Level::Info, Loss::None, NoteTopic::View,
     "The capture does not link the device's work to the host, so a replay counts the host only where the "
     "device paused for it. A faster device may win less than predicted."},
    {"no_loops", Level::Info, Loss::None, NoteTopic::View,
     "No loop of a compiled program ran whole in the capture. Unrolled layers are in the layer tree."},
    {"no_matched_collectives", Level::Info, Loss::None, NoteTopic::View,
     "No collective is in flight on two devices at once, so waiting cannot be told from transfer. Capture "
     "all devices, and open all hosts' files together."},
    {"no_matching_ops", kWarning, Loss::None, NoteTopic::View,
     "No op in the capture passes the filter."},
    {"no_mesh", Level::Info, Loss::None, NoteTopic::View,
     "The capture does not name the mesh's axes. Give the mesh, such as --mesh data=2,model=4."},
    {"no_network_events", Level::Info, Loss::None, NoteTopic::View,
     "The capture has no network messages for these devices, so the slowest peer is unknown."},
    {"no_own_code", Level::Info, Loss::None, NoteTopic::View,
     "No Python function in the selection is known to be your own. Capture with Python stacks."},
    {"no_programs", Level::Info, Loss::None, NoteTopic::View,
     "No compiled program is embedded, or none of the selected ops'. XLA jobs embed theirs in the "
     ".xplane.pb file, unless the profiler option enable_hlo_proto is off."},
    {"no_roof", Level::Info, Loss::None, NoteTopic::View,
     "Some compute has unknown costs or hardware, so no finding can judge it and a forecast leaves its time "
     "as it is. Findings say so once it is over a quarter of the time."},
    {"no_scopes", Level::Info, Loss::None, NoteTopic::View,
     "Under 5% of the op time has a scope, so the layers are unknown. The note says how the job's framework "
     "can name them."},
    {"no_selected_time", kWarning, Loss::None, NoteTopic::View,
     "The selected steps and range leave no time on any device."},
    {"no_sources", Level::Info, Loss::None, NoteTopic::View,
     "No op has a source line. The note says how the job's framework can record them."},
    {"no_steps", kWarning, Loss::None, NoteTopic::View,
     "No marker leads to the device and nothing repeats, or a compared run has no whole step, which is fair "
     "only if both runs hold the same work. Capture several steps, and mark each."},
    {"no_such_ops", Level::Info, Loss::None, NoteTopic::View,
     "No op is of the kind that the view lists."},
    {"no_whole_step", kWarning, Loss::None, NoteTopic::View,
     "MFU and tokens per second need a whole step, and the selection has none."},
    {"nothing_to_compare", kWarning, Loss::None, NoteTopic::View,
     "One of the two runs has no device time in the selection."},
    {"one_rate", kWarning, Loss::None, NoteTopic::View,
     "The hardware has no rate of its own for this data type, so its headline rate is used. Give another "
     "with --peak-tflops."},
    {"other_chip", Level::Info, Loss::None, NoteTopic::View,
     "Another chip runs other kernels, so the prediction for it is rough."},
    {"other_mesh", kWarning, Loss::None, NoteTopic::View,
     "The mesh that you gave names no axes: it has another number of devices than the collectives run on, "
     "or no collective lists its devices."},
    {"other_stage", Level::Info, Loss::None, NoteTopic::View,
     "Two runs of a server are compared in one stage. The note gives the change in another, which you can "
     "select, or says that only one run has it."},
    {"outside_steps", Level::Info, Loss::None, NoteTopic::View,
     "Over 1% of the time lies in no whole step, and is left out of figures per step, such as those of the "
     "Overview and Efficiency."},
    {"over_roof", kWarning, Loss::None, NoteTopic::View,
     "Some rates exceed the peak, and are shown as they are. Their FLOPs or bytes are overstated, the data "
     "came from a cache, or the peaks are too low."},
    {"sampled_steps", Level::Info, Loss::None, NoteTopic::View,
     "The capture is large, so the forecasts replay only some steps from its middle. The view what-if "
     "replays all."},
    {"several_runs", kWarning, Loss::None, NoteTopic::View,
     "The path holds more runs than the one shown. Choose another with --run or by its own path, after "
     "unpacking an archive."},
    {"several_stages", Level::Info, Loss::None, NoteTopic::View,
     "The means are over a server's steps of several stages. Select prefill or decode to see one alone."},
    {"shared_bytes", kWarning, Loss::None, NoteTopic::View,
     "The bytes of a kernel's blocks add up to more than the memory can deliver, so they share data through "
     "a cache. The bytes are left out, and the kernel is held against the compute peak."},
    {"split_executions", Level::Info, Loss::None, NoteTopic::View,
     "The op also runs kernels on another stream, or between those of other ops. The lengths of its "
     "executions leave those out."},
    {"stepless_devices", Level::Info, Loss::None, NoteTopic::View,
     "Some devices have no whole step, and are left out."},
    {"steps_inferred", Level::Info, Loss::None, NoteTopic::View,
     "No step marker leads to the device, so steps are inferred from what repeats. To be sure, mark each "
     "step for the profiler."},
    {"summarized", Level::Info, Loss::None, NoteTopic::View,
     "The run's events do not fit in memory, so it is open as summaries of its hosts. The command summarize "
     "keeps those, and they then open at once."},
    {"two_clocks", kWarning, Loss::None, NoteTopic::View,
     "A TPU's own clock and the host-aligned one differ by over 1% on an op. Times are host-aligned, and "
     "the op table has both."},
    {"unknown_hardware", Level::Info, Loss::None, NoteTopic::View,
     "Some peak rates of a device are unknown, so its roof or utilisation is too. Name the chip or a "
     "hardware file with --hardware; the command calibrate measures one."},
    {"unmatched_collectives", Level::Info, Loss::None, NoteTopic::View,
     "Over 5% of the communication matches no run on another device. Waiting and transfer leave that part "
     "out."},
    {"unreadable_run", kWarning, Loss::None, NoteTopic::View,
     "One run of a series cannot be read. The others are shown."},
    {"unreplayed_calls", kWarning, Loss::None, NoteTopic::View,
     "A host function that you scaled does no work on the threads that drive the devices, so it changes "
     "nothing. For a loader's thread, scale the wait for it, which is host:data loading."},
    {"unsure_forecast", Level::Info, Loss::None, NoteTopic::View,
     "The prediction rests on a guess. The note gives the range of the step, and the reason."},
    {"unused_costs", kWarning, Loss::None, NoteTopic::View,
     "Some entries of your costs apply to no op. A pattern fills in unknown costs only, so replace a known "
     "cost by the op's exact name."},
    {"user_costs", Level::Info, Loss::None, NoteTopic::View,
     "Some ops have FLOPs or bytes that you gave. The note says how many."},
    {"waits_unknown", kWarning, Loss::None, NoteTopic::View,
     "One of two compared runs does not show the waits between its steps, so the other's are left out too. "
     "Capture several steps."},
    {"whole_capture_counters", Level::Info, Loss::None, NoteTopic::View,
     "Counters that were read once for the whole capture are left out of a selection. Clear the selection "
     "to see them."},
    {"whole_steps", Level::Info, Loss::None, NoteTopic::View,
     "The Steps view shows whole steps, although one loop iteration is selected."},

    // Findings
    {"collective_waits", Level::Info, Loss::None, NoteTopic::Finding,
     "Collectives seem to wait for devices that the capture lacks: some take five times as long as like "
     "ones, or Ascend's library says that they wait. Capture all ranks to see which is late."},
    {"copies", Level::Info, Loss::None, NoteTopic::Finding,
     "Ops that only copy, transpose, pad or cast take much of the step. The view noncompute has their "
     "source lines."},
    {"copy_waits", Level::Info, Loss::None, NoteTopic::Finding,
     "The device waits for asynchronous copies between its memories, with too little compute to hide them. "
     "Use narrower types or a larger batch."},
    {"exposed_collectives", Level::Info, Loss::None, NoteTopic::Finding,
     "Communication runs with no compute beside it. Overlap it with compute, or send less."},
    {"fusible_chains", Level::Info, Loss::None, NoteTopic::Finding,
     "Three or more memory-bound ops in a row pass their results through device memory. Fuse them."},
    {"host_transfers", Level::Info, Loss::None, NoteTopic::Finding,
     "The device waits for copies to or from host memory. Copy less, or start earlier so that compute hides "
     "it."},
    {"idle", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle, and the capture has no host events that would tell why. Capture the host too."},
    {"idle_barrier", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle at barriers between TPU cores, or on sync flags. Look at what the late core's host "
     "does meanwhile."},
    {"idle_compilation", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle while the host compiles. Start the capture after warm-up, and pad changing shapes "
     "to a few fixed ones."},
    {"idle_host", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle, mostly while the host does other work or work that was not traced. The critical "
     "path names the functions that hold the step up."},
    {"idle_input", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle while the host reads data or sends it over. Prefetch the input, or give its loader "
     "more workers."},
    {"idle_launched", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle, mostly with its next work already launched. Many short gaps call for fewer, "
     "larger ops; for a long one, look for a wait for another stream, thread or device."},
    {"idle_synchronisation", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle, mostly while the host waits for results instead of launching more work. Launch "
     "the next step first, and fetch results less often."},
    {"kernel_symptoms", Level::Info, Loss::None, NoteTopic::Finding,
     "Nsight Compute's counters point at a bottleneck in some kernels. The view kernels gives the evidence, "
     "with --rules."},
    {"launch_bound", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle, mostly while the host prepares and launches its next op. Launch fewer ops, by "
     "compiling the step or replaying it as a graph."},
    {"matmul_dtype", Level::Info, Loss::None, NoteTopic::Finding,
     "Matmuls or convolutions run in fp32 or fp64, off the fast matrix units. Use a narrower type, if the "
     "model's accuracy permits."},
    {"matmul_padding", Level::Info, Loss::None, NoteTopic::Finding,
     "Matmuls or convolutions whose sizes do not fill the matrix units' tiles run under 40% of their roof. "
     "Pad the odd sizes."},
    {"memory_fragmented", Level::Info, Loss::None, NoteTopic::Finding,
     "At an allocator's peak, much of the memory is free but scattered or cached, so a large block may not "
     "fit. Keep shapes the same from step to step."},
    {"memory_full", Level::Info, Loss::None, NoteTopic::Finding,
     "An allocator's peak is over 90% of its capacity, so a larger batch or model will not fit. Free or "
     "donate inputs, shard further, or recompute activations."},
    {"overlap_slowdown", Level::Info, Loss::None, NoteTopic::Finding,
     "Ops are over 10% slower beside a collective than ops of the same work are alone. Overlap the "
     "collectives with compute-bound ops."},
    {"pipeline_bubble", Level::Info, Loss::None, NoteTopic::Finding,
     "Sends and receives wait for the other side, which is a pipeline's bubble or a late neighbour. Take "
     "work off the device that waits least, or use more micro-batches."},
    {"remat", Level::Info, Loss::None, NoteTopic::Finding,
     "Ops compute activations again for the backward pass. If memory allows, recompute fewer layers."},
    {"runtime_stalls", Level::Info, Loss::None, NoteTopic::Finding,
     "In most steps the device is idle while the runtime allocates, frees or loads. Keep shapes the same "
     "from step to step, and leave memory to spare."},
    {"slow_layer", Level::Info, Loss::None, NoteTopic::Finding,
     "One numbered layer takes at least 1.25 times as long as its siblings, with no sign of more work. "
     "Compare its ops with a sibling's."},
    {"slow_links", Level::Info, Loss::None, NoteTopic::Finding,
     "Collectives of 16 MB or more move their data at under half of the links' usual rate, waiting aside."},
    {"slow_matmuls", Level::Info, Loss::None, NoteTopic::Finding,
     "Matmuls or convolutions of 20 µs or more run under 40% of their roof, though their sizes do not "
     "explain it."},
    {"slow_ops", Level::Info, Loss::None, NoteTopic::Finding,
     "Ops of 20 µs or more, other than matmuls, run under a quarter of their roof. Look for a kernel that "
     "is tuned for this hardware, or a layout that reads memory in order."},
    {"sparse_core_wait", Level::Info, Loss::None, NoteTopic::Finding,
     "The TensorCore waits for ops on the SparseCores. Start those earlier, so that other work hides them."},
    {"straggler", Level::Info, Loss::None, NoteTopic::Finding,
     "Devices wait in collectives, mostly for the same late one. The view stragglers shows what that device "
     "does meanwhile."},
    {"throttling", Level::Info, Loss::None, NoteTopic::Finding,
     "A TPU's clock runs under its nominal speed or skips cycles, or its firmware reports throttling."},
    {"tiny_kernels", Level::Info, Loss::None, NoteTopic::Finding,
     "A step on a GPU or NPU has 100 or more runs of ops under 10 µs. Fuse them into fewer kernels."},
    {"unfused_attention", Level::Info, Loss::None, NoteTopic::Finding,
     "Attention runs as a matmul, a softmax and a matmul, with its scores in memory between them. Use a "
     "fused attention kernel."},
    {"unsteady_steps", Level::Info, Loss::None, NoteTopic::Finding,
     "Some steps are over a fifth longer than the median. Select one and compare it with the others, "
     "looking for warm-up, evaluation, checkpoints, logging or uneven inputs."},
    {"warm_up", Level::Info, Loss::None, NoteTopic::Finding,
     "The device is idle while the runtime allocates memory and loads libraries and kernels, as it does on "
     "first use. Run a few steps before the profiler starts, or select a later part."},
    {"wide_types", Level::Info, Loss::None, NoteTopic::Finding,
     "Most of the step is ops on f32 arrays that memory bandwidth limits. Keep the activations in bf16, if "
     "the model's accuracy permits."},

    // Of estimates and measurements
    {"assumed_vector_rate", Level::Info, Loss::None, NoteTopic::Estimate,
     "The rate of the chip's vector units is not published, so it is taken as a hundredth of the matrix "
     "units'."},
    {"does_not_fit", kWarning, Loss::None, NoteTopic::Estimate,
     "A step does not fit on the chip even a row at a time, so its time assumes no overlap and no "
     "reloading. For a matmul, --tiling splits its other axes too."},
    {"eval_bytes", kWarning, Loss::None, NoteTopic::Estimate,
     "The measured kernel moves over 10% more bytes than the estimate. Look for a missed fusion, or tiles "
     "that are loaded again."},
    {"eval_mxu", kWarning, Loss::None, NoteTopic::Estimate,
     "The measured kernel uses the matrix units less than the estimate does. Check the tiles' shape and "
     "padding."},
    {"eval_spills", kWarning, Loss::None, NoteTopic::Estimate,
     "The measured kernel spills or fills vector registers. Use smaller tiles, or fuse less."},
    {"eval_time", kWarning, Loss::None, NoteTopic::Estimate,
     "The measured kernel takes over 10% longer than the estimate. Look for loads that do not overlap with "
     "compute."},
    {"fusion_assumed", Level::Info, Loss::None, NoteTopic::Estimate,
     "The estimate takes a step as fused on an assumption: that there are enough registers after a matmul, "
     "or which of its inputs the step before makes."},
    {"not_fused", kWarning, Loss::None, NoteTopic::Estimate,
     "A step cannot be fused with the one before. Only an elementwise step after a matmul, an elementwise "
     "step or a reduce can be, or a reduce after one of the first two."},
    {"profiler_overhead", kWarning, Loss::None, NoteTopic::Estimate,
     "Under the profiler the ops took longer than a whole call does without it. The profiler slowed them or "
     "the machine was busy, so trust the whole call's time."},
    {"setup_included", kWarning, Loss::None, NoteTopic::Estimate,
     "The measured calls cannot be told from the rest of an NPU's capture, so the rows include making the "
     "inputs and warming up."},
    {"small_copy", kWarning, Loss::None, NoteTopic::Estimate,
     "The largest copy of the calibration was so small that a cache may hold it. The memory's peak may be "
     "too high."},
    {"time_outside_ops", kWarning, Loss::None, NoteTopic::Estimate,
     "Ops take only a part of a measured call. The rest is launching, Python, or work that the profiler "
     "does not see, such as NumPy's."},
    {"trial_failed", Level::Info, Loss::None, NoteTopic::Estimate,
     "One trial of the calibration could not run. The note gives the reason."},
    {"x64_enabled", kWarning, Loss::None, NoteTopic::Estimate,
     "A 64-bit input turned on jax_enable_x64, so arrays that the function makes without a dtype have 64 "
     "bits too. Give 32-bit inputs unless your job runs that way."},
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
