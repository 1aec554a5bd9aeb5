#include "model/formats/pytorch/KinetoOps.h"

#include <fmt/ranges.h>

#include <array>
#include <map>

#include "model/base/Text.h"
#include "model/formats/pytorch/MatmulCosts.h"
#include "model/ingest/LostLaunches.h"
#include "model/ml/KernelNames.h"

namespace ridgeline::pytorch {
namespace {

std::string launchShapeIn(std::string_view list) {
    std::string text(list);
    std::erase_if(text, [](char letter) { return contains("[]\" \n\r\t", {&letter, 1}); });
    std::vector<std::int64_t> sizes;
    for (const std::string_view size : split(text, ',')) {
        const std::optional<double> number = parseReal(size);
        if (!(number >= 0 && number < 1e15)) return {};
        sizes.push_back(static_cast<std::int64_t>(*number));
    }
    return fmt::format("{}", fmt::join(sizes, ","));
}

OpClass classifyEngineWork(const json::Variant& work) {
    return {streamWorkOf(work) == StreamWork::Memcpy ? "memcpy" : "memset",
            {Kind::DataMovement, Evidence::Profiler, OpRole::EngineCopy,
             contains(work["direction"], "HOST") ? Operation::HostTransfer : Operation::Unknown}};
}

}  // namespace

StreamWork streamWorkOf(const json::Variant& variant) {
    if (variant.category == kMtiaWork)
        return variant.name.starts_with("event_")
                   ? StreamWork::None
                   : (variant.name == "dma_request" ? StreamWork::Memcpy : StreamWork::Kernel);
    if (variant.category == "kernel" || variant.category == "kernelexecution") return StreamWork::Kernel;
    if (variant.category == "gpu_memcpy" || variant.category == "memcpy") return StreamWork::Memcpy;
    return variant.category == "gpu_memset" || variant.category == "memset" ? StreamWork::Memset
                                                                            : StreamWork::None;
}

// A sequence-parallel layer records only its own rank's rows. With Userbuffers, kernels multiply them in
// chunks.
KinetoOps::KinetoOps(const HostBuilder& import, const json::TraceFile& file, Calls& calls)
    : import_(import), file_(file), calls_(calls), costs_(file.variants) {
    for (const TypeId id : file.variants.all().ids()) {
        if (calls.roleOf(id) == Call::Layer) gathered_[id] = 1;
        const std::string_view name = file.variants[id].name;
        sends_ |= name.starts_with("c10d::send") || name.starts_with("c10d::recv") || name.starts_with("PP:");
    }
    if (gathered_.empty()) return;
    const bool hasChunks = std::ranges::any_of(
        file.variants.all(), [](const json::Variant& each) { return contains(each.name, "userbuffers"); });
    for (const json::Thread& thread : file.threads) {
        std::optional<EventIndex> layer;
        for (EventIndex event = 0; event < thread.events.size(); ++event) {
            const json::Variant& variant = file.variants[thread.events.type(event)];
            if (calls.roleOf(thread.events.type(event)) == Call::Layer) layer = event;
            if (!layer || thread.events.start(event) >= thread.events.end(*layer)) continue;
            std::optional<double>& ranks = gathered_[thread.events.type(*layer)];
            if (hasChunks || (variant.name.starts_with("c10d::") &&
                              collectiveNamedIn(variant.name) == Collective::AllGather))
                ranks.reset();
            if (!hasChunks && collectiveNamedIn(variant["Collective name"]) == Collective::AllGather)
                ranks = variant.number("Group size");
        }
    }
}

OpId KinetoOps::operatorOp(const CallPath& path, const Origin& origin, std::string_view kernel) {
    std::vector<Operator> nested;
    for (const TypeId id : path.own) {
        const Call call = calls_.roleOf(id);
        if (call == Call::Backward || call == Call::Module) nested.clear();
        if (call == Call::Operator) nested.emplace_back(file_.variants[id]);
    }
    const std::string shape = shapesText(nested.back().tensors());
    const Cost cost = costs_.of(nested, kernel);
    // A cost is the whole call's, so what an extension does within it must not part its kernels.
    CallPath outside = path;
    while (calls_.roleOf(outside.own.back()) != Call::Operator) outside.own.pop_back();
    const bool isOneCall = (cost.flops || cost.bytes) && !nested.back().isBuiltIn;
    const Origin whole = isOneCall ? calls_.originOf(outside) : Origin();
    Op op = (isOneCall ? whole : origin).opNamed(file_.variantAt(*path.innermostOperator).name);
    op.shape = shape;
    op.cost = cost;
    return import_.op(op, classifyOperator(op.name));
}

std::optional<OpId> KinetoOps::layerOp(const json::Variant& kernel, const CallPath& path,
                                       const Origin& origin) {
    const bool isBackward = origin.phase == Phase::Backward;
    const std::vector<TypeId>& calls = isBackward ? path.forward : path.own;
    const auto layer = std::ranges::find_if(calls, [this](TypeId id) { return gathered_.contains(id); });
    if (layer == calls.end() || classifyKernel(kernel.name).semantics.operation != Operation::Matmul)
        return std::nullopt;
    const Operator call(file_.variants[*layer]);
    const std::string name = fmt::format("{}{}", call.name, isBackward ? "Backward" : "");
    const std::string shape = shapesText(call.tensors());
    Op op = origin.opNamed(name);
    op.shape = shape;
    if (const std::optional<double> ranks = gathered_[*layer])
        op.cost = engineLayerCost(call, kernel.name, *ranks, isBackward);
    return import_.op(op, {"matmul", {Kind::Compute, Evidence::Launcher, OpRole::Work, Operation::Matmul}});
}

// Newer files describe a collective on its kernel, older ones on a call around its launch.
KinetoOps::CollectiveCall KinetoOps::collectiveCallOf(const json::Variant& kernel,
                                                      const CallPath& path) const {
    const auto describes = [](const json::Variant& variant) {
        return !isWordIn(variant["Collective name"], "wait init") && !variant["Collective name"].empty();
    };
    CollectiveCall call;
    for (const TypeId id : path.own) {
        const json::Variant& variant = file_.variants[id];
        const Call role = calls_.roleOf(id);
        const std::optional<Collective> named =
            role == Call::Operator ? collectiveOfOperator(variant.name) : std::nullopt;
        // An annotation that has outlasted its call lasts until the transfer is done, while the thread goes
        // on.
        const bool hasOutlasted =
            call.described == nullptr && !call.named && (role == Call::Operator || role == Call::Annotation);
        if (role == Call::Backward || role == Call::Module || hasOutlasted) call = {};
        if (describes(variant) && call.described == nullptr) call.described = &variant;
        if (role == Call::Collective) call.annotation = &variant;
        if (named) call.named = named;
        if (named == Collective::AllReduce && call.reduced == nullptr && !Operator(variant).tensors().empty())
            call.reduced = &variant;
        if (role == Call::Operator)
            call.inner = named || !call.isThere() ? std::nullopt
                                                  : std::optional(classifyOperator(variant.name).semantics);
    }
    if (describes(kernel)) call.described = &kernel;
    return call;
}

OpId KinetoOps::collectiveOp(const json::Variant& kernel, const CollectiveCall& call, const Origin& origin) {
    const json::Variant none;
    const json::Variant& described = call.described != nullptr ? *call.described : none;
    const json::Variant& annotation = call.annotation != nullptr ? *call.annotation : none;
    const StreamWork work = streamWorkOf(kernel);
    const Semantics own = classifyKernel(kernel.name).semantics;
    // RCCL has one kernel for all, and sends and receives that were queued run as one batch.
    const bool isBatch =
        sends_ && (annotation.name.ends_with(":coalesced") || described["Collective name"] == "coalesced");
    const std::array ways{collectiveNamedIn(described["Collective name"]), collectiveNamedIn(annotation.name),
                          call.named.value_or(Collective::Other), own.collective.value_or(Collective::Other),
                          isBatch ? Collective::SendRecv : Collective::Other};
    const auto* way =
        std::find_if(ways.begin(), ways.end() - 1, [](Collective each) { return each != Collective::Other; });

    Op op = origin.opNamed(kernel.name.substr(
        0, kernel.name.starts_with("nccl") ? kernel.name.find('(') : std::string_view::npos));
    const bool isCopy = work == StreamWork::Memcpy || work == StreamWork::Memset;
    const bool isPart = isCopy || (work == StreamWork::Kernel && !own.collective &&
                                   (call.inner || own.operation != Operation::Unknown));
    std::vector<Tensor> sent = Operator(annotation).tensors();
    if (sent.empty() && call.reduced != nullptr) sent = {Operator(*call.reduced).tensors().front()};
    if (described.number("In msg nelems") > 0)
        sent = {{{*described.number("In msg nelems")}, tensorTypeNamed(described["dtype"])}};
    const std::string shape = shapesText(sent);
    const std::string_view group = described["Process Group Name"];
    const std::string module = group.empty() ? "" : fmt::format("group {}", group);
    op.shape = shape;
    op.module = module;
    op.payload =
        isPart ? Op::Payload{.isPart = true}
               : Op::Payload{bytesOf(sent).value_or(0), parseInteger(described["Group size"]).value_or(0)};
    OpClass opClass = classifyCollective(*way, call.described != nullptr
                                                   ? Evidence::Profiler
                                                   : (call.isThere() ? Evidence::Launcher : Evidence::Name));
    if (isCopy) opClass.semantics.role = OpRole::EngineCopy;
    return import_.op(op, opClass);
}

KernelId KinetoOps::kernelOf(const json::Variant& kernel) const {
    const std::string grid = launchShapeIn(kernel["grid"]);
    const std::string block = launchShapeIn(kernel["block"]);
    const std::optional<double> occupancy = kernel.number("est. achieved occupancy %");
    // The profiler writes an occupancy of 0 where its estimate fails.
    return import_.kernel({.name = kernel.name,
                           .grid = grid,
                           .block = block,
                           .registers = kernel.number("registers per thread"),
                           .sharedBytes = kernel.number("shared memory"),
                           .occupancyPercent = occupancy > 0 ? occupancy : std::nullopt,
                           .usesTensorCores = namesTensorCores(kernel.name)});
}

KinetoOps::Types KinetoOps::describe(const json::Variant& kernel, const CallPath& path) {
    Trace& trace = import_.trace;
    const Origin origin = calls_.originOf(path);
    const StreamWork work = streamWorkOf(kernel);
    // A graph's kernels are of many operators, whichever one replays it.
    const bool replaysGraph =
        !path.own.empty() && launchCallNamed(file_.variants[path.own.back()].name) == LaunchCall::Graph;
    const CollectiveCall call = collectiveCallOf(kernel, replaysGraph ? CallPath() : path);
    const Semantics named = work == StreamWork::Kernel ? classifyKernel(kernel.name).semantics : Semantics();
    // A group of one only copies, and what is fused with a collective still computes.
    const bool isAlone = call.described != nullptr && call.described->number("Group size") == 1;
    const bool isOfCall = call.isThere() && !isAlone && !multipliesMatrices(named.operation) &&
                          !(call.inner && multipliesMatrices(call.inner->operation));

    EventType type{.name = trace.strings.intern(kernel.name)};
    Types types;
    if (named.kind == Kind::Communication || isOfCall) {
        type.op = collectiveOp(kernel, call, origin);
    } else if (work != StreamWork::Kernel) {
        type.op = import_.op(origin.opNamed(kernel.name), classifyEngineWork(kernel));
        // Within a device, it reads and writes that much.
        type.extraBytes = std::clamp(kernel.number("bytes").value_or(0), 0.0, 1e15) *
                          (contains(kernel.name, "DtoD") ? 2 : 1);
    } else if (const std::optional<OpId> layer =
                   replaysGraph ? std::nullopt : layerOp(kernel, path, origin)) {
        type.op = layer;
        if (trace.ops[*layer].name.starts_with("_GroupedLinear"))
            types.joinedBy = &CallPath::innermostFunction;
    } else if (path.innermostOperator && !replaysGraph) {
        type.op = operatorOp(path, origin, kernel.name);
        types.joinedBy = &CallPath::innermostOperator;
    } else {
        type.op = import_.op(origin.opNamed(kernel.name), classifyKernel(kernel.name));
    }

    if (work == StreamWork::Kernel) {
        type.kernel = kernelOf(kernel);
        Op& op = trace.ops[*type.op];
        if (!op.cost.bytes)
            type.extraBytes =
                std::clamp(kernel.number("bytes").value_or(0), 0.0, 1e15);  // as counters measured
        if (op.kind == Kind::Other) op.kind = Kind::DataMovement;  // a view that launches a kernel has copied
        if (namesTensorCores(kernel.name) == true && op.cost.precision == "fp32") op.cost.precision = "tf32";
    }
    const auto [entry, isNew] =
        types_.try_emplace(std::tuple(type.name.data(), *type.op, type.kernel, type.extraBytes));
    if (isNew) entry->second = trace.types.add(type);
    types.first = entry->second;
    return types;
}

KinetoOps::Types* KinetoOps::known(TypeId variant, const CallPath& path, std::vector<TypeId>& key) {
    key.assign(1, variant);
    path.appendKey(key);
    const auto found = known_.find(key);
    return found != known_.end() ? &found->second : nullptr;
}

std::pair<KinetoOps::Types*, bool> KinetoOps::lookUp(TypeId variant, const CallPath& path) {
    Types* const types = known(variant, path, key_);
    return {types != nullptr ? types : &known_[key_], types == nullptr};
}

KinetoOps::Types& KinetoOps::ofKernel(TypeId variant, const json::Variant& kernel, const CallPath& path) {
    const auto [types, isNew] = lookUp(variant, path);
    if (isNew) *types = describe(kernel, path);
    return *types;
}

TypeId KinetoOps::ofOperator(const CallPath& path) {
    const auto [types, isNew] = lookUp(path.own.back(), path);
    if (!isNew) return types->first;
    const Origin origin = calls_.originOf(path);
    const json::Variant& call = file_.variants[path.own.back()];
    const OpId op = calls_.roleOf(path.own.back()) == Call::Collective
                        ? collectiveOp(call, collectiveCallOf(call, path), origin)
                        : operatorOp(path, origin, {});
    return types->first = import_.typeOf(op);
}

void nameOperatorsByKernels(Trace& trace) {
    IdVector<TypeId, Picoseconds> times(trace.types.size());
    for (const Lane& lane : trace.lanes) {
        for (EventIndex index = 0; lane.role == LaneRole::Ops && index < lane.events.size(); ++index)
            times[lane.events.type(index)] += std::min(lane.events.duration(index), kSecond);
    }
    std::map<OpId, std::map<std::string, std::pair<Picoseconds, Semantics>>> byOp;
    for (const TypeId id : trace.types.ids()) {
        const EventType& type = trace.types[id];
        if (!type.op || !type.kernel || trace.ops[*type.op].category != "operator") continue;
        const OpClass named = classifyKernel(type.name);
        auto& [time, semantics] = byOp[*type.op][named.category];
        time += times[id];
        semantics = named.semantics;
    }
    for (const auto& [id, categories] : byOp) {
        Picoseconds all = 0;
        for (const auto& [category, share] : categories) all += share.first;
        for (const auto& [category, share] : categories) {
            const auto& [time, semantics] = share;
            if (2 * time <= all || semantics.operation == Operation::Unknown ||
                semantics.operation > Operation::Softmax)
                continue;
            static_cast<Semantics&>(trace.ops[id]) = semantics;
            trace.ops[id].category = trace.strings.intern(category);
        }
    }
}

}  // namespace ridgeline::pytorch
