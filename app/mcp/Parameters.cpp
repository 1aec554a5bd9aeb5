#include "app/mcp/Parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline::mcp {
namespace {

using Type = Parameter::Type;

bool isList(Type type) {
    return type == Type::Texts || type == Type::Integers;
}

/// Of a list, its items' schema.
Json valueSchema(const Parameter& parameter) {
    switch (parameter.type) {
        case Type::Flag: return {{"type", "boolean"}};
        case Type::Integer:
        case Type::Integers: return {{"type", "integer"}};
        case Type::Count: return {{"type", "integer"}, {"minimum", 0}};
        case Type::Amount: return {{"type", "number"}, {"exclusiveMinimum", 0}};
        default: break;
    }
    Json schema{{"type", "string"}};
    if (!parameter.choices.empty()) schema["enum"] = parameter.choices;
    return schema;
}

Incoming checkedValue(const Parameter& parameter, const Incoming& value) {
    const auto require = [&](bool holds, const std::string& expected) {
        if (!holds) throw UsageError(fmt::format("\"{}\" must be {}", parameter.name, expected));
    };
    const double number = value.is_number() ? value.get<double>() : std::nan("");
    const bool isWhole = number == std::floor(number) && std::abs(number) < 9e18;
    switch (parameter.type) {
        case Type::Flag: require(value.is_boolean(), "true or false"); return value;
        case Type::Integer:
        case Type::Integers: require(isWhole, "a whole number"); return value.get<std::int64_t>();
        case Type::Count:
            require(isWhole && number >= 0, "a whole number, 0 or more");
            return value.get<std::int64_t>();
        case Type::Amount: require(number > 0, "a number above 0"); return value;
        default: break;
    }
    require(value.is_string() && value.get<std::string>().find('\0') == std::string::npos, "text");
    require(parameter.choices.empty() || std::ranges::count(parameter.choices, value.get<std::string>()) > 0,
            fmt::format("one of {}", fmt::join(parameter.choices, ", ")));
    return value;
}

Incoming checkedArgument(const Parameter& parameter, const Incoming& value) {
    if (!isList(parameter.type)) return checkedValue(parameter, value);
    Incoming items = Incoming::array();
    for (const Incoming& item : value.is_array() ? value : Incoming::array({value}))
        items.push_back(checkedValue(parameter, item));
    return items;
}

}  // namespace

Parameters asCommon(Parameters parameters) {
    for (Parameter& parameter : parameters) parameter.isCommon = true;
    return parameters;
}

Json schemaOf(const Parameters& parameters, bool explainsCommon) {
    Json schema{{"type", "object"}, {"properties", Json::object()}};
    for (const Parameter& parameter : parameters) {
        if (!parameter.isListed) continue;
        const bool isBrief = parameter.isCommon && !explainsCommon;
        Json own = valueSchema(parameter);
        if (isBrief) own = {{"type", own["type"]}};
        if (isList(parameter.type)) own = {{"type", "array"}, {"items", own}};
        if (!isBrief && !parameter.help.empty()) own["description"] = parameter.help;
        if (!isBrief && !parameter.fallback.is_null()) own["default"] = parameter.fallback;
        schema["properties"][parameter.name] = std::move(own);
        if (parameter.isRequired) schema["required"].push_back(parameter.name);
    }
    return schema;
}

Arguments::Arguments(const Parameters& parameters, const Incoming& given) {
    if (!given.is_object() && !given.is_null()) throw UsageError("the arguments must be an object");
    for (const auto& [name, value] : given.items()) {
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        if (parameter == parameters.end())
            throw UsageError(fmt::format("no argument \"{}\"; there are {}", name,
                                         fmt::join(namesOf(parameters, &Parameter::name), ", ")));
        const bool isBlank =
            value.is_null() || (value.is_string() && value.get_ref<const std::string&>().empty());
        if (!isBlank) values_[name] = checkedArgument(*parameter, value);
    }
    for (const Parameter& parameter : parameters) {
        if (values_.contains(parameter.name)) continue;
        if (parameter.isRequired)
            throw UsageError(fmt::format("the argument \"{}\" is missing", parameter.name));
        defaulted_.insert(parameter.name);
        if (!parameter.fallback.is_null()) values_[parameter.name] = Incoming(parameter.fallback);
    }
}

std::string Arguments::question() const {
    Incoming values = values_;
    for (const char* name : {"top", "offset", "columns"}) values.erase(name);
    return values.dump();
}

Parameters selectionParameters() {
    return {{"host", Type::Texts},
            {"device", Type::Texts, "Such as TPU:0"},
            {"step", Type::Integers, "As steps numbers them"},
            {"stage", Type::Text, "Of a server's steps", namesOf(kServingStages, servingStageName)},
            {"range", Type::Text, "Such as 10ms:12.5ms"},
            {"iteration", Type::Integer, "Of the loops over layers"},
            {"loop", Type::Text, "Another loop for iteration"},
            {"scope", Type::Text, "Prefix, such as layer_1/mlp or layer_*"},
            {"source", Type::Text, "FILE[:LINE]"},
            {"category", Type::Text, "As ops by category lists it"},
            {"module", Type::Text, "A compiled program"},
            {"match", Type::Text, "Text in an op's name, scope or source"},
            {"phase", Type::Text, {}, namesOf(kPhases, phaseName)},
            {"kind", Type::Text, {}, namesOf(kKinds, kindName)}};
}

Selection selectionIn(const Arguments& arguments) {
    Selection selection{.hosts = arguments.get<std::vector<std::string>>("host"),
                        .devices = arguments.get<std::vector<std::string>>("device"),
                        .steps = arguments.get<std::vector<std::int64_t>>("step"),
                        .ops = {.scope = arguments.text("scope"),
                                .source = arguments.text("source"),
                                .category = arguments.text("category"),
                                .module = arguments.text("module"),
                                .text = arguments.text("match"),
                                .kind = kindNamed(arguments.text("kind")),
                                .phase = phaseNamed(arguments.text("phase"))},
                        .stage = servingStageNamed(arguments.text("stage"))};
    if (const auto range = arguments.find<std::string>("range"))
        selection.range = parseRange(*range, "range");
    if (const auto number = arguments.find<std::int64_t>("iteration")) {
        selection.iteration = LoopIteration{arguments.text("loop"), *number};
    } else if (!arguments.text("loop").empty()) {
        throw UsageError(R"("loop" needs "iteration")");
    }
    return selection;
}

}  // namespace ridgeline::mcp
