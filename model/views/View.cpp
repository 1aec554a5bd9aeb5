#include "model/views/View.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "model/base/Error.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Steps.h"
#include "model/metrics/WholeSteps.h"
#include "model/views/Basis.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

constexpr std::array kOpGroupings{Grouping::Op,     Grouping::Category, Grouping::Scope,
                                  Grouping::Source, Grouping::Kind,     Grouping::Module,
                                  Grouping::Name,   Grouping::Shape,    Grouping::Family};
constexpr std::array kRooflineGroupings{Grouping::Op, Grouping::Scope, Grouping::Name};

constexpr Toggle kPathToggle{"--path", {}, lit("Give path_ps in large captures too"), &ViewOptions::withPath};
constexpr std::array kOpToggles{kPathToggle};
constexpr std::array kScopeToggles{
    Toggle{"--merge-siblings", lit("Merge siblings"), lit("Show layer_0, layer_1 and so on as one layer_*"),
           &ViewOptions::mergeSiblings},
    Toggle{"--iterations", lit("Split loops"),
           lit("Show each iteration of a loop over layers as a scope, such as #17"),
           &ViewOptions::byIteration},
    Toggle{"--raw", lit("Raw names"), lit("Show name stacks as the framework wrote them, wrappers included"),
           &ViewOptions::rawStack},
    Toggle{"--ops", {}, lit("List each scope's ops under it"), &ViewOptions::withOps},
    Toggle{"--regions", {}, lit("With the ops, list each kernel's regions"), &ViewOptions::withRegions},
    kPathToggle,
};
constexpr std::array kSourceToggles{Toggle{"--stacks", lit("Call tree"),
                                           lit("Show the tree of calls, from the outermost frame in"),
                                           &ViewOptions::stacks}};

constexpr std::array kKernelToggles{Toggle{
    "--rules", lit("Rules"), lit("List each symptom rule under its kernel, with its verdict and evidence"),
    &ViewOptions::rules}};

constexpr std::array kExpectedGroupings{Grouping::Op, Grouping::Scope, Grouping::Name, Grouping::Category};
constexpr std::array kBufferGroupings{Grouping::Buffer, Grouping::Role, Grouping::Scope, Grouping::Shape};
constexpr std::array kBlockGroupings{Grouping::Buffer, Grouping::Lifetime, Grouping::Name, Grouping::Source,
                                     Grouping::Shape};
constexpr std::array kMemoryToggles{
    Toggle{"--over-time", {}, lit("List the bytes in use over time instead"), &ViewOptions::overTime}};
constexpr std::array kHeapToggles{
    kMemoryToggles[0],
    Toggle{"--top-down", lit("Call stacks"), lit("Show their call stacks"), &ViewOptions::stacks}};
constexpr std::array kMemorySettings{
    Setting{"--space", lit("The memory: HBM, VMEM, host, or a number (default: HBM)"), &ViewOptions::space}};
constexpr std::array kHeapSettings{Setting{"--allocator",
                                           lit("The allocator (default: the device's with the highest peak)"),
                                           &ViewOptions::allocator}};
constexpr std::array kOpSettings{Setting{
    "--op", lit("The op, as name or module/name (default: the longest with figures)"), &ViewOptions::op}};

constexpr std::array kEventSettings{
    Setting{"--lane", lit("Only the lanes of this name, as info lists them"), &ViewOptions::lane},
    Setting{"--name", lit("Only the events of this name, or of the ops that have it"),
            &ViewOptions::eventName}};
constexpr std::array kEventToggles{Toggle{"--longest", lit("Longest first"),
                                          lit("List the 10,000 longest, longest first"),
                                          &ViewOptions::longestFirst}};
constexpr std::array kExecutionSettings{Setting{
    "--op", lit("An op, a kernel or a family (default: the longest kernel or op)"), &ViewOptions::op}};
constexpr std::array kExecutionToggles{
    Toggle{"--over-time", {}, lit("List them by start instead"), &ViewOptions::overTime},
    Toggle{"--histogram", {}, lit("Count them by length instead"), &ViewOptions::histogram}};
constexpr std::array kHostToggles{
    Toggle{"--top-down", {}, lit("Show each thread's tree of calls"), &ViewOptions::stacks},
    Toggle{"--bottom-up", {}, lit("Show each function's callers under it"), &ViewOptions::bottomUp},
    Toggle{"--own", lit("Own code"), lit("Charge all to your own innermost Python function"),
           &ViewOptions::ownCode}};

constexpr std::array kHostsToggles{
    Toggle{"--over-time", {}, lit("List each step instead"), &ViewOptions::overTime}};
constexpr std::array kCollectiveGroupings{Grouping::Op, Grouping::Axis};
constexpr std::array kCounterSettings{
    Setting{"--name", lit("A part of their name"), &ViewOptions::eventName, "TEXT"}};
constexpr std::array kCounterToggles{
    Toggle{"--per-op", lit("Per op"), lit("List each op's use of the units instead"), &ViewOptions::perOp}};

constexpr std::array kPathGroupings{Grouping::Op, Grouping::Name, Grouping::Scope, Grouping::Kind,
                                    Grouping::Category};
constexpr std::array kWhatIfSettings{
    Setting{"--scale",
            lit("Multiply the time of an op, scope, category, kind, source, module or host function: "
                "kind:compute=0.5"),
            nullptr, "WHAT:NAME=FACTOR", &ViewOptions::scales},
    Setting{"--chip", lit("Another chip, such as h100"), &ViewOptions::chip, "ID"}};
constexpr std::array kWhatIfToggles{
    Toggle{"--at-roof", {}, lit("Every op runs at its roof"), &ViewOptions::atRoof},
    Toggle{"--no-launch-overhead", {}, lit("As with CUDA graphs"), &ViewOptions::noLaunchOverhead},
    Toggle{"--no-straggler", {}, lit("No rank is slower than the middle one"), &ViewOptions::noStraggler},
    Toggle{"--no-syncs", {}, lit("The host never waits for a result"), &ViewOptions::noSyncs},
    Toggle{"--fast-links", {}, lit("Links are twice as fast"), &ViewOptions::fastLinks},
    Toggle{"--path", {}, lit("List the predicted path instead"), &ViewOptions::withPath},
    Toggle{"--timeline", {}, lit("List the predicted timeline instead"), &ViewOptions::overTime}};

/// `with` has what the view offers and needs, if anything.
constexpr View viewOf(std::string_view name, std::string_view title, std::string_view summary,
                      Table (*compute)(const Query&), const View& with = {}) {
    return {name, title, summary, compute, with.groupings, with.toggles, with.settings, with.traits};
}

constexpr std::array kViews{
    viewOf("overview", lit("Overview"), lit("Headline figures, where the time goes, top scopes and top ops"),
           overviewTable, {.traits = {.takesWorkload = true, .sums = "time_ps self_ps runs throttled_ps"}}),
    viewOf(
        "scopes", lit("Layer tree"), lit("Time by model layer, split into forward, backward and remat"),
        scopesTable,
        {.toggles = kScopeToggles,
         .traits = {.need = Need::Scopes,
                    .sums = "total_ps forward_ps backward_ps remat_ps no_phase_ps own_ps path_ps self_ps"}}),
    viewOf("roofline", lit("Roofline"), lit("How far each op is from the hardware's limit"), rooflineTable,
           {.groupings = kRooflineGroupings, .traits = {.need = Need::Costs, .sums = "saving_ps self_ps"}}),
    viewOf("ops", lit("All ops"), lit("Every op, longest self time first"), opsTable,
           {.groupings = kOpGroupings,
            .toggles = kOpToggles,
            .traits = {.sums = "self_ps count total_ps flops bytes device_clock_ps path_ps"}}),
    viewOf("findings", lit("Findings"), lit("What slows the step down, what to try and what it would win"),
           findingsTable, {.traits = {.takesMesh = true}}),
    viewOf(
        "critical-path", lit("Critical path"), lit("The ops, host functions and waits that a step waits for"),
        criticalPathTable,
        {.groupings = kPathGroupings,
         .toggles = std::span(kHostToggles).last(1),
         .traits = {.needsAllDevices = true, .needsNoOps = true, .needsEvents = true, .need = Need::Times}}),
    viewOf(
        "what-if", lit("What if"), lit("What each step would take after a change"), whatIfTable,
        {.toggles = kWhatIfToggles,
         .settings = kWhatIfSettings,
         .traits = {.needsAllDevices = true, .needsNoOps = true, .needsEvents = true, .need = Need::Times}}),
    viewOf("expected", lit("Ideal step"),
           lit("The time at the roof beside the measured time, for each op or scope and the step"),
           expectedTable, {.groupings = kExpectedGroupings}),
    viewOf("steps", lit("Steps"), lit("Each step's length and budget on each device"), stepsTable,
           {.traits = {.need = Need::Steps}}),
    viewOf("budget", lit("Devices"),
           lit("Each device's time as compute, communication, data movement and idle"), budgetTable,
           {.traits = {.deviceSums = "time_ps"}}),
    viewOf("gaps", lit("Idle gaps"), lit("The longest idle gaps, and what the host did in them"), gapsTable,
           {.traits = {.need = Need::Times,
                       .figureSums = "idle_ps gaps compilation_ps input_ps launch_ps synchronisation_ps "
                                     "other_host_ps barrier_ps launched_ps"}}),
    viewOf("host", lit("Host profile"),
           lit("Time by Python function, operator and annotation, with the devices' idle time meanwhile"),
           hostTable,
           {.toggles = kHostToggles,
            .traits = {.needsNoOps = true,
                       .needsEvents = true,
                       .need = Need::HostEvents,
                       .sums = "waited_ps total_waited_ps device_idle_ps total_idle_ps idle_ps gc_idle_ps "
                               "data_idle_ps compilation_idle_ps item_idle_ps uncharged_ps",
                       .hostSums = "self_ps total_ps count"}}),
    viewOf("noncompute", lit("Overhead"), lit("Copies, casts, layout changes and waits, by source line"),
           nonComputeTable,
           {.toggles = std::span(kScopeToggles).first(1), .traits = {.sums = "self_ps count bytes"}}),
    viewOf("efficiency", lit("Efficiency"),
           lit("FLOP and bandwidth utilisation, clock speed, MFU and tokens per second"), efficiencyTable,
           {.traits = {.takesWorkload = true,
                       .deviceSums = "window_ps throttled_ps",
                       .figureSums = "throttled_ps"}}),
    viewOf("collectives", lit("Collectives"),
           lit("Exposed and hidden time, payload and bus rate of each collective"), collectivesTable,
           {.groupings = kCollectiveGroupings,
            .traits = {.takesMesh = true,
                       .need = Need::Communication,
                       .sums = "exposed_ps hidden_ps count waiting_ps transfer_ps exposed_dcn_ps"}}),
    viewOf("transfers", lit("Between slices"), lit("Each Megascale transfer's slack, stall and slowest peer"),
           transfersTable,
           {.traits = {.needsEvents = true,
                       .need = Need::Slices,
                       .sums = "stall_ps slack_ps observed_ps count received_bytes"}}),
    viewOf(
        "stragglers", lit("Who is late"), lit("Which device the others wait for"), stragglersTable,
        {.traits =
             {.needsAllDevices = true,
              .need = Need::Ranks,
              .deviceSums =
                  "late_ps last_count count waiting_ps transfer_ps bubble_ps barrier_ps compute_ps idle_ps",
              .figureSums = "waiting_ps transfer_ps bubble_ps barrier_ps"}}),
    viewOf("hosts", lit("Hosts"), lit("Hosts that behave alike, and outliers with what differs"), hostsTable,
           {.toggles = kHostsToggles,
            .traits = {.needsAllDevices = true, .needsNoOps = true, .need = Need::Hosts}}),
    viewOf("memory", lit("Program buffers"), lit("The buffers alive at a compiled program's peak"),
           memoryTable,
           {.groupings = kBufferGroupings,
            .toggles = kMemoryToggles,
            .settings = kMemorySettings,
            .traits = {.needsNoOps = true, .needsEvents = true, .need = Need::Buffers}}),
    viewOf("heap", lit("Allocations"), lit("The blocks alive at the peak of an allocator"), heapTable,
           {.groupings = kBlockGroupings,
            .toggles = kHeapToggles,
            .settings = kHeapSettings,
            .traits = {.needsEvents = true, .need = Need::Allocations}}),
    viewOf("bottleneck", lit("Bottleneck"),
           lit("One op's rates against the hardware's limits, with evidence and a direction"),
           bottleneckTable, {.settings = kOpSettings, .traits = {.hasSumsInText = true}}),
    viewOf("executions", lit("Executions"),
           lit("An op's or kernel's executions: percentiles, histogram and outliers"), executionsTable,
           {.toggles = kExecutionToggles,
            .settings = kExecutionSettings,
            .traits = {.needsEvents = true, .need = Need::Times}}),
    viewOf("graph", lit("HLO"), lit("The HLO instructions around one op"), graphTable,
           {.settings = kOpSettings,
            .traits = {.needsEvents = true, .need = Need::Programs, .sums = "total_ps"}}),
    viewOf("kernels", lit("Kernels"),
           lit("Each GPU or NPU kernel's launch shape, use of the hardware and symptoms"), kernelsTable,
           {.toggles = kKernelToggles,
            .traits = {.namesKernels = true,
                       .needsEvents = true,
                       .need = Need::Kernels,
                       .sums = "total_ps count"}}),
    viewOf("regions", lit("Regions"), lit("Time and use of each unit in the named regions of Pallas kernels"),
           regionsTable,
           {.traits = {.needsEvents = true,
                       .need = Need::Regions,
                       .sums = "total_ps self_ps count spills fills matrix_instructions vector_instructions "
                               "scalar_instructions "
                               "eup_instructions xlu_instructions load_instructions store_instructions"}}),
    viewOf("counters", lit("Counters"), lit("Each device's counters: its units' use, power and throttling"),
           countersTable,
           {.toggles = kCounterToggles,
            .settings = kCounterSettings,
            .traits = {.needsEvents = true, .need = Need::Counters}}),
    viewOf("sparsecore", lit("SparseCore"),
           lit("The SparseCores' ops, and how long the TensorCore waits for them"), sparseCoreTable,
           {.traits = {.needsEvents = true,
                       .need = Need::SparseCores,
                       .sums = "self_ps wait_ps count total_ps"}}),
    viewOf("types", lit("Op types"), lit("Runs, shortest, mean and longest time by type of op and of core"),
           opTypesTable, {.traits = {.sums = "self_ps count"}}),
    viewOf("sources", lit("Source lines"), lit("Time by source line and call stack"), sourcesTable,
           {.toggles = kSourceToggles,
            .traits = {.need = Need::Sources, .sums = "self_ps total_ps forward_ps backward_ps remat_ps"}}),
    viewOf("loops", lit("Loops"), lit("Time per loop iteration and device: the layers of a scanned model"),
           loopsTable, {.traits = {.needsEvents = true, .need = Need::Loops}}),
    viewOf("modules", lit("Programs"), lit("Each compiled program's time, FLOPs, bytes and memory"),
           modulesTable, {.traits = {.needsEvents = true, .need = Need::Programs, .sums = "self_ps"}}),
    viewOf("info", lit("All lanes"), lit("The hosts, devices and lanes in the capture"), infoTable,
           {.traits = {.needsEvents = true, .need = Need::Nothing}}),
    viewOf("events", lit("Events"), lit("Single events of devices and host threads"), eventsTable,
           {.toggles = kEventToggles,
            .settings = kEventSettings,
            .traits = {.needsNoOps = true, .needsEvents = true, .need = Need::Times}}),
};

void labelCollectives(const Trace& trace, Table& table) {
    if (!table.hasColumn("name")) return;
    const std::size_t name = table.columnIndex("name");
    parallelChunks(table.rows.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        Cell room;
        for (std::size_t index = first; index < last; ++index) {
            Row& row = table.rows[index];
            if (row.subject.type != Subject::Type::Op) continue;
            const Op& op = trace.ops[static_cast<OpId>(row.subject.id)];
            if (op.collective && textIn(table.cellAt(index, name, room)) == op.name)
                row.label = collectiveLabel(trace, op);
        }
    });
}

}  // namespace

std::string_view groupingName(Grouping grouping) {
    constexpr std::array kNames{"op",     "category", "scope", "source",   "kind",   "module", "name",
                                "buffer", "role",     "shape", "lifetime", "family", "axis"};
    return kNames.at(static_cast<std::size_t>(grouping));
}

Table View::run(const Query& query) const {
    Table table = open(query);
    if (table.nextRow) table.keepTop(kMostHeldRows);
    if (table.omittedRows > 0 && !hasNote(table.notes, "more_rows"))
        table.addNote("more_rows", msg("Only {0} rows are listed. Narrow the selection for the others.",
                                       formatCount(std::ssize(table.rows))));
    return table;
}

Table View::open(const Query& asked) const {
    if (traits.needsEvents && asked.trace.summaries) throw NeedsEvents();
    const Query query = traits.hasBasis() ? withBasis(asked) : asked;
    Table table = compute(query);
    table.view = name;
    if (query.basis) putOnBasis(query, traits, table);
    if (query.options.perStep.has_value() && !traits.namesKernels) labelCollectives(query.trace, table);
    const IdVector<OpId, bool> matching = matchingOps(query.trace, query.selection.ops);

    if (!traits.needsNoOps && !matching.empty() &&
        std::find(matching.begin(), matching.end(), true) == matching.end()) {
        table.addNote("no_matching_ops", msg("No op in the capture passes the filter."));
    }
    if (query.selection.limitsTime() && query.windows().empty()) {
        table.addNote("no_selected_time",
                      msg("No device has any of the selected time. The capture runs from {0} to {1}.",
                          formatTime(query.trace.span.start), formatTime(query.trace.span.end)));
    }
    if (!query.selection.steps.empty() && !hasNote(table.notes, "steps_inferred")) {
        noteInferredSteps(query.trace, query.windows(), table.notes);
    }
    query.assumptions.noteCosts(query.trace, table.notes);
    table.notes.insert(table.notes.begin(), query.trace.notes.begin(), query.trace.notes.end());
    return table;
}

std::span<const View> allViews() {
    return kViews;
}

const View& viewNamed(std::string_view name) {
    const auto* found = std::ranges::find(kViews, name, &View::name);
    if (found != kViews.end()) return *found;
    const auto names = std::views::transform(kViews, &View::name);
    throw UsageError(msg("no view \"{0}\"; there are {1}", name, fmt::join(names, ", ")));
}

}  // namespace ridgeline
