#include "model/session/RunFiles.h"

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/ingest/Losses.h"
#include "model/ingest/TraceBuilder.h"
#include "model/ingest/json/TraceHead.h"
#include "model/platform/Damage.h"
#include "model/platform/Decompress.h"
#include "model/session/Formats.h"

namespace ridgeline {
namespace {

struct OpenedFile {
    std::optional<File> file;
    Head head;
    std::vector<Note> notes;
    std::filesystem::path path;
    Message failure;
};

std::uint64_t sizeOnDisk(const std::vector<std::filesystem::path>& files) {
    std::uint64_t total = 0;
    for (const std::filesystem::path& path : files) {
        std::error_code error;
        const std::uint64_t size = std::filesystem::file_size(path, error);
        total += error ? 0 : size;
    }
    return total;
}

OpenedFile openFile(std::filesystem::path path, const std::function<File()>& open, bool mayBeArchive,
                    ProgressMeter& progress) {
    OpenedFile opened{.path = std::move(path)};
    try {
        if (opened.path.filename() == kMissingCapture)
            throw FileError(
                opened.path.parent_path(),
                lit("the profiler made this folder, but it has no capture that can be read. The job may have "
                    "been killed, or Ascend's data not exported: `msprof --export=on --type=text`"));
        File file = decompressed(open(), progress, opened.notes);
        const std::string bytes = file.readUpTo(0, kHeadSize);
        Sample sample(file.path(), bytes);
        opened.head = identify(file, sample);
        // Its events may come after much else.
        if (!opened.head.isCapture() && sample.content == Content::OtherJson && file.size() > kHeadSize) {
            sample.content = Content::TraceJson;
            opened.head = identify(sample);
        }
        if (!opened.head.isCapture() && (sample.content != Content::Archive || !mayBeArchive))
            throw FileError(file.path(), explainRefusal(sample.content));
        if (opened.head.isCapture()) dropFurtherCopies(file, opened.notes);
        if (opened.head.content == Content::TraceJson) json::readTraceTail(file, opened.head);
        opened.file = std::move(file);
    } catch (const FileError& error) {
        opened.failure = error.message;
    }
    return opened;
}

std::vector<OpenedFile> openFiles(const std::vector<std::filesystem::path>& paths, const Task& task,
                                  std::vector<Note>& notes) {
    std::vector<OpenedFile> files(paths.size());
    ProgressMeter progress(task, Stage::Opening, sizeOnDisk(paths));
    parallelFor(files.size(), [&](std::size_t index) {
        files[index] = openFile(paths[index], [&] { return File::open(paths[index]); }, true, progress);
    });
    std::vector<OpenedFile> all;
    for (OpenedFile& file : files) {
        if (!file.file || file.head.content != Content::Archive) {
            all.push_back(std::move(file));
            continue;
        }
        notes.insert(notes.end(), file.notes.begin(), file.notes.end());
        for (Member& each : runInArchive(*file.file, task, notes)) {
            File& member = each.file;
            if (!each.failure.empty()) {
                all.push_back(
                    {.path = member.path(), .failure = FileError(member.path(), each.failure).message});
                continue;
            }
            ProgressMeter unpacking(task, Stage::Opening, member.size());
            all.push_back(openFile(member.path(), [&] { return std::move(member); }, false, unpacking));
        }
    }
    return all;
}

/// They hold none of the run's events, so one that cannot be read loses none.
std::vector<OpenedFile> splitOffCompanions(std::vector<OpenedFile>& files, std::vector<Note>& notes) {
    const auto others = std::ranges::stable_partition(
        files, [](const OpenedFile& file) { return !folderExplainedBy(file.path); });
    std::vector<OpenedFile> companions;
    if (others.size() == files.size()) return companions;
    for (OpenedFile& file : others) {
        if (file.file) {
            companions.push_back(std::move(file));
        } else {
            notes.push_back(Note("unmatched_graphs",
                                 msg("A trace of a graph's capture is passed over. {0}.", file.failure)));
        }
    }
    files.erase(others.begin(), others.end());
    return companions;
}

void giveCompanions(const std::vector<OpenedFile>& companions, HostFiles& host) {
    const std::optional<std::int64_t> rank = host.files.front().second.rank;
    for (const OpenedFile& each : companions) {
        if (!rank || !each.head.rank || rank == each.head.rank)
            host.companions.push_back(each.file->linkedAs(each.path));
    }
}

RunFiles sortIntoHosts(std::vector<OpenedFile> files, const Task& task, std::vector<Note>& notes) {
    const std::vector<OpenedFile> companions = splitOffCompanions(files, notes);
    RunFiles run;
    std::vector<CaptureFile> described;
    std::vector<File> readable;
    for (OpenedFile& file : files) {
        notes.insert(notes.end(), file.notes.begin(), file.notes.end());
        if (!file.file) continue;
        described.push_back({file.file->path(), file.head});
        readable.push_back(std::move(*file.file));
    }
    for (OpenedFile& file : files) {
        if (file.failure.empty()) continue;
        const auto isOfItsHost = [&](const CaptureFile& other) {
            return hostFolderOf(other) == hostFolderAround(file.path);
        };
        if (std::ranges::any_of(described, isOfItsHost)) {
            notes.push_back(unreadableFileNote(file.failure));
        } else {
            run.failures.push_back(std::move(file.failure));
        }
    }
    std::vector<HostFiles> hosts;
    for (const std::vector<std::size_t>& own : filesByHost(described)) {
        HostFiles& host =
            hosts.emplace_back(HostFiles{described[own.front()].head.format, described[own.front()].path});
        for (const std::size_t index : own)
            host.files.emplace_back(std::move(readable[index]), described[index].head);
        giveCompanions(companions, host);
    }
    std::vector<Message> failures(hosts.size());
    parallelFor(hosts.size(), [&](std::size_t index) {
        try {
            hosts[index].format->open(hosts[index], task);
        } catch (const FileError& error) {
            failures[index] = error.message;
        }
    });
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        notes.insert(notes.end(), hosts[index].notes.begin(), hosts[index].notes.end());
        if (failures[index].empty()) {
            run.opened.push_back(std::move(hosts[index]));
        } else {
            run.failures.push_back(failures[index]);
        }
    }
    nameHosts(run.opened);
    return run;
}

}  // namespace

bool RunFiles::has(const std::string& host) const {
    return std::ranges::count(hosts(), host) > 0;
}

std::vector<std::string> RunFiles::hosts() const {
    std::vector<std::string> names;
    std::ranges::transform(opened, std::back_inserter(names), &HostFiles::name);
    return names;
}

void RunFiles::keepHosts(const std::function<bool(const std::string&)>& isKept) {
    std::erase_if(opened, [&](const HostFiles& host) { return !isKept(host.name); });
}

std::vector<LoadUnit> RunFiles::units(std::uint64_t bytesPerEvent, const Task& task) const {
    std::vector<std::vector<LoadUnit>> byHost(opened.size());
    parallelFor(opened.size(), [&](std::size_t host) {
        byHost[host] = opened[host].format->estimate(opened[host], bytesPerEvent, task);
    });
    std::vector<LoadUnit> all;
    for (const std::vector<LoadUnit>& own : byHost) all.insert(all.end(), own.begin(), own.end());
    return all;
}

void RunFiles::leaveOut(const std::vector<LoadUnit>& units, std::vector<Note>& notes) {
    if (units.empty()) return;
    std::erase_if(opened, [&](HostFiles& host) { return !host.format->leaveOut(host, units); });
    std::vector<std::string> names;
    for (const LoadUnit& unit : units) {
        if (has(unit.host)) {
            names.push_back(unit.host + "/" + (unit.device.empty() ? "threads" : unit.device));
        } else if (std::ranges::count(names, unit.host) == 0) {
            names.push_back(unit.host);
        }
    }
    notes.push_back(Note(
        "parts_left_out",
        msg("To fit in memory, these were not read, and no figure covers them: {0}.", listBriefly(names))));
}

void RunFiles::readInto(Trace& trace, const Task& task) && {
    TraceBuilder builder(trace, task, opened);
    std::map<const Importer*, std::vector<HostFiles>> byFormat;
    for (HostFiles& host : opened) {
        const std::size_t before = trace.hosts.size();
        try {
            builder.prepare(host);
            const bool hasOnlyEvents = std::ranges::all_of(
                host.files, [](const auto& file) { return file.second.content == Content::TraceJson; });
            if (host.events && hasOnlyEvents) host.format = formatOfEvents(*host.events);
            host.format->read(host, builder);
            host.events.reset();
            byFormat[host.format].push_back(std::move(host));
        } catch (const FileError& error) {
            trace.hosts.truncate(before);
            failures.emplace_back(error.message);
        }
    }
    if (byFormat.empty()) throw FileError(joined(failures, "\n"));
    builder.finish();
    for (const Message& failure : failures)
        trace.notes.push_back(Note("unreadable_host", msg("One host is left out. {0}.", failure)));
    for (const Importer* format : formats()) {
        if (byFormat.contains(format)) format->finish(byFormat[format], builder);
    }
}

RunFiles openRun(const std::vector<std::filesystem::path>& paths, const std::vector<std::string>& hosts,
                 const Task& task, std::vector<Note>& notes) {
    const auto isWanted = [&](const std::string& name) { return std::ranges::count(hosts, name) > 0; };
    const bool goesByFile =
        paths.size() > 1 && !hosts.empty() && std::ranges::all_of(hosts, [&](const std::string& host) {
            return std::ranges::count(paths, host, captureStem) == 1;
        });
    std::vector<std::filesystem::path> wanted = paths;
    std::erase_if(wanted, [&](const auto& path) {
        return goesByFile && !isWanted(captureStem(path)) && !folderExplainedBy(path);
    });
    RunFiles run = sortIntoHosts(openFiles(wanted, task, notes), task, notes);
    if (goesByFile) {
        if (!run.failures.empty()) throw FileError(joined(run.failures, "\n"));
        for (HostFiles& host : run.opened) host.name = captureStem(host.path);
    }
    std::size_t unread = paths.size() - wanted.size();
    if (!hosts.empty() &&
        std::ranges::all_of(hosts, [&](const std::string& host) { return run.has(host); })) {
        unread += std::ranges::count_if(run.hosts(), std::not_fn(isWanted));
        run.keepHosts(isWanted);
    }
    if (unread > 0) {
        notes.push_back(Note("other_hosts_unread", msg("Only {0} was read. Times count from its start, and "
                                                       "no device of another host is compared or waited for.",
                                                       listBriefly(hosts))));
    }
    return run;
}

}  // namespace ridgeline
