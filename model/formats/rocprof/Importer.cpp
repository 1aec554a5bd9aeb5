#include "model/formats/rocprof/Importer.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/rocprof/Recording.h"
#include "model/ingest/CaptureNames.h"
#include "model/ingest/json/EventText.h"
#include "model/platform/Decompress.h"

namespace ridgeline::rocprof {
namespace {

namespace fs = std::filesystem;

/// "dir/908_" for each of that process's files.
std::optional<fs::path> prefixOf(const fs::path& file) {
    const std::string name = withoutCompressionSuffix(file);
    for (const std::string_view ending :
         split("results.json results.db agent_info.csv kernel_trace.csv counter_collection.csv "
               "memory_copy_trace.csv "
               "hip_api_trace.csv hsa_api_trace.csv marker_api_trace.csv rccl_api_trace.csv",
               ' ')) {
        if (name.ends_with(ending)) return file.parent_path() / name.substr(0, name.size() - ending.size());
    }
    return std::nullopt;
}

bool isCsv(const Head& head) {
    return head.content != Content::Database && head.content != Content::OtherJson;
}

Span spanOf(std::span<const CaptureFile> files, const Task& task) {
    for (const CaptureFile& file : files) {
        if (file.head.content == Content::Database) return spanOfRocpd(file.open());
        if (isCsv(file.head) && static_cast<CsvKind>(file.head.variant) == CsvKind::Kernels)
            return spanOfCsv(file.open(), task);
        if (isCsv(file.head)) continue;
        const std::string head = decompressedHead(file.open(), kHeadSize);
        const auto secondsOf = [&](std::string_view key) {
            return parseReal(json::findMember(head, key)).value_or(0) / 1e9;
        };
        return std::pair(secondsOf("init_time"), secondsOf("fini_time"));
    }
    return std::nullopt;
}

class RocprofImporter final : public json::Translator {
public:
    Naming namingOf(const fs::path& file) const override {
        return hasSuffixIn(file, ".db .rocpd") ? Naming::Possible : Naming::Other;
    }

    std::optional<fs::path> sharedNameOf(const fs::path& file) const override { return prefixOf(file); }

    /// The profiler names a process's files by its id. Those that ran at one time are one job.
    std::vector<ProcessFiles> place(const fs::path& root, std::span<const CaptureFile> files,
                                    bool hasSiblings, const Task& task) const override {
        if (files.size() == 1 && isCsv(files.front().head) &&
            static_cast<CsvKind>(files.front().head.variant) == CsvKind::Agents)
            return {};
        ProcessFiles process = Importer::place(root, files, hasSiblings, task).front();
        // A run is named after its first file.
        std::ranges::rotate(process.files, std::ranges::find_if(process.files, [](const CaptureFile& file) {
                                return !isCsv(file.head) ||
                                       containsAny(file.path.filename().string(),
                                                   {"kernel_trace", "counter_collection"});
                            }));
        process.worker = prefixOf(files.front().path).value_or("").filename();
        const std::string letters = lettersAndDigitsOf(process.worker);
        if (!hasSiblings || letters.empty() || (!parseInteger(letters) && !contains(letters, "rank")))
            return {process};
        try {
            if (const Span span = spanOf(files, task); span && span->first > 0)
                std::tie(process.job, process.start, process.end) =
                    std::tuple("rocprof", span->first, span->second);
        } catch (const FileError&) {
            return {process};  // it is compressed, or opening it will tell what is wrong
        }
        return {process};
    }

    std::vector<CaptureFile> filesWith(
        const CaptureFile& named, const std::function<std::vector<CaptureFile>()>& beside) const override {
        if (named.head.format != this || !isCsv(named.head) || !prefixOf(named.path)) return {};
        std::vector<CaptureFile> files = beside();
        std::erase_if(files, [&](const CaptureFile& file) {
            return prefixOf(file.path) != prefixOf(named.path) ||
                   !withoutCompressionSuffix(file.path).ends_with(".csv");
        });
        dropCopies(files);
        return std::ranges::count(files, named.path, &CaptureFile::path) > 0 ? files
                                                                             : std::vector<CaptureFile>();
    }

    Match probe(const Sample& sample, Head& head) const override {
        if (sample.hasTable("rocpd_info_process")) return Match::Exact;
        if (trimmed(sample.text).starts_with('{') &&
            contains(sample.text.substr(0, 64), "\"rocprofiler-sdk-tool\"")) {
            head.content = Content::OtherJson;
            return Match::Exact;
        }
        const std::optional<CsvKind> kind = csvHeadedBy(
            sample.findHeader([](std::string_view line) { return csvHeadedBy(line).has_value(); }));
        head.variant = static_cast<int>(kind.value_or(CsvKind::Agents));
        return kind ? Match::Exact : Match::No;
    }

    // The three forms of a process say the same, so one is read.
    void open(HostFiles& host, const Task& task) const override {
        Importer::open(host, task);
        std::stable_sort(host.files.begin(), host.files.end(), [](const auto& a, const auto& b) {
            return std::tuple(isCsv(a.second), a.second.content != Content::Database, a.second.variant) <
                   std::tuple(isCsv(b.second), b.second.content != Content::Database, b.second.variant);
        });
        const auto& [first, head] = host.files.front();
        Recording recording(first);
        if (head.content == Content::Database) readRocpd(first, recording, task);
        if (head.content == Content::OtherJson) readJson(first, recording, task);
        for (const auto& [file, own] : host.files) {
            if (isCsv(head)) readCsv(file, static_cast<CsvKind>(own.variant), recording, task);
        }
        host.statedName = prefixOf(host.path).value_or("").filename();
        if (host.statedName.ends_with('_')) host.statedName.pop_back();
        std::move(recording).finish(host);
    }
};

}  // namespace

const Importer& importer() {
    static const RocprofImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::rocprof
