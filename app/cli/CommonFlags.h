#pragma once

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include "app/cli/CaptureSource.h"
#include "app/measure/Driver.h"
#include "model/views/View.h"

namespace ridgeline {

/// Adds flags to a command, under one heading of its help. A `type` stands for the flag's value there.
struct Flags {
    CLI::App& command;
    std::string group = command.option_defaults()->get_group();

    Flags under(const std::string& heading) const { return {command, heading}; }

    template <typename Target>
    CLI::Option* add(const std::string& flag, const std::string& type, Target& target,
                     const std::string& help) const {
        return command.add_option(flag, target, help)->type_name(type)->group(group);
    }

    /// Takes one value each time that it is given.
    template <typename Target>
    CLI::Option* addRepeated(const std::string& flag, const std::string& type, Target& target,
                             const std::string& help) const {
        return add(flag, type, target, help)->allow_extra_args(false);
    }

    template <typename Value = std::string, typename Store>
    CLI::Option* addParsed(const std::string& flag, const std::string& type, const Store& store,
                           const std::string& help) const {
        return command.add_option_function<Value>(flag, store, help)->type_name(type)->group(group);
    }

    void addPath(const std::string& name, std::string& path, const std::string& help) const {
        add(name, "", path, help)->required();
    }

    void addSwitch(const std::string& flag, bool& isGiven, const std::string& help) const {
        command.add_flag(flag, isGiven, help)->group(group);
    }

    template <typename Count>
    void addCount(const std::string& flag, Count& count, int least, const std::string& help) const {
        const auto store = [&count](int value) { count = value; };
        addParsed<int>(flag, "N", store, help)->check(CLI::Range(least, 1 << 30).description(""));
    }

    void addPositiveNumber(const std::string& flag, std::optional<double>& number,
                           const std::string& help) const;

    CLI::Option* addWord(const std::string& flag, std::string& word, const std::vector<std::string>& choices,
                         const std::string& help) const {
        return add(flag, fmt::format("{}", fmt::join(choices, "|")), word, help)
            ->check(CLI::IsMember(choices).description(""));
    }

    /// A flag whose value is the name of one of `choices`.
    template <typename Choices, typename Name, typename Target>
    void addChoice(const std::string& flag, const Choices& choices, Name nameOf, Target& target,
                   const std::string& help) const {
        std::vector<std::string> names(choices.size());
        std::ranges::transform(choices, names.begin(), nameOf);
        const auto store = [choices, nameOf, &target](const std::string& name) {
            target = *std::ranges::find(choices, name, nameOf);
        };
        addParsed(flag, fmt::format("{}", fmt::join(names, "|")), store, help)
            ->check(CLI::IsMember(names).description(""));
    }
};

/// What the capture does not say, as the flags give it.
struct AssumptionFlags {
    std::string hardware;
    std::string costs;
    Workload workload;
    std::string mesh;

    /// Reads the files. Throws FileError and UsageError.
    Assumptions resolve() const;
};

struct OutputFlags {
    std::string format = "text";
    std::string file;
    std::optional<std::size_t> top;

    /// Throws FileError.
    void write(Table table) const;
};

inline constexpr const char* kSelectionGroup = "Selection";
inline constexpr const char* kPathHelp =
    "A capture (of XProf, PyTorch, Nsight, rocprofv3, Ascend or Perfetto), an archive, a run's folder, a log "
    "root, or - for standard input";

/// To standard output for no file or "-". `more` is as in OutputFile. Throws FileError.
void writeOutput(const std::string& file, std::string_view bytes,
                 const std::function<std::string()>& more = {});

/// One line on standard error, after the program's name.
void printDiagnostic(std::string_view line);

/// The command itself writes its `ownFormat`.
void addOutputFlags(const Flags& flags, OutputFlags& output, const std::string& ownFormat = {});
/// Runs, hosts, devices and time.
void addPlaceFlags(const Flags& flags, CaptureSource& source, Selection& selection);
void addFilterFlags(const Flags& flags, OpFilter& filter);
void addRulesFlag(const Flags& flags, std::string& file);
void addInterpreterFlags(const Flags& flags, measure::Interpreter& interpreter);

/// --hardware and --costs.
void addHardwareFlags(const Flags& flags, AssumptionFlags& given);
/// Those, and the job's figures.
void addAssumptionFlags(const Flags& flags, AssumptionFlags& given);

}  // namespace ridgeline
