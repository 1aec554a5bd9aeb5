#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"

namespace ridgeline::test {

/// Events of a Chrome trace, as text. Times are microseconds.
class TraceJson {
public:
    TraceJson& raw(std::string event);
    TraceJson& span(std::string_view category, std::string_view name, int pid, int tid, double start,
                    double length, std::string_view args = "");
    TraceJson& process(int pid, std::string_view name, std::string_view labels = "");
    TraceJson& thread(int pid, int tid, std::string_view name);

    /// On PyTorch's main thread, or on thread `tid` of its process.
    TraceJson& host(std::string_view category, std::string_view name, double start, double length,
                    std::string_view args = "", int tid = 1);
    TraceJson& kernel(std::string_view name, double start, double length, int stream = 7,
                      std::string_view args = "");
    /// A kernel, and the call at `launch` that launched it.
    TraceJson& launch(double launch, std::string_view name, double start, double length, int stream = 7,
                      std::string_view args = "", int tid = 1);

    /// `members` stand before the events, each with its comma.
    std::string text(std::string_view members = "") const;
    std::shared_ptr<const Trace> load(std::string_view members = "") const;

private:
    std::vector<std::string> events_;
};

std::shared_ptr<const Trace> loadText(std::string_view text, const std::string& name = "capture.txt");

/// The message of the FileError that loading throws.
std::string refusalOfPath(const std::filesystem::path& path);

/// Empty if the trace has no such note.
std::string noteOf(const Trace& trace, std::string_view code);

/// The first event of that name. Throws if there is none.
EventRef eventNamed(const Trace& trace, std::string_view name);

}  // namespace ridgeline::test
