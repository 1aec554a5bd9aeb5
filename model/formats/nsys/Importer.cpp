#include "model/formats/nsys/Importer.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/nsys/Export.h"
#include "model/formats/pytorch/Importer.h"
#include "model/ingest/CaptureNames.h"
#include "model/ingest/Database.h"
#include "model/ingest/TraceBuilder.h"
#include "model/ingest/VendorTool.h"

namespace ridgeline::nsys {
namespace {

namespace fs = std::filesystem;

/// Exports are one job's if they are named alike, communicate, and were recorded at one time.
void placeInJob(const CaptureFile& file, const Task& task, ProcessFiles& process) {
    const File opened = file.open();
    Database database(opened, task);
    bool communicates = std::ranges::any_of(database.tables(),
                                            [](const std::string& name) { return name.starts_with("MPI_"); });
    database.forEachRow("StringIds", "value",
                        [&](const Database::Row& row) { communicates |= row.text(0).starts_with("nccl"); });
    if (!communicates) return;
    database.forEachRow("TARGET_INFO_SESSION_START_TIME", "utcEpochNs",
                        [&](const Database::Row& row) { process.start = row.real(0) / 1e9; });
    if (!process.start) return;
    database.forEachRow("ANALYSIS_DETAILS", "duration", [&](const Database::Row& row) {
        process.end = *process.start + (row.real(0) / 1e9);
    });
    process.job = "nsys " + lettersOfName(file.path);
    process.worker = captureStem(file.path);
}

class NsightSystemsImporter final : public Importer {
public:
    Naming namingOf(const fs::path& file) const override {
        if (hasSuffixIn(file, ".nsys-rep .qdrep")) return Naming::Own;
        return hasSuffixIn(file, ".sqlite .sqlite3") ? Naming::Possible : Naming::Other;
    }

    std::vector<ProcessFiles> place(const fs::path& root, std::span<const CaptureFile> files,
                                    bool hasSiblings, const Task& task) const override {
        const std::vector<ProcessFiles> alone = Importer::place(root, files, hasSiblings, task);
        std::vector<ProcessFiles> placed = alone;
        try {
            if (hasSiblings && files.front().head.content == Content::Database)
                placeInJob(files.front(), task, placed.front());
        } catch (const FileError&) {
            placed = alone;  // it is compressed, or opening it will tell what is wrong
        }
        return placed;
    }

    /// `nsys stats` leaves an export beside its report.
    std::map<fs::path, fs::path> takeCopies(std::vector<CaptureFile>& files) const override {
        std::map<fs::path, std::chrono::nanoseconds> exports;
        for (const CaptureFile& file : files) {
            if (file.head.format == this && file.head.content == Content::Database)
                exports[file.path.parent_path() / captureStem(file.path)] = file.modified;
        }
        std::erase_if(files, [&](const CaptureFile& file) {
            const auto found = exports.find(file.path.parent_path() / captureStem(file.path));
            return file.head.format == this && file.head.content == Content::Report &&
                   found != exports.end() && found->second + std::chrono::seconds(2) >= file.modified;
        });
        return {};
    }

    Match probe(const Sample& sample, Head& /*head*/) const override {
        return sample.hasTable("StringIds") || sample.bytes.starts_with("NVIDIA Tegra Profiler Report")
                   ? Match::Exact
                   : Match::No;
    }

    void open(HostFiles& host, const Task& task) const override {
        Importer::open(host, task);
        auto& [file, head] = host.files.front();
        noteUnfinishedDatabase(file, host.notes);
        if (head.content != Content::Report) return;
        const bool isOld = contains(file.path().filename().string(), ".qdrep");
        file = exportReport({"nsys",
                             {"export", "--type", "sqlite", "--include-blobs=true", "-o", "EXPORT", "REPORT"},
                             isOld ? ".qdrep" : ".nsys-rep",
                             ".sqlite"},
                            file, task);
        head.content = Content::Database;
    }

    std::vector<LoadUnit> estimate(const HostFiles& host, std::uint64_t /*bytesPerEvent*/,
                                   const Task& /*task*/) const override {
        constexpr std::uint64_t kBytesPerEvent = 100;
        try {
            return {{host.name, {}, kBytesPerEvent * eventsIn(host.files.front().first)}};
        } catch (const FileError&) {
            return {{host.name}};  // reading it will tell what is wrong
        }
    }

    void read(HostFiles& host, TraceBuilder& builder) const override {
        const json::NumberedFile file = host.sources.front();
        host.events = readExport(file, builder.hostCount() > 1 ? host.name + ':' : "", builder.task);
        builder.trace.notes.insert(builder.trace.notes.end(), host.events->notes.begin(),
                                   host.events->notes.end());
        builder.trace.rangeLibrary = "NVTX";
        builder.details().setReader(file, rowReader(*file.file));
        pytorch::importer().read(host, builder);
    }

    void finish(std::span<HostFiles> hosts, TraceBuilder& builder) const override {
        pytorch::importer().finish(hosts, builder);
        // The processes of one export share its clock.
        if (builder.hostCount() > 1 || builder.trace.hosts.size() == 1) return;
        for (Host& host : builder.trace.hosts) host.clockOffset = 0;
    }
};

}  // namespace

const Importer& importer() {
    static const NsightSystemsImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::nsys
