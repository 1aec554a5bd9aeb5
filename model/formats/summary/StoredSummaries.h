#pragma once

#include <deque>
#include <mutex>

#include "model/formats/summary/Catalog.h"

namespace ridgeline::summary {

/// Merges the hosts' sums from their files as they are asked for, so that memory does not grow with hosts
/// times ops.
class StoredSummaries final : public Summaries {
public:
    struct Source : StoredHost {
        std::shared_ptr<const CatalogReader::Contents> catalog;
        DeviceId firstDevice{};
    };

    struct StoredDevice {
        HostId host{};
        std::vector<Picoseconds> instants;
        std::vector<SixTimes> budgets;  ///< up to each instant
        std::string flights;
        std::vector<TimeRange> barriers;
    };

    SixTimes budgetIn(DeviceId device, TimeRange range) const override;
    std::shared_ptr<const Ops> opsIn(std::span<const DeviceWindow> windows, const Task& task) const override;
    Totals totalsIn(std::span<const DeviceWindow> windows) const override;
    std::vector<LongGap> longestGapsIn(std::span<const DeviceWindow> windows, std::size_t most,
                                       const Task& task) const override;
    std::optional<IdVector<OpId, Picoseconds>> selfTimesInStep(
        std::int64_t step, std::span<const DeviceWindow> windows) const override;
    std::vector<OpId> orderOfOps(HostId host) const override;
    DeviceTransfers transfersOf(DeviceId device) const override;
    Coverage barriersOf(DeviceId device) const override;

    IdVector<HostId, Source> sources;
    IdVector<DeviceId, StoredDevice> devices;
    std::size_t opCount = 0;

private:
    using Cuts = std::vector<std::pair<HostId, const stored::Cut*>>;

    Cuts cutsOf(std::span<const DeviceWindow> windows) const;
    Ops noOps() const;

    mutable std::mutex mutex_;
    mutable std::deque<std::pair<Cuts, std::shared_ptr<const Ops>>> merged_;  ///< the last few of many hosts
    mutable StringPool hostEvents_;
};

}  // namespace ridgeline::summary
