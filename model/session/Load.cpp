#include "model/session/Load.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/formats/summary/Container.h"
#include "model/ingest/CaptureNames.h"
#include "model/ingest/ClockAlignment.h"
#include "model/ingest/Limits.h"
#include "model/ingest/LostLaunches.h"
#include "model/ingest/LostTime.h"
#include "model/ingest/OpSemantics.h"
#include "model/ingest/Steps.h"
#include "model/ingest/ZeroedTimes.h"
#include "model/metrics/Selection.h"
#include "model/session/Formats.h"
#include "model/session/Remote.h"
#include "model/session/RunFiles.h"
#include "model/session/StoreCache.h"
#include "model/session/Summarize.h"

namespace ridgeline {
namespace {

constexpr std::uint64_t kBytesPerEvent = 36;
constexpr std::uint64_t kBytesOnTimeline = 16;

/// Thrown where a run is to be summarized instead.
struct FitsHostByHost : std::exception {};

bool maySummarize(const LoadOptions& options) {
    return options.summarizes && options.hosts.empty() && options.leftOut.empty();
}

std::vector<LoadUnit> unitsToSkip(const Run& run, const TooLarge& refusal, const LoadOptions& options) {
    std::map<std::string, std::uint64_t> hosts;
    for (const LoadUnit& unit : refusal.units) hosts[unit.host] += unit.memory;
    if (maySummarize(options) && run.files.size() > 1 && hosts.size() > 1 &&
        std::ranges::max(std::views::values(hosts)) <= refusal.available)
        throw FitsHostByHost();
    if (!options.unitsToSkip) throw refusal;
    return options.unitsToSkip(refusal);
}

/// An XSpace has all events and XProf's JSON beside it may not, so that is read only in its stead.
RunFiles openBestFiles(const Run& run, const LoadOptions& options, Trace& trace, const Task& task) {
    RunFiles files = openRun(run.files, options.hosts, task, trace.notes);
    if (run.jsonCopies.empty()) return files;
    if (files.opened.empty()) {
        trace.notes.push_back(
            Note("json_instead", msg("XProf's JSON is shown, since the XSpace beside it cannot be read. {0}.",
                                     files.failures.at(0))));
        return openRun(run.jsonCopies, options.hosts, task, trace.notes);
    }
    if (run.location == run.jsonCopies.front()) {
        trace.notes.push_back(
            Note("xspace_instead", msg("{0} is shown in place of the JSON beside it, which has less. To open "
                                       "the JSON, copy it to another folder.",
                                       run.files.front().filename().string())));
    }
    return files;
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
        acceleratorWorked |= hasOps && !device.is(DeviceKind::Cpu);
    }
    if (hasNote(trace.notes, "no_device_events")) return;
    // Advice on how to profile would mislead where the file has lost its devices.
    if (!acceleratorWorked && (hasNote(trace.notes, "truncated") || hasNote(trace.notes, "damaged"))) return;
    // A device's buffers hold some seconds, and a profiler may give nothing for a device whose buffers were
    // full.
    constexpr Picoseconds kLongCapture = 10 * kSecond;
    const bool hasCpuOps = silent.size() < trace.devices.size();
    if (!acceleratorWorked && !hasCpuOps && trace.span.duration() > kLongCapture) {
        trace.notes.push_back(Note(
            "no_device_events", msg("The capture lasts {0} and has no device ops. A profiler may drop them "
                                    "all when there are too many: make a shorter capture, of a few steps.",
                                    formatTime(trace.span.duration()))));
    } else if (trace.devices.empty()) {
        trace.notes.push_back(
            Note("no_device_events",
                 msg("The capture has no device events. Profile while the program runs on the device, and "
                     "wait for its results (block_until_ready, synchronize) before stopping the profiler.")));
    } else if (!silent.empty() && !acceleratorWorked) {
        trace.notes.push_back(
            Note("no_device_events", msg("No ops were recorded on {0}. If the job used an accelerator, check "
                                         "that the profiler's device library loads, and wait for results "
                                         "(block_until_ready, synchronize) before stopping the profiler.",
                                         listBriefly(silent))));
    } else if (!silent.empty()) {
        trace.notes.push_back(
            Note("silent_devices",
                 msg("No ops were recorded on {0}; the figures leave them out.", listBriefly(silent))));
    }
}

void noteMissingRanks(Trace& trace) {
    if (std::cmp_less_equal(trace.worldSize.value_or(0), trace.hosts.size())) return;
    trace.notes.push_back(Note(
        "missing_ranks",
        msg("This is {0} of the job's {1} ranks. Collectives' times include waiting for the missing ones.",
            trace.hosts.size(), *trace.worldSize)));
}

/// Outside a profiler's own folder, a name proves nothing.
void noteOtherJson(const Run& run, Trace& trace) {
    if (run.jsonCopies.size() != 1 || hasNote(trace.notes, "xspace_instead") ||
        hasNote(trace.notes, "json_instead"))
        return;
    const std::filesystem::path& json = run.jsonCopies.front();
    if (!stampOfSessionFolder(json.parent_path()).empty() ||
        formatByName(run.files.front()).isCopyOf(json, trace))
        return;
    trace.notes.push_back(
        Note("several_runs",
             msg("{0} is another capture than the XSpace of its name, which is shown. Open it by its path.",
                 json.filename().string())));
}

using HostFilter = std::function<void(RunFiles&)>;

/// Throws OverLimit. `units` gets what it sets out to read.
std::shared_ptr<Trace> importRun(const Run& run, const LoadOptions& options, const HostFilter& narrow,
                                 std::vector<LoadUnit>& units, const Task& task) {
    auto trace = std::make_shared<Trace>();
    RunFiles files = openBestFiles(run, options, *trace, task);
    narrow(files);
    files.leaveOut(options.leftOut, trace->notes);
    units = files.units(kBytesPerEvent + (options.forTimeline ? kBytesOnTimeline : 0), task);
    if (const std::uint64_t room = memoryForRun(); memoryOf(units) > room)
        files.leaveOut(unitsToSkip(run, {run.location.string(), units, room}, options), trace->notes);
    std::move(files).readInto(*trace, task);
    requireWithinLimits(*trace);
    // What the readers of many files leave in the heap is in pieces too small for an analysis to use.
    if (trace->hosts.size() > 1) releaseFreedMemory();
    return trace;
}

/// Hosts are imported together, so each is tried alone to learn which are over a limit.
std::shared_ptr<Trace> importWithinLimits(const Run& run, const LoadOptions& options,
                                          std::vector<LoadUnit>& units, const Task& task) {
    std::vector<std::string> hosts;
    try {
        return importRun(run, options, [&](RunFiles& files) { hosts = files.hosts(); }, units, task);
    } catch (const OverLimit& refusal) {
        if (hosts.size() < 2) throw FileError(run.location, refusal.message);
    }
    std::map<std::string, Message> refused;
    for (const std::string& host : hosts) {
        std::filesystem::path path;
        const auto keepAlone = [&](RunFiles& files) {
            files.keepHosts([&](const std::string& name) { return name == host; });
            if (files.has(host)) path = files.opened.front().path;
        };
        try {
            importRun(run, options, keepAlone, units, task);
        } catch (const OverLimit& refusal) {
            refused[host] = FileError(path, refusal.message).message;
        } catch (const FileError&) {
            continue;  // it gets its note below
        }
    }
    const auto dropRefused = [&](RunFiles& files) {
        files.keepHosts([&](const std::string& name) { return !refused.contains(name); });
        std::ranges::copy(std::views::values(refused), std::back_inserter(files.failures));
    };
    try {
        return importRun(run, options, dropRefused, units, task);
    } catch (const OverLimit& refusal) {
        throw FileError(run.location, refusal.message);
    }
}

void nameRun(const Run& run, Trace& trace) {
    trace.name = toValidUtf8(run.name);
    trace.files = run.files;
    trace.files.insert(trace.files.end(), run.jsonCopies.begin(), run.jsonCopies.end());
    std::ranges::for_each(trace.files, protectInput);
    if (run.remote && run.remote->otherHosts > 0)
        trace.notes.push_back(
            Note("other_hosts_unread",
                 msg("{0} more hosts were not fetched. No device of theirs is compared or waited for.",
                     run.remote->otherHosts)));
    noteMissingRanks(trace);
}

/// The other passes were made on each host, before it was summarized.
void finishSummaries(const Run& run, const LoadOptions& options, Trace& trace, const Task& task) {
    if (options.alignClocks) alignClocks(trace, task);
    trace.span = trace.summaries->span();
    requireSummable(trace, run.location);
}

std::shared_ptr<Trace> readRun(const Run& run, const LoadOptions& options, std::vector<LoadUnit>& units,
                               const Task& task) {
    const MemoryGuard guard;
    std::shared_ptr<Trace> trace = importWithinLimits(run, options, units, task);
    if (hasNote(trace->notes, "xspace_instead") &&
        !formatByName(run.files.front()).isCopyOf(run.location, *trace)) {
        trace.reset();
        return readRun({.name = run.name, .location = run.location, .files = {run.location}}, options, units,
                       task);
    }
    nameRun(run, *trace);
    if (trace->summaries) {
        if (!options.rules.all().empty())
            throw UsageError(lit("op rules cannot change summaries. Give them to `summarize`"));
        finishSummaries(run, options, *trace, task);
        return trace;
    }
    noteOtherJson(run, *trace);
    settleSemantics(*trace, options.rules, task);
    if (options.alignClocks) alignClocks(*trace, task);
    markZeroedTimes(*trace);
    completeSteps(*trace, task);
    trace->finish();
    noteIdleDevices(*trace);
    accountForLostTime(*trace);
    noteLaunchFaults(*trace);
    addStepLanes(*trace);
    requireSummable(*trace, run.location);
    if (trace->strings.repairs() > 0) {
        trace->notes.push_back(
            Note("repaired_names",
                 msg("Names with bytes that are not UTF-8 show \uFFFD in their place ({0} repaired).",
                     trace->strings.repairs())));
    }
    return trace;
}

std::shared_ptr<Trace> readEvents(const Run& run, const Task& task, const LoadOptions& options) {
    LoadOptions narrowed = options;
    for (;;) {
        const std::uint64_t room = memoryForRun();
        std::vector<LoadUnit> units;
        try {
            return readRun(run, narrowed, units, task);
        } catch (const std::bad_alloc&) {
            // The estimate goes by the count of events, and ops, shapes or programs may take far more.
            const std::vector<LoadUnit> spared = unitsToSkip(
                run, TooLarge::beyondEstimate(run.location.string(), std::move(units), room), options);
            if (spared.empty()) throw;
            narrowed.leftOut.insert(narrowed.leftOut.end(), spared.begin(), spared.end());
        }
    }
}

}  // namespace

std::shared_ptr<Trace> loadRun(const Run& run, const Task& task, const LoadOptions& options) {
    const StoreCache cache(run, options);
    if (std::shared_ptr<Trace> kept = cache.find(task)) return kept;
    try {
        if (maySummarize(options) && isFarTooLarge(run, memoryForRun(), task)) throw FitsHostByHost();
        std::shared_ptr<Trace> trace = readEvents(run, task, options);
        if (Keeping keep = cache.keeping(trace))
            options.keepLater ? options.keepLater(std::move(keep)) : keep(task);
        return trace;
    } catch (const FitsHostByHost&) {
        const MemoryGuard guard;
        auto trace = std::make_shared<Trace>();
        importAsSummaries(run, options, *trace, task);
        nameRun(run, *trace);
        finishSummaries(run, options, *trace, task);
        return trace;
    }
}

std::pair<Run, std::shared_ptr<Trace>> loadEventsOf(const Trace& summarized,
                                                    const std::vector<std::string>& hosts, const Task& task,
                                                    LoadOptions options) {
    selectedWindows(summarized, {.hosts = hosts});  // refuses a host that it lacks
    std::map<std::string, const Summaries::OfHost*> wanted;
    std::vector<std::string> sources;
    for (const HostId host : summarized.hosts.ids()) {
        if (std::ranges::count(hosts, summarized.hosts[host].name) == 0) continue;
        const Summaries::OfHost* own = wanted[std::string(summarized.hosts[host].name)] =
            &summarized.summaries->hosts[host];
        std::ranges::copy_if(own->files, std::back_inserter(sources),
                             [&](const std::string& file) { return std::ranges::count(sources, file) == 0; });
    }
    Run run{.name = fmt::format("{}: {}", summarized.name, listBriefly(hosts).text())};
    std::map<std::string, std::filesystem::path> local;
    for (const std::string& source : sources) {
        if (source == kStandardInput)
            throw FileError(
                lit("this host was summarized from standard input, so nothing tells where its events are"));
        run.files.push_back(local[source] =
                                isRemote(source) ? fetchFile(source, task) : std::filesystem::path(source));
    }
    for (const auto& [name, host] : wanted) {
        const std::uint64_t now = summary::fingerprintOf(local[host->files.front()]);
        if (now != host->fingerprint)
            throw FileError(
                host->files.front(),
                now == 0
                    ? msg("the events of {0} are no longer there. Open its capture where it is now, or "
                          "summarize that again",
                          name)
                    : msg("this is no longer the capture that {0} was summarized from. Summarize it again",
                          name));
    }
    run.location = run.files.front();

    options.hosts.clear();
    options.summarizes = false;
    options.keepLater = {};  // its hosts are renamed below
    const std::shared_ptr<Trace> trace = loadRun(run, task, options);
    for (Host& host : trace->hosts) {
        const auto isFromItsFile = [&](const auto& each) {
            return local[each.second->files.front()] == host.file;
        };
        // A file of several hosts names them itself.
        if (std::ranges::count(trace->hosts, host.file, &Host::file) > 1 ||
            std::ranges::count_if(wanted, isFromItsFile) != 1)
            continue;
        host.name = trace->strings.intern(std::ranges::find_if(wanted, isFromItsFile)->first);
    }
    if (trace->hosts.size() < summarized.hosts.size())
        trace->notes.push_back(
            Note("other_hosts_unread", msg("Only {0} was read. Times count from its start, and no device of "
                                           "another host is compared or waited for.",
                                           listBriefly(hosts))));
    return {run, trace};
}

}  // namespace ridgeline
