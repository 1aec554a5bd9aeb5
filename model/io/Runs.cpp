#include "model/io/Runs.h"

#include <algorithm>
#include <ranges>
#include <system_error>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/io/Archive.h"
#include "model/io/Decompress.h"

namespace ridgeline {
namespace {

constexpr int kDeepestSearch = 8;
constexpr const char* kNoCapture =
    "no capture in it: no .xplane.pb file, trace JSON, or CSV of Ascend's profiler or Nsight Compute";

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

/// A file that is named as an XSpace counts as one, so that opening it tells what is wrong with it.
template <typename ReadHead>
void addIfCandidate(const Path& path, const ReadHead& readHead, std::vector<CaptureFile>& files) {
    if (isNamedAsSpace(path)) files.push_back({path, {Content::XSpace}});
    if (isNamedAsText(path)) files.push_back({path, readHead()});
}

/// A folder without a capture may hold one in a form that is not supported.
void refuseUnsupportedIn(const Path& folder) {
    constexpr std::size_t kMostPeeks = 64;
    std::error_code ignored;
    std::vector<Path> files = list(folder, {}, ignored).files;
    std::ranges::sort(files);
    for (const Path& file : files | std::views::take(kMostPeeks)) {
        const Content content = peek(file).content;
        if (content == Content::Report || content == Content::OtherPacking || content == Content::Archive)
            throw FileError(file, explainRefusal(content));
    }
}

std::string folderName(const Path& folder) {
    const Path whole = std::filesystem::absolute(folder).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

/// The path below the log root, less the plugins/profile that every run has.
std::string runName(const Path& root, const Path& folder) {
    if (folder == root) return folderName(root);
    std::string name = folder.lexically_relative(root);
    constexpr std::string_view kCommonPart = "plugins/profile/";
    if (const std::size_t at = name.find(kCommonPart); at != std::string::npos)
        name.erase(at, kCommonPart.size());
    return name;
}

Run makeRun(const Path& root, Session session) {
    Run run{runName(root, session.folder), session.folder, std::move(session.files),
            std::filesystem::file_time_type::min(), std::move(session.jsonTwins)};
    if (session.sharesFolder) {
        const Path first = session.folder / *run.files.front().lexically_relative(session.folder).begin();
        run.name = (session.folder == root ? "" : run.name + '/') + captureStem(first);
        if (run.files.size() == 1 || ascendFolderOf(run.files.back()) == first) run.location = first;
    }
    for (const Path& file : run.files) {
        std::error_code ignored;
        run.modified = std::max(run.modified, std::filesystem::last_write_time(file, ignored));
    }
    return run;
}

std::vector<CaptureFile> searchTree(const Path& root, const Path& boundary, const Task& task) {
    std::vector<CaptureFile> files;
    std::vector<Path> seen;  // links to folders may form a loop
    std::vector<std::pair<Path, int>> pending{{root, 0}};
    while (!pending.empty()) {
        task.throwIfCancelled();
        const auto [folder, depth] = std::move(pending.back());
        pending.pop_back();
        std::error_code error;
        if (depth == 0 || std::filesystem::is_symlink(folder, error)) {
            const Path target = std::filesystem::canonical(folder, error);
            if (std::ranges::count(seen, target) > 0) continue;
            seen.push_back(target);
        }
        Listing listing = list(folder, boundary, error);
        if (error && depth == 0) throw FileError(root, error.message());
        for (const Path& file : listing.files) {
            task.throwIfCancelled();
            addIfCandidate(file, [&] { return peek(file); }, files);
        }
        if (depth == 0 && root != boundary && std::ranges::any_of(listing.files, isNamedAsSpace)) break;
        if (depth == kDeepestSearch) continue;
        for (Path& child : listing.folders) pending.emplace_back(std::move(child), depth + 1);
    }
    return files;
}

/// With the file's other slices; or the XSpace of which it is XProf's shortened copy.
Run runOfFile(const Path& path, const Path& boundary) {
    const Path folder = path.has_parent_path() ? path.parent_path() : ".";
    Session session{folder, {path}};
    const std::string name = path.filename();
    std::error_code ignored;
    for (const Path& other : contains(name, ".trace.json") || contains(name, "slice")
                                 ? list(folder, boundary, ignored).files
                                 : std::vector<Path>()) {
        if (isNamedAsSpace(other) && isNamedAsText(path) && captureStem(other) == captureStem(path))
            session = {folder, {other}, {path}};
        if (isSliceWith(other, path) && other.filename() != name)
            session.files.push_back(other.has_parent_path() && !path.has_parent_path() ? other.filename()
                                                                                       : other);
    }
    if (session.files.size() > 1) {
        std::vector<CaptureFile> slices;
        slices.reserve(session.files.size());
        for (const Path& file : session.files) slices.push_back({file, {Content::AscendTasks, true}});
        const std::vector<Path> newest = sessionsAmong(folder, std::move(slices)).front().files;
        session.files = std::ranges::count(newest, path) > 0 ? newest : std::vector{path};
    }
    Run run = makeRun(folder, std::move(session));
    run.name = captureStem(path);
    run.location = path;
    return run;
}

}  // namespace

std::vector<FileStamp> stampsOf(const Run& run) {
    std::vector<FileStamp> stamps;
    for (const auto* files : {&run.files, &run.jsonTwins})
        std::ranges::transform(*files, std::back_inserter(stamps), stampOf);
    return stamps;
}

Head peek(const Path& path) {
    try {
        return identify(decompressedHead(File::open(path), kHeadSize));
    } catch (const FileError&) {
        return {};
    }
}

std::vector<Run> findRuns(const Path& path, const Task& task) {
    std::vector<Run> runs = runsWithin(path, {}, task);
    if (!runs.empty()) return runs;
    refuseUnsupportedIn(path);
    throw FileError(path, std::string("this folder has ") + kNoCapture);
}

std::vector<Run> runsWithin(const Path& path, const Path& boundary, const Task& task) {
    std::error_code error;
    const bool isFolder = std::filesystem::is_directory(path, error);
    if (error) throw FileError(path, error.message());
    if (!isFolder) return {runOfFile(path, boundary)};

    const Path root = path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
    std::vector<Session> sessions = sessionsAmong(root, searchTree(root, boundary, task));
    if (sessions.empty()) {
        std::vector<CaptureFile> renamed;
        for (const Path& file : list(root, boundary, error).files) {
            if (mayBeRenamedSpace(file) && peek(file).content == Content::XSpace)
                renamed.push_back({file, {Content::XSpace}});
        }
        sessions = sessionsAmong(root, std::move(renamed));
    }

    std::vector<Run> runs;
    runs.reserve(sessions.size());
    for (Session& session : sessions) runs.push_back(makeRun(root, std::move(session)));
    // Sibling folders are named by their time, which unlike the files' dates survives copying.
    const auto isTimestamped = [&](const Run& run) {
        const std::string name = run.location.filename();
        return name.size() == 19 && name.find_first_not_of("0123456789_") == std::string::npos;
    };
    const bool byName = std::ranges::all_of(runs, isTimestamped);
    std::ranges::sort(runs, [&](const Run& a, const Run& b) {
        if (byName && a.location.filename() != b.location.filename()) {
            return a.location.filename() > b.location.filename();
        }
        return a.modified != b.modified ? a.modified > b.modified : a.name > b.name;
    });
    return runs;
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
    if (left.files.empty()) throw FileError(run.location, "the run's files are gone");
    return left;  // it was joined from several
}

Run joinRuns(const std::vector<Run>& runs) {
    Run joined = runs.at(0);
    for (std::size_t index = 1; index < runs.size(); ++index) {
        const Run& other = runs[index];
        Path common;
        for (auto a = joined.location.begin(), b = other.location.begin();
             a != joined.location.end() && b != other.location.end() && *a == *b; ++a, ++b)
            common /= *a;
        joined.location = common;
        joined.name += " + " + other.name;
        joined.files.insert(joined.files.end(), other.files.begin(), other.files.end());
        joined.jsonTwins.insert(joined.jsonTwins.end(), other.jsonTwins.begin(), other.jsonTwins.end());
    }
    return joined;
}

std::vector<File> runInArchive(const File& archive, const Task& task, std::vector<Note>& notes) {
    std::vector<File> members = unpackArchive(
        archive, [](const Path& name) { return isNamedAsSpace(name) || isNamedAsText(name); }, task, notes);
    std::vector<CaptureFile> files;
    for (const File& member : members)
        addIfCandidate(member.path(), [&] { return identify(decompressedHead(member, kHeadSize)); }, files);
    std::vector<Run> runs;
    for (Session& session : sessionsAmong(archive.path(), std::move(files)))
        runs.push_back(makeRun(archive.path(), std::move(session)));
    if (runs.empty()) throw FileError(archive.path(), std::string("this archive has ") + kNoCapture);
    const Run& chosen = *std::ranges::max_element(runs, naturalLess, &Run::name);
    if (runs.size() > 1) {
        notes.push_back(Note::warning(
            "several_runs", "The archive has {0} runs, and this is {1}. Unpack it to choose another.",
            runs.size(), chosen.name));
    }
    std::vector<File> wanted;
    for (const Path& path : chosen.files) {
        const auto member = std::ranges::find(members, path, &File::path);
        wanted.push_back(std::move(*member));
        members.erase(member);
    }
    return wanted;
}

}  // namespace ridgeline
