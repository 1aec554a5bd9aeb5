#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/Task.h"
#include "model/hlo/Module.h"
#include "model/store/Argument.h"
#include "model/store/Ids.h"

namespace ridgeline {

struct Excerpt;
struct Lane;
struct Trace;

/// A block that an allocator gave out or took back, and the allocator's state after that. Amounts are bytes.
struct AllocatorEvent {
    std::string allocator;
    bool isOnHost = false;
    std::optional<std::int64_t> deviceOrdinal;

    bool frees = false;
    std::int64_t address = 0;
    double size = 0;  ///< as rounded up; a free may not say
    std::optional<double> requested;
    std::string owner;
    std::string shape;
    std::string callStack;  ///< as an op's sourceStack

    double allocated = 0;
    double stack = 0;            ///< set aside for running programs, on top of the blocks
    std::optional<double> pool;  ///< what a caching allocator holds, blocks included
    std::optional<double> capacity;
    std::optional<double> fragmentation;  ///< from 0 to 1
    std::optional<double> lifetimePeak;   ///< of `allocated`, since the process began

    double inUse() const { return allocated + stack; }
};

/// What is too large to keep for every event, read from the capture on demand. Safe on any thread; throws
/// FileError if the file has changed.
class Details {
public:
    Details() = default;
    Details(const Details&) = delete;
    Details& operator=(const Details&) = delete;
    virtual ~Details() = default;

    /// All that the file says about an event.
    virtual std::vector<Argument> arguments(const Lane& lane, EventIndex index) const = 0;

    /// For an event whose type is of an allocator. None if it lacks the allocator's figures.
    virtual std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const = 0;

    /// Null if the program cannot be decoded.
    virtual const hlo::Module* program(ProgramId id) const = 0;

    /// A part of one host's file, as an XSpace. None if its format cannot be copied into one.
    virtual std::optional<std::string> excerpt(const Trace& /*trace*/, const Excerpt& /*part*/,
                                               const Task& /*task*/) const {
        return std::nullopt;
    }
};

}  // namespace ridgeline
