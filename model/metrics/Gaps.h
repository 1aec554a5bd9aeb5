#pragma once

#include <array>

#include "model/metrics/Query.h"
#include "model/store/Summaries.h"

namespace ridgeline {

/// A stretch in which a device runs no op, although the profiler was recording.
struct Gap {
    DeviceId device{};
    TimeRange range;
};

Subject subjectOf(const Gap& gap);
/// Of a gap's or a delay's subject; none for any other.
std::optional<Gap> gapOf(const Subject& subject);

/// Why a device is idle at an instant. The first four are the activities, in their order.
enum class Cause : std::uint8_t {
    Compilation,
    Input,
    Launch,
    Synchronisation,
    OtherHostWork,
    Barrier,
    AlreadyLaunched
};
inline constexpr std::array kCauses{Cause::Compilation,     Cause::Input,         Cause::Launch,
                                    Cause::Synchronisation, Cause::OtherHostWork, Cause::Barrier,
                                    Cause::AlreadyLaunched};
static_assert(TimeByCause().size() == kCauses.size());

std::string_view causeTitle(Cause cause);

/// Adds up to the gap's length.
TimeByCause causesOf(const Query& query, const Gap& gap);

/// A gap with its causes.
struct ExplainedGap {
    Gap gap;
    TimeByCause times{};
    std::optional<OpId> next;
    std::string_view hostEvent;
    std::pair<Picoseconds, Picoseconds> fit;  ///< of hostEvent: larger is better
    bool isSetUp = false;                     ///< a summary says that the runtime was loading or allocating

    std::size_t cause() const { return std::ranges::max_element(times) - times.begin(); }
};

struct Idleness {
    TimeByCause times{};
    std::int64_t count = 0;
    std::vector<ExplainedGap> longest;
};

/// All idle time by cause, and the 200 longest gaps. Nothing where the capture has no true times.
Idleness idlenessIn(const Query& query, std::span<const DeviceWindow> windows);

/// Only the sums of that, which are quicker to get of summaries.
TimeByCause idleTimesIn(const Query& query, std::span<const DeviceWindow> windows);

}  // namespace ridgeline
