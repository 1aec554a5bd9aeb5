#include "model/table/JsonValues.h"

#include <cmath>

namespace ridgeline {

nlohmann::ordered_json jsonOf(const Cell& cell) {
    if (const auto* real = std::get_if<double>(&cell)) {
        const bool isWhole = *real == std::floor(*real) && std::abs(*real) < 9e18;
        return isWhole ? nlohmann::ordered_json(static_cast<std::int64_t>(*real))
                       : nlohmann::ordered_json(*real);
    }
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return *whole;
    if (const auto* flag = std::get_if<bool>(&cell)) return *flag;
    return isKnown(cell) ? nlohmann::ordered_json(textIn(cell)) : nlohmann::ordered_json();
}

nlohmann::ordered_json jsonOf(const Note& note) {
    return {{"level", note.levelName()}, {"code", note.code}, {"message", note.message()}};
}

nlohmann::ordered_json figuresJson(const Table& table) {
    auto figures = nlohmann::ordered_json::object();
    for (const Figure& figure : table.figures) figures[std::string(figure.key)] = jsonOf(figure.value);
    return figures;
}

nlohmann::ordered_json rowJson(const Table& table, const Row& row) {
    auto cells = nlohmann::ordered_json::object();
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        cells[std::string(table.columns[column].key)] = jsonOf(row.cells[column]);
    return cells;
}

}  // namespace ridgeline
