#include "model/base/Memory.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

#include "model/base/MemoryLimit.h"

namespace ridgeline {
namespace {

/// The number after `key` at the start of a line or, without a key, the file's first.
std::optional<std::uint64_t> numberInFile(const std::filesystem::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::uint64_t number = 0;
        if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number) return number;
    }
    return std::nullopt;
}

struct GroupFiles {
    const char* mount;
    const char* limit;
    const char* usage;
    const char* activeCache;
    const char* inactiveCache;
};
constexpr GroupFiles kGroupsV2{"sys/fs/cgroup", "memory.max", "memory.current", "active_file ",
                               "inactive_file "};
constexpr GroupFiles kGroupsV1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                               "total_active_file ", "total_inactive_file "};

std::optional<std::uint64_t> roomInGroup(const std::filesystem::path& folder, const GroupFiles& files) {
    const std::optional<std::uint64_t> limit = numberInFile(folder / files.limit);
    if (!limit) return std::nullopt;
    // Cached files count as used, but give way.
    const std::uint64_t cache = numberInFile(folder / "memory.stat", files.activeCache).value_or(0) +
                                numberInFile(folder / "memory.stat", files.inactiveCache).value_or(0);
    const std::uint64_t usage = numberInFile(folder / files.usage).value_or(0);
    return *limit - std::min(*limit, usage - std::min(usage, cache));
}

/// What `ulimit -v` or `-d` leaves. An unlimited one has no number.
std::optional<std::uint64_t> roomUnderLimit(const std::filesystem::path& root, std::string_view limitKey,
                                            std::string_view usageKey) {
    const std::optional<std::uint64_t> limit = numberInFile(root / "proc/self/limits", limitKey);
    if (!limit) return std::nullopt;
    return *limit - std::min(*limit, 1024 * numberInFile(root / "proc/self/status", usageKey).value_or(0));
}

}  // namespace

std::optional<std::uint64_t> availableMemory(const std::filesystem::path& root) {
    std::optional<std::uint64_t> least = numberInFile(root / "proc/meminfo", "MemAvailable:");
    if (least) {
        *least *= 1024;
    } else if (root == "/") {
        // Without /proc, as on macOS, which compresses and swaps what others hold.
        const auto whole = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
        least = whole - std::min(whole, memoryInUse());
    }
    for (const auto& [limit, usage] :
         {std::pair("Max address space", "VmSize:"), {"Max data size", "VmData:"}}) {
        if (const auto room = roomUnderLimit(root, limit, usage))
            least = std::min(*room, least.value_or(*room));
    }
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool isV2 = line.starts_with("0::");
        const std::size_t slash = line.find('/');
        if (slash == std::string::npos || (!isV2 && line.find(":memory:") == std::string::npos)) continue;
        const GroupFiles& files = isV2 ? kGroupsV2 : kGroupsV1;
        for (std::filesystem::path group = line.substr(slash + 1);; group = group.parent_path()) {
            if (const auto room = roomInGroup(root / files.mount / group, files))
                least = std::min(*room, least.value_or(*room));
            if (!group.has_relative_path()) break;
        }
    }
    return least;
}

}  // namespace ridgeline
