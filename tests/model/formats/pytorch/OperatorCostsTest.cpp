#include <gmock/gmock.h>

#include "tests/support/Tables.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {
namespace {

using FlopsAndBytes = std::pair<std::optional<double>, std::optional<double>>;

FlopsAndBytes costOfCall(std::string_view name, std::string_view sizes, std::string_view types,
                         std::string_view values = "", std::string_view more = "",
                         std::string_view kernel = "k") {
    const std::string args = fmt::format(R"("Input Dims":[{}],"Input type":[{}],"Concrete Inputs":[{}]{})",
                                         sizes, types, values, more);
    const Table ops =
        analyze(*TraceJson().host("cpu_op", name, 0, 5, args).launch(1, kernel, 10, 5).load(), "ops");
    return {numberIn(ops.cell(0, "flops")), numberIn(ops.cell(0, "bytes"))};
}

constexpr const char* kFloats = R"("float","float","float")";

}  // namespace

TEST(OperatorCosts, Matmuls) {
    EXPECT_EQ(costOfCall("aten::addmm", "[5],[2,3],[3,5]", kFloats),
              FlopsAndBytes(60, 4 * (5 + 6 + 15 + 10)));
    EXPECT_EQ(costOfCall("aten::bmm", "[7,2,3],[7,3,5]", R"("c10::Half","c10::Half")"),
              FlopsAndBytes(420, 2 * 7 * (6 + 15 + 10)));
    EXPECT_EQ(costOfCall("aten::mv", "[2,3],[3]", kFloats), FlopsAndBytes(12, 4 * (6 + 3 + 2)));
    EXPECT_EQ(costOfCall("aten::linear", "[7,2,3],[5,3]", kFloats), FlopsAndBytes(420, 4 * (42 + 15 + 70)));
    EXPECT_EQ(costOfCall("aten::mm", "[2,3],[3,5]", ""), FlopsAndBytes(60, std::nullopt));
    EXPECT_EQ(costOfCall("aten::mm", "[2,3],[4,5]", kFloats), FlopsAndBytes());
}

TEST(OperatorCosts, Convolutions) {
    // ResNet-50's first layer has 118,013,952 multiply-adds an image.
    const std::string sizes = "[1,3,224,224],[64,3,7,7],[],[],[],[],[],[],[]";
    EXPECT_EQ(costOfCall("aten::convolution", sizes, R"("float","float")",
                         R"("","","","[2, 2]","[3, 3]","[1, 1]","False","[0, 0]","1")"),
              FlopsAndBytes(2 * 118'013'952, 4 * (150'528 + 9408 + 802'816)));
    EXPECT_EQ(costOfCall("aten::cudnn_convolution", sizes, R"("float","float")",
                         R"("","","[3, 3]","[2, 2]","[1, 1]","1")")
                  .first,
              2 * 118'013'952);
    EXPECT_EQ(costOfCall("aten::cudnn_convolution", sizes, R"("float","float")"), FlopsAndBytes());
    for (const auto& [mask, passes] :
         {std::pair("[True, True, False]", 2.0), {"[False, True, False]", 1.0}}) {
        EXPECT_EQ(costOfCall("aten::convolution_backward",
                             "[1,64,112,112],[1,3,224,224],[64,3,7,7],[],[],[],[],[],[],[],[]", kFloats,
                             fmt::format(R"("","","","","","","","False","","1","{}")", mask))
                      .first,
                  passes * 2 * 118'013'952);
    }
}

TEST(OperatorCosts, Attention) {
    const std::string heads = "[2,4,100,8],[2,4,100,8],[2,4,100,8],[],[]";
    constexpr double kFull = 4.0 * 2 * 4 * 100 * 100 * 8;
    EXPECT_EQ(
        costOfCall("aten::_scaled_dot_product_flash_attention", heads, kFloats, R"("","","","0.","False")"),
        FlopsAndBytes(kFull, 4 * 4 * 6400));
    EXPECT_EQ(costOfCall("aten::_flash_attention_forward", "[2,100,4,8],[2,100,4,8],[2,100,4,8],[],[]",
                         kFloats, R"("","","","0.","True")")
                  .first,
              kFull / 2);
    EXPECT_EQ(costOfCall("aten::_flash_attention_forward", "[2,100,4,8],[2,100,4,8],[2,100,4,8],[],[],[]",
                         kFloats, R"("","","","0.","True","16")")
                  .first,
              kFull * (5000 - (84.0 * 84 / 2)) / 10000);
    EXPECT_EQ(costOfCall("aten::_scaled_dot_product_flash_attention_backward", "[2,4,100,8]," + heads,
                         kFloats, R"("","","","","0.","False")")
                  .first,
              2.5 * kFull);
}

TEST(OperatorCosts, ElementwiseOpsBroadcastAndCopiesOnlyMove) {
    EXPECT_EQ(costOfCall("aten::mul", "[4,1],[5]", R"("c10::BFloat16","float")"),
              FlopsAndBytes(20, 8 + 20 + 80));
    EXPECT_EQ(costOfCall("aten::add_", "[4,5],[]", R"("c10::BFloat16","double")"), FlopsAndBytes(20, 80));
    EXPECT_EQ(costOfCall("aten::neg", "[4,5]", kFloats, "", R"(,"Input Strides":[[0,1]])"),
              FlopsAndBytes(20, 20 + 80));
    EXPECT_EQ(costOfCall("aten::copy_", "[10],[10]", R"("c10::Half","float")"), FlopsAndBytes(0, 60));
    EXPECT_EQ(costOfCall("mine::fused", "[10]", kFloats), FlopsAndBytes());
}

TEST(OperatorCosts, AttentionHasOnlyBytesWhereItsMaskOrLengthsAreUnknown) {
    EXPECT_EQ(costOfCall("aten::_scaled_dot_product_flash_attention", "[2,4,100,8],[2,4,100,8],[2,4,100,8]",
                         kFloats),
              FlopsAndBytes(std::nullopt, 4 * 4 * 6400));
    const auto packed = [](int sequences, int longest) {
        return costOfCall(
            "flash_attn::_flash_attn_varlen_forward",
            fmt::format("[200,4,8],[200,4,8],[200,4,8],[{0}],[{0}],[],[],[],[],[]", sequences + 1),
            R"("float","float","float","int","int")",
            fmt::format(R"("","","","","","{0}","{0}","0.","0.35","True")", longest));
    };
    EXPECT_EQ(packed(2, 150), FlopsAndBytes(std::nullopt, 4 * 4 * 6400));
    EXPECT_EQ(packed(2, 100).first, 4.0 * 2 * 4 * 100 * 100 * 8 / 2);
    EXPECT_EQ(packed(1, 256).first, 4.0 * 4 * 200 * 200 * 8 / 2);
    EXPECT_EQ(costOfCall("_vllm_fa2_C::varlen_fwd", "[200,4,8],[9000,16,4,8],[9000,16,4,8]", kFloats),
              FlopsAndBytes());
}

TEST(OperatorCosts, ACausalMaskLiesWhereEachBackEndPutsIt) {
    constexpr double kPerPair = 4 * 8;
    EXPECT_EQ(costOfCall("aten::_flash_attention_forward", "[1,10,1,8],[1,100,1,8],[1,100,1,8],[],[]",
                         kFloats, R"("","","","0.","True")")
                  .first,
              950 * kPerPair);
    for (const auto& [type, pairs] : {std::pair(0, 1000), {1, 50}, {2, 950}})
        EXPECT_EQ(
            costOfCall("aten::_efficient_attention_forward", "[1,10,1,8],[1,100,1,8],[1,100,1,8],[],[],[]",
                       kFloats, fmt::format(R"("","","","0.","{}","True")", type))
                .first,
            pairs * kPerPair);
}

TEST(OperatorCosts, ScaledGroupedAndQuantisedMatmuls) {
    const char* const fp8 = R"("c10::Float8_e4m3fn","c10::Float8_e4m3fn","float","float")";
    EXPECT_EQ(
        costOfCall("aten::_scaled_mm", "[16,32],[32,64],[],[],[],[],[]", fp8, R"("","","","","","","6")"),
        FlopsAndBytes(2 * 16 * 32 * 64, 512 + 2048 + 8 + (4 * 1024)));
    EXPECT_EQ(costOfCall("aten::_scaled_mm", "[16,32],[32,64],[]",
                         R"("c10::Float4_e2m1fn_x2","c10::Float4_e2m1fn_x2")", R"("","","15")"),
              FlopsAndBytes(2 * 16 * 64 * 64, 512 + 2048 + (2 * 1024)));
    for (const char* sizes : {"[16,32],[4,32,64]", "[16,32],[32,64]", "[4,16,32],[32,64]"})
        EXPECT_EQ(costOfCall("aten::_grouped_mm", sizes, kFloats).first, 2 * 16 * 32 * 64) << sizes;
    EXPECT_EQ(costOfCall("aten::_grouped_mm", "[4,16,32],[4,32,64]", kFloats).first, 4 * 2 * 16 * 32 * 64);
    EXPECT_EQ(costOfCall("_C::cutlass_scaled_mm", "[16,64],[16,32],[32,64]",
                         R"("c10::BFloat16","c10::Float8_e4m3fn","c10::Float8_e4m3fn")"),
              FlopsAndBytes(2 * 16 * 32 * 64, 2048 + 512 + 2048));
    EXPECT_EQ(
        costOfCall("aten::_weight_int8pack_mm", "[16,32],[64,32],[64]", R"("float","signed char","float")"),
        FlopsAndBytes(2 * 16 * 32 * 64, 2048 + 2048 + 256 + 4096));
}

TEST(OperatorCosts, NormsListsAndLookups) {
    EXPECT_EQ(
        costOfCall("aten::native_layer_norm", "[10,8],[],[8],[8]", R"("float","ScalarList","float","float")")
            .second,
        4 * (160 + 16));
    EXPECT_EQ(costOfCall("aten::_softmax_backward_data", "[10,8],[10,8]", kFloats).second, 4 * 240);
    EXPECT_EQ(costOfCall("aten::_softmax", "[10,8],[],[]", R"("c10::Half")", R"("","-1","True")").second,
              (2 + 4) * 80);
    EXPECT_EQ(costOfCall("aten::cat", "[[4,2],[6,2]],[]", R"("TensorList")", "", "",
                         "CatArrayBatchedCopy<OpaqueType<2u>, unsigned int>"),
              FlopsAndBytes(0, 2 * 2 * 20));
    EXPECT_EQ(costOfCall("aten::cat", "[],[]", R"("TensorList")"), FlopsAndBytes());
    EXPECT_EQ(costOfCall("aten::_fused_adamw_", "[[9],[1]],[[9],[1]],[[9],[1]],[[9],[1]]", "", "", "",
                         "multi_tensor_apply_kernel<Metadata<4>, Adam<float, 4>>")
                  .second,
              4 * 7 * 10);
    EXPECT_EQ(
        costOfCall("aten::index_select", "[50000,8],[],[3]", R"("float","Scalar","long int")", R"("","0","")")
            .second,
        (2 * 4 * 24) + (8 * 3));
}

TEST(OperatorCosts, CompiledKernelsGoByTheirArgumentsOrByInductorsCounts) {
    EXPECT_EQ(costOfCall("triton_red_fused_mean_0", "[10,8],[10],[]", R"("float","float","Scalar")").second,
              4 * 90);
    EXPECT_EQ(costOfCall("triton_poi_fused_embedding_1", "[3],[50000,8],[3,8]", kFloats), FlopsAndBytes());
    EXPECT_EQ(costOfCall("triton_tem_fused_mm_2", "[2,3],[3,5],[2,5]", kFloats), FlopsAndBytes(60, 4 * 31));
    EXPECT_EQ(
        costOfCall("triton_tem_fused_mm_2", "", "", "", R"(,"kernel_flop":77,"kernel_num_gb":0.000002)"),
        FlopsAndBytes(77, 2000));
}

TEST(OperatorCosts, TransformerEnginesLayersCountEachOfTheirMatmuls) {
    const auto opsOf = [](bool gathers) {
        TraceJson json;
        json.host(
                "cpu_op", "_Linear", 0, 9,
                R"("Sequence number":1,"Input Dims":[[64,32],[8,2,32]],"Input type":["c10::BFloat16","c10::BFloat16"])")
            .launch(3, "cast_kernel", 10, 1)
            .launch(4, "nvjet_qqtst_128x128", 11, 5)
            .host("cpu_op", "_LinearBackward", 20, 9, R"("Sequence number":1)", 2)
            .launch(21, "nvjet_qrtst_a", 30, 5, 7, "", 2)
            .launch(22, "nvjet_qrtst_b", 35, 5, 7, "", 2);
        if (gathers)
            json.host("cpu_op", "record_param_comms", 1, 1,
                      R"("Collective name":"_allgather_base","Group size":4)");
        return json.load();
    };
    constexpr double kProduct = 2 * 16 * 32 * 64;
    const auto trace = opsOf(false);
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "_Linear", "flops"), kProduct);
    EXPECT_EQ(numberOf(analyze(*trace, "ops"), "_LinearBackward", "flops"), 2 * kProduct);
    EXPECT_EQ(textIn(cellOf(analyze(*trace, "roofline"), "_Linear", "precision")), "fp8");
    EXPECT_EQ(numberOf(analyze(*opsOf(true), "ops"), "_Linear", "flops"), 4 * kProduct);
}

TEST(OperatorCosts, NarrowWorkIsHeldAgainstItsOwnPeakAndABoundSaysSo) {
    const auto traceOf = [](const char* name, const char* right) {
        return TraceJson()
            .host(
                "cpu_op", name, 0, 5,
                fmt::format(
                    R"("Input Dims":[[8192,8192],{}],"Input type":["c10::Float8_e4m3fn","c10::Float8_e4m3fn"])",
                    right))
            .launch(1, "k", 10, 750)
            .load(R"("deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3"}],)");
    };
    const Table plain = analyze(*traceOf("aten::_scaled_mm", "[8192,8192]"), "efficiency");
    EXPECT_NEAR(numberIn(plain.figure("flops_utilisation_pct")).value(), 74.08,
                0.01);  // 1,466 of 1,978.9 TFLOP/s
    EXPECT_FALSE(hasNote(plain.notes, "cost_bounds"));
    const auto grouped = traceOf("aten::_scaled_grouped_mm", "[2,8192,8192]");
    EXPECT_TRUE(hasNote(analyze(*grouped, "efficiency").notes, "cost_bounds"));
    EXPECT_EQ(textIn(analyze(*grouped, "ops").cell(0, "cost_origin")), "at_most");
}

TEST(OperatorCosts, AnExtensionsScalesAreNoOperandsAndPackedWeightsAreNotGuessed) {
    EXPECT_EQ(costOfCall("_C::cutlass_scaled_mm", "[512,6144],[512,4096],[4096,6144],[512,1],[6144,1]",
                         R"("c10::BFloat16","c10::Float8_e4m3fn","c10::Float8_e4m3fn","float","float")")
                  .first,
              2.0 * 512 * 6144 * 4096);
    EXPECT_EQ(
        costOfCall(
            "_C::cutlass_scaled_fp4_mm", "[512,6144],[512,2048],[6144,2048],[512,256],[6144,256]",
            R"("c10::BFloat16","unsigned char","unsigned char","c10::Float8_e4m3fn","c10::Float8_e4m3fn")")
            .first,
        2.0 * 512 * 6144 * 4096);
    EXPECT_EQ(
        costOfCall("_C::awq_gemm", "[16,4096],[4096,1376],[32,11008]", R"("c10::Half","int","c10::Half")"),
        FlopsAndBytes());
}

TEST(OperatorCosts, ACompiledLookupIsToldByItsIndicesWhateverItsName) {
    EXPECT_EQ(costOfCall("triton_poi_fused_0", "[32],[9000,80],[32,80]", R"("int","float","float")"),
              FlopsAndBytes());
    EXPECT_EQ(costOfCall("triton_red_fused_0", "[32],[32,9000],[32,1]", R"("int","float","float")").second,
              4 * (32 + 288'000 + 32));
    EXPECT_EQ(costOfCall("triton_red_fused_nll_loss_forward_1", "[32],[32,9000],[32,1]",
                         R"("int","float","float")"),
              FlopsAndBytes());
}

TEST(OperatorCosts, ANormsOrderIsNoAxis) {
    EXPECT_EQ(costOfCall("aten::linalg_vector_norm", "[40,50],[],[],[],[]",
                         R"("float","Scalar","","Scalar","")", R"("","2.","","False","")")
                  .second,
              4 * 2000);
}

TEST(OperatorCosts, VllmsFlashAttentionHasAFlagBeforeItsMask) {
    EXPECT_EQ(costOfCall("_vllm_fa2_C::varlen_fwd", "[64,2,8],[64,2,8],[64,2,8],[2],[2],[],[],[],[],[],[]",
                         R"("c10::Half","c10::Half","c10::Half","int","int")",
                         R"("","","","","","64","64","0.","0.1","False","True")")
                  .first,
              2 * 2 * (64 * 64 / 2) * (8 + 8));
}

}  // namespace ridgeline::test
