#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/findings/Review.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Kernels.h"
#include "model/metrics/Matmuls.h"
#include "model/ml/ScopePath.h"

namespace ridgeline::findings {
namespace {

struct LayerWork {
    double time = 0;
    double flops = 0;
    double bytes = 0;
    double executions = 0;

    void add(const LayerWork& other) {
        *this = {time + other.time, flops + other.flops, bytes + other.bytes, executions + other.executions};
    }
};
using Siblings = std::map<std::string_view, LayerWork>;

/// By their path up to the number that tells them apart.
std::map<std::string_view, Siblings> siblingLayers(const Review& review) {
    const auto sumSome = [&](std::size_t first, std::size_t last) {
        absl::flat_hash_map<std::string_view, LayerWork> some;
        for (const OpShare& share : std::span(review.account.ops).subspan(first, last - first)) {
            const Op& op = review.query.trace.ops[share.total.op];
            if (op.kind != Kind::Compute) continue;
            some[op.scope].add({share.own, share.total.flops.value_or(0), share.total.bytes.value_or(0),
                                static_cast<double>(share.total.count)});
        }
        return some;
    };
    absl::flat_hash_map<std::string_view, LayerWork> own;
    for (const auto& some : resultsOfChunks(review.account.ops.size(), 1 << 15, sumSome)) {
        for (const auto& [scope, work] : some) own[scope].add(work);
    }
    std::map<std::string_view, Siblings> families;
    // In a fixed order, so that the sums round alike.
    for (const auto& [scope, work] : std::map(own.begin(), own.end())) {
        for (const std::string_view part : splitScope(scope)) {
            const std::string_view path = scopeUpTo(scope, part);
            if (withoutTrailingDigits(path) != path) families[withoutTrailingDigits(path)][path].add(work);
        }
    }
    return families;
}

/// The layer that takes longest, and the usual time of its siblings, if they agree and it does no more than
/// they do.
std::optional<std::pair<std::string_view, double>> outlierAmong(const Siblings& layers) {
    if (layers.size() < 3) return std::nullopt;
    std::vector<std::pair<std::string_view, LayerWork>> ranked(layers.begin(), layers.end());
    std::ranges::sort(ranked, {}, [](const auto& entry) { return entry.second.time; });
    const auto [name, slowest] = ranked.back();
    ranked.pop_back();
    const LayerWork usual = ranked[ranked.size() / 2].second;
    const auto alike = std::ranges::count_if(ranked, [&](const auto& entry) {
        return std::abs(entry.second.time - usual.time) <= 0.15 * usual.time;
    });
    // Without FLOPs, only many equal siblings suggest that it has the same work.
    const bool hasSameWork = slowest.flops <= 1.1 * usual.flops && slowest.bytes <= 1.1 * usual.bytes &&
                             slowest.executions <= 1.1 * usual.executions &&
                             (usual.flops > 0 || ranked.size() >= 5);
    if (3 * alike < 2 * std::ssize(ranked) || alike < 2 || !hasSameWork || slowest.time < 1.25 * usual.time)
        return std::nullopt;
    return std::pair(name, usual.time);
}

Message roofText(const Op& /*op*/, const OpShare& share) {
    return msg("{0} of the {1} roof", formatShare(share.ideal.value_or(0), share.own),
               share.fit.isComputeBound ? "compute" : "memory");
}

/// Whether it runs under that share of its roof, in executions too long for their start to explain it.
bool isUnderRoof(const OpShare& share, double fraction) {
    return share.ideal && *share.ideal < fraction * share.own &&
           meanExecutionLasts(share.total, 20 * kMicrosecond);
}

/// What a matmul would take at the device's headline rate, if its type is off the matrix units.
std::optional<double> timeInNarrowerType(const Review& review, const Op& op, const OpShare& share) {
    const Peaks& peaks = review.query.peaksOf(share.device);
    // One that beats its roof has been given the wrong type.
    if (!share.ideal || *share.ideal > 1.05 * share.own ||
        !isWordIn(review.query.costOf(op).precision, "fp32 fp64") ||
        3 * *share.fit.peakFlops > *peaks.flopsPerSecond || !share.fit.isComputeBound ||
        !isMatmul(review.query.trace, op))
        return std::nullopt;
    const double seconds = std::max(*share.total.flops / *peaks.flopsPerSecond,
                                    *share.total.bytes / peaks.bytesPerSecond[MemoryPath::Hbm]);
    return *share.fit.idealSeconds > 0 ? std::optional(*share.ideal * seconds / *share.fit.idealSeconds)
                                       : std::nullopt;
}

/// Those that launch a library's matmul or convolution kernel for the ordinary cores, and none for the tensor
/// cores.
std::set<OpId> opsOffTensorCores(const Trace& trace) {
    std::set<OpId> off;
    std::set<OpId> on;
    for (const EventType& type : trace.types) {
        if (!type.op || !type.kernel) continue;
        const Kernel& kernel = trace.kernels[*type.kernel];
        if (kernel.usesTensorCores == true) on.insert(*type.op);
        if (kernel.usesTensorCores == false && containsAny(kernel.name, {"gemm", "cudnn"}))
            off.insert(*type.op);
    }
    std::erase_if(off, [&](OpId op) { return on.contains(op); });
    return off;
}

/// For such an op without a roof. Tensor cores are eight times as fast or more on most GPUs that have them.
double guessInNarrowerType(const Peaks& peaks, const OpShare& share) {
    return share.own * (peaks.known() && peaks.flopsFor("fp32")
                            ? *peaks.flopsFor("fp32") / *peaks.flopsPerSecond
                            : 1.0 / 8);
}

}  // namespace

void findRemat(Review& review) {
    const Claims claims = review.claim([](const Op& op, const OpShare& share) {
        return op.kind == Kind::Compute && op.phase == Phase::Remat ? share.own : 0;
    });
    if (!review.matters(claims, 0.05)) return;
    review.report(
        {lit("Recomputation"),
         Note("remat",
              msg("Computing activations again for the backward pass takes {0}.", review.timeText(claims))),
         advise(
             {{review.job.isJax, lit("If memory allows, keep the costliest results, with a checkpoint policy "
                                     "such as dots_with_no_batch_dims_saveable, or recompute fewer layers.")},
              {!review.job.isJax,
               lit("If memory allows, checkpoint fewer layers, or only their norms and activations.")}}),
         "scopes"},
        claims);
}

void findSlowLayer(Review& review) {
    for (const auto& [family, layers] : siblingLayers(review)) {
        const auto outlier = outlierAmong(layers);
        if (!outlier) continue;
        const std::string_view name = outlier->first;
        const double usual = outlier->second;
        const double time = layers.at(name).time;
        if (!review.matters(time - usual)) continue;
        const Claims claims = review.claim([&](const Op& op, const OpShare& share) {
            return op.kind == Kind::Compute && isUnderScope(op.scope, name)
                       ? share.own * (time - usual) / time
                       : 0;
        });
        if (!review.matters(claims)) continue;
        Finding finding{
            lit("One layer is slower than its siblings"),
            Note("slow_layer", msg("{0} computes for {1}, and its {2} siblings for about {3} each, with no "
                                   "sign that it has more work.",
                                   name, review.meanText(time), layers.size() - 1, review.meanText(usual))),
            lit("Compare its ops with a sibling's in Layers. Look for another layout, sharding or fusion, "
                "for communication beside it, or for work that follows the data, such as routing."),
            "scopes"};
        finding.evidence.push_back({name,
                                    msg("{0} times the usual", fmt::format("{:.2f}", time / usual)),
                                    {Subject::Type::Scope, 0, std::string(name)}});
        review.report(std::move(finding), claims);
    }
}

void findSlowMatmuls(Review& review) {
    const Trace& trace = review.query.trace;
    const JobFacts& job = review.job;
    const std::set<OpId> off = opsOffTensorCores(trace);
    const auto inNarrowerType = [&](const Op& op, const OpShare& share) {
        return !share.ideal && off.contains(share.total.op)
                   ? guessInNarrowerType(review.query.peaksOf(share.device), share)
                   : timeInNarrowerType(review, op, share);
    };
    if (const Claims claims = review.claimDownTo(inNarrowerType); review.matters(claims)) {
        review.report(
            {lit("Matmuls run in a slow type"),
             Note("matmul_dtype", msg("Matmuls and convolutions run in fp32 or fp64, off the fast matrix "
                                      "units. Where the hardware has those, half precision could save {0}.",
                                      review.timeText(claims))),
             advise({{job.isXla, lit("Compute them in bf16, or drop precision=HIGHEST so that tf32 is used, "
                                     "if the model's accuracy permits.")},
                     {job.isPyTorch && !job.onNpu,
                      lit("Use torch.autocast, or torch.set_float32_matmul_precision(\"high\") where the GPU "
                          "has tf32, if the model's accuracy permits.")},
                     {job.isPyTorch && job.onNpu,
                      lit("Use torch.autocast, or allow HF32 (torch.npu.matmul.allow_hf32), if the model's "
                          "accuracy permits.")},
                     {!job.isXla && !job.isPyTorch,
                      lit("Compute them in bf16 or fp16, or allow tf32, if the model's accuracy permits.")}}),
             "roofline"},
            claims, [&](const Op& op, const OpShare&) { return Message(review.query.costOf(op).precision); });
    }
    const auto idealIfSlow = [&](const Op& op, const OpShare& share) {
        return isUnderRoof(share, 0.4) && isMatmul(trace, op) ? share.ideal : std::nullopt;
    };
    if (!review.matters(review.claimDownTo(idealIfSlow))) return;
    const auto paddingOf = [&](const Op& op, const OpShare& share) {
        return badPaddingOf(trace, op, trace.devices[share.device]);
    };
    const auto idealIfPadded = [&](const Op& op, const OpShare& share) {
        return idealIfSlow(op, share) && !paddingOf(op, share).empty() ? share.ideal : std::nullopt;
    };
    if (const Claims claims = review.claimDownTo(idealIfPadded); review.matters(claims)) {
        review.report(
            {lit("Matmul shapes fit the hardware badly"),
             Note("matmul_padding", msg("Matmuls and convolutions whose sizes do not fill the matrix units' "
                                        "tiles run under 40% of the roof. At the roof they would save {0}.",
                                        review.timeText(claims))),
             advise({{!job.onTpu && !job.onNpu, lit("Pad the odd sizes (widths, channels, vocabulary or "
                                                    "sequence length) to multiples of 8, or better of 64.")},
                     {job.onTpu, lit("Make widths and channels multiples of the matrix unit's side: 128, or "
                                     "256 from v6e on.")},
                     {job.onTpu && job.hasConvolutions,
                      lit("For few input channels, fold pixels into channels (space to depth).")},
                     {job.onNpu, lit("Pad the widths and channels to multiples of 16.")}}),
             "roofline"},
            claims, [&](const Op& op, const OpShare& share) {
                return compose("{0}, {1}", roofText(op, share), paddingOf(op, share));
            });
    }
    if (const Claims claims = review.claimDownTo(idealIfSlow); review.matters(claims, 0.05)) {
        review.report(
            {lit("Matmuls run far under the roof"),
             Note("slow_matmuls",
                  msg("Matmuls and convolutions run under 40% of the roof. At the roof they would save {0}.",
                      review.timeText(claims))),
             advise(
                 {{job.onTpu, lit("Look in HLO graph for costly work that is fused around them.")},
                  {job.isPyTorch && job.onGpu && review.claimsAny(claims, Operation::Convolution),
                   lit("Let the library tune the convolutions (torch.backends.cudnn.benchmark).")},
                  {job.isPyTorch && job.changesConvolutionLayouts &&
                       review.claimsAny(claims, Operation::Convolution),
                   lit("Use channels_last, which the convolutions convert to and from.")},
                  {job.isPyTorch && job.onGpu && review.claimsAny(claims, Operation::Matmul),
                   lit("Let the matmuls be tuned (torch.compile's max-autotune, or TunableOp).")},
                  {review.claimsAny(claims, Operation::Attention),
                   lit("Try a newer attention kernel, made for this hardware.")},
                  {!job.serves,
                   lit("Give each one more work with a larger batch, or merge those that share an input.")},
                  {job.serves, lit("More requests in a batch give each op more work.")}}),
             "roofline"},
            claims, roofText);
    }
}

void findSlowOps(Review& review) {
    const Claims claims = review.claimDownTo([&](const Op& op, const OpShare& share) {
        return isUnderRoof(share, 0.25) && !isMatmul(review.query.trace, op) ? share.ideal : std::nullopt;
    });
    if (!review.matters(claims, 0.05)) return;
    review.report(
        {lit("Other ops run far under the roof"),
         Note("slow_ops",
              msg("Ops other than matmuls run under a quarter of the roof. At the roof they would save {0}.",
                  review.timeText(claims))),
         advise(
             {{true,
               lit("The roof leaves out work on the vector units, so some of this is out of reach. Look for "
                   "a kernel that is tuned for this hardware, or for a layout that reads memory in order.")},
              {review.claimsAny(claims, Operation::Attention),
               lit("Try a newer attention kernel, made for this hardware.")}}),
         "roofline"},
        claims, roofText);
}

void findWideTypes(Review& review) {
    const Claims claims = review.claim([](const Op& op, const OpShare& share) {
        const bool isWide = op.shape.starts_with("f32[") || op.shape.starts_with("(f32[");
        return isWide && share.ideal && !share.fit.isComputeBound && *share.ideal > share.own / 2
                   ? share.own / 2
                   : 0;
    });
    // An optimizer's state rightly stays in fp32, so only a step that is mostly such ops counts.
    if (review.job.onCpu || !review.matters(claims, 0.25)) return;
    review.report({lit("Memory-bound on 32-bit data"),
                   Note("wide_types", msg("Most of the step is ops on f32 arrays that memory bandwidth "
                                          "limits. With half the bytes they could save {0}.",
                                          review.timeText(claims))),
                   advise({{true, lit("Keep the activations in bf16, if the model's accuracy permits.")},
                           {review.job.trains,
                            lit("Only the weights' master copy and the optimizer's state need f32.")}}),
                   "roofline"},
                  claims, roofText);
}

void findKernelSymptoms(Review& review) {
    const Trace& trace = review.query.trace;
    if (std::ranges::all_of(trace.kernels, [](const Kernel& kernel) { return kernel.diagnoses.empty(); }))
        return;
    std::map<OpId, Message> symptoms;
    for (const Device& device : trace.devices) {
        for (const UntimedExecutions& executions : device.untimed) {
            if (executions.kernel && std::ranges::count(trace.kernels[*executions.kernel].diagnoses,
                                                        Diagnosis::Verdict::Found, &Diagnosis::verdict) > 0)
                symptoms[executions.op] = symptomsOf(trace.kernels[*executions.kernel]);
        }
    }
    Finding finding{lit("Hardware counters show symptoms"),
                    {},
                    lit("Open each kernel in the Bottleneck view for the metrics behind its symptoms, and "
                        "for a direction."),
                    "bottleneck"};
    double time = 0;
    for (const OpShare& share : review.account.ops) {
        if (!symptoms.contains(share.total.op)) continue;
        time += share.own;
        if (finding.evidence.size() < 5)
            finding.evidence.push_back(
                {opTitle(trace, trace.ops[share.total.op]),
                 compose("{0}, {1}", review.meanText(share.own), symptoms[share.total.op]),
                 subjectOf(share.total.op)});
    }
    if (!review.matters(time)) return;
    finding.message =
        Note("kernel_symptoms",
             msg("The counters of kernels that take {0} point at a bottleneck. In the longest: {1}.",
                 review.timeText(time), symptoms[static_cast<OpId>(finding.evidence.front().subject.id)]));
    const std::size_t listed = finding.evidence.size();
    review.report(std::move(finding), review.claimDownTo([&](const Op&, const OpShare& share) {
        return symptoms.contains(share.total.op) ? share.ideal : std::nullopt;
    }));
    review.findings.back().evidence.resize(listed);
}

}  // namespace ridgeline::findings
