#include "model/formats/pytorch/StreamingCosts.h"

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline::pytorch {
namespace {

Cost elementwiseCost(const Operator& call) {
    std::vector<Tensor> touched;
    Tensor result;
    for (std::size_t index = 0; index < operandsOfElementwise(call.name); ++index) {
        const Tensor* operand = call.tensor(index);
        if (operand == nullptr) continue;
        // A tensor of no axes is a number, and does not widen the result.
        const bool widens = !result.type || result.rank() == 0 ||
                            (operand->rank() > 0 && operand->type && !call.isInPlace &&
                             std::pair(operand->type->isFloat(), operand->type->bits) >
                                 std::pair(result.type->isFloat(), result.type->bits));
        if (widens) result.type = operand->type;
        result.sizes.insert(result.sizes.begin(),
                            std::max<std::ptrdiff_t>(0, operand->rank() - result.rank()), 1);
        for (std::ptrdiff_t back = 1; back <= operand->rank(); ++back) {
            if (const double size = operand->sizes.end()[-back]; size != 1) result.sizes.end()[-back] = size;
        }
        if (operand->rank() > 0) touched.push_back(*operand);
    }
    if (!result.type && touched.empty()) return {};
    if (isWordIn(call.name, "eq ne lt le gt ge isnan isinf") || call.name.starts_with("logical_"))
        result.type = tensorTypeNamed("bool");
    return costOf(Operation::Elementwise, touched, {&result, 1});
}

Cost reductionCost(const Operator& call) {
    const Tensor* input = call.tensor(0);
    if (input == nullptr) return {};
    Tensor result{input->sizes, input->type};
    // A norm has its order first. A lone number may be the result's type.
    const std::size_t at = call.name.ends_with("norm") ? 2 : 1;
    const bool hasAxes = call.arguments.size() > at + 1 || call.value(at).starts_with('[');
    const std::vector<double> axes = hasAxes ? call.numbers(at) : std::vector<double>();
    for (const double axis : axes) {
        const double place = axis < 0 ? axis + static_cast<double>(input->rank()) : axis;
        if (place >= 0 && place < static_cast<double>(input->rank()))
            result.sizes[static_cast<std::size_t>(place)] = 1;
    }
    // Without its axes the result is taken to be small.
    return costOf(Operation::Reduction, {input, 1}, {&result, axes.empty() ? 0U : 1U});
}

/// "OpaqueType<2u>" or "AdamFunctor<float, 4>": the first template argument that tells an element's size.
std::optional<DType> elementTypeIn(std::string_view kernel) {
    if (const std::optional<std::string_view> size = between(kernel, "OpaqueType<", "u>"))
        return parseDType(
            fmt::format("u{}", 8 * std::clamp<std::int64_t>(parseInteger(*size).value_or(0), 0, 16)));
    for (std::size_t open = kernel.find('<'); open != std::string_view::npos;
         open = kernel.find('<', open + 1)) {
        if (const auto type = tensorTypeNamed(*between(kernel.substr(open), "<", ",<>"))) return type;
    }
    return std::nullopt;
}

Tensor listOf(const Operator::Argument& argument, std::optional<DType> type) {
    double elements = 0;
    for (const Tensor& member : argument.list) elements += member.elements();
    return {{elements}, type};
}

/// An update in place writes its first list. A fused optimizer writes all but the gradients, its second.
Cost multiTensorCost(const Operator& call, std::string_view kernel) {
    std::vector<Tensor> read;
    for (const Operator::Argument& argument : call.arguments) {
        if (!argument.list.empty()) read.push_back(listOf(argument, elementTypeIn(kernel)));
    }
    if (read.empty() || call.arguments.front().list.empty()) return {};
    std::vector<Tensor> written{read.front()};
    if (call.name.starts_with("_fused_") && read.size() > 2)
        written.insert(written.end(), read.begin() + 2, read.end());
    if (call.name == "_foreach_zero") return costOf(Operation::Fill, {}, written);
    if (call.name == "_foreach_copy") return costOf(Operation::Copy, std::span(read).subspan(1), written);
    return call.name == "_foreach_norm" ? costOf(Operation::Reduction, read, {})
                                        : costOf(Operation::Elementwise, read, written);
}

/// A lookup reads only what it returns.
Cost lookupCost(const Operator& call) {
    const Tensor* table = call.tensor(0);
    const Tensor* indices = call.tensor(call.name == "embedding" ? 1 : 2);
    const std::vector<double> axis = call.name == "embedding" ? std::vector<double>{0} : call.numbers(1);
    if (indices == nullptr || (call.name != "gather" && axis.size() != 1)) return {};
    Tensor result{{indices->elements()}, table->type};
    if (call.name != "gather") {
        const auto place = static_cast<std::ptrdiff_t>(
            std::clamp(axis[0] < 0 ? axis[0] + static_cast<double>(table->rank()) : axis[0], 0.0, 64.0));
        result.sizes[0] *= table->product(0, place) * table->product(place + 1, table->rank());
    }
    return costOf(Operation::Copy, std::array{result, *indices}, {&result, 1});
}

Cost movementCost(const Operator& call, std::string_view kernel) {
    if (isWordIn(call.name, "cat _cat stack") && !call.arguments.empty() &&
        !call.arguments.front().list.empty()) {
        const Tensor all = listOf(call.arguments.front(), elementTypeIn(kernel));
        return costOf(Operation::Copy, {&all, 1}, {&all, 1});
    }
    const Tensor* first = call.tensor(0);
    if (first == nullptr) return {};
    if (call.name == "fill" || call.name == "zero") return costOf(Operation::Fill, {}, {first, 1});
    if (isWordIn(call.name, "clone contiguous flip roll"))
        return costOf(Operation::Copy, {first, 1}, {first, 1});
    if (isWordIn(call.name, "index_select gather embedding")) return lookupCost(call);
    return call.name == "copy" && call.tensor(1) != nullptr
               ? costOf(Operation::Copy, {call.tensor(1), 1}, {first, 1})
               : Cost();
}

/// It reads its arguments, and writes one like the first unless that is among them, as an extension's may be.
Cost normalisationCost(const Operator& call, Operation operation) {
    const std::vector<Tensor> read = call.tensors();
    if (read.empty() || contains(call.name, "gather_stats")) return {};
    Tensor result = read.front();
    result.stored.reset();
    if (operation == Operation::Softmax && !contains(call.name, "backward") && call.value(2) == "True")
        result.type = parseDType("f32");
    const bool isGiven = !call.isBuiltIn && std::ranges::count(read, result.sizes, &Tensor::sizes) > 1;
    const bool writesLittle = call.name.ends_with("_stats") || call.name.ends_with("_reduce");
    return costOf(operation, read, {&result, isGiven || writesLittle ? 0U : 1U});
}

/// Those that read all of their arguments. What they write counts where it is as large as the first.
Cost otherCost(const Operator& call) {
    const std::vector<Tensor> read = call.tensors();
    if (read.empty()) return {};
    if (isWordIn(call.name, "native_dropout cumsum cumprod"))
        return costOf(Operation::Elementwise, read, std::span(read).first(1));
    const bool readsAll = contains(call.name, "_pool") || isWordIn(call.name, "mse_loss topk sort");
    return readsAll ? costOf(Operation::Reduction, read, {}) : Cost();
}

/// A kernel's name need not tell. Some of its tensors then have a row for each index, but the largest has
/// not.
bool looksUp(std::span<const Tensor> largestFirst) {
    const auto hasRowsFor = [](const Tensor& tensor, const Tensor& indices) {
        for (std::ptrdiff_t axis = 0; axis < tensor.rank(); ++axis) {
            if (tensor.sizes[axis] == indices.elements() || tensor.product(0, axis + 1) == indices.elements())
                return true;
        }
        return false;
    };
    return std::ranges::any_of(largestFirst, [&](const Tensor& indices) {
        if (!indices.type || indices.type->isFloat() || indices.type->bits < 32 ||
            hasRowsFor(largestFirst.front(), indices))
            return false;
        return std::ranges::any_of(largestFirst, [&](const Tensor& other) {
            return other.elements() > indices.elements() && hasRowsFor(other, indices);
        });
    });
}

/// A loss reads one logit of each row: the one that its target names.
bool picksTargets(std::string_view kernel, std::span<const Tensor> tensors) {
    return contains(kernel, "nll_loss_forward") && !contains(kernel, "backward") &&
           std::ranges::any_of(tensors, [](const Tensor& each) {
               return each.type && !each.type->isFloat() && each.type->bits >= 32;
           });
}

}  // namespace

Cost streamingCost(const Operator& call, Operation operation, std::string_view kernel) {
    if (operation == Operation::Norm || operation == Operation::Softmax)
        return normalisationCost(call, operation);
    if (!call.isBuiltIn) {
        // Gated activations and quantisers are given their outputs. Others may read only a part of a table.
        const std::vector<Tensor> all = call.tensors();
        return operation == Operation::Elementwise && containsAny(call.name, {"_and_mul", "quant"}) &&
                       all.size() > 1 && !contains(call.name, "cache")
                   ? costOf(operation, all, {})
                   : Cost();
    }
    if (call.name.starts_with("_foreach_") || call.name.starts_with("_fused_"))
        return multiTensorCost(call, kernel);
    switch (operation) {
        case Operation::Elementwise: return elementwiseCost(call);
        case Operation::Reduction: return reductionCost(call);
        case Operation::Copy: return movementCost(call, kernel);
        default: return otherCost(call);
    }
}

// Its arguments include its outputs.
Cost tritonCost(const Operator& call, Operation operation) {
    std::vector<Tensor> all = call.tensors();
    Cost cost;
    if (operation == Operation::Matmul && !all.empty()) {
        cost = inferredMatmulCost(std::span(all).first(all.size() - 1), all.back());
    } else if (call.name.starts_with("triton_") && operation != Operation::Attention &&
               operation != Operation::Convolution) {
        std::ranges::stable_sort(all, std::greater(), &Tensor::elements);
        // A lookup is given its whole table.
        if (!containsAny(call.name, {"embedding", "index", "gather", "scatter"}) && !looksUp(all) &&
            !picksTargets(call.name, all))
            cost = costOf(Operation::Elementwise, all, {});
        if (cost.bytes && containsAny(call.name, {"slice", "select", "split", "unbind"}))
            cost.origin = CostOrigin::AtMost;
    }
    if (!cost.bytes && multipliesMatrices(operation) && !all.empty())
        cost = {.flops = cost.flops,
                .bytes = bytesOf(all),
                .origin = CostOrigin::Shapes,
                .precision = all.front().type ? all.front().type->precision : ""};

    const std::optional<double> flops = call.variant->number("kernel_flop");
    const std::optional<double> gigabytes = call.variant->number("kernel_num_gb");
    if (flops > 0 && flops < 1e30) cost.flops = flops;
    if (gigabytes > 0 && gigabytes < 1e9) {
        cost.bytes = std::round(*gigabytes * 1e9);
        cost.origin = CostOrigin::Capture;
    }
    return cost;
}

}  // namespace ridgeline::pytorch
