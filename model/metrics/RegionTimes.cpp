#include "model/metrics/RegionTimes.h"

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"

namespace ridgeline {
namespace {

void addDevice(const Query& query, const DeviceWindow& window, IdVector<RegionId, RegionTime>& times) {
    const Trace& trace = query.trace;
    const auto& regions = query.derived<Regions>();
    const Regions::OfDevice& own = regions.devices[window.device];
    if (own.executions.empty()) return;
    const Events& markers = trace.lanes[own.lane].events;
    const Events& ops = trace.lanes[trace.devices[window.device].opLanes.front()].events;
    const UnitSampler sampler(trace, window.device);
    for (const TimeRange range : window.ranges) {
        const auto [first, last] = markers.candidates(range);
        auto each = std::ranges::lower_bound(own.executions, first, {}, &Regions::Execution::event);
        for (; each != own.executions.end() && each->event < last; ++each) {
            query.task.poll(each->event);
            const TimeRange event = markers.range(each->event);
            if (!range.touches(event)) continue;
            RegionTime& time = times[each->region];
            ++time.count;
            time.total += range.overlap(event);
            time.self += range.overlap(event);
            if (const std::optional<RegionId> parent = regions.all[each->region].parent)
                times[*parent].self -= range.overlap(event);
            if (!time.longest || event.duration() > trace.rangeOf(*time.longest).duration())
                time.longest = {own.lane, each->event};
            if (sampler.hasAny()) sampler.add(range.intersection(event), ops.start(each->kernel), time.use);
        }
    }
}

struct TreeOrder {
    void add(std::optional<RegionId> parent, std::uint32_t depth, KernelRegions& kernel) {
        std::vector<RegionId>& own = children[{kernel.op, parent}];
        rankBy(own, [this](RegionId id) { return times[id].total; });
        for (const RegionId id : own) {
            RegionTime& time = kernel.regions.emplace_back(times[id]);
            std::tie(time.id, time.depth, time.self) =
                std::tuple(id, depth, std::max<Picoseconds>(0, time.self));
            add(id, depth + 1, kernel);
        }
    }

    IdVector<RegionId, RegionTime> times;
    std::map<std::pair<OpId, std::optional<RegionId>>, std::vector<RegionId>> children;
};

}  // namespace

std::vector<KernelRegions> regionsIn(const Query& query, std::span<const DeviceWindow> windows) {
    const auto& regions = query.derived<Regions>();
    if (regions.all.empty()) return {};
    TreeOrder order{IdVector<RegionId, RegionTime>(regions.all.size())};
    for (const DeviceWindow& window : windows) addDevice(query, window, order.times);
    for (const RegionId id : regions.all.ids()) {
        if (order.times[id].count > 0)
            order.children[{regions.all[id].op, regions.all[id].parent}].push_back(id);
    }
    std::vector<KernelRegions> kernels;
    for (const OpTotal& total : sumOps(query, windows)) {
        if (!order.children.contains({total.op, std::nullopt})) continue;
        KernelRegions& kernel = kernels.emplace_back(KernelRegions{total.op, total.total});
        order.add(std::nullopt, 0, kernel);
        for (const RegionTime& time : kernel.regions) {
            if (isWordIn(regions.all[time.id].name, "ep_wait_in ep_wait_out")) kernel.waiting += time.self;
        }
    }
    return kernels;
}

}  // namespace ridgeline
