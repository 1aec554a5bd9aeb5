#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace ridgeline {

/// What a run may take: the memory that is free, or the megabytes in RIDGELINE_MEMORY_MB. Throws UsageError.
std::uint64_t memoryForRun();

/// The bytes that this process has really taken, mapped files aside.
std::uint64_t memoryInUse();

/// Gives the heap's free pages back to the system.
void releaseFreedMemory();

/// While one lives, this thread and its helpers get std::bad_alloc for memory past the limit. Linux would
/// grant it, and then kill the process. No estimate can stand in for this: a name or a shape may be of any
/// size.
class MemoryGuard {
public:
    explicit MemoryGuard(bool guards = true);
    MemoryGuard(const MemoryGuard&) = delete;
    MemoryGuard& operator=(const MemoryGuard&) = delete;
    ~MemoryGuard();

    static bool isOn();

private:
    bool wasOn_;
};

/// For allocators, before they take `size` bytes. Throws std::bad_alloc.
void claimMemory(std::size_t size);

/// What to tell the user of a std::bad_alloc.
std::string explainMemoryShortage();

/// First thing in a program: suits the heap to `ulimit -v`, and explains a shortage that nothing could catch.
void prepareForMemoryShortage(const char* programName);

}  // namespace ridgeline
