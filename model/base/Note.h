#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline {

/// Something a reader must know to trust a result. The text stays apart from its arguments so that it can be
/// translated.
struct Note {
    enum class Level : std::uint8_t { Info, Warning };

    Level level = Level::Info;
    std::string_view code;
    std::string_view pattern;  ///< English, with {0}, {1} for the arguments
    std::vector<std::string> arguments;
    std::string about;  ///< in a comparison, the run that it concerns

    /// `code` and `pattern` must be literals.
    template <typename... Arguments>
    static Note info(std::string_view code, std::string_view pattern, const Arguments&... arguments) {
        return {Level::Info, code, pattern, {fmt::format("{}", arguments)...}};
    }
    template <typename... Arguments>
    static Note warning(std::string_view code, std::string_view pattern, const Arguments&... arguments) {
        return {Level::Warning, code, pattern, {fmt::format("{}", arguments)...}};
    }

    std::string message() const;
    std::string_view levelName() const { return level == Level::Info ? "info" : "warning"; }
    bool operator==(const Note&) const = default;
};

bool hasNote(const std::vector<Note>& notes, std::string_view code);

}  // namespace ridgeline
