#include "model/import/Load.h"

#include <fmt/format.h>

#include <queue>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/import/ClockAlignment.h"
#include "model/import/RunFiles.h"
#include "model/import/Steps.h"
#include "model/import/xspace/Importer.h"
#include "model/import/xspace/SpaceParts.h"

namespace ridgeline {
namespace {

void fitInMemory(RunFiles& files, const Run& run, const LoadOptions& options, Trace& trace,
                 const Task& task) {
    constexpr std::uint64_t kBytesPerEvent = 36;
    constexpr std::uint64_t kBytesOnTimeline = 16;
    std::vector<RunPart> parts =
        files.parts(kBytesPerEvent + (options.forTimeline ? kBytesOnTimeline : 0), task);
    const std::uint64_t room = memoryForRun();
    if (memoryOf(parts) <= room) return;
    if (!options.partsToSpare) throw TooLarge(run.location.string(), std::move(parts), room);
    files.leaveOut(options.partsToSpare({run.location.string(), std::move(parts), room}), trace.notes);
}

/// An XSpace has all events and XProf's JSON beside it may not, so that is read only in its stead.
RunFiles openBestFiles(const Run& run, const LoadOptions& options, Trace& trace, const Task& task) {
    RunFiles files = openRun(run.files, options.hosts, task, trace.notes);
    if (run.jsonTwins.empty()) return files;
    if (files.spaces.empty()) {
        trace.notes.push_back(Note::warning(
            "json_instead", "XProf's JSON is shown, since the XSpace beside it cannot be read. {0}.",
            files.failures.at(0)));
        return openRun(run.jsonTwins, options.hosts, task, trace.notes);
    }
    if (run.location == run.jsonTwins.front()) {
        trace.notes.push_back(Note::info("xspace_instead",
                                         "{0} is shown in place of the JSON beside it, which has less. To "
                                         "open the JSON, copy it to another folder.",
                                         run.files.front().filename().string()));
    }
    return files;
}

void importFiles(RunFiles files, const Run& run, Trace& trace, const Task& task) {
    std::vector<File> converted = importTextHosts(std::move(files.texts), trace, task, files.failures);
    for (File& file : converted) files.spaces.push_back(xspace::readSpace(std::move(file), task));
    if (!converted.empty()) xspace::nameHosts(files.spaces);
    if (files.spaces.empty() && trace.hosts.empty())
        throw FileError(fmt::format("{}", fmt::join(files.failures, "\n")));
    if (!files.spaces.empty() && !trace.hosts.empty())
        throw FileError(run.location,
                        "some of these files are XProf's and some another profiler's, so they are not one "
                        "run. Open or compare them one by one");
    for (const std::string& failure : files.failures)
        trace.notes.push_back(Note::warning("unreadable_host", "One host is left out. {0}.", failure));
    if (!files.spaces.empty()) xspace::importSpaces(std::move(files.spaces), trace, task);
}

/// Some analyses take time in proportion to the ops that run at once. A sample tells whether those are
/// thousands.
void refuseEndlessNesting(const Trace& trace, const Run& run) {
    constexpr std::size_t kOneIn = 61;
    constexpr std::size_t kMostAtOnce = 4000;
    for (const Lane& lane : trace.lanes) {
        if (lane.role != LaneRole::Ops) continue;
        std::priority_queue<Picoseconds, std::vector<Picoseconds>, std::greater<>> ends;
        for (std::size_t index = 0; index < lane.events.size(); index += kOneIn) {
            const TimeRange event = lane.events.range(static_cast<EventIndex>(index));
            while (!ends.empty() && ends.top() <= event.start) ends.pop();
            ends.push(event.end);
            if (ends.size() * kOneIn > kMostAtOnce)
                throw FileError(
                    run.location,
                    fmt::format("thousands of ops run at once on the lane \"{}\", so its times are damaged",
                                elideMiddle(lane.name, 80)));
        }
    }
}

void noteIdleDevices(Trace& trace) {
    std::vector<std::string> silent;
    bool acceleratorWorked = false;
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        const bool hasOps = !device.untimed.empty() || std::ranges::any_of(device.opLanes, [&](LaneId lane) {
            return !trace.lanes[lane].events.empty();
        });
        if (!hasOps) silent.push_back(trace.deviceLabel(id));
        acceleratorWorked |= hasOps && !device.name.starts_with("CPU");
    }
    if (std::ranges::count(trace.notes, "no_device_events", &Note::code) > 0) return;
    if (trace.devices.empty()) {
        trace.notes.push_back(Note::warning(
            "no_device_events",
            "The capture has no device events. Profile while the program runs on the device, and "
            "wait for its results (block_until_ready, synchronize) before stopping the profiler."));
    } else if (!silent.empty() && !acceleratorWorked) {
        trace.notes.push_back(Note::warning(
            "no_device_events",
            "No ops were recorded on {0}. If the job used an accelerator, check that the "
            "profiler's device library "
            "loads, and wait for results (block_until_ready, synchronize) before stopping the profiler.",
            listBriefly(silent)));
    } else if (!silent.empty()) {
        trace.notes.push_back(Note::info("silent_devices",
                                         "No ops were recorded on {0}; the figures leave them out.",
                                         listBriefly(silent)));
    }
}

void noteLostTime(Trace& trace) {
    const auto hasNote = [&](std::string_view code) {
        return std::ranges::count(trace.notes, code, &Note::code) > 0;
    };
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        Picoseconds lost = 0;
        for (const TimeRange range : device.unrecorded) lost += range.duration();
        if (lost > 0 && !hasNote("only_collectives") && !hasNote("truncated") && !hasNote("unclosed")) {
            trace.notes.push_back(Note::warning(
                "dropped_events",
                "The profiler's buffers overflowed on {0}: {1} is unrecorded, not idle. Capture fewer steps.",
                trace.deviceLabel(id), formatTime(lost)));
        }
        if (!device.untimed.empty() && !hasNote("no_timeline") && !hasNote("untimed_events")) {
            trace.notes.push_back(
                Note::warning("untimed_ops",
                              "Some ops of {0} are given only as totals. They count in the "
                              "op and scope tables, but not on the "
                              "timeline, in a selected range, or in a budget beside timed ops.",
                              trace.deviceLabel(id)));
        }
    }
}

/// What lies between the parts of an excerpt is not idle time.
void markTimeLeftOut(Trace& trace) {
    if (std::ranges::all_of(trace.devices, [](const Device& device) { return device.excerpted.empty(); }))
        return;
    for (Device& device : trace.devices) {
        for (std::size_t next = 1; next < device.excerpted.size(); ++next)
            device.unrecorded.push_back({device.excerpted[next - 1].end, device.excerpted[next].start});
        std::ranges::sort(device.unrecorded, {}, &TimeRange::start);
    }
    trace.notes.push_back(Note::info(
        "excerpt", "This is an excerpt of a longer capture. Any time between its parts is unrecorded."));
}

}  // namespace

std::shared_ptr<Trace> loadRun(const Run& run, const Task& task, const LoadOptions& options) {
    auto trace = std::make_shared<Trace>();
    trace->name = toValidUtf8(run.name);
    trace->files = run.files;
    trace->files.insert(trace->files.end(), run.jsonTwins.begin(), run.jsonTwins.end());
    RunFiles files = openBestFiles(run, options, *trace, task);
    files.leaveOut(options.leftOut, trace->notes);
    fitInMemory(files, run, options, *trace, task);
    try {
        importFiles(std::move(files), run, *trace, task);
    } catch (const NameTooLong& refusal) {
        throw FileError(run.location, refusal.what());
    }
    refuseEndlessNesting(*trace, run);
    if (options.alignClocks) alignClocks(*trace, task);
    completeSteps(*trace, task);
    trace->finish();
    noteIdleDevices(*trace);
    noteLostTime(*trace);
    markTimeLeftOut(*trace);
    if (trace->strings.repairs() > 0) {
        trace->notes.push_back(
            Note::info("repaired_names",
                       "Names with bytes that are not UTF-8 show \uFFFD in their place ({0} repaired).",
                       trace->strings.repairs()));
    }
    return trace;
}

}  // namespace ridgeline
