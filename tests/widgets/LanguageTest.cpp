#include <gmock/gmock.h>

#include "widgets/common/Language.h"
#include "widgets/common/Phrasebook.h"

namespace ridgeline::test {

TEST(Phrasebook, TranslatesJoinedPhrasesAndLeavesNamesAlone) {
    Phrasebook german;
    german.addPhrase("Mean", "Mittel");
    german.addPhrase("{0} of the {1} roof", "{1}-Dach zu {0}");
    german.addPhrase("{0} other ops", "weitere Ops: {0}");
    german.addPhrase("{0} in {1}", "{0} während {1}");
    german.addPhrase("It is idle for {0}. Look why.", "Leerlauf: {0}. Warum?");
    german.addWord("memory", "Speicher");
    EXPECT_EQ(german.title("Mean"), "Mittel");
    EXPECT_EQ(german.text("Mean: 3 ms, 9% of the memory roof, memory; 42 other ops"),
              "Mean: 3 ms, Speicher-Dach zu 9%, memory; weitere Ops: 42");
    EXPECT_EQ(german.text("It is idle for 2 ms in 3. Look why. Then rest."),
              "Leerlauf: 2 ms während 3. Warum? Then rest.");
    EXPECT_EQ(german.text("Error in {0} driver"), "Error in {0} driver");
    EXPECT_EQ(german.filled("{0} other ops", std::vector<std::string>{"{0}"}), "weitere Ops: {0}");
}

TEST(Language, FollowsTheDesktopsFirstOneThatExists) {
    EXPECT_EQ(languageFor({"de-DE", "zh-Hans-CN", "en-US"}), "zh_CN");
    EXPECT_EQ(languageFor({"zh-SG"}), "zh_CN");
    EXPECT_EQ(languageFor({"en-GB", "zh-CN"}), "en");
    EXPECT_EQ(languageFor({"zh-TW"}), "en");
}

}  // namespace ridgeline::test
