#include "app/gui/Position.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/metrics/OpTotals.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

constexpr auto kConditions =
    std::to_array<std::pair<std::string_view, std::string OpFilter::*>>({{"scope", &OpFilter::scope},
                                                                         {"source", &OpFilter::source},
                                                                         {"category", &OpFilter::category},
                                                                         {"module", &OpFilter::module},
                                                                         {"name", &OpFilter::name},
                                                                         {"match", &OpFilter::text},
                                                                         {"family", &OpFilter::family}});

constexpr auto kDrills =
    std::to_array<std::pair<std::string_view, Subject::Type>>({{"scope", Subject::Type::Scope},
                                                               {"source", Subject::Type::Source},
                                                               {"category", Subject::Type::Category},
                                                               {"module", Subject::Type::Module},
                                                               {"name", Subject::Type::Name},
                                                               {"family", Subject::Type::Family},
                                                               {"kind", Subject::Type::Part}});

std::string rangeText(TimeRange range) {
    return fmt::format("{}:{}", range.start, range.end);
}

std::optional<TimeRange> rangeIn(std::string_view text) {
    constexpr Picoseconds kFarthest = std::numeric_limits<Picoseconds>::max() / 4;
    const std::optional<Picoseconds> start = parseInteger(text.substr(0, text.find(':')));
    const std::optional<Picoseconds> end = parseInteger(afterLast(text, ':'));
    return start > -kFarthest && start < end && end < kFarthest ? std::optional(TimeRange{*start, *end})
                                                                : std::nullopt;
}

/// Ops of one name in an eager job differ by their scope, shape and phase.
std::string placeOfOp(const Op& op) {
    return fmt::format("{}|{}|{}|{}", qualifiedName(op), op.scope, op.shape,
                       op.phase ? phaseName(*op.phase) : "");
}

void readField(const std::string& key, const std::string& value, const Trace& trace, Position& position) {
    const auto known = [&]<typename T>(const std::optional<T>& parsed) {
        if (!parsed)
            throw UsageError(
                msg("the link has {0}, which means nothing here", key + '=' + elideMiddle(value, 60)));
        return *parsed;
    };
    Selection& selection = position.selection;
    if (key == "host") selection.hosts.push_back(value);
    if (key == "device") selection.devices.push_back(value);
    if (key == "step") selection.steps.push_back(known(parseInteger(value)));
    if (key == "stage") selection.stage = known(servingStageNamed(value));
    if (key == "range") selection.range = known(rangeIn(value));
    if (key == "iteration") selection.iteration = LoopIteration{{}, known(parseInteger(value))};
    if (key == "loop" && selection.iteration) selection.iteration->loop = value;
    if (key == "kind") selection.ops.kind = known(kindNamed(value));
    if (key == "phase") selection.ops.phase = known(phaseNamed(value));
    for (const auto& [name, condition] : kConditions) {
        if (key == name) selection.ops.*condition = value;
    }
    if (key == "basis") position.isPerStep = value != "total";
    if (key == "zoom") position.sight.range = known(rangeIn(value));
    if (key == "layer") position.focus.subject = {Subject::Type::Scope, 0, value};
    for (const auto& [name, type] : kDrills) {
        if (key == "only" && value.starts_with(std::string(name) + ':'))
            position.drill = {type, 0, value.substr(name.size() + 1)};
    }
    if (key != "op") return;
    const auto op = std::ranges::find_if(trace.ops, [&](const Op& each) {
        return contains(value, each.name) && (placeOfOp(each) == value || isOpNamed(each, value));
    });
    if (op != trace.ops.end()) position.focus.subject = subjectOf(static_cast<OpId>(op - trace.ops.begin()));
}

}  // namespace

void describePosition(const Position& position, const Trace& trace, Link& link) {
    const auto add = [&link](std::string_view key, std::string_view value) {
        if (!value.empty()) link.fields.emplace_back(key, value);
    };
    const Selection& selection = position.selection;
    for (const std::string& host : selection.hosts) add("host", host);
    for (const std::string& device : selection.devices) add("device", device);
    for (const std::int64_t step : selection.steps) add("step", std::to_string(step));
    if (selection.stage) add("stage", servingStageName(*selection.stage));
    if (selection.range) add("range", rangeText(*selection.range));
    if (selection.iteration) add("iteration", std::to_string(selection.iteration->number));
    if (selection.iteration) add("loop", selection.iteration->loop);
    if (selection.ops.kind) add("kind", kindName(*selection.ops.kind));
    if (selection.ops.phase) add("phase", phaseName(*selection.ops.phase));
    for (const auto& [name, condition] : kConditions) add(name, selection.ops.*condition);
    if (!position.isPerStep) add("basis", "total");
    for (const auto& [name, type] : kDrills) {
        if (position.drill.type == type) add("only", fmt::format("{}:{}", name, position.drill.name));
    }
    if (const std::optional<OpId> op = position.focus.op()) add("op", placeOfOp(trace.ops[*op]));
    if (position.focus.subject.type == Subject::Type::Scope) add("layer", position.focus.subject.name);
    if (position.sight.range) add("zoom", rangeText(*position.sight.range));
}

Position positionIn(const Link& link, const Trace& trace) {
    Position position{toQString(link.view)};
    for (const auto& [key, value] : link.fields) readField(key, value, trace, position);
    selectedWindows(trace, position.selection);  // refuses names that the capture lacks
    return position;
}

}  // namespace ridgeline
