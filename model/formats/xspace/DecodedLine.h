#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/IdVector.h"
#include "model/formats/xspace/Links.h"
#include "model/formats/xspace/Variants.h"
#include "model/platform/File.h"
#include "model/store/Counter.h"
#include "model/store/Events.h"

namespace ridgeline::xspace {

inline constexpr std::string_view kCountersLine = "_counters_";

/// An event's tag when it has none of the stats that give one.
inline constexpr std::uint64_t kNoTag = ~std::uint64_t{0};

/// What a line, or a piece of one, holds besides its events' columns.
struct LineExtras {
    /// Occurrences of one variant with no place in time.
    struct Total {
        TypeId variant{};
        std::int64_t count = 0;
        Picoseconds duration = 0;
        Picoseconds self = 0;
    };

    std::vector<Total> totals;
    Links links;  ///< in the order of their events

    /// One number per event, or none if no event has one: the id that links it to another event, the instance
    /// of its op, an allocator's bytes in use, or the bits of a counter's value.
    BulkVector<std::uint64_t> tags;

    std::vector<Counter::Sample> clockSpeed;  ///< at each change, on the same clock as the events
    std::uint64_t eventsInFile = 0;
    std::vector<std::pair<EventIndex, Picoseconds>> deviceClockExtras;  ///< as a Lane has them
    /// The locations of those left out for a negative duration or an absurd time.
    std::vector<std::uint64_t> impossibleEvents;
    std::vector<Extent> holes;  ///< what is damaged

    std::uint64_t tag(std::size_t event) const { return tags.empty() ? kNoTag : tags[event]; }
};

/// For each variant, the trace's type.
using VariantTypes = IdVector<TypeId, TypeId>;

/// A line's events, sorted, before anything is known about what they mean.
///
/// Events that agree in their metadata and in the stats that identify them are one variant. The importer
/// works out each variant once, from its prototype, which keeps the work per event small.
struct DecodedLine : LineExtras {
    std::uint64_t id = 0;
    std::string name;
    std::string displayName;
    std::int64_t timestampNs = 0;

    Events events;  ///< times from timestampNs; types are variants
    Prototypes prototypes;
    bool isReadout = false;
    VariantTypes knownTypes;  ///< if they were looked up ahead; Variants::kNone for a new one

    /// Afterwards the events and totals have the trace's types.
    void retype(const VariantTypes& types) {
        parallelChunks(events.size(), 1 << 20, [&](std::size_t first, std::size_t last) {
            for (TypeId& type : events.types().subspan(first, last - first)) type = types[type];
        });
        for (Total& total : totals) total.variant = types[total.variant];
    }
};

}  // namespace ridgeline::xspace
