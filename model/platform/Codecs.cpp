#include "model/platform/Codecs.h"

#include <brotli/decode.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

namespace ridgeline {
namespace {

/// False if it does not fit, too.
bool decodeInto(Codec codec, std::string_view block, std::string& room) {
    const auto* input = reinterpret_cast<const std::uint8_t*>(block.data());
    auto* output = reinterpret_cast<std::uint8_t*>(room.data());
    std::size_t size = room.size();
    bool isDone = false;
    if (codec == Codec::Zlib) {
        uLongf length = size;
        isDone = uncompress(output, &length, input, block.size()) == Z_OK;
        size = length;
    } else if (codec == Codec::Zstd) {
        size = ZSTD_decompress(output, size, input, block.size());
        isDone = ZSTD_isError(size) == 0;
    } else if (codec == Codec::Brotli) {
        isDone = BrotliDecoderDecompress(block.size(), input, &size, output) == BROTLI_DECODER_RESULT_SUCCESS;
    } else {
        isDone = snappy::GetUncompressedLength(block.data(), block.size(), &size) && size <= room.size() &&
                 snappy::RawUncompress(block.data(), block.size(), room.data());
    }
    if (isDone) room.resize(size);
    return isDone;
}

}  // namespace

std::optional<std::string> decodedBlock(Codec codec, std::string_view block, std::size_t most) {
    std::string room;
    for (std::size_t size = (16 * block.size()) + 4096;; size *= 8) {
        room.resize(std::min(size, most));
        if (decodeInto(codec, block, room)) return room;
        if (size >= most) return std::nullopt;
    }
}

std::string zlibBlock(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string block(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(block.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  bytes.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    block.resize(size);
    return block;
}

}  // namespace ridgeline
