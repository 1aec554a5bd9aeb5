#include "tests/support/Sqlite.h"

#include <sqlite3.h>

#include <stdexcept>

namespace ridgeline::test {

std::filesystem::path writeDatabase(const std::filesystem::path& path, const std::string& statements) {
    std::filesystem::create_directories(path.parent_path());
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    const std::string all = "PRAGMA page_size = 1024; PRAGMA synchronous = OFF;" + statements;
    const bool failed = sqlite3_exec(database, all.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK;
    const std::string cause = sqlite3_errmsg(database);
    sqlite3_close(database);
    if (failed) throw std::runtime_error(cause);
    return path;
}

}  // namespace ridgeline::test
