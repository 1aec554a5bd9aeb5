#include "model/metrics/Budget.h"

#include <algorithm>
#include <numeric>

#include "model/base/Message.h"
#include "model/metrics/LatestSums.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// Who gets an instant that several ops share: the first of these.
constexpr std::array kPrecedence{Part::Compute,      Part::DataMovement, Part::Communication,
                                 Part::DataMovement, Part::Other,        Part::Other};

/// Containers have the last place. Unrecorded time goes before it: a loop's span does not say what ran
/// inside.
constexpr int kContainerPlace = 5;

/// Each place in the precedence has two claims: of ops that pass the filter, then of those that do not. So a
/// filter never changes which kind an instant goes to, only whether it is shown.
using Claim = std::uint8_t;
constexpr std::size_t kClaims = 2 * kPrecedence.size();

constexpr Claim kNoClaim = kClaims;

constexpr Part partOfClaim(std::size_t claim) {
    return claim % 2 == 0 ? kPrecedence[claim / 2] : Part::FilteredOut;
}

Claim claimOf(const Op& op, bool passesFilter) {
    return static_cast<Claim>((2 * precedenceOf(op)) + (passesFilter ? 0 : 1));
}

/// Hands out a range's time from left to right as ops arrive in order of start.
class BudgetSweep {
public:
    BudgetSweep(TimeRange range, std::span<const TimeRange> unrecorded)
        : end_(range.end), cursor_(range.start), othersUntil_(range.start), unrecorded_(unrecorded) {
        claimedUntil_.fill(range.start);
    }

    void add(TimeRange event, Claim claim) {
        // Mostly one op has ended before the next begins, and there is no precedence to settle.
        if (othersUntil_ <= cursor_ && (unrecorded_.empty() || unrecorded_.front().start >= event.start)) {
            const Picoseconds until = std::max(cursor_, event.start);
            const Picoseconds busyUntil = std::min(until, std::max(cursor_, claimedUntil_[latest_]));
            budget_[latestPart_] += busyUntil - cursor_;
            budget_[Part::Idle] += until - busyUntil;
            cursor_ = until;
        } else {
            advanceTo(event.start);
        }
        if (claim != latest_) {
            othersUntil_ = std::max(othersUntil_, claimedUntil_[std::exchange(latest_, claim)]);
            latestPart_ = partOfClaim(claim);
        }
        claimedUntil_[claim] = std::max(claimedUntil_[claim], event.end);
    }
    Budget finish() {
        advanceTo(end_);
        return budget_;
    }

private:
    void give(Part part, Picoseconds until) {
        if (until > cursor_) budget_[part] += until - std::exchange(cursor_, until);
    }

    void giveToClaims(std::size_t first, std::size_t last, Picoseconds time) {
        for (std::size_t claim = first; claim < last && cursor_ < time; ++claim) {
            give(partOfClaim(claim), std::min(time, claimedUntil_[claim]));
        }
    }

    [[gnu::noinline]] void advanceTo(Picoseconds time) {
        constexpr std::size_t kContainerClaim = 2 * std::size_t{kContainerPlace};
        const auto giveRecordedRest = [this](Picoseconds until) {
            giveToClaims(kContainerClaim, kClaims, until);
            give(Part::Idle, until);
        };
        giveToClaims(0, kContainerClaim, time);
        for (; cursor_ < time && !unrecorded_.empty(); unrecorded_ = unrecorded_.subspan(1)) {
            giveRecordedRest(std::min(time, unrecorded_.front().start));
            give(Part::Unrecorded, std::min(time, unrecorded_.front().end));
            if (unrecorded_.front().end > time) break;
        }
        giveRecordedRest(time);
    }

    Picoseconds end_;
    Picoseconds cursor_;
    Claim latest_ = 0;
    Part latestPart_ = partOfClaim(0);
    Picoseconds othersUntil_;  ///< no claim but the latest reaches further
    std::array<Picoseconds, kClaims> claimedUntil_{};
    std::span<const TimeRange> unrecorded_;
    Budget budget_;
};

}  // namespace

int precedenceOf(const Op& op) {
    if (op.kind == Kind::Compute) return 0;
    if (op.kind == Kind::DataMovement) return op.role == OpRole::EngineCopy ? 3 : 1;
    if (op.kind == Kind::Communication) return 2;
    return op.role == OpRole::Container ? kContainerPlace : 4;
}

std::string_view partName(Part part) {
    constexpr std::array kNames{"idle", "unrecorded", "filtered_out"};
    const auto number = static_cast<std::size_t>(part);
    return number < kKinds.size() ? kindName(kKinds.at(number)) : kNames.at(number - kKinds.size());
}

std::string_view partTitle(Part part) {
    constexpr std::array kTitles{lit("Compute"), lit("Communication"), lit("Data movement"), lit("Other"),
                                 lit("Idle"),    lit("Unrecorded"),    lit("Filtered out")};
    return kTitles.at(static_cast<std::size_t>(part));
}

std::optional<Part> partNamed(std::string_view name) {
    const auto* found = std::ranges::find(kParts, name, partName);
    return found == kParts.end() ? std::nullopt : std::optional(*found);
}

Picoseconds Budget::total() const {
    return std::accumulate(times_.begin(), times_.end(), Picoseconds{0});
}

void Budget::add(const Budget& other) {
    for (const Part part : kParts) (*this)[part] += other[part];
}

namespace {

std::vector<Budget> sweepWindows(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    const IdVector<TypeId, Claim> claims = trace.types.mapped([&](const EventType& type) {
        const Op* op = type.op ? &trace.ops[*type.op] : nullptr;
        return op != nullptr ? claimOf(*op, query.selection.ops.matches(*op)) : kNoClaim;
    });
    const std::vector<WindowSlice> slices = slicesOf(trace, windows);
    std::vector<Budget> bySlice(slices.size());
    const auto sweepSlice = [&](std::size_t index) {
        const DeviceId id = windows[slices[index].window].device;
        if (trace.summaries) {
            const SixTimes times = trace.summaries->budgetIn(id, slices[index].range);
            for (std::size_t part = 0; part < times.size(); ++part)
                bySlice[index][kParts.at(part)] = times.at(part);
            return;
        }
        const Device& device = trace.devices[id];
        BudgetSweep sweep(slices[index].range, device.unrecorded);
        sweepOpLanes(trace, device, slices[index].range, query.task, [&](TimeRange event, TypeId type) {
            if (claims[type] != kNoClaim) sweep.add(event, claims[type]);
        });
        bySlice[index] = sweep.finish();
    };
    // Neighbouring steps go to one core, whose cache has their place.
    parallelChunks(slices.size(), 1 + (slices.size() / (64 * coreCount())),
                   [&](std::size_t first, std::size_t last) {
                       query.task.throwIfCancelled();
                       for (std::size_t index = first; index < last; ++index) sweepSlice(index);
                   });
    std::vector<Budget> budgets(windows.size());
    for (std::size_t index = 0; index < slices.size(); ++index)
        budgets[slices[index].window].add(bySlice[index]);
    return budgets;
}

}  // namespace

std::vector<Budget> budgetsOf(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    if (trace.summaries && !query.selection.ops.empty()) throw NeedsEvents();
    const auto sweep = [&](std::span<const DeviceWindow> time) { return sweepWindows(query, time); };
    // Thousands of windows are steps, which only one table asks for.
    std::vector<Budget> budgets =
        query.selection.ops.empty() && windows.size() <= trace.devices.size()
            ? *query.derived<LatestSums<std::vector<Budget>>>().of({windows.begin(), windows.end()}, sweep)
            : sweep(windows);
    // A device that has only totals has no window to share out, only its ops' time.
    for (std::size_t index = 0; index < windows.size(); ++index) {
        if (!windows[index].hasOnlyTotals()) continue;
        for (const UntimedExecutions& executions : trace.devices[windows[index].device].untimed) {
            const Op& op = trace.ops[executions.op];
            budgets[index][query.selection.ops.matches(op) ? partOf(op.kind) : Part::FilteredOut] +=
                executions.self;
        }
    }
    return budgets;
}

Budget totalOf(std::span<const Budget> budgets) {
    Budget total;
    for (const Budget& each : budgets) total.add(each);
    return total;
}

}  // namespace ridgeline
