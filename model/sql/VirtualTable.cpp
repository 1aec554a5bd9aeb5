#include "model/sql/VirtualTable.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ridgeline::sql {
namespace {

struct Module {
    Failure& failure;
    std::function<std::unique_ptr<VirtualTable>()> make;
};

struct Connected : sqlite3_vtab {
    Failure& failure;
    std::unique_ptr<VirtualTable> table;
    std::vector<std::pair<std::vector<Constraint>, Plan>> plans;  ///< by the number that SQLite hands back
};

struct Open : sqlite3_vtab_cursor {
    std::unique_ptr<Cursor> cursor;
};

Connected& connectedOf(sqlite3_vtab* table) {
    return *static_cast<Connected*>(table);
}

Cursor& cursorOf(sqlite3_vtab_cursor* open) {
    return *static_cast<Open*>(open)->cursor;
}

int connect(sqlite3* database, void* own, int /*count*/, const char* const* /*arguments*/,
            sqlite3_vtab** made, char** /*error*/) {
    const Module& module = *static_cast<Module*>(own);
    return module.failure.guard([&] {
        std::unique_ptr<VirtualTable> table = module.make();
        std::vector<std::string> columns;
        // A view's column of words may hold truth values instead, so it has no type.
        for (const Column& column : table->columns())
            columns.push_back(
                fmt::format("\"{}\" {}", column.key, column.unit == Unit::Text ? "" : "NUMERIC"));
        if (sqlite3_declare_vtab(
                database, fmt::format("CREATE TABLE x({})", fmt::join(columns, ",")).c_str()) != SQLITE_OK)
            throw std::runtime_error(sqlite3_errmsg(database));
        *made = new Connected{{}, module.failure, std::move(table)};
    });
}

void choosePlan(Connected& connected, sqlite3_index_info& info) {
    const auto isOffered = [&](int at) {
        const auto& [column, op, usable, offset] = info.aConstraint[at];
        const bool compares = op == SQLITE_INDEX_CONSTRAINT_EQ ||
                              (op >= SQLITE_INDEX_CONSTRAINT_GT && op <= SQLITE_INDEX_CONSTRAINT_GE);
        return usable != 0 && compares && sqlite3_stricmp(sqlite3_vtab_collation(&info, at), "BINARY") == 0;
    };
    std::vector<Constraint> constraints;
    for (int at = 0; at < info.nConstraint; ++at) {
        if (isOffered(at)) constraints.push_back({info.aConstraint[at].iColumn, info.aConstraint[at].op});
    }
    const bool wantsOrder = info.nOrderBy == 1 && info.aOrderBy[0].desc == 0;
    const Plan plan = connected.table->plan(
        constraints, wantsOrder ? std::optional(info.aOrderBy[0].iColumn) : std::nullopt);
    for (int at = 0, used = 0; at < info.nConstraint && used < std::ssize(constraints); ++at) {
        if (isOffered(at) && info.aConstraint[at].iColumn == constraints[used].column &&
            info.aConstraint[at].op == constraints[used].op)
            info.aConstraintUsage[at].argvIndex = ++used;
    }
    info.estimatedRows = std::llround(plan.rows) + 1;
    info.estimatedCost = plan.rows + 1;
    info.orderByConsumed = plan.sortedBy ? 1 : 0;
    info.idxNum = static_cast<int>(connected.plans.size());
    connected.plans.emplace_back(std::move(constraints), plan);
}

int startCursor(sqlite3_vtab_cursor* open, int number, const char* /*text*/, int count,
                sqlite3_value** values) {
    Connected& connected = connectedOf(open->pVtab);
    auto& plan = connected.plans[number];
    for (int at = 0; at < count; ++at) plan.first[at].value = values[at];
    return connected.failure.guard([&] { cursorOf(open).start(plan.first, plan.second.sortedBy); });
}

// Without xCreate a table exists by its name alone, and without xUpdate it cannot be written.
constexpr sqlite3_module kModule{
    .xConnect = connect,
    .xBestIndex =
        [](sqlite3_vtab* table, sqlite3_index_info* info) {
            return connectedOf(table).failure.guard([&] { choosePlan(connectedOf(table), *info); });
        },
    .xDisconnect =
        [](sqlite3_vtab* table) {
            delete &connectedOf(table);
            return SQLITE_OK;
        },
    .xOpen =
        [](sqlite3_vtab* table, sqlite3_vtab_cursor** made) {
            return connectedOf(table).failure.guard(
                [&] { *made = new Open{{}, connectedOf(table).table->open()}; });
        },
    .xClose =
        [](sqlite3_vtab_cursor* open) {
            delete static_cast<Open*>(open);
            return SQLITE_OK;
        },
    .xFilter = startCursor,
    .xNext =
        [](sqlite3_vtab_cursor* open) {
            return connectedOf(open->pVtab).failure.guard([&] { cursorOf(open).next(); });
        },
    .xEof = [](sqlite3_vtab_cursor* open) { return cursorOf(open).row() ? 0 : 1; },
    .xColumn =
        [](sqlite3_vtab_cursor* open, sqlite3_context* result, int column) {
            return connectedOf(open->pVtab).failure.guard([&] { cursorOf(open).give(column, result); });
        },
    .xRowid =
        [](sqlite3_vtab_cursor* open, sqlite3_int64* row) {
            *row = cursorOf(open).row().value_or(0);
            return SQLITE_OK;
        }};

}  // namespace

void addTable(sqlite3* database, const std::string& name, Failure& failure,
              std::function<std::unique_ptr<VirtualTable>()> make) {
    sqlite3_create_module_v2(database, name.c_str(), &kModule, new Module{failure, std::move(make)},
                             [](void* module) { delete static_cast<Module*>(module); });
}

void giveText(sqlite3_context* result, std::string_view text) {
    if (!text.empty()) sqlite3_result_text64(result, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

std::string_view textOf(sqlite3_value* value) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

std::int64_t wholeOf(sqlite3_value* value) {
    sqlite3_value_numeric_type(value);
    return sqlite3_value_int64(value);
}

void Bounds::narrow(const Constraint& constraint) {
    const int type = sqlite3_value_numeric_type(constraint.value);
    if (type == SQLITE_NULL) last = first;
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) return;
    const std::int64_t whole = std::clamp<std::int64_t>(sqlite3_value_int64(constraint.value), -kFar, kFar);
    const int slack = type == SQLITE_FLOAT ? 1 : 0;
    if (constraint.op != SQLITE_INDEX_CONSTRAINT_LT && constraint.op != SQLITE_INDEX_CONSTRAINT_LE)
        first = std::max(first, whole - slack);
    if (constraint.op != SQLITE_INDEX_CONSTRAINT_GT && constraint.op != SQLITE_INDEX_CONSTRAINT_GE)
        last = std::min(last, whole + slack + 1);
}

}  // namespace ridgeline::sql
