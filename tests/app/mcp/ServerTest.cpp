#include <gmock/gmock.h>

#include <future>

#include "app/dropin/XProfOps.h"
#include "app/mcp/Server.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Link.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"

namespace ridgeline::test {
namespace {

using mcp::Incoming;

class Mcp : public testing::Test {
protected:
    mcp::Toolbox toolbox(std::uint64_t memory = 1 << 30) const {
        return {{root, memory}, {}, mcp::xprofTools()};
    }

    static mcp::Json ask(mcp::Toolbox& tools, const std::string& name, const Incoming& arguments = {}) {
        return tools.call(*tools.find(name), arguments, {}, [](double, const std::string&) {});
    }
    static std::string callLine(int id, const std::string& name, const Incoming& arguments) {
        return Incoming{{"jsonrpc", "2.0"},
                        {"id", id},
                        {"method", "tools/call"},
                        {"params", {{"name", name}, {"arguments", arguments}}}}
            .dump();
    }
    /// The answer to one line, or null.
    Incoming exchange(const std::string& line) const {
        Incoming answer;
        mcp::Server(toolbox(), [&](const std::string& text) {
            answer = Incoming::parse(text);
        }).receive(line);
        return answer;
    }
    std::string errorOf(const std::string& tool, const Incoming& arguments) const {
        const Incoming result = exchange(callLine(1, tool, arguments))["result"];
        return result["isError"] ? Incoming::parse(result["content"][0]["text"].get<std::string>())["error"]
                                 : "none";
    }

    const std::filesystem::path root = std::filesystem::canonical(scratchFolder());
    const std::filesystem::path file = trainingRun().save(root / "plugins/profile/one/a.xplane.pb");
};

TEST_F(Mcp, MalformedMessagesGetTheirJsonRpcErrors) {
    const std::string start = R"({"jsonrpc": "2.0", "id": 1, )";
    for (
        const auto& [line, code] : std::vector<std::pair<std::string, int>>{
            {"{", -32700},
            {"\xff", -32700},
            {std::string(100'000, '[') + std::string(100'000, ']'), -32700},
            {"[]", -32600},
            {"7", -32600},
            {R"({"id": 1, "method": "ping"})", -32600},
            {R"({"jsonrpc": "2.0", "id": {}, "method": "ping"})", -32600},
            {std::string(mcp::kLongestMessage + 1, '1'), -32600},
            {start + R"("method": "resources/list"})", -32601},
            {start + R"("method": "tools/call", "params": 3})", -32602},
            {start + R"("method": "tools/call"})", -32602},
            {start +
                 R"("method": "tools/list", "params": {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099"}}})",
             -32022}})
        EXPECT_EQ(exchange(line)["error"]["code"], code) << line.substr(0, 80);
    EXPECT_TRUE(exchange(R"({"jsonrpc": "2.0", "method": "notifications/unheard-of"})").is_null());
}

TEST_F(Mcp, ABatchIsAnsweredAsOneInTheRevisionThatHasBatches) {
    const auto lastAnswer = [this](const char* revision) {
        Incoming answer;
        {
            mcp::Server server(toolbox(), [&](const std::string& text) { answer = Incoming::parse(text); });
            server.receive(Incoming{{"jsonrpc", "2.0"},
                                    {"id", 1},
                                    {"method", "initialize"},
                                    {"params", {{"protocolVersion", revision}}}}
                               .dump());
            server.receive(
                fmt::format(R"([7, {{"jsonrpc": "2.0", "method": "notifications/initialized"}}, {}])",
                            callLine(2, "ops", {{"run", "one"}})));
        }
        return answer;
    };
    const Incoming answers = lastAnswer("2025-03-26");
    ASSERT_EQ(answers.size(), 2);
    EXPECT_EQ(answers[0]["error"]["code"], -32600);
    EXPECT_EQ(answers[1]["result"]["isError"], false);
    EXPECT_EQ(lastAnswer("2025-06-18")["error"]["code"], -32600);
}

TEST_F(Mcp, AFolderThatGetsANewerRunIsNotAnsweredFromTheOlder) {
    trainingRun().save(root / "job/plugins/profile/2026_01_01_00_00_00/h.xplane.pb");
    mcp::Toolbox tools = toolbox();
    ask(tools, "overview", {{"run", "job"}});
    trainingRun().save(root / "job/plugins/profile/2026_01_02_00_00_00/h.xplane.pb");
    EXPECT_THAT([&] { ask(tools, "overview", {{"run", "job"}}); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("job/2026_01_02_00_00_00")));
}

TEST_F(Mcp, BadArgumentsAreToolErrorsThatSayWhatIsWrong) {
    using testing::HasSubstr;
    EXPECT_EQ(errorOf("ops", {{"run", "one"}, {"device", "TPU:1"}, {"top", 2.0}, {"scope", nullptr}}),
              "none");
    EXPECT_THAT(errorOf("ops", {}), HasSubstr("\"run\" is missing"));
    EXPECT_THAT(errorOf("ops", {{"run", "two"}}), HasSubstr("no run \"two\"; there are one"));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"top", -1}}), HasSubstr("\"top\" must be a whole number"));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"by", "size"}}), HasSubstr("one of op, category"));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"steps", 1}}), HasSubstr("no argument \"steps\""));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"device", "TPU:9"}}), HasSubstr("TPU:9"));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"columns", "size"}}), HasSubstr("no column \"size\""));
    EXPECT_THAT(errorOf("ops", {{"run", "one"}, {"hardware", "h900"}}), HasSubstr("no hardware \"h900\""));
}

TEST_F(Mcp, NothingOutsideTheFolderIsListedOrRead) {
    const auto outside = trainingRun().save(scratchFolder() / "secret/a.xplane.pb");
    std::filesystem::create_directory_symlink(outside.parent_path(), root / "folder");
    std::filesystem::create_symlink(outside, root / "file.xplane.pb");
    std::filesystem::create_symlink(outside, file.parent_path() / "b.xplane.pb");
    mcp::Toolbox tools = toolbox();
    EXPECT_EQ(ask(tools, "xprof_list_runs")["runs"], mcp::Json::array({"one"}));
    EXPECT_EQ(ask(tools, "xprof_hosts", {{"run", "one"}})["total_rows"], 1);
    for (const std::string& path :
         {outside.string(), outside.lexically_relative(root).string(), std::string(".."),
          std::string("folder"), std::string("folder/a.xplane.pb"), std::string("file.xplane.pb")}) {
        for (const Incoming& arguments :
             {Incoming{{"run", path}}, Incoming{{"run", "one"}, {"hardware", path}},
              Incoming{{"run", "one"}, {"costs", path}}})
            EXPECT_THAT(errorOf("ops", arguments), testing::HasSubstr("leads out of the log folder"))
                << arguments;
    }
    EXPECT_EQ(errorOf("ops", {{"run", "plugins/profile/one/a.xplane.pb"}}), "none");
}

TEST_F(Mcp, ARunIsReadAgainOnlyWhenItsFilesChange) {
    mcp::Toolbox tools = toolbox();
    const auto hosts = [&] { return ask(tools, "xprof_hosts", {{"run", "one"}})["hosts"]; };
    EXPECT_EQ(hosts()[0]["devices"].size(), 2);

    // Ruined in a way that leaves no trace on its date or size, so an answer can only come from memory.
    const auto date = std::filesystem::last_write_time(file);
    writeFile(file, std::string(std::filesystem::file_size(file), 'x'));
    std::filesystem::last_write_time(file, date);
    EXPECT_EQ(ask(tools, "ops", {{"run", "one"}})["total_rows"], 6);

    longRun(3, 2).save(file);
    EXPECT_EQ(hosts()[0]["devices"].size(), 3);
    longRun(1, 2).save(file.parent_path() / "b.xplane.pb");
    std::filesystem::last_write_time(file.parent_path(),
                                     date + std::chrono::hours(1));  // the clock may be coarse
    EXPECT_EQ(hosts().size(), 2);
    std::filesystem::remove_all(file.parent_path());
    EXPECT_THROW(hosts(), UsageError);
}

TEST_F(Mcp, TheRunUsedLongestAgoMakesRoom) {
    for (const char* name : {"two", "three"}) trainingRun().save(root / name / "a.xplane.pb");
    mcp::Toolbox tools = toolbox(5 << 19);  // a small run counts as a megabyte
    for (const char* name : {"one", "two", "one", "three"}) ask(tools, "budget", {{"run", name}});
    EXPECT_EQ(ask(tools, "xprof_list_runs")["loaded"], mcp::Json::array({"three", "one"}));
}

TEST_F(Mcp, PagesFitAContextAndTogetherHoldEveryRowOnce) {
    longRun(1, 1500).save(root / "long/a.xplane.pb");
    mcp::Toolbox tools = toolbox();
    std::set<std::string> rows;
    mcp::Json page{{"next_offset", 0}};
    while (page.contains("next_offset")) {
        page = ask(tools, "xprof_raw",
                   {{"run", "long"},
                    {"tag", "trace_viewer"},
                    {"top", 1 << 30},
                    {"offset", page["next_offset"].get<int>()}});
        EXPECT_LE(page.dump().size(), 50'000);
        EXPECT_EQ(page["truncated"], true);
        for (const mcp::Json& row : page["rows"]) EXPECT_TRUE(rows.insert(row.dump()).second);
    }
    EXPECT_GE(rows.size(), 1500);
    EXPECT_EQ(page["total_rows"], rows.size());
    EXPECT_EQ(ask(tools, "ops", {{"run", "one"}})["truncated"], false);
}

TEST_F(Mcp, ACancelledCallGetsNoAnswerAndTheNextOneDoes) {
    std::promise<void> isRunning;
    std::promise<void> isCancelled;
    std::vector<Incoming> sent;
    {
        mcp::Server server(toolbox(), [&](const std::string& line) {
            sent.push_back(Incoming::parse(line));
            if (sent.size() > 1) return;
            isRunning.set_value();
            isCancelled.get_future().wait();
        });
        Incoming first = Incoming::parse(callLine(1, "ops", {{"run", "one"}}));
        first["params"]["_meta"]["progressToken"] = "t";
        server.receive(first.dump());
        isRunning.get_future().wait();
        server.receive(callLine(2, "ops", {{"run", "one"}}));
        server.receive(
            R"({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})");
        isCancelled.set_value();
    }
    ASSERT_EQ(sent.size(), 2);
    EXPECT_EQ(sent[0]["params"]["progressToken"], "t");
    EXPECT_EQ(sent[1]["id"], 2);
    EXPECT_EQ(sent[1]["result"]["isError"], false);
}

TEST_F(Mcp, TheListOfToolsIsShortAndStillChecksWhatItDoesNotSpellOut) {
    EXPECT_LT(mcp::lineOf(toolbox().list()).size(), 35'000);
    EXPECT_THAT(errorOf("events", {{"run", "one"}, {"phase", "up"}}),
                testing::HasSubstr("forward, backward"));
}

TEST_F(Mcp, SqlAnswersOrSaysWhatIsWrong) {
    mcp::Toolbox tools = toolbox();
    EXPECT_EQ(ask(tools, "sql", {{"run", "one"}, {"query", "SELECT 6 * 7 AS n"}})["rows"][0]["n"], 42);
    EXPECT_THAT(errorOf("sql", {{"run", "one"}, {"query", "SELECT x"}}),
                testing::HasSubstr("no such column"));
}

TEST_F(Mcp, ALinkHoldsARunAndAViewAndNothingElse) {
    const auto odd = trainingRun().save(root / "a b&view=c%41 é/h.xplane.pb");
    mcp::Toolbox tools = toolbox();
    const std::string text = ask(tools, "xprof_trace_url", {{"run", "a b&view=c%41 é"}})["memory_viewer"];
    EXPECT_THAT(text, testing::EndsWith("/a%20b%26view%3Dc%2541%20%C3%A9&file=h.xplane.pb&view=memory"));
    EXPECT_EQ(parseLink(text), (Link{odd.parent_path(), "h.xplane.pb", "memory"}));
    for (const char* bad : {"ridgeline:open?path=/a&png=/b", "ridgeline:open?path=--png",
                            "ridgeline:save?path=/a", "ridgeline:open?path=/a%00"})
        EXPECT_THROW(parseLink(bad), UsageError) << bad;
}

TEST_F(Mcp, TheOfficialClientCallsEveryToolInBothEras) {
    const auto client = projectFile("build/mcp-client");
    if (!std::filesystem::exists(client / "node_modules"))
        GTEST_SKIP() << "the MCP client is not installed; scripts/install-test-tools does that";
    const auto logs = scratchFolder();
    writeFile(logs / "plugins/profile/before/vm.xplane.pb.zst", readFile(sampleCapture()));
    writeFile(logs / "plugins/profile/after/vm.xplane.pb.zst",
              readFile(projectFile("resources/samples/transformer-wider-mlp.xplane.pb.zst")));
    for (const char* revision : {"2025-06-18", "2026-07-28"}) {
        const Finished done = runShell(fmt::format(
            "PATH='{}':\"$PATH\" node '{}' '{}' '{}' '{}' {}", projectFile("build/node/bin").string(),
            projectFile("tests/app/mcp/client/every-tool.mjs").string(), client.string(), RIDGELINE_CLI,
            logs.string(), revision));
        EXPECT_EQ(done.output, fmt::format("{} tools\n", 9 + allViews().size() + 4)) << done.errors;
    }
}

}  // namespace
}  // namespace ridgeline::test
