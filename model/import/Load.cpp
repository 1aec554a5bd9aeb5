#include "model/import/Load.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/import/ClockAlignment.h"
#include "model/import/Steps.h"
#include "model/import/xspace/Importer.h"
#include "model/import/xspace/SpaceParts.h"
#include "model/io/Content.h"
#include "model/io/Decompress.h"

namespace ridgeline {
namespace {

struct OpenedFile {
    std::unique_ptr<xspace::Space> space;
    std::vector<Note> notes;
    std::string failure;
};

using Spaces = std::vector<std::unique_ptr<xspace::Space>>;

std::uint64_t sizeOnDisk(const std::vector<std::filesystem::path>& files) {
    std::uint64_t total = 0;
    for (const std::filesystem::path& path : files) {
        std::error_code error;
        const std::uint64_t size = std::filesystem::file_size(path, error);
        total += error ? 0 : size;
    }
    return total;
}

OpenedFile openFile(const std::filesystem::path& path, ProgressMeter& progress, const Task& task) {
    OpenedFile opened;
    try {
        File file = decompressed(File::open(path), progress, opened.notes);
        const Content content = detectContent(file);
        if (content != Content::XSpace) throw FileError(path, explainRefusal(content));
        opened.space = xspace::readSpace(std::move(file), task);
    } catch (const FileError& error) {
        opened.failure = error.what();
    }
    return opened;
}

Spaces openFiles(const std::vector<std::filesystem::path>& paths, bool needsAll, Trace& trace,
                 const Task& task) {
    std::vector<OpenedFile> files(paths.size());
    ProgressMeter progress(task, Stage::Opening, sizeOnDisk(paths));
    parallelFor(files.size(),
                [&](std::size_t index) { files[index] = openFile(paths[index], progress, task); });
    Spaces spaces;
    std::vector<std::string> failures;
    for (OpenedFile& file : files) {
        if (file.space) {
            spaces.push_back(std::move(file.space));
            trace.notes.insert(trace.notes.end(), file.notes.begin(), file.notes.end());
        } else {
            trace.notes.push_back(
                Note::warning("unreadable_host", "One host is left out. {0}.", file.failure));
            failures.push_back(std::move(file.failure));
        }
    }
    if (spaces.empty() || (needsAll && !failures.empty()))
        throw FileError(fmt::format("{}", fmt::join(failures, "\n")));
    return spaces;
}

/// Where files are named after their hosts, as profilers name them, the others are not even opened.
Spaces openHosts(const Run& run, const std::vector<std::string>& hosts, Trace& trace, const Task& task) {
    const auto isWanted = [&](const std::string& name) { return std::ranges::count(hosts, name) > 0; };
    const bool goesByFile =
        run.files.size() > 1 && !hosts.empty() && std::ranges::all_of(hosts, [&](const std::string& host) {
            return std::ranges::count(run.files, host, captureStem) == 1;
        });
    std::vector<std::filesystem::path> paths = run.files;
    std::erase_if(paths, [&](const auto& path) { return goesByFile && !isWanted(captureStem(path)); });
    Spaces spaces = openFiles(paths, goesByFile, trace, task);
    xspace::nameHosts(spaces);
    for (const auto& space : spaces) {
        if (goesByFile) space->hostName = captureStem(space->file.path());
    }

    const bool hasAll = !hosts.empty() && std::ranges::all_of(hosts, [&](const std::string& host) {
        return std::ranges::count(spaces, host, &xspace::Space::hostName) > 0;
    });
    const std::size_t opened = spaces.size();
    std::erase_if(spaces, [&](const auto& space) { return hasAll && !isWanted(space->hostName); });
    if (paths.size() < run.files.size() || spaces.size() < opened) {
        trace.notes.push_back(Note::info("other_hosts_unread",
                                         "Only {0} was read. Times count from its start, and no device of "
                                         "another host is compared or waited for.",
                                         listBriefly(hosts)));
    }
    return spaces;
}

void keepWhatIsChosen(Spaces& spaces, const std::vector<RunPart>& leftOut, Trace& trace) {
    if (leftOut.empty()) return;
    std::erase_if(spaces, [&](const auto& space) { return !xspace::leaveOut(*space, leftOut); });
    std::vector<std::string> names;
    names.reserve(leftOut.size());
    for (const RunPart& part : leftOut) {
        if (std::ranges::count(spaces, part.host, &xspace::Space::hostName) > 0) {
            names.push_back(part.host + "/" + (part.device.empty() ? "threads" : part.device));
        } else if (std::ranges::count(names, part.host) == 0) {
            names.push_back(part.host);
        }
    }
    trace.notes.push_back(Note::warning(
        "parts_left_out", "To fit in memory, these were not read, and no figure covers them: {0}.",
        listBriefly(names)));
}

void fitInMemory(Spaces& spaces, const Run& run, const LoadOptions& options, Trace& trace, const Task& task) {
    constexpr std::uint64_t kBytesPerEvent = 36;
    constexpr std::uint64_t kBytesOnTimeline = 16;
    std::vector<std::vector<RunPart>> byHost(spaces.size());
    parallelFor(spaces.size(), [&](std::size_t host) {
        byHost[host] = xspace::partsOf(*spaces[host],
                                       kBytesPerEvent + (options.forTimeline ? kBytesOnTimeline : 0), task);
    });
    std::vector<RunPart> parts;
    for (const std::vector<RunPart>& own : byHost) parts.insert(parts.end(), own.begin(), own.end());
    const std::uint64_t room = memoryForRun();
    if (memoryOf(parts) <= room) return;
    if (!options.partsToSpare) throw TooLarge(run.location.string(), std::move(parts), room);
    keepWhatIsChosen(spaces, options.partsToSpare({run.location.string(), std::move(parts), room}), trace);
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
    if (trace.devices.empty()) {
        trace.notes.push_back(Note::warning(
            "no_device_events",
            "The capture has no device events. Profile while the program runs on the device, and "
            "wait for its results (block_until_ready) before stopping the profiler."));
    } else if (!silent.empty() && !acceleratorWorked) {
        trace.notes.push_back(
            Note::warning("no_device_events",
                          "No ops were recorded on {0}. If the job used an accelerator, check that the "
                          "profiler's device library "
                          "loads, and wait for results (block_until_ready) before stopping the profiler.",
                          listBriefly(silent)));
    } else if (!silent.empty()) {
        trace.notes.push_back(Note::info("silent_devices",
                                         "No ops were recorded on {0}; the figures leave them out.",
                                         listBriefly(silent)));
    }
}

void noteLostTime(Trace& trace) {
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        Picoseconds lost = 0;
        for (const TimeRange range : device.unrecorded) lost += range.duration();
        if (lost > 0) {
            trace.notes.push_back(Note::warning(
                "dropped_events",
                "The profiler's buffers overflowed on {0}: {1} is unrecorded, not idle. Capture fewer steps.",
                trace.deviceLabel(id), formatTime(lost)));
        }
        if (!device.untimed.empty()) {
            trace.notes.push_back(Note::warning("untimed_ops",
                                                "Some ops of {0} are given only as totals. They count in the "
                                                "op and scope tables, but not on the "
                                                "timeline, in the budget or in a selected range.",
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
    Spaces spaces = openHosts(run, options.hosts, *trace, task);
    keepWhatIsChosen(spaces, options.leftOut, *trace);
    fitInMemory(spaces, run, options, *trace, task);
    xspace::importSpaces(std::move(spaces), *trace, task);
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
