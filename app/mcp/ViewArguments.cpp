#include "app/mcp/ViewArguments.h"

#include <algorithm>

#include "app/mcp/Tools.h"
#include "model/base/Error.h"
#include "model/views/CompareTables.h"

namespace ridgeline::mcp {
namespace {

using Type = Parameter::Type;

/// "--merge-siblings" gives "merge_siblings".
std::string argumentFor(std::string_view flag) {
    std::string name(flag.substr(2));
    std::ranges::replace(name, '-', '_');
    return name;
}

Parameter meshParameter() {
    return {"mesh", Type::Text, "Such as data=2,model=4"};
}

Parameter byParameter(std::vector<std::string> choices, std::string_view fallback) {
    return {.name = "by", .choices = std::move(choices), .fallback = fallback};
}

}  // namespace

Parameters queryParameters() {
    return asCommon(joined({selectionParameters(),
                            {{"hardware", Type::Text, "An id such as h100, or a hardware file"},
                             {"costs", Type::Text, "A costs file"}}}));
}

Parameters optionParameters(const View& view) {
    Parameters parameters;
    if (!view.groupings.empty())
        parameters.push_back(
            byParameter(namesOf(view.groupings, groupingName), groupingName(view.groupings.front())));
    for (const Setting& setting : view.settings)
        parameters.push_back({argumentFor(setting.flag), setting.list != nullptr ? Type::Texts : Type::Text,
                              std::string(setting.help)});
    for (const Toggle& toggle : view.toggles)
        parameters.push_back({argumentFor(toggle.flag), Type::Flag, std::string(toggle.help)});
    if (view.traits.takesMesh) parameters.push_back(meshParameter());
    if (view.traits.takesWorkload) {
        parameters.push_back({"model_flops", Type::Amount, "In one step of the whole job, for MFU"});
        parameters.push_back({"tokens", Type::Amount, "In one step of the whole job"});
        parameters.push_back({"job_devices", Type::Amount, "If the capture has only some of them"});
    }
    return parameters;
}

ViewOptions optionsIn(const View& view, const Arguments& arguments) {
    ViewOptions options;
    if (!view.groupings.empty())
        options.groupBy = *std::ranges::find(view.groupings, arguments.text("by"), groupingName);
    for (const Setting& setting : view.settings) {
        if (setting.list != nullptr) {
            options.*setting.list = arguments.get<std::vector<std::string>>(argumentFor(setting.flag));
        } else {
            options.*setting.option = arguments.text(argumentFor(setting.flag));
        }
    }
    for (const Toggle& toggle : view.toggles)
        options.*toggle.option = arguments.get<bool>(argumentFor(toggle.flag));
    return options;
}

void readJobFacts(const Arguments& arguments, Assumptions& assumptions) {
    if (const auto mesh = arguments.find<std::string>("mesh")) assumptions.mesh = checkedMesh(*mesh);
    for (const auto& [name, amount] :
         {std::pair("model_flops", &Workload::modelFlops), std::pair("tokens", &Workload::tokens),
          std::pair("job_devices", &Workload::devices)}) {
        if (const std::optional<double> given = arguments.find<double>(name))
            assumptions.workload.*amount = given;
    }
}

Parameters comparisonParameters() {
    return {byParameter(namesOf(kComparisons, compareByName), "scope"),
            {"pair", Type::Texts, "Ops to match: a name in A, its name in B, and so on"},
            meshParameter()};
}

Table comparisonIn(const Arguments& arguments, Query a, Query b, const std::array<std::string, 2>& names) {
    const Selection selection = selectionIn(arguments);
    a.selection = selectionForRun(selection, a.trace, b.trace, names[0]);
    b.selection = selectionForRun(selection, b.trace, a.trace, names[1]);
    const auto ops = arguments.get<std::vector<std::string>>("pair");
    if (ops.size() % 2 != 0) throw UsageError(R"("pair" needs an op of A and one of B, in turn)");
    std::vector<HandPair> pairs;
    for (std::size_t index = 0; index < ops.size(); index += 2) pairs.push_back({ops[index], ops[index + 1]});
    const Comparison comparison(a, b, pairs);
    return compareTable(comparison, *std::ranges::find(kComparisons, arguments.text("by"), compareByName));
}

}  // namespace ridgeline::mcp
