#include "app/cli/CaptureSource.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <span>

#include "model/base/Error.h"
#include "model/platform/Output.h"
#include "model/session/Load.h"
#include "model/session/Remote.h"
#include "model/session/UserFiles.h"

namespace ridgeline {
namespace {

/// One line on standard error, if that is a terminal and the work takes long enough to notice. Erased at the
/// end.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (visible_) std::fputs("\r\x1b[K", stderr);
    }

    void show(Stage stage, double fraction) {
        if (std::chrono::steady_clock::now() - started_ < std::chrono::milliseconds(100) ||
            !standardErrorIsTerminal())
            return;
        constexpr std::array kLabels{"Opening", "Reading events", "Resolving ops"};
        constexpr int kWidth = 30;
        const int filled = static_cast<int>(fraction * kWidth);
        std::fputs(fmt::format("\r{:<15}{:█<{}}{:░<{}} {:3.0f}%", kLabels.at(static_cast<std::size_t>(stage)),
                               "", filled, "", kWidth - filled, 100 * fraction)
                       .c_str(),
                   stderr);
        visible_ = true;
    }

private:
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    bool visible_ = false;
};

std::vector<std::string> namesOf(const std::vector<LoadUnit>& parts, std::string LoadUnit::* name) {
    std::vector<std::string> names;
    for (const LoadUnit& part : parts) {
        if (!(part.*name).empty() && std::ranges::count(names, part.*name) == 0) names.push_back(part.*name);
    }
    return names;
}

/// Anyone may have made the summaries, so a place that they name is not one that the user chose.
void requireLocalSources(const Trace& trace, const std::vector<std::string>& hosts) {
    for (const HostId host : trace.hosts.ids()) {
        const std::vector<std::string>& files = trace.summaries->hosts[host].files;
        if (const auto file =
                std::ranges::find_if(files, [](const std::string& each) { return isRemote(each); });
            file != files.end() && std::ranges::count(hosts, trace.hosts[host].name) > 0)
            throw UsageError(fmt::format("the events of {} are at {}. To fetch them, give that as the path",
                                         trace.hosts[host].name, *file));
    }
}

/// The devices that were not asked for. Threads stay: a device's steps and the causes of its gaps are found
/// there.
std::vector<LoadUnit> unitsToSkip(const TooLarge& refusal, const Selection& selection) {
    const std::vector<std::string> hosts = namesOf(refusal.units, &LoadUnit::host);
    const std::vector<std::string> devices = namesOf(refusal.units, &LoadUnit::device);
    const auto isWanted = [&](const std::string& device) {
        return std::ranges::count(selection.devices, device) > 0;
    };
    std::vector<LoadUnit> spared = refusal.units;
    std::erase_if(spared, [&](const LoadUnit& part) { return part.device.empty() || isWanted(part.device); });
    const bool namesDevice = std::ranges::any_of(devices, isWanted);
    const std::uint64_t needed = memoryOf(refusal.units) - memoryOf(spared);
    if (namesDevice && needed <= refusal.available) return spared;

    for (const std::string& host : selection.hosts) {
        if (std::ranges::count(hosts, host) == 0)
            throw UsageError(
                fmt::format("no host \"{}\" in this capture; it has {}", host, listBriefly(hosts).text()));
    }
    const std::string cause =
        namesDevice ? fmt::format("{}; the chosen devices with their hosts' threads need {}", refusal.what(),
                                  formatQuantity(static_cast<double>(needed), Unit::Bytes))
                    : refusal.what();
    std::vector<std::string> offers;
    if (hosts.size() > 1) offers.push_back(fmt::format("--host ({})", listBriefly(hosts).text()));
    if (devices.size() > 1 && (!namesDevice || selection.devices.size() > 1))
        offers.push_back(fmt::format("--device ({})", listBriefly(devices).text()));
    throw FileError(offers.empty()
                        ? fmt::format("{}. Capture fewer steps, or use a larger machine", cause)
                        : fmt::format("{}. Read a part of it with {}", cause, fmt::join(offers, " or ")));
}

std::vector<Keeping>& pendingKeepings() {
    static std::vector<Keeping> pending;
    return pending;
}

/// A reader that leaves early, as `head` does, ends the program only once the runs are kept.
void maskBrokenPipe(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    ::pthread_sigmask(how, &signals, nullptr);
}

}  // namespace

std::shared_ptr<const Trace> CaptureSource::load(const Selection* selection) const {
    LoadOptions options{.alignClocks = !keepsClocks,
                        .rules = readOpRules(rulesFile),
                        .summarizes = !needsEvents && (selection == nullptr ||
                                                       (selection->devices.empty() && !selection->range))};

    if (selection != nullptr) options.hosts = selection->hosts;
    options.keepLater = [](Keeping keep) {
        pendingKeepings().push_back(std::move(keep));
        maskBrokenPipe(SIG_BLOCK);
    };
    options.unitsToSkip = [selection](const TooLarge& refusal) {
        if (selection != nullptr) return unitsToSkip(refusal, *selection);
        throw FileError(fmt::format("{}. This command reads the whole run; the other views can read a part",
                                    refusal.what()));
    };
    std::shared_ptr<const Trace> trace;
    withProgressBar([&](const Task& task) {
        std::vector<std::string> names = runs;
        const std::vector<Run> found = findOrFetchRuns(path, names, options.hosts, task);
        trace = loadChosenRun(found, names, task, options).second;
        if (!trace->summaries || !needsEvents) return;
        if (hosts.empty()) throw NeedsEvents();
        requireLocalSources(*trace, hosts);
        trace = loadEventsOf(*trace, hosts, task, options).second;
    });
    return trace;
}

void keepLoadedRuns() {
    for (const Keeping& keep : std::exchange(pendingKeepings(), {})) keep({});
    maskBrokenPipe(SIG_UNBLOCK);
}

void withProgressBar(const std::function<void(const Task&)>& work) {
    ProgressBar bar;
    work(Task({}, [&bar](Stage stage, double fraction) { bar.show(stage, fraction); }));
}

}  // namespace ridgeline
