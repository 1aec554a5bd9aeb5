#include "model/formats/xspace/KernelExecutions.h"

#include <algorithm>
#include <ranges>

#include "model/base/Parallel.h"

namespace ridgeline::xspace {
namespace {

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

}  // namespace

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

}  // namespace ridgeline::xspace
