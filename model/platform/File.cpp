#include "model/platform/File.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "model/base/Error.h"
#include "model/platform/Encoding.h"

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
    return {static_cast<std::uint64_t>(status.st_dev), status.st_ino,
            static_cast<std::uint64_t>(status.st_size), modified.tv_sec, modified.tv_nsec};
}

std::filesystem::path temporaryFolder() {
    std::error_code error;
    std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    return error ? "/tmp" : folder;
}

FileError unpackError(const std::filesystem::path& path) {
    const std::string cause = lastSystemError();
    return {path, msg("cannot unpack it into {0}: {1}. Set TMPDIR to a writable folder with enough room",
                      temporaryFolder().string(), cause)};
}

std::atomic<rlim_t> heldDescriptors = 0;

/// The rest are for the window, for outputs and for files that are open for a moment.
bool canHoldDescriptor() {
    rlimit limit{};
    return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 && heldDescriptors < limit.rlim_cur / 4;
}

// Without O_NONBLOCK, opening a pipe would wait for a writer.
int openToRead(const std::filesystem::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) throw FileError(path, lastSystemError());
    return descriptor;
}

std::mutex protectionMutex;
std::set<FileStamp> protectedInputs;

}  // namespace

struct File::Descriptor {
    explicit Descriptor(int opened) : number(opened) { ++heldDescriptors; }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        ::close(number);
        --heldDescriptors;
    }

    int number;
    std::atomic<std::uint64_t> written = 0;
};

File File::open(const std::filesystem::path& path) {
    if (path.native() == kStandardInput) return standardInput();
    File file(path);
    file.descriptor_ = std::make_shared<Descriptor>(openToRead(path));
    struct stat status{};
    if (::fstat(file.descriptor_->number, &status) != 0) throw FileError(path, lastSystemError());

    if (!S_ISREG(status.st_mode))
        throw FileError(path,
                        lit("not a regular file. Save it to one, or pipe a capture in and name it as -"));
    file.size_ = static_cast<std::uint64_t>(status.st_size);
    file.mostUnpacked_ = kFreelyUnpacked + (kHighestRatio * static_cast<double>(file.size_));
    file.opened_ = stampFrom(status);
    if (!canHoldDescriptor()) file.descriptor_.reset();
    return file;
}

// It can be read only once, and a run may be opened again.
File File::standardInput() {
    static const File kCopy = [] {
        protectInput("/dev/stdin");
        File copy = temporary("stdin");
        if (::isatty(STDIN_FILENO) != 0)
            throw FileError(copy.path_, lit("this is a terminal. Pipe a capture in, or name its file"));
        std::string block(1 << 20, '\0');
        for (ssize_t count = 0; (count = ::read(STDIN_FILENO, block.data(), block.size())) != 0;) {
            if (count < 0 && errno != EINTR) throw FileError(copy.path_, lastSystemError());
            if (count > 0) copy.append(std::string_view(block).substr(0, static_cast<std::size_t>(count)));
        }
        copy.mostUnpacked_ = kFreelyUnpacked + (kHighestRatio * static_cast<double>(copy.size_));
        return copy;
    }();
    return kCopy;
}

File File::linkedAs(const std::filesystem::path& path) const {
    File link(*this);
    link.path_ = path;
    return link;
}

File File::unpacked(const std::filesystem::path& standsFor) const {
    File file = temporary(standsFor);
    file.mostUnpacked_ = mostUnpacked_;
    return file;
}

void File::requireUnchanged() const {
    if (!opened_) return;
    struct stat status{};
    if (descriptor_ ? ::fstat(descriptor_->number, &status) == 0 && stampFrom(status) != opened_
                    : stampOf(path_) != opened_)
        throwChanged();
}

void File::throwChanged() const {
    throw FileError(path_, lit("the file has changed since it was opened. Open it again"));
}

void File::limitUnpacking(std::uint64_t unpackedBytes, double share) const {
    if (static_cast<double>(unpackedBytes) <=
        std::min(mostUnpacked_, kFreelyUnpacked + (share * mostUnpacked_)))
        return;
    throw FileError(path_, lit("it unpacks to over 500 times its size, which no capture does. If you trust "
                               "it, unpack it yourself"));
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
        throw FileError(temporaryFolder(),
                        msg("cannot make a folder in it: {0}. Set TMPDIR to another", lastSystemError()));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void protectInput(const std::filesystem::path& path) {
    const std::scoped_lock lock(protectionMutex);
    if (const FileStamp stamp = stampOf(path); stamp != FileStamp()) protectedInputs.insert(stamp);
}

bool isProtectedInput(const std::filesystem::path& path) {
    const std::scoped_lock lock(protectionMutex);
    return protectedInputs.contains(stampOf(path));
}

std::string readSmallFile(const std::filesystem::path& path, std::string_view what) {
    constexpr std::uint64_t kLargest = 16 << 20;
    const File file = File::open(path);
    if (file.size() > kLargest) throw FileError(path, msg("not {0}: it is over 16 MiB", Message::term(what)));
    protectInput(path);
    return asUtf8(file.read({0, file.size()}));
}

File File::temporary(const std::filesystem::path& standsFor) {
    static std::mutex mutex;
    static std::weak_ptr<Descriptor> shared;
    const std::scoped_lock lock(mutex);
    File file(standsFor);
    const bool shares = !canHoldDescriptor();
    if (shares) file.descriptor_ = shared.lock();
    if (file.descriptor_) return file;

    std::string name = temporaryFolder() / "ridgeline-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) throw unpackError(standsFor);
    ::unlink(name.c_str());
    file.descriptor_ = std::make_shared<Descriptor>(descriptor);
    if (shares) shared = file.descriptor_;
    return file;
}

void File::read(std::uint64_t offset, std::span<char> into) const {
    if (!descriptor_) {
        const Descriptor reopened(openToRead(path_));
        struct stat status{};
        if (::fstat(reopened.number, &status) != 0 || status.st_ino != opened_->inode) throwChanged();
        return readStored(reopened.number, offset, into);
    }
    if (opened_) return readStored(descriptor_->number, offset, into);
    for (auto next = std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset); !into.empty(); ++next) {
        if (next == pieces_.begin() || offset + into.size() > size_) throwChanged();
        const Piece& piece = *std::prev(next);
        const std::uint64_t skipped = offset - piece.offset;
        const std::size_t count = std::min<std::uint64_t>(into.size(), piece.stored.size - skipped);
        readStored(descriptor_->number, piece.stored.offset + skipped, into.first(count));
        into = into.subspan(count);
        offset += count;
        if (next == pieces_.end()) break;
    }
}

void File::readStored(int descriptor, std::uint64_t offset, std::span<char> into) const {
    while (!into.empty()) {
        const ssize_t count = ::pread(descriptor, into.data(), into.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw FileError(path_, lastSystemError());
        if (count == 0) throw FileError(path_, lit("the file has become shorter since it was opened"));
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
    if (bytes.empty()) return;
    std::uint64_t at = descriptor_->written.fetch_add(bytes.size());
    if (pieces_.empty() || pieces_.back().stored.end() != at) pieces_.push_back({size_, {at, 0}});
    pieces_.back().stored.size += bytes.size();
    size_ += bytes.size();
    while (!bytes.empty()) {
        const ssize_t count =
            ::pwrite(descriptor_->number, bytes.data(), bytes.size(), static_cast<off_t>(at));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw unpackError(path_);
        bytes.remove_prefix(static_cast<std::size_t>(count));
        at += static_cast<std::uint64_t>(count);
    }
}

}  // namespace ridgeline
