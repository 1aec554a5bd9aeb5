#include "model/platform/Decompress.h"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <future>
#include <memory>
#include <new>

#include "model/base/Error.h"
#include "model/base/Units.h"
#include "model/platform/Damage.h"

namespace ridgeline {
namespace {

constexpr std::size_t kChunkSize = 1 << 18;

struct DecodeStep {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool atFrameEnd = false;
    const char* error = nullptr;
};

class GzipDecoder {
public:
    GzipDecoder() { restart(); }

    DecodeStep decode(std::span<char> input, std::span<char> output) {
        state_->next_in = reinterpret_cast<std::uint8_t*>(input.data());
        state_->avail_in = static_cast<std::uint32_t>(input.size());
        state_->next_out = reinterpret_cast<std::uint8_t*>(output.data());
        state_->avail_out = static_cast<std::uint32_t>(output.size());
        // The library would take in a few stray bytes, and wait for the rest of a header.
        const int status = std::exchange(isAtStart_, false) && !input.empty() && input.front() != '\x1f'
                               ? ISAL_INVALID_WRAPPER
                               : isal_inflate(state_.get());
        DecodeStep step{input.size() - state_->avail_in, output.size() - state_->avail_out,
                        status >= 0 && state_->block_state == ISAL_BLOCK_FINISH};
        if (step.atFrameEnd) restart();  // another member may follow
        if (status < 0)
            step.error = status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check" : "invalid data";
        return step;
    }

private:
    void restart() {
        isal_inflate_init(state_.get());
        state_->crc_flag = ISAL_GZIP;
        isAtStart_ = true;
    }

    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
    bool isAtStart_ = true;
};

class ZstdDecoder {
public:
    ZstdDecoder() {
        if (!context_) throw std::bad_alloc();
        // Accept what `zstd --long=31` writes.
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

    DecodeStep decode(std::span<char> input, std::span<char> output) {
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output.data(), output.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
        return {in.pos, out.pos, status == 0,
                ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
    }

private:
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
};

/// Writes one buffer while the next is filled, since writing takes as long as inflating.
class BufferedFile {
public:
    explicit BufferedFile(File file) : file_(std::move(file)) {}

    std::uint64_t size() const { return size_; }
    std::span<char> room() { return std::span(filling_).subspan(filled_, kChunkSize); }
    void take(std::size_t count) {
        size_ += count;
        filled_ += count;
        if (filled_ + kChunkSize <= filling_.size()) return;
        if (written_.valid()) written_.get();
        std::swap(filling_, writing_);
        filling_.resize(std::min(kLargest, 2 * writing_.size()));
        written_ = std::async(std::launch::async | std::launch::deferred,
                              [this, bytes = std::string_view(writing_).substr(
                                         0, std::exchange(filled_, 0))] { file_.append(bytes); });
    }
    File finish() {
        if (written_.valid()) written_.get();
        file_.append(std::string_view(filling_).substr(0, filled_));
        return std::move(file_);
    }

private:
    static constexpr std::size_t kLargest = 8 * kChunkSize;

    File file_;
    std::string filling_ = std::string(2 * kChunkSize, '\0');
    std::string writing_;
    std::size_t filled_ = 0;
    std::uint64_t size_ = 0;
    std::future<void> written_;  ///< last, so that it is waited for first
};

template <typename Decoder>
File unpack(const File& packed, ProgressMeter& progress, std::vector<Note>& notes) {
    Decoder decoder;
    BufferedFile plain(packed.unpacked(packed.path()));
    bool complete = false;
    for (std::uint64_t offset = 0; offset < packed.size();) {
        std::string chunk = packed.readUpTo(offset, kChunkSize);
        std::span<char> input = chunk;
        for (bool outputFull = false; !input.empty() || (outputFull && !complete);) {
            const std::uint64_t position = offset + chunk.size() - input.size();
            // Tapes, tar and some uploaders fill the last block with zeros.
            if (complete && input.front() == '\0' && endOfZeros(packed, position) == packed.size())
                return plain.finish();
            const DecodeStep step = decoder.decode(input, plain.room());
            if (step.error != nullptr && complete && plain.size() > 0) {
                notes.push_back(
                    Note("damaged", msg("{0}: what follows byte {1} cannot be unpacked, and is left out.",
                                        packed.path().filename().string(),
                                        formatCount(static_cast<std::int64_t>(position)))));
                return plain.finish();
            }
            // What came before the fault cannot be trusted: it shows only some way past the damage.
            if (step.error != nullptr) {
                if (hasConvertedLineEnds(packed.readUpTo(0, kChunkSize)))
                    throw FileError(packed.path(), kMangledAsText);
                throw FileError(packed.path(), msg("the compressed data is damaged near byte {0} ({1})",
                                                   position + step.consumed, step.error));
            }
            plain.take(step.produced);
            packed.limitUnpacking(plain.size(), static_cast<double>(position + step.consumed) /
                                                    static_cast<double>(packed.size()));
            progress.advance(step.consumed);
            input = input.subspan(step.consumed);
            outputFull = step.produced == kChunkSize;
            complete = step.atFrameEnd;
            // ISA-L must get the next member's header in one piece.
            if (complete && input.size() < kChunkSize / 2 && offset + chunk.size() < packed.size()) break;
        }
        offset += chunk.size() - input.size();
    }
    if (complete) return plain.finish();
    const std::string size = formatCount(static_cast<std::int64_t>(packed.size()));
    if (plain.size() == 0)
        throw FileError(packed.path(), msg("the compressed data ends early, at byte {0}", size));
    notes.push_back(
        Note("truncated", msg("{0}: the compressed data ends early, at byte {1}. Copy the file again.",
                              packed.path().filename().string(), size)));
    return plain.finish();
}

template <typename Decoder>
std::string unpackHead(std::string packed, std::size_t size) {
    Decoder decoder;
    std::string plain(size, '\0');
    std::span<char> input = packed;
    std::size_t produced = 0;
    while (!input.empty() && produced < size) {
        const DecodeStep step = decoder.decode(input, std::span(plain).subspan(produced));
        if (step.error != nullptr || step.consumed + step.produced == 0) break;
        input = input.subspan(step.consumed);
        produced += step.produced;
    }
    plain.resize(produced);
    return plain;
}

// A web server may gzip a file that is already compressed.
constexpr int kMostLayers = 2;

}  // namespace

std::string decompressedHead(const File& file, std::size_t size) {
    std::string head = file.readUpTo(0, size);
    for (int layer = 0; layer < kMostLayers; ++layer) {
        if (compressionOf(head) == Compression::Gzip) {
            head = unpackHead<GzipDecoder>(std::move(head), size);
        } else if (compressionOf(head) == Compression::Zstd) {
            head = unpackHead<ZstdDecoder>(std::move(head), size);
        }
    }
    return head;
}

Compression compressionOf(std::string_view head) {
    if (head.starts_with("\x1f\x8b")) return Compression::Gzip;
    // pzstd starts with a skippable frame.
    return head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18") ? Compression::Zstd
                                                                                        : Compression::None;
}

std::string zstdCompressed(std::string_view bytes) {
    constexpr int kLevel = 9;
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t size =
        ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

File decompressed(File file, ProgressMeter& progress, std::vector<Note>& notes) {
    for (int layer = 0; layer < kMostLayers; ++layer) {
        const Compression compression = compressionOf(file.readUpTo(0, 4));
        if (compression == Compression::Gzip) file = unpack<GzipDecoder>(file, progress, notes);
        if (compression == Compression::Zstd) file = unpack<ZstdDecoder>(file, progress, notes);
    }
    return file;
}

}  // namespace ridgeline
