#include "model/session/Remote.h"

#include <absl/strings/str_replace.h>

#include "model/base/Text.h"
#include "model/ingest/CaptureNames.h"
#include "model/session/Formats.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

/// What its host's files have in common: their folder, their names' start, or the file.
fs::path hostKeyOf(const fs::path& file) {
    for (const Importer* format : formats()) {
        if (const std::optional<fs::path> shared = format->sharedNameOf(file)) return *shared;
    }
    const Importer& format = formatByName(file);
    return format.namingOf(file) == Naming::Other && !isNamedAsText(file)
               ? file
               : (hostFolderAround(file) != file.parent_path() ? hostFolderAround(file)
                                                               : format.hostFolderOf(file).value_or(file));
}

/// In a bucket, logs and checkpoints lie beside the captures, and only names can tell them apart.
std::vector<RemoteFile> capturesAmong(const std::vector<RemoteFile>& files) {
    std::set<fs::path> stems;
    const auto isCapture = [](const fs::path& file) {
        const std::string name = file.filename();
        return namingOf(file) > Naming::Possible || hostKeyOf(file) != file ||
               (isNamedAsText(file) && containsAny(name, {"rank", "trace"})) ||
               hasSuffixIn(file, ".sqlite .pftrace .perfetto-trace") ||
               (hasSuffixIn(file, ".pickle .pkl") && contains(name, "snapshot"));
    };
    std::vector<RemoteFile> captures;
    std::ranges::copy_if(files, std::back_inserter(captures), [&](const RemoteFile& file) {
        return isCapture(file.path) && (isNamedAsText(file.path) || namingOf(file.path) != Naming::Other);
    });
    // XProf's JSON and Nsight's reports only repeat the file beside them.
    const auto isSecondBest = [](const fs::path& file) {
        return isNamedAsText(file) || hasSuffixIn(file, ".nsys-rep");
    };
    for (const RemoteFile& file : captures) {
        if (!isSecondBest(file.path)) stems.insert(file.path.parent_path() / captureStem(file.path));
    }
    std::erase_if(captures, [&](const RemoteFile& file) {
        return isSecondBest(file.path) && stems.contains(file.path.parent_path() / captureStem(file.path));
    });
    return captures;
}

/// PyTorch writes each session of a job into one folder, as WORKER.TIME: a worker that comes again begins the
/// next.
std::vector<RemoteRun> sessionsOf(const RemoteRun& folder) {
    std::multimap<std::string, const RemoteRun::Host*> byTime;
    for (const RemoteRun::Host& host : folder.hosts) byTime.emplace(StampedName(host.name).stamp, &host);
    std::vector<RemoteRun> sessions;
    std::set<std::string> workers;
    for (const auto& [stamp, host] : byTime) {
        const std::string worker = stamp.empty() ? host->name : StampedName(host->name).base;
        if (sessions.empty() || !workers.insert(worker).second) {
            sessions.push_back(
                {folder.name + '/' + host->name, folder.folder, folder.url, {}, folder.modified, host->name});
            workers = {worker};
        }
        sessions.back().hosts.push_back(*host);
    }
    if (sessions.size() == 1) return {folder};
    for (std::size_t later = 0; later < sessions.size(); ++later)
        sessions[later].modified += static_cast<double>(later) / 1000;
    return sessions;
}

std::string hostNameOf(const fs::path& key, const fs::path& folder, const std::string& run) {
    if (key.parent_path() != folder) return key.parent_path().filename();
    return key.empty() ? run : captureStem(key);
}

void putNewestFirst(std::vector<RemoteRun>& runs) {
    std::ranges::stable_sort(runs, [](const RemoteRun& a, const RemoteRun& b) {
        // Folders that are named by their time may have been uploaded in any order.
        const auto order = [](const RemoteRun& run) {
            return std::tuple(stampOfSessionFolder(run.folder), run.modified, run.name);
        };
        return order(a) > order(b);
    });
    // So may those that are numbered.
    if (std::ranges::all_of(
            runs, [&](const RemoteRun& run) { return areNumberedAlike(run.name, runs.front().name); }))
        std::ranges::stable_sort(
            runs, [](const RemoteRun& a, const RemoteRun& b) { return naturalLess(b.name, a.name); });
}

/// "rank3" is also the host whose name has "rank3", "rank_3" or "rank-3" in it.
bool isHostNamed(const RemoteRun::Host& host, const std::string& name) {
    if (host.name == name) return true;
    const std::optional<std::int64_t> rank =
        name.starts_with("rank") ? parseInteger(name.substr(4)) : std::nullopt;
    const std::size_t at = host.name.find("rank");
    if (!rank || at == std::string::npos) return false;
    const std::string rest =
        host.name.substr(std::min(host.name.size(), host.name.find_first_not_of("_-", at + 4)));
    return parseInteger(rest.substr(0, rest.find_first_not_of("0123456789"))) == rank;
}

}  // namespace

std::uint64_t RemoteRun::Host::size() const {
    std::uint64_t bytes = 0;
    for (const RemoteFile& file : files) bytes += file.size;
    return bytes;
}

std::vector<RemoteRun> runsInListing(const RemoteListing& listing) {
    const auto inOrder = [](const fs::path& a, const fs::path& b) {
        return naturalLess(a.native(), b.native());
    };
    std::map<fs::path, std::map<fs::path, std::vector<RemoteFile>, decltype(inOrder)>> byFolder;
    for (const RemoteFile& file : listing.isOneFile ? listing.files : capturesAmong(listing.files)) {
        const fs::path host = listing.isOneFile ? file.path : hostKeyOf(file.path);
        const fs::path folder = host.parent_path();
        byFolder[isWorkersFolder(folder, {}) ? folder.parent_path() : folder][host].push_back(file);
    }
    std::vector<RemoteRun> runs;
    for (const auto& [folder, hosts] : byFolder) {
        RemoteRun run;
        run.url = run.folder = folder.empty() ? listing.folder : listing.folder + '/' + folder.string();
        run.name = folder.empty() ? std::string(afterLast(afterLast(listing.folder, ':'), '/'))
                                  : absl::StrReplaceAll(folder.string(), {{"plugins/profile/", ""}});
        for (const auto& [key, files] : hosts) {
            run.hosts.push_back({hostNameOf(key, folder, run.name), files});
            for (RemoteFile& file : run.hosts.back().files) {
                if (!folder.empty()) file.path = file.path.lexically_relative(folder);
                run.modified = std::max(run.modified, file.modified);
            }
        }
        if (listing.isOneFile)
            std::tie(run.name, run.url) =
                std::pair(run.hosts.front().name, run.url + '/' + listing.files.front().path.string());
        std::ranges::move(sessionsOf(run), std::back_inserter(runs));
    }
    if (runs.empty())
        throw FileError(listing.folder,
                        lit("no file there is named as a profiler's. Check the path, or name one file"));
    putNewestFirst(runs);
    return runs;
}

const RemoteRun& chooseRemoteRun(const std::vector<RemoteRun>& runs, const std::vector<std::string>& names) {
    if (names.empty()) return runs.front();
    if (names.size() > 1) throw UsageError(lit("remote runs cannot be joined; choose one"));
    const auto found = std::ranges::find(runs, names.front(), &RemoteRun::name);
    if (found != runs.end()) return *found;
    std::vector<std::string> all;
    std::ranges::transform(runs, std::back_inserter(all), &RemoteRun::name);
    throw UsageError(msg("no run \"{0}\"; there are {1}", names.front(), listBriefly(all)));
}

std::vector<Run> fetchRun(const RemoteRun& run, const std::vector<std::string>& hosts, const Task& task) {
    std::vector<std::string> names;
    std::vector<RemoteFile> files;
    RemoteOrigin origin{.folder = run.folder, .url = run.url, .session = run.session, .hosts = hosts};
    for (const RemoteRun::Host& host : run.hosts) {
        names.push_back(host.name);
        const bool isWanted = hosts.empty() || std::ranges::any_of(hosts, [&](const std::string& name) {
                                  return isHostNamed(host, name);
                              });
        if (isWanted) files.insert(files.end(), host.files.begin(), host.files.end());
        origin.otherHosts += isWanted ? 0 : 1;
    }
    for (const std::string& name : hosts) {
        if (std::ranges::none_of(run.hosts,
                                 [&](const RemoteRun::Host& host) { return isHostNamed(host, name); }))
            throw UsageError(
                msg("no host \"{0}\" there; by their files' names there are {1}", name, listBriefly(names)));
    }
    origin.copy = fetchRemote(run.folder, files, task);
    std::vector<fs::path> fetched;
    fetched.reserve(files.size());
    for (const RemoteFile& file : files) fetched.push_back(origin.copy / file.path);
    std::vector<Run> runs = runsAmong(origin.copy, fetched, task);
    for (Run& each : runs) {
        each.remote = origin;
        if (runs.size() == 1) each.name = run.name;
    }
    return runs;
}

fs::path fetchFile(const std::string& url, const Task& task) {
    const RemoteListing listing = listRemote(url, task);
    if (!listing.isOneFile) throw FileError(url, lit("Nothing is there. Check the path"));
    return fetchRemote(listing.folder, listing.files, task) / listing.files.front().path;
}

std::vector<Run> findOrFetchRuns(const std::string& path, std::vector<std::string>& names,
                                 const std::vector<std::string>& hosts, const Task& task) {
    if (!isRemote(path)) return findRuns(path, task);
    const std::vector<RemoteRun> runs = findRemoteRuns(path, task);
    // A folder may turn out to hold several sessions, which its names did not tell.
    if (runs.size() == 1 && std::ranges::count(names, runs.front().name) == 0)
        return fetchRun(runs.front(), hosts, task);
    std::vector<Run> fetched = fetchRun(chooseRemoteRun(runs, names), hosts, task);
    for (const RemoteRun& other : runs | std::views::drop(names.empty() ? 1 : runs.size()))
        fetched.push_back({.name = other.name});
    names.clear();
    return fetched;
}

Run unfetched(const RemoteRun& run) {
    return {.name = run.name,
            .location = run.url,
            .remote = RemoteOrigin{.url = run.url, .session = run.session}};
}

RemoteRun listAgain(const Run& run, const Task& task) {
    const std::string& url = run.remote.value().url;
    const std::vector<RemoteRun> found = findRemoteRuns(url, task);
    const auto own = std::ranges::find_if(
        found, [&](const RemoteRun& each) { return each.url == url && each.session == run.remote->session; });
    RemoteRun listed = own != found.end() ? *own : found.front();
    if (own != found.end() && !run.name.empty()) listed.name = run.name;
    return listed;
}

}  // namespace ridgeline
