#pragma once

#include <future>
#include <list>
#include <memory>

#include "app/mcp/Answer.h"
#include "model/metrics/Assumptions.h"
#include "model/ml/OpRules.h"
#include "model/platform/File.h"
#include "model/session/Load.h"

namespace ridgeline::mcp {

/// A loaded run, and what was last asked of it.
struct OpenRun {
    struct Remembered {
        std::string question;
        Assumptions assumptions;
        std::shared_ptr<const Answer> answer;
    };

    std::string name;  ///< as the client gave it
    Run run;
    std::shared_ptr<const Trace> trace;
    std::uint64_t serial = 0;  ///< another for each load
    std::vector<FileStamp> files;
    std::uint64_t loadedBytes = 0;  ///< what the process grew by
    std::vector<FileStamp> folders;
    std::list<Remembered> answers;  ///< the latest first
    std::future<void> keeping;      ///< in the user's cache. Letting go of the run waits for it
};

/// The runs under a folder, and the only way by which the server reads anything. Not for several threads.
class LogRoot {
public:
    /// Throws FileError unless it is a folder. Runs under `remotes` may be downloaded.
    LogRoot(const std::filesystem::path& folder, std::uint64_t memoryBound, OpRules rules = {},
            std::vector<std::string> remotes = {});

    /// Newest first.
    std::vector<Run> runs(const Task& task) const;

    /// A file under the root, by a path from it. Throws UsageError for any other.
    std::filesystem::path resolve(const std::string& path) const;

    /// By a name that runs() gives, or by its path. It is loaded unless it is still there and its files have
    /// not changed. Throws UsageError, FileError and Cancelled.
    std::shared_ptr<OpenRun> open(const std::string& name, const Task& task);

    /// The same without loading it.
    Run find(const std::string& name, const Task& task) const;

    /// Throws UsageError for a remote one that the user has not allowed.
    bool isAllowedRemote(const std::string& name) const;

    const OpRules& rules() const { return rules_; }

    /// Lets go of what was used longest ago, until the rest is within the bound. The latest run always stays.
    void trim();

    std::vector<std::string> loadedNames() const { return namesOf(open_, &OpenRun::name); }

private:
    std::shared_ptr<const Trace> load(const Run& run, const Task& task, Keeping& keep);

    std::filesystem::path folder_;
    std::uint64_t memoryBound_;
    OpRules rules_;
    std::vector<std::string> remotes_;
    std::uint64_t loads_ = 0;
    std::list<std::shared_ptr<OpenRun>> open_;  ///< the latest first
};

}  // namespace ridgeline::mcp
