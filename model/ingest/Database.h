#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <memory>

#include "model/base/Note.h"
#include "model/base/Task.h"
#include "model/platform/File.h"
#include "model/store/Argument.h"

struct sqlite3;
struct sqlite3_stmt;

namespace ridgeline {

/// A profiler's SQLite file, for one thread. SQLite sees only the File's bytes, so it can neither write nor
/// leave a journal. Only plain tables are read: a view could compute anything.
class Database {
public:
    /// Columns count as they were asked for. NULL is 0, or empty.
    class Row {
    public:
        std::int64_t id() const;
        bool has(int column) const;
        std::int64_t operator[](int column) const;
        double real(int column) const;
        /// Of a text or a blob.
        std::string_view text(int column) const;

        sqlite3_stmt* statement;
    };

    using Strings = absl::flat_hash_map<std::int64_t, std::string>;

    /// Throws FileError if it has no list of tables.
    explicit Database(const File& file, Task task = {});

    const std::vector<std::string>& tables() const { return tables_; }

    /// `columns` has spaces between them, and bars between a column's other names. Producers add and drop
    /// both, so a missing column is NULL and a missing table has no rows. Damage costs the rows within it.
    void forEachRow(std::string_view table, std::string_view columns,
                    const std::function<void(const Row&)>& visit);
    /// From a key's column and a text's.
    Strings strings(std::string_view table, std::string_view columns);
    /// The highest row id, which takes no scan.
    std::uint64_t rowsAtMost(std::string_view table) const;
    /// Less its NULLs and blobs.
    std::vector<Argument> rowAt(std::string_view table, std::int64_t id) const;

    /// Adds a note if rows were lost so far, and returns whether they were.
    bool noteDamage(std::vector<Note>& notes) const;

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    Statement prepare(const std::string& sql) const;

    const File& file_;
    Task task_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::vector<std::string> tables_;
    std::vector<std::string> damaged_;
};

/// Empty if there is none.
inline std::string_view stringOf(const Database::Strings& strings, std::int64_t id) {
    const auto found = strings.find(id);
    return found == strings.end() ? std::string_view() : found->second;
}

/// Warns if rows may still lie in a log beside the file, which is not read.
void noteUnfinishedDatabase(const File& file, std::vector<Note>& notes);

}  // namespace ridgeline
