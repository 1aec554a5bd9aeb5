#include "model/io/Archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

constexpr std::size_t kArchiveBlock = 1 << 18;
constexpr std::size_t kMostMembers = 900;  // each stays open
constexpr std::size_t kMostEntries = 200'000;

/// Feeds libarchive from a File.
struct ArchiveInput {
    const File& file;
    std::uint64_t position = 0;
    std::string block;
    bool ranOut = false;

    static la_ssize_t read(archive* reader, void* self, const void** bytes) {
        ArchiveInput& input = *static_cast<ArchiveInput*>(self);
        try {
            input.block = input.file.readUpTo(input.position, kArchiveBlock);
        } catch (const std::exception& error) {
            archive_set_error(reader, EIO, "%s", error.what());
            return ARCHIVE_FATAL;
        }
        input.position += input.block.size();
        input.ranOut = input.block.empty();
        *bytes = input.block.data();
        return static_cast<la_ssize_t>(input.block.size());
    }

    static la_int64_t seek(archive* /*reader*/, void* self, la_int64_t offset, int whence) {
        ArchiveInput& input = *static_cast<ArchiveInput*>(self);
        if (whence != SEEK_SET)
            offset += static_cast<la_int64_t>(whence == SEEK_CUR ? input.position : input.file.size());
        if (offset < 0) return ARCHIVE_FATAL;
        input.position = static_cast<std::uint64_t>(offset);
        input.ranOut = false;
        return offset;
    }
};

/// Empty for what a Mac adds to an archive.
std::filesystem::path memberPath(archive_entry* entry) {
    const char* stated = archive_entry_pathname(entry);
    std::string name = stated != nullptr ? stated : "unnamed.json";
    std::ranges::replace(name, '\\', '/');
    std::filesystem::path path;
    for (const std::filesystem::path& part : std::filesystem::path(name).relative_path()) {
        if (part == "__MACOSX") return {};
        if (part != "." && part != "..") path /= part;
    }
    return path;
}

using IsWanted = std::function<bool(const std::filesystem::path&)>;

class Unpacker {
public:
    Unpacker(const File& packed, const IsWanted& isWanted, const Task& task)
        : packed_(packed), isWanted_(isWanted), task_(task) {}

    /// libarchive gives up at a damaged member, so each costs another pass, which begins after it.
    std::vector<File> run(std::vector<Note>& notes) && {
        constexpr std::size_t kMostPasses = 16;
        const std::string name = packed_.path().filename();
        Outcome outcome = pass();
        while (outcome == Outcome::BadMember && lost_.size() < kMostPasses) outcome = pass();
        if (members_.empty() && (outcome != Outcome::Whole || !lost_.empty()))
            throw FileError(packed_.path(),
                            "the archive is cut or damaged before any capture in it. Copy it again");
        if (!lost_.empty())
            notes.push_back(Note::warning("damaged",
                                          "{0} is damaged, so these are left out: {1}. Copy the file again.",
                                          name, listBriefly(lost_)));
        if (outcome != Outcome::Whole)
            notes.push_back(Note::warning(
                "truncated",
                "{0} is cut or damaged in or after {1}, and any later file in it is left out. Copy it again.",
                name, members_.back().path().filename().string()));
        for (File& member : members_)
            member.keepShareOfLimit(static_cast<double>(member.size() + 1) /
                                    static_cast<double>(unpacked_ + 1));
        return std::move(members_);
    }

private:
    enum class Outcome : std::uint8_t { Whole, Cut, BadMember };

    Outcome pass() {
        ArchiveInput input{packed_};
        const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                           &archive_read_free);
        archive* reader = owner.get();
        if (reader == nullptr) throw std::bad_alloc();
        archive_read_support_format_tar(reader);
        archive_read_support_format_zip(reader);
        archive_read_set_seek_callback(reader, &ArchiveInput::seek);
        int status = archive_read_open(reader, &input, nullptr, &ArchiveInput::read, nullptr);
        const auto isGood = [&status] { return status == ARCHIVE_OK || status == ARCHIVE_WARN; };
        for (std::size_t index = 0; isGood(); ++index) {
            task_.throwIfCancelled();
            if (index > kMostEntries)
                throw FileError(packed_.path(),
                                "the archive has over 200,000 entries. Unpack it and open the run's folder");
            archive_entry* entry = nullptr;
            status = archive_read_next_header(reader, &entry);
            if (!isGood() || index < entriesDone_ || archive_entry_filetype(entry) != AE_IFREG) continue;
            entriesDone_ = index + 1;
            const std::filesystem::path name = memberPath(entry);
            if (name.empty() || !isWanted_(name)) continue;
            if (archive_entry_is_encrypted(entry) != 0)
                throw FileError(packed_.path(),
                                "the archive is encrypted. Unpack it and open the run's folder");
            requireRoomFor(entry);
            File member = packed_.unpacked(packed_.path() / name);
            const bool isWhole = copyMember(reader, member);
            // What came before a cut is sound. Damage shows only some way past it.
            if (!isWhole && !input.ranOut) {
                lost_.push_back(name.filename());
                return Outcome::BadMember;
            }
            if (isWhole || member.size() > 0) members_.push_back(std::move(member));
            if (!isWhole) return Outcome::Cut;
        }
        return status == ARCHIVE_EOF ? Outcome::Whole : Outcome::Cut;
    }

    void requireRoomFor(archive_entry* entry) const {
        if (members_.size() == kMostMembers)
            throw FileError(
                packed_.path(),
                fmt::format(
                    "the archive has over {} files that may be captures. Unpack it and open the folder",
                    kMostMembers));
        packed_.limitUnpacking(
            unpacked_ + static_cast<std::uint64_t>(std::max<la_int64_t>(0, archive_entry_size(entry))), 1);
    }

    /// False if the member is cut or damaged.
    bool copyMember(archive* reader, File& into) {
        // A read that fails gives nothing, so a cut loses up to one block.
        std::string block(kArchiveBlock / 16, '\0');
        for (;;) {
            task_.throwIfCancelled();
            const la_ssize_t count = archive_read_data(reader, block.data(), block.size());
            if (count <= 0) return count == 0;
            unpacked_ += static_cast<std::uint64_t>(count);
            packed_.limitUnpacking(unpacked_, 1);
            into.append(std::string_view(block).substr(0, static_cast<std::size_t>(count)));
        }
    }

    const File& packed_;
    const IsWanted& isWanted_;
    const Task& task_;
    std::vector<File> members_;
    std::vector<std::string> lost_;
    std::size_t entriesDone_ = 0;
    std::uint64_t unpacked_ = 0;
};

}  // namespace

std::vector<File> unpackArchive(const File& packed, const IsWanted& isWanted, const Task& task,
                                std::vector<Note>& notes) {
    return Unpacker(packed, isWanted, task).run(notes);
}

}  // namespace ridgeline
