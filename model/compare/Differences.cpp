#include "model/compare/Differences.h"

#include <absl/strings/str_split.h>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/metrics/Ranking.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

/// Its types and sizes in their order, without layouts.
std::vector<std::string> wordsOfShape(std::string_view shape) {
    std::string plain;
    for (int depth = 0; const char letter : shape) {
        depth += letter == '{' ? 1 : 0;
        if (depth == 0) plain += letter;
        depth -= letter == '}' ? 1 : 0;
    }
    return absl::StrSplit(plain, absl::ByAnyChar("[](),; "), absl::SkipEmpty());
}

std::map<OpId, std::set<std::string_view>> kernelNamesIn(const Trace& trace) {
    std::map<OpId, std::set<std::string_view>> names;
    for (const EventType& type : trace.types) {
        // XLA names its kernels by the ops' numbers, which any change to the program shifts.
        if (type.op && type.kernel && !(trace.ops[*type.op].program && contains(type.name, "fusion")))
            names[*type.op].insert(type.name);
    }
    return names;
}

Picoseconds deltaOf(const OpPair& pair) {
    return (pair.b != nullptr ? pair.b->self.time : 0) - (pair.a != nullptr ? pair.a->self.time : 0);
}

/// The key that has most of `delta`, if that is a fair part of it.
template <typename Key>
Key leaderOf(const std::map<Key, Picoseconds>& parts, Picoseconds delta) {
    const auto towards = [delta](const auto& part) { return delta > 0 ? part.second : -part.second; };
    const auto most = std::ranges::max_element(parts, {}, towards);
    return most != parts.end() && towards(*most) > std::abs(delta) / 5 ? most->first : Key();
}

}  // namespace

std::vector<Message> differencesOfShapes(std::string_view a, std::string_view b) {
    constexpr std::size_t kMostListed = 2;
    if (a == b || a.empty() || b.empty()) return {};
    const std::vector<std::string> before = wordsOfShape(a);
    const std::vector<std::string> after = wordsOfShape(b);
    if (before == after) return {lit("layout")};
    std::set<Message> sizes;
    std::set<Message> types;
    for (std::size_t index = 0; index < before.size() && before.size() == after.size(); ++index) {
        if (before[index] != after[index])
            (parseInteger(before[index]) ? sizes : types)
                .insert(compose("{0} → {1}", before[index], after[index]));
    }
    std::vector<Message> all;
    if (before.size() != after.size() || sizes.size() > kMostListed) {
        all.push_back(msg("shape {0}", compose("{0} → {1}", elideMiddle(a, 40), elideMiddle(b, 40))));
    } else if (!sizes.empty()) {
        all.push_back(msg("shape {0}", joined({sizes.begin(), sizes.end()})));
    }
    if (!types.empty()) all.push_back(msg("type {0}", joined({types.begin(), types.end()})));
    return all;
}

Differences::Differences(const Comparison& comparison)
    : comparison_(comparison),
      kernels_{kernelNamesIn(comparison.a.query.trace), kernelNamesIn(comparison.b.query.trace)} {
    constexpr std::size_t kMostOps = 20'000;
    std::vector<const OpPair*> pairs;
    for (const OpPair& pair : comparison.pairs) {
        if (comparison.isSelected(pair)) pairs.push_back(&pair);
    }
    rankBy(pairs, [](const OpPair* pair) { return std::abs(deltaOf(*pair)); });
    for (const OpPair* pair : topOf(pairs, kMostOps)) {
        const Op& op = comparison.opOf(*pair);
        const std::vector<Message> work = ofWork(*pair);
        const auto add = [&](Tally& tally) {
            tally.delta += deltaOf(*pair);
            if (!work.empty()) tally.byDifference[work.front()] += deltaOf(*pair);
            if (!op.source.empty()) tally.bySource[op.source] += deltaOf(*pair);
        };
        const std::string_view scope = op.scope.empty() ? kUnattributed : op.scope;
        add(tallies_[{scope, false}]);
        add(tallies_[{{}, true}]);
        if (!op.source.empty()) add(lines_[op.source]);
        for (const std::string_view part : splitScope(scope)) add(tallies_[{scopeUpTo(scope, part), true}]);
    }
}

std::vector<Message> Differences::ofWork(const OpPair& pair) const {
    if (pair.a == nullptr || pair.b == nullptr) return {pair.a == nullptr ? kNewInB : kGoneInB};
    std::vector<Message> all =
        differencesOfShapes(comparison_.opInA(pair).shape, comparison_.opInB(pair).shape);
    const auto inA = kernels_[0].find(pair.a->total.op);
    const auto inB = kernels_[1].find(pair.b->total.op);
    if (inA != kernels_[0].end() && inB != kernels_[1].end()) {
        const auto gone = std::ranges::find_if_not(
            inA->second, [&](std::string_view name) { return inB->second.contains(name); });
        const auto added = std::ranges::find_if_not(
            inB->second, [&](std::string_view name) { return inA->second.contains(name); });
        const auto title = [](std::string_view name) { return elideName(shortKernelName(name), 36); };
        if (gone != inA->second.end() && added != inB->second.end() && title(*gone) != title(*added))
            all.push_back(msg("kernel {0} → {1}", title(*gone), title(*added)));
    }
    const double runsInA = comparison_.a.perStep(static_cast<double>(pair.a->total.count));
    const double runsInB = comparison_.b.perStep(static_cast<double>(pair.b->total.count));
    if (std::abs(runsInB - runsInA) > runsInA / 20)
        all.push_back(msg("runs {0} → {1}", formatQuantity(runsInA, Unit::Count),
                          formatQuantity(runsInB, Unit::Count)));
    // A matmul's result does not show the size that it sums over.
    const auto flopsOf = [](const OpMean& op) {
        return over(op.total.flops, static_cast<double>(op.total.count));
    };
    if (const std::optional<double> ratio = over(flopsOf(*pair.b), flopsOf(*pair.a));
        all.empty() && ratio && std::abs(*ratio - 1) > 0.05)
        all.push_back(msg("FLOPs × {0}", fmt::format("{:.3g}", *ratio)));
    return all;
}

Message Differences::of(const OpPair& pair) const {
    if (pair.a == nullptr || pair.b == nullptr) return pair.a == nullptr ? lit("new in B") : lit("gone in B");
    std::vector<Message> all = ofWork(pair);
    const std::string_view before = afterLast(comparison_.opInA(pair).source, '/');
    const std::string_view after = afterLast(comparison_.opInB(pair).source, '/');
    if (before != after && !before.empty() && !after.empty())
        all.push_back(msg("line {0} → {1}", before, after));
    return joined(all);
}

Differences::Lead Differences::in(std::string_view scope, bool withChildren) const {
    const auto tally = tallies_.find({scope, withChildren});
    if (tally == tallies_.end()) return {};
    const auto& [delta, byDifference, bySource] = tally->second;
    return {leaderOf(byDifference, delta), leaderOf(bySource, delta)};
}

std::vector<Differences::Line> Differences::byLine() const {
    std::vector<Line> lines;
    for (const auto& [source, tally] : lines_) {
        if (tally.delta != 0)
            lines.push_back({{leaderOf(tally.byDifference, tally.delta), source}, tally.delta});
    }
    rankBy(lines, [](const Line& line) { return std::abs(line.delta); });
    return lines;
}

}  // namespace ridgeline
