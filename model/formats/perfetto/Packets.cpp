#include "model/formats/perfetto/Packets.h"

#include "model/platform/Codecs.h"

namespace ridgeline::perfetto {
namespace {

constexpr std::size_t kLargestPacket = 64 << 20;

/// Takes a packet's tag and length off the front.
bool takeHeader(std::string_view& bytes, std::uint64_t& size) {
    if (!bytes.starts_with('\x0a')) return false;
    bytes.remove_prefix(1);
    return takeVarint(bytes, size) && size <= kLargestPacket;
}

}  // namespace

PacketLosses forEachPacket(const File& file, ProgressMeter& progress,
                           const std::function<void(const Fields&)>& visit) {
    constexpr std::uint64_t kWindow = 1 << 20;
    constexpr std::uint64_t kLongestHeader = 11;
    PacketLosses losses;
    std::uint64_t unpacked = 0;
    const auto take = [&](const Fields& fields) {
        losses.damaged += fields.isWhole() ? 0 : 1;
        visit(fields);
    };
    const auto unpack = [&](const Fields& outer) {
        const bool isZlib = outer.has(packet::kZlib);
        const std::optional<std::string> block =
            decodedBlock(isZlib ? Codec::Zlib : Codec::Zstd,
                         outer.text(isZlib ? packet::kZlib : packet::kZstd), kLargestPacket);
        file.limitUnpacking(unpacked += block ? block->size() : kLargestPacket, 1);
        const Fields inner(block ? std::string_view(*block) : "\xff");
        for (const Fields::Field& each : inner.all()) take(Fields(each.bytes));
        if (!inner.isWhole()) take(Fields("\xff"));
    };
    std::string window;
    std::string_view rest;
    for (std::uint64_t offset = 0; offset < file.size();) {
        if (rest.size() < kLongestHeader) rest = window = file.readUpTo(offset, kWindow);
        const std::size_t before = rest.size();
        std::uint64_t size = 0;
        if (!takeHeader(rest, size) || size > file.size() - offset - (before - rest.size())) {
            losses.cutAt = offset;
            break;
        }
        offset += before - rest.size();
        if (rest.size() < size) rest = window = file.readUpTo(offset, std::max(size, kWindow));
        const Fields fields(rest.substr(0, size));
        if (fields.has(packet::kZlib) || fields.has(packet::kZstd)) {
            unpack(fields);
        } else {
            take(fields);
        }
        if (offset / kWindow != (offset + size) / kWindow) progress.advance(std::max(size, kWindow));
        rest.remove_prefix(size);
        offset += size;
    }
    return losses;
}

bool beginsTrace(std::string_view head) {
    constexpr int kLookedAt = 16;
    std::uint64_t size = 0;
    for (int count = 0; count < kLookedAt && takeHeader(head, size); ++count) {
        const std::string_view bytes = head.substr(0, size);
        if (bytes.starts_with("\x92\x03") || bytes.starts_with("\xaa\x08")) return true;  // compressed
        const Fields fields(bytes);
        const auto isOnlyInTraces = [](const Fields::Field& field) {
            return field.isBytes ? field.number == packet::kTrack || field.number == packet::kEvent
                                 : field.number == packet::kSequence;
        };
        if (fields.isWhole() && std::ranges::any_of(fields.all(), isOnlyInTraces)) return true;
        head.remove_prefix(bytes.size());
    }
    return false;
}

}  // namespace ridgeline::perfetto
