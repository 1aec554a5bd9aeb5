#include "model/platform/SourceFiles.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/File.h"

namespace ridgeline {
namespace {

std::optional<std::filesystem::path> findUnder(const std::filesystem::path& folder,
                                               const std::string& named) {
    std::error_code error;
    const std::filesystem::path root = std::filesystem::canonical(folder, error);
    if (error) throw FileError(folder, error.message());
    for (const std::string_view part : split(named, '/')) {
        std::filesystem::path file =
            std::filesystem::canonical(root / named.substr(part.data() - named.data()), error);
        if (!error && liesWithin(file, root) && std::filesystem::is_regular_file(file, error)) return file;
    }
    return std::nullopt;
}

}  // namespace

SourceExcerpt readSourceAround(const std::filesystem::path& folder, std::string_view source,
                               std::int64_t context) {
    const std::string named =
        absl::StrReplaceAll(std::string(source.substr(0, source.rfind(':'))), {{"\\", "/"}});
    const std::optional<std::filesystem::path> file = findUnder(folder, named);
    if (!file) throw FileError(folder, msg("no file in it ends like {0}", named));
    const std::vector<std::string> all = absl::StrSplit(readSmallFile(*file, lit("a source file")), '\n');
    const std::int64_t line = parseInteger(afterLast(source, ':')).value_or(0);
    if (line < 1 || line > std::ssize(all))
        throw FileError(*file, msg("it has no line {0}, so it may have changed since the capture", line));
    SourceExcerpt excerpt{*file, std::max<std::int64_t>(1, line - context), line};
    for (std::int64_t number = excerpt.firstLine;
         number <= std::min<std::int64_t>(line + context, std::ssize(all)); ++number)
        excerpt.lines.push_back(
            toPrintable(absl::StrReplaceAll(all[number - 1], {{"\t", "    "}, {"\r", ""}})));
    return excerpt;
}

}  // namespace ridgeline
