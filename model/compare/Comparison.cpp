#include "model/compare/Comparison.h"

#include <algorithm>
#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/store/JobSize.h"

namespace ridgeline {

namespace {

/// Both runs count their steps by one rule.
Waits sharedWaits(std::pair<Waits, Waits> waits) {
    const auto [least, most] = std::minmax(waits.first, waits.second);
    return least == Waits::Small && most == Waits::Unknown ? Waits::Small : most;
}

/// A run without steps has all of its idle time, so the other keeps its waits.
std::pair<Waits, Waits> waitsOfBoth(const std::array<Query, 2>& queries) {
    const auto hasSteps = [](const Query& query) { return !WholeSteps(query).steps.empty(); };
    return {waitsOf(queries[hasSteps(queries[0]) ? 0 : 1]), waitsOf(queries[hasSteps(queries[1]) ? 1 : 0])};
}

bool usesAccelerator(const RunMeans& run) {
    return std::ranges::any_of(run.whole.windows, [&](const DeviceWindow& window) {
        return !run.query.trace.devices[window.device].is(DeviceKind::Cpu);
    });
}

/// The devices that are compared. Beside accelerators, a CPU stands in for none.
struct Members {
    explicit Members(const RunMeans& run) {
        const Trace& trace = run.query.trace;
        const bool skipsCpus = usesAccelerator(run);
        for (const DeviceWindow& window : run.whole.windows) {
            const Device& device = trace.devices[window.device];
            if (skipsCpus && device.is(DeviceKind::Cpu)) continue;
            hosts.insert(trace.hosts[device.host].name);
            ordinals.insert(parseInteger(afterLast(device.name, ':')).value_or(0));
            ++devices;
        }
        for (const DeviceId id : trace.devices.ids())
            listed +=
                run.query.selection.includes(trace, id) && !trace.devices[id].is(DeviceKind::Cpu) ? 1 : 0;
    }

    std::set<std::string_view> hosts;
    std::set<std::int64_t> ordinals;
    std::int64_t devices = 0;
    std::int64_t listed = 0;  ///< with those that have no ops or no steps
};

bool hasLostDevices(const RunMeans& a, const RunMeans& b) {
    if (usesAccelerator(a) && !usesAccelerator(b)) return true;
    const Members before(a);
    const Members after(b);
    const auto isRank = [](std::string_view name) { return name.starts_with("rank"); };
    const bool lacksRank = std::ranges::all_of(before.hosts, isRank) &&
                           std::ranges::all_of(after.hosts, isRank) &&
                           !std::ranges::includes(after.hosts, before.hosts);
    if (after.devices >= before.devices && !lacksRank) return false;
    const auto& sizeA = a.query.derived<JobSize>();
    const auto& sizeB = b.query.derived<JobSize>();
    if (sizeA.stated && sizeB.stated && sizeA.stated != sizeB.stated) return false;
    if (sizeA.communicates && !sizeB.communicates && !sizeB.stated) return false;
    if (lacksRank || after.listed >= before.devices) return true;
    // A profiler lists all of a host's devices, so with as many hosts this is a smaller machine.
    if (after.hosts.size() >= before.hosts.size()) return false;
    // Ascend's folders have new names in each run, but their devices keep their numbers.
    const bool areSameRanks = std::ranges::includes(before.hosts, after.hosts) ||
                              (a.query.trace.devices[a.whole.windows.front().device].is(DeviceKind::Npu) &&
                               std::ranges::includes(before.ordinals, after.ordinals));
    return (sizeA.stated && sizeB.stated) || areSameRanks;
}

/// A host that is named need be in only one run, but B must then have its like.
bool lacksNamedHost(const Query& a, const Query& b) {
    const std::vector<std::string>& named = b.selection.hosts;
    const auto isInA = [&](const std::string& name) {
        return std::ranges::count(a.selection.hosts, name) > 0;
    };
    return a.selection.hosts.size() > named.size() && std::ranges::all_of(named, isInA) &&
           (!named.empty() || b.trace.hosts.size() > 1);
}

const StageTimes* findStage(const std::vector<StageTimes>& stages, ServingStage stage) {
    const auto found = std::ranges::find(stages, stage, &StageTimes::stage);
    return found == stages.end() ? nullptr : &*found;
}

std::array<Query, 2> inOneStage(std::array<Query, 2> queries,
                                const std::array<std::vector<StageTimes>, 2>& stages) {
    const StageTimes* longest = nullptr;
    for (const StageTimes& each : stages[0]) {
        if (findStage(stages[1], each.stage) != nullptr && (longest == nullptr || each.time > longest->time))
            longest = &each;
    }
    for (Query& query : queries) {
        if (longest != nullptr) query.selection.stage = longest->stage;
    }
    return queries;
}

}  // namespace

Comparison::Comparison(const Query& first, const Query& second, const std::vector<HandPair>& byHand)
    : handPairs(byHand),
      stages{stageTimesIn(first.trace, first.windows()), stageTimesIn(second.trace, second.windows())},
      queries(inOneStage({first, second}, stages)),
      waits(waitsOfBoth(queries)),
      a(queries[0], sharedWaits(waits)),
      b(queries[1], sharedWaits(waits)),
      pairs(matchOps(a, b, byHand)) {}

std::vector<std::unique_ptr<Comparison>> Comparison::otherStages() const {
    std::vector<std::unique_ptr<Comparison>> others;
    for (const StageTimes& each : stages[0]) {
        if (each.stage == a.query.selection.stage || findStage(stages[1], each.stage) == nullptr) continue;
        std::array<Query, 2> narrowed = queries;
        for (Query& query : narrowed) query.selection.stage = each.stage;
        others.push_back(std::make_unique<Comparison>(narrowed[0], narrowed[1], handPairs));
    }
    return others;
}

std::vector<ServingStage> Comparison::unsharedStages() const {
    std::vector<ServingStage> unshared;
    std::ranges::copy_if(kServingStages, std::back_inserter(unshared), [this](ServingStage stage) {
        return !stages[0].empty() && !stages[1].empty() &&
               (findStage(stages[0], stage) == nullptr) != (findStage(stages[1], stage) == nullptr);
    });
    return unshared;
}

double Comparison::batchRatio() const {
    const std::optional<ServingStage> stage = a.query.selection.stage;
    const StageTimes* before = stage ? findStage(stages[0], *stage) : nullptr;
    const StageTimes* after = stage ? findStage(stages[1], *stage) : nullptr;
    if (before == nullptr || after == nullptr || before->requests <= 0) return 1;
    return before->tokens && after->tokens ? *after->tokens / *before->tokens
                                           : after->requests / before->requests;
}

std::optional<Note> Comparison::missingDevices() const {
    const Selection& inA = a.query.selection;
    const Selection& inB = b.query.selection;
    if (lacksNamedHost(a.query, b.query))
        return Note("missing_devices",
                    msg("B lacks a host that is selected in A, so other hosts are compared with it."));
    if (!isPossible() || inA.hosts != inB.hosts || inA.devices != inB.devices || !hasLostDevices(a, b))
        return std::nullopt;
    if (!usesAccelerator(b) && usesAccelerator(a))
        return Note("missing_devices", msg("A ran on an accelerator, and B has no ops on any."));
    return Note("missing_devices", msg("B lacks hosts or devices of A, though nothing shows it to be a "
                                       "smaller job. The missing ones may be the slowest."));
}

std::pair<Picoseconds, Picoseconds> Comparison::selectedTimes() const {
    std::pair<Picoseconds, Picoseconds> times;
    for (const OpPair& pair : pairs) {
        if (!isSelected(pair)) continue;
        if (pair.a != nullptr) times.first += pair.a->self.time;
        if (pair.b != nullptr) times.second += pair.b->self.time;
    }
    return times;
}

bool Comparison::hidesWaits() const {
    return a.steps > 0 && b.steps > 0 && waits.first != waits.second && sharedWaits(waits) == Waits::Unknown;
}

Selection selectionForRun(const Selection& selection, const Trace& trace, const Trace& other,
                          const std::string& runName) {
    const auto has = [](const Trace& run, const std::string& name) {
        return std::ranges::count(run.hosts, name, &Host::name) > 0;
    };
    Selection own = selection;
    std::erase_if(own.hosts, [&](const std::string& name) { return !has(trace, name) && has(other, name); });
    try {
        selectedWindows(trace, own);
    } catch (const UsageError& error) {
        throw UsageError(compose("{0}: {1}", runName, error.message));
    }
    return own;
}

}  // namespace ridgeline
