#include "app/cli/Command.h"
#include "model/sql/Sql.h"

namespace ridgeline {
namespace {

struct ViewArguments {
    const View* view = nullptr;
    CaptureSource source;
    Selection selection;
    ViewOptions options;
    AssumptionFlags given;
    OutputFlags output;
    bool listsTables = false;
    bool isPerStep = false;

    ExitStatus run() const {
        const Assumptions assumptions = given.resolve();
        const auto answer = [&](bool needsEvents) {
            CaptureSource asked = source;
            asked.needsEvents = needsEvents;
            asked.hosts = selection.hosts;
            const std::shared_ptr<const Trace> trace =
                asked.load(view->traits.needsAllDevices ? nullptr : &selection);
            Query query{*trace, selection, options, {}, assumptions};
            if (isPerStep) query.options.perStep = true;
            output.write(listsTables ? sqlSchema(query) : view->open(query));
            // The process ends here, and freeing a million ops one by one would take a fifth of its time.
            [[maybe_unused]] static const auto* const volatile kKept = new std::shared_ptr(trace);
        };
        try {
            answer(view->traits.needsEvents);
        } catch (const NeedsEvents& error) {
            if (selection.hosts.empty())
                throw UsageError(fmt::format("{}: add --host NAME. `hosts` names the typical and the slowest",
                                             error.what()));
            answer(true);
        }
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineView(const Flags& flags, const View& view) {
    const auto arguments = std::make_shared<ViewArguments>(ViewArguments{&view});
    flags.addPath("PATH", arguments->source.path, kPathHelp);
    if (&view == &sqlView()) {
        flags.add("STATEMENT", "", arguments->options.statement, "One SELECT, in SQLite's dialect");
        flags.addSwitch("--schema", arguments->listsTables, "List the tables and their columns instead");
    }
    addOutputFlags(flags, arguments->output);
    if (!view.groupings.empty())
        flags.addChoice("--by", view.groupings, groupingName, arguments->options.groupBy,
                        fmt::format("What a row is (default: {})", groupingName(view.groupings.front())));
    for (const Setting& setting : view.settings) {
        const std::string flag(setting.flag);
        const std::string value(setting.value);
        if (setting.list != nullptr) {
            flags.addRepeated(flag, value, arguments->options.*setting.list, std::string(setting.help));
        } else {
            flags.add(flag, value, arguments->options.*setting.option, std::string(setting.help));
        }
    }
    for (const Toggle& toggle : view.toggles)
        flags.addSwitch(std::string(toggle.flag), arguments->options.*toggle.option,
                        std::string(toggle.help));
    if (view.traits.hasBasis())
        flags.addSwitch("--per-step", arguments->isPerStep,
                        "Give means per whole step and device, as the window does");
    addPlaceFlags(flags, arguments->source, arguments->selection);
    addFilterFlags(flags, arguments->selection.ops);
    addAssumptionFlags(flags, arguments->given);
    addRulesFlag(flags, arguments->source.rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
