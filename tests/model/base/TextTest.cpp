#include <gtest/gtest.h>

#include "model/base/KernelName.h"
#include "model/base/Text.h"

namespace ridgeline::test {

TEST(Text, OnlyLettersHaveACaseToIgnore) {
    EXPECT_TRUE(containsIgnoringCase("layer_1/MLP/up", "mlp/UP"));
    EXPECT_TRUE(containsIgnoringCase("", ""));
    EXPECT_FALSE(containsIgnoringCase("f32[8]", "{8}"));
    EXPECT_FALSE(containsIgnoringCase("ml", "mlp"));
}

TEST(Text, RepairsOnlyWhatIsNotUtf8) {
    EXPECT_EQ(toValidUtf8("层 é 😀"), "层 é 😀");
    EXPECT_EQ(toValidUtf8("caf\xe9!"), "caf\uFFFD!");
    EXPECT_EQ(toValidUtf8("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");  // a surrogate
    EXPECT_EQ(toValidUtf8("\xc0\xaf"), "\uFFFD\uFFFD");            // an overlong slash
}

TEST(Text, SpellsOutControlCodes) {
    EXPECT_EQ(toPrintable("a\x1b[31m\n\u009b"), "a\\x1b[31m\\x0a\\x9b");
}

TEST(Text, ElidesByColumnsNotBytes) {
    EXPECT_EQ(elideMiddle("abcdefghij", 7), "abc…hij");
    EXPECT_EQ(elideMiddle("层层层层层层", 9), "层层…层层");
}

TEST(Text, ShortensOnlyCppKernelNames) {
    EXPECT_EQ(shortKernelName("void at::(anonymous namespace)::fill<a::b>(float*)"), "fill<…>");
    EXPECT_EQ(
        shortKernelName("void each<4, at::BinaryFunctor<float, in::MulFunctor<float> > >(int, AddFunctor)"),
        "each<…MulFunctor…>");
    EXPECT_EQ(shortKernelName("void each<4>(int, AddFunctor)"), "each<…>");
    EXPECT_EQ(shortKernelName("void scale(float*)"), "scale");
    EXPECT_EQ(shortKernelName("jit_step(7)"), "jit_step(7)");
}

TEST(Text, OrdersNumbersByValue) {
    EXPECT_TRUE(naturalLess("TPU:2", "TPU:10"));
    EXPECT_FALSE(naturalLess("TPU:10", "TPU:2"));
    EXPECT_TRUE(naturalLess("TPU:1", "TPU:1 SparseCore 0"));
    EXPECT_FALSE(naturalLess("a1", "a1"));
}

}  // namespace ridgeline::test
