#include "app/cli/CommonFlags.h"

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/File.h"
#include "model/session/SafeOutput.h"
#include "model/session/UserFiles.h"
#include "model/table/Writers.h"

namespace ridgeline {
namespace {

constexpr std::size_t kTextRows = 40;
constexpr const char* kAssumptionsGroup = "What the capture does not say";

}  // namespace

Assumptions AssumptionFlags::resolve() const {
    Assumptions assumptions{.workload = workload, .mesh = checkedMesh(mesh)};
    if (!hardware.empty()) assumptions.hardware = chooseHardware(hardware);
    if (!costs.empty()) assumptions.costs = parseCostsFile(readSmallFile(costs, "a costs file"), costs);
    return assumptions;
}

void OutputFlags::write(Table table) const {
    constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
    if (format == "json" || format == "csv") {
        const std::function<std::string()> pieces = piecesOf(table, format == "json", top.value_or(kAll));
        writeOutput(file, pieces(), pieces);
        for (const Note& note : format == "csv" ? table.notes : std::vector<Note>())
            printDiagnostic(fmt::format("{}: {}", note.levelName(), note.message()));
        return;
    }
    const bool isLong =
        table.nextRow || (format == "text" && (!table.rankedBy.empty() || table.isLongestFirst));
    table.keepTop(top.value_or(isLong ? kTextRows : kAll));
    writeOutput(file, format == "text" ? toText(table) : toMarkdownReport(table));
}

void writeOutput(const std::string& file, std::string_view bytes, const std::function<std::string()>& more) {
    if (!file.empty() && file != "-") return writeWholeFile(file, bytes, more);
    writeStandardOutput(bytes);
    for (std::string piece; more && !(piece = more()).empty();) writeStandardOutput(piece);
}

void printDiagnostic(std::string_view line) {
    std::fputs(fmt::format("ridgeline-cli: {}\n", toPrintable(line)).c_str(), stderr);
}

void Flags::addPositiveNumber(const std::string& flag, std::optional<double>& number,
                              const std::string& help) const {
    const auto store = [flag, &number](const std::string& text) {
        number = parseReal(text);
        if (!(number > 0)) throw UsageError(fmt::format("{}: \"{}\" is not a number above 0", flag, text));
    };
    addParsed(flag, "N", store, help);
}

void addOutputFlags(const Flags& flags, OutputFlags& output, const std::string& ownFormat) {
    std::vector<std::string> formats{"text", "csv", "json", "markdown"};
    if (!ownFormat.empty()) formats.push_back(ownFormat);
    flags.addWord("--format", output.format, formats,
                  "text and markdown are for people; csv and json have every row and column");
    flags.add("-o,--output", "FILE", output.file, "Write to this file");
    const auto storeTop = [&output](const std::string& text) {
        const std::optional<std::int64_t> count = parseInteger(text);
        if (count.value_or(-1) < 0)
            throw UsageError(fmt::format("--top: \"{}\" is not a number of rows", text));
        output.top = static_cast<std::size_t>(count.value_or(0));
    };
    flags.addParsed("--top", "N", storeTop, "Only the first N rows");
}

void addPlaceFlags(const Flags& flags, CaptureSource& source, Selection& selection) {
    const Flags place = flags.under(kSelectionGroup);
    place.addRepeated("--run", "NAME", source.runs,
                      "A run under a log root (default: the newest); repeat to join runs as hosts");
    place.addRepeated("--host", "NAME", selection.hosts, "Only this host; may be repeated");
    place.addRepeated("--device", "NAME", selection.devices,
                      "Only this device, such as TPU:0; may be repeated");
    place.addRepeated("--step", "N", selection.steps, "Only this step; may be repeated");
    place.addChoice("--stage", kServingStages, servingStageName, selection.stage,
                    "Only a server's steps of this stage");
    const auto storeRange = [&](const std::string& text) { selection.range = parseRange(text, "--range"); };
    place.addParsed("--range", "START:END", storeRange, "Only this time, such as 10ms:12.5ms");
    const auto iteration = [&selection]() -> LoopIteration& {
        return selection.iteration ? *selection.iteration : selection.iteration.emplace();
    };
    const auto storeNumber = [iteration](std::int64_t value) { iteration().number = value; };
    CLI::Option* number = place.addParsed<std::int64_t>("--iteration", "N", storeNumber,
                                                        "Only this iteration of the loops over layers");
    const auto storeLoop = [iteration](const std::string& name) { iteration().loop = name; };
    place.addParsed("--loop", "NAME", storeLoop, "Take the iteration from this loop instead")->needs(number);
    place.addSwitch("--no-align", source.keepsClocks,
                    "Place hosts by their wall clocks alone, not by collectives");
}

void addFilterFlags(const Flags& flags, OpFilter& filter) {
    const Flags ops = flags.under(kSelectionGroup);
    ops.add("--scope", "PREFIX", filter.scope, "Only ops under this scope, such as layer_1/mlp or 'layer_*'");
    ops.add("--source", "FILE[:LINE]", filter.source, "Only ops with this file in their source stack");
    ops.add("--category", "NAME", filter.category, "Only ops of this category");
    ops.add("--module", "NAME", filter.module, "Only ops of this compiled program");
    ops.add("--match", "TEXT", filter.text,
            "Only ops with this text in their name, module, category, scope, name stack or source");
    ops.addChoice("--phase", kPhases, phaseName, filter.phase, "Only ops of this phase");
    ops.addChoice("--kind", kKinds, kindName, filter.kind, "Only ops of this kind");
}

void addRulesFlag(const Flags& flags, std::string& file) {
    flags.under(kAssumptionsGroup)
        .add("--op-rules", "FILE", file, "Your own kinds, operations and scopes for the ops that match");
}

void addInterpreterFlags(const Flags& flags, measure::Interpreter& interpreter) {
    flags.add("--python", "EXE", interpreter.program,
              "The interpreter that has your framework (default: python3)");
    flags.add("--timeout", "N", interpreter.timeoutSeconds, "Give up after so many seconds (default: 600)")
        ->check(CLI::Range(0.001, 1e9).description(""));
}

void addHardwareFlags(const Flags& flags, AssumptionFlags& given) {
    const Flags assumed = flags.under(kAssumptionsGroup);
    assumed.add("--hardware", "NAME|FILE", given.hardware,
                "Use these peaks: an id such as h100 or v6e, or a hardware file");
    assumed.add("--costs", "FILE", given.costs, "FLOPs and bytes for ops that lack them");
    assumed.add("--mesh", "AXES", given.mesh,
                "The names and sizes of the mesh's axes, in order: data=2,model=4");
}

void addAssumptionFlags(const Flags& flags, AssumptionFlags& given) {
    addHardwareFlags(flags, given);
    const auto addAmount = [&](const std::string& flag, std::optional<double>& amount,
                               const std::string& help) {
        const auto store = [flag, &amount](const std::string& text) {
            amount = parseAmount(text);
            if (!(amount > 0))
                throw UsageError(fmt::format("{}: \"{}\" is not a number above 0, such as 4096, 1.5e15 or 4M",
                                             flag, text));
        };
        flags.under(kAssumptionsGroup).addParsed(flag, "N", store, help);
    };
    addAmount("--model-flops", given.workload.modelFlops,
              "The model's FLOPs in one step of the whole job, for MFU");
    addAmount("--tokens", given.workload.tokens, "The tokens in one step of the whole job");
    addAmount("--job-devices", given.workload.devices,
              "The job's devices (default: as the capture states or holds)");
}

}  // namespace ridgeline
