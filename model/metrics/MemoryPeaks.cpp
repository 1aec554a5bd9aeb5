#include "model/metrics/MemoryPeaks.h"

#include "model/hlo/Buffers.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"

namespace ridgeline {

AllocatorEvent eventOf(const Trace& trace, const Allocator::Change& change) {
    return trace.details->allocatorEvent(trace.lanes[change.event.lane], change.event.index)
        .value_or(AllocatorEvent());
}

// From the first selected instant to the last: a host allocates between the devices' steps too.
std::span<const Allocator::Change> selectedChanges(const Query& query, const Allocator& allocator) {
    const Selection& selection = query.selection;
    const bool isSelected =
        allocator.device ? selection.includes(query.trace, *allocator.device)
                         : selection.includes(query.trace, allocator.host) && selection.devices.empty();
    if (!isSelected) return {};
    if (!selection.limitsTime()) return allocator.changes;
    std::optional<TimeRange> span =
        selection.steps.empty() && !selection.iteration ? selection.range : std::nullopt;
    for (const DeviceWindow& window : span ? std::vector<DeviceWindow>() : query.windows()) {
        for (const TimeRange range : window.ranges) extend(span, range);
    }
    if (!span) return {};
    auto first = std::ranges::upper_bound(allocator.changes, span->start, {}, &Allocator::Change::time);
    if (first != allocator.changes.begin()) --first;  // what it left still holds
    return {first, std::max(first, std::ranges::lower_bound(allocator.changes, span->end, {},
                                                            &Allocator::Change::time))};
}

std::vector<HeapPeak> heapPeaksOf(const Query& query) {
    std::vector<HeapPeak> peaks;
    for (const Allocator& allocator : query.derived<Allocators>().all) {
        const Allocator::Change* highest = nullptr;
        for (const Allocator::Change& change : selectedChanges(query, allocator)) {
            if (highest == nullptr || change.inUse >= highest->inUse) highest = &change;
        }
        if (highest == nullptr) continue;
        HeapPeak& peak = peaks.emplace_back(
            HeapPeak{&allocator, static_cast<std::size_t>(highest - allocator.changes.data()),
                     eventOf(query.trace, *highest)});
        peak.capacity = peak.state.capacity || !allocator.device
                            ? peak.state.capacity
                            : query.trace.devices[*allocator.device].memoryBytes;
    }
    rankBy(peaks,
           [](const HeapPeak& peak) { return std::pair(!peak.allocator->isOnHost, peak.state.inUse()); });
    return peaks;
}

std::vector<PlannedProgram> plannedPrograms(const Query& query) {
    const Trace& trace = query.trace;
    IdVector<ProgramId, bool> ran(trace.programs.size());
    for (const OpTotal& total :
         trace.programs.empty() ? std::vector<OpTotal>() : sumOps(query.unfiltered())) {
        if (trace.ops[total.op].program) ran[*trace.ops[total.op].program] = true;
    }
    std::vector<PlannedProgram> programs;
    for (const ProgramId id : trace.programs.ids()) {
        query.task.throwIfCancelled();
        const hlo::Module* module = trace.details->program(id);
        if (module != nullptr && module->bufferSizes())
            programs.push_back({id, module, ran[id], std::ranges::max(hlo::memoryPlanOf(*module, 0).bytes)});
    }
    rankBy(programs, [](const PlannedProgram& program) { return std::pair(program.ran, program.peak); });
    return programs;
}

std::optional<double> plannedPeakOf(const Query& query) {
    if (query.trace.summaries) {
        std::optional<double> peak;
        for (const HostId host : query.trace.hosts.ids()) {
            if (query.selection.includes(query.trace, host))
                peak = std::max(peak, query.trace.summaries->hosts[host].plannedPeak);
        }
        return peak;
    }
    const std::vector<PlannedProgram> programs = plannedPrograms(query);
    return programs.empty() || !programs.front().ran ? std::nullopt : std::optional(programs.front().peak);
}

}  // namespace ridgeline
