#include "model/platform/Process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "model/base/Error.h"
#include "model/base/Task.h"
#include "model/base/Text.h"
#include "model/platform/Signals.h"

namespace ridgeline {
namespace {

using ProcessClock = std::chrono::steady_clock;

bool isExecutable(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error) && ::access(path.c_str(), X_OK) == 0;
}

/// Between fork and exec, where only system calls are safe. A failure's errno goes to `failures`.
[[noreturn]] void becomeProgram(char* const* arguments, const std::filesystem::path& output, int failures) {
    ::setpgid(0, 0);
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    std::signal(SIGTTOU, SIG_IGN);  // its group is not the terminal's, yet it may write there
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    ::dup2(output.empty() ? STDERR_FILENO : ::open(output.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
           STDOUT_FILENO);
    ::execv(arguments[0], arguments);
    const int cause = errno;
    ::_exit(::write(failures, &cause, sizeof cause) < 0 ? 126 : 127);
}

pid_t startGroup(std::vector<std::string> arguments, const std::filesystem::path& output) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    const auto refusal = [&](int cause) {
        return FileError(arguments.front(), "cannot run it: " + std::generic_category().message(cause));
    };
    std::array<int, 2> failures{};
    if (::pipe(failures.data()) != 0) throw refusal(errno);
    for (const int end : failures) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    const pid_t child = ::fork();
    if (child == 0) becomeProgram(pointers.data(), output, failures[1]);
    int cause = child < 0 ? errno : 0;
    ::close(failures[1]);
    while (::read(failures[0], &cause, sizeof cause) < 0 && errno == EINTR) {
    }
    ::close(failures[0]);
    if (cause == 0) return child;
    if (child > 0) ::waitpid(child, nullptr, 0);
    throw refusal(cause);
}

/// It stays a zombie, so that no other process can get its group's id.
template <typename GivesUp>
bool awaitEnd(pid_t child, const GivesUp& givesUp) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        siginfo_t info{};
        if (::waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) return true;
        if (givesUp()) return false;
    }
}

/// Empty where the system does not tell.
std::set<pid_t> ownChildren() {
    std::ifstream list(fmt::format("/proc/self/task/{}/children", ::getpid()));
    return {std::istream_iterator<pid_t>(list), {}};
}

/// Those that left the child's group come to us once their parents have ended.
void endOrphans(const std::set<pid_t>& others) {
    for (bool found = true; std::exchange(found, false);) {
        for (const pid_t orphan : ownChildren()) {
            if (others.contains(orphan) || ::kill(orphan, SIGKILL) != 0) continue;
            found = ::waitpid(orphan, nullptr, 0) > 0 || found;
        }
    }
}

}  // namespace

std::string ProcessEnd::describe() const {
    if (cause == Cause::Timeout) return "a time-out";
    if (cause == Cause::Exit) return fmt::format("exit status {}", code);
    return fmt::format("signal {}{}", code, code == SIGKILL ? ", as happens when memory runs out" : "");
}

std::optional<std::filesystem::path> findProgram(const std::string& name) {
    if (contains(name, "/")) return isExecutable(name) ? std::optional(name) : std::nullopt;
    const char* folders = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    for (const std::string_view folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
        if (std::filesystem::path path = std::filesystem::path(folder) / name; isExecutable(path))
            return path;
    }
    return std::nullopt;
}

ProcessEnd runProcess(const std::vector<std::string>& arguments, std::chrono::duration<double> timeout,
                      const std::filesystem::path& output, const std::function<bool()>& goesOn) {
    if (DeferredSignals::pending() != 0) throw Cancelled();
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the child's status would be lost
#ifdef __linux__
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    const std::set<pid_t> others = ownChildren();
    const pid_t child = startGroup(arguments, output);
    const ProcessClock::time_point start = ProcessClock::now();
    const bool ended = awaitEnd(child, [&] {
        return DeferredSignals::pending() != 0 || ProcessClock::now() - start > timeout ||
               (goesOn && !goesOn());
    });
    if (!ended) {
        // A profiler gets a moment to let go of its device.
        ::kill(-child, SIGTERM);
        awaitEnd(child, [last = ProcessClock::now() + std::chrono::seconds(2)] {
            return ProcessClock::now() > last;
        });
    }
    ::kill(-child, SIGKILL);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    endOrphans(others);
    if (DeferredSignals::pending() != 0) throw Cancelled();
    if (!ended) return {ProcessEnd::Cause::Timeout};
    return WIFSIGNALED(status) ? ProcessEnd{ProcessEnd::Cause::Signal, WTERMSIG(status)}
                               : ProcessEnd{ProcessEnd::Cause::Exit, WEXITSTATUS(status)};
}

}  // namespace ridgeline
