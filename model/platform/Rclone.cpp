#include "model/platform/Rclone.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/base/Units.h"
#include "model/platform/Cache.h"
#include "model/platform/File.h"
#include "model/platform/Process.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

bool isBucket(std::string_view url) {
    return url.starts_with("gs://") || url.starts_with("s3://");
}

/// It becomes an argument of ssh, and a part of rclone's own syntax.
bool isHostName(std::string_view name) {
    return !name.empty() && absl::ascii_isalnum(name.front()) && std::ranges::all_of(name, [](char letter) {
        return absl::ascii_isalnum(letter) || contains("._-@", {&letter, 1});
    });
}

bool staysBelow(const fs::path& path) {
    return std::ranges::count(path, "..") == 0 &&
           path.native().find_first_of(std::string_view("\n\r\0", 3)) == std::string::npos;
}

Message remedyFor(std::string_view url, const std::string& log) {
    if (containsAny(log, {"unknown flag: --sftp-ssh"}))
        return lit("Reading over ssh takes rclone 1.64 or later");
    if (containsAny(log, {"directory not found", "NoSuchBucket", "bucket does not exist"}))
        return lit("Nothing is there. Check the path");
    if (url.starts_with("gs://"))
        return lit("Check that you may read it, and log in with `gcloud auth application-default login`");
    if (url.starts_with("s3://"))
        return lit(
            "Check that you may read it: rclone takes AWS_PROFILE or AWS_ACCESS_KEY_ID, and "
            "RCLONE_S3_ENDPOINT for a store other than Amazon's");
    return msg("Check that `ssh {0}` logs in without a question", url.substr(0, url.find(':')));
}

/// Returns what it printed.
std::string runRclone(std::vector<std::string> arguments, const std::string& url, const Task& task,
                      const std::function<void(std::string_view printed)>& meanwhile = {}) {
    const std::optional<fs::path> program = findProgram("rclone");
    if (!program)
        throw FileError(url, lit("reading from a bucket or another machine takes rclone. Install it "
                                 "(rclone.org), or copy the files here"));
    const TemporaryFolder work;
    arguments.insert(arguments.begin(), {*program, "--log-file", work.path() / "log", "--ask-password=false",
                                         "--retries=1", "--low-level-retries=3", "--contimeout=20s"});
    const auto textOf = [&](const char* name, std::uint64_t last = UINT64_MAX) {
        const std::uint64_t size = stampOf(work.path() / name).size;
        return size == 0 ? std::string()
                         : File::open(work.path() / name).readUpTo(size - std::min(size, last), size);
    };
    const ProcessEnd end = runProcess(arguments, std::chrono::hours(24), work.path() / "out", [&] {
        if (meanwhile) meanwhile(textOf("out", 200));
        return !task.isCancelled();
    });
    task.throwIfCancelled();
    if (end.succeeded()) return textOf("out");
    const std::string log = textOf("log");
    const std::string_view last = afterLast(trimmed(log), '\n');
    // A line of its log begins with the date and the time.
    throw FileError(url,
                    msg("rclone cannot read it ({0}). {1}",
                        last.empty() ? end.describe()
                                     : elideMiddle(last.substr(std::min<std::size_t>(last.size(), 20)), 400),
                        remedyFor(url, log)));
}

/// The arguments that name the place to rclone, with the user's own credentials.
std::vector<std::string> sourceArguments(const std::string& url, const Task& task) {
    if (!staysBelow(url.substr(placeOfRemote(url).size())))
        throw FileError(url, lit("a remote path cannot have \"..\" in it"));
    if (url.starts_with("gs://")) return {":gcs,env_auth=true:" + url.substr(5)};
    if (url.starts_with("s3://")) return {":s3,env_auth=true:" + url.substr(5)};
    const std::string place = placeOfRemote(url);
    if (std::ranges::count(split(runRclone({"listremotes"}, url, task), '\n'), place) > 0) return {url};
    // The user's ssh knows the host's key, jump hosts and agent. rclone's own would trust any key.
    return {"--sftp-ssh", "ssh -o BatchMode=yes " + place.substr(0, place.size() - 1),
            ":sftp,shell_type=none:" + url.substr(place.size())};
}

}  // namespace

bool isRemote(std::string_view path) {
    if (isBucket(path)) return true;
    const std::size_t colon = path.find(':');
    std::error_code ignored;
    return colon != std::string_view::npos && isHostName(path.substr(0, colon)) &&
           !path.substr(colon).starts_with("://") && !fs::exists(*fs::path(path).begin(), ignored);
}

std::string placeOfRemote(std::string_view url) {
    return std::string(isBucket(url) ? url.substr(0, url.find('/', 5)) : url.substr(0, url.find(':') + 1));
}

bool liesUnderRemote(std::string_view url, std::string_view allowed) {
    if (allowed.ends_with('/')) allowed.remove_suffix(1);
    return isRemote(url) && staysBelow(url.substr(placeOfRemote(url).size())) &&
           placeOfRemote(url) == placeOfRemote(allowed) && url.starts_with(allowed) &&
           (url.size() == allowed.size() || allowed.ends_with(':') || url[allowed.size()] == '/');
}

RemoteListing listRemote(const std::string& url, const Task& task) {
    RemoteListing listing{url};
    while (listing.folder.ends_with('/') && !listing.folder.ends_with(":/")) listing.folder.pop_back();
    const auto list = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--no-mimetype", "--use-server-modtime"});
        std::ranges::move(sourceArguments(listing.folder, task), std::back_inserter(arguments));
        return nlohmann::json::parse(runRclone(std::move(arguments), url, task));
    };
    try {
        const nlohmann::json entries =
            list({"lsjson", "--recursive", "--files-only", "--max-depth=8", "--fast-list"});
        for (const nlohmann::json& each : entries) {
            absl::Time modified;
            absl::ParseTime(absl::RFC3339_full, each.value("ModTime", ""), &modified, nullptr);
            RemoteFile file{
                each.at("Path").get<std::string>(),
                static_cast<std::uint64_t>(std::max<std::int64_t>(0, each.value("Size", std::int64_t{0}))),
                absl::ToDoubleSeconds(modified - absl::UnixEpoch())};
            if (file.path.is_relative() && staysBelow(file.path)) listing.files.push_back(std::move(file));
        }
        // A file lists as a folder that holds it would.
        listing.isOneFile = listing.files.size() == 1 &&
                            listing.folder.ends_with(listing.files.front().path.native()) &&
                            !list({"lsjson", "--stat"}).value("IsDir", true);
    } catch (const nlohmann::json::exception&) {
        throw FileError(url, lit("rclone's list of files cannot be understood"));
    }
    if (listing.isOneFile)
        listing.folder.resize(listing.folder.size() - listing.files.front().path.native().size());
    if (listing.folder.ends_with(':')) listing.folder += '.';
    if (listing.folder.ends_with(":/")) listing.folder += '.';
    if (listing.folder.ends_with('/')) listing.folder.pop_back();
    return listing;
}

fs::path fetchRemote(const std::string& folder, std::span<const RemoteFile> files, const Task& task) {
    std::vector<std::string> arguments = sourceArguments(folder, task);
    const std::string place = placeOfRemote(folder);
    const fs::path cache = madeCacheFolder("remote");
    const fs::path below = fs::path(folder.substr(place.size()));
    const fs::path copy =
        (cache / absl::StrReplaceAll(place, {{"://", "-"}, {":", below.is_absolute() ? "-root" : "-home"}}) /
         below.relative_path() / "")
            .lexically_normal()
            .parent_path();
    std::set<fs::path> wanted;
    std::uint64_t size = 0;
    const TemporaryFolder work;
    std::ofstream names(work.path() / "names");
    for (const RemoteFile& file : files) {
        wanted.insert(copy / file.path);
        size += file.size;
        names << file.path.native() << '\n';
    }
    names.close();
    if (size > cacheLimit())
        throw FileError(folder, msg("this takes {0}, and the cache holds {1}. Choose fewer hosts, summarize "
                                    "the run, or raise RIDGELINE_CACHE_GB",
                                    formatQuantity(static_cast<double>(size), Unit::Bytes),
                                    formatQuantity(static_cast<double>(cacheLimit()), Unit::Bytes)));
    makeRoom(cache, wanted, cacheLimit() - size);
    arguments.insert(arguments.begin(), {"copy", "--no-traverse", "--files-from-raw", work.path() / "names",
                                         "--stats=200ms", "--stats-one-line", "--progress"});
    arguments.push_back(copy);
    runRclone(std::move(arguments), folder, task, [&](std::string_view printed) {
        // Its last report is such as "1.2 MiB / 9.5 MiB, 12%, 3 MiB/s".
        const std::string_view before = printed.substr(0, printed.rfind('%'));
        task.report(Stage::Opening,
                    std::clamp(parseReal(afterLast(before, ' ')).value_or(0) / 100, 0.0, 1.0));
    });
    for (const fs::path& file : wanted) {
        std::error_code error;
        fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, error);
        if (error)
            throw FileError(folder + '/' + file.lexically_relative(copy).string(),
                            lit("it was listed, but did not arrive"));
    }
    return copy;
}

}  // namespace ridgeline
