#pragma once

#include "app/python/Frame.h"
#include "model/session/Load.h"

namespace ridgeline::python {

/// A loaded run and the questions to it. `keywords` are a JSON object, named as MCP's arguments are. All
/// throw UsageError, FileError and Cancelled.
struct OpenRun {
    OpenRun(const std::string& path, const std::string& keywords, const Task& task);

    Frame ask(const std::string& view, const std::string& keywords, const Task& task) const;
    Frame compare(const OpenRun& after, const std::string& keywords, const Task& task) const;

    Run run;
    std::shared_ptr<const Trace> trace;
};

Frame runsAt(const std::vector<std::string>& paths, const std::string& keywords, const Task& task);

}  // namespace ridgeline::python
