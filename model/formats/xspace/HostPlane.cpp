#include <algorithm>
#include <map>

#include "model/base/Text.h"
#include "model/formats/xspace/PlaneImport.h"
#include "model/ingest/HostActivity.h"

namespace ridgeline::xspace {
namespace {

/// The type in a TensorFlow op's "scope/name:Type"; empty for any other event.
std::string_view tensorFlowType(std::string_view name) {
    const std::size_t colon = name.find(':');
    if (colon == 0 || colon == std::string_view::npos || name.find_first_of(" $(") != std::string_view::npos)
        return {};
    const std::string_view type = name.substr(colon + 1);
    const bool startsAsType =
        !type.empty() && (type.front() == '_' || (type.front() >= 'A' && type.front() <= 'Z'));
    return startsAsType && type.find_first_of(":/.") == std::string_view::npos ? type : std::string_view();
}

std::string allocatorName(const StatList& stats) {
    if (!stats.text("allocator_name").empty()) return std::string(stats.text("allocator_name"));
    const std::optional<std::int64_t> index = stats.integer("index_on_host");
    return fmt::format("device {}", index.value_or(stats.integer("device_ordinal").value_or(0)));
}

class HostImporter {
public:
    HostImporter(const PlaneImport& import, HostOps hostOps, ActivityNames& activities)
        : import_(import), hostOps_(hostOps), activities_(activities) {}

    void run() {
        const GroupId threads = import_.addGroup(lit("Host threads"), std::nullopt);
        firstType_ = import_.trace.types.size();
        PlaneImport::SharedTypes shared;
        std::vector<VariantTypes> types;
        types.reserve(import_.lines.size());
        for (const DecodedLine& line : import_.lines) {
            const bool isDerived = isDerivedLine(line);
            const auto refine = [&](const Record& event, TypeId, EventType& type) {
                meanings_.push_back(isDerived ? Meaning{} : interpret(event, type));
            };
            types.push_back(import_.typesOf(line, refine, isDerived ? nullptr : &shared));
        }
        parallelFor(types.size(), [&](std::size_t index) { import_.lines[index].retype(types[index]); });
        for (std::size_t index = 0; index < types.size(); ++index) {
            DecodedLine& line = import_.lines[index];
            if (std::ranges::any_of(types[index],
                                    [this](TypeId type) { return meaningOf(type) != Meaning{}; }))
                collect(line);
            import_.addLane(line, threads, isDerivedLine(line) ? LaneRole::Derived : LaneRole::Thread);
        }
        addCpuDevices();
        for (auto& [name, samples] : memory_) {
            if (samples.empty()) continue;
            import_.trace.groups[threads].counters.emplace_back(
                import_.trace.strings.intern(name + " memory"), Unit::Bytes, std::move(samples));
        }
    }

private:
    struct CpuExecutions {
        EventColumns events;
        std::vector<std::uint64_t> links;
    };

    /// Where the events of one variant go, besides their thread's lane.
    struct Meaning {
        CpuExecutions* runs = nullptr;
        std::vector<Counter::Sample>* memory = nullptr;
        bool endsThunk = false;

        bool operator==(const Meaning&) const = default;
    };

    const Meaning& meaningOf(TypeId type) const {
        return meanings_[static_cast<std::size_t>(type) - firstType_];
    }

    Meaning interpret(const Record& event, EventType& type) {
        const StatList& stats = event.stats();
        type.endsOp = event.name().starts_with("end: ");
        if (type.endsOp) return {.endsThunk = true};
        if ((event.name() == "MemoryAllocation" || event.name() == "MemoryDeallocation") &&
            stats.has("bytes_allocated")) {
            type.isOfAllocator = true;
            return {.memory = &memory_[allocatorName(stats)]};
        }
        if (stats.has("correlation_id")) {
            // The call is named after what it launches, unless it launches nothing.
            type.activity =
                contains(event.name(), "Synchronize") ? Activity::Synchronisation : Activity::Launch;
            return {};
        }
        const std::optional<std::int64_t> ordinal = stats.integer("device_ordinal");
        if (!stats.text("hlo_op").empty() && (ordinal || !hostOps_.thunksNeedOrdinal)) {
            type.op = import_.ops.thunkOp(event);
            return {.runs = &cpus_[ordinal.value_or(0)]};
        }
        type.activity = activities_.of(import_.trace.strings.intern(event.name()));
        const std::string_view opType =
            hostOps_.includeTensorFlow ? tensorFlowType(event.name()) : std::string_view();
        if (opType.empty()) return {};
        type.op = import_.ops.tensorFlowOp(event.name().substr(0, event.name().find(':')), opType);
        return {.runs = &cpus_[0]};
    }

    void collect(const DecodedLine& line) {
        const Events& events = line.events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            const Meaning& meaning = meaningOf(events.type(index));
            const std::uint64_t tag = line.tag(index);
            if (meaning.runs != nullptr) {
                meaning.runs->events.add(events.start(index), events.duration(index), events.type(index),
                                         events.location(index));
                meaning.runs->links.push_back(tag);
            } else if (meaning.endsThunk && tag != kNoTag) {
                completions_[tag] = events.end(index);
            } else if (meaning.memory != nullptr && tag != kNoTag) {
                meaning.memory->push_back({events.start(index), static_cast<double>(tag)});
            }
        }
    }

    /// A thunk's own event may cover only its dispatch; it lasts until its "end:" event, on whichever thread.
    void extendToCompletion(CpuExecutions& runs) const {
        parallelChunks(runs.links.size(), 1 << 16, [&](std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index) {
                if (const auto found = completions_.find(runs.links[index]); found != completions_.end()) {
                    Picoseconds& duration = runs.events.durations[index];
                    duration = std::max(duration, found->second - runs.events.starts[index]);
                }
            }
        });
    }

    /// XLA writes that event only after running what was waiting for the thunk. An op has ended once a reader
    /// of its result begins.
    void endAtFirstUser(EventColumns& sorted, const BulkVector<Picoseconds>& dispatchEnds) const {
        const Trace& trace = import_.trace;
        absl::flat_hash_map<OpId, std::vector<OpId>> users;
        absl::flat_hash_map<OpId, Picoseconds> nextStart;
        for (std::size_t index = sorted.size(); index-- > 0;) {
            const OpId op = *trace.types[sorted.types[index]].op;
            const Picoseconds dispatchEnd = dispatchEnds[index];
            Picoseconds end = sorted.starts[index] + sorted.durations[index];
            nextStart[op] = sorted.starts[index];
            if (end == dispatchEnd) continue;
            const auto [entry, isNew] = users.try_emplace(op);
            if (isNew) entry->second = import_.ops.usersOfThunk(op);
            for (const OpId user : entry->second) {
                if (const auto start = nextStart.find(user); start != nextStart.end())
                    end = std::min(end, start->second);
            }
            sorted.durations[index] = std::max(end, dispatchEnd) - sorted.starts[index];
        }
    }

    /// The last op of a loop's body has no reader. It has ended once the next iteration begins, which shows
    /// in an op of the loop coming again, or once the loop has ended.
    void endWithIteration(EventColumns& sorted, const BulkVector<Picoseconds>& dispatchEnds) const {
        absl::flat_hash_map<OpId, absl::flat_hash_map<OpId, std::size_t>> iterations;
        absl::flat_hash_map<OpId, TimeRange> latestExecutions;
        const auto endBy = [&](std::size_t index, Picoseconds time) {
            sorted.durations[index] =
                std::min(sorted.durations[index], std::max(time, dispatchEnds[index]) - sorted.starts[index]);
        };
        for (std::size_t index = 0; index < sorted.size(); ++index) {
            const OpId id = *import_.trace.types[sorted.types[index]].op;
            const Op& op = import_.trace.ops[id];
            const Picoseconds start = sorted.starts[index];
            if (op.container) {
                auto& members = iterations[*op.container];
                if (members.contains(id)) {
                    for (const auto& [member, run] : members) endBy(run, start);
                    members.clear();
                }
                members[id] = index;
                if (const auto loop = latestExecutions.find(*op.container);
                    loop != latestExecutions.end() && loop->second.contains(start))
                    endBy(index, loop->second.end);
            }
            // Without its own "end:" event, a loop's end is not known.
            if (const Picoseconds end = start + sorted.durations[index];
                op.role == OpRole::Container && end > dispatchEnds[index])
                latestExecutions[id] = {start, end};
        }
    }

    void addCpuDevices() {
        if (!cpus_.empty()) import_.ops.linkContainers();
        for (auto& [ordinal, runs] : cpus_) {
            BulkVector<Picoseconds> dispatchEnds(runs.events.size());
            std::ranges::transform(runs.events.starts, runs.events.durations, dispatchEnds.begin(),
                                   std::plus());
            extendToCompletion(runs);
            dispatchEnds = reordered(dispatchEnds, runs.events.sort());
            endAtFirstUser(runs.events, dispatchEnds);
            endWithIteration(runs.events, dispatchEnds);
            Events events(std::move(runs.events));
            putContainersFirst(import_.trace, events);
            const std::string name = fmt::format("CPU:{}", ordinal);
            const DeviceId device = import_.device(name);
            import_.trace.addLane({.name = lit("Ops"),
                                   .group = import_.addGroup(name, device),
                                   .role = LaneRole::Ops,
                                   .events = std::move(events),
                                   .origin = import_.origin});
        }
    }

    const PlaneImport& import_;
    HostOps hostOps_;
    ActivityNames& activities_;
    std::size_t firstType_ = 0;
    std::vector<Meaning> meanings_;  ///< of the plane's types, which count from firstType_
    std::map<std::int64_t, CpuExecutions> cpus_;
    std::map<std::string, std::vector<Counter::Sample>> memory_;
    absl::flat_hash_map<std::uint64_t, Picoseconds> completions_;
};

}  // namespace

void importHostPlane(const PlaneImport& import, HostOps hostOps, ActivityNames& activities) {
    const double measured = import.plane.stats().number("matrix_unit_utilization_percent").value_or(0);
    if (measured > 0) import.trace.hosts[import.host].matrixUnitPercent = measured;  // 0 stands for unknown
    if (!import.lines.empty()) HostImporter(import, hostOps, activities).run();
}

}  // namespace ridgeline::xspace
