#include "model/views/ChangeInspection.h"

#include "model/base/Text.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

Inspection::Section cellsSection(Message title, const Table& table, std::size_t row, std::string_view keys) {
    Inspection::Section section{std::move(title)};
    for (const std::string_view key : split(keys, ' ')) {
        if (!table.hasColumn(key) || !isKnown(table.cell(row, key)) || table.cell(row, key) == Cell(false))
            continue;
        const Column& column = table.columns[table.columnIndex(key)];
        const Cell& cell = table.cell(row, key);
        const auto* prose = std::get_if<Prose>(&cell);
        const std::string text = formatCell(cell, column.unit);
        const bool isOurs = isWordIn(key, "reason within_noise phase");
        section.properties.push_back(
            {Message::term(column.title),
             prose != nullptr ? Message(*prose) : (isOurs ? Message::term(text) : Message(text))});
    }
    return section;
}

Inspection::Section changedOpsSection(const Table& ops, const std::string& scope) {
    constexpr std::size_t kListed = 8;
    Inspection::Section section{.title = lit("Ops that changed most"), .listsNames = true};
    for (std::size_t row = 0; row < ops.rows.size() && section.properties.size() < kListed; ++row) {
        if (!isUnderScope(textIn(ops.cell(row, "scope")), scope)) continue;
        const auto* difference = std::get_if<Prose>(&ops.cell(row, "difference"));
        section.properties.push_back({textIn(ops.cell(row, "name")),
                                      joined({formatCell(ops.cell(row, "delta_ps"), Unit::TimeChange),
                                              difference != nullptr ? Message(*difference) : Message(),
                                              afterLast(textIn(ops.cell(row, "source")), '/')}),
                                      ops.rows[row].subject});
    }
    return section;
}

}  // namespace

Inspection inspectChange(const ComparisonTables& tables, const Subject& subject) {
    for (const Table* table : {&tables.tree, &tables.kinds, &tables.categories, &tables.ops}) {
        const auto found = std::ranges::find_if(table->rows, [&](const Row& row) {
            return subject.id != 0 ? table == &tables.ops && row.subject.id == subject.id
                                   : row.subject == subject;
        });
        if (found == table->rows.end()) continue;
        const auto row = static_cast<std::size_t>(found - table->rows.begin());
        Inspection result{.title = found->label.empty() ? found->subject.name : found->label};
        result.sections = {
            cellsSection(lit("What changed"), *table, row, "difference source reason a_shape b_shape"),
            cellsSection(lit("Per step and device"), *table, row,
                         "a_ps b_ps delta_ps delta_pct own_delta_ps noise_ps within_noise"),
            cellsSection(lit("Work"), *table, row, "a_flops b_flops a_bytes b_bytes"),
            cellsSection(lit("Origin"), *table, row, "a_name b_name scope phase category module")};
        if (table == &tables.tree) result.sections.push_back(changedOpsSection(tables.ops, subject.name));
        std::erase_if(result.sections,
                      [](const Inspection::Section& section) { return section.properties.empty(); });
        return result;
    }
    return {};
}

}  // namespace ridgeline
