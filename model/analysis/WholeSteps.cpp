#include "model/analysis/WholeSteps.h"

#include <algorithm>

#include "model/analysis/Steps.h"
#include "model/base/Coverage.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

/// A device that waits for its next step's input does so between the steps that its lane shows. Where that
/// matters, a step runs on to the next, and one whose wait is unknown is left out.
std::vector<Step> withWaits(const Device& device, std::vector<Step> steps) {
    std::vector<Step> followed;
    Picoseconds waits = 0;
    Picoseconds time = 0;
    for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
        const Step& step = steps[index];
        const Step* next = device.stepAfter(step);
        if (next == nullptr || next->number != steps[index + 1].number) continue;
        followed.push_back({step.number, {step.range.start, std::max(step.range.end, next->range.start)}});
        waits += followed.back().range.end - step.range.end;
        time += step.range.duration();
    }
    return waits > time / 100 ? followed : steps;
}

}  // namespace

WholeSteps::WholeSteps(const Query& query) {
    const std::vector<DeviceWindow> selected = selectedWindows(query.trace, query.selection);
    std::vector<std::string> stepless;
    for (const DeviceWindow& window : selected) {
        std::vector<Step> whole = withWaits(query.trace.devices[window.device], wholeStepsIn(query, window));
        if (whole.empty()) stepless.push_back(query.trace.deviceLabel(window.device));
        if (whole.empty()) continue;
        Coverage time;
        for (const Step& step : whole) time.add(step.range);
        windows.push_back({window.device, time.spans()});
        units += std::ssize(whole);
        steps.push_back(std::move(whole));
    }
    noteInferredSteps(query.trace, windows, notes);
    if (windows.empty()) {
        windows = selected;
        units = std::ssize(selected);
    } else if (!stepless.empty()) {
        notes.push_back(Note::info("stepless_devices",
                                   "These devices have no whole step, and are left out: {0}.",
                                   listBriefly(stepless)));
    }
}

std::string WholeSteps::describeDevices() const {
    return windows.size() == 1 ? "1 device" : fmt::format("{} devices", windows.size());
}

std::string WholeSteps::describeSteps() const {
    const auto most = std::ssize(*std::ranges::max_element(steps, {}, &std::vector<Step>::size));
    return most == 1 ? "1 step on " + describeDevices()
                     : fmt::format("{} steps on {}", formatCount(most), describeDevices());
}

}  // namespace ridgeline
