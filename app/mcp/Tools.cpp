#include "app/mcp/Tools.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "app/mcp/ViewArguments.h"
#include "model/hardware/Hardware.h"
#include "model/session/UserFiles.h"

namespace ridgeline::mcp {
namespace {

std::shared_ptr<const Answer> recallOrAnswer(const Tool& tool, const Call& call) {
    if (call.runs.empty()) return std::make_shared<Answer>(tool.answer(call));
    const std::string question =
        fmt::format("{} {} {}", tool.name, call.runs.back()->serial, call.arguments.question());
    std::list<OpenRun::Remembered>& answers = call.runs.front()->answers;
    const auto known = std::ranges::find_if(answers, [&](const OpenRun::Remembered& each) {
        return each.question == question && each.assumptions == call.assumptions;
    });
    if (known != answers.end()) {
        answers.splice(answers.begin(), answers, known);
    } else {
        answers.push_front({question, call.assumptions, std::make_shared<Answer>(tool.answer(call))});
    }
    return answers.front().answer;
}

}  // namespace

Parameter runParameter(std::string name) {
    return {.name = std::move(name), .help = "From xprof_list_runs", .isRequired = true, .isCommon = true};
}

Parameters joined(std::initializer_list<Parameters> lists) {
    Parameters all;
    for (const Parameters& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

Toolbox::Toolbox(LogRoot root, Assumptions assumptions, std::vector<Tool> others)
    : root_(std::move(root)), assumptions_(std::move(assumptions)), tools_(std::move(others)) {
    std::ranges::move(viewTools(), std::back_inserter(tools_));
}

Json Toolbox::list() const {
    Json all = Json::array();
    for (const Tool& tool : tools_) {
        all.push_back({{"name", tool.name},
                       {"description", tool.description},
                       {"inputSchema", schemaOf(tool.parameters, tool.name == "ops")},
                       {"annotations", {{"readOnlyHint", true}}}});
    }
    return all;
}

const Tool* Toolbox::find(std::string_view name) const {
    const auto found = std::ranges::find(tools_, name, &Tool::name);
    return found == tools_.end() ? nullptr : &*found;
}

Assumptions Toolbox::assumptionsIn(const Arguments& arguments) const {
    Assumptions assumptions = assumptions_;
    if (const auto name = arguments.find<std::string>("hardware")) {
        assumptions.hardware = hardwareWithId(*name);
        if (!assumptions.hardware) {
            const std::filesystem::path file = root_.resolve(*name);
            std::error_code ignored;
            if (!std::filesystem::exists(file, ignored)) refuseHardware(*name);
            assumptions.hardware = chooseHardware(file);
        }
    }
    if (const auto name = arguments.find<std::string>("costs"))
        assumptions.costs = parseCostsFile(readSmallFile(root_.resolve(*name), "a costs file"), *name);
    readJobFacts(arguments, assumptions);
    return assumptions;
}

Json Toolbox::call(const Tool& tool, const Incoming& given, const std::stop_token& stop,
                   const Progress& progress) {
    const Arguments arguments(tool.parameters, given);
    const Task task(stop);
    Call call{arguments, root_, task, assumptionsIn(arguments)};
    Json page = Json::object();
    for (const char* key : {"run", "run_a", "run_b"}) {
        if (const auto name = arguments.find<std::string>(key)) page[key] = *name;
    }
    const absl::Cleanup trim = [this] { root_.trim(); };
    constexpr double kLoadingShare = 0.9;
    constexpr double kStages = 3;
    for (const Json& run : page) {
        const auto& name = run.get_ref<const std::string&>();
        const auto before = static_cast<double>(call.runs.size());
        const auto report = [&](Stage stage, double fraction) {
            const double done = before + ((static_cast<int>(stage) + fraction) / kStages);
            progress(kLoadingShare * done / static_cast<double>(page.size()), "Reading " + name);
        };
        report(Stage::Opening, 0);
        call.runs.push_back(root_.open(name, Task(stop, report)));
    }
    progress(kLoadingShare, "Analysing");
    page.update(pageOf(*recallOrAnswer(tool, call), arguments));
    return page;
}

}  // namespace ridgeline::mcp
