#include <nlohmann/json.hpp>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/rocprof/Recording.h"
#include "model/ingest/Database.h"

namespace ridgeline::rocprof {
namespace {

using Row = Database::Row;

/// Each process's tables end in its UUID.
std::string suffixOfTables(const Database& database, const File& file) {
    constexpr std::string_view kFirst = "rocpd_info_process";
    std::vector<std::string> suffixes;
    for (const std::string& table : database.tables()) {
        if (table.starts_with(kFirst)) suffixes.push_back(table.substr(kFirst.size()));
    }
    if (suffixes.empty())
        throw FileError(file.path(), lit("this database is not laid out as rocprofv3 writes it"));
    if (suffixes.size() > 1)
        throw FileError(file.path(), lit("it holds several processes. Open the profiler's file for each"));
    return suffixes.front();
}

nlohmann::json memberIn(std::string_view text, const char* key) {
    nlohmann::json members = nlohmann::json::parse(text, nullptr, false);
    return members.contains(key) && members[key].is_primitive() ? members[key] : nlohmann::json();
}

std::int64_t integerIn(std::string_view text, const char* key) {
    const nlohmann::json value = memberIn(text, key);
    return value.is_number_integer() ? value.get<std::int64_t>() : 0;
}

}  // namespace

void readRocpd(const File& file, Recording& recording, const Task& task) {
    Database database(file, task);
    noteUnfinishedDatabase(file, recording.notes);
    const std::string suffix = suffixOfTables(database, file);
    const auto forEach = [&](const char* table, std::string_view columns,
                             const std::function<void(const Row&)>& visit) {
        database.forEachRow(fmt::format("rocpd_{}{}", table, suffix), columns, visit);
    };
    const Database::Strings strings = database.strings("rocpd_string" + suffix, "id string");
    forEach("info_process", "pid", [&](const Row& row) { recording.process = row[0]; });
    forEach("info_agent", "id type type_index product_name extdata", [&](const Row& row) {
        recording.addAgent(
            row[0], {row.text(1) == "GPU", row[2], std::string(row.text(3)),
                     integerIn(row.text(4), "cu_count"), integerIn(row.text(4), "gfx_target_version")});
    });
    std::map<std::int64_t, std::int64_t> threads;
    forEach("info_thread", "id tid", [&](const Row& row) { threads[row[0]] = row[1]; });
    std::map<std::int64_t, std::pair<std::string, std::int64_t>> kernels;
    forEach("info_kernel_symbol", "id display_name arch_vgpr_count",
            [&](const Row& row) { kernels[row[0]] = {std::string(row.text(1)), row[2]}; });

    // An event's correlation_id is the user's own; the profiler's is its stack_id.
    absl::flat_hash_map<std::int64_t, std::pair<std::int64_t, std::string_view>> events;
    Database::Strings ranges;
    forEach("event", "id stack_id category_id extdata", [&](const Row& row) {
        events[row[0]] = {row[1], stringOf(strings, row[2])};
        if (!events[row[0]].second.starts_with("MARKER")) return;
        if (const nlohmann::json text = memberIn(row.text(3), "message"); text.is_string())
            ranges[row[0]] = text;
    });
    const auto recordOf = [&](const Row& row) { return Record{row[0], row[1], events[row[2]].first}; };

    const Database::Strings counters = database.strings("rocpd_info_pmc" + suffix, "id name");
    forEach("pmc_event", "event_id pmc_id value",
            [&](const Row& row) { recording.addCounter(row[0], stringOf(counters, row[1]), row.real(2)); });
    forEach("kernel_dispatch",
            "start end event_id kernel_id agent_id queue_id stream_id grid_size_x grid_size_y grid_size_z "
            "workgroup_size_x workgroup_size_y workgroup_size_z group_segment_size",
            [&](const Row& row) {
                const auto& [name, registers] = kernels[row[3]];
                recording.add(Dispatch{recordOf(row),
                                       name,
                                       row[2],
                                       row[4],
                                       row[5],
                                       row[6],
                                       {row[7], row[8], row[9]},
                                       {row[10], row[11], row[12]},
                                       row[13],
                                       registers});
            });
    forEach("memory_copy", "start end event_id src_agent_id dst_agent_id stream_id size name_id",
            [&](const Row& row) {
                recording.add(Copy{recordOf(row), row[3], row[4], row[5], row[6], stringOf(strings, row[7])});
            });
    forEach("region", "start end event_id name_id tid", [&](const Row& row) {
        const Record record = recordOf(row);
        recording.add(Call{record, events[row[2]].second,
                           ranges.contains(row[2]) ? stringOf(ranges, row[2]) : stringOf(strings, row[3]),
                           threads[row[4]]});
    });
    if (database.noteDamage(recording.notes)) recording.markLost();
}

Span spanOfRocpd(const File& file) {
    Database database(file);
    Span span;
    database.forEachRow("rocpd_info_process" + suffixOfTables(database, file), "start end",
                        [&](const Row& row) { span = {row.real(0) / 1e9, row.real(1) / 1e9}; });
    return span;
}

}  // namespace ridgeline::rocprof
