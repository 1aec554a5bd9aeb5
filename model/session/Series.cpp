#include "model/session/Series.h"

#include "model/base/Text.h"
#include "model/ingest/CaptureNames.h"
#include "model/session/Remote.h"

namespace ridgeline {
std::vector<Run> seriesAt(const std::vector<std::filesystem::path>& paths, const Task& task) {
    std::vector<Run> runs;
    for (const std::filesystem::path& path : paths) {
        std::vector<Run> found = isRemote(path.native()) ? std::vector<Run>() : findRuns(path, task);
        for (const RemoteRun& each : found.empty() ? findRemoteRuns(path, task) : std::vector<RemoteRun>())
            found.push_back(unfetched(each));
        // The folder that the user named says more than the profiler's date below it.
        if (const std::filesystem::path own = (path / "").lexically_normal().parent_path().filename();
            found.size() == 1 && paths.size() > 1 && found.front().location != path && !own.empty() &&
            own != "." && own != "..")
            found.front().name = own;
        // Files' times do not outlast a copy.
        if (std::ranges::all_of(
                found, [&](const Run& run) { return areNumberedAlike(run.name, found.front().name); }))
            std::ranges::stable_sort(found,
                                     [](const Run& a, const Run& b) { return naturalLess(b.name, a.name); });
        runs.insert(runs.end(), found.rbegin(), found.rend());
    }
    std::map<std::string, int> counts;
    for (const Run& run : runs) ++counts[run.name];
    for (Run& run : runs) run.name = toValidUtf8(counts[run.name] > 1 ? run.location.string() : run.name);
    return runs;
}

std::vector<RunFigures> figuresOf(const std::vector<Run>& runs, const LoadOptions& options,
                                  const Selection& selection, const Assumptions& assumptions,
                                  const Task& task) {
    std::vector<RunFigures> all;
    std::vector<Message> failures;
    ProgressMeter progress(task, Stage::Reading, runs.size());
    const Task part = task.silent();
    for (const Run& run : runs) {
        RunFigures& figures = all.emplace_back();
        try {
            // Only one run at a time needs room in the cache.
            const std::shared_ptr<const Trace> trace = loadRun(
                run.files.empty() ? fetchRun(listAgain(run, part), {}, part).front() : run, part, options);
            figures = RunFigures({*trace, selection, {}, part, assumptions});
        } catch (const FileError& error) {
            failures.push_back(figures.failure = error.message);
        } catch (const UsageError& error) {
            throw UsageError(compose("{0}: {1}", run.name, error.message));
        }
        figures.name = run.name;
        progress.advance(1);
    }
    if (failures.size() == runs.size()) throw FileError(joined(failures, "\n"));
    return all;
}

}  // namespace ridgeline
