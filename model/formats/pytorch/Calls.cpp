#include "model/formats/pytorch/Calls.h"

#include <fmt/ranges.h>

#include <set>

#include "model/base/Text.h"
#include "model/formats/pytorch/Operator.h"
#include "model/formats/pytorch/Ranges.h"
#include "model/ingest/HostActivity.h"
#include "model/ingest/Steps.h"
#include "model/ml/Serving.h"
#include "model/ml/SourceFrames.h"

namespace ridgeline::pytorch {
namespace {

constexpr std::string_view kModulePrefix = "nn.Module: ";

Call callOf(const json::Variant& variant) {
    const std::string_view name = variant.name;
    const std::string_view category = variant.category;
    if (category.starts_with("gpu_")) return Call::Other;
    if (name.starts_with("ProfilerStep#")) return Call::Step;
    if (batchMarkedBy(name) || name.starts_with("step[DRAFT") ||
        name.starts_with("## Call CompiledFxGraph") || capturedBatchIn(name))
        return Call::Marker;
    if (name.starts_with(kModulePrefix)) return Call::Module;
    if (category == "python_function") return Call::Python;
    if (category.ends_with("runtime") || category.ends_with("driver")) return Call::Runtime;
    if (name.size() > 5 && name[4] == ':' && name[5] != ':' &&
        contains("nccl rccl gloo hccl xccl", name.substr(0, 4)))
        return Call::Collective;
    if (category == "user_annotation" || category == kRangeCategory) return Call::Annotation;
    if ((category != "cpu_op" && category != "operator") || name.starts_with("aclnn")) return Call::Other;
    if (isEngineLayer(name)) return Call::Layer;
    if (isTritonCall(variant) || isEngineAttention(name)) return Call::Operator;
    if (name.starts_with("autograd::engine::") || name.starts_with("torch::autograd::") ||
        (!contains(name, "::") && withoutTrailingDigits(name).ends_with("Backward")))
        return Call::Backward;
    if (contains(name, "::")) return Call::Operator;
    const bool isHelper = containsAny(
        name, {"record_param_comms", "detach", "Compiled", "TorchDynamo", "empty_tensor", "_event", "Hccl"});
    return isHelper ? Call::Other : Call::Unlabelled;
}

/// "model.py(12): forward" gives "model.py:12 in forward"; a built-in gives nothing.
std::string frameText(std::string_view frame) {
    const std::size_t close = frame.find("): ");
    const std::size_t open = frame.substr(0, close).rfind('(');
    if (close == std::string_view::npos || open == std::string_view::npos ||
        !parseInteger(frame.substr(open + 1, close - open - 1)))
        return {};
    return fmt::format("{}:{} in {}", frame.substr(0, open), frame.substr(open + 1, close - open - 1),
                       frame.substr(close + 3));
}

IdVector<TypeId, Call> rolesIn(const json::TraceFile& file) {
    IdVector<TypeId, Call> roles = file.variants.all().mapped(callOf);
    if (std::ranges::count(file.variants.all(), "user_annotation", &json::Variant::category) > 0)
        std::ranges::replace(roles, Call::Unlabelled, Call::Other);
    if (std::ranges::count(roles, Call::Step) == 0) {
        for (const TypeId id : stepsAmongRanges(file)) roles[id] = Call::Step;
    }
    return roles;
}

/// "forward", "Forward 3" or "PP:0F3".
bool namesForwardPass(std::string_view annotation) {
    return containsIgnoringCase(annotation, "forward") || containsIgnoringCase(annotation, "fwd") ||
           (annotation.starts_with("PP:") && withoutTrailingDigits(annotation).ends_with('F'));
}

/// The annotations around backward(), and then what the forward op's scope says beyond them.
std::vector<std::string_view> scopeUnder(std::vector<std::string_view> outer,
                                         std::span<const std::string_view> forward) {
    auto [own, rest] = std::ranges::mismatch(outer, forward);
    if (own != outer.end()) rest = std::find_if_not(rest, forward.end(), namesForwardPass);
    outer.insert(outer.end(), rest, forward.end());
    return outer;
}

}  // namespace

std::optional<std::int64_t> capturedBatchIn(std::string_view annotation) {
    return annotation.starts_with("capture_") ? parseInteger(*between(annotation, "capture_", "_"))
                                              : std::nullopt;
}

void CallPath::appendKey(std::vector<TypeId>& key) const {
    key.insert(key.end(), {static_cast<TypeId>(own.size()), static_cast<TypeId>(forward.size()),
                           static_cast<TypeId>((hasSequence ? 1 : 0) + (recordsGraph ? 2 : 0))});
    for (const std::vector<TypeId>* calls : {&own, &forward, &around})
        key.insert(key.end(), calls->begin(), calls->end());
}

std::vector<TypeId> CallPath::key() const {
    std::vector<TypeId> all;
    appendKey(all);
    return all;
}

Op Origin::opNamed(std::string_view name) const {
    return {.name = name,
            .nameStack = nameStack,
            .scope = scope,
            .source = source,
            .sourceStack = sourceStack,
            .phase = phase};
}

std::optional<Activity> Calls::activityOf(const json::Variant& variant) {
    const std::string_view name = variant.name;
    if (containsAny(name, {"(dynamo_timed)", "compile_inner", "@opCompile"})) return Activity::Compilation;
    if (name == "aten::item" || name == "aten::_local_scalar_dense") return Activity::Synchronisation;
    const Call call = callOf(variant);
    if (call == Call::Operator || call == Call::Backward || name == "Node@launch" ||
        name.starts_with("AscendCL@aclnn") || contains(name, "AndExecute"))
        return Activity::Launch;
    const std::optional<Activity> activity = activityNamed(name);
    // A compiled model runs inside functions that are named after the compiler.
    if (call == Call::Module || (call == Call::Python && activity == Activity::Compilation))
        return std::nullopt;
    return activity;
}

Calls::Calls(const json::TraceFile& file)
    : file_(file),
      roles_(rolesIn(file)),
      hasBackward_(std::ranges::count(roles_, Call::Backward) > 0),
      autograd_(file, roles_) {}

std::string Calls::pipelineStages() const {
    const auto isAction = [this](TypeId id) {
        return roles_[id] == Call::Annotation && file_.variants[id].name.starts_with("PP:");
    };
    if (std::ranges::none_of(roles_.ids(), isAction)) return {};
    // The ranks of a merged file share their variants.
    const auto findActions = [&](json::Place, TypeId id, const auto& found) {
        if (isAction(id)) found(id);
    };
    std::set<std::int64_t> stages;
    for (const TypeId id : file_.gatherEvents<TypeId>(findActions)) {
        const std::string_view action = file_.variants[id].name.substr(3);
        if (const auto stage = parseInteger(action.substr(0, action.find_first_not_of("0123456789"))))
            stages.insert(*stage);
    }
    return fmt::format("{}", fmt::join(stages, ", "));
}

void Calls::findAround(json::Place place, CallPath& path) const {
    const std::optional<std::uint32_t> caller = autograd_.callerOf(place.thread);
    if (!caller) return;
    const json::Thread& thread = file_.threads[*caller];
    const Picoseconds time = file_.rangeAt(place).start;
    for (EventIndex event = thread.eventAt(time).value_or(json::kNoEvent); event != json::kNoEvent;
         event = thread.parents[event]) {
        const Call call = roles_[thread.events.type(event)];
        if ((call == Call::Annotation || call == Call::Unlabelled) && thread.events.end(event) >= time)
            path.around.insert(path.around.begin(), thread.events.type(event));
    }
}

void Calls::findPath(json::Place place, CallPath& path) const {
    const auto forEachOpen = [this](json::Place from, const auto& visit) {
        const json::Thread& thread = file_.threads[from.thread];
        for (EventIndex event = from.event; event != json::kNoEvent; event = thread.parents[event]) {
            if (thread.events.end(event) >= thread.events.start(from.event))
                visit(json::Place{from.thread, event}, thread.events.type(event));
        }
    };
    path.own.clear();
    path.forward.clear();
    path.innermostOperator.reset();
    path.innermostFunction.reset();
    path.around.clear();
    path.hasSequence = path.recordsGraph = false;
    findAround(place, path);
    const auto marksStep = [this](TypeId variant) {
        return roles_[variant] == Call::Step || roles_[variant] == Call::Marker;
    };
    std::optional<json::Place> forward;
    bool isInnermost = true;
    forEachOpen(place, [&](json::Place open, TypeId variant) {
        const Call call = roles_[variant];
        if (!marksStep(variant)) path.own.push_back(variant);
        if (call == Call::Backward && !forward) forward = autograd_.forwardOf(open);
        if (call == Call::Backward && path.hasSequence) path.recordsGraph |= autograd_.recordsGraph(open);
        if (call == Call::Operator || call == Call::Layer ||
            (call == Call::Other && file_.variants[variant].category == "cpu_op"))
            path.hasSequence |= file_.threads[open.thread].ids[open.event] != json::kNoId;
        if (call == Call::Operator && isInnermost) path.innermostOperator = open;
        if ((call == Call::Layer || call == Call::Backward) && !path.innermostFunction)
            path.innermostFunction = open;
        isInnermost &= call != Call::Operator && call != Call::Backward && call != Call::Module &&
                       call != Call::Annotation && call != Call::Layer;
    });
    if (forward) {
        forEachOpen(*forward, [&](json::Place, TypeId variant) {
            if (!marksStep(variant)) path.forward.push_back(variant);
        });
    }
    std::ranges::reverse(path.own);
    std::ranges::reverse(path.forward);
}

std::vector<std::string_view> Calls::scopeOf(std::span<const TypeId> calls) {
    std::vector<std::string_view> parts;
    bool isInOperator = false;
    bool followsBackward = false;
    for (const TypeId id : calls) {
        const Call call = roles_[id];
        const std::string_view name = file_.variants[id].name;
        isInOperator |= call == Call::Operator || call == Call::Backward;
        followsBackward |= call == Call::Backward;
        // A pipeline's micro-batches are runs of the same ops.
        if (call == Call::Annotation || (call == Call::Unlabelled && !isInOperator))
            parts.push_back(name.starts_with("PP:") ? withoutTrailingDigits(name) : name);
        if (call != Call::Module) continue;
        const auto around = aroundModule_.try_emplace(name, parts).first;
        if (std::exchange(followsBackward, false)) parts = around->second;
        parts.push_back(name.substr(kModulePrefix.size()));
    }
    return parts;
}

void Calls::setSource(std::span<const TypeId> calls, Origin& origin) const {
    std::vector<std::string> frames;
    for (const TypeId id : calls | std::views::reverse) {
        const json::Variant& variant = file_.variants[id];
        if (roles_[id] == Call::Python) frames.push_back(frameText(variant.name));
        // Where an operator has its own stack, that has the very lines; a Python event has only its
        // function's first.
        if (variant["Call stack"].empty() || !frames.empty()) continue;
        for (const std::string_view frame : split(variant["Call stack"], ';'))
            frames.push_back(frameText(trimmed(frame)));
        break;
    }
    std::erase(frames, "");
    if (frames.empty()) return;
    const std::vector<std::string_view> stack(frames.begin(), frames.end());
    const std::span<const std::string_view> own = usersFrames(stack);
    origin.source = own.front().substr(0, own.front().rfind(" in "));
    origin.sourceStack = fmt::format("{}", fmt::join(own, "\n"));
}

// `calls` begin with the innermost backward node.
bool Calls::recomputes(std::span<const TypeId> calls, const CallPath& path) const {
    return path.recordsGraph || file_.variants[calls.front()].name.ends_with("CheckpointFunctionBackward") ||
           std::ranges::any_of(calls, [this](TypeId id) {
               return roles_[id] == Call::Module ||
                      (roles_[id] == Call::Python && file_.variants[id].name.ends_with(": recompute_fn"));
           });
}

Origin Calls::originOf(const CallPath& path) {
    const auto has = [&](std::span<const TypeId> calls, Call wanted) {
        return std::ranges::any_of(calls, [&](TypeId id) { return roles_[id] == wanted; });
    };
    const auto backward = std::ranges::find_if(path.own | std::views::reverse,
                                               [&](TypeId id) { return roles_[id] == Call::Backward; });
    const bool isBackward = backward.base() != path.own.begin();
    const std::span<const TypeId> node(backward.base() - (isBackward ? 1 : 0), path.own.end());
    const bool isRemat = isBackward && recomputes(node, path);

    // Where autograd runs on the caller's thread, the annotations around it are on the path itself.
    std::vector<TypeId> outer = path.around;
    if (isBackward)
        std::copy_if(path.own.begin(),
                     std::ranges::find(path.own, Call::Backward, [this](TypeId id) { return roles_[id]; }),
                     std::back_inserter(outer), [this](TypeId id) { return roles_[id] == Call::Annotation; });
    const bool hasOwnScope = path.forward.empty() || (isRemat && has(node, Call::Module));
    const std::vector<std::string_view> scope =
        scopeUnder(scopeOf(outer), scopeOf(hasOwnScope ? path.own : path.forward));
    Origin origin{.scope = fmt::format("{}", fmt::join(scope, "/"))};
    setSource(path.forward.empty() || (isRemat && has(node, Call::Python)) ? path.own : path.forward, origin);

    std::vector<std::string_view> names;
    for (const TypeId id : path.own) {
        const std::string_view name = file_.variants[id].name;
        if (roles_[id] != Call::Python && roles_[id] != Call::Runtime)
            names.push_back(roles_[id] == Call::Module ? name.substr(kModulePrefix.size()) : name);
    }
    origin.nameStack = fmt::format("{}", fmt::join(names, "/"));

    const bool isOfModel = has(path.own, Call::Module) || path.hasSequence ||
                           containsIgnoringCase(origin.scope, "forward") ||
                           (!autograd_.hasSequenceNumbers() && has(path.own, Call::Operator));
    if (isBackward) {
        origin.phase = isRemat ? Phase::Remat : Phase::Backward;
    } else if (hasBackward_ && isOfModel && path.around.empty() &&
               !containsAny(origin.scope, {"Optimizer.", "DataLoader"})) {
        origin.phase = Phase::Forward;
    }
    return origin;
}

}  // namespace ridgeline::pytorch
