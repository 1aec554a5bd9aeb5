#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "model/base/Message.h"
#include "model/platform/File.h"

namespace ridgeline {

class Importer;

/// What a file holds, whoever wrote it, as far as its first bytes tell.
enum class Content : std::uint8_t {
    Binary,
    TraceJson,
    Compressed,
    Archive,
    OtherPacking,
    Empty,
    Zeros,
    OtherJson,
    OtherText,
    ProfilerLog,
    Spreadsheet,
    Report,  ///< which only its profiler reads
    Database,
    Markup,
    LfsPointer,
    Riegeli,
    MangledAsText,
};

/// The start of a file says this much about it.
struct Head {
    Content content = Content::Binary;
    const Importer* format = nullptr;  ///< null if it is no capture
    int variant = 0;                   ///< which of its format's files it is
    bool isSure = false;               ///< no other format's files look like this
    std::optional<std::int64_t> rank;  ///< of its process in a distributed job
    std::optional<std::int64_t> worldSize;
    std::optional<double> seconds;  ///< the time of an early event, on the file's own clock
    bool isExcerpt = false;
    bool holdsWholeJob = false;  ///< its ranks were merged into it

    bool isCapture() const { return format != nullptr; }
};

inline constexpr std::size_t kHeadSize = 1 << 18;

/// The first kHeadSize bytes of a file, for the formats to tell whether it is theirs.
struct Sample {
    Sample(std::filesystem::path name, std::string_view start);

    /// The first line of a text that has several cells and that `isHeader` accepts; empty if there is none.
    std::string_view findHeader(const std::function<bool(std::string_view)>& isHeader) const;

    /// By its name alone, so the format must check.
    bool hasTable(std::string_view name) const;

    std::filesystem::path path;
    std::string_view bytes;
    std::string text;  ///< in UTF-8; empty unless it is text
    Content content = Content::Binary;
};

/// Why a file with this content cannot be opened as a capture, and what to do about it.
Message explainRefusal(Content content);

}  // namespace ridgeline
