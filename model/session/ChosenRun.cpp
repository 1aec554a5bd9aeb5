#include <algorithm>
#include <span>

#include "model/base/Error.h"
#include "model/session/Load.h"

namespace ridgeline {
namespace {

std::string listRuns(std::span<const Run> runs) {
    std::vector<std::string> names;
    for (const Run& run : runs) names.push_back(run.name);
    return listBriefly(names).text();
}

}  // namespace

std::pair<Run, std::shared_ptr<Trace>> loadChosenRun(const std::vector<Run>& found,
                                                     const std::vector<std::string>& names, const Task& task,
                                                     const LoadOptions& options) {
    const Run run = chooseRun(found, names);
    if (!names.empty() || found.size() == 1) return {run, loadRun(run, task, options)};
    const Note others("several_runs", compose("This is the newest run, {0}. Choose another with --run: {1}.",
                                              run.name, listRuns(std::span(found).subspan(1))));
    try {
        std::shared_ptr<Trace> trace = loadRun(run, task, options);
        trace->notes.push_back(others);
        return {run, trace};
    } catch (const FileError& error) {
        throw FileError(fmt::format("{}\n{}", error.what(), others.message()));
    }
}

Run chooseRun(const std::vector<Run>& found, const std::vector<std::string>& names) {
    if (names.empty()) return found.front();
    for (const std::string& name : names) {
        if (std::ranges::none_of(found, [&](const Run& run) { return run.isNamed(name); })) {
            throw UsageError(fmt::format("no run \"{}\"; there are {}", name, listRuns(found)));
        }
    }
    std::vector<Run> chosen = found;
    std::erase_if(chosen, [&](const Run& run) {
        return std::ranges::none_of(names, [&](const std::string& name) { return run.isNamed(name); });
    });
    return joinRuns(chosen);
}

}  // namespace ridgeline
