#include "model/compare/Changes.h"

#include <algorithm>
#include <map>

#include "model/base/Message.h"
#include "model/metrics/Ranking.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

ChangeSide sideOf(const RunMeans& run, const OpMean* op) {
    if (op == nullptr) return {};
    const OpTotal& total = op->total;
    const auto units = static_cast<double>(run.units);
    ChangeSide side{op->self, 1, run.runsPerStep(*op), over(total.flops, units), over(total.bytes, units)};
    if (total.flops || total.bytes) side.costed = op->self.time;
    return side;
}

std::string_view keyOf(const Op& op, CompareBy by) {
    if (by == CompareBy::Kind) return kindName(op.kind);
    if (by == CompareBy::Category) return op.category.empty() ? lit("(unknown)") : op.category;
    return op.scope.empty() ? kUnattributed : op.scope;
}

bool isInOneGroup(const Comparison& comparison, const OpPair& pair, CompareBy by) {
    return pair.a != nullptr && pair.b != nullptr &&
           keyOf(comparison.opInA(pair), by) == keyOf(comparison.opInB(pair), by);
}

struct ChangeNode {
    Change change;
    std::map<std::string, std::size_t> children;
};

void flatten(const std::vector<ChangeNode>& nodes, const ChangeNode& parent, std::uint32_t depth,
             std::vector<Change>& rows) {
    const auto size = [&](std::size_t child) { return std::abs(nodes[child].change.delta()); };
    for (const auto& [name, child] : rankedEntries(parent.children, size)) {
        rows.emplace_back(nodes[child].change).depth = depth;
        flatten(nodes, nodes[child], depth + 1, rows);
    }
}

std::vector<Change> treeOf(const std::vector<Change>& byScope) {
    std::vector<ChangeNode> nodes(1);
    for (const Change& own : byScope) {
        std::size_t at = 0;
        for (const std::string_view part : splitScope(own.key)) {
            at = nodes[at].children.try_emplace(std::string(part), nodes.size()).first->second;
            if (at == nodes.size())
                nodes.push_back({{.key = std::string(scopeUpTo(own.key, part)), .isOps = own.isOps}});
            nodes[at].change.a.add(own.a);
            nodes[at].change.b.add(own.b);
            nodes[at].change.shapesDiffer |= own.shapesDiffer;
        }
    }
    std::vector<Change> rows;
    flatten(nodes, nodes.front(), 0, rows);
    return rows;
}

}  // namespace

std::string_view compareByName(CompareBy by) {
    constexpr std::array kNames{"scope", "op",   "kind",     "category", "collective", "tree",   "allocation",
                                "cause", "axis", "transfer", "region",   "sparsecore", "counter"};
    return kNames.at(static_cast<std::size_t>(by));
}

void ChangeSide::add(const ChangeSide& other) {
    self.add(other.self);
    ops += other.ops;
    runs += other.runs;
    addKnown(flops, other.flops);
    addKnown(bytes, other.bytes);
    costed += other.costed;
    alone += other.alone;
}

CompareBy sharedGrouping(const Comparison& comparison) {
    for (const CompareBy by : {CompareBy::Scope, CompareBy::Category}) {
        Picoseconds all = 0;
        Picoseconds shared = 0;
        for (const Change& change : changesOf(comparison, by)) {
            if (!change.isOps) continue;
            all += std::max(change.a.self.time, change.b.self.time);
            shared += std::min(change.a.self.time, change.b.self.time);
        }
        const auto timeOf = [](const RunMeans& run) {
            return run.step.time - run.idle.time - run.unrecorded.time;
        };
        const auto [inA, inB] = comparison.a.query.selection.ops.empty()
                                    ? std::pair(timeOf(comparison.a), timeOf(comparison.b))
                                    : comparison.selectedTimes();
        if (all == 0 || shared >= std::min(inA, inB) / 5) return by;
    }
    return CompareBy::Kind;
}

std::vector<Change> changesOf(const Comparison& comparison, CompareBy by) {
    if (!comparison.isPossible()) return {};
    std::vector<Change> changes;
    std::map<std::string_view, std::size_t> places;
    const auto group = [&](const Op& op) -> Change& {
        const auto [entry, isNew] = places.try_emplace(keyOf(op, by), changes.size());
        return isNew ? changes.emplace_back(Change{std::string(entry->first)}) : changes[entry->second];
    };
    Mean filteredA;
    Mean filteredB;
    for (const OpPair& pair : comparison.pairs) {
        ChangeSide a = sideOf(comparison.a, pair.a);
        ChangeSide b = sideOf(comparison.b, pair.b);
        const bool shapesDiffer = pair.a != nullptr && pair.b != nullptr &&
                                  comparison.opInA(pair).shape != comparison.opInB(pair).shape;
        if (!comparison.isSelected(pair)) {
            filteredA.add(a.self);
            filteredB.add(b.self);
        } else if (by == CompareBy::Op) {
            changes.push_back({.key = std::string(comparison.opOf(pair).name),
                               .a = a,
                               .b = b,
                               .pair = &pair,
                               .shapesDiffer = shapesDiffer});
        } else {
            if (!isInOneGroup(comparison, pair, by)) a.alone = b.alone = 1;
            if (pair.a != nullptr) group(comparison.opInA(pair)).a.add(a);
            if (pair.b != nullptr) group(comparison.opInB(pair)).b.add(b);
            group(comparison.opOf(pair)).shapesDiffer |= shapesDiffer;
        }
    }
    const auto addRest = [&](const char* key, const Mean& a, const Mean& b) {
        if (a.time != 0 || b.time != 0) changes.push_back({.key = key, .a = {a}, .b = {b}, .isOps = false});
    };
    addRest(lit("(idle)"), comparison.a.idle, comparison.b.idle);
    addRest(lit("(unrecorded)"), comparison.a.unrecorded, comparison.b.unrecorded);
    addRest(lit("(overlap)"), comparison.a.overlap, comparison.b.overlap);
    addRest(lit("(filtered out)"), filteredA, filteredB);
    rankBy(changes, [](const Change& change) {
        return std::pair(std::abs(change.delta()), change.a.self.time + change.b.self.time);
    });
    return by == CompareBy::Tree ? treeOf(changes) : changes;
}

}  // namespace ridgeline
