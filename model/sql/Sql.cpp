#include "model/sql/Sql.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>

#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/metrics/EventList.h"
#include "model/sql/Tables.h"

namespace ridgeline {
namespace sql {
namespace {

std::string tableNameOf(const View& view) {
    return absl::StrReplaceAll(std::string(view.name), {{"-", "_"}});
}

/// Columns' keys are views, and outlive their table in the window.
std::string_view lastingKey(std::string key) {
    static std::mutex mutex;
    static std::set<std::string> keys;
    const std::scoped_lock lock(mutex);
    return *keys.insert(std::move(key)).first;
}

std::optional<Unit> unitOfKey(std::string_view key) {
    if (key == "start_ps" || key == "end_ps") return Unit::Instant;
    for (const auto& [ending, unit] :
         {std::pair("_ps", Unit::Time), {"_pct", Unit::Percent}, {"_bytes", Unit::Bytes}}) {
        if (key.ends_with(ending)) return unit;
    }
    return std::nullopt;
}

int authorize(void* /*own*/, int action, const char* first, const char* second, const char* /*database*/,
              const char* /*trigger*/) {
    const bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
                       (action == SQLITE_FUNCTION && !isWordIn(second, "load_extension fts3_tokenizer")) ||
                       (action == SQLITE_PRAGMA && sqlite3_stricmp(first, "table_info") == 0);
    // Declaring a virtual table asks for this, and writes nothing.
    const bool declares = action == SQLITE_UPDATE && isWordIn(first, "sqlite_master sqlite_schema");
    return reads || declares ? SQLITE_OK : SQLITE_DENY;
}

/// One statement on a database of its own, which holds nothing.
class Statement {
public:
    explicit Statement(const Query& query)
        : query_{query.trace, query.selection, {}, query.task, query.assumptions},
          limit_(query.options.timeLimitSeconds) {
        sqlite3* database = nullptr;
        const int status =
            sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
        database_.reset(database);
        if (status != SQLITE_OK) throw std::bad_alloc();
        restrict();
        addTables();
        addFunctions(database, query_, failure_);
        prepare(query.options.statement);
    }

    std::vector<Column> columns() const {
        std::vector<Column> all;
        for (int at = 0; at < sqlite3_column_count(statement_.get()); ++at) {
            const std::string name = toValidUtf8(sqlite3_column_name(statement_.get(), at));
            std::string key = name;
            for (int number = 2; std::ranges::count(all, key, &Column::key) > 0; ++number)
                key = fmt::format("{}_{}", name, number);
            const char* type = sqlite3_column_decltype(statement_.get(), at);
            const bool isNumber = type != nullptr && *type != '\0';
            all.push_back({lastingKey(key), lastingKey(toPrintable(key)),
                           unitOfKey(name).value_or(isNumber ? Unit::Exact : Unit::Text)});
        }
        return all;
    }

    std::optional<Row> next() {
        const int status = sqlite3_step(statement_.get());
        if (status == SQLITE_DONE) return std::nullopt;
        if (status != SQLITE_ROW) fail({});
        Row row;
        for (int at = 0; at < sqlite3_column_count(statement_.get()); ++at) row.add(cellAt(at));
        return row;
    }

    std::vector<Note> notes;  ///< of the views that it reads

private:
    void restrict() {
        constexpr int kStepsBetweenLooks = 5000;
        sqlite3* database = database_.get();
        sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
        // A single call of a function cannot be stopped, and some take quadratic time.
        sqlite3_limit(database, SQLITE_LIMIT_LENGTH, limit_ ? 256 << 10 : 16 << 20);
        // Or a misspelt "column" would be taken for text.
        sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
        sqlite3_set_authorizer(database, authorize, nullptr);
        const auto look = [](void* own) {
            auto& statement = *static_cast<Statement*>(own);
            return statement.failure_.guard([&] { statement.requireTimeAndMemory(); });
        };
        sqlite3_progress_handler(database, kStepsBetweenLooks, look, this);
    }

    void requireTimeAndMemory() const {
        query_.task.throwIfCancelled();
        claimMemory(1 << 20);  // SQLite allocates past operator new
        if (limit_ &&
            std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count() > *limit_)
            throw UsageError(
                msg("the statement took over {0} s. Narrow it by id, lane, time, name or op", *limit_));
    }

    void addTables() {
        addTable(database_.get(), "events", failure_, [this] { return makeEventsTable(query_); });
        addTable(database_.get(), "edges", failure_, [this] { return makeEdgesTable(query_); });
        for (const View& view : allViews()) {
            if (view.name == "events") continue;
            addTable(database_.get(), tableNameOf(view), failure_, [this, &view] {
                Query own = query_;
                if (!view.groupings.empty()) own.options.groupBy = view.groupings.front();
                Table table = view.compute(own);
                std::ranges::copy(table.notes, std::back_inserter(notes));
                return makeViewTable(std::move(table));
            });
        }
    }

    void prepare(const std::string& text) {
        if (contains(text, {"\0", 1})) throw UsageError(lit("the statement has a NUL character"));
        for (const char* rest = text.c_str(); *rest != '\0';) {
            const char* const start = rest;
            sqlite3_stmt* made = nullptr;
            const int status = sqlite3_prepare_v2(database_.get(), start, -1, &made, &rest);
            Prepared prepared(made, sqlite3_finalize);
            if (statement_ && (prepared || status != SQLITE_OK))
                throw UsageError(lit("give one statement at a time"));
            if (const int offset = sqlite3_error_offset(database_.get()); status != SQLITE_OK)
                fail(offset < 0 ? std::nullopt
                                : std::optional(std::string_view(text.c_str(), start + offset)));
            if (prepared && sqlite3_stmt_readonly(made) == 0) throw UsageError(kOnlyReads);
            if (sqlite3_bind_parameter_count(made) > 0)
                throw UsageError(lit("write the values into the statement: it takes no parameters"));
            if (prepared) statement_ = std::move(prepared);
        }
        if (!statement_) throw UsageError(lit("give a statement, such as SELECT name, self_ps FROM ops"));
    }

    /// `before` is the statement up to the fault.
    [[noreturn]] void fail(std::optional<std::string_view> before) const {
        failure_.rethrow();
        const int code = sqlite3_errcode(database_.get());
        if (code == SQLITE_NOMEM) throw std::bad_alloc();
        if (code == SQLITE_AUTH) throw UsageError(kOnlyReads);
        const std::string cause = toValidUtf8(sqlite3_errmsg(database_.get()));
        if (!before) throw UsageError(cause);
        throw UsageError(msg("{0}, at line {1}, column {2}", cause, std::ranges::count(*before, '\n') + 1,
                             displayWidth(toValidUtf8(afterLast(*before, '\n'))) + 1));
    }

    Cell cellAt(int at) const {
        sqlite3_value* value = sqlite3_column_value(statement_.get(), at);
        switch (sqlite3_value_type(value)) {
            case SQLITE_INTEGER: return std::int64_t{sqlite3_value_int64(value)};
            case SQLITE_FLOAT: return sqlite3_value_double(value);
            case SQLITE_TEXT: return toValidUtf8(textOf(value));
            case SQLITE_BLOB: return absl::BytesToHexString(std::string(textOf(value)));
            default: return {};
        }
    }

    using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;
    static constexpr const char* kOnlyReads =
        lit("only SELECT is allowed: nothing can be written, attached or loaded");

    Query query_;
    std::optional<double> limit_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    Failure failure_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
    Prepared statement_{nullptr, sqlite3_finalize};
};

Table answerTable(const Query& query) {
    constexpr std::size_t kSampledRows = 32;
    query.windows();  // refuses a selection that the capture lacks, whatever the statement reads
    const auto statement = std::make_shared<Statement>(query);
    Table table{.columns = statement->columns(), .notes = statement->notes, .showsEmptyColumns = true};
    const auto idColumn = static_cast<std::size_t>(std::ranges::find(table.columns, "id", &Column::key) -
                                                   table.columns.begin());
    table.nextRow = [statement, idColumn, ids = &query.derived<EventIds>()] {
        std::optional<Row> row = statement->next();
        const auto* id =
            row && idColumn < row->cells.size() ? std::get_if<std::int64_t>(&row->cells[idColumn]) : nullptr;
        if (const std::optional<EventRef> event = id != nullptr ? ids->find(*id) : std::nullopt)
            row->subject = subjectOf(*event);
        return row;
    };
    table.fetchRows(kSampledRows);
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
        const auto first =
            std::ranges::find_if(table.rows, [at](const Row& row) { return isKnown(row.cells[at]); });
        Unit& unit = table.columns[at].unit;
        if (first != table.rows.end() && isText(first->cells[at]) != (unit == Unit::Text))
            unit = unit == Unit::Text ? Unit::Exact : Unit::Text;
    }
    return table;
}

}  // namespace
}  // namespace sql

const View& sqlView() {
    static constexpr View kView{"sql",
                                lit("SQL"),
                                lit("Ask in SQL, of single events, their launches and every view"),
                                sql::answerTable,
                                {},
                                {},
                                {},
                                {.needsNoOps = true}};
    return kView;
}

Table sqlSchema(const Query& query) {
    Table table{.view = "sql",
                .columns = {{"table", lit("Table")},
                            {"columns", lit("Columns"), Unit::Text, {}, Column::Shown::Always, true}}};
    std::vector<std::string> names{"events", "edges"};
    for (const View& view : allViews()) {
        if (view.name != "events") names.push_back(sql::tableNameOf(view));
    }
    for (const std::string& name : names) {
        Query own = query;
        own.options.statement = "SELECT * FROM " + name;
        try {
            const std::vector<Column> columns = sql::Statement(own).columns();
            table.rows.push_back({cellsOf(
                name, fmt::format("{}", fmt::join(std::views::transform(columns, &Column::key), ", ")))});
        } catch (const UsageError&) {
            if (table.rows.empty()) throw;  // or else only this view has nothing for the selection
        }
    }
    return table;
}

}  // namespace ridgeline
