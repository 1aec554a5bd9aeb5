#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <span>

#include "model/base/Coverage.h"
#include "model/base/Error.h"
#include "model/base/Task.h"
#include "model/store/DeviceWindow.h"
#include "model/store/OpSums.h"

namespace ridgeline {

struct DeviceTransfers;

/// What was asked takes single events, and the run is open as its hosts' summaries.
class NeedsEvents : public UsageError {
public:
    NeedsEvents();
};

/// What only the order of an op's executions shows to be avoidable.
enum class Pattern : std::uint8_t { FusibleChain, UnfusedAttention, SlowedByOverlap };
inline constexpr std::array kPatterns{Pattern::FusibleChain, Pattern::UnfusedAttention,
                                      Pattern::SlowedByOverlap};

/// A time for each of the budget's first six parts.
using SixTimes = std::array<Picoseconds, 6>;
/// Idle time, by Cause.
using TimeByCause = std::array<Picoseconds, 7>;

/// Stands in for a run's events: the sums that each host's summary holds, merged when they are asked for.
/// Safe on any thread. What takes windows throws NeedsEvents for those that were not summed, and FileError
/// for a damaged file.
class Summaries {
public:
    struct Ops {
        IdVector<OpId, OpSums> sums;
        IdVector<OpId, double> own;  ///< as in OpShare
        std::array<IdVector<OpId, double>, kPatterns.size()> avoidable;
    };

    struct Totals {
        TimeByCause idle{};
        std::int64_t gaps = 0;
        double clocked = 0;  ///< the time of working ops whose clock is known
        double clockedAtNominal = 0;
    };

    struct LongGap {
        DeviceId device{};
        TimeRange range;
        TimeByCause causes{};
        std::optional<OpId> next;
        std::string_view hostEvent;
        bool isSetUp = false;
    };

    struct OfHost {
        std::vector<std::string> files;  ///< that have its events: paths or URLs
        std::string name;                ///< in those files
        std::optional<double> plannedPeak;
        std::uint64_t fingerprint = 0;  ///< of the first of them
        TimeRange span;
        std::optional<Picoseconds> threadsStart;
        Picoseconds shift = 0;  ///< added to its stored times
    };

    Summaries() = default;
    Summaries(const Summaries&) = delete;
    Summaries& operator=(const Summaries&) = delete;
    virtual ~Summaries() = default;

    virtual SixTimes budgetIn(DeviceId device, TimeRange range) const = 0;
    virtual std::shared_ptr<const Ops> opsIn(std::span<const DeviceWindow> windows,
                                             const Task& task) const = 0;
    virtual Totals totalsIn(std::span<const DeviceWindow> windows) const = 0;
    virtual std::vector<LongGap> longestGapsIn(std::span<const DeviceWindow> windows, std::size_t most,
                                               const Task& task) const = 0;
    /// Of a whole step on the windows' hosts. None unless all of them have kept that step.
    virtual std::optional<IdVector<OpId, Picoseconds>> selfTimesInStep(
        std::int64_t step, std::span<const DeviceWindow> windows) const = 0;
    /// By their first starts on the host's first device.
    virtual std::vector<OpId> orderOfOps(HostId host) const = 0;
    /// Not yet matched with other devices', and with no events to refer to.
    virtual DeviceTransfers transfersOf(DeviceId device) const = 0;
    virtual Coverage barriersOf(DeviceId device) const = 0;

    /// Of all events.
    TimeRange span() const;

    IdVector<HostId, OfHost> hosts;
    IdVector<DeviceId, double> workTimes;      ///< as workTimeOf() gave them
    std::set<std::string, std::less<>> facts;  ///< of the job, that any host's events showed
    bool hasThreads = false;
    // What the ops' programs told.
    std::set<OpId> contractions;
    std::map<ProgramId, std::string> meshes;
    std::map<OpId, std::vector<double>> matrixSides;
};

}  // namespace ridgeline
