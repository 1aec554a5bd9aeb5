#include "app/dropin/XProfOps.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/base/Error.h"
#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/compare/Changes.h"
#include "model/compare/Headline.h"
#include "model/metrics/Budget.h"
#include "model/metrics/Overview.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/Steps.h"

namespace ridgeline::mcp {
namespace {

using LayerWords = std::pair<std::string_view, std::string_view>;
constexpr std::array kLayerCategories{
    LayerWords{"gla", "gla"}, LayerWords{"moe", "moe megablox"}, LayerWords{"attention", "mla attention"},
    LayerWords{"norm", "rmsnorm layernorm"}, LayerWords{"embedding", "embedding embeddings outputlogits"}};
constexpr std::string_view kModelCategories = "gla moe attention norm embedding collective matmul other";

/// Of several joined names, the first.
std::string_view frameworkName(const Op& op) {
    return op.nameStack.empty() ? op.name : op.nameStack.substr(0, op.nameStack.find(';'));
}

/// "dot_general" of "jit(step)/mlp/dot_general:".
std::string_view frameworkType(const Op& op) {
    // The compiler gives a collective the name stack of the op whose result it sums or gathers.
    if (op.nameStack.empty() || op.kind == Kind::Communication) return op.category;
    const std::vector<std::string_view> parts = split(afterLast(frameworkName(op), '/'), ':');
    return parts.empty() ? op.category : parts.back();
}

/// Whether a part of the path, or a word of one, is among `words`: "self_attention_2" has "attention", but
/// "product" has no "dot".
bool hasWord(std::string_view path, std::string_view words) {
    const auto isAmong = [words](std::string_view text) {
        return isWordIn(withoutTrailingDigits(lettersAndDigitsOf(text)), words);
    };
    const std::vector<std::string> pieces =
        absl::StrSplit(std::string(path), absl::ByAnyChar("/_-.:<>( "), absl::SkipEmpty());
    return std::ranges::any_of(split(path, '/'), isAmong) || std::ranges::any_of(pieces, isAmong);
}

std::string_view modelCategory(const Op& op) {
    const std::string own = fmt::format("{}/{}/{}", op.category, frameworkType(op), shortKernelName(op.name));
    for (const std::string_view text : {op.scope, std::string_view(own)}) {
        for (const auto& [category, words] : kLayerCategories) {
            if (hasWord(text, words)) return category;
        }
    }
    if (op.kind == Kind::Communication) return "collective";
    return hasWord(own, "dot matmul batchmatmul batchmatmulv mm bmm addmm gemm") ? "matmul" : "other";
}

Json gigaflopsPerSecond(std::optional<double> flops, Picoseconds time) {
    return flops && time > 0 ? Json(*flops / toSeconds(time) / 1e9) : Json();
}

Json opProfileRow(const Query& query, const OpTotal& total, const Peaks& peaks) {
    const Op& op = query.trace.ops[total.op];
    const RoofFit fit = fitToRoof(query.costOf(op), total, peaks);
    const auto share = [&](std::optional<double> amount, double peak) {
        return belongsOnRoofline(op) && amount && peak > 0 && total.unclipped > 0
                   ? Json(*amount / toSeconds(total.unclipped) / peak)
                   : Json();
    };
    Json bandwidths = Json::array();
    for (const MemoryPath path : {MemoryPath::Hbm, MemoryPath::VmemRead, MemoryPath::VmemWrite})
        bandwidths.push_back(total.bytes ? share(fit.traffic[path], peaks.bytesPerSecond[path]) : Json());
    return {{"name", op.name},
            {"category", jsonOf(textCell(op.category))},
            {"self_time_us", microsecondsOf(total.self)},
            {"avg_time_us", microsecondsOf(total.self) / static_cast<double>(total.count)},
            {"occurrences", total.count},
            {"flop_utilization", share(total.flops, fit.peakFlops.value_or(0))},
            {"raw_flops", jsonOf(numberCell(total.flops))},
            {"bandwidth_utils", bandwidths},
            {"module", jsonOf(textCell(op.module))},
            {"scope", jsonOf(textCell(op.scope))}};
}

std::vector<Note> captureNotes(const Query& query) {
    std::vector<Note> notes = query.trace.notes;
    query.assumptions.noteCosts(query.trace, notes);
    return notes;
}

/// The HLO ops of one name stack.
struct FrameworkOp {
    std::string_view name;
    std::string_view type;
    std::string_view category;
    std::int64_t count = 0;
    Picoseconds total = 0;
    Picoseconds self = 0;
    Picoseconds costed = 0;
    std::optional<double> flops;
};

std::vector<FrameworkOp> frameworkOpsOf(const Query& query) {
    std::map<std::array<std::string_view, 3>, FrameworkOp> byName;
    for (const OpTotal& total : sumOps(query)) {
        const Op& op = query.trace.ops[total.op];
        const FrameworkOp first{frameworkName(op), frameworkType(op), modelCategory(op)};
        FrameworkOp& sum = byName.try_emplace({first.name, first.type, first.category}, first).first->second;
        sum.count = std::max(sum.count, total.count);
        sum.total += total.total;
        sum.self += total.self;
        if (!total.flops || !belongsOnRoofline(op)) continue;
        addKnown(sum.flops, total.flops);
        sum.costed += total.unclipped;
    }
    std::vector<FrameworkOp> ops;
    std::ranges::copy(std::views::values(byName), std::back_inserter(ops));
    std::ranges::stable_sort(ops, std::greater(), &FrameworkOp::self);
    return ops;
}

}  // namespace

Answer xprofOverview(const Call& call) {
    const Query query = call.query();
    const Overview overview(query);
    const Budget budget = totalBudget(query, selectedWindows(query.trace, {}));
    const auto orMissing = [](const Cell& cell) { return isKnown(cell) ? jsonOf(cell) : Json("N/A"); };
    Answer answer{.notes = captureNotes(query)};
    noteInferredSteps(query.trace, overview.windows, answer.notes);
    answer.notes.insert(answer.notes.end(), overview.notes.begin(), overview.notes.end());
    noteTwoClocks(query.trace, overview.totals, answer.notes);
    if (!overview.efficiency.flops)
        answer.notes.push_back({"no_roof",
                                "Utilization needs the device's peaks and the ops' "
                                "costs. The tool `roofline` says which is missing."});
    answer.fields["summary"] = {
        {"mxu_utilization_pct", orMissing(numberCell(overview.efficiency.measured.matrix))},
        {"device_idle_pct",
         orMissing(overview.busyPercent ? percentCell(budget[Part::Idle], budget.total()) : Cell())},
        {"device_duty_cycle_pct", orMissing(numberCell(overview.busyPercent))},
        {"flop_rate_utilization", orMissing(numberCell(overview.efficiency.flops))},
        {"memory_bw_utilization", orMissing(numberCell(overview.efficiency.hbm))},
        {"cost_coverage_pct", orMissing(numberCell(overview.efficiency.flopsCoverage))},
        {"step_time_us", orMissing(overview.step ? Cell(microsecondsOf(*overview.step)) : Cell())},
        {"hardware", orMissing(proseCell(overview.hardware))}};
    std::vector<OpTotal> totals = sumOps(query);
    std::vector<Picoseconds> cumulative;
    cumulative.reserve(totals.size());
    for (const OpTotal& total : totals)
        cumulative.push_back((cumulative.empty() ? 0 : cumulative.back()) + total.self);
    answer.rowsKey = "top_ops";
    answer.rowCount = totals.size();
    answer.memory = totals.size() * sizeof(OpTotal);
    answer.row = [&trace = query.trace, all = std::move(totals),
                  upTo = std::move(cumulative)](std::size_t index) -> Json {
        const OpTotal& total = all[index];
        const Op& op = trace.ops[total.op];
        return {{"operation", op.name},
                {"category", jsonOf(textCell(op.category))},
                {"self_time_pct", jsonOf(percentCell(total.self, upTo.back()))},
                {"cumulative_time_pct", jsonOf(percentCell(upTo[index], upTo.back()))},
                {"flop_rate_gflops",
                 belongsOnRoofline(op) ? gigaflopsPerSecond(total.flops, total.unclipped) : Json()},
                {"scope", jsonOf(textCell(op.scope))}};
    };
    return answer;
}

Answer xprofOpProfile(const Call& call) {
    constexpr std::size_t kMostCategories = 50;
    const Query query = call.query();
    const std::vector<DeviceWindow> windows = selectedWindows(query.trace, {});
    const bool hasOneRoof = byHardware(query, windows).size() == 1;
    std::vector<OpTotal> totals = sumOps(query, windows);
    std::map<std::string_view, Picoseconds> byCategory;
    for (const OpTotal& total : totals) byCategory[query.trace.ops[total.op].category] += total.self;
    std::vector<std::pair<std::string_view, Picoseconds>> ranked(byCategory.begin(), byCategory.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    for (; ranked.size() > kMostCategories; ranked.pop_back()) {
        auto& rest = ranked[kMostCategories - 1];
        rest = {"(the rest)", rest.second + ranked.back().second};
    }
    Answer answer{.fields = {{"total_ops", totals.size()}, {"by_category", Json::array()}},
                  .notes = captureNotes(query),
                  .rowsKey = "top_ops",
                  .rowCount = totals.size(),
                  .memory = totals.size() * sizeof(OpTotal)};
    const Picoseconds allSelf = selfTimeOf(totals);
    for (const auto& [category, time] : ranked) {
        answer.fields["by_category"].push_back({{"category", jsonOf(textCell(category))},
                                                {"total_time_us", microsecondsOf(time)},
                                                {"pct", jsonOf(percentCell(time, allSelf))}});
    }
    answer.row = [query, all = std::move(totals),
                  peaks = hasOneRoof ? query.peaksOf(windows.front().device) : Peaks()](std::size_t index) {
        return opProfileRow(query, all[index], peaks);
    };
    return answer;
}

Answer xprofFrameworkOps(const Call& call) {
    const std::string filter = absl::AsciiStrToLower(call.arguments.text("category"));
    std::vector<std::string_view> wanted;
    for (const std::string_view name : split(filter, ',')) {
        if (!isWordIn(wanted.emplace_back(trimmed(name)), kModelCategories))
            throw UsageError(fmt::format("no category \"{}\"; there are {}", wanted.back(),
                                         fmt::join(split(kModelCategories, ' '), ", ")));
    }
    return frameworkOpsIn(call.query(), wanted);
}

Answer frameworkOpsIn(const Query& query, const std::vector<std::string_view>& wanted) {
    const std::vector<FrameworkOp> ops = frameworkOpsOf(query);
    Picoseconds allSelf = 0;
    for (const FrameworkOp& op : ops) allSelf += op.self;
    std::vector<Json> rows;
    Picoseconds cumulative = 0;
    for (const FrameworkOp& op : ops) {
        if (!wanted.empty() && std::ranges::count(wanted, op.category) == 0) continue;
        cumulative += op.self;
        const auto count = static_cast<double>(op.count);
        rows.push_back({{"name", op.name},
                        {"type", jsonOf(textCell(op.type))},
                        {"category", op.category},
                        {"occurrences", op.count},
                        {"total_time_us", microsecondsOf(op.total)},
                        {"avg_time_us", microsecondsOf(op.total) / count},
                        {"total_self_time_us", microsecondsOf(op.self)},
                        {"avg_self_time_us", microsecondsOf(op.self) / count},
                        {"device_self_time_pct", jsonOf(percentCell(op.self, allSelf))},
                        {"device_cumulative_pct", jsonOf(percentCell(cumulative, allSelf))},
                        {"flop_rate", gigaflopsPerSecond(op.flops, op.costed)}});
    }
    Answer answer{.fields = {{"total_ops", rows.size()}}, .notes = captureNotes(query)};
    answer.setRows("ops", std::move(rows));
    return answer;
}

Answer xprofCompare(const Call& call) {
    const Comparison comparison(call.query(), {call.trace(1), {}, {}, call.task, call.assumptions});

    std::vector<Json> rows;
    Picoseconds outsideOps = 0;
    for (const Change& change :
         comparison.isPossible() ? changesOf(comparison, CompareBy::Op) : std::vector<Change>()) {
        if (change.pair == nullptr) {
            outsideOps += change.delta();
            continue;
        }
        const OpPair& pair = *change.pair;
        const Op& op = comparison.opOf(pair);
        rows.push_back({{"operation", op.name},
                        {"category", modelCategory(op)},
                        {"time_a_us", microsecondsOf(change.a.self.time)},
                        {"time_b_us", microsecondsOf(change.b.self.time)},
                        {"delta_us", microsecondsOf(change.delta())},
                        {"delta_pct", jsonOf(percentCell(change.delta(), change.a.self.time))},
                        {"status", statusOf(pair.a != nullptr, pair.b != nullptr)},
                        {"name_in_a", pair.a != nullptr ? Json(comparison.opInA(pair).name) : Json()},
                        {"scope", jsonOf(textCell(op.scope))}});
    }
    Answer answer{.fields = {{"headline", headlineOf(comparison).text()},
                             {"basis_a", comparison.a.describe().text()},
                             {"basis_b", comparison.b.describe().text()},
                             {"delta_outside_ops_us", microsecondsOf(outsideOps)},
                             {"total_ops_compared", rows.size()}},
                  .notes = comparisonNotes(comparison)};
    answer.setRows("top_changes", std::move(rows));
    return answer;
}

}  // namespace ridgeline::mcp
