#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/Decimal.h"
#include "model/base/IdVector.h"
#include "model/base/Note.h"
#include "model/ml/OpRules.h"
#include "model/ml/Serving.h"
#include "model/store/Counter.h"
#include "model/store/Derived.h"
#include "model/store/Details.h"
#include "model/store/Events.h"
#include "model/store/Kernel.h"
#include "model/store/Op.h"
#include "model/store/Readouts.h"
#include "model/store/Rendezvous.h"
#include "model/store/StringPool.h"
#include "model/store/Summaries.h"

namespace ridgeline {

/// One event leads to another. What holds the edge tells its kind, and the order on a lane needs none.
/// - Device::launches: a host's call, and its kernel, copy or program (the first op, if that has no event).
/// - Device::syncs: a stream's work, and the work or host's call that the profiler says waited for it.
/// - Trace::flows: any other arrow that the file draws, and a send to its receive in another TPU slice.
struct Edge {
    EventRef from;
    EventRef to;
    Picoseconds end = 0;  ///< of the work that begins with `to`
};

/// A stretch of a file that damage has taken, in the locations that events have.
struct Hole {
    std::uint64_t from = 0;
    std::uint64_t until = 0;
    /// The events between these are of a kind with the lost ones.
    std::uint64_t neighboursFrom = 0;
    std::uint64_t neighboursUntil = 0;
};

struct Host {
    std::string_view name;
    std::filesystem::path file;
    std::optional<Picoseconds> clockOffset;  ///< added to its times to align them; none if nothing told how
    /// It shares collectives with other hosts, but which executions pair is unknown.
    bool hasUnsureClock = false;
    std::optional<double> matrixUnitPercent;  ///< from its devices' hardware counters, over the whole capture
    std::vector<Hole> holes;
};

/// A compiled program that the capture embeds. Details::program() decodes it.
struct Program {
    std::string_view name;
    std::uint64_t id = 0;
    bool mayLoop = false;  ///< false if it has no while, which is known without decoding it
};

struct Step {
    std::int64_t number = 0;
    TimeRange range;
    bool isPartial = false;  ///< the capture cut it short, or lost some of it
    /// The end of its range that only waits for the next step. None for a span that the device gave, and if
    /// no step follows.
    std::optional<Picoseconds> wait;
    Batch batch;
};

enum class StepOrigin : std::uint8_t {
    DeviceLane,  ///< exact spans, perhaps with gaps between them
    HostMarker,
    Inferred,
};

/// Executions of an op that a capture gives only as a total, with no place in time.
struct UntimedExecutions {
    OpId op{};
    std::int64_t count = 0;
    Picoseconds total = 0;
    Picoseconds self = 0;
    std::optional<Picoseconds> shortest;
    std::optional<Picoseconds> longest;
    std::optional<KernelId> kernel;
};

enum class DeviceKind : std::uint8_t { Tpu, Gpu, Npu, Cpu };

struct Device {
    /// Importers begin its name with its kind.
    bool is(DeviceKind kind) const;
    void sortSteps();
    /// The step that begins next after this one does, or null.
    const Step* stepAfter(const Step& step) const;
    /// Whether any of the time is unrecorded.
    bool lostAnyOf(TimeRange range) const;

    std::string_view name;   ///< "TPU:0"; unique within its host
    std::string_view model;  ///< "TPU v6 Lite"
    HostId host{};
    Peaks peaks;
    std::vector<LaneId> opLanes;          ///< the only lanes that are summed
    std::vector<Step> steps;              ///< by start
    std::vector<TimeRange> unrecorded;    ///< where data was lost; once loaded, in order and apart
    std::int64_t lostLaunches = 0;        ///< calls whose work is missing
    std::optional<Picoseconds> cutOffAt;  ///< where the work of its last launches is missing from
    /// The time that an excerpt holds, whose steps are given as they were; else empty.
    std::vector<TimeRange> excerpted;
    /// For the end of each excerpted range, when the work that follows it had been launched.
    std::vector<std::pair<Picoseconds, Picoseconds>> launchedAtEnds;
    std::vector<UntimedExecutions> untimed;
    BulkVector<Edge> launches;  ///< by the work's start
    std::vector<Edge> syncs;
    std::vector<Counter::Sample> clockSpeed;  ///< as a fraction of the nominal one, at each change
    StepOrigin stepOrigin = StepOrigin::DeviceLane;
    /// The program gave them, so other hosts' steps of a number are the same.
    bool hasJobsStepNumbers = false;
    std::size_t microBatches = 1;       ///< that were joined into each step
    std::optional<TimeRange> window;    ///< the span of its ops and steps
    std::optional<double> memoryBytes;  ///< where its allocator's events do not give their capacity
    std::optional<double> clockHz;      ///< the nominal one
    std::vector<Readout> readouts;
    UnitUse measured;
    std::vector<Rendezvous> rendezvous;  ///< by their first op
    std::optional<std::int64_t> megascaleId;
    std::string_view pipelineStages;  ///< "0, 4", where a schedule's annotations tell
};

/// What a host does that a device may have to wait for.
enum class Activity : std::uint8_t { Compilation, Input, Launch, Synchronisation };
inline constexpr std::array kActivities{Activity::Compilation, Activity::Input, Activity::Launch,
                                        Activity::Synchronisation};

/// What the events of one name have in common.
struct EventType {
    std::string_view name;
    std::optional<OpId> op;
    bool continuesExecution = false;  ///< a further kernel of the op's execution before it on the lane
    bool endsOp = false;              ///< it only tells when an op on another lane or thread ended
    double extraFlops = 0;            ///< work that the event reports on top of its op's cost
    double extraBytes = 0;
    std::optional<Activity> activity;
    bool straysFromExecution = false;  ///< it continues an execution, but on another lane or after another op
    std::optional<KernelId> kernel;
    bool isOfAllocator = false;
};

enum class LaneRole : std::uint8_t {
    Ops,
    Steps,
    Modules,
    Scopes,
    InFlight,   ///< transfers under way, which occupy nothing
    Offloaded,  ///< a SparseCore's ops
    Markers,
    Derived,  ///< the file's own summary of other lanes
    Counters,
    Thread,
};

struct Lane {
    std::string_view name;
    GroupId group{};
    LaneRole role = LaneRole::Thread;
    Events events;

    /// Untimed events and counter samples included. Unset for a lane that Ridgeline made.
    std::optional<std::uint64_t> eventsInFile;
    /// For the importer's Details; unset if the file lacks these events.
    std::optional<std::uint32_t> origin;
    Events samples;  ///< those of its events that became counters
    /// For the events that last otherwise by a TPU's own clock, how much longer; in their order.
    std::vector<std::pair<EventIndex, Picoseconds>> deviceClockExtras;
};

/// Lanes that belong together: a device, a SparseCore, a host's threads.
struct LaneGroup {
    std::string_view name;
    HostId host{};
    std::optional<DeviceId> device;
    std::vector<LaneId> lanes;
    std::vector<Counter> counters;
};

/// A whole run, all hosts on one time axis. An importer fills it; from then on it is shared as const and read
/// from any thread without locks.
struct Trace {
    std::string name;
    std::vector<std::filesystem::path> files;  ///< those of hosts that were not read too
    IdVector<HostId, Host> hosts;
    IdVector<DeviceId, Device> devices;
    IdVector<GroupId, LaneGroup> groups;
    IdVector<LaneId, Lane> lanes;
    IdVector<TypeId, EventType> types;
    IdVector<OpId, Op> ops;
    IdVector<ProgramId, Program> programs;
    IdVector<KernelId, Kernel> kernels;
    std::vector<Edge> flows;  ///< by the start of the event that they lead to
    /// For a collective's execution that its library timed, how long data was in transit. The rest is
    /// waiting.
    std::map<TypeId, Picoseconds> transitTimes;
    std::vector<Note> notes;
    OpRules rules;                          ///< the user's that apply to any op
    std::optional<std::int64_t> worldSize;  ///< the job's ranks, where its files state them
    std::string_view rangeLibrary;  ///< "NVTX" or "ROCTx", where only its ranges tell the profiler of ops,
                                    ///< layers and steps
    /// If not, its events are totals laid end to end, and only their lengths mean anything.
    bool hasTrueTimes = true;
    TimeRange span;                  ///< of all events
    std::optional<WideTime> origin;  ///< what the wall clock read at the zero of its times
    std::unique_ptr<const Details> details;
    /// If set, its lanes are empty.
    std::unique_ptr<Summaries> summaries;
    StringPool strings;
    Derived derived;  ///< indexes that only some analyses need

    TimeRange rangeOf(EventRef event) const { return lanes[event.lane].events.range(event.index); }

    const EventType& typeOf(EventRef event) const {
        return types[lanes[event.lane].events.type(event.index)];
    }
    /// The group of the device's op lanes, of which it must have one.
    GroupId groupOf(const Device& device) const { return lanes[device.opLanes.front()].group; }

    /// None if the group of the device's op lanes has no such lane.
    std::optional<LaneId> laneNamed(const Device& device, std::string_view wanted) const;
    /// "TPU:0", or "host-1/TPU:0" where there are several hosts.
    std::string deviceLabel(DeviceId id) const;

    IdVector<HostId, std::vector<DeviceId>> devicesByHost() const;

    /// The span of the devices' work, or of everything if they did none.
    TimeRange activeSpan() const;

    std::uint64_t eventsInFiles() const;

    /// False for a file of totals.
    bool hasTimeline() const;

    /// Whether the profiler recorded what any host did.
    bool hasHostEvents() const;

    /// Whether a library told how long its collectives' data was in transit.
    bool hasTransitTimes() const {
        return summaries ? summaries->facts.contains("transit") : !transitTimes.empty();
    }

    /// Adds the lane to its group and, if it holds ops, to the group's device.
    LaneId addLane(Lane lane);

    void sortFlows();

    /// Works out the span and each device's window once all lanes are in.
    void finish();
};

}  // namespace ridgeline
