#include "model/io/Archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "model/base/Error.h"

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

    static la_ssize_t read(archive* reader, void* self, const void** bytes) {
        ArchiveInput& input = *static_cast<ArchiveInput*>(self);
        try {
            input.block = input.file.readUpTo(input.position, kArchiveBlock);
        } catch (const std::exception& error) {
            archive_set_error(reader, EIO, "%s", error.what());
            return ARCHIVE_FATAL;
        }
        input.position += input.block.size();
        *bytes = input.block.data();
        return static_cast<la_ssize_t>(input.block.size());
    }

    static la_int64_t seek(archive* /*reader*/, void* self, la_int64_t offset, int whence) {
        ArchiveInput& input = *static_cast<ArchiveInput*>(self);
        if (whence != SEEK_SET)
            offset += static_cast<la_int64_t>(whence == SEEK_CUR ? input.position : input.file.size());
        if (offset < 0) return ARCHIVE_FATAL;
        input.position = static_cast<std::uint64_t>(offset);
        return offset;
    }
};

/// False if the member is cut or damaged.
bool copyMember(archive* reader, const File& packed, File& into, std::uint64_t& unpacked, const Task& task) {
    std::string block(kArchiveBlock, '\0');
    for (;;) {
        task.throwIfCancelled();
        const la_ssize_t count = archive_read_data(reader, block.data(), block.size());
        if (count <= 0) return count == 0;
        unpacked += static_cast<std::uint64_t>(count);
        packed.limitUnpacking(unpacked, 1);
        into.append(std::string_view(block).substr(0, static_cast<std::size_t>(count)));
    }
}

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

}  // namespace

std::vector<File> unpackArchive(const File& packed,
                                const std::function<bool(const std::filesystem::path&)>& isWanted,
                                const Task& task, std::vector<Note>& notes) {
    ArchiveInput input{packed};
    const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                       &archive_read_free);
    archive* reader = owner.get();
    if (reader == nullptr) throw std::bad_alloc();
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    archive_read_set_seek_callback(reader, &ArchiveInput::seek);
    int status = archive_read_open(reader, &input, nullptr, &ArchiveInput::read, nullptr);
    std::vector<File> members;
    std::uint64_t unpacked = 0;
    for (std::size_t entries = 0; status == ARCHIVE_OK || status == ARCHIVE_WARN; ++entries) {
        task.throwIfCancelled();
        if (entries > kMostEntries)
            throw FileError(packed.path(),
                            "the archive has over 200,000 entries. Unpack it and open the run's folder");
        archive_entry* entry = nullptr;
        status = archive_read_next_header(reader, &entry);
        if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const std::filesystem::path name = memberPath(entry);
        if (name.empty() || !isWanted(name)) continue;
        if (members.size() == kMostMembers)
            throw FileError(
                packed.path(),
                fmt::format(
                    "the archive has over {} files that may be captures. Unpack it and open the folder",
                    kMostMembers));
        packed.limitUnpacking(
            unpacked + static_cast<std::uint64_t>(std::max<la_int64_t>(0, archive_entry_size(entry))), 1);
        File member = packed.unpacked(packed.path() / name);
        if (!copyMember(reader, packed, member, unpacked, task)) break;
        members.push_back(std::move(member));
    }
    for (File& member : members)
        member.keepShareOfLimit(static_cast<double>(member.size() + 1) / static_cast<double>(unpacked + 1));
    if (status == ARCHIVE_EOF) return members;
    const char* stated = archive_error_string(reader);
    const std::string cause = stated != nullptr ? stated : "it ends early";
    if (members.empty())
        throw FileError(packed.path(), fmt::format("the archive cannot be unpacked ({})", cause));
    notes.push_back(Note::warning("truncated", "{0} cannot be unpacked past {1} ({2}). Copy the file again.",
                                  packed.path().filename().string(),
                                  members.back().path().filename().string(), cause));
    return members;
}

}  // namespace ridgeline
