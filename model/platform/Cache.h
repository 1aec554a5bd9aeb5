#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>

#include "model/base/Task.h"
#include "model/platform/File.h"

namespace ridgeline {

/// Where the user's cache has its part of that name, which may not exist yet.
std::filesystem::path cacheFolder(std::string_view part);

/// The same, made if it is missing, so that only this user can enter. Throws FileError.
std::filesystem::path madeCacheFolder(std::string_view part);

/// The most that downloads may take: $RIDGELINE_CACHE_GB, or 20 GB. Throws UsageError.
std::uint64_t cacheLimit();

/// Deletes the files that were changed or used longest ago, until those not `wanted` take at most `room`.
void makeRoom(const std::filesystem::path& folder, const std::set<std::filesystem::path>& wanted,
              std::uint64_t room);

/// A hash of every byte of the files.
std::uint64_t hashOfContents(std::span<const File> files, const Task& task);

}  // namespace ridgeline
