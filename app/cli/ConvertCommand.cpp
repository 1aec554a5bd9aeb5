#include "app/cli/Command.h"
#include "model/base/Error.h"
#include "model/session/Convert.h"

namespace ridgeline {
namespace {

struct ConvertArguments {
    CaptureSource source;
    Selection selection;
    std::string output;

    ExitStatus run() {
        source.needsEvents = true;
        source.hosts = selection.hosts;
        const std::shared_ptr<const Trace> trace = source.load(&selection);
        for (const Note& note : trace->notes) {
            if (findNoteCode(note.code)->losesData()) printDiagnostic(note.text.text());
        }
        const std::uint64_t size =
            saveForPerfetto({*trace, selection}, output == "-" ? "/dev/stdout" : output);
        printDiagnostic(
            fmt::format("wrote {} to {}", formatQuantity(static_cast<double>(size), Unit::Bytes), output));
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineConvert(const Flags& flags) {
    const auto arguments = std::make_shared<ConvertArguments>();
    flags.addPath("PATH", arguments->source.path, kPathHelp);
    flags.add("-o,--output", "FILE", arguments->output, "The file to write, such as run.pftrace")->required();
    addPlaceFlags(flags, arguments->source, arguments->selection);
    addFilterFlags(flags, arguments->selection.ops);
    addRulesFlag(flags, arguments->source.rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
