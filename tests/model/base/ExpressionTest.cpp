#include <gmock/gmock.h>

#include "model/base/Expression.h"

namespace ridgeline::test {

TEST(Expression, GivesWhatPythonGives) {
    for (const auto& [text, value] : {std::pair("2*M*N + 1_000", 1024.0),
                                      {"-2**2", -4},
                                      {"2**3**2", 512},
                                      {"2**-1", 0.5},
                                      {"10 - 4 - 3", 3},
                                      {"7//2*2", 6},
                                      {"-7 % 4", 1},
                                      {"1.5e+3/(M)", 500},
                                      {"max(M, N) + ceil(N / M)", 6}})
        EXPECT_EQ(evaluate(text, {{"M", 3}, {"N", 4}}), value) << text;
}

TEST(Expression, AnErrorNamesItsPlace) {
    for (const auto& [text, message] :
         std::vector<std::pair<std::string, std::string>>{{"2*BM", "\"BM\" has no value at character 3"},
                                                          {"(1+2", "a ) is missing at character 5"},
                                                          {"2^3", "** at character 2"},
                                                          {"4 4", "operator is missing at character 3"},
                                                          {"1+", "missing at character 3"},
                                                          {"1/0", "zero at character 3"},
                                                          {"3x", "\"3x\" is not a number"},
                                                          {"exit(1)", "\"exit\" is not one of"},
                                                          {"9**999", "not a finite"},
                                                          {std::string(100'000, '('), "too deep"}}) {
        EXPECT_THAT([&text = text] { evaluate(text); },
                    testing::ThrowsMessage<ExpressionError>(testing::HasSubstr(message)));
    }
}

}  // namespace ridgeline::test
