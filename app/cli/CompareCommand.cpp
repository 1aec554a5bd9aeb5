#include "app/cli/Command.h"
#include "model/base/Error.h"
#include "model/compare/Gate.h"
#include "model/platform/File.h"
#include "model/views/CompareTables.h"

namespace ridgeline {
namespace {

struct CompareArguments {
    CaptureSource a;
    CaptureSource b;
    Selection selection;
    CompareBy by = CompareBy::Scope;
    std::vector<std::pair<std::string, std::string>> pairs;
    std::optional<double> failOver;
    AssumptionFlags given;
    OutputFlags output;

    ExitStatus run() {
        if (a.path == kStandardInput && b.path == kStandardInput)
            throw UsageError("standard input holds only one of the two runs");
        const Assumptions assumptions = given.resolve();
        b.keepsClocks = a.keepsClocks;
        b.rulesFile = a.rulesFile;
        const std::shared_ptr<const Trace> first = a.load(&selection);
        const std::shared_ptr<const Trace> second = b.load(&selection);
        std::vector<HandPair> byHand;
        byHand.reserve(pairs.size());
        for (const auto& [inA, inB] : pairs) byHand.push_back({inA, inB});
        const Comparison comparison(
            {*first, selectionForRun(selection, *first, *second, a.path), {}, {}, assumptions},
            {*second, selectionForRun(selection, *second, *first, b.path), {}, {}, assumptions}, byHand);
        output.write(compareTable(comparison, by));
        const Verdict verdict = failOver ? judge(comparison, *failOver) : Verdict();
        if (verdict.outcome == Verdict::Outcome::Passed) return ExitStatus::Done;
        if (verdict.outcome == Verdict::Outcome::Refused)
            throw std::runtime_error("--fail-over cannot be checked: " + verdict.reason);
        printDiagnostic(fmt::format("over the limit of {}%: {}", *failOver, verdict.reason));
        return ExitStatus::Regressed;
    }
};

}  // namespace

Command defineCompare(const Flags& flags) {
    const auto arguments = std::make_shared<CompareArguments>();
    flags.addPath("PATH_A", arguments->a.path, "The run before");
    flags.addPath("PATH_B", arguments->b.path, "The run after");
    flags.addChoice("--by", kComparisons, compareByName, arguments->by, "What a row is (default: scope)");
    const auto storeLimit = [limit = &arguments->failOver](std::string text) {
        if (text.ends_with('%')) text.pop_back();
        *limit = parseAmount(text);
        if (!*limit)
            throw UsageError(fmt::format("--fail-over: \"{}\" is not a percentage, 0 or more", text));
    };
    flags.addParsed("--fail-over", "PERCENT", storeLimit,
                    "Exit with 3 if B's step, or the selected ops, take longer by more "
                    "than this; with 1 if that cannot be told");
    flags.addRepeated("--pair", "OP_A OP_B", arguments->pairs, "Treat these two ops as one; may be repeated");
    addOutputFlags(flags, arguments->output);
    flags.under(kSelectionGroup)
        .addRepeated("--run-b", "NAME", arguments->b.runs, "As --run, which is for PATH_A");
    addPlaceFlags(flags, arguments->a, arguments->selection);
    addFilterFlags(flags, arguments->selection.ops);
    addAssumptionFlags(flags, arguments->given);
    addRulesFlag(flags, arguments->a.rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
