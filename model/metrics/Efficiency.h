#pragma once

#include <span>

#include "model/metrics/Budget.h"
#include "model/metrics/OpTotals.h"

namespace ridgeline {

/// The work done in some windows against what the devices could do in them. All but the times are
/// percentages.
struct Efficiency {
    std::optional<double> flops;
    std::optional<double> flopsWithoutRemat;
    std::optional<double> hbm;
    std::optional<double> flopsCoverage;
    std::optional<double> bytesCoverage;
    std::optional<double> bounded;  ///< the share of the work whose costs are upper bounds
    UnitUse measured;
    std::optional<double> clock;
    std::optional<Picoseconds> throttled;
    std::optional<Picoseconds> stepPeriod;
    std::optional<double> mfu;
    std::optional<double> tokensPerSecondPerChip;
};

/// The budgets and totals are the windows'.
Efficiency efficiencyOf(const Query& query, std::span<const DeviceWindow> windows,
                        std::span<const Budget> budgets, std::span<const OpTotal> totals);

void noteEfficiency(const Query& query, std::span<const DeviceWindow> windows, const Efficiency& efficiency,
                    std::vector<Note>& notes);

/// The time of working ops, and what it would be at the nominal clock.
struct ClockedTime {
    double measured = 0;
    double nominal = 0;
};

/// Zero where the clock is unknown.
ClockedTime clockedTimeOf(const Query& query, std::span<const DeviceWindow> windows);

/// Whether its time counts for that.
bool isClockedWork(const Trace& trace, const OpTotal& total);

/// The same, or only in the same proportion, which is quicker where nothing is throttled. `hasWork` says
/// whether any of the windows' totals counts.
ClockedTime clockedTimeIn(const Query& query, std::span<const DeviceWindow> windows, bool hasWork);

}  // namespace ridgeline
