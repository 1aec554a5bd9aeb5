#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/metrics/Selection.h"

namespace ridgeline::mcp {

/// What a client sent. Unlike Json, it finds a key without a scan.
using Incoming = nlohmann::json;
/// What goes to a client, in the order that reads best.
using Json = nlohmann::ordered_json;

/// One argument of a tool, from which both its schema and its check follow.
struct Parameter {
    enum class Type : std::uint8_t { Text, Flag, Integer, Count, Amount, Texts, Integers };

    std::string name;
    Type type = Type::Text;
    std::string help;
    std::vector<std::string> choices;
    bool isRequired = false;
    Json fallback;
    bool isCommon = false;  ///< most tools have it
    bool isListed = true;
};
using Parameters = std::vector<Parameter>;

/// The list of tools fills an agent's context on every turn, so only one tool `explainsCommon` arguments.
Json schemaOf(const Parameters& parameters, bool explainsCommon);

Parameters asCommon(Parameters parameters);

/// A call's arguments, checked, and with their defaults.
class Arguments {
public:
    /// Throws UsageError.
    Arguments(const Parameters& parameters, const Incoming& given);

    /// These give what is empty, false or none for an argument that is missing.
    template <typename Value>
    Value get(const std::string& name) const {
        return values_.value(name, Value());
    }
    template <typename Value>
    std::optional<Value> find(const std::string& name) const {
        return values_.contains(name) ? std::optional(values_[name].get<Value>()) : std::nullopt;
    }
    std::string text(const std::string& name) const { return get<std::string>(name); }

    bool wasGiven(const std::string& name) const {
        return values_.contains(name) && !defaulted_.contains(name);
    }

    /// The same for two calls that differ only in the page that they ask for.
    std::string question() const;

private:
    Incoming values_ = Incoming::object();
    std::set<std::string> defaulted_;
};

/// Those of the command line's selection flags.
Parameters selectionParameters();
/// Throws UsageError.
Selection selectionIn(const Arguments& arguments);

/// The names that `nameOf` gives to `choices`.
template <typename Choices, typename NameOf>
std::vector<std::string> namesOf(const Choices& choices, NameOf nameOf) {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& choice : choices) names.emplace_back(std::invoke(nameOf, choice));
    return names;
}

}  // namespace ridgeline::mcp
