#pragma once

#include <absl/container/flat_hash_map.h>

#include "model/formats/xspace/DecodedLine.h"
#include "model/formats/xspace/OpCatalog.h"

namespace ridgeline::xspace {

/// Finds the ops of a TPU's lanes, which its event metadata describes. All devices and hosts share them.
///
/// A program may have a hundred thousand ops, and a pod repeats them on every device. So the descriptions are
/// read on all cores, and only entered in the trace on one.
class TpuOps {
public:
    TpuOps(Trace& trace, const Programs& programs, OpCatalog& catalog)
        : trace_(trace), programs_(programs), catalog_(catalog) {}

    /// A transfer in flight repeats the metadata of the op that started it, if it has an op at all.
    VariantTypes typesOf(const Plane& plane, const DecodedLine& line, bool areInFlight, const Task& task);

    /// Finds the variants of a lane of ops that only repeat a known op. Several threads may call it at once.
    void lookAhead(const Plane& plane, DecodedLine& line, const Task& task) const;

private:
    struct Known {
        OpId op{};
        std::optional<TypeId> plainExecution;  ///< all devices share this type
    };
    struct Draft;
    struct Batch;
    using Key = std::pair<std::uint64_t, std::string_view>;  ///< the program's id and the instruction's name

    /// Without a batch, an op that is new is not described.
    Draft draft(const Plane& plane, Prototype event, MetadataBytes bytes, bool isInFlight,
                Batch* batch) const;
    TypeId enter(const Draft& draft, Batch& batch, bool isInFlight);
    std::size_t enterOp(const Draft& draft, Batch& batch);
    void consultProgram(OpBuilder& builder, const Programs::Entry* program, bool hasCategory);

    Trace& trace_;
    const Programs& programs_;
    OpCatalog& catalog_;
    std::vector<Known> known_;
    absl::flat_hash_map<Key, std::size_t> byKey_;
};

/// Links a TensorCore's start of, and wait for, a SparseCore program to that program's longest op. Where
/// neither their name nor the HLO told their kind, they take that op's. The trace must have its details.
void classifySparseCoreWaits(Trace& trace);

}  // namespace ridgeline::xspace
