#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/base/Task.h"
#include "model/metrics/Selection.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// A capture as the command line names it.
struct CaptureSource {
    std::string path;
    std::vector<std::string> runs;  ///< under a log root; none for the newest
    bool keepsClocks = false;
    std::string rulesFile;
    /// Summaries are not enough, so of those the selected hosts' own files are read.
    bool needsEvents = false;
    std::vector<std::string> hosts;

    /// With a progress bar. Reads only the selection's hosts and, if memory is short, its devices. Without
    /// a selection, all must be read. Throws FileError and UsageError.
    std::shared_ptr<const Trace> load(const Selection* selection) const;
};

/// Writes the large runs that were loaded to the user's cache, once the answer is out.
void keepLoadedRuns();

/// Shows the progress of the work on standard error, if that is a terminal.
void withProgressBar(const std::function<void(const Task&)>& work);

}  // namespace ridgeline
