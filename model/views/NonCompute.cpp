#include <algorithm>
#include <map>
#include <set>

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/ml/ScopePath.h"
#include "model/store/OpSignature.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

struct AuditGroup {
    OpId heaviest{};
    std::string scope;
    std::int64_t ops = 0;
    OpTotal sum;
    Picoseconds withBytes = 0;
    std::set<Message> changes;
};

}  // namespace

Table nonComputeTable(const Query& query) {
    const Trace& trace = query.trace;
    const std::vector<OpTotal> totals = sumOps(query);
    std::vector<AuditGroup> groups;
    std::map<std::tuple<Kind, std::string_view, std::string, std::string_view>, std::size_t> byKey;
    Picoseconds listed = 0;
    for (const OpTotal& total : totals) {
        const Op& op = trace.ops[total.op];
        if (op.kind == Kind::Compute) continue;
        query.task.throwIfCancelled();
        const std::string scope =
            query.options.mergeSiblings ? withStarsForNumbers(op.scope) : std::string(op.scope);
        const auto [entry, isNew] =
            byKey.try_emplace({op.kind, op.category, scope, op.source}, groups.size());
        if (isNew) groups.push_back({total.op, scope});
        AuditGroup& group = groups[entry->second];
        ++group.ops;
        group.sum.self += total.self;
        group.sum.count += total.count;
        addKnown(group.sum.bytes, total.bytes);
        group.withBytes += total.bytes ? total.self : 0;
        listed += total.self;
        if (const auto signature = op.kind == Kind::DataMovement ? signatureOf(trace, op) : std::nullopt)
            addChanges(*signature, group.changes);
    }
    rankBy(groups, [](const AuditGroup& group) { return group.sum.self; });

    const Picoseconds allSelf = selfTimeOf(totals);
    Table table{.rankedBy = "self_ps"};
    table.figures = {{"self_ps", lit("Not compute"), Unit::Time, listed},
                     {"share_pct", lit("Of op time"), Unit::Percent, percentCell(listed, allSelf)}};
    table.columns = {
        {"name", lit("Longest op"), Unit::Text},
        {"ops", lit("Of ops"), Unit::Count, lit("How many ops the row sums")},
        {"self_ps", lit("Self time"), Unit::Time, lit("Of all ops of this category, scope and source line")},
        {"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all ops, compute included")},
        {"count", lit("Runs"), Unit::Count},
        {"category", lit("Category"), Unit::Text},
        {"changes", lit("Changes"), Unit::Text,
         lit("How the result differs from the first operand: type, layout, memory")},
        {"bytes", lit("Bytes"), Unit::Bytes,
         lit("Read and written. A start and its done may each claim the whole transfer")},
        {"scope", lit("Scope"), Unit::Text},
        {"source", lit("Source"), Unit::Text},
        {"kind", lit("Kind"), Unit::Text, {}, Column::Shown::Never}};
    for (const AuditGroup& group : groups) {
        const Op& op = trace.ops[group.heaviest];
        const bool knowsBytes = group.withBytes >= group.sum.self - (group.sum.self / 10);
        table.rows.push_back({{textCell(op.name), group.ops, group.sum.self,
                               percentCell(group.sum.self, allSelf), group.sum.count, textCell(op.category),
                               proseCell(joined({group.changes.begin(), group.changes.end()})),
                               numberCell(knowsBytes ? group.sum.bytes : std::nullopt), textCell(group.scope),
                               textCell(op.source), textCell(kindName(op.kind))},
                              subjectOf(group.heaviest)});
    }
    if (groups.empty() && !totals.empty())
        table.addNote("no_such_ops", msg("Every op in the selection is compute."));
    return table;
}

}  // namespace ridgeline
