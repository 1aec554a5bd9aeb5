#pragma once

#include <array>
#include <optional>

#include "model/metrics/Query.h"

// The use of a TPU core's units in any stretch of time, from sampled counters.

namespace ridgeline {

enum class CoreUnit : std::uint8_t { Matrix, Vector, Scalar, Transcendental, CrossLane, Load, Store };
inline constexpr std::size_t kCoreUnits = 7;

/// An amount, and the time that it is known for.
struct Accrued {
    /// Of a level, its value times the time, from no sample before `since`. Of increments, those whose whole
    /// interval lies in the range.
    void add(const Counter& counter, TimeRange range, std::optional<Picoseconds> since = {});
    std::optional<double> mean() const {
        return time > 0 ? std::optional(amount / static_cast<double>(time)) : std::nullopt;
    }

    double amount = 0;
    Picoseconds time = 0;
};

/// Sums over stretches and devices. A share is unknown unless its samples cover half of the time.
struct SampledUse {
    /// From the hardware's counts, of the matrix and the vector unit.
    std::optional<double> measured(CoreUnit unit) const;
    /// That, or else what the compiler's schedule says.
    std::optional<double> percent(CoreUnit unit) const;

    Picoseconds time = 0;
    Accrued cycles;
    std::array<Accrued, 2> matrixBusy;  ///< with one unit and with two
    std::array<Accrued, 4> vectorSlots;
    std::array<Accrued, kCoreUnits> scheduled;
    std::array<std::optional<std::int64_t>, kCoreUnits> instructions;
    std::optional<double> spills;
    std::optional<double> fills;
};

class UnitSampler {
public:
    UnitSampler(const Trace& trace, DeviceId id);

    bool hasCycles() const { return cycles_ != nullptr; }
    bool hasAny() const { return hasAny_; }
    /// Whether the schedule's series were left out, since their times cannot be right.
    bool hasMisplacedSamples() const { return hasMisplacedSamples_; }
    /// Whether this is one of those.
    bool isMisplaced(const Counter& series) const;
    /// What one kernel's schedule says does not hold for the next, so it counts only within the kernel that
    /// began at `kernelStart`.
    void add(TimeRange range, Picoseconds kernelStart, SampledUse& use) const;

private:
    const Counter* cycles_ = nullptr;
    std::array<const Counter*, 2> matrixBusy_{};
    std::array<const Counter*, 4> vectorSlots_{};
    std::array<const Counter*, kCoreUnits> scheduled_{};
    std::array<std::vector<const Events*>, kCoreUnits> instructions_;
    const Counter* spills_ = nullptr;
    const Counter* fills_ = nullptr;
    bool hasAny_ = false;
    bool hasMisplacedSamples_ = false;
};

void noteMisplacedSamples(const Trace& trace, std::span<const DeviceWindow> windows,
                          std::vector<Note>& notes);

/// The window's time or, under a filter, that of the ops that pass it.
std::vector<TimeRange> selectedTimeOf(const Query& query, const DeviceWindow& window);

}  // namespace ridgeline
