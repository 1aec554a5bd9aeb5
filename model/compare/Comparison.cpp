#include "model/compare/Comparison.h"

#include <algorithm>

#include "model/base/Error.h"

namespace ridgeline {

Selection selectionForRun(const Selection& selection, const Trace& trace, const Trace& other,
                          const std::string& runName) {
    const auto has = [](const Trace& run, const std::string& name) {
        return std::ranges::count(run.hosts, name, &Host::name) > 0;
    };
    Selection own = selection;
    std::erase_if(own.hosts, [&](const std::string& name) { return !has(trace, name) && has(other, name); });
    try {
        selectedWindows(trace, own);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", runName, error.what()));
    }
    return own;
}

}  // namespace ridgeline
