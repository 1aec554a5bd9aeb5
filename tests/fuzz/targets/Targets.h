#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ridgeline::fuzz {

/// Feeds bytes to one parser, and what it accepts to the analyses. Only a refusal is caught.
struct Target {
    std::string_view name;
    /// To try more inputs in the same time, one that `samples` runs only some of the analyses on each.
    void (*run)(std::string_view bytes, bool samples);
    bool isProtobuf = false;
};

/// Throws std::out_of_range.
const Target& targetNamed(std::string_view name);

}  // namespace ridgeline::fuzz
