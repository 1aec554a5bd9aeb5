#include "model/hlo/Signature.h"

#include <algorithm>

#include "model/base/Text.h"
#include "model/hlo/Shapes.h"

namespace ridgeline::hlo {
namespace {

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyz0123456789";

/// Where `stop` first stands outside all brackets.
std::size_t findOutsideBrackets(std::string_view text, char stop) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == stop && depth == 0) return at;
        if (contains("([{", text.substr(at, 1))) ++depth;
        if (contains(")]}", text.substr(at, 1))) --depth;
    }
    return std::string_view::npos;
}

/// Every "type[dimensions]{layout}" in the text.
std::vector<Signature::Array> arraysIn(std::string_view text) {
    std::vector<Signature::Array> arrays;
    for (std::size_t open = text.find('['); open != std::string_view::npos; open = text.find('[')) {
        const std::string_view head = text.substr(0, open);
        Signature::Array& array = arrays.emplace_back(
            Signature::Array{.type = std::string(head.substr(head.find_last_not_of(kWordLetters) + 1))});
        const std::string_view dimensions = between(text, "[", "]").value_or("");
        text.remove_prefix(std::min(text.size(), open + dimensions.size() + 2));
        const std::string_view layout = text.starts_with('{') ? between(text, "{", "}").value_or("") : "";

        const std::optional<std::int64_t> bits = parseInteger(between(layout, "E(", ")").value_or(""));
        array.bytes = bits ? static_cast<double>(*bits) / 8 : elementBytes(array.type);
        for (const std::string_view size : split(dimensions, ',')) {
            // "<=8" is a bound
            array.bytes *=
                array.sizes.emplace_back(static_cast<double>(parseInteger(afterLast(size, '=')).value_or(0)));
        }
        array.text = array.type + '[' + std::string(dimensions) +
                     (layout.empty() ? "]" : "]{" + std::string(layout) + '}');
        array.order = layout.substr(0, layout.find(':'));
        array.tiling = between(layout, ":T", "ESL").value_or("");
        array.memorySpace = parseInteger(between(layout, "S(", ")").value_or("")).value_or(0);
    }
    return arrays;
}

}  // namespace

std::optional<std::pair<Signature::Array, Signature::Array>> Signature::inputAndOutput() const {
    // An async start's result holds its operand and then the output; a copy's has the two the other way
    // round.
    const std::size_t input = opcode == "copy-done" ? 1 : 0;
    const std::size_t output = opcode == "async-start" ? 1 : 0;
    if (input >= operands.size() || output >= results.size()) return std::nullopt;
    return std::pair(operands[input], results[output]);
}

std::optional<Signature> Signature::parse(std::string_view text) {
    const std::size_t equals = text.find(" = ");
    if (equals == std::string_view::npos) return std::nullopt;
    text.remove_prefix(equals + 3);
    const std::size_t shapeEnd = findOutsideBrackets(text, ' ');
    const std::size_t open = text.find('(', shapeEnd);
    if (open == std::string_view::npos) return std::nullopt;
    const std::string_view rest = text.substr(open + 1);
    const std::size_t close = findOutsideBrackets(rest, ')');
    if (close == std::string_view::npos) return std::nullopt;  // cut short, so its operands may be incomplete

    const std::string_view operands = rest.substr(0, close);

    return Signature{std::string(text.substr(shapeEnd + 1, open - shapeEnd - 1)),
                     arraysIn(text.substr(0, shapeEnd)),
                     arraysIn(operands),
                     std::string(between(operands, "%", ",").value_or("")),
                     ReplicaGroups::parse(rest.substr(close)),
                     parsePairs(rest.substr(close))};
}

}  // namespace ridgeline::hlo
