#include <algorithm>
#include <set>

#include "model/base/Text.h"
#include "model/formats/xspace/KernelExecutions.h"
#include "model/formats/xspace/PlaneImport.h"
#include "model/formats/xspace/StatedCosts.h"
#include "model/ingest/ZeroedTimes.h"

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
            for (const Prototype prototype : line.prototypes.all()) {
                const Record event(import.plane, prototype);
                marksKernels_ |= event.stats().has("kernel_details");
                if (event.stats().has("cuda_graph_node_id"))
                    tracedGraphs_.insert(event.stats().integer("cuda_graph_id"));
                replaysGraphs_ |=
                    !tracedGraphs_.empty() || contains(event.stats().text("hlo_op"), "command_buffer");
            }
        }
    }

    bool replaysGraphs() const { return replaysGraphs_; }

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
    bool replaysGraphs_ = false;
    std::set<std::optional<std::int64_t>> tracedGraphs_;
};

void placeKernels(const PlaneImport& import, const DecodedLine& line, const WorkFilter& filter,
                  GraphNodes& graphs) {
    IdVector<TypeId, GraphNodes::Landmark> landmarks;
    for (const Prototype prototype : line.prototypes.all()) {
        const Record event(import.plane, prototype);
        landmarks.add(filter.isWork(event) ? import.ops.landmarkOf(event, graphs) : GraphNodes::Landmark());
    }
    graphs.place(line.events, landmarks);
}

GraphNodes graphNodesOf(const PlaneImport& import, const WorkFilter& filter) {
    const StatList stats = import.plane.stats();
    const NodeRecord known =
        stats.has(kNodeRecordStat) ? decodeNodeRecord(stats.text(kNodeRecordStat)) : NodeRecord();
    GraphNodes graphs;
    for (const DecodedLine& line : import.lines) {
        if (!isStream(line) || !filter.replaysGraphs()) continue;
        for (const Prototype prototype : line.prototypes.all()) {
            if (const Record event(import.plane, prototype); filter.isWork(event))
                import.ops.addToGraphs(event, known, graphs);
        }
    }
    graphs.settle();
    if (stats.has(kNodeRecordStat)) return graphs;
    for (const DecodedLine& line : import.lines) {
        if (isStream(line) && filter.replaysGraphs()) placeKernels(import, line, filter, graphs);
    }
    import.details.addNodeRecord(import.plane, graphs.record());
    return graphs;
}

bool isUnannotatedKernel(const Trace& trace, TypeId type) {
    if (!trace.types[type].op) return false;
    const Op& op = trace.ops[*trace.types[type].op];
    return op.module.empty() && op.nameStack.empty() && op.kind != Kind::DataMovement;
}

/// The ROCm profiler loses the annotation of the odd kernel. Such a kernel takes the variant of the op that
/// all others of its name on the stream have, provided that it runs next to a kernel of the same program.
void adoptUnannotated(const PlaneImport& import, Events& events, const VariantTypes& types) {
    const Trace& trace = import.trace;
    if (std::ranges::none_of(types, [&](TypeId type) { return isUnannotatedKernel(trace, type); })) return;
    const auto typeOf = [&](EventIndex index) -> const EventType& {
        return trace.types[types[events.type(index)]];
    };
    const auto programOf = [&](EventIndex index) -> std::optional<ProgramId> {
        const std::optional<OpId> op = index < events.size() ? typeOf(index).op : std::nullopt;
        return op ? trace.ops[*op].program : std::nullopt;
    };
    absl::flat_hash_map<const char*, std::optional<EventIndex>> soleExample;  // names are interned
    IdVector<TypeId, std::uint8_t> seen(types.size());
    for (EventIndex index = 0; index < events.size(); ++index) {
        if (std::exchange(seen[events.type(index)], 1) == 1 || !programOf(index)) continue;
        std::optional<EventIndex>& example =
            soleExample.try_emplace(typeOf(index).name.data(), index).first->second;
        if (example && typeOf(*example).op != typeOf(index).op) example.reset();
    }
    IdVector<TypeId, std::optional<EventIndex>> examples(types.size());
    for (const TypeId variant : types.ids()) {
        const auto found = soleExample.find(trace.types[types[variant]].name.data());
        if (found != soleExample.end() && isUnannotatedKernel(trace, types[variant]))
            examples[variant] = found->second;
    }
    for (EventIndex index = 0; index < events.size(); ++index) {
        const std::optional<EventIndex> example = examples[events.type(index)];
        if (example &&
            (programOf(index - 1) == programOf(*example) || programOf(index + 1) == programOf(*example))) {
            events.types()[index] = events.type(*example);
            import.details.addLoan(*import.plane.file, events.location(index), events.location(*example));
        }
    }
}

}  // namespace

void importGpuPlane(const PlaneImport& import, bool isExcerpt) {
    const std::string_view name = import.plane.shortName();
    const DeviceId id = import.device(name);
    const StatList stats = import.plane.stats();
    Device& device = import.trace.devices[id];
    device.peaks = devicePeaks(stats);
    if (const std::optional<double> kilohertz = stats.number("clock_rate"); kilohertz > 0)
        device.clockHz = *kilohertz * 1e3;
    device.model = import.trace.strings.intern(gpuModel(stats, device.peaks));
    const GroupId group = import.addGroup(name, id);
    const WorkFilter filter(import);
    const GraphNodes graphs = graphNodesOf(import, filter);

    for (DecodedLine& line : import.lines) {
        if (isStream(line)) {
            GraphKernels inGraph;
            VariantTypes types =
                import.typesOf(line, [&](const Record& event, TypeId typeId, EventType& type) {
                    if (const std::optional<GraphNodes::Node> node = graphNodeOf(event.stats()))
                        inGraph[typeId] = graphs.callOf(node) != nullptr ? node : std::nullopt;
                    if (filter.isWork(event)) type.op = import.ops.streamOp(event, graphs);
                    if (type.op && engineWork(event).empty()) type.kernel = import.ops.kernel(event);
                });
            if (!isExcerpt) adoptUnannotated(import, line.events, types);
            joinKernelsIntoExecutions(import.trace, line, types, inGraph);
            line.retype(types);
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
