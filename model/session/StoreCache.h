#pragma once

#include "model/session/Load.h"
#include "model/store/TraceImage.h"

namespace ridgeline {

/// A run's place in the user's cache of built stores. It serves large JSON and large compressed XSpaces,
/// which are slow to open. Nothing that goes wrong with the cache is an error: the run is then read as if
/// there were none.
class StoreCache {
public:
    /// Before the run is read, so that a file that changes meanwhile is noticed.
    StoreCache(const Run& run, const LoadOptions& options);

    /// Null unless this build made it of the same bytes with the same options, and it is whole.
    std::shared_ptr<Trace> find(const Task& task) const;
    /// None for a trace that is small, of another format or read only in part. Notes that the trace gets
    /// afterwards are not kept.
    Keeping keeping(const std::shared_ptr<const Trace>& trace) const;

private:
    std::vector<File> openCapture() const;
    void write(const Trace& trace, const std::vector<Note>& notes, const std::vector<std::size_t>& places,
               const Task& task) const;

    Run run_;
    LoadOptions options_;
    std::vector<FileStamp> stamps_;
    std::uint64_t largest_;  ///< of a store that may be read or written
    std::string key_;        ///< empty if the cache is not to be used
};

}  // namespace ridgeline
