#include "model/formats/nsys/Export.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <mutex>
#include <set>

#include "model/base/Error.h"
#include "model/base/Parallel.h"
#include "model/base/Text.h"
#include "model/formats/nsys/Nccl.h"
#include "model/formats/pytorch/Ranges.h"
#include "model/ingest/ProfilerMessages.h"

namespace ridgeline::nsys {
namespace {

using Row = Database::Row;
using Args = std::vector<std::pair<std::string, std::string>>;

enum Table : std::uint8_t { Kernels, Copies, Memsets, Graphs, Waits, Runtime, Nvtx, System, Cublas, Cudnn };

constexpr std::array kEventTables{"CUPTI_ACTIVITY_KIND_KERNEL",
                                  "CUPTI_ACTIVITY_KIND_MEMCPY",
                                  "CUPTI_ACTIVITY_KIND_MEMSET",
                                  "CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
                                  "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION",
                                  "CUPTI_ACTIVITY_KIND_RUNTIME",
                                  "NVTX_EVENTS",
                                  "OSRT_API",
                                  "CUBLAS_EVENTS",
                                  "CUDNN_EVENTS"};

constexpr int kRowBits = 40;  // of a location; the table is above them
constexpr std::int64_t kIdMask = (1 << 24) - 1;
constexpr std::string_view kWorkColumns = "start end globalPid deviceId streamId correlationId ";

/// Correlation ids and sequence numbers count per process.
std::uint64_t idIn(std::int64_t process, std::int64_t number) {
    return (static_cast<std::uint64_t>(process & kIdMask) << 36) |
           (static_cast<std::uint64_t>(number) & ((std::uint64_t{1} << 36) - 1));
}

/// As PyTorch's profiler names them. `memory` is the kind of the host's.
std::string copyName(std::int64_t kind, std::int64_t memory) {
    if ((kind == 1 || kind == 2) && (memory == 0 || memory == 1))
        return fmt::format(
            fmt::runtime(kind == 1 ? "Memcpy HtoD ({} -> Device)" : "Memcpy DtoH (Device -> {})"),
            memory == 0 ? "Pageable" : "Pinned");
    constexpr std::array kNames{"Memcpy",
                                "Memcpy HtoD",
                                "Memcpy DtoH",
                                "Memcpy HtoA",
                                "Memcpy AtoH",
                                "Memcpy AtoA",
                                "Memcpy AtoD",
                                "Memcpy DtoA",
                                "Memcpy DtoD",
                                "Memcpy HtoH",
                                "Memcpy PtoP",
                                "Memcpy HtoD (unified)",
                                "Memcpy DtoH (unified)",
                                "Memcpy PtoP (unified)"};
    return kNames.at(kind > 0 && kind < std::ssize(kNames) ? kind : 0);
}

class ExportReader {
public:
    ExportReader(json::NumberedFile file, const Task& task)
        : file_(file), task_(task), database_(*file.file, task) {}

    json::TraceFile read(std::string_view prefix) {
        strings_ = database_.strings("StringIds", "id value");
        database_.forEachRow("TARGET_INFO_SESSION_START_TIME", "utcEpochNs",
                             [this](const Row& row) { epoch_ = row[0]; });
        database_.forEachRow("TARGET_INFO_CUDA_DEVICE", "pid cudaId gpuId",
                             [this](const Row& row) { gpus_[{row[0], row[1]}] = row[2]; });
        // The two long tables are read side by side, into lanes of their own.
        Database second(*file_.file, task_);
        parallelFor(2, [&](std::size_t part) {
            part == 0 ? readStreams() : readCalls(second, Runtime, "cuda_runtime");
        });
        readRanges();
        for (const Table table : {System, Cublas, Cudnn})
            readCalls(database_, table, table == System ? "system" : "library");
        if (std::vector<Note> damage; threads_.empty() && streams_.empty() && database_.noteDamage(damage))
            throw FileError(
                file_.file->path(),
                lit("the database's list of tables is damaged or cut off. Copy or export it again"));
        if (threads_.empty() && streams_.empty())
            throw FileError(
                file_.file->path(),
                lit("the export has no CUDA or NVTX events. Profile with `nsys profile --trace cuda,nvtx`"));
        addProcesses(prefix);
        addLanes();
        readMetrics();
        readDiagnostics();
        const bool lostCalls = second.noteDamage(result_.notes);
        describeMachine(database_.noteDamage(result_.notes) || lostCalls || !badRows_.empty());
        if (!badRows_.empty())
            result_.notes.push_back(
                Note("bad_rows", msg("Rows without a valid start and end are left out of these tables: {0}.",
                                     listBriefly({badRows_.begin(), badRows_.end()}))));
        result_.origin = WideTime(epoch_) * kNanosecond;
        return std::move(result_);
    }

private:
    struct Lane {
        EventColumns events;
        BulkVector<std::uint64_t> ids;
        std::vector<std::pair<EventIndex, std::uint64_t>> awaited;
    };
    /// A process, a device and a stream.
    using StreamKey = std::array<std::int64_t, 3>;

    TypeId variantOf(std::string_view name, std::string_view category, const Args& args = {}) {
        std::string encoded;
        for (const std::string_view text : {name, category}) json::Variant::append(encoded, text);
        for (const auto& [key, value] : args) {
            json::Variant::append(encoded, key);
            json::Variant::append(encoded, value);
        }
        const std::scoped_lock lock(mutex_);
        return result_.variants.add(encoded);
    }

    /// An export with --ts-normalize counts from 1970.
    std::optional<Picoseconds> timeOf(std::int64_t nanos) const {
        constexpr std::int64_t kWeeks = 1'000'000'000'000'000;
        if (nanos > kWeeks && epoch_ > 0) nanos -= epoch_;
        return nanos > -kWeeks && nanos < kWeeks ? std::optional(nanos * kNanosecond) : std::nullopt;
    }

    std::optional<TimeRange> rangeOf(Table table, std::int64_t from, std::int64_t until) {
        const std::optional<Picoseconds> start = timeOf(from);
        const std::optional<Picoseconds> end = timeOf(until);
        // Work that the profiler failed to time has neither.
        if (start && end >= start && (until != 0 || table > Graphs)) return TimeRange{*start, *end};
        const std::scoped_lock lock(mutex_);
        badRows_.insert(kEventTables.at(table));
        return std::nullopt;
    }

    std::uint64_t locationOf(Table table, const Row& row) const {
        return file_.locationOf((std::uint64_t{table} << kRowBits) | (static_cast<std::uint64_t>(row.id()) &
                                                                      ((std::uint64_t{1} << kRowBits) - 1)));
    }

    static void add(Lane& lane, TimeRange range, TypeId variant, std::uint64_t location,
                    std::uint64_t id = json::kNoId) {
        lane.events.add(range.start, range.duration(), variant, location);
        lane.ids.push_back(id);
    }

    std::int64_t gpuOf(std::int64_t process, std::int64_t device) const {
        const auto found = gpus_.find({process & kIdMask, device});
        return found == gpus_.end() ? device : found->second;
    }

    /// Rows that agree in their stream and in `columns` share a variant, which `describe` makes from their
    /// values.
    template <std::size_t Count, typename Describe>
    void readWork(Table table, std::string_view columns, const Describe& describe) {
        absl::flat_hash_map<std::array<std::int64_t, Count + 3>, std::pair<Lane*, TypeId>> known;
        database_.forEachRow(
            kEventTables.at(table), fmt::format("{}{}", kWorkColumns, columns), [&](const Row& row) {
                const std::optional<TimeRange> range = rangeOf(table, row[0], row[1]);
                if (!range) return;
                std::array<std::int64_t, Count + 3> key{processOf(row[2]), row[3], row[4]};
                for (std::size_t index = 0; index < Count; ++index)
                    key.at(3 + index) = row[static_cast<int>(6 + index)];
                const auto [entry, isNew] = known.try_emplace(key);
                if (isNew) {
                    const std::int64_t gpu = gpuOf(key[0], key[1]);
                    entry->second = {
                        &streams_[{key[0], gpu, key[2]}],
                        describe(std::span(key).subspan(3),
                                 Args{{"device", std::to_string(gpu)}, {"stream", std::to_string(key[2])}})};
                }
                const std::int64_t correlation = row[5];
                add(*entry->second.first, *range, entry->second.second, locationOf(table, row),
                    correlation > 0 ? idIn(key[0], correlation) : json::kNoId);
            });
    }

    void readStreams() {
        using Values = std::span<const std::int64_t>;
        readWork<10>(Kernels,
                     "shortName|demangledName gridX gridY gridZ blockX blockY blockZ registersPerThread "
                     "staticSharedMemory dynamicSharedMemory",
                     [this](Values values, Args args) {
                         args.insert(args.end(),
                                     {{"grid", fmt::format("{}", fmt::join(values.subspan(1, 3), ","))},
                                      {"block", fmt::format("{}", fmt::join(values.subspan(4, 3), ","))},
                                      {"registers per thread", std::to_string(values[7])},
                                      {"shared memory", fmt::to_string(static_cast<double>(values[8]) +
                                                                       static_cast<double>(values[9]))}});
                         const std::string_view name = stringOf(strings_, values[0]);
                         return variantOf(name.empty() ? "(unnamed kernel)" : name, "kernel", args);
                     });
        readWork<4>(Copies, "bytes copyKind srcKind dstKind", [this](Values values, Args args) {
            args.emplace_back("bytes", std::to_string(values[0]));
            return variantOf(copyName(values[1], values[1] == 1 ? values[2] : values[3]), "gpu_memcpy", args);
        });
        readWork<1>(Memsets, "bytes", [this](Values values, Args args) {
            args.emplace_back("bytes", std::to_string(values[0]));
            return variantOf("Memset", "gpu_memset", args);
        });
        readWork<1>(Graphs, "graphId", [this](Values values, const Args& args) {
            if (!hasNote(result_.notes, "whole_graphs"))
                result_.notes.push_back(Note(
                    "whole_graphs",
                    msg("Each replay of a CUDA graph is one op, which counts as compute with any pauses and "
                        "collectives within it. For its kernels, profile with --cuda-graph-trace=node.")));
            return variantOf(fmt::format("CUDA graph {}", values[0]), "kernel", args);
        });
        readWaits();
    }

    void readWaits() {
        std::map<std::pair<std::int64_t, std::int64_t>, StreamKey> byNumber;
        for (const auto& [key, lane] : streams_) byNumber[{key[0], key[2]}] = key;
        // By process and event, the calls that recorded it, each with its stream.
        std::map<std::pair<std::int64_t, std::int64_t>, std::map<std::int64_t, std::int64_t>> records;
        database_.forEachRow("CUPTI_ACTIVITY_KIND_CUDA_EVENT", "globalPid eventId correlationId streamId",
                             [&](const Row& row) { records[{processOf(row[0]), row[1]}][row[2]] = row[3]; });
        database_.forEachRow(
            kEventTables[Waits], fmt::format("{}syncType eventId", kWorkColumns), [&](const Row& row) {
                constexpr std::array kNames{"Event Sync", "Stream Wait Event", "Stream Sync"};
                const std::int64_t process = processOf(row[2]);
                const std::optional<Picoseconds> start = timeOf(row[0]);
                if (!start || timeOf(row[1]) < start || row[6] < 1 || row[6] > 3) return;

                const auto& calls = records[{process, row[7]}];
                const auto next = calls.lower_bound(row[5]);
                const bool hasRecord = next != calls.begin() && row[6] < 3;
                // Its deviceId is 0 whichever GPU it is of, but a process has each stream's number once.
                const auto stream =
                    byNumber.find({process, row[6] == 1 && hasRecord ? std::prev(next)->second : row[4]});
                if (stream == byNumber.end() || (row[6] < 3 && !hasRecord)) return;
                Args args{{"device", std::to_string(stream->second[1])}, {"stream", std::to_string(row[4])}};
                if (hasRecord) args.emplace_back("wait_on_stream", std::to_string(std::prev(next)->second));
                Lane& lane = streams_[stream->second];
                if (hasRecord)
                    lane.awaited.emplace_back(lane.ids.size(), idIn(process, std::prev(next)->first));
                add(lane, {*start, *timeOf(row[1])}, variantOf(kNames.at(row[6] - 1), "cuda_sync", args),
                    locationOf(Waits, row), idIn(process, row[5]));
            });
    }

    void readCalls(Database& database, Table table, std::string_view category) {
        absl::flat_hash_map<std::pair<std::int64_t, bool>, TypeId> variants;
        database.forEachRow(
            kEventTables.at(table), "start end globalTid nameId correlationId returnValue",
            [&](const Row& row) {
                // Most threads only ever wait in the system.
                if (table == System && !threads_.contains(row[2])) return;
                const std::optional<TimeRange> range = rangeOf(table, row[0], row[1]);
                if (!range) return;
                const auto [entry, isNew] =
                    variants.try_emplace(std::pair(row[3], table == Runtime && row[5] != 0));
                if (isNew) {
                    std::string_view name = stringOf(strings_, row[3]);
                    if (const std::string_view stem = withoutTrailingDigits(name); stem.ends_with("_v"))
                        name = stem.substr(0, stem.size() - 2);
                    // A launch that failed has no kernel to miss.
                    entry->second = variantOf(
                        name, entry->first.second && contains(name, "Launch") ? "failed" : category);
                }
                const std::int64_t thread = row[2];
                add(threads_[thread], *range, entry->second, locationOf(table, row),
                    table == Runtime ? idIn(processOf(thread), row[4]) : json::kNoId);
            });
    }

    Picoseconds latestEnd() const {
        Picoseconds latest = 0;
        const auto take = [&](const EventColumns& events) {
            for (std::size_t index = 0; index < events.size(); ++index)
                latest = std::max(latest, events.starts[index] + events.durations[index]);
        };
        for (const auto& [key, lane] : streams_) take(lane.events);
        for (const auto& [key, lane] : threads_) take(lane.events);
        return latest;
    }

    void readRanges() {
        constexpr std::int64_t kMark = 34;
        constexpr std::int64_t kPushed = 59;
        constexpr std::int64_t kStarted = 60;
        const Payloads payloads(database_);
        std::vector<NcclCall> nccl;
        std::optional<Picoseconds> latest;
        database_.forEachRow(
            kEventTables[Nvtx],
            "start end globalTid eventType text textId domainId binaryData jsonText jsonTextId",
            [&](const Row& row) {
                if (row[3] != kMark && row[3] != kPushed && row[3] != kStarted) return;
                std::optional<TimeRange> range = rangeOf(Nvtx, row[0], row.has(1) ? row[1] : row[0]);
                if (!range) return;
                if (!row.has(1) && row[3] != kMark)
                    range->end = std::max(range->end, latest ? *latest : latest.emplace(latestEnd()));
                const std::string_view text = row.has(4) ? row.text(4) : stringOf(strings_, row[5]);
                if (row[6] != 0 && text.starts_with("nccl"))
                    return nccl.push_back(
                        {row[2], *range, locationOf(Nvtx, row), std::string(text),
                         payloads.valuesIn(row.text(7),
                                           row.has(9) ? stringOf(strings_, row[9]) : row.text(8))});
                const pytorch::Range named(text);
                add(row[3] == kStarted ? started_[processOf(row[2])] : threads_[row[2]], *range,
                    variantOf(named.name, row[3] == kMark ? "mark" : named.category,
                              named.sizes.empty() ? Args() : Args{{"Input Dims", std::string(named.sizes)}}),
                    locationOf(Nvtx, row),
                    named.sequence ? idIn(processOf(row[2]), *named.sequence) : json::kNoId);
            });
        ranks_ = describeCollectives(nccl);
        for (const NcclCall& call : nccl)
            add(threads_[call.thread], call.range, variantOf(call.name, "nccl", call.described),
                call.location);
    }

    void addProcesses(std::string_view prefix) {
        std::set<std::int64_t> working;
        std::set<std::int64_t> all;
        for (const auto& [key, lane] : streams_) working.insert(key[0]);
        for (const auto& [thread, lane] : threads_) all.insert(processOf(thread));
        for (const auto& [process, lane] : started_) all.insert(process);
        all.insert(working.begin(), working.end());
        std::set<std::int64_t> numbers;
        for (const std::int64_t process : working) {
            if (ranks_.contains(process)) numbers.insert(ranks_[process].number);
        }
        Database::Strings names;
        database_.forEachRow("PROCESSES", "globalPid name",
                             [&](const Row& row) { names[processOf(row[0])] = afterLast(row.text(1), '/'); });
        for (const std::int64_t process : all) {
            std::string label = numbers.size() == working.size() && working.contains(process)
                                    ? fmt::format("{}rank{}", prefix, ranks_[process].number)
                                    : fmt::format("{}pid{}", prefix, process & kIdMask);
            std::erase(label, ']');
            labels_[process] = working.size() > 1 && working.contains(process) ? '[' + label + "] " : "";
            processes_[process] = result_.processes.size();
            result_.processes.push_back({labels_[process] + std::to_string(process & kIdMask),
                                         std::string(stringOf(names, process))});
        }
    }

    void addLanes() {
        Database::Strings names;
        database_.forEachRow("ThreadNames", "globalTid nameId",
                             [&](const Row& row) { names[row[0]] = stringOf(strings_, row[1]); });
        std::vector<Lane*> lanes;
        const auto addLane = [&](std::int64_t process, Lane& lane, json::Thread thread) {
            thread.process = processes_.at(process);
            result_.threads.push_back(std::move(thread));
            lanes.push_back(&lane);
        };
        for (auto& [key, lane] : streams_) addLane(key[0], lane, {.id = std::to_string(key[2])});
        for (auto& [id, lane] : threads_) {
            const std::string_view name = stringOf(names, id);
            addLane(processOf(id), lane,
                    {.id = std::to_string(id & kIdMask),
                     .name = name.empty() ? "" : fmt::format("thread {} ({})", id & kIdMask, name)});
        }
        for (auto& [process, lane] : started_)
            addLane(process, lane, {.name = "NVTX start/end", .isAsync = true});
        parallelFor(lanes.size(), [&](std::size_t index) {
            json::Thread& thread = result_.threads[index];
            Lane lane = std::move(*lanes[index]);
            thread.eventsInFile = lane.ids.size();
            if (!lane.awaited.empty()) thread.operatorIds.assign(lane.ids.size(), json::kNoId);
            for (const auto& [event, call] : lane.awaited) thread.operatorIds[event] = call;
            thread.ids = std::move(lane.ids);
            thread.setEvents(std::move(lane.events));
        });
    }

    void readMetrics() {
        std::map<std::pair<std::int64_t, std::int64_t>, std::pair<std::size_t, TypeId>> counters;
        std::map<std::int64_t, std::size_t> processes;
        database_.forEachRow("TARGET_INFO_GPU_METRICS", "typeId metricId metricName", [&](const Row& row) {
            const std::int64_t gpu = row[0] & 0xff;
            const auto [process, isNew] = processes.try_emplace(row[0], result_.processes.size());
            const auto user =
                std::ranges::find(streams_, gpu, [](const auto& stream) { return stream.first[1]; });
            if (isNew)
                result_.processes.push_back({user == streams_.end() ? "" : labels_[user->first[0]],
                                             fmt::format("GPU:{} metrics", gpu)});
            counters[{row[0], row[1]}] = {process->second, variantOf(row.text(2), {})};
        });
        database_.forEachRow("GPU_METRICS", "typeId metricId timestamp value", [&](const Row& row) {
            const auto counter = counters.find({row[0], row[1]});
            const std::optional<Picoseconds> time = timeOf(row[2]);
            if (counter != counters.end() && time && std::isfinite(row.real(3)))
                result_.processes[counter->second.first].counters[counter->second.second].push_back(
                    {*time, row.real(3)});
        });
    }

    void readDiagnostics() {
        constexpr std::size_t kMostNotes = 12;
        database_.forEachRow("DIAGNOSTIC_EVENT", "severity text globalPid", [this](const Row& row) {
            // Every helper process is said to have no CUDA or NVTX events.
            const bool isOfBystander =
                processOf(row[2] & ~(std::int64_t{-1} << 48)) != 0 && !processes_.contains(processOf(row[2]));
            if (row[0] < 2 || row[0] > 3 || isOfBystander || result_.notes.size() >= kMostNotes) return;
            const std::string text =
                toValidUtf8(fmt::format("{}", fmt::join(split(trimmed(row.text(1)), '\n'), " ")));
            // Most are about sampling the CPU, which no figure uses.
            if (containsAny(text, {"CUDA", "CUPTI", "NVTX", "dropped", "GPU"}) &&
                !text.starts_with("No NVTX events"))
                noteProfilerMessage(text, row[0] == 3, !streams_.empty(), result_.notes);
        });
    }

    void describeMachine(bool lostRows) {
        nlohmann::json outline{{"deviceProperties", nlohmann::json::array()}};
        database_.forEachRow("TARGET_INFO_GPU", "id name smCount computeMajor computeMinor totalMemory",
                             [&](const Row& row) {
                                 outline["deviceProperties"].push_back({{"id", row[0]},
                                                                        {"name", toValidUtf8(row.text(1))},
                                                                        {"numSms", row[2]},
                                                                        {"computeMajor", row[3]},
                                                                        {"computeMinor", row[4]},
                                                                        {"totalGlobalMem", row[5]}});
                             });
        if (!ranks_.empty()) outline["distributedInfo"]["world_size"] = ranks_.begin()->second.of;
        if (lostRows) outline[json::kLostAnywhere] = true;
        result_.outline = outline.dump();
    }

    json::NumberedFile file_;
    const Task& task_;
    Database database_;
    Database::Strings strings_;
    std::int64_t epoch_ = 0;
    std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t>
        gpus_;  ///< by a process's own number for one
    std::map<StreamKey, Lane> streams_;
    std::map<std::int64_t, Lane> threads_;
    std::map<std::int64_t, Lane> started_;  ///< by process, the ranges that need not nest
    std::map<std::int64_t, Rank> ranks_;
    std::map<std::int64_t, std::string> labels_;
    std::map<std::int64_t, std::size_t> processes_;
    std::mutex mutex_;  ///< for the variants and the bad rows
    std::set<std::string> badRows_;
    json::TraceFile result_;
};

}  // namespace

json::TraceFile readExport(json::NumberedFile file, std::string_view prefix, const Task& task) {
    return ExportReader(file, task).read(prefix);
}

TextDetails::Reader rowReader(const File& file) {
    return [database = std::make_shared<const Database>(file),
            mutex = std::make_shared<std::mutex>()](std::uint64_t offset) {
        const std::scoped_lock lock(*mutex);
        std::vector<Argument> row =
            database->rowAt(kEventTables.at(offset >> kRowBits),
                            static_cast<std::int64_t>(offset & ((std::uint64_t{1} << kRowBits) - 1)));
        std::erase_if(row, [](const Argument& each) {
            return isWordIn(each.name, "start end mangledName globalPid globalTid eventClass");
        });
        for (Argument& each : row) {
            if (isWordIn(each.name, "demangledName shortName nameId textId jsonTextId"))
                each.value =
                    argumentNamed(database->rowAt("StringIds", each.integer().value_or(-1)), "value").text();
        }
        return row;
    };
}

std::uint64_t eventsIn(const File& file) {
    constexpr std::uint64_t kShortestRow = 24;
    const Database database(file);
    std::uint64_t count = 0;
    for (const char* table : kEventTables) count += std::min(database.rowsAtMost(table), file.size());
    return std::min(count, file.size() / kShortestRow);
}

}  // namespace ridgeline::nsys
