#pragma once

#include <cstdint>
#include <filesystem>

namespace ridgeline::generator {

/// A PyTorch training run with shapes and Python stacks, laid out as Kineto writes it.
void writeKineto(const std::filesystem::path& path, std::int64_t events);

}  // namespace ridgeline::generator
