#include "model/views/CoreInspection.h"

#include "model/metrics/EventList.h"
#include "model/store/Barriers.h"
#include "model/store/OpSweep.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

using Section = Inspection::Section;

std::string meanText(const Query& query, const Cell& time) {
    return formatQuantity(query.mean(numberIn(time).value_or(0)), Unit::Time);
}

/// The known cells of the first row that `isWanted`, under their columns' titles.
Section cellsAsSection(const Query& query, Message title, const Table& table, std::string_view keys,
                       const std::function<bool(const Row&)>& isWanted) {
    Section section{std::move(title)};
    const auto row = std::ranges::find_if(table.rows, isWanted);
    for (std::size_t index = 0; row != table.rows.end() && index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        const Cell& cell = row->cells[index];
        const bool isSum = column.unit == Unit::Time && column.key != "max_latency_ps";
        if (isKnown(cell) && isWordIn(column.key, keys))
            section.properties.push_back(
                {Message::term(column.title), isSum ? meanText(query, cell) : formatCell(cell, column.unit)});
    }
    return section;
}

Section regionsSection(const Query& query, OpId id) {
    constexpr std::size_t kListed = 12;
    const Table table = regionsTable(query);
    Section section{.title = lit("Regions"), .listsNames = true};
    for (std::size_t row = 0; row < table.rows.size() && section.properties.size() < kListed; ++row) {
        if (textIn(table.cell(row, "module")) != query.trace.ops[id].module) continue;
        section.properties.push_back({std::string(textIn(table.cell(row, "region"))),
                                      fmt::format("{} ({})", meanText(query, table.cell(row, "total_ps")),
                                                  formatCell(table.cell(row, "share_pct"), Unit::Percent)),
                                      table.rows[row].subject});
    }
    return section;
}

Picoseconds timeOnSyncFlags(const Query& query, OpId id) {
    Picoseconds time = 0;
    for (const DeviceWindow& window : query.windows()) {
        const Coverage& waits = query.derived<Barriers>().devices[window.device].onSyncFlag;
        for (const TimeRange range : waits.spans().empty() ? std::span<const TimeRange>() : window.ranges) {
            sweepOps(query.trace, query.trace.devices[window.device], range, query.task,
                     [&](TimeRange event, OpId op) {
                         if (op == id) time += waits.within(range.intersection(event));
                     });
        }
    }
    return time;
}

}  // namespace

void addCoreSections(const Query& query, OpId id, std::vector<Section>& sections) {
    const Trace& trace = query.trace;
    const Op& op = trace.ops[id];
    if (trace.summaries ||
        std::ranges::none_of(trace.devices, [](const Device& device) { return device.is(DeviceKind::Tpu); }))
        return;
    Query own = query;
    own.selection.ops.name = op.name;
    own.options = {.perOp = true};
    sections.push_back(regionsSection(own, id));
    sections.push_back(cellsAsSection(query, lit("Use of the units"), countersTable(own),
                                      "flops_utilisation_pct matrix_unit_pct vector_unit_pct scalar_unit_pct "
                                      "eup_pct xlu_pct load_pct store_pct origin",
                                      [id](const Row& row) { return row.subject == subjectOf(id); }));
    if (const Picoseconds time = timeOnSyncFlags(query, id); time > 0)
        sections.push_back({lit("Within the op"), {{lit("On sync flags"), meanText(query, time)}}});
    if (!op.rendezvous.empty())
        sections.push_back(cellsAsSection(query, lit("Between slices"), transfersTable(query.unfiltered()),
                                          "name collective stall_ps slack_ps network_bytes "
                                          "required_bytes_per_s max_latency_ps slowest_peer slowest_device",
                                          [&](const Row& row) {
                                              const Op& lead = trace.ops[static_cast<OpId>(row.subject.id)];
                                              return lead.rendezvous == op.rendezvous &&
                                                     lead.module == op.module;
                                          }));
    const OpId offloaded = op.offloaded.value_or(id);
    sections.push_back(cellsAsSection(query, lit("On the SparseCores"), sparseCoreTable(query.unfiltered()),
                                      "name self_ps wait_ps", [&](const Row& row) {
                                          const std::optional<EventRef> longest = eventOf(row.subject);
                                          return longest && trace.typeOf(*longest).op == offloaded;
                                      }));
}

}  // namespace ridgeline
