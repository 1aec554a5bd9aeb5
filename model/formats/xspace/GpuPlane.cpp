#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <set>

#include "model/base/Text.h"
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

/// A library's kernel in a graph names no instruction, but the kernels around it do.
void placeLibraryKernels(const PlaneImport& import, const DecodedLine& line, const WorkFilter& filter,
                         GraphNodes& graphs) {
    IdVector<TypeId, OpCatalog::Landmark> landmarks;
    absl::flat_hash_set<GraphNodes::Node> unplaced;
    for (const Prototype prototype : line.prototypes.all()) {
        const Record event(import.plane, prototype);
        const TypeId id = landmarks.add(filter.isWork(event) ? import.ops.landmarkOf(event, graphs)
                                                             : OpCatalog::Landmark());
        if (landmarks[id].unnamed && landmarks[id].module != nullptr)
            unplaced.insert(landmarks[id].unnamed->node);
    }
    OpCatalog::Landmark before;
    std::vector<GraphNodes::LibraryKernel> kernels;
    for (EventIndex index = 0; index < line.events.size() && !unplaced.empty(); ++index) {
        const OpCatalog::Landmark& next = landmarks[line.events.type(index)];
        if (next.module == nullptr) continue;
        if (next.unnamed && next.module == before.module) {
            kernels.push_back(*next.unnamed);
            continue;
        }
        if (before.instruction != nullptr && next.instruction != nullptr) {
            std::size_t fresh = 0;
            for (const GraphNodes::LibraryKernel& kernel : kernels) fresh += unplaced.erase(kernel.node);
            if (fresh > 0) graphs.addBetween(*before.module, *before.instruction, *next.instruction, kernels);
        }
        kernels.clear();
        before = next;
    }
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
        if (isStream(line) && filter.replaysGraphs()) placeLibraryKernels(import, line, filter, graphs);
    }
    import.details.addNodeRecord(import.plane, graphs.record());
    return graphs;
}

std::optional<GraphNodes::Node> nodeOfLibraryCall(const PlaneImport& import, const Record& event,
                                                  const GraphNodes& graphs) {
    const std::optional<GraphNodes::LibraryKernel> kernel = import.ops.landmarkOf(event, graphs).unnamed;
    return kernel && graphs.callOf(kernel->node) != nullptr ? std::optional(kernel->node) : std::nullopt;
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

using GraphKernels = absl::flat_hash_map<TypeId, std::optional<GraphNodes::Node>>;

/// A variant on a stream.
struct StreamVariant {
    std::optional<OpId> op;
    std::string_view name;  ///< interned
    bool isInGraph;
    std::optional<GraphNodes::Node> node;
    std::optional<TypeId> continuing;

    bool follows(const StreamVariant& first, std::uint64_t tag, std::uint64_t firstTag) const {
        if (first.op != op) return false;
        if (tag != kNoTag && firstTag != kNoTag && !isInGraph) return tag == firstTag;
        return first.name.data() != name.data() || first.node != node;
    }
};

/// Where each core's share begins, which is with a kernel of another op than the last, and at last the end.
std::vector<std::size_t> cutsBetweenOps(std::span<const TypeId> variants,
                                        const IdVector<TypeId, StreamVariant>& kernels) {
    constexpr std::size_t kShare = 1 << 16;
    std::vector<std::size_t> cuts{0};
    while (cuts.back() < variants.size()) {
        std::size_t cut = std::min(cuts.back() + kShare, variants.size());
        for (std::optional<OpId> last; cut < variants.size(); ++cut) {
            const std::optional<OpId> op = kernels[variants[cut]].op;
            if (op && last && op != last) break;
            last = op ? op : last;
        }
        cuts.push_back(cut);
    }
    return cuts;
}

/// Gives the kernels that continue a run variants of their own. A run ends when another op or another
/// instance of the op starts. Where the file does not number instances, or the kernel is in a CUDA graph and
/// so has the whole graph's number, it ends when the run's first kernel comes again. A library call may
/// launch that twice, so its kernels go by their nodes, which are the values of `inGraph`.
void joinKernelsIntoExecutions(Trace& trace, DecodedLine& line, VariantTypes& types,
                               const GraphKernels& inGraph) {
    IdVector<TypeId, StreamVariant> kernels;
    for (const TypeId id : types) {
        const EventType& type = trace.types[id];
        const bool isKernel = type.op && trace.ops[*type.op].role != OpRole::EngineCopy;
        const auto node = inGraph.find(id);
        kernels.add({isKernel ? type.op : std::nullopt, type.name, node != inGraph.end(),
                     node != inGraph.end() ? node->second : std::nullopt});
    }
    const std::span<TypeId> variants = line.events.types();
    const std::vector<std::size_t> cuts = cutsBetweenOps(variants, kernels);
    const auto findContinuing = [&](std::size_t share, std::size_t /*next*/) {
        std::vector<EventIndex> found;
        const StreamVariant* first = nullptr;
        std::uint64_t instance = kNoTag;
        for (std::size_t index = cuts[share]; index < cuts[share + 1]; ++index) {
            const StreamVariant& kernel = kernels[variants[index]];
            if (!kernel.op) continue;
            const std::uint64_t tag = line.tag(index);
            if (first != nullptr && kernel.follows(*first, tag, instance)) {
                found.push_back(static_cast<EventIndex>(index));
            } else {
                std::tie(first, instance) = std::pair(&kernel, tag);
            }
        }
        return found;
    };
    const std::vector<std::vector<EventIndex>> found = resultsOfChunks(cuts.size() - 1, 1, findContinuing);
    for (const EventIndex index : std::views::join(found)) {
        StreamVariant& kernel = kernels[variants[index]];
        if (!kernel.continuing) {
            EventType type = trace.types[types[variants[index]]];
            type.continuesExecution = true;
            kernel.continuing = types.add(trace.types.add(type));
        }
        variants[index] = *kernel.continuing;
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
                    if (event.stats().has("cuda_graph_node_id"))
                        inGraph[typeId] = nodeOfLibraryCall(import, event, graphs);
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
