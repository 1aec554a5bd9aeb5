#include "Processes.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <functional>
#include <limits>

#include "model/platform/File.h"
#include "proto/xspace.pb.h"

namespace ridgeline::bench {
namespace {

double secondsTaken(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Usage runChild(const std::function<int()>& child) {
    rusage usage{};
    int status = 1;
    const double seconds = secondsTaken([&] {
        const pid_t pid = ::fork();
        if (pid == 0) ::_exit(child());
        if (pid > 0) ::wait4(pid, &status, 0, &usage);
    });
    if (status != 0) throw std::runtime_error("a measured process failed");
    return {seconds, 1024 * static_cast<double>(usage.ru_maxrss)};
}

}  // namespace

Usage runProgram(const std::vector<std::string>& command) {
    std::vector<std::string> words = command;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    return runChild([&] {
        const int nowhere = ::open("/dev/null", O_WRONLY);
        ::dup2(nowhere, STDOUT_FILENO);
        ::dup2(nowhere, STDERR_FILENO);
        return ::execvp(arguments.front(), arguments.data());
    });
}

Usage parseWithLibprotobuf(const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& path : files) {
        if (std::filesystem::file_size(path) > std::numeric_limits<int>::max()) return {};
    }
    std::array<int, 2> channel{};
    if (::pipe(channel.data()) != 0) throw std::runtime_error("no pipe");
    Usage usage = runChild([&] {
        google::protobuf::Arena arena;
        double seconds = 0;
        bool parsed = true;
        for (const std::filesystem::path& path : files) {
            const File file = File::open(path);
            const std::string bytes = file.read({0, file.size()});
            auto* space = wire::Space::default_instance().New(&arena);
            seconds += secondsTaken([&] { parsed &= space->ParseFromString(bytes); });
        }
        ::_exit(parsed && ::write(channel[1], &seconds, sizeof seconds) > 0 ? 0 : 1);
        return 1;
    });
    if (::read(channel[0], &usage.seconds, sizeof usage.seconds) <= 0) usage.seconds = 0;
    for (const int end : channel) ::close(end);
    return usage;
}

}  // namespace ridgeline::bench
