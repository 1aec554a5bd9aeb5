#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

namespace ridgeline {

/// On a TPU an op's name is its whole HLO text, which for a loop over a large model has a megabyte or two.
inline constexpr std::size_t kLongestName = 8 << 20;

/// Keeps one copy of each text, as valid UTF-8. Views stay good for the pool's life, across moves too.
class StringPool {
public:
    StringPool() = default;
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque allocates
    StringPool(StringPool&&) = default;
    StringPool& operator=(StringPool&&) = default;

    std::string_view intern(std::string_view text);

    /// For a text that is unlikely to come again: it gets a copy of its own, without a search.
    std::string_view keep(std::string_view text);

    /// How many distinct texts had bytes that were not UTF-8.
    std::size_t repairs() const { return repaired_.size(); }
    /// For a pool whose texts, already repaired, are copied into this one.
    void countRepairsOf(const StringPool& other) {
        for (const std::string_view text : other.repaired_) repaired_.insert(intern(text));
    }
    /// Takes over another pool's texts, whose views stay good.
    void adopt(StringPool other);

private:
    std::string_view store(std::string_view text);

    std::deque<std::string> storage_;  ///< blocks that never grow past their capacity
    absl::flat_hash_set<std::string_view, std::hash<std::string_view>> index_;
    absl::flat_hash_set<std::string_view, std::hash<std::string_view>> repaired_;
};

}  // namespace ridgeline
