#include <absl/container/flat_hash_map.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/findings/Patterns.h"
#include "model/findings/Review.h"
#include "model/hlo/Shapes.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/store/OpSignature.h"

// Bytes that move when they need not, and memory that runs short.
namespace ridgeline::findings {
namespace {

constexpr double kNotableMovement = 0.05;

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

bool isFusible(const Query& query, const Op& op) {
    constexpr double kLowIntensity = 4;
    const Cost cost = query.costOf(op);
    using enum Operation;
    constexpr std::array kUnfusible{Matmul, Convolution, Attention, Scatter, Sort, Custom};
    return belongsOnRoofline(op) && std::ranges::count(kUnfusible, op.operation) == 0 && cost.flops &&
           cost.bytes > 0 && *cost.flops <= kLowIntensity * *cost.bytes;
}

std::optional<double> elementsOfFirst(std::string_view shapes) {
    const std::optional<std::string_view> sizes = between(shapes, "[", "]");
    if (!sizes || sizes->empty()) return std::nullopt;
    double elements = 1;
    for (const std::string_view size : split(*sizes, ','))
        elements *= static_cast<double>(parseInteger(size).value_or(0));
    return elements;
}

/// Of the first array in an op's shape, which is a compiled op's result and an eager op's input.
double bytesOfFirst(std::string_view shapes) {
    const std::string_view type = afterLast(shapes.substr(0, shapes.find('[')), '(');
    return elementsOfFirst(shapes).value_or(0) * hlo::elementBytes(type);
}

/// By the program; or, where there is none, by inputs of one size.
bool readsResultOf(const Trace& trace, const Op& op, const Op& before) {
    if (!op.hloText.empty())
        return containsAny(op.hloText, {fmt::format("%{},", before.name), fmt::format("%{})", before.name)});
    if (!op.program)
        return &op != &before && elementsOfFirst(op.shape) &&
               elementsOfFirst(op.shape) == elementsOfFirst(before.shape);
    const hlo::Instruction* instruction = instructionOf(trace, op);
    return instruction != nullptr && op.program == before.program &&
           std::ranges::count(instruction->operands, before.name, &hlo::Instruction::name) > 0;
}

/// Fusion saves writing and reading what one op hands to the next, and leaves at least the longest op's time.
class ChainFinder {
public:
    explicit ChainFinder(const Query& query) : saving(query.trace.ops.size()), query_(query) {
        for (const Op& op : query.trace.ops) {
            isFusible_.add(isFusible(query, op));
            bytes_.add(query.costOf(op).bytes.value_or(0));
        }
    }

    void scan(std::span<const DeviceWindow> windows) {
        for (const DeviceWindow& window : windows) {
            for (const LaneId lane : query_.trace.devices[window.device].opLanes) {
                for (const TimeRange range : window.ranges) scan(query_.trace.lanes[lane].events, range);
            }
        }
    }

    void scan(const Events& events, TimeRange range) {
        for (auto [index, last] = events.candidates(range); index < last; ++index) {
            query_.task.poll(index);
            const EventType& type = query_.trace.types[events.type(index)];
            if (!type.op || !range.contains(events.start(index))) continue;
            if (type.continuesExecution && !chain_.empty() && chain_.back().first == *type.op) {
                chain_.back().second += events.duration(index);
                continue;
            }
            if (!chain_.empty() && (!isFusible_[*type.op] || handedBytes(chain_.back().first, *type.op) == 0))
                endChain();
            if (isFusible_[*type.op]) chain_.emplace_back(*type.op, events.duration(index));
        }
        endChain();
    }

    IdVector<OpId, double> saving;
    std::vector<std::pair<OpId, Picoseconds>> best;

private:
    /// 0 unless the op reads the result of the one before.
    double handedBytes(OpId before, OpId id) {
        const auto [entry, isNew] = links_.try_emplace(std::pair(before, id));
        const Op& op = query_.trace.ops[id];
        if (isNew && readsResultOf(query_.trace, op, query_.trace.ops[before]))
            entry->second =
                bytesOfFirst(op.program || !op.hloText.empty() ? query_.trace.ops[before].shape : op.shape);
        return entry->second;
    }

    void endChain() {
        constexpr std::size_t kShortest = 3;
        if (chain_.size() >= kShortest) addChain();
        chain_.clear();
    }

    void addChain() {
        saved_.resize(chain_.size());
        double all = 0;
        double time = 0;
        for (std::size_t link = 0; link < chain_.size(); ++link) {
            const double handed =
                (link > 0 ? handedBytes(chain_[link - 1].first, chain_[link].first) : 0) +
                (link + 1 < chain_.size() ? handedBytes(chain_[link].first, chain_[link + 1].first) : 0);
            time += static_cast<double>(chain_[link].second);
            all += saved_[link] =
                static_cast<double>(chain_[link].second) * std::min(1.0, handed / bytes_[chain_[link].first]);
        }
        const double most = std::min(
            all, time - static_cast<double>(
                            std::ranges::max(chain_, {}, &std::pair<OpId, Picoseconds>::second).second));
        for (std::size_t link = 0; link < chain_.size() && all > 0; ++link)
            saving[chain_[link].first] += saved_[link] * most / all;
        if (most > std::exchange(mostSaved_, std::max(mostSaved_, most))) best = chain_;
    }

    const Query& query_;
    IdVector<OpId, bool> isFusible_;
    IdVector<OpId, double> bytes_;
    absl::flat_hash_map<std::pair<OpId, OpId>, double> links_;
    std::vector<std::pair<OpId, Picoseconds>> chain_;
    std::vector<double> saved_;  ///< of each link
    double mostSaved_ = 0;
};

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

Message fuseChains(const JobFacts& job) {
    const bool isEagerTorch = job.isPyTorch && !job.onNpu && !job.usesTorchCompile;
    return advise(
        {{job.isXla, lit("The compiler kept them apart, often at a reduction or a value with several users. "
                         "Restructure the computation, or write one kernel for the chain.")},
         {isEagerTorch, lit("Use torch.compile on these modules, or a library's fused kernels for them.")},
         {job.isPyTorch && job.usesTorchCompile,
          lit("Look for graph breaks around them (TORCH_LOGS=graph_breaks), or write one kernel for the "
              "chain.")},
         {job.onNpu,
          lit("Use torch_npu's fused ops (npu_rms_norm, npu_rotary_mul, npu_swiglu) or graph mode.")},
         {!job.isXla && !job.isPyTorch && !job.onNpu,
          lit("Compile these ops together, or write one kernel for the chain.")}});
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

IdVector<OpId, double> timeInFusibleChains(const Query& query, std::span<const DeviceWindow> windows) {
    ChainFinder finder(query);
    finder.scan(windows);
    return finder.saving;
}

namespace {

struct ChainsOfReview : ChainFinder {
    explicit ChainsOfReview(const Review& review) : ChainFinder(review.query) {
        scan(review.account.windows);
        if (auto summed = review.summarized(Pattern::FusibleChain)) saving = std::move(*summed);
    }
};

}  // namespace

void prepareChains(const Review& review) {
    review.sweeps.get<ChainsOfReview>(review);
}

void findFusibleChains(Review& review) {
    const Trace& trace = review.query.trace;
    const ChainFinder& finder = review.sweeps.get<ChainsOfReview>(review);
    // An op that overlaps others owns only a part of its time.
    const Claims claims = review.claim([&](const Op&, const OpShare& share) {
        return finder.saving[share.total.op] * share.own /
               std::max(1.0, static_cast<double>(share.total.self));
    });
    if (!review.matters(claims, kNotableMovement)) return;
    std::vector<std::string> names;
    for (const auto& [op, time] : finder.best | std::views::take(6))
        names.push_back(elideMiddle(shortKernelName(trace.ops[op].name), 32));
    std::vector<Clue> evidence;
    if (!names.empty())
        evidence = {
            {lit("Longest chain"),
             fmt::format("{}{}", fmt::join(names, " → "), finder.best.size() > names.size() ? " → …" : ""),
             subjectOf(finder.best.front().first)}};
    review.report(
        {lit("Memory-bound chains could be fused"),
         Note("fusible_chains", msg("Chains of three or more memory-bound ops pass their results through "
                                    "device memory. Fused, they could save {0}.",
                                    review.timeText(claims))),
         fuseChains(review.job), "roofline", std::nullopt, evidence},
        claims);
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
