#pragma once

#include "model/base/Task.h"
#include "model/platform/File.h"

namespace ridgeline {

/// A profiler's own program, which turns its closed format into an open one.
struct VendorTool {
    std::string program;
    /// REPORT and EXPORT stand for the two files. Without EXPORT, it prints what it exports.
    std::vector<std::string> arguments;
    std::string reportSuffix;
    std::string exportSuffix;
};

/// Runs it on a copy in a private folder, since such tools write beside their input. Throws FileError, with
/// the command to run by hand, if it is not installed or fails.
File exportReport(const VendorTool& tool, const File& report, const Task& task);

}  // namespace ridgeline
