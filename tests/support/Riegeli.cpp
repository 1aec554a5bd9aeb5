#include "tests/support/Riegeli.h"

#include <brotli/encode.h>
#include <highwayhash/c_bindings.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace ridgeline::test {
namespace {

constexpr std::uint64_t kBlockBytes = 65536;

std::string word(std::uint64_t value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string hashOf(const std::string& bytes) {
    alignas(32) std::array<std::uint64_t, 4> key{};
    std::memcpy(key.data(), "Riegeli/records\nRiegeli/records\n", sizeof key);
    return word(HighwayHash64(key.data(), bytes.data(), bytes.size()));
}

std::string base128(std::uint64_t value) {
    return value < 128 ? std::string(1, static_cast<char>(value))
                       : static_cast<char>(value | 128) + base128(value >> 7);
}

std::string brotliBuffer(const std::string& bytes) {
    std::size_t size = bytes.size() + 1024;
    std::string packed(size, '\0');
    BrotliEncoderCompress(1, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, bytes.size(),
                          reinterpret_cast<const std::uint8_t*>(bytes.data()), &size,
                          reinterpret_cast<std::uint8_t*>(packed.data()));
    return base128(bytes.size()) + packed.substr(0, size);
}

void appendChunk(std::string& file, char type, const std::string& data, std::uint64_t records,
                 std::uint64_t decoded) {
    const std::string header = word(data.size()) + hashOf(data) +
                               word(static_cast<std::uint64_t>(type) | (records << 8)) + word(decoded);
    const std::uint64_t start = file.size();
    const std::string chunk = hashOf(header) + header + data;
    for (const char byte : chunk) {
        if (file.size() % kBlockBytes == 0) file.append(24, '\0');
        file += byte;
    }
    for (std::uint64_t block = (start + kBlockBytes - 1) / kBlockBytes * kBlockBytes; block < file.size();
         block += kBlockBytes) {
        const std::string distances = word(block - start) + word(file.size() - block);
        file.replace(block, 24, hashOf(distances).append(distances));
    }
}

}  // namespace

std::string riegeliFile(const std::vector<std::string>& records) {
    std::string file;
    appendChunk(file, 's', {}, 0, 0);
    for (const std::string& record : records) {
        const std::string sizes = brotliBuffer(base128(record.size()));
        appendChunk(file, 'r', ('b' + base128(sizes.size())).append(sizes).append(brotliBuffer(record)), 1,
                    record.size());
        if (const std::uint64_t left = kBlockBytes - (file.size() % kBlockBytes);
            left > 40 && left < kBlockBytes)
            appendChunk(file, 'p', std::string(left - 40, '\0'), 0, 0);
    }
    return file;
}

}  // namespace ridgeline::test
