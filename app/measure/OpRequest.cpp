#include "app/measure/OpRequest.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/ml/DType.h"

namespace ridgeline::measure {
namespace {

bool isPythonName(std::string_view text) {
    return !text.empty() && !absl::ascii_isdigit(text.front()) && isValidUtf8(text) &&
           std::ranges::all_of(text,
                               [](unsigned char c) { return absl::ascii_isalnum(c) || c == '_' || c > 127; });
}

std::vector<std::string> wordsOf(std::string_view text) {
    return absl::StrSplit(std::string(text), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

/// NumPy's name for it, which both frameworks know.
std::string plainTypeName(std::string_view text) {
    const std::optional<DType> type = parseDType(text);
    return type && !type->numpyName.empty() ? std::string(type->numpyName)
                                            : absl::AsciiStrToLower(std::string(afterLast(text, '.')));
}

void checkTensors(Json& value, int depth) {
    if (depth > 32) throw UsageError("--other-optional-params: it is nested too deeply");
    if (!value.is_object() || value.value("is_tensor", Json(false)) != true) {
        if (value.is_structured())
            for (Json& item : value) checkTensors(item, depth + 1);
        return;
    }
    const Json shape = value.value("shape", Json());
    const Json dtype = value.value("dtype", Json("float32"));
    if (!shape.is_array() || !dtype.is_string() || !std::ranges::all_of(shape, &Json::is_number_unsigned))
        throw UsageError(
            R"(--other-optional-params: a tensor is {"is_tensor": true, "shape": [4, 8], "dtype": "float32"})");
    value = {{"is_tensor", true}, {"shape", shape}, {"dtype", plainTypeName(dtype.get<std::string>())}};
}

}  // namespace

Api parseApi(std::string_view text) {
    const std::vector<std::string> words = wordsOf(text);
    if (words.size() == 4 && words[0] == "from" && words[2] == "import" && isPythonName(words[3])) {
        const std::vector<std::string> parts = absl::StrSplit(words[1], '.');
        if (std::ranges::all_of(parts, isPythonName)) return {std::string(text), words[1], words[3]};
    }
    throw UsageError(fmt::format(R"(--api: "{}" is not of the form "from MODULE import FUNCTION")", text));
}

std::vector<std::int64_t> parseDimensions(std::string_view text, char separator, std::string_view flag) {
    std::vector<std::int64_t> shape;
    for (const std::string_view part : split(trimmed(text), separator)) {
        shape.push_back(parseInteger(trimmed(part)).value_or(-1));
        if (shape.back() < 0)
            throw UsageError(fmt::format(R"({}: "{}" is not a dimension's size)", flag, trimmed(part)));
    }
    return shape;
}

OpInput parseRandomInput(std::string_view text) {
    text = trimmed(text);
    const std::size_t end = text.find(']');
    const std::vector<std::string> words = wordsOf(end == std::string_view::npos ? "" : text.substr(end + 1));
    if (words.size() == 2 && !isPythonName(words[0]))
        throw UsageError(fmt::format(R"(--input: "{}" is not a Python name)", words[0]));
    if (!text.starts_with('[') || words.size() != 2 || !isPythonName(plainTypeName(words[1]))) {
        throw UsageError(fmt::format(
            R"(--input: "{}" is not SHAPE NAME DTYPE, such as [10,10] x float32. For a file, add --input-mode file)",
            text));
    }
    return {words[0], parseDimensions(text.substr(1, end - 1), ',', "--input"), plainTypeName(words[1])};
}

OpInput parseFileInput(std::string_view text) {
    text = trimmed(text);
    const std::string_view name = afterLast(text, ' ');
    if (name.size() == text.size() || !isPythonName(name))
        throw UsageError(fmt::format(R"(--input: "{}" is not FILE NAME, such as x.pth x)", text));
    const std::filesystem::path file = trimmed(text.substr(0, text.size() - name.size()));
    std::error_code error;
    if (!std::filesystem::exists(file, error)) throw FileError(file, "no such input file");
    File::open(file);
    return {.name = std::string(name), .file = std::filesystem::absolute(file)};
}

Json parseParameters(std::string_view text) {
    Json parameters = Json::parse(text, nullptr, false);
    if (!parameters.is_object())
        throw UsageError(R"(--other-optional-params: give a JSON object, such as '{"alpha": 2}')");
    for (Json& value : parameters) checkTensors(value, 0);
    return parameters;
}

}  // namespace ridgeline::measure
