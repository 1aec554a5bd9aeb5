#include "model/session/SafeOutput.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Decompress.h"
#include "model/session/Formats.h"
#include "model/session/Runs.h"

namespace ridgeline {
namespace {

/// A trace's events may come after much else.
bool hasLateEvents(const std::filesystem::path& path) {
    constexpr std::size_t kSearched = 64 << 20;
    const std::string text = decompressedHead(File::open(path), kSearched);
    return contains(text, "\"traceEvents\":");
}

}  // namespace

void requireReplaceable(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return;
    const std::filesystem::path target = std::filesystem::canonical(path, ignored);
    const Head head = peek(target);
    const Content content = head.content;
    // One that cannot be read, or only in part, is known by its name.
    if (head.isCapture() || content == Content::Database ||
        (content == Content::Archive && holdsCapture(target)) ||
        (content == Content::OtherPacking && isNamedAsArchive(target)) ||
        (content == Content::OtherJson && hasLateEvents(target)) ||
        ((namingOf(target) == Naming::Unique || isNamedAsTrace(target)) && content != Content::Empty))
        throw FileError(path, lit("this is a capture, and is not replaced; choose another output file"));
    if (isProtectedInput(path))
        throw FileError(path, lit("this file is an input; choose another output file"));
}

void writeWholeFile(const std::filesystem::path& path, std::string_view bytes,
                    const std::function<std::string()>& more) {
    requireReplaceable(path);
    replaceFiles({{path, std::string(bytes), more}});
}

}  // namespace ridgeline
