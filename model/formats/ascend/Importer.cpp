#include "model/formats/ascend/Importer.h"

#include <set>

#include "model/base/Text.h"
#include "model/formats/ascend/Ascend.h"
#include "model/formats/ascend/Database.h"
#include "model/formats/ascend/Timeline.h"

namespace ridgeline::ascend {
namespace {

namespace fs = std::filesystem;

bool isAscendFolder(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.ends_with("_ascend_pt") || name.ends_with("_ascend_ms");
}

bool isMsprofFolder(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.starts_with("PROF_") && parseInteger(name.substr(5, 1));
}

bool isNamedAsTimeline(const fs::path& file) {
    return isWordIn(familyOf(file), "trace_view msprof");
}

bool hasProfilersName(const fs::path& file) {
    return isWordIn(familyOf(file),
                    "trace_view msprof kernel_details op_summary op_statistic communication_statistic "
                    "hccl_statistic step_trace_time communication");
}

fs::path ascendFolderOf(const fs::path& file) {
    constexpr int kDeepestFile = 4;
    fs::path found = file.parent_path();
    fs::path folder = found;
    for (int depth = 0; depth < kDeepestFile; ++depth, folder = folder.parent_path()) {
        if (isAscendFolder(folder)) return folder;
        // Beside torch_npu's output it is of the same process, whatever their folder has been renamed to.
        std::error_code ignored;
        if (isMsprofFolder(folder))
            found = fs::is_directory(folder.parent_path() / "ASCEND_PROFILER_OUTPUT", ignored)
                        ? folder.parent_path()
                        : folder;
        if (folder.filename() == "ASCEND_PROFILER_OUTPUT" ||
            folder.filename() == "mindstudio_profiler_output")
            found = folder.parent_path();
    }
    return found;
}

bool liesUnder(const fs::path& file, std::string_view folder) {
    return std::ranges::count(file.parent_path(), fs::path(folder)) > 0;
}

/// What the slices and the exports of one table or timeline have in common: a folder and a name.
using Output = std::pair<fs::path, std::string>;

Output outputOf(const fs::path& file) {
    return {file.parent_path(), StampedName(captureStem(file)).base};
}

/// One Ascend process's files describe its tasks several times: torch_npu's output repeats msprof's, and an
/// export the ones before it.
void dropRepeats(std::vector<CaptureFile>& files) {
    const auto isTorchOutput = [](const CaptureFile& file) {
        return liesUnder(file.path, "ASCEND_PROFILER_OUTPUT");
    };
    if (std::ranges::any_of(files, isTorchOutput)) std::erase_if(files, std::not_fn(isTorchOutput));
    // A database says what the text does, which is read where it has the timeline too.
    const auto isDatabase = [](const CaptureFile& file) { return file.head.content == Content::Database; };
    const auto isTimeline = [](const CaptureFile& file) {
        return static_cast<FileKind>(file.head.variant) == FileKind::Timeline;
    };
    const bool readsText =
        std::ranges::any_of(files,
                            [&](const CaptureFile& file) { return isTimeline(file) && !isDatabase(file); }) ||
        (std::ranges::none_of(files, isTimeline) && !std::ranges::all_of(files, isDatabase));
    std::erase_if(files, [&](const CaptureFile& file) { return isDatabase(file) == readsText; });
    if (std::ranges::any_of(files, isNamedAsTimeline, &CaptureFile::path)) {
        std::erase_if(files, [](const CaptureFile& file) {
            return file.head.content == Content::TraceJson && !isNamedAsTimeline(file.path);
        });
    }
    // Slices are written in order, so a later one that is older than the first is of another export.
    std::map<Output, std::string> newest;
    for (const CaptureFile& file : files) {
        const StampedName name(captureStem(file.path));
        std::string& stamp = newest[outputOf(file.path)];
        if (name.slice.value_or(0) == 0) stamp = std::max(stamp, name.stamp);
    }
    std::erase_if(files, [&](const CaptureFile& file) {
        return StampedName(captureStem(file.path)).stamp < newest[outputOf(file.path)];
    });
}

/// Leaves one file of each kind, with its slices. Returns the others, such as copies and other runs' tables,
/// unless they only repeat that one.
std::map<Output, std::vector<CaptureFile>> takeOtherRuns(std::vector<CaptureFile>& files) {
    const auto kindOf = [](const CaptureFile& file) {
        return std::pair(file.head.variant, containsAny(familyOf(file.path), {"communication", "hccl"}));
    };
    const auto rank = [&](const CaptureFile& file) {
        return std::tuple(!hasProfilersName(file.path), !liesUnder(file.path, "mindstudio_profiler_output"),
                          std::ranges::distance(file.path), familyOf(file.path));
    };
    std::vector<CaptureFile> all = std::exchange(files, {});
    std::stable_sort(all.begin(), all.end(),
                     [&](const CaptureFile& a, const CaptureFile& b) { return rank(a) < rank(b); });
    std::map<Output, std::vector<CaptureFile>> otherRuns;
    for (CaptureFile& file : all) {
        const auto chosen = std::ranges::find(files, kindOf(file), kindOf);
        if (chosen == files.end() || outputOf(chosen->path) == outputOf(file.path)) {
            files.push_back(std::move(file));
            continue;
        }
        const bool repeats = hasProfilersName(file.path) &&
                             (familyOf(file.path) != familyOf(chosen->path) ||
                              std::ranges::distance(file.path) != std::ranges::distance(chosen->path));
        if (!repeats) otherRuns[outputOf(file.path)].push_back(std::move(file));
    }
    return otherRuns;
}

ProcessFiles ascendProcess(const fs::path& root, std::vector<CaptureFile> files) {
    const fs::path own = ascendFolderOf(files.front().path);
    const StampedName name(own.filename().string());
    const bool hasSiblings =
        (isAscendFolder(own) || name.base.starts_with("prof_")) && own.native().size() > root.native().size();
    return {.files = std::move(files),
            .folder = hasSiblings ? own.parent_path() : std::max(own, root),
            .job = hasSiblings ? "ascend" : "ascend:" + own.string(),
            .worker = name.base,
            .stamp = name.stamp,
            .start = secondsOfDate(name.stamp),
            .lag = kMostPause};
}

/// An export begins with slice 0, and writes the others in order.
void keepExportOf(const fs::path& named, std::vector<CaptureFile>& slices) {
    std::set<std::string> beginnings;
    for (const CaptureFile& file : slices) {
        if (const StampedName name(captureStem(file.path)); name.slice == 0) beginnings.insert(name.stamp);
    }
    const auto exportOf = [&](const fs::path& path) {
        return beginnings.upper_bound(StampedName(captureStem(path)).stamp);
    };
    std::erase_if(slices, [&](const CaptureFile& file) {
        return exportOf(file.path) != exportOf(named) ||
               (file.path != named && captureStem(file.path) == captureStem(named));
    });
}

/// By a line that is a table's header, whatever its separators and letter case.
std::optional<FileKind> tableHeadedBy(std::string_view line) {
    const std::string letters = lettersAndDigitsOf(line);
    const auto has = [&](std::string_view part) { return contains(letters, part); };
    // With two of its own columns, one of the times will do: the importer names the other.
    const int own =
        (has("acceleratorcore") || has("tasktype") ? 1 : 0) + (has("inputshapes") || has("optype") ? 1 : 0);
    if ((has("starttime") && has("duration") &&
         (has("acceleratorcore") || has("tasktype") || has("inputshapes"))) ||
        (own == 2 && (has("starttime") || has("duration"))))
        return FileKind::Tasks;
    if (has("optype") && has("totaltime") && has("count")) return FileKind::Statistics;
    if (has("computing") && has("communicationnotoverlapped")) return FileKind::Steps;
    return std::nullopt;
}

/// msprof numbers its slices from 0.
void noteMissingSlices(HostFiles& host) {
    std::map<Output, std::map<std::int64_t, fs::path>> outputs;
    for (const auto& [file, head] : host.files) {
        const StampedName name(captureStem(file.path()));
        if (name.slice) outputs[outputOf(file.path())][*name.slice] = file.path();
    }
    for (const auto& [name, slices] : outputs) {
        std::int64_t missing = 0;
        while (slices.contains(missing)) ++missing;
        if (const auto next = slices.upper_bound(missing); next != slices.end())
            host.notes.push_back(
                Note("missing_slice",
                     msg("Slice {0}, which comes before {1}, is missing, and so is all that it held.",
                         missing, next->second.filename().string())));
    }
}

/// The profiler gives each process a folder, with its files in several below it.
class AscendFilesImporter final : public Importer {
public:
    Naming namingOf(const fs::path& file) const override {
        if (withoutCompressionSuffix(file).ends_with(".db")) return Naming::Possible;
        if (!isNamedAsText(file) || !hasProfilersName(file)) return Naming::Other;
        return familyOf(file) == "communication" ? Naming::Usual : Naming::Own;
    }

    bool isCaptureFolder(const fs::path& folder) const override {
        return isAscendFolder(folder) || isMsprofFolder(folder);
    }

    std::optional<fs::path> hostFolderOf(const fs::path& file) const override { return ascendFolderOf(file); }

    std::vector<ProcessFiles> place(const fs::path& root, std::span<const CaptureFile> files,
                                    bool /*hasSiblings*/, const Task& task) const override {
        std::vector<CaptureFile> own(files.begin(), files.end());
        dropRepeats(own);
        std::vector<ProcessFiles> found;
        for (const auto& [output, other] : takeOtherRuns(own))
            found.push_back(Importer::place(root, other, false, task).front());
        found.push_back(ascendProcess(root, std::move(own)));
        return found;
    }

    /// msprof cuts large outputs into slices.
    std::vector<CaptureFile> filesWith(
        const CaptureFile& named, const std::function<std::vector<CaptureFile>()>& beside) const override {
        if (named.head.format == this && named.path.filename().string().starts_with("ascend_")) {
            std::vector<CaptureFile> files = beside();
            std::erase_if(files, [&](const CaptureFile& file) {
                return file.path != named.path && file.path.filename() != "analysis.db";
            });
            return named.head.content == Content::Database ? files : std::vector<CaptureFile>();
        }
        if (!isNamedAsText(named.path) || !StampedName(captureStem(named.path)).slice ||
            (named.head.format != this && !hasProfilersName(named.path)))
            return {};
        std::vector<CaptureFile> slices = beside();
        std::erase_if(slices, [&](const CaptureFile& file) { return !isSliceWith(file.path, named.path); });
        keepExportOf(named.path, slices);
        dropCopies(slices);
        if (std::ranges::count(slices, named.path, &CaptureFile::path) == 0) return {};
        return slices;
    }

    Match probe(const Sample& sample, Head& head) const override {
        std::optional<FileKind> kind = tableHeadedBy(
            sample.findHeader([](std::string_view line) { return tableHeadedBy(line).has_value(); }));
        if (sample.content == Content::TraceJson) {
            const bool isPlacedAsOurs =
                isNamedAsTimeline(sample.path) || hostFolderOf(sample.path) != sample.path.parent_path();
            if (containsAny(sample.text, {"\"Ascend Hardware\"", "\"connection_id\"", "\"CANN\""}) ||
                (!head.rank && isPlacedAsOurs))
                kind = FileKind::Timeline;
        } else if (sample.hasTable("STRING_IDS")) {
            kind = FileKind::Timeline;
        } else if (sample.hasTable("StepTraceTime") ||
                   (sample.content == Content::OtherJson &&
                    contains(sample.text, "\"Communication Time Info\""))) {
            kind = FileKind::Communication;
        }
        head.variant = static_cast<int>(kind.value_or(FileKind::Timeline));
        return kind ? Match::Exact : Match::No;
    }

    Match probeEvents(const json::TraceFile& events) const override {
        return isAscendTimeline(events) ? Match::Exact : Match::No;
    }

    void open(HostFiles& host, const Task& task) const override {
        Importer::open(host, task);
        noteMissingSlices(host);
        exportDatabases(host, task);
    }

    void read(HostFiles& host, TraceBuilder& builder) const override { importAscend(host, builder); }
};

}  // namespace

const Importer& importer() {
    static const AscendFilesImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::ascend
