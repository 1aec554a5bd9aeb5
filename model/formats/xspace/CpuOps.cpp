#include "model/formats/xspace/CpuOps.h"

#include <algorithm>
#include <utility>

namespace ridgeline::xspace {
namespace {

/// When thunks ended, by tag. Cores fill a part each, and each looks at all.
class Completions {
public:
    explicit Completions(std::vector<ThreadThunks>& threads) : parts_(std::min<std::size_t>(coreCount(), 8)) {
        std::size_t count = 0;
        for (const ThreadThunks& thread : threads) count += thread.completions.size();
        if (count == 0) return;
        parallelFor(parts_.size(), [&](std::size_t part) {
            parts_[part].reserve(count / parts_.size());
            for (const ThreadThunks& thread : threads) {
                for (const auto& [tag, end] : thread.completions) {
                    if (partOf(tag) == part) parts_[part][tag] = end;
                }
            }
        });
        for (ThreadThunks& thread : threads) thread.completions = BulkVector<ThreadThunks::Completion>();
    }

    std::optional<Picoseconds> of(std::uint64_t tag) const {
        const auto& part = parts_[partOf(tag)];
        const auto found = part.find(tag);
        return found == part.end() ? std::nullopt : std::optional(found->second);
    }

private:
    std::size_t partOf(std::uint64_t tag) const {
        return ((tag * 0x9e3779b97f4a7c15) >> 32) * parts_.size() >> 32;
    }

    std::vector<absl::flat_hash_map<std::uint64_t, Picoseconds>> parts_;
};

struct CpuThunks {
    EventColumns events;
    BulkVector<Picoseconds> dispatchEnds;
};

/// The threads' columns one after another. Each is freed, so that no more than one stands twice.
template <typename Part, typename T>
BulkVector<T> joinedColumn(const std::vector<Part*>& parts, BulkVector<T> Part::* column) {
    std::vector<std::size_t> firsts{0};
    for (const Part* part : parts) firsts.push_back(firsts.back() + (part->*column).size());
    BulkVector<T> all = unsetVector<T>(firsts.back());
    parallelFor(parts.size(), [&](std::size_t index) {
        std::ranges::copy(std::exchange(parts[index]->*column, {}), all.data() + firsts[index]);
    });
    return all;
}

/// A thunk's own event may cover only its dispatch; it lasts until its "end:" event, on whichever thread.
CpuThunks sortedThunksOf(std::int64_t ordinal, std::vector<ThreadThunks>& threads,
                         const Completions& completions) {
    std::vector<ThreadThunks::Executions*> parts;
    std::vector<EventColumns*> columns;
    for (ThreadThunks& thread : threads) {
        if (const auto own = thread.byCpu.find(ordinal); own != thread.byCpu.end())
            columns.push_back(&parts.emplace_back(&own->second)->events);
    }
    CpuThunks all{
        {joinedColumn(columns, &EventColumns::starts), joinedColumn(columns, &EventColumns::durations),
         joinedColumn(columns, &EventColumns::types), joinedColumn(columns, &EventColumns::locations)}};
    {
        const BulkVector<std::uint64_t> tags = joinedColumn(parts, &ThreadThunks::Executions::tags);
        all.dispatchEnds.resize(tags.size());
        parallelChunks(tags.size(), 1 << 16, [&](std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index) {
                const Picoseconds start = all.events.starts[index];
                const Picoseconds end = all.dispatchEnds[index] = start + all.events.durations[index];
                all.events.durations[index] =
                    std::max(end, completions.of(tags[index]).value_or(end)) - start;
            }
        });
    }
    all.dispatchEnds = reordered(all.dispatchEnds, all.events.sort());
    return all;
}

/// For each share of the events, when each op next starts after it.
std::vector<IdVector<OpId, Picoseconds>> startsAfterShares(const Trace& trace, const EventColumns& sorted,
                                                           std::size_t share) {
    constexpr Picoseconds kNever = std::numeric_limits<Picoseconds>::max();
    auto starts = resultsOfChunks(sorted.size(), share, [&](std::size_t /*first*/, std::size_t last) {
        IdVector<OpId, Picoseconds> inNext(trace.ops.size(), kNever);
        for (std::size_t index = std::min(sorted.size(), last + share); index-- > last;)
            inNext[*trace.types[sorted.types[index]].op] = sorted.starts[index];
        return inNext;
    });
    for (std::size_t next = starts.size(); next-- > 1;) {
        for (const OpId op : trace.ops.ids())
            starts[next - 1][op] = std::min(starts[next - 1][op], starts[next][op]);
    }
    return starts;
}

/// XLA writes that event only after running what was waiting for the thunk. An op has ended once a reader
/// of its result begins.
void endAtFirstUser(const PlaneImport& import, EventColumns& sorted,
                    const BulkVector<Picoseconds>& dispatchEnds) {
    const Trace& trace = import.trace;
    const std::size_t share = std::max<std::size_t>(1 << 15, 16 * trace.ops.size());
    std::vector<IdVector<OpId, Picoseconds>> startsAfter = startsAfterShares(trace, sorted, share);
    parallelChunks(sorted.size(), share, [&](std::size_t first, std::size_t last) {
        IdVector<OpId, Picoseconds>& nextStart = startsAfter[first / share];
        absl::flat_hash_map<OpId, std::vector<OpId>> users;
        for (std::size_t index = last; index-- > first;) {
            const OpId op = *trace.types[sorted.types[index]].op;
            const Picoseconds dispatchEnd = dispatchEnds[index];
            Picoseconds end = sorted.starts[index] + sorted.durations[index];
            nextStart[op] = sorted.starts[index];
            if (end == dispatchEnd) continue;
            const auto [entry, isNew] = users.try_emplace(op);
            if (isNew) entry->second = import.ops.usersOfThunk(op);
            for (const OpId user : entry->second) end = std::min(end, nextStart[user]);
            sorted.durations[index] = std::max(end, dispatchEnd) - sorted.starts[index];
        }
    });
}

/// The last op of a loop's body has no reader. It has ended once the next iteration begins, which shows
/// in an op of the loop coming again, or once the loop has ended. Where an iteration begins depends on where
/// the last one did, so this goes in order.
void endWithIteration(const PlaneImport& import, EventColumns& sorted,
                      const BulkVector<Picoseconds>& dispatchEnds) {
    struct Member {
        std::optional<OpId> container;
        bool isContainer = false;
        bool hasRun = false;  ///< in its container's latest iteration
        // Of a container:
        std::vector<std::pair<OpId, std::size_t>> iteration;
        TimeRange latestExecution;
    };
    IdVector<OpId, Member> ops = import.trace.ops.mapped(
        [](const Op& op) { return Member{op.container, op.role == OpRole::Container}; });
    const auto endBy = [&](std::size_t index, Picoseconds time) {
        sorted.durations[index] =
            std::min(sorted.durations[index], std::max(time, dispatchEnds[index]) - sorted.starts[index]);
    };
    for (std::size_t index = 0; index < sorted.size(); ++index) {
        const OpId id = *import.trace.types[sorted.types[index]].op;
        Member& op = ops[id];
        const Picoseconds start = sorted.starts[index];
        if (op.container) {
            Member& loop = ops[*op.container];
            if (op.hasRun) {
                for (const auto& [member, run] : loop.iteration) {
                    endBy(run, start);
                    ops[member].hasRun = false;
                }
                loop.iteration.clear();
            }
            loop.iteration.emplace_back(id, index);
            op.hasRun = true;
            if (loop.latestExecution.contains(start)) endBy(index, loop.latestExecution.end);
        }
        // Without its own "end:" event, a loop's end is not known.
        if (const Picoseconds end = start + sorted.durations[index];
            op.isContainer && end > dispatchEnds[index])
            op.latestExecution = {start, end};
    }
}

}  // namespace

void addCpuDevices(const PlaneImport& import, const std::set<std::int64_t>& ordinals,
                   std::vector<ThreadThunks> threads) {
    if (ordinals.empty()) return;
    import.ops.linkContainers();
    const Completions completions(threads);
    const std::vector<std::int64_t> cpus(ordinals.begin(), ordinals.end());
    std::vector<Events> lanes(cpus.size());
    parallelFor(cpus.size(), [&](std::size_t index) {
        auto [events, dispatchEnds] = sortedThunksOf(cpus[index], threads, completions);
        endAtFirstUser(import, events, dispatchEnds);
        endWithIteration(import, events, dispatchEnds);
        lanes[index] = Events(std::move(events));
        putContainersFirst(import.trace, lanes[index]);
    });
    for (std::size_t index = 0; index < cpus.size(); ++index) {
        const std::string name = fmt::format("CPU:{}", cpus[index]);
        const DeviceId device = import.device(name);
        import.trace.addLane({.name = lit("Ops"),
                              .group = import.addGroup(name, device),
                              .role = LaneRole::Ops,
                              .events = std::move(lanes[index]),
                              .origin = import.origin});
    }
}

}  // namespace ridgeline::xspace
