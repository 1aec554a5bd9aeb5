#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <set>

#include "app/dropin/XProfOps.h"
#include "app/mcp/Server.h"
#include "model/base/Text.h"
#include "model/views/View.h"
#include "tests/support/Files.h"
#include "tests/support/Golden.h"

namespace ridgeline::test {
namespace {

/// What the commands print. A note stands only where it first comes.
std::string transcriptOf(const std::vector<std::string>& commands) {
    std::string transcript;
    std::set<std::string, std::less<>> notes;
    for (const std::string& command : commands) {
        const Finished run =
            runShell(fmt::format("cd '{}' && '{}' {} 2>&1", goldenInputs().string(), RIDGELINE_CLI, command));
        transcript += "$ ridgeline-cli " + command + "\n";
        for (const std::string_view line : split(run.output, '\n')) {
            const bool isNote = line.starts_with("Note:") || line.starts_with("Warning:");
            if (!isNote || notes.emplace(line).second) transcript += std::string(line) + "\n";
        }
        transcript += run.status == 0 ? "\n" : fmt::format("(exit {})\n\n", run.status);
    }
    return transcript;
}

}  // namespace

class GoldenViews : public testing::TestWithParam<const char*> {};

TEST_P(GoldenViews, PrintWhatTheyDid) {
    std::vector<std::string> commands;
    for (const View& view : allViews())
        commands.push_back(fmt::format("{} {} --top 6", view.name, GetParam()));
    expectGolden(GetParam(), transcriptOf(commands));
}

INSTANTIATE_TEST_SUITE_P(Golden, GoldenViews,
                         testing::Values("tpu", "tpu-cut", "cpu", "xprof-json", "pytorch", "pytorch-lost",
                                         "chrome", "ascend", "ncu"));

TEST(Golden, Options) {
    expectGolden("options", transcriptOf({"ops tpu --by category",
                                          "ops tpu --by source --format csv",
                                          "ops tpu --step 1 --kind compute --format json --top 1",
                                          "scopes tpu --merge-siblings --ops",
                                          "scopes tpu --raw",
                                          "scopes loops --iterations --top 8",
                                          "loops loops --top 6",
                                          "sources cpu --stacks --top 6",
                                          "roofline pytorch --by scope",
                                          "expected tpu --by category",
                                          "kernels ncu --rules",
                                          "memory cpu --by role",
                                          "memory cpu --over-time --top 4",
                                          "heap pytorch --by lifetime",
                                          "bottleneck tpu --op fusion.2",
                                          "ops tpu --by role",
                                          "overview tpu --format json --top 2",
                                          "findings pytorch --format csv --top 1",
                                          "ops tpu --by family",
                                          "host pytorch --top-down --top 8",
                                          "host pytorch --bottom-up --top 8",
                                          "executions tpu --histogram",
                                          "critical-path tpu --by scope",
                                          "what-if tpu --scale kind:compute=0.5 --scale op:copy.1=0 --top 2",
                                          "what-if tpu --at-roof --timeline --top 3",
                                          "events pytorch --longest --format json --top 1"}));
}

TEST(Golden, Compare) {
    std::vector<std::string> commands{"compare pytorch pytorch-slower --fail-over 5",
                                      "compare tpu tpu-cut --fail-over 5"};
    for (const char* by : {"op", "scope", "category", "kind", "collective", "tree"}) {
        for (const char* pair : {"cpu cpu-wider --hardware v5e", "pytorch pytorch-slower"})
            commands.push_back(fmt::format("compare {} --by {} --top 5", pair, by));
    }
    expectGolden("compare", transcriptOf(commands));
}

TEST(Golden, ComputeBreakdown) {
    std::vector<std::string> commands;
    for (const char* mode : {"summary", "by_source", "non_compute", "roofline"})
        commands.push_back(fmt::format("compute-breakdown tpu --mode {}", mode));
    expectGolden("compute-breakdown", transcriptOf(commands));
}

TEST(Golden, McpTools) {
    const nlohmann::json given{{"run", "tpu/one"}, {"run_a", "cpu/cpu"},  {"run_b", "cpu-wider/cpu-wider"},
                               {"top", 2},         {"tag", "op_profile"}, {"op", "fusion.1"}};

    std::string transcript;
    nlohmann::json answer;
    const auto ask = [&](const char* method, const nlohmann::json& parameters) {
        mcp::Server({{goldenInputs(), 1 << 30}, {}, mcp::xprofTools()},
                    [&](const std::string& line) { answer = nlohmann::json::parse(line); })
            .receive(nlohmann::json{{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", parameters}}
                         .dump());
        return answer.at("result");
    };
    const nlohmann::json listed = ask("tools/list", nlohmann::json::object());
    for (const nlohmann::json& tool : listed.at("tools")) {
        nlohmann::json arguments = nlohmann::json::object();
        transcript += tool.at("name").get<std::string>() + ":";
        for (const auto& [name, schema] : tool.at("inputSchema").at("properties").items()) {
            transcript += " " + name;
            if (given.contains(name)) arguments[name] = given[name];
        }
        const nlohmann::json result =
            ask("tools/call", {{"name", tool.at("name")}, {"arguments", arguments}});
        transcript += "\n" + result.at("content").at(0).at("text").get<std::string>() + "\n\n";
    }
    expectGolden("mcp", transcript);
}

}  // namespace ridgeline::test
