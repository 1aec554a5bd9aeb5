#include "app/dropin/Breakdown.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/dropin/Records.h"
#include "model/base/Coverage.h"
#include "model/base/Text.h"
#include "model/metrics/Budget.h"
#include "model/store/OpSweep.h"

namespace ridgeline::breakdown {
namespace {

std::string planeName(std::string_view device) {
    return fmt::format("/device:{}", device);
}

std::string dumped(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

struct NamedStep {
    std::string name;
    TimeRange range;
};

std::vector<NamedStep> markedSteps(const Trace& trace, const Device& device) {
    std::vector<NamedStep> steps;
    for (const LaneId id : trace.groups[trace.groupOf(device)].lanes) {
        const Lane& lane = trace.lanes[id];
        if (lane.role != LaneRole::Steps || device.stepOrigin != StepOrigin::DeviceLane) continue;
        for (EventIndex index = 0; index < lane.events.size(); ++index)
            steps.push_back(
                {std::string(trace.types[lane.events.type(index)].name), lane.events.range(index)});
    }
    if (device.stepOrigin != StepOrigin::HostMarker) return steps;
    for (const Step& step : device.steps) steps.push_back({std::to_string(step.number), step.range});
    return steps;
}

std::size_t busiestStep(const Trace& trace, const Device& device, const std::vector<NamedStep>& steps,
                        std::vector<std::string>& notes) {
    std::vector<std::int64_t> counts(steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        sweepOps(trace, device, steps[index].range, {}, [&](TimeRange event, OpId) {
            counts[index] += steps[index].range.contains(event.start) ? 1 : 0;
        });
    }
    const auto most = std::ranges::max_element(counts);
    const std::size_t chosen = *most > 0 ? most - counts.begin() : steps.size() / 2;
    notes.push_back(
        *most > 0 ? fmt::format("auto-picked step {} of {}: the most XLA Ops events ({}) start in it", chosen,
                                steps.size(), *most)
                  : fmt::format("auto-picked step {}, the middle one: no step has XLA Ops events", chosen));
    return chosen;
}

/// None for the whole capture.
std::optional<std::size_t> chooseStep(const Trace& trace, const Device& device,
                                      const std::vector<NamedStep>& steps, const Request& request,
                                      std::vector<std::string>& notes) {
    if (request.step && (request.step < 0 || request.step >= std::ssize(steps))) {
        throw std::runtime_error(fmt::format("--step {} is out of range: {} has {} marked steps",
                                             *request.step, request.device, steps.size()));
    }
    if (request.step) return *request.step;
    if (request.stepName) {
        const auto count = std::ranges::count(steps, *request.stepName, &NamedStep::name);
        if (count == 0)
            throw std::runtime_error(fmt::format("--step-id \"{}\" is not among the {} marked steps of {}",
                                                 *request.stepName, steps.size(), request.device));
        if (count > 1)
            notes.push_back(
                fmt::format("{} steps are named \"{}\"; the first is used", count, *request.stepName));
        return std::ranges::find(steps, *request.stepName, &NamedStep::name) - steps.begin();
    }
    if (!steps.empty()) return busiestStep(trace, device, steps, notes);
    notes.emplace_back("no Steps line or step markers; the window spans all of XLA Ops");
    return std::nullopt;
}

Json totalsOf(const Query& query, const DeviceWindow& window, const Context& context,
              std::span<const OpTotal> all) {
    Json totals{{"n_events_total", runsOf(context.records)}};
    for (const Kind kind : kKinds)
        totals[fmt::format("n_events_{}", kindKey(kind))] = runsOf(ofKind(context.records, kind));
    totals["n_events_unresolved"] = context.unresolved;
    for (const Kind kind : kKinds)
        totals[fmt::format("{}_duration_ps", kindKey(kind))] = timeOf(ofKind(context.records, kind));
    totals["non_while_duration_ps_sum"] = timeOf(context.records);

    Coverage loops;
    sweepOps(query.trace, query.trace.devices[window.device], context.window, {},
             [&](TimeRange event, OpId op) {
                 if (query.trace.ops[op].operation == Operation::Loop) loops.add(event);
             });
    totals["while_container_duration_ps"] = loops.within(context.window);
    totals["while_pct_of_step"] = percent(loops.within(context.window), context.window.duration());
    totals["unknown_categories"] = runsByCategory(ofKind(context.records, Kind::Other));

    Picoseconds containers = 0;
    for (const OpTotal& total : all)
        containers += query.trace.ops[total.op].role == OpRole::Container ? total.self : 0;
    const Budget budget = budgetsOf(query, {&window, 1}).front();
    totals["container_self_duration_ps"] = containers;
    totals["idle_duration_ps"] = budget[Part::Idle];
    totals["unrecorded_duration_ps"] = budget[Part::Unrecorded];
    return totals;
}

std::string reportOn(const Trace& trace, DeviceId id, const Request& request,
                     std::vector<std::string> notes) {
    const Device& device = trace.devices[id];
    const std::vector<NamedStep> steps = markedSteps(trace, device);
    const std::optional<std::size_t> step = chooseStep(trace, device, steps, request, notes);
    const DeviceWindow window{id, {step ? steps[*step].range : device.window.value_or(TimeRange())}, !step};
    const Query query{trace};
    const std::vector<OpTotal> totals = sumOps(query, {&window, 1});
    std::vector<OpRecord> records = describeOps(trace, device, totals);
    Context context{.request = request,
                    .peaks = device.peaks,
                    .window = window.ranges.front(),
                    .notes = std::move(notes)};
    for (const OpRecord& record : records) {
        if (record.op->name.empty()) {
            context.unresolved += record.total.count;
        } else {
            context.records.push_back(&record);
        }
    }

    Json json{{"status", "ok"},
              {"mode", request.mode},
              {"profile_dir", request.profileDir},
              {"host", trace.hosts[device.host].name},
              {"device", planeName(device.name)},
              {"step_id", step ? static_cast<std::int64_t>(*step) : -1},
              {"step_window_ps", {context.window.start, context.window.end}},
              {"step_duration_ps", context.window.duration()},
              {"notes", nullptr}};
    if (request.mode != "roofline") json["totals"] = totalsOf(query, window, context, totals);
    if (request.mode == "summary") addSummary(context, json);
    if (request.mode == "by_source") addBySource(context, json);
    if (request.mode == "non_compute") addNonCompute(context, json);
    if (request.mode == "roofline") addRoofline(context, json);
    for (const Note& note : trace.notes) context.notes.push_back(note.message());
    json["notes"] = context.notes;
    return dumped(json);
}

}  // namespace

std::string absence(const Request& request, std::string_view reason, const std::vector<std::string>& notes) {
    return dumped({{"status", "absent"},
                   {"reason", reason},
                   {"mode", request.mode},
                   {"profile_dir", request.profileDir},
                   {"notes", notes}});
}

std::string report(const Trace& trace, const Request& request) {
    std::vector<const LaneGroup*> found;
    std::vector<std::string> planes;
    for (const LaneGroup& group : trace.groups) {
        if (!request.host.empty() && trace.hosts[group.host].name != request.host) continue;
        const std::string name = group.device ? planeName(group.name) : std::string(group.name);
        if (group.device && (name == request.device || group.name == request.device)) found.push_back(&group);
        if (std::ranges::count(planes, name) == 0) planes.push_back(name);
    }
    if (found.empty())
        return absence(request, "device_not_found",
                       {fmt::format("available planes: {}", fmt::join(planes, ", "))});

    const LaneGroup& group = *found.front();
    const auto lanes =
        std::views::transform(group.lanes, [&](LaneId id) -> const Lane& { return trace.lanes[id]; });
    if (std::ranges::count(lanes, LaneRole::Ops, &Lane::role) == 0)
        return absence(
            request, "no_xla_ops_line",
            {fmt::format("available lines: {}", fmt::join(std::views::transform(lanes, &Lane::name), ", "))});
    std::vector<std::string> notes;
    if (found.size() > 1)
        notes.push_back(fmt::format("{} hosts have this device; this is {}. Choose another with --host",
                                    found.size(), trace.hosts[group.host].name));
    return reportOn(trace, *group.device, request, std::move(notes));
}

}  // namespace ridgeline::breakdown
