#include "model/session/UserFiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/base/Error.h"
#include "model/hardware/Hardware.h"
#include "model/platform/File.h"

namespace ridgeline {

void refuseHardware(const std::string& name) {
    std::vector<std::string_view> ids;
    for (const Peaks& peaks : knownHardware()) ids.emplace_back(peaks.id);
    throw UsageError(
        msg("no hardware \"{0}\"; give a hardware file or one of {1}", name, fmt::join(ids, ", ")));
}

Peaks chooseHardware(const std::string& idOrPath) {
    if (const std::optional<Peaks> known = hardwareWithId(idOrPath)) return *known;
    if (std::error_code error;
        !std::filesystem::exists(idOrPath, error) && idOrPath.find_first_of("./") == std::string::npos)
        refuseHardware(idOrPath);
    return parseHardwareFile(readSmallFile(idOrPath, lit("a hardware file")), idOrPath);
}

OpRules readOpRules(const std::string& path) {
    return path.empty() ? OpRules() : OpRules::parse(readSmallFile(path, "an op rules file"), path);
}

}  // namespace ridgeline
