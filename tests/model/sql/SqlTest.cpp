#include <gmock/gmock.h>

#include <random>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/File.h"
#include "model/sql/Sql.h"
#include "model/table/Writers.h"
#include "tests/support/Golden.h"
#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

std::string answerTo(const Trace& trace, const std::string& statement, const Selection& selection = {}) {
    const std::string csv = toCsv(sqlView().run({trace, selection, {.statement = statement}}));
    return csv.substr(csv.find('\n') + 1);
}

std::string refusalOfStatement(const std::string& statement, std::optional<double> limit = {}) {
    try {
        sqlView().run({*trainingRun().load(), {}, {.statement = statement, .timeLimitSeconds = limit}});
    } catch (const UsageError& error) {
        return error.what();
    }
    return "none";
}

std::shared_ptr<const Trace> smallJob() {
    TraceJson json;
    for (const int step : {0, 1, 2}) {
        const int at = 1000 * step;
        json.host("user_annotation", fmt::format("ProfilerStep#{}", step), at, 900)
            .host("cpu_op", "aten::mm", at + 1, 10)
            .launch(at + 2, "gemm", at + 20, 100 * (step + 1), 7,
                    R"("grid":[4,1,1],"block":[32,1,1],"occupancy":0.5)")
            .launch(at + 30, "ncclKernel_AllReduce", at + 50, 40, 9,
                    R"("In msg nelems":256,"dtype":"Float","Collective name":"allreduce")");
    }
    return json.load();
}

std::string sqlManual() {
    return readSmallFile(RIDGELINE_SOURCE_DIR "/docs/sql.md", "the manual");
}

}  // namespace

TEST(Sql, JoinsKernelsToTheirLaunchesAndReadsTypedArguments) {
    const auto trace = smallJob();
    EXPECT_EQ(answerTo(*trace,
                       "SELECT k.start_ps - l.start_ps, p.name FROM events k JOIN edges ON to_id = k.id JOIN "
                       "events l ON l.id = from_id "
                       "JOIN events p ON p.id = l.parent WHERE k.name = 'gemm' AND k.step = 1"),
              "18000000,aten::mm\n");
    EXPECT_EQ(
        answerTo(*trace,
                 "SELECT DISTINCT typeof(arg(id, 'correlation')), arg(id, 'occupancy'), arg(id, 'grid') ->> "
                 "0, arg(id, 'none') FROM events WHERE op = 'aten::mm'"),
        "integer,0.5,4,\n");
    EXPECT_EQ(answerTo(*trace, "SELECT sum(self_ps) FROM ops"), "720000000\n");
    EXPECT_EQ(answerTo(*trace, "SELECT sum(self_ps), max(payload_bytes) FROM events WHERE op IS NOT NULL",
                       {.steps = {2}}),
              "340000000,1024\n");
}

TEST(Sql, EventsWithAnOpAddUpToTheOpTable) {
    for (const char* name : {"tpu", "cpu", "pytorch", "ascend"}) {
        const auto trace = loadPath(goldenInputs() / name);
        const std::string expected = answerTo(*trace, "SELECT name, sum(self_ps) FROM ops GROUP BY name");
        EXPECT_EQ(answerTo(*trace, "SELECT op, sum(self_ps) FROM events GROUP BY op HAVING op IS NOT NULL"),
                  expected)
            << name;
        EXPECT_EQ(answerTo(*trace, "SELECT op, count(*) FROM events GROUP BY op"),
                  answerTo(*trace, "SELECT op, count(*) FROM events GROUP BY +op"))
            << name;
    }
}

TEST(Sql, PercentilesInterpolateAndPassOverNulls) {
    EXPECT_EQ(answerTo(*smallJob(),
                       "SELECT median(column1), percentile(column1, 25), percentile_cont(column1, 1), "
                       "percentile_disc(column1, 0.5) FROM (VALUES (40), (10), (NULL), (20), (30))"),
              "25,17.5,40,20\n");
    EXPECT_THAT(refusalOfStatement("SELECT percentile(1, 101)"), HasSubstr("from 0 to 100"));
    EXPECT_THAT(refusalOfStatement("SELECT median(name) FROM ops"), HasSubstr("takes numbers"));
}

// A unary plus hides a column from the table, so that SQLite tests every row itself.
TEST(Sql, WhatIsLookedUpIsWhatAScanFinds) {
    TraceJson json;
    std::mt19937 random(5);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same cases on every run
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    for (int call = 0; call < 300; ++call) {
        json.host("cpu_op", fmt::format("aten::op{}", below(3)), 10 * call, 8)
            .launch((10 * call) + 1, fmt::format("k{}", below(4)), (10 * call) + 5, below(40), 7 + below(3));
    }
    const auto trace = json.load();
    for (int trial = 0; trial < 200; ++trial) {
        const std::array<const char*, 5> signs{"<", "<=", "=", ">=", ">"};
        const std::array conditions{fmt::format("name = 'k{}'", below(5)),
                                    fmt::format("op IN ('aten::op{}', 'aten::op1')", below(3)),
                                    fmt::format("lane = 'Stream {}'", 7 + below(4)),
                                    fmt::format("id {} {}", signs.at(below(5)), below(1000)),
                                    fmt::format("id {} {}.5", signs.at(below(5)), below(1000)),
                                    fmt::format("parent = {}", below(900)),
                                    fmt::format("start_ps {} {}000000", signs.at(below(5)), 5 * below(600)),
                                    fmt::format("end_ps {} {}e6", signs.at(below(5)), below(3000)),
                                    std::string("device = 'GPU:0'"),
                                    std::string("name = 'K1' COLLATE NOCASE"),
                                    std::string("id < 'text'")};
        const std::string& first = conditions.at(below(conditions.size()));
        const std::string& second = conditions.at(below(conditions.size()));
        const char* const key = trial % 2 == 0 ? "name" : "op";
        EXPECT_EQ(
            answerTo(*trace,
                     fmt::format("SELECT {0}, count(*), sum(id) FROM events WHERE {1} AND {2} GROUP BY {0}",
                                 key, first, second)),
            answerTo(
                *trace,
                fmt::format("SELECT {0}, count(*), sum(id) FROM events WHERE +{1} AND +{2} GROUP BY +{0}",
                            key, first, second)))
            << first << " and " << second;
    }
}

TEST(Sql, OnlyReads) {
    const auto made = scratchFolder() / "made.db";
    for (const std::string& statement :
         {fmt::format("ATTACH '{}' AS other", made.string()), fmt::format("VACUUM INTO '{}'", made.string()),
          std::string("DELETE FROM events"), std::string("CREATE TEMP TABLE t(x)"),
          std::string("PRAGMA writable_schema = 1"), std::string("UPDATE sqlite_master SET name = 1"),
          std::string("SELECT load_extension('x')"), std::string("SELECT 1; SELECT 2"),
          std::string(" -- nothing")})
        EXPECT_NE(refusalOfStatement(statement), "none") << statement;
    EXPECT_FALSE(std::filesystem::exists(made));
    EXPECT_EQ(refusalOfStatement("SELECT 1; -- done"), "none");
}

TEST(Sql, AWrongStatementSaysWhereAndALongOneStops) {
    EXPECT_EQ(refusalOfStatement("SELECT name,\n  nam FROM ops"), "no such column: nam, at line 2, column 3");
    EXPECT_THAT(refusalOfStatement(R"(SELECT "nam" FROM ops)"), HasSubstr("no such column"));
    const std::string endless =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
    EXPECT_THAT(refusalOfStatement(endless, 0), HasSubstr("took over 0 s"));
    std::stop_source stop;  // NOLINT(misc-const-correctness): libc++ cannot stop a const one
    stop.request_stop();
    EXPECT_THROW(sqlView().run({*smallJob(), {}, {.statement = endless}, Task(stop.get_token())}), Cancelled);
}

TEST(Sql, ColumnsNamesStayTextAndApart) {
    const Table answer =
        sqlView().run({*smallJob(), {}, {.statement = R"(SELECT 1 AS "a"",b", 2 AS x, 3 AS x, 4 AS "=y")"}});
    EXPECT_EQ(toCsv(answer), "\"a\"\",b\",x,x_2,'=y\n1,2,3,4\n");
    EXPECT_THAT(toJson(answer), HasSubstr(R"({"a\",b": 1, "x": 2, "x_2": 3, "=y": 4})"));
}

TEST(Sql, EachRecipeOfTheManualFindsRows) {
    const auto trace = smallJob();
    const std::string manual = sqlManual();
    int recipes = 0;
    for (std::size_t at = 0; (at = manual.find("```sql\n", at)) != std::string::npos; ++recipes) {
        at += 7;
        const std::string recipe = manual.substr(at, manual.find("```", at) - at);
        EXPECT_NE(answerTo(*trace, recipe), "") << recipe;
    }
    EXPECT_EQ(recipes, 10);
}

TEST(Golden, TheManualsSchemaIsTheTables) {
    const std::string manual = sqlManual();
    const std::string_view mark = "<!-- schema -->\n";
    std::string text =
        manual.substr(0, manual.find(mark) + mark.size()) + "\n| Table | Columns |\n|---|---|\n";
    for (const Row& row : sqlSchema({*loadPath(goldenInputs() / "cpu")}).rows)
        text += fmt::format("| `{}` | {} |\n", textIn(row.cells[0]), textIn(row.cells[1]));
    expectFile(RIDGELINE_SOURCE_DIR "/docs/sql.md", text);
}

}  // namespace ridgeline::test
