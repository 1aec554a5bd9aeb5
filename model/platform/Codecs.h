#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ridgeline {

/// How a block within a file is compressed.
enum class Codec : std::uint8_t { Zlib, Zstd, Brotli, Snappy };

/// None if the block is damaged, or holds over `most` bytes.
std::optional<std::string> decodedBlock(Codec codec, std::string_view block, std::size_t most);

std::string zlibBlock(std::string_view bytes);

}  // namespace ridgeline
