#include "model/session/Summarize.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "model/base/MemoryLimit.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"
#include "model/formats/summary/Importer.h"
#include "model/ingest/CaptureNames.h"
#include "model/session/Formats.h"
#include "model/session/HostSummary.h"
#include "model/session/RunFiles.h"
#include "model/store/Allocators.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

struct HostPart {
    Run run;
    HostSource source;
};

std::string sourceOf(const Run& run, const fs::path& file) {
    if (run.remote) return run.remote->urlOf(file);
    return file == kStandardInput ? file : fs::absolute(file.empty() ? "." : file).lexically_normal();
}

/// A file of several hosts, such as an archive, is one part.
std::vector<HostPart> partsOf(const Run& run, const Task& task) {
    std::vector<CaptureFile> files;
    std::vector<fs::path> companions;
    for (const fs::path& path : run.files) {
        if (run.files.size() > 1 && folderExplainedBy(path)) {
            companions.push_back(path);
        } else {
            files.push_back({path});
        }
    }
    parallelFor(run.location == kStandardInput ? 0 : files.size(), [&](std::size_t index) {
        task.throwIfCancelled();
        Head& head = files[index].head = headOf(files[index].path);
        // A damaged file still belongs to its host.
        if (!head.isCapture() && namingOf(files[index].path) > Naming::Possible)
            head.format = &formatByName(files[index].path);
    });
    std::vector<HostPart> parts;
    for (const std::vector<std::size_t>& own : filesByHost(files)) {
        const CaptureFile& first = files[own.front()];
        HostPart& part = parts.emplace_back(
            HostPart{{.name = run.name, .location = first.path},
                     {.rank = first.head.rank, .fingerprint = summary::fingerprintOf(first.path)}});
        for (const std::size_t index : own) part.run.files.push_back(files[index].path);
        part.run.files.insert(part.run.files.end(), companions.begin(), companions.end());
        for (const fs::path& file : part.run.files) part.source.files.push_back(sourceOf(run, file));
        part.source.folder = sourceOf(run, hostFolderOf(first).value_or(first.path.parent_path() / ""));
    }
    return parts;
}

/// By their hosts' names.
std::map<std::string, std::string> summariesOf(const HostPart& part, const LoadOptions& given,
                                               const Task& task) {
    const std::shared_ptr<const Trace> trace = loadRun(
        part.run, task,
        {.alignClocks = false, .rules = given.rules, .summarizes = false, .leastCachedBytes = std::nullopt});
    if (trace->summaries)
        throw UsageError(
            lit("these are summaries already. To merge them, name a file that ends in .ridgesum"));
    if (!trace->hasTimeline() || hasNote(trace->notes, "missing_durations") ||
        (trace->ops.empty() && !trace->derived.get<Allocators>(*trace, task).all.empty()))
        throw FileError(part.run.location, lit("it has only totals or memory, and no time to sum up"));
    std::map<std::string, std::string> summaries;
    for (const HostId host : trace->hosts.ids()) {
        HostSource source = part.source;
        if (trace->hosts.size() > 1) source.rank.reset();
        summaries.emplace(trace->hosts[host].name, summaryOf(*trace, host, source, task));
    }
    return summaries;
}

std::uint64_t bytesOnDisk(std::span<const fs::path> files) {
    std::uint64_t size = 0;
    for (const fs::path& file : files) size += stampOf(file).size;
    return size;
}

std::vector<summary::StoredHost> hostsIn(std::vector<File> files) {
    std::vector<summary::StoredHost> hosts;
    for (File& file : files)
        std::ranges::move(summary::readHosts(std::move(file)), std::back_inserter(hosts));
    return hosts;
}

std::vector<summary::StoredHost> hostsIfReadable(const fs::path& path) {
    try {
        return summary::readHosts(File::open(path));
    } catch (const FileError&) {
        return {};
    }
}

/// Enough to tell most mistakes at once. Opening the folder checks all.
std::vector<summary::StoredHost> someOtherHostsIn(const fs::path& folder,
                                                  const std::set<std::string>& sources) {
    constexpr std::size_t kEnough = 16;
    std::vector<summary::StoredHost> others;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (others.size() >= kEnough) break;
        if (!hasSuffixIn(entry.path(), summary::kSuffix)) continue;
        const std::vector<summary::StoredHost> hosts = hostsIfReadable(entry.path());
        // A single host's is replaced by its name.
        if (!hosts.empty() && (hosts.size() > 1 || !sources.contains(hosts.front().host.files(0))))
            others.push_back(hosts.front());
    }
    return others;
}

}  // namespace

std::string summaryNameFor(const std::string& source, const std::string& host) {
    constexpr std::size_t kLongestStem = 100;
    const fs::path folder = hostFolderAround(source);
    std::string stem =
        (host.empty() ? captureStem(folder != fs::path(source).parent_path() ? folder : fs::path(source))
                      : host)
            .substr(0, kLongestStem);
    std::ranges::replace_if(
        stem, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '-'; }, '_');
    return fmt::format("{}-{:012x}{}", stem, summary::stableHash(source + host) >> 16U, summary::kSuffix);
}

Summarized summarizeHosts(const Run& run, const LoadOptions& options, const Task& task,
                          const SummarySink& sink) {
    // A compressed file may hold a hundred times its size.
    constexpr std::uint64_t kMostGrowth = 100;
    const std::vector<HostPart> parts = partsOf(run, task);
    ProgressMeter progress(task, Stage::Reading, parts.size());
    Summarized done;
    std::mutex mutex;
    const auto summarize = [&](std::size_t index) {
        const HostPart& part = parts[index];
        std::map<std::string, std::string> summaries;
        Message failure;
        try {
            summaries = summariesOf(part, options, parts.size() == 1 ? task : task.silent());
        } catch (const FileError& error) {
            failure = absl::StrReplaceAll(error.message.text(),
                                          {{part.run.location.string(), part.source.files.front()}});
        }
        const std::scoped_lock lock(mutex);
        const std::string& source = part.source.files.front();
        if (!failure.empty()) done.failures.push_back(failure);
        if (!failure.empty())
            sink(summaryNameFor(source), summaryOfLostHost(part.source, failure.text()), true);
        for (const auto& [host, bytes] : summaries) {
            // Standard input has no name to tell one host from the next by.
            const std::string key =
                source == kStandardInput ? fmt::format("{}/stdin", summary::stableHash(bytes)) : source;
            sink(summaryNameFor(key, summaries.size() > 1 ? host : ""), bytes, false);
            ++done.hosts;
            done.bytes += bytes.size();
        }
        progress.advance(1);
    };
    const bool areSmall =
        std::ranges::all_of(parts, [room = memoryForRun() / coreCount()](const HostPart& part) {
            return bytesOnDisk(part.run.files) < room / kMostGrowth;
        });
    parallelFor(areSmall ? parts.size() : 0, summarize);
    for (std::size_t index = 0; !areSmall && index < parts.size(); ++index) summarize(index);
    return done;
}

SummarySink folderSink(const fs::path& folder, const Run& run) {
    std::set<fs::path> taken;
    for (const fs::path& file : run.files) {
        if (file != kStandardInput) taken.insert(fs::absolute(file).parent_path());
    }
    if (std::error_code ignored;
        std::ranges::any_of(taken, [&](const fs::path& own) { return fs::equivalent(own, folder, ignored); }))
        throw FileError(folder, lit("the capture lies there. Choose a folder of its own for the summaries"));
    std::set<std::string> sources;
    for (const fs::path& file : run.files) sources.insert(sourceOf(run, file));
    return [folder, others = someOtherHostsIn(folder, sources)](const std::string& name,
                                                                const std::string& bytes, bool isLost) {
        File file = File::temporary(name);
        file.append(bytes);
        std::vector<summary::StoredHost> hosts = summary::readHosts(std::move(file));
        // What was read before still holds, unless the capture is another now.
        const std::vector<summary::StoredHost> before =
            isLost ? hostsIfReadable(folder / name) : std::vector<summary::StoredHost>();
        if (const std::uint64_t now = hosts.front().host.fingerprint();
            !before.empty() && (now == 0 || now == before.front().host.fingerprint()))
            return;
        hosts.insert(hosts.end(), others.begin(), others.end());
        summary::mergeHosts(hosts);
        if (const Message cause = summary::whyNotOneRun(hosts); !cause.empty())
            throw FileError(folder,
                            msg("it holds the summaries of another run: {0}. Choose a new folder", cause));
        replaceFiles({{folder / name, bytes}}, folder);
    };
}

SummarySink memorySink(std::vector<File>& files) {
    return [&files](const std::string& name, const std::string& bytes, bool /*isLost*/) {
        files.emplace_back(File::temporary(name)).append(bytes);
    };
}

bool isSummaries(const Run& run) {
    return peek(run.files.front()).format == &summary::importer();
}

std::size_t mergeSummaries(std::vector<File> files, const fs::path& path) {
    if (std::error_code ignored; fs::exists(path, ignored) && peek(path).format != &summary::importer())
        throw FileError(path, lit("it is no summary, so it is not replaced"));
    std::vector<summary::StoredHost> hosts = hostsIn(std::move(files));
    std::set<std::string> renewed;
    for (const summary::StoredHost& each : hosts) {
        if (!each.host.is_lost()) renewed.insert(each.host.files(0));
    }
    std::ranges::copy_if(
        hostsIfReadable(path), std::back_inserter(hosts),
        [&](const summary::StoredHost& each) { return !renewed.contains(each.host.files(0)); });
    summary::mergeHosts(hosts);
    if (const Message cause = summary::whyNotOneRun(hosts); !cause.empty())
        throw FileError(
            path, msg("these summaries are of several runs: {0}. Summarize each run into a folder of its own",
                      cause));
    const auto count =
        std::ranges::count_if(hosts, [](const summary::StoredHost& each) { return !each.host.is_lost(); });
    replaceFiles({summary::mergedFile(path, std::move(hosts))});
    return count;
}

void importAsSummaries(const Run& run, const LoadOptions& options, Trace& trace, const Task& task) {
    std::vector<File> files;
    summarizeHosts(run, options, task, memorySink(files));
    summary::importHosts(hostsIn(std::move(files)), trace, task);
    trace.notes.push_back(
        Note("summarized", msg("The run's events do not fit in memory, so its hosts were summarized one by "
                               "one. `ridgeline-cli summarize` keeps the summaries, which open at once.")));
}

bool isFarTooLarge(const Run& run, std::uint64_t room, const Task& task) {
    constexpr std::size_t kManyFiles = 32;
    constexpr std::uint64_t kBytesPerEvent = 36;
    if (run.files.size() < kManyFiles || isSummaries(run)) return false;
    std::vector<Note> ignored;
    const std::vector first{run.files.front()};
    const auto needed =
        static_cast<double>(memoryOf(openRun(first, {}, task, ignored).units(kBytesPerEvent, task)));
    return needed * static_cast<double>(bytesOnDisk(run.files)) >
           2 * static_cast<double>(room) * static_cast<double>(bytesOnDisk(first));
}

}  // namespace ridgeline
