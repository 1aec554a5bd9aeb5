#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace ridgeline {

/// A file could not be read or written. The message names the file and the cause.
class FileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    FileError(const std::filesystem::path& path, const std::string& cause)
        : std::runtime_error(path.string() + ": " + cause) {}
};

/// A capture is past one of the stated limits. The thrower does not know which file it is.
class OverLimit : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The user asked for something that the capture lacks, such as a device by a wrong name.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace ridgeline
