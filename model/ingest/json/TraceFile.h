#pragma once

#include <map>

#include "model/base/Gather.h"
#include "model/base/Task.h"
#include "model/ingest/json/Piece.h"
#include "model/store/Counter.h"
#include "model/store/Events.h"

namespace ridgeline::json {

inline constexpr EventIndex kNoEvent = ~EventIndex{0};

/// How far a call may seem to outlast its caller.
inline constexpr Picoseconds kRounding = 2 * kMicrosecond;

/// The events of one pid and tid, or one process's async events of one category.
struct Thread {
    std::size_t process = 0;
    std::string id;
    std::string name;
    bool isAsync = false;

    Events events;                  ///< types are variants; a location is the file's number and an offset
    BulkVector<std::uint64_t> ids;  ///< as in Piece::Event, by event
    BulkVector<std::uint64_t> operatorIds;  ///< may be empty
    BulkVector<EventIndex> parents;         ///< the event that each began in, or kNoEvent
    std::vector<std::pair<TypeId, Picoseconds>> untimed;
    std::uint64_t eventsInFile = 0;

    /// Sorts them, with the ids that are in their order, and finds their parents.
    void setEvents(EventColumns columns);
    std::uint64_t operatorIdOf(EventIndex event) const {
        return operatorIds.empty() ? kNoId : operatorIds[event];
    }
    /// The innermost event that holds the instant.
    std::optional<EventIndex> eventAt(Picoseconds time) const;
    std::string title() const;
};

struct Process {
    std::string id;
    std::string name;
    std::string labels;
    std::map<TypeId, std::vector<Counter::Sample>> counters;
};

/// An event of a TraceFile.
struct Place {
    std::uint32_t thread = 0;
    EventIndex event = 0;

    auto operator<=>(const Place&) const = default;
    template <typename Hash>
    // NOLINTNEXTLINE(readability-identifier-naming): Abseil's name
    friend Hash AbslHashValue(Hash hash, Place place) {
        return Hash::combine(std::move(hash), place.thread, place.event);
    }
};

/// Events [first, last) of a thread: a core's share of a pass over all.
struct Stretch {
    std::uint32_t thread = 0;
    EventIndex first = 0;
    EventIndex last = 0;
};

struct Arrow {
    Place from;
    Place to;
    TypeId variant{};  ///< which has its category
};

/// In the outline of a trace that was made from a damaged file, whose losses may be of any time.
inline constexpr const char* kLostAnywhere = "lostAnywhere";

/// A Chrome trace, read and sorted, before anything is known about what its events mean.
struct TraceFile {
    WideTime origin = 0;  ///< its events count from this time on its clock
    std::vector<Process> processes;
    std::vector<Thread> threads;
    Variants variants;
    BulkVector<Arrow> arrows;
    std::string outline;  ///< the text before and after the events
    std::vector<Note> notes;
    std::vector<Extent> holes;              ///< their offsets are locations
    std::vector<std::uint64_t> lostEvents;  ///< the locations of those that have no valid time
    std::uint64_t endLocation = 0;
    bool isCut = false;

    bool lostAnywhere() const;
    const Variant& variantAt(Place place) const {
        return variants[threads[place.thread].events.type(place.event)];
    }
    TimeRange rangeAt(Place place) const { return threads[place.thread].events.range(place.event); }
    std::vector<Stretch> stretches() const;

    /// What visit(Place, variant, add) passes to add(item), in the order of the places. See gather().
    template <typename T, typename Visit>
    BulkVector<T> gatherEvents(const Visit& visit) const {
        const std::vector<Stretch> parts = stretches();
        return gather<T>(parts.size(), [&](std::size_t part, const auto& add) {
            const auto [thread, first, last] = parts[part];
            const std::span<const TypeId> types = threads[thread].events.columns().types;
            for (EventIndex event = first; event < last; ++event)
                visit(Place{thread, event}, types[event], add);
        });
    }
};

/// A location holds the file's number above this many bits of offset.
inline constexpr int kOffsetBits = 44;

struct NumberedFile {
    const File* file = nullptr;
    std::uint64_t number = 0;

    std::uint64_t locationOf(std::uint64_t offset) const { return (number << kOffsetBits) | offset; }
};

/// Reads the slices of one trace on all cores. Throws FileError if they have no event.
TraceFile readTraceFile(std::span<const NumberedFile> slices, ProgressMeter& progress,
                        std::uint64_t pieceSize = 1 << 20);

}  // namespace ridgeline::json
