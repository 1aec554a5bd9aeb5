#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>

#include "model/formats/xspace/TpuOps.h"

namespace ridgeline::xspace {
namespace {

/// The pair of stats that a SparseCore's module shares with the TensorCore op that started it; empty without
/// them.
std::map<std::string, std::string> offloadKey(const Trace& trace, const Lane& lane, EventIndex event) {
    std::map<std::string, std::string> key;
    for (const Argument& stat : trace.details->arguments(lane, event)) {
        if (stat.name == "offload_core_id" || stat.name == "tc_offload_start_id")
            key[stat.name] = stat.text();
    }
    if (key.size() < 2) key.clear();
    return key;
}

const Lane* laneNamed(const Trace& trace, const LaneGroup& group, std::string_view name) {
    const auto found =
        std::ranges::find(group.lanes, name, [&](LaneId lane) { return trace.lanes[lane].name; });
    return found == group.lanes.end() ? nullptr : &trace.lanes[*found];
}

std::optional<OpId> longestOpIn(const Trace& trace, const Events& ops, TimeRange range) {
    std::optional<OpId> found;
    Picoseconds longest = 0;
    for (auto [event, last] = ops.candidates(range); event < last; ++event) {
        const std::optional<OpId> op = trace.types[ops.type(event)].op;
        if (!op || trace.ops[*op].kind == Kind::Other || range.overlap(ops.range(event)) <= longest) continue;
        longest = range.overlap(ops.range(event));
        found = op;
    }
    return found;
}

std::optional<OpId> offloadedOp(const Trace& trace, const Lane& tensorCore, EventIndex event) {
    constexpr EventIndex kNearby = 16;
    const auto key = offloadKey(trace, tensorCore, event);
    const TimeRange own = tensorCore.events.range(event);
    // Another program may have the same pair.
    std::optional<Picoseconds> least;
    std::optional<OpId> found;
    for (const LaneGroup& group : trace.groups) {
        if (key.empty() || group.device != trace.groups[tensorCore.group].device) continue;
        const Lane* modules = laneNamed(trace, group, "Sparse Core Modules");
        const Lane* ops = laneNamed(trace, group, "Sparse Core Ops");
        if (modules == nullptr || ops == nullptr) continue;
        const EventIndex nearest = modules->events.firstStartingAtOrAfter(own.start);
        for (EventIndex module = nearest - std::min(nearest, kNearby);
             module < std::min(modules->events.size(), nearest + kNearby); ++module) {
            const Picoseconds apart = -own.intersection(modules->events.range(module)).duration();
            if ((least && apart >= *least) || offloadKey(trace, *modules, module) != key) continue;
            least = apart;
            found = longestOpIn(trace, ops->events, modules->events.range(module));
        }
    }
    return found;
}

using OpsByName = std::multimap<std::string_view, OpId>;

/// Without the stats: "all-gather.3.cloned.1.call-start" hands over "all-gather.3".
std::optional<OpId> opOfSameName(const OpsByName& offloaded, std::string_view name) {
    for (std::size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
        name = name.substr(0, dot);
        if (offloaded.count(name) == 1) return offloaded.find(name)->second;
    }
    return std::nullopt;
}

/// The stats may be on only one of a start and its done.
void linkPair(Trace& trace, const OpsByName& handoffs, OpId half, OpId offloaded) {
    const std::string name(trace.ops[half].name);
    for (const std::string& each :
         {name, absl::StrReplaceAll(name, {{"-start", "-done"}, {"-done", "-start"}})}) {
        for (auto [entry, last] = handoffs.equal_range(each); entry != last; ++entry) {
            Op& op = trace.ops[entry->second];
            if (op.module != trace.ops[half].module) continue;
            op.offloaded = offloaded;
            if (op.kind == Kind::Other) op.kind = trace.ops[offloaded].kind;
        }
    }
}

OpsByName sparseCoreOps(const Trace& trace) {
    absl::flat_hash_set<OpId> ops;
    for (const Lane& lane : trace.lanes) {
        for (EventIndex event = 0; lane.role == LaneRole::Offloaded && event < lane.events.size(); ++event) {
            if (const std::optional<OpId> op = trace.types[lane.events.type(event)].op) ops.insert(*op);
        }
    }
    OpsByName byName;
    for (const OpId op : ops) byName.emplace(trace.ops[op].name, op);
    return byName;
}

}  // namespace

void classifySparseCoreWaits(Trace& trace) {
    const OpsByName offloaded = sparseCoreOps(trace);
    if (offloaded.empty()) return;
    OpsByName handoffs;
    absl::flat_hash_set<OpId> open;
    for (const OpId id : trace.ops.ids()) {
        if (trace.ops[id].role != OpRole::AsyncHandoff || trace.ops[id].kind == Kind::DataMovement) continue;
        handoffs.emplace(trace.ops[id].name, id);
        open.insert(id);
    }
    for (const Lane& lane : trace.lanes) {
        for (EventIndex event = 0; lane.role == LaneRole::Ops && event < lane.events.size() && !open.empty();
             ++event) {
            const std::optional<OpId> op = trace.types[lane.events.type(event)].op;
            if (!op || open.erase(*op) == 0) continue;
            std::optional<OpId> target = offloadedOp(trace, lane, event);
            if (!target && !trace.ops[*op].offloaded) target = opOfSameName(offloaded, trace.ops[*op].name);
            if (target) linkPair(trace, handoffs, *op, *target);
        }
    }
}

}  // namespace ridgeline::xspace
