#include "model/metrics/Assumptions.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/hlo/ReplicaGroups.h"

namespace ridgeline {
namespace {

constexpr int kCostsFileVersion = 1;

UserCost ruleFrom(const nlohmann::json& entry) {
    if (!entry.is_object() || !entry.contains("name") || !entry["name"].is_string())
        throw Error(lit("each cost needs a \"name\""));
    if (entry.contains("precision") && !entry["precision"].is_string())
        throw Error(msg(R"("precision" must be text, such as "{0}")", kPrecisions[0]));
    UserCost rule{.pattern = entry["name"], .precision = entry.value("precision", "")};
    const auto refuse = [&](const Message& cause) { throw Error(compose("{0}: {1}", rule.pattern, cause)); };
    for (const auto& [key, value] : entry.items()) {
        if (key == "name" || key == "precision" || value.is_null()) continue;
        if (key != "flops" && key != "bytes")
            refuse(msg("\"{0}\" is not one of name, flops, bytes and precision", key));
        if (!value.is_number() || value < 0) refuse(msg("\"{0}\" must be a number, 0 or more", key));
        (key == "flops" ? rule.flops : rule.bytes) = value.get<double>();
    }
    if (!rule.flops && !rule.bytes) refuse(lit(R"(give "flops", "bytes" or both)"));
    if (!rule.precision.empty() && std::ranges::find(kPrecisions, rule.precision) == kPrecisions.end())
        refuse(msg("the precision is not one of {0}", fmt::join(kPrecisions, ", ")));
    return rule;
}

}  // namespace

Assumptions Assumptions::overlaidWith(const Assumptions& given) const {
    return {given.hardware ? given.hardware : hardware, given.costs.empty() ? costs : given.costs,
            given.workload == Workload() ? workload : given.workload, given.mesh.empty() ? mesh : given.mesh};
}

std::string checkedMesh(std::string text) {
    if (text.empty() || hlo::Mesh::parse(text)) return text;
    throw UsageError(
        msg("\"{0}\" is no mesh. Give each axis with its size, in the mesh's order: data=2,model=4", text));
}

const UserCost* Assumptions::ruleFor(const Op& op) const {
    if (costs.empty() || op.role == OpRole::Container) return nullptr;
    const std::string qualified = qualifiedName(op);
    for (const std::string_view name : {std::string_view(qualified), op.name}) {
        if (const auto exact = std::ranges::find(costs, name, &UserCost::pattern); exact != costs.end())
            return &*exact;
    }
    if (op.cost.flops && op.cost.bytes && op.cost.origin != CostOrigin::Declared) return nullptr;
    const auto fitting = std::ranges::find_if(costs, [&](const UserCost& rule) {
        return matchesPattern(op.name, rule.pattern) ||
               (contains(rule.pattern, "/") && matchesPattern(qualified, rule.pattern));
    });
    return fitting == costs.end() ? nullptr : &*fitting;
}

Cost Assumptions::costOf(const Op& op) const {
    Cost cost = op.cost;
    const UserCost* rule = ruleFor(op);
    if (rule == nullptr) return cost;
    cost.origin = CostOrigin::User;
    if (rule->flops) cost.flops = rule->flops;
    if (rule->bytes) {
        cost.bytes = rule->bytes;
        cost.traffic = {};
    }
    if (!rule->precision.empty()) cost.precision = rule->precision;
    return cost;
}

void Assumptions::noteCosts(const Trace& trace, std::vector<Note>& notes) const {
    if (costs.empty()) return;
    std::multiset<const UserCost*> used;
    std::map<const UserCost*, std::string_view> shapes;
    std::set<std::string> mixed;
    for (const Op& op : trace.ops) {
        const UserCost* rule = ruleFor(op);
        if (rule == nullptr) continue;
        used.insert(rule);
        if (shapes.try_emplace(rule, op.shape).first->second != op.shape) mixed.insert(rule->pattern);
    }
    if (!mixed.empty()) {
        notes.push_back(
            Note("mixed_costs",
                 msg("These costs each apply to ops of different shapes: {0}. Name one op as module/name.",
                     listBriefly({mixed.begin(), mixed.end()}))));
    }
    std::vector<std::string> unused;
    for (const UserCost& rule : costs) {
        if (!used.contains(&rule)) unused.push_back(rule.pattern);
    }
    if (!used.empty())
        notes.push_back(Note("user_costs", msg("Ops with FLOPs or bytes that you gave: {0}.", used.size())));
    if (!unused.empty()) {
        notes.push_back(
            Note("unused_costs", msg("These costs apply to no op: {0}. A pattern fills in unknown costs "
                                     "only; a known one is replaced by the op's exact name.",
                                     listBriefly(unused))));
    }
}

std::vector<UserCost> parseCostsFile(std::string_view json, const std::string& fileName) {
    try {
        const nlohmann::json file = nlohmann::json::parse(json);
        if (!file.is_object() || !file.contains("costs") || !file["costs"].is_array())
            throw Error(
                R"(it needs a list "costs", as in {"costs": [{"name": "splash*", "flops": 1e9, "bytes": 2e6}]})");
        for (const auto& entry : file.items()) {
            if (isMisspelling(entry.key(), "version"))
                throw Error(msg(R"("{0}" is no key; is it "{1}"?)", entry.key(), "version"));
        }
        if (file.contains("version") && file["version"] != kCostsFileVersion)
            throw Error(msg("\"version\" is {0}, and this Ridgeline reads version {1} only",
                            file["version"].dump(), kCostsFileVersion));
        std::vector<UserCost> costs;
        for (const nlohmann::json& entry : file["costs"]) costs.push_back(ruleFrom(entry));
        return costs;
    } catch (const nlohmann::json::exception& error) {
        const std::string_view message = error.what();
        throw FileError(fileName, msg("not a costs file: {0}", message.substr(message.find(' ') + 1)));
    } catch (const Error& error) {
        throw FileError(fileName, msg("not a costs file: {0}", error.message));
    }
}

std::string costsFileOf(const std::vector<UserCost>& costs) {
    nlohmann::ordered_json entries = nlohmann::ordered_json::array();
    for (const UserCost& rule : costs) {
        nlohmann::ordered_json entry{{"name", rule.pattern}};
        if (rule.flops) entry["flops"] = *rule.flops;
        if (rule.bytes) entry["bytes"] = *rule.bytes;
        if (!rule.precision.empty()) entry["precision"] = rule.precision;
        entries.push_back(std::move(entry));
    }
    return nlohmann::ordered_json{{"version", kCostsFileVersion}, {"costs", entries}}.dump(2) + '\n';
}

}  // namespace ridgeline
