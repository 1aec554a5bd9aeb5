#include "model/metrics/Efficiency.h"

#include <algorithm>
#include <numeric>

#include "model/base/Text.h"
#include "model/metrics/Counters.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/Steps.h"
#include "model/store/JobSize.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// Work in a type that is faster than the headline rate counts for the time that it takes at its own peak.
std::optional<double> headlineFlops(std::optional<double> flops, std::string_view precision,
                                    const Peaks& peaks) {
    if (!flops || !isWordIn(precision, "fp8 int8 fp4")) return flops;
    const std::optional<double> own = peaks.flopsFor(precision);
    return own && peaks.flopsPerSecond ? std::optional(*flops * std::min(1.0, *peaks.flopsPerSecond / *own))
                                       : std::nullopt;
}

/// What the working ops did within the windows.
struct Work {
    double flops = 0;
    double rematFlops = 0;
    double bytes = 0;
    Picoseconds time = 0;
    Picoseconds costedTime = 0;
    Picoseconds sizedTime = 0;
    Picoseconds boundedTime = 0;

    void add(const Work& more) {
        for (const auto amount : {&Work::flops, &Work::rematFlops, &Work::bytes})
            this->*amount += more.*amount;
        for (const auto part : {&Work::time, &Work::costedTime, &Work::sizedTime, &Work::boundedTime})
            this->*part += more.*part;
    }
};

Work workOf(const Query& query, const Peaks& peaks, const OpTotal& total) {
    const Op& op = query.trace.ops[total.op];
    if (!belongsOnRoofline(op) || total.unclipped == 0) return {};
    const Cost cost = query.costOf(op);
    const std::optional<double> flops = headlineFlops(total.flops, cost.precision, peaks);
    const double inWindow = static_cast<double>(total.total) / static_cast<double>(total.unclipped);
    return {.flops = flops.value_or(0) * inWindow,
            .rematFlops = op.phase == Phase::Remat ? flops.value_or(0) * inWindow : 0,
            .bytes = fitToRoof(cost, total, {}).traffic[MemoryPath::Hbm] * inWindow,
            .time = total.self,
            .costedTime = flops ? total.self : 0,
            .sizedTime = total.bytes ? total.self : 0,
            .boundedTime = cost.origin == CostOrigin::AtMost ? total.self : 0};
}

Work workOf(const Query& query, const Peaks& peaks, std::span<const OpTotal> totals) {
    const auto sum = [&](std::size_t first, std::size_t last) {
        Work work;
        for (const OpTotal& total : totals.subspan(first, last - first))
            work.add(workOf(query, peaks, total));
        return work;
    };
    Work all;
    for (const Work& some : resultsOfChunks(totals.size(), 1 << 13, sum)) all.add(some);
    return all;
}

Efficiency utilisationOf(const Query& query, std::span<const DeviceWindow> windows,
                         std::span<const Budget> budgets, std::span<const OpTotal> totals) {
    double flopsAtPeak = 0;
    double bytesAtPeak = 0;
    bool knowsFlopsPeak = true;
    bool knowsBytesPeak = true;
    for (std::size_t index = 0; index < windows.size(); ++index) {
        const Peaks& peaks = query.peaksOf(windows[index].device);
        const double seconds = toSeconds(budgets[index].total() - budgets[index][Part::Unrecorded]);
        const Device& device = query.trace.devices[windows[index].device];
        const auto tookTime = [](const UntimedExecutions& executions) { return executions.total > 0; };
        const bool knowsTime =
            !hidesPauses(device, budgets[index]) && std::ranges::none_of(device.untimed, tookTime);
        knowsFlopsPeak &= knowsTime && peaks.flopsPerSecond && !peaks.hasUnknownTensorCores;
        knowsBytesPeak &= knowsTime && peaks.bytesPerSecond[MemoryPath::Hbm] > 0;
        flopsAtPeak += peaks.flopsPerSecond.value_or(0) * seconds;
        bytesAtPeak += peaks.bytesPerSecond[MemoryPath::Hbm] * seconds;
    }

    const auto [flops, rematFlops, bytes, workTime, costedTime, sizedTime, boundedTime] =
        totals.empty() ? Work() : workOf(query, query.peaksOf(windows.front().device), totals);
    const bool known = knowsFlopsPeak && costedTime > 0;
    const auto shareIf = [](bool isKnown, auto part, auto whole) {
        return isKnown ? percentOf(part, whole) : std::nullopt;
    };
    const bool knowsBytes = knowsBytesPeak && sizedTime > 0;
    return {shareIf(known, flops, flopsAtPeak),
            shareIf(known && rematFlops > 0, flops - rematFlops, flopsAtPeak),
            shareIf(knowsBytes, bytes, bytesAtPeak),
            shareIf(known, costedTime, workTime),
            shareIf(knowsBytes, sizedTime, workTime),
            percentOf(boundedTime, workTime)};
}

/// The counters are per host and for the whole capture, so they say nothing about a part of it.
std::optional<double> matrixUseOfHosts(const Query& query, std::span<const DeviceWindow> windows) {
    if (!readoutsApply(query) || windows.empty()) return {};
    double sum = 0;
    for (const DeviceWindow& window : windows) {
        const std::optional<double> percent =
            query.trace.hosts[query.trace.devices[window.device].host].matrixUnitPercent;
        if (!percent) return {};
        sum += *percent;
    }
    return sum / static_cast<double>(windows.size());
}

ClockedTime clockedTimeOn(const Query& query, const IdVector<OpId, bool>& works, const Device& device,
                          TimeRange range) {
    std::span<const Counter::Sample> ahead = device.clockSpeed;
    double speed = 1;
    ClockedTime time;
    if (ahead.empty()) return time;
    sweepOps(query.trace, device, range, query.task, [&](TimeRange event, OpId op) {
        if (!works[op]) return;
        for (; !ahead.empty() && ahead.front().time <= event.start; ahead = ahead.subspan(1))
            speed = ahead.front().value;
        time.measured += static_cast<double>(range.overlap(event));
        time.nominal += static_cast<double>(range.overlap(event)) * speed;
    });
    return time;
}

/// The mean time from one step's start to the next one's: gaps and stalls cost throughput too.
std::optional<Picoseconds> stepPeriod(const Trace& trace, std::span<const DeviceWindow> windows) {
    Picoseconds time = 0;
    std::int64_t periods = 0;
    std::vector<Picoseconds> lastSteps;
    for (const DeviceWindow& window : windows) {
        for (const Step& step : stepsIn(trace, window)) {
            const Step* next = trace.devices[window.device].stepAfter(step);
            if (!step.isPartial && next == nullptr) lastSteps.push_back(step.range.duration());
            // What lies between two parts of an excerpt is no gap.
            if (step.isPartial || next == nullptr ||
                (!trace.devices[window.device].excerpted.empty() && next->number != step.number + 1))
                continue;
            time += next->range.start - step.range.start;
            ++periods;
        }
    }
    if (periods == 0) return medianStep(trace, windows);
    // As in the mean step, the last counts if it is long even without its wait.
    const Picoseconds usual = time / periods;
    std::erase_if(lastSteps, [usual](Picoseconds length) { return length <= usual + (usual / 20); });
    return std::accumulate(lastSteps.begin(), lastSteps.end(), time) / (periods + std::ssize(lastSteps));
}

std::optional<double> jobDevices(const Query& query) {
    if (query.assumptions.workload.devices) return query.assumptions.workload.devices;
    return query.derived<JobSize>().devices();
}

void addWorkload(const Query& query, std::span<const DeviceWindow> windows, Efficiency& result) {
    const Workload& workload = query.assumptions.workload;
    if (workload.modelFlops || workload.tokens) result.stepPeriod = stepPeriod(query.trace, windows);
    const std::optional<double> devices = result.stepPeriod > 0 ? jobDevices(query) : std::nullopt;
    if (!devices) return;
    const Peaks& peaks = query.peaksOf(windows.front().device);
    const double deviceSeconds = *devices * toSeconds(*result.stepPeriod);
    if (workload.modelFlops && peaks.flopsPerSecond && !peaks.hasUnknownTensorCores)
        result.mfu = percentOf(*workload.modelFlops, deviceSeconds * *peaks.flopsPerSecond);
    if (workload.tokens)
        result.tokensPerSecondPerChip = *workload.tokens * peaks.devicesPerChip / deviceSeconds;
}

}  // namespace

Efficiency efficiencyOf(const Query& query, std::span<const DeviceWindow> windows,
                        std::span<const Budget> budgets, std::span<const OpTotal> totals) {
    Efficiency result = utilisationOf(query, windows, budgets, totals);
    result.measured = measuredUseIn(query, windows);
    if (!result.measured.matrix) result.measured.matrix = matrixUseOfHosts(query, windows);
    const bool hasWork =
        std::ranges::any_of(totals, [&](const OpTotal& total) { return isClockedWork(query.trace, total); });
    const auto [measured, nominal] = clockedTimeIn(query, windows, hasWork);
    result.clock = percentOf(nominal, measured);
    if (measured > 0) result.throttled = std::llround(std::max(0.0, measured - nominal));
    addWorkload(query, windows, result);
    return result;
}

void noteEfficiency(const Query& query, std::span<const DeviceWindow> windows, const Efficiency& efficiency,
                    std::vector<Note>& notes) {
    if (!query.knowsPeaksOf(windows) ||
        (!windows.empty() && query.peaksOf(windows.front().device).hasUnknownTensorCores)) {
        notes.push_back(
            Note("unknown_hardware", msg("Some peak rates are unknown, and so is their utilisation. Choose "
                                         "the hardware, or give a hardware file.")));
    }
    noteCostBounds(efficiency.bounded, notes);
    if (std::max({efficiency.mfu, efficiency.flops, efficiency.hbm}) > 100) {
        notes.push_back(Note("over_roof", msg("A utilisation is over 100% ({0}). Check the hardware, the "
                                              "FLOPs that you gave and the number of devices in the job.",
                                              query.peaksOf(windows.front().device).describe())));
    }
    const Workload& workload = query.assumptions.workload;
    if (!workload.modelFlops && !workload.tokens) return;
    if (!medianStep(query.trace, windows)) {
        notes.push_back(
            Note("no_whole_step",
                 msg("MFU and tokens per second need a whole step, and the selection has none.")));
    } else if (!jobDevices(query)) {
        notes.push_back(Note("job_devices", msg("MFU and tokens per second need the number of the job's "
                                                "devices, and not all were read. Give their number.")));
    } else if (!workload.devices) {
        const auto& size = query.derived<JobSize>();
        const char* pattern = size.stated > size.captured
                                  ? lit("MFU and tokens per second take the job to have the {0} devices that "
                                        "the capture states. If it has more, give their number.")
                                  : lit("MFU and tokens per second take the job's devices to be those in the "
                                        "capture ({0}). If it has more, give their number.");
        notes.push_back(Note("job_devices", compose(pattern, *jobDevices(query))).as(Level::Info));
    } else if (*workload.devices < static_cast<double>(windows.size()) ||
               *workload.devices != std::floor(*workload.devices)) {
        notes.push_back(Note("job_devices", msg("The job cannot have {0} devices: the capture alone has {1}.",
                                                *workload.devices, windows.size())));
    }
    noteInferredSteps(query.trace, windows, notes);
}

ClockedTime clockedTimeOf(const Query& query, std::span<const DeviceWindow> windows) {
    if (query.trace.summaries) {
        const Summaries::Totals totals = query.trace.summaries->totalsIn(windows);
        return {totals.clocked, totals.clockedAtNominal};
    }
    IdVector<OpId, bool> works;
    for (const Op& op : query.trace.ops) works.add(belongsOnRoofline(op));
    const std::vector<WindowSlice> slices = slicesOf(query.trace, windows);
    std::vector<ClockedTime> times(slices.size());
    parallelFor(slices.size(), [&](std::size_t index) {
        times[index] = clockedTimeOn(query, works, query.trace.devices[windows[slices[index].window].device],
                                     slices[index].range);
    });
    ClockedTime all;
    for (const ClockedTime time : times) all = {all.measured + time.measured, all.nominal + time.nominal};
    return all;
}

bool isClockedWork(const Trace& trace, const OpTotal& total) {
    return total.total > 0 && total.shortest && belongsOnRoofline(trace.ops[total.op]);
}

ClockedTime clockedTimeIn(const Query& query, std::span<const DeviceWindow> windows, bool hasWork) {
    if (query.trace.summaries) return clockedTimeOf(query, windows);
    const auto deviceOf = [&](std::size_t window) -> const Device& {
        return query.trace.devices[windows[window].device];
    };
    std::size_t clocked = 0;
    bool isSteady = true;
    for (std::size_t index = 0; index < windows.size(); ++index) {
        const std::vector<Counter::Sample>& speeds = deviceOf(index).clockSpeed;
        clocked += speeds.empty() ? 0 : 1;
        isSteady &= std::ranges::count(speeds, 1.0, &Counter::Sample::value) == std::ssize(speeds);
    }
    if (clocked == 0) return {};
    // With no throttling, which is usual, it only matters whether any op worked.
    if (isSteady && clocked == windows.size() && hasWork) return {1, 1};

    return clockedTimeOf(query, windows);
}

}  // namespace ridgeline
