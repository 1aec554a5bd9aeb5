#include "model/ingest/Database.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <sqlite3.h>

#include <cstring>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

struct OpenDatabase : sqlite3_file {
    const File* file;
};

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): SQLite opens by name alone
thread_local const File* fileToOpen = nullptr;

int readPages(sqlite3_file* handle, void* into, int size, sqlite3_int64 offset) {
    const File& file = *static_cast<OpenDatabase*>(handle)->file;
    const std::uint64_t start = std::min<std::uint64_t>(offset, file.size());
    const std::size_t there = std::min<std::uint64_t>(size, file.size() - start);
    try {
        // Half a page would pass for rows of zeros.
        if (std::cmp_less(there, size)) return SQLITE_IOERR_READ;
        file.read(start, {static_cast<char*>(into), there});
        return SQLITE_OK;
    } catch (const std::exception&) {
        return SQLITE_IOERR_READ;
    }
}

const char* fileSystemName() {
    static const sqlite3_io_methods kMethods{
        .iVersion = 1,
        .xClose = [](sqlite3_file*) { return SQLITE_OK; },
        .xRead = readPages,
        .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
        .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
        .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xFileSize =
            [](sqlite3_file* handle, sqlite3_int64* size) {
                *size = static_cast<sqlite3_int64>(static_cast<OpenDatabase*>(handle)->file->size());
                return SQLITE_OK;
            },
        .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = SQLITE_OK; },
        .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
        .xSectorSize = [](sqlite3_file*) { return 0; },
        .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; }};
    static const char* const kName = [] {
        static sqlite3_vfs system = *sqlite3_vfs_find(nullptr);
        system.zName = "ridgeline";
        system.szOsFile = sizeof(OpenDatabase);
        system.xOpen = [](sqlite3_vfs*, const char*, sqlite3_file* handle, int flags, int* given) {
            handle->pMethods = (flags & SQLITE_OPEN_MAIN_DB) != 0 ? &kMethods : nullptr;
            static_cast<OpenDatabase*>(handle)->file = fileToOpen;
            if (given != nullptr) *given = SQLITE_OPEN_READONLY;
            return handle->pMethods != nullptr ? SQLITE_OK : SQLITE_CANTOPEN;
        };
        system.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_IOERR_DELETE; };
        system.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = SQLITE_OK; };
        system.xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* into) {
            sqlite3_snprintf(size, into, "%s", name);
            return SQLITE_OK;
        };
        sqlite3_vfs_register(&system, 0);
        return system.zName;
    }();
    return kName;
}

std::string quotedName(std::string_view name) {
    return '"' + absl::StrReplaceAll(std::string(name), {{"\"", "\"\""}}) + '"';
}

std::string selectionOf(sqlite3_stmt* all, std::string_view columns) {
    std::string list = "rowid";
    for (const std::string_view names : split(columns, ' ')) {
        std::string found = "NULL";
        for (const std::string_view name : split(names, '|')) {
            for (int column = 0; column < sqlite3_column_count(all); ++column) {
                if (absl::EqualsIgnoreCase(sqlite3_column_name(all, column), std::string(name)))
                    found = quotedName(name);
            }
        }
        list += ", " + found;
    }
    return list;
}

}  // namespace

std::int64_t Database::Row::id() const {
    return sqlite3_column_int64(statement, 0);
}

bool Database::Row::has(int column) const {
    return sqlite3_column_type(statement, column + 1) != SQLITE_NULL;
}

std::int64_t Database::Row::operator[](int column) const {
    return sqlite3_value_int64(sqlite3_column_value(statement, column + 1));
}

double Database::Row::real(int column) const {
    return sqlite3_column_double(statement, column + 1);
}

std::string_view Database::Row::text(int column) const {
    const void* bytes = sqlite3_column_blob(statement, column + 1);
    return {static_cast<const char*>(bytes),
            static_cast<std::size_t>(sqlite3_column_bytes(statement, column + 1))};
}

Database::Database(const File& file, Task task)
    : file_(file), task_(std::move(task)), connection_(nullptr, sqlite3_close) {
    constexpr int kLongestValue = 16 << 20;
    sqlite3* connection = nullptr;
    fileToOpen = &file;
    const int status =
        sqlite3_open_v2("capture", &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, fileSystemName());
    connection_.reset(connection);
    if (connection == nullptr) throw std::bad_alloc();
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    // With this, SQLite reads a file that is shorter than its header says.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    sqlite3_drop_modules(connection, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, kLongestValue);
    sqlite3_exec(connection, "PRAGMA cell_size_check = ON", nullptr, nullptr, nullptr);
    const Statement list = prepare("SELECT 0, name FROM sqlite_master WHERE type = 'table'");
    int step = SQLITE_CORRUPT;
    while (status == SQLITE_OK && list && (step = sqlite3_step(list.get())) == SQLITE_ROW)
        tables_.emplace_back(Row{list.get()}.text(0));
    if (step != SQLITE_DONE) damaged_.emplace_back("sqlite_master");
    if (step != SQLITE_DONE && tables_.empty())
        throw FileError(file.path(),
                        lit("the database's list of tables is damaged or cut off. Copy or export it again"));
}

Database::Statement Database::prepare(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
}

void Database::forEachRow(std::string_view table, std::string_view columns,
                          const std::function<void(const Row&)>& visit) {
    if (std::ranges::count(tables_, table) == 0) return;
    const std::string from = " FROM " + quotedName(table);
    const Statement all = prepare("SELECT *" + from);
    const std::string select = "SELECT " + selectionOf(all.get(), columns) + from;
    std::optional<std::int64_t> last;
    const auto scan = [&](const std::string& order, bool isBackwards) {
        const Statement rows = prepare(select + order);
        int step = SQLITE_CORRUPT;
        std::optional<std::int64_t> before;
        for (std::size_t count = 0; rows && (step = sqlite3_step(rows.get())) == SQLITE_ROW; ++count) {
            task_.poll(count);
            const Row row{rows.get()};
            // Damaged pages can lead in a circle.
            if (before && (isBackwards ? row.id() >= before : row.id() <= before)) return false;
            if (isBackwards && row.id() <= last) break;
            before = row.id();
            visit(row);
            if (!isBackwards) last = before;
        }
        return step == SQLITE_DONE;
    };
    if (scan(" ORDER BY rowid", false)) return;
    file_.requireUnchanged();
    if (std::ranges::count(damaged_, table) == 0) damaged_.emplace_back(table);
    scan(" ORDER BY rowid DESC", true);
}

Database::Strings Database::strings(std::string_view table, std::string_view columns) {
    Strings all;
    forEachRow(table, columns, [&](const Row& row) { all[row[0]] = row.text(1); });
    return all;
}

std::vector<Argument> Database::rowAt(std::string_view table, std::int64_t id) const {
    const Statement statement =
        prepare(fmt::format("SELECT 0, * FROM {} WHERE rowid = {}", quotedName(table), id));
    std::vector<Argument> values;
    if (!statement || sqlite3_step(statement.get()) != SQLITE_ROW) return values;
    for (int column = 1; column < sqlite3_column_count(statement.get()); ++column) {
        if (const int type = sqlite3_column_type(statement.get(), column);
            type != SQLITE_NULL && type != SQLITE_BLOB)
            values.push_back({toValidUtf8(sqlite3_column_name(statement.get(), column)),
                              parseValue(toValidUtf8(Row{statement.get()}.text(column - 1)))});
    }
    return values;
}

std::uint64_t Database::rowsAtMost(std::string_view table) const {
    const Statement statement = prepare("SELECT max(rowid) FROM " + quotedName(table));
    return statement && sqlite3_step(statement.get()) == SQLITE_ROW
               ? std::max<std::int64_t>(0, Row{statement.get()}.id())
               : 0;
}

bool Database::noteDamage(std::vector<Note>& notes) const {
    if (!damaged_.empty())
        notes.push_back(
            Note("damaged", msg("{0} is damaged or cut off, and rows of these tables are lost: {1}.",
                                file_.path().filename().string(), listBriefly(damaged_))));
    return !damaged_.empty();
}

void noteUnfinishedDatabase(const File& file, std::vector<Note>& notes) {
    for (const char* suffix : {"-wal", "-journal"}) {
        if (stampOf(file.path().string() + suffix).size > 0)
            notes.push_back(Note(
                "truncated", msg("{0} was not closed: some of its rows may be in the file {1} beside it, "
                                 "which is not read. Wait for the profiler, or export it again.",
                                 file.path().filename().string(), file.path().filename().string() + suffix)));
    }
}

}  // namespace ridgeline
