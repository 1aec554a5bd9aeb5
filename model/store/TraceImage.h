#pragma once

#include <functional>
#include <iosfwd>
#include <map>

#include "model/base/Note.h"
#include "model/store/Details.h"

namespace ridgeline {

/// Those of a trace's details that a first answer asks for.
struct KeptDetails {
    std::vector<std::string> programs;  ///< serialized
    /// By their lane's origin and their location.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::optional<AllocatorEvent>> allocatorEvents;
};

// A trace as it lies in memory, without its other details and its summaries. Only the build that wrote an
// image can read it, and the reader trusts it, so the caller checks both.

/// `notes` stand in for the trace's own. `poll` is called often, and may throw.
void writeImage(const Trace& trace, const std::vector<Note>& notes, const KeptDetails& details,
                std::ostream& to, const std::function<void()>& poll);
void readImage(std::istream& from, Trace& trace, KeptDetails& details);

}  // namespace ridgeline
