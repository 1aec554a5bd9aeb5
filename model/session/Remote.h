#pragma once

#include "model/platform/Rclone.h"
#include "model/session/Runs.h"

namespace ridgeline {

/// A run in a bucket or on another machine, as far as its files' names tell. Nothing of it is fetched yet.
struct RemoteRun {
    struct Host {
        std::string name;
        std::vector<RemoteFile> files;

        std::uint64_t size() const;
    };

    std::string name;
    std::string folder;  ///< its files' paths are below this
    std::string url;     ///< of that folder, or of its one file
    std::vector<Host> hosts;
    double modified = 0;
    std::string session;  ///< its first host, where the folder has several runs
};

/// Newest first. Throws FileError if there is none.
std::vector<RemoteRun> runsInListing(const RemoteListing& listing);

inline std::vector<RemoteRun> findRemoteRuns(const std::string& url, const Task& task) {
    return runsInListing(listRemote(url, task));
}

/// The one of that name, or the newest. Throws UsageError.
const RemoteRun& chooseRemoteRun(const std::vector<RemoteRun>& runs, const std::vector<std::string>& names);

/// Fetches these hosts, or all, and gives what their files then turn out to be, newest first. A host may go
/// by its rank. Throws FileError and UsageError.
std::vector<Run> fetchRun(const RemoteRun& run, const std::vector<std::string>& hosts, const Task& task);

/// What stands for it in a list of runs. It has no files.
Run unfetched(const RemoteRun& run);

/// Lists such a run, or one that was fetched, as it is now.
RemoteRun listAgain(const Run& run, const Task& task);

/// Its copy in the cache.
std::filesystem::path fetchFile(const std::string& url, const Task& task);

/// findRuns() for a path that the user gave, which may be remote: then the chosen run's chosen hosts are
/// fetched, and `names` is used up.
std::vector<Run> findOrFetchRuns(const std::string& path, std::vector<std::string>& names,
                                 const std::vector<std::string>& hosts, const Task& task);

}  // namespace ridgeline
