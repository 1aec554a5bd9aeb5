#include "model/metrics/Collectives.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Stragglers.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<Column> collectiveColumns(const Trace& trace) {
    using enum Column::Shown;
    return {
        {"name", lit("Name"), Unit::Text},
        {"exposed_ps", lit("Exposed"), Unit::Time, lit("Its time with no compute beside it")},
        {"hidden_ps", lit("Hidden"), Unit::Time, lit("Its time in flight during which the cores worked")},
        {"count", lit("Runs"), Unit::Count},
        {"collective", lit("Collective"), Unit::Text},
        {"payload_bytes", lit("Payload"), Unit::Bytes,
         lit("Of one run: an all-gather's output, or else the input")},
        {"group_size", lit("Group"), Unit::Count, lit("How many devices take part")},
        {"axis", lit("Axis"), Unit::Text,
         lit("The mesh axis by name, or else the distance between the members' places in the mesh")},
        {"link", lit("Link"), Unit::Text, lit("ICI within a TPU slice, DCN between slices")},
        {"bus_bytes_per_s", lit("Bus rate"), Unit::BytesPerSecond,
         lit("Over its time in flight, or on its SparseCore. That includes waiting for other devices")},
        {"link_pct", lit("Of links"), Unit::Percent,
         lit("The bus rate over what all of a device's links carry one way. One axis of a torus has a half "
             "or a third of them")},
        {"link_peak_bytes_per_s", lit("Link peak"), Unit::BytesPerSecond, {}, Never},
        {"lower_bound", lit("At least"), Unit::Text,
         lit("It ran asynchronously and may have finished well before its done, so the rates are lower "
             "bounds")},
        {"waiting_ps", lit("Waiting"), Unit::Time,
         lit("Blocked before the last device of the group had begun")},
        {"transfer_ps", lit("Transfer"), Unit::Time, lit("From when the last device began to its end"),
         InWindow},
        {"transfer_bytes_per_s", lit("Transfer rate"), Unit::BytesPerSecond,
         lit("The bus rate without the waiting"), InWindow},
        {"late_device", lit("Late"), Unit::Text,
         lit("The device that was waited for longest, if waiting is over 1% of the time in flight")},
        {"scope", lit("Scope"), Unit::Text},
        {"source", lit("Source"), Unit::Text},
        {"module", lit("Module"), Unit::Text, {}, InWindow},
        programColumn(trace),
        {"kind", lit("Kind"), Unit::Text, {}, Never},
    };
}

}  // namespace

Table collectivesTable(const Query& query) {
    const Collectives all = collectivesIn(query, query.windows());
    Table table{.columns = collectiveColumns(query.trace), .notes = all.notes, .rankedBy = "exposed_ps"};
    table.rows = rowsFor(query, all.rows, [&](const CollectiveRow& row) -> Row {
        const Op& op = query.trace.ops[row.op];
        return {cellsOf(textCell(op.name), row.exposed, row.hidden, row.count, textCell(row.collective),
                        numberCell(row.payloadBytes), row.groups ? Cell(row.groups->size) : Cell(),
                        row.groups ? textCell(row.groups->axis) : Cell(), textCell(row.link),
                        numberCell(row.busRate),
                        row.busRate && row.linkPeak ? percentCell(*row.busRate, *row.linkPeak) : Cell(),
                        numberCell(row.linkPeak), row.isLowerBound, numberCell(row.waiting),
                        numberCell(row.transfer), numberCell(row.transferRate),
                        row.lateDevice ? textCell(query.trace.deviceLabel(*row.lateDevice)) : Cell(),
                        textCell(op.scope), textCell(op.source), textCell(op.module),
                        programCell(query.trace, op.program), textCell(kindName(op.kind))),
                subjectOf(row.op)};
    });
    table.figures = {
        {"exposed_ps", lit("Exposed"), Unit::Time, all.exposed, lit("The budget's communication")},
        {"exposed_dcn_ps", lit("Of that between slices"), Unit::Time, numberCell(all.exposedBetweenSlices)},
        {"hidden_ps", lit("Hidden"), Unit::Time, numberCell(all.hidden),
         lit("When the cores worked with any transfer in flight. Transfers that overlap count once here")},
        {"overlap_pct", lit("Overlap"), Unit::Percent,
         all.hidden ? percentCell(*all.hidden, *all.hidden + all.exposed) : Cell(),
         lit("Hidden over hidden and exposed")},
    };
    return table;
}

Table stragglersTable(const Query& query) {
    const Trace& trace = query.trace;
    const Stragglers late = stragglersIn(query, query.windows());
    const Lateness& all = late.all;
    Table table{.notes = late.notes, .rankedBy = "late_ps"};
    table.columns = {
        hostColumn(trace),
        {"device", lit("Device"), Unit::Text},
        {"late_ps", lit("Others waited, summed"), Unit::Time,
         lit("In collectives that it began last, summed over the devices that waited")},
        {"late_pct", lit("Share"), Unit::Percent, lit("Of the waiting that the listed devices caused")},
        {"last_count", lit("Began last"), Unit::Count, lit("Devices that begin last together each count")},
        {"count", lit("Collectives"), Unit::Count,
         lit("Its runs of collectives that were matched with other devices'")},
        {"waiting_ps", lit("Waiting"), Unit::Time,
         lit("Blocked in a collective before the last device had begun")},
        {"transfer_ps", lit("Transfer"), Unit::Time, lit("Blocked in a collective after that")},
        {"pipeline_stage", lit("Pipeline stage"), Unit::Text,
         lit("Its stages of the pipeline, where the schedule's annotations tell")},
        {"bubble_ps", lit("Bubble"), Unit::Time,
         lit("Waiting in sends and receives for another stage of a pipeline, with no compute beside it")},
        {"bubble_pct", lit("Of its time"), Unit::Percent, lit("The bubble's share of the device's window")},
        {"compute_ps", lit("Compute"), Unit::Time,
         lit("A late device with more of it has more work or is slower")},
        {"idle_ps", lit("Idle"), Unit::Time, lit("A late device with more of it is held up by its host")},
        {"clock_offset_ps", lit("Clock offset"), Unit::Time,
         lit("Added to its host's times, so that collectives end together")}};
    for (const DeviceLateness& own : late.devices) {
        const Device& device = trace.devices[own.device];
        table.rows.push_back(
            {{textCell(trace.hosts[device.host].name), textCell(device.name), own.othersWaited,
              percentCell(own.othersWaited, all.othersWaited), own.lastCount, own.executions, own.waiting,
              own.transfer, textCell(device.pipelineStages), numberCell(own.bubble),
              own.bubble ? percentCell(*own.bubble, own.budget.total()) : Cell(), own.budget[Part::Compute],
              own.budget[Part::Idle], numberCell(trace.hosts[device.host].clockOffset)},
             subjectOf(trace, own)});
    }
    const auto ifMatched = [&](Picoseconds time) { return all.executions > 0 ? Cell(time) : Cell(); };
    table.figures = {
        {"straggler", lit("Straggler"), Unit::Text, textCell(late.straggler),
         lit("Among those listed, the device or host that causes twice an even share of the waiting, or "
             "three quarters, if that is over 0.5% of the window"),
         late.straggler.empty() || late.devices.empty() ? Subject() : table.rows.front().subject},
        {"waiting_ps", lit("Waiting"), Unit::Time, ifMatched(all.waiting)},
        {"transfer_ps", lit("Transfer"), Unit::Time, ifMatched(all.transfer)},
        {"bubble_ps", lit("Pipeline bubble"), Unit::Time, numberCell(all.bubble)}};
    if (query.basis)
        table.figures.push_back(verdictFigure(verdictOn(query, late), table.subjectOfFigure("straggler")));
    return table;
}

}  // namespace ridgeline
