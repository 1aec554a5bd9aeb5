#pragma once

#include <functional>
#include <memory>

#include "model/base/Task.h"
#include "model/ingest/LoadUnits.h"
#include "model/ml/OpRules.h"
#include "model/session/Runs.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// Writes a run that was just read to the user's cache. It throws only Cancelled.
using Keeping = std::function<void(const Task&)>;

struct LoadOptions {
    bool alignClocks = true;         ///< by the ends of collectives, on top of the hosts' wall clocks
    std::vector<std::string> hosts;  ///< if the run has all of these, no other is read
    std::vector<LoadUnit> leftOut;
    /// If the run does not fit, gives more parts to leave out, or throws.
    std::function<std::vector<LoadUnit>(const TooLarge&)> unitsToSkip;
    bool forTimeline = false;  ///< memory must suffice for its index too
    OpRules rules;
    /// If the run does not fit and each of its hosts does, it opens as their summaries.
    bool summarizes = true;
    /// JSON or a compressed XSpace of this size, unpacked, is kept in the user's cache. Less opens within a
    /// second anyway. With none, the cache is neither read nor written.
    std::optional<std::uint64_t> leastCachedBytes = 500'000'000;
    /// If set, it is handed the writing, which the first answer need not wait for.
    std::function<void(Keeping)> keepLater;
};

/// Reads a run's files, each by the importer for its content. A file that cannot be read becomes a note if
/// another can; otherwise this throws FileError. Throws TooLarge for a run that does not fit in memory, if it
/// can before reading its events, and Cancelled if the task is stopped.
std::shared_ptr<Trace> loadRun(const Run& run, const Task& task = {}, const LoadOptions& options = {});

/// Of the runs that were found, those of these names as one, or else the newest, with a note on the others.
/// Throws UsageError for a name that none has.
std::pair<Run, std::shared_ptr<Trace>> loadChosenRun(const std::vector<Run>& found,
                                                     const std::vector<std::string>& names, const Task& task,
                                                     const LoadOptions& options);

/// Those of the hosts of a run that is open as summaries, by the same names. Throws FileError.
std::pair<Run, std::shared_ptr<Trace>> loadEventsOf(const Trace& summarized,
                                                    const std::vector<std::string>& hosts, const Task& task,
                                                    LoadOptions options);

/// Those of these names as one, or else the newest. Throws UsageError for a name that none has.
Run chooseRun(const std::vector<Run>& found, const std::vector<std::string>& names);

}  // namespace ridgeline
