#include <algorithm>
#include <map>

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/views/Columns.h"

namespace ridgeline {

Table opTypesTable(const Query& query) {
    struct TypeSums {
        OpTotal sum;
        bool knowsExtremes = true;
    };
    const std::vector<OpTotal> totals = sumOps(query);
    std::map<std::pair<std::string_view, std::string_view>, TypeSums> types;
    for (const OpTotal& total : totals) {
        const Op& op = query.trace.ops[total.op];
        auto& [sum, knowsExtremes] =
            types.try_emplace({op.category, op.core}, TypeSums{{total.op}}).first->second;
        sum.count += total.count;
        sum.self += total.self;
        sum.unclipped += total.unclipped;
        knowsExtremes &= total.shortest && total.longest;
        if (total.shortest) sum.shortest = std::min(sum.shortest.value_or(*total.shortest), *total.shortest);
        sum.longest = std::max(sum.longest, total.longest);
    }
    Table table{
        .columns = {{"name", lit("OP Type"), Unit::Text, lit("The ops' category")},
                    {"core", lit("Core Type"), Unit::Text},
                    {"self_ps", lit("Self time"), Unit::Time},
                    {"share_pct", lit("Share"), Unit::Percent, lit("Of the self time of all listed ops")},
                    {"count", lit("Count"), Unit::Count},
                    {"min_ps", lit("Min"), Unit::Time, lit("The shortest run")},
                    {"mean_ps", lit("Mean"), Unit::Time},
                    {"max_ps", lit("Max"), Unit::Time, lit("The longest run")},
                    {"kind", lit("Kind"), Unit::Text, {}, Column::Shown::InWindow}},
        .rankedBy = "self_ps"};
    const Picoseconds allSelf = selfTimeOf(totals);
    for (const auto& [key, type] : types) {
        const auto& [sum, knowsExtremes] = type;
        table.rows.push_back(
            {cellsOf(textCell(key.first.empty() ? lit("(unknown)") : key.first), textCell(key.second),
                     sum.self, percentCell(sum.self, allSelf), sum.count,
                     knowsExtremes ? numberCell(sum.shortest) : Cell(), sum.unclipped / sum.count,
                     knowsExtremes ? numberCell(sum.longest) : Cell(),
                     textCell(kindName(query.trace.ops[sum.op].kind))),
             key.first.empty() ? Subject() : Subject{Subject::Type::Category, 0, std::string(key.first)}});
    }
    rankBy(table.rows, [time = table.columnIndex("self_ps")](const Row& row) { return row.cells[time]; });
    table.figures = {opTimeFigure(allSelf)};
    return table;
}

}  // namespace ridgeline
