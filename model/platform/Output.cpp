#include "model/platform/Output.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <deque>
#include <set>
#include <system_error>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Decompress.h"
#include "model/platform/Signals.h"

namespace ridgeline {
namespace {

std::error_code writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return {errno, std::generic_category()};
        if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return {};
}

std::error_code writeTo(const std::filesystem::path& path, int flags, const OutputFile& file) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) return {errno, std::generic_category()};
    absl::Cleanup closing = [descriptor] { ::close(descriptor); };
    std::error_code error = writeAll(descriptor, file.bytes);
    for (std::string piece; !error && file.more && !(piece = file.more()).empty();) {
        if (DeferredSignals::pending() != 0) throw Cancelled();
        error = writeAll(descriptor, piece);
    }
    std::move(closing).Cancel();
    if (::close(descriptor) != 0 && !error) error = {errno, std::generic_category()};
    return error;
}

void requireWritten(const std::filesystem::path& path, std::error_code error) {
    if (error) throw FileError(path, msg("cannot write: {0}", error.message()));
}

/// The shell has opened what it leads to, perhaps to add to a log.
bool isOwnDescriptor(const std::filesystem::path& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
           path.parent_path() == "/proc/self/fd";
}

/// A file's new content, written beside it. It goes away unless it is put in place.
class Draft {
public:
    explicit Draft(const OutputFile& file) : path_(file.path) {
        std::error_code error;
        if (std::filesystem::is_directory(path_, error))
            requireWritten(path_, std::make_error_code(std::errc::is_a_directory));

        target_ = std::filesystem::weakly_canonical(path_, error);
        if (error) target_ = path_;
        if (std::filesystem::exists(target_, error) && ::access(target_.c_str(), W_OK) != 0)
            requireWritten(path_, {errno, std::generic_category()});
        draft_ = target_.parent_path() /
                 fmt::format(".{:x}.{}.part", std::filesystem::hash_value(target_), ::getpid());
        absl::Cleanup removal = [this] { ::unlink(draft_.c_str()); };
        requireWritten(path_, writeTo(draft_, O_CREAT | O_EXCL, file));
        std::move(removal).Cancel();
        const std::filesystem::file_status old = std::filesystem::status(target_, error);
        if (std::filesystem::exists(old)) std::filesystem::permissions(draft_, old.permissions(), error);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        if (!draft_.empty()) ::unlink(draft_.c_str());
    }

    void putInPlace() {
        std::error_code error;
        std::filesystem::rename(draft_, target_, error);
        requireWritten(path_, error);
        draft_.clear();
    }

private:
    std::filesystem::path path_;
    std::filesystem::path target_;
    std::filesystem::path draft_;
};

constexpr std::string_view kListName = ".ridgeline-files";
constexpr std::string_view kListHeading = "Files that Ridgeline wrote here, version 1";

/// By which a file is known again, unless somebody has changed it.
std::string listEntryOf(const std::filesystem::path& name, std::string_view bytes) {
    return fmt::format("{:08x} {} {}",
                       ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()), bytes.size(),
                       name.string());
}

/// The names of the listed files that are still as they were written, with the list's own.
std::set<std::filesystem::path> ownFilesIn(const std::filesystem::path& folder) {
    constexpr std::uint64_t kLongestList = 1 << 20;
    const auto isPlain = [&](const std::filesystem::path& name) {
        std::error_code ignored;
        return name == name.filename() &&
               std::filesystem::is_regular_file(std::filesystem::symlink_status(folder / name, ignored));
    };
    if (!isPlain(kListName)) return {};
    const std::string list = File::open(folder / kListName).readUpTo(0, kLongestList);
    if (!list.starts_with(std::string(kListHeading) + '\n')) return {};
    std::set<std::filesystem::path> names{kListName};
    for (const std::string_view entry : split(list, '\n')) {
        const std::filesystem::path name = afterLast(entry, ' ');
        if (!isPlain(name)) continue;
        const File file = File::open(folder / name);
        if (contains(entry, fmt::format(" {} ", file.size())) &&
            listEntryOf(name, file.read({0, file.size()})) == entry)
            names.insert(name);
    }
    return names;
}

}  // namespace

void replaceFiles(const std::vector<OutputFile>& files, const std::filesystem::path& folder) {
    std::error_code error;
    // A device or a pipe cannot be replaced, and may block for long.
    if (files.size() == 1 &&
        (std::filesystem::is_other(files.front().path, error) || isOwnDescriptor(files.front().path))) {
        requireWritten(files.front().path, writeTo(files.front().path, O_APPEND, files.front()));
        return;
    }
    const DeferredSignals signals;
    const bool isNew = !folder.empty() && std::filesystem::create_directories(folder, error);
    if (error && !folder.empty())
        throw FileError(folder, msg("cannot make the folder: {0}", error.message()));
    try {
        std::deque<Draft> drafts;
        for (const OutputFile& file : files) {
            drafts.emplace_back(file);
            if (DeferredSignals::pending() != 0) throw Cancelled();
        }
        for (Draft& draft : drafts) draft.putInPlace();
    } catch (const std::exception&) {
        if (isNew) std::filesystem::remove(folder, error);
        throw;
    }
}

void writeOwnFolder(const std::filesystem::path& folder, std::vector<OutputFile> files) {
    std::string list = std::string(kListHeading) + '\n';
    for (const OutputFile& file : files) list += listEntryOf(file.path, file.bytes) + '\n';
    files.push_back({kListName, list});

    std::set<std::filesystem::path> stale = ownFilesIn(folder);
    std::error_code ignored;
    for (OutputFile& file : files) {
        const bool isOwn = stale.erase(file.path) > 0;
        file.path = folder / file.path;
        if (!isOwn && std::filesystem::exists(std::filesystem::symlink_status(file.path, ignored)))
            throw FileError(file.path, lit("Ridgeline did not write this file, or it has been changed since, "
                                           "so it is not replaced. Remove it, or choose another folder"));
    }
    replaceFiles(files, folder);
    for (const std::filesystem::path& name : stale) std::filesystem::remove(folder / name, ignored);
}

void writeStandardOutput(std::string_view bytes) {
    requireWritten(lit("standard output"), writeAll(STDOUT_FILENO, bytes));
}

bool standardErrorIsTerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace ridgeline
