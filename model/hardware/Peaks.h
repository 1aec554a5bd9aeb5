#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline {

/// A path to memory with a bandwidth of its own. HBM reads and writes share one.
enum class MemoryPath : std::uint8_t { Hbm, VmemRead, VmemWrite, CmemRead, CmemWrite };

inline constexpr std::array kMemoryPaths{MemoryPath::Hbm, MemoryPath::VmemRead, MemoryPath::VmemWrite,
                                         MemoryPath::CmemRead, MemoryPath::CmemWrite};

std::string_view memoryPathName(MemoryPath path);

/// A number of bytes, or bytes per second, for each path.
class PerMemoryPath {
public:
    double& operator[](MemoryPath path) { return values_.at(static_cast<std::size_t>(path)); }
    double operator[](MemoryPath path) const { return values_.at(static_cast<std::size_t>(path)); }
    bool operator==(const PerMemoryPath&) const = default;

private:
    std::array<double, kMemoryPaths.size()> values_{};
};

inline constexpr std::array kPrecisions{"bf16", "fp16", "tf32", "fp32", "fp64", "fp8", "int8", "fp4"};

/// The fastest of these precisions gives a device's headline rate.
bool isTrainedIn(std::string_view precision);

/// "fp32" for "float32" or "f32". Other text comes back in lower case.
std::string precisionOfType(std::string_view type);

enum class PeakOrigin : std::uint8_t { Capture, Table, Estimate, User };

/// The most that one device can do.
struct Peaks {
    std::string id;  ///< in the built-in table; empty for any other
    std::string name;
    PeakOrigin origin = PeakOrigin::Capture;
    std::optional<double> flopsPerSecond;  ///< the headline rate
    std::map<std::string, double, std::less<>>
        flopsByPrecision;          ///< empty where one rate serves all, as on a TPU
    PerMemoryPath bytesPerSecond;  ///< 0 where the device has no such memory, or does not say

    std::optional<double> linkBytesPerSecond;  ///< one way, over all its links to other devices
    int devicesPerChip = 1;
    std::map<std::string, double, std::less<>>
        narrowFlops;                     ///< where one rate serves all: those of narrower types
    std::optional<double> computeUnits;  ///< a GPU's multiprocessors
    std::optional<double> onChipBytes;   ///< what a kernel's tiles can use
    std::vector<std::pair<double, double>>
        copyCurve;  ///< bytes read and written by a plain copy, and its bytes per second; by size

    /// The rate of a plain copy that moves so many bytes, between the curve's points. None without a curve.
    std::optional<double> copyRateFor(double bytes) const;

    bool known() const { return flopsPerSecond && bytesPerSecond[MemoryPath::Hbm] > 0; }

    /// None for a precision that the device has no known rate for. No precision gives the headline rate.
    std::optional<double> flopsFor(std::string_view precision) const;

    /// The same for FLOPs that a person counted, which unlike a TPU's own counts are not scaled for
    /// precision.
    std::optional<double> flopsOnPaper(std::string_view precision) const;

    /// "MI300X, from the table".
    std::string describe() const;

    /// The FLOPs per byte at which the compute roof meets that of HBM.
    std::optional<double> ridgePoint() const;

    bool operator==(const Peaks&) const = default;
};

}  // namespace ridgeline
