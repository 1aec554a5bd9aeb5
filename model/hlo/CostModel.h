#pragma once

#include <absl/container/flat_hash_map.h>

#include "model/hlo/Module.h"

namespace ridgeline::hlo {

/// What one run of an instruction or a computation does, on one device.
struct Work {
    double flops = 0;
    double transcendentals = 0;  ///< exp, tanh and the like; they are not among the FLOPs
    double bytes = 0;
    bool isDeclared = false;  ///< some of it is a kernel author's estimate
    double unknownCalls = 0;  ///< custom calls whose work is not in the figures
    bool isBound = false;     ///< some of it may be padding
};

/// FLOPs and bytes by the rules of XLA's HloCostAnalysis. A loop's body counts once, whatever its trip count.
class CostModel {
public:
    explicit CostModel(const Module& module);

    Work of(const Instruction& instruction) const;
    Work ofEntry() const { return entry_; }

private:
    Work ofCallee(const Instruction& instruction, std::size_t index) const;
    Work ofCaller(const Instruction& instruction) const;
    Work ofFusion(const Instruction& fusion) const;
    Work arithmeticOf(const Instruction& instruction) const;

    absl::flat_hash_map<const Computation*, Work> computations_;
    Work entry_;
};

/// The work of a cuBLAS, hipBLASLt or cuDNN matmul, convolution or attention from its shapes, or what a
/// Pallas kernel's author declared. Any other custom call is unknown.
Work customCallWork(const Instruction& call);

/// What a fusion reads and writes. Traffic between its members is free, a slice reads only its part, and an
/// update in place writes only the update.
double fusionBytes(const Instruction& fusion);

/// XLA charges a fused gather or scatter with its whole array. This much of that is never touched.
double bytesSkippedByLookups(const Instruction& instruction);

}  // namespace ridgeline::hlo
