#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <set>

#include "model/base/Text.h"
#include "model/import/xspace/PlaneImport.h"
#include "model/import/xspace/StatedCosts.h"

namespace ridgeline::xspace {
namespace {

bool isStream(const DecodedLine& line) {
    return line.name.starts_with("Stream #") && !isDerivedLine(line);
}

LaneRole gpuLaneRole(const DecodedLine& line) {
    if (isStream(line)) return LaneRole::Ops;
    if (line.name == "Steps") return LaneRole::Steps;
    if (line.name.starts_with("XLA Modules")) return LaneRole::Modules;
    return isDerivedLine(line) ? LaneRole::Derived : LaneRole::Markers;
}

std::string gpuModel(const StatList& stats, const Peaks& peaks) {
    if (stats.has("gpu_device_name")) return std::string(stats.text("gpu_device_name"));
    if (!peaks.name.empty()) return peaks.name;
    const std::optional<std::int64_t> major = stats.integer("compute_cap_major");
    if (!major) return {};
    const std::string_view vendor = stats.text("device_vendor");
    return fmt::format("{}{}GPU, capability {}.{}", vendor, vendor.empty() ? "" : " ", *major,
                       stats.integer("compute_cap_minor").value_or(0));
}

/// Tells a stream's work from the events that only describe it: allocations, annotations, and the span of a
/// graph whose kernels are there too.
class WorkFilter {
public:
    explicit WorkFilter(const PlaneImport& import) {
        for (const DecodedLine& line : import.lines) {
            if (!isStream(line)) continue;
            for (const std::string& prototype : line.prototypes) {
                const Record event(import.plane, prototype);
                marksKernels_ |= event.stats().has("kernel_details");
                if (event.stats().has("cuda_graph_node_id"))
                    tracedGraphs_.insert(event.stats().integer("cuda_graph_id"));
            }
        }
    }

    bool isWork(const Record& event) const {
        const StatList& stats = event.stats();
        if (stats.has("kernel_details") || !engineWork(event).empty()) return true;
        if (stats.has("cuda_graph_exec_id")) {
            const std::optional<std::int64_t> graph = stats.integer("cuda_graph_id");
            return graph ? !tracedGraphs_.contains(graph) && !tracedGraphs_.contains(std::nullopt)
                         : tracedGraphs_.empty();
        }
        return !marksKernels_ && !stats.has("memalloc_details") && !stats.has("MemFree_details") &&
               !stats.has("MemoryResidency_details");
    }

private:
    bool marksKernels_ = false;
    std::set<std::optional<std::int64_t>> tracedGraphs_;
};

/// A stream runs its kernels in turn, give or take a small overlap. One that spans many later ones has a
/// wrong time.
void noteOverlongKernel(Trace& trace, const Lane& stream) {
    constexpr EventIndex kTooMany = 50;
    const Events& events = stream.events;
    for (EventIndex index = 0; index + kTooMany < events.size(); ++index) {
        const EventType& type = trace.types[events.type(index)];
        if (events.end(index) <= events.start(index + kTooMany) || !type.op ||
            trace.ops[*type.op].kind != Kind::Compute)
            continue;
        trace.notes.push_back(
            Note::warning("suspect_times",
                          "On {0}, {1}, a kernel lasts {2} while {3} or more later ones start, so its time "
                          "is probably wrong. It is counted as recorded: {4}.",
                          trace.groups[stream.group].name, stream.name, formatTime(events.duration(index)),
                          kTooMany, elideMiddle(type.name, 80)));
        return;
    }
}

/// The ROCm profiler loses the annotation of the odd kernel. Such a kernel takes the op that all others of
/// its name on the stream have, provided that it runs next to a kernel of the same program.
void adoptUnannotated(const PlaneImport& import, EventColumns& events) {
    const Trace& trace = import.trace;
    const auto programOf = [&](std::size_t index) -> std::optional<ProgramId> {
        if (index >= events.size()) return std::nullopt;
        const std::optional<OpId> op = trace.types[events.types[index]].op;
        return op ? trace.ops[*op].program : std::nullopt;
    };
    absl::flat_hash_map<const char*, std::optional<std::size_t>> soleExample;  // names are interned
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (!programOf(index)) continue;
        const EventType& type = trace.types[events.types[index]];
        std::optional<std::size_t>& example = soleExample.try_emplace(type.name.data(), index).first->second;
        if (example && trace.types[events.types[*example]].op != type.op) example.reset();
    }
    for (std::size_t index = 0; index < events.size() && !soleExample.empty(); ++index) {
        const EventType& type = trace.types[events.types[index]];
        const Op* op = type.op ? &trace.ops[*type.op] : nullptr;
        if (op == nullptr || !op->module.empty() || !op->nameStack.empty() || op->kind == Kind::DataMovement)
            continue;
        const auto found = soleExample.find(type.name.data());
        const std::optional<std::size_t> example = found == soleExample.end() ? std::nullopt : found->second;
        if (example &&
            (programOf(index - 1) == programOf(*example) || programOf(index + 1) == programOf(*example))) {
            events.types[index] = events.types[*example];
            import.details.addLoan(*import.plane.file, events.locations[index], events.locations[*example]);
        }
    }
}

/// Marks the kernels that continue a run. A run ends when another op or another instance of the op starts.
/// Where the file does not number instances, or the kernel is in a CUDA graph and so has the whole graph's
/// number, it ends when the run's first kernel comes again.
void joinKernelsIntoRuns(Trace& trace, DecodedLine& line, const absl::flat_hash_set<TypeId>& inGraph) {
    absl::flat_hash_map<TypeId, TypeId> continuations;
    std::optional<EventType> first;
    std::uint64_t instance = kNoTag;
    for (std::size_t index = 0; index < line.events.size(); ++index) {
        TypeId& id = line.events.types[index];
        EventType type = trace.types[id];
        if (!type.op || trace.ops[*type.op].role == OpRole::EngineCopy) continue;
        const std::uint64_t tag = line.tag(index);
        const bool numbered = tag != kNoTag && instance != kNoTag && !inGraph.contains(id);
        const bool continues =
            first && first->op == type.op && (numbered ? tag == instance : first->name != type.name);
        if (!continues) {
            first = type;
            instance = tag;
            continue;
        }
        const auto [entry, isNew] = continuations.try_emplace(id);
        type.continuesRun = true;
        if (isNew) entry->second = trace.types.add(type);
        id = entry->second;
    }
}

}  // namespace

void importGpuPlane(const PlaneImport& import, bool isExcerpt) {
    const std::string_view name =
        std::string_view(import.plane.name).substr(std::string_view("/device:").size());
    const DeviceId id = import.device(name);
    const StatList stats = import.plane.stats();
    Device& device = import.trace.devices[id];
    device.peaks = devicePeaks(stats);
    device.model = import.trace.strings.intern(gpuModel(stats, device.peaks));
    const GroupId group = import.addGroup(name, id);
    const WorkFilter filter(import);

    for (DecodedLine& line : import.lines) {
        if (isStream(line)) {
            absl::flat_hash_set<TypeId> inGraph;
            import.resolveTypes(line, [&](const Record& event, TypeId typeId, EventType& type) {
                if (event.stats().has("cuda_graph_node_id")) inGraph.insert(typeId);
                if (filter.isWork(event)) type.op = import.ops.streamOp(event);
            });
            if (!isExcerpt) adoptUnannotated(import, line.events);
            joinKernelsIntoRuns(import.trace, line, inGraph);
        } else if (gpuLaneRole(line) == LaneRole::Steps) {
            import.resolveSteps(line, device);  // the writer has followed the markers already
            device.stepOrigin = StepOrigin::HostMarker;
        } else {
            import.resolveTypes(line);
        }
        const Lane& lane = import.trace.lanes[import.addLane(line, group, gpuLaneRole(line))];
        if (lane.role == LaneRole::Ops) noteOverlongKernel(import.trace, lane);
    }
}

}  // namespace ridgeline::xspace
