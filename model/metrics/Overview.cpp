#include "model/metrics/Overview.h"

#include "model/metrics/Steps.h"
#include "model/metrics/WholeSteps.h"

namespace ridgeline {
Message describeDevices(const Trace& trace, const std::vector<DeviceWindow>& windows) {
    std::map<std::string_view, int> counts;
    for (const DeviceWindow& window : windows) {
        const Device& device = trace.devices[window.device];
        ++counts[device.model.empty() ? device.name.substr(0, device.name.find(':')) : device.model];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [model, count] : counts) parts.push_back(fmt::format("{} × {}", count, model));
    return listBriefly(parts);
}

Overview::Overview(const Query& query)
    : windows(headlineWindows(query, notes)),
      totals(sumOps(query, windows)),
      stages(stageTimesIn(query.trace, windows)),
      step(stages.size() > 1 ? std::nullopt : medianStep(query.trace, windows)) {
    const std::vector<Budget> budgets = budgetsOf(query, windows);
    const std::vector<DeviceWindow> selected = query.windows();
    budget = totalOf(budgets);
    efficiency = efficiencyOf(query, windows, budgets, totals);
    hardware = describeDevices(query.trace, selected);
    devices = std::ssize(selected);
    if (windows.empty() || std::ranges::any_of(windows, &DeviceWindow::hasOnlyTotals)) return;
    window = budget.total() / std::ssize(windows);
    // Where all that might be idle is unrecorded, it would read 100%.
    if (budget[Part::Idle] == 0 && budget[Part::Unrecorded] > 0) return;
    const Picoseconds recorded = budget.total() - budget[Part::Unrecorded];
    if (std::ranges::none_of(windows, [&](const DeviceWindow& each) {
            return hidesPauses(query.trace.devices[each.device], budget);
        }))
        busyPercent = percentOf(recorded - budget[Part::Idle], recorded);
}

}  // namespace ridgeline
