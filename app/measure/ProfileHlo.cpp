#include "app/measure/ProfileHlo.h"

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/measure/CallTimes.h"
#include "app/measure/OpRequest.h"
#include "model/base/Error.h"
#include "model/base/Statistics.h"
#include "model/base/Text.h"
#include "model/metrics/OpTotals.h"

namespace ridgeline::measure {
namespace {

constexpr std::string_view kUsualOps =
    "add subtract multiply divide atan2 cbrt cosine erf exponential exponential-minus-one log log-plus-one "
    "logistic popcnt round-nearest-afz round-nearest-even rsqrt sine sqrt tan tanh";

Json typesNamed(const std::vector<std::string>& names) {
    Json types = Json::array();
    for (const std::string& given : names.empty() ? std::vector<std::string>{"f32"} : names) {
        const std::string wanted(parseDType(given).value_or(DType()).name);
        std::vector<std::string_view> others;
        bool isKnownType = false;
        for (const DType& type : dtypes()) {
            if (type.numpyName.empty()) continue;
            const Json entry = Json::array({type.name, type.numpyName});
            others.push_back(type.name);
            if (absl::AsciiStrToLower(given) != "all" && wanted != type.name) continue;
            isKnownType = true;
            if (std::ranges::count(types, entry) == 0) types.push_back(entry);
        }
        if (!isKnownType)
            throw UsageError(
                fmt::format("--dtypes: no type \"{}\"; there are {}", given, fmt::join(others, ", ")));
    }
    return types;
}

/// The programs took turns, so call i was of program i modulo their number.
class ProgramTimes {
public:
    ProgramTimes(const Json& answer, const std::map<std::int64_t, Picoseconds>& callTimes)
        : times_(answer.at("programs").get<std::size_t>()) {
        for (const auto& [number, time] : callTimes)
            times_.at(static_cast<std::size_t>(number) % times_.size()).push_back(time);
    }

    const std::vector<Picoseconds>& of(const Json& program) const {
        const std::vector<Picoseconds>& times = times_.at(program.get<std::size_t>());
        if (times.empty())
            throw MeasurementError(
                "the profiler recorded no op of a program that ran, so nothing can be timed");
        return times;
    }
    double median(const Json& program) const { return static_cast<double>(*medianOf(of(program))); }

    /// What one more op adds to a chain. None if that is lost in the noise.
    std::optional<double> perOp(const Json& chains) const {
        const double baseline = median(chains.at("baseline"));
        const double added = median(chains.at("program")) - baseline;
        const double noise =
            std::hypot(errorOfMedian(chains.at("program")), errorOfMedian(chains.at("baseline")));
        if (added <= std::max(3 * noise, 0.05 * baseline)) return std::nullopt;
        return added / chains.at("ops").get<double>();
    }

private:
    /// As for a normal distribution of this spread.
    double errorOfMedian(const Json& program) const {
        return 1.86 * static_cast<double>(*spreadOf(of(program))) / std::sqrt(of(program).size());
    }

    std::vector<std::vector<Picoseconds>> times_;
};

void addHloRow(const Json& entry, const ProgramTimes& times, HloProfile& table) {
    const auto text = [&](const char* key) {
        return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : std::string();
    };
    std::optional<double> latency;
    std::optional<double> perElement;
    std::string_view status = "unsupported";
    std::vector<std::string> remarks{text("reason")};
    if (entry.contains("whole")) latency = times.median(entry["whole"]);
    if (entry.contains("latency")) {
        latency = times.perOp(entry["latency"]);
        status = "too_fast";
        if (entry.contains("throughput")) perElement = times.perOp(entry["throughput"]);
        if (!latency) remarks.emplace_back("its chain is no slower than one without it, within the noise");
        if (latency && !perElement && entry.contains("throughput"))
            remarks.emplace_back("too fast to time on arrays");
        if (entry.value("is_expanded", false)) remarks.emplace_back("the compiler turns it into other ops");
    }
    std::erase(remarks, std::string());
    const auto rate = [&](const char* key) {
        return entry.contains(key) && entry[key] > 0 && latency > 0
                   ? Cell(entry[key].get<double>() / *latency * 1e12)
                   : Cell();
    };
    const HloProfile::Entry& added = table.entries.emplace_back(HloProfile::Entry{
        text("op"), text("dtype"),
        latency && table.clockHz && !entry.contains("whole") ? std::optional(*latency * *table.clockHz / 1e12)
                                                             : std::nullopt,
        fmt::format("{}", fmt::join(remarks, "; "))});
    table.rows.push_back({cellsOf(added.op, added.dtype, textCell(text("shapes")),
                                  latency ? Cell(std::int64_t{std::llround(*latency)}) : Cell(),
                                  numberCell(added.cycles), perElement ? Cell(1e12 / *perElement) : Cell(),
                                  perElement ? Cell(1e3 / *perElement) : Cell(), rate("flops"), rate("bytes"),
                                  textCell(latency ? "measured" : status), textCell(added.remark))});
}

/// From the capture, the work in one call of each op that has shapes.
void addCosts(const Trace& trace, const std::map<std::int64_t, Picoseconds>& callTimes, Json& answer) {
    for (Json& row : answer.at("rows")) {
        if (!row.contains("whole")) continue;
        const std::int64_t call =
            row["whole"].get<std::int64_t>() + answer.at("programs").get<std::int64_t>();
        if (!callTimes.contains(call)) continue;
        const std::vector<OpTotal> totals = sumOps({.trace = trace, .selection = {.steps = {call}}});
        for (const auto& [key, amount] :
             {std::pair("flops", &OpTotal::flops), std::pair("bytes", &OpTotal::bytes)}) {
            std::optional<double> sum;
            for (const OpTotal& total : totals) addKnown(sum, total.*amount);
            if (sum && std::ranges::count(totals, std::optional<double>(), amount) == 0) row[key] = *sum;
        }
    }
}

}  // namespace

ShapedOp parseShapedOp(const std::string& op, const std::string& text, std::string_view flag) {
    ShapedOp shaped{op, text};
    const std::size_t colon = op == "reduce" ? text.find(':') : std::string::npos;
    if (colon != std::string::npos) shaped.axes = parseDimensions(text.substr(colon + 1), ',', flag);
    for (const std::string_view shape : split(std::string_view(text).substr(0, colon), ','))
        shaped.shapes.push_back(parseDimensions(shape, 'x', flag));
    const bool isConvolution = op == "convolution";
    const auto fits = [&](const std::vector<std::int64_t>& shape) {
        return !shape.empty() && std::ranges::count(shape, 0) == 0 &&
               (!isConvolution || (shape.size() >= 3 && shape.size() <= 5));
    };
    if (shaped.shapes.size() != (op == "reduce" ? 1 : 2) || !std::ranges::all_of(shaped.shapes, fits)) {
        throw UsageError(fmt::format(
            "{}: \"{}\" is not of the form {}", flag, text,
            op == "reduce" ? "1024x1024:1" : (isConvolution ? "8x32x32x16,3x3x16x64" : "512x256,256x128")));
    }
    return shaped;
}

HloProfile profileHlo(const HloRequest& request) {
    Json ask{{"ops", request.ops},
             {"dtypes", typesNamed(request.dtypes)},
             {"shaped", Json::array()},
             {"repeats", request.repeats}};
    if (request.ops.empty() && request.shaped.empty()) ask["ops"] = split(kUsualOps, ' ');
    if (request.elements) ask["elements"] = *request.elements;
    for (const ShapedOp& shaped : request.shaped) {
        ask["shaped"].push_back({{"op", shaped.op},
                                 {"text", shaped.text},
                                 {"shapes", shaped.shapes},
                                 {"axes", shaped.axes},
                                 {"stride", request.stride}});
    }
    const Driver driver(request.interpreter);
    const std::filesystem::path capture = driver.scratch() / "capture";
    ask["capture"] = capture.string();
    Json answer = driver.run("ridgeline_profile_hlo", ask);
    if (answer.at("programs") == 0) return hloTable(answer, {}, request.clockHz);

    const std::shared_ptr<const Trace> trace = loadCapture(capture);
    const std::map<std::int64_t, Picoseconds> callTimes = busyTimeByCall(*trace);
    addCosts(*trace, callTimes, answer);
    for (const Device& device : trace->devices) {
        if (device.clockHz) answer["stated_clock_hz"] = *device.clockHz;
    }
    HloProfile table = hloTable(answer, callTimes, request.clockHz);
    std::ranges::copy_if(trace->notes, std::back_inserter(table.notes),
                         [](const Note& note) { return note.code == "dropped_events"; });
    return table;
}

HloProfile hloTable(const Json& answer, const std::map<std::int64_t, Picoseconds>& callTimes,
                    std::optional<double> clockHz) {
    const ProgramTimes times(answer, callTimes);
    std::string_view clockOrigin = clockHz ? "as given" : "";
    if (!clockHz && answer.contains("clock")) {
        clockHz =
            answer["clock"].at("cycles").get<double>() / times.median(answer["clock"].at("program")) * 1e12;
        clockOrigin = "from a chain of one-cycle integer ops";
    } else if (!clockHz && answer.contains("stated_clock_hz")) {
        clockHz = answer["stated_clock_hz"].get<double>();
        clockOrigin = "as the device states it";
    }
    using enum Column::Shown;
    HloProfile table{{.view = "profile-hlo",
                      .columns = {{"op", "Op", Unit::Text},
                                  {"dtype", "Type", Unit::Text},
                                  {"shapes", "Shapes", Unit::Text},
                                  {"latency_ps", "Latency", Unit::Time},
                                  {"cycles", "Cycles", Unit::Number},
                                  {"elements_per_s", "Elements/s", Unit::Number, {}, Never},
                                  {"elements_per_ns", "Elements/ns", Unit::Number},
                                  {"flops_per_s", "FLOP/s", Unit::FlopsPerSecond},
                                  {"bytes_per_s", "Bandwidth", Unit::BytesPerSecond},
                                  {"status", "Status", Unit::Text},
                                  {"reason", "Remark", Unit::Text, {}, Always, true}}},
                     {},
                     clockHz,
                     describePlace(answer)};
    for (const Json& entry : answer.at("rows")) addHloRow(entry, times, table);

    const std::string device = answer.value("device_name", "");
    const bool isNvidia = device.starts_with("NVIDIA") || device.starts_with("Tesla");
    table.deviceKey = isNvidia ? "sm_" + answer.value("capability", "") : "<unknown>";
    std::erase(table.deviceKey, '.');
    if (table.deviceKey == "sm_100") table.deviceKey += '_' + std::string(afterLast(device, ' '));
    table.figures = {
        {"measured_with", "Measured with", Unit::Text, textCell(table.measuredWith)},
        {"clock_ghz", "Clock, GHz", Unit::Number, clockHz ? Cell(*clockHz / 1e9) : Cell()},
        {"clock_origin", "That clock is", Unit::Text, textCell(clockOrigin)},
        {"elements", "Elements of an array", Unit::Count, answer.at("elements").get<std::int64_t>()},
        {"device_key", {}, Unit::Text, table.deviceKey}};
    return table;
}

std::string toXlaProfile(const HloProfile& table) {
    if (!table.clockHz)
        throw UsageError(
            "this device does not state its clock, which XLA's format needs. Give it with --clock-ghz");
    std::string comments = fmt::format("# {}, at {:.3f} GHz. As in XLA's own profiles, cycles are doubled.\n",
                                       toPrintable(table.measuredWith), *table.clockHz / 1e9);
    std::string entries;
    for (const auto& [op, dtype, cycles, reason] : table.entries) {
        const std::string type = absl::AsciiStrToUpper(dtype);
        if (cycles) {
            entries += fmt::format(
                "    entries {{\n      instruction {{\n        opcode: \"{}\"\n        shape {{\n          "
                "element_type: {}\n        }}\n"
                "      }}\n      clock_cycles: {}\n    }}\n",
                op, type, std::max(1LL, std::llround(2 * *cycles)));
        } else {
            comments += fmt::format("# Left out, {} {}: {}\n", op, type,
                                    reason.empty() ? "the format has no shapes" : toPrintable(reason));
        }
    }
    return fmt::format("{}entries {{\n  key: {}\n  value {{\n{}  }}\n}}\n", comments,
                       Json(table.deviceKey).dump(), entries);
}

}  // namespace ridgeline::measure
