#include "model/base/Text.h"
#include "model/findings/Patterns.h"
#include "model/findings/Review.h"
#include "model/hlo/Printer.h"
#include "model/store/OpSignature.h"

namespace ridgeline::findings {
namespace {

enum class InAttention : std::uint8_t { No, Matmul, Softmax, Between, Aside };

std::ptrdiff_t rankOfFirst(std::string_view shapes) {
    return std::ranges::count(between(shapes, "[", "]").value_or(""), ',') + 1;
}

/// JAX may leave the softmax out of the names. It shows as exp(x - max) over a batch, heads, queries and
/// keys.
bool raisesScores(const hlo::Instruction& member) {
    if (member.opcode != "exponential" || member.operands.empty() ||
        member.operands.front()->opcode != "subtract")
        return false;
    return rankOfFirst(hlo::printShape(member)) >= 4;
}

/// On a GPU, XLA's matmuls and softmaxes alike are custom calls or custom fusions. A TPU's program is not
/// decoded for this.
std::optional<InAttention> placeByProgram(const Trace& trace, const Op& op) {
    const hlo::Instruction* instruction = op.hloText.empty() ? instructionOf(trace, op) : nullptr;
    if (instruction == nullptr) return std::nullopt;
    // Attention's matmuls have a batch of heads, and those around a loss do not.
    const InAttention matmul = rankOfFirst(op.shape) > 2 ? InAttention::Matmul : InAttention::No;
    if (instruction->customCallTarget.starts_with("__cublas")) return matmul;
    if (instruction->opcode == "log") return InAttention::No;
    if (instruction->opcode != "fusion" || instruction->callees.empty()) return std::nullopt;
    const std::vector<hlo::Instruction>& members = instruction->callees.front()->instructions;
    if (std::ranges::count(members, "dot", &hlo::Instruction::opcode) > 0) return matmul;
    // A loss takes the logarithm of its softmax.
    if (std::ranges::count(members, "log", &hlo::Instruction::opcode) > 0) return InAttention::No;
    if (std::ranges::any_of(members, raisesScores)) return InAttention::Softmax;
    return op.kind == Kind::Compute && op.operation == Operation::Custom ? std::optional(InAttention::Between)
                                                                         : std::nullopt;
}

/// Scores have a batch or heads besides queries and keys, and a loss takes their logarithm.
bool normalisesScores(const Op& op) {
    const auto names = [&](std::string_view word) {
        return containsIgnoringCase(op.name, word) || containsIgnoringCase(op.nameStack, word);
    };
    return (op.operation == Operation::Softmax || (op.program && names("softmax"))) &&
           !names("log_softmax") && !names("logsoftmax") && !names("cross_entropy") &&
           (op.program || !contains(op.shape, "[") || rankOfFirst(op.shape) > 2);
}

InAttention placeInAttention(const Trace& trace, const Op& op) {
    using enum Operation;
    // cuBLAS clears its workspace before a matmul.
    if (op.role == OpRole::EngineCopy && op.operation == Fill) return InAttention::Aside;
    // A TPU runs its matmuls as convolutions.
    if (op.operation == Matmul || (op.operation == Convolution && op.program)) return InAttention::Matmul;
    if (!belongsOnRoofline(op)) return InAttention::No;
    const std::optional<InAttention> byProgram = placeByProgram(trace, op);
    if (byProgram.value_or(InAttention::Between) == InAttention::Between && normalisesScores(op))
        return InAttention::Softmax;
    if (byProgram) return *byProgram;
    constexpr std::array kBetween{Unknown, Elementwise, Reduction, Copy, Fill};
    return std::ranges::count(kBetween, op.operation) > 0 ? InAttention::Between : InAttention::No;
}

/// Adds the time of the ops between two matmuls, where they are few and one is a softmax.
void scanForAttention(const Query& query, const Events& events, TimeRange range,
                      const IdVector<OpId, InAttention>& places, IdVector<OpId, double>& times) {
    constexpr std::size_t kMostBetween = 12;
    std::vector<std::pair<OpId, Picoseconds>> between;
    bool isOpen = false;
    bool hasSoftmax = false;
    for (auto [index, last] = events.candidates(range); index < last; ++index) {
        query.task.poll(index);
        const std::optional<OpId> op = query.trace.types[events.type(index)].op;
        if (!op || !range.contains(events.start(index))) continue;
        if (places[*op] == InAttention::Matmul) {
            for (const auto& [each, time] : between)
                times[each] += isOpen && hasSoftmax ? static_cast<double>(time) : 0;
            between.clear();
            std::tie(isOpen, hasSoftmax) = std::pair(true, false);
        } else if (isOpen && places[*op] != InAttention::Aside) {
            isOpen = places[*op] != InAttention::No && between.size() < kMostBetween;
            hasSoftmax |= places[*op] == InAttention::Softmax;
            between.emplace_back(*op, events.duration(index));
        }
    }
}

}  // namespace

IdVector<OpId, double> timeInUnfusedAttention(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    IdVector<OpId, double> times(trace.ops.size());
    const IdVector<OpId, InAttention> places =
        trace.ops.mapped([&](const Op& op) { return placeInAttention(trace, op); });
    if (std::ranges::count(places, InAttention::Softmax) == 0) return times;

    for (const DeviceWindow& window : windows) {
        for (const LaneId lane : trace.devices[window.device].opLanes) {
            for (const TimeRange range : window.ranges)
                scanForAttention(query, trace.lanes[lane].events, range, places, times);
        }
    }
    return times;
}

void findUnfusedAttention(Review& review) {
    const JobFacts& job = review.job;
    // XLA has no fused attention for a CPU.
    if (job.onCpu && !job.isPyTorch) return;
    const std::optional<IdVector<OpId, double>> summed = review.summarized(Pattern::UnfusedAttention);
    const IdVector<OpId, double> times =
        summed ? *summed : timeInUnfusedAttention(review.query, review.account.windows);
    const Claims claims = review.claim([&](const Op&, const OpShare& share) {
        return times[share.total.op] * share.own / std::max(1.0, static_cast<double>(share.total.self));
    });
    if (!review.matters(claims)) return;
    review.report(
        {lit("Attention is not fused"),
         Note("unfused_attention",
              msg("Attention runs as a matmul, a softmax and a matmul, with its scores in memory between "
                  "them. The ops that a fused kernel would not need take {0}.",
                  review.timeText(claims))),
         advise(
             {{job.isPyTorch && !job.onNpu,
               lit("Call torch.nn.functional.scaled_dot_product_attention, and check that the mask and type "
                   "let it choose a fused kernel.")},
              {job.onNpu, lit("Call torch_npu.npu_fusion_attention.")},
              {job.isJax && job.onGpu,
               lit("Call jax.nn.dot_product_attention with a fused implementation, or use a Pallas kernel.")},
              {job.onTpu, lit("Use a Pallas kernel, such as splash attention.")},
              {!job.isPyTorch && !job.isJax && job.onGpu, lit("Use a fused (flash) attention kernel.")}}),
         "ops"},
        claims);
}

}  // namespace ridgeline::findings
