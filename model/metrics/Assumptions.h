#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/Note.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// The work of one execution of the ops whose names fit a pattern.
struct UserCost {
    std::string pattern;  ///< of "name" or "module/name"; * is any text, ? any one character
    std::optional<double> flops;
    std::optional<double> bytes;
    std::string precision;  ///< whose peak applies; empty for the op's own or the headline one

    bool operator==(const UserCost&) const = default;
};

/// What one step of the whole job achieves.
struct Workload {
    std::optional<double> modelFlops;
    std::optional<double> tokens;
    std::optional<double> devices;  ///< where the capture holds only some of the job's

    bool operator==(const Workload&) const = default;
};

/// What the user knows and the capture does not.
struct Assumptions {
    std::optional<Peaks> hardware;  ///< for every device
    std::vector<UserCost> costs;
    Workload workload;
    std::string mesh;  ///< "data=2,model=4"

    /// The rule that names the op exactly or else, if its cost is unknown or only declared, the first that
    /// fits.
    const UserCost* ruleFor(const Op& op) const;
    /// Its precision may point into these assumptions.
    Cost costOf(const Op& op) const;
    /// Says how many ops have the user's costs, and which rules did nothing.
    void noteCosts(const Trace& trace, std::vector<Note>& notes) const;

    /// With each part that `given` has in place of this one's.
    Assumptions overlaidWith(const Assumptions& given) const;

    bool operator==(const Assumptions&) const = default;
};

/// The text, if it is empty or a mesh. Throws UsageError.
std::string checkedMesh(std::string text);

/// Throws FileError, which names `fileName`.
std::vector<UserCost> parseCostsFile(std::string_view json, const std::string& fileName);
std::string costsFileOf(const std::vector<UserCost>& costs);

}  // namespace ridgeline
