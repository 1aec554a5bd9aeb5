#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/metrics/Query.h"

namespace ridgeline {

/// An op's executions that touch a window. `total` and `self` are clipped to the window; the rest is of whole
/// executions.
struct OpTotal {
    OpId op{};
    std::int64_t count = 0;
    Picoseconds total = 0;
    Picoseconds self = 0;
    Picoseconds unclipped = 0;
    std::optional<Picoseconds> shortest;
    std::optional<Picoseconds> longest;
    std::optional<double> flops;
    std::optional<double> bytes;
    CostOrigin costOrigin = CostOrigin::Capture;
    Picoseconds deviceClockExtra = 0;
    std::optional<Picoseconds> onPath;  ///< only once replay::addTimesOnPath has set it

    /// `unclipped` by a TPU's own clock, if that differs by over 1%.
    std::optional<Picoseconds> byDeviceClock() const {
        return std::abs(deviceClockExtra) > unclipped / 100 ? std::optional(unclipped + deviceClockExtra)
                                                            : std::nullopt;
    }
};

/// Of every op, whatever the filter.
IdVector<OpId, OpSums> opSumsIn(const Query& query, std::span<const DeviceWindow> windows);

/// The ops that pass the query's filter and ran in `windows`, summed over devices, longest self time first.
std::vector<OpTotal> sumOps(const Query& query, std::span<const DeviceWindow> windows);

/// Over the query's whole selection.
std::vector<OpTotal> sumOps(const Query& query);

/// The first that has this name, alone, after its module's, as HLO writes it, as a kernel's short one, or cut
/// with "…". Throws UsageError.
const OpTotal& totalNamed(const Trace& trace, std::span<const OpTotal> totals, const std::string& name);

/// A note if any of the ops lasts otherwise by its TPU's own clock.
void noteTwoClocks(const Trace& trace, std::span<const OpTotal> totals, std::vector<Note>& notes);

Picoseconds selfTimeOf(std::span<const OpTotal> totals);

struct OpGroup {
    Subject subject;
    std::vector<OpTotal> members;
    Picoseconds self = 0;
};

/// The longest first, and within a group as `totals` are.
std::vector<OpGroup> groupOps(const Trace& trace, std::span<const OpTotal> totals, Grouping grouping);

/// Adds a known amount to a sum that stays unknown until something is known.
template <typename Number>
void addKnown(std::optional<Number>& sum, std::type_identity_t<std::optional<Number>> amount) {
    if (amount) sum = sum.value_or(0) + *amount;
}

/// Unknown unless both are known and the divisor is above zero.
inline std::optional<double> over(std::optional<double> amount, std::optional<double> divisor) {
    return amount && divisor > 0 ? std::optional(*amount / *divisor) : std::nullopt;
}

inline Subject subjectOf(OpId op) {
    return {Subject::Type::Op, static_cast<std::uint32_t>(op)};
}

/// "the cost model", to follow "according to".
const char* whoCounted(CostOrigin origin);

}  // namespace ridgeline
