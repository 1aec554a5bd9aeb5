#include "app/cli/Command.h"
#include "model/base/Error.h"
#include "model/session/SaveExcerpt.h"

namespace ridgeline {
namespace {

struct ExcerptArguments {
    CaptureSource source;
    Selection selection;
    std::string output;
    bool compresses = false;

    ExitStatus run() {
        if (output == "-") output = "/dev/stdout";
        if (output.ends_with(".gz"))
            throw UsageError("an excerpt is compressed with zstd only; end its name in .zst");
        source.needsEvents = true;
        source.hosts = selection.hosts;
        const std::shared_ptr<const Trace> trace = source.load(&selection);
        const Query query{*trace, selection};
        const std::uint64_t size = saveExcerpt(query, output, compresses || output.ends_with(".zst"));
        const std::size_t hosts = hostsOfExcerpt(query).size();
        printDiagnostic(fmt::format("wrote {} to {}{}",
                                    formatQuantity(static_cast<double>(size), Unit::Bytes), output,
                                    hosts > 1 ? fmt::format(", a folder of {} hosts", hosts) : ""));
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineExcerpt(const Flags& flags) {
    const auto arguments = std::make_shared<ExcerptArguments>();
    flags.addPath("PATH", arguments->source.path, kPathHelp);
    flags.add("-o,--output", "FILE", arguments->output, "The file to write; for several hosts, the folder")
        ->required();
    flags.addSwitch("--zstd", arguments->compresses, "Compress it, as a name that ends in .zst does");
    addPlaceFlags(flags, arguments->source, arguments->selection);
    addRulesFlag(flags, arguments->source.rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
