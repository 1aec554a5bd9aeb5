#include "model/base/KernelName.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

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

constexpr std::string_view kAnonymous = "(anonymous namespace)::";

/// The first of `stops` that is outside angle brackets.
std::size_t findOutsideTemplates(std::string_view text, std::string_view stops, std::size_t at = 0) {
    for (int depth = 0; at < text.size(); ++at) {
        if (text[at] == '(' && text.substr(at).starts_with(kAnonymous)) {
            at += kAnonymous.size() - 1;
        } else if (depth <= 0 && stops.find(text[at]) != std::string_view::npos) {
            return at;
        } else if (text[at] == '<' || (text[at] == '>' && at > 0 && text[at - 1] != ')')) {
            depth += text[at] == '<' ? 1 : -1;
        }
    }
    return text.size();
}

/// Empty where both ends of the name tell as much.
std::string_view tellingPartOf(std::string_view name) {
    if (const std::size_t open = name.find("<…"); open != std::string_view::npos && name.ends_with("…>")) {
        const std::size_t from = open + std::string_view("<…").size();
        const std::size_t until = name.size() - std::string_view("…>").size();
        return from < until ? name.substr(from, until - from) : name.substr(0, open);
    }
    if (const std::size_t tile = name.find("_MT");
        name.starts_with("Cijk_") && tile != std::string_view::npos)
        return name.substr(tile + 1, name.find('_', tile + 1) - tile - 1);
    if (const std::size_t fused = name.find("_fused_");
        name.starts_with("triton_") && fused != std::string_view::npos)
        return name.substr(fused + std::string_view("_fused_").size());
    if (const std::size_t colon = name.rfind(": "); colon != std::string_view::npos)
        return name.substr(colon + 2);
    return {};
}

/// At most that many bytes, and no half of a character.
std::string headOf(std::string_view text, std::size_t size) {
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
    return std::string(text.substr(0, size));
}

}  // namespace

std::string elideName(std::string_view name, std::size_t width) {
    if (displayWidth(name) <= width) return std::string(name);
    // Wrappers' words tell less than a layer's number.
    if (const std::string bare = absl::StrReplaceAll(std::string(name), {{"._fsdp_wrapped_module", ""},
                                                                         {"_fsdp_wrapped_module.", ""},
                                                                         {"._checkpoint_wrapped_module", ""},
                                                                         {"## ", ""},
                                                                         {" ##", ""}});
        bare != name)
        return elideName(bare, width);
    const std::string_view telling = tellingPartOf(name);
    if (telling.empty() && contains(name, "/")) {
        std::string_view end = name;
        while (contains(end, "/") && displayWidth(end) + 2 > width) end.remove_prefix(end.find('/') + 1);
        return displayWidth(end) + 2 > width ? elideMiddle(end, width) : "…/" + std::string(end);
    }
    if (telling.empty()) return elideMiddle(name, width);
    const auto start = static_cast<std::size_t>(telling.data() - name.data());
    const bool isLast = start + telling.size() == name.size();
    const std::size_t needed = displayWidth(telling) + (isLast ? 1 : 2);
    if (needed > width) return elideMiddle(telling, width);
    if (start + telling.size() < width) return headOf(name, width - 1) + "…";
    return headOf(name, std::min(start, width - needed)) + "…" + std::string(telling) + (isLast ? "" : "…");
}

KernelName::KernelName(std::string_view text) {
    constexpr std::size_t kLongestSearch = 600;
    // AMD's libraries have types that the system cannot demangle. Each part of a name follows its length.
    if (text.starts_with("_Z")) {
        text.remove_prefix(std::min(text.size(), text.find_first_not_of("_ZNL")));
        for (std::size_t digits = 0; (digits = text.find_first_not_of("0123456789")) > 0 && digits < 4;) {
            const std::string_view part =
                text.substr(digits, parseInteger(text.substr(0, digits)).value_or(0));
            qualified.append(qualified.empty() ? "" : "::").append(part);
            text.remove_prefix(digits + part.size());
        }
        arguments = text.starts_with('I') ? text : "";
        return;
    }
    if (text.ends_with(')')) text = text.substr(0, findOutsideTemplates(text, "("));
    if (const std::size_t space = findOutsideTemplates(text, " ");
        text.starts_with("void ") || text.starts_with("std::"))
        text.remove_prefix(space < text.size() ? space + 1 : 0);
    const std::size_t open = findOutsideTemplates(text, "<");
    qualified = text.substr(0, open);
    arguments = text.substr(open);
    operation = operationIn(arguments.substr(0, kLongestSearch));
}

std::string shortKernelName(std::string_view name) {
    const bool isFunction =
        (name.starts_with("void ") || name.starts_with("std::enable_if")) && name.ends_with(')');
    if (!isFunction && !name.starts_with("_Z")) return std::string(name);
    const KernelName parts(name);
    if (parts.qualified.empty()) return std::string(name);
    std::string own(afterLast(parts.qualified, ':'));
    if (parts.arguments.empty()) return own;
    std::string operation(parts.operation);
    // CUTLASS and Composable Kernel have one entry point for everything, and pass it the kernel.
    if (own == "device_kernel" && isFunction)
        operation = afterLast(*between(parts.arguments, "<", "<,>"), ':');
    if (const auto inner = between(parts.arguments, "NS_", ""); own == "kentry" && inner)
        operation = KernelName("_Z" + std::string(*inner)).qualified;
    return own + (operation.empty() ? "<…>" : "<…" + operation + "…>");
}

}  // namespace ridgeline
