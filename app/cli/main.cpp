#include <fmt/ranges.h>

#include <csignal>

#include "app/cli/Command.h"
#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/platform/Output.h"
#include "model/sql/Sql.h"

namespace ridgeline {
namespace {

constexpr const char* kExamples = R"(
Run `ridgeline-cli COMMAND --help` for a command's flags.

Examples:
  ridgeline-cli overview logs/
  ridgeline-cli findings logs/
  ridgeline-cli scopes run.xplane.pb --merge-siblings --phase backward
  ridgeline-cli budget run.xplane.pb --device TPU:0 --format json
  ridgeline-cli sql logs/ "SELECT name, count(*) FROM events GROUP BY name"
  ridgeline-cli compare before/ after/ --fail-over 2
  ridgeline-cli excerpt logs/ --step 3 -o step3.xplane.pb.zst

Exit status: 0 done, 1 could not read, write or judge, 2 wrong usage, 3 a --fail threshold was crossed or results differ.)";

struct Subcommand {
    const char* name;
    const char* group;
    Command (*define)(const Flags&);
    const char* summary;
};

constexpr const char* kOthers = "Other commands";
constexpr const char* kMeasuring = "Measuring, with your own Python";
constexpr auto kSubcommands = std::to_array<Subcommand>({
    {"sql", "Views", [](const Flags& flags) { return defineView(flags, sqlView()); },
     "Ask in SQL, of single events, their launches and every view"},
    {"compare", kOthers, defineCompare, "What changed from one run to another, per step and device"},
    {"runs", kOthers, defineRuns, "A table of many runs, with the run where a change began"},
    {"summarize", kOthers, defineSummarize,
     "Write a small file for each host; their folder opens like the run"},
    {"excerpt", kOthers, defineExcerpt, "Save the selected steps and devices as a smaller capture"},
    {"convert", kOthers, defineConvert, "Write the selection as a trace for Perfetto's viewer"},
    {"compute-breakdown", kOthers, defineBreakdown,
     "One step of one device, in the JSON of primatrix's compute_breakdown.py"},
    {"utilization", kOthers, defineUtilization, "Hold a kernel that you timed against the hardware's limits"},
    {"estimate", kOthers, defineEstimate, "Work out on paper how long a formula should take"},
    {"mcp", kOthers, defineMcp,
     "Serve the runs under a folder to a coding agent, on standard input and output"},
    {"profile-op", kMeasuring, defineProfileOp, "Time a PyTorch or JAX function, or compare several"},
    {"profile-hlo", kMeasuring, defineProfileHlo, "Time single HLO ops under JAX, by type"},
    {"calibrate", kMeasuring, defineCalibrate, "Measure this machine's peaks into a hardware file"},
});

void requireCommand(CLI::App& app, const std::string& name) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    if (!name.starts_with('-') && std::ranges::count(names, name) == 0)
        throw UsageError(fmt::format("no command \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

/// Empty if the arguments only asked for help or the version, which this has printed. Throws UsageError.
Command parseArguments(int argc, const char* const* argv) {
    CLI::App app("Ridgeline: where the time goes in a TPU, GPU or CPU profile.", "ridgeline-cli");
    app.set_version_flag("--version", "ridgeline-cli " RIDGELINE_VERSION);
    app.require_subcommand(1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND PATH");
    Command chosen;
    for (const View& view : allViews()) {
        CLI::App& command = *app.add_subcommand(std::string(view.name), std::string(view.summary));
        command.group("Views")->callback([&chosen, run = defineView({command}, view)] { chosen = run; });
    }
    for (const auto& [name, group, define, summary] : kSubcommands) {
        CLI::App& command = *app.add_subcommand(name, summary);
        command.group(group)->callback([&chosen, run = define({command})] { chosen = run; });
    }
    app.footer(kExamples);

    if (argc < 2)
        throw UsageError(
            "give a view and a capture, as in `ridgeline-cli overview run.xplane.pb`; see --help");
    requireCommand(app, argv[1]);
    std::vector<std::string> words(argv + 1, argv + argc);
    if (words.front() == "profile-op") words = withInputsJoined(words);
    std::ranges::reverse(words);  // as CLI11 wants them
    try {
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        writeStandardOutput(app.help());
    } catch (const CLI::CallForVersion& version) {
        writeStandardOutput(fmt::format("{}\n", version.what()));
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}; see --help", error.what()));
    }
    return chosen;
}

int fail(ExitStatus status, std::string_view message) {
    keepLoadedRuns();  // first, since a broken pipe then ends the program without a word
    for (const std::string_view line : split(message, '\n')) printDiagnostic(line);
    return static_cast<int>(status);
}

}  // namespace
}  // namespace ridgeline

int main(int argc, char** argv) {
    using namespace ridgeline;
    // A file size limit is then a failed write, which is reported and cleaned up.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_DFL);  // the wheel starts this from Python, which ignores it
    prepareForMemoryShortage("ridgeline-cli");
    try {
        const MemoryGuard guard;
        const Command command = parseArguments(argc, argv);
        const ExitStatus status = command ? command() : ExitStatus::Done;
        keepLoadedRuns();
        return static_cast<int>(status);
    } catch (const UsageError& error) {
        return fail(ExitStatus::WrongUsage, error.what());
    } catch (const std::bad_alloc&) {
        return fail(ExitStatus::Failed, explainMemoryShortage());
    } catch (const std::exception& error) {
        return fail(ExitStatus::Failed, error.what());
    }
}
