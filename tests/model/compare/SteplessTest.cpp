#include <gmock/gmock.h>

#include "model/compare/Comparison.h"
#include "tests/support/Capture.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

TEST(Comparison, BesideARunWithoutStepsTheOtherKeepsItsWaits) {
    TraceJson repeating;
    for (int at = 0; at < 400; at += 100) repeating.kernel("gemm", at, 10);
    const auto a = TraceJson().kernel("gemm", 0, 10).kernel("relu", 90, 10).load();
    const auto b = repeating.load();
    EXPECT_EQ(Comparison({*a}, {*b}).b.step.time, 100 * kUs);
}

}  // namespace
}  // namespace ridgeline::test
