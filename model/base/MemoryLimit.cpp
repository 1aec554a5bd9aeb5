#include "model/base/MemoryLimit.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach/mach.h>
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <limits>
#include <new>

#include "model/base/BulkVector.h"
#include "model/base/Error.h"
#include "model/base/Memory.h"
#include "model/base/Text.h"

// A sanitizer has its own allocator, and its own memory would count.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define RIDGELINE_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define RIDGELINE_SANITIZED
#endif
#endif

namespace ridgeline {
namespace {

constexpr std::uint64_t kMegabyte = 1 << 20;
constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max() / 2;

thread_local bool isGuarded = false;
thread_local std::size_t claimedSinceLook = 0;

/// 0 if it is not a number above that.
std::optional<std::uint64_t> statedLimit() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables once threads run
    const char* stated = std::getenv("RIDGELINE_MEMORY_MB");
    if (stated == nullptr || *stated == '\0') return std::nullopt;
    return kMegabyte * std::clamp<std::int64_t>(parseInteger(stated).value_or(0), 0, std::int64_t{1} << 40);
}

std::uint64_t memoryAtFirstGuard() {
    static const std::uint64_t kUsed = memoryInUse();
    return kUsed;
}

std::uint64_t roomLeft(std::uint64_t used) {
    constexpr std::uint64_t kBuffers = 16 * kMegabyte;  // which the smallest run needs too
    constexpr std::uint64_t kReserve = 8 * kMegabyte;   // for saying so
    const std::optional<std::uint64_t> stated = statedLimit();
    const std::uint64_t room =
        stated ? *stated + kBuffers + memoryAtFirstGuard() : availableMemory().value_or(kUnlimited);
    return room - std::min(room, stated ? used : kReserve);
}

[[gnu::noinline]] void requireRoomFor(std::size_t size) {
    // Asking the system takes a while, so its answer serves until half of that room is taken.
    static std::atomic<std::uint64_t> surelyFits = 0;
    if (std::uncaught_exceptions() > 0 || (!statedLimit() && memoryInUse() + size <= surelyFits)) return;
    const MemoryGuard lifted(false);
    if (size > roomLeft(memoryInUse())) releaseFreedMemory();
    const std::uint64_t used = memoryInUse();
    const std::uint64_t room = roomLeft(used);
    if (size > room) throw std::bad_alloc();
    surelyFits = used + (room / 2);
}

}  // namespace

void releaseFreedMemory() {
#ifdef __APPLE__
    ::malloc_zone_pressure_relief(nullptr, 0);
#else
    ::malloc_trim(0);
#endif
}

std::uint64_t memoryForRun() {
    const std::optional<std::uint64_t> stated = statedLimit();
    if (stated == 0) throw UsageError("RIDGELINE_MEMORY_MB must be a whole number of megabytes, above 0");
    return stated ? *stated : availableMemory().value_or(kUnlimited);
}

// This runs within operator new, and so allocates nothing.
std::uint64_t memoryInUse() {
#ifdef __APPLE__
    task_vm_info_data_t usage{};
    mach_msg_type_number_t size = TASK_VM_INFO_COUNT;
    ::task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&usage), &size);
    return usage.phys_footprint;
#else
    static const int kStatus = ::open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    std::array<char, 128> text{};
    const char* const end =
        text.data() + std::max<ssize_t>(0, ::pread(kStatus, text.data(), text.size() - 1, 0));
    std::array<std::uint64_t, 3> pages{};  // mapped, resident, and resident from files
    const char* at = text.data();
    for (std::uint64_t& count : pages) at = std::min(end, std::from_chars(at, end, count).ptr + 1);
    return (pages[1] - pages[2]) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
#endif
}

MemoryGuard::MemoryGuard([[maybe_unused]] bool guards) : wasOn_(isGuarded) {
#ifndef RIDGELINE_SANITIZED
    memoryAtFirstGuard();
    isGuarded = guards && statedLimit() != 0;
#endif
}

MemoryGuard::~MemoryGuard() {
    isGuarded = wasOn_;
}

bool MemoryGuard::isOn() {
    return isGuarded;
}

void claimMemory(std::size_t size) {
    claimedSinceLook += size;
    if (claimedSinceLook < kMegabyte) [[likely]]
        return;
    claimedSinceLook = 0;
    if (isGuarded) requireRoomFor(size);
}

std::string explainMemoryShortage() {
    const std::optional<std::uint64_t> stated = statedLimit();
    return (stated ? fmt::format("this needs more memory than the {} MB of RIDGELINE_MEMORY_MB",
                                 *stated / kMegabyte)
                   : "this needs more memory than the machine, its control group or ulimit leaves") +
           ". Choose fewer hosts, devices or steps, or allow more";
}

void prepareForMemoryShortage(const char* programName) {
#ifdef M_ARENA_MAX
    // Each further arena would set 64 MiB of the address space aside.
    if (rlimit space{}; ::getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        ::mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): no thread has started
#endif
    static const std::string kMessage = fmt::format("{}: {}\n", programName, explainMemoryShortage());
    static const std::terminate_handler kUsual = std::set_terminate([] {
        try {
            if (std::current_exception()) throw;
        } catch (const std::bad_alloc&) {
            std::fputs(kMessage.c_str(), stderr);
            std::_Exit(1);
        } catch (...) {
            kUsual();
        }
        kUsual();
    });
}

}  // namespace ridgeline

#ifndef RIDGELINE_SANITIZED
// The other forms lead to these.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ridgeline::claimMemory(size);
    void* const block = std::malloc(std::max<std::size_t>(size, 1));
    if (block == nullptr) throw std::bad_alloc();
    // Faulting small pages in costs as much as filling them.
    if (size >= 4 * ridgeline::kMegabyte) ridgeline::preferHugePages(block, size);
    return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}
#endif
