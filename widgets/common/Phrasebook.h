#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline {

/// Translates the model's texts after their arguments were filled in. The model thus speaks only English, and
/// so do its CSV and JSON. Not for several threads.
class Phrasebook {
public:
    /// Both may have places for arguments: {0}, {1}.
    void addPhrase(const std::string& english, const std::string& local);
    /// One of the model's values, such as "backward".
    void addWord(const std::string& english, const std::string& local) { words_[english] = local; }

    // Each of these gives back what it does not know.
    std::string title(std::string_view english) const;
    std::string word(std::string_view english) const;
    std::string filled(std::string_view pattern, std::span<const std::string> arguments) const;
    /// Any phrases in it, by the patterns that made them. A lone word stays, since it may be a name from a
    /// capture.
    std::string text(std::string_view english) const;

private:
    struct Pattern {
        std::string english;
        std::vector<std::string> pieces;  ///< around the arguments
        std::vector<std::size_t> places;  ///< the argument after each piece
        std::size_t length = 0;           ///< of the pieces
    };

    static std::optional<std::vector<std::string>> argumentsIn(std::string_view text, const Pattern& pattern);
    std::optional<std::string> asOnePhrase(std::string_view english) const;
    std::string asSeveralPhrases(std::string_view english) const;

    absl::flat_hash_map<std::string, std::string> phrases_;
    absl::flat_hash_map<std::string, std::string> words_;
    std::vector<Pattern> patterns_;  ///< the longest first
    mutable absl::flat_hash_map<std::string, std::string> seen_;
};

}  // namespace ridgeline
