#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "app/cli/CommonFlags.h"

namespace ridgeline {

enum class ExitStatus : std::uint8_t { Done = 0, Failed = 1, WrongUsage = 2, Regressed = 3 };

/// What the arguments ask for. Throws FileError and UsageError.
using Command = std::function<ExitStatus()>;

// Each adds its flags, and gives what to call once they are parsed.
Command defineView(const Flags& flags, const View& view);
Command defineCompare(const Flags& flags);
Command defineExcerpt(const Flags& flags);
Command defineConvert(const Flags& flags);
Command defineSummarize(const Flags& flags);
Command defineRuns(const Flags& flags);
Command defineBreakdown(const Flags& flags);
Command defineUtilization(const Flags& flags);
Command defineEstimate(const Flags& flags);
Command defineMcp(const Flags& flags);
Command defineProfileOp(const Flags& flags);
Command defineProfileHlo(const Flags& flags);
Command defineCalibrate(const Flags& flags);

/// profile-op's words, with those of each --input as one.
std::vector<std::string> withInputsJoined(const std::vector<std::string>& words);

}  // namespace ridgeline
