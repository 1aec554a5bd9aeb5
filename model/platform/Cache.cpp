#include "model/platform/Cache.h"

#include <fmt/ranges.h>
#include <highwayhash/c_bindings.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Parallel.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it
    return value != nullptr ? value : "";
}

std::uint64_t hashOfBytes(std::string_view bytes) {
    constexpr std::array<std::uint64_t, 4> kKey{1, 2, 3, 4};
    return HighwayHash64(kKey.data(), bytes.data(), bytes.size());
}

}  // namespace

fs::path cacheFolder(std::string_view part) {
    const fs::path given = environmentValue("XDG_CACHE_HOME");
    return (given.is_absolute() ? given : fs::path(environmentValue("HOME")) / ".cache") / "ridgeline" / part;
}

fs::path madeCacheFolder(std::string_view part) {
    const fs::path folder = cacheFolder(part);
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) fs::permissions(folder, fs::perms::owner_all, error);
    if (error) throw FileError(folder, error.message());
    return folder;
}

std::uint64_t cacheLimit() {
    const std::string stated = environmentValue("RIDGELINE_CACHE_GB");
    const double gigabytes = stated.empty() ? 20 : parseReal(stated).value_or(-1);
    // Whoever writes "off" must not find their captures kept.
    if (gigabytes < 0)
        throw UsageError("RIDGELINE_CACHE_GB must be a number of gigabytes, such as 0, 0.5 or 20");
    return static_cast<std::uint64_t>(1e9 * std::min(gigabytes, 1e9));
}

/// A file's time of change is that of its last use.
void makeRoom(const fs::path& folder, const std::set<fs::path>& wanted, std::uint64_t room) {
    std::vector<std::tuple<std::time_t, fs::path, std::uint64_t>> others;
    std::uint64_t size = 0;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored)) {
        struct stat facts{};
        if (wanted.contains(entry.path()) || ::lstat(entry.path().c_str(), &facts) != 0 ||
            !S_ISREG(facts.st_mode))
            continue;
        others.emplace_back(facts.st_ctime, entry.path(), facts.st_size);
        size += facts.st_size;
    }
    std::ranges::sort(others);
    for (const auto& [used, path, bytes] : others) {
        if (size > room && fs::remove(path, ignored)) size -= bytes;
    }
}

std::uint64_t hashOfContents(std::span<const File> files, const Task& task) {
    constexpr std::size_t kBlock = 1 << 18;  // it stays in the core's cache
    std::string all;
    PerThread<std::string> buffers;
    for (const File& file : files) {
        std::vector<std::uint64_t> hashes((file.size() + kBlock - 1) / kBlock);
        parallelChunks(file.size(), kBlock, [&](std::size_t first, std::size_t last) {
            task.throwIfCancelled();
            const std::span<char> block = std::span(buffers.local(kBlock, '\0')).first(last - first);
            file.read(first, block);
            hashes[first / kBlock] = hashOfBytes({block.data(), block.size()});
        });
        all += fmt::format("{:x};", fmt::join(hashes, ","));
    }
    return hashOfBytes(all);
}

}  // namespace ridgeline
