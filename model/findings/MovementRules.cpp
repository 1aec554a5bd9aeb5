#include <fmt/ranges.h>

#include <algorithm>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/findings/Review.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/store/OpSignature.h"

// Bytes that move when they need not, and memory that runs short.
namespace ridgeline::findings {
namespace {

bool reachesHost(const Trace& trace, const Op& op) {
    constexpr std::int64_t kHostSpace = 5;
    if (op.kind != Kind::DataMovement) return false;
    if (op.operation == Operation::HostTransfer) return true;
    if (op.role == OpRole::EngineCopy) return false;
    const std::optional<hlo::Signature> signature = signatureOf(trace, op);
    const auto isOnHost = [](const hlo::Signature::Array& array) { return array.memorySpace == kHostSpace; };
    return signature && (std::ranges::any_of(signature->results, isOnHost) ||
                         std::ranges::any_of(signature->operands, isOnHost));
}

Message fewerCopies(const JobFacts& job) {
    const bool isEagerTorch = job.isPyTorch && !job.onNpu;
    return advise(
        {{job.isXla, lit("See in HLO graph which ops they lie between. The usual causes are transposes, "
                         "reshapes of the last two axes, changes of sharding, and weights stored in another "
                         "type than they are used in.")},
         {job.isXla && job.onGpu && job.hasConvolutions, lit("Give the convolutions their channels last.")},
         {isEagerTorch, lit("Remove .contiguous(), .to() and cat where you can.")},
         {isEagerTorch && job.changesConvolutionLayouts,
          lit("Use channels_last, which the convolutions convert to and from.")},
         {isEagerTorch && !job.usesTorchCompile, lit("torch.compile fuses many of them away.")},
         {job.onNpu,
          lit("TransData converts to and from the cube units' own layouts. Keep ops of one layout together, "
              "or set torch.npu.config.allow_internal_format = False, and keep tensors in one type.")},
         {!job.isXla && !job.isPyTorch && !job.onNpu,
          lit("Keep tensors in one layout and one type along the model, or compile it so that these fuse "
              "into their neighbours.")}});
}

std::string bytesText(double bytes) {
    return formatQuantity(bytes, Unit::Bytes);
}

}  // namespace

void findHostTransfers(Review& review) {
    if (!review.matters(Part::DataMovement)) return;
    const Claims claims = review.claim([&](const Op& op, const OpShare& share) {
        return reachesHost(review.query.trace, op) ? share.own : 0;
    });
    if (!review.matters(claims)) return;
    review.report(
        {lit("The device waits for host transfers"),
         Note("host_transfers",
              msg("The device waits for copies to and from host memory for {0}, with no compute beside them.",
                  review.timeText(claims))),
         advise({{review.job.onTpu,
                  lit("The host's link is far slower than HBM. Offload less (recompute or shard instead), or "
                      "start each transfer a layer ahead so that compute hides it.")},
                 {review.job.isPyTorch,
                  lit("Keep the tensors on the device, or copy them ahead of their use from pinned memory, "
                      "with non_blocking=True on a stream of their own.")},
                 {!review.job.onTpu && !review.job.isPyTorch,
                  lit("Keep the data on the device, or copy it ahead of its use from pinned memory, while "
                      "other work runs.")}}),
         "noncompute"},
        claims, [&](const Op& op, const OpShare&) { return changesMadeBy(review.query.trace, op); });
}

void findCopies(Review& review) {
    const auto claimOf = [&](bool isWait) {
        return review.claim([&](const Op& op, const OpShare& share) {
            const bool isOtherKind = op.role == OpRole::EngineCopy && op.operation != Operation::Copy;
            const bool isCopy = op.kind == Kind::DataMovement && !isOtherKind;
            return isCopy && (op.role == OpRole::AsyncHandoff) == isWait ? share.own : 0;
        });
    };
    const auto detail = [&](const Op& op, const OpShare&) { return changesMadeBy(review.query.trace, op); };
    if (const Claims claims = claimOf(false); review.matters(claims, kNotableMovement)) {
        const bool isShared = std::ranges::any_of(claims, [&](const auto& claim) {
            return claim.second < 0.99 * review.account.ops[claim.first].own;
        });
        review.report(
            {lit("Layout copies and casts"),
             Note("copies", isShared ? msg("Ops that only copy, transpose, pad or cast take {0}, beyond what "
                                           "other findings count.",
                                           review.timeText(claims))
                                     : msg("Ops that only copy, transpose, pad or cast take {0}.",
                                           review.timeText(claims))),
             fewerCopies(review.job), "noncompute"},
            claims, detail);
    }
    if (const Claims claims = claimOf(true); review.matters(claims, kNotableMovement)) {
        review.report(
            {lit("The device waits for its own copies"),
             Note("copy_waits", msg("The device waits for asynchronous copies between its memories for {0}.",
                                    review.timeText(claims))),
             lit("The compiler prefetches these operands, but there is too little compute before them to "
                 "hide it. Use narrower types or a larger batch, so that each byte serves more work."),
             "noncompute"},
            claims, detail);
    }
}

void findTightMemory(Review& review) {
    if (!review.query.selection.ops.empty()) return;
    std::optional<Finding> full;
    std::optional<Finding> fragmented;
    for (const HeapPeak& peak : heapPeaksOf(review.query)) {
        if (peak.allocator->isOnHost || !(peak.capacity > 0)) continue;
        const AllocatorEvent& state = peak.state;
        const Message use =
            msg("{0} of {1} in use at {2}", bytesText(state.inUse()), bytesText(*peak.capacity),
                formatTime(peak.allocator->changes[peak.change].time));
        const Clue evidence{peak.allocator->name,
                            state.stack > 0 ? msg("{0}, of which {1} is set aside for programs' temporaries",
                                                  use, bytesText(state.stack))
                                            : use};
        // Scattered free space matters only once what is left in one piece is little.
        const double scattered = state.pool
                                     ? *state.pool - state.allocated
                                     : state.fragmentation.value_or(0) * (*peak.capacity - state.inUse());
        if (state.inUse() > 0.9 * *peak.capacity && !full) {
            full = Finding{
                lit("Memory is nearly full"),
                Note("memory_full", msg("At its peak {0} has {1} of its capacity in use.",
                                        peak.allocator->name, formatShare(state.inUse(), *peak.capacity))),
                advise({{true, lit("A larger batch or model will not fit. To make room, free or donate "
                                   "inputs, or shard further.")},
                        {review.job.trains,
                         lit("Or recompute activations, or keep the optimizer's moments in bf16.")}}),
                "heap"};
            full->evidence = {evidence};
            if (const std::optional<double> needed =
                    state.stack > state.inUse() / 2 ? plannedPeakOf(review.query) : std::nullopt;
                needed && state.stack > 2 * *needed) {
                full->evidence.push_back(
                    {lit("The largest program that ran"), msg("needs only {0}", bytesText(*needed))});
                full->advice =
                    lit("Most of that is set aside beyond what these steps need, probably for a larger "
                        "program that is still loaded. Look for one, such as an initialisation or "
                        "evaluation, before making room in the step itself.");
            }
        } else if (scattered > 0.1 * *peak.capacity && state.inUse() + scattered > 0.8 * *peak.capacity &&
                   state.inUse() > 0.4 * *peak.capacity && !fragmented) {
            fragmented = Finding{
                lit("Memory is fragmented"),
                Note("memory_fragmented", msg("At the peak of {0}, {1} is free but scattered or cached, so a "
                                              "large block may not fit.",
                                              peak.allocator->name, bytesText(scattered))),
                advise({{review.job.isPyTorch && review.job.onGpu,
                         lit("Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, and keep shapes the same "
                             "from step to step.")},
                        {!review.job.isPyTorch || !review.job.onGpu,
                         lit("Allocate long-lived buffers first, donate buffers that a step replaces, and "
                             "keep shapes the same from step to step.")}}),
                "heap"};
            fragmented->evidence = {evidence};
        }
    }
    if (full) review.report(std::move(*full));
    if (fragmented) review.report(std::move(*fragmented));
}

}  // namespace ridgeline::findings
