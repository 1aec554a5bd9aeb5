#include "model/session/Runs.h"

#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <system_error>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Decompress.h"
#include "model/platform/Link.h"
#include "model/session/Formats.h"
#include "model/session/Sessions.h"

namespace ridgeline {
namespace {

constexpr int kDeepestSearch = 8;
constexpr const char* kNoCapture =
    lit("no capture in it: nothing of XProf, PyTorch's profiler, Nsight, rocprofv3, Ascend's profiler or "
        "Perfetto");

using Path = std::filesystem::path;

struct Listing {
    std::vector<Path> files;
    std::vector<Path> folders;
};

/// With a boundary, less the links that lead out of it.
Listing list(const Path& folder, const Path& boundary, std::error_code& error) {
    Listing listing;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (!boundary.empty() && entry->is_symlink(ignored) && !liesWithin(entry->path(), boundary)) continue;
        if (!entry->is_directory(ignored)) {
            listing.files.push_back(entry->path());
        } else if (!entry->path().filename().string().starts_with('.')) {
            listing.folders.push_back(entry->path());
        }
    }
    return listing;
}

/// A file whose name leaves no doubt counts as that format's, so that opening it tells what is wrong with it.
Head headOfCandidate(const CaptureFile& file) {
    const Head presumed{.format = namingOf(file.path) == Naming::Unique ? &formatByName(file.path) : nullptr};
    try {
        const File opened = file.open();
        std::string bytes = opened.readUpTo(0, 64);
        const bool isPacked = compressionOf(bytes) != Compression::None;
        if (!presumed.isCapture() || isPacked) bytes = decompressedHead(opened, kHeadSize);
        const Head head = isPacked ? identify({file.path, bytes}) : identify(opened, {file.path, bytes});
        return presumed.isCapture() && (head.format != presumed.format || head.content != presumed.content)
                   ? presumed
                   : head;
    } catch (const FileError&) {
        return presumed;
    }
}

bool isCaptureMember(const Path& name, const ReadHead& readHead) {
    if (isNamedAsCapture(name)) return true;
    if (!isNamedAsText(name))
        return namingOf(name) == Naming::Possible && identify({name, readHead(kHeadSize)}).isSure;
    const std::string bytes = readHead(kHeadSize);
    const Head head = identify({name, bytes});
    return head.isCapture() ||
           (head.content == Content::Compressed && contains(name.filename().string(), "rank"));
}

CaptureFile describeFile(const Path& path) {
    const FileStamp stamp = stampOf(path);
    std::error_code ignored;
    // Files that cannot be looked at are not all one.
    return {
        .path = path,
        .modified =
            std::chrono::seconds(stamp.modifiedSeconds) + std::chrono::nanoseconds(stamp.modifiedNanoseconds),
        .identity = {stamp.device, stamp == FileStamp() ? std::filesystem::hash_value(path) : stamp.inode},
        .isLink = std::filesystem::is_symlink(path, ignored),
        .open = [path] { return File::open(path); }};
}

/// An archive is a run if it lists a capture, and is as old as that: it may have been packed much later.
bool dateByMembers(CaptureFile& archive) {
    constexpr std::time_t kYear2000 = 946'684'800;
    constexpr std::chrono::seconds kRounding(2);  // of a zip's times
    try {
        const std::optional<std::time_t> newest = newestMemberIn(archive.open(), isCaptureMember);
        if (newest > kYear2000)
            archive.modified = std::min<std::chrono::nanoseconds>(archive.modified,
                                                                  std::chrono::seconds(*newest) - kRounding);
        return newest.has_value();
    } catch (const FileError&) {
        return false;
    }
}

void addIfCandidate(const Path& path, std::vector<CaptureFile>& files) {
    const bool isArchive = isNamedAsArchive(path);
    const bool isNamed = isNamedAsCapture(path) || isNamedAsText(path);
    if (!isNamed && !isArchive && namingOf(path) == Naming::Other) return;
    CaptureFile file = describeFile(path);
    file.head = headOfCandidate(file);
    if (isNamed
            ? file.head.content != Content::Archive || isNamedAsCapture(path)
            : (isArchive ? file.head.content == Content::Archive && dateByMembers(file) : file.head.isSure))
        files.push_back(std::move(file));
}

/// A folder without a capture may hold one in a form that is not supported.
void refuseUnsupportedIn(const Path& folder) {
    constexpr std::size_t kMostPeeks = 64;
    std::error_code ignored;
    std::vector<Path> files = list(folder, {}, ignored).files;
    std::ranges::sort(files);
    for (const Path& file : files | std::views::take(kMostPeeks)) {
        const Content content = peek(file).content;
        if (content == Content::OtherPacking || content == Content::Archive)
            throw FileError(file, explainRefusal(content));
    }
}

/// The path below the log root, less the plugins/profile that every run has.
std::string runName(const Path& root, const Path& folder) {
    if (folder == root) {
        const Path whole = std::filesystem::absolute(root).lexically_normal();
        return (whole.has_filename() ? whole : whole.parent_path()).filename();
    }
    std::string name = folder.lexically_relative(root);
    constexpr std::string_view kCommonPart = "plugins/profile/";
    if (const std::size_t at = name.find(kCommonPart); at != std::string::npos)
        name.erase(at, kCommonPart.size());
    return name;
}

Run makeRun(const Path& root, const Session& session) {
    Run run{.name = runName(root, session.folder),
            .location = session.folder,
            .modified = std::chrono::nanoseconds::min(),
            .jsonCopies = session.jsonCopies};
    for (const CaptureFile& file : session.files) {
        run.files.push_back(file.path);
        run.modified = std::max(run.modified, file.modified);
    }
    if (session.sharesFolder) {
        const Path first = session.folder / *run.files.front().lexically_relative(session.folder).begin();
        run.name = (session.folder == root ? "" : run.name + '/') + captureStem(first);
        if (run.files.size() == 1 || hostFolderAround(run.files.back()) == first) run.location = first;
    }
    for (const Path& folder : session.furtherFolders) {
        run.otherNames.push_back(runName(root, folder));
        run.location = folder.parent_path();
    }
    run.files.insert(run.files.end(), session.companions.begin(), session.companions.end());
    return run;
}

bool isAside(const Session& session) {
    return session.isExcerpt || session.isFrontEnd;
}

/// Newest first. A time in a name, unlike a file's date, survives copying; but it has no zone, so it orders
/// only runs that are named alike.
std::vector<Run> runsOf(const Path& root, const std::vector<Session>& sessions) {
    std::vector<std::pair<Run, const Session*>> found;
    found.reserve(sessions.size());
    for (const Session& session : sessions) found.emplace_back(makeRun(root, session), &session);
    std::ranges::sort(found, [](const auto& a, const auto& b) {
        if (isAside(*a.second) != isAside(*b.second)) return isAside(*b.second);
        return a.first.modified != b.first.modified ? a.first.modified > b.first.modified
                                                    : naturalLess(b.first.name, a.first.name);
    });
    const auto stampLength = [](const Session& session) {
        return isAside(session) ? 0 : session.stamp.size();
    };
    std::map<std::size_t, std::multimap<std::string, Run*, std::greater<>>> byStamp;
    for (auto& [run, session] : found)
        byStamp[stampLength(*session)].emplace(isAside(*session) ? "" : session->stamp, &run);

    std::vector<Run> runs;
    std::set<std::string> names;
    for (const auto& [ignored, session] : found) {
        auto& alike = byStamp[stampLength(*session)];
        Run& run = runs.emplace_back(std::move(*alike.extract(alike.begin()).mapped()));
        if (!names.insert(run.name).second) run.name = run.files.front().lexically_relative(root);
    }
    return runs;
}

/// A profiler made each of these folders for a capture. Where it then wrote none, or none that this user may
/// see, a file that cannot be opened stands for it, so that no older run does.
void addMissingCaptures(std::vector<CaptureFile> folders, std::vector<CaptureFile>& files) {
    std::set<Path> filled;
    for (const CaptureFile& file : files) {
        if (!file.head.isCapture() && !isNamedAsCapture(file.path)) continue;
        for (Path folder = file.path.parent_path(); filled.insert(folder).second;)
            folder = folder.parent_path();
    }
    for (CaptureFile& folder : folders) {
        if (filled.contains(folder.path) || formatOfFolder(folder.path.parent_path()) != nullptr) continue;
        folder.head = {.format = formatOfFolder(folder.path)};
        folder.path /= kMissingCapture;
        folder.open = [path = folder.path] { return File::open(path); };
        files.push_back(std::move(folder));
    }
}

/// An archive that cannot be listed is a run if it is named as another run is.
void addUnreadableArchives(const Path& root, std::vector<CaptureFile> archives,
                           std::vector<CaptureFile>& files) {
    std::set<Path> patterns;
    for (const CaptureFile& file : archives.empty() ? std::span<CaptureFile>() : files) {
        for (Path path = file.path; path.native().size() > root.native().size(); path = path.parent_path())
            patterns.insert(path.parent_path() / lettersOfName(path));
    }
    for (CaptureFile& archive : archives) {
        archive.head = {Content::Archive};
        if (patterns.contains(archive.path.parent_path() / lettersOfName(archive.path)))
            files.push_back(std::move(archive));
    }
}

std::vector<CaptureFile> searchTree(const Path& root, const Path& boundary, const Task& task) {
    std::vector<CaptureFile> files;
    std::vector<CaptureFile> profilersFolders;
    std::vector<CaptureFile> unreadable;
    std::set<FileStamp> seen;
    std::deque<std::pair<Path, int>> pending{{root, 0}};
    while (!pending.empty()) {
        task.throwIfCancelled();
        const auto [folder, depth] = std::move(pending.front());
        pending.pop_front();
        if (!seen.insert(stampOf(folder)).second) continue;
        std::error_code error;
        Listing listing = list(folder, boundary, error);
        if (error && depth == 0) throw FileError(root, error.message());
        for (const Path& file : listing.files) {
            task.throwIfCancelled();
            addIfCandidate(file, files);
            if (isNamedAsArchive(file) && peek(file).content != Content::Archive)
                unreadable.push_back(describeFile(file));
        }
        if (depth > 0 && formatOfFolder(folder) != nullptr) profilersFolders.push_back(describeFile(folder));
        if (depth == kDeepestSearch) continue;
        // Links come last, so that a folder goes by its own name.
        for (Path& child : listing.folders) {
            const auto place = std::filesystem::is_symlink(child, error) ? pending.end() : pending.begin();
            pending.emplace(place, std::move(child), depth + 1);
        }
    }
    addMissingCaptures(std::move(profilersFolders), files);
    addUnreadableArchives(root, std::move(unreadable), files);
    return files;
}

std::vector<Path> companionsBeside(const Path& path, const Path& boundary) {
    std::error_code ignored;
    Listing listing = list(path.has_parent_path() ? path.parent_path() : ".", boundary, ignored);
    for (const Path& folder : listing.folders) {
        if (isCompanion(folder))
            std::ranges::copy(list(folder, boundary, ignored).files, std::back_inserter(listing.files));
    }
    std::erase_if(listing.files, [](const Path& file) {
        return !folderExplainedBy(file) || !isNamedAsText(file) || peek(file).content != Content::TraceJson;
    });
    for (Path& file : listing.files) file = path.has_parent_path() ? file : file.lexically_relative(".");
    std::ranges::sort(listing.files);
    return listing.files;
}

/// With the files that go with it, or that it is a copy of.
Run runOfFile(const Path& path, const Path& boundary) {
    CaptureFile own = describeFile(path);
    Run run{.name = captureStem(path), .location = path, .files = {path}, .modified = own.modified};
    if (!isNamedAsText(path) && path.extension() != ".db") return run;
    own.head = headOfCandidate(own);
    const auto beside = [&] {
        std::vector<CaptureFile> files;
        std::error_code ignored;
        for (const Path& listed :
             list(path.has_parent_path() ? path.parent_path() : ".", boundary, ignored).files)
            files.push_back(describeFile(path.parent_path() / listed.filename()));
        return files;
    };
    for (const Importer* format : formats()) {
        const std::vector<CaptureFile> files = format->filesWith(own, beside);
        if (files.empty()) continue;
        run.files.clear();
        std::ranges::transform(files, std::back_inserter(run.files), &CaptureFile::path);
        if (std::ranges::count(run.files, path) == 0) run.jsonCopies = {path};
        return run;
    }
    if (own.head.content == Content::TraceJson && !folderExplainedBy(path))
        std::ranges::copy(companionsBeside(path, boundary), std::back_inserter(run.files));
    return run;
}

}  // namespace

Link Run::linkTo(std::string_view view) const {
    if (remote) {
        Link link{remote->url, remote->session, std::string(view)};
        for (const std::string& host : remote->hosts) link.fields.emplace_back("fetch", host);
        return link;
    }
    const auto nameOf = [this](const Path& file) {
        return file == location ? "" : file.lexically_relative(location).string();
    };
    Link link{location, nameOf(files.front()), std::string(view)};
    for (const Path& file : joined) link.fields.emplace_back("and-file", nameOf(file));
    return link;
}

std::vector<FileStamp> stampsOf(const Run& run) {
    std::vector<FileStamp> stamps;
    for (const auto* files : {&run.files, &run.jsonCopies})
        std::ranges::transform(*files, std::back_inserter(stamps), stampOf);
    return stamps;
}

bool holdsCapture(const Path& archive) {
    CaptureFile file = describeFile(archive);
    return dateByMembers(file);
}

Head peek(const Path& path) {
    try {
        return identify({path, decompressedHead(File::open(path), kHeadSize)});
    } catch (const FileError&) {
        return {};
    }
}

std::vector<Run> findRuns(const Path& path, const Task& task) {
    if (path.native() == kStandardInput) return {{.name = "stdin", .location = path, .files = {path}}};
    std::vector<Run> runs = runsWithin(path, {}, task);
    if (!runs.empty()) return runs;
    refuseUnsupportedIn(path);
    throw FileError(path, msg("this folder has {0}", kNoCapture));
}

std::vector<Run> runsWithin(const Path& path, const Path& boundary, const Task& task) {
    std::error_code error;
    const bool isFolder = std::filesystem::is_directory(path, error);
    if (error) throw FileError(path, error.message());
    if (!isFolder) return {runOfFile(path, boundary)};

    const Path root = path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
    return runsOf(root, sessionsAmong(root, searchTree(root, boundary, task), task));
}

Run findAgain(const Run& run, const Task& task) {
    std::error_code ignored;
    Run left = run;
    std::erase_if(left.files, [&](const Path& file) { return !std::filesystem::exists(file, ignored); });
    for (Run& found : findRuns(run.location.empty() ? "." : run.location, task)) {
        const auto isInIt = [&](const Path& file) { return std::ranges::count(found.files, file) > 0; };
        if (!std::ranges::all_of(left.files, isInIt) ||
            (left.files.empty() && found.location != run.location))
            continue;
        found.name = run.name;
        return found;
    }
    if (left.files.empty()) throw FileError(run.location, lit("the run's files are gone"));
    return left;  // it was joined from several
}

Run joinRuns(const std::vector<Run>& runs) {
    Run joined = runs.at(0);
    std::set<FileStamp> seen;
    const auto isNew = [&](const Path& file) {
        return seen.insert(stampOf(file)).second || stampOf(file) == FileStamp();
    };
    std::ranges::for_each(joined.files, isNew);
    for (std::size_t index = 1; index < runs.size(); ++index) {
        const Run& other = runs[index];
        Path common;
        for (auto a = joined.location.begin(), b = other.location.begin();
             a != joined.location.end() && b != other.location.end() && *a == *b; ++a, ++b)
            common /= *a;
        joined.location = common;
        joined.name += " + " + other.name;
        joined.joined.push_back(other.files.front());
        std::ranges::copy_if(other.files, std::back_inserter(joined.files), isNew);
        joined.jsonCopies.insert(joined.jsonCopies.end(), other.jsonCopies.begin(), other.jsonCopies.end());
    }
    return joined;
}

std::vector<Member> runInArchive(const File& archive, const Task& task, std::vector<Note>& notes) {
    std::vector<Member> members = unpackArchive(
        archive,
        [](const Path& name, bool isFolder) {
            return isFolder ? formatOfFolder(name) != nullptr
                            : isNamedAsText(name) || namingOf(name) != Naming::Other;
        },
        task, notes);
    std::vector<CaptureFile> files;
    std::vector<CaptureFile> folders;
    std::map<Path, Member*> byPath;
    for (Member& member : members) {
        constexpr std::time_t kLatest = std::time_t{1} << 33;
        CaptureFile file{
            .path = member.file.path(),
            .modified = std::chrono::seconds(std::clamp<std::time_t>(member.modified, 0, kLatest)),
            .identity = {0, member.entry},
            .isLink = member.isLink,
            .open = [&member] { return member.file.linkedAs(member.file.path()); }};
        file.head = headOfCandidate(file);
        if (namingOf(file.path) == Naming::Possible && !file.head.isSure) continue;
        if (!member.isFolder) byPath[file.path] = &member;
        (member.isFolder ? folders : files).push_back(std::move(file));
    }
    addMissingCaptures(std::move(folders), files);
    const std::vector<Run> runs =
        runsOf(archive.path(), sessionsAmong(archive.path(), std::move(files), task));
    std::vector<Member> wanted;
    for (const Path& path : runs.empty() ? std::vector<Path>() : runs.front().files)
        wanted.push_back(byPath.contains(path) ? std::move(*std::exchange(byPath[path], nullptr))
                                               : Member{File::temporary(path)});
    if (runs.size() > 1) {
        notes.push_back(Note("several_runs",
                             msg("The archive has {0} runs, and this is {1}. Unpack it to choose another.",
                                 runs.size(), runs.front().name)));
    }
    // What cannot be unpacked may have been of this run.
    for (const auto& [path, member] : byPath) {
        if (member != nullptr && !member->failure.empty() && runs.size() < 2)
            wanted.push_back(std::move(*member));
    }
    if (wanted.empty()) throw FileError(archive.path(), msg("this archive has {0}", kNoCapture));
    return wanted;
}

bool areOneJob(const std::vector<Run>& runs, const Task& task) {
    std::vector<CaptureFile> files;
    for (const Run& run : runs) {
        for (const Path& path : run.files) {
            CaptureFile& file = files.emplace_back(describeFile(path));
            file.head = headOfCandidate(file);
            const Path own = file.path.lexically_relative(hostFolderAround(path) == path.parent_path()
                                                              ? path.parent_path()
                                                              : hostFolderAround(path).parent_path());
            // Ranks' files may have one name, in folders of their own.
            const bool isTaken = std::ranges::count(files, "/run" / own, &CaptureFile::path) > 0;
            if (isTaken && !file.head.rank) return false;
            file.path = "/run" / (isTaken ? Path(fmt::format("{}_{}", files.size(), own.string())) : own);
        }
    }
    return sessionsAmong("/run", std::move(files), task).size() == 1;
}

std::vector<Run> runsAmong(const Path& root, const std::vector<Path>& paths, const Task& task) {
    std::vector<CaptureFile> files;
    for (const Path& path : paths) addIfCandidate(path, files);
    std::vector<Run> runs = runsOf(root, sessionsAmong(root, std::move(files), task));
    // Opening them tells what is wrong with them.
    if (runs.empty() || paths.size() == 1)
        runs = {{.name = captureStem(paths.front()), .location = paths.front(), .files = paths}};
    return runs;
}

Head headOf(const Path& path) {
    return headOfCandidate(describeFile(path));
}

}  // namespace ridgeline
