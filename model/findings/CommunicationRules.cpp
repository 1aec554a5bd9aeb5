#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "model/base/KernelName.h"
#include "model/base/Statistics.h"
#include "model/base/Text.h"
#include "model/findings/Patterns.h"
#include "model/findings/Review.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/Stragglers.h"
#include "model/store/OpSweep.h"

namespace ridgeline::findings {
namespace {

constexpr const char* kCaptureAllRanks =
    lit("Capture all ranks and open them together to learn which is late. Until then, faster "
        "links or smaller messages will win little.");

/// The same share of what is left of each communication op. A start and its done have one row in the
/// collectives' table, but two here.
Claims shareOfCommunication(const Review& review, double time) {
    Claims claims = review.claim(
        [](const Op& op, const OpShare& share) { return op.kind == Kind::Communication ? share.own : 0; });
    const double scale = std::min(1.0, time / std::max(1.0, sumOf(claims)));
    for (auto& [index, own] : claims) own *= scale;
    return claims;
}

/// Takes `time` of the exposed communication, with the finding's own evidence.
void reportCommunication(Review& review, Finding finding, double time) {
    std::vector<Clue> evidence = finding.evidence;
    review.report(std::move(finding), shareOfCommunication(review, time));
    if (!evidence.empty()) review.findings.back().evidence = std::move(evidence);
}

double exposedOf(const CollectiveRow& row) {
    return static_cast<double>(row.exposed);
}

/// Less what has another cause than a late device.
double waitingOf(const CollectiveRow& row) {
    return static_cast<double>(row.waiting.value_or(0) - row.excused - row.bubble);
}

double exposedWaiting(const Collectives& collectives) {
    double waiting = 0;
    for (const CollectiveRow& row : collectives.rows) waiting += std::min(waitingOf(row), exposedOf(row));
    return waiting;
}

Clue collectiveEvidence(const Review& review, const CollectiveRow& row, const Message& more = {}) {
    const Op& op = review.query.trace.ops[row.op];
    const Message what =
        row.payloadBytes ? msg("{0} of {1}", row.collective, formatQuantity(*row.payloadBytes, Unit::Bytes))
                         : row.collective;
    std::vector<Message> facts{msg("{0} exposed", review.meanText(exposedOf(row))),
                               collectiveLabel(review.query.trace, op).empty() ? what : "",
                               row.hasNamedAxis ? msg("along {0}", row.axis) : Message(), more,
                               elideMiddle(op.scope, 60)};
    return {opTitle(review.query.trace, op), joined(facts), subjectOf(row.op)};
}

Message exposureOf(const Review& review, const Collectives& collectives, double time) {
    const Message exposed = review.timeText(time);
    if (review.taken[static_cast<std::size_t>(Part::Communication)] > 0)
        return msg(
            "Apart from the waits in other findings, collectives run with no compute beside them for {0}.",
            exposed);
    if (collectives.rows.empty() || !collectives.rows.front().waiting)
        return msg(
            "Collectives run with no compute beside them for {0}. Some of that may be waiting for other "
            "devices.",
            exposed);
    if (const double waiting = exposedWaiting(collectives); waiting > time / 3)
        return msg(
            "Collectives run with no compute beside them for {0}. Of that, {1} is waiting for the last "
            "device, which is not always the same one.",
            exposed, review.meanText(waiting));
    return msg("Collectives run with no compute beside them for {0}.", exposed);
}

Message hideCommunication(const Review& review, const Collectives& all) {
    const JobFacts& job = review.job;
    const bool hasSparseCores = containsAny(review.device().model, {"7x", "v7"});
    const bool sumsGradients = job.trains && (all.rows.empty() || isWordIn(all.rows.front().collective,
                                                                           "all-reduce reduce-scatter"));
    const bool tunesBuckets = job.usesDdp && sumsGradients;
    if (2 * all.exposedBetweenSlices.value_or(0) > all.exposed)
        return lit(
            "Most of it is between slices. Give each transfer more work to hide behind, or send less: keep "
            "only data "
            "parallelism across slices, accumulate gradients, or reduce in a narrower type.");
    return advise(
        {{exposedWaiting(all) > static_cast<double>(all.exposed) / 3,
          lit("Even out the work that the devices do between them: sequence lengths, experts' loads.")},
         {job.onTpu && hasSparseCores,
          lit("Offload them to the SparseCores (xla_tpu_enable_sparse_core_collective_offload_all_gather, "
              "_all_reduce and _reduce_scatter in LIBTPU_INIT_ARGS), and not to async collective fusion as "
              "well.")},
         {job.onTpu && !hasSparseCores, lit("Check xla_tpu_enable_async_collective_fusion and "
                                            "xla_tpu_overlap_compute_collective_tc in LIBTPU_INIT_ARGS.")},
         {job.onGpu && job.isXla, lit("Set xla_gpu_enable_latency_hiding_scheduler, and raise the all-reduce "
                                      "and all-gather combine thresholds.")},
         {tunesBuckets, lit("Tune DDP's bucket_cap_mb so that they start earlier, and skip them with "
                            "no_sync() while accumulating gradients.")},
         {job.usesFsdp, lit("Let FSDP prefetch forward and backward, and wrap units of even size.")},
         {job.isPyTorch && !job.serves && !job.usesFsdp && !tunesBuckets,
          lit("Start them earlier with async_op=True, and wait only where the result is needed.")},
         {job.serves, lit("Use fewer tensor-parallel ranks if the model fits, or the server's fused and "
                          "low-latency collectives.")},
         {!job.serves,
          lit("Send less, in a narrower type or by another sharding, or give each device more work.")}});
}

/// The executions of ops that do the same work, such as one in each layer.
struct LikeExecutions {
    static constexpr std::size_t kMostSamples = 255;
    std::array<std::vector<Picoseconds>, 2> samples;  ///< alone, and overlapped
    absl::flat_hash_map<OpId, std::int64_t> overlapped;
};

/// The same for event types that do the same work. Empty where that cannot be told.
std::string workKeyOf(const Trace& trace, const EventType& type) {
    if (!type.op) return {};
    const Op& op = trace.ops[*type.op];
    // Without a shape and a cost, one name may stand for any amount of work.
    if (op.kind != Kind::Compute || op.shape.empty() || !op.cost.flops ||
        op.cost.origin == CostOrigin::Declared)
        return {};
    return fmt::format("{} {} {} {}",
                       type.kernel && !op.program ? type.name : withoutTrailingDigits(type.name), op.shape,
                       *op.cost.flops, op.cost.bytes.value_or(0));
}

/// Drops the spans that end before the event, for events that come in order.
Picoseconds overlapAhead(std::span<const TimeRange>& ahead, TimeRange event) {
    while (!ahead.empty() && ahead.front().end <= event.start) ahead = ahead.subspan(1);
    Picoseconds shared = 0;
    for (auto span = ahead.begin(); span != ahead.end() && span->start < event.end; ++span)
        shared += span->overlap(event);
    return shared;
}

std::vector<LikeExecutions> likeExecutionsOf(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    absl::flat_hash_map<std::string, std::size_t> places;
    IdVector<TypeId, std::optional<std::size_t>> groups(trace.types.size());
    for (const TypeId id : trace.types.ids()) {
        if (const std::string key = workKeyOf(trace, trace.types[id]); !key.empty())
            groups[id] = places.try_emplace(key, places.size()).first->second;
    }
    std::vector<LikeExecutions> like(places.size());
    for (const DeviceWindow& window : windows) {
        const Coverage& inFlight = query.derived<Transfers>().devices[window.device].inFlight;
        if (inFlight.spans().empty()) continue;
        std::span<const TimeRange> ahead = inFlight.spans();
        const auto addExecution = [&](TimeRange event, TypeId type) {
            if (!groups[type]) return;
            const Picoseconds shared = overlapAhead(ahead, event);
            if (shared > 0 && 2 * shared < event.duration()) return;
            LikeExecutions& executions = like[*groups[type]];
            std::vector<Picoseconds>& samples = executions.samples.at(shared > 0 ? 1 : 0);
            if (samples.size() < LikeExecutions::kMostSamples) samples.push_back(event.duration());
            if (shared > 0) ++executions.overlapped[*trace.types[type].op];
        };
        for (const TimeRange range : window.ranges)
            sweepOpLanes(trace, trace.devices[window.device], range, query.task, addExecution);
    }
    return like;
}

struct Slowdowns {
    IdVector<OpId, double> lost;
    absl::flat_hash_map<OpId, Message> details;
};

Slowdowns slowdownsIn(const Query& query, std::span<const DeviceWindow> windows) {
    constexpr std::size_t kFewestExecutions = 3;
    Slowdowns found{IdVector<OpId, double>(query.trace.ops.size())};
    const auto overlaps = [&](const DeviceWindow& window) {
        return !query.derived<Transfers>().devices[window.device].work.spans().empty();
    };
    if (std::ranges::none_of(windows, overlaps)) return found;
    for (const LikeExecutions& executions : likeExecutionsOf(query, windows)) {
        if (std::min(executions.samples[0].size(), executions.samples[1].size()) < kFewestExecutions)
            continue;
        const Picoseconds alone = *medianOf(executions.samples[0]);
        const Picoseconds overlapped = *medianOf(executions.samples[1]);
        if (overlapped - alone <= std::max(alone / 10, 3 * *spreadOf(executions.samples[0]))) continue;
        for (const auto& [op, count] : executions.overlapped) {
            found.lost[op] += static_cast<double>(count) * static_cast<double>(overlapped - alone);
            found.details[op] = msg("{0} a run against {1} alone", formatTime(overlapped), formatTime(alone));
        }
    }
    return found;
}

/// A device that begins each step late is last in the step's first collective alone.
bool isLateInMostSteps(const Review& review, DeviceId device) {
    const StepAccount& account = review.account;
    const auto window = static_cast<std::size_t>(
        std::ranges::find(account.windows, device, &DeviceWindow::device) - account.windows.begin());
    if (window >= account.steps.size()) return false;
    const auto& transfers = review.query.derived<Transfers>();
    const IdVector<OpId, bool> ops = matchingOps(review.query.trace, review.query.selection.ops);
    const std::ptrdiff_t lateSteps = std::ranges::count_if(account.steps[window], [&](const Step& step) {
        Lateness own;
        own.add(transfers, device, step.range, ops);
        return own.othersWaited > own.waiting;
    });
    return lateSteps > 1 && 4 * lateSteps >= 3 * std::ssize(account.steps[window]);
}

}  // namespace

void findStraggler(Review& review) {
    if (!review.matters(Part::Communication)) return;
    const Stragglers& late = review.stragglers();
    const Collectives& collectives = review.collectives();
    const double waiting = exposedWaiting(collectives);
    if (late.straggler.empty() || late.devices.empty() || !review.matters(waiting)) return;
    // One long wait by chance does not make a straggler.
    const DeviceLateness& last = late.devices.front();
    const auto devices = static_cast<double>(late.devices.size());
    const bool isOftenLast =
        static_cast<double>(last.lastCount) >= 1.5 * static_cast<double>(last.executions) / devices;
    if (!isOftenLast && !isLateInMostSteps(review, last.device)) return;
    std::ranges::copy_if(late.notes, std::back_inserter(review.notes),
                         [](const Note& note) { return note.code == "clocks_not_aligned"; });
    const auto extra = [&](Part part) {
        double others = 0;
        for (const DeviceLateness& other : late.devices | std::views::drop(1))
            others += static_cast<double>(other.budget[part]) / (devices - 1);
        return (static_cast<double>(last.budget[part]) - others) * devices;
    };
    const auto signedMean = [&](double time) {
        return formatQuantity(static_cast<double>(review.account.mean(time)), Unit::TimeChange);
    };
    Finding finding{
        contains(late.straggler, ", ") ? lit("A few devices keep the others waiting")
                                       : lit("One device keeps the others waiting"),
        Note("straggler",
             joined({msg("With no compute beside them, devices wait in collectives for {0}, mostly for {1}.",
                         review.timeText(waiting), late.straggler),
                     late.all.excused > late.all.waiting / 20
                         ? msg("A further {0} is not real: some profilers only started later.",
                               review.meanText(static_cast<double>(late.all.excused)))
                         : Message()},
                    " ")),
        extra(Part::Idle) > extra(Part::Compute)
            ? lit("It is idle more than the others, so its host holds it up: check that host's "
                  "input, logging and load.")
            : lit("It computes longer than the others: even out the work (batches, sequence "
                  "lengths, experts, pipeline stages), or check it for throttling."),
        "stragglers"};
    const Device& device = review.query.trace.devices[last.device];
    finding.evidence.push_back(
        {fmt::format("{}/{}", review.query.trace.hosts[device.host].name, device.name),
         msg("began last in {0} of {1} runs; compared with the others, compute {2} and idle {3}",
             formatCount(last.lastCount), formatCount(last.executions), signedMean(extra(Part::Compute)),
             signedMean(extra(Part::Idle))),
         subjectOf(review.query.trace, last)});
    for (const CollectiveRow& row : collectives.rows) {
        if (waitingOf(row) > waiting / 20 && finding.evidence.size() < 4)
            finding.evidence.push_back(
                collectiveEvidence(review, row, msg("{0} waiting", review.meanText(waitingOf(row)))));
    }
    finding.remedy = replay::Changes{.evensOutRanks = true};
    reportCommunication(review, std::move(finding), waiting);
}

void findPipelineBubble(Review& review) {
    if (!review.matters(Part::Communication)) return;
    Stragglers late = review.stragglers();
    const auto bubble = static_cast<double>(late.all.bubble.value_or(0));
    if (!review.matters(bubble)) return;
    Finding finding{
        lit("Sends and receives wait for the other side"),
        Note("pipeline_bubble", msg("Sends and receives wait for the other side for {0}. That is a "
                                    "pipeline's bubble or a late neighbour, not the links' speed.",
                                    review.timeText(bubble))),
        advise({{true, lit("Take work off the device that waits least.")},
                {review.job.trains, lit("In a pipeline, also use more micro-batches, or an interleaved or "
                                        "zero-bubble schedule.")}}),
        "stragglers"};
    rankBy(late.devices, &Lateness::bubble);
    for (const DeviceLateness& each : late.devices | std::views::take(8))
        finding.evidence.push_back(
            {review.query.trace.deviceLabel(each.device),
             msg("waits for {0} of its time", formatShare(each.bubble.value_or(0), each.budget.total())),
             subjectOf(review.query.trace, each)});
    finding.remedy = replay::Changes{.skipsPairs = true};
    reportCommunication(review, std::move(finding), bubble);
}

void findStatedWaits(Review& review) {
    if (!review.matters(Part::Communication) || !review.query.trace.hasTransitTimes()) return;
    Collectives all = review.collectives();
    std::erase_if(all.rows, [](const CollectiveRow& row) { return row.lateDevice.has_value(); });
    const double waiting = exposedWaiting(all);
    if (!review.matters(waiting, 0.05)) return;
    Finding finding{
        lit("Collectives wait for other devices"),
        Note("collective_waits",
             msg("By the library's own times, collectives wait for devices that the capture lacks for {0}.",
                 review.timeText(waiting))),
        kCaptureAllRanks, "collectives"};
    for (const CollectiveRow& row : all.rows | std::views::take(5))
        finding.evidence.push_back(
            collectiveEvidence(review, row, msg("{0} waiting", review.meanText(waitingOf(row)))));
    finding.remedy = replay::Changes{.evensOutRanks = true};
    reportCommunication(review, std::move(finding), waiting);
}

void findUnseenWaits(Review& review) {
    constexpr double kLargePayload = 4e6;
    if (!review.matters(Part::Communication)) return;
    const Collectives& all = review.collectives();
    const auto kindOf = [&](const CollectiveRow& row) {
        const hlo::ReplicaGroups groups = row.groups.value_or(hlo::ReplicaGroups());
        return std::tuple(row.collective, groups.size, row.axis, review.query.trace.ops[row.op].module);
    };
    const auto timeOf = [](const CollectiveRow& row) {
        return static_cast<double>(row.exposed + row.hidden);
    };
    const auto bytesOf = [](const CollectiveRow& row) {
        return *row.payloadBytes * static_cast<double>(row.count);
    };
    std::vector<CollectiveRow> rows;
    std::map<decltype(kindOf({})), double> bestRates;
    for (const CollectiveRow& row : all.rows) {
        // Only these move the same bytes on every device, whatever the data.
        const bool isEven = isWordIn(row.collective, "all-reduce all-gather reduce-scatter");
        if (!isEven || row.waiting || row.isLowerBound || row.payloadBytes < kLargePayload ||
            timeOf(row) <= 0)
            continue;
        rows.push_back(row);
        bestRates[kindOf(row)] = std::max(bestRates[kindOf(row)], bytesOf(row) / timeOf(row));
    }
    Finding finding{lit("Collectives seem to wait for other devices"), {}, kCaptureAllRanks, "collectives"};
    double gain = 0;
    for (const CollectiveRow& row : rows) {
        const double needed = bytesOf(row) / bestRates[kindOf(row)];
        if (timeOf(row) < 5 * needed) continue;
        gain += std::min(exposedOf(row), timeOf(row) - needed);
        if (finding.evidence.size() < 5)
            finding.evidence.push_back(
                collectiveEvidence(review, row, msg("{0} at the best rate", review.meanText(needed))));
    }
    if (!review.matters(gain, 0.05)) return;
    finding.message =
        Note("collective_waits",
             msg("Some collectives take over five times as long as others like them do for as many bytes. "
                 "That costs {0}, and is probably waiting for devices that the capture lacks.",
                 review.timeText(gain)));
    reportCommunication(review, std::move(finding), gain);
}

void findSlowLinks(Review& review) {
    constexpr double kLargePayload = 16e6;
    if (!review.matters(Part::Communication)) return;
    const Collectives& all = review.collectives();
    // One axis of a torus has as little as a third of a TPU's links.
    const double usable = review.job.onTpu ? 1.0 / 3 : 0.7;
    Finding finding{.title = lit("Collectives run far under the links' rate"), .view = "collectives"};
    double gain = 0;
    for (const CollectiveRow& row : all.rows) {
        // Only the transfer rate leaves out waiting; any other is a lower bound.
        const double rate = row.transferRate.value_or(0);
        const double expected = usable * row.linkPeak.value_or(0);
        if (row.isLowerBound || rate <= 0 || rate > expected / 2 || row.payloadBytes < kLargePayload)
            continue;
        gain += std::clamp(exposedOf(row) - static_cast<double>(row.waiting.value_or(0)), 0.0,
                           static_cast<double>(row.transfer.value_or(0)) * (1 - (rate / expected)));
        if (finding.evidence.size() < 5)
            finding.evidence.push_back(
                collectiveEvidence(review, row,
                                   msg("{0} where {1} is usual", formatQuantity(rate, Unit::BytesPerSecond),
                                       formatQuantity(expected, Unit::BytesPerSecond))));
    }
    if (!review.matters(gain)) return;
    finding.message = Note("slow_links", msg("Large collectives move their data at under half of what the "
                                             "links usually carry, waiting aside. That costs {0}.",
                                             review.timeText(gain)));
    finding.advice = advise(
        {{!review.job.onTpu, lit("Check that the traffic takes the fast links (nvidia-smi topo -m, "
                                 "NCCL_DEBUG=INFO), and test them alone with nccl-tests.")},
         {review.job.onTpu, lit("Map the mesh's axes onto whole rings of the torus (jax.make_mesh does), and "
                                "put the heaviest traffic on the axis that wraps around.")}});
    reportCommunication(review, std::move(finding), gain);
}

void findExposedCollectives(Review& review) {
    if (!review.matters(Part::Communication)) return;
    const double time = sumOf(shareOfCommunication(review, std::numeric_limits<double>::infinity()));
    if (!review.matters(time, 0.05)) return;
    const Collectives& all = review.collectives();
    Query perStep = review.query;
    perStep.basis = std::make_shared<Basis>(
        Basis{.units = review.account.units, .isOfSteps = !review.account.steps.empty()});
    Finding finding{lit("Communication is not hidden"),
                    Note("exposed_collectives",
                         joined({exposureOf(review, all, time), costliestAxis(perStep, all)}, " ")),
                    hideCommunication(review, all),
                    2 * all.exposedBetweenSlices.value_or(0) > all.exposed ? "transfers" : "collectives"};
    auto unlisted = static_cast<double>(all.exposed);
    for (const CollectiveRow& row : all.rows | std::views::take(5)) {
        if (row.exposed <= 0) break;
        finding.evidence.push_back(collectiveEvidence(review, row));
        unlisted -= exposedOf(row);
    }
    if (unlisted > time / 100)
        finding.evidence.push_back(
            {msg("{0} others", formatCount(std::ssize(all.rows) - std::ssize(finding.evidence))),
             msg("{0} exposed", review.meanText(unlisted))});
    finding.remedy.emplace().scaleOps(review.query.trace, [&](OpId op) {
        const Op& each = review.query.trace.ops[op];
        return each.kind == Kind::Communication && review.query.selection.ops.matches(each) ? 0 : 1;
    });
    reportCommunication(review, std::move(finding), time);
}

IdVector<OpId, double> timeLostToOverlap(const Query& query, std::span<const DeviceWindow> windows) {
    return slowdownsIn(query, windows).lost;
}

namespace {

struct SlowdownsOfReview : Slowdowns {
    explicit SlowdownsOfReview(const Review& review) {
        const std::optional<IdVector<OpId, double>> summed = review.summarized(Pattern::SlowedByOverlap);
        static_cast<Slowdowns&>(*this) =
            summed ? Slowdowns{*summed} : slowdownsIn(review.query, review.account.windows);
    }
};

}  // namespace

void prepareOverlap(const Review& review) {
    if (!review.job.onCpu) review.sweeps.get<SlowdownsOfReview>(review);
}

void findSlowdownUnderOverlap(Review& review) {
    if (review.job.onCpu) return;
    const Slowdowns& slowdowns = review.sweeps.get<SlowdownsOfReview>(review);
    const Claims claims =
        review.claim([&](const Op&, const OpShare& share) { return slowdowns.lost[share.total.op]; });
    if (!review.matters(claims)) return;
    review.report(
        {lit("Overlap slows the compute down"),
         Note("overlap_slowdown", msg("Ops run slower while a collective is in flight than ops of the same "
                                      "work do alone. That costs {0}.",
                                      review.timeText(claims))),
         advise({{review.job.onGpu,
                  lit("The collectives take multiprocessors and memory bandwidth from the compute. Give them "
                      "fewer (NCCL_MAX_NCHANNELS), or overlap them with compute-bound ops.")},
                 {!review.job.onGpu, lit("The transfers take memory bandwidth from the compute. Overlap them "
                                         "with compute-bound ops, or send less.")}}),
         "ops"},
        claims, [&](const Op&, const OpShare& share) {
            const auto detail = slowdowns.details.find(share.total.op);
            return detail == slowdowns.details.end() ? Message() : detail->second;
        });
}

}  // namespace ridgeline::findings
