#include "model/ml/Tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "model/base/Text.h"

namespace ridgeline {

std::optional<DType> tensorTypeNamed(std::string_view name) {
    const std::optional<DType> type = parseDType(name);
    return type && type->isPlain() ? type : std::nullopt;
}

double Tensor::product(std::ptrdiff_t first, std::ptrdiff_t last) const {
    double count = 1;
    last = std::min(last < 0 ? rank() + last : last, rank());
    for (first = std::max<std::ptrdiff_t>(0, first < 0 ? rank() + first : first); first < last; ++first)
        count *= sizes[first];
    return count;
}

std::optional<double> Tensor::bytes() const {
    return type ? std::optional(stored.value_or(elements()) * type->bits / 8) : std::nullopt;
}

std::optional<double> bytesOf(std::span<const Tensor> tensors) {
    double sum = 0;
    for (const Tensor& tensor : tensors) {
        if (!tensor.type) return std::nullopt;
        sum += *tensor.bytes();
    }
    return sum;
}

std::string shapesText(std::span<const Tensor> tensors) {
    std::vector<std::string> shapes;
    for (const Tensor& tensor : tensors)
        shapes.push_back(
            fmt::format("{}[{:.0f}]", tensor.type ? tensor.type->name : "", fmt::join(tensor.sizes, ",")));
    return listBriefly(shapes).text();
}

}  // namespace ridgeline
