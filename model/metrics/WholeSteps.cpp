#include "model/metrics/WholeSteps.h"

#include <algorithm>
#include <numeric>

#include "model/base/Gather.h"
#include "model/metrics/Steps.h"

namespace ridgeline {
namespace {

/// A device that waits for its next step's input does so between the steps that its lane shows, so each runs
/// on to the next.
BulkVector<Step> stepsWithWaits(const Trace& trace, const DeviceWindow& window) {
    const Device& device = trace.devices[window.device];
    const BulkVector<Step> selected = stepsIn(trace, window);
    return gatherEach<Step>(selected.size(), [&](std::size_t index, const auto& add) {
        Step step = selected[index];
        if (step.isPartial) return;
        const Step* next = device.stepAfter(step);
        const bool isFollowed =
            next != nullptr && index + 1 < selected.size() && next->number == selected[index + 1].number &&
            (device.excerpted.empty() ? !device.lostAnyOf({step.range.end, next->range.start})
                                      : next->number == step.number + 1);
        if (!step.wait && isFollowed) {
            step.wait = std::max<Picoseconds>(0, next->range.start - step.range.end);
            step.range.end += *step.wait;
        }
        add(step);
    });
}

/// Returns the steps that it takes out.
BulkVector<Step> applyWaits(Waits waits, BulkVector<Step>& steps) {
    constexpr double kLong = 1.05;
    double periods = 0;
    double count = 0;
    for (Step& step : steps) {
        if (waits == Waits::Unknown) step.range.end -= std::exchange(step.wait, std::nullopt).value_or(0);
        if (!step.wait) continue;
        periods += static_cast<double>(step.range.duration());
        ++count;
    }
    if (waits != Waits::Matter || count == 0) return {};
    const auto lacksWait = [&](const Step& step) {
        return !step.wait && static_cast<double>(step.range.duration()) <= kLong * periods / count;
    };
    BulkVector<Step> leftOut;
    std::ranges::copy_if(steps, std::back_inserter(leftOut), lacksWait);
    std::erase_if(steps, lacksWait);
    return leftOut;
}

Note steplessNote(const std::vector<std::string>& devices) {
    return Note("stepless_devices",
                msg("These devices have no whole step, and are left out: {0}.", listBriefly(devices)));
}

Message devicesText(std::size_t count) {
    return count == 1 ? lit("1 device") : msg("{0} devices", formatCount(static_cast<std::int64_t>(count)));
}

Basis basisOf(const Query& query) {
    const Selection& selection = query.selection;
    Basis basis{query.windows()};
    basis.text = selection.limitsTime() ? msg("the selected time on {0}", devicesText(basis.windows.size()))
                                        : msg("the whole capture on {0}", devicesText(basis.windows.size()));
    if (query.options.perStep == false || basis.windows.empty()) return basis;
    std::vector<std::int64_t> counts(basis.windows.size(), 1);
    // Whoever drags a range or picks an iteration means all of it, and no whole step.
    if (const WholeSteps whole(query); !selection.range && !selection.iteration && !whole.steps.empty()) {
        counts.clear();
        for (const BulkVector<Step>& steps : whole.steps) counts.push_back(std::ssize(steps));
        basis = {
            .windows = whole.windows, .isOfSteps = true, .text = whole.describeSteps(), .notes = whole.notes};
    }
    std::map<HostId, std::int64_t> ofHosts;
    for (std::size_t index = 0; index < counts.size(); ++index) {
        std::int64_t& most = ofHosts[query.trace.devices[basis.windows[index].device].host];
        most = std::max(most, counts[index]);
    }
    basis.units = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    basis.counts = std::move(counts);
    basis.hostUnits = 0;
    for (const auto& [host, steps] : ofHosts) basis.hostUnits += steps;
    return basis;
}

}  // namespace

Query withBasis(Query query) {
    if (query.options.perStep.has_value() && !query.basis)
        query.basis = std::make_shared<Basis>(basisOf(query));
    return query;
}

Waits waitsOf(const Query& query) {
    Picoseconds waits = 0;
    Picoseconds time = 0;
    for (const DeviceWindow& window : query.windows()) {
        const BulkVector<Step> steps = stepsWithWaits(query.trace, window);
        // The last inferred step also lacks what other programs do.
        if (query.trace.devices[window.device].stepOrigin == StepOrigin::Inferred && steps.size() > 2)
            return Waits::Matter;
        for (const Step& step : steps) {
            waits += step.wait.value_or(0);
            time += step.wait ? step.range.duration() : 0;
        }
    }
    if (time == 0) return Waits::Unknown;
    return waits > (time - waits) / 100 ? Waits::Matter : Waits::Small;
}

WholeSteps::WholeSteps(const Query& query, Waits waits) {
    const std::vector<DeviceWindow> selected = query.windows();
    std::vector<std::string> stepless;
    for (const DeviceWindow& window : selected) {
        BulkVector<Step> whole = stepsWithWaits(query.trace, window);
        if (whole.empty()) stepless.push_back(query.trace.deviceLabel(window.device));
        if (whole.empty()) continue;
        leftOut.push_back(applyWaits(waits, whole));
        std::ranges::copy_if(stepsIn(query.trace, window), std::back_inserter(leftOut.back()),
                             &Step::isPartial);
        Coverage time;
        for (const Step& step : whole) time.add(step.range);
        windows.push_back({window.device, time.spans()});
        units += std::ssize(whole);
        steps.push_back(std::move(whole));
    }
    noteInferredSteps(query.trace, windows, notes);
    if (stageTimesIn(query.trace, windows).size() > 1)
        notes.push_back(Note(
            "several_stages",
            msg("These means are over steps of several stages. Select prefill or decode to see one alone.")));
    if (windows.empty()) {
        windows = selected;
        units = std::ssize(selected);
    } else if (!stepless.empty()) {
        notes.push_back(steplessNote(stepless));
    }
}

std::vector<DeviceWindow> headlineWindows(const Query& query, std::vector<Note>& notes) {
    std::vector<DeviceWindow> selected = query.windows();
    if (query.basis || query.selection.limitsTime()) return selected;
    std::vector<DeviceWindow> windows;
    std::vector<std::string> stepless;
    Picoseconds all = 0;
    Picoseconds outside = 0;
    for (const DeviceWindow& window : selected) {
        const BulkVector<Step> steps = stepsWithWaits(query.trace, window);
        if (steps.empty()) stepless.push_back(query.trace.deviceLabel(window.device));
        if (steps.empty()) continue;
        Coverage time;
        for (const Step& step : steps) time.add(step.range);
        windows.push_back({window.device, time.spans(), time.spans() == window.ranges});
        all += window.duration();
        outside += window.duration() - windows.back().duration();
    }
    if (windows.empty()) return selected;
    if (!stepless.empty()) notes.push_back(steplessNote(stepless));
    if (outside > all / 100) {
        notes.push_back(
            Note("outside_steps", msg("These figures are of the whole steps. They leave out {0} of the "
                                      "captured time, which the budget and the op table have.",
                                      formatShare(outside, all))));
    }
    return windows;
}

Message WholeSteps::describeDevices() const {
    return devicesText(windows.size());
}

Message WholeSteps::describeSteps() const {
    return describeSteps(std::ssize(*std::ranges::max_element(steps, {}, &BulkVector<Step>::size)));
}

Message WholeSteps::describeSteps(std::int64_t most) const {
    return most == 1 ? msg("1 step on {0}", describeDevices())
                     : msg("{0} steps on {1}", formatCount(most), describeDevices());
}

Message WholeSteps::describe() const {
    return steps.empty() ? msg("all the selected time of {0}, which has no whole step", describeDevices())
                         : describeSteps();
}

}  // namespace ridgeline
