#include "model/metrics/replay/Shares.h"

#include "model/store/Transfers.h"

namespace ridgeline::replay {
namespace {

// A Share's names. Single ops vary too much from one device to the next to be evened out each.
constexpr std::uint32_t kNoWork = 0;
constexpr std::uint32_t kWork = 1;  // plus the barriers passed in the step
constexpr std::uint32_t kOfHost = 1U << 31;

const Step* stepBegunBy(const Device& device, Picoseconds time) {
    const auto after =
        std::ranges::upper_bound(device.steps, time, {}, [](const Step& step) { return step.range.start; });
    return after == device.steps.begin() ? nullptr : &after[-1];
}

std::int64_t numberOf(const Step* step) {
    return step != nullptr ? step->number : std::numeric_limits<std::int64_t>::min();
}

/// Whether the graph has all of the step, or the device has no steps. Of many, the last may be cut unnoticed.
bool isComparable(const Device& device, const Step* step, TimeRange graph) {
    if (step == nullptr) return device.steps.empty();
    return !step->isPartial && graph.overlap(step->range) == step->range.duration() &&
           (step != &device.steps.back() || device.steps.size() <= 2);
}

/// The starts of a device's collectives, if its work stops for them. The straggler may change from one to the
/// next.
std::vector<Picoseconds> barriersOf(const DeviceTransfers& device) {
    std::vector<Picoseconds> starts;
    Picoseconds time = 0;
    Picoseconds hidden = 0;
    for (const Flight& flight : device.flights) {
        if (!flight.instance || flight.isPaired) continue;
        starts.push_back(flight.range.start);
        time += flight.range.duration();
        hidden += device.work.within(flight.range);
    }
    return hidden > time / 20 ? std::vector<Picoseconds>() : starts;
}

/// Of an even number, the shorter of the two.
Picoseconds middleOf(std::vector<Picoseconds> times) {
    std::ranges::sort(times);
    return times[(times.size() - 1) / 2];
}

}  // namespace

Shares::Shares(const Query& query, TimeRange range)
    : trace_(query.trace), range_(range), firstDevices_(trace_.hosts.size()) {
    for (const DeviceTransfers& device : query.derived<Transfers>().devices)
        barriers_.add(barriersOf(device));
    // Shares can be compared only if all devices have the same barriers.
    const auto countOf = [](const std::vector<Picoseconds>& barriers) { return barriers.size(); };
    if (std::ranges::adjacent_find(barriers_, std::not_equal_to(), countOf) != barriers_.end())
        std::ranges::fill(barriers_, std::vector<Picoseconds>());
    for (const DeviceId device : trace_.devices.ids()) {
        std::optional<DeviceId>& first = firstDevices_[trace_.devices[device].host];
        if (!first || trace_.devices[*first].steps.empty()) first = device;
    }
}

Share Shares::ofOp(EventRef event, Picoseconds start) const {
    const DeviceId device = *trace_.groups[trace_.lanes[event.lane].group].device;
    const bool works = trace_.ops[*trace_.typeOf(event).op].kind != Kind::Communication;
    const std::vector<Picoseconds>& barriers = barriers_[device];
    const Step* step = stepBegunBy(trace_.devices[device], start);
    const auto passed =
        std::ranges::upper_bound(barriers, start) -
        (step != nullptr ? std::ranges::lower_bound(barriers, step->range.start) : barriers.begin());
    return {numberOf(step), static_cast<std::uint32_t>(device),
            works && isComparable(trace_.devices[device], step, range_)
                ? kWork + static_cast<std::uint32_t>(passed)
                : kNoWork};
}

Share Shares::ofHost(LaneId thread, FunctionId function, Picoseconds start) const {
    const HostId host = trace_.groups[trace_.lanes[thread].group].host;
    const Device& device = trace_.devices[*firstDevices_[host]];
    const Step* step = stepBegunBy(device, start);
    return {numberOf(step), static_cast<std::uint32_t>(host),
            isComparable(device, step, range_) ? kOfHost | static_cast<std::uint32_t>(function) : kNoWork};
}

absl::flat_hash_map<Share, double> evenedOut(const absl::flat_hash_map<Share, Picoseconds>& times) {
    constexpr double kClearly = 1.05;
    struct HostTotal {
        Picoseconds all = 0;
        Picoseconds excess = 0;
    };
    std::map<std::pair<std::int64_t, std::uint32_t>, std::vector<Picoseconds>> ofRanks;
    std::map<std::int64_t, std::map<std::uint32_t, HostTotal>> hosts;
    for (const auto& [share, time] : times) {
        const auto [step, rank, name] = share;
        ofRanks[{step, name}].push_back(time);
        if ((name & kOfHost) != 0) hosts[step][rank].all += time;
    }
    for (auto& [key, all] : ofRanks) {
        if ((key.second & kOfHost) != 0) all.resize(hosts[key.first].size());
        all = {middleOf(all)};
    }
    absl::flat_hash_map<Share, double> factors;
    for (const auto& [share, time] : times) {
        const auto [step, rank, name] = share;
        const Picoseconds usual = ofRanks[{step, name}].front();
        if (name == kNoWork || static_cast<double>(time) <= kClearly * static_cast<double>(usual)) continue;
        factors[share] = static_cast<double>(usual) / static_cast<double>(time);
        if ((name & kOfHost) != 0) hosts[step][rank].excess += time - usual;
    }
    std::map<std::int64_t, Picoseconds> usualTotals;
    for (const auto& [step, ranks] : hosts) {
        const auto totals = ranks | std::views::values | std::views::transform(&HostTotal::all);
        usualTotals[step] = middleOf({totals.begin(), totals.end()});
    }
    for (auto& [share, factor] : factors) {
        const auto [step, rank, name] = share;
        if ((name & kOfHost) == 0) continue;
        const HostTotal own = hosts[step][rank];
        factor = 1 - ((1 - factor) * std::clamp(static_cast<double>(own.all - usualTotals[step]) /
                                                    static_cast<double>(own.excess),
                                                0.0, 1.0));
    }
    return factors;
}

}  // namespace ridgeline::replay
