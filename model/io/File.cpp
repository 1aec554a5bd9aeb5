#include "model/io/File.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "model/base/Error.h"

namespace ridgeline {
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

constexpr double kFreelyUnpacked = 256 << 20;
constexpr double kHighestRatio = 500;

FileStamp stampFrom(const struct stat& status) {
#ifdef __APPLE__
    const timespec modified = status.st_mtimespec;
#else
    const timespec modified = status.st_mtim;
#endif
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size), modified.tv_sec, modified.tv_nsec};
}

std::filesystem::path temporaryFolder() {
    std::error_code error;
    std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    return error ? "/tmp" : folder;
}

FileError unpackError(const std::filesystem::path& path) {
    const std::string cause = lastSystemError();
    return {path,
            fmt::format("cannot unpack it into {}: {}. Set TMPDIR to a writable folder with enough room",
                        temporaryFolder().string(), cause)};
}

}  // namespace

File::File(int descriptor, std::filesystem::path path) : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      path_(std::move(other.path_)),
      size_(other.size_),
      mostUnpacked_(other.mostUnpacked_),
      opened_(other.opened_) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(path_, other.path_);
    std::swap(size_, other.size_);
    std::swap(mostUnpacked_, other.mostUnpacked_);
    std::swap(opened_, other.opened_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) throw FileError(path, lastSystemError());
    File file(descriptor, path);
    struct stat status{};
    if (::fstat(descriptor, &status) != 0) throw FileError(path, lastSystemError());
    if (!S_ISREG(status.st_mode))
        throw FileError(path, "not a regular file; save the capture to a file first");
    file.size_ = static_cast<std::uint64_t>(status.st_size);
    file.mostUnpacked_ = kFreelyUnpacked + (kHighestRatio * static_cast<double>(file.size_));
    file.opened_ = stampFrom(status);
    return file;
}

File File::unpacked(const std::filesystem::path& standsFor) const {
    File file = temporary(standsFor);
    file.mostUnpacked_ = mostUnpacked_;
    return file;
}

void File::requireUnchanged() const {
    struct stat status{};
    if (opened_ && ::fstat(descriptor_, &status) == 0 && stampFrom(status) != opened_) throwChanged();
}

void File::throwChanged() const {
    throw FileError(path_, "the file has changed since it was opened. Open it again");
}

void File::limitUnpacking(std::uint64_t unpackedBytes, double share) const {
    if (static_cast<double>(unpackedBytes) <=
        std::min(mostUnpacked_, kFreelyUnpacked + (share * mostUnpacked_)))
        return;
    throw FileError(
        path_,
        "it unpacks to over 500 times its size, which no capture does. If you trust it, unpack it yourself");
}

FileStamp stampOf(const std::filesystem::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? stampFrom(status) : FileStamp();
}

bool liesWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
    const auto startsWithFolder = [&](const std::filesystem::path& whole) {
        const std::filesystem::path rest = whole.lexically_relative(folder);
        return !rest.empty() && *rest.begin() != "..";
    };
    std::error_code error;
    return startsWithFolder(path.lexically_normal()) &&
           startsWithFolder(std::filesystem::weakly_canonical(path, error)) && !error;
}

TemporaryFolder::TemporaryFolder() {
    std::string name = (std::filesystem::absolute(temporaryFolder()) / "ridgeline-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) {
        throw FileError(
            temporaryFolder(),
            fmt::format("cannot make a folder in it: {}. Set TMPDIR to another", lastSystemError()));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string readSmallFile(const std::filesystem::path& path, std::string_view what) {
    constexpr std::uint64_t kLargest = 16 << 20;
    const File file = File::open(path);
    if (file.size() > kLargest) throw FileError(path, "not " + std::string(what) + ": it is over 16 MiB");
    return file.read({0, file.size()});
}

File File::temporary(const std::filesystem::path& standsFor) {
    std::string name = temporaryFolder() / "ridgeline-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) throw unpackError(standsFor);
    ::unlink(name.c_str());
    return {descriptor, standsFor};
}

void File::read(std::uint64_t offset, std::span<char> into) const {
    while (!into.empty()) {
        const ssize_t count = ::pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw FileError(path_, lastSystemError());
        if (count == 0) throw FileError(path_, "the file has become shorter since it was opened");
        into = into.subspan(static_cast<std::size_t>(count));
        offset += static_cast<std::uint64_t>(count);
    }
}

std::string File::read(Extent extent) const {
    std::string bytes(extent.size, '\0');
    read(extent.offset, bytes);
    return bytes;
}

std::string File::readUpTo(std::uint64_t offset, std::uint64_t size) const {
    return offset < size_ ? read({offset, std::min(size, size_ - offset)}) : std::string();
}

void File::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw unpackError(path_);
        bytes.remove_prefix(static_cast<std::size_t>(count));
        size_ += static_cast<std::uint64_t>(count);
    }
}

}  // namespace ridgeline
