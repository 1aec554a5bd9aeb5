#include "model/ingest/OpSemantics.h"

#include <fmt/ranges.h>

#include <set>

#include "model/base/KernelName.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// Adds the rules that match the whole name, or the short one that tables show.
void addMatches(const OpRules& rules, std::string_view name, const Op& op, std::set<int>& places) {
    for (const std::string& each : {std::string(name), shortKernelName(name)})
        std::ranges::copy(rules.matching(each, op.module), std::inserter(places, places.end()));
}

std::map<OpId, std::set<KernelId>> kernelsByOp(const Trace& trace) {
    std::map<OpId, std::set<KernelId>> kernels;
    for (const EventType& type : trace.types) {
        if (type.op && type.kernel) kernels[*type.op].insert(*type.kernel);
    }
    for (const Device& device : trace.devices) {
        for (const UntimedExecutions& untimed : device.untimed) {
            if (untimed.kernel) kernels[untimed.op].insert(*untimed.kernel);
        }
    }
    return kernels;
}

void applyRule(const OpRule& rule, Op& op, StringPool& strings) {
    if (!rule.scope.empty())
        op.scope = strings.intern(fmt::format("{}", fmt::join(split(rule.scope, '/'), "/")));
    // A loop's time is its body's, so no kind fits it.
    if ((rule.kind || !rule.operation.empty()) && op.role != OpRole::Container) {
        const Semantics ruled = semanticsOf(rule, Evidence::UserRule);
        if (ruled.kind != op.kind || !rule.operation.empty()) {
            std::tie(op.kind, op.operation, op.collective) =
                std::tie(ruled.kind, ruled.operation, ruled.collective);
            op.category = strings.intern(rule.operation.empty() ? kindName(op.kind) : rule.operation);
        }
        op.evidence = ruled.evidence;
    }
    if (!rule.category.empty()) op.category = strings.intern(rule.category);
}

void applyRules(Trace& trace, const OpRules& given, const Task& task) {
    const OpRules rules = given.followedBy(trace.rules);  // an excerpt has its source's
    const auto merged = [&](const std::set<int>& places) {
        return rules.merged(std::vector(places.begin(), places.end()));
    };
    std::map<OpId, std::set<KernelId>> kernels = kernelsByOp(trace);
    std::set<int> used;
    std::size_t matched = 0;
    for (const OpId id : trace.ops.ids()) {
        task.throwIfCancelled();
        Op& op = trace.ops[id];
        std::set<int> byName;
        addMatches(rules, op.name, op, byName);
        std::set<int> all = byName;
        for (const KernelId each : kernels[id]) {
            Kernel& kernel = trace.kernels[each];
            std::set<int> own = byName;
            addMatches(rules, kernel.name, op, own);
            if (const std::optional<bool> uses = merged(own).usesTensorCores) kernel.usesTensorCores = uses;
            all.merge(own);
        }
        applyRule(merged(all), op, trace.strings);
        matched += all.empty() ? 0 : 1;
        used.merge(all);
    }
    std::vector<OpRule> applied;
    std::vector<std::string> unused;
    for (int place = 0; place < std::ssize(rules.all()); ++place) {
        if (used.contains(place)) {
            applied.push_back(rules.all()[place]);
        } else if (place < std::ssize(given.all())) {
            unused.push_back(elideMiddle(rules.all()[place].match, 60));
        }
    }
    trace.rules = OpRules(std::move(applied));
    if (matched > 0)
        trace.notes.push_back(Note("user_rules", msg("Ops that your rules apply to: {0}.", matched)));
    if (!unused.empty())
        trace.notes.push_back(
            Note("unused_rules", msg("These rules match no op: {0}. A pattern is a regular expression in "
                                     "which case counts, and a module must be named exactly.",
                                     listBriefly(unused))));
}

}  // namespace

void settleSemantics(Trace& trace, const OpRules& rules, const Task& task) {
    if (!rules.all().empty() || !trace.rules.all().empty()) applyRules(trace, rules, task);
    parallelChunks(trace.ops.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        for (Op& op : std::span(trace.ops).subspan(first, last - first))
            op.completeFrom(op.category, op.name);
    });
}

}  // namespace ridgeline
