#include "model/ingest/Content.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "model/base/Text.h"
#include "model/platform/Damage.h"
#include "model/platform/Decompress.h"
#include "model/platform/Encoding.h"

namespace ridgeline {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::pair<std::string_view, Content>, 11> kMagicNumbers{{
    {"\xfd\x37zXZ", Content::OtherPacking},
    {"BZh", Content::OtherPacking},
    {"7z\xbc\xaf\x27\x1c", Content::OtherPacking},
    {"\x04\x22\x4d\x18", Content::OtherPacking},  // LZ4
    {"Rar!\x1a\x07", Content::OtherPacking},
    {"\xd0\xcf\x11\xe0", Content::Spreadsheet},
    {"NVR\0"sv, Content::Report},
    {"SQLite format 3", Content::Database},
    {"NVIDIA Tegra Profiler Report", Content::Report},
    {"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", Content::Riegeli},
    {lit("version https://git-lfs"), Content::LfsPointer},
}};

/// Console output has colours and backspaces, and a name may hold the odd control code.
bool isPlainText(std::string_view head) {
    const auto controls =
        std::ranges::count_if(head, [](unsigned char c) { return c < 0x08 || (c > 0x0d && c < 0x1a); });
    return controls == 0 || (head.front() != '\x0a' && controls * 100 < std::ssize(head));
}

/// Decoding binary data as UTF-8 leaves valid text with U+FFFD wherever a byte did not fit.
bool wasDecodedAsText(std::string_view head) {
    const std::size_t last = head.rfind("\uFFFD");
    return last != std::string_view::npos && head.find("\uFFFD") < 16 && isValidUtf8(head.substr(0, last));
}

/// Read as Latin-1 and saved as UTF-8, each high byte became two. The second of an XSpace or of gzip is one.
bool wasRecodedAsLatin(std::string_view head) {
    constexpr std::size_t kShortest = 256;
    return head.size() > kShortest && contains("\x0a\x1f", head.substr(0, 1)) &&
           contains("\xc2\xc3", head.substr(1, 1)) &&
           isValidUtf8(head.substr(0, head.find_last_of("\x08\x12\x22 ")));
}

Content contentOfText(std::string_view text) {
    const auto has = [text](std::string_view part) { return contains(text, part); };
    const std::string_view start = trimmed(text).substr(0, 1);
    const bool opensJson = start == "{" || start == "[";
    if (has("\"traceEvents\"") ||
        (opensJson ? has("\"ph\"") || has("\"deviceProperties\"") : has("\"ph\":") && has("\"ts\":")))
        return Content::TraceJson;
    if (start.empty()) return Content::Empty;
    if (start == "<") return Content::Markup;
    if (containsAny(text, {"==ERROR==", "==PROF==", "==WARNING=="})) return Content::ProfilerLog;
    return opensJson ? Content::OtherJson : Content::OtherText;
}

/// None for what may be text.
std::optional<Content> binaryContentOf(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, 4096);
    if (bytes.empty()) return Content::Empty;
    if (compressionOf(start) != Compression::None) return Content::Compressed;
    for (const auto& [magic, content] : kMagicNumbers) {
        if (start.starts_with(magic)) return content;
    }
    if (start.starts_with("PK\x03\x04")) {
        const bool isWorkbook = containsAny(bytes, {"[Content_Types].xml", "xl/workbook.xml"}) ||
                                contains(start, "opendocument.spreadsheet");
        return isWorkbook ? Content::Spreadsheet : Content::Archive;
    }
    if (start.size() > 262 && start.substr(257, 5) == "ustar") return Content::Archive;
    if (start.find_first_not_of('\0') == std::string_view::npos) return Content::Zeros;
    if (isUtf16(start)) return std::nullopt;
    if (wasDecodedAsText(start) || wasRecodedAsLatin(start) ||
        (start.starts_with("\r\n") && !isPlainText(start) && hasConvertedLineEnds(bytes)))
        return Content::MangledAsText;
    const bool opensJson =
        trimmed(start).starts_with("{\"") || trimmed(start).starts_with("[{") || start.starts_with("\n{\n");
    return isPlainText(start) || opensJson ? std::nullopt : std::optional(Content::Binary);
}

}  // namespace

Sample::Sample(std::filesystem::path name, std::string_view start) : path(std::move(name)), bytes(start) {
    const std::optional<Content> binary = binaryContentOf(bytes);
    if (!binary) text = asUtf8(bytes);
    content = binary ? *binary : contentOfText(text);
    // PowerShell's > saves whatever it is given as UTF-16.
    if (!binary && isUtf16(bytes) && content != Content::TraceJson && !isPlainText(text))
        content = Content::MangledAsText;
}

bool Sample::hasTable(std::string_view name) const {
    const auto isCreated = [&](const char* quote) {
        return contains(bytes, fmt::format("CREATE TABLE {}{}", quote, name));
    };
    return content == Content::Database &&
           (std::ranges::any_of(std::array{"", "\"", "`"}, isCreated) || contains(text, name));
}

std::string_view Sample::findHeader(const std::function<bool(std::string_view)>& isHeader) const {
    if (content == Content::TraceJson || trimmed(text).starts_with('{')) return {};
    const auto isSeparator = [](char letter) { return contains(",;\t|", {&letter, 1}); };
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        if (!contains(line, "\":") && std::ranges::count_if(line, isSeparator) >= 2 && isHeader(line))
            return line;
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return {};
}

Message explainRefusal(Content content) {
    switch (content) {
        case Content::Empty:
            return lit(
                "the file is empty. A profiler leaves such a file when the job is killed, the disk is full, "
                "or an XSpace passes its 2 GB limit; capture fewer steps");
        case Content::Zeros:
            return lit(
                "the file begins with nothing but zeros. A crash, a full disk or an unfinished download "
                "leaves such a file; copy it again");
        case Content::OtherPacking:
            return lit(
                "xz, bzip2, LZ4, 7z and RAR are not supported. Unpack the file, or use gzip, zstd, zip or "
                "tar");
        case Content::OtherJson:
            return lit(
                "this JSON has no trace events. Ridgeline reads Chrome's trace format, as PyTorch, XProf and "
                "msprof write it, rocprofv3's results, and Ascend's communication.json");
        case Content::OtherText:
            return lit(
                "not a profiler capture: no line of this text is the header of a table that Ridgeline reads. "
                "Those are Nsight Compute's (ncu --csv), rocprofv3's traces, and Ascend's op_summary, "
                "kernel_details, op_statistic and step_trace_time");
        case Content::ProfilerLog:
            return lit("Nsight Compute wrote only its messages here, and no table. Read them for the cause");
        case Content::Spreadsheet:
            return lit("this is a workbook. Save its sheet as CSV, or open the profiler's own file");
        case Content::Database:
            return lit(
                "this database is not of Nsight Systems, rocprofv3 or Ascend's profiler. Of Ascend's, open "
                "ascend_pytorch_profiler_*.db or msprof_*.db");
        case Content::Markup:
            return lit("this is a web page, not a capture. The download probably needed a sign-in");
        case Content::LfsPointer:
            return lit("this is a Git LFS pointer, not the capture. Run `git lfs pull`");
        case Content::Archive:
            return lit("this is an archive among other files. Open it alone, or unpack it");
        case Content::MangledAsText: return kMangledAsText;
        case Content::Compressed: return lit("the file is compressed too many times over");
        default:
            return lit(
                "not a profiler capture. Ridgeline reads the files of XProf, PyTorch's profiler, Nsight, "
                "rocprofv3, Ascend's profiler and Perfetto. Text must be UTF-8, or UTF-16 with a byte-order "
                "mark");
    }
}

}  // namespace ridgeline
