#include "app/mcp/LogRoot.h"

#include <algorithm>
#include <set>

#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/session/Remote.h"

namespace ridgeline::mcp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostAnswers = 32;

/// One of them changes when a host's file joins the run.
std::vector<FileStamp> folderStamps(const Run& run) {
    std::set<fs::path> folders{run.location, run.location.parent_path()};
    for (const fs::path& file : run.files) folders.insert(file.parent_path());
    std::vector<FileStamp> stamps;
    std::ranges::transform(folders, std::back_inserter(stamps), stampOf);
    return stamps;
}

std::uint64_t memoryOfRun(const OpenRun& open) {
    const Trace& trace = *open.trace;
    // A process also grows by its buffers and by tables that all runs share.
    constexpr std::uint64_t kNoise = 16 << 20;
    // A load may use memory that an earlier one freed, and its indexes come later.
    std::uint64_t bytes = std::max(
        open.loadedBytes > kNoise ? open.loadedBytes : 0,
        (1U << 20U) + (48 * trace.eventsInFiles()) + (2048 * trace.ops.size()) + (128 * trace.types.size()));
    for (const OpenRun::Remembered& each : open.answers) bytes += each.answer->memory;
    return bytes;
}

}  // namespace

LogRoot::LogRoot(const fs::path& folder, std::uint64_t memoryBound, OpRules rules,
                 std::vector<std::string> remotes)
    : memoryBound_(memoryBound), rules_(std::move(rules)), remotes_(std::move(remotes)) {
    std::error_code error;
    folder_ = fs::canonical(folder, error);
    if (error) throw FileError(folder, error.message());
    if (!fs::is_directory(folder_, error))
        throw FileError(folder, "not a folder. Give the one that holds the runs");
}

std::vector<Run> LogRoot::runs(const Task& task) const {
    std::vector<Run> found = runsWithin(folder_, folder_, task);
    std::set<fs::path> above;
    for (const Run& run : found) {
        for (fs::path folder = run.location.parent_path(); above.insert(folder).second;)
            folder = folder.parent_path();
    }
    // A folder with other runs below it does not stand for its own files.
    for (Run& run : found)
        run.name = toValidUtf8(above.contains(run.location) && run.otherNames.empty()
                                   ? run.files.front().lexically_relative(folder_).native()
                                   : run.name);
    return found;
}

fs::path LogRoot::resolve(const std::string& path) const {
    fs::path whole = (folder_ / path).lexically_normal();
    if (!liesWithin(whole, folder_))
        throw UsageError(fmt::format("\"{}\" leads out of the log folder, and nothing else is read", path));
    return whole;
}

bool LogRoot::isAllowedRemote(const std::string& name) const {
    if (std::error_code ignored; !isRemote(name) || fs::exists(folder_ / *fs::path(name).begin(), ignored))
        return false;
    if (std::ranges::any_of(remotes_,
                            [&](const std::string& allowed) { return liesUnderRemote(name, allowed); }))
        return true;
    throw UsageError(
        fmt::format("no run \"{}\" here, and nothing is downloaded unless the user starts the server with "
                    "--allow-remote for that place",
                    name));
}

Run LogRoot::find(const std::string& name, const Task& task) const {
    std::vector<Run> all = runs(task);
    if (const auto named = std::ranges::find_if(all, [&](const Run& run) { return run.isNamed(name); });
        named != all.end())
        return *named;
    const fs::path path = resolve(name);
    std::error_code ignored;
    const bool exists = fs::exists(path, ignored);
    if (isAllowedRemote(name)) return fetchRun(findRemoteRuns(name, task).front(), {}, task).front();
    const std::vector<Run> there = exists ? runsWithin(path, folder_, task) : std::vector<Run>();
    if (there.size() == 1) return there.front();
    if (!there.empty())
        std::erase_if(all, [&](const Run& run) { return !liesWithin(run.files.front(), path); });
    const std::string names = listBriefly(namesOf(all, &Run::name)).text();
    if (!there.empty())
        throw UsageError(fmt::format("\"{}\" holds several runs; choose one of {}", name, names));
    throw UsageError(fmt::format("no run \"{}\"; {}", name,
                                 all.empty() ? "the log folder has none yet" : "there are " + names));
}

std::shared_ptr<OpenRun> LogRoot::open(const std::string& name, const Task& task) {
    const auto known = std::ranges::find_if(open_, [&](const auto& each) { return each->name == name; });
    std::shared_ptr<OpenRun> open = known == open_.end() ? nullptr : *known;
    if (open && open->files != stampsOf(open->run)) open_.remove(std::exchange(open, nullptr));
    // A folder may have a newer run by now, at any depth.
    if (!open ||
        (!open->run.remote && (open->run.name != name || open->folders != folderStamps(open->run)))) {
        const Run run = find(name, task);
        std::vector<FileStamp> folders = folderStamps(run);
        std::vector<FileStamp> files = stampsOf(run);  // before reading, so that a change meanwhile is seen
        if (!open || open->files != files) {
            open_.remove(std::exchange(open, nullptr));
            // It may be open by another name, such as its path.
            const auto same = std::ranges::find_if(open_, [&](const auto& each) {
                return each->run.files == run.files && each->files == files;
            });
            const std::uint64_t usedBefore = memoryInUse();
            Keeping keep;
            open = std::make_shared<OpenRun>(
                OpenRun{name, run, same != open_.end() ? (*same)->trace : load(run, task, keep), ++loads_,
                        std::move(files)});
            open->loadedBytes = std::max(memoryInUse(), usedBefore) - usedBefore;
            if (keep) open->keeping = std::async(std::launch::async, std::move(keep), Task());
        }
        open->folders = std::move(folders);
    }
    open_.remove(open);
    open_.push_front(open);
    return open;
}

std::shared_ptr<const Trace> LogRoot::load(const Run& run, const Task& task, Keeping& keep) {
    try {
        return loadRun(run, task,
                       {.rules = rules_, .keepLater = [&keep](Keeping later) { keep = std::move(later); }});
    } catch (const TooLarge& refusal) {
        const auto isIdle = [](const std::shared_ptr<OpenRun>& open) { return open.use_count() == 1; };
        if (open_.remove_if(isIdle) > 0) return load(run, task, keep);
        throw FileError(
            fmt::format("{}. Name one host's file as the run, or save a part with `ridgeline-cli excerpt`",
                        refusal.what()));
    }
}

void LogRoot::trim() {
    const auto isOver = [this] {
        std::uint64_t memory = 0;
        for (const std::shared_ptr<OpenRun>& open : open_) memory += memoryOfRun(*open);
        return memory > memoryBound_;
    };
    if (open_.empty()) return;
    while (open_.size() > 1 && isOver()) open_.pop_back();
    std::list<OpenRun::Remembered>& answers = open_.front()->answers;
    while (answers.size() > kMostAnswers || (answers.size() > 1 && isOver())) answers.pop_back();
}

}  // namespace ridgeline::mcp
