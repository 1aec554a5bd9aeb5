#include <gtest/gtest.h>

#include "model/base/Units.h"

namespace ridgeline::test {

TEST(Units, GivesThreeSignificantDigits) {
    EXPECT_EQ(formatTime(1'244'000'000), "1.24 ms");
    EXPECT_EQ(formatTime(999'600'000), "1.00 ms");
    EXPECT_EQ(formatTime(9'996'000), "10.0 µs");
    EXPECT_EQ(formatTime(78), "78 ps");
    EXPECT_EQ(formatQuantity(3.5 * 1024 * 1024 * 1024, Unit::Bytes), "3.50 GiB");
    EXPECT_EQ(formatQuantity(1638e9, Unit::BytesPerSecond), "1.64 TB/s");
    EXPECT_EQ(formatQuantity(0.125, Unit::Number), "0.125");
}

TEST(Units, ATinyShareIsNotZero) {
    EXPECT_EQ(formatQuantity(0.0001, Unit::Percent), "<0.01%");
    EXPECT_EQ(formatQuantity(0, Unit::Percent), "0%");
}

TEST(Units, CountsAndTimestampsAreExact) {
    EXPECT_EQ(formatCount(1234567), "1,234,567");
    EXPECT_EQ(formatCount(-123), "-123");
    EXPECT_EQ(formatQuantity(1'204'500'000'007, Unit::Instant), "1.204 500 s");
    EXPECT_EQ(formatTimestamp(1'204'500'000'007), "1.204 500 000 007 s");
    EXPECT_EQ(formatTimestamp(1'204'500'000'000, 500 * kMicrosecond), "1.204 5 s");
    EXPECT_EQ(formatTimestamp(20 * kMillisecond, 10 * kMillisecond), "20 ms");
}

TEST(Units, AnAmountMayHaveAnExponentOrAPrefix) {
    EXPECT_EQ(parseAmount("1.5e3"), 1500);
    EXPECT_EQ(parseAmount("4 M"), 4e6);
    EXPECT_EQ(parseAmount("1,048,576"), 1 << 20);
    for (const char* wrong : {"", "M", "-1", "4m", "4MB", "1,5", "nan", "inf", "1e999"})
        EXPECT_EQ(parseAmount(wrong), std::nullopt) << wrong;
}

}  // namespace ridgeline::test
