#include "model/metrics/Selection.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/base/Coverage.h"
#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/base/Units.h"
#include "model/ml/Family.h"
#include "model/ml/ScopePath.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// Whether a frame ("dir/model.py:12:4") has `wanted` ("model.py", "dir/model.py:12") in whole parts.
bool stackHas(std::string_view stack, std::string_view wanted) {
    for (std::size_t at = stack.find(wanted); at != std::string_view::npos; at = stack.find(wanted, at + 1)) {
        const std::size_t after = at + wanted.size();
        const bool startsPart = at == 0 || contains("/\\\n", stack.substr(at - 1, 1));
        if (startsPart && (after == stack.size() || contains(": \n", stack.substr(after, 1)))) return true;
    }
    return false;
}

bool isListed(const std::vector<std::string>& names, std::string_view name) {
    return names.empty() || std::ranges::find(names, name) != names.end();
}

void requireAll(std::string_view what, const std::vector<std::string>& wanted,
                std::vector<std::string> present) {
    std::ranges::sort(present, naturalLess);
    present.erase(std::unique(present.begin(), present.end()), present.end());
    for (const std::string& name : wanted) {
        if (std::ranges::find(present, name) != present.end()) continue;
        throw UsageError(msg("no {0} \"{1}\" in this capture; it has {2}", Message::term(what), name,
                             present.empty() ? "none" : listBriefly(present)));
    }
}

void validate(const Trace& trace, const Selection& selection) {
    std::vector<std::string> hosts;
    std::vector<std::string> devices;

    for (const Host& host : trace.hosts) hosts.emplace_back(host.name);
    for (const Device& device : trace.devices) {
        if (selection.includes(trace, device.host)) devices.emplace_back(device.name);
    }
    const auto isStep = [&](std::int64_t number) {
        return std::ranges::any_of(trace.devices, [&](const Device& device) {
            return std::ranges::count(device.steps, number, &Step::number) > 0;
        });
    };

    requireAll("host", selection.hosts, std::move(hosts));
    requireAll("device", selection.devices, std::move(devices));
    if (selection.stage) {
        std::vector<std::string> stages;
        for (const ServingStage stage : stagesIn(trace)) stages.emplace_back(servingStageName(stage));
        requireAll(lit("stage"), {std::string(servingStageName(*selection.stage))}, std::move(stages));
    }
    const auto missing = std::ranges::find_if_not(selection.steps, isStep);
    if (missing == selection.steps.end()) return;
    std::vector<std::string> steps;
    for (const Device& device : trace.devices) {
        for (const Step& step : device.steps) steps.push_back(std::to_string(step.number));
    }
    requireAll("step", {std::to_string(*missing)}, std::move(steps));
}

std::vector<TimeRange> rangesOn(const Device& device, const Selection& selection, TimeRange capture) {
    if (!device.window) return {};
    if (!selection.range && !selection.picksSteps()) return {*device.window};
    // Time outside the capture was never seen, and must not count as idle.
    const TimeRange limit = capture.intersection(selection.range.value_or(capture));
    if (!selection.picksSteps()) return limit.duration() > 0 ? std::vector{limit} : std::vector<TimeRange>();
    Coverage ranges;
    for (const Step& step : device.steps) {
        if ((selection.steps.empty() || std::ranges::count(selection.steps, step.number) > 0) &&
            (!selection.stage || step.batch.stage == selection.stage))
            ranges.add(limit.intersection(step.range));
    }
    return ranges.spans();
}

std::vector<const Loop*> loopsWith(const Trace& trace, const LoopIteration& iteration) {
    std::vector<const Loop*> found;
    std::vector<std::string> names;
    std::int64_t trips = 0;
    for (const Loop& loop : trace.derived.get<Loops>(trace, Task()).all) {
        names.emplace_back(loop.name);
        if (!iteration.isOf(loop)) continue;
        found.push_back(&loop);
        trips = std::max(trips, loop.trips);
    }
    if (!iteration.loop.empty()) requireAll("loop", {iteration.loop}, std::move(names));
    if (iteration.number < 0 || iteration.number >= trips) {
        throw UsageError(msg("no iteration {0} in this capture; it has {1}", iteration.number,
                             trips == 0 ? lit("no loop that ran whole") : msg("0 to {0}", trips - 1)));
    }
    return found;
}

void cutToIteration(DeviceWindow& window, const std::vector<const Loop*>& loops, std::int64_t number) {
    const Coverage selected = Coverage::of(std::move(window.ranges));
    std::vector<TimeRange> ranges;
    for (const Loop* loop : loops) {
        for (const Iteration& iteration : loop->iterations[window.device]) {
            if (iteration.number != number) continue;
            for (const TimeRange part : selected.touching(iteration.range))
                ranges.push_back(part.intersection(iteration.range));
        }
    }
    window.ranges = Coverage::of(std::move(ranges)).spans();
}

/// "1.5ms" in picoseconds.
Picoseconds parseTime(const std::string& text, std::string_view flag) {
    const std::map<std::string, int> units{{"ps", 0}, {"ns", 3}, {"us", 6}, {"µs", 6}, {"ms", 9}, {"s", 12}};
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto unit = units.find(text.substr(digits));
    if (text == "0") return 0;
    const std::optional<WideTime> time =
        unit == units.end() ? std::nullopt : parseScaled(text.substr(0, digits), unit->second);
    if (!time || *time > 1'000'000 * kSecond) {
        throw UsageError(msg("{0}: \"{1}\" is not a time such as 250us or 1.5s", flag, text));
    }
    return static_cast<Picoseconds>(*time);
}

}  // namespace

TimeRange parseRange(const std::string& text, std::string_view flag) {
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) throw UsageError(msg("{0}: give START:END, such as 10ms:12.5ms", flag));
    const TimeRange range{parseTime(text.substr(0, colon), flag), parseTime(text.substr(colon + 1), flag)};
    if (range.duration() <= 0) throw UsageError(msg("{0}: the end must come after the start", flag));
    return range;
}

bool OpFilter::matches(const Op& op) const {
    if ((kind && op.kind != kind) || (phase && op.phase != phase)) return false;
    if ((!category.empty() && op.category != category) || (!module.empty() && op.module != module))
        return false;
    if ((!name.empty() && op.name != name) || (!family.empty() && familyOf(op.name) != family)) return false;
    if (!scope.empty() && !isUnderScope(op.scope, scope) && !isUnderScope(op.nameStack, scope)) return false;
    if (!source.empty() && !stackHas(op.source, source) && !stackHas(op.sourceStack, source)) return false;
    return text.empty() ||
           std::ranges::any_of(
               std::array{op.name, op.module, op.category, op.scope, op.nameStack, op.source, op.rendezvous},
               [this](std::string_view field) { return containsIgnoringCase(field, text); });
}

Message OpFilter::describe() const {
    std::vector<Message> parts;
    for (const auto& [label, value] : {std::pair("scope", &scope),
                                       {"source", &source},
                                       {"category", &category},
                                       {"module", &module},
                                       {"name", &name},
                                       {"family", &family},
                                       {"text", &text}}) {
        if (!value->empty()) parts.push_back(compose("{0} {1}", label, *value));
    }
    if (kind) parts.push_back(Message::term(kindName(*kind)));
    if (phase) parts.push_back(Message::term(phaseName(*phase)));
    return joined(parts);
}

Message Selection::describe() const {
    std::vector<Message> parts(hosts.begin(), hosts.end());
    parts.insert(parts.end(), devices.begin(), devices.end());
    if (!steps.empty()) parts.push_back(msg("step {0}", fmt::join(steps, " and ")));
    if (stage) parts.push_back(Message::term(servingStageName(*stage)));
    if (range) parts.push_back(msg("{0} from {1}", formatTime(range->duration()), formatTime(range->start)));
    if (iteration) parts.push_back(msg("iteration {0}", iteration->number));
    if (!ops.empty()) parts.push_back(ops.describe());
    return joined(parts);
}

bool Selection::includes(const Trace& trace, HostId host) const {
    return isListed(hosts, trace.hosts[host].name);
}

bool Selection::includes(const Trace& trace, DeviceId device) const {
    return includes(trace, trace.devices[device].host) && isListed(devices, trace.devices[device].name);
}

std::vector<DeviceWindow> selectedWindows(const Trace& trace, const Selection& selection) {
    validate(trace, selection);
    const std::vector<const Loop*> loops =
        selection.iteration ? loopsWith(trace, *selection.iteration) : std::vector<const Loop*>();
    std::vector<DeviceWindow> windows;
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        if (!selection.includes(trace, id)) continue;
        DeviceWindow window{id, rangesOn(device, selection, trace.span), !selection.limitsTime()};
        if (selection.iteration) cutToIteration(window, loops, selection.iteration->number);
        if (!window.ranges.empty() || (window.isWhole && !device.untimed.empty()))
            windows.push_back(std::move(window));
    }
    return windows;
}

std::vector<WindowSlice> slicesOf(const Trace& trace, std::span<const DeviceWindow> windows) {
    std::vector<WindowSlice> slices;
    for (std::size_t index = 0; index < windows.size(); ++index) {
        for (const TimeRange whole : windows[index].ranges) {
            if (windows.size() > 16 * coreCount()) {
                slices.push_back({index, whole});
                continue;
            }
            for (const TimeRange range : slicesOf(trace, trace.devices[windows[index].device], whole))
                slices.push_back({index, range});
        }
    }
    return slices;
}

std::set<ServingStage> stagesIn(const Trace& trace) {
    std::set<ServingStage> stages;
    for (const Device& device : trace.devices) {
        for (const Step& step : device.steps) {
            if (step.batch.stage) stages.insert(*step.batch.stage);
        }
    }
    return stages;
}

std::set<std::string_view> scopesIn(const Trace& trace) {
    std::set<std::string_view> scopes;
    std::string_view previous;
    for (const Op& op : trace.ops) {
        if (std::exchange(previous, op.scope) == op.scope || scopes.contains(op.scope)) continue;
        for (const std::string_view part : splitScope(op.scope)) scopes.insert(scopeUpTo(op.scope, part));
    }
    return scopes;
}

std::set<std::string_view> sourceFilesIn(const Trace& trace) {
    const auto filesOf = [&](std::size_t first, std::size_t last) {
        std::set<std::string_view> some;
        for (const Op& op : std::span(trace.ops).subspan(first, last - first)) {
            if (!op.source.empty()) some.insert(afterLast(op.source.substr(0, op.source.rfind(':')), '/'));
        }
        return some;
    };
    std::set<std::string_view> files;
    for (std::set<std::string_view>& some : resultsOfChunks(trace.ops.size(), 1 << 13, filesOf))
        files.merge(some);
    return files;
}

IdVector<OpId, bool> matchingOps(const Trace& trace, const OpFilter& filter) {
    if (filter.empty()) return {trace.ops.size(), true};
    const auto passes =
        trace.ops.mapped([&](const Op& op) -> std::uint8_t { return filter.matches(op) ? 1 : 0; });
    IdVector<OpId, bool> matching;
    for (const std::uint8_t each : passes) matching.add(each != 0);
    return matching;
}

LoopIteration iterationOf(const Subject& subject) {
    return {subject.name, subject.id};
}

std::vector<std::vector<DeviceWindow>> windowsByIteration(const Loop& loop,
                                                          std::span<const DeviceWindow> windows) {
    std::vector<std::vector<DeviceWindow>> result(loop.trips);
    for (const DeviceWindow& window : windows) {
        const Coverage selected = Coverage::of(window.ranges);
        for (const auto& [range, number] : loop.iterations[window.device]) {
            for (const TimeRange part : selected.touching(range)) {
                if (result[number].empty() || result[number].back().device != window.device)
                    result[number].push_back({window.device});
                result[number].back().ranges.push_back(part.intersection(range));
            }
        }
    }
    return result;
}

}  // namespace ridgeline
