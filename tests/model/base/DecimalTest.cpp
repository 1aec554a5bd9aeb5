#include <gtest/gtest.h>

#include "model/base/Decimal.h"

namespace ridgeline::test {

TEST(Decimal, KeepsEveryDigit) {
    EXPECT_EQ(parseScaled("1715000000000000.123", 6), WideTime(1'715'000'000'000'000'123) * 1000);
    EXPECT_EQ(parseScaled("1e-06", 6), 1);
    EXPECT_EQ(parseScaled("-2.5E+3", 0), -2500);
    EXPECT_EQ(parseScaled("0.62003125", 6), 620'031);
    EXPECT_EQ(parseScaled("0.0000005", 6), 1);
    EXPECT_EQ(parseScaled("8873.7560000000010000000000000000000000001", 6), 8'873'756'000);
}

TEST(Decimal, RefusesWhatIsNoNumber) {
    for (const char* text : {"", ".", "-", "1.2.3", "12us", "1e", "1e999", "NaN", "1e40"})
        EXPECT_EQ(parseScaled(text, 6), std::nullopt) << text;
    EXPECT_EQ(parseReal("inf"), std::nullopt);
    EXPECT_EQ(parseReal("0x10"), std::nullopt);
    EXPECT_EQ(asDuration(-1), std::nullopt);
}

}  // namespace ridgeline::test
