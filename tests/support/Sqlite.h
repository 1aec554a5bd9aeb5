#pragma once

#include <filesystem>
#include <string>

namespace ridgeline::test {

/// Runs the statements on a new or an existing database, and returns its path.
std::filesystem::path writeDatabase(const std::filesystem::path& path, const std::string& statements);

}  // namespace ridgeline::test
