#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline {

/// A run of bytes in a file.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    std::uint64_t end() const { return offset + size; }
    bool operator==(const Extent&) const = default;
};

/// Differs once a file was written or replaced, or a folder's entries have changed.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t modifiedSeconds = 0;
    std::int64_t modifiedNanoseconds = 0;

    auto operator<=>(const FileStamp&) const = default;
};

/// The path that stands for standard input.
inline constexpr std::string_view kStandardInput = "-";

/// A file read by position, from any thread. It is never mapped, so one that shrinks while open gives a
/// FileError instead of a fault. More may be open than the process has descriptors.
class File {
public:
    static File open(const std::filesystem::path& path);

    /// An empty private file with no name on disk; errors about it name `standsFor`.
    static File temporary(const std::filesystem::path& standsFor);

    /// The same, for what is unpacked from this one.
    File unpacked(const std::filesystem::path& standsFor) const;

    /// The same bytes by another name.
    File linkedAs(const std::filesystem::path& path) const;

    File(File&&) noexcept = default;
    File& operator=(File&&) noexcept = default;

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    bool isPrivate() const { return !opened_; }

    void read(std::uint64_t offset, std::span<char> into) const;
    std::string read(Extent extent) const;
    /// Less where the file ends.
    std::string readUpTo(std::uint64_t offset, std::uint64_t size) const;
    void append(std::string_view bytes);
    /// Readers then see no more of it. The disk is not touched.
    void endAt(std::uint64_t size) { size_ = size; }

    /// Throws FileError if it was written to since it was opened, so that its offsets mean nothing.
    void requireUnchanged() const;
    /// For a reader that does not find at an offset what was there before.
    [[noreturn]] void throwChanged() const;

    /// Throws FileError if `unpackedBytes` are more than any capture has in that share of this file.
    void limitUnpacking(std::uint64_t unpackedBytes, double share) const;
    /// For one of several files that were unpacked from another.
    void keepShareOfLimit(double share) { mostUnpacked_ *= share; }

private:
    struct Descriptor;
    /// Where a private file's bytes from `offset` on lie in its descriptor's, which others may share.
    struct Piece {
        std::uint64_t offset = 0;
        Extent stored;
    };

    explicit File(std::filesystem::path path) : path_(std::move(path)) {}
    File(const File&) = default;
    static File standardInput();
    void readStored(int descriptor, std::uint64_t offset, std::span<char> into) const;

    std::shared_ptr<Descriptor> descriptor_;  ///< null if the file is opened again for each read
    std::vector<Piece> pieces_;
    std::filesystem::path path_;
    std::uint64_t size_ = 0;
    double mostUnpacked_ = 0;          ///< bytes, through all layers of compression
    std::optional<FileStamp> opened_;  ///< none for a private file
};

/// All zero for what is missing.
FileStamp stampOf(const std::filesystem::path& path);

/// Whether the path is the folder or lies under it, both as it is written and where its links lead. `folder`
/// must be canonical.
bool liesWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

/// A new folder that only this user can enter. It goes away with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// From now on, no output of this process replaces the file.
void protectInput(const std::filesystem::path& path);
bool isProtectedInput(const std::filesystem::path& path);

/// All of a file that a person wrote, which no output will then replace. `what` it should be goes into the
/// error for one over 16 MiB.
std::string readSmallFile(const std::filesystem::path& path, std::string_view what);

}  // namespace ridgeline
