#pragma once

#include "model/platform/Output.h"
#include "model/session/Load.h"

namespace ridgeline {

struct Summarized {
    std::size_t hosts = 0;
    std::uint64_t bytes = 0;
    std::vector<Message> failures;  ///< of the hosts that could not be read
};

/// Gets each file by its name, one at a time. `isLost` if it only says that its host could not be read.
using SummarySink = std::function<void(const std::string& name, const std::string& bytes, bool isLost)>;

/// Reads the run's hosts one by one, so that memory does not grow with their number.
Summarized summarizeHosts(const Run& run, const LoadOptions& options, const Task& task,
                          const SummarySink& sink);

/// Of the host whose first file has that full path or URL; with its name, if the file has several.
std::string summaryNameFor(const std::string& source, const std::string& host = {});

/// Gives what adds summaries to the folder, beside those that it has. Throws FileError if the run lies there.
SummarySink folderSink(const std::filesystem::path& folder, const Run& run);

/// Gives what keeps summaries in private files.
SummarySink memorySink(std::vector<File>& files);

bool isSummaries(const Run& run);

/// Adds the summaries to one file, which is then the same for any grouping and order. Returns their hosts'
/// number.
std::size_t mergeSummaries(std::vector<File> files, const std::filesystem::path& path);

/// Summarizes the run into an empty trace.
void importAsSummaries(const Run& run, const LoadOptions& options, Trace& trace, const Task& task);

/// Whether one host's files, scaled to all, would take far more than `room`. Opening them all to ask may take
/// minutes, and more disk than there is.
bool isFarTooLarge(const Run& run, std::uint64_t room, const Task& task);

}  // namespace ridgeline
