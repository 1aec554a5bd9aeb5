#include "model/formats/xspace/Riegeli.h"

#include <highwayhash/c_bindings.h>

#include <array>
#include <cstring>

#include "model/base/Error.h"
#include "model/ingest/Fields.h"
#include "model/platform/Codecs.h"

namespace ridgeline::xspace {
namespace {

constexpr std::uint64_t kRiegeliBlock = 1 << 16;
constexpr std::uint64_t kBlockHeader = 24;
constexpr std::uint64_t kChunkHeader = 40;
constexpr std::uint64_t kLargestChunk = std::uint64_t{4} << 30;

std::uint64_t wordAt(std::string_view bytes, std::size_t index) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + (index * sizeof word), sizeof word);
    return word;
}

std::uint64_t riegeliHash(std::string_view bytes) {
    constexpr std::string_view kText = "Riegeli/records\n";
    alignas(32) const std::array key{wordAt(kText, 0), wordAt(kText, 1), wordAt(kText, 0), wordAt(kText, 1)};
    return HighwayHash64(key.data(), bytes.data(), bytes.size());
}

/// Its first word is the hash of the rest.
bool isSoundHeader(std::string_view header, std::size_t size) {
    return header.size() == size && wordAt(header, 0) == riegeliHash(header.substr(8));
}

/// Passes over the header at each block's start. Less where the file ends.
std::string readAcrossBlocks(const File& file, std::uint64_t& offset, std::uint64_t size) {
    std::string bytes;
    bytes.reserve(std::min(size, file.size()));
    while (bytes.size() < size) {
        if (offset % kRiegeliBlock == 0) offset += kBlockHeader;
        if (offset >= file.size()) break;
        const std::string more =
            file.readUpTo(offset, std::min(size - bytes.size(), kRiegeliBlock - (offset % kRiegeliBlock)));
        bytes += more;
        offset += more.size();
    }
    return bytes;
}

/// Each block's header tells where the chunk that it interrupts begins and ends.
std::uint64_t nextChunkAfter(const File& file, std::uint64_t offset) {
    for (offset += kRiegeliBlock - (offset % kRiegeliBlock); offset < file.size(); offset += kRiegeliBlock) {
        const std::string header = file.readUpTo(offset, kBlockHeader);
        if (isSoundHeader(header, kBlockHeader))
            return offset + (wordAt(header, 1) == 0 ? 0 : std::min(wordAt(header, 2), file.size() - offset));
    }
    return file.size();
}

std::optional<std::string> decodedBuffer(const File& file, char compression, std::string_view buffer,
                                         std::uint64_t& unpacked) {
    if (compression == 0) return std::string(buffer);
    std::uint64_t size = 0;
    if (!takeVarint(buffer, size) || size > kLargestChunk) return std::nullopt;
    file.limitUnpacking(unpacked += size, 1);
    return decodedBlock(
        compression == 'b' ? Codec::Brotli : (compression == 'z' ? Codec::Zstd : Codec::Snappy), buffer,
        size);
}

bool visitChunk(const File& file, std::string_view data, std::uint64_t& unpacked,
                const std::function<void(std::string_view)>& visit) {
    if (data.empty()) return false;
    const char compression = data.front();
    data.remove_prefix(1);
    std::uint64_t size = 0;
    if (!takeVarint(data, size) || size > data.size()) return false;
    const std::optional<std::string> sizes = decodedBuffer(file, compression, data.substr(0, size), unpacked);
    const std::optional<std::string> records = decodedBuffer(file, compression, data.substr(size), unpacked);
    if (!sizes || !records) return false;
    std::string_view lengths = *sizes;
    std::string_view rest = *records;
    for (; takeVarint(lengths, size) && size <= rest.size(); rest.remove_prefix(size))
        visit(rest.substr(0, size));
    return lengths.empty() && rest.empty();
}

}  // namespace

void forEachRecord(const File& file, const Task& task, const std::function<void(std::string_view)>& visit,
                   const std::function<void(Extent)>& lose) {
    ProgressMeter progress(task, Stage::Opening, file.size());
    std::uint64_t unpacked = 0;
    for (std::uint64_t offset = 0; offset < file.size();) {
        const std::uint64_t start = offset;
        const std::string header = readAcrossBlocks(file, offset, kChunkHeader);
        bool isSound = isSoundHeader(header, kChunkHeader) && wordAt(header, 1) <= kLargestChunk;
        if (isSound) {
            const char type = header[24];
            if (type == 't')
                throw FileError(
                    file.path(),
                    lit("its records are transposed, which XProf's are not. Save the profile as .xplane.pb"));
            const std::string data = readAcrossBlocks(file, offset, wordAt(header, 1));
            // A chunk takes a byte for each record at least, and ends neither in a block's header nor just
            // after one.
            const std::uint64_t padded = start + (wordAt(header, 3) >> 8);
            const std::uint64_t within = padded % kRiegeliBlock;
            offset = std::max(
                offset, within > 0 && within <= kBlockHeader ? padded - within + kBlockHeader + 1 : padded);
            isSound = type != 'r' ||
                      (riegeliHash(data) == wordAt(header, 2) && visitChunk(file, data, unpacked, visit));
        } else {
            offset = nextChunkAfter(file, start);
        }
        offset = std::min(offset, file.size());
        if (!isSound) lose({start, offset - start});
        progress.advance(offset - start);
    }
}

}  // namespace ridgeline::xspace
