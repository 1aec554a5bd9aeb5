#pragma once

#include <cstdint>
#include <string>

namespace ridgeline {

/// What a row stands for, so that a click on it can lead somewhere.
struct Subject {
    enum class Type : std::uint8_t {
        None,
        Op,
        Lane,
        Scope,
        Source,
        Category,
        Module,
        Part,
        Name,
        Step,
        Gap,
        Iteration,
        Family,
        Event,
        Function,  ///< of the host, by its longest call
        Delay,     ///< the time in which other devices waited for this one
        Host
    };

    Type type = Type::None;
    std::uint32_t id =
        0;             ///< of an op, a lane or an event's, or a step's or gap's device; an iteration's number
    std::string name;  ///< of anything else

    bool operator==(const Subject&) const = default;
};

}  // namespace ridgeline
