#include "app/cli/Command.h"
#include "model/base/Text.h"
#include "model/ingest/CaptureNames.h"
#include "model/platform/Cache.h"
#include "model/session/Remote.h"
#include "model/session/Series.h"
#include "model/session/Summarize.h"
#include "model/session/UserFiles.h"
#include "model/views/RunsTable.h"

namespace ridgeline {
namespace {

struct SummarizeArguments {
    CaptureSource source;
    std::string output;

    /// A remote run comes a few hosts at a time, so that it need not fit in the cache.
    void forEachPart(const Task& task, const std::function<void(const Run&, const Task&)>& visit) const {
        const auto noteOthers = [this](const auto& all) {
            if (all.size() > 1 && source.runs.empty())
                printDiagnostic(fmt::format("this is the newest of {} runs, {}. Choose another with --run",
                                            all.size(), all.front().name));
        };
        if (!isRemote(source.path)) {
            const std::vector<Run> found = findRuns(source.path, task);
            noteOthers(found);
            return visit(chooseRun(found, source.runs), task);
        }
        const std::vector<RemoteRun> runs = findRemoteRuns(source.path, task);
        noteOthers(runs);
        const RemoteRun& run = chooseRemoteRun(runs, source.runs);
        ProgressMeter progress(task, Stage::Reading, run.hosts.size());
        for (auto next = run.hosts.begin(); next != run.hosts.end();) {
            RemoteRun part{run.name, run.folder, run.url, {*next++}};
            for (std::uint64_t size = part.hosts.front().size();
                 next != run.hosts.end() &&
                 (size += next->size()) < std::min<std::uint64_t>(cacheLimit(), 1 << 30);
                 ++next)
                part.hosts.push_back(*next);
            const std::vector<Run> fetched = fetchRun(part, {}, task.silent());
            if (fetched.size() > 1)
                throw FileError(run.url,
                                "its files are of several runs, which their names do not tell apart. Copy "
                                "them here, and choose with --run");
            visit(fetched.front(), task.silent());
            progress.advance(part.hosts.size());
        }
    }

    ExitStatus run() const {
        if (isRemote(output))
            throw UsageError(
                "summaries are written on this machine. Give a folder here, and copy it afterwards");
        const bool merges = hasSuffixIn(output, ".ridgesum");
        const LoadOptions options{.rules = readOpRules(source.rulesFile)};
        std::vector<File> files;
        Summarized all;
        std::string name;
        withProgressBar([&](const Task& whole) {
            forEachPart(whole, [&](const Run& run, const Task& task) {
                name = run.name;
                if (merges && isSummaries(run)) {
                    std::ranges::transform(run.files, std::back_inserter(files), File::open);
                    return;
                }
                const Summarized part =
                    summarizeHosts(run, options, task, merges ? memorySink(files) : folderSink(output, run));
                all.hosts += part.hosts;
                all.bytes += part.bytes;
                all.failures.insert(all.failures.end(), part.failures.begin(), part.failures.end());
            });
        });
        for (const Message& failure : all.failures) printDiagnostic(failure.text());
        if (all.hosts == 0 && !all.failures.empty()) return ExitStatus::Failed;
        if (merges) {
            all.hosts = mergeSummaries(std::move(files), output);
            all.bytes = stampOf(output).size;
        }
        printDiagnostic(fmt::format(
            "wrote {} for {} {} of {} to {}{}", formatQuantity(static_cast<double>(all.bytes), Unit::Bytes),
            formatCount(static_cast<std::int64_t>(all.hosts)), all.hosts == 1 ? "host" : "hosts", name,
            output,
            all.failures.empty() ? ""
                                 : fmt::format("; {} more could not be read, and are listed there as lost",
                                               all.failures.size())));
        return all.failures.empty() ? ExitStatus::Done : ExitStatus::Failed;
    }
};

struct RunsArguments {
    std::vector<std::string> paths;
    Selection selection;
    AssumptionFlags given;
    OutputFlags output;
    std::string rulesFile;

    ExitStatus run() const {
        const Assumptions assumptions = given.resolve();
        const LoadOptions options{.rules = readOpRules(rulesFile)};
        std::vector<RunFigures> figures;
        withProgressBar([&](const Task& task) {
            figures = figuresOf(seriesAt({paths.begin(), paths.end()}, task), options, selection, assumptions,
                                task);
        });
        output.write(runsTable(figures));
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineSummarize(const Flags& flags) {
    const auto arguments = std::make_shared<SummarizeArguments>();
    flags.addPath("PATH", arguments->source.path, kPathHelp);
    flags
        .add("-o,--output", "DIR", arguments->output,
             "The folder to add a file for each host to; or one FILE.ridgesum for all")
        ->required();
    flags.addRepeated("--run", "NAME", arguments->source.runs,
                      "Under a log root, this run (default: the newest)");
    addRulesFlag(flags, arguments->source.rulesFile);
    return [arguments] { return arguments->run(); };
}

Command defineRuns(const Flags& flags) {
    const auto arguments = std::make_shared<RunsArguments>();
    flags.command
        .add_option(
            "PATH", arguments->paths,
            "The runs in their order. A log root gives all of its runs, by number or else oldest first")
        ->required()
        ->type_name("");
    addOutputFlags(flags, arguments->output);
    flags.addChoice("--stage", kServingStages, servingStageName, arguments->selection.stage,
                    "Of a server, only these steps");
    addAssumptionFlags(flags, arguments->given);
    addRulesFlag(flags, arguments->rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
