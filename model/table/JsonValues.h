#pragma once

#include <nlohmann/json.hpp>

#include "model/table/Table.h"

namespace ridgeline {

/// Null for unknown, and a whole number without a decimal point.
nlohmann::ordered_json jsonOf(const Cell& cell);
nlohmann::ordered_json jsonOf(const Note& note);

/// Objects with a member for each figure, and for each column.
nlohmann::ordered_json figuresJson(const Table& table);
nlohmann::ordered_json rowJson(const Table& table, const Row& row);

}  // namespace ridgeline
