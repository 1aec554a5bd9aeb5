#include <gmock/gmock.h>

#include "model/base/KernelName.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

TEST(ElideName, KeepsTheTellingPartAtAnyWidthThatHoldsIt) {
    const std::vector<std::pair<std::string, std::string>> names{
        {"Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_UserArgs_MT32x16x512_MI16x16x1_SN_LDSB0_WS64_WG16_4_4",
         "MT32x16x512"},
        {"vectorized_elementwise_kernel<…MulFunctor…>", "MulFunctor"},
        {"autograd::engine::evaluate_function: ÄddBackward0", "ÄddBackward0"},
        {"triton_poi_fused_add_silu_12", "add_silu_12"},
        {"模型/decoder/layer_11/self_attention/softmax", "softmax"}};
    for (const auto& [name, telling] : names) {
        for (std::size_t width = 1; width < 100; ++width) {
            const std::string cut = elideName(name, width);
            EXPECT_TRUE(displayWidth(cut) <= width && isValidUtf8(cut)) << cut << " in " << width;
            EXPECT_TRUE(width < displayWidth(telling) + 2 || contains(cut, telling)) << cut;
        }
        EXPECT_EQ(elideName(name, 100), name);
    }
}

}  // namespace
}  // namespace ridgeline
