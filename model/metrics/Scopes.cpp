#include "model/metrics/Scopes.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/base/Text.h"
#include "model/metrics/Needs.h"
#include "model/metrics/Ranking.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

struct PlacedOp {
    const OpTotal* total = nullptr;
    std::vector<std::string_view> segments;
    const RoofWork* work = nullptr;
};

/// A scope's child: a scope with all the ops under it, or one of its own ops.
struct Node {
    std::string name;
    bool isOp = false;
    std::vector<const PlacedOp*> ops;
    Picoseconds time = 0;
};

/// Beside child scopes, more than a few ops would bury them; those go under one row of this name.
constexpr std::string_view kOwnOps = lit("(own ops)");
constexpr std::ptrdiff_t kMostLooseOps = 3;

/// For each stem that several numbered siblings share ("layer_"), how many do.
std::map<std::string_view, int> countStems(const std::vector<const PlacedOp*>& ops, std::size_t depth) {
    absl::flat_hash_set<std::string_view> names;
    for (const PlacedOp* op : ops) {
        if (op->segments.size() > depth) names.insert(op->segments[depth]);
    }
    std::map<std::string_view, int> stems;
    for (const std::string_view name : names) {
        if (const std::string_view stem = withoutTrailingDigits(name); stem != name) ++stems[stem];
    }
    std::erase_if(stems, [](const auto& entry) { return entry.second < 2; });
    return stems;
}

/// Filters know no iterations in a scope's path: "layers/#3" is the iteration, and "layers/#3/mlp" is
/// "layers/mlp".
Subject subjectOfScope(const std::string& path, bool hasIterations) {
    if (!hasIterations) return {Subject::Type::Scope, 0, path};
    std::vector<std::string_view> segments = splitScope(path);
    const auto numberOf = [](std::string_view segment) {
        return segment.starts_with('#') ? parseInteger(segment.substr(1)) : std::nullopt;
    };
    if (const auto number = segments.empty() ? std::nullopt : numberOf(segments.back()))
        return {Subject::Type::Iteration, static_cast<std::uint32_t>(*number)};
    std::erase_if(segments, [&](std::string_view segment) { return numberOf(segment) || segment == "#*"; });
    return {Subject::Type::Scope, 0, fmt::format("{}", fmt::join(segments, "/"))};
}

/// Where ops are not listed, one can stand for all of its scope and phase.
std::vector<OpTotal> onePerScope(const Trace& trace, std::span<const OpTotal> totals, bool rawStack,
                                 std::vector<RoofWork>& works) {
    std::vector<OpTotal> merged;
    const std::vector<RoofWork> own = std::exchange(works, {});
    // Texts are interned.
    const auto keys = parallelMap(totals, [&](const OpTotal& total) {
        const Op& op = trace.ops[total.op];
        return std::pair((rawStack ? op.nameStack : op.scope).data(), op.phase);
    });
    absl::flat_hash_map<std::pair<const char*, std::optional<Phase>>, std::size_t> places;
    for (const OpTotal& total : totals) {
        const auto [entry, isNew] = places.try_emplace(keys[&total - totals.data()], merged.size());
        if (isNew) merged.push_back({total.op});
        OpTotal& sum = merged[entry->second];
        sum.self += total.self;
        addKnown(sum.onPath, total.onPath);
        if (own.empty()) continue;
        works.resize(merged.size());
        works[entry->second].add(own[&total - totals.data()]);
    }
    return merged;
}

struct TreeWriter {
    const Trace& trace;
    const ViewOptions& options;
    ScopeTree& tree;

    void writeChildren(const std::vector<const PlacedOp*>& ops, const std::string& path, std::uint32_t depth,
                       std::uint32_t extraDepth = 0) {
        for (const Node& node : childrenOf(ops, depth)) {
            const bool isScope = !node.isOp && node.name != kOwnOps;
            const std::string childPath = isScope ? path + (path.empty() ? "" : "/") + node.name : path;
            writeRow(node, childPath, depth + extraDepth);
            if (isScope) writeChildren(node.ops, childPath, depth + 1);
            if (!isScope && !node.isOp) writeChildren(node.ops, path, depth, 1);
        }
    }

    std::vector<Node> childrenOf(const std::vector<const PlacedOp*>& ops, std::size_t depth) const {
        const auto stems = options.mergeSiblings ? countStems(ops, depth) : std::map<std::string_view, int>();
        std::vector<Node> nodes;
        std::map<std::string, std::size_t> byName;
        absl::flat_hash_map<std::string_view, std::size_t> bySegment;
        const auto isOwn = [depth](const PlacedOp* op) { return op->segments.size() == depth; };
        const std::ptrdiff_t own = std::ranges::count_if(ops, isOwn);
        const bool gathersOwn = own > kMostLooseOps && own < std::ssize(ops);
        for (const PlacedOp* op : ops) {
            if (isOwn(op) && !options.withOps) continue;
            if (isOwn(op) && !gathersOwn) {
                nodes.push_back({std::string(trace.ops[op->total->op].name), true, {op}, op->total->self});
                continue;
            }
            const std::string_view segment = isOwn(op) ? kOwnOps : op->segments[depth];
            const auto [place, isFirst] = bySegment.try_emplace(segment);
            if (isFirst) {
                const std::string_view stem = withoutTrailingDigits(segment);
                const std::string name =
                    stem != segment && stems.contains(stem) ? std::string(stem) + '*' : std::string(segment);
                place->second = byName.try_emplace(name, nodes.size()).first->second;
                if (place->second == nodes.size()) nodes.push_back({name});
            }
            nodes[place->second].ops.push_back(op);
            nodes[place->second].time += op->total->self;
        }
        rankBy(nodes, &Node::time);
        return nodes;
    }

    void writeRow(const Node& node, const std::string& path, std::uint32_t depth) {
        ScopeRow row{.name = node.name, .path = path, .depth = depth, .total = node.time};
        for (const PlacedOp* placed : node.ops) {
            const std::optional<Phase> phase = trace.ops[placed->total->op].phase;
            if (phase) row.byPhase.at(static_cast<std::size_t>(*phase)) += placed->total->self;
            addKnown(row.onPath, placed->total->onPath);
            if (placed->work != nullptr) row.work.add(*placed->work);
            if (node.isOp || placed->segments.size() <= depth + 1) row.own += placed->total->self;
        }
        row.subject =
            node.name == kOwnOps ? Subject{.name = path + '/'} : subjectOfScope(path, options.byIteration);
        if (node.isOp) row.op = node.ops.front()->total->op;
        if (row.op) row.subject = subjectOf(*row.op);
        tree.rows.push_back(std::move(row));
    }
};

}  // namespace

ScopeTree scopeTreeOf(const Trace& trace, std::span<const OpTotal> totals, const ViewOptions& options,
                      std::span<const std::string> scopes, std::vector<RoofWork> works) {
    std::vector<OpTotal> merged;
    if (!options.withOps && scopes.empty())
        totals = merged = onePerScope(trace, totals, options.rawStack, works);
    std::vector<PlacedOp> placed = parallelMap(totals, [&](const OpTotal& total) {
        const Op& op = trace.ops[total.op];
        const auto index = static_cast<std::size_t>(&total - totals.data());
        return PlacedOp{&total,
                        splitScope(!scopes.empty() ? std::string_view(scopes[index])
                                                   : (options.rawStack ? op.nameStack : op.scope)),
                        works.empty() ? nullptr : &works[index]};
    });
    std::vector<const PlacedOp*> all;
    bool anyNamed = false;
    Picoseconds namedTime = 0;
    for (PlacedOp& op : placed) {
        anyNamed |= !op.segments.empty();
        namedTime += op.segments.empty() ? 0 : op.total->self;
        if (op.segments.empty()) op.segments = {kUnattributed};
        all.push_back(&op);
    }
    ScopeTree tree{.total = selfTimeOf(totals)};
    TreeWriter{trace, options, tree}.writeChildren(all, {}, 0);
    if (!totals.empty() && (!anyNamed || namedTime < tree.total / 20)) {
        const bool hasCalls =
            (trace.hasTimeline() || trace.summaries) && !hasNote(trace.notes, "only_collectives");
        tree.notes.push_back(
            hasCalls ? Note("no_scopes", lackOf(trace, Need::Scopes))
                     : Note("no_scopes", msg("This file does not say which layer an op belongs to.")));
    }
    return tree;
}

std::vector<std::string> splitByIteration(const Query& query, std::vector<OpTotal>& totals) {
    constexpr std::int64_t kMostLayers = 512;
    const auto& loops = query.derived<Loops>();
    std::vector<std::string> scopes;
    std::map<OpId, std::size_t> wholes;
    for (const OpTotal& total : totals) {
        wholes[total.op] = scopes.size();
        scopes.emplace_back(query.trace.ops[total.op].scope);
    }
    const std::vector<DeviceWindow> windows = query.windows();
    for (const LoopId id : loops.all.ids()) {
        const Loop& loop = loops.all[id];
        if (!loop.isLayerLoop || loop.trips > kMostLayers) continue;
        int number = 0;
        for (const std::vector<DeviceWindow>& iteration : windowsByIteration(loop, windows)) {
            for (const OpTotal& total : sumOps(query, iteration)) {
                if (!loops.holds(id, total.op) || !wholes.contains(total.op)) continue;
                std::string_view below = query.trace.ops[total.op].scope;
                if (!loop.scope.empty() && isUnderScope(below, loop.scope))
                    below.remove_prefix(std::min(below.size(), loop.scope.size()));
                totals[wholes[total.op]].self -= total.self;
                totals.push_back(total);
                scopes.push_back(fmt::format("{}/#{}/{}", loop.scope, number, below));
            }
            ++number;
        }
    }
    for (const auto& [op, index] : wholes) {
        if (loops.innermost[op] && totals[index].self == 0) totals[index].count = 0;
    }
    std::size_t kept = 0;
    for (std::size_t index = 0; index < totals.size(); ++index) {
        if (totals[index].count > 0) std::swap(scopes[kept++], scopes[index]);
    }
    scopes.resize(kept);
    std::erase_if(totals, [](const OpTotal& total) { return total.count == 0; });
    return scopes;
}

}  // namespace ridgeline
