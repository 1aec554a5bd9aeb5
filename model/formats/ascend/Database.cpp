#include "model/formats/ascend/Database.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/ascend/Ascend.h"
#include "model/ingest/Database.h"
#include "model/ingest/Losses.h"
#include "model/ingest/json/TraceWriter.h"

namespace ridgeline::ascend {
namespace {

using DatabaseRow = Database::Row;
using TextLane = json::TraceWriter::Lane;
using TextArgs = json::TraceWriter::Args;

constexpr std::int64_t kNoNumber = 0xffffffff;
constexpr std::array kRatios{"aic_mac_ratio",    "aiv_vec_ratio",     "aic_scalar_ratio", "aiv_scalar_ratio",
                             "aic_mte1_ratio",   "aic_mte2_ratio",    "aiv_mte2_ratio",   "aic_mte3_ratio",
                             "aiv_mte3_ratio",   "aic_fixpipe_ratio", "mac_ratio",        "vec_ratio",
                             "scalar_ratio",     "mte1_ratio",        "mte2_ratio",       "mte3_ratio",
                             "aic_total_cycles", "aiv_total_cycles"};

std::string csvCell(std::string_view text) {
    return '"' + absl::StrReplaceAll(std::string(text), {{"\"", "\"\""}}) + '"';
}

std::pair<File, Head> textFile(File file, FileKind kind, Head head) {
    head.content = Content::OtherText;
    head.variant = static_cast<int>(kind);
    return {std::move(file), head};
}

class DatabaseExport {
public:
    DatabaseExport(const File& file, const Task& task)
        : database_(file, task), writer_(file), table_(file.unpacked(file.path())) {}

    void run(const Head& head, std::vector<std::pair<File, Head>>& files, std::vector<Note>& notes) && {
        strings_ = database_.strings("STRING_IDS", "id value");
        database_.forEachRow("NPU_INFO", "id", [this](const DatabaseRow& row) { onlyDevice_ = row[0]; });
        addRuntimeCalls();
        addFrameworkCalls();
        addTasks();
        addCollectives();
        addCounters();
        for (const std::int64_t device : devices_) {
            for (const char* name : {"Ascend Hardware", "HCCL", "Counters"})
                writer_.nameProcess(processOf(name, device), name, fmt::format("NPU {}", device));
        }
        if (database_.noteDamage(notes)) writer_.markLostAnywhere();
        if (writer_.empty()) throw FileError(table_.path(), lit("the trace has no events"));
        files.push_back(std::move(writer_).finish(
            {.format = head.format, .variant = static_cast<int>(FileKind::Timeline)}));
        if (table_.size() > 0) files.push_back(textFile(std::move(table_), FileKind::Tasks, head));
    }

private:
    struct Point {
        TextLane lane;
        std::int64_t time = 0;
        std::int64_t end = 0;
    };

    struct Described {
        std::string_view name;
        std::string_view core;
        std::string cells;
        std::array<std::string, kRatios.size()> counters;
    };

    std::string_view textOf(const DatabaseRow& row, int column) const {
        return row.has(column) ? stringOf(strings_, row[column]) : "";
    }

    std::string processOf(std::string_view name, std::int64_t device) {
        devices_.insert(device);
        return fmt::format("{} {}", name, device);
    }

    static TextLane threadOf(std::string_view process, std::int64_t thread) {
        return {std::string(process), std::to_string(thread & kNoNumber)};
    }

    void addArrow(std::string_view category, const Point& from, const Point& to) {
        writer_.add(from.lane, {.category = category, .start = from.time, .phase = 's', .id = ++arrows_});
        writer_.add(to.lane, {.category = category, .start = to.time, .phase = 'f', .id = arrows_});
    }

    void addLaunch(std::int64_t connection, const Point& work) {
        if (runtime_.contains(connection)) addArrow("HostToDevice", runtime_[connection], work);
        if (framework_.contains(connection)) {
            addArrow("async_npu", framework_[connection], work);
        } else if (const std::optional<Point> caller = callerOf(connection)) {
            addArrow("async_npu", *caller, work);
        }
    }

    /// A copy has no connection to PyTorch. Its call was made by an operator, or by the queue's thread for
    /// one.
    std::optional<Point> callerOf(std::int64_t connection) const {
        const auto call = runtime_.find(connection);
        if (call == runtime_.end()) return std::nullopt;
        Point own{{"Python", call->second.lane.thread}, call->second.time};
        const auto after = dequeued_.upper_bound({own.lane.thread, own.time});
        if (after == dequeued_.begin()) return own;
        const auto around = std::prev(after);
        const bool isQueued = around->first.first == own.lane.thread && own.time <= around->second.first;
        return isQueued ? around->second.second : own;
    }

    void addRuntimeCalls() {
        const Database::Strings levels = database_.strings("ENUM_API_TYPE", "id name");
        writer_.nameProcess("CANN", "CANN");
        database_.forEachRow(
            "CANN_API", "startNs endNs globalTid name type connectionId", [&](const DatabaseRow& row) {
                const std::string_view level = stringOf(levels, row[4]);
                const char* prefix =
                    level == "acl" ? "AscendCL@"
                                   : (level == "node" ? "Node@" : (level == "runtime" ? "Runtime@" : ""));
                const TextLane lane = threadOf("CANN", row[2]);
                writer_.add(lane, {fmt::format("{}{}", prefix, textOf(row, 3)),
                                   {},
                                   row[0],
                                   row[1],
                                   {{"connection_id", std::to_string(row[5])}}});
                if (row[5] != kNoNumber) runtime_[row[5]] = {lane, row[0]};
            });
    }

    /// The first versions have these two in each other's columns.
    static TextArgs inputsOf(std::string_view types, std::string_view shapes) {
        if (std::ranges::any_of(shapes, [](unsigned char letter) { return std::isalpha(letter) != 0; }))
            std::swap(types, shapes);
        if (shapes.empty()) return {};
        return {{"Input Dims", std::string(shapes)}, {"Input type", std::string(types)}};
    }

    void addFrameworkCalls() {
        const Database::Strings levels = database_.strings("ENUM_API_TYPE", "id name");
        std::multimap<std::int64_t, std::int64_t> connections;
        database_.forEachRow("CONNECTION_IDS", "id connectionId",
                             [&](const DatabaseRow& row) { connections.emplace(row[0], row[1]); });
        Database::Strings stacks;
        database_.forEachRow("PYTORCH_CALLCHAINS", "id stack", [&](const DatabaseRow& row) {
            stacks[row[0]].append(textOf(row, 1)).append(";");
        });
        std::map<std::int64_t, Point> queued;
        bool hasSteps = false;
        writer_.nameProcess("Python", "Python");
        database_.forEachRow(
            "PYTORCH_API",
            "startNs endNs globalTid name type connectionId sequenceNumber inputDtypes inputShapes "
            "callchainId",
            [&](const DatabaseRow& row) {
                const std::string_view level = stringOf(levels, row[4]);
                const std::string_view name = textOf(row, 3);
                const Point point{threadOf("Python", row[2]), row[0], row[1]};
                TextArgs args = inputsOf(textOf(row, 7), textOf(row, 8));
                if (row.has(6) && row[6] >= 0) args.emplace_back("Sequence number", std::to_string(row[6]));
                if (row.has(9)) args.emplace_back("Call stack", stringOf(stacks, row[9]));
                const char* category =
                    level == "trace" ? "python_function"
                                     : (level == "queue" ? "queue" : (level == "mstx" ? "range" : "cpu_op"));
                writer_.add(point.lane, {name, category, row[0], row[1], std::move(args)});
                hasSteps |= name.starts_with("ProfilerStep#");
                for (auto [each, end] = connections.equal_range(row[5]); row.has(5) && each != end; ++each) {
                    if (level != "queue") {
                        framework_[each->second] = point;
                    } else if (const auto [other, isFirst] = queued.try_emplace(each->second, point);
                               !isFirst) {
                        const auto [put, taken] =
                            std::minmax(other->second, point,
                                        [](const Point& a, const Point& b) { return a.time < b.time; });
                        addArrow("async_task_queue", put, taken);
                        dequeued_[{taken.lane.thread, taken.time}] = {taken.end, put};
                    }
                }
            });
        database_.forEachRow("MSTX_EVENTS", "startNs endNs globalTid message", [&](const DatabaseRow& row) {
            writer_.add(threadOf("Python", row[2]),
                        {textOf(row, 3), "mstx", row[0], std::max(row[0], row[1])});
        });
        database_.forEachRow(hasSteps ? "" : "STEP_TIME", "startNs endNs id", [&](const DatabaseRow& row) {
            writer_.add({"Python", "Steps"},
                        {fmt::format("ProfilerStep#{}", row[2]), "cpu_op", row[0], row[1]});
        });
    }

    absl::flat_hash_map<std::int64_t, Described> describedTasks() {
        absl::flat_hash_map<std::int64_t, Described> tasks;
        database_.forEachRow(
            "COMPUTE_TASK_INFO",
            "globalTaskId blockDim|blockNum name opType taskType inputShapes inputDataTypes inputFormats "
            "outputShapes outputDataTypes outputFormats hf32Eligible",
            [&](const DatabaseRow& row) {
                Described& task = tasks[row[0]] = {textOf(row, 2), textOf(row, 4), std::to_string(row[1])};
                for (int column = 2; column <= 11; ++column) task.cells += ',' + csvCell(textOf(row, column));
            });
        database_.forEachRow("TASK_PMU_INFO", "globalTaskId name value", [&](const DatabaseRow& row) {
            const auto* ratio = std::ranges::find(kRatios, textOf(row, 1));
            if (const auto task = tasks.find(row[0]); task != tasks.end() && ratio != kRatios.end())
                task->second.counters.at(ratio - kRatios.begin()) = row.text(2);
        });
        return tasks;
    }

    // A task that no table describes only controls others, or wraps them.
    void addTasks() {
        const absl::flat_hash_map<std::int64_t, Described> computing = describedTasks();
        absl::flat_hash_map<std::int64_t, std::pair<std::int64_t, TextArgs>> transfers;
        database_.forEachRow("COMMUNICATION_TASK_INFO", "globalTaskId planeId size srcRank dstRank opId",
                             [&](const DatabaseRow& row) {
                                 transfers[row[0]] = {
                                     row[1],
                                     {{"size(Byte)", std::to_string(row[2])},
                                      {"src rank", std::to_string(row[3])},
                                      {"dst rank", row[4] == kNoNumber ? "" : std::to_string(row[4])}}};
                             });
        const Database::Strings sizes = database_.strings("MEMCPY_INFO", "globalTaskId size");
        std::string rows;
        database_.forEachRow(
            "TASK", "startNs endNs deviceId streamId globalTaskId taskType connectionId",
            [&](const DatabaseRow& row) {
                const std::string_view type = textOf(row, 5);
                deviceOfConnection_[row[6]] = row[2];
                if (const auto transfer = transfers.find(row[4]); transfer != transfers.end()) {
                    const TextLane plane{processOf("HCCL", row[2]),
                                         fmt::format("Plane {}", transfer->second.first)};
                    nameLane(plane, plane.thread);
                    return writer_.add(plane, {type, {}, row[0], row[1], transfer->second.second});
                }
                const TextLane lane{processOf("Ascend Hardware", row[2]), std::to_string(row[3])};
                nameLane(lane, "Stream " + lane.thread);
                const auto task = computing.find(row[4]);
                const bool computes = task != computing.end();
                TextArgs args{{"Task Type", std::string(computes ? task->second.core : "control")},
                              {"connection_id", std::to_string(row[6])}};
                if (sizes.contains(row[4])) args.emplace_back("bytes", stringOf(sizes, row[4]));
                writer_.add(lane, {computes ? task->second.name : type, {}, row[0], row[1], std::move(args)});
                if (computes || type == "MEMCPY_ASYNC") addLaunch(row[6], {lane, row[0]});
                if (!computes || row[0] < 0 || row[1] < row[0]) return;
                if (table_.size() == 0)
                    table_.append(
                        fmt::format("Device_id,Stream ID,Task Start Time(us),Task Duration(us),Block Dim,Op "
                                    "Name,OP Type,Task Type,Input Shapes,"
                                    "Input Data Types,Input Formats,Output Shapes,Output Data Types,Output "
                                    "Formats,HF32 Eligible,{}\n",
                                    fmt::join(kRatios, ",")));
                rows += fmt::format("{},{},{},{},{},{}\n", row[2], row[3], json::microsText(row[0]),
                                    json::microsText(row[1] - row[0]), task->second.cells,
                                    fmt::join(task->second.counters, ","));
                if (rows.size() < 1 << 20) return;
                table_.limitUnpacking(table_.size(), 1);
                table_.append(std::exchange(rows, {}));
            });
        table_.append(rows);
    }

    void addCollectives() {
        const Database::Strings types = database_.strings("ENUM_HCCL_DATA_TYPE", "id name");
        database_.forEachRow(
            "COMMUNICATION_OP",
            "startNs endNs opName groupName count dataType connectionId deviceId rankSize",
            [&](const DatabaseRow& row) {
                const std::int64_t device =
                    row.has(7) ? row[7] : deviceOfConnection_.try_emplace(row[6], onlyDevice_).first->second;
                const TextLane lane{processOf("HCCL", device), std::string(textOf(row, 3))};
                nameLane(lane, fmt::format("Group {} Communication", lane.thread));
                TextArgs args{{"count", std::to_string(row[4])},
                              {"data_type", std::string(stringOf(types, row[5]))},
                              {"connection_id", std::to_string(row[6])}};
                if (row[8] > 0) args.emplace_back("rank_size", std::to_string(row[8]));
                writer_.add(lane, {textOf(row, 2), {}, row[0], row[1], std::move(args)});
                addLaunch(row[6], {lane, row[0]});
            });
    }

    void addCounters() {
        database_.forEachRow("AICORE_FREQ", "timestampNs deviceId freq", [this](const DatabaseRow& row) {
            writer_.addSample(processOf("Counters", row[1]), "AI Core Freq: MHz", row[0], row.real(2));
        });
        database_.forEachRow("HBM", "timestampNs deviceId bandwidth hbmId type",
                             [this](const DatabaseRow& row) {
                                 writer_.addSample(processOf("Counters", row[1]),
                                                   fmt::format("HBM {} {}: MB/s", row[3], textOf(row, 4)),
                                                   row[0], row.real(2) / 1e6);
                             });
        database_.forEachRow("NPU_MEM", "timestampNs deviceId hbm type", [this](const DatabaseRow& row) {
            writer_.addSample(processOf("Counters", row[1]),
                              fmt::format("Memory of the {}: MiB", textOf(row, 3)), row[0],
                              row.real(2) / (1 << 20));
        });
    }

    void nameLane(const TextLane& lane, std::string_view name) {
        if (named_.emplace(lane.process, lane.thread).second) writer_.nameThread(lane, name);
    }

    Database database_;
    json::TraceWriter writer_;
    File table_;
    Database::Strings strings_;
    absl::flat_hash_map<std::int64_t, Point> runtime_;  ///< by connection, as are the next two
    absl::flat_hash_map<std::int64_t, Point> framework_;
    absl::flat_hash_map<std::int64_t, std::int64_t> deviceOfConnection_;
    /// By the thread and time at which a call left the queue: when it ended, and where it was put in.
    std::map<std::pair<std::string, std::int64_t>, std::pair<std::int64_t, Point>> dequeued_;
    std::set<std::int64_t> devices_;
    std::set<std::pair<std::string, std::string>> named_;
    std::int64_t onlyDevice_ = 0;
    std::uint64_t arrows_ = 0;
};

/// The vendor's times of each collective. Its totals by step count only where there is nothing else.
void exportAnalysis(const File& file, const Head& head, bool isAlone, const Task& task,
                    std::vector<std::pair<File, Head>>& files, std::vector<Note>& notes) {
    Database database(file, task);
    File text = file.unpacked(file.path());
    if (isAlone) {
        text.append("Step,Computing,Communication(Not Overlapped),Overlapped,Free\n");
        database.forEachRow("StepTraceTime", "step computing communication_not_overlapped overlapped free",
                            [&](const DatabaseRow& row) {
                                text.append(fmt::format("{},{},{},{},{}\n", csvCell(row.text(0)), row.real(1),
                                                        row.real(2), row.real(3), row.real(4)));
                            });
    } else {
        nlohmann::json all = nlohmann::json::object();
        database.forEachRow(
            "CommAnalyzerTime",
            "hccl_op_name start_timestamp elapse_time transit_time wait_time synchronization_time idle_time",
            [&](const DatabaseRow& row) {
                all[toValidUtf8(row.text(0))]["Communication Time Info"] = {
                    {"Start Timestamp(us)", row.real(1)},      {"Elapse Time(ms)", row.real(2)},
                    {"Transit Time(ms)", row.real(3)},         {"Wait Time(ms)", row.real(4)},
                    {"Synchronization Time(ms)", row.real(5)}, {"Idle Time(ms)", row.real(6)}};
            });
        database.forEachRow("CommAnalyzerBandwidth",
                            "hccl_op_name transport_type transit_size transit_time bandwidth",
                            [&](const DatabaseRow& row) {
                                if (const auto op = all.find(toValidUtf8(row.text(0))); op != all.end())
                                    (*op)["Communication Bandwidth Info"][toValidUtf8(row.text(1))] = {
                                        {"Transit Size(MB)", row.real(2)},
                                        {"Transit Time(ms)", row.real(3)},
                                        {"Bandwidth(GB/s)", row.real(4)}};
                            });
        if (!all.empty()) text.append(all.dump());
    }
    database.noteDamage(notes);
    if (text.size() > 0)
        files.push_back(textFile(std::move(text), isAlone ? FileKind::Steps : FileKind::Communication, head));
}

}  // namespace

void exportDatabases(HostFiles& host, const Task& task) {
    const auto holdsTimeline = [](const auto& file) {
        return static_cast<FileKind>(file.second.variant) == FileKind::Timeline;
    };
    const bool hasTimeline = std::ranges::any_of(host.files, holdsTimeline);
    for (auto& each : std::exchange(host.files, {})) {
        const auto& [file, head] = each;
        if (head.content != Content::Database) {
            host.files.push_back(std::move(each));
            continue;
        }
        noteUnfinishedDatabase(file, host.notes);
        try {
            if (holdsTimeline(each)) {
                DatabaseExport(file, task).run(head, host.files, host.notes);
            } else {
                exportAnalysis(file, head, !hasTimeline, task, host.files, host.notes);
            }
        } catch (const FileError& error) {
            if (holdsTimeline(each) || !hasTimeline) throw;
            host.notes.push_back(unreadableFileNote(error.message));
        }
    }
}

}  // namespace ridgeline::ascend
