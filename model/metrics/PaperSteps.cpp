#include "model/metrics/PaperSteps.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "model/base/Error.h"
#include "model/base/Expression.h"
#include "model/base/Text.h"

namespace ridgeline::estimate {
namespace {

using Json = nlohmann::json;

/// A value in a user's file, which knows where it is.
class Node {
public:
    Node(const Json& value, std::string place) : value_(&value), place_(std::move(place)) {}

    [[noreturn]] void fail(const std::string& cause) const {
        throw FileError(fmt::format("{}: {}", place_, cause));
    }
    const Json& json() const { return *value_; }

    std::optional<Node> find(const std::string& key) const {
        if (!value_->is_object()) fail("this must be an object");
        const auto found = value_->find(key);
        for (const auto& entry : value_->items()) {
            const bool isOtherKey = isWordIn(entry.key(), "vector_spills vector_fills");
            if (found == value_->end() && !isOtherKey && isMisspelling(entry.key(), key))
                fail(fmt::format(R"("{}" is no key; is it "{}"?)", entry.key(), key));
        }
        return found == value_->end() || found->is_null()
                   ? std::nullopt
                   : std::optional(Node(*found, fmt::format("{}, {}", place_, key)));
    }
    Node operator[](const std::string& key) const {
        const std::optional<Node> found = find(key);
        if (!found) fail(fmt::format("\"{}\" is missing", key));
        return *found;
    }
    std::vector<Node> items() const {
        if (!value_->is_array()) fail("this must be a list");
        std::vector<Node> all;
        for (const Json& item : *value_) all.emplace_back(item, fmt::format("{}[{}]", place_, all.size()));
        return all;
    }
    std::string text() const {
        if (!value_->is_string()) fail("this must be text");
        return value_->get<std::string>();
    }
    std::string oneOf(std::string_view words) const {
        std::string word = absl::AsciiStrToLower(text());
        if (!isWordIn(word, words))
            fail(fmt::format("\"{}\" is not one of {}", text(), fmt::join(split(words, ' '), ", ")));
        return word;
    }
    double amount() const {
        if (!value_->is_number() || value_->get<double>() < 0) fail("this must be a number, not below 0");
        return value_->get<double>();
    }

private:
    const Json* value_;
    std::string place_;
};

Json parseJson(std::string_view text, const std::string& fileName) {
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw FileError(fileName, std::string(message.substr(message.find(' ') + 1)));
    }
}

Array arrayOf(const Node& node) {
    const std::string name = node["dtype"].text();
    const std::optional<DType> type = tensorTypeNamed(name);
    if (!type)
        node["dtype"].fail(
            fmt::format("\"{}\" is no type such as bf16, f16, f32, tf32, f64, fp8, int8 or int32", name));
    Array array{{.type = type}, node.find("name") ? node["name"].text() : ""};
    for (const Node& size : node["shape"].items()) {
        if (!size.json().is_number() || size.json() < 1 || size.amount() != std::floor(size.amount()))
            size.fail("a size must be a whole number above 0");
        array.sizes.push_back(size.amount());
    }
    if (array.elements() > 1e18) node["shape"].fail("no memory holds so many elements");
    return array;
}

double flopsOf(const Node& node, const PaperStep& step) {
    const std::optional<Node> formula = node.find("flops_formula");
    if (formula && formula->json().is_number()) return formula->amount();
    if (formula) {
        Variables variables;
        if (const std::optional<Node> given = node.find("flops_vars")) {
            if (!given->json().is_object()) given->fail("this must be an object");
            for (const auto& entry : given->json().items())
                variables[entry.key()] = (*given)[entry.key()].amount();
        }
        try {
            const double flops = evaluate(formula->text(), variables);
            if (flops < 0) formula->fail("the result is negative");
            return flops;
        } catch (const ExpressionError& error) {
            formula->fail(error.what());
        }
    }
    if (step.type == "matmul") {
        const std::optional<MatmulSizes> sizes = matmulSizesOf(step);
        if (!sizes) node.fail("its shapes are not those of a matmul, so it needs a flops_formula");
        return sizes->flops();
    }
    Semantics semantics{Kind::Compute};
    semantics.completeFrom(step.type, {});
    const auto firstOf = [](const std::vector<Array>& arrays) {
        return arrays.empty() ? std::span<const Tensor>()
                              : std::span<const Tensor>(static_cast<const Tensor*>(arrays.data()), 1);
    };
    return *costOf(semantics.operation, firstOf(step.inputs), firstOf(step.outputs)).flops;
}

PaperStep stepOf(const Node& node) {
    PaperStep step{.name = node["name"].text(),
                   .type = node["op_type"].oneOf("matmul elementwise reduce softmax layer_norm")};
    // Other keys may be the user's own, but a slip in one of these would silently change the result.
    for (const auto& entry : node.json().items()) {
        if (containsAny(entry.key(), {"flop", "fus", "unit"}) &&
            !isWordIn(entry.key(), "flops_formula flops_vars fusable_with_prev compute_unit"))
            node.fail(fmt::format(
                "\"{}\" is not one of flops_formula, flops_vars, fusable_with_prev and compute_unit",
                entry.key()));
    }
    for (const Node& input : node["inputs"].items()) step.inputs.push_back(arrayOf(input));
    for (const Node& output : node["outputs"].items()) step.outputs.push_back(arrayOf(output));
    if (step.outputs.empty()) node["outputs"].fail("a step needs an output");
    step.flops = flopsOf(node, step);
    step.usesMatrixUnit =
        node.find("compute_unit") ? node["compute_unit"].oneOf("mxu vpu") == "mxu" : step.type == "matmul";
    if (const std::optional<Node> fuses = node.find("fusable_with_prev")) {
        if (!fuses->json().is_boolean()) fuses->fail("this must be true or false");
        step.asksToFuse = fuses->json() == true;
    }
    return step;
}

}  // namespace

std::optional<MatmulSizes> matmulSizesOf(const PaperStep& step) {
    if (step.type != "matmul" || step.inputs.size() < 2 || step.inputs[0].sizes.size() < 2 ||
        step.inputs[1].sizes.size() < 2 || step.outputs[0].sizes.empty())
        return std::nullopt;
    const std::span<const double> right = std::span(step.inputs[1].sizes).last(2);
    MatmulSizes sizes{.batch = step.inputs[1].elements() / right[0] / right[1],
                      .columns = step.outputs[0].sizes.back()};
    // Either side may be given transposed.
    if (right[0] != sizes.columns && right[1] != sizes.columns) return std::nullopt;
    sizes.depth = right[0] * right[1] / sizes.columns;
    sizes.rows = step.outputs[0].elements() / sizes.columns / sizes.batch;
    return sizes.batch * sizes.rows * sizes.depth == step.inputs[0].elements() ? std::optional(sizes)
                                                                               : std::nullopt;
}

std::vector<PaperStep> parseSteps(std::string_view json, const std::string& fileName) {
    const Json all = parseJson(json, fileName);
    if (!all.is_array() || all.empty())
        throw FileError(fileName, "a steps file is a JSON list of one or more steps");
    std::vector<PaperStep> steps;
    for (const Json& each : all) {
        const bool isNamed = each.is_object() && each.contains("name") && each["name"].is_string();
        steps.push_back(stepOf(
            {each, fmt::format("{}: step {}{}", fileName, steps.size() + 1,
                               isNamed ? fmt::format(" (\"{}\")", each["name"].get<std::string>()) : "")}));
    }
    return steps;
}

Measured parseMeasured(std::string_view json, const std::string& fileName) {
    const Json all = parseJson(json, fileName);
    const Node root(all, fileName);
    const auto amountAt = [&](const char* group, const char* key) -> std::optional<double> {
        std::optional<Node> node = root;
        for (const char* part : {"metadata", group, key}) node = node ? node->find(part) : std::nullopt;
        return node ? std::optional(node->amount()) : std::nullopt;
    };
    if (root["total_time_us"].amount() == 0) root["total_time_us"].fail("this must be above 0");
    return {root["total_time_us"].amount() / 1e6, amountAt("hw_utilization", "hbm_bandwidth_bytes"),
            amountAt("hw_utilization", "mxu_utilization_pct"),
            amountAt("profile", "vector_spills").value_or(0),
            amountAt("profile", "vector_fills").value_or(0)};
}

}  // namespace ridgeline::estimate
