#include "model/formats/summary/StoredSummaries.h"

#include <numeric>

#include "model/base/Parallel.h"
#include "model/formats/summary/Columns.h"

namespace ridgeline::summary {
namespace {

/// Damage that `read` finds becomes an error that names the host's file.
template <typename Read>
auto readFrom(const StoredHost& source, const Read& read) {
    try {
        return read();
    } catch (const Damage&) {
        throw damagedFile(*source.file);
    }
}

TimeByCause causesIn(const Column& column) {
    TimeByCause times{};
    require(std::cmp_equal(column.size(), times.size()) && std::ranges::min(column) >= 0);
    std::ranges::transform(column, times.begin(), checkedTime);
    return times;
}

}  // namespace

StoredSummaries::Cuts StoredSummaries::cutsOf(std::span<const DeviceWindow> windows) const {
    Cuts cuts;
    while (!windows.empty()) {
        const HostId host = devices[windows.front().device].host;
        const auto others = std::ranges::find_if(
            windows, [&](const DeviceWindow& each) { return devices[each.device].host != host; });
        const auto& kept = sources[host].host.cuts();
        const auto cut = std::ranges::find(
            kept, keyOf({windows.begin(), others}, sources[host].firstDevice, hosts[host].shift),
            &stored::Cut::key);
        if (cut == kept.end()) throw NeedsEvents();
        cuts.emplace_back(host, &*cut);
        windows = {others, windows.end()};
    }
    return cuts;
}

Summaries::Ops StoredSummaries::noOps() const {
    Ops ops{IdVector<OpId, OpSums>(opCount), IdVector<OpId, double>(opCount)};
    ops.avoidable.fill(ops.own);
    return ops;
}

SixTimes StoredSummaries::budgetIn(DeviceId device, TimeRange range) const {
    const StoredDevice& own = devices[device];
    const auto upTo = [&](Picoseconds time) -> const SixTimes& {
        const auto found = std::ranges::lower_bound(own.instants, time - hosts[own.host].shift);
        if (found == own.instants.end() || *found != time - hosts[own.host].shift) throw NeedsEvents();
        return own.budgets[found - own.instants.begin()];
    };
    SixTimes times{};
    std::ranges::transform(upTo(range.end), upTo(range.start), times.begin(), std::minus());
    return times;
}

std::shared_ptr<const Summaries::Ops> StoredSummaries::opsIn(std::span<const DeviceWindow> windows,
                                                             const Task& task) const {
    constexpr std::size_t kKept = 4;
    const Cuts cuts = cutsOf(windows);
    // Choices of time that differ only in name have one blob.
    const auto isSame = [&](const auto& entry) {
        return std::ranges::equal(entry.first, cuts, [](const auto& a, const auto& b) {
            return a.first == b.first && a.second->ops() == b.second->ops();
        });
    };
    if (const std::scoped_lock lock(mutex_); std::ranges::any_of(merged_, isSame))
        return std::ranges::find_if(merged_, isSame)->second;
    struct Partial {
        explicit Partial(const StoredSummaries& of) : ops(of.noOps()) {}
        Ops ops;
        stored::OpSums stored;
        double time = 0;
    };
    PerThread<Partial> partials;
    parallelFor(cuts.size(), [&](std::size_t index) {
        task.throwIfCancelled();
        Partial& partial = partials.local(*this);
        const Source& source = sources[cuts[index].first];
        readFrom(source, [&] {
            source.readBlob(cuts[index].second->ops(), partial.stored);
            addOpSums(partial.stored, source.catalog->ops, partial.ops, partial.time);
        });
    });
    const auto all = std::make_shared<Ops>(noOps());
    double time = 0;
    for (const Partial& partial : partials.all()) {
        time += partial.time;
        if (time > 5.0 * kLongest) throw damagedFile(*sources[cuts.front().first].file);
        for (const OpId op : all->sums.ids()) {
            all->sums[op].add(partial.ops.sums[op]);
            all->own[op] += partial.ops.own[op];
            for (std::size_t pattern = 0; pattern < kPatterns.size(); ++pattern)
                all->avoidable.at(pattern)[op] += partial.ops.avoidable.at(pattern)[op];
        }
    }
    if (cuts.size() < 2) return all;
    const std::scoped_lock lock(mutex_);
    merged_.emplace_front(cuts, all);
    merged_.resize(std::min(merged_.size(), kKept));
    return all;
}

Summaries::Totals StoredSummaries::totalsIn(std::span<const DeviceWindow> windows) const {
    Totals totals;
    for (const auto& each : cutsOf(windows)) {
        const stored::Cut& cut = *each.second;
        readFrom(sources[each.first], [&] {
            std::ranges::transform(totals.idle, causesIn(cut.idle()), totals.idle.begin(), std::plus());
            require(std::ranges::max(totals.idle) < 4 * kLongest && cut.gap_count() >= 0 &&
                    cut.gap_count() < std::int64_t{1} << 36);
            require(cut.clocked() >= 0 && cut.clocked() < kLongest && cut.clocked_at_nominal() >= 0 &&
                    cut.clocked_at_nominal() < kLongest);
        });
        totals.gaps += cut.gap_count();
        totals.clocked += cut.clocked();
        totals.clockedAtNominal += cut.clocked_at_nominal();
    }
    return totals;
}

std::vector<Summaries::LongGap> StoredSummaries::longestGapsIn(std::span<const DeviceWindow> windows,
                                                               std::size_t most, const Task& task) const {
    const Cuts cuts = cutsOf(windows);
    std::vector<LongGap> longest;
    Picoseconds shortest = 0;
    const auto keepLongest = [&] {
        std::ranges::sort(longest, {}, [](const LongGap& gap) {
            return std::tuple(-gap.range.duration(), gap.device, gap.range.start);
        });
        if (longest.size() < most) return;
        longest.resize(most);
        shortest = longest.back().range.duration();
    };
    const auto addGaps = [&](HostId host, const stored::Gaps& gaps) {
        const Source& source = sources[host];
        const std::scoped_lock lock(mutex_);
        for (const stored::Gap& each : gaps.longest()) {
            LongGap gap{.device = static_cast<DeviceId>(static_cast<std::uint32_t>(source.firstDevice) +
                                                        each.device()),
                        .causes = causesIn(each.causes()),
                        .isSetUp = each.is_set_up()};
            require(std::cmp_less(each.device(), source.catalog->peaks.size()) &&
                    std::cmp_less(each.host_event(), gaps.host_events_size()) &&
                    (!each.has_next() || each.next() < source.catalog->ops.size()) &&
                    std::ranges::max(gap.causes) < kLongest / 8);
            gap.range.start = checkedTime(each.start()) + hosts[host].shift;
            gap.range.end = std::accumulate(gap.causes.begin(), gap.causes.end(), gap.range.start);
            if (gap.range.duration() < shortest) break;
            if (each.has_next()) gap.next = source.catalog->ops[each.next()];
            gap.hostEvent = hostEvents_.intern(gaps.host_events(static_cast<int>(each.host_event())));
            longest.push_back(gap);
        }
        if (longest.size() > 2 * most) keepLongest();
    };
    parallelFor(cuts.size(), [&](std::size_t index) {
        task.throwIfCancelled();
        const HostId host = cuts[index].first;
        readFrom(sources[host], [&] {
            stored::Gaps gaps;
            sources[host].readBlob(cuts[index].second->gaps(), gaps);
            addGaps(host, gaps);
        });
    });
    keepLongest();
    return longest;
}

std::optional<IdVector<OpId, Picoseconds>> StoredSummaries::selfTimesInStep(
    std::int64_t step, std::span<const DeviceWindow> windows) const {
    std::map<HostId, std::uint32_t> blobs;
    for (const DeviceWindow& window : windows) {
        const HostId host = devices[window.device].host;
        const auto& kept = sources[host].host.step_times();
        const auto found = std::ranges::find(kept, step, &stored::StepTimes::step);
        if (found == kept.end()) return std::nullopt;
        blobs[host] = found->self_times();
    }
    const std::vector<std::pair<HostId, std::uint32_t>> listed(blobs.begin(), blobs.end());
    IdVector<OpId, Picoseconds> times(opCount);
    Picoseconds all = 0;
    parallelFor(listed.size(), [&](std::size_t index) {
        const Source& source = sources[listed[index].first];
        readFrom(source, [&] {
            stored::Column column;
            source.readBlob(listed[index].second, column);
            require(std::cmp_equal(column.values_size(), source.catalog->ops.size()));
            const std::scoped_lock lock(mutex_);
            for (int row = 0; row < column.values_size(); ++row) {
                require((all += std::abs(checkedTime(column.values(row)))) < 4 * kLongest);
                times[source.catalog->ops[row]] += column.values(row);
            }
        });
    });
    return times;
}

std::vector<OpId> StoredSummaries::orderOfOps(HostId host) const {
    const Source& source = sources[host];
    return readFrom(source, [&] {
        stored::Column column;
        if (source.host.has_op_order()) source.readBlob(source.host.op_order(), column);
        std::vector<OpId> order;
        for (const std::int64_t place : column.values()) {
            require(place >= 0 && place < std::ssize(source.catalog->ops));
            order.push_back(source.catalog->ops[place]);
        }
        return order;
    });
}

DeviceTransfers StoredSummaries::transfersOf(DeviceId device) const {
    const HostId host = devices[device].host;
    return readFrom(sources[host], [&] {
        stored::Flights flights;
        require(flights.ParseFromString(devices[device].flights));
        return readFlights(flights, sources[host].catalog->ops, hosts[host].shift);
    });
}

Coverage StoredSummaries::barriersOf(DeviceId device) const {
    const Picoseconds shift = hosts[devices[device].host].shift;
    std::vector<TimeRange> waits = devices[device].barriers;
    for (TimeRange& wait : waits) wait = {wait.start + shift, wait.end + shift};
    return Coverage::of(std::move(waits));
}

}  // namespace ridgeline::summary
