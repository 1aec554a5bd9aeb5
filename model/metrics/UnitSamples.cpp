#include "model/metrics/UnitSamples.h"

#include "model/metrics/OpTotals.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

struct UnitNames {
    std::string_view series;
    std::string_view lanes;
};
constexpr std::array<UnitNames, kCoreUnits> kUnitNames{{{"MXU", "MXU"},
                                                        {"Vector ALU", "VALU"},
                                                        {"Scalar ALU", "SALU"},
                                                        {"Vector EUP", "EUP"},
                                                        {"XLU", "XLU"},
                                                        {"Vector Load", "VLD"},
                                                        {"Vector Store", "VST"}}};

/// Samples lie on the marks of bundles. A share between 0 and 100% is of several bundles, which take a few
/// clock cycles. Where such samples last less, the values stand beside the time that they are of: a real
/// v6e's matmuls read 0.
bool isTooBrief(const Counter* series) {
    constexpr Picoseconds kFewCycles = 2 * kNanosecond;
    std::size_t busy = 0;
    std::size_t tooShort = 0;
    for (std::size_t next = 1; series != nullptr && next < series->samples().size(); ++next) {
        const Counter::Sample sample = series->samples()[next - 1];
        if (sample.value <= 0 || sample.value >= 100) continue;
        ++busy;
        tooShort += series->samples()[next].time - sample.time < kFewCycles ? 1 : 0;
    }
    return 4 * tooShort > busy;
}

void addCount(const Counter* series, TimeRange range, std::optional<double>& sum) {
    if (series == nullptr) return;
    sum = sum.value_or(0);
    for (const Counter::Sample sample : series->samplesIn(range)) *sum += sample.value;
}

}  // namespace

void Accrued::add(const Counter& counter, TimeRange range, std::optional<Picoseconds> since) {
    const std::vector<Counter::Sample>& all = counter.samples();
    if (counter.isIncrement()) {
        const std::span<const Counter::Sample> within = counter.samplesIn({range.start, range.end + 1});
        if (within.empty()) return;
        for (const Counter::Sample sample : within.subspan(1)) amount += sample.value;
        time += within.back().time - within.front().time;
        return;
    }
    auto sample = std::ranges::upper_bound(all, range.start, {}, &Counter::Sample::time);
    if (sample != all.begin() && std::prev(sample)->time >= since) --sample;
    for (; sample != all.end() && sample->time < range.end; ++sample) {
        const Picoseconds held =
            range.overlap({sample->time, sample + 1 == all.end() ? range.end : sample[1].time});
        amount += sample->value * static_cast<double>(held);
        time += held;
    }
}

std::optional<double> SampledUse::measured(CoreUnit unit) const {
    if (unit > CoreUnit::Vector || 2 * cycles.time < time || !(cycles.mean() > 0)) return std::nullopt;
    const bool isMatrix = unit == CoreUnit::Matrix;
    double busy = 0;
    for (const Accrued& slot : isMatrix ? std::span<const Accrued>(matrixBusy) : vectorSlots) {
        if (slot.time == 0 || 2 * slot.time < time) return std::nullopt;
        busy += *slot.mean() * (isMatrix ? static_cast<double>(&slot - matrixBusy.data() + 1) / 2 : 0.25);
    }
    return percentOf(busy, *cycles.mean());
}

std::optional<double> SampledUse::percent(CoreUnit unit) const {
    if (const std::optional<double> counted = measured(unit)) return counted;
    const Accrued& planned = scheduled.at(static_cast<std::size_t>(unit));
    return 2 * planned.time >= time ? planned.mean() : std::nullopt;
}

UnitSampler::UnitSampler(const Trace& trace, DeviceId id) {
    const Device& device = trace.devices[id];
    if (device.opLanes.empty() || !device.is(DeviceKind::Tpu)) return;
    const LaneGroup& core = trace.groups[trace.groupOf(device)];
    const auto named = [&](std::string_view name) -> const Counter* {
        const auto found = std::ranges::find(core.counters, name, &Counter::name);
        hasAny_ |= found != core.counters.end();
        return found == core.counters.end() ? nullptr : &*found;
    };
    cycles_ = named("COUNT_CYCLES");
    matrixBusy_ = {named("COUNT_MXU_BUSY_1"), named("COUNT_MXU_BUSY_2")};
    for (std::size_t slot = 0; slot < vectorSlots_.size(); ++slot)
        vectorSlots_.at(slot) = named(fmt::format("COUNT_VECTOR_ALU_INSTRUCTION_{}", slot));
    for (std::size_t unit = 0; unit < kCoreUnits; ++unit) {
        scheduled_.at(unit) = named(kUnitNames.at(unit).series);
        for (const LaneId each : core.lanes) {
            const Lane& lane = trace.lanes[each];
            if (!lane.name.starts_with(kUnitNames.at(unit).lanes) || !lane.name.ends_with(" Instructions"))
                continue;
            instructions_.at(unit).push_back(&lane.events);
            hasAny_ = true;
        }
    }
    hasMisplacedSamples_ =
        trace.laneNamed(device, "Tensor Core") && std::ranges::any_of(scheduled_, isTooBrief);
    if (hasMisplacedSamples_) {
        scheduled_ = {};
    } else {
        spills_ = named("Vector Spills");
        fills_ = named("Vector Fills");
    }
}

bool UnitSampler::isMisplaced(const Counter& series) const {
    return hasMisplacedSamples_ && std::ranges::count(kUnitNames, series.name(), &UnitNames::series) > 0;
}

void UnitSampler::add(TimeRange range, Picoseconds kernelStart, SampledUse& use) const {
    use.time += range.duration();
    const auto addAll = [&](std::span<const Counter* const> series, std::span<Accrued> sums) {
        for (std::size_t index = 0; index < series.size(); ++index) {
            if (series[index] != nullptr) sums[index].add(*series[index], range, kernelStart);
        }
    };
    addAll({&cycles_, 1}, {&use.cycles, 1});
    addAll(matrixBusy_, use.matrixBusy);
    addAll(vectorSlots_, use.vectorSlots);
    addAll(scheduled_, use.scheduled);
    addCount(spills_, range, use.spills);
    addCount(fills_, range, use.fills);
    for (std::size_t unit = 0; unit < kCoreUnits; ++unit) {
        for (const Events* lane : instructions_.at(unit))
            addKnown(use.instructions.at(unit),
                     lane->firstStartingAtOrAfter(range.end) - lane->firstStartingAtOrAfter(range.start));
    }
}

void noteMisplacedSamples(const Trace& trace, std::span<const DeviceWindow> windows,
                          std::vector<Note>& notes) {
    if (std::ranges::any_of(windows, [&](const DeviceWindow& each) {
            return UnitSampler(trace, each.device).hasMisplacedSamples();
        }))
        notes.push_back(Note(
            "misplaced_samples",
            msg("The compiler's utilisation series (MXU, Vector ALU and so on) have busy samples that last "
                "less than their bundles need. Their times cannot be right, so they have no means here.")));
}

std::vector<TimeRange> selectedTimeOf(const Query& query, const DeviceWindow& window) {
    if (query.selection.ops.empty()) return window.ranges;
    const IdVector<OpId, bool> matching = matchingOps(query.trace, query.selection.ops);
    Coverage time;
    for (const TimeRange range : window.ranges) {
        sweepOps(query.trace, query.trace.devices[window.device], range, query.task,
                 [&](TimeRange event, OpId op) {
                     if (matching[op] && query.trace.ops[op].role != OpRole::Container)
                         time.add(range.intersection(event));
                 });
    }
    return time.spans();
}

}  // namespace ridgeline
