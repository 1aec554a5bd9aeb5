#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "model/base/Note.h"
#include "model/base/Task.h"
#include "model/ingest/CaptureFiles.h"
#include "model/platform/Archive.h"
#include "model/platform/File.h"
#include "model/platform/Link.h"

namespace ridgeline {

/// Where a run's files were fetched from.
struct RemoteOrigin {
    std::string folder;          ///< "gs://bucket/logs/run"
    std::filesystem::path copy;  ///< of that folder, in the cache
    std::string url;             ///< as in RemoteRun, as is the next
    std::string session;
    std::vector<std::string> hosts;  ///< if only some were fetched
    std::size_t otherHosts = 0;

    std::string urlOf(const std::filesystem::path& file) const {
        return folder + '/' + file.lexically_relative(copy).string();
    }
};

/// One profiling session: the files of its hosts, or an archive of them.
struct Run {
    std::string name;
    std::filesystem::path location;  ///< the file or folder to open it by
    std::vector<std::filesystem::path> files;
    std::chrono::nanoseconds modified{};            ///< since 1970
    std::vector<std::filesystem::path> jsonCopies;  ///< as in Session
    std::vector<std::string> otherNames;            ///< of its hosts' further folders

    std::vector<std::filesystem::path> joined;  ///< a file of each other run that was joined to it

    std::optional<RemoteOrigin> remote;

    /// What opens it in the window.
    Link linkTo(std::string_view view) const;
    bool isNamed(const std::string& wanted) const {
        return wanted == name || std::ranges::count(otherNames, wanted) > 0;
    }
};

/// They differ once one of the run's files has changed.
std::vector<FileStamp> stampsOf(const Run& run);

/// The runs at `path`, newest first: a file, a folder of host files, a log root with runs below it, or
/// kStandardInput. Excerpts come after all others. Throws FileError if there are none.
std::vector<Run> findRuns(const std::filesystem::path& path, const Task& task = {});

/// The same for a program that may read only under `boundary`, which must be canonical: links that lead out
/// of it are not followed. All folders are searched, and there may be no run.
std::vector<Run> runsWithin(const std::filesystem::path& path, const std::filesystem::path& boundary,
                            const Task& task);

/// Those that these files under `root` make, whatever else is there. There is at least one.
std::vector<Run> runsAmong(const std::filesystem::path& root, const std::vector<std::filesystem::path>& paths,
                           const Task& task);

/// With the files that have joined it, and without those that are gone. Throws FileError if there is no run
/// left.
Run findAgain(const Run& run, const Task& task);

/// One run out of several, for hosts that saved their files in different folders.
Run joinRuns(const std::vector<Run>& runs);

/// Whether these runs' files would be one run if they lay in one folder.
bool areOneJob(const std::vector<Run>& runs, const Task& task);

/// The files of the run in an archive: of the newest, with a note, if it has several.
std::vector<Member> runInArchive(const File& archive, const Task& task, std::vector<Note>& notes);

/// Whether the archive lists a capture among its first members.
bool holdsCapture(const std::filesystem::path& archive);

/// No capture if the file cannot be read. A compressed one is unpacked no further than its head.
Head peek(const std::filesystem::path& path);

/// As peek(), but a file whose name leaves no doubt counts as that format's even if it is damaged.
Head headOf(const std::filesystem::path& path);

}  // namespace ridgeline
