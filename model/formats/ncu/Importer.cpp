#include "model/formats/ncu/Importer.h"

#include <cmath>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/ncu/Metrics.h"
#include "model/ingest/CaptureNames.h"
#include "model/ingest/TraceBuilder.h"
#include "model/ingest/VendorTool.h"
#include "model/ml/KernelNames.h"

namespace ridgeline::ncu {
namespace {

using csv::Cells;
using csv::Sheet;

/// One launch, or on the summary page all of one kernel and shape.
struct Measurement {
    std::string name;
    std::string grid;
    std::string block;
    std::string device;
    std::string capability;
    std::string model;
    std::string badCapability;
    std::int64_t count = 1;
    Metrics metrics;
    Metrics least;
    Metrics most;
    std::multimap<double, Message, std::greater<>> advice;  ///< by the percentage that it could gain
};

std::string shapeIn(std::string_view cell) {
    std::string text(cell);
    std::erase_if(text, [](char letter) { return contains("() ", {&letter, 1}); });
    return text;
}

class PageReader {
public:
    explicit PageReader(Sheet& sheet) : sheet_(sheet) {
        std::vector<Sheet::Column> numbers{value_, least_, most_};
        if (metric_ && !value_) sheet.require({"metricvalue"}, "Metric Value");
        for (std::size_t column = 0; !metric_ && column < sheet.header().size(); ++column) {
            if (contains(sheet.header()[column], "__"))
                numbers.emplace_back(rawColumns_.emplace_back(column));
        }
        sheet.learnNumbers(numbers, true);
    }

    /// The details page leaves out the cells after a metric's value.
    std::size_t fewestCells() const {
        return metric_ ? std::max({kernel_, *metric_, *value_}) + 1 : sheet_.header().size();
    }

    void read(const Cells& row) {
        // Pages that were joined each have their own units.
        if (!metric_ && row[kernel_].empty() && std::ranges::none_of(rawColumns_, [&](std::size_t column) {
                return sheet_.number(row, column).has_value();
            })) {
            units_ = row;
        } else if (row[kernel_].empty()) {
            throw csv::BadRow(lit("no kernel name"));
        } else if (metric_) {
            readMetric(row);
        } else {
            readLaunch(row);
        }
    }

    std::vector<Measurement> measurements;

private:
    Measurement describe(const Cells& row) const {
        const auto text = [&](Sheet::Names names) {
            return std::string(Sheet::text(row, sheet_.find(names)));
        };
        Measurement measurement{row[kernel_],
                                shapeIn(text({"gridsize"})),
                                shapeIn(text({"blocksize"})),
                                text({"device", "deviceid"}),
                                text({"cc"}),
                                text({"deviceattributedisplayname", "devicename"})};
        std::ranges::replace(measurement.capability, ',', '.');
        const std::optional<double> capability = parseReal(measurement.capability);
        measurement.capability = capability > 0 && capability < 100 ? fmt::format("{:.1f}", *capability) : "";
        if (measurement.capability.empty()) measurement.badCapability = text({"cc"});
        if (invocations_) {
            std::string digits(Sheet::text(row, invocations_));
            std::erase_if(digits,
                          [](char letter) { return letter == ',' || letter == '.' || letter == ' '; });
            measurement.count = parseInteger(digits).value_or(0);
            if (measurement.count < 1 || measurement.count > 1'000'000'000)
                throw csv::BadRow(lit("Invocations is not a count"));
        }
        return measurement;
    }

    void set(Metrics& metrics, const Cells& row, Sheet::Column column, std::string_view name,
             std::string_view unit) const {
        std::optional<double> value = sheet_.number(row, column);
        const bool isDuration = containsAny(name, {"uration", "URATION"}) &&
                                isWordIn(lettersAndDigitsOf(name), "duration gputimedurationsum");
        // One launch's sums in these units are whole, so 12.352 has its thousands set apart.
        const std::string_view cell = Sheet::text(row, column);
        if (value && *value < 1000 && !invocations_ && (isDuration || name.ends_with(".sum")) &&
            isWordIn(unit, "ns nsecond byte sector inst") && cell.size() > 4 &&
            cell[cell.size() - 4] == '.' && !cell.starts_with('0'))
            value = std::round(*value * 1000);
        if (!value && isDuration && !cell.empty())
            throw csv::BadRow(msg("the duration is \"{0}\"", elideMiddle(row[*column], 24)));
        if (value && !metrics.set(name, unit, *value))
            throw csv::BadRow(*value < 0 ? std::string(lit("the duration is negative"))
                                         : msg("the duration's unit is \"{0}\"", elideMiddle(unit, 24)));
    }

    void readAdvice(const Cells& row, Measurement& measurement) const {
        const std::string_view text = Sheet::text(row, sheet_.find({"ruledescription"}));
        if (text.empty() || !isWordIn(Sheet::text(row, sheet_.find({"ruletype"})), "OPT WRN")) return;
        const std::optional<double> gain = sheet_.number(row, sheet_.find({"estimatedspeedup"}));
        const bool isOfKernel = gain && Sheet::text(row, sheet_.find({"estimatedspeeduptype"})) == "global";
        measurement.advice.emplace(isOfKernel ? *gain : 0,
                                   isOfKernel ? msg("Nsight Compute says, for a gain of {0}%: {1}",
                                                    std::lrint(*gain), toValidUtf8(text))
                                              : msg("Nsight Compute says: {0}", toValidUtf8(text)));
    }

    void readMetric(const Cells& row) {
        // Ids start again where the outputs of several runs were joined.
        std::string key = row[kernel_];
        for (const Sheet::Column column : identity_) key.append("\n").append(Sheet::text(row, column));
        const std::string_view name = Sheet::text(row, metric_);
        auto entry = byKey_.find(key);
        if (name.empty() && entry != byKey_.end()) readAdvice(row, measurements[entry->second]);
        if (name.empty()) return;
        if (entry == byKey_.end()) {
            measurements.push_back(describe(row));
            entry = byKey_.try_emplace(key, measurements.size() - 1).first;
        }
        Measurement& measurement = measurements[entry->second];
        if (name == "device__attribute_display_name") measurement.model = row[*value_];
        set(measurement.metrics, row, value_, name, Sheet::text(row, unit_));
        set(measurement.least, row, least_, name, Sheet::text(row, unit_));
        set(measurement.most, row, most_, name, Sheet::text(row, unit_));
    }

    void readLaunch(const Cells& row) {
        Measurement measurement = describe(row);
        for (const std::size_t column : rawColumns_) {
            // The profiler's window writes "name [unit]".
            const std::string_view title = sheet_.header()[column];
            set(measurement.metrics, row, column, trimmed(title.substr(0, title.find('['))),
                between(title, "[", "]").value_or(Sheet::text(units_, column)));
        }
        measurements.push_back(std::move(measurement));
    }

    Sheet& sheet_;
    std::size_t kernel_ = sheet_.require({"kernelname"}, "Kernel Name");
    Sheet::Column metric_ = sheet_.find({"metricname"});
    Sheet::Column unit_ = sheet_.find({"metricunit"});
    Sheet::Column value_ = sheet_.find({"metricvalue", "average"});
    Sheet::Column least_ = sheet_.find({"minimum"});
    Sheet::Column most_ = sheet_.find({"maximum"});
    Sheet::Column invocations_ = sheet_.find({"invocations"});
    std::array<Sheet::Column, 5> identity_{sheet_.find({"id"}), sheet_.find({"processid"}),
                                           sheet_.find({"device"}), sheet_.find({"gridsize"}),
                                           sheet_.find({"blocksize"})};
    std::vector<std::size_t> rawColumns_;
    Cells units_;
    absl::flat_hash_map<std::string, std::size_t> byKey_;
};

std::optional<Picoseconds> durationIn(const Metrics& metrics) {
    const std::optional<double> seconds = metrics.seconds();
    return seconds && *seconds < 1e4 ? std::optional(std::llround(*seconds * 1e12)) : std::nullopt;
}

/// Old releases have no columns for the launch's shape.
void completeShape(Measurement& measurement) {
    for (const auto& [shape, metric] :
         {std::pair(&measurement.grid, "launch__grid_size"), {&measurement.block, "launch__block_size"}}) {
        if (shape->empty() && measurement.metrics[metric])
            *shape = fmt::format("{:.0f}", *measurement.metrics[metric]);
    }
}

void addKernel(const HostBuilder& import, std::span<const Measurement* const> launches) {
    const Measurement& first = *launches.front();
    Metrics mean;
    for (const Measurement* each : launches) mean.add(each->metrics, static_cast<double>(each->count));
    const std::optional<bool> byName = namesTensorCores(first.name);
    const std::optional<double> staticBytes = mean["launch__shared_mem_per_block_static"];
    const std::optional<double> dynamicBytes = mean["launch__shared_mem_per_block_dynamic"];
    const KernelId kernel = import.kernel(
        {.name = first.name,
         .grid = first.grid,
         .block = first.block,
         .registers = mean["launch__registers_per_thread"],
         .sharedBytes = staticBytes && dynamicBytes ? std::optional(std::round(*staticBytes + *dynamicBytes))
                                                    : std::nullopt,
         .occupancyPercent = mean["sm__maximum_warps_per_active_cycle_pct"],
         .achievedOccupancyPercent = mean["sm__warps_active.avg.pct_of_peak_sustained_active"],
         .usesTensorCores = mean.usesTensorCores() ? mean.usesTensorCores() : byName,
         .tensorPercent = mean.tensorPercent(),
         .computePercent = mean["sm__throughput.avg.pct_of_peak_sustained_elapsed"],
         .memoryPercent = mean["gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"],
         .diagnoses = diagnose(mean),
         .waves = mean["launch__waves_per_multiprocessor"]});
    std::ranges::copy(std::views::values(first.advice),
                      std::back_inserter(import.trace.kernels[kernel].advice));
    const std::string shape =
        first.grid.empty() ? "" : fmt::format("grid {}, block {}", first.grid, first.block);
    const OpId op = import.op({.name = first.name, .shape = shape, .cost = mean.cost(byName == true)},
                              classifyKernel(first.name));
    for (const Measurement* each : launches) {
        Device& device = import.deviceOf(
            import.deviceGroup(fmt::format("GPU:{}", parseInteger(each->device).value_or(0))));
        if (!device.peaks.known()) device.peaks = each->metrics.peaks(each->model, each->capability);
        if (device.model.empty())
            device.model = import.trace.strings.intern(each->model.empty() && !each->capability.empty()
                                                           ? "NVIDIA GPU, capability " + each->capability
                                                           : each->model);
        const std::optional<Picoseconds> duration = durationIn(each->metrics);
        const auto total = static_cast<Picoseconds>(
            std::min(static_cast<double>(duration.value_or(0)) * static_cast<double>(each->count), 1e17));
        device.untimed.push_back({op, each->count, total, total,
                                  each->count == 1 ? duration : durationIn(each->least),
                                  each->count == 1 ? duration : durationIn(each->most), kernel});
    }
}

/// Imports the CSV of a details, raw or summary page. Launches have no place in time, so they become totals.
void importNsightCompute(const HostBuilder& import, json::NumberedFile file) {
    Sheet& sheet = import.details.openSheet(file, {"kernelname"});
    PageReader reader(sheet);
    const Losses losses = sheet.forEachRow(reader.fewestCells(), import.task,
                                           [&](const Cells& row, std::uint64_t) { reader.read(row); });
    if (reader.measurements.empty())
        throw FileError(file.file->path(),
                        losses.empty()
                            ? lit("the table has no kernel. Check ncu's kernel filter and launch count")
                            : msg("no row can be read: {0}", losses.describe("line")));
    losses.noteRows(sheet.fileName(), import.trace.notes);

    std::map<std::array<std::string_view, 3>, std::vector<const Measurement*>> kernels;
    std::int64_t untimed = 0;
    for (Measurement& each : reader.measurements) {
        completeShape(each);
        kernels[{each.name, each.grid, each.block}].push_back(&each);
        untimed += durationIn(each.metrics) ? 0 : each.count;
    }
    for (const auto& [key, launches] : kernels) addKernel(import, launches);
    std::vector<Note>& notes = import.trace.notes;
    notes.push_back(Note("no_timeline", msg("Nsight Compute measures each launch by itself, at a fixed "
                                            "clock, so there is no timeline, step or idle time.")));
    const auto broken = std::ranges::find_if(
        reader.measurements, [](const Measurement& each) { return !each.badCapability.empty(); });
    if (broken != reader.measurements.end())
        notes.push_back(
            Note("bad_cells", msg("The column CC of {0} has \"{1}\", which is no compute capability, so the "
                                  "roof may be unknown. A spreadsheet may have taken it for a date.",
                                  sheet.fileName(), elideMiddle(broken->badCapability, 24))));
    if (untimed > 0)
        notes.push_back(Note("missing_durations", msg("{0} launches have no duration, and add nothing to any "
                                                      "time. Collect gpu__time_duration.sum too.",
                                                      formatCount(untimed))));
}

class NsightComputeImporter final : public Importer {
public:
    Naming namingOf(const std::filesystem::path& file) const override {
        return withoutCompressionSuffix(file).ends_with(".ncu-rep") ? Naming::Own : Naming::Other;
    }

    Match probe(const Sample& sample, Head& /*head*/) const override {
        const auto isHeader = [](std::string_view line) {
            const std::string letters = lettersAndDigitsOf(line);
            return contains(letters, "kernelname") &&
                   (contains(letters, "metricname") || contains(line, "__"));
        };
        const bool isReport = sample.content == Content::Report && sample.bytes.starts_with("NVR");
        return isReport || !sample.findHeader(isHeader).empty() ? Match::Exact : Match::No;
    }

    void open(HostFiles& host, const Task& task) const override {
        auto& [file, head] = host.files.front();
        if (head.content == Content::Report)
            file = exportReport({"ncu", {"--import", "REPORT", "--csv", "--page", "raw"}, ".ncu-rep", ".csv"},
                                file, task);
        Importer::open(host, task);
    }

    void read(HostFiles& host, TraceBuilder& builder) const override {
        importNsightCompute(builder.addHost(host), host.sources.front());
    }
};

}  // namespace

const Importer& importer() {
    static const NsightComputeImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::ncu
