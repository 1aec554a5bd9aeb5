#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ridgeline {

// What the names of profilers' files and folders tell.

std::string withoutCompressionSuffix(const std::filesystem::path& file);

/// Whether the file, compressed or not, has one of `suffixes`, such as ".db .rocpd".
bool hasSuffixIn(const std::filesystem::path& file, std::string_view suffixes);

/// A file's name without its capture and compression suffixes.
std::string captureStem(const std::filesystem::path& file);

/// A name as profilers make it: "op_summary_slice_1_20260511093035", "node1_4037.1682725898079".
struct StampedName {
    explicit StampedName(std::string_view name);

    std::string base;
    std::string stamp;
    std::optional<std::int64_t> slice;
};

/// Of a stamp that begins with a date and a time of day: "20260511093035".
std::optional<double> secondsOfDate(std::string_view stamp);

/// "20260511093035" for the folder that XProf names 2026_05_11_09_30_35; empty for any other.
std::string stampOfSessionFolder(const std::filesystem::path& folder);

/// JSON or CSV, which may or may not be a capture.
bool isNamedAsText(const std::filesystem::path& file);
bool isNamedAsTrace(const std::filesystem::path& file);
bool isNamedAsArchive(const std::filesystem::path& file);

/// "op_summary" for op_summary_0_1_20250101120000.csv.
std::string familyOf(const std::filesystem::path& file);

/// The name but for its numbers and suffixes.
std::string lettersOfName(const std::filesystem::path& path);

/// Whether the file is the rest of `other`: msprof cuts large outputs into slices.
bool isSliceWith(const std::filesystem::path& file, const std::filesystem::path& other);

/// The name but for its numbers, with its suffix.
std::string patternOf(const std::filesystem::path& file);

/// "rank3", "node_0", or "trace_rank3" with that rank in it; not "lora_rank8".
bool isWorkersFolder(const std::filesystem::path& folder, std::optional<std::int64_t> rank);

/// "night-9" and "night-10".
bool areNumberedAlike(std::string one, std::string other);

}  // namespace ridgeline
