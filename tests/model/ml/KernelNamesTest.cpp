#include <gmock/gmock.h>

#include "model/base/KernelName.h"
#include "model/ml/KernelNames.h"
#include "model/ml/SourceFrames.h"

namespace ridgeline::test {
namespace {

void expectOperations(std::initializer_list<std::pair<const char*, const char*>> kernels) {
    for (const auto& [name, operation] : kernels)
        EXPECT_EQ(classifyKernel(name).semantics.operationName(), operation) << name;
}

}  // namespace

TEST(KernelNames, ACollectiveIsKnownByItsLibraryOrItsWordsInAnySpelling) {
    expectOperations(
        {{"void deep_ep::elastic::dispatch_impl<8>(int4*)", "all-to-all"},
         {"void dpsk::ep::internode::cached_notify<false>(int)", "all-to-all"},
         {"EpCombineIntraNodeKernel_bf16", "all-to-all"},
         {"void tensorrt_llm::moeA2ADispatchKernel<8>(int)", "all-to-all"},
         {"ulysses_a2a_kernel", "all-to-all"},
         {"void hybrid_ep::dispatch_kernel<8>(int)", "all-to-all"},
         {"MoeDistributeCombineV2", "all-to-all"},
         {"void (anonymous namespace)::multimem_all_reduce_kernel<c10::BFloat16, 16>(int)", "all-reduce"},
         {"void flashinfer::twoshotAllreduceKernel<half, RmsNorm>(int)", "all-reduce"},
         {"_ZN5aiter26cross_device_reduce_1stageIDF16bLi8EEEvPv", "all-reduce"},
         {"void next_year::FusedAllGatherV9<1>(int)", "all-gather"},
         {"oneccl_reduce_scatter_ll", "reduce-scatter"},
         {"nvshmemi_proxy_rma_entrypoint", "collective"}});
}

TEST(KernelNames, ACollectivesWordsElsewhereProveNothing) {
    for (const char* name :
         {"triton_poi_fused_all_reduce_add_3", "void flash::softmax_kernel<Allreduce<4>>(int)",
          "pack(AllReduceParams)", "moe_dispatch_kernel", "_combined_routing_compute",
          "void deep_ep::get_dispatch_layout<256>(int)", "kernel_0a2a1", "MatmulAllReduce",
          "all_gather_matmul_kernel", "scatter_reduce_kernel", "small_gather_kernel", "small_reduce_kernel"})
        EXPECT_NE(classifyKernel(name).semantics.kind, Kind::Communication) << name;
}

TEST(KernelNames, TellTheOperationOnEachLibrary) {
    expectOperations(
        {{"nvjet_tst_64x64_64x16_2x1_v_bz_TNT", "matmul"},
         {"Cijk_Alik_Bljk_BBS_BH_MT32x32x256", "matmul"},
         {"_matmul_ogs_NNT_bf16xbf16xmxfp4_16x128x256x1_swiglu", "matmul"},
         {"void cutlass::device_kernel<my::GemmKernel>(Params)", "matmul"},
         {"void splitKreduce_kernel<cutlass::gemm::Shape>(int)", "reduction"},
         {"sm90_xmma_fprop_implicit_gemm_bf16", "convolution"},
         {"igemm_wrw_gtcx2_nhwc_bf16", "convolution"},
         {"void cutlass::device_kernel<flash::FlashAttnBwd<cutlass::gemm::X>>(Params)", "attention"},
         {"_ZN7ck_tile6kentryILi1ENS_12Rmsnorm2dFwdIDF16bEEEvv", "norm"},
         {"std::enable_if<(((8)>(0)))&&vllm::is<T>::exists, void>::type "
          "vllm::fused_add_rms_norm_kernel<T>(int)",
          "norm"},
         {"gemma_rmsnorm_kernel", "norm"},
         {"void at::native::elementwise_kernel<128, at::native::direct_copy_kernel_cuda(int)>(int)", "copy"},
         {"triton_poi_fused__scaled_dot_product_flash_attention_addmm_2", "elementwise"},
         {"triton_red_fused__softmax_1", "softmax"},
         {"triton_tem_fused_mm_0", "matmul"},
         {"void fbgemm_gpu::permute_2D<long>(int)", ""},
         {"convert_element_type", ""}});
}

TEST(KernelNames, AreShortenedToWhatTellsThemApart) {
    EXPECT_EQ(shortKernelName("_ZN5aiter14rmsnorm_kernelIDF16bLi256EEEvPT_"), "rmsnorm_kernel<…>");
    EXPECT_EQ(shortKernelName("_ZN7ck_tile6kentryILi1ENS_12Rmsnorm2dFwdIDF16bEEEvv"),
              "kentry<…Rmsnorm2dFwd…>");
    EXPECT_EQ(shortKernelName("void cutlass::device_kernel<flash::FlashAttnBwd<2>>(Params)"),
              "device_kernel<…FlashAttnBwd…>");
    EXPECT_EQ(shortKernelName("_Z99short"), "short");
    EXPECT_EQ(shortKernelName("_Zebra"), "_Zebra");
}

TEST(SourceFrames, TheUsersLineIsTheFirstOutsideAFramework) {
    const auto lineOf = [](std::vector<std::string_view> stack) { return usersFrames(stack).front(); };
    EXPECT_EQ(lineOf({"/env/site-packages/torch/nn/modules/module.py:1775", "/src/qwen3.py:152"}),
              "/src/qwen3.py:152");
    EXPECT_EQ(lineOf({"/env/site-packages/flax/linen/linear.py:9", "/home/jax/train.py:3"}),
              "/home/jax/train.py:3");
    EXPECT_EQ(lineOf({"/tmp/torchinductor_me/ab/cabc.py:232 in call", "torch/_dynamo/eval_frame.py:5",
                      "model.py:7"}),
              "model.py:7");
    EXPECT_EQ(lineOf({"torch/optim/adam.py:1", "torch/optim/optimizer.py:2"}), "torch/optim/adam.py:1");
}

TEST(KernelNames, AGraphsCopyKernelsMoveData) {
    for (const char* name : {"memcpy128", "memcpy32_post"})
        EXPECT_EQ(classifyKernel(name).semantics.kind, Kind::DataMovement) << name;
}

}  // namespace ridgeline::test
