#include "model/metrics/Hosts.h"

#include "model/base/Parallel.h"
#include "model/base/Statistics.h"
#include "model/metrics/Efficiency.h"
#include "model/metrics/Gaps.h"
#include "model/metrics/Stragglers.h"
#include "model/metrics/WholeSteps.h"

namespace ridgeline {
namespace {

/// A wait that compute hides costs nothing, so it is no more than the exposed communication.
Picoseconds exposedWaitingIn(const Query& query, const DeviceWindow& window, const Budget& budget,
                             const IdVector<OpId, bool>& ops) {
    Lateness late;
    for (const TimeRange range : window.ranges)
        late.add(query.derived<Transfers>(), window.device, range, ops);
    return std::min(late.waiting, budget[Part::Communication]);
}

HostMeans timesOf(const Query& query, const WholeSteps& whole, std::span<const Budget> budgets,
                  std::size_t first, std::size_t last, const IdVector<OpId, bool>& ops) {
    const std::span<const DeviceWindow> windows = std::span(whole.windows).subspan(first, last - first);
    std::int64_t units = 0;
    Picoseconds waiting = 0;
    for (std::size_t index = first; index < last; ++index) {
        units += whole.steps.empty() ? 1 : std::ssize(whole.steps[index]);
        waiting += exposedWaitingIn(query, whole.windows[index], budgets[index], ops);
    }
    const Budget budget = totalOf(budgets.subspan(first, last - first));
    const Picoseconds input =
        query.trace.hasTrueTimes ? idleTimesIn(query, windows)[static_cast<std::size_t>(Cause::Input)] : 0;
    const ClockedTime clocked = clockedTimeOf(query, windows);
    const Picoseconds rest = budget[Part::Idle] + budget[Part::Unrecorded];
    HostMeans times{query.trace.devices[windows.front().device].host,
                    std::ssize(windows),
                    budget.total(),
                    waiting,
                    {budget.total() - budget[Part::Communication] - rest, input,
                     budget[Part::Communication] - waiting, rest - input},
                    percentOf(clocked.nominal, clocked.measured)};
    for (Picoseconds* time : {&times.step, &times.waiting}) *time /= units;
    for (Picoseconds& time : times.parts) time /= units;
    return times;
}

/// A part differs if it is further from the median than 2% of the step, and than five times the hosts' spread
/// or a tenth of their own time.
void findDifferences(std::vector<HostMeans>& hosts) {
    const auto across = [&](const auto& of) {
        std::vector<Picoseconds> values;
        std::ranges::transform(hosts, std::back_inserter(values), of);
        return values;
    };
    // Of two, the faster is the norm.
    const auto middleOf = [](std::vector<Picoseconds> values) {
        const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
        std::ranges::nth_element(values, middle);
        return *middle;
    };
    const Picoseconds least = middleOf(across(&HostMeans::step)) / 50;
    const Picoseconds enough = middleOf(across(&HostMeans::own)) / 10;
    const auto clocks =
        across([](const HostMeans& host) { return std::llround(100 * host.clock.value_or(100)); });
    const double usualClock = static_cast<double>(std::ranges::max(clocks)) / 100;
    for (std::size_t part = 0; part < kTimedAspects; ++part) {
        std::vector<Picoseconds> values =
            across([part](const HostMeans& host) { return host.parts.at(part); });
        const Picoseconds middle = middleOf(values);
        for (Picoseconds& value : values) value = std::abs(value - middle);
        const Picoseconds limit = std::max(least, std::min(5 * middleOf(values), enough));
        for (HostMeans& host : hosts) {
            const Picoseconds difference = host.parts.at(part) - middle;
            // What takes longer is the cause, and what then takes less only its effect.
            if (std::abs(difference) > limit && std::pair(difference > 0, std::abs(difference)) >
                                                    std::pair(host.difference > 0, std::abs(host.difference)))
                std::tie(host.differs, host.difference) = std::pair(static_cast<Aspect>(part), difference);
        }
    }
    for (HostMeans& host : hosts) {
        const double lost =
            (1 - (host.clock.value_or(usualClock) / usualClock)) * static_cast<double>(host.parts.front());
        if (host.differs == Aspect::Compute && host.difference > 0 &&
            2 * lost > static_cast<double>(host.difference))
            host.differs = Aspect::Clock;
    }
}

std::vector<HostGroup> groupHosts(std::vector<HostMeans>& hosts) {
    std::vector<HostGroup> groups(1);
    std::vector<std::vector<Picoseconds>> differences(1);
    for (HostMeans& host : hosts) {
        const auto same = std::ranges::find_if(groups, [&](const HostGroup& group) {
            return group.differs == host.differs && (group.difference < 0) == (host.difference < 0);
        });
        host.group = same - groups.begin();
        if (host.group == groups.size()) groups.push_back({host.differs, host.difference});
        differences.resize(groups.size());
        groups[host.group].hosts.push_back(host.host);
        differences[host.group].push_back(host.difference);
    }
    for (std::size_t group = 0; group < groups.size(); ++group)
        groups[group].difference = medianOf(differences[group]).value_or(0);
    return groups;
}

}  // namespace

HostsAlike hostsAlikeIn(const Query& asked) {
    const Query query = asked.unfiltered();
    const WholeSteps whole(query);
    HostsAlike result{.basis = whole.describe(), .notes = whole.notes};
    if (whole.windows.empty()) return result;
    const std::vector<Budget> budgets = budgetsOf(query, whole.windows);
    const auto hostOf = [&](std::size_t index) {
        return query.trace.devices[whole.windows[index].device].host;
    };
    std::vector<std::size_t> firsts;
    for (std::size_t index = 0; index < whole.windows.size(); ++index) {
        if (index == 0 || hostOf(index) != hostOf(index - 1)) firsts.push_back(index);
    }
    result.hosts.resize(firsts.size());
    firsts.push_back(whole.windows.size());
    const IdVector<OpId, bool> ops(query.trace.ops.size(), true);
    query.derived<Transfers>();
    parallelFor(result.hosts.size(), [&](std::size_t index) {
        query.task.throwIfCancelled();
        result.hosts[index] = timesOf(query, whole, budgets, firsts[index], firsts[index + 1], ops);
    });
    rankBy(result.hosts, &HostMeans::own);
    findDifferences(result.hosts);
    result.groups = groupHosts(result.hosts);
    if (const std::vector<HostId>& usual = result.groups.front().hosts; !usual.empty())
        result.typical = usual[usual.size() / 2];
    if (std::ranges::any_of(result.hosts, [](const HostMeans& host) { return host.waiting > 0; }))
        noteUnalignedHosts(query.trace, result.notes);
    return result;
}

std::vector<HostStep> hostStepsIn(const Query& asked) {
    const Query query = asked.unfiltered();
    const WholeSteps whole(query, Waits::Small);
    std::vector<DeviceWindow> windows;
    std::vector<std::int64_t> numbers;
    for (std::size_t index = 0; index < whole.steps.size(); ++index) {
        for (const Step& step : whole.steps[index]) {
            windows.push_back({whole.windows[index].device, {step.range}});
            numbers.push_back(step.number);
        }
    }
    const std::vector<Budget> budgets = budgetsOf(query, windows);
    const IdVector<OpId, bool> ops(query.trace.ops.size(), true);
    std::map<std::pair<HostId, std::int64_t>, std::array<std::int64_t, 3>> sums;
    for (std::size_t index = 0; index < windows.size(); ++index) {
        query.task.poll(index);
        auto& [devices, duration, waiting] =
            sums[{query.trace.devices[windows[index].device].host, numbers[index]}];
        ++devices;
        duration += budgets[index].total();
        waiting += exposedWaitingIn(query, windows[index], budgets[index], ops);
    }
    std::vector<HostStep> steps;
    steps.reserve(sums.size());
    for (const auto& [key, sum] : sums)
        steps.push_back({key.first, key.second, sum[1] / sum[0], sum[2] / sum[0]});
    return steps;
}

}  // namespace ridgeline
