#include <algorithm>

#include "app/dropin/XProfOps.h"
#include "model/base/Error.h"
#include "model/metrics/MemoryPeaks.h"

namespace ridgeline::mcp {
namespace {

using TagAndView = std::pair<std::string_view, std::string_view>;

Answer listRuns(const Call& call) {
    std::vector<Json> names;
    for (const Run& run : call.root.runs(call.task)) names.emplace_back(run.name);
    Answer answer{.fields = {{"count", names.size()}, {"loaded", call.root.loadedNames()}}};
    answer.setRows("runs", std::move(names));
    return answer;
}

Answer listHosts(const Call& call) {
    const Trace& trace = call.trace();
    std::vector<Json> hosts;
    for (const Host& host : trace.hosts)
        hosts.push_back({{"hostname", host.name}, {"devices", Json::array()}});
    for (const Device& device : trace.devices)
        hosts.at(static_cast<std::size_t>(device.host))["devices"].push_back(device.name);
    Answer answer{.notes = trace.notes};
    answer.setRows("hosts", std::move(hosts));
    return answer;
}

Answer allocatorPeaks(const Call& call) {
    constexpr std::size_t kMostAllocators = 128;
    const auto gibibytes = [](std::optional<double> bytes) {
        return bytes ? Json(*bytes / (1U << 30U)) : Json();
    };
    const std::vector<HeapPeak> peaks = heapPeaksOf(call.query());
    Answer answer{.fields = {{"allocators", Json::object()}, {"truncated", peaks.size() > kMostAllocators}},
                  .notes = call.trace().notes};
    for (const auto& [allocator, change, state, capacity] :
         std::span(peaks).first(std::min(peaks.size(), kMostAllocators))) {
        // XProf knows a TPU's allocator by its number alone.
        const std::string id =
            allocator->name.substr(allocator->name.starts_with("device ") ? std::strlen("device ") : 0);
        answer.fields["allocators"][id] = {
            {"memory_capacity_gib", gibibytes(capacity)},
            {"peak_usage_gib", gibibytes(state.inUse())},
            {"peak_heap_allocated_gib", gibibytes(state.allocated)},
            {"peak_stack_reserved_gib", gibibytes(state.stack)},
            {"peak_free_gib", capacity ? gibibytes(*capacity - state.inUse()) : Json()},
            {"fragmentation", jsonOf(numberCell(state.fragmentation))},
            {"name", allocator->name}};
    }
    if (peaks.empty())
        answer.notes.push_back({"no_allocator_events",
                                "The capture has no allocator events. The tool `memory` "
                                "gives a compiled program's planned peak."});
    return answer;
}

Answer viewLinks(const Call& call) {
    const Run& run = call.runs.front()->run;
    const Trace& trace = call.trace();
    Answer answer{.fields = {{"host", trace.hosts.empty() ? Json() : Json(trace.hosts.begin()->name)}},
                  .notes = trace.notes};
    for (const auto& [tag, view] : {TagAndView{"overview", "overview"},
                                    {"op_profile", "ops"},
                                    {"memory_viewer", "memory"},
                                    {"pod_viewer", "steps"},
                                    {"framework_op_stats", "scopes"},
                                    {"trace_viewer", "timeline"}})
        answer.fields[std::string(tag)] = linkText(run.linkTo(view));
    return answer;
}

/// Lane by lane, and made only as they are asked for.
Answer hostEvents(const Trace& trace, const Selection& selection) {
    if (trace.summaries) throw NeedsEvents();
    selectedWindows(trace, selection);  // refuses an unknown host
    if (selection.hosts.empty() && trace.hosts.size() > 1)
        throw UsageError("trace_viewer needs a host; xprof_hosts lists them");
    Answer answer{.notes = trace.notes, .rowsKey = "rows"};
    std::vector<std::pair<std::size_t, const Lane*>> firstRows;
    for (const Lane& lane : trace.lanes) {
        if (!trace.hasTimeline() || lane.events.empty() ||
            !selection.includes(trace, trace.groups[lane.group].host))
            continue;
        firstRows.emplace_back(answer.rowCount, &lane);
        answer.rowCount += lane.events.size();
    }
    answer.row = [&trace, lanes = std::move(firstRows)](std::size_t row) -> Json {
        const auto [first, lane] = *std::prev(
            std::ranges::upper_bound(lanes, row, {}, [](const auto& entry) { return entry.first; }));
        const auto index = static_cast<EventIndex>(row - first);
        return {{"name", trace.types[lane->events.type(index)].name},
                {"group", trace.groups[lane->group].name},
                {"lane", lane->name},
                {"start_ps", lane->events.start(index)},
                {"duration_ps", lane->events.duration(index)}};
    };
    return answer;
}

constexpr std::array kRawViews{TagAndView{"overview_page", "overview"}, TagAndView{"op_profile", "ops"},
                               TagAndView{"framework_op_stats", ""},    TagAndView{"kernel_stats", "kernels"},
                               TagAndView{"memory_profile", "heap"},    TagAndView{"memory_viewer", "memory"},
                               TagAndView{"trace_viewer", ""},          TagAndView{"pod_viewer", "steps"}};

Answer rawTable(const Call& call) {
    const std::string tag = call.arguments.text("tag");
    Selection selection{.ops = {.module = call.arguments.text("module_name")}};
    if (const auto host = call.arguments.find<std::string>("host"); host && host != "ALL_HOSTS")
        selection.hosts = {*host};
    // XProf puts the program's id after its name. Only a memory plan goes by it.
    const ViewOptions options{.program = selection.ops.module};
    if (std::string& module = selection.ops.module; module.ends_with(')'))
        module.erase(std::min(module.rfind('('), module.size()));
    const std::string_view view = std::ranges::find(kRawViews, tag, &TagAndView::first)->second;
    Answer answer = tag == "trace_viewer" ? hostEvents(call.trace(), selection)
                    : view.empty()        ? frameworkOpsIn(call.query(selection), {})
                                          : answerOf(viewNamed(view).run(call.query(selection, options)));
    answer.rowsKey = "rows";
    answer.fields["tag"] = tag;
    return answer;
}

}  // namespace

std::vector<Tool> xprofTools() {
    const Parameters run{runParameter()};
    const Parameters raw{
        {.name = "tag", .choices = namesOf(kRawViews, &TagAndView::first), .isRequired = true},
        {"host", Parameter::Type::Text, "For trace_viewer, if there are several"},
        {"module_name", Parameter::Type::Text, "For memory_viewer; the tool modules lists them"}};
    const Parameter category{
        "category", Parameter::Type::Text,
        "With commas, any of gla, moe, attention, norm, embedding, collective, matmul, other"};
    return {
        {"xprof_list_runs", "The profiling runs in the log folder, newest first. Start here",
         pageParameters(200, false), listRuns},
        {"xprof_hosts", "A run's hosts and their devices", joined({run, pageParameters(200, false)}),
         listHosts},
        {"xprof_overview", "A run's utilization and idle time, in percent, and its longest ops",
         joined({run, pageParameters(20, false)}), xprofOverview},
        {"xprof_op_profile",
         "HLO ops and their categories by self time. Utilizations are fractions; bandwidth_utils is HBM, "
         "VMEM read, VMEM write",
         joined({run, pageParameters(30, false)}), xprofOpProfile},
        {"xprof_framework_ops", "Ops as the framework names them, by self time. flop_rate is in GFLOP/s",
         joined({run, pageParameters(30, false), {category}}), xprofFrameworkOps},
        {"xprof_memory", "Each allocator's peak use, capacity and fragmentation", run, allocatorPeaks},
        {"xprof_compare", "The ops whose self time per step and device changed most from run A to run B",
         joined({{runParameter("run_a"), runParameter("run_b")}, pageParameters(20, false)}), xprofCompare},
        {"xprof_trace_url", "Links that open the run in Ridgeline's window, for a person", run, viewLinks},
        {"xprof_raw", "The whole table behind one of XProf's pages, in Ridgeline's columns",
         joined({run, raw, pageParameters(1000, true)}), rawTable}};
}

}  // namespace ridgeline::mcp
