#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "app/measure/ProfileOp.h"
#include "model/base/Text.h"
#include "model/table/JsonValues.h"
#include "model/table/Writers.h"

namespace ridgeline::measure {
namespace {

std::string dataTypeKey(const OpProfile& profile) {
    return fmt::format("{}", fmt::join(std::views::transform(profile.inputs, &OpInput::dtype), "_"));
}

/// The rows alone, with times as msprof prints them.
Table rowsOf(const OpProfile& profile) {
    Table table{.columns = profile.times.columns, .rows = profile.times.rows};
    for (Row& row : table.rows) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::optional<double> number = numberIn(row.cells[column]);
            const std::string_view key = table.columns[column].key;
            if (number && key.ends_with("(us)")) row.cells[column] = fmt::format("{:.3f}", *number);
        }
    }
    return table;
}

/// By the ops' time if all ran ops on an accelerator. On a CPU, what a call does besides its ops is work too.
bool comparesOps(std::span<const OpProfile> profiles) {
    const auto hasOps = [](const OpProfile& profile) { return !profile.isOnCpu && profile.times.opsMedian; };
    return std::ranges::all_of(profiles, hasOps);
}

Cell speedupOf(const OpProfile& profile, std::span<const OpProfile> profiles) {
    const auto median = comparesOps(profiles) ? &CallReport::opsMedian : &CallReport::hostMedian;
    const std::optional<double> first = profiles.front().times.*median;
    const std::optional<double> own = profile.times.*median;
    return first && own > 0 ? Cell(*first / *own) : Cell();
}

Json checkOf(const OpProfile& profile, const char* key) {
    return profile.check.contains(key) ? profile.check[key] : Json();
}

std::string describeCheck(const OpProfile& profile) {
    const Json agrees = checkOf(profile, "agrees");
    std::string text = agrees.is_null() ? "not compared" : (agrees == true ? "agree" : "DIFFER");
    if (const Json reason = checkOf(profile, "reason"); reason.is_string())
        text += ": " + reason.get<std::string>();
    if (const Json largest = checkOf(profile, "max_abs_difference"); largest.is_number())
        text += largest == 0 ? (agrees == true ? " exactly" : "")
                             : fmt::format(" (largest difference {:.3g})", largest.get<double>());
    return text;
}

std::string comparisonText(std::span<const OpProfile> profiles) {
    if (profiles.size() < 2) return {};
    const bool isOfOps = comparesOps(profiles);
    Table table{.columns = {{"api", "Implementation", Unit::Text, {}, Column::Shown::Always, true},
                            {"ops", "Ops of one call", Unit::Time},
                            {"host", "Whole call", Unit::Time},
                            {"speedup", isOfOps ? "Speed-up of ops" : "Speed-up of call", Unit::Number},
                            {"results", "Results", Unit::Text, {}, Column::Shown::Always, true}}};
    for (const OpProfile& profile : profiles) {
        table.rows.push_back(
            {cellsOf(profile.api.module + '.' + profile.api.function, numberCell(profile.times.opsMedian),
                     numberCell(profile.times.hostMedian), speedupOf(profile, profiles),
                     &profile == profiles.data() ? "the reference" : describeCheck(profile))});
    }
    return "\nComparison, by medians\n" + toText(table);
}

std::string reportOf(const OpRequest& request, const OpProfile& profile) {
    const std::string rule(80, '=');
    std::string text = fmt::format("{0}\nOperator performance report\n{0}\n", rule);
    const auto addLine = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) text += fmt::format("{}: {}\n", label, toPrintable(value));
    };
    addLine("API", profile.api.text);
    for (const OpInput& input : profile.inputs)
        addLine("Input " + input.name,
                fmt::format("shape [{}], dtype {}", fmt::join(input.shape, ", "), input.dtype));
    if (!request.parameters.empty()) addLine("Other parameters", request.parameters.dump());
    addLine("Random seed", std::to_string(request.seed));
    addLine("Data type", dataTypeKey(profile));
    addLine("Back end", profile.backend + (profile.place.empty() ? "" : ", " + profile.place));
    addLine("Calls", fmt::format("{}, after {} to warm up", request.iterations, request.warmup));
    addLine("Capture", profile.capture.string());
    addLine("Source file", profile.sourceFile.string());

    Table table = rowsOf(profile);
    std::size_t columns = 0;
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        columns += table.isEmptyColumn(column) ? 0 : 1;
    addLine("Rows", fmt::format("{}, columns: {}", table.rows.size(), columns));
    table.figures = profile.times.figures;
    table.notes = profile.times.notes;
    return text + '\n' + toText(table);
}

Json profileJson(const OpRequest& request, const OpProfile& profile) {
    const Table& times = profile.times;
    Json found{{"source_file", profile.sourceFile.string()},
               {"is_op_statistic", true},
               {"columns", Json::array()},
               {"data", Json::array()}};
    for (const Column& column : times.columns) found["columns"].push_back(column.key);
    for (const Row& row : times.rows) found["data"].push_back(rowJson(times, row));
    Json report{{"api_path", profile.api.text},
                {"module", profile.api.module},
                {"function", profile.api.function},
                {"seed", request.seed},
                {"implementations", {{dataTypeKey(profile), found}}},
                {"backend", profile.backend},
                {"measured_with", jsonOf(textCell(profile.place))},
                {"iterations", request.iterations},
                {"warmup", request.warmup},
                {"capture", profile.capture.string()},
                {"summary", figuresJson(times)},
                {"notes", Json::array()}};
    for (const Note& note : times.notes) report["notes"].push_back(jsonOf(note));
    return report;
}

}  // namespace

std::string textReport(const OpRequest& request, std::span<const OpProfile> profiles) {
    std::string text;
    for (const OpProfile& profile : profiles) text += (text.empty() ? "" : "\n") + reportOf(request, profile);
    return text + comparisonText(profiles);
}

std::string tableReport(std::span<const OpProfile> profiles) {
    std::string text;
    for (const OpProfile& profile : profiles) {
        if (profiles.size() > 1)
            text += fmt::format("{}{}\n", text.empty() ? "" : "\n", toPrintable(profile.api.text));
        Table table = rowsOf(profile);
        std::ranges::copy_if(profile.times.notes, std::back_inserter(table.notes),
                             [](const Note& note) { return note.level == Level::Warning; });
        text += toText(table);
    }
    return text + comparisonText(profiles);
}

std::string jsonReport(const OpRequest& request, std::span<const OpProfile> profiles) {
    Json report = profileJson(request, profiles.front());
    if (profiles.size() == 1) return jsonText(report);
    Json allAgree = true;
    for (const OpProfile& profile : profiles) {
        Json entry = profileJson(request, profile);
        entry["speedup"] = jsonOf(speedupOf(profile, profiles));
        for (const char* key : {"agrees", "reason", "max_abs_difference"}) entry[key] = checkOf(profile, key);
        if (&profile != profiles.data() && allAgree != false && entry["agrees"] != true)
            allAgree = entry["agrees"];
        report["comparison"].push_back(std::move(entry));
    }
    report["results_agree"] = allAgree;
    return jsonText(report);
}

}  // namespace ridgeline::measure
