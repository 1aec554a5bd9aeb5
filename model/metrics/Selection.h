#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/base/Subject.h"
#include "model/store/DeviceWindow.h"
#include "model/store/Loops.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// Conditions on an op, all of which must hold. Empty text sets no condition.
struct OpFilter {
    std::string scope;   ///< a prefix of the scope or of the raw name stack, in whole parts
    std::string source;  ///< the end of a file's path, with or without ":line", anywhere in the source stack
    std::string category;
    std::string module;
    std::string name;
    std::string text;  ///< found in the name, module, category, name stack or source, in any case
    std::optional<Kind> kind;
    std::optional<Phase> phase;
    std::string family;

    bool empty() const { return *this == OpFilter(); }
    bool matches(const Op& op) const;
    /// "scope layer_1, backward"; empty with no condition.
    Message describe() const;
    bool operator==(const OpFilter&) const = default;
};

struct LoopIteration {
    std::string loop;  ///< empty for all loops over layers
    std::int64_t number = 0;

    bool isOf(const Loop& other) const { return loop.empty() ? other.isLayerLoop : other.name == loop; }
    bool operator==(const LoopIteration&) const = default;
};

/// The part of a capture that every view is about. An empty list means all.
struct Selection {
    std::vector<std::string> hosts;
    std::vector<std::string> devices;
    std::vector<std::int64_t> steps;
    std::optional<TimeRange> range;
    OpFilter ops;
    std::optional<LoopIteration> iteration;
    std::optional<ServingStage> stage;

    bool picksSteps() const { return !steps.empty() || stage; }
    bool limitsTime() const { return range || picksSteps() || iteration; }
    Message describe() const;
    bool includes(const Trace& trace, HostId host) const;
    bool includes(const Trace& trace, DeviceId device) const;
    bool operator==(const Selection&) const = default;
};

/// "10ms:12.5ms". Throws UsageError, which names `flag`.
TimeRange parseRange(const std::string& text, std::string_view flag);

/// The selected devices that recorded anything. Throws UsageError for a host, device, step, stage or
/// iteration that does not exist.
std::vector<DeviceWindow> selectedWindows(const Trace& trace, const Selection& selection);

/// A part of a window that one core sweeps.
struct WindowSlice {
    std::size_t window = 0;
    TimeRange range;
};

/// In the windows' order. No cut falls in idle time.
std::vector<WindowSlice> slicesOf(const Trace& trace, std::span<const DeviceWindow> windows);

/// Those that any of a server's steps has.
std::set<ServingStage> stagesIn(const Trace& trace);
/// Values for OpFilter::scope and OpFilter::source that match something.
std::set<std::string_view> scopesIn(const Trace& trace);
std::set<std::string_view> sourceFilesIn(const Trace& trace);

IdVector<OpId, bool> matchingOps(const Trace& trace, const OpFilter& filter);

/// The iteration that a subject of that type stands for. One of a layer loop is that layer in all of them.
LoopIteration iterationOf(const Subject& subject);

/// For each iteration number, the windows cut down to that iteration of the loop.
std::vector<std::vector<DeviceWindow>> windowsByIteration(const Loop& loop,
                                                          std::span<const DeviceWindow> windows);

}  // namespace ridgeline
