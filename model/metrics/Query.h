#pragma once

#include "model/base/Task.h"
#include "model/base/Units.h"
#include "model/metrics/Assumptions.h"
#include "model/metrics/Selection.h"

namespace ridgeline {

enum class Grouping : std::uint8_t {
    Op,
    Category,
    Scope,
    Source,
    Kind,
    Module,
    Name,
    Buffer,
    Role,
    Shape,
    Lifetime,
    Family,
    Axis
};

/// How a view presents the selection. A view ignores what does not apply to it.
struct ViewOptions {
    Grouping groupBy = Grouping::Op;
    bool withOps = false;        ///< list the ops under each group or scope
    bool mergeSiblings = false;  ///< layer_0, layer_1 as layer_*
    bool rawStack = false;       ///< name stacks as the framework wrote them

    bool byIteration = false;  ///< a scope for each iteration of a layer loop
    bool stacks = false;       ///< source lines or functions as a tree of calls
    bool rules = false;        ///< under each kernel, what each rule made of its counters
    /// For a chart or picker: the steps or iterations that are not selected are listed too, so that another
    /// can be chosen; a long curve is thinned; and a choice that the selection lacks is no error.
    bool forWindow = false;
    bool defersCells = false;  ///< the trace outlives the table, so its cells may be made when they are read

    bool overTime = false;  ///< memory in use at each moment, instead of what is alive at the peak

    bool withRegions = false;  ///< under each kernel that has them
    bool perOp = false;        ///< counters as each op's use of the units
    bool histogram = false;
    bool longestFirst = false;
    bool bottomUp = false;  ///< each function with its callers under it
    bool ownCode = false;   ///< only the user's own functions

    /// Whether sums become means per whole step and device, or are of all the selected time. Unset, each view
    /// sums what its command does.
    std::optional<bool> perStep;
    bool withPath = false;  ///< the time on the critical path, however large the capture

    // What would be different.
    std::vector<std::string> scales;  ///< "kind:communication=0.5"
    std::string chip;
    bool atRoof = false;
    bool noLaunchOverhead = false;
    bool noStraggler = false;
    bool noSyncs = false;
    bool fastLinks = false;

    // What a view of one thing is about. Empty leaves the choice to the view.
    std::string op;
    std::optional<OpId> opId;  ///< where several ops have one name
    std::string program;
    std::string space;
    std::string allocator;
    std::string lane;
    std::string eventName;
    std::string statement;  ///< in SQL
    std::optional<double> timeLimitSeconds;

    bool operator==(const ViewOptions&) const = default;
};

/// The time that is summed, and what the sums are then divided by.
struct Basis {
    std::vector<DeviceWindow> windows;
    std::int64_t units = 1;            ///< steps on all devices
    std::int64_t hostUnits = 1;        ///< the same on all hosts
    std::vector<std::int64_t> counts;  ///< the same in each window
    bool isOfSteps = false;
    Message text;  ///< "5 steps on 2 devices"
    std::vector<Note> notes;
};

/// The input of a metric or a view.
struct Query {
    const Trace& trace;
    Selection selection;
    ViewOptions options;
    Task task;
    Assumptions assumptions;

    std::shared_ptr<const Basis> basis;  ///< set by withBasis()

    std::vector<DeviceWindow> windows() const {
        return basis ? basis->windows : selectedWindows(trace, selection);
    }
    /// A sum over the windows, on the basis.
    double mean(double sum) const { return basis ? sum / static_cast<double>(basis->units) : sum; }
    /// "1.20 ms a step", or without steps "1.20 ms".
    Message timeText(Picoseconds sum) const {
        const std::string time = formatQuantity(mean(static_cast<double>(sum)), Unit::Time);
        return basis && basis->isOfSteps ? msg("{0} a step", time) : time;
    }
    /// The same devices and time, with all ops.
    Query unfiltered() const {
        Query all = *this;
        all.selection.ops = {};
        return all;
    }

    const Peaks& peaksOf(DeviceId device) const {
        return assumptions.hardware ? *assumptions.hardware : trace.devices[device].peaks;
    }
    bool knowsPeaksOf(std::span<const DeviceWindow> all) const {
        return std::ranges::all_of(all,
                                   [this](const DeviceWindow& each) { return peaksOf(each.device).known(); });
    }
    Cost costOf(const Op& op) const { return assumptions.costOf(op); }
    template <typename Index>
    const Index& derived() const {
        return trace.derived.get<Index>(trace, task);
    }
};

}  // namespace ridgeline
