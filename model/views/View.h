#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/metrics/Needs.h"
#include "model/metrics/Query.h"
#include "model/table/Table.h"

namespace ridgeline {

inline constexpr std::size_t kMostHeldRows = 10'000;

/// The name of a grouping on the command line.
std::string_view groupingName(Grouping grouping);

/// A choice that a view offers: a flag on the command line, a check box in the window.
struct Toggle {
    std::string_view flag;
    std::string_view title;
    std::string_view help;
    bool ViewOptions::* option;
};

/// What a view is about, by name: a flag on the command line, a picker or the focus in the window.
struct Setting {
    std::string_view flag;
    std::string_view help;
    std::string ViewOptions::* option;
    std::string_view value = "NAME";
    /// In place of `option`, for one that can be given several times.
    std::vector<std::string> ViewOptions::* list = nullptr;
};

/// What a front end must know of a view besides its options.
struct Traits {
    bool takesWorkload = false;  ///< it uses the job's FLOPs, tokens and devices
    bool takesMesh = false;
    bool needsAllDevices = false;  ///< those that are not selected must be loaded too
    bool needsNoOps = false;       ///< it has something to show though no op passes the filter
    bool namesKernels = false;     ///< its rows are kernels, though each leads to an op
    bool hasSumsInText = false;
    bool needsEvents = false;  ///< summaries are not enough
    Need need = Need::Ops;
    // The keys of what is summed over time, with spaces between them.
    std::string_view sums;        ///< columns and figures, summed over devices too
    std::string_view hostSums;    ///< summed over hosts too
    std::string_view deviceSums;  ///< columns of rows that are one device each
    std::string_view figureSums;  ///< figures, summed over devices too

    bool hasBasis() const {
        return hasSumsInText || !sums.empty() || !deviceSums.empty() || !figureSums.empty();
    }
};

struct View {
    std::string_view name;  ///< the command, and the view in the window
    std::string_view title;

    std::string_view summary;
    Table (*compute)(const Query&);
    std::span<const Grouping> groupings;
    std::span<const Toggle> toggles;
    std::span<const Setting> settings;

    Traits traits;

    /// The table with the capture's notes before its own. Its rows may yet have to be fetched. Throws
    /// UsageError and Cancelled.
    Table open(const Query& asked) const;
    /// The same with its rows, of which one that makes them as they are read gives kMostHeldRows.
    Table run(const Query& query) const;
};

/// One that is listed here is a command, an MCP tool and a page of the window.
std::span<const View> allViews();

/// Throws UsageError for an unknown name.
const View& viewNamed(std::string_view name);

}  // namespace ridgeline
