#include "model/metrics/Counters.h"

#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// With `isWhole`, the samples before the first op and after the last count too, but not their time.
std::optional<CounterRow> rowOf(const Counter& counter, std::span<const TimeRange> time, bool isWhole) {
    CounterRow row{.name = counter.name(), .unit = counter.unit()};
    std::optional<Counter::Bounds> bounds;
    const auto widen = [&](double value) {
        bounds = bounds ? Counter::Bounds{std::min(bounds->low, value), std::max(bounds->high, value)}
                        : Counter::Bounds{value, value};
    };
    const TimeRange ever{counter.span().start, counter.span().end + 1};
    double sum = 0;
    for (const TimeRange range : isWhole ? std::span(&ever, 1) : time) {
        if (const std::optional<double> held = counter.valueAt(range.start); held && !counter.isIncrement())
            widen(*held);
        // An increment is of the time before it.
        const Picoseconds later = counter.isIncrement() && !isWhole ? 1 : 0;
        for (const Counter::Sample sample : counter.samplesIn({range.start + later, range.end + later})) {
            widen(sample.value);
            sum += sample.value;
            ++row.samples;
        }
    }
    if (!bounds) return std::nullopt;
    std::tie(row.least, row.most) = std::pair(bounds->low, bounds->high);
    if (counter.isIncrement()) {
        row.total = sum;
        row.mean = sum / static_cast<double>(row.samples);
        return row;
    }
    Accrued level;
    for (const TimeRange range : time.empty() ? std::span(&ever, 1) : time) level.add(counter, range);
    row.mean = row.least == row.most ? row.least : level.mean();
    return row;
}

void addDevice(const Query& query, const DeviceWindow& window, std::span<const GroupId> groups,
               std::vector<CounterRow>& rows) {
    const Trace& trace = query.trace;
    const std::vector<TimeRange> time = selectedTimeOf(query, window);
    const UnitSampler sampler(trace, window.device);
    for (const GroupId group : groups) {
        for (const Counter& counter : trace.groups[group].counters) {
            query.task.throwIfCancelled();
            if (const std::optional<CounterRow> row =
                    rowOf(counter, time, window.isWhole && query.selection.ops.empty())) {
                rows.push_back(*row);
                std::tie(rows.back().device, rows.back().group) = std::pair(window.device, group);
                if (sampler.isMisplaced(counter)) rows.back().mean.reset();
            }
        }
    }
    for (const Readout& each :
         readoutsApply(query) ? trace.devices[window.device].readouts : std::span<const Readout>())
        rows.push_back({window.device, groups.front(), each.name, Unit::Count, each.samples, each.least,
                        each.most, each.total / static_cast<double>(each.samples), each.total});
}

}  // namespace

std::vector<CounterRow> countersIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    std::map<DeviceId, std::vector<GroupId>> groups;
    for (const GroupId id : trace.groups.ids()) {
        const LaneGroup& group = trace.groups[id];
        if (hasCounters(trace, group)) groups[*group.device].push_back(id);
    }
    std::vector<CounterRow> rows;
    for (const auto& [device, own] : groups) {
        if (const auto window = std::ranges::find(windows, device, &DeviceWindow::device);
            window != windows.end()) {
            addDevice(query, *window, own, rows);
        } else if (readoutsApply(query) && query.selection.includes(trace, device)) {
            addDevice(query, {.device = device, .isWhole = true}, own, rows);  // it ran no op
        }
    }
    return rows;
}

UnitUse measuredUseIn(const Query& query, std::span<const DeviceWindow> windows) {
    UnitUse use;
    for (const auto share : kUnitShares) {
        const auto isKnown = [&](const DeviceWindow& each) {
            return (query.trace.devices[each.device].measured.*share).has_value();
        };
        if (!readoutsApply(query) || !std::ranges::all_of(windows, isKnown)) continue;
        for (const DeviceWindow& each : windows)
            addKnown(use.*share, *(query.trace.devices[each.device].measured.*share) /
                                     static_cast<double>(windows.size()));
    }
    SampledUse sampled;
    for (const DeviceWindow& window : windows) {
        const UnitSampler sampler(query.trace, window.device);
        if (!sampler.hasCycles()) return use;
        for (const TimeRange range : selectedTimeOf(query, window)) sampler.add(range, range.start, sampled);
    }
    if (!use.matrix) use.matrix = sampled.measured(CoreUnit::Matrix);
    if (!use.vector) use.vector = sampled.measured(CoreUnit::Vector);
    return use;
}

std::map<OpId, SampledUse> sampledUseByOp(const Query& query, std::span<const DeviceWindow> windows) {
    std::map<OpId, SampledUse> uses;
    for (const DeviceWindow& window : windows) {
        const UnitSampler sampler(query.trace, window.device);
        if (!sampler.hasAny()) continue;
        const IdVector<OpId, bool> matching = matchingOps(query.trace, query.selection.ops);
        for (const TimeRange range : window.ranges) {
            sweepOps(query.trace, query.trace.devices[window.device], range, query.task,
                     [&](TimeRange event, OpId op) {
                         if (matching[op] && query.trace.ops[op].role == OpRole::Work)
                             sampler.add(range.intersection(event), event.start, uses[op]);
                     });
        }
    }
    return uses;
}

}  // namespace ridgeline
