#include "model/io/CaptureFiles.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "model/base/Decimal.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

bool removeSuffix(std::string& name, const std::string& suffix) {
    if (name.size() <= suffix.size() || !absl::EndsWithIgnoreCase(name, suffix)) return false;
    name.resize(name.size() - suffix.size());
    return true;
}

std::string withoutCompressionSuffix(const fs::path& file) {
    std::string name = file.filename();
    for (const char* suffix : {".gz", ".zst", ".zstd"}) removeSuffix(name, suffix);
    return name;
}

/// A name as profilers make it: "op_summary_slice_1_20260511093035", "node1_4037.1682725898079".
struct StampedName {
    explicit StampedName(std::string_view name) {
        constexpr std::size_t kShortestStamp = 10;
        while (!name.empty()) {
            const std::string_view part = name.substr(0, name.find_first_of("._"));
            name.remove_prefix(std::min(name.size(), part.size() + 1));
            if (part.size() >= kShortestStamp && withoutTrailingDigits(part).empty()) {
                stamp = part;
            } else if (base.ends_with("slice_") && parseInteger(part)) {
                base.resize(base.size() - std::string_view("slice_").size());
                slice = parseInteger(part);
            } else {
                base += absl::AsciiStrToLower(std::string(part)) + '_';
            }
        }
    }

    std::string base;
    std::string stamp;
    std::optional<std::int64_t> slice;
};

bool isAscendFolder(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.ends_with("_ascend_pt") || name.ends_with("_ascend_ms");
}

bool liesUnder(const fs::path& file, std::string_view folder) {
    return std::ranges::count(file.parent_path(), fs::path(folder)) > 0;
}

/// "op_summary" for op_summary_0_1_20250101120000.csv.
std::string familyOf(const fs::path& file) {
    std::string base = StampedName(captureStem(file)).base;
    base.erase(base.find_last_not_of("0123456789_") + 1);
    return base;
}

bool isNamedAsAscendTimeline(const fs::path& file) {
    return isWordIn(familyOf(file), "trace_view msprof");
}

bool hasProfilersName(const fs::path& file) {
    return isWordIn(familyOf(file),
                    "trace_view msprof kernel_details op_summary op_statistic communication_statistic "
                    "hccl_statistic step_trace_time communication");
}

bool isAscend(const CaptureFile& file) {
    return file.head.isAscend ||
           (file.head.content == Content::TraceJson && !file.head.rank &&
            (isNamedAsAscendTimeline(file.path) || ascendFolderOf(file.path) != file.path.parent_path()));
}

/// One process's files describe its tasks several times: torch_npu's output repeats msprof's, and an export
/// the ones before it.
void dropRepeats(std::vector<CaptureFile>& files) {
    const auto isTorchOutput = [](const CaptureFile& file) {
        return liesUnder(file.path, "ASCEND_PROFILER_OUTPUT");
    };
    if (std::ranges::any_of(files, isTorchOutput)) std::erase_if(files, std::not_fn(isTorchOutput));
    if (std::ranges::any_of(files, isNamedAsAscendTimeline, &CaptureFile::path)) {
        std::erase_if(files, [](const CaptureFile& file) {
            return file.head.content == Content::TraceJson && !isNamedAsAscendTimeline(file.path);
        });
    }
    // Slices are written in order, so a later one that is older than the first is of another export.
    std::map<std::pair<fs::path, std::string>, std::pair<std::string, bool>> newest;
    for (const CaptureFile& file : files) {
        const StampedName name(captureStem(file.path));
        auto& known = newest[{file.path.parent_path(), name.base}];
        if (name.slice.value_or(0) == 0) known = std::max(known, {name.stamp, name.slice.has_value()});
    }
    std::erase_if(files, [&](const CaptureFile& file) {
        const StampedName name(captureStem(file.path));
        return name.stamp < newest[{file.path.parent_path(), name.base}].first;
    });
}

/// Leaves one file of each sort, with its slices. Returns the others, such as copies and other runs' tables,
/// unless they only repeat that one.
std::vector<std::vector<CaptureFile>> takeRivals(std::vector<CaptureFile>& files) {
    const auto sortOf = [](const CaptureFile& file) {
        return std::pair(file.head.content, containsAny(familyOf(file.path), {"communication", "hccl"}));
    };
    const auto nameOf = [](const CaptureFile& file) {
        return std::pair(file.path.parent_path(), StampedName(captureStem(file.path)).base);
    };
    const auto isExport = [](const CaptureFile& file) {
        return liesUnder(file.path, "mindstudio_profiler_output");
    };
    const auto rank = [&](const CaptureFile& file) {
        return std::tuple(!hasProfilersName(file.path), !isExport(file), std::ranges::distance(file.path),
                          familyOf(file.path));
    };
    std::vector<CaptureFile> all = std::exchange(files, {});
    std::stable_sort(all.begin(), all.end(),
                     [&](const CaptureFile& a, const CaptureFile& b) { return rank(a) < rank(b); });
    std::map<std::pair<fs::path, std::string>, std::vector<CaptureFile>> rivals;
    for (CaptureFile& file : all) {
        const auto chosen = std::ranges::find(files, sortOf(file), sortOf);
        if (chosen == files.end() || nameOf(*chosen) == nameOf(file)) {
            files.push_back(std::move(file));
            continue;
        }
        const bool repeats =
            hasProfilersName(file.path) && (familyOf(file.path) != familyOf(chosen->path) ||
                                            std::get<2>(rank(file)) != std::get<2>(rank(*chosen)));
        if (!repeats) rivals[nameOf(file)].push_back(std::move(file));
    }
    std::vector<std::vector<CaptureFile>> others;
    others.reserve(rivals.size());
    for (auto& [name, slices] : rivals) others.push_back(std::move(slices));
    return others;
}

/// What one process wrote in one session.
struct Source {
    std::vector<fs::path> files;
    fs::path folder;     ///< that it shares with the job's other processes
    std::string job;     ///< those of different jobs are never one run
    std::string worker;  ///< that a worker comes again means that another session began
    std::string stamp;
    std::optional<double> seconds;
};

Source ascendSource(const fs::path& root, std::vector<CaptureFile> files) {
    const fs::path own = ascendFolderOf(files.front().path);
    const StampedName name(own.filename().string());
    const bool hasSiblings =
        (isAscendFolder(own) || name.base.starts_with("prof_")) && own.native().size() > root.native().size();
    Source source{.folder = hasSiblings ? own.parent_path() : std::max(own, root),
                  .job = "ascend",
                  .worker = name.base,
                  .stamp = name.stamp};
    for (CaptureFile& file : files) source.files.push_back(std::move(file.path));
    return source;
}

Source textSource(const fs::path& root, const CaptureFile& file) {
    const StampedName name(captureStem(file.path));
    Source source{{file.path}, file.path.parent_path(), "json", name.base, name.stamp, file.head.seconds};
    if (file.head.content != Content::TraceJson) source.job = file.path.filename();
    if (!file.head.rank) return source;
    source.job = "world of " + std::to_string(file.head.worldSize.value_or(0));
    source.worker = std::to_string(*file.head.rank);
    if (source.folder != root && containsIgnoringCase(source.folder.filename().string(), "rank"))
        source.folder = source.folder.parent_path();
    return source;
}

/// Processes of one job begin within moments of each other. msprof's stamps are dates with the time of day.
bool beganApart(const Source& a, const Source& b) {
    constexpr std::size_t kToTheSecond = 14;
    constexpr std::int64_t kMostSeconds = 20;
    if (a.seconds && b.seconds) {
        // PyTorch counts from a base, which may stand at the file's end, and moves on once in three months.
        constexpr double kBasePeriod = 7'889'238;
        constexpr double kMostLag = 120;
        return std::abs(std::remainder(*a.seconds - *b.seconds, kBasePeriod)) > kMostLag;
    }
    if (a.job != "ascend" || a.stamp.size() < kToTheSecond || b.stamp.size() < kToTheSecond) return false;
    const auto secondsOf = [](std::string_view stamp) {
        const auto field = [stamp](std::size_t at) { return parseInteger(stamp.substr(at, 2)).value_or(0); };
        return ((((((field(4) * 31) + field(6)) * 24) + field(8)) * 60 + field(10)) * 60) + field(12);
    };
    return std::abs(secondsOf(a.stamp) - secondsOf(b.stamp)) > kMostSeconds;
}

void addSessions(std::vector<Source> sources, std::vector<Session>& sessions) {
    std::stable_sort(sources.begin(), sources.end(), [](const Source& a, const Source& b) {
        return a.stamp != b.stamp ? a.stamp < b.stamp
                                  : naturalLess(a.files.front().string(), b.files.front().string());
    });
    std::vector<std::vector<const Source*>> groups;
    for (const Source& source : sources) {
        auto group = std::ranges::find_if(groups, [&](const std::vector<const Source*>& members) {
            return members.front()->job == source.job && !beganApart(*members.back(), source) &&
                   std::ranges::count(members, source.worker, &Source::worker) == 0;
        });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&source);
    }
    for (const std::vector<const Source*>& members : groups) {
        Session& session = sessions.emplace_back(
            Session{.folder = members.front()->folder, .sharesFolder = groups.size() > 1});
        for (const Source* source : members)
            session.files.insert(session.files.end(), source->files.begin(), source->files.end());
    }
}

bool isNamedAsTrace(const fs::path& file) {
    return contains(file.filename().string(), ".trace.json") || file.filename() == "trace_view.json";
}

/// What the file has in common with others of its run, if anything. Ranks share a folder, and their names but
/// for the numbers or the host; an Ascend process's tables share its folder.
std::vector<std::string> kinshipOf(const fs::path& file) {
    if (hasProfilersName(file)) return {ascendFolderOf(file)};
    fs::path folder = file.parent_path();
    if (containsIgnoringCase(folder.filename().string(), "rank")) folder = folder.parent_path();
    std::string letters = captureStem(file);
    std::erase_if(letters, absl::ascii_isdigit);
    const std::string name = withoutCompressionSuffix(file);
    std::vector<std::string> keys{folder / (letters + fs::path(name).extension().string())};
    if (name.ends_with(".pt.trace.json")) keys.push_back(folder / "*.pt.trace.json");
    return keys;
}

/// Takes out the files that are no captures, and returns those that are named like one that is.
std::vector<fs::path> takeRuined(std::vector<CaptureFile>& files) {
    std::set<std::string> places;
    for (const CaptureFile& file : files) {
        if (file.head.content == Content::TraceJson || file.head.isAscend)
            for (std::string& key : kinshipOf(file.path)) places.insert(std::move(key));
    }
    std::vector<fs::path> ruined;
    for (CaptureFile& file : files) {
        if (isCapture(file.head.content)) continue;
        // A profiler writes such JSON when it has nothing to list.
        const bool isBlank = file.head.content == Content::OtherJson && !isNamedAsTrace(file.path);
        if (!isBlank && std::ranges::any_of(kinshipOf(file.path),
                                            [&](const std::string& key) { return places.contains(key); })) {
            ruined.push_back(file.path);
        } else if (isNamedAsTrace(file.path)) {
            file.head = {Content::TraceJson};
        }
    }
    std::erase_if(files, [](const CaptureFile& file) { return !isCapture(file.head.content); });
    return ruined;
}

/// It joins the session nearest in time that lacks its worker, or else is one of its own.
void addRuined(const fs::path& file, std::vector<Session>& sessions) {
    const StampedName name(captureStem(file));
    const auto isKin = [own = kinshipOf(file)](const fs::path& other) {
        return std::ranges::find_first_of(own, kinshipOf(other)) != own.end();
    };
    const auto isSameWorker = [&](const fs::path& other) {
        return other.parent_path() == file.parent_path() &&
               StampedName(captureStem(other)).base == name.base && !isSliceWith(other, file);
    };
    Session* nearest = nullptr;
    double least = 0;
    for (Session& session : sessions) {
        const auto kin = std::ranges::find_if(session.files, isKin);
        if (kin == session.files.end() || std::ranges::any_of(session.files, isSameWorker)) continue;
        const double apart = std::abs(parseReal(StampedName(captureStem(*kin)).stamp).value_or(0) -
                                      parseReal(name.stamp).value_or(0));
        // Whatever a stamp's unit, a millionth of the time since 1970 is half an hour.
        const bool isOfAnotherJob = !name.stamp.empty() && apart > 1e-6 * parseReal(name.stamp).value_or(0);
        if (isOfAnotherJob || (nearest != nullptr && apart >= least)) continue;
        nearest = &session;
        least = apart;
    }
    if (nearest != nullptr) {
        nearest->files.push_back(file);
    } else if (isNamedAsTrace(file)) {
        sessions.push_back({.folder = file.parent_path(), .files = {file}, .sharesFolder = true});
    }
}

}  // namespace

std::string captureStem(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    for (const char* suffix : {".pb", ".xplane", ".json", ".trace", ".pt", ".csv", ".zip", ".tar", ".tgz"})
        removeSuffix(name, suffix);
    return name;
}

bool isNamedAsSpace(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    return !name.starts_with('.') &&
           (removeSuffix(name, "xplane.pb") || removeSuffix(name, "xplane.riegeli") || name == "xplane.pb");
}

bool mayBeRenamedSpace(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    return !name.starts_with('.') && removeSuffix(name, ".pb") && !contains(name, "hlo_proto") &&
           !contains(name, "op_stats");
}

bool isNamedAsText(const fs::path& file) {
    std::string name = withoutCompressionSuffix(file);
    return !name.starts_with('.') &&
           (removeSuffix(name, ".json") || removeSuffix(name, ".csv") || removeSuffix(name, ".tsv"));
}

fs::path ascendFolderOf(const fs::path& file) {
    constexpr int kDeepestFile = 4;
    fs::path found = file.parent_path();
    fs::path folder = found;
    for (int depth = 0; depth < kDeepestFile; ++depth, folder = folder.parent_path()) {
        if (isAscendFolder(folder)) return folder;
        const std::string name = folder.filename();
        if (name.starts_with("PROF_") && parseInteger(name.substr(5, 1))) found = folder;
        if (name == "ASCEND_PROFILER_OUTPUT" || name == "mindstudio_profiler_output")
            found = folder.parent_path();
    }
    return found;
}

bool isSliceWith(const fs::path& file, const fs::path& other) {
    const StampedName name(captureStem(file));
    const StampedName otherName(captureStem(other));
    return name.slice && otherName.slice && name.base == otherName.base &&
           file.extension() == other.extension();
}

std::vector<std::vector<std::size_t>> filesByHost(std::span<const CaptureFile> files) {
    std::vector<std::vector<std::size_t>> hosts;
    std::map<fs::path, std::size_t> byFolder;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const std::size_t host =
            isAscend(files[index])
                ? byFolder.try_emplace(ascendFolderOf(files[index].path), hosts.size()).first->second
                : hosts.size();
        (host == hosts.size() ? hosts.emplace_back() : hosts[host]).push_back(index);
    }
    return hosts;
}

std::vector<Session> sessionsAmong(const fs::path& root, std::vector<CaptureFile> files) {
    std::vector<fs::path> ruined = takeRuined(files);
    // A compressed copy beside the plain file is the same.
    const auto identity = [](const CaptureFile& file) {
        return std::tuple(file.path.parent_path(), captureStem(file.path), file.head.content);
    };
    std::ranges::sort(files, [&](const CaptureFile& a, const CaptureFile& b) {
        if (a.path.parent_path() != b.path.parent_path())
            return naturalLess(a.path.parent_path().string(), b.path.parent_path().string());
        const std::string x = captureStem(a.path);
        const std::string y = captureStem(b.path);
        return x != y ? naturalLess(x, y)
                      : std::tie(a.head.content, a.path) < std::tie(b.head.content, b.path);
    });
    const auto copies = std::ranges::unique(files, {}, identity);
    files.erase(copies.begin(), copies.end());

    std::map<fs::path, Session> spaces;
    for (const CaptureFile& file : files) {
        if (file.head.content == Content::XSpace) spaces[file.path.parent_path()].files.push_back(file.path);
    }
    std::erase_if(files, [&](const CaptureFile& file) {
        const auto beside = spaces.find(file.path.parent_path());
        const bool isTwin = beside != spaces.end() && file.head.content == Content::TraceJson &&
                            !contains(file.path.filename().string(), ".pt.");
        if (isTwin && std::ranges::count(beside->second.files, captureStem(file.path), captureStem) > 0)
            beside->second.jsonTwins.push_back(file.path);
        return isTwin || file.head.content == Content::XSpace;
    });
    std::map<fs::path, std::vector<Source>> byFolder;
    for (const std::vector<std::size_t>& host : filesByHost(files)) {
        std::vector<CaptureFile> own;
        own.reserve(host.size());
        for (const std::size_t index : host) own.push_back(files[index]);
        if (isAscend(own.front())) {
            dropRepeats(own);
            for (std::vector<CaptureFile>& rival : takeRivals(own)) {
                const fs::path first = rival.front().path;
                Source apart = ascendSource(root, std::move(rival));
                apart.job = first;
                byFolder[apart.folder = first.parent_path()].push_back(apart);
            }
        }
        Source source =
            isAscend(own.front()) ? ascendSource(root, std::move(own)) : textSource(root, own.front());
        byFolder[source.folder].push_back(std::move(source));
    }
    std::vector<Session> sessions;
    for (auto& [folder, sources] : byFolder) addSessions(std::move(sources), sessions);
    std::ranges::sort(ruined);
    for (const fs::path& file : ruined) {
        if (!spaces.contains(file.parent_path())) addRuined(file, sessions);
    }
    for (Session& session : sessions) session.sharesFolder |= spaces.contains(session.folder);
    for (auto& [folder, session] : spaces) {
        session.folder = folder;
        sessions.push_back(std::move(session));
    }
    return sessions;
}

}  // namespace ridgeline
