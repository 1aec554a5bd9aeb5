#include <gmock/gmock.h>

#include "model/ingest/HostActivity.h"
#include "model/views/Inspection.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

constexpr const char* kStep = "train.py(3): step";
constexpr const char* kLoad = "train.py(9): load";
constexpr const char* kNext = "torch/utils/data/dataloader.py(700): __next__";

/// The GPU works from 10 to 100 and from 600 to 610. A second thread sleeps throughout.
std::shared_ptr<const Trace> starvedJob() {
    const char* const python = "python_function";
    return TraceJson()
        .host(python, kStep, 0, 610)
        .launch(1, "a", 10, 90)
        .host(python, kLoad, 50, 450)
        .host(python, kNext, 60, 400)
        .host("cpu_op", "aten::stack", 200, 200)
        .host(python, "Python GC", 500, 60)
        .host("cpu_op", "aten::item", 560, 30)
        .launch(600, "b", 600, 10)
        .host(python, "threading.py(1): wait", 0, 700, "", 2)
        .load();
}

}  // namespace

TEST(HostView, ChargesIdleTimeOnceToTheInnermostCallAndNamesItsWork) {
    const Table host = analyze(*starvedJob(), "host");
    EXPECT_EQ(timesOf(host, "name", "device_idle_ps"), (Times{{"aten::stack", 200},
                                                              {kNext, 160},
                                                              {"Python GC", 60},
                                                              {kLoad, 40},
                                                              {"aten::item", 30},
                                                              {kStep, 10}}));
    EXPECT_EQ(timesOf(host, "activity", "device_idle_ps"),
              (Times{{"data loading", 360}, {"garbage collection", 60}, {".item()", 30}, {"", 50}}));
    EXPECT_EQ(numberOf(host, kLoad, "self_ps"), 50e6);
    EXPECT_EQ(numberOf(host, kLoad, "total_idle_ps"), 400e6);
    EXPECT_EQ(timesOf(analyze(*starvedJob(), "host", {}, {.ownCode = true}), "name", "device_idle_ps"),
              (Times{{kLoad, 400}, {kStep, 100}}));
}

TEST(HostView, TheAutogradThreadIsChargedWhileItWorksAndTheMainOneOtherwise) {
    const auto trace = TraceJson()
                           .host("user_annotation", "backward", 0, 400)
                           .launch(1, "a", 10, 90)
                           .host("cpu_op", "MmBackward0", 250, 50, "", 2)
                           .launch(300, "b", 300, 10, 7, "", 2)
                           .load();
    EXPECT_EQ(timesOf(analyze(*trace, "host"), "name", "device_idle_ps"),
              (Times{{"backward", 150}, {"MmBackward0", 50}}));
}

TEST(HostView, TreesGoBothWaysAndRecursionCountsOnce) {
    const auto trace = TraceJson()
                           .host("x", "f", 0, 100)
                           .host("x", "f", 10, 50)
                           .host("x", "g", 20, 30)
                           .host("x", "g", 70, 10)
                           .load();
    const Table flat = analyze(*trace, "host");
    EXPECT_EQ(timesOf(flat, "name", "total_ps"), (Times{{"f", 100}, {"g", 40}}));
    EXPECT_EQ(timesOf(flat, "name", "self_ps"), (Times{{"f", 60}, {"g", 40}}));
    const auto outline = [&](const ViewOptions& options) {
        const Table table = analyze(*trace, "host", {}, options);
        std::string text;
        for (std::size_t row = options.stacks ? 1 : 0; row < table.rows.size(); ++row)
            text += fmt::format("{}{}{} ", std::string(table.rows[row].depth, '>'),
                                textIn(table.cell(row, "name")), *numberIn(table.cell(row, "self_ps")) / 1e6);
        return text;
    };
    EXPECT_EQ(outline({.stacks = true}), ">f40 >>f20 >>>g30 >>g10 ");
    EXPECT_EQ(outline({.bottomUp = true}), "f60 >f20 g40 >f40 >>f30 ");
}

TEST(HostView, AGapsInspectorLeadsWithTheStackDownToTheUsersOwnLine) {
    const auto trace = starvedJob();
    const Inspection::Section first =
        inspect({*trace}, {analyze(*trace, "gaps").rows.front().subject}, nullptr).sections.front();
    EXPECT_EQ(first.code, fmt::format("aten::stack\n{}\n{}", kNext, kLoad));
    EXPECT_EQ(first.properties.at(2).value.text(), "data loading");
}

TEST(HostView, TheBackwardPassIsOfTheUsersFunctionThatCalledIt) {
    const auto trace = TraceJson()
                           .host("python_function", kStep, 0, 400)
                           .launch(1, "a", 10, 90)
                           .host("cpu_op", "MmBackward0", 100, 201, "", 2)
                           .launch(300, "b", 300, 10, 7, "", 2)
                           .load();
    EXPECT_EQ(timesOf(analyze(*trace, "host", {}, {.ownCode = true}), "name", "waited_ps"),
              (Times{{kStep, 200}}));
    EXPECT_EQ(
        inspect({*trace}, {analyze(*trace, "gaps").rows.front().subject}, nullptr).sections.front().code,
        fmt::format("MmBackward0\n{}", kStep));
}

TEST(HostView, IdleTimeWithTheNextWorkLaunchedIsNoWaitForTheHost) {
    const auto trace = TraceJson()
                           .launch(1, "a", 10, 90)
                           .launch(2, "b", 300, 10)
                           .host("cuda_runtime", "cudaDeviceSynchronize", 5, 400)
                           .load();
    const Table host = analyze(*trace, "host");
    EXPECT_EQ(numberOf(host, "cudaDeviceSynchronize", "device_idle_ps"), 200e6);
    EXPECT_EQ(numberOf(host, "cudaDeviceSynchronize", "waited_ps"), 0);
}

TEST(HostActivity, APutIsInputThoughItsClassIsACompiler) {
    EXPECT_EQ(activityNamed("PjRtCApiCompiler::BufferFromHostBuffer(s32[])"), Activity::Input);
    EXPECT_EQ(activityNamed("PjRtCApiCompiler::Compile"), Activity::Compilation);
}

}  // namespace ridgeline::test
