#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/Capture.h"
#include "tests/support/Files.h"

namespace ridgeline::test {
namespace {

Finished cli(const std::string& view, const std::filesystem::path& path = {}, const std::string& flags = {}) {
    return runShell(fmt::format("'{}' {} {} {}", RIDGELINE_CLI, view,
                                path.empty() ? "" : "'" + path.string() + "'", flags));
}

nlohmann::json cliJson(const std::string& view, const std::filesystem::path& path,
                       const std::string& flags = {}) {
    return nlohmann::json::parse(cli(view, path, flags + " --format json").output);
}

}  // namespace

TEST(CommandLine, UtilizationFailsOnlyWhenAskedTo) {
    // 120 blocks of 1 GFLOP and 1 MB on 100 multiprocessors, in 4 ms.
    const std::string kernel =
        "--gpu mine --peak-tflops 100 --peak-bandwidth-tb-s 1 --num-units 100 --grid-blocks 120 --var K=1000 "
        "--flops-expr K**3 --bytes-expr K*K --time-ms 4";
    const auto row = cliJson("utilization", {}, kernel)["rows"][0];
    EXPECT_EQ(row["bound"], "compute");
    EXPECT_NEAR(row["roof_pct"], 30, 1e-9);
    EXPECT_EQ(row["waves"], 2);
    EXPECT_EQ(row["wave_limit_ps"], 2000 * kUs);
    EXPECT_EQ(cli("utilization", {}, kernel).status, 0);
    EXPECT_EQ(cli("utilization", {}, kernel + " --fail-under 90").status, 3);
    EXPECT_EQ(cli("utilization", {}, "--peak-tflops 1 --flops 5e11 --time-ms 1 --fail-under 90").status, 1);
    const Finished wrong = cli("utilization", {}, "--gpu h100 --dtype bf16 --flops 2*BM --time-ms 1");
    EXPECT_EQ(wrong.status, 2);
    EXPECT_THAT(wrong.errors, testing::HasSubstr("--flops: \"BM\" has no value at character 3"));
}

TEST(CommandLine, ALargeCaptureIsKeptThoughTheReaderLeavesEarly) {
    const std::filesystem::path folder = scratchFolder();
    std::string events;
    for (int index = 0; index < 20'000; ++index)
        events += fmt::format(R"({{"ph":"X","name":"call","pid":1,"tid":1,"ts":{},"dur":1}},)", 2 * index);
    events.pop_back();
    const std::filesystem::path path = writeFile(folder / "large.json", "{\"traceEvents\":[" + events + "]}");
    std::filesystem::resize_file(path, 500'000'000);  // as a hole
    const Finished run = runShell(fmt::format("XDG_CACHE_HOME='{}' '{}' events '{}' --format csv | head -1",
                                              folder.string(), RIDGELINE_CLI, path.string()));
    EXPECT_THAT(run.errors, testing::Not(testing::HasSubstr("pipe")));
    EXPECT_FALSE(std::filesystem::is_empty(folder / "ridgeline/stores"));
}

TEST(CommandLine, FlagsReachTheSelection) {
    const auto path = trainingRun().save();
    const auto rows = cliJson(
        "ops", path, "--device TPU:1 --step 1 --scope layer_1 --phase backward --source model.py")["rows"];
    ASSERT_EQ(rows.size(), 1);
    EXPECT_EQ(rows[0]["name"], "fusion.3");
    EXPECT_EQ(rows[0]["self_ps"], 30 * kUs);
    EXPECT_EQ(cliJson("ops", path, "--range 500ns:0.0025ms")["summary"]["self_ps"], 4 * kUs);
    EXPECT_EQ(cliJson("ops", path, "--by kind --top 1")["rows"][0]["name"], "compute");
    EXPECT_EQ(cliJson("ops", path, "--top 2")["omitted_rows"], 4);
}

TEST(CommandLine, AChosenHostIsTheOnlyOneReadAndTheOthersAreStillNotOverwritten) {
    const auto folder = scratchFolder();
    trainingRun().save(folder / "a.xplane.pb");
    const auto other = writeFile(folder / "b.xplane.pb", "not a capture");
    const auto codes = [](const nlohmann::json& table) {
        std::vector<std::string> found;
        for (const auto& note : table["notes"]) found.push_back(note["code"]);
        return found;
    };
    EXPECT_THAT(codes(cliJson("budget", folder)), testing::ElementsAre("unreadable_host"));
    EXPECT_THAT(codes(cliJson("budget", folder, "--host a")), testing::ElementsAre("other_hosts_unread"));
    EXPECT_EQ(cli("excerpt", folder, "--host a -o " + other.string()).status, 1);
    EXPECT_EQ(readFile(other), "not a capture");
    EXPECT_THAT(cli("budget", folder, "--host a --host b").errors, testing::HasSubstr(other.string()));
    EXPECT_THAT(cli("budget", folder, "--host c").errors, testing::HasSubstr("no host"));
}

TEST(CommandLine, ACaptureTooLargeForMemoryIsRefusedButOneDeviceOfItOpens) {
    const auto path = longRun(2, 20'000).save();
    const auto run = [&](const char* flags) {
        return runShell(fmt::format("RIDGELINE_MEMORY_MB=1 '{}' ops '{}' --format json {}", RIDGELINE_CLI,
                                    path.string(), flags));
    };
    const Finished whole = run("");
    EXPECT_EQ(whole.status, 1);
    EXPECT_THAT(whole.errors, testing::HasSubstr(path.string() + ": it needs about"));
    EXPECT_THAT(whole.errors, testing::HasSubstr("--device (TPU:0"));
    const auto part = nlohmann::json::parse(run("--device TPU:1").output);
    EXPECT_EQ(part["rows"][0]["count"], 20'000);
    EXPECT_EQ(part["notes"][0]["code"], "parts_left_out");
}

TEST(CommandLine, HardwareIsAnIdOrAFile) {
    const auto path = trainingRun().save();
    const auto file = writeFile(scratchFolder() / "mine.json", R"({"tflops": 2, "memory_gb_per_s": 50})");
    EXPECT_EQ(cliJson("roofline", path, "--hardware V6E")["summary"]["peak_flops_per_s"], 918e12);
    EXPECT_EQ(cliJson("roofline", path, "--hardware " + file.string())["summary"]["peaks"],
              "mine.json, as chosen");
    EXPECT_EQ(cli("roofline", path, "--hardware h1000").status, 2);
    EXPECT_EQ(cli("roofline", path, "--hardware absent.json").status, 1);
}

TEST(CommandLine, CostsWorkloadAndIterationFlagsReachTheViews) {
    const auto path = trainingRun().save();
    const auto costs =
        writeFile(scratchFolder() / "costs.json", R"({"costs": [{"name": "fusion.1", "flops": 7}]})");
    EXPECT_EQ(cliJson("ops", path, "--match fusion.1 --costs " + costs.string())["rows"][0]["flops"], 28);
    EXPECT_EQ(cliJson("efficiency", path, "--model-flops 5G --job-devices 4")["summary"]["mfu_pct"], 12.5);
    EXPECT_EQ(cliJson("ops", path, "--iteration 1 --loop while.1")["summary"]["self_ps"], 60 * kUs);
    for (const char* flags :
         {"--iteration 2", "--loop while.1", "--iteration 0 --loop other", "--tokens many"})
        EXPECT_EQ(cli("ops", path, flags).status, 2) << flags;
}

TEST(CommandLine, ComputeBreakdownKeepsItsOwnExitStatuses) {
    const auto folder = trainingRun().save().parent_path();
    const auto answer = [](const std::filesystem::path& path, const std::string& flags) {
        const Finished done = cli("compute-breakdown", path, "--mode summary " + flags);
        EXPECT_EQ(done.status, 0);
        return nlohmann::json::parse(done.output);
    };
    EXPECT_EQ(answer(folder, "--step-id 1 --top 1")["tail_compute"]["n_groups_omitted"], 2);
    EXPECT_EQ(answer(scratchFolder(), "")["reason"], "no_xplane_pb");
    EXPECT_EQ(answer(folder, "--device /device:TPU:7")["reason"], "device_not_found");
    for (const char* flags : {"--step 2", "--step -1", "--step-id 9", "--step 0 --step-id 0"})
        EXPECT_EQ(cli("compute-breakdown", folder, std::string("--mode summary ") + flags).status, 1)
            << flags;
}

TEST(CommandLine, CompareIsAGate) {
    const auto fast = sampleCapture();
    const auto slow = projectFile("resources/samples/transformer-wider-mlp.xplane.pb.zst");
    EXPECT_EQ(cli("compare", fast, slow.string() + " --fail-over 100").status, 3);
    EXPECT_EQ(cli("compare", fast, slow.string() + " --fail-over 200%").status, 0);
    EXPECT_EQ(cli("compare", slow, fast.string() + " --fail-over 0").status, 0);
    EXPECT_EQ(cli("compare", fast, slow.string() + " --fail-over x").status, 2);
    EXPECT_THAT(cli("compare", fast, slow.string() + " --by op --pair dot.63 dot.73 --format csv").output,
                testing::HasSubstr(",by hand,dot.63,dot.73,"));

    Capture silent;
    silent.plane("/host:CPU").line("python").event("main", 0, 5);
    EXPECT_EQ(cli("compare", fast, silent.save().string() + " --fail-over 5").status, 1)
        << "a gate that cannot measure must not pass";
}

TEST(CommandLine, TheOverviewOfTheSampleIsReadable) {
    const Finished done = cli("overview", sampleCapture());
    EXPECT_EQ(done.status, 0);
    EXPECT_EQ(done.errors, "");
    for (const char* text : {"2 × CPU", "Communication", "layer_1/mlp", "Top ops"})
        EXPECT_THAT(done.output, testing::HasSubstr(text));
}

TEST(CommandLine, ExitStatusTellsUsageFromFailure) {
    const auto path = trainingRun().save();
    for (const char* flags : {"--format xml", "--device TPU:9", "--top -1", "--top x", "--range 5",
                              "--range 2ms:1ms", "--nonsense"}) {
        EXPECT_EQ(cli("ops", path, flags).status, 2) << flags;
    }
    EXPECT_EQ(cli("").status, 2);
    EXPECT_THAT(cli("opps", path).errors, testing::HasSubstr("roofline"));
    EXPECT_EQ(cli("ops", path, ">/dev/full").status, 1);
    const Finished absent = cli("ops", scratchFolder() / "absent.pb");
    EXPECT_EQ(absent.status, 1);
    EXPECT_THAT(absent.errors, testing::HasSubstr("absent.pb: No such file"));
    EXPECT_THAT(cli("--version").output, testing::StartsWith("ridgeline-cli " RIDGELINE_VERSION));
    EXPECT_THAT(cli("scopes --help").output, testing::HasSubstr("--merge-siblings"));
}

TEST(CommandLine, OutputGoesToAFileButNeverOverTheCapture) {
    const auto path = trainingRun().save();
    const std::string before = readFile(path);
    EXPECT_EQ(cli("ops", path.parent_path(), "-o '" + path.string() + "'").status, 1);
    EXPECT_EQ(readFile(path), before);
    const auto output = scratchFolder() / "budget.csv";
    EXPECT_EQ(cli("budget", path, "--format csv -o '" + output.string() + "'").output, "");
    EXPECT_THAT(readFile(output),
                testing::StartsWith("host,device,part,time_ps,share_pct\nhost,TPU:0,compute,120000000,60\n"));
}

TEST(CommandLine, OutputToTheShellsDescriptorAddsToItsLog) {
    const auto log = writeFile(scratchFolder() / "ci.log", "earlier\n");
    runShell(fmt::format("('{}' ops '{}' -o /dev/stdout >>'{}')", RIDGELINE_CLI,
                         trainingRun().save().string(), log.string()));
    EXPECT_THAT(readFile(log),
                testing::AllOf(testing::StartsWith("earlier\n"), testing::HasSubstr("fusion.1")));
}

TEST(CommandLine, ACaptureCanBePipedIn) {
    const Finished piped =
        runShell(fmt::format("cat '{}' | '{}' ops - --format json", sampleCapture().string(), RIDGELINE_CLI));
    EXPECT_EQ(nlohmann::json::parse(piped.output)["rows"], cliJson("ops", sampleCapture())["rows"]);
}

TEST(CommandLine, EveryViewReplacesItsOwnOutputButNoInput) {
    const auto capture = trainingRun().save();
    const auto file = scratchFolder() / "out";
    for (const char* view : {"ops", "steps", "kernels", "types", "budget"}) {
        for (const char* format : {"csv", "json", "text"})
            EXPECT_EQ(cli(view, capture, fmt::format("--format {} -o '{}'", format, file.string())).status, 0)
                << view << format;
    }
    const std::string peaks = R"({"tflops": 9, "memory_gb_per_s": 1})";
    writeFile(file, peaks);
    EXPECT_EQ(cli("roofline", capture, fmt::format("--hardware '{0}' -o '{0}'", file.string())).status, 1);
    EXPECT_EQ(readFile(file), peaks);
}

TEST(CommandLine, ALogRootGivesItsNewestRunAndNamesTheOthers) {
    const auto root = scratchFolder();
    trainingRun().save(root / "plugins/profile/2026_01_01_00_02_00/b.xplane.pb");
    trainingRun().save(root / "plugins/profile/2026_01_01_00_00_00/a.xplane.pb");
    const auto newest = cliJson("info", root);
    EXPECT_EQ(newest["rows"][0]["host"], "b");
    EXPECT_THAT(newest["notes"][0]["message"].get<std::string>(),
                testing::HasSubstr("--run: 2026_01_01_00_00_00"));
    EXPECT_EQ(cliJson("overview", root,
                      "--run 2026_01_01_00_00_00 --run 2026_01_01_00_02_00")["summary"]["devices"],
              4);
    EXPECT_EQ(cli("info", root, "--run other").status, 2);
}

}  // namespace ridgeline::test
