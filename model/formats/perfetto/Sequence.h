#pragma once

#include <map>

#include "model/ingest/Fields.h"
#include "model/ingest/json/TraceWriter.h"

namespace ridgeline::perfetto {

/// For each clock of the machine, what to add to its times to get the trace's own clock's.
using ClockOffsets = std::map<std::uint64_t, std::uint64_t>;

/// What one writer's packets tell its later ones: names, defaults and clocks. Sums of times wrap, as in the
/// file.
class Sequence {
public:
    /// Applies all but the packet's event, and returns its time in nanoseconds. None if the state that it
    /// needs is lost.
    std::optional<std::int64_t> advance(const Fields& fields, ClockOffsets& offsets);
    void lose() { isValid_ = false; }

    std::string_view nameOf(const Fields& event) const;
    std::string categoryOf(const Fields& event) const;
    json::TraceWriter::Args argumentsOf(const Fields& event) const;

    std::uint64_t defaultTrack = 0;
    std::array<std::vector<std::uint64_t>, 2> extraCounters;  ///< their tracks, for integers and for reals
    std::map<std::uint64_t, double> counterSums;
    std::optional<json::TraceWriter::Lane> thread;  ///< as old writers describe it

private:
    struct Clock {
        std::uint64_t value = 0;
        std::uint64_t unit = 1;
        std::uint64_t offset = 0;
        bool isIncremental = false;
    };

    void takeSnapshot(const Fields& snapshot, ClockOffsets& offsets);
    std::string_view interned(std::uint32_t table, std::uint64_t id) const;
    /// As JSON, unless it is text at depth 0.
    std::string valueOf(const Fields& argument, int depth) const;

    bool isValid_ = true;
    std::uint64_t defaultClock_ = 0;
    std::uint64_t micros_ = 0;  ///< of an old writer's last event
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::string> interned_;
    std::map<std::uint64_t, Clock> clocks_;
};

}  // namespace ridgeline::perfetto
