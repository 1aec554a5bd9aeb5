#include "model/ingest/CaptureNames.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <chrono>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

bool removeSuffix(std::string& name, const std::string& suffix) {
    if (name.size() <= suffix.size() || !absl::EndsWithIgnoreCase(name, suffix)) return false;
    name.resize(name.size() - suffix.size());
    return true;
}

}  // namespace

std::string withoutCompressionSuffix(const fs::path& file) {
    std::string name = file.filename();
    for (const char* suffix : {".gz", ".zst", ".zstd", ".xz", ".bz2", ".lz4", ".7z"})
        removeSuffix(name, suffix);
    return name;
}

StampedName::StampedName(std::string_view name) {
    constexpr std::size_t kShortestStamp = 10;
    while (!name.empty()) {
        const std::string_view part = name.substr(0, name.find_first_of("._"));
        name.remove_prefix(std::min(name.size(), part.size() + 1));
        if (part.size() >= kShortestStamp && withoutTrailingDigits(part).empty()) {
            stamp = part;
        } else if (base.ends_with("slice_") && parseInteger(part)) {
            base.resize(base.size() - std::string_view("slice_").size());
            slice = parseInteger(part);
        } else {
            base += absl::AsciiStrToLower(std::string(part)) + '_';
        }
    }
}

std::optional<double> secondsOfDate(std::string_view stamp) {
    constexpr std::size_t kToTheSecond = 14;
    if (stamp.size() < kToTheSecond) return std::nullopt;
    const auto field = [stamp](std::size_t at, std::size_t size = 2) {
        return parseInteger(stamp.substr(at, size)).value_or(0);
    };
    using namespace std::chrono;
    const sys_days date =
        year(static_cast<int>(field(0, 4))) / static_cast<int>(field(4)) / static_cast<int>(field(6));
    return duration<double>(date.time_since_epoch() + hours(field(8)) + minutes(field(10)) +
                            seconds(field(12)))
        .count();
}

std::string stampOfSessionFolder(const fs::path& folder) {
    std::string name = folder.filename();
    return name.size() == 19 && std::erase(name, '_') == 5 && withoutTrailingDigits(name).empty() ? name : "";
}

std::string lettersOfName(const fs::path& path) {
    std::string letters = captureStem(path);
    std::erase_if(letters, absl::ascii_isdigit);
    return letters;
}

std::string familyOf(const fs::path& file) {
    std::string base = StampedName(captureStem(file)).base;
    base.erase(base.find_last_not_of("0123456789_") + 1);
    return base;
}

std::string captureStem(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    for (const char* suffix : {".pb",       ".riegeli", ".sqlite",  ".sqlite3",        ".nsys-rep", ".qdrep",
                               ".ncu-rep",  ".db",      ".pftrace", ".perfetto-trace", ".pickle",   ".pkl",
                               ".ridgesum", ".xplane",  ".json",    ".trace",          ".pt",       ".csv",
                               ".zip",      ".tar",     ".tgz"})
        removeSuffix(name, suffix);
    return name;
}

bool isNamedAsText(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    return !name.starts_with('.') && (removeSuffix(name, ".json") || removeSuffix(name, ".trace.json.tmp") ||
                                      removeSuffix(name, ".csv") || removeSuffix(name, ".tsv"));
}

bool isSliceWith(const fs::path& file, const fs::path& other) {
    const StampedName name(captureStem(file));
    const StampedName otherName(captureStem(other));
    return name.slice && otherName.slice && name.base == otherName.base &&
           fs::path(withoutCompressionSuffix(file)).extension() ==
               fs::path(withoutCompressionSuffix(other)).extension();
}

bool isNamedAsTrace(const fs::path& file) {
    return contains(file.filename().string(), ".trace.json") || file.filename() == "trace_view.json";
}

bool isNamedAsArchive(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    return !name.starts_with('.') &&
           (removeSuffix(name, ".zip") || removeSuffix(name, ".tar") || removeSuffix(name, ".tgz"));
}

std::string patternOf(const fs::path& file) {
    return lettersOfName(file) + fs::path(withoutCompressionSuffix(file)).extension().string();
}

bool isWorkersFolder(const fs::path& folder, std::optional<std::int64_t> rank) {
    const std::string name = absl::AsciiStrToLower(folder.filename().string());
    if (isWordIn(lettersAndDigitsOf(lettersOfName(name)), "rank node host worker")) return true;
    const std::size_t digits = name.find_first_of("0123456789", name.find("rank"));
    return digits != std::string::npos &&
           (!rank ||
            parseInteger(name.substr(digits, name.find_first_not_of("0123456789", digits) - digits)) == rank);
}

bool hasSuffixIn(const std::filesystem::path& file, std::string_view suffixes) {
    return isWordIn(std::filesystem::path(withoutCompressionSuffix(file)).extension().string(), suffixes);
}

bool areNumberedAlike(std::string one, std::string other) {
    for (std::string* name : {&one, &other})
        std::erase_if(*name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return one == other;
}

}  // namespace ridgeline
