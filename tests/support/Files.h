#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ridgeline::test {

/// A new, empty folder that lasts until the test program ends, or for good if RIDGELINE_KEEP_SCRATCH names a
/// place.
std::filesystem::path scratchFolder();

/// Creates the folders above it too.
std::filesystem::path writeFile(const std::filesystem::path& path, std::string_view bytes);
std::string readFile(const std::filesystem::path& path);

inline std::filesystem::path projectFile(std::string_view relative) {
    return std::filesystem::path(RIDGELINE_SOURCE_DIR) / relative;
}

inline std::filesystem::path sampleCapture() {
    return projectFile("resources/samples/transformer.xplane.pb.zst");
}

struct Finished {
    int status = -1;
    std::string output;
    std::string errors;
};

/// Runs a shell command line to its end.
Finished runShell(const std::string& command);

}  // namespace ridgeline::test
