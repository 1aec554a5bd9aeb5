#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ridgeline {

struct ProcessEnd {
    enum class Cause : std::uint8_t { Exit, Signal, Timeout };

    Cause cause = Cause::Exit;
    int code = 0;  ///< the exit status, or the signal

    bool succeeded() const { return cause == Cause::Exit && code == 0; }
    /// "exit status 3", "signal 11".
    std::string describe() const;
};

/// An executable file by its path or, for a plain name, on PATH.
std::optional<std::filesystem::path> findProgram(const std::string& name);

/// Runs a program without a shell, with no input and with all its output on our standard error. However it
/// ends, so does every process that it started. Throws FileError if it cannot start, and Cancelled on a
/// deferred signal. What it prints goes to `output`, if that is given. It is ended as by a time-out once
/// `goesOn` says no.
ProcessEnd runProcess(const std::vector<std::string>& arguments, std::chrono::duration<double> timeout,
                      const std::filesystem::path& output = {}, const std::function<bool()>& goesOn = {});

}  // namespace ridgeline
