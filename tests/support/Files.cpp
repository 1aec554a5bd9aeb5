#include "tests/support/Files.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace ridgeline::test {

std::filesystem::path scratchFolder() {
    struct Root {
        const char* kept =
            std::getenv("RIDGELINE_KEEP_SCRATCH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
        std::filesystem::path path = kept != nullptr ? kept
                                                     : std::filesystem::temp_directory_path() /
                                                           fmt::format("ridgeline-test-{}", ::getpid());
        int folders = 0;
        ~Root() {
            std::error_code ignored;
            if (kept == nullptr) std::filesystem::remove_all(path, ignored);
        }
    };
    static Root root;
    std::filesystem::path folder = root.path / std::to_string(root.folders++);
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    return folder;
}

std::filesystem::path writeFile(const std::filesystem::path& path, std::string_view bytes) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

std::string readFile(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

Finished runShell(const std::string& command) {
    const std::filesystem::path folder = scratchFolder();
    const std::string line = fmt::format("({0}) >'{1}/out' 2>'{1}/err'", command, folder.string());
    const int status =
        std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe): tests call this from one thread
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(folder / "out"), readFile(folder / "err")};
}

}  // namespace ridgeline::test
