#include "model/metrics/Scopes.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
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

using PlacedOps = absl::InlinedVector<const PlacedOp*, 1>;

/// A scope's child: a scope with all the ops under it, or one of its own ops.
struct Node {
    std::string name;  ///< empty for an op
    PlacedOps ops;
    Picoseconds time = 0;
    std::vector<Node> children;
    std::size_t rows = 1;  ///< its own and those under it

    bool isOp() const { return name.empty(); }
};

/// Calls visit(index) for each child, on all cores if that is worth their threads.
template <typename Visit>
void forEachChild(const Node& node, const Visit& visit) {
    constexpr std::size_t kOpsAtOnce = 1 << 12;
    const std::size_t count = node.children.size();
    parallelChunks(count, std::max<std::size_t>(1, count * kOpsAtOnce / (node.ops.size() + 1)),
                   [&](std::size_t first, std::size_t last) {
                       for (std::size_t index = first; index < last; ++index) visit(index);
                   });
}

/// Beside child scopes, more than a few ops would bury them; those go under one row of this name.
constexpr std::string_view kOwnOps = lit("(own ops)");
constexpr std::ptrdiff_t kMostLooseOps = 3;

/// For each stem that several numbered siblings share ("layer_"), how many do.
std::map<std::string_view, int> countStems(const PlacedOps& ops, std::size_t depth) {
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

    void branch(Node& node, std::size_t depth) const {
        node.children = childrenOf(node.ops, depth);
        forEachChild(node, [&](std::size_t index) {
            Node& child = node.children[index];
            if (!child.isOp()) branch(child, child.name == kOwnOps ? depth : depth + 1);
        });
        for (const Node& child : node.children) node.rows += child.rows;
    }

    void writeChildren(const Node& node, const std::string& path, std::uint32_t depth,
                       std::size_t firstRow) const {
        std::vector<std::size_t> rows;
        rows.reserve(node.children.size());
        for (const Node& child : node.children)
            rows.push_back(std::exchange(firstRow, firstRow + child.rows));
        forEachChild(node, [&](std::size_t index) {
            const Node& child = node.children[index];
            const bool isScope = !child.isOp() && child.name != kOwnOps;
            ScopeRow& row = tree.rows[rows[index]];
            row = rowOf(child, isScope ? path + (path.empty() ? "" : "/") + child.name : path, depth);
            if (!child.isOp()) writeChildren(child, row.path, depth + 1, rows[index] + 1);
        });
    }

    std::vector<Node> childrenOf(const PlacedOps& ops, std::size_t depth) const {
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
                nodes.push_back({{}, {op}, op->total->self});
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
        if (!std::ranges::is_sorted(nodes, std::greater(), &Node::time)) rankBy(nodes, &Node::time);
        return nodes;
    }

    ScopeRow rowOf(const Node& node, std::string path, std::uint32_t depth) const {
        ScopeRow row{.name = node.name, .path = std::move(path), .depth = depth, .total = node.time};
        for (const PlacedOp* placed : node.ops) {
            const std::optional<Phase> phase = trace.ops[placed->total->op].phase;
            if (phase) row.byPhase.at(static_cast<std::size_t>(*phase)) += placed->total->self;
            addKnown(row.onPath, placed->total->onPath);
            if (placed->work != nullptr) row.work.add(*placed->work);
            if (node.isOp() || placed->segments.size() <= depth + 1) row.own += placed->total->self;
        }
        if (node.isOp()) {
            row.op = node.ops.front()->total->op;
            row.name = trace.ops[*row.op].name;
            row.subject = subjectOf(*row.op);
        } else {
            row.subject = node.name == kOwnOps ? Subject{.name = row.path + '/'}
                                               : subjectOfScope(row.path, options.byIteration);
        }
        return row;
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
    Node root;
    bool anyNamed = false;
    Picoseconds namedTime = 0;
    for (PlacedOp& op : placed) {
        anyNamed |= !op.segments.empty();
        namedTime += op.segments.empty() ? 0 : op.total->self;
        if (op.segments.empty()) op.segments = {kUnattributed};
        root.ops.push_back(&op);
    }
    ScopeTree tree{.total = selfTimeOf(totals)};
    const TreeWriter writer{trace, options, tree};
    writer.branch(root, 0);
    tree.rows.resize(root.rows - 1);
    writer.writeChildren(root, {}, 0, 0);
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
