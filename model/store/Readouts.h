#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ridgeline {

/// A hardware counter that was read for the whole capture, once or several times.
struct Readout {
    std::string_view name;
    std::int64_t samples = 0;
    double least = 0;
    double most = 0;
    double total = 0;
};

/// What a TPU's readouts say of its units, in percent of the whole capture.
struct UnitUse {
    std::optional<double> matrix;
    std::optional<double> vector;
    std::optional<double> scalar;
    std::optional<double> crossLane;
    std::optional<double> loads;
    std::optional<double> stores;
    std::optional<double> hbm;
    std::optional<double> skippedClocks;
    std::optional<double> sparseCore;  ///< of its tiles' vector slots
};
/// Summaries store them in this order.
inline constexpr std::array kUnitShares{&UnitUse::matrix,    &UnitUse::vector,        &UnitUse::scalar,
                                        &UnitUse::crossLane, &UnitUse::loads,         &UnitUse::stores,
                                        &UnitUse::hbm,       &UnitUse::skippedClocks, &UnitUse::sparseCore};

}  // namespace ridgeline
