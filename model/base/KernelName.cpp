#include "model/base/KernelName.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// Libraries have one kernel template for hundreds of operations, and pass it the operation in wrappers.
bool namesAnOperation(std::string_view word) {
    if (isWordIn(word,
                 "BinaryFunctor AUnaryFunctor BUnaryFunctor ReduceOp TensorAssignOp TensorListMetadata") ||
        word.starts_with("TensorCwise") || word.starts_with("gpu_kernel") || word.ends_with("_traits"))
        return false;
    return containsAny(word, {"Functor", "_functor", "_kernel", "cutlass_", "_equal"}) ||
           word.ends_with("_op") || word.ends_with("Op") || word.ends_with("Ops");
}

std::string_view operationIn(std::string_view arguments) {
    const auto isInWord = [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; };
    for (int depth = 0; !arguments.empty();) {
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(arguments, isInWord) - arguments.begin());
        const std::string_view word = arguments.substr(0, length);
        if (length > 0 && !arguments.substr(length).starts_with("::") && namesAnOperation(word)) return word;
        if (arguments.front() == '<') ++depth;
        if (arguments.front() == '>' && --depth == 0) break;
        arguments.remove_prefix(std::max<std::size_t>(1, length));
    }
    return {};
}

}  // namespace

std::string shortKernelName(std::string_view name) {
    constexpr std::string_view kReturnType = "void ";
    constexpr std::string_view kAnonymous = "(anonymous namespace)::";
    constexpr std::size_t kLongestSearch = 600;
    if (!name.starts_with(kReturnType) || !name.ends_with(')')) return std::string(name);
    name.remove_prefix(kReturnType.size());
    std::size_t end = name.find_first_of("<(");
    while (end != std::string_view::npos && name.substr(end).starts_with(kAnonymous))
        end = name.find_first_of("<(", end + 1);
    std::string own(afterLast(name.substr(0, end), ':'));
    if (end == std::string_view::npos || name[end] != '<') return own;
    const std::string_view operation = operationIn(name.substr(end, kLongestSearch));
    return own + (operation.empty() ? "<…>" : "<…" + std::string(operation) + "…>");
}

}  // namespace ridgeline
