#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "model/table/Writers.h"

namespace ridgeline::test {
namespace {

Table awkwardTable() {
    return {.view = "test",
            .columns = {{"name", "Name"}, {"time_ps", "Time", Unit::Time}, {"flops", "FLOPs", Unit::Flops}},
            .rows = {{{"=1+1", std::int64_t{9'007'199'254'740'993}, 2e19}},
                     {{"层 \"a\", b\x1b", std::int64_t{-5}, Cell()}}},
            .notes = {Note("damaged", compose("Says {0}.", "\xff"))}};
}

}  // namespace

TEST(Writers, CsvKeepsTextAsTextAndNumbersExact) {
    EXPECT_EQ(toCsv(awkwardTable()),
              "name,time_ps,flops\n"
              "'=1+1,9007199254740993,20000000000000000000\n"
              "\"层 \"\"a\"\", b\\x1b\",-5,\n");
}

TEST(Writers, JsonParsesBackToTheTable) {
    const auto json = nlohmann::json::parse(toJson(awkwardTable()));
    EXPECT_EQ(json["view"], "test");
    EXPECT_EQ(json["rows"][0]["time_ps"].get<std::int64_t>(), 9'007'199'254'740'993);
    EXPECT_EQ(json["rows"][1]["name"], "层 \"a\", b\x1b");
    EXPECT_TRUE(json["rows"][1].at("flops").is_null());
    EXPECT_EQ(json["notes"][0],
              (nlohmann::json{{"level", "warning"}, {"code", "damaged"}, {"message", "Says \uFFFD."}}));
}

TEST(Writers, TextAlignsWideLettersAndDisarmsEscapes) {
    EXPECT_EQ(toText(awkwardTable()),
              "Name              Time       FLOPs\n"
              "=1+1           9,007 s  20.0 EFLOP\n"
              "层 \"a\", b\\x1b    -5 ps           –\n"
              "\n"
              "Warning: Says \uFFFD.\n");
}

TEST(Table, KeepingTheTopOfATreeKeepsItWhole) {
    Table tree{.columns = {{"name"}, {"time_ps"}}, .rankedBy = "time_ps"};
    tree.rows = {
        {{"a", 9.0}}, {{"a/x", 8.0}, {}, 1}, {{"a/y", 1.0}, {}, 1}, {{"b", 5.0}}, {{"b/x", 5.0}, {}, 1}};
    tree.keepTop(3);
    EXPECT_EQ(toCsv(tree), "name,time_ps\na,9\na/x,8\nb,5\n");
    EXPECT_THAT(toText(tree), testing::HasSubstr("and 2 more"));
}

TEST(Writers, NoFormatPassesOnACommandToATerminal) {
    const Table table{
        .columns = {{"name", "Name", Unit::Text}},
        .rows = {{cellsOf(std::string("a\x1b[2J\xc2\x9b"
                                      "2J\xe2\x80\xae"
                                      "b"))}}};  // NOLINT(misc-misleading-bidirectional): it is the subject
    for (const std::string& text : {toText(table), toCsv(table), toMarkdown(table), toJson(table)}) {
        EXPECT_EQ(text.find_first_of("\x1b\x9b\xae"), std::string::npos) << text;
        EXPECT_NE(text.find("2J"), std::string::npos);
    }
}

TEST(Writers, AFigureThatIsALowerBoundSaysSo) {
    EXPECT_EQ((Figure{.unit = Unit::Percent, .value = 16.6, .isLeast = true}.text()), "≥ 16.6%");
    EXPECT_EQ((Figure{.unit = Unit::Percent, .value = 0.001, .isLeast = true}.text()), "≥ 0%");
    EXPECT_EQ((Figure{.unit = Unit::Percent, .value = 0.001}.text()), "<0.01%");
}

}  // namespace ridgeline::test
