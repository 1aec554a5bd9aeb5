#include "model/ml/OpRules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <algorithm>
#include <deque>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

constexpr int kRulesVersion = 1;
constexpr std::size_t kMostRules = 1000;
constexpr std::array kRuleTexts{std::pair("match", &OpRule::match), std::pair("module", &OpRule::module),
                                std::pair("operation", &OpRule::operation),
                                std::pair("category", &OpRule::category), std::pair("scope", &OpRule::scope)};

[[noreturn]] void refuseRule(std::size_t index, const Message& cause) {
    throw Error(msg("rule {0}: {1}", index + 1, cause));
}

OpRule ruleIn(const nlohmann::json& entry, std::size_t index) {
    if (!entry.is_object()) refuseRule(index, "it must be an object");
    OpRule rule;
    for (const auto& [key, value] : entry.items()) {
        const auto* text = std::ranges::find(kRuleTexts, key, [](const auto& each) { return each.first; });
        if (text != kRuleTexts.end() && value.is_string()) {
            rule.*text->second = value;
        } else if (key == "kind" && value.is_string()) {
            rule.kind = kindNamed(value.get<std::string>());
            if (!rule.kind)
                refuseRule(
                    index,
                    fmt::format("the kind {} is not one of compute, communication, data_movement and other",
                                value.dump()));
        } else if (key == "tensor_cores" && value.is_boolean()) {
            rule.usesTensorCores = value;
        } else if (key != "comment") {
            refuseRule(index,
                       fmt::format(
                           "it has \"{}\": {}, but a rule has only the texts match, module, kind, operation, "
                           "category, scope and comment, and tensor_cores as true or false",
                           key, elideMiddle(value.dump(), 40)));
        }
    }
    return rule;
}

}  // namespace

struct OpRules::Patterns {
    std::deque<RE2> all;
};

OpRule OpRule::forOp(std::string_view name, std::string_view module) {
    return {'^' + RE2::QuoteMeta(std::string(name)) + '$', std::string(module)};
}

OpRules::OpRules(std::vector<OpRule> rules) : rules_(std::move(rules)) {
    if (rules_.size() > kMostRules) refuseRule(kMostRules, "there may be no more than 1,000");
    const auto patterns = std::make_shared<Patterns>();
    for (std::size_t index = 0; index < rules_.size(); ++index) {
        const OpRule& rule = rules_[index];
        if (rule.match.empty()) refuseRule(index, R"(it needs a pattern in "match")");
        if (const RE2& pattern = patterns->all.emplace_back(rule.match, RE2::Quiet); !pattern.ok())
            refuseRule(index, fmt::format("\"match\" is no regular expression ({}). For any text, write .*",
                                          pattern.error()));
        if (rule == OpRule{rule.match, rule.module})
            refuseRule(index, R"(give "kind", "operation" or "scope")");
        if (rule.operation.empty()) continue;
        Semantics implied;
        if (!implied.setOperation(rule.operation))
            refuseRule(index,
                       fmt::format(
                           "the operation \"{}\" is not one of {}, {}", rule.operation,
                           fmt::join(kOperationNames.begin() + 1,
                                     kOperationNames.begin() + static_cast<int>(Operation::Collective), ", "),
                           fmt::join(kCollectiveNames, ", ")));
        if (rule.kind.value_or(implied.kind) != implied.kind)
            refuseRule(index, fmt::format("the kind of {} is {}", rule.operation, kindName(implied.kind)));
    }
    patterns_ = patterns;
}

OpRules OpRules::parse(std::string_view json, const std::string& fileName) {
    try {
        const nlohmann::json file = nlohmann::json::parse(json, nullptr, true, /*ignore_comments=*/true);
        if (!file.contains("rules") || !file["rules"].is_array() || !file.contains("version"))
            throw Error(
                R"(it needs a version and a list, as in {"version": 1, "rules": [{"match": "^my_gemm", "operation": "matmul"}]})");
        if (file["version"] != kRulesVersion)
            throw Error(msg("\"version\" is {0}, and this Ridgeline reads version {1} only",
                            file["version"].dump(), kRulesVersion));
        std::vector<OpRule> rules;
        for (const nlohmann::json& entry : file["rules"]) rules.push_back(ruleIn(entry, rules.size()));
        return OpRules(std::move(rules));
    } catch (const nlohmann::json::exception& error) {
        const std::string_view message = error.what();
        throw FileError(fileName, msg("not an op rules file: {0}", message.substr(message.find(' ') + 1)));
    } catch (const Error& error) {
        throw FileError(fileName, msg("not an op rules file: {0}", error.message));
    }
}

std::string OpRules::json() const {
    nlohmann::ordered_json entries = nlohmann::ordered_json::array();
    for (const OpRule& rule : rules_) {
        nlohmann::ordered_json& entry = entries.emplace_back();
        for (const auto& [key, text] : kRuleTexts) {
            if (!(rule.*text).empty()) entry[key] = rule.*text;
        }
        if (rule.kind) entry["kind"] = kindName(*rule.kind);
        if (rule.usesTensorCores) entry["tensor_cores"] = *rule.usesTensorCores;
    }
    return nlohmann::ordered_json{{"version", kRulesVersion}, {"rules", entries}}.dump(2) + '\n';
}

std::vector<int> OpRules::matching(std::string_view name, std::string_view module) const {
    std::vector<int> places;
    for (int place = 0; place < std::ssize(rules_); ++place) {
        if ((rules_[place].module.empty() || rules_[place].module == module) &&
            RE2::PartialMatch({name.data(), name.size()}, patterns_->all[place]))
            places.push_back(place);
    }
    return places;
}

OpRules OpRules::followedBy(const OpRules& later) const {
    std::vector<OpRule> all = rules_;
    for (const OpRule& rule : later.rules_) {
        if (std::ranges::count(all, rule) == 0) all.push_back(rule);
    }
    return OpRules(std::move(all));
}

OpRule OpRules::merged(std::span<const int> places) const {
    OpRule all;
    for (const int place : places) {
        const OpRule& rule = rules_[place];
        if (!all.kind && all.operation.empty())
            std::tie(all.kind, all.operation) = std::tie(rule.kind, rule.operation);
        if (all.category.empty()) all.category = rule.category;
        if (all.scope.empty()) all.scope = rule.scope;
        if (!all.usesTensorCores) all.usesTensorCores = rule.usesTensorCores;
    }
    return all;
}

Semantics semanticsOf(const OpRule& rule, Evidence evidence) {
    Semantics semantics{rule.kind.value_or(Kind::Compute), evidence};
    semantics.setOperation(rule.operation);
    return semantics;
}

}  // namespace ridgeline
