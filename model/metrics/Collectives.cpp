#include "model/metrics/Collectives.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "model/base/KernelName.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"
#include "model/hlo/Opcodes.h"
#include "model/metrics/Needs.h"
#include "model/metrics/Ranking.h"
#include "model/store/OpSignature.h"

namespace ridgeline {
namespace {

struct Traffic {
    DeviceId device{};  ///< one that ran it
    std::int64_t count = 0;
    Picoseconds exposed = 0;
    Picoseconds hidden = 0;

    // Of whole executions.
    Picoseconds inFlight = 0;
    std::int64_t offloadedCount = 0;
    Picoseconds offloaded = 0;
    std::int64_t matched = 0;
    Picoseconds waiting = 0;
    Picoseconds excused = 0;
    Picoseconds bubble = 0;
    Picoseconds transfer = 0;
    std::map<DeviceId, Picoseconds> waitedFor;

    void add(const Traffic& other) {
        device = std::min(device, other.device);
        for (const auto sum : {&Traffic::count, &Traffic::exposed, &Traffic::hidden, &Traffic::inFlight,
                               &Traffic::offloadedCount, &Traffic::offloaded, &Traffic::matched,
                               &Traffic::waiting, &Traffic::excused, &Traffic::bubble, &Traffic::transfer})
            this->*sum += other.*sum;
        for (const auto& [late, time] : other.waitedFor) waitedFor[late] += time;
    }

    void addExecution(const Flight& flight) {
        ++count;
        inFlight += flight.range.duration();
        offloadedCount += flight.own > 0 ? 1 : 0;
        offloaded += flight.own;
        if (!flight.lastArrival) return;
        ++matched;
        waiting += flight.waiting().duration();
        transfer += flight.range.end - std::min(flight.range.end, *flight.lastArrival);
        if (flight.lastDevice) waitedFor[*flight.lastDevice] += flight.waiting().duration() - flight.excused;
        excused += flight.excused;
        bubble += flight.isPaired ? flight.waiting().duration() : 0;
    }
};

void measureDevice(const DeviceTransfers& device, const DeviceWindow& window,
                   absl::flat_hash_map<OpId, Traffic>& traffic) {
    const auto of = [&](OpId op) -> Traffic& {
        return traffic.try_emplace(op, Traffic{window.device}).first->second;
    };
    const Coverage selected = Coverage::of(window.ranges);
    for (const auto& [claim, op] : device.claims) {
        for (const TimeRange range : selected.touching(claim))
            of(op).exposed += range.overlap(claim) - device.work.within(range.intersection(claim));
    }
    for (const Flight& flight : device.flights) {
        const std::span<const TimeRange> ranges = selected.touching(flight.range);
        if (ranges.empty() && !window.isWhole) continue;
        Traffic& sums = of(flight.op);
        sums.addExecution(flight);
        for (const TimeRange range : ranges)
            sums.hidden += device.work.within(range.intersection(flight.range));
    }
}

struct BusLoad {
    std::optional<double> bytes;
    std::optional<double> factor;  ///< how many cross a device's links for each
};

BusLoad busLoadOf(const hlo::Signature& signature) {
    const std::string_view collective = hlo::withoutAsyncSuffix(signature.opcode);
    if (signature.opcode == "recv" && !signature.results.empty()) return {signature.results.front().bytes};
    // A ragged exchange's operands are only an upper bound.
    if (signature.operands.empty() || signature.opcode.ends_with("-done") ||
        collective == "ragged-all-to-all")
        return {};
    double bytes = 0;
    for (const hlo::Signature::Array& operand : signature.operands) bytes += operand.bytes;
    if (collective == "collective-permute" || collective == "collective-broadcast" || collective == "send")
        return {bytes, 1};
    if (!signature.groups) return {collective == "all-gather" ? std::nullopt : std::optional(bytes)};
    if (collective == "send-recv" || collective == "recv" || collective == "collective") return {bytes};
    const auto group = static_cast<double>(signature.groups->size);
    return {collective == "all-gather" ? bytes * group : bytes,
            (collective == "all-reduce" ? 2 : 1) * (group - 1) / group};
}

struct Link {
    std::string_view name;
    std::optional<double> peak;
};

Link linkOf(const Query& query, const Op& op, const hlo::Signature& signature, DeviceId id) {
    const Device& device = query.trace.devices[id];
    const std::optional<double> peak = query.peaksOf(id).linkBytesPerSecond;
    if (!op.interSlice.empty()) return {lit("DCN")};
    if (device.is(DeviceKind::Tpu)) return {lit("ICI"), peak};
    // A rank's file does not say which machines its group spans.
    if (!signature.groups || device.is(DeviceKind::Cpu) || op.payload) return {};
    // The table's GPU links end at the host, and the capture does not say what network lies beyond.
    const auto local = std::ranges::count(query.trace.devices, device.host, &Device::host);
    return signature.groups->reach < local ? Link{lit("in host"), peak} : Link{lit("across hosts")};
}

/// The user's mesh comes first, then the names in the instruction, then its program's mesh.
class Meshes {
public:
    explicit Meshes(const Query& query)
        : trace_(query.trace), given_(hlo::Mesh::parse(query.assumptions.mesh)) {}

    void nameAxis(const Op& op, const hlo::Signature& signature, CollectiveRow& row) {
        if (signature.groups)
            std::tie(row.axis, row.hasNamedAxis) =
                std::pair(signature.groups->axis, signature.groups->isNamed);
        const std::span<const std::int64_t> members =
            signature.groups ? signature.groups->members : signature.pairs;
        if (members.empty()) return;
        const std::int64_t devices = signature.groups ? signature.groups->size * signature.groups->count
                                                      : std::ranges::max(members) + 1;
        sizes_.insert(devices);
        const std::optional<hlo::Mesh>* mesh = &given_;
        if (!given_ || given_->size() != devices) {
            if (row.hasNamedAxis || !op.program) return;
            const auto [entry, isNew] = ofPrograms_.try_emplace(*op.program);
            if (isNew) entry->second = hlo::Mesh::parse(meshTextOf(trace_, *op.program));
            mesh = &entry->second;
        }
        if (!*mesh || (*mesh)->size() != devices) return;
        if (std::string axis = (*mesh)->axesAlong(members, signature.groups ? members.size() : 2);
            !axis.empty())
            std::tie(row.axis, row.hasNamedAxis) = std::pair(std::move(axis), true);
    }

    void noteMisfit(std::vector<Note>& notes) const {
        if (!given_ || sizes_.contains(given_->size())) return;
        notes.push_back(
            Note("other_mesh",
                 sizes_.empty()
                     ? msg("The mesh names nothing: no collective here lists its devices.")
                     : msg("The mesh names nothing: it has {0} devices, and the collectives run on {1}.",
                           given_->size(), *sizes_.rbegin())));
    }

private:
    const Trace& trace_;
    std::optional<hlo::Mesh> given_;
    std::map<ProgramId, std::optional<hlo::Mesh>> ofPrograms_;
    std::set<std::int64_t> sizes_;
};

CollectiveRow collectiveRow(const Query& query, const Transfers& transfers, Meshes& meshes, OpId id,
                            const Traffic& traffic) {
    const Op& op = query.trace.ops[id];
    const auto known = transfers.signatures.find(id);
    const hlo::Signature signature =
        known != transfers.signatures.end() ? known->second : hlo::Signature{std::string(op.category)};
    const BusLoad load = busLoadOf(signature);
    const Link link = linkOf(query, op, signature, traffic.device);
    const auto rate = [&](std::int64_t executions, Picoseconds time) -> std::optional<double> {
        // A send to another slice ends once the host has the data, not once it has arrived.
        if (!load.bytes || !load.factor || time <= 0 || !op.interSlice.empty()) return std::nullopt;
        return *load.bytes * *load.factor * static_cast<double>(executions) / toSeconds(time);
    };
    const bool hasOwnTime = traffic.offloadedCount > 0;
    const std::string collective(op.interSlice.empty() ? hlo::withoutAsyncSuffix(signature.opcode)
                                                       : op.interSlice);
    CollectiveRow row{
        id, collective, traffic.count, traffic.exposed, traffic.hidden, load.bytes, signature.groups,
        {}, false,      link.name,     link.peak};
    meshes.nameAxis(op, signature, row);
    row.busRate =
        hasOwnTime ? rate(traffic.offloadedCount, traffic.offloaded) : rate(traffic.count, traffic.inFlight);
    row.isLowerBound = op.role == OpRole::AsyncHandoff && !hasOwnTime;
    if (traffic.matched == 0) return row;
    row.waiting = traffic.waiting;
    row.transfer = traffic.transfer;
    if (!hasOwnTime) row.transferRate = rate(traffic.matched, traffic.transfer);
    row.excused = traffic.excused;
    row.bubble = traffic.bubble;
    if (traffic.waiting - traffic.excused > std::max(traffic.inFlight / 100, traffic.excused) &&
        !traffic.waitedFor.empty())
        row.lateDevice = rankedEntries(traffic.waitedFor, std::identity()).front().first;
    return row;
}

}  // namespace

Picoseconds hiddenIn(const DeviceTransfers& device, TimeRange range) {
    Picoseconds hidden = 0;
    for (const TimeRange flight : device.inFlight.touching(range))
        hidden += device.work.within(range.intersection(flight));
    return hidden;
}

void noteNoCommunication(const Trace& trace, std::vector<Note>& notes) {
    if (std::ranges::none_of(trace.ops, [](const Op& op) { return op.kind == Kind::Communication; })) {
        notes.push_back(Note("no_such_ops", lackOf(trace, Need::Communication)));
    }
}

void noteUnmatchedCollectives(const Query& query, std::span<const DeviceWindow> windows,
                              std::vector<Note>& notes) {
    Picoseconds all = 0;
    Picoseconds unmatched = 0;
    for (const DeviceWindow& window : windows) {
        const Coverage selected = Coverage::of(window.ranges);
        for (const Flight& flight : query.derived<Transfers>().devices[window.device].flights) {
            const Picoseconds time = selected.within(flight.range);
            const std::optional<Op::Payload>& payload = query.trace.ops[flight.op].payload;
            if (payload && payload->isPart) continue;
            all += time;
            unmatched += flight.lastArrival ? 0 : time;
        }
    }
    if (unmatched == all || unmatched <= all / 20) return;
    notes.push_back(
        Note("unmatched_collectives", msg("Waiting and transfer leave out {0} of the communication, whose "
                                          "runs match none on another device.",
                                          formatShare(unmatched, all))));
}

Collectives collectivesIn(const Query& query, std::span<const DeviceWindow> windows) {
    const auto& transfers = query.derived<Transfers>();
    PerThread<absl::flat_hash_map<OpId, Traffic>> partial;
    std::atomic<Picoseconds> hidden = 0;
    parallelFor(windows.size(), [&](std::size_t index) {
        query.task.throwIfCancelled();
        const DeviceWindow& window = windows[index];
        measureDevice(transfers.devices[window.device], window, partial.local());
        for (const TimeRange range : window.ranges)
            hidden += hiddenIn(transfers.devices[window.device], range);
    });
    std::map<OpId, Traffic> traffic;
    for (const auto& own : partial.all()) {
        for (const auto& [op, each] : own)
            traffic.try_emplace(op, Traffic{each.device}).first->second.add(each);
    }
    Collectives all{.hidden = query.selection.ops.empty() ? std::optional(hidden.load()) : std::nullopt};
    Meshes meshes(query);
    for (const auto& [id, each] : rankedEntries(std::move(traffic), &Traffic::exposed)) {
        if (!query.selection.ops.matches(query.trace.ops[id])) continue;
        all.rows.push_back(collectiveRow(query, transfers, meshes, id, each));
        all.exposed += each.exposed;
        if (!query.trace.ops[id].interSlice.empty())
            all.exposedBetweenSlices = all.exposedBetweenSlices.value_or(0) + each.exposed;
    }

    if (!all.rows.empty()) meshes.noteMisfit(all.notes);
    noteUnmatchedCollectives(query, windows, all.notes);
    noteNoCommunication(query.trace, all.notes);
    if (!all.rows.empty() &&
        std::ranges::none_of(all.rows, [](const CollectiveRow& row) { return row.waiting.has_value(); }) &&
        !hasNote(query.trace.notes, "missing_ranks")) {
        all.notes.push_back(
            Note("no_matched_collectives",
                 msg("Waiting cannot be told from transfer without the other devices of a collective. "
                     "Capture all devices, and open all hosts' files together.")));
    }
    return all;
}

std::vector<AxisRow> axesOf(const Query& query, std::span<const DeviceWindow> windows,
                            const Collectives& all) {
    std::map<std::string, AxisRow> axes;
    absl::flat_hash_map<OpId, AxisRow*> byOp;
    for (const CollectiveRow& row : all.rows) {
        const std::string name =
            query.trace.ops[row.op].interSlice.empty() ? row.axis : std::string(kBetweenSlices);
        AxisRow& axis = *(byOp[row.op] = &axes[name]);
        axis = {name, row.hasNamedAxis, axis.ops + 1, axis.count + row.count, axis.exposed + row.exposed};
    }
    for (const DeviceWindow& window : windows) {
        query.task.throwIfCancelled();
        const DeviceTransfers& device = query.derived<Transfers>().devices[window.device];
        std::map<AxisRow*, Coverage> inFlight;
        for (const Flight& flight : device.flights) {
            if (const auto axis = byOp.find(flight.op); axis != byOp.end())
                inFlight[axis->second].add(flight.range);
        }
        for (const auto& [axis, time] : inFlight) {
            for (const TimeRange range : window.ranges) {
                for (const TimeRange flight : time.touching(range))
                    axis->hidden += device.work.within(range.intersection(flight));
            }
        }
    }
    std::vector<AxisRow> rows;
    std::ranges::move(axes | std::views::values, std::back_inserter(rows));
    rankBy(rows, &AxisRow::exposed);
    return rows;
}

Message costliestAxis(const Query& query, const Collectives& all) {
    std::map<std::string, Picoseconds> exposed;
    for (const CollectiveRow& row : all.rows) {
        if (row.hasNamedAxis && row.exposed > 0) exposed[row.axis] += row.exposed;
    }
    const auto ranked = rankedEntries(std::move(exposed), std::identity());
    if (ranked.empty()) return {};
    std::vector<Message> others;
    for (const auto& [axis, time] : topOf(ranked, 4).subspan(1))
        others.emplace_back(
            fmt::format("{} {}", axis, formatQuantity(query.mean(static_cast<double>(time)), Unit::Time)));
    const Message time = query.timeText(ranked.front().second);
    return others.empty() ? msg("The {0} axis costs {1}.", ranked.front().first, time)
                          : msg("The {0} axis costs {1}; {2}.", ranked.front().first, time, joined(others));
}

std::optional<double> payloadOf(const Trace& trace, const Op& op) {
    const std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, op);
    return signature ? busLoadOf(*signature).bytes : std::nullopt;
}

std::string collectiveLabel(const Trace& trace, const Op& op) {
    if (op.collective.value_or(Collective::Other) == Collective::Other || op.program ||
        (op.payload && op.payload->isPart) ||
        !containsAny(op.name, {"nccl", "rccl", "msccl", "hcom", "gloo"}))
        return {};
    const std::optional<double> bytes = payloadOf(trace, op);
    return std::string(op.operationName()) + (bytes > 0 ? ' ' + formatQuantity(*bytes, Unit::Bytes) : "");
}

std::string opTitle(const Trace& trace, const Op& op) {
    if (!op.rendezvous.empty()) return fmt::format("{} ({})", op.name, elideName(op.rendezvous, 40));
    const std::string label = collectiveLabel(trace, op);
    return label.empty() ? elideName(shortKernelName(op.name), 60) : label;
}

}  // namespace ridgeline
