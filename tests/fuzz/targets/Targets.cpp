#include "tests/fuzz/targets/Targets.h"

#include <algorithm>
#include <array>

#include "app/dropin/Breakdown.h"
#include "app/dropin/XProfOps.h"
#include "app/mcp/Server.h"
#include "model/base/Error.h"
#include "model/base/Expression.h"
#include "model/base/Text.h"
#include "model/hardware/Hardware.h"
#include "model/hlo/Printer.h"
#include "model/platform/Link.h"
#include "model/session/SaveExcerpt.h"
#include "model/table/Writers.h"
#include "model/views/CompareTables.h"
#include "model/views/Estimate.h"
#include "model/views/Inspection.h"
#include "tests/support/Capture.h"
#include "tests/support/Files.h"
#include "tests/support/Riegeli.h"

namespace ridgeline::fuzz {
namespace {

using Use = std::function<void()>;

void unlessRefused(const Use& use) {
    try {
        use();
    } catch (const FileError&) {
        return;
    } catch (const UsageError&) {
        return;
    } catch (const ExpressionError&) {
        return;
    }
}

void requireJson(const std::string& text) {
    if (!mcp::Incoming::accept(text)) throw std::logic_error("not JSON: " + text);
}

void writeEveryWay(Table table) {
    table.keepTop(20);
    requireJson(toJson(table));
    if (contains(toText(table) + toMarkdownReport(table), "\x1b"))
        throw std::logic_error("a control code got through");
    toCsv(table);
}

const std::filesystem::path& workFolder() {
    static const std::filesystem::path kFolder = test::scratchFolder();
    return kFolder;
}

void inspectSomeEvents(const std::shared_ptr<const Trace>& trace) {
    const Timeline timeline(trace);
    for (const LaneId lane : timeline.laneIds() | std::views::take(12)) {
        if (!timeline.lane(lane).events.empty())
            inspect({*trace}, Focus::onEvent(timeline, {lane, 0}), &timeline);
    }
}

std::vector<Use> usesOf(const std::shared_ptr<const Trace>& trace) {
    std::vector<Use> uses;
    const auto addView = [&](const View& analysis, const Selection& selection, const ViewOptions& options) {
        uses.emplace_back([=, &analysis] { writeEveryWay(analysis.run({*trace, selection, options})); });
    };
    const TimeRange middle{trace->span.start + (trace->span.duration() / 4),
                           trace->span.end - (trace->span.duration() / 4)};
    for (const View& analysis : allViews()) {
        ViewOptions options{.groupBy = analysis.groupings.empty() ? Grouping::Op : analysis.groupings.back()};
        for (const Toggle& toggle : analysis.toggles) options.*toggle.option = true;
        addView(analysis, {}, {});
        addView(analysis, {.range = middle}, options);
    }
    uses.emplace_back([=] { inspectSomeEvents(trace); });
    uses.emplace_back([=] {
        static const std::shared_ptr<const Trace> kOther = test::trainingRun().load();
        writeEveryWay(ComparisonTables(Comparison({*kOther}, {*trace})).ops);
        writeEveryWay(ComparisonTables(Comparison({*trace}, {*trace, {.range = middle}})).tree);
    });
    uses.emplace_back([=] {
        for (const char* mode : {"summary", "by_source", "non_compute", "roofline"})
            requireJson(breakdown::report(*trace, {.mode = mode}));
    });
    uses.emplace_back([=] {
        if (hostsOfExcerpt({*trace}).size() == 1)
            saveExcerpt({*trace, {.range = middle}}, workFolder() / "excerpt.xplane.pb", false);
    });
    return uses;
}

/// A file is told by its content, so the targets for captures differ in their seeds and mutations.
void runCapture(std::string_view bytes, bool samples) {
    constexpr std::size_t kOneIn = 7;
    std::vector<Use> uses;
    unlessRefused([&] { uses = usesOf(test::loadPath(test::writeFile(workFolder() / "capture", bytes))); });
    const std::size_t chosen = std::hash<std::string_view>()(bytes) % kOneIn;
    for (std::size_t index = 0; index < uses.size(); ++index) {
        if (!samples || index % kOneIn == chosen) unlessRefused(uses[index]);
    }
}

/// Changed bytes would fail a Riegeli file's hashes, so here they are two records of a sound one.
void runRecords(std::string_view bytes, bool samples) {
    runCapture(test::riegeliFile({std::string(bytes), std::string(bytes)}), samples);
}

/// The program of a CPU capture in which each of its first instructions runs twice.
void runProgram(std::string_view bytes, bool samples) {
    const std::unique_ptr<const hlo::Module> module = hlo::Module::parse(std::string(bytes));
    if (!module) return;
    test::Capture capture;
    capture.plane("/host:metadata").metadata("f(7)", {{"Hlo Proto", test::Bytes{std::string(bytes)}}});
    test::PlaneWriter thread = capture.plane("/host:CPU").line("pool");
    std::int64_t time = 0;
    for (int round = 0; round < 2; ++round) {
        for (const hlo::Computation& computation :
             module->computations() | std::views::reverse | std::views::take(6)) {
            hlo::printBody(computation);
            for (const hlo::Instruction& instruction : computation.instructions | std::views::take(16)) {
                const std::string name = toValidUtf8(instruction.name);
                thread.event(name, time++, 1, {{"hlo_op", name}, {"hlo_module", "f"}, {"program_id", 7}});
            }
        }
    }
    runCapture(capture.space.SerializeAsString(), samples);
}

/// Each line is the text, and the name stack, of an op on two TPUs.
void runHloText(std::string_view bytes, bool samples) {
    test::Capture capture;
    for (const int ordinal : {0, 1}) {
        test::PlaneWriter tpu = capture.tpu(ordinal).line("XLA Ops");
        std::int64_t time = ordinal;
        for (const std::string_view line : split(bytes, '\n')) {
            const std::string text = toValidUtf8(line);
            tpu.metadata(text, {{"program_id", 7}, {"tf_op", text}}).event(text, time += 3, 2);
        }
    }
    runCapture(capture.space.SerializeAsString(), samples);
}

/// And the other things that people type.
void runExpression(std::string_view bytes, bool /*samples*/) {
    const std::string text(bytes);
    unlessRefused([&] { evaluate(text, {{"K", 64}, {"BM", 128}}); });
    unlessRefused([&] { parseRange(text, "range"); });
    unlessRefused([&] { parseLink(text); });
    unlessRefused([&] { parseCostsFile(text, "costs"); });
    unlessRefused([&] { parseHardwareFile(text, "hardware"); });
    unlessRefused([&] { estimate::parseMeasured(text, "measured"); });
    unlessRefused([&] {
        writeEveryWay(
            estimate::estimateTable(estimate::parseSteps(text, "steps"), {*hardwareWithId("v7x"), true}));
    });
}

void runMcp(std::string_view bytes, bool /*samples*/) {
    static const std::filesystem::path kRoot =
        test::trainingRun().save(test::scratchFolder() / "one/a.xplane.pb").parent_path().parent_path();
    mcp::Server server({{kRoot, 1 << 28}, {}, mcp::xprofTools()}, requireJson);
    for (const std::string_view line : split(bytes, '\n')) server.receive(line);
}

constexpr std::array kTargets{
    Target{"xspace", runCapture, true},  Target{"hlo", runProgram, true},     Target{"hlo-text", runHloText},
    Target{"json", runCapture},          Target{"csv", runCapture},           Target{"sqlite", runCapture},
    Target{"pftrace", runCapture, true}, Target{"pickle", runCapture},        Target{"riegeli", runCapture},
    Target{"records", runRecords, true}, Target{"expression", runExpression}, Target{"mcp", runMcp}};

}  // namespace

const Target& targetNamed(std::string_view name) {
    return kTargets.at(std::ranges::find(kTargets, name, &Target::name) - kTargets.begin());
}

}  // namespace ridgeline::fuzz
