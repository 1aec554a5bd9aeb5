#include "model/ingest/VendorTool.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <fstream>
#include <mutex>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Process.h"

namespace ridgeline {
namespace {

constexpr std::uint64_t kPiece = 4 << 20;

std::vector<std::string> commandOf(const VendorTool& tool, std::string program, const std::string& report,
                                   const std::string& exported) {
    std::vector<std::string> command{std::move(program)};
    for (const std::string& argument : tool.arguments)
        command.push_back(argument == "REPORT" ? report : (argument == "EXPORT" ? exported : argument));
    return command;
}

std::string shellWord(const std::string& path) {
    const bool isPlain = std::ranges::all_of(path, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-+").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    const std::string safe = path.starts_with('-') ? "./" + path : path;
    return isPlain ? safe : '\'' + absl::StrReplaceAll(safe, {{"'", "'\\''"}}) + '\'';
}

void copyTo(const std::filesystem::path& path, const File& report, ProgressMeter& progress) {
    std::ofstream copy(path, std::ios::binary);
    for (std::uint64_t offset = 0; offset < report.size(); offset += kPiece) {
        const std::string bytes = report.readUpTo(offset, kPiece);
        copy << bytes;
        progress.advance(bytes.size());
    }
    if (!copy.flush())
        throw FileError(report.path(), lit("there is no room to export it. Set TMPDIR to a larger disk"));
}

}  // namespace

File exportReport(const VendorTool& tool, const File& report, const Task& task) {
    constexpr std::uint64_t kUsualGrowth = 5;
    constexpr std::chrono::hours kLongest(2);
    const bool prints = std::ranges::count(tool.arguments, "EXPORT") == 0;
    const std::string beside =
        shellWord(std::filesystem::path(report.path()).replace_extension(tool.exportSuffix));
    const std::string byHand =
        fmt::format("{}{}", fmt::join(commandOf(tool, tool.program, shellWord(report.path()), beside), " "),
                    prints ? " > " + beside : "");
    const std::optional<std::filesystem::path> program = findProgram(tool.program);
    if (!program)
        throw FileError(report.path(), msg("only {0} can read this report, and it is not on the PATH. Where "
                                           "it is installed, run this and open the result: {1}",
                                           tool.program, byHand));

    static std::mutex mutex;  // runProcess would take another's child for an orphan
    const std::scoped_lock lock(mutex);
    const TemporaryFolder folder;
    const std::filesystem::path input = folder.path() / ("report" + tool.reportSuffix);
    const std::filesystem::path output = folder.path() / ("report" + tool.exportSuffix);
    const std::uint64_t expected = kUsualGrowth * report.size();
    ProgressMeter progress(task, Stage::Opening, report.size() + expected);
    copyTo(input, report, progress);
    std::uint64_t written = 0;
    const auto goesOn = [&] {
        const std::uint64_t size = std::clamp(stampOf(output).size, written, expected);
        try {
            progress.advance(size - std::exchange(written, size));
            return true;
        } catch (const Cancelled&) {
            return false;
        }
    };
    const ProcessEnd end =
        runProcess(commandOf(tool, *program, input, output), kLongest, prints ? output : "/dev/null", goesOn);
    task.throwIfCancelled();
    if (!end.succeeded() || stampOf(output).size == 0)
        throw FileError(
            report.path(),
            msg("{0} could not export it ({1}). It may be older than the report. To see why, run: {2}",
                tool.program, end.describe(), byHand));
    // It must outlast its folder, also where the process has no descriptor to spare.
    const File exported = File::open(output);
    File kept = exported.unpacked(report.path());
    for (std::uint64_t offset = 0; offset < exported.size(); offset = kept.size()) {
        task.throwIfCancelled();
        kept.append(exported.readUpTo(offset, kPiece));
    }
    return kept;
}

}  // namespace ridgeline
