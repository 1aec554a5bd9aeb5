#include "model/metrics/Collectives.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/SliceTransfers.h"
#include "model/metrics/Stragglers.h"
#include "model/ml/ScopePath.h"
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

void listAxes(const Query& query, const Collectives& all, Table& table) {
    table.columns.resize(4);
    table.columns.front().title = lit("Axis");
    table.addColumns({{"share_pct", lit("Share"), Unit::Percent, lit("Of the exposed time")},
                      {"ops", lit("Ops"), Unit::Count}});
    table.rows.clear();
    const std::vector<AxisRow> axes = axesOf(query, query.windows(), all);
    for (const AxisRow& axis : axes)
        table.rows.push_back(
            {cellsOf(axis.axis.empty() ? textCell(kUnattributed) : Cell(axis.axis), axis.exposed, axis.hidden,
                     axis.count, percentCell(axis.exposed, all.exposed), axis.ops)});
    if (std::ranges::none_of(axes, &AxisRow::isNamed) && query.assumptions.mesh.empty() &&
        std::ranges::any_of(all.rows, [](const CollectiveRow& row) { return !row.axis.empty(); }))
        table.addNote(
            "no_mesh",
            msg("The capture does not name the mesh's axes. Give the mesh, such as data=2,model=4."));
}

}  // namespace

Table collectivesTable(const Query& query) {
    const Collectives all = collectivesIn(query, query.windows());
    Table table{.columns = collectiveColumns(query.trace), .notes = all.notes, .rankedBy = "exposed_ps"};
    table.rows = rowsFor(query, all.rows, [&](const CollectiveRow& row) -> Row {
        const Op& op = query.trace.ops[row.op];
        return {cellsOf(textCell(op.name), row.exposed, row.hidden, row.count, textCell(row.collective),
                        numberCell(row.payloadBytes), row.groups ? Cell(row.groups->size) : Cell(),
                        textCell(row.axis), textCell(row.link), numberCell(row.busRate),
                        row.busRate && row.linkPeak ? percentCell(*row.busRate, *row.linkPeak) : Cell(),
                        numberCell(row.linkPeak), row.isLowerBound, numberCell(row.waiting),
                        numberCell(row.transfer), numberCell(row.transferRate),
                        row.lateDevice ? textCell(query.trace.deviceLabel(*row.lateDevice)) : Cell(),
                        textCell(op.scope), textCell(op.source), textCell(op.module),
                        programCell(query.trace, op.program), textCell(kindName(op.kind))),
                subjectOf(row.op)};
    });
    if (query.options.groupBy == Grouping::Axis) listAxes(query, all, table);
    table.figures = {
        {"exposed_ps", lit("Exposed"), Unit::Time, all.exposed, lit("The budget's communication")},
        {"exposed_dcn_ps", lit("Of that between slices"), Unit::Time, numberCell(all.exposedBetweenSlices)},
        {"hidden_ps", lit("Hidden"), Unit::Time, numberCell(all.hidden),
         lit("When the cores worked with any transfer in flight. Transfers that overlap count once here")},
        {"overlap_pct", lit("Overlap"), Unit::Percent,
         all.hidden ? percentCell(*all.hidden, *all.hidden + all.exposed) : Cell(),
         lit("Hidden over hidden and exposed")},
    };
    if (const Message axes = costliestAxis(query, all); !axes.empty())
        table.figures.push_back(verdictFigure(axes));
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
         lit("In collectives and barriers that it came to last, summed over the devices that waited")},
        {"late_pct", lit("Share"), Unit::Percent, lit("Of the waiting that the listed devices caused")},
        {"last_count", lit("Began last"), Unit::Count, lit("Devices that begin last together each count")},
        {"count", lit("Collectives"), Unit::Count,
         lit("Its runs of collectives and barriers that were matched with other devices'")},
        {"waiting_ps", lit("Waiting"), Unit::Time,
         lit("Blocked in a collective or barrier before the last device had come")},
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
         lit("Added to its host's times, so that collectives end together")},
        {"barrier_ps", lit("At barriers"), Unit::Time,
         lit("The part of its waiting that is at barriers between TPU cores")}};
    for (const DeviceLateness& own : late.devices) {
        const Device& device = trace.devices[own.device];
        table.rows.push_back(
            {{textCell(trace.hosts[device.host].name), textCell(device.name), own.othersWaited,
              percentCell(own.othersWaited, all.othersWaited), own.lastCount, own.executions, own.waiting,
              own.transfer, textCell(device.pipelineStages), numberCell(own.bubble),
              own.bubble ? percentCell(*own.bubble, own.budget.total()) : Cell(), own.budget[Part::Compute],
              own.budget[Part::Idle], numberCell(trace.hosts[device.host].clockOffset),
              all.barriers > 0 ? Cell(own.atBarriers) : Cell()},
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
        {"bubble_ps", lit("Pipeline bubble"), Unit::Time, numberCell(all.bubble)},
        {"barrier_ps", lit("At barriers"), Unit::Time, all.barriers > 0 ? Cell(all.atBarriers) : Cell()}};
    if (query.basis)
        table.figures.push_back(verdictFigure(verdictOn(query, late), table.subjectOfFigure("straggler")));
    return table;
}

Table transfersTable(const Query& query) {
    const Trace& trace = query.trace;
    Table table{.rankedBy = "stall_ps"};
    table.columns = {
        {"name", lit("Rendezvous"), Unit::Text},
        {"collective", lit("Collective"), Unit::Text},
        {"stall_ps", lit("Stall"), Unit::Time, lit("The core's time in its send, its recv and their dones")},
        {"slack_ps", lit("Slack"), Unit::Time,
         lit("The other work from its send to its recv-done, which can hide it")},
        {"observed_ps", lit("Observed"), Unit::Time,
         lit("From the start of its send to the end of its recv-done")},
        {"count", lit("Runs"), Unit::Count},
        {"network_bytes", lit("Network bytes"), Unit::Bytes, lit("That a device sends in one run")},
        {"required_bytes_per_s", lit("Rate that hides it"), Unit::BytesPerSecond,
         lit("For each device: its network bytes over its mean slack")},
        {"received_bytes", lit("Received"), Unit::Bytes, lit("From other devices, as the hosts recorded it")},
        {"max_latency_ps", lit("Slowest message"), Unit::Time,
         lit("Its time on the network, and any difference between the two hosts' clocks")},
        {"slowest_peer", lit("Its sender"), Unit::Exact,
         lit("By Megascale's id: its slice times 100000, plus its place in the slice")},
        {"slowest_device", lit("Sender's device"), Unit::Text},
        {"group_size", lit("Slices"), Unit::Count, {}, Column::Shown::InWindow},
        {"scope", lit("Scope"), Unit::Text},
        {"module", lit("Module"), Unit::Text, {}, Column::Shown::InWindow}};
    Picoseconds stall = 0;
    const std::vector<SliceTransfer> all = sliceTransfersIn(query, query.windows());
    for (const SliceTransfer& each : all) {
        const Op& op = trace.ops[each.op];
        const auto sender = each.slowest
                                ? std::ranges::find(trace.devices, each.slowest->sender, &Device::megascaleId)
                                : trace.devices.end();
        table.rows.push_back(
            {cellsOf(textCell(op.rendezvous), textCell(op.interSlice), each.stall, each.slack, each.observed,
                     each.count, numberCell(each.networkBytes), numberCell(each.requiredRate()),
                     numberCell(each.receivedBytes), each.slowest ? Cell(each.slowest->latency) : Cell(),
                     each.slowest ? Cell(each.slowest->sender) : Cell(),
                     sender != trace.devices.end()
                         ? textCell(trace.deviceLabel(static_cast<DeviceId>(sender - trace.devices.begin())))
                         : Cell(),
                     op.payload && op.payload->groupSize > 0 ? Cell(op.payload->groupSize) : Cell(),
                     textCell(op.scope), textCell(op.module)),
             subjectOf(each.op)});
        stall += each.stall;
    }
    table.figures = {{"stall_ps", lit("Stall"), Unit::Time, all.empty() ? Cell() : Cell(stall)}};
    noteIfLacking(query, Need::Slices, table);
    if (!all.empty() &&
        std::ranges::none_of(all, [](const SliceTransfer& each) { return each.receivedBytes.has_value(); }))
        table.addNote(
            "no_network_events",
            msg("The capture has no network messages for these devices, so the slowest peer is unknown."));
    return table;
}

}  // namespace ridgeline
