#include <absl/container/flat_hash_map.h>
#include <fmt/ranges.h>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/findings/Patterns.h"
#include "model/findings/Review.h"
#include "model/hlo/Shapes.h"
#include "model/store/OpSignature.h"

// Memory-bound ops in a row, which one kernel could do.
namespace ridgeline::findings {
namespace {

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

/// What fusing would save.
struct Chains {
    IdVector<OpId, double> saving;
    std::vector<std::pair<OpId, Picoseconds>> best;
    double mostSaved = 0;  ///< by that one
};

/// Those of a lane's events [first, last) that start in the range.
struct ChainScan {
    const Events* events = nullptr;
    TimeRange range;
    EventIndex first = 0;
    EventIndex last = 0;
};

/// Fusion saves writing and reading what one op hands to the next, and leaves at least the longest op's time.
class ChainFinder {
public:
    /// `bytes` are 0 for an op that cannot be fused.
    ChainFinder(const Query& query, const IdVector<OpId, double>& bytes)
        : found{IdVector<OpId, double>(bytes.size())}, query_(query), bytes_(bytes) {}

    void scan(const ChainScan& scan) {
        const Events& events = *scan.events;
        for (EventIndex index = scan.first; index < scan.last; ++index) {
            query_.task.poll(index);
            const EventType& type = query_.trace.types[events.type(index)];
            if (!type.op || !scan.range.contains(events.start(index))) continue;
            if (type.continuesExecution && !chain_.empty() && chain_.back().first == *type.op) {
                chain_.back().second += events.duration(index);
                continue;
            }
            const bool isFusible = bytes_[*type.op] > 0;
            if (!chain_.empty() && (!isFusible || handedBytes(chain_.back().first, *type.op) == 0))
                endChain();
            if (isFusible) chain_.emplace_back(*type.op, events.duration(index));
        }
        endChain();
    }

    Chains found;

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
            found.saving[chain_[link].first] += saved_[link] * most / all;
        if (most > std::exchange(found.mostSaved, std::max(found.mostSaved, most))) found.best = chain_;
    }

    const Query& query_;
    const IdVector<OpId, double>& bytes_;
    absl::flat_hash_map<std::pair<OpId, OpId>, double> links_;
    std::vector<std::pair<OpId, Picoseconds>> chain_;
    std::vector<double> saved_;  ///< of each link
};

/// The windows' events in shares for a core each, cut only where no chain goes on. They are the same on every
/// machine, so that sums are too.
class ChainShares {
public:
    ChainShares(const Trace& trace, const IdVector<OpId, double>& bytes) : trace_(trace), bytes_(bytes) {}

    void add(const Events& events, TimeRange range) {
        // Each share works out anew how its ops are linked.
        const std::size_t size = std::max<std::size_t>(1 << 17, 16 * bytes_.size());
        for (auto [first, last] = events.candidates(range); first < last;) {
            if (room_ == 0) {
                all.emplace_back();
                room_ = size;
            }
            auto cut = static_cast<EventIndex>(first + std::min<std::size_t>(room_, last - first));
            room_ -= cut - first;
            while (cut < last && !endsChain(events, cut, range)) ++cut;
            all.back().push_back({&events, range, std::exchange(first, cut), cut});
        }
    }

    std::vector<std::vector<ChainScan>> all;

private:
    bool endsChain(const Events& events, EventIndex index, TimeRange range) const {
        const std::optional<OpId> op = trace_.types[events.type(index)].op;
        return events.start(index) < range.start || (op && bytes_[*op] == 0);
    }

    const Trace& trace_;
    const IdVector<OpId, double>& bytes_;
    std::size_t room_ = 0;  ///< in the last share
};

Chains chainsIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    const IdVector<OpId, double> bytes = trace.ops.mapped(
        [&](const Op& op) { return isFusible(query, op) ? query.costOf(op).bytes.value_or(0) : 0; });
    ChainShares shares(trace, bytes);
    for (const DeviceWindow& window : windows) {
        for (const LaneId lane : trace.devices[window.device].opLanes) {
            for (const TimeRange range : window.ranges) shares.add(trace.lanes[lane].events, range);
        }
    }
    const auto chainsOfShare = [&](std::size_t index, std::size_t) {
        ChainFinder finder(query, bytes);
        for (const ChainScan& scan : shares.all[index]) finder.scan(scan);
        return std::move(finder.found);
    };
    Chains all{IdVector<OpId, double>(bytes.size())};
    for (Chains& some : resultsOfChunks(shares.all.size(), 1, chainsOfShare)) {
        for (const OpId op : bytes.ids()) all.saving[op] += some.saving[op];
        if (some.mostSaved <= all.mostSaved) continue;
        all.mostSaved = some.mostSaved;
        all.best = std::move(some.best);
    }
    return all;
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

struct ChainsOfReview : Chains {
    explicit ChainsOfReview(const Review& review) : Chains(chainsIn(review.query, review.account.windows)) {
        if (auto summed = review.summarized(Pattern::FusibleChain)) saving = std::move(*summed);
    }
};

}  // namespace

IdVector<OpId, double> timeInFusibleChains(const Query& query, std::span<const DeviceWindow> windows) {
    return chainsIn(query, windows).saving;
}

void prepareChains(const Review& review) {
    review.sweeps.get<ChainsOfReview>(review);
}

void findFusibleChains(Review& review) {
    const Trace& trace = review.query.trace;
    const Chains& chains = review.sweeps.get<ChainsOfReview>(review);
    // An op that overlaps others owns only a part of its time.
    const Claims claims = review.claim([&](const Op&, const OpShare& share) {
        return chains.saving[share.total.op] * share.own /
               std::max(1.0, static_cast<double>(share.total.self));
    });
    if (!review.matters(claims, kNotableMovement)) return;
    std::vector<std::string> names;
    for (const auto& [op, time] : chains.best | std::views::take(6))
        names.push_back(elideMiddle(shortKernelName(trace.ops[op].name), 32));
    std::vector<Clue> evidence;
    if (!names.empty())
        evidence = {
            {lit("Longest chain"),
             fmt::format("{}{}", fmt::join(names, " → "), chains.best.size() > names.size() ? " → …" : ""),
             subjectOf(chains.best.front().first)}};
    review.report(
        {lit("Memory-bound chains could be fused"),
         Note("fusible_chains", msg("Chains of three or more memory-bound ops pass their results through "
                                    "device memory. Fused, they could save {0}.",
                                    review.timeText(claims))),
         fuseChains(review.job), "roofline", std::nullopt, evidence},
        claims);
}

}  // namespace ridgeline::findings
