#include "model/views/Basis.h"

#include <cmath>

#include "model/base/Parallel.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

void divide(Cell& cell, Unit unit, std::int64_t units) {
    const std::optional<double> sum = numberIn(cell);
    if (!sum || units <= 1) return;
    const double mean = *sum / static_cast<double>(units);
    const bool isWhole =
        std::holds_alternative<std::int64_t>(cell) && (unit != Unit::Count || mean == std::floor(mean));
    cell = isWhole ? Cell(std::int64_t{std::llround(mean)}) : Cell(mean);
}

void divideWhenMade(Column& column, std::int64_t units) {
    if (!column.maker) return;
    column.maker =
        std::make_shared<const CellMaker>([sums = column.maker, unit = column.unit, units](std::size_t row) {
            Cell cell = sums->make(row);
            divide(cell, unit, units);
            return cell;
        });
}

void divideByOwnSteps(const Query& query, std::size_t column, Table& table) {
    const Basis& basis = *query.basis;
    std::map<std::pair<std::string_view, std::string_view>, std::int64_t> steps;
    for (std::size_t index = 0; index < basis.counts.size(); ++index) {
        const Device& device = query.trace.devices[basis.windows[index].device];
        steps[{query.trace.hosts[device.host].name, device.name}] = basis.counts[index];
    }
    for (std::size_t row = 0; row < table.rows.size(); ++row)
        divide(table.rows[row].cells[column], table.columns[column].unit,
               steps[{textIn(table.cell(row, "host")), textIn(table.cell(row, "device"))}]);
}

}  // namespace

void putOnBasis(const Query& query, const Traits& traits, Table& table) {
    const Basis& basis = *query.basis;
    std::vector<std::pair<std::size_t, std::int64_t>> divisors;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        if (isWordIn(column.key, traits.deviceSums)) divideByOwnSteps(query, index, table);
        const bool isOfHosts = isWordIn(column.key, traits.hostSums);
        if (!isOfHosts && !isWordIn(column.key, traits.sums)) continue;
        divisors.emplace_back(index, isOfHosts ? basis.hostUnits : basis.units);
    }
    for (const auto& [index, units] : divisors) divideWhenMade(table.columns[index], units);
    parallelChunks(table.rows.size(), 1 << 14, [&](std::size_t first, std::size_t last) {
        for (Row& row : std::span(table.rows).subspan(first, last - first)) {
            if (row.cells.empty()) continue;
            for (const auto& [index, units] : divisors)
                divide(row.cells[index], table.columns[index].unit, units);
        }
    });
    for (Figure& figure : table.figures) {
        if (isWordIn(figure.key, traits.sums) || isWordIn(figure.key, traits.figureSums))
            divide(figure.value, figure.unit, basis.units);
    }
    table.figures.push_back(query.options.perStep == true
                                ? basisFigure(basis.isOfSteps, basis.text)
                                : Figure{"basis", kTotalsOf, Unit::Text, basis.text});
    for (const Note& note : basis.notes) {
        if (!hasNote(table.notes, note.code)) table.notes.insert(table.notes.begin(), note);
    }
}

}  // namespace ridgeline
