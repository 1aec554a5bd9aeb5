#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline {

/// What a `ridgeline:` link says. Anyone may send one, so it can hold nothing but captures to open, and where
/// to look in them.
struct Link {
    std::filesystem::path path;
    std::string file;  ///< the name of one of the run's files, where `path` holds several runs
    std::string view;
    /// The rest, such as {"step", "3"}, in its order.
    std::vector<std::pair<std::string, std::string>> fields;

    bool operator==(const Link&) const = default;
};

std::string linkText(const Link& link);

bool isLink(std::string_view text);

/// Throws UsageError.
Link parseLink(std::string_view text);

}  // namespace ridgeline
