#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/hlo/Module.h"

namespace ridgeline::hlo {

enum class BufferRole : std::uint8_t { Argument, Output, ThreadLocal, Constant, Temporary };

/// "thread_local".
std::string_view bufferRoleName(BufferRole role);

/// "HBM", "VMEM", "host", or else "space 6".
std::string memorySpaceName(std::int64_t space);

/// Bytes that hold one value for a stretch of a program's run.
struct Buffer {
    const Instruction* definer = nullptr;  ///< null if the program does not say
    std::string member;                    ///< "{1}" for a part of a tuple
    std::string shape;
    BufferRole role = BufferRole::Temporary;
    double bytes = 0;
    std::optional<double> unpaddedBytes;
    std::size_t first = 0;  ///< the places in the program's order at which it is alive, both included
    std::size_t last = 0;
};

/// What a program holds in one memory space while it runs, by the compiler's plan.
struct MemoryPlan {
    std::vector<std::string_view> places;  ///< the instruction at each place in the program's order
    std::vector<double> bytes;             ///< at each place
    std::size_t peak = 0;                  ///< the first place with the most
    std::vector<Buffer> atPeak;            ///< no two share an address
    double temporaryPool = 0;              ///< what is set aside for temporaries, gaps included
    bool isFromHeapTrace = false;          ///< or else from the lifetimes that the schedule implies
};

/// In order. Empty if the program comes without its buffer assignment.
std::vector<std::int64_t> memorySpacesOf(const Module& module);

MemoryPlan memoryPlanOf(const Module& module, std::int64_t space);

}  // namespace ridgeline::hlo
