#include "model/import/Load.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/import/ClockAlignment.h"
#include "model/import/Limits.h"
#include "model/import/LostTime.h"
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
        throw FileError(run.location, fmt::format("{} is XProf's and {} another profiler's, so they are not "
                                                  "one run. Open or compare them one by one",
                                                  files.firstPath().filename().string(),
                                                  trace.hosts.begin()->file.filename().string()));
    for (const std::string& failure : files.failures)
        trace.notes.push_back(Note::warning("unreadable_host", "One host is left out. {0}.", failure));
    if (!files.spaces.empty()) xspace::importSpaces(std::move(files.spaces), trace, task);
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
        acceleratorWorked |= hasOps && !device.is(DeviceSort::Cpu);
    }
    if (hasNote(trace.notes, "no_device_events")) return;
    // Advice on how to profile would mislead where the file has lost its devices.
    if (!acceleratorWorked && (hasNote(trace.notes, "truncated") || hasNote(trace.notes, "damaged"))) return;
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

using HostFilter = std::function<void(RunFiles&)>;

/// Throws OverLimit.
std::shared_ptr<Trace> importRun(const Run& run, const LoadOptions& options, const HostFilter& narrow,
                                 const Task& task) {
    auto trace = std::make_shared<Trace>();
    RunFiles files = openBestFiles(run, options, *trace, task);
    narrow(files);
    files.leaveOut(options.leftOut, trace->notes);
    fitInMemory(files, run, options, *trace, task);
    importFiles(std::move(files), run, *trace, task);
    requireWithinLimits(*trace);
    return trace;
}

/// Hosts are imported together, so each is tried alone to learn which are over a limit.
std::shared_ptr<Trace> importWithinLimits(const Run& run, const LoadOptions& options, const Task& task) {
    std::vector<std::string> hosts;
    try {
        return importRun(run, options, [&](RunFiles& files) { hosts = files.hosts(); }, task);
    } catch (const OverLimit& refusal) {
        if (hosts.size() < 2) throw FileError(run.location, refusal.what());
    }
    std::map<std::string, std::string> refused;
    for (const std::string& host : hosts) {
        std::filesystem::path path;
        const auto keepAlone = [&](RunFiles& files) {
            files.keepHosts([&](const std::string& name) { return name == host; });
            if (files.has(host)) path = files.firstPath();
        };
        try {
            importRun(run, options, keepAlone, task);
        } catch (const OverLimit& refusal) {
            refused[host] = FileError(path, refusal.what()).what();
        } catch (const FileError&) {
            continue;  // it gets its note below
        }
    }
    const auto dropRefused = [&](RunFiles& files) {
        files.keepHosts([&](const std::string& name) { return !refused.contains(name); });
        std::ranges::copy(std::views::values(refused), std::back_inserter(files.failures));
    };
    try {
        return importRun(run, options, dropRefused, task);
    } catch (const OverLimit& refusal) {
        throw FileError(run.location, refusal.what());
    }
}

}  // namespace

std::shared_ptr<Trace> loadRun(const Run& run, const Task& task, const LoadOptions& options) {
    std::shared_ptr<Trace> trace = importWithinLimits(run, options, task);
    trace->name = toValidUtf8(run.name);
    trace->files = run.files;
    trace->files.insert(trace->files.end(), run.jsonTwins.begin(), run.jsonTwins.end());
    if (options.alignClocks) alignClocks(*trace, task);
    completeSteps(*trace, task);
    trace->finish();
    noteIdleDevices(*trace);
    accountForLostTime(*trace);
    if (trace->strings.repairs() > 0) {
        trace->notes.push_back(
            Note::info("repaired_names",
                       "Names with bytes that are not UTF-8 show \uFFFD in their place ({0} repaired).",
                       trace->strings.repairs()));
    }
    return trace;
}

}  // namespace ridgeline
