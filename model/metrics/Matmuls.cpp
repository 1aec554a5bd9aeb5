#include "model/metrics/Matmuls.h"

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"
#include "model/base/Units.h"
#include "model/hlo/Contractions.h"
#include "model/store/OpSignature.h"

namespace ridgeline {
namespace {

/// An eager op's shape lists its inputs. The last with two axes or more is the weight.
std::vector<double> sidesInShapes(const Op& op) {
    std::vector<double> sides;
    for (const std::string_view tensor : split(op.shape, ' ')) {
        std::vector<double> sizes;
        for (const std::string_view size : split(between(tensor, "[", "]").value_or(""), ','))
            sizes.push_back(static_cast<double>(parseInteger(size).value_or(0)));
        if (sizes.size() >= 2) sides.assign(sizes.end() - 2, sizes.end());
    }
    // Which input of a convolution is the weight, and in which layout, varies.
    return op.operation == Operation::Matmul && op.module.empty() && op.hloText.empty()
               ? sides
               : std::vector<double>();
}

OpId idOf(const Trace& trace, const Op& op) {
    return static_cast<OpId>(&op - &*trace.ops.begin());
}

}  // namespace

bool isMatmul(const Trace& trace, const Op& op) {
    if (op.operation == Operation::Matmul || op.operation == Operation::Convolution) return true;
    if (op.evidence == Evidence::UserRule && op.operation != Operation::Unknown) return false;
    if (trace.summaries) return trace.summaries->contractions.contains(idOf(trace, op));
    const hlo::Instruction* instruction = op.hloText.empty() ? instructionOf(trace, op) : nullptr;
    return instruction != nullptr && hlo::hasContraction(*instruction);
}

Message badPaddingOf(const Trace& trace, const Op& op, const Device& device) {
    const hlo::Instruction* instruction = instructionOf(trace, op);
    std::vector<double> sides = instruction != nullptr ? hlo::matrixSidesOf(*instruction) : sidesInShapes(op);
    if (trace.summaries && trace.summaries->matrixSides.contains(idOf(trace, op)))
        sides = trace.summaries->matrixSides.at(idOf(trace, op));
    if (sides.size() != 2 || sides[0] < 1 || sides[1] < 1) return {};
    const std::string size = fmt::format("{:.0f} × {:.0f}", sides[0], sides[1]);
    if (device.is(DeviceKind::Gpu))
        return std::fmod(sides[0], 8) + std::fmod(sides[1], 8) > 0 ? msg("{0} is not in multiples of 8", size)
                                                                   : "";
    if (device.is(DeviceKind::Cpu)) return {};
    const double tile =
        device.is(DeviceKind::Npu) ? 16 : (containsAny(device.model, {"v6", "7x", "v7"}) ? 256 : 128);
    const double filled =
        sides[0] * sides[1] / (std::ceil(sides[0] / tile) * std::ceil(sides[1] / tile) * tile * tile);
    return filled < 0.7 ? msg("{0} fills {1} of its {2} × {2} tiles", size,
                              formatQuantity(100 * filled, Unit::Percent), tile)
                        : "";
}

}  // namespace ridgeline
